#include "advise/program/replay.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.hpp"

namespace krnopt::advise {
namespace {

// On an H100: from a launch to its start on an idle GPU, and between two kernels that are both queued.
constexpr double kLatencyUs = 5;
constexpr double kSpacingUs = 1;
// What CUPTI itself adds to a call, from steps timed with and without it. It rises and falls with the time of krnopt's
// own callbacks, since both depend on the host's speed and on how cold its caches are.
constexpr double kCuptiOverOwnTime = 2.2;
constexpr double kLeastTracedCallUs = 1.5;
constexpr double kMostTracedCallUs = 6;
// Both also push the program out of the caches, so that it is slower from one call to the next.
constexpr double kSlowdownOverOwnTime = 1.4;
constexpr double kMostSlowdownShare = 0.1;
constexpr double kGraphCallUs = 10;
// Beyond these, the time is the program's own, whatever a profiler adds to the framework's.
constexpr double kLongestProfiledGapUs = 2000;
constexpr double kLongestProfiledCallUs = 50;
// The driver queues about a thousand launches, and then holds the caller back.
constexpr std::size_t kFullQueue = 500;
constexpr double kQueuedCallUs = 3;
// The driver sends smaller uploads along with the command.
constexpr std::uint64_t kInlineUploadBytes = 65536;
// Queued work that stands longer than this waits for another process, a host function, or work that left no record.
constexpr double kLongestSpacingUs = 50;
constexpr double kShortestSampledUs = 1500;
constexpr double kShortestUnseenWaitUs = 100;
constexpr double kLongestWakeUpUs = 800;
// A few values; and what one value from each block of a kernel comes to.
constexpr std::uint64_t kMostResultBytes = 1024;
constexpr std::uint64_t kMostPartialResultBytes = 65536;
// A timed loop may be this short too, but it does not run as often.
constexpr double kShortestRealStepUs = 100;
constexpr double kFewestTinySteps = 150;

double span_us(std::int64_t from, std::int64_t to) {
  return static_cast<double>(std::max<std::int64_t>(to - from, 0)) / 1000;
}

class ReplayMaker {
 public:
  explicit ReplayMaker(const Run& run) : run_{run} {}

  void add_step(const Step& step, bool loops) {
    host_free_ = run_.orders[step.begin].call.start;
    if (loops && step.begin > 0) host_free_ = std::min(host_free_, run_.orders[step.begin - 1].call.end);
    const auto orders = std::span{run_.orders}.subspan(step.begin, step.end - step.begin);
    std::vector<double> own_us;
    for (const Order& order : orders) own_us.push_back(static_cast<double>(order.call.own) / 1000);
    const double usual_us = std::min(quantile(own_us, 0.5), kMostTracedCallUs / kCuptiOverOwnTime);
    traced_call_us_ = std::max(kCuptiOverOwnTime * usual_us, kLeastTracedCallUs);
    slowdown_us_ = kSlowdownOverOwnTime * usual_us;
    may_wait_unseen_ =
        run_.timeline.origin != profile::Timeline::Origin::torch_profiler &&
        std::ranges::none_of(orders, [](const Order& order) { return order.call.kind == CallKind::wait; });
    for (std::size_t at = step.begin; at < step.end; ++at) add_beat(run_.orders[at]);
    replay.beats.back().ends_step = true;
  }

  Replay replay;

 private:
  [[nodiscard]] std::int64_t done_before(std::size_t task) const {
    return task > 0 ? run_.tasks[task - 1].all_done : 0;
  }

  // How many of the tasks up to the order's own were not done when it returned.
  [[nodiscard]] std::size_t unfinished_after(const Order& order) const {
    const auto end = run_.tasks.begin() + static_cast<std::ptrdiff_t>(order.end_task);
    return end - std::partition_point(run_.tasks.begin(), end,
                                      [&](const Task& task) { return task.all_done <= order.call.end; });
  }

