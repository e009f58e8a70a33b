#include "advise/program/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "advise/program/account.hpp"
#include "advise/program/lines/host_lines.hpp"
#include "advise/program/sites.hpp"
#include "base/demangle.hpp"
#include "code/source_lines.hpp"
#include "evidence/fact_names.hpp"

namespace krnopt::advise {
namespace {

// For a program to be at its limit, the kernels that are at theirs must take this much of the step.
constexpr double kShareAtLimit = 0.8;
// A warning on a lesser kernel that gains the step less than this is only a note.
constexpr double kLeastStepGain = 1.05;

std::vector<std::string> cuda_sources(const Study& study, const Advice& advice) {
  std::set<std::string> files;
  for (const std::string& text : study.run.timeline.texts) {
    if (text.ends_with(".cu")) files.insert(text);
  }
  for (const KernelAdvice& one : advice.kernels) {
    if (one.kernel.location && !code::is_library_path(one.kernel.location->file))
      files.insert(one.kernel.location->file);
  }
  return {files.begin(), files.end()};
}

void put_notes_last(Judgement& judgement) {
  std::ranges::stable_sort(judgement.findings, {}, &Finding::severity);
  if (judgement.verdict == KernelVerdict::improvable && judgement.findings.front().severity == Severity::note) {
    judgement.verdict = KernelVerdict::no_finding;
  }
}

void restate_gains(const Study& study, KernelAdvice& advice, bool is_heaviest) {
  const std::string name = demangle(advice.kernel.mangled_name);
  const auto is_own = [&](const Job& job) { return job.task->kernel != nullptr && job.task->kernel->name == name; };
  const auto step_gain = [&](double gain) {
    Replay changed = study.replay;
    for (Job& job : changed.jobs) {
      if (is_own(job))
        job.duration_us = job.task->paging_us + (job.duration_us - job.task->paging_us) / std::max(gain, 1.0);
    }
    return study.gain_of(changed);
  };
  // The heaviest kernel may well lie outside the loop that was found.
  if (is_heaviest && std::ranges::none_of(study.replay.jobs, is_own)) return;
  // A kernel that mostly stands waiting for pages is heavy, and looks uneven, for no fault of its code.
  double work_over_paging_us = 0;
  for (const Job& job : study.replay.jobs)
    work_over_paging_us += is_own(job) ? job.duration_us - 2 * job.task->paging_us : 0;
  const bool keeps_warnings = is_heaviest && work_over_paging_us >= 0;
  Judgement& judgement = advice.judgement;
  for (Finding& finding : judgement.findings) {
    if (finding.category == "launch-overhead") continue;  // That gain is not in the kernel's own time.
    if (const auto own = finding.estimated_speedup)
      finding.program_speedup = Speedup{step_gain(own->low), step_gain(own->likely), step_gain(own->high)};
    const double likely = finding.program_speedup ? finding.program_speedup->likely : kLeastStepGain;
    if (!keeps_warnings && finding.severity == Severity::warning && likely < kLeastStepGain)
      finding.severity = Severity::note;
  }
  put_notes_last(judgement);
}

// A kernel's gaps are as they were traced, and tracing widens them. Where it is most of the step, the replay knows
// better.
void settle_launch_overhead(const ProgramAdvice& program, KernelAdvice& advice) {
  const auto share = program.step->kernel_shares.find(demangle(advice.kernel.mangled_name));
  if (!program.step_us || share == program.step->kernel_shares.end() || 2 * share->second < program.step->busy_share)
    return;
  for (Finding& finding : advice.judgement.findings) {
    if (finding.category == "launch-overhead") finding.severity = Severity::note;
  }
  put_notes_last(advice.judgement);
}

// "GELU (PyTorch), from model.py:41" needs the line that launches it most.
void place_library_kernel(const Study& study, KernelEvidence& kernel) {
  if (!kernel.facts.text("library_label")) return;
  const std::string name = demangle(kernel.mangled_name);
  for (const auto& [kind, spent] : study.parts.by_kernel) {
    const std::vector<Id> sites = kind->name == name ? study.heaviest_sites(spent) : std::vector<Id>{};
    if (!sites.empty()) kernel.location = study.run.places[sites[0]].location;
  }
}

bool is_at_limit(const Advice& advice, const StepView& view) {
  double share = 0;
  for (const KernelAdvice& one : advice.kernels) {
    if (one.judgement.verdict == KernelVerdict::improvable) return false;
    const auto own = view.kernel_shares.find(demangle(one.kernel.mangled_name));
    if (one.judgement.verdict == KernelVerdict::at_limit && own != view.kernel_shares.end()) share += own->second;
  }
  return share >= kShareAtLimit;
}

// Kernels at their limit may still be needless, though the gain is too small for a warning.
bool has_gain_left(const std::vector<Finding>& notes) {
  constexpr double kMostGainAtLimit = 1.15;
  return std::ranges::any_of(notes, [](const Finding& note) {
    return note.program_speedup && note.program_speedup->likely > kMostGainAtLimit;
  });
}

// A line may call many operators, and a file with no lines may still name the function, or the operator or range.
void name_callers(const std::vector<Site>& sites, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const auto site =
        std::ranges::find_if(sites, [&](const Site& one) { return one.facts.text("cause") == finding.rule; });
    if (site == sites.end()) continue;
    const auto operation = site->facts.text("operation");
    if (finding.location) {
      if (operation && operation->starts_with(protocol::kOperatorPrefix))
        finding.seen += fmt::format("; the operator here is {}", *operation);
      continue;
    }
    if (operation) finding.seen += fmt::format("; most come from {}", *operation);
    if (const auto function = site->facts.text("function")) finding.seen += fmt::format("; in {}()", *function);
  }
}

void find_lines(Study& study, Advice& advice) {
  if (!add_source_lines(study, cuda_sources(study, advice), advice.sources)) return;
  advice.notes.emplace_back(
      "the host code has no line table, so its calls were matched to lines by name; build with -g to be sure of them");
}

std::set<std::string> superseded_categories(const Judge& judge, const std::vector<Finding>& findings) {
  std::set<std::string> categories;
  for (const Finding& finding : findings) {
    const auto rule = std::ranges::find(judge.rules(), finding.rule, &rules::Rule::id);
    if (finding.severity != Severity::note) categories.insert(rule->supersedes.begin(), rule->supersedes.end());
  }
  return categories;
}

Causes describe_step(const Study& study, Advice& advice, ProgramAdvice& program) {
  for (KernelAdvice& one : advice.kernels) {
    const auto total_us = [](const KernelAdvice& any) { return any.kernel.facts.number(fact::kTotalUs).value_or(0); };
    restate_gains(study, one, total_us(one) >= total_us(*std::ranges::max_element(advice.kernels, {}, total_us)));
    place_library_kernel(study, one.kernel);
  }
  program.step = std::make_shared<StepView>(view_step(study));
  if (study.replay.loops) program.step_us = study.parts.step_us;
  if (!program.wall_us && !study.run.is_summary())
    program.wall_us = recorded_us(study.run, {0, study.run.orders.size()});
  return add_causes(study, advice);
}

}  // namespace

std::optional<ProgramAdvice> advise_on_program(const Judge& judge, Advice& advice) {
  ProgramAdvice program{.wall_us = advice.program.number("program_span_us")};
  const std::unique_ptr<Study> study = study_program(advice.timelines, [&](Study& one) { find_lines(one, advice); });
  const Causes causes = study ? describe_step(*study, advice, program) : Causes{};
  program.findings = judge.judge_program(advice.program, advice.program_sites, advice.target, advice.sources);
  name_callers(advice.program_sites, program.findings);
  program.superseded = superseded_categories(judge, program.findings);
  if (!study && !program.wall_us && program.findings.empty()) return std::nullopt;
  if (study) program.account = step_account(*study, causes, advice, program.findings);
  if (!program.findings.empty() && program.findings.front().severity != Severity::note) {
    program.verdict = KernelVerdict::improvable;
  } else if (study) {
    for (KernelAdvice& one : advice.kernels) settle_launch_overhead(program, one);
    if (is_at_limit(advice, *program.step) && !has_gain_left(program.findings))
      program.verdict = KernelVerdict::at_limit;
  }
  return program;
}

}  // namespace krnopt::advise
