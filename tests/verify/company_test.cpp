#include "verify/company.hpp"

#include <atomic>
#include <barrier>
#include <thread>

#include "support/support.hpp"

namespace krnopt::verify {
namespace {

using ::testing::ElementsAre;

Verdict verdict_with_check(bool correct) { return {.variants = {{.correct = correct}}}; }

TEST(Company, RunsSideBySideAndReportsInOrder) {
  std::barrier all_three{3};
  std::vector<std::size_t> order;
  run_in_company(
      std::vector<RunSetup>(4), 3,
      [&](std::size_t i, const Company& company) {
        EXPECT_EQ(company.workers, i == 0 ? 0 : 2);
        if (i > 0) all_three.arrive_and_wait();
        return verdict_with_check(true);
      },
      [&](std::size_t i, const Verdict&) { order.push_back(i); });
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3));
}

TEST(Company, LeavesAloneALiveTimerAChosenShapeAndOneThatCouldNotStart) {
  std::vector<RunSetup> setups(9);
  setups[3].timer = "live";
  setups[4].shape = {7};
  constexpr std::size_t kLacksMemory = 5;
  constexpr std::size_t kWrong = 6;
  std::atomic<int> running = 0;
  std::vector<std::size_t> alone;
  run_in_company(
      setups, 4,
      [&](std::size_t i, const Company& company) {
        ++running;
        std::this_thread::sleep_for(std::chrono::milliseconds{3 * i});
        const int others = --running;
        if (company.workers > 0) return i == kLacksMemory ? Verdict{} : verdict_with_check(i != kWrong);
        EXPECT_EQ(others, 0);
        alone.push_back(i);
        return verdict_with_check(true);
      },
      [&](std::size_t i, const Verdict& verdict) { EXPECT_EQ(verdict.variants.at(0).correct, i != kWrong); });
  EXPECT_THAT(alone, ElementsAre(0, 3, 4, kLacksMemory));
}

TEST(Company, ASmallGpuServesOneWorkerAtATime) {
  Target small;
  small.facts.set("memory_bytes", 16e9);
  EXPECT_EQ(workers_at_once(small), 1);
  EXPECT_EQ(workers_at_once({}), 1);
}

}  // namespace
}  // namespace krnopt::verify
