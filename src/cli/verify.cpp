#include "verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "hardware/constants.hpp"
#include "hardware/resolve.hpp"
#include "plan/plan_file.hpp"
#include "report/hardware/gpu_report.hpp"
#include "report/html/verdicts_html.hpp"
#include "report/verify/experiments.hpp"
#include "report/verify/verdicts.hpp"
#include "verify/calibration.hpp"

namespace krnopt::cli {
namespace {

constexpr double kLongestLaunchTimeout = 3600;

std::vector<verify::Manifest> all_manifests() {
  std::vector<verify::Manifest> manifests;
  for (const fs::path& folder : verify::experiment_folders()) manifests.push_back(verify::read_manifest(folder));
  return manifests;
}

std::vector<Plan> plans_to_verify(const std::string& file) {
  if (!fs::exists(file) && std::ranges::count(verify::experiment_names(), file) > 0) {
    throw InputError{fmt::format("`{}` is an experiment, not a plan file", file),
                     "run `krnopt verify --experiment " + file + "`"};
  }
  std::vector<Plan> plans = plan::read_plan_file(file);
  if (std::ranges::all_of(plans, [](const Plan& plan) { return plan.experiments.empty(); })) {
    throw InputError{file + " proposes no change, so there is nothing to verify",
                     "choose an experiment from `krnopt verify --list`, or make a plan with `krnopt plan --workload`"};
  }
  return plans;
}

std::vector<verify::RunSetup> requested_setups(const Invocation& call, const std::vector<Plan>& plans) {
  std::vector<verify::RunSetup> asked = verify::setups_of_plans(plans);
  for (const std::string& name : call.texts("experiment")) {
    asked.push_back(
        verify::default_setup(contains(name, "/") ? verify::read_manifest(name) : verify::find_experiment(name)));
  }
  if (call.has("calibrate"))
    asked.push_back(verify::default_setup(verify::find_experiment(verify::kCalibrationExperiment)));
  if (call.has("all")) std::ranges::transform(all_manifests(), std::back_inserter(asked), verify::default_setup);

  verify::Choices choices{.dtype = call.text("dtype"),
                          .settings = call.texts("set"),
                          .block_threads = call.integer("block"),
                          .cache = call.text("cache"),
                          .timer = call.text("timer"),
                          .variants = call.texts("variant"),
                          .counters = call.texts("counter")};
  const std::vector<std::string> shapes = call.texts("shape");
  std::vector<verify::RunSetup> setups;
  for (const verify::RunSetup& setup : asked) {
    for (std::size_t i = 0; i < std::max<std::size_t>(shapes.size(), 1); ++i) {
      if (!shapes.empty()) choices.shape = shapes[i];
      verify::apply_choices(choices, setups.emplace_back(setup));
    }
  }
  return setups;
}

std::vector<std::string> experiment_flags(const Invocation& call) {
  std::vector<std::string> flags = call.texts("nvcc-flag");
  for (const std::string& define : call.texts("D")) flags.push_back("-D" + define);
  return flags;
}

verify::RunOptions run_options(const Invocation& call) {
  verify::RunOptions options{
      .counters = !call.has("no-counters"), .check_only = call.has("check-only"), .sanitize = call.has("sanitize")};
  options.launch_timeout_s = call.number("timeout").value_or(options.launch_timeout_s);
  if (!(options.launch_timeout_s > 0) || options.launch_timeout_s > kLongestLaunchTimeout) {
    throw InputError{"--timeout is out of range", "give more than 0 and at most 3600 seconds"};
  }
  return options;
}

// With one experiment, its compile error is the user's whole problem. Among several, it fails alone.
std::vector<verify::Build> build_or_refuse(const Invocation& call, const std::vector<verify::RunSetup>& setups,
                                           const Target& target) {
  std::vector<verify::Build> builds = verify::build_setups(setups, target, experiment_flags(call), progress_meter());
  if (builds.size() == 1 && !builds.front().library.error.empty()) {
    throw InputError{
        fmt::format("{} does not compile:\n{}", setups.front().manifest.name, builds.front().library.error),
        "correct the source or the flags"};
  }
  return builds;
}

ExitCode build_experiments_only(const Invocation& call, const std::vector<verify::RunSetup>& setups) {
  const Target target = hardware::resolve_target(call.text("gpu"));
  const std::vector<verify::Build> builds = build_or_refuse(call, setups, target);
  if (call.wants_json()) {
    call.print_json(report::builds_json(target, setups, builds));
  } else {
    call.print(report::builds_text(setups, builds));
  }
  if (std::ranges::any_of(builds, [](const auto& build) { return !build.library.error.empty(); }))
    return ExitCode::gate_failed;
  const bool built = std::ranges::any_of(builds, [](const auto& build) { return build.unsupported.empty(); });
  return built ? ExitCode::done : ExitCode::unsupported_machine;
}

// Only the experiment as it is written speaks for its page: not a part of it, nor another build of it.
void keep_result(const Invocation& call, const Verdict& verdict, const verify::RunSetup& setup, const Target& target) {
  const bool altered = call.has("variant") || !experiment_flags(call).empty();
  if (altered || !verdict.speedup) return;
  try {
    verify::save_result(verify::result_to_store(verdict, setup.manifest, target));
  } catch (const Error& error) {
    warn(fmt::format("the result was not kept: {}; {}", error.what(), error.next_step()));
  }
}

void calibrate(const Invocation& call, const Verdict& verdict, const Target& target) {
  const Facts constants = verify::constants_from(verdict, target);
  if (constants.begin() == constants.end()) {
    warn("no steady time was measured, so the constants stay as they were; try again when the GPU is idle");
    return;
  }
  hardware::save_measured_constants(target, constants);
  if (call.format == "text")
    call.print(report::field("kept", report::constants_text(hardware::local_target()), call.style));
}

ExitCode exit_code_of(const std::vector<Verdict>& verdicts) {
  const auto count = [&](Outcome outcome) { return std::ranges::count(verdicts, outcome, &Verdict::outcome); };
  if (count(Outcome::failed) + count(Outcome::rejected) > 0) return ExitCode::gate_failed;
  return count(Outcome::not_runnable) == std::ssize(verdicts) ? ExitCode::unsupported_machine : ExitCode::done;
}

ExitCode run_experiments(const Invocation& call, const std::vector<verify::RunSetup>& setups,
                         const std::vector<Plan>& plans) {
  if (call.has("gpu")) throw InputError{"verify runs on the local GPU", "leave out --gpu, or add --build-only"};
  const verify::RunOptions options = run_options(call);
  const Target target = hardware::local_target();
  if (!plans.empty() && plans.front().target.compute_capability() != target.compute_capability()) {
    warn(fmt::format("the plan is for {}, and these results are from {}", plans.front().target.name, target.name));
  }
  const std::vector<verify::Build> builds = build_or_refuse(call, setups, target);

  std::vector<Verdict> verdicts;
  const bool print_each = call.format == "text";
  Progress progress;
  const auto announce = [&](std::size_t i) {
    if (i == setups.size()) return;
    if (!progress) progress = progress_meter();
    progress((print_each ? "running " : "") + setups[i].manifest.name, i, print_each ? 0 : setups.size());
  };
  const auto run = [&](std::size_t i, const verify::Company& company) {
    return verify::run_setup(setups[i], builds[i], options, company);
  };
  const auto take = [&](std::size_t i, Verdict verdict) {
    if (print_each) progress = {};  // That wipes its line.
    keep_result(call, verdict, setups[i], target);
    if (print_each) call.print(report::verdict_text(verdict, target, call.style) + (setups.size() > 1 ? "\n" : ""));
    verdicts.push_back(std::move(verdict));
    announce(i + 1);
  };
  announce(0);
  verify::run_in_company(setups, verify::workers_at_once(target), run, take);
  progress = {};
  if (call.has("calibrate")) calibrate(call, verdicts.front(), target);
  if (call.wants_json()) {
    call.print_json(report::verdicts_json(target, verdicts));
  } else if (call.format == "html") {
    call.print(report::verdicts_html(target, verdicts));
  } else if (verdicts.size() > 1) {
    call.print(report::verdicts_summary(verdicts));
  }
  return exit_code_of(verdicts);
}

ExitCode run_verify(const Invocation& call) {
  const std::array modes{!call.arguments.empty(), call.has("experiment"), call.has("all"), call.has("calibrate"),
                         call.has("list")};
  if (std::ranges::count(modes, true) != 1) {
    throw InputError{"verify takes one of a plan file, --experiment NAME, --all, --calibrate and --list",
                     "`krnopt advise FILE --plan-out plan.json` writes a plan"};
  }
  if (call.format == "html" && (call.has("list") || call.has("build-only"))) {
    throw InputError{"--format html shows results, and nothing is run here", "use text or json"};
  }
  if (call.has("list")) {
    if (call.wants_json()) {
      call.print_json(report::experiments_json(all_manifests()));
    } else {
      call.print(report::experiments_text(all_manifests(), call.style));
    }
    return ExitCode::done;
  }
  const std::vector<Plan> plans =
      call.arguments.empty() ? std::vector<Plan>{} : plans_to_verify(call.arguments.front());
  const std::vector<verify::RunSetup> setups = requested_setups(call, plans);
  return call.has("build-only") ? build_experiments_only(call, setups) : run_experiments(call, setups, plans);
}

const Registration kVerifyCommand{{
    .name = "verify",
    .summary = "Test a plan's claims with reference kernels on the local GPU",
    .usage = "PLAN | --experiment NAME | --all | --calibrate | --list",
    .examples = {"krnopt verify plan.json", "krnopt verify --experiment transpose --shape 4096x4096",
                 "krnopt verify --all --build-only --gpu h100"},
    .options = {{"experiment", "NAME", "An experiment, or a folder of your own such as ./study", true},
                {"all", "", "Every experiment"},
                {"calibrate", "", "Measure this card's constants, and use them in all later advice for it"},
                {"list", "", "Name the experiments, and run none"},
                {"shape", "SIZES", "Sizes joined by x; each one given is a run", true},
                {"dtype", "TYPE", "The element type, where the experiment has several"},
                {"set", "NAME=N", "A parameter of the experiment", true},
                {"block", "THREADS", "The block size, where the experiment leaves it open"},
                {"variant", "NAMES", "Only these variants", true},
                {"cache", "cold|warm", "The state of L2 before each sample"},
                {"timer", "queued|live", "Whether the host's gaps between launches count (live) or not"},
                {"counter", "METRIC", "Also read this CUPTI metric", true},
                {"no-counters", "", "Verify on timing alone"},
                {"check-only", "", "Check results, and time nothing"},
                {"sanitize", "", "Check results under compute-sanitizer's memcheck"},
                {"timeout", "SECONDS", "How long one launch may take (10)"},
                {"build-only", "", "Compile into the cache, and run nothing"},
                {"gpu", "GPU", "With --build-only: the GPU to compile for"},
                {",D", "NAME=VALUE", "Define a macro in the experiment's source", true},
                {"nvcc-flag", "FLAG", "Pass a flag to nvcc", true}},
    .formats = {"text", "json", "html"},
    .max_arguments = 1,
    .run = run_verify,
}};

}  // namespace
}  // namespace krnopt::cli
