// `krnopt fix -- PROGRAM` from end to end. The mock GPU runs one body for every candidate, so only a launch can differ.
#include <csignal>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cuda/tools.hpp"
#include "support/support.hpp"

namespace krnopt::fix {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class FixProgram : public ::testing::Test {
 protected:
  // Few edits fit it, since each costs a compilation.
  static constexpr auto kKernel = R"(#include "relax.cuh"

__global__ void relax(float* field, int n) {
  volatile float* cells = field;
#pragma unroll
  for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += 32 * gridDim.x) cells[i] *= 0.5f;
}
)";
  static constexpr auto kLauncher = R"(#include "relax.cuh"

void step(float* field, int n, int threads) { relax<<<(n + 2047) / 2048, threads>>>(field, n); }
void again(float* field, int n, int threads) { relax<<<n / 2048, threads>>>(field, n); }
)";

  void SetUp() override {
    testing::write_file(folder / "relax.cuh", "__global__ void relax(float* field, int n);\n");
    testing::write_file(folder / "relax.cu", kKernel);
    testing::write_file(folder / "host/step.cu", kLauncher);
    ASSERT_TRUE(builds("relax.cu"));
  }

  bool builds(const std::string& file) {
    return run_process({cuda::require_tool(cuda::Tool::nvcc), "-cubin", "-lineinfo", "-arch=sm_90a", "-I.", file}, here)
        .ok();
  }

  ProcessResult run_fix(std::vector<std::string> words, const std::string& how) {
    words.insert(words.begin(), {"fix", "--format", "json"});
    words.insert(words.end(), {"--", mock_folder / "mock_relax", "relax.cubin", how});
    return testing::run_krnopt(words, here);
  }

  void expect_sources_untouched() const {
    EXPECT_EQ(read_file(folder / "relax.cu"), kKernel);
    EXPECT_EQ(read_file(folder / "host/step.cu"), kLauncher);
  }

  TempDir folder;
  fs::path mock_folder = install_prefix() / "mock_gpu";
  // With one SM, few grids are worth trying.
  ProcessOptions here{.environment = {{"LD_LIBRARY_PATH", mock_folder}, {"MOCK_GPUS", "NVIDIA H100 80GB HBM3,9,0,1"}},
                      .working_dir = folder.path()};
};

TEST_F(FixProgram, GivesAPatchThatAppliesAndBuilds) {
  const ProcessResult run = run_fix({"-o", "fix.patch", "--budget", "900"}, "starved");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  const Json fix = Json::parse(run.out);
  ASSERT_EQ(fix["kernels"][0]["edits"].size(), 1U) << run.out;
  const Json& edit = fix["kernels"][0]["edits"][0];
  EXPECT_NEAR(fix["kernels"][0]["speedup"].get<double>(), (3 * 50 + 100) / (4 * 25.0), 0.05);
  EXPECT_EQ(edit["location"]["file"], "host/step.cu");
  EXPECT_EQ(edit["changes_results"], false);
  EXPECT_THAT(fix["notes"].dump(), ::testing::Not(HasSubstr("line table")));
  EXPECT_EQ(fix["patch"], read_file(folder / "fix.patch"));
  expect_sources_untouched();
  ASSERT_TRUE(run_process({"patch", "-p1", "-i", "fix.patch"}, here).ok());
  EXPECT_THAT(read_file(folder / "host/step.cu"), HasSubstr("relax<<<std::max<size_t>(n / 2048, 4), threads>>>"));
  EXPECT_TRUE(builds("host/step.cu"));
}

TEST_F(FixProgram, LeavesOutWhatIsWrongOnAnotherLaunch) {
  const Json fix = Json::parse(run_fix({"--apply", "--budget", "900"}, "fussy").out);
  EXPECT_THAT(fix["kernels"][0]["notes"].get<std::vector<std::string>>(),
              Contains(HasSubstr("on a grid of 1x1x1 it is wrong")));
  expect_sources_untouched();
}

TEST_F(FixProgram, GivesATunedKernelNoPatch) {
  const ProcessResult run = run_fix({"-o", "fix.patch", "--apply", "--budget", "900"}, "tuned");
  const Json fix = Json::parse(run.out);
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_GT(fix["kernels"][0]["candidates"], 1);
  EXPECT_TRUE(fix["kernels"][0]["speedup"].is_null());
  EXPECT_THAT(read_file(folder / "fix.patch"), IsEmpty());
  expect_sources_untouched();
}

// The writer runs once the search has kept a change. The waiting program ends when its folder goes.
TEST_F(FixProgram, LeavesTheSourcesWholeWhenItIsKilled) {
  fs::create_directory(folder / "temporary");
  here.environment["TMPDIR"] = folder / "temporary";
  here.timeout = std::chrono::minutes{5};
  EXPECT_EQ(run_fix({"--apply", "--writer", "kill -KILL $PPID; rm -r temporary"}, "starved").signal, SIGKILL);
  expect_sources_untouched();
}

TEST_F(FixProgram, StopsAProgramThatWouldUseUpTheBudget) {
  const ProcessResult run = testing::run_krnopt({"fix", "--budget", "1", "--", "sleep", "600"}, here);
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("--timeout"));
}

}  // namespace
}  // namespace krnopt::fix
