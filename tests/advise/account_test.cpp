// The account and the estimates, on captures from an H200 in which each fault ran beside its fix.
#include <cmath>
#include <numeric>

#include "advise/judge.hpp"
#include "base/text.hpp"
#include "profile/capture/evidence.hpp"
#include "profile/capture/file.hpp"
#include "support/support.hpp"

namespace krnopt::advise {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

const profile::Capture& stored(const std::string& name) {
  static std::map<std::string, profile::Capture> captures;
  if (!captures.contains(name))
    captures[name] = profile::load_capture(testing::fixture("measured/" + name + ".krnopt"));
  return captures.at(name);
}

template <class Capture>
auto& run_of(Capture& capture, const std::string& kernel) {
  return *std::ranges::find_if(capture.processes.at(0).kernels, [&](auto& one) { return contains(one.name, kernel); });
}

struct Judged {
  KernelEvidence kernel;
  Judgement judgement;
  Sources sources;

  [[nodiscard]] const Finding& first() const { return judgement.findings.at(0); }
  [[nodiscard]] std::string first_line() const { return sources.line(first().location.value()).value(); }
};

Judged judged(const profile::Capture& capture, const std::string& kernel,
              const std::vector<std::string>& ignored = {}) {
  Evidence evidence = profile::to_evidence(capture, {.kernel_filter = kernel});
  Judged result{.kernel = std::move(evidence.kernels.at(0))};
  result.sources.carry(std::move(evidence.sources));
  // One capture carries no source, and names it from the root of the tree.
  if (const auto& start = result.kernel.location; start && start->file.starts_with("./")) {
    result.sources.carry({{start->file, read_file(testing::source_dir() / start->file)}});
  }
  result.judgement = Judge{{}, ignored}.judge(result.kernel, evidence.program, evidence.target.value(), result.sources);
  return result;
}

void expect_whole(const Account& account) {
  ASSERT_FALSE(account.empty());
  EXPECT_THAT(account.front().what, StartsWith("floor: "));
  double sum = 0;
  for (const AccountEntry& entry : account) {
    EXPECT_GE(entry.share, 0) << entry.what;
    sum += entry.share;
  }
  EXPECT_NEAR(sum, 1, 1e-6);
}

struct Fault {
  std::string capture;
  std::string name;
  std::string rule;
  std::string on_line;  // A piece of the line to blame.
  std::string cure;     // A piece of the change.
};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }

class KnownFault : public ::testing::TestWithParam<Fault> {};

// Within a factor of 2, so that an estimate which is tripled, or cut to a third, fails for most of them.
TEST_P(KnownFault, GetsItsCureOnItsLineWithAboutTheMeasuredGain) {
  const Fault& fault = GetParam();
  const profile::Capture& capture = stored(fault.capture);
  const Judged slow = judged(capture, fault.name + "_slow");
  EXPECT_EQ(slow.first().rule, fault.rule);
  EXPECT_EQ(slow.first().severity, Severity::warning);
  EXPECT_THAT(slow.first_line(), HasSubstr(fault.on_line));
  EXPECT_THAT(slow.first().change, HasSubstr(fault.cure));
  EXPECT_LT(slow.first().change.size(), 300U);
  expect_whole(slow.judgement.account);

  const double measured =
      run_of(capture, fault.name + "_slow").timing.median_us / run_of(capture, fault.name + "_fast").timing.median_us;
  const Speedup estimate = slow.first().estimated_speedup.value();
  EXPECT_LT(std::abs(std::log2(estimate.likely / measured)), 1) << estimate.likely << " for " << measured;
  EXPECT_LE(estimate.high, 2.5 * estimate.low);
  EXPECT_GE(slow.judgement.headroom.value(), estimate.likely);
}

