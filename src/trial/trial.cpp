#include "trial/trial.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <deque>
#include <future>
#include <semaphore>

#include "base/error.hpp"
#include "code/names.hpp"
#include "cuda/tools.hpp"
#include "trial/original.hpp"
#include "trial/sanitizer.hpp"
#include "trial/session.hpp"

namespace krnopt::trial {
namespace {

constexpr std::uint64_t kLaunchAfterWarmUp = 2;
constexpr std::size_t kMostFatalStates = 16;

class TrialRun {
 public:
  explicit TrialRun(const Options& options)
      : options_{options},
        judge_{options.rule_folders, options.ignored},
        request_{options.kernel, options.launch.value_or(kLaunchAfterWarmUp),
                 options.shape.value_or(protocol::Shape{})},
        sanitizer_{options.sanitize ? cuda::find_tool(cuda::Tool::sanitizer) : std::nullopt},
        counters_{options.counters},
        trial_{.target = options.build.target, .checking = options.checking, .cold_cache = options.cold_cache} {
    for (const Candidate& candidate : options.candidates) start_building(candidate);
  }

  Trial run() {
    run_program();
    while (has_work()) run_program();
    if (options_.sanitize) sanitize();
    return trial_;
  }

 private:
  // A candidate on its way to a verdict.
  struct PendingCandidate {
    Candidate candidate;
    std::shared_future<Build> build;
    std::optional<protocol::BuiltCandidate> built;
    std::shared_future<Findings> findings;
    std::optional<protocol::Result> result;
  };

  void report(const std::string& step) const {
    if (options_.progress) options_.progress(step, 0, 0);
  }

  void add_note(const std::string& note) {
    if (std::ranges::count(trial_.notes, note) == 0) trial_.notes.push_back(note);
  }

  // Queues `work` behind as many others as there are cores.
  template <class Work>
  auto in_background(const Work& work) {
    return std::async(std::launch::async, [this, work] {
      cores_.acquire();
      const std::shared_ptr<void> release{nullptr, [this](void*) { cores_.release(); }};
      return work();
    });
  }

  void start_building(const Candidate& candidate) {
    const fs::path folder = scratch_ / std::to_string(pending_.size());
    pending_.push_back(
        {candidate, in_background([=, this] { return build_candidate(candidate, options_.build, folder); })});
  }

  void finish_building(PendingCandidate& pending) {
    if (const std::string& failure = pending.build.get().failure; !failure.empty()) {
      pending.result = protocol::Result{.failure = failure};
      return;
    }
    try {
      pending.built = choose_kernel(pending.candidate, pending.build.get(), trial_.launch, original_->variables);
      if (!options_.compares_findings) return;
      pending.findings =
          in_background([this, built = *pending.built] { return findings_of(built, judge_, options_.build.target); });
    } catch (const InputError& error) {
      pending.result = protocol::Result{.failure = fmt::format("{}; {}", error.what(), error.next_step())};
    }
  }

  // Leaves in `running_` the candidates that await the GPU. Once a round has none, it is concluded and the next begun.
  bool has_work() {
    for (;;) {
      running_.clear();
      for (PendingCandidate& pending : pending_) {
        if (!pending.result && !pending.built)
          announced(options_.progress, "building the candidates", [&] { finish_building(pending); });
        if (!pending.result) running_.push_back(&pending);
      }
      if (!running_.empty()) return true;
      conclude_round();
      if (last_round_ || !options_.next_round) return false;
      for (const Candidate& candidate : options_.next_round(trial_)) start_building(candidate);
      last_round_ = pending_.size() == trial_.candidates.size();
    }
  }

  void conclude_round() {
    for (const PendingCandidate& pending : pending_ | std::views::drop(trial_.candidates.size())) {
      JudgedCandidate judged = judge_candidate(pending.candidate, *pending.result, trial_.original);
      judged.made_by_krnopt = trial_.candidates.size() >= options_.candidates.size();
      if (judged.gain && original_->findings && pending.findings.valid() && pending.findings.get()) {
        judged.changes.fixed = advise::findings_only_in(*original_->findings, *pending.findings.get());
        judged.changes.added = advise::findings_only_in(*pending.findings.get(), *original_->findings);
      }
      doubt_new_hazard(judged);
      trial_.candidates.push_back(std::move(judged));
    }
  }

