#include "fix/fix.hpp"

#include <fmt/format.h>

#include <cmath>

#include "advise/pipeline.hpp"
#include "cli/command.hpp"
#include "cli/frame/outputs.hpp"
#include "cli/record_options.hpp"
#include "code/source_lines.hpp"
#include "report/fix/fix_report.hpp"

namespace krnopt::cli {
namespace {

constexpr double kBudgetSeconds = 60;
constexpr double kBudgetWithWriterSeconds = 600;  // A model takes about a minute for each answer.
constexpr double kFirstRunShare = 0.4;            // Of the budget. Two shorter runs must follow.
constexpr double kLongestBudgetSeconds = 1e6;

advise::Request fix_request(const Invocation& invocation) {
  const std::vector<std::string> rule_folders = invocation.texts("rules");
  return {.gpu = invocation.text("gpu"),
          .code = {.kernel_filter = invocation.text("kernel").value_or(""),
                   .include_dirs = invocation.texts("I"),
                   .defines = invocation.texts("D"),
                   .nvcc_flags = invocation.texts("nvcc-flag"),
                   .compile_commands = invocation.text("compile-commands")},
          .rule_folders = {rule_folders.begin(), rule_folders.end()},
          .ignored = invocation.texts("ignore"),
          .warn = warn};
}

fix::Fix fix_files(const Invocation& invocation) {
  if (invocation.has("writer"))
    throw InputError{"a writer's answers need a program to be judged on", "add -- PROGRAM ARGS"};
  advise::Request request = fix_request(invocation);
  request.files = {invocation.arguments.begin(), invocation.arguments.end()};
  request.code.progress = progress_meter();
  const advise::Advice advice = advise::advise(request, {});
  if (!advice.failures.empty()) throw Error{advice.failures.front()};
  return fix::fix_sources(advice, request.code);
}

fix::Fix fix_running(const Invocation& invocation) {
  const double budget = std::min(
      invocation.number("budget").value_or(invocation.has("writer") ? kBudgetWithWriterSeconds : kBudgetSeconds),
      kLongestBudgetSeconds);
  advise::Request request = fix_request(invocation);
  fix::Options options{
      .trial = {.program = invocation.program,
                .build = request.code,
                .checking = {.rtol = invocation.number("rtol").value_or(-1),
                             .atol = invocation.number("atol").value_or(-1)},
                .rule_folders = request.rule_folders,
                .ignored = request.ignored,
                .progress = progress_lines()},
      .sources = {invocation.arguments.begin(), invocation.arguments.end()},
      .deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{std::llround(1000 * budget)},
      .writer = invocation.text("writer").value_or("")};
  options.trial.build.kernel_filter.clear();
  request.judges_program = false;
  profile::Capture capture;
  request.run_program = [&] {
    profile::RecordOptions recording{.kernel_filter = request.code.kernel_filter};
    recording.timeout_seconds = invocation.number("timeout").value_or(kFirstRunShare * budget);
    recording.budget_seconds = std::min(recording.budget_seconds, kFirstRunShare * budget / 2);
    capture = record_with_progress(invocation, recording);
    if (const auto failure = profile::describe_failure(capture); failure && !capture.ending.timed_out) {
      throw InputError{*failure + ", so nothing was tried", "check that it runs without krnopt"};
    }
    return profile::to_evidence(capture, evidence_options(invocation));
  };
  advise::Advice advice = advise::advise(request, {});
  if (capture.ending.timed_out)
    advice.notes.emplace_back(
        "the program was stopped early, so its later launches were not tried; raise --budget or --timeout");
  return fix::fix_program(capture, advice, options);
}

ExitCode run_fix(const Invocation& invocation) {
  if (invocation.arguments.empty() && invocation.program.empty()) {
    throw InputError{"`fix` takes a program to run, or source files",
                     "try `krnopt fix -- ./program` or `krnopt fix kernel.cu --gpu h100`"};
  }
  for (const std::string& file : invocation.arguments) {
    read_file_start(file, 1);
    if (!code::has_source_extension(file))
      throw InputError{file + " is not CUDA source", "name a .cu file, or a program after --"};
  }
  const fix::Fix fix = invocation.program.empty() ? fix_files(invocation) : fix_running(invocation);
  std::string outcome = "No file was changed: add --apply, or save the patch with -o FILE.";
  if (const auto file = invocation.text("output")) {
    write_file_atomically(*file, fix.files.patch());
    const fs::path folder = fix.files.patch_folder();
    outcome = fmt::format("Apply it with `patch -p1{} < {}`, and build again.",
                          folder == "." ? "" : " -d " + folder.string(), *file);
  }
  const bool applies = invocation.has("apply") && !fix.files.patch().empty();
  if (applies) {
    fix.files.apply();
    outcome = "It has been applied; build again.";
  }
  invocation.wants_json()
      ? invocation.print_json(report::fix_json(fix, applies, invocation.has("verbose")))
      : invocation.print(report::fix_text(fix, outcome, invocation.style, invocation.has("verbose")));
  return ExitCode::done;
}

const Registration kFix{{
    .name = "fix",
    .summary = "Write the change that makes a kernel faster, and prove it on the program's own data",
    .usage = "[FILE...] [OPTIONS] -- PROGRAM [ARGS...]  |  FILE... [OPTIONS]",
    .examples = {"krnopt fix -o faster.patch -- ./app photo.png", "krnopt fix blur.cu --gpu h100",
                 "krnopt fix --kernel blur --writer './ask-my-model' -- ./app photo.png"},
    .options = {{"output,o", "PATCH", "Save the patch", false, holds_patch},
                {"apply", "", "Change the source files"},
                {"kernel", "REGEX", "Only the kernels whose names match"},
                {"budget", "SECONDS", "How long it may take in all (default 60, or 600 with a writer)"},
                {"writer", "COMMAND", "A shell command that reads a brief and prints a rewritten kernel"},
                {"rtol", "R", "Also accept this relative error in floating-point outputs"},
                {"atol", "A", "Also accept this absolute error"},
                {"timeout", "SECONDS",
                 "Stop the first run of the program after this long (default: 40% of the budget)"},
                {"gpu", "GPU", "With no program: the GPU to compile for; by default the local one"},
                {",I", "DIR", "An include folder", true},
                {",D", "NAME[=VALUE]", "A macro", true},
                {"nvcc-flag", "FLAG", "Another flag for nvcc", true},
                {"compile-commands", "PATH", "Take the flags from this compile_commands.json"},
                {"ignore", "RULE", "Leave out a rule or category", true},
                {"rules", "DIR", "A folder of your own rules", true},
                {"verbose,v", "", "List every candidate with its verdict"}},
    .max_arguments = kAnyNumber,
    .runs_program = true,
    .run = run_fix,
}};

}  // namespace
}  // namespace krnopt::cli