INSTANTIATE_TEST_SUITE_P(
    , KnownFault,
    ::testing::Values(Fault{"causes", "cipher", "constant-divergence", "kBox[word", "move `kBox`"},
                      Fault{"causes", "clip", "call-overhead", "limited(", "__forceinline__"},
                      Fault{"causes", "publish", "memory-fence", "__threadfence_system", "fence once"},
                      Fault{"causes", "tickets", "memory-fence", "atomic_ref", "memory_order_relaxed"},
                      Fault{"causes", "depth", "emulated-atomic", "atomicCAS", "atomicMax"},
                      Fault{"causes", "splat", "emulated-atomic", "atomicAdd", "__nv_bfloat162"},
                      Fault{"causes", "ragged", "empty-blocks", "return", "grid-stride"},
                      Fault{"causes", "rows", "loads-in-flight", "row[", "loads of `row`"},
                      Fault{"causes", "total", "thread-coarsening", "in[THREAD]", "before the reduction"},
                      Fault{"causes", "bucket", "hot-spot", "edges[bucket]", "binary search if `edges`"},
                      Fault{"causes", "bits", "hot-spot", "word >>= 1", "__popc"},
                      Fault{"causes", "residue", "slow-math", "% modulus", "division by `modulus`"},
                      Fault{"causes", "uneven", "grid-underfill", "sqrtf", "balance the load"},
                      Fault{"causes", "taps", "redundant-traffic", "taps[i % 4]", "remove `volatile`"},
                      Fault{"detours", "halves", "slow-math", "__hfma(", "__half2"},
                      Fault{"detours", "bytes", "slow-math", "int8_t(a", "__dp4a"},
                      Fault{"detours", "peers", "slow-math", "__match_any_sync", "__ballot_sync"},
                      Fault{"detours", "checksum", "hot-spot", "sum >> 1", "lookup table"},
                      Fault{"detours", "window", "slow-math", "dx", "compile-time constants"},
                      Fault{"detours", "decay", "slow-math", "powf", "once on the host"},
                      Fault{"detours", "choice", "call-overhead", "switch", "template parameter"},
                      Fault{"detours", "mean", "redundant-traffic", "sum += in", "once per block"},
                      Fault{"detours", "table", "thread-coarsening", "staged[i] = table", "fewer blocks"},
                      Fault{"detours", "stages", "loads-in-flight", "memcpy_async", "stages"},
                      Fault{"host_memory", "frames", "remote-memory", "frames[THREAD]", "`frames` is pinned"},
                      Fault{"pairs", "tile", "bank-conflict", "tile[threadIdx.x][r]", "`tile[32][Pitch + 1]`"},
                      Fault{"pairs", "gain", "narrow-access", "in[THREAD] / 2", "16 contiguous"},
                      Fault{"pairs", "ring", "register-spill", "ring[k]", "`__launch_bounds__(256, 8)`"},
                      Fault{"pairs", "peak", "barrier-stall", "fmaxf(best", "parallel reduction"}),
    [](const auto& test) { return test.param.name; });

class TunedKernel : public ::testing::TestWithParam<const char*> {};

TEST_P(TunedKernel, GetsAnAccountAndNoWarning) {
  const Judgement judgement = judged(stored("causes"), std::string{GetParam()} + "_tuned").judgement;
  EXPECT_NE(judgement.verdict, KernelVerdict::improvable) << judgement.findings.at(0).message;
  expect_whole(judgement.account);
}

INSTANTIATE_TEST_SUITE_P(, TunedKernel, ::testing::Values("forces", "chase", "norm", "escape", "gather", "sort"),
                         [](const auto& test) { return test.param; });

TEST(Account, BlocksThatWaitForTheirTurnAreToldBeforeTheIdleSms) {
  EXPECT_THAT(judged(stored("detours"), "chain_slow").first().change, HasSubstr("break the chain"));
}

// The capture carries its source: a hash table, a binary search, decision trees and a recurrence down columns.
TEST(Account, AWalkThatNoLayoutOrGridWouldShortenGetsNoWarning) {
  for (const char* kernel : {"probe_tuned", "bisect_tuned", "forest_tuned", "thomas_tuned"})
    EXPECT_NE(judged(stored("walks"), kernel).judgement.verdict, KernelVerdict::improvable) << kernel;
}

// These captures carry their sources too.
TEST(Account, ASmallGridOfChainsThatCannotBeSplitGetsNoWarning) {
  EXPECT_NE(judged(stored("recurrence"), "bifurcation_orbit").judgement.verdict, KernelVerdict::improvable);
  EXPECT_NE(judged(stored("hash_chain"), "memory_hard_mix").judgement.verdict, KernelVerdict::improvable);
  EXPECT_NE(judged(stored("phase_loop"), "carrier_lock").judgement.verdict, KernelVerdict::improvable);
}

TEST(Account, ALockIsToldBeforeItsFences) {
  const Judged slow = judged(stored("lock"), "nearest_return");
  EXPECT_EQ(slow.first().rule, "emulated-atomic");
  EXPECT_EQ(slow.first().severity, Severity::warning);
  EXPECT_THAT(slow.first().change, StartsWith("remove the lock"));
}

TEST(Account, AFullIntegerPipeIsALimitOnlyIfItsWorkIsNeeded) {
  EXPECT_EQ(judged(stored("causes"), "digest_tuned").judgement.verdict, KernelVerdict::at_limit);
  const Judgement search = judged(stored("causes"), "bucket_slow", {"hot-spot"}).judgement;
  EXPECT_EQ(search.verdict, KernelVerdict::no_finding);
  EXPECT_THAT(search.account, ::testing::Contains(::testing::Field(&AccountEntry::rule, "hot-spot")));
}

// As if the kernel had been too long for counts by instruction.
Judged judged_by_samples(profile::Capture capture, const std::string& kernel) {
  auto& instructions = run_of(capture, kernel).measurement.instructions;
  std::erase_if(instructions, [](const auto& instruction) { return !instruction.second.contains("samples"); });
  for (auto& [pc, counts] : instructions) {
    std::erase_if(counts,
                  [](const auto& count) { return count.first != "samples" && !count.first.starts_with("stall_"); });
  }
  return judged(capture, kernel);
}