  // A race can give the right result a million times, and the sanitizer may be absent or out of time.
  void doubt_new_hazard(JudgedCandidate& judged) {
    const auto hazard = std::ranges::find_if(judged.changes.added, [](const Finding& finding) {
      return finding.severity == Severity::error && finding.category == "correctness";
    });
    if (hazard == judged.changes.added.end()) return;
    const std::string place = hazard->location ? fmt::format(", at line {}", hazard->location->line) : "";
    take_in({protocol::Correctness::unproven,
             fmt::format("its code has a hazard that the original lacks{}: {}", place, hazard->message)},
            judged);
  }

  void meet_original(const protocol::Reached& reached, const std::string& cubin) {
    trial_.launch = reached;
    trial_.kernel = code::short_name(reached.symbol);
    original_ = study_original(reached, cubin, judge_, trial_.target);
    trial_.findings = original_->findings.value_or(std::vector<Finding>{});
    if (!original_->findings) {
      add_note(
          "the original's code could not be disassembled, so findings are not compared, and NaNs, repeated indexes and "
          "numbers inside structs are not tried");
    }
    if (sanitizer_ && !cubin.empty()) write_file_atomically(saved_launch_ / protocol::kOriginalCubin, cubin);
  }

  protocol::Orders next_orders() {
    protocol::Orders orders{.parameters = original_->parameters,
                            .variables = {original_->variables.begin(), original_->variables.end()},
                            .habits = original_->habits,
                            .checking = options_.checking,
                            .fatal_states = fatal_states_,
                            .cold_cache = options_.cold_cache,
                            .hang_seconds = options_.hang_seconds,
                            .timing_seconds = options_.timing_seconds,
                            .metrics = counters_ ? advise::watched_counters() : std::vector<std::string>{}};
    for (const PendingCandidate* pending : running_) orders.candidates.push_back(*pending->built);
    if (fs::exists(saved_launch_ / protocol::kOriginalCubin) && !std::exchange(asked_to_save_, true))
      orders.save_to = saved_launch_.path();
    return orders;
  }

  // Returns false if the program ended without a word.
  bool judge_rounds(const Ask& ask) {
    while (has_work()) {
      report("checking and timing the candidates");
      const std::optional<protocol::Outcome> outcome = ask(next_orders());
      if (!outcome) return false;
      take_in(*outcome);
      if (!outcome->stopped.empty()) break;
    }
    return true;
  }

  void run_program() {
    bool answered = true;
    const auto run_once = [&] {
      report("running up to " + code::short_name(options_.kernel));
      return run_session(options_.program, request_, options_.timeout_seconds,
                         [&](const protocol::Reached& reached, const std::string& cubin, const Ask& ask) {
                           if (!original_) meet_original(reached, cubin);
                           answered = judge_rounds(ask);
                         });
    };
    Session session = run_once();
    if (!session.reached && !options_.launch && session.launches == 1 && request_.launch > 1 && session.ending.ok()) {
      request_.launch = 1;
      session = run_once();
    }
    if (!session.reached) explain_missed_launch(session, request_);
    if (!answered) {
      throw InputError{
          profile::describe_failure({.ending = session.ending}).value_or("the program ended") + " during the trial",
          session.ending.timed_out ? "raise --timeout" : "run it again with KRNOPT_DEBUG=1 to see where"};
    }
  }

  // Of a round that was cut short, only the candidates that were already out have their results.
  void take_in(const protocol::Outcome& outcome) {
    const bool whole = outcome.stopped.empty() || outcome.during.kind == protocol::Activity::counters;
    for (std::size_t i = 0; i < outcome.results.size(); ++i) {
      if (whole || outcome.results[i].is_out()) running_.at(i)->result = outcome.results[i];
    }
    if (outcome.original.time.samples > 0) trial_.original = outcome.original;
    if (!outcome.outputs.empty()) trial_.outputs = outcome.outputs;
    if (outcome.states.size() > trial_.states.size()) trial_.states = outcome.states;
    for (const std::string& note : outcome.notes) add_note(note);
    if (!outcome.stopped.empty()) strike_out_cause(outcome);
  }