  [[nodiscard]] bool always_drains(const Order& order) const {
    const std::string& name = run_.timeline.text(order.call.name);
    if (order.call.kind == CallKind::wait) return !contains(name, "Event") && !contains(name, "Stream");
    if (order.call.kind != CallKind::copy || order.first_task == order.end_task || order.call.name == 0) return false;
    const profile::Work& work = *run_.tasks[order.first_task].work;
    const bool is_staged = work.pageable != 0 && (work.kind == WorkKind::download || work.size > kInlineUploadBytes);
    const bool alone = run_.tasks[order.end_task - 1].all_done == work.end;
    return alone && (is_staged || (work.kind == WorkKind::download && !contains(name, "Async")));
  }

  void time_host_work(Beat& beat) const {
    const profile::Call& call = beat.order->call;
    const std::int64_t gpu_done = done_before(beat.order->first_task);
    const double own_us = static_cast<double>(call.own) / 1000;
    const double busy_us = span_us(host_free_, gpu_done);
    const double wake_up_us = span_us(gpu_done, call.start);
    beat.after_unseen_wait = may_wait_unseen_ && busy_us - own_us > kShortestUnseenWaitUs && gpu_done <= call.start &&
                             wake_up_us < std::max(std::min(kLongestWakeUpUs, busy_us), busy_us / 10);
    beat.host_from = beat.after_unseen_wait ? gpu_done : host_free_;
    beat.host_us = std::max(span_us(beat.host_from, call.start) - (beat.after_unseen_wait ? 0 : own_us), 0.0);
    beat.host_us -= std::min(slowdown_us_, kMostSlowdownShare * beat.host_us);
    beat.host_us -= run_.timeline.profiler_share * std::min(beat.host_us, kLongestProfiledGapUs);
  }

  void time_call(Beat& beat) const {
    const Order& order = *beat.order;
    const profile::Call& call = order.call;
    const std::int64_t from = std::max(call.start, host_free_);
    const std::size_t unfinished = always_drains(order) ? 0 : unfinished_after(order);
    const std::int64_t freed = done_before(order.end_task - unfinished);
    const bool is_launch = call.kind == CallKind::launch || call.kind == CallKind::graph_launch;
    const bool sat_waiting = freed - from > call.end - freed && (!is_launch || unfinished == 0);
    const bool frees = call.kind == CallKind::free && unfinished == 0 && freed > from;
    if (call.kind == CallKind::wait || always_drains(order) || frees || (sat_waiting && call.end > from))
      beat.waits_but_for = unfinished;
    beat.cost_us = span_us(beat.waits_but_for ? std::max(from, freed) : from, call.end);
    if (is_launch && unfinished >= kFullQueue) beat.cost_us = std::min(beat.cost_us, kQueuedCallUs);
    if (call.kind <= CallKind::wait)
      beat.cost_us -= run_.timeline.profiler_share * std::min(beat.cost_us, kLongestProfiledCallUs);
    if (!run_.is_capture()) return;
    if (call.kind == CallKind::graph_launch) beat.cost_us = std::min(beat.cost_us, kGraphCallUs);
    beat.cost_us = std::max(beat.cost_us - traced_call_us_, beat.cost_us / 2);
  }

  [[nodiscard]] Job job_of(const Task& task, const Beat& beat) const {
    const profile::Call& call = beat.order->call;
    const double since_call_us = span_us(call.start, task.work->start);
    const double idle_in_call_us = task.idle_before_us - span_us(call.end, task.work->start);
    const bool is_first = replay.jobs.size() == beat.first_job;
    const bool host_was_late =
        is_first && task.idle_before_us > 0 &&
        (task.idle_before_us + kLatencyUs > since_call_us || (!beat.waits_but_for && idle_in_call_us > 0));
    Job job{.task = &task,
            .beat = replay.beats.size(),
            .latency_us = host_was_late ? since_call_us : std::min(since_call_us, kLatencyUs),
            .spacing_us = host_was_late ? std::min(task.idle_before_us, kSpacingUs) : task.idle_before_us,
            .duration_us = task.exposed_us};
    if (job.spacing_us > kLongestSpacingUs && idle_in_call_us <= 0)
      job.stall_us = std::exchange(job.spacing_us, kSpacingUs) - kSpacingUs;
    job.latency_us -= run_.timeline.profiler_share * std::min(job.latency_us, kLongestProfiledCallUs);
    if (run_.is_capture()) job.latency_us = std::max(job.latency_us - traced_call_us_, job.latency_us / 2);
    if (run_.is_capture() && call.kind == CallKind::graph_launch) {
      job.latency_us = std::min(job.latency_us, kGraphCallUs);
      job.spacing_us = std::min(job.spacing_us, kSpacingUs);
    }
    return job;
  }

