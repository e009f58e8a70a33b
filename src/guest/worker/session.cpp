#include "guest/worker/session.hpp"

#include <fmt/format.h>

#include <random>

#include "guest/cupti/range_profiler.hpp"
#include "guest/timer/neighbours.hpp"
#include "guest/timer/streams.hpp"
#include "guest/timer/turns.hpp"
#include "guest/worker/checker.hpp"

namespace krnopt::worker {
namespace {

// Both are NaN or huge in every floating type. There are two so that no true value can pass for poison twice.
constexpr std::uint8_t kFirstPoison = 0xff;
constexpr std::uint8_t kSecondPoison = 0x7f;

// Loading libraries, plain references and the profiler's start-up all take longer than a launch.
constexpr double kSlowStepFactor = 12;
constexpr double kLongestWaitSeconds = 300;  // For other workers, each of which has a watchdog of its own.

CUcontext open_context() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  cuda::initialize_driver();
  cuda::driver().cuDeviceGet(&device, 0);
  cuda::driver().cuDevicePrimaryCtxRetain(&context, device);  // The one that the experiment's runtime will use.
  cuda::driver().cuCtxSetCurrent(context);
  return context;
}

Json describe_device() {
  const auto attribute = [](CUdevice_attribute which) { return static_cast<double>(timer::current_attribute(which)); };
  const double transfers_per_second = 2e3 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
  int cuda_version = 0;
  cuda::driver().cuDriverGetVersion(&cuda_version);
  const timer::Surroundings around = timer::look_around();
  return {{"driver", around.driver_version.value_or(fmt::format("cuda-{}", cuda_version))},
          {"other_processes", around.other_processes.value_or(0)},
          {"major", timer::current_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)},
          {"multiprocessors", attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)},
          {"l2_bytes", attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)},
          {"bytes_per_second", transfers_per_second * attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8},
          {"clock_mhz", attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1e3}};
}

class Session {
 public:
  Session(const protocol::Job& job, Journal& journal)
      : job_{job}, journal_{journal}, bench_{job, journal, stream_}, checker_{bench_, job.checks_cubin, stream_} {}

  void run() {
    declare();
    journal_.write("device", describe_device());
    check_all(kFirstPoison);
    if (!job_.check_only) time_all();
    if (!job_.sanitized) check_all(kSecondPoison);
    journal_.write("device", describe_device());  // Again, for a process that came meanwhile.
    if (!job_.check_only && !job_.counters.empty()) count_all();
    turns_.give_up();  // Ending a process with a context takes a while.
    journal_.end("done", "");
  }

 private:
  struct Entrant {
    protocol::JobVariant asked;
    const Declared* declared;
    bool checked = true;
    bool correct = true;
  };

  CUstream open_stream() {
    if (job_.check_only) return timer::make_stream();
    stopwatch_.emplace(timer::make_stream());
    await_turn(&timer::Turns::take_alone);
    CUstream stream = timer::choose_quick_stream(*stopwatch_);
    turns_.give_up();
    return stream;
  }

  void await_turn(void (timer::Turns::*take)()) {
    cuda::driver().cuCtxSynchronize();
    journal_.step("setup", {}, kLongestWaitSeconds);
    (turns_.*take)();
    step("setup");
  }

  void step(std::string_view phase, std::string_view variant = {}) {
    const bool is_launch = !variant.empty() && variant != protocol::kPeerName;
    journal_.step(phase, variant, job_.launch_timeout_s * (is_launch ? 1 : kSlowStepFactor));
  }

  void enter(const protocol::JobVariant& asked, const Declared& declared, bool checked = true) {
    const lab::Work work = declared.work.value_or(bench_.shared_work);
    journal_.write("declared", {{"variant", asked.name},
                                {"bytes", work.bytes},
                                {"operations", work.operations},
                                {"unit", static_cast<int>(work.unit)}});
    entrants_.push_back({asked, &declared, checked});
  }

  void declare() {
    bench_.load(job_.library);
    if (bench_.references.empty() || bench_.outputs_of({}).empty()) {
      throw std::runtime_error{"the source declares no output or no reference, so nothing could be checked"};
    }
    for (const protocol::JobVariant& asked : job_.variants) {
      if (const Declared* declared = bench_.find_variant(asked.name)) {
        enter(asked, *declared);
      } else if (bench_.skipped.contains(asked.name)) {
        journal_.write("skipped", {{"variant", asked.name}, {"reason", bench_.skipped[asked.name]}});
      } else {
        throw std::runtime_error{fmt::format("the source neither declares nor skips the variant `{}`", asked.name)};
      }
    }
    step("setup", protocol::kPeerName);
    if (job_.peer_is_copy) declare_copy();
    if (!job_.peer_library.empty()) bench_.load(job_.peer_library);
    if (const Declared* peer = bench_.find_variant(protocol::kPeerName)) {
      enter({.name = protocol::kPeerName, .counted = false}, *peer, !job_.peer_is_copy);
    }
  }

