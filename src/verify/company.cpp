#include "verify/company.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>
#include <utility>

#include "base/paths.hpp"

namespace krnopt::verify {
namespace {

constexpr double kMemoryOfWorker = 12.0 * (1U << 30U);
constexpr std::size_t kMostWorkers = 6;

// The driver serves one process's calls at a time, which a live timer would count. A chosen shape may need all memory.
bool needs_solitude(const RunSetup& setup) {
  return setup.timer == "live" || setup.shape != setup.manifest.default_shape;
}

// It may have lacked memory, or a GPU that serves only one process. A wrong result never gets a second try.
bool did_not_start(const Verdict& verdict) {
  return std::ranges::none_of(verdict.variants, [](const VariantResult& one) { return one.correct.has_value(); });
}

}  // namespace

std::size_t workers_at_once(const Target& target) {
  const auto by_memory = static_cast<std::size_t>(target.facts.number("memory_bytes").value_or(0) / kMemoryOfWorker);
  const std::size_t by_cores = std::thread::hardware_concurrency() / 2;
  return std::clamp<std::size_t>(std::min(by_memory, by_cores), 1, kMostWorkers);
}

void run_in_company(const std::vector<RunSetup>& setups, std::size_t at_once,
                    const std::function<Verdict(std::size_t, const Company&)>& run,
                    const std::function<void(std::size_t, Verdict)>& take) {
  const TempDir own_turns;
  const Company company{static_cast<int>(at_once) - 1, environment("KRNOPT_TURNS_DIR").value_or(own_turns.path())};
  // The first runs alone too, since only then can it tell how many other programs hold the GPU.
  const auto is_alone = [&](std::size_t i) { return i == 0 || at_once == 1 || needs_solitude(setups[i]); };
  std::deque<std::future<Verdict>> started;
  for (std::size_t i = 0; i < setups.size(); ++i) {
    if (is_alone(i)) {
      take(i, run(i, {}));
      continue;
    }
    for (std::size_t next = i + started.size(); next < std::min(i + at_once, setups.size()) && !is_alone(next); ++next)
      started.push_back(std::async(std::launch::async, run, next, company));
    Verdict verdict = started.front().get();
    started.pop_front();
    if (did_not_start(verdict)) {
      std::ranges::for_each(started, &std::future<Verdict>::wait);
      verdict = run(i, {});
    }
    take(i, std::move(verdict));
  }
}

}  // namespace krnopt::verify
