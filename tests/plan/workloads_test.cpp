// Each workload is planned as what it is.
#include "base/text.hpp"
#include "plan/plan_file.hpp"
#include "plan/planning.hpp"
#include "report/plan/plan_text.hpp"

namespace krnopt::plan {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

std::string said(const Plan& plan) { return plan_json(plan).dump(); }

PlanRequest request_on(const char* gpu, const char* workload, const char* shape) {
  return {.target = hardware::named_target(gpu), .workload = workload, .shape = parse_shape(shape)};
}

TEST(Workloads, SparseMlaIsADenseProductOfGatheredTokens) {
  const Plan plan = plan_on("h200", "sparse", "bf16", "8x128x65536");
  EXPECT_EQ(plan.workload, "sparse-mla");
  EXPECT_THAT(surfaces_of(plan.candidates), IsSupersetOf({"wgmma", "split-work"}));
  EXPECT_THAT(plan.fallback, HasSubstr("FlashMLA"));
  EXPECT_EQ(plan.starter.value_or(Starter{}).experiment, "sparse-mla");
}

TEST(Workloads, DecodingKnowsItsQueryHeadsAndPages) {
  EXPECT_THAT(surfaces_of(plan_on("h100", "decode", "", "4x64x8x32768x128").candidates),
              IsSupersetOf({"mma-sync", "tma", "split-work"}));
  const Plan ungrouped = plan_on("h100", "decode", "", "4x8x32768x128");
  EXPECT_THAT(surfaces_of(ungrouped.candidates), Contains("cuda-cores"));
  EXPECT_THAT(said(ungrouped), HasSubstr("names no query heads"));
  EXPECT_THAT(said(plan_on("h100", "decode", "", "128x128x1x8192x576")),
              AllOf(HasSubstr("238 FLOP a byte"), HasSubstr("rows of wgmma")));
  PlanRequest paged = request_on("h100", "decode", "4x64x8x32768x128");
  paged.settings = {{"page_size", 1}};
  EXPECT_THAT(surfaces_of(make_plan(paged).candidates), AllOf(Contains("cp-async"), Not(Contains("tma"))));
  EXPECT_THAT(testing::error_of([] { return plan_on("h100", "decode", "", "1x12x8x64x64"); }), HasSubstr("evenly"));
}

TEST(Workloads, AttentionFitsItsBudgetsOrSaysSo) {
  for (const char* shape : {"2x32x8192x64", "2x32x8192x128", "2x32x8192x256"}) {
    const Plan plan = plan_on("b200", "attention", "", shape);
    ASSERT_EQ(plan.budgets.size(), 2);
    for (const Budget& budget : plan.budgets) EXPECT_TRUE(budget.fits()) << shape << budget.resource;
    EXPECT_THAT(said(plan), HasSubstr("softmax warpgroup"));
  }
  // Two tiles of queries, two stages of keys and values, and the barriers.
  EXPECT_EQ(plan_on("b200", "attention", "", "2x32x8192x128").budgets.at(0).used, (64 + 128 + 2) * 1024);
  EXPECT_THAT(plan_on("h100", "attention", "", "2x32x8192x1024").next_owner.reason, HasSubstr("does not fit"));
  EXPECT_THAT(said(plan_on("h100", "attention", "fp8")), HasSubstr("scale P"));
}

TEST(Workloads, OperandsAndResultsHaveTypesOfTheirOwn) {
  PlanRequest request = request_on("h100", "gemm", "16x14336x4096");
  request.dtype = "bf16";
  request.weight_dtype = "int4";
  const Plan w4a16 = make_plan(request);
  EXPECT_NEAR(w4a16.floor_us.value_or(0), ((14336 * 4096 / 2.0) + (16 * 2 * (4096 + 14336))) / 3352e3, 1e-6);
  EXPECT_THAT(said(w4a16), AllOf(HasSubstr("TFLOPS in bf16"), Not(HasSubstr("TFLOPS in int4")), HasSubstr("Marlin")));
  EXPECT_EQ(plan_on("h100", "gemm", "w4a16", "16x14336x4096").floor_us, w4a16.floor_us);
  request.weight_dtype = "f32";
  EXPECT_THAT(testing::error_of([&] { return make_plan(request); }), HasSubstr("wider"));

  PlanRequest norm = request_on("h100", "rmsnorm", "8192x8192");
  const double both_wide = make_plan(norm).floor_us.value_or(0);
  norm.output_dtype = "fp8";
  EXPECT_NEAR(make_plan(norm).floor_us.value_or(0), 0.75 * both_wide, 1e-6);
}

TEST(Workloads, AnAliasIsNeverAnotherWorkload) {
  EXPECT_THAT(surfaces_of(plan_on("h100", "transpose").candidates), Contains("shared-tile"));
  EXPECT_THAT(plan_on("h100", "scan").fallback, HasSubstr("DeviceScan"));
  for (const char* name : {"convolution", "sort", "scatter"}) {
    EXPECT_THAT(testing::error_of([&] { return plan_on("h100", name); }),
                AllOf(HasSubstr("no model"), HasSubstr("krnopt show")));
  }
}

TEST(Workloads, AttentionHasFiveProductsBackwardAndTwoForward) {
  const auto floor_of = [](const char* workload) { return plan_on("h100", workload).floor_us.value_or(0); };
  EXPECT_NEAR(floor_of("attention-backward"), 2.5 * floor_of("attention"), 1e-6);
  EXPECT_THAT(surfaces_of(plan_on("h100", "attention-backward").candidates), Not(Contains("persistent")));
}

TEST(Workloads, Tf32IsOfferedOnlyWhereItIsFaster) {
  EXPECT_THAT(surfaces_of(plan_on("rtx 4090", "gemm", "f32").candidates), Not(Contains("tf32")));
  EXPECT_THAT(surfaces_of(plan_on("a100", "gemm", "f32").candidates), Contains("tf32"));
}

TEST(Workloads, TheShapeChangesTheDesign) {
  EXPECT_THAT(plan_on("t4", "reduction", "", "1048576x8").configuration.at(0), HasSubstr("2 lane(s) for each row"));
  EXPECT_THAT(plan_on("t4", "reduction", "", "4096x4096").configuration.at(0), HasSubstr("256 threads for each row"));
  EXPECT_THAT(plan_on("t4", "reduction", "", "67108864").configuration.at(0), HasSubstr("80 blocks"));
  EXPECT_THAT(plan_on("h100", "gemm", "", "4096x50257x768").risks, Contains(HasSubstr("N = 50257")));
}

TEST(Workloads, WhatTheGpuLacksTakesOneLine) {
  const std::string text = report::for_terminal(report::plan_text(plan_on("h100", "gemm"), {}), {});
  EXPECT_THAT(text, AllOf(HasSubstr("not on this GPU  tcgen05, 2sm, tmem, clc"), Not(HasSubstr("has no tcgen05"))));
}

TEST(Workloads, NoFloorIsAboveAMeasuredTime) {
  struct Measured {
    const char* workload;
    const char* dtype;
    const char* shape;
    double us;  // Of the reference kernel, on an H200.
  };
  for (const auto& [workload, dtype, shape, us] : std::vector<Measured>{
           {"gemm", "bf16", "4096x4096x4096", 180.3},     {"gemm", "tf32", "4096x4096x4096", 356.6},
           {"gemm", "fp8", "4096x4096x4096", 92.6},       {"grouped-gemm", "bf16", "64x256x1536x2048", 205.6},
           {"epilogue", "bf16", "8192x8192x1024", 211.1}, {"attention", "bf16", "2x16x1024x128", 34.6},
           {"attention", "bf16", "2x8x4096x256", 389.6},  {"gemv", "nvfp4", "1x7168x16384", 21.2},
           {"sparse", "bf16", "8x128x65536", 32.1},       {"mla", "bf16", "8x128x65536", 479.9},
           {"reduction", "f32", "4096x16384", 65.1},      {"routing", "f32", "65536x256", 31.4},
           {"softmax", "bf16", "8192x8192", 67.8},        {"norm", "bf16", "8192x8192", 67.5},
           {"scan", "int32", "134217728", 314},           {"histogram", "int8", "134217728", 38.9},
           {"top-k", "f32", "128x128000", 50.1},          {"decode", "bf16", "32x32x8x4096x128", 133},
           {"gemm", "int4", "1x8192x8192", 14.3},         {"stencil", "f32", "256x512x512", 144.7}}) {
    EXPECT_LT(plan_on("h200", workload, dtype, shape).floor_us.value_or(us), us) << workload << " " << dtype;
  }
  PlanRequest causal = request_on("h200", "attention", "2x16x8192x128");
  causal.settings = {{"causal", 1}};
  EXPECT_LT(make_plan(causal).floor_us.value_or(1e9), 873.4);
}

}  // namespace
}  // namespace krnopt::plan
