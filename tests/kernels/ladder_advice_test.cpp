// What advise says of a ladder's two ends, from captures that bench/reference_checks.py made on an H200.
#include "support/support.hpp"

namespace krnopt::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct Ladder {
  std::string capture;
  const char* first;
  const char* change;  // It is said of the first rung, and not of the top one.
  const char* top;
};

class LadderAdvice : public ::testing::TestWithParam<Ladder> {
 protected:
  static Json findings_of(const char* kernel) {
    const fs::path capture = fixture("measured/" + GetParam().capture + ".krnopt");
    return krnopt_json({"advise", capture, "--kernel", kernel}).at("kernels").at(0).at("findings");
  }
};

TEST_P(LadderAdvice, NamesALaterChangeOnTheFirstRungAndWarnsOfNothingOnTheTop) {
  EXPECT_THAT(findings_of(GetParam().first).dump(), HasSubstr(GetParam().change));
  const Json top = findings_of(GetParam().top);
  EXPECT_THAT(top.dump(), Not(HasSubstr(GetParam().change)));
  for (const Json& finding : top) EXPECT_EQ(finding["severity"], "note") << finding;
}

INSTANTIATE_TEST_SUITE_P(
    , LadderAdvice,
    ::testing::Values(
        Ladder{"paged_decode", "attend<1>", "let one block do the work of all those", "attend_on_tensor_cores"},
        Ladder{"w4a16", "warp_per_output", "let one block do the work of all those", "by_slabs"},
        Ladder{"attention_backward", "keys_kernel", "multiply with wgmma", "one_pass_kernel"},
        Ladder{"attention_fp8", "mma_sync_kernel.*float,", "fuse it into this one", "specialised_kernel"},
        Ladder{"sparse_decode", "decode_kernel", "let one warpgroup make this product", "lists_kernel"},
        Ladder{"sparse_prefill", "lists_kernel", "let the producer ask for a whole tile", "scorer_kernel"},
        Ladder{"cute_gemm", "gemm_1_", "give the ring 3 or 4 stages", "gemm_4_"},
        Ladder{"scan", "scan_tiles", "scan in one pass", "scan_in_one_pass"}),
    [](const auto& one) { return one.param.capture; });

TEST(PipelineAdvice, ConsumersThatWaitForAProducerAreNotToldToAddWarps) {
  const Json advice = krnopt_json({"advise", fixture("measured/sparse_prefill.krnopt"), "--kernel", "lists_kernel"});
  for (const Json& finding : advice.at("kernels").at(0).at("findings")) EXPECT_NE(finding["rule"], "low-occupancy");
}

}  // namespace
}  // namespace krnopt::testing
