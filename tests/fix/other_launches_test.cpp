// Kernels on which an edit would pass the launch that is tried, and be wrong at another size, block or aliasing. With
// no GPU nothing is tried at all, and only a sure edit is given.
#include "base/text.hpp"
#include "fix/compiles.hpp"
#include "fix/edit_case.hpp"

namespace krnopt::fix {
namespace {

using ::testing::HasSubstr;

enum class Offered { never, if_tried, surely };

struct Hazard {
  std::string why;
  Offered offered;
  EditCase code;  // What it expects must stand in the patch, or among its assumptions.
};

std::vector<Hazard> memory_hazards() {
  using enum Offered;
  const std::string each = std::string{kIndex} + "if (i >= n) return;\n  ";
  const std::string whole = "k<<<(n + 255) / 256, 256>>>(in, out, n);";
  const std::string wide = "#define AT(v) (reinterpret_cast<float4*>(&(v))[0])";
  const std::string tile = "__shared__ float t[32][32];\n  t[threadIdx.x][0] = 1;\n  ";
  const std::string table = "float t[8];\n  for (int c = 0; c < 8; ++c) t[c] = ";
  const std::string grid_loop = "for (int j = i; j < n; j += gridDim.x * blockDim.x) ";
  const std::string dynamic = "extern __shared__ float t[];\n  t[threadIdx.x * 32] = 1;\n  ";
  const std::string with_bytes = "k<<<n, 256, n * 4>>>(in, out, n);";
  return {
      {"plain", surely, {"vectorise", each + "out[i] = in[i];", "", "", whole}},
      {"a chunk a launch", if_tried, {"vectorise", each + "out[i] *= 2;", "", "", "k<<<3, 256>>>(in, out, n);"}},
      {"in place, it reads what it wrote",
       surely,
       {"vectorise", each + "out[i] = 2;\n  out[i] += in[i];", "(const void*)&out[first] != &in[first]", "", whole}},
      {"others own the even places", never, {"vectorise", each + "out[2 * i + 1] = 1;", "", "", whole}},
      {"a scatter", if_tried, {"vectorise", each + "out[i * n] = in[i];", "", "", whole}},
      {"others own y", never, {"vectorise", each + "p[i].x = 1;", "", "__device__ float2* p;", whole}},
      {"plain", surely, {"vectorise", kIndex + grid_loop + "out[j] = in[j] * n;"}},
      {"a value of the thread's own",
       never,
       {"vectorise", kIndex + ("const int c = i % 3;\n  " + grid_loop) + "out[j] *= c;"}},
      {"a row for each warp",
       surely,
       {"vectorise", "out += threadIdx.x / 32 * n;\n  for (int j = threadIdx.x % 32; j < n; j += 32) out[j] = 1;"}},
      {"shuffles may have made it common",
       if_tried,
       {"vectorise", kIndex + ("const float c = __shfl_sync(~0u, in[i], 0);\n  " + grid_loop) + "out[j] *= c;"}},
      {"a row for each thread",
       never,
       {"vectorise", "out += threadIdx.x * n;\n  for (int j = threadIdx.x % 32; j < n; j += 32) out[j] = 1;"}},
      {"a macro reads four", if_tried, {"pad-shared", tile + "out[0] = AT(t[n][4]).w;", "[32 + 4]", wide}},
      {"a cast reads four", if_tried, {"pad-shared", tile + "out[0] = ((float4&)t[n][4]).w;", "[32 + 4]"}},
      {"so does this", if_tried, {"pad-shared", tile + "out[0] = ((float4*)&(t[n][4]))->w;", "[32 + 4]"}},
      {"an unseen callee may", never, {"swizzle-shared", tile + "take(t[n][4]);", "", "__device__ void take(float&);"}},
      {"a macro in a macro",
       never,
       {"group-branches", each + "if (i % 2) out[OWN] = 1;", "", "#define TX threadIdx.x\n#define OWN (TX + 1)"}},
      {"the launch sizes it", never, {"pad-shared", "extern __shared__ float t[][32];\n  t[threadIdx.x][0] = 1;"}},
      {"it may be at the limit", if_tried, {"pad-flat", dynamic, "room for more shared memory", "", with_bytes}},
      {"two names", never, {"pad-flat", dynamic + "extern __shared__ int u[];\n  out[0] = u[40];", "", "", with_bytes}},
      {"a row crosses a gap", never, {"pad-flat", dynamic + "float* row = t + n;\n  row[9] = 1;", "", "", with_bytes}},
      {"a column before the row",
       surely,
       {"pad-flat", "__shared__ float t[99];\n  for (int d = -1; d < 2; ++d) t[n * 32 + d] = 1;", "(n * 32 + d) / 32"}},
      {"the array is the shorter",
       never,
       {"dynamic-shared", "__shared__ float t[64];\n  for (int j = 0; j < n; ++j) if (j < 64) t[j] = 1;"}},
      {"a macro writes four",
       never,
       {"array-to-shared", "float t[8];\n  AT(t[0]) = AT(out[0]);\n  out[0] = t[n];", "", wide}},
      {"the block is built in",
       surely,
       {"array-to-shared", "int t[16] = {};\n  ++t[n];\n  out[0] = t[3];", "assert(blockDim.x == 256);"}},
      {"a copy for work in place",
       if_tried,
       {"recompute-table", table + "in[c];\n  for (int c = 0; c < 8; ++c) out[c] = t[c ^ n];", "assert(out != in);"}},
      {"an unsigned index",
       surely,
       {"recompute-table", table + "c - 4;\n  out[0] = t[threadIdx.x % 8];", "static_cast<int>(threadIdx.x % 8) - 4"}},
      {"a name is hidden", never, {"recompute-table", table + "c * n;\n  for (int n = 0; n < 4; ++n) out[n] = t[n];"}},
      {"one thread adds",
       never,
       {"register-sum", "for (int j = 0; j < n; ++j) if (threadIdx.x == j) out[blockIdx.x] += in[j];"}},
      {"it may be null", never, {"register-sum", "for (int j = 0; j < 9; ++j) if (n) out[threadIdx.x] += in[j];"}},
      {"some make no trip",
       if_tried,
       {"register-sum", "for (int j = threadIdx.x; j < n; j += 256) out[threadIdx.x] += in[j];",
        "if (has_trips) out[threadIdx.x] = out_value;"}},
      {"the loop changes it",
       never,
       {"integer-division", "int* p = (int*)out;\n  for (int j = threadIdx.x; j < n; ++j) *p += j / *p;"}},
      {"it may be slower", if_tried, {"integer-division", each + "out[i / n] = 1;", "", "", whole}},
      {"it takes a reference",
       surely,
       {"direct-calls", "all[n](out[0]);", "auto&&...",
        "__device__ void f(float& x) { x = 1; }\nusing F = void (*)(float&);\n__device__ F all[] = {f, f};"}},
  };
}

std::vector<Hazard> thread_hazards() {
  using enum Offered;
  const std::string each = std::string{kIndex} + "if (i >= n) return;\n  ";
  const std::string shared = "__shared__ float s[256];\n  ";
  const auto tree = [](const std::string& test) {
    return "for (int d = 128; d > 0; d >>= 1) {\n    if (" + test +
           ") s[threadIdx.x] += s[threadIdx.x + d];\n    __syncthreads();\n  }\n  out[0] = s[0];";
  };
  const auto scan = [](const std::string& test) {
    return "for (int d = 1; d < 256; d *= 2) {\n    float v = " + test +
           " ? s[threadIdx.x - d] : 0;\n    __syncthreads();\n    s[threadIdx.x] += v;\n    __syncthreads();\n  }";
  };
  const std::string alone = "if (threadIdx.x == 0) for (int j = 0; j < 99; ++j) out[j] = 1;";
  const std::string small = "k<<<n, 32>>>(in, out, n);";
  const protocol::Shape few{{2, 1, 1}, {32, 1, 1}};
  const std::string sum = "float s = 0;\n  for (int j = 0; j < n; ++j) s += in[j];\n  ";
  const std::string grid_sum =
      "\n  for (int j = blockIdx.x * 32 + threadIdx.x; j < n; j += gridDim.x * 32) s += in[j];\n  atomicAdd(out, s);";
  const std::string digits = kIndex + std::string{"if (i >= n * 9) return;\n  const int r = i % n, c = i / n;\n  "};
  const std::string atomic = "#include <cuda/atomic>";
  const std::string flag = "cuda::atomic_ref<float> flag{out[0]};\n  ";
  return {
      {"plain", if_tried, {"shuffle-reduction", shared + tree("threadIdx.x < d")}},
      {"the last block lacks lanes", never, {"shuffle-reduction", shared + each + tree("threadIdx.x < d")}},
      {"the data may be short", never, {"shuffle-reduction", shared + tree("threadIdx.x < min(d, n - d)")}},
      {"plain", if_tried, {"shuffle-scan", shared + scan("threadIdx.x >= d")}},
      {"the last block lacks lanes", never, {"shuffle-scan", shared + each + scan("threadIdx.x >= d")}},
      {"it has segments", never, {"shuffle-scan", shared + scan("threadIdx.x % n >= d")}},
      {"plain", if_tried, {"serial-to-warp", alone, "element for element"}},
      {"the last block lacks lanes", never, {"serial-to-warp", each + alone}},
      {"those that left would wait", never, {"private-bins", each + "__syncwarp();\n  atomicAdd(&out[i % 7], 1);"}},
      {"a helper keeps lanes in step",
       never,
       {"group-branches", each + "if (i % 2) add(out + i);", "",
        "__device__ void add(volatile float* s) { *s += s[1]; }"}},
      {"the file's shared memory",
       never,
       {"stack-blocks", "s[threadIdx.x] = 1;\n  __syncwarp();\n  out[blockIdx.x] = s[0];", "",
        "__shared__ float s[32];", small}},
      {"atomic within a block",
       never,
       {"cut-blocks", "atomicAdd_block(out, 1);", "", "", "k<<<8, 256>>>(in, out, n);", {{8, 1, 1}, {256, 1, 1}}}},
      {"the lanes leave an earlier loop at different trips",
       never,
       {"share-loop", each + "int c = 0;\n  while (c < 4) {\n    if (in[i] > 9) break;\n    ++c;\n  }\n  float s = "
                             "0;\n  for (int j = 0; j < n; ++j) s += in[j + c];\n  out[i] = s;"}},
      {"the block may be 1024",
       if_tried,
       {"block-size",
        each + "out[i] = 1;",
        "((size_t)9 * n + ",
        "",
        "k<<<9, n>>>(in, out, n);",
        {{9, 1, 1}, {32, 1, 1}}}},
      {"a late guard allows any size",
       never,
       {"block-size",
        kIndex + std::string{"out[i % 4] = 0;\n  if (i < n) out[i] = 1;"},
        "",
        "",
        small,
        {{64, 1, 1}, {32, 1, 1}}}},
      {"so does a launch that rounds up",
       never,
       {"vectorise", kIndex + std::string{"out[i] = 1;"}, "", "", "k<<<(n + 255) / 256, 256>>>(in, out, n);"}},
      {"with none, the user is told",
       surely,
       {"vectorise", kIndex + std::string{"out[i] = 1;"}, "% 4 == 0, which is asserted"}},
      {"y is shorter than x",
       surely,
       {"swap-axes", "out[blockIdx.x * n + blockIdx.y] = 1;", "assert((n / 256) <= 65535);"}},
      {"the block is built in", if_tried, {"merge-threads", shared + tree("threadIdx.x < d"), "assert(blockDim.x == "}},
      {"plain", if_tried, {"split-loop", sum + "atomicAdd(out, s / n);", "", "", small, few}},
      {"a bias", never, {"split-loop", sum + "atomicAdd(out, s + in[0]);", "", "", small, few}},
      {"a limit", never, {"split-loop", sum + "atomicAdd(out, fminf(s, n));", "", "", small, few}},
      {"plain", if_tried, {"wider-grid", "float s = 0;" + grid_sum, "", "", small, few}},
      {"each thread adds a bias", never, {"wider-grid", "float s = in[0];" + grid_sum, "", "", small, few}},
      {"plain", if_tried, {"swap-digits", digits + "out[r * 9 + c] = 1;"}},
      {"the flat index is tested again", never, {"swap-digits", digits + "if (i < in[0]) out[r * 9 + c] = 1;"}},
      {"it signals the host", never, {"weaker-ordering", flag + "flag.store(1);", "", atomic}},
      {"so does this", never, {"weaker-ordering", "__threadfence_system();\n  atomicAdd_system(out, 1);"}},
      {"this may", if_tried, {"weaker-ordering", flag + "flag.fetch_add(1);", "nothing watches", atomic}},
      {"the bound is real",
       never,
       {"warp-per-row", each + "const float r = in[0];\n  for (int j = 0; j <= r; ++j) out[i * n + j] = 1;"}},
  };
}

TEST(OtherLaunches, AreGuardedOrTheEditIsHeldBack) {
  std::vector<Hazard> hazards = memory_hazards();
  std::ranges::copy(thread_hazards(), std::back_inserter(hazards));
  std::vector<std::string> sources;
  for (const Hazard& hazard : hazards) {
    SCOPED_TRACE(hazard.why + ": " + hazard.code.edit + " on " + hazard.code.body);
    const std::vector<Change> changes = changes_of(hazard.code);
    EXPECT_EQ(changes.empty(), hazard.offered == Offered::never);
    for (const Change& change : changes) {
      EXPECT_EQ(change.effect == Effect::none, hazard.offered == Offered::surely) << change.source;
      EXPECT_THAT(change.source + change.assumes, HasSubstr(hazard.code.expected));
    }
    sources.push_back(changes.empty() ? file_of(hazard.code) : changes[0].source);
  }
  // All are compiled as one file, whose dynamic arrays must agree in type.
  std::erase_if(sources, [](const std::string& source) { return contains(source, "t[][32]"); });
  expect_all_compile(sources);
}

TEST(OtherLaunches, KeepARegisterCapWithinWhatTheBlockAllows) {
  std::string reason;
  const std::string kernel = "__global__ void __maxnreg__(32) k(float* p) { *p = 1; }\n";
  const auto changes_with = [&](const std::string& launch) {
    return changes_for(kernel + "void run(float* p, int n) { " + launch + " }", {"k"}, {"register-spill"}, reason);
  };
  EXPECT_THAT(changes_with("k<<<1, 512>>>(p);").back().description, HasSubstr("(128)"));
  EXPECT_EQ(changes_with("k<<<1, n>>>(p);").back().assumes, "no block has over 256 threads");
}

}  // namespace
}  // namespace krnopt::fix
