// What the account reads from small listings and source lines.
#include "advise/account/lines.hpp"
#include "advise/account/names.hpp"
#include "code/inspect.hpp"
#include "cuda/tools.hpp"
#include "evidence/fact_names.hpp"
#include "hardware/names.hpp"
#include "support/support.hpp"

namespace krnopt::advise {
namespace {

class Listing : public ::testing::Test {
 protected:
  // Each instruction is on a line of its own, from 1, and 16 bytes long.
  void add(const std::string& sass, double executed = 1, const std::string& stall = "selected", double samples = 1) {
    const auto pc = static_cast<std::uint32_t>(16 * kernel_.listing.size());
    const Location line{"k.cu", static_cast<int>(kernel_.listing.size()) + 1};
    kernel_.listing.push_back({pc, sass, line});
    Site& site = kernel_.sites.emplace_back(fact::kMeasuredSite, line, pc);
    site.facts.set("executed", executed);
    site.facts.set("stall_" + stall, samples);
  }

  const Facts& facts() {
    kernel_.facts.set(fact::kGridBlocks, 1);
    kernel_.facts.set(fact::kBlockThreads, 32);
    add_measured_lines(kernel_, {});
    return kernel_.facts;
  }

  int line_of_longest_wait() {
    facts();
    return std::ranges::find(kernel_.sites, "wait", &Site::kind)->location.value().line;
  }

