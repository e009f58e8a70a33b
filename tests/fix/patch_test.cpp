#include <rapidcheck.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "fix/patch/diff.hpp"
#include "fix/workspace.hpp"
#include "support/support.hpp"

namespace krnopt::fix {
namespace {

using ::testing::HasSubstr;
using testing::write_file;

TEST(Diffs, AreWhatPatchApplies) {
  const TempDir folder;
  const auto text = rc::gen::container<std::string>(rc::gen::element('a', 'b', '\n', '\n'));
  EXPECT_TRUE(rc::check([&] {
    const std::string before = "first\n" + *text;
    const std::string after = "first\n" + *text;
    std::ofstream{folder / "my file.cu"} << before;
    const std::string patch = unified_diff("my file.cu", before, after);
    RC_ASSERT(run_process({"patch", "-p1", "--fuzz=0"}, {.working_dir = folder.path(), .input = patch}).ok());
    RC_ASSERT(read_file(folder / "my file.cu") == after);
  }));
}

TEST(Diffs, HoldOnlyWhatChanged) {
  const std::string middle = "1\n2\n3\n4\n5\n6\n7\n8\n";
  EXPECT_EQ(unified_diff("k.cu", "a\n" + middle + "b\n", middle + "c\n"),
            "--- a/k.cu\n+++ b/k.cu\n@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -7,4 +6,4 @@\n 6\n 7\n 8\n-b\n+c\n");
}

TEST(Workspaces, ApplyNothingOnceAFileHasChanged) {
  const TempDir folder;
  Workspace files;
  for (const auto* name : {"a.cu", "b.cu"})
    files.edit({{folder / name, files.text(write_file(folder / name, "old")) + " and edited"}});
  write_file(folder / "b.cu", "the user's own change");
  EXPECT_THAT(testing::error_of([&] { files.apply(); }), HasSubstr("b.cu has changed"));
  EXPECT_EQ(read_file(folder / "a.cu"), "old");
}

TEST(Workspaces, LeaveTheOriginalAloneFromACopyOfItsProject) {
  const TempDir folder;
  for (const auto* project : {"original", "copy"}) {
    for (const auto* part : {"src", "build"}) fs::create_directories(folder / project / part);
    write_file(folder / project / "src/k.cu", "old");
  }
  const fs::path original = folder / "original/src/k.cu";
  Workspace files;
  files.edit({{original, files.text(original) + " and edited"}});
  const fs::path before = fs::current_path();
  for (const auto* place : {"copy", "copy/build"}) {
    fs::current_path(folder / place);
    EXPECT_THAT(testing::error_of([&] { files.apply(); }), HasSubstr("not its copy"));
  }
  EXPECT_EQ(read_file(original), "old");
  fs::current_path(folder / "original/build");
  files.apply();
  fs::current_path(before);
  EXPECT_EQ(read_file(original), "old and edited");
}

// The limit on a file's size kills the process in the middle of its second write.
TEST(Workspaces, LeaveAllFilesAsTheyWereIfKilledWhileApplying) {
  const TempDir folder;
  Workspace files;
  files.edit({{folder / "a.cu", files.text(write_file(folder / "a.cu", "old")) + "x"},
              {folder / "b.cu", files.text(write_file(folder / "b.cu", "old")) + std::string(9000, 'x')}});
  const auto apply_with_little_room = [&] {
    const rlimit limit{100, 100};
    ::setrlimit(RLIMIT_FSIZE, &limit);
    static_cast<void>(std::signal(SIGXFSZ, [](int) { static_cast<void>(std::raise(SIGKILL)); }));
    files.apply();
  };
  EXPECT_EXIT(apply_with_little_room(), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_file(folder / "a.cu") + read_file(folder / "b.cu"), "oldold");
}

// The whole process group is killed as soon as the first file has changed.
TEST(Workspaces, ChangeAllFilesOnceTheyHaveChangedOne) {
  constexpr int kFiles = 300;
  const TempDir folder;
  const auto file = [&](int number) { return folder / (std::to_string(1000 + number) + ".cu"); };
  Workspace files;
  for (int i = 0; i < kFiles; ++i) files.edit({{file(i), files.text(write_file(file(i), "old")) + "er"}});
  const auto apply_until_killed = [&] {
    ::setpgid(0, 0);
    const std::jthread killer{[&] {
      while (read_file(file(0)) == "old") std::this_thread::yield();
      ::kill(-::getpid(), SIGKILL);
    }};
    files.apply();
  };
  EXPECT_EXIT(apply_until_killed(), ::testing::KilledBySignal(SIGKILL), "");
  for (int waited = 0; waited < 500 && read_file(file(kFiles - 1)) == "old"; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  for (int i = 0; i < kFiles; ++i) ASSERT_EQ(read_file(file(i)), "older") << i;
}

class FixCommand : public ::testing::Test {
 protected:
  static constexpr auto kConflict =
      "__global__ void turn(const float* in, float* out, int n) {\n  __shared__ float tile[32][32];\n  float sum = 0;\n"
      "  tile[threadIdx.y][threadIdx.x] = in[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x];\n  __syncthreads();\n"
      "  for (int k = 0; k < n; ++k) sum += tile[threadIdx.x][k % 32];\n  out[blockIdx.x * 1024 + threadIdx.y * 32 + "
      "threadIdx.x] = sum;\n}\n"
      "void run(float* in, float* out) { turn<<<4096, dim3(32, 32)>>>(in, out, 64); }\n";
  TempDir folder;
  fs::path source = write_file(folder / "k.cu", kConflict);
  ProcessOptions here{.working_dir = folder.path()};
};

TEST_F(FixCommand, TouchesAFileOnlyWithApply) {
  const Json fix = testing::krnopt_json({"fix", "k.cu", "--gpu", "h100", "-o", "k.patch"}, here);
  EXPECT_TRUE(fix["kernels"][0]["speedup"].is_null());
  EXPECT_EQ(fix["kernels"][0]["edits"][0]["location"]["line"], 2);
  EXPECT_EQ(fix["patch"], read_file(folder / "k.patch"));
  EXPECT_EQ(read_file(source), kConflict);
  EXPECT_THAT(testing::run_krnopt({"fix", "k.cu", "--gpu", "h100", "--apply"}, here).out, HasSubstr("unmeasured"));
  EXPECT_THAT(read_file(source), HasSubstr("tile[32][32 + 1]"));
  EXPECT_THAT(testing::run_krnopt({"fix", "k.cu", "--gpu", "h100", "-o", "k.cu"}, here).err,
              HasSubstr("would replace k.cu"));
}

TEST(FixCommands, DoNotTakeALaunchThatCannotBeReadForACure) {
  const TempDir folder;
  testing::write_file(folder / "k.cu", R"(__global__ void k(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = in[x * n + y];
}
void run(float* in, float* out, int other) {
  int n = 4096, side = 32;
  if (other) side = other;
  dim3 block(side, side);
  dim3 grid((n - 1) / block.x + 1, (n - 1) / block.y + 1);
  k<<<grid, block>>>(in, out, n);
}
)");
  const ProcessResult run = testing::run_krnopt({"fix", "k.cu", "--gpu", "h100"}, {.working_dir = folder.path()});
  EXPECT_THAT(run.out, HasSubstr("There is no patch"));
}

TEST(FixCommands, EditATemplateOnceForAllItsInstances) {
  const TempDir folder;
  testing::write_file(folder / "k.cu", R"(template <int kRows>
__global__ void k(float* out) {
  __shared__ float tile[kRows][32];
  tile[threadIdx.x][threadIdx.y] = out[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}
void run(float* out) {
  k<32><<<999, dim3(32, 32)>>>(out);
  k<64><<<999, dim3(32, 32)>>>(out);
}
)");
  const Json fix = Json::parse(
      testing::run_krnopt({"fix", "k.cu", "--gpu", "h100", "--format", "json"}, {.working_dir = folder.path()}).out);
  EXPECT_EQ(fix["kernels"][0]["edits"].size() + fix["kernels"][1]["edits"].size(), 1U) << fix["patch"];
  EXPECT_EQ(fix["kernels"][0]["left"].size() + fix["kernels"][1]["left"].size(), 0U);
}

TEST_F(FixCommand, ItsEditIsShownByAdviseAndInSarif) {
  EXPECT_THAT(testing::run_krnopt({"advise", "k.cu", "--gpu", "h100"}, here).out,
              HasSubstr("+   __shared__ float tile[32][32 + 1];"));
  const Json sarif =
      Json::parse(testing::run_krnopt({"advise", "k.cu", "--gpu", "h100", "--format", "sarif"}, here).out);
  EXPECT_EQ(
      sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0]["deletedRegion"]["startLine"],
      2);
}

}  // namespace
}  // namespace krnopt::fix
