#include "guest/inject/measurer.hpp"

#include <array>

#include "cuda/driver.hpp"
#include "guest/inject/hook/own_work.hpp"

namespace krnopt::inject {
namespace {

// The wait for the GPU, beyond what the queued work should take. A longer kernel would not fit in the budget.
constexpr double kLeastPatienceSeconds = 3;
constexpr double kBudgetShareForPatience = 0.1;
constexpr int kMostTimeouts = 2;
constexpr double kMostBudgetShareForRewinding = 0.5;
constexpr std::size_t kLeastFreeBytes = std::size_t{512} << 20;  // CUPTI keeps some of what its collectors take.
constexpr unsigned kMostJobsPerRow = 3;
constexpr unsigned kRetriesForTypicalLaunch = 16;
constexpr std::uint64_t kLastSecondLook = 3;  // Reviews take over from there.

std::string bus_id(CUdevice device) {
  std::array<char, 32> id{};
  cuda::driver().cuDeviceGetPCIBusId(id.data(), id.size() - 1, device);
  return id.data();
}

// These will not go away while the program runs.
bool is_lasting(cuda::Blocker blocker) {
  return blocker == cuda::Blocker::kCountersForbidden || blocker == cuda::Blocker::kCountersBusy ||
         blocker == cuda::Blocker::kOtherProfiler;
}

}  // namespace

thread_local std::optional<Exclusive> Measurer::exclusive_;

Measurer::Measurer(const protocol::Settings& settings, const Spool& spool, Ledger& ledger, Tracer& tracer,
                   CubinStore& cubins)
    : settings_{settings},
      spool_{spool},
      ledger_{ledger},
      tracer_{tracer},
      instruments_{settings},
      replayer_{spool, cubins},
      schedule_{settings.top, settings.budget_seconds, !settings.kernel_pattern.empty()} {}

void Measurer::context_ending(CUcontext context) {
  if (OwnCalls::nested()) return;  // A collector is destroying a context of its own.
  const std::lock_guard lock{mutex_};
  if (job_ && job_->subject.context == context) end_job("its context was destroyed");
  replayer_.forget(context);
  release_sass_metrics(context);
}

void Measurer::process_ending() {
  const std::unique_lock lock{mutex_, std::try_to_lock};
  if (!lock) return;
  if (job_) job_->campaign.abandon_collector();
  end_job("it was not launched often enough");
  stopped_ = true;
}

bool Measurer::wants(const Launch& launch, const Candidate& candidate) {
  if (job_) return job_->candidate.row == candidate.row;
  if (stopped_ || schedule_.seconds_left() <= 0) return false;
  const auto history = histories_.find(candidate.row);
  if (history == histories_.end()) return schedule_.looks_at(candidate);
  if (history->second.jobs >= kMostJobsPerRow) return false;
  return history->second.retries_left > 0 || schedule_.looks_at(candidate) ||
         wants_second_look(launch, candidate, history->second);
}

// A program may warm up on a small size, and may have few launches to spare for runs in place.
bool Measurer::wants_second_look(const Launch& launch, const Candidate& candidate, const History& history) const {
  if (candidate.number > kLastSecondLook || !(history.replayed_first || history.awaits_in_place)) return false;
  return (launch.scalars() == history.first_scalars) == history.awaits_in_place;
}

void Measurer::before_launch(const Launch& launch, const std::optional<Candidate>& candidate) {
  {
    const std::lock_guard lock{mutex_};
    if (!job_is_stale() && !(candidate && wants(launch, *candidate))) return;
  }
  if (!hold_other_threads()) return;
  const std::lock_guard lock{mutex_};
  bool run_follows = false;
  guarded_step([&] {
    if (job_is_stale()) end_job("its launches of this size are too far apart");
    if (!candidate || !wants(launch, *candidate)) return;
    if (job_) {
      run_follows = before_run_in_place(launch);
    } else {
      consider(launch, *candidate);
    }
  });
  if (!run_follows && !watch_) exclusive_.reset();
}

void Measurer::after_launch(const Launch& launch, bool accepted) {
  if (!exclusive_) return;
  const std::lock_guard lock{mutex_};
  guarded_step([&] {
    if (job_) {
      after_run_in_place(launch, accepted);
    } else if (end_own_launch(accepted)) {
      run_outside_callback(launch.context, [&] { measure(launch); });
    } else if (accepted && !watch_->graph) {  // The hazard checks may tell why it failed.
      const Ledger::Access books = ledger_.open();
      protocol::Kernel& kernel = books->table.kernel(watch_->candidate.row);
      if (!kernel.measured()) kernel.measurement.arguments = launch.sizes_and_addresses();
    }
    watch_.reset();
  });
  exclusive_.reset();
}

void Measurer::consider(const Launch& launch, const Candidate& candidate) {
  schedule_.count_look(candidate);
  History& history = histories_[candidate.row];
  const bool retry = history.retries_left > 0;
  if (retry) --history.retries_left;
  if (!await_gpu(launch.context)) return;
  tracer_.flush();
  const bool is_review = !retry && candidate.number > kLastSecondLook;
  if (is_review) {
    const Standing standing = ledger_.open()->table.standing(candidate.row);
    if (!schedule_.review_chooses(standing, candidate.library)) return;
    history.retries_left = kRetriesForTypicalLaunch;
  }
  run_outside_callback(launch.context, [&] {
    if (!history.first_scalars) history.first_scalars = launch.scalars();
    if (!begin_watch(launch.context, {&launch, 1}, {})) return pass_over(candidate.row, watch_->why_not_replayed);
    watch_->candidate = candidate;
  });
  if (!watch_->gpu_lock) watch_.reset();
}

// Returns false, with the reason in the watch, where nothing can be measured now.
bool Measurer::begin_watch(CUcontext context, std::span<const Launch> launches, std::vector<CUdeviceptr> roots) {
  CUdevice device = 0;
  cuda::driver().cuCtxGetDevice(&device);
  Watch& watch = watch_.emplace(Watch{.context = context});
  if (cuda::free_device_bytes() < kLeastFreeBytes) {
    watch.why_not_replayed = "the collectors would take device memory that the program may need";
    return false;
  }
  watch.gpu_lock = spool_.try_lock(bus_id(device));
  if (!watch.gpu_lock) {
    watch.why_not_replayed = "another process of the program held the GPU's counters";
    return false;
  }
  const auto runs = static_cast<double>(instruments_.runs(device));
  tracer_.pause();  // Our copies and kernels are not the program's.
  try {
    if (!settings_.replay) throw cuda::GpuError{"replay is switched off"};
    watch.saved =
        replayer_.prepare(launches, std::move(roots), kMostBudgetShareForRewinding * schedule_.seconds_left() / runs);
  } catch (const cuda::GpuError& error) {
    watch.why_not_replayed = error.what();
  }
  debug_log("watching {:.100} {}", launches.front().name, watch.why_not_replayed);
  tracer_.resume();
  return true;
}

// Returns whether it ended well, and has a time.
bool Measurer::end_own_launch(bool accepted) {
  if (!accepted) return false;
  if (await_gpu(watch_->context)) {
    tracer_.flush();
    return true;
  }
  if (!watch_->graph) {
    histories_[watch_->candidate.row].jobs = kMostJobsPerRow;
    pass_over(watch_->candidate.row, "it failed, waited for the program, or ran too long for this --budget");
  }
  return false;
}

// After the program's own launch, whose size is known only now.
bool Measurer::chooses(const Candidate& candidate, const Standing& standing) {
  if (standing.latest_us == 0) return false;
  if (histories_[candidate.row].awaits_in_place && candidate.number <= kLastSecondLook) {
    return are_alike(standing.latest_us, standing.previous_us);
  }
  if (!are_alike(standing.latest_us, standing.typical_us)) return false;
  if (standing.measured_us > 0 && are_alike(standing.measured_us, standing.latest_us)) return false;
  if (candidate.number == 1) return schedule_.first_launch_matters(standing);
  if (candidate.number > kLastSecondLook) schedule_.count_review_measurement(standing);
  return true;
}

void Measurer::measure(const Launch& launch) {
  const Candidate& candidate = watch_->candidate;
  const Standing standing = ledger_.open()->table.standing(candidate.row);
  if (!chooses(candidate, standing)) return;
  keep_result();
  if (!watch_->saved) return begin_in_place(launch, standing);
  if (!begin_job(launch, candidate, standing)) return;
  replay(job_->campaign, launch, *watch_->saved, [&] { watch_->saved->memory.rewind(); });
  end_job();
}

// Leaves the watch with nothing saved if the launch proves to be one that must not be repeated.
void Measurer::keep_result() {
  if (!watch_->saved) return;
  tracer_.pause();
  try {
    watch_->saved->memory.keep_result();
  } catch (const cuda::GpuError& error) {
    watch_->why_not_replayed = error.what();
    watch_->saved.reset();
  }
  tracer_.resume();
}

// Returns false, with the job ended, if no collector fits in the budget.
bool Measurer::begin_job(const Launch& launch, const Candidate& candidate, const Standing& standing) {
  debug_log("launch {} of {:.100} took {} us", candidate.number, launch.name, standing.latest_us);
  History& history = histories_[candidate.row];
  history = {.first_scalars = history.first_scalars, .replayed_first = candidate.number == 1, .jobs = history.jobs + 1};
  if (candidate.number == 1) schedule_.count_first_launch_measurement(standing);

  Subject subject{.context = launch.context,
                  .name = launch.name,
                  .duration_us = standing.latest_us,
                  .in_graph = watch_->graph != nullptr,
                  .in_place = !watch_->saved,
                  .runs_differ = !watch_->saved && candidate.number > kLastSecondLook && !standing.steady &&
                                 launch.scalars() == history.first_scalars};
  cuda::driver().cuCtxGetDevice(&subject.device);
  const double rewinding = watch_->saved ? watch_->saved->memory.rewind_seconds() : 0;
  job_.emplace(Job{.candidate = candidate,
                   .subject = subject,
                   .shape = launch.shape(),
                   .campaign = instruments_.plan(subject, rewinding, schedule_.seconds_left()),
                   .why_in_place = watch_->why_not_replayed});
  job_->campaign.measurement() = {.launch = candidate.number,
                                  .method = watch_->saved ? "replay" : "in-place",
                                  .launch_us = standing.latest_us,
                                  .footprint_bytes = launch.footprint_bytes(),
                                  .arguments = launch.sizes_and_addresses()};
  if (job_->campaign.done()) {
    history.jobs = kMostJobsPerRow;
    end_job();
    return false;
  }
  if (standing.measured_us == 0) {
    // krnopt reads the kernel's code as soon as it sees this, and its hazard checks need the arguments.
    const auto books = ledger_.open();
    protocol::Measurement& announced = books->table.kernel(candidate.row).measurement;
    announced.launch_us = standing.latest_us;
    announced.arguments = job_->campaign.measurement().arguments;
  }
  ledger_.save();
  tracer_.pause();
  return true;
}

void Measurer::end_job(const std::string& why_unfinished) {
  if (!job_) return;
  Job job = *std::exchange(job_, std::nullopt);
  const bool in_place = !job.why_in_place.empty();
  job.campaign.give_up(in_place ? "it cannot be replayed (" + job.why_in_place + "), and " + why_unfinished
                                : why_unfinished);
  for (const auto& [what, error] : job.campaign.failures()) {
    ledger_.add_problem(what, error);
    stopped_ = stopped_ || is_lasting(error.blocker());
  }
  protocol::Measurement& measurement = job.campaign.measurement();
  if (measurement.counters.empty() && measurement.instructions.empty()) {
    pass_over(job.candidate.row, job.campaign.omitted().front().why);
  } else {
    const Ledger::Access ledger = ledger_.open();
    protocol::Kernel& kernel = ledger->table.kernel(job.candidate.row);
    kernel.shape = job.shape;  // Shapes may share a row.
    kernel.measurement = std::move(measurement);
    kernel.omitted = job.campaign.omitted();
    kernel.not_measured.clear();
  }
  debug_log("job ended: {}", why_unfinished);
  tracer_.resume();
  ledger_.save();
}

void Measurer::pass_over(Row row, const std::string& why) {
  const Ledger::Access ledger = ledger_.open();
  if (protocol::Kernel& kernel = ledger->table.kernel(row); !kernel.measured()) kernel.not_measured = why;
}

bool Measurer::hold_other_threads() {
  const Stopwatch waiting;
  if (!exclusive_.emplace()) exclusive_.reset();
  const std::lock_guard lock{mutex_};
  schedule_.spend(waiting.seconds());
  return exclusive_.has_value();
}

bool Measurer::await_gpu(CUcontext context, double extra_us) {
  const Stopwatch waiting;
  const std::chrono::duration<double> patience{
      std::max(kLeastPatienceSeconds, kBudgetShareForPatience * settings_.budget_seconds)};
  const std::chrono::duration<double, std::micro> queued{2 * ledger_.open()->table.untimed_us() + extra_us};
  const bool idle = wait_until_idle(context, patience + queued);
  if (idle) waited_seconds_ += waiting.seconds();
  if (!idle && ++timeouts_ == kMostTimeouts) {
    stopped_ = true;
    ledger_.add_problem("measuring stopped",
                        std::runtime_error{"the GPU twice failed, or stayed busy far longer than expected"});
  }
  tracer_.mark_interruption();
  return idle;
}

// Charges the step to the budget, and gives up measuring if it throws.
void Measurer::guarded_step(const std::function<void()>& step) {
  const Stopwatch stopwatch;
  waited_seconds_ = 0;
  try {
    step();
  } catch (const std::exception& error) {
    stopped_ = true;
    watch_.reset();
    ledger_.add_problem("measuring stopped", error);
    try {
      end_job(error.what());
      tracer_.resume();
    } catch (const std::exception& second) {
      ledger_.add_problem("tracing stopped", second);
    }
  }
  schedule_.spend(stopwatch.seconds() - waited_seconds_);
  ledger_.open()->process.budget_limited = schedule_.limited_by_budget();
}

}  // namespace krnopt::inject
