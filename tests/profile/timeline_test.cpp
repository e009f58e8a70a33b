// The injected library's timeline, on the mock GPU.
#include <set>

#include "advise/program/run.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "profile/capture/file.hpp"
#include "profile/capture/tuning.hpp"
#include "support/step_script.hpp"
#include "support/support.hpp"

namespace krnopt::profile {
namespace {

constexpr auto kPythonLauncher = R"(import ctypes, struct
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)
name = ctypes.create_string_buffer(b"k")
kernel = ctypes.create_string_buffer(struct.pack("PQ", ctypes.addressof(name), 1000), 1024)
config = ctypes.create_string_buffer(struct.pack("7I", 1024, 1, 1, 256, 1, 1, 0), 64)
def größe():
    cuda.cuLaunchKernelEx(config, kernel, None, None)
for _ in range(3):
    größe()
cuda.cuCtxSynchronize()
import gc
ctypes.CDLL("libmock_torch.so").backward(200)  # The mock's clock moves only with its kernels.
kept = [[] for _ in range(200000)]
for _ in range(10): gc.collect()
cuda.cuCtxSynchronize()
)";

Capture recorded_on_mock(std::vector<std::string> command, const TempDir& folder) {
  command.insert(command.begin(), {"record", "--trace-only", "-o", folder / "run.krnopt", "--"});
  const ProcessResult result =
      testing::run_krnopt(command, {.environment = {{"LD_LIBRARY_PATH", install_prefix() / "mock_gpu"}}});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  return load_capture(folder / "run.krnopt");
}

TEST(RecordedTimeline, JoinsEachKernelToItsCallAndTellsSitesApart) {
  const TempDir folder;
  const auto timeline =
      timelines_of(recorded_on_mock({install_prefix() / "mock_gpu/mock_program", "solve:100:3"}, folder)).at(0);
  ASSERT_EQ(timeline->calls.size(), 7);
  const auto calls = std::span{timeline->calls}.last(4);  // After the program's three allocations.
  EXPECT_EQ(timeline->work.at(2).correlation, calls[2].correlation);
  EXPECT_EQ(timeline->text(timeline->work[2].name), "solve");
  EXPECT_EQ(calls[3].kind, CallKind::wait);
  EXPECT_EQ(calls[1].site, calls[2].site);
  EXPECT_NE(calls[2].site, calls[3].site);
}

TEST(RecordedTimeline, NamesTheCudaSourcesThatTheBinaryNames) {
  const TempDir folder;
  const std::string source = testing::write_file(folder / "solver.cu", "");
  const std::string binary = read_file(install_prefix() / "mock_gpu/mock_program") + '\0' + source + '\0';
  fs::permissions(testing::write_file(folder / "solver", binary), fs::perms::owner_all);
  EXPECT_THAT(timelines_of(recorded_on_mock({folder / "solver", "solve:100:3"}, folder)).at(0)->texts,
              ::testing::Contains(source));
}

TEST(RecordedTimeline, HoldsCopiesBetweenGpusAndRangesOfEveryKindWithNoKernel) {
  const TempDir folder;
  const fs::path program = install_prefix() / "mock_gpu/mock_timeline_program";
  const auto timeline = timelines_of(recorded_on_mock({program}, folder)).at(0);
  ASSERT_EQ(timeline->work.size(), 5);
  EXPECT_EQ(timeline->work[4].kind, WorkKind::peer_copy);
  EXPECT_EQ(timeline->work[4].correlation, timeline->calls.at(4).correlation);
  if (run_process({program}).out.empty()) GTEST_SKIP() << "this CUDA has no NVTX header";
  std::map<std::string, int> ranges;
  for (const Span& range : timeline->ranges) ++ranges[timeline->text(range.name)];
  EXPECT_EQ(ranges, (std::map<std::string, int>{{"pushed", 5}, {"registered", 5}, {"started", 5}}));
}