  void strike_out_cause(const protocol::Outcome& outcome) {
    const protocol::Activity& during = outcome.during;
    if (during.kind == protocol::Activity::counters) {
      add_note("counters were not read: " + outcome.stopped + (outcome.cure.empty() ? "" : "; ") + outcome.cure);
      counters_ = false;
    } else if (during.kind == protocol::Activity::candidate) {
      std::optional<protocol::Result>& result = running_.at(during.index)->result;
      if (!result)
        result = protocol::Result{.failure = outcome.stopped +
                                             (during.state.empty() ? "" : ", starting from " + during.state_name)};
    } else if (!during.state.empty() && fatal_states_.size() < kMostFatalStates) {
      add_note("the original faults or hangs when it starts from " + during.state_name);
      fatal_states_.push_back(during.state);
    } else {
      const std::string cause = fmt::format("{} cannot be tried: {}", options_.kernel, outcome.stopped);
      if (!outcome.cure.empty()) throw MachineError{cause, outcome.cure};
      throw InputError{cause, "choose with --launch one that writes its results and ends without help from the host"};
    }
  }

  // The user's own that passed, and the winner; then the next winner, if that one falls.
  std::vector<std::size_t> still_to_sanitize(std::set<std::size_t>& done) const {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < trial_.candidates.size(); ++i) {
      const JudgedCandidate& one = trial_.candidates[i];
      const bool wanted = one.made_by_krnopt ? &one == trial_.winner() : is_correct(one.verdict);
      if (wanted && done.insert(i).second) chosen.push_back(i);
    }
    return chosen;
  }

  void sanitize() {
    std::set<std::size_t> done;
    std::vector<std::size_t> chosen = still_to_sanitize(done);
    if (chosen.empty()) return;
    if (!sanitizer_ || !protocol::collect<protocol::SavedLaunch>(saved_launch_.path())) {
      return add_note(fmt::format(
          "races and reads out of bounds that changed no result were not looked for: {}",
          sanitizer_ ? "the launch is too large to save for compute-sanitizer" : "compute-sanitizer is not installed"));
    }
    report("running compute-sanitizer");
    Sanitizer sanitizer{*sanitizer_,
                        saved_launch_.path(),
                        {saved_launch_ / protocol::kOriginalCubin, trial_.launch.symbol, trial_.launch.shape, -1,
                         pair_variables(original_->variables, original_->variables)}};
    for (; !chosen.empty(); chosen = still_to_sanitize(done)) {
      std::map<std::size_t, std::future<std::vector<SanitizerReport>>> runs;
      for (const std::size_t i : chosen)
        runs[i] = in_background([&, i] { return sanitizer.check(*pending_[i].built); });
      for (auto& [i, run] : runs) {
        for (const SanitizerReport& found : run.get()) take_in(found, trial_.candidates[i]);
      }
    }
  }

  void take_in(const SanitizerReport& found, JudgedCandidate& judged) {
    if (found.correctness > judged.result.correctness) {
      judged.result.correctness = found.correctness;
      judged.result.reason = found.text;
      judged.result.worst = {};
      judged.verdict = found.correctness == protocol::Correctness::wrong ? Verdict::wrong : Verdict::unproven;
      if (judged.result.is_out()) judged.gain.reset();
    } else if (found.correctness == protocol::Correctness::correct && !found.text.empty()) {
      add_note(found.text);
    }
  }

  const Options& options_;
  advise::Judge judge_;
  protocol::Request request_;
  std::optional<fs::path> sanitizer_;
  bool counters_;
  Trial trial_;
  TempDir scratch_;
  TempDir saved_launch_;
  bool asked_to_save_ = false;
  bool last_round_ = false;
  std::optional<Original> original_;
  std::counting_semaphore<> cores_{std::max(1U, std::thread::hardware_concurrency())};
  std::vector<std::string> fatal_states_;
  std::vector<PendingCandidate*> running_;  // In the order of the last orders' candidates.
  std::deque<PendingCandidate> pending_;    // Last, so that their threads end before what they use.
};

}  // namespace

Trial run_trial(const Options& options) { return TrialRun{options}.run(); }

}  // namespace krnopt::trial
