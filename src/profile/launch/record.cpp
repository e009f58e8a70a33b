#include "profile/launch/record.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "cuda/cupti_library.hpp"
#include "cuda/driver.hpp"
#include "profile/capture/tuning.hpp"
#include "profile/launch/early_analysis.hpp"
#include "profile/launch/program.hpp"
#include "profile/launch/run_times.hpp"
#include "profile/launch/settings.hpp"
#include "profile/launch/spool_folder.hpp"
#include "profile/launch/spooled_timelines.hpp"
#include "profile/launch/unmeasured.hpp"

namespace krnopt::profile {
namespace {

// Asked only after the run: a launcher on a machine with no GPU may start the program on others.
void blame_missing_gpu(const std::string& cause) {
  try {
    cuda::initialize_driver();
  } catch (const cuda::GpuError& error) {
    throw MachineError{cause + ": " + error.what(),
                       std::string{error.cure()} + "; `krnopt advise FILE.cu --gpu NAME` needs no GPU"};
  }
}

// Only the process that could not write knew what was lost, so the first one stands for it.
void note_full_spool(Capture& capture, const SpoolFolder& spool) {
  if (capture.processes.empty()) capture.processes.emplace_back();
  std::vector<protocol::Problem>& problems = capture.processes.front().problems;
  problems.insert(problems.begin(),
                  {std::string{cuda::blocker_name(cuda::Blocker::kDiskFull)},
                   spool.path().parent_path().string() + " ran full, so kernels and launches may be missing",
                   std::string{cuda::blocker_cure(cuda::Blocker::kDiskFull)}});
}

void note_other_cupti(protocol::Process& process) {
  const std::string chosen = environment(cuda::kCuptiVariable).value_or("");
  std::error_code absent;
  if (!contains(chosen, "/") || process.cupti_path.empty() || fs::equivalent(chosen, process.cupti_path, absent))
    return;
  process.problems.push_back(
      {.message = "KRNOPT_CUPTI does not work here, so " + process.cupti_path +
                  " was used; either the program loads that itself, or `krnopt doctor` says why"});
}

[[noreturn]] void explain_empty_capture(const Capture& capture) {
  const std::string empty = "nothing was captured";
  for (const protocol::Process& process : capture.processes) {
    for (const protocol::Problem& problem : process.problems) {
      if (!problem.cure.empty()) throw MachineError{empty + ": " + problem.message, problem.cure};
    }
  }
  const std::optional<std::string> failure = describe_failure(capture);
  if (capture.processes.empty()) blame_missing_gpu(failure ? empty + " and " + *failure : empty);
  if (failure) {
    throw InputError{empty + ": " + *failure + " before it launched a kernel",
                     capture.ending.timed_out ? "raise --timeout" : "check that it runs without krnopt"};
  }
  if (capture.processes.empty()) {
    throw InputError{empty + ": the program never started CUDA",
                     "if it hands the work to a container, a service or another machine, run krnopt there"};
  }
  throw InputError{empty + ": the program started CUDA but launched no kernel",
                   "give it arguments that make it use the GPU"};
}

}  // namespace

Capture record_program(const std::vector<std::string>& command, const RecordOptions& options) {
  if (command.empty()) throw InputError{"no program was named", "put it and its arguments after --"};
  const SpoolFolder spool{options.spool_parent, make_settings(options)};
  Capture capture{.command = {command.front()}, .times = {.started_at = seconds_since_1970()}};
  EarlyAnalysis early_analysis{spool};
  capture.ending = run_injected(command, {{protocol::kSpoolVariable, spool.path()}}, options.timeout_seconds);
  capture.times.ended_at = seconds_since_1970();
  capture.processes = spool.processes();
  if (spool.ran_full()) note_full_spool(capture, spool);
  capture.times.built_at = build_time_of(capture);
  spool.add_cubins(capture);
  add_spooled_timelines(spool.path(), capture);
  mark_tuners_kernels(capture);
  capture.analyses = early_analysis.finish();

  const auto is_idle = [&](const protocol::Process& process) {
    return process.kernels.empty() && !capture.timelines.contains(timeline_name(process));
  };
  if (std::ranges::all_of(capture.processes, is_idle)) explain_empty_capture(capture);
  // A launcher may start CUDA only to count the GPUs.
  std::erase_if(capture.processes, [&](const auto& process) { return is_idle(process) && process.problems.empty(); });
  note_other_cupti(capture.processes.front());
  explain_unmeasured(capture, options);
  return capture;
}

}  // namespace krnopt::profile