  KernelEvidence kernel_;
};

TEST_F(Listing, AWaitGoesToTheLoadThatFeedsItAndNotToTheNearest) {
  add("LDG.E R4, desc[UR4][R2.64]");
  add("LDG.E R5, desc[UR4][R6.64]");
  add("FADD R8, R4, R9", 1, "long_scoreboard", 100);
  EXPECT_EQ(line_of_longest_wait(), 1);
}

TEST_F(Listing, AWaitIsFollowedRoundItsLoop) {
  add("MOV R4, RZ");
  add("FADD R8, R4, R8", 10, "long_scoreboard", 100);
  add("LDG.E R4, desc[UR4][R2.64]", 10);
  add("@P0 BRA 0x10", 10);
  EXPECT_EQ(line_of_longest_wait(), 3);
}

TEST_F(Listing, LoadsThatAreIssuedTogetherMakeOneTrip) {
  add("LDG.E R4, desc[UR4][R2.64]");
  add("LDG.E R5, desc[UR4][R2.64+0x80]");
  add("FADD R8, R4, R8");
  add("FADD R8, R5, R8");
  add("LDG.E R4, desc[UR4][R2.64+0x100]");
  add("FADD R8, R4, R8");
  EXPECT_EQ(facts().number("memory_trips"), 2);
}

TEST_F(Listing, ALoopThatSeeksAMaximumIsNoSearch) {
  add("MOV R9, RZ");
  add("LDS R4, [R2]", 99);
  add("FSETP.GT.AND P0, PT, R4, R9, PT", 99);
  add("FSEL R9, R4, R9, P0", 99);
  add("@P1 BRA 0x10", 99);
  EXPECT_EQ(facts().number("search_issued"), 0);
}

TEST_F(Listing, IntegersThatAreStoredAreNoIndexing) {
  add("S2R R0, SR_TID.X");
  add("IMAD.WIDE R2, R0, 0x8, R8");
  add("IADD3 R4, R0, 0x1, RZ");
  add("IADD3 R5, R0, 0x2, RZ");
  add("STG.E.64 desc[UR4][R2.64], R4");
  EXPECT_EQ(facts().number("indexing_issued"), 1.0 / 5);
}

TEST_F(Listing, OnlyAMaskOfOneBitOrOfASpreadSignPicksABit) {
  add("LOP3.LUT R4, R2, 0x10, RZ, 0xc0, !PT");
  add("LOP3.LUT R5, R4, 0xfffffffe, R5, 0xe2, !PT");
  add("SHF.R.S32.HI R6, RZ, 0x1f, R5");
  add("LOP3.LUT R7, R5, 0x4c11db7, R6, 0x78, !PT");
  add("LOP3.LUT R8, R2, R3, R4, 0x80, !PT");
  add("LOP3.LUT R8, R8, 0x80000000, RZ, 0xc0, !PT");
  add("LOP3.LUT R8, R8, 0xff, RZ, 0xc0, !PT");
  EXPECT_EQ(facts().number("single_bit_issued"), 3.0 / 7);
}

TEST_F(Listing, ARecurrenceIsNonlinearOnlyWhereItMultipliesItself) {
  add("MOV R4, RZ", 10);
  add("FFMA R4, -R4, R4, R9", 10);
  add("FMUL R5, R5, R9", 10);
  add("FFMA R6, R5, R8, R6", 10);
  add("@P0 BRA 0x10", 10);
  EXPECT_EQ(facts().number("nonlinear_issued"), 1.0 / 5);
}

TEST_F(Listing, AnAddressIsHashedByAShiftAndAnExclusiveOr) {
  add("SHF.R.U32.HI R3, RZ, 0x10, R2");
  add("LOP3.LUT R4, R3, R2, RZ, 0x3c, !PT");
  add("LDG.E R6, desc[UR4][R4.64]");
  add("LOP3.LUT R8, R2, 0x20, RZ, 0x3c, !PT");
  add("LDG.E R7, desc[UR4][R8.64]");
  EXPECT_EQ(facts().number("hashed_issued"), 1.0 / 5);
}

TEST_F(Listing, ALoopThatOnlyReadsOneVolatileWordPolls) {
  add("MOV R9, RZ");
  add("LDG.E.STRONG.SYS R4, desc[UR4][R2.64]", 33);
  add("ISETP.NE.AND P0, PT, R4, R9, PT", 33);
  add("@P0 BRA 0x10", 33);
  EXPECT_EQ(facts().number("poll_issued"), 0.99);
}

TEST_F(Listing, AnAdditionOfPairsIsTwoOperationsAndAMoveIsNone) {
  add("HFMA2.BF16_V2 R4, R4, 1, 1, R5");
  add("HFMA2.MMA R6, -RZ, RZ, 0, 0");
  add("FFMA R7, R7, R8, R9");
  EXPECT_EQ(facts().number("executed_flops"), 32 * (2 + 2));
}

TEST_F(Listing, ArithmeticOnTheArgumentsAloneIsUniform) {
  add("S2R R0, SR_TID.X");
  add("LDC R2, c[0x0][0x210]");
  add("MUFU.LG2 R2, R2");
  add("MUFU.EX2 R2, R2");
  add("FMUL R3, R0, R2");
  EXPECT_EQ(facts().number("uniform_issued"), 2.0 / 5);
}

TEST_F(Listing, AValueThatOnlySomeLanesOverwriteIsNotUniform) {
  add("S2R R0, SR_TID.X", 4);
  add("S2R R1, SR_TID.Y", 4);
  add("@UP0 MOV R0, RZ", 4);
  add("MOV R1, RZ", 2);
  add("MUFU.EX2 R2, R0", 4);
  add("MUFU.EX2 R3, R1", 4);
  EXPECT_EQ(facts().number("uniform_issued"), 0);
}

TEST_F(Listing, ArithmeticOnWhatALoopLoadsFromOnePlaceIsInvariant) {
  add("MOV R8, RZ", 10);
  add("LDG.E R4, desc[UR4][R2.64]", 10);
  add("MUFU.RSQ R4, R4", 10);
  add("FADD R8, R4, R8", 10);
  add("@P0 BRA 0x10", 10);
  EXPECT_EQ(facts().number("invariant_issued"), 1.0 / 5);
}

TEST_F(Listing, NothingIsInvariantInALoopThatStoresWhatItLoads) {
  add("MOV R8, RZ", 10);
  add("LDG.E R4, desc[UR4][R2.64]", 10);
  add("MUFU.RSQ R4, R4", 10);
  add("STG.E desc[UR4][R2.64], R4", 10);
  add("@P0 BRA 0x10", 10);
  EXPECT_EQ(facts().number("invariant_issued"), 0);
}

TEST_F(Listing, ARoutineIsUniformOnlyIfItsArgumentsAre) {
  const TempDir folder;
  const std::string source = testing::write_file(folder / "k.cu", R"(
      extern "C" __global__ void same(float* w, float beta, float step) { w[threadIdx.x] *= 1 - powf(beta, step); }
      extern "C" __global__ void own(float* w, float beta) { w[threadIdx.x] = 1 - powf(beta, w[threadIdx.x]); })");
  const std::string cubin = folder / "k.cubin";
  ASSERT_EQ(run_process({cuda::require_tool(cuda::Tool::nvcc), "-arch=sm_90", "-cubin", source, "-o", cubin}).exit_code,
            0);
  const auto uniform_share = [&](const std::string& name) {
    kernel_ = {};
    const Target h100 = hardware::named_target("h100");
    for (const ListingLine& line : code::inspect_cubin(read_file(cubin), name, {}, h100, {}).listing) add(line.sass);
    const Facts& found = facts();
    return found.number("uniform_issued").value() / found.number("floating_issued").value();
  };
  EXPECT_GT(uniform_share("same"), 0.9);
  EXPECT_LT(uniform_share("own"), 0.7);  // The logarithm of beta is still the same for all.
}

Facts names_on(const std::string& source, int line, const LineAccesses& accesses = {}) {
  Sources sources;
  sources.carry({{"k.cu", source}});
  Facts facts = kernel_names(sources, {"k.cu", line});
  facts.merge(line_names(sources, {"k.cu", line}, accesses));
  return facts;
}

TEST(SourceNames, EachArrayIsPlacedByItsDeclaration) {
  const Facts names = names_on(
      "__constant__ float gains[8];\n__global__ void k(const float* in, float* out) {\n"
      "  __shared__ half a[4], tile[32][64];\n  float own[4];\n"
      "  out[i] = 2 * gains[c] + tile[x][y] * own[j] + in[i * pitch];  // old[i]\n}",
      5);
  EXPECT_EQ(names.text("line_constant"), "gains");
  EXPECT_EQ(names.text("line_local"), "own");
  EXPECT_EQ(names.text("line_padded"), "tile[32][66]");
  EXPECT_EQ(names.text("line_access"), "in[i * pitch]");
  EXPECT_EQ(names.text("line_stored"), "out[i]");
}

TEST(SourceNames, NoArrayIsNamedWhereSeveralCouldBeAtFault) {
  EXPECT_EQ(names_on("out[i] = in[i] + bias[channel];", 1).text("line_access"), std::nullopt);
  EXPECT_EQ(names_on("out[i] = in[i] + bias[channel];", 1, {.stores_waste_most = true}).text("line_access"), "out[i]");
}

TEST(SourceNames, PaddingKeepsWideAccessesAligned) {
  const Facts names = names_on("__shared__ float t[8][N];\nv = t[r][c];", 2, {.shared_bytes = 16});
  EXPECT_EQ(names.text("line_padded"), "t[8][N + 4]");
}

TEST(SourceNames, ASignatureMaySpanLines) {
  const Facts names = names_on(
      "__global__ void __launch_bounds__(128, 8)\nk(size_t n, Table<4> table, float* a,\n  float* __restrict__ b) {}",
      2);
  EXPECT_EQ(names.text("object_parameter"), "Table<4> table");
  EXPECT_EQ(names.text("plain_pointers"), "a");
  EXPECT_EQ(names.text("register_bound"), "__launch_bounds__(128, 8)");
}

TEST(SourceNames, CommentsAndOtherScopesDeclareNothing) {
  const Facts names = names_on(
      "__global__ void a() { __shared__ float t[4][4]; }\nstruct View { float* p; };\n"
      "__global__ void k(float* t, View v) { /* float t[8];\n */ t[0] = v.p[2 * i] / v.n; }",
      4);
  EXPECT_EQ(names.text("line_stored"), "t[0]");
  EXPECT_EQ(names.text("line_access"), "v.p[2 * i]");
  EXPECT_EQ(names.text("line_divisor"), "v.n");
}

TEST(SourceNames, ALocalArrayIsNamedWhereItIsFilled) {
  EXPECT_EQ(names_on("void f() {\n  int own[2] = {0, 1};\n}", 2).text("line_local"), "own");
}

TEST(SourceNames, ALineOfTritonIsReadToo) {
  Sources sources;
  sources.carry({{"k.py", "def k():\n    y = tl.exp(x) / total  # z / other\n"}});
  const Facts names = line_names(sources, {"k.py", 2}, {});
  EXPECT_EQ(names.text("line_function"), "exp");
  EXPECT_EQ(names.text("line_divisor"), "total");
}

TEST(SourceNames, OnlyALiteralWithoutItsSuffixIsADouble) {
  EXPECT_EQ(names_on("y = 0.5f * x + 1e-3f * v.x2 + 2.0 / n;", 1).text("line_double"), "2.0");
  EXPECT_EQ(names_on("y = 0.5f * x;", 1).text("line_double"), std::nullopt);
}

TEST(SourceNames, BrokenOrHugeLinesGiveNoNames) {
  EXPECT_EQ(names_on("a[" + std::string(100000, '['), 1).text("line_access"), std::nullopt);
  EXPECT_EQ(names_on("__global__ ) k(", 1).text("plain_pointers"), std::nullopt);
}

}  // namespace
}  // namespace krnopt::advise
