#include "base/text.hpp"
#include "plan/planning.hpp"
#include "plan/starter/project.hpp"

namespace krnopt::plan {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Project project_on(const char* gpu, const char* workload, const char* dtype, const char* shape) {
  return starter_project(
      {.target = hardware::named_target(gpu), .workload = workload, .dtype = dtype, .shape = parse_shape(shape)});
}

TEST(Starter, TakesThePlansParametersAndOnlyTheHeadersThatItNeeds) {
  const Project hopper = project_on("h100", "gemm", "fp8", "8192x4096x2048");
  EXPECT_THAT(hopper.at("config.h"), HasSubstr("kTileN = 256"));
  EXPECT_THAT(hopper.at("case.cpp"), HasSubstr("{8192, 4096, 2048}"));
  EXPECT_THAT(hopper.at("Makefile"), AllOf(HasSubstr("code=sm_90a"), HasSubstr("-DKRNOPT_DTYPE=e4m3")));
  EXPECT_THAT(project_on("h100", "gemm", "f16", "512x512x512").at("config.h"), HasSubstr("kTileN = 128"));
  EXPECT_TRUE(hopper.contains("include/krnopt/hopper/tma.cuh"));
  const Project ampere = project_on("a100", "gemm", "bf16", "4096x4096x4096");
  EXPECT_FALSE(ampere.contains("include/krnopt/hopper/tma.cuh"));
  EXPECT_TRUE(ampere.contains("src/gemm-mma-sync.cu"));
}

TEST(Starter, FollowsThePlansTileAndSchedule) {
  EXPECT_THAT(project_on("h100", "epilogue", "bf16", "8192x8192x1024").at("config.h"),
              AllOf(HasSubstr("kTileN = 256"), HasSubstr("kStages = 4"), HasSubstr("kCluster = 2")));
  EXPECT_THAT(project_on("h100", "epilogue", "bf16", "1024x1024x256").at("config.h"), HasSubstr("kTileN = 128"));
  EXPECT_THAT(project_on("b200", "gemm", "bf16", "1024x1024x1024").at("config.h"), HasSubstr("kTileN = 128"));
  EXPECT_THAT(project_on("h100", "gemm", "bf16", "2560x2048x8192").at("case.cpp"), HasSubstr(R"({"stream-k"})"));
  EXPECT_THAT(plan_on("h100", "gemm", "bf16", "2560x2048x8192").experiments,
              ::testing::IsSupersetOf({"gemm-bf16", "stream-k"}));
  EXPECT_THAT(plan_on("h100", "gemm", "f16", "2560x2048x8192").starter_note, HasSubstr("whole tiles"));
}

TEST(Starter, KeepsTheHeadersOfANeighbouringExperimentWhereTheyAreIncludedFrom) {
  const Project project = starter_project({.target = hardware::named_target("h100"),
                                           .workload = "sparse-mla",
                                           .shape = parse_shape("4096x128x8192"),
                                           .settings = {{"prefill", 1}}});
  EXPECT_THAT(project.at("src/experiment.cu"), HasSubstr(R"(#include "../sparse-mla/definition.cuh")"));
  EXPECT_TRUE(project.contains("sparse-mla/definition.cuh"));
}

TEST(Starter, AKernelInTheDslComesWithItsScriptsAndARuleThatRunsThem) {
  const auto project_for = [](const char* gpu) {
    return starter_project({.target = hardware::named_target(gpu), .workload = "gemm", .settings = {{"dsl", 1}}});
  };
  const Project project = project_for("h100");
  EXPECT_TRUE(project.contains("src/gemm.py"));
  EXPECT_THAT(project.at("Makefile"),
              AllOf(HasSubstr("src/build.py sm_90a $@"), HasSubstr("kernel1.o: generated/build.cpp")));
  EXPECT_THAT(project.at("README.md"), HasSubstr("nvidia-cutlass-dsl"));
  EXPECT_THAT(project_for("b200").at("README.md"), HasSubstr("never run"));
  EXPECT_THAT(testing::error_of([&] { return project_for("a100"); }), HasSubstr("the nearest is cute-gemm"));
}

TEST(Starter, GroupedQueryHeadsStartFromTheGeneralKernel) {
  const Project project = project_on("a100", "attention", "bf16", "2x32x8x4096x128");
  EXPECT_TRUE(project.contains("src/attention-general.cu"));
  EXPECT_THAT(project.at("case.cpp"), HasSubstr(R"({"group", 4})"));
}

TEST(Starter, HoldsEveryFileThatItIncludes) {
  for (const std::string& workload : workload_ids()) {
    const PlanRequest request{.target = hardware::named_target("h100"), .workload = workload};
    if (!make_plan(request).starter) continue;
    const Project project = starter_project(request);
    for (const auto& [path, text] : project) {
      EXPECT_THAT(text, ::testing::Not(::testing::ContainsRegex("@[a-z]+@"))) << path;
      for (const std::string_view line : split_lines(text)) {
        if (!line.starts_with("#include \"")) continue;
        const std::string name{split(line, '"').at(1)};
        EXPECT_TRUE(project.contains((fs::path{path}.parent_path() / name).lexically_normal()) ||
                    project.contains("include/" + name) || project.contains(name))
            << workload << ": " << path << " includes " << name;
      }
    }
  }
}

TEST(Starter, EachWorkloadGetsItsOwnKernel) {
  for (const auto& [workload, experiment] : std::map<const char*, const char*>{{"softmax", "softmax"},
                                                                               {"fmha-backward", "attention-backward"},
                                                                               {"layernorm", "rmsnorm"},
                                                                               {"scan", "scan"},
                                                                               {"histogram", "histogram"},
                                                                               {"top-k", "top-k"},
                                                                               {"decode", "paged-decode"},
                                                                               {"transpose", "transpose"},
                                                                               {"routing", "moe-routing"}}) {
    EXPECT_EQ(plan_on("h100", workload).starter.value_or(Starter{}).experiment, experiment);
  }
  EXPECT_EQ(plan_on("h100", "gemv", "int4").starter.value_or(Starter{}).experiment, "w4a16");
}

TEST(Starter, NamesTheNearestWhereNoneFits) {
  EXPECT_TRUE(plan_on("h100", "attention", "fp8").starter);
  EXPECT_FALSE(plan_on("rtx-4090", "attention", "fp8").starter);
  EXPECT_THAT(testing::error_of([] { return project_on("h100", "attention", "fp8", "2x16x8192x64"); }),
              HasSubstr("the nearest is attention, but in FP8 its head size is 128"));
  EXPECT_THAT(plan_on("h100", "gemm", "bf16", "4096x4096x4095").starter_note, HasSubstr("pad N and K"));
  EXPECT_THAT(plan_on("b200", "gemm").starter_note, HasSubstr("never run"));
}

TEST(Starter, AUsersExperimentIsTakenUpByItsManifest) {
  const TempDir work;
  testing::write_file(work / "lab/wide-softmax/experiment.cu", "");
  testing::write_file(work / "lab/wide-softmax/experiment.yaml", R"(schema: 1
title: Softmax in doubles
page: softmax-and-norms
shape: {axes: [columns, rows], default: 1x1}
workloads: [softmax]
dtypes: [f64]
variants: [{name: slow}, {name: quick}]
predictions: [{from: slow, to: quick, speedup: 2}]
)");
  const Json plan = testing::krnopt_json(
      {"plan", "--gpu", "a100", "--workload", "softmax", "--dtype", "f64", "--shape", "3x70", "--emit", work / "out"},
      {.environment = {{"KRNOPT_EXPERIMENTS", work / "lab"}}})["plan"];
  EXPECT_EQ(plan["starter"]["experiment"], "wide-softmax");
  EXPECT_THAT(read_file(work / "out/case.cpp"), AllOf(HasSubstr("{70, 3}"), HasSubstr(R"({"quick", "slow"})")));
}

TEST(Starter, RefusesAFolderThatIsNotEmpty) {
  const TempDir work;
  testing::write_file(work / "Makefile", "mine");
  for (const fs::path& taken : {work.path(), work / "Makefile"}) {
    EXPECT_EQ(testing::run_krnopt({"plan", "--gpu", "h100", "--workload", "gemm", "--emit", taken}).exit_code, 2);
  }
  EXPECT_EQ(read_file(work / "Makefile"), "mine");
  EXPECT_FALSE(fs::exists(work / "case.cpp"));
}

}  // namespace
}  // namespace krnopt::plan
