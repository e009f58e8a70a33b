// The sampler reports the instruction that a warp wants to issue next. For a scoreboard stall the cause is the slow
// instruction that writes one of its inputs; for a barrier, a fence, a branch or an exit it is the one just passed; and
// for a full queue or pipe it is the instruction itself.
#include "advise/account/blame.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace krnopt::advise {
namespace {

using code::Unit;

constexpr std::string_view kStall = "stall_";
constexpr double kSmallestWait = 0.002;  // Of a warp's time. Below this a wait is a few samples.

bool has_short_latency(const CodeStep& step) {
  const Unit unit = step.traits.unit;
  return step.traits.space == code::Space::shared || unit == Unit::special || unit == Unit::shuffle ||
         unit == Unit::constant || unit == Unit::fp64 || step.is("S2R") || step.is("S2UR");
}

// The step itself if there is none within reach.
int nearest_above(const CodeSteps& steps, int at, const StepTest& test) {
  constexpr int kReach = 64;
  for (int above = at - 1; above >= std::max(at - kReach, 0); --above) {
    if (steps[above].executed > 0 && test(steps[above])) return above;
  }
  return at;
}

// Of several slow inputs, the one that runs most often, and of those the last issued. With none, the warp waits for an
// access to release a register, or for a group of asynchronous copies.
int slow_input(const CodeSteps& steps, int at, const StepTest& is_slow, const StepTest& otherwise) {
  int found = code::kNone;
  for (const int input : steps[at].inputs) {
    if (!is_slow(steps[input])) continue;
    if (found == code::kNone || std::pair{steps[input].executed, input} > std::pair{steps[found].executed, found})
      found = input;
  }
  return found != code::kNone ? found : nearest_above(steps, at, otherwise);
}

int awaited_step(const CodeSteps& steps, int at, std::string_view reason) {
  const auto leaves_the_sm = [](const CodeStep& step) {
    return (step.traits.unit == Unit::memory && step.traits.space != code::Space::shared) || step.is("SYNCS");
  };
  if (reason == "long_scoreboard") return slow_input(steps, at, &CodeStep::fetches, leaves_the_sm);
  if (reason == "short_scoreboard") return slow_input(steps, at, has_short_latency, has_short_latency);
  if (reason == "barrier") return nearest_above(steps, at, [](const CodeStep& step) { return step.is("BAR"); });
  if (reason == "membar") return nearest_above(steps, at, [](const CodeStep& step) { return step.is("MEMBAR"); });
  if (reason == "sleeping") return nearest_above(steps, at, [](const CodeStep& step) { return step.is("NANOSLEEP"); });
  if (reason == "drain") return nearest_above(steps, at, leaves_the_sm);
  const bool after_branch = at > 0 && steps[at - 1].traits.unit == Unit::control;
  return reason == "branch_resolving" && after_branch ? at - 1 : at;
}

std::string kind_of(const CodeStep& step) {
  if (step.awaits_mbarrier()) return "mbarrier";
  if (step.does(code::Direction::atomic)) return "atomic";
  if (step.traits.space == code::Space::shared) return "shared";
  if (step.traits.space == code::Space::local) return "local";
  if (step.traits.space == code::Space::texture) return "texture";
  if (step.is_global()) return step.does(code::Direction::load) ? "load" : "store";
  if (step.traits.unit == Unit::special) return "special";
  if (step.traits.unit == Unit::shuffle) return "shuffle";
  return step.traits.unit == Unit::constant ? "constant" : "other";
}

// The reasons that are no wait for anything in particular are one entry: the warp has instructions to get through.
std::string plain_reason(std::string_view reason) {
  if (reason == "no_instructions") return "no_instruction";
  return reason == "not_selected" ? "selected" : std::string{reason};
}

Site wait_site(const std::string& reason, const std::string& awaited, double share) {
  Site site{.kind = kWaitSite};
  site.facts.set_text("reason", reason);
  site.facts.set_text("awaited", awaited);
  site.facts.set("share", share);
  return site;
}

void keep_largest_first(std::vector<Site>& waits) {
  const auto share = [](const Site& site) { return site.facts.number("share").value_or(0); };
  std::erase_if(waits, [&](const Site& site) { return share(site) < kSmallestWait; });
  std::ranges::stable_sort(waits, std::greater{}, share);
}

class WaitTally {
 public:
  void add(CodeStep& cause, std::string_view reason, double samples) {
    cause.blamed += samples;
    const Location line = cause.location.value_or(Location{});
    const bool names_its_cause = reason.ends_with("scoreboard") || reason.ends_with("_throttle");
    samples_[{plain_reason(reason), names_its_cause ? kind_of(cause) : "other", line.file, line.line}] += samples;
    all_ += samples;
  }