  void add_beat(const Order& order) {
    Beat beat{.order = &order, .first_job = replay.jobs.size()};
    time_host_work(beat);
    time_call(beat);
    for (const Task& task : run_.tasks_of(order)) replay.jobs.push_back(job_of(task, beat));
    beat.end_job = replay.jobs.size();
    replay.beats.push_back(beat);
    host_free_ = std::max(host_free_, order.call.end);
  }

  const Run& run_;
  bool may_wait_unseen_ = false;  // As JAX does, which waits for a callback.
  double traced_call_us_ = 0;
  double slowdown_us_ = 0;
  std::int64_t host_free_ = 0;
};

// Caps times that should be alike, by the shortest of them.
void trim_delays(const std::vector<double*>& times, double shortest_delay_us = 0) {
  constexpr double kUsualSpread = 2;
  constexpr double kWakeUpUs = 50;
  std::vector<double> values(times.size());
  std::ranges::transform(times, values.begin(), [](const double* time) { return *time; });
  const double most_us = kUsualSpread * quantile(values, 0.1) + kWakeUpUs;
  for (double* time : times) {
    if (*time >= shortest_delay_us) *time = std::min(*time, most_us);
  }
}

// Whether the thread was seen nowhere but on the line of its next call. Work that comes only in some steps, such as a
// checkpoint or a collection, shows as another line or an activity.
bool stayed_on_its_line(const Run& run, const Beat& beat) {
  const auto samples = run.samples_in(beat.host_from, beat.order->call.start);
  const auto line = run.places[beat.order->site].location;
  return line && !samples.empty() && std::ranges::all_of(samples, [&](const profile::Span& sample) {
           return run.places[sample.site].location == line && run.places[sample.site].activity.empty();
         });
}

// On a busy machine a thread loses its core, or a process the GPU, and a call returns or a kernel starts milliseconds
// late. What a launch, copy or wait itself costs, it costs at the same place of every step.
void trim_chance_delays(const Run& run, Replay& replay) {
  struct Times {
    std::vector<double*> dispatches;
    std::vector<double*> costs;
    std::vector<double*> latencies;
    std::vector<double*> stalls;
  };
  std::map<std::tuple<std::size_t, Id, Id, std::uint64_t>, Times> alike;
  for (std::size_t place = 0; Beat & beat : replay.beats) {
    Job* job = beat.first_job < beat.end_job ? &replay.jobs[beat.first_job] : nullptr;
    if (beat.kind() <= CallKind::wait) {
      Times& times = alike[{place, beat.order->site, beat.order->call.name, job != nullptr ? job->work().size : 0}];
      times.costs.push_back(&beat.cost_us);
      if (beat.kind() == CallKind::launch && (beat.host_us < kShortestSampledUs || stayed_on_its_line(run, beat)))
        times.dispatches.push_back(&beat.host_us);
      if (job != nullptr) {
        times.latencies.push_back(&job->latency_us);
        times.stalls.push_back(&job->stall_us);
      }
    }
    place = beat.ends_step ? 0 : place + 1;
  }
  for (const auto& [call, times] : alike) {
    for (const auto* some : {&times.costs, &times.latencies, &times.stalls}) {
      if (!some->empty()) trim_delays(*some);
    }
    if (!times.dispatches.empty()) trim_delays(times.dispatches, kShortestSampledUs);
  }
}

struct Clocks {
  double host = 0;
  double gpu = 0;
};

Playing play_once(const Replay& replay, Clocks& now) {
  Playing playing{.gpu_free_from = now.gpu, .step_ends = {std::max(now.host, now.gpu)}};
  playing.beats.reserve(replay.beats.size());
  playing.job_ends.reserve(replay.jobs.size());
  for (const Beat& beat : replay.beats) {
    const double work_from = beat.after_unseen_wait ? std::max(now.host, now.gpu) : now.host;
    const double called = work_from + beat.host_us;
    for (std::size_t at = beat.first_job; at < beat.end_job; ++at) {
      const Job& job = replay.jobs[at];
      const bool runs = job.duration_us > 0 || job.spacing_us > 0 || job.stall_us > 0;
      if (runs) now.gpu = std::max(called + job.latency_us, now.gpu + job.spacing_us + job.stall_us) + job.duration_us;
      playing.job_ends.push_back(now.gpu);
    }
    double cost_from = called;
    if (const auto spared = beat.waits_but_for; spared && *spared <= beat.end_job) {
      cost_from = std::max(
          called, *spared < beat.end_job ? playing.job_ends[beat.end_job - *spared - 1] : playing.gpu_free_from);
    }
    now.host = cost_from + beat.cost_us;
    playing.beats.push_back({work_from, called, cost_from, now.host});
    if (beat.ends_step) playing.step_ends.push_back(std::max(now.host, now.gpu));
  }
  return playing;
}

}  // namespace

void Replay::remove_call(std::size_t beat) {
  beats[beat].cost_us = 0;
  beats[beat].waits_but_for.reset();
  for (std::size_t job = beats[beat].first_job; job < beats[beat].end_job; ++job)
    jobs[job].duration_us = jobs[job].spacing_us = 0;
}

Replay make_replay(const Run& run, const Steps& steps) {
  ReplayMaker maker{run};
  for (const Step& step : steps.steady) maker.add_step(step, steps.repeats > 0);
  if (run.is_capture()) trim_chance_delays(run, maker.replay);
  maker.replay.steps = static_cast<double>(steps.steady.size());
  maker.replay.loops = steps.repeats > 0;
  std::vector<double> times;
  for (const Step& step : steps.steady) times.push_back(recorded_us(run, step));
  maker.replay.has_tiny_steps = steps.repeats >= kFewestTinySteps && quantile(times, 0.5) < kShortestRealStepUs;
  if (run.is_summary()) {
    for (Job& job : maker.replay.jobs) job.latency_us = 0;
    for (Beat& beat : maker.replay.beats) beat.waits_but_for.reset();
  }
  return std::move(maker.replay);
}

// A loop is played twice, so that the queues are as full at the start as they are in the long run.
Playing play(const Replay& replay) {
  Clocks now;
  if (replay.loops) play_once(replay, now);
  return play_once(replay, now);
}

bool reads_result(const Replay& replay, std::size_t beat) {
  const Beat& own = replay.beats[beat];
  if (!replay.downloads(own) || (beat > 0 && replay.downloads(replay.beats[beat - 1]))) return false;
  const std::uint64_t bytes = replay.jobs[own.first_job].work().size;
  const bool follows_kernel = own.first_job > 0 && replay.jobs[own.first_job - 1].task->kernel != nullptr;
  const bool is_alone = own.end_job == replay.jobs.size() || replay.jobs[own.end_job].task->kernel != nullptr;
  return bytes <= (follows_kernel && is_alone ? kMostPartialResultBytes : kMostResultBytes);
}

bool is_inner_wait(const Replay& replay, std::size_t beat) {
  const Beat& own = replay.beats[beat];
  const bool wait_follows = beat + 1 < replay.beats.size() && replay.beats[beat + 1].kind() == CallKind::wait;
  if (reads_result(replay, beat)) return own.waits_but_for || wait_follows;
  if (own.kind() != CallKind::wait) return false;
  // The wait that completes a larger copy is part of that copy.
  if (beat > 0 && replay.beats[beat - 1].kind() == CallKind::copy) return reads_result(replay, beat - 1);
  return !own.ends_step || replay.has_tiny_steps;
}

}  // namespace krnopt::advise
