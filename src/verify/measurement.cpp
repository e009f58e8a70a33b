#include "verify/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "cuda/toolkit.hpp"

namespace krnopt::verify {
namespace {

// Where a worker was when it ended, and why it did.
struct Ending {
  std::string phase;
  std::string variant;
  std::string event = "failed";
  std::string reason;
};

protocol::Summary summary_of(const Json& pairs) {
  std::vector<protocol::Sample> samples;
  for (const Json& pair : pairs) samples.push_back({pair.at(0), pair.at(1)});
  return protocol::summarize(samples);
}

void record_variant_event(const std::string& event, const Json& entry, VariantRecord& record) {
  if (event == "declared") {
    record.work = {entry.at("bytes"), entry.at("operations"), static_cast<lab::Unit>(entry.at("unit").get<int>())};
  } else if (event == "skipped") {
    record.skipped = entry.at("reason");
  } else if (event == "checked") {
    record.checked = true;
    record.problem = entry.at("problem");
    record.worst_error = std::max(record.worst_error, entry.at("error").get<double>());
  } else if (event == "timed") {
    record.time = summary_of(entry.at("samples"));
  } else if (event == "counted") {
    entry.at("counters").get_to(record.counters);
  }
}

Ending read_journal(const WorkerRun& run, Measurement& measurement) {
  Ending ending{.reason = run.last_words};
  // What follows the last line end was cut short by a kill.
  for (const std::string_view line :
       split_lines(std::string_view{run.journal}.substr(0, run.journal.rfind('\n') + 1))) {
    if (line.empty()) continue;
    const Json entry = parse_json(line, "the worker's journal");
    const std::string event = entry.at("event");
    if (event == "step") {
      ending.phase = entry.at("phase");
      ending.variant = entry.at("variant");
    } else if (entry.contains("variant")) {
      record_variant_event(event, entry, measurement.variants[entry.at("variant")]);
    } else if (event == "device") {
      measurement.device = {entry.at("major"), entry.at("multiprocessors"), entry.at("l2_bytes"),
                            entry.at("bytes_per_second"), entry.at("clock_mhz")};
      measurement.driver = entry.at("driver");
      measurement.other_processes = std::max(measurement.other_processes, entry.at("other_processes").get<int>());
    } else if (event == "unknown-counters") {
      entry.at("names").get_to(measurement.unknown_counters);
    } else if (event == "used-block") {
      measurement.used_block = true;
    } else {
      return {ending.phase, ending.variant, event, entry.at("reason")};
    }
  }
  return ending;
}

// Returns whether the job had it.
bool remove_variant(protocol::Job& job, const std::string& name) {
  if (name != protocol::kPeerName) {
    return std::erase_if(job.variants, [&](const protocol::JobVariant& variant) { return variant.name == name; }) > 0;
  }
  const bool was_copy = std::exchange(job.peer_is_copy, false);
  return !std::exchange(job.peer_library, "").empty() || was_copy;
}

fs::path require_sanitizer() {
  for (const fs::path& root : cuda::toolkit_roots()) {
    if (fs::exists(root / "bin/compute-sanitizer")) return root / "bin/compute-sanitizer";
  }
  if (const auto found = find_on_path("compute-sanitizer")) return *found;
  throw MachineError{"compute-sanitizer is not installed", "install it with the CUDA toolkit, or use --check-only"};
}

std::string last_words_of(const ProcessResult& result) {
  const std::vector<std::string_view> lines = split_lines(trim(result.err));
  const std::string said = lines.empty() ? "" : fmt::format(": {}", lines.back());
  if (result.timed_out) return "the worker had to be killed" + said;
  if (result.signal != 0) return fmt::format("the worker crashed ({}){}", strsignal(result.signal), said);
  return fmt::format("the worker ended with status {}{}", result.exit_code, said);
}

// The first report's first lines: what happened, and where.
std::string sanitizer_report(const fs::path& log) {
  if (!fs::exists(log)) return "it wrote no report";
  const std::string text = read_file_start(log, 4096);
  std::vector<std::string> lines;
  for (std::string_view line : split_lines(text)) {
    line = trim(line.substr(std::min(line.find_first_not_of('='), line.size())));
    if (!line.empty() && line != "COMPUTE-SANITIZER" && lines.size() < 3) lines.emplace_back(line);
  }
  if (lines.empty()) return "its report is empty";
  return lines.front().starts_with("ERROR SUMMARY: 0") ? "" : join(lines, " ");
}

}  // namespace

Measurement measure(protocol::Job job, const std::function<WorkerRun(const protocol::Job&)>& run_worker) {
  std::map<std::string, VariantRecord> removed;
  while (true) {
    Measurement measurement{.variants = removed};
    const Ending ending = read_journal(run_worker(job), measurement);
    if (ending.event == "done") return measurement;
    if (ending.phase == "count") {
      measurement.counters_problem = ending.reason;
      return measurement;
    }
    if (!remove_variant(job, ending.variant)) {
      const std::string where = ending.phase == "reference" ? "the reference: " : "";
      (ending.event == "refused" ? measurement.refusal : measurement.failure) = where + ending.reason;
      return measurement;
    }
    const bool did_not_start = ending.event == "refused" || ending.phase == "setup";
    removed[ending.variant] = did_not_start ? VariantRecord{.skipped = ending.reason}
                                            : VariantRecord{.checked = true, .problem = ending.reason};
  }
}

WorkerRun run_worker_process(const protocol::Job& job, const fs::path& turns) {
  const TempDir work;
  const fs::path journal = work / "journal";
  const fs::path sanitizer_log = work / "sanitizer";
  write_file_atomically(work / "job.json", dump_json(protocol::job_to_json(job)));
  std::vector<std::string> command{(libexec_dir() / "krnopt-worker").string(), (work / "job.json").string(),
                                   journal.string()};
  if (job.sanitized) {
    // Without padding, an overrun into the next allocation is a valid access.
    command.insert(command.begin(), {require_sanitizer().string(), "--tool", "memcheck", "--padding", "65536",
                                     "--report-api-errors", "no", "--log-file", sanitizer_log.string()});
  }
  // The worker's own watchdog acts long before this. This one is for a worker that cannot even exit.
  const std::chrono::duration<double> limit{job.launch_timeout_s *
                                            static_cast<double>(40 + (10 * job.variants.size()))};
  ProcessOptions options{.timeout = std::chrono::duration_cast<std::chrono::milliseconds>(limit)};
  if (!turns.empty()) options.environment["KRNOPT_TURNS_DIR"] = turns;
  const ProcessResult result = run_process(command, options);

  WorkerRun run{fs::exists(journal) ? read_file(journal) : "", last_words_of(result)};
  if (const std::string report = job.sanitized ? sanitizer_report(sanitizer_log) : ""; !report.empty()) {
    // The sanitizer's account replaces the worker's last line, which could say only that a launch failed.
    run.journal.erase(run.journal.rfind('\n', run.journal.size() - 2) + 1);
    run.last_words = "compute-sanitizer: " + report;
  }
  return run;
}

}  // namespace krnopt::verify