  // The source is drawn like any input: the GPU may move zeros faster than data.
  void declare_copy() {
    const auto words = static_cast<std::size_t>(bench_.shared_work.bytes / 2 / sizeof(std::uint64_t));
    if (words == 0) bench_.refuse("the experiment states no bytes to copy");
    const auto allocate = [&](const char* name, Buffer::Role role) {
      bench_.allocate({name, role, lab::Type::u64, words, {lab::Fill::Kind::bits, 0, 0}, 0});
      return bench_.buffers.back().region();
    };
    const Region from = allocate("the copy's source", Buffer::Role::input);
    const Region to = allocate("the copy's target", Buffer::Role::scratch);
    bench_.variants.push_back({
        .name = protocol::kPeerName,
        .launch = [=, this] { cuda::driver().cuMemcpyDtoDAsync(to.start, from.start, from.bytes, stream_); },
        .work = lab::Work{bench_.shared_work.bytes, 0, lab::Unit::fp32},
    });
  }

  void check_all(std::uint8_t poison) {
    await_turn(&timer::Turns::share);
    bool inputs_are_sound = false;
    for (Entrant& entrant : entrants_) {
      if (!entrant.checked || !entrant.correct) continue;
      if (!inputs_are_sound) {
        step("reference");
        checker_.draw(seeds_(), poison);
      }
      // A library's first call times its algorithms, and keeps the fastest.
      if (entrant.asked.name == protocol::kPeerName && poison == kFirstPoison) await_turn(&timer::Turns::take_alone);
      step("check", entrant.asked.name);
      const CheckResult result = checker_.check(*entrant.declared);
      inputs_are_sound = !result.damaged_inputs;
      entrant.correct = result.problem.empty();
      journal_.write("checked",
                     {{"variant", entrant.asked.name}, {"problem", result.problem}, {"error", result.worst_error}});
    }
    if (!inputs_are_sound) {
      step("reference");
      checker_.draw(seeds_(), poison);
    }
  }

  [[nodiscard]] timer::Cache cache() const { return job_.cold ? timer::Cache::cold : timer::Cache::warm; }

  void time_all() {
    await_turn(&timer::Turns::take_alone);
    std::vector<const Declared*> racers;
    for (const Entrant& entrant : entrants_) {
      if (entrant.asked.timed && entrant.correct) racers.push_back(entrant.declared);
    }
    const timer::Timer timer = job_.queued ? timer::Timer::queued : timer::Timer::live;
    const auto series = timer::race(racers.size(), [&](std::size_t i) {
      step("time", racers[i]->name);
      return stopwatch_->time({racers[i]->launch}, cache(), timer);
    });
    for (std::size_t i = 0; i < racers.size(); ++i) {
      Json samples = Json::array();
      for (const protocol::Sample& sample : series[i]) samples.push_back({sample.microseconds, sample.clock_mhz});
      journal_.write("timed", {{"variant", racers[i]->name}, {"samples", samples}});
    }
  }

  // Counters come last and from launches of their own, since the profiler changes the time.
  void count_all() {
    step("count");
    std::vector<const Declared*> counted;
    for (const Entrant& entrant : entrants_) {
      if (entrant.asked.counted && entrant.correct) counted.push_back(entrant.declared);
    }
    if (counted.empty()) return;
    try {
      const std::vector<cupti::Counters> counters = count_as_ranges(counted);
      for (std::size_t i = 0; i < counted.size(); ++i) {
        journal_.write("counted", {{"variant", counted[i]->name}, {"counters", counters[i]}});
      }
    } catch (const cuda::GpuError& error) {
      throw std::runtime_error{fmt::format("{}{}{}", error.what(), error.cure().empty() ? "" : "; ", error.cure())};
    }
  }

  // One session serves all, since opening one takes longer than the launches.
  std::vector<cupti::Counters> count_as_ranges(const std::vector<const Declared*>& variants) {
    CUdevice device = 0;
    cuda::driver().cuCtxGetDevice(&device);
    cuda::driver().cuCtxSynchronize();
    turns_.give_up();  // Loading the profiler is slow, and needs only the host.
    const cupti::MetricSet metrics{cupti::chip_name(device), job_.counters};
    await_turn(&timer::Turns::take_alone);
    step("count");
    if (!metrics.dropped().empty()) journal_.write("unknown-counters", {{"names", metrics.dropped()}});
    cupti::RangeSession session{context_, metrics, cupti::RangeSession::Mode::kRangePasses, variants.size()};
    for (bool finished = false; !finished; finished = session.stop()) {
      session.start();
      for (const Declared* variant : variants) {
        stopwatch_->set_cache({variant->launch}, cache());
        cuda::driver().cuCtxSynchronize();
        session.run_as_range(variant->launch, variant->name);
      }
    }
    std::vector<cupti::Counters> counters = session.results();
    if (counters.size() != variants.size()) throw cuda::GpuError{"the Range Profiler lost some of the launches"};
    return counters;
  }

  const protocol::Job& job_;
  Journal& journal_;
  timer::Turns turns_;
  CUcontext context_ = open_context();
  std::optional<timer::Stopwatch> stopwatch_;
  CUstream stream_ = open_stream();
  Bench bench_;
  Checker checker_;
  std::vector<Entrant> entrants_;
  std::mt19937_64 seeds_{std::random_device{}()};
};

}  // namespace

void run_job(const protocol::Job& job, Journal& journal) {
  journal.step("setup", {}, job.launch_timeout_s * kSlowStepFactor);
  std::optional<Session> session;
  try {
    session.emplace(job, journal);
    session->run();
  } catch (const std::exception& error) {
    journal.end("failed", error.what());
  }
}

}  // namespace krnopt::worker
