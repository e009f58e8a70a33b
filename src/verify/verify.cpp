#include "verify/verify.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "base/text.hpp"
#include "verify/judge.hpp"
#include "verify/store/source_hash.hpp"

namespace krnopt::verify {
namespace {

// Every kernel moves this one, so it tells a predicted counter's true zero from a profiler that saw nothing.
constexpr const char* kWitnessCounter = "smsp__inst_executed.sum";
constexpr double kSanitizerSlowdown = 20;

std::vector<std::string> counters_to_read(const RunSetup& setup) {
  std::set<std::string> names{setup.counters.begin(), setup.counters.end()};
  names.insert(kWitnessCounter);
  for (const Prediction& prediction : setup.predictions) {
    if (!prediction.counter.empty()) names.insert(prediction.counter);
  }
  return {names.begin(), names.end()};
}

// An aside is counted only where that can show something: each costs a replay.
bool is_counted(const VariantSpec& variant, const RunSetup& setup) {
  if (variant.role != VariantRole::aside) return variant.role == VariantRole::rung;
  return setup.variants.size() < setup.manifest.variants.size() ||
         std::ranges::any_of(setup.predictions, [&](const Prediction& prediction) {
           return !prediction.counter.empty() && (prediction.from == variant.name || prediction.to == variant.name);
         });
}

protocol::Job make_job(const RunSetup& setup, const Build& build, const RunOptions& options) {
  const bool check_only = options.check_only || options.sanitize;
  protocol::Job job{.library = build.library.file.string(),
                    .peer_library = check_only ? "" : build.peer.file.string(),
                    .peer_is_copy = !check_only && setup.manifest.peer && setup.manifest.peer->source.empty(),
                    .checks_cubin = build.checks.string(),
                    .shape = setup.shape,
                    .parameters = setup.parameters,
                    .block_threads = setup.block_threads,
                    .counters = options.counters ? counters_to_read(setup) : std::vector<std::string>{},
                    .cold = setup.cache == "cold",
                    .queued = setup.timer == "queued",
                    .check_only = check_only,
                    .sanitized = options.sanitize,
                    .launch_timeout_s = options.launch_timeout_s * (options.sanitize ? kSanitizerSlowdown : 1)};
  for (const VariantSpec& variant : setup.variants) {
    const bool timed = variant.role == VariantRole::rung || variant.role == VariantRole::aside;
    job.variants.push_back({variant.name, timed, is_counted(variant, setup)});
  }
  return job;
}

Measurement measure_setup(const RunSetup& setup, const Build& build, const RunOptions& options,
                          const Company& company) {
  if (!build.unsupported.empty()) return {.refusal = build.unsupported};
  if (!build.library.error.empty()) return {.failure = "it does not compile: " + build.library.error};
  Measurement measurement = measure(make_job(setup, build, options),
                                    [&](const protocol::Job& job) { return run_worker_process(job, company.turns); });
  measurement.other_processes = std::max(measurement.other_processes - company.workers, 0);
  if (!options.counters) measurement.counters_problem = "--no-counters was given";
  if (!build.peer.error.empty()) {
    measurement.variants[protocol::kPeerName].skipped = fmt::format(
        "it cannot be built here ({}); KRNOPT_PEER_DIR may name its folder", split_lines(build.peer.error).front());
  }
  return measurement;
}

}  // namespace

Verdict run_setup(const RunSetup& setup, const Build& build, const RunOptions& options, const Company& company) {
  Verdict verdict = judge(setup, measure_setup(setup, build, options, company));
  if (verdict.outcome == Outcome::not_runnable && setup.shape_from_plan && build.unsupported.empty()) {
    RunSetup own = setup;
    own.shape = setup.manifest.default_shape;
    own.notices.push_back(fmt::format("it refused the plan's shape {} ({}), and ran at its own",
                                      shape_text(setup.shape), verdict.reason));
    verdict = judge(own, measure_setup(own, build, options, company));
  }
  if (options.sanitize && verdict.outcome == Outcome::inconclusive)
    verdict.reason = "memcheck is clean, and " + verdict.reason;
  verdict.conditions.source_hash = experiment_hash(setup.manifest.folder);
  return verdict;
}

StoredResult result_to_store(const Verdict& verdict, const Manifest& manifest, const Target& target) {
  const Conditions& conditions = verdict.conditions;
  StoredResult result{.experiment = verdict.experiment,
                      .page = verdict.page,
                      .category = verdict.category,
                      .gpu = target.name,
                      .compute_capability = target.compute_capability(),
                      .driver = conditions.driver,
                      .source_hash = conditions.source_hash,
                      .folder = manifest.built_in ? "" : manifest.folder.string(),
                      .shape = conditions.shape,
                      .dtype = conditions.dtype,
                      .settings = fmt::format("{} {} block {} {}", conditions.cache, conditions.timer,
                                              conditions.block_threads, conditions.parameters),
                      .verdict = std::string{outcome_name(verdict.outcome)},
                      .speedup = verdict.speedup,
                      .best = verdict.best,
                      .peer = verdict.peer,
                      .unix_time = std::time(nullptr)};
  for (const VariantResult& variant : verdict.variants) {
    if (variant.role != VariantRole::rung || !variant.time) continue;
    result.rungs.push_back({variant.name, variant.surface, variant.time->median_us});
  }
  return result;
}

}  // namespace krnopt::verify
