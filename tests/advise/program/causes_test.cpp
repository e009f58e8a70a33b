// Where two causes explain one step, the right one must come first.
#include "support/step_script.hpp"
#include "support/support.hpp"

namespace krnopt::advise {
namespace {

using ::testing::HasSubstr;

constexpr auto kJax = "at t.py:7:step site-packages/jax/api.py:1:f; ";
constexpr auto kTorch = "at t.py:7:step site-packages/torch/functional.py:1:f; ";

class FirstCause : public ::testing::Test {
 protected:
  Json advice_on(const std::string& script) {
    return testing::krnopt_json({"advise", testing::save_scripted(script, folder / "run.krnopt")});
  }
  Json next(const std::string& script) { return advice_on(script)["next"]; }
  static double gain(const Json& finding) { return finding["estimated_program_speedup"]["likely"]; }

  TempDir folder;
};

TEST_F(FirstCause, AFrameworksOwnStagingIsAPageableCopyAndNoHostWork) {
  const Json advice =
      advice_on(std::string{kJax} + "host 8000; upload 1300 bytes=64e6; kernel 1000 loop_add_fusion; wait");
  EXPECT_EQ(advice["next"]["rule"], "pageable-copy");
  EXPECT_THAT(advice["program"].dump(), ::testing::Not(HasSubstr("host-work")));
  EXPECT_EQ(next("at t.py:2:prepare; host 8000; " + std::string{kJax} +
                 "upload 1300 bytes=64e6; kernel 1000 a; wait")["rule"],
            "host-work");
}

TEST_F(FirstCause, StagingAtTheEndOfLongHostWorkDoesNotHideThatWork) {
  const Json found = next("at t.py:2:draw; host 8000; " + std::string{kJax} +
                          "host 1600; upload 60 bytes=4e6; kernel 30 loop_add_fusion; wait");
  EXPECT_EQ(found["rule"], "host-work");
  EXPECT_GT(gain(found), 30);
}

TEST_F(FirstCause, AGraphLeavesALibrarysLoopAroundTheModel) {
  const std::string loop = "at t.py:9:main site-packages/transformers/generation/utils.py:5:_sample";
  const Json found = next(loop + " site-packages/transformers/models/m.py:3:forward; repeat 75; host 20; kernel 2 " +
                          "at::a; end; " + loop + "; repeat 25; host 20; kernel 2 at::b; end; wait");
  EXPECT_EQ(found["rule"], "launch-bound");
  EXPECT_NEAR(gain(found), 3.3, 0.7);
}

TEST_F(FirstCause, TheHostsPageFaultsBelongToManagedMemory) {
  const Json found = next("at t.cu:3:main; faults 200 160000; host 12500; kernel 3000 a paging=2900; wait");
  EXPECT_EQ(found["rule"], "managed-paging");
  EXPECT_THAT(found["change"].get<std::string>(), ::testing::StartsWith("keep the data on the GPU"));
  EXPECT_GT(gain(found), 10);
}

TEST_F(FirstCause, PagesThatGoBothWaysAreBlamedOnTheHostsTouch) {
  const Json found =
      next("at t.cu:3:main; faults 10 160000; host 700; at t.cu:4:main; kernel 3000 a paging=2900; wait");
  EXPECT_EQ(found["rule"], "managed-paging");
  EXPECT_EQ(found["location"]["line"], 3);
}

TEST_F(FirstCause, APythonLoopOverAJittedFunctionWantsAScan) {
  const Json found = next("steps 1000; " + std::string{kJax} + "host 30; kernel 3 loop_add_fusion");
  EXPECT_THAT(found["change"].get<std::string>(), HasSubstr("lax.scan"));
  EXPECT_TRUE(next("steps 40; " + std::string{kJax} + "host 300; kernel 3 loop_add_fusion").is_null());
  EXPECT_GT(gain(found), 5);
}

TEST_F(FirstCause, CudnnsBenchmarkInEachStepIsRecompilation) {
  const Json found = next(
      "at t.py:4:step site-packages/torch/nn/conv.py:1:forward; repeat 8; kernel 900 cudnn_xmma_fprop; call 905 "
      "cuEventSynchronize; end; kernel 900 cudnn_xmma_fprop; at t.py:9:main; wait");
  EXPECT_EQ(found["category"], "recompilation");
  EXPECT_THAT(found["change"].get<std::string>(), HasSubstr("cudnn.benchmark"));
}

TEST_F(FirstCause, DownloadsInARowAreCopiesToBatchAndOneAfterEachKernelIsAWait) {
  EXPECT_EQ(next("kernel 100 a; at t.cu:2:f; repeat 200; download 2 bytes=4 pageable; end; at t.cu:3:f; wait")["rule"],
            "small-copies");
  EXPECT_EQ(next("at t.cu:2:f; repeat 50; kernel 10 a; download 3 bytes=4096 pageable; end; at t.cu:3:f; wait")["rule"],
            "needless-wait");
}

TEST_F(FirstCause, AGraphDoesNotCureQueuedWorkThatStands) {
  EXPECT_TRUE(next("at t.cu:2:f; repeat 10; kernel 100 a gap=1000; end; at t.cu:3:f; wait").is_null());
}

TEST_F(FirstCause, BatchingCopiesDoesNotRemoveLongWorkBetweenThem) {
  const Json advice = advice_on(
      "at t.py:2:f; repeat 8; upload 2 pageable; host 5000; end; upload 2 pageable; at t.py:3:f; kernel 9000 a; wait");
  EXPECT_EQ(advice["next"]["rule"], "host-work");
  EXPECT_THAT(advice["program"].dump(), ::testing::Not(HasSubstr("small-copies")));
}

TEST_F(FirstCause, ALibrarysKernelKeepsItsLineHoweverLongThePath) {
  const fs::path capture = testing::save_scripted(
      "at /home/someone/projects/recommender/ranking/model.py:41:f; kernel 900 "
      "at::elementwise_kernel<at::launch_clamp_scalar>; "
      "kernel 800 nvjet_a; wait",
      folder / "run.krnopt");
  EXPECT_THAT(testing::run_krnopt({"advise", capture}).out,
              ::testing::ContainsRegex("no-finding +ReLU or clamp .PyTorch., from model.py:41"));
}

TEST_F(FirstCause, ASoftmaxThatIsWrittenOutIsStillAttention) {
  EXPECT_EQ(next("at t.py:2:f; kernel 500 nvjet_a; kernel 400 at::reduce_kernel<max>; kernel 800 "
                 "at::elementwise_kernel<at::exp_kernel_cuda()>; kernel 400 at::reduce_kernel<sum>; kernel 800 "
                 "at::elementwise_kernel<DivFunctor>; kernel 500 nvjet_b; wait")["rule"],
            "unfused-attention");
}

TEST_F(FirstCause, AChainOfMostlyLayoutCopiesIsNotToBeFused) {
  EXPECT_EQ(next("at t.py:2:f; repeat 3; kernel 600 at::direct_copy_kernel; kernel 400 "
                 "at::elementwise_kernel<MulFunctor>; end; wait")["rule"],
            "layout-copies");
}

TEST_F(FirstCause, AlignmentIsReadInBytesOrInElements) {
  const auto is_unaligned = [&](const std::string& name) {
    return !next("at t.py:2:f; kernel 900 " + name + "; wait").is_null();
  };
  EXPECT_TRUE(is_unaligned("sm80_xmma_gemm_f16f16_f16f32_f32_tn_n_tensor16x8x16_aligna2_alignc2"));
  EXPECT_FALSE(is_unaligned("sm80_xmma_gemm_f16f16_f16f32_f32_tn_n_tensor16x8x16_aligna16_alignc16"));
  EXPECT_FALSE(is_unaligned("cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_128x128_nn_align4>"));
}

TEST_F(FirstCause, ASoftmaxOrNormBetweenTwoLayersIsNoAttention) {
  const auto between_products = [&](const std::string& site, const std::string& kernel) {
    return next(site + "; kernel 200 nvjet_a; kernel " + kernel + "; kernel 200 nvjet_b; wait");
  };
  EXPECT_TRUE(between_products("at t.py:2:f aten::mm", "200 at::softmax_warp_forward").is_null());
  EXPECT_EQ(between_products("at t.py:2:f aten::bmm", "200 at::softmax_warp_forward")["rule"], "unfused-attention");
  EXPECT_TRUE(between_products("at t.py:2:f", "200 fusion_7").is_null());
  EXPECT_EQ(between_products("at t.py:2:f", "400 fusion_7")["rule"], "unfused-attention");
}

TEST_F(FirstCause, TheWaitThatEndsAShortTimedStepIsInnocent) {
  const std::string step = "at t.cu:2:f; host 10; kernel 10 a; at t.cu:3:f; wait";
  EXPECT_TRUE(next("steps 50; " + step).is_null());
  EXPECT_EQ(next("steps 1000; " + step)["rule"], "needless-wait");
}

TEST_F(FirstCause, DoubleProductsOnTensorCoresGainNothingInFp32) {
  EXPECT_TRUE(next(std::string{kTorch} + "kernel 2000 sm90_xmma_gemm_f64f64_f64f64_f64_nn; wait").is_null());
}

TEST_F(FirstCause, SmallKernelsThatOverlapAlreadyAreLeftAlone) {
  std::string launches;
  for (int stream = 0; stream < 8; ++stream)
    launches += fmt::format("host 8; kernel 45 a blocks=1 buffers stream={}; ", stream);
  EXPECT_THAT(advice_on(launches + "wait").dump(), ::testing::Not(HasSubstr("serial-small-kernels")));
}

TEST_F(FirstCause, SeveralBuffersThatGoUpInEachStepAreToStayOnlyWhereOverlapGainsLittle) {
  const auto with_kernels_of = [&](int us) {
    const auto layer = [&](int buffer) {
      return fmt::format("upload 600 bytes=3e7 buffer={}; kernel {} a; ", buffer, us);
    };
    return next("at t.py:2:f; " + layer(1) + layer(2) + layer(3) + "at t.py:3:f; wait")["rule"];
  };
  EXPECT_EQ(with_kernels_of(50), "repeated-upload");
  EXPECT_EQ(with_kernels_of(500), "unoverlapped-copies");
}

TEST_F(FirstCause, AHelperThreadsUploadHasTheLineOfTheCallThatItPrecedes) {
  const Json found = next(std::string{kJax} + "host 6000; thread 2; at -; upload 600 bytes=32e6; thread 0; " + kJax +
                          "kernel 20 loop_add_fusion; at t.py:9:main; host 700");
  EXPECT_EQ(found["rule"], "pageable-copy");
  EXPECT_EQ(found["location"]["line"], 7);
}

TEST_F(FirstCause, CupysConcatenationIsNoChangeOfLayout) {
  EXPECT_EQ(next("at t.py:2:f site-packages/cupy/_manipulation/join.py:64:concatenate; kernel 900 "
                 "cupy_copy__float32_float32; at t.py:3:f; kernel 300 a; wait")["rule"],
            "growing-concatenation");
}

TEST_F(FirstCause, ALoopInsideXlaWantsUnrolling) {
  const Json found = next("steps 1000; " + std::string{kJax} + "host 4; kernel 1 loop_add_fusion");
  EXPECT_THAT(found["change"].get<std::string>(), HasSubstr("unroll="));
}

TEST_F(FirstCause, AnInlinedLambdaKeepsItsLine) {
  const Json found = next(
      "at t.cu:90:main t.cu:30:_ZNSt17_Function_handlerIFvvEZ4makebEUlvE_E9_M_invokeERKSt9_Any_data; "
      "kernel 900 sm80_xmma_gemm_f32f32_f32f32_f32_ffma; at t.cu:91:main; wait");
  EXPECT_EQ(found["location"]["line"], 30);
}

TEST_F(FirstCause, CopiesBetweenGpusAreCommunication) {
  EXPECT_EQ(next("kernel 1000 a; peer 900 bytes=2e8; wait")["rule"], "exposed-communication");
}

TEST_F(FirstCause, SideBySideKernelsShareEightQueues) {
  EXPECT_NEAR(gain(next("repeat 16; kernel 900 a blocks=2 buffers; end; wait")), 8, 0.3);
}

}  // namespace
}  // namespace krnopt::advise