TEST(Account, ALongKernelThatMostlyWaitsGetsTheAdviceOfAShortOne) {
  for (const char* kernel : {"votes_slow", "rotate_slow", "lattice_slow"}) {
    const Judged counted = judged(stored("pairs"), kernel);
    const Judged sampled = judged_by_samples(stored("pairs"), kernel);
    EXPECT_EQ(sampled.first().rule, counted.first().rule);
    EXPECT_NEAR(sampled.first().estimated_speedup.value().likely / counted.first().estimated_speedup.value().likely, 1,
                0.2);
    EXPECT_NEAR(sampled.kernel.facts.number("sector_waste").value(),
                counted.kernel.facts.number("sector_waste").value(), 0.5);
  }
}

TEST(Account, AKernelWithNoCountsByInstructionKeepsItsCoalescingCheckAndSaysWhatIsMissing) {
  const Judged slow = judged_by_samples(stored("pairs"), "rotate_slow");
  EXPECT_EQ(slow.first().category, "uncoalesced-global");
  EXPECT_THAT(slow.kernel.missing, ::testing::Contains(HasSubstr("instruction counts")));
  EXPECT_THAT(judged(stored("causes"), "rows_slow").kernel.missing,
              ::testing::Not(::testing::Contains(HasSubstr("instruction counts"))));
}

TEST(Account, TheCountersAloneShowOneSliceOfL2ThatHoldsAKernelUp) {
  profile::Capture capture = stored("causes");
  run_of(capture, "taps_slow").measurement.instructions.clear();
  EXPECT_THAT(judged(capture, "taps_slow").first().message, HasSubstr("one slice of L2"));
}

TEST(Account, AKernelWithTooFewLaunchesForAllCountersKeepsWhatNeedsNone) {
  for (const auto& [name, kernel, rule] :
       {std::tuple{"host_memory", "frames_slow", "remote-memory"}, {"causes", "noise_slow", "hot-spot"}}) {
    profile::Capture capture = stored(name);
    std::erase_if(run_of(capture, kernel).measurement.counters,
                  [](const auto& counter) { return !contains(counter.first, "aperture"); });
    const Judged slow = judged(capture, kernel);
    EXPECT_EQ(slow.first().rule, rule);
    EXPECT_EQ(slow.first().severity, Severity::warning);
    const auto entry = std::ranges::find(slow.judgement.account, rule, &AccountEntry::rule);
    ASSERT_NE(entry, slow.judgement.account.end());
    EXPECT_GT(entry->share, 0.5);
  }
}

TEST(Account, CountersAreJoinedToTheTimeOfTheirOwnLaunch) {
  profile::Capture capture = stored("causes");
  protocol::Kernel& run = run_of(capture, "rows_slow");
  run.timing.median_us *= 15;
  const Judged slow = judged(capture, "rows_slow");
  EXPECT_EQ(slow.kernel.facts.number("duration_us"), run.measurement.launch_us);
  EXPECT_THAT(slow.kernel.notes, ::testing::Contains(HasSubstr("differ in size")));
}

TEST(Account, OnASmallGridOnlyTheGridsOwnFindingClaimsTheIdleSms) {
  profile::Capture capture = stored("pairs");
  const double on_full_grid = judged(capture, "tile_slow").first().estimated_speedup.value().likely;
  for (auto& [name, value] : run_of(capture, "tile_slow").measurement.counters) {
    if (name.ends_with("_elapsed") || name.ends_with(".sum") || name == "sm__cycles_active.avg") value /= 10;
  }
  for (auto& [pc, counts] : run_of(capture, "tile_slow").measurement.instructions) {
    for (auto& [name, count] : counts) count /= 10;
  }
  const auto findings = judged(capture, "tile_slow").judgement.findings;
  const auto conflict = std::ranges::find(findings, "bank-conflict", &Finding::rule);
  ASSERT_NE(conflict, findings.end());
  EXPECT_LT(conflict->estimated_speedup.value().likely, 2 * on_full_grid);
}

TEST(Account, FaultsThatHideEachOtherGiveTheGainOfThePair) {
  profile::Capture capture = stored("pairs");
  auto& counters = run_of(capture, "tile_slow").measurement.counters;
  counters["lts__t_sectors_aperture_sysmem_lookup_miss.sum"] = 1e5;  // Enough to fill the link to the host.
  counters["lts__t_sectors_aperture_peer_lookup_miss.sum"] = 0;
  const auto findings = judged(capture, "tile_slow").judgement.findings;
  const auto conflict = std::ranges::find(findings, "bank-conflict", &Finding::rule);
  ASSERT_NE(conflict, findings.end());
  EXPECT_LT(conflict->estimated_speedup.value().likely, 1.3);
  EXPECT_THAT(conflict->seen, ::testing::ContainsRegex("it and remote-memory.* hide each other"));
}

TEST(Account, TheRooflineCountsTheOperationsThatRan) {
  constexpr double kElements = 1 << 22;  // Each has two additions in each of four channels.
  EXPECT_EQ(judged(stored("causes"), "blur_tuned").kernel.facts.number("flops"), 8 * kElements);
}

}  // namespace
}  // namespace krnopt::advise
