#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "krnopt/harness.hpp"
#include "protocol/job.hpp"
#include "protocol/statistics.hpp"

namespace krnopt::verify {

struct DeviceLimits {
  int major = 0;
  double multiprocessors = 0;
  double l2_bytes = 0;
  double bytes_per_second = 0;
  double clock_mhz = 0;
};

struct VariantRecord {
  lab::Work work{};
  std::string skipped;  // Why it did not run.
  bool checked = false;
  std::string problem;  // A wrong result, a fault or a hang.
  double worst_error = 0;
  protocol::Summary time;
  std::map<std::string, double> counters;
};

// What the worker saw, before any judgement.
struct Measurement {
  std::string refusal;  // Why the experiment would not run this case.
  std::string failure;  // What stopped it that was no one variant's fault.
  std::map<std::string, VariantRecord> variants;
  std::string counters_problem;
  std::vector<std::string> unknown_counters;
  DeviceLimits device;
  std::string driver;
  int other_processes = 0;
  bool used_block = false;
};

struct WorkerRun {
  std::string journal;
  std::string last_words;  // How the process ended, for a journal that does not say.
};

// Runs the job. After a variant faults or hangs, which takes the worker with it, runs it again without that variant.
Measurement measure(protocol::Job job, const std::function<WorkerRun(const protocol::Job&)>& run_worker);

// Starts krnopt-worker, under compute-sanitizer for a sanitized job. Throws MachineError where either is missing.
// Unless `turns` is empty, the worker shares the GPU by turns with those that were given the same folder.
WorkerRun run_worker_process(const protocol::Job& job, const fs::path& turns);

}  // namespace krnopt::verify