TEST(RecordedTimeline, TakesPollingForOneWaitAndALookForNone) {
  const TempDir folder;
  const fs::path program = install_prefix() / "mock_gpu/mock_timeline_program";
  const auto timeline = timelines_of(recorded_on_mock({program}, folder)).at(0);
  EXPECT_EQ(std::ranges::count(timeline->calls, CallKind::wait, &Call::kind), 1);
  EXPECT_EQ(timeline->text(timeline->calls.back().name), "cuStreamQuery");
}

TEST(RecordedTimeline, LeavesOutWhatRanOnlyOnAnAutotunersThread) {
  Capture capture = testing::scripted_capture(
      "steps 1; kernel 5 early; thread 2; kernel 90 loser; kernel 9 winner; kernel 200 RedzoneAllocatorKernelImpl; "
      "kernel 5 later; thread 0; kernel 9 winner");
  mark_tuners_kernels(capture);
  std::set<std::string> names;
  for (const Function& function : ranked_functions(capture)) names.insert(function.kernel->name);
  EXPECT_THAT(names, ::testing::ElementsAre("early", "later", "winner"));
}

TEST(RecordedTimeline, KnowsEachCallsOperatorAndGivesBackwardCallsTheirForwardLines) {
  const auto python = find_on_path("python3");
  if (!python || !run_process({*python, "-c", "import ctypes"}).ok()) GTEST_SKIP() << "Python is not installed";
  const TempDir folder;
  const std::string script = testing::write_file(folder / "train.py", R"(import ctypes
ctypes.CDLL("libcuda.so.1").cuInit(0)
torch = ctypes.CDLL("libmock_torch.so")
torch.add()
torch.add()
torch.backward(2)
)");
  const Capture capture = recorded_on_mock({*python, script}, folder);
  if (contains(join(capture_notes(capture), ""), "Python lines are missing")) GTEST_SKIP() << "Python is too new";
  const advise::Run run{*timelines_of(capture).at(0)};
  std::vector<std::string> calls;
  for (const advise::Order& order : run.orders) {
    const advise::Place& place = run.places[order.site];
    calls.push_back(fmt::format("{} {}", place.location.value().line, place.operation));
  }
  EXPECT_THAT(calls, ::testing::ElementsAre("4 aten::add_", "5 aten::add_", "5 aten::sum", "5 aten::sum", "4 aten::sum",
                                            "4 aten::sum"));
}

class PythonVersion : public ::testing::TestWithParam<int> {};

TEST_P(PythonVersion, GivesLinesOrSaysThatItCannot) {
  const auto python = find_on_path(fmt::format("python3.{}", GetParam()));
  if (!python || !run_process({*python, "-c", "import ctypes"}).ok()) GTEST_SKIP() << "this Python is not installed";
  const TempDir folder;
  const std::string script = testing::write_file(folder / "prüfung.py", kPythonLauncher);
  const Capture capture = recorded_on_mock({*python, script}, folder);
  const auto timeline = timelines_of(capture).at(0);
  const advise::Places places{*timeline};
  if (GetParam() < 10 || GetParam() > 13) {
    EXPECT_THAT(capture_notes(capture), ::testing::Contains(::testing::HasSubstr("Python lines are missing")));
    EXPECT_EQ(places[timeline->calls.at(4).site].operation, "aten::sum");
    return;
  }
  EXPECT_EQ(places[timeline->calls.at(0).site].location, (Location{script, 8}));
  EXPECT_EQ(places[timeline->calls.at(0).site].function, "größe");
  EXPECT_EQ(places[timeline->calls.at(3).site].location, (Location{script, 11}));
  std::set<int> collecting;
  for (const Span& sample : timeline->samples) {
    if (places[sample.site].activity == "collecting") collecting.insert(places[sample.site].location.value().line);
  }
  EXPECT_THAT(collecting, ::testing::Contains(15));
}

INSTANTIATE_TEST_SUITE_P(, PythonVersion, ::testing::Range(9, 15));

}  // namespace
}  // namespace krnopt::profile
