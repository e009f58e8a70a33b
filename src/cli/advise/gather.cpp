#include "cli/advise/gather.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "capture/file.hpp"
#include "capture/ncu/import.hpp"
#include "cli/advise/launch_options.hpp"
#include "cli/record_options.hpp"
#include "hardware/resolve.hpp"
#include "inspect/inspect.hpp"

namespace krnopt::cli {
namespace {

std::vector<fs::path> as_paths(const std::vector<std::string>& names) { return {names.begin(), names.end()}; }

advise::PlanRequest asked_plan(const Invocation& invocation) {
  advise::PlanRequest asked;
  if (const auto workload = invocation.text("workload")) asked.workload = advise::workload_id(*workload);
  if (const auto dtype = invocation.text("dtype")) asked.dtype = advise::dtype_id(*dtype);
  if (const auto shape = invocation.text("shape")) asked.shape = advise::parse_shape(*shape);
  return asked;
}

class Gatherer {
 public:
  explicit Gatherer(const Invocation& invocation)
      : invocation_{invocation},
        judge_{as_paths(invocation.texts("rules")), invocation.texts("ignore")},
        filter_{invocation.text("kernel").value_or(""), RE2::Quiet},
        asked_{asked_plan(invocation)} {
    if (!filter_.ok()) {
      throw InputError{"--kernel is not a regular expression: " + filter_.error(), "escape special characters with \\"};
    }
    if (invocation.has("gpu")) named_gpu_ = hardware::resolve_target(invocation.text("gpu"));
  }

  void read(const fs::path& input) {
    if (std::error_code cause; !fs::exists(fs::status(input, cause))) {
      throw InputError{fmt::format("cannot read {}: {}", input.string(), cause.message()), "check the path"};
    }
    const std::string step = "reading " + input.filename().string();
    if (capture::is_capture(input)) {
      add_run(announced(progress_meter(), step, [&] { return evidence_of(capture::load_capture(input)); }));
    } else if (capture::ncu::is_export(input)) {
      add_run(announced(progress_meter(), step, [&] { return capture::ncu::import_file(input, named_gpu_); }));
    } else {
      inspect_code(input);
    }
  }

  void run_program() {
    const auto recorded = record_with_progress(invocation_, record_options(invocation_));
    advice_.program_failed = !recorded.ending.ok();
    add_run(announced(progress_meter(), "analysing kernels", [&] { return evidence_of(recorded); }));
  }

  advise::Advice finish() && {
    if (advice_.kernels.empty() && without_kernels_) throw InputError{*without_kernels_};
    advise::rank_kernels(advice_.kernels);
    return std::move(advice_);
  }

 private:
  Evidence evidence_of(const capture::Capture& run) const {
    return capture::to_evidence(run, evidence_options(invocation_));
  }

  void use_target(const Target& target) {
    if (!advice_.target.name.empty() && advice_.target.name != target.name) {
      throw InputError{fmt::format("the inputs are for different GPUs: {} and {}", advice_.target.name, target.name),
                       "advise on each by itself"};
    }
    advice_.target = target;
    asked_.target = target;
  }

  void add_kernel(KernelEvidence kernel, const Facts& program) {
    auto judgement = judge_.judge(kernel, program, advice_.target, advice_.sources);
    auto plan = advise::plan_for(kernel, judgement, asked_);
    if (!invocation_.has("facts") && invocation_.format != "html") kernel.sites = {};
    advice_.kernels.push_back({std::move(kernel), std::move(judgement), std::move(plan)});
  }

  void inspect_code(const fs::path& input) {
    use_target(named_gpu_ ? *named_gpu_ : hardware::resolve_target(std::nullopt));
    const inspect::Options options{.target = advice_.target,
                                   .kernel_filter = filter_.pattern(),
                                   .launch = launch_from(invocation_),
                                   .include_dirs = invocation_.texts("I"),
                                   .defines = invocation_.texts("D"),
                                   .nvcc_flags = invocation_.texts("nvcc-flag"),
                                   .compile_commands = invocation_.text("compile-commands"),
                                   .progress = progress_meter(),
                                   .on_kernel = [&](KernelEvidence& kernel) {
                                     add_kernel(kernel, {});
                                     kernel.sites = {};
                                   }};
    try {
      for (auto& note : inspect::inspect_file(input, options).notes) advice_.notes.push_back(std::move(note));
    } catch (const inspect::NoKernelError& error) {  // `src/*.cu` may well include host code.
      advice_.notes.emplace_back(error.what());
      if (!without_kernels_) without_kernels_ = error;
    }
  }

  void add_run(Evidence evidence) {
    use_target(evidence.target ? *evidence.target : hardware::resolve_target(invocation_.text("gpu")));
    if (named_gpu_ && named_gpu_->name != advice_.target.name) {
      advice_.notes.push_back(fmt::format("--gpu is set aside, because this was measured on {}", advice_.target.name));
    }
    advice_.sources.carry(std::move(evidence.sources));
    advice_.program = evidence.program;
    advice_.notes.insert(advice_.notes.end(), evidence.notes.begin(), evidence.notes.end());
    std::vector<std::string> passed_over;
    for (auto& kernel : evidence.kernels) {
      if (RE2::PartialMatch(kernel.name, filter_) || RE2::PartialMatch(kernel.mangled_name, filter_)) {
        add_kernel(std::move(kernel), evidence.program);
      } else {
        passed_over.push_back(kernel.name);
      }
    }
    if (passed_over.size() == evidence.kernels.size()) {
      throw InputError{fmt::format("no kernel matches '{}'", filter_.pattern()),
                       suggest_names(filter_.pattern(), passed_over)};
    }
  }

  const Invocation& invocation_;
  advise::Judge judge_;
  RE2 filter_;
  advise::PlanRequest asked_;
  std::optional<Target> named_gpu_;
  std::optional<InputError> without_kernels_;
  advise::Advice advice_;
};

}  // namespace

advise::Advice gather_advice(const Invocation& invocation) {
  if (invocation.arguments.empty() == invocation.program.empty()) {
    throw InputError{"`advise` takes either files or a program to run",
                     "try `krnopt advise kernel.cu --gpu h100` or `krnopt advise -- ./program`"};
  }
  Gatherer gatherer{invocation};
  if (!invocation.program.empty()) gatherer.run_program();
  for (const auto& input : invocation.arguments) gatherer.read(input);
  return std::move(gatherer).finish();
}

}  // namespace krnopt::cli