  [[nodiscard]] std::vector<Site> sites() const {
    std::vector<Site> waits;
    for (const auto& [key, samples] : samples_) {
      const auto& [reason, awaited, file, line] = key;
      waits.push_back(wait_site(reason, awaited, samples / all_));
      if (line > 0) waits.back().location = Location{file, line};
    }
    keep_largest_first(waits);
    return waits;
  }

 private:
  std::map<std::tuple<std::string, std::string, std::string, int>, double> samples_;
  double all_ = 0;
};

void for_each_stall(const Facts& counts, const std::function<void(std::string_view, double)>& use) {
  for (const auto& [name, value] : counts) {
    if (name.starts_with(kStall)) use(std::string_view{name}.substr(kStall.size()), counts.number(name).value_or(0));
  }
}

}  // namespace

std::vector<Site> blame_waits(CodeSteps& steps, const Facts& elsewhere) {
  WaitTally tally;
  std::vector<CodeStep*> far_calls;
  double calls = 0;
  for (int at = 0; at < std::ssize(steps); ++at) {
    for_each_stall(steps[at].counts, [&](std::string_view reason, double samples) {
      tally.add(steps[awaited_step(steps, at, reason)], reason, samples);
    });
    if (!steps[at].is("CALL") || !steps[at].code.has("ABS") || steps[at].executed == 0) continue;
    far_calls.push_back(&steps[at]);
    calls += steps[at].executed;
  }
  for (CodeStep* call : far_calls) {
    for_each_stall(elsewhere, [&](std::string_view reason, double samples) {
      tally.add(*call, reason, samples * call->executed / calls);
    });
  }
  return tally.sites();
}

std::vector<Site> waits_from_counters(const Facts& kernel) {
  constexpr std::pair<const char*, const char*> kReasons[] = {{"wait_memory", "long_scoreboard"},
                                                              {"wait_shared", "short_scoreboard"},
                                                              {"wait_dependency", "wait"},
                                                              {"wait_barrier", "barrier"},
                                                              {"wait_memory_queue", "lg_throttle"},
                                                              {"wait_shared_queue", "mio_throttle"},
                                                              {"wait_texture_queue", "tex_throttle"},
                                                              {"wait_pipe", "math_pipe_throttle"},
                                                              {"wait_turn", "selected"},
                                                              {"wait_branch", "branch_resolving"},
                                                              {"wait_dispatch", "dispatch_stall"},
                                                              {"wait_drain", "drain"},
                                                              {"wait_tensor", "gmma"},
                                                              {"wait_constant", "imc_miss"},
                                                              {"wait_fence", "membar"},
                                                              {"wait_other", "misc"},
                                                              {"wait_fetch", "no_instruction"},
                                                              {"wait_sleep", "sleeping"}};
  std::vector<Site> waits;
  const double all = kernel.number("cycles_per_issue").value_or(0);
  for (const auto& [counter, reason] : kReasons) {
    const auto cycles = kernel.number(counter);
    if (cycles && all > 0) waits.push_back(wait_site(reason, "other", std::min(*cycles / all, 1.0)));
  }
  keep_largest_first(waits);
  return waits;
}

}  // namespace krnopt::advise
