// Each edit on code that it fits, and on near misses that it must leave alone.
#include <ranges>

#include "base/text.hpp"
#include "fix/compiles.hpp"
#include "fix/edit_case.hpp"
#include "fix/triton/configurations.hpp"
#include "hardware/names.hpp"
#include "support/support.hpp"

namespace krnopt::fix {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<EditCase> edit_cases() {
  const std::string each = std::string{kIndex} + "if (i >= n) return;\n  ";
  const std::string strided =
      "for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += gridDim.x * blockDim.x) ";
  const std::string tile = "__shared__ float t[32][32];\n  t[threadIdx.x][0] = 1;\n  __syncthreads();\n  ";
  const std::string table = "float t[8];\n  for (int c = 0; c < 8; ++c) t[c] = in[c] * 2;\n  ";
  const std::string tree =
      "__shared__ float s[256];\n  s[threadIdx.x] = in[threadIdx.x];\n  __syncthreads();\n  for (int d = blockDim.x / "
      "2; d > 0; d >>= 1) {\n"
      "    if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];\n    __syncthreads();\n  }\n  ";
  const std::string scan =
      "__shared__ float s[256];\n  for (int d = 1; d < 256; d *= 2) {\n    float v = threadIdx.x >= d ? s[threadIdx.x "
      "- d] : 0;\n"
      "    __syncthreads();\n    s[threadIdx.x] += v;\n    __syncthreads();\n  }";
  const std::string plane = each + "const int j = blockIdx.y * blockDim.y + threadIdx.y;\n  ";
  const std::string square = "k<<<dim3(n / 16, n / 32), dim3(16, 32)>>>(in, out, n);";
  const std::string half = "__device__ float half_of(float x) { return 0.5 * x; }";
  const std::string atomic = "#include <cuda/atomic>";
  const std::string counter = "cuda::atomic_ref<float> count{out[0]};\n  ";
  const std::string fp16 = "#include <cuda_fp16.h>\n__device__ __half* sums;";
  const std::string halves =
      "__shared__ __half a[16][16], b[16][16];\n  float sum = 0;\n  for (int d = 0; d < 16; ++d) ";
  const std::string product = "sum += (float)a[threadIdx.x / 16][d] * (float)b[d][threadIdx.x % 16];";
  const std::string first_thread = "if (threadIdx.x == 0) {\n    float sum = 0;\n    for (int j = 0; j < n; ++j) ";
  const std::string range =
      std::string{kIndex} + "const int first = i * n;\n  for (int j = first; j < first + n; ++j) ";
  const std::string by_constant = "out[blockIdx.x * kSide + threadIdx.x] = 1;";
  const protocol::Shape small{{64, 1, 1}, {64, 1, 1}};
  const std::string swapping = "__device__ float keep_max(float* p, float v) {\n  int seen = *(int*)p;\n  while (";
  const std::string swapped =
      ") seen = atomicCAS((int*)p, seen, __float_as_int(v));\n  return __int_as_float(seen);\n}";
  return {
      {"share-loop", each + "float s = 0;\n  for (int j = 0; j < n; ++j) s += in[j];\n  out[i] = s;",
       "reduce(s_lanes, s,"},
      {"share-loop", each + "float s = 0;\n  for (int j = 0; j < n; ++j) s += in[j] * in[i];\n  out[i] = s;", ""},
      {"share-loop",
       each + "int c = 0;\n  if (i > 5) c = 1;\n  float s = 0;\n  for (int j = 0; j < n; ++j) s += in[j + c];\n  "
              "out[i] = s;",
       ""},
      {"share-loop", each + "float s = in[i];\n  for (int j = 0; j < n; ++j) s = fmaxf(s, in[j]);\n  out[i] = s;", ""},
      {"interleave-range", range + "out[j] = in[j];", "first + n * (int)blockDim.x; j += blockDim.x"},
      {"interleave-range", range + "out[j] = in[j] * in[i];", ""},
      {"interleave-range", range + "out[j] = in[j - first];", ""},
      {"interleave-range", "float s = 0;\n  " + range + "s += in[j];\n  out[i] = s;", ""},
      {"block-width", "for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = 1;", ", 1024>>>"},
      {"block-width", "for (int j = threadIdx.x; j < n; j += 256) out[j] = 1;", ""},
      {"block-width", "for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = 1;\n  " + tree, ""},
      {"block-constant", by_constant, "assert(n % kSide == 0);", "const int kSide = 64;",
       "k<<<n / kSide, kSide>>>(in, out, n);", small},
      {"block-constant", by_constant, "", "const int kSide = 64;", "k<<<n / kSide, kSide>>>(in, out + kSide, n);",
       small},
      {"block-constant", by_constant, "", "const int kSide = 64;", "k<<<min(n / kSide, 9), kSide>>>(in, out, n);",
       small},
      {"block-constant", by_constant, "", "const int kSide = 64;\nfloat host[kSide];",
       "k<<<n / kSide, kSide>>>(in, out, n);", small},
      {"native-atomics", "keep_max(out, in[0]);", "atomicMax((int*)p", swapping + "v > __int_as_float(seen)" + swapped},
      {"native-atomics", "keep_max(out, in[0]);", "", swapping + "fabsf(v) > __int_as_float(seen)" + swapped},
      {"native-atomics", "out[1] = keep_max(out, in[0]);", "", swapping + "v > __int_as_float(seen)" + swapped},
      {"float-maths", "out[0] = SCALE * in[0];", "(float)SCALE", "#define SCALE (-2.5 * 3)"},
      {"tensor-cores", halves + product, "wmma::mma_sync", fp16},
      {"tensor-cores",
       replace_all(halves, "__half", "float") + "a[0][d] = b[d][0] = in[d];\n  for (int d = 0; d < 16; ++d) " + product,
       ""},
      {"tensor-cores", halves + "{\n    " + product + "\n    out[d] = sum;\n  }", "", fp16},
      {"tensor-cores", "if (threadIdx.x > n) return;\n  " + halves + product, "", fp16},
      {"binary-search", "int s = 0;\n  while (s < n && in[s] < out[0]) ++s;\n  out[1] = s;", "in[middle] < out[0]"},
      {"binary-search", "int s = 0;\n  while (in[s] < out[0]) ++s;\n  out[1] = s;", ""},
      {"binary-search", "int s = 0;\n  while (s < n && in[s] != out[0]) ++s;\n  out[1] = s;", ""},
      {"binary-search", "int s = 0;\n  while (s < n && in[s] < in[s + 1]) ++s;\n  out[1] = s;", ""},
      {"serial-scan", first_thread + "{\n      sum += in[j];\n      out[j] = sum;\n    }\n  }", "__shfl_up_sync"},
      {"serial-scan", first_thread + "{\n      sum += in[j] - sum;\n      out[j] = sum;\n    }\n  }", ""},
      {"serial-scan", first_thread + "{\n      sum += out[j];\n      out[j + 1] = sum;\n    }\n  }", ""},
      {"sort-threads", each + "for (int j = 0; j < in[i]; ++j) out[i] += j;", "thread_in_order_of<32>"},
      {"sort-threads", each + "for (int j = 0; j < n; ++j) out[i] += j;", ""},
      {"sort-threads", each + "for (int j = 0; j < in[i]; ++j) out[i] += __shfl_xor_sync(~0u, j, 1);", ""},
      {"merge-threads", tree + "out[0] = s[0];", "copy * 64"},
      {"merge-threads", "for (int j = threadIdx.x; j < n; j += 256) {\n    out[j] = 1;\n    __syncthreads();\n  }", ""},
      {"float-maths", "out[0] = 0.5 * exp(in[0]) * M_PI;", "0.5f * expf(in[0]) * (float)M_PI"},
      {"float-maths", "out[0] = half_of(in[0]);", "0.5f * x", half},
      {"float-maths", "out[0] = half_of(in[0]);", "", half + "\n__global__ void other(float* p) { *p = half_of(*p); }"},
      {"cheaper-maths", "out[0] = powf(in[0] + 1, 2);", "((in[0] + 1) * (in[0] + 1))"},
      {"cheaper-maths", "out[0] = in[1] / sqrtf(in[0]);", "in[1] * rsqrtf(in[0])"},
      {"cheaper-maths", "const float d = in[0];\n  for (int j = 0; j < n; ++j) out[j] = in[j] / d;",
       "in[j] * (1.0f / d)"},
      {"cheaper-maths", "out[0] = sinf(in[0]) * expf(in[1]);", "= sinf(in[0]) * __expf(in[1])"},
      {"cheaper-maths", "out[0] = sinf(in[0]);", "__sinf(in[0])"},
      {"cheaper-maths", "const double x = in[0];\n  out[0] = pow(x, -3);", "(1.0 / (x * x * x))"},
      {"cut-blocks",
       "out[blockIdx.x * blockDim.x + threadIdx.x] = 1;",
       "k<<<dim3(8, n % 32 == 0 ? n / 32 : 1), n % 32 == 0 ? 32 : n>>>",
       "",
       "k<<<8, n>>>(in, out, n);",
       {{8, 1, 1}, {256, 1, 1}}},
      {"cut-blocks", tile + "out[0] = t[0][0];", "", "", "k<<<8, 256>>>(in, out, n);", {{8, 1, 1}, {256, 1, 1}}},
      {"usual-arguments", "out[threadIdx.x % n] = 1;", "k_work(in, out, 512);"},
      {"usual-arguments", "out[threadIdx.x + n] = 1;", ""},
      {"cheaper-maths", "out[n / 2] = 1;", ""},
      {"pad-shared", tile + "out[0] = t[0][threadIdx.x];", "t[32][32 + 1]"},
      {"pad-shared", "__shared__ short t[64][64];\n  out[0] = t[threadIdx.x][0];", "t[64][64 + 2]"},
      {"pad-shared", tile + "out[0] = reinterpret_cast<float*>(t)[n];", ""},
      {"pad-shared", tile + "wmma::load_matrix_sync(part, &t[0][0], 32);", ""},
      {"pad-flat", "__shared__ float t[2];\n  out[0] = t[n];", ""},
      {"pad-shared", tile + "out[0] = reinterpret_cast<float4*>(&t[n][0])->x;", "t[32][32 + 4]"},
      {"swizzle-shared", tile + "out[0] = t[1][n + 1];", "t[1][(n + 1) ^ (1 % 32)]"},
      {"swizzle-shared", tile + "out[0] = *(&t[1][0] + 1);", ""},
      {"dynamic-shared", "__shared__ float t[9000];\n  for (int j = threadIdx.x; j < n; j += 256) t[j] = 1;",
       "256, 512 * sizeof(float)>>>"},
      {"dynamic-shared", "__shared__ float t[9000];\n  for (int j = threadIdx.x; j < n; j += 256) t[j + 1] = 1;", ""},
      {"stage-constants", each + "out[i] = t[(int)in[i]];", "staged_t[(int)in[i]]", "__constant__ float t[64];"},
      {"stage-constants", each + "out[i] = t[n];", "", "__constant__ float t[64];"},
      {"launch-bounds", "out[0] = 1;", "void __launch_bounds__(256, 4) k("},
      {"launch-bounds", "out[0] = 1;", "", "", "k<<<1, 256>>>(in, out, n), k<<<1, n>>>(in, out, n);"},
      {"unroll", "if (n > 0) for (int j = 0; j < n; ++j) out[j] = 1;", "if (n > 0) {\n#pragma unroll 4\n    for"},
      {"unroll-less", "\n#pragma unroll\n  for (int j = 0; j < 99; ++j) out[j] = 1;", "#pragma unroll 4\n"},
      {"unroll-less", "\n#pragma unroll\n  for (int j = 0; j < 4; ++j) out[j] = 1;", ""},
      {"restrict", "out[0] = in[0];", "float* __restrict__ out, int n) {\n  assert(out != in);"},
      {"restrict", "out[0] = in[0];", "", "", "k<<<1, 1>>>(out + 1, out, n);"},
      {"loads-in-flight", strided + "out[j] = in[j];", "#pragma unroll 8"},
      {"inline", "out[0] = f();", "__forceinline__ float f", "__device__ __noinline__ float f() { return 1; }"},
      {"direct-calls", "const auto f = all[n];\n  out[0] = f(in[0]);", "if (n == 0) return half_of(arguments...);",
       half + "\n__device__ float same(float x) { return x; }\nusing F = float (*)(float);\n__device__ F all[] = "
              "{half_of, same};"},
      {"recompute-table", table + "out[0] = t[n & 7];", "out[0] = (in[n & 7] * 2);"},
      {"recompute-table", table + "t[n] = 0;\n  out[0] = t[n & 7];", ""},
      {"recompute-table", table + "in += n;\n  out[0] = t[n & 7];", ""},
      {"array-to-shared", "int t[16] = {};\n  ++t[n];\n  out[0] = t[3];", "++t[n][threadIdx.x];"},
      {"register-sum", each + "for (int j = 0; j < n; ++j) out[i] += in[j];",
       "out_value += in[j];\n  out[i] = out_value;"},
      {"register-sum", each + "for (int j = 0; j < n; ++j) out[i] += out[j];", ""},
      {"accumulators", "float s = 0;\n  for (int j = 0; j < n; ++j) s += in[j];\n  out[0] = s;",
       "s += s_1 + s_2 + s_3;"},
      {"accumulators", "float s = 0;\n  for (int j = 0; j < n; ++j) {\n    s += in[j];\n    out[j] = s;\n  }", ""},
      {"vectorise", each + "out[i] = in[n + i];", "Pack<float, 4>::fits(&in[n + first])"},
      {"vectorise", each + "out[i] = in[i];", "k<<<dim3((n / 256 + 3) / 4, 2), 256>>>"},
      {"vectorise", kIndex + std::string{"out[i] = in[i];"}, "assert((n / 256) % 4 == 0);"},
      {"vectorise", strided + "out[j] = in[j];", "j < first + 4 && j < n"},
      {"vectorise", each + "out[i] = out[i + 1];", ""},
      {"vectorise", each + "out[i] = threadIdx.x;", ""},
      {"vectorise", each + "out[i] = in[i];", "", "", "auto* pointer = k;"},
      {"pair-atomics", strided + "atomicAdd(&sums[j], in[j]);", "__half2(in[j], in[j + 1])", fp16},
      {"pair-atomics", strided + "atomicAdd(&sums[2 * j], in[j]);", "", fp16},
      {"combine-atomics", each + "atomicAdd(out, in[i]);", "if (i < n) {"},
      {"private-bins", strided + "atomicAdd(&out[(int)in[j]], 1);", "atomicAdd(&block_out[(int)in[j]], 1);"},
      {"combine-atomics", strided + "atomicAdd(out, in[j]);", "own_total += in[j];"},
      {"combine-atomics", each + "const float old = atomicAdd(out, in[i]);", ""},
      {"weaker-ordering", counter + "count.fetch_add(1);", "fetch_add(1, cuda::memory_order_relaxed)", atomic},
      {"weaker-ordering", counter + "out[1] = 2;\n  count.fetch_add(1);", "", atomic},
      {"weaker-ordering", "out[0] = 1;\n  __threadfence_system();\n  out[1] = 1;", ""},
      {"weaker-ordering", "atomicAdd(out, 1);\n  __threadfence();\n  atomicAdd(out + 1, 1);", ""},
      {"shuffle-reduction", tree + "out[0] = s[0];", "__shfl_down_sync"},
      {"shuffle-reduction", tree + "out[0] = s[1];", ""},
      {"swap-axes", "out[threadIdx.x * n + threadIdx.y] = blockIdx.y;", "<<<dim3(2, n / 256), dim3(1, 256)>>>"},
      {"transpose-tile", plane + "out[i * n + j] = in[j * n + i];", "out[i * n + j] = tile[threadIdx.x][tile_row];", "",
       square},
      {"transpose-tile", plane + "out[i * n + j] = in[j * n + i];", "dim3 block(32, 8);", "",
       "dim3 block(32, 32);\n  k<<<dim3(n / 32, n / 32), block>>>(in, out, n);"},
      {"transpose-tile", plane + "out[j * n + i] = in[j * n + i];", "", "", square},
      {"transpose-tile", plane + "out[i * n + j] += in[j * n + i];", "", "", square},
      {"swap-axes", "out[threadIdx.y] = elsewhere();", "", "__device__ float elsewhere();"},
      {"group-branches", each + "if (i % 2) out[i] = 1;", "blockIdx.x * blockDim.x + slot"},
      {"group-branches", each + "if (i % 2) out[i] = __shfl_sync(~0u, 1, 0);", ""},
      {"warp-per-row", each + "float s = 0;\n  for (int j = 0; j < n; ++j) s += in[i * n + j];\n  out[i] = s;",
       "if (lane == 0) out[i] = s;"},
      {"warp-per-row", each + "float s = 1;\n  for (int j = 0; j < n; ++j) s += in[i * n + j];\n  out[i] = s;",
       "if (lane != 0) s = 0;"},
      {"warp-per-row", each + "int j;\n  for (j = 0; j < n; j++) out[i * n + j] = 1;",
       "for (j = lane; j < n; j += 32)"},
      {"warp-per-row", each + "int j;\n  for (j = 0; j < n; j++) out[i * n + j] = 1;\n  out[i] = j;", ""},
      {"warp-per-row", each + "for (int j = 1; j < n; ++j) out[i * n + j] += out[i * n + j - 1];", ""},
      {"wider-grid",
       strided + "out[j] = 1;",
       "k<<<512, 256>>>",
       "",
       "k<<<4, 256>>>(in, out, n);",
       {{4, 1, 1}, {256, 1, 1}}},
      {"wider-grid",
       strided + "out[j] = 1;\n  out[blockIdx.x] = 0;",
       "",
       "",
       "k<<<4, 256>>>(in, out, n);",
       {{4, 1, 1}, {256, 1, 1}}},
      {"block-size",
       each + "out[i] = 1;",
       "k<<<(n + 7) / 8, 256>>>",
       "",
       "k<<<n, 32>>>(in, out, n);",
       {{999, 1, 1}, {32, 1, 1}}},
      {"block-size",
       kIndex + std::string{"out[i] = 1;"},
       "",
       "",
       "k<<<n, 32>>>(in, out, n);",
       {{999, 1, 1}, {32, 1, 1}}},
      {"grid-loop", "const int row = blockIdx.x;\n  if (row >= n) return;\n  out[row] = 1;",
       "row < n; row += gridDim.x"},
      {"grid-loop", "const int row = blockIdx.x;\n  out[row] = 1;", ""},
      {"grid-loop", "float s = 0;\n  " + each + "s += in[i];\n  out[i] = s;", "for (unsigned block = blockIdx.x;;"},
      {"grid-loop", "if (n - blockIdx.x >= 5) return;\n  out[blockIdx.x] = 1;", ""},
      {"vectorise", "for (int j = threadIdx.x; j < n; j += 256) out[j] = in[j];\n  out[threadIdx.x] *= 2;", ""},
      {"warp-per-row", each + "for (int j = 0; j < n; ++j) {\n    const int to = in[j];\n    out[to] += 1;\n  }", ""},
      {"warp-per-row", each + "float s = 0;\n  for (int j = 0; j < n; ++j) step(s);\n  out[i] = s;", "",
       "__device__ void step(float& s) { s = s * s + 1; }"},
      {"serial-to-warp", "if (threadIdx.x == 0) for (int j = 1; j < n; ++j) out[j] += out[j - 1];", ""},
      {"shuffle-reduction", tree + "out[threadIdx.x] = s[threadIdx.x];", ""},
      {"shuffle-scan", replace_all(scan, "+=", "*="), "running *= below"},
      {"shuffle-scan", replace_all(scan, "+= v", "+= v * d"), ""},
      {"shuffle-scan", scan, "__shfl_up_sync"},
      {"interleave", "for (int j = 0; j < 8; ++j) out[threadIdx.x * 8 + j] = j;", ""},
      {"interleave", "if (threadIdx.x >= n) return;\n  for (int j = 0; j < 8; ++j) out[threadIdx.x * 8 + j] = 1;", ""},
      {"swap-digits", each + "out[i % n * n + i / n] = in[i];", ""},
      {"coarsen", each + "for (int j = 0; j < in[i]; ++j) out[i] += in[j];", ""},
      {"polynomial", "float p = 0;\n  for (int j = 0; j < n; ++j) p = p * in[j] + 1;\n  out[0] = p;", ""},
      {"integer-division", each + "for (int j = 1; j < 9; ++j) out[i / j] = in[j] / n;", ""},
      {"pad-flat", "__shared__ float t[64];\n  out[0] = ((float2*)t)[threadIdx.x].x;", ""},
      {"static-table", "const float t[2] = {in[0], 1};\n  out[0] = t[n];", ""},
      {"unroll-array", "float t[8] = {};\n  for (int j = 0; j < n; ++j) t[(int)in[j]] = 1;\n  out[0] = t[0];", ""},
      {"register-sum", kIndex + std::string{"for (int j = 0; j < 9; ++j) if (i < n) out[i] += in[j];"}, ""},
      {"native-atomics",
       "int old = 0;\n  do old = atomicCAS((int*)out, old, __float_as_int(__int_as_float(old) * 2));\n  while (old);",
       ""},
      {"stack-blocks", "__syncthreads();\n  out[blockIdx.x] = 1;", "", "", "k<<<n, 32>>>(in, out, n);"},
      {"split-loop",
       "float s = 0;\n  for (int j = 0; j < n; ++j) s += in[j];\n  out[threadIdx.x] = s;",
       "",
       "",
       "k<<<1, 32>>>(in, out, n);",
       {{1, 1, 1}, {32, 1, 1}}},
      {"weaker-ordering", "atomicAdd_system(out, 1);\n  out[1] = atomicAdd(out, 1);", "  atomicAdd(out, 1);",
       "namespace app {\nint main() { return 0; }\n}"},
      {"weaker-ordering", "atomicAdd_system(out, 1);\n  out[1] = atomicAdd(out, 1);", "",
       "int main() {\n  float* p;\n  cudaMallocManaged(&p, 4);\n}"},
  };
}

TEST(Edits, FitOrDecline) {
  for (const EditCase& one : edit_cases()) {
    std::vector<std::string> sources;
    for (const Change& change : changes_of(one)) sources.push_back(change.source);
    if (one.expected.empty()) {
      EXPECT_THAT(sources, IsEmpty()) << one.edit << " must decline " << one.body;
    } else {
      EXPECT_THAT(sources, Contains(HasSubstr(one.expected))) << one.edit;
    }
  }
}

TEST(Edits, GiveCodeThatCompiles) {
  std::vector<std::string> sources;
  for (const EditCase& one : edit_cases()) {
    for (const Change& change : changes_of(one) | std::views::take(2)) sources.push_back(change.source);
  }
  expect_all_compile(sources);
}

TEST(Edits, AStructureBecomesAGridConstant) {
  std::string reason;
  const auto changes =
      changes_for("__global__ void k(Table table, int n) { use(table); }", {"k"}, {"local-array"}, reason);
  EXPECT_THAT(changes.at(0).source, HasSubstr("(const __grid_constant__ Table table, int n)"));
}

TEST(Edits, TakeTheUsualValueFromTheRunUnlessTheHostVariesIt) {
  const auto changes_with = [](const std::string& call) {
    std::string reason;
    const std::string source = file_of({"", "out[0] = in[threadIdx.x % n];", "", "", "k<<<1, 32>>>(in, out, n);"}) +
                               "int main(int count, char** words) { " + call + " }";
    std::string all;
    for (const Change& change : changes_for(source, {.name = "k", .arguments = {{}, {}, 7}}, {"slow-math"}, reason))
      all += change.description;
    return all;
  };
  EXPECT_THAT(changes_with("const int n = atoi(words[1]); run(0, 0, n);"), HasSubstr("n == 7"));
  EXPECT_THAT(changes_with("for (int n = 1; n < count; ++n) run(0, 0, n);"), ::testing::Not(HasSubstr("n == 7")));
}

TEST(Edits, ReachAKernelUnderItsPathForTheUsualArguments) {
  const EditCase one{"usual-arguments", kIndex + std::string{"if (i < 999) out[i] = in[i] + i % n;"}};
  Tree general{changes_of(one).at(0).general_source};
  std::string reason;
  EXPECT_THAT(
      propose_under_usual_path(find_kernel(general, {"k", kShape}, reason).value(), {"narrow-access"}).at(0).source,
      ::testing::AllOf(HasSubstr("in_pack"), HasSubstr("if (n == 512)")));
}

TEST(Edits, ReadALoopInAMacroButLeaveItAsItIs) {
  const auto changes = [](const std::string& edit) {
    return changes_of({edit, "ALL(j, n) { out[j] = in[j]; }", "",
                       "#define ALL(i, n) for (int i = threadIdx.x; i < (n); i += blockDim.x)"});
  };
  EXPECT_THAT(changes("block-width").at(0).source,
              ::testing::AllOf(HasSubstr("ALL(j, n) {"), HasSubstr("#define ALL(i, n) for")));
  EXPECT_THAT(changes("vectorise"), IsEmpty());
}

TEST(Edits, LeaveAConstantThatOtherFilesMaySee) {
  const std::string source = file_of(
      {"", "out[blockIdx.x * kSide + threadIdx.x] = 1;", "", "const int kSide = 64;", "k<<<64, kSide>>>(in, out, n);"});
  const auto raises_in = [&](const char* file) {
    Setting setting = Sources{file, "k"}.setting("k", {}, {}, source);
    setting.shape = {{64, 1, 1}, {64, 1, 1}};
    setting.is_declared_elsewhere = false;
    std::string reason;
    return std::ranges::count(changes_for(source, setting, {"small-block"}, reason), "block-constant", &Change::edit) >
           0;
  };
  EXPECT_TRUE(raises_in("k.cu"));
  EXPECT_FALSE(raises_in("k.cuh"));
}

TEST(Edits, KnowHowManyMultiprocessorsToFill) {
  EXPECT_EQ(Sources("k.cu", "k").setting("k", {}, hardware::named_target("h100"), "").multiprocessors, 132);
}

TEST(Edits, KnowTypesThatAHeaderNames) {
  std::string reason;
  const std::string source = "__global__ void k(real* p) { p[0] = sin(p[1]); }";
  const auto changes_with = [&](const char* symbol) {
    return changes_for(source, Sources("k.cu", "k").setting(symbol, {}, {}, source), {"slow-math"}, reason);
  };
  EXPECT_THAT(changes_with("_Z1kPf").at(0).source, HasSubstr("__sinf"));
  EXPECT_EQ(changes_with("_Z1kPf").at(0).assumes, "real stays float");
  EXPECT_THAT(changes_with("_Z1kPd"), IsEmpty());
}

TEST(Edits, KeepATemplateInItsOwnType) {
  std::string reason;
  const std::string source = "template <class T>\n__global__ void k(T* p) { p[0] = 0.5 * exp(p[1] * M_PI) + T(1.5); }";
  const auto changes_with = [&](const char* type) {
    return changes_for(source, {.name = "k", .parameter_types = {type}}, {"fp64-leak"}, reason);
  };
  EXPECT_THAT(changes_with("float").at(0).source, HasSubstr("T(0.5) * exp(p[1] * (T)M_PI) + T(1.5);"));
  EXPECT_THAT(changes_with("double"), IsEmpty());
}

TEST(Edits, ChangeTheLaunchAsTheyChangeItsText) {
  const Change change = changes_of({"vectorise", kIndex + std::string{"if (i < n) out[i] = in[i];"}}).at(0);
  EXPECT_EQ(change.reshape({{9, 2, 1}, {256, 1, 1}}), (protocol::Shape{{3, 2, 1}, {256, 1, 1}}));
}

TEST(Edits, DeclineCodeThatTheyCannotSee) {
  for (const auto& [source, cause] :
       {std::pair{"#define ID threadIdx.x\n__global__ void k(float* p) { atomicAdd(p, ID); }", "macro ID"},
        {"__global__ void k(float* p) { p[0] *= 0.5 +; }", "does not parse"},
        {"__global__ void k(float* p) {\n#if A\np[0] *= 0.5;\n#endif\n}", "#if"},
        {"__global__ void k(float* p) {}\n__global__ void k(int* p) {}", "several"}}) {
    std::string reason;
    EXPECT_THAT(changes_for(source, {"k"}, answered_rules(), reason), IsEmpty());
    EXPECT_THAT(reason, HasSubstr(cause));
  }
}

TEST(Edits, StillChangeALineBesideAMacro) {
  std::string reason;
  const auto changes = changes_for("#define ID threadIdx.x\n__global__ void k(float* p) { p[ID] *= 0.5; }", {"k"},
                                   {"fp64-leak"}, reason);
  EXPECT_THAT(changes.at(0).source, HasSubstr("p[ID] *= 0.5f;"));
}

TEST(Edits, AlignAStructureUnlessAnotherHoldsIt) {
  std::string reason;
  const std::string source = "struct Point { float x, y, z, w; };\n__global__ void k(Point* p) { p[0] = p[1]; }\n";
  EXPECT_THAT(changes_for(source, {"k"}, {"narrow-access"}, reason).at(0).source,
              HasSubstr("struct alignas(16) Point"));
  EXPECT_THAT(changes_for(source + "struct Ray { int id; Point from; };", {"k"}, {"narrow-access"}, reason), IsEmpty());
}

TEST(Edits, RaiseARegisterCap) {
  std::string reason;
  const auto changes =
      changes_for("__global__ void __maxnreg__(32) k(float* p) { *p = 1; }", {"k"}, {"register-spill"}, reason);
  EXPECT_THAT(changes.at(0).source, HasSubstr("void __maxnreg__(64) k("));
}

TEST(Edits, OfferOnlyRegisterCapsThatBind) {
  std::string reason;
  const auto bounds_at = [&](double registers) {
    std::string all;
    const Setting setting{.name = "k", .registers = registers};
    for (const Change& change : changes_for(file_of({"", "out[0] = 1;"}), setting, {"register-spill"}, reason))
      all += change.description;
    return all;
  };
  EXPECT_THAT(bounds_at(168), HasSubstr("(256, 2)"));
  EXPECT_THAT(bounds_at(48), ::testing::AllOf(HasSubstr("(256, 8)"), ::testing::Not(HasSubstr("(256, 4)"))));
}

TEST(Edits, KeepTheFilesOwnLineEndsAndIndentation) {
  std::string reason;
  const std::string source = "\xEF\xBB\xBF__global__ void k(const float* a, float* b) {\r\n\t*b = *a;\r\n}\r\n";
  EXPECT_EQ(
      changes_for(source, {"k"}, {"redundant-traffic"}, reason).at(0).source,
      "\xEF\xBB\xBF#include <cassert>\r\n__global__ void k(const float* __restrict__ a, float* __restrict__ b) {\r\n"
      "\tassert(b != a);\r\n\t*b = *a;\r\n}\r\n");
}

TEST(Variants, AnswerTheFindingsOrElseAreAllTried) {
  const TempDir folder;
  const fs::path file = testing::write_file(folder / "k.cu", file_of({"", "out[0] = 0.5 * in[0];"}));
  trial::Trial trial{.launch = {.symbol = "_Z1kPKfPfi", .shape = kShape}};
  const auto names = [&] {
    std::vector<std::string> all;
    for (const trial::Candidate& variant : variants_for(trial, file)) all.push_back(variant.name);
    return all;
  };
  EXPECT_THAT(names(),
              ::testing::IsSupersetOf({"use __launch_bounds__(256, 2)", "-maxrregcount=64", "--use_fast_math"}));
  trial.findings = {{.rule = "double-in-float-kernel", .severity = Severity::warning, .same_as = {"fp64-leak"}}};
  EXPECT_THAT(names(), ::testing::ElementsAre("use float literals and functions", "--use_fast_math"));
  EXPECT_THAT(variants_for(trial, file)[0].patch, HasSubstr("+  out[0] = 0.5f * in[0];"));
}

TEST(Edits, AreJoinedToRulesThatExist) {
  std::set<std::string> joined;
  const advise::Judge judge;
  for (const std::string& rule : answered_rules()) {
    EXPECT_GT(std::ranges::count(judge.rules(), rule, &rules::Rule::id), 0) << rule;
    std::ranges::copy(edits_answering(rule), std::inserter(joined, joined.end()));
  }
  std::vector<std::string> names = edit_names();
  names.emplace_back(kTritonConfiguration);
  EXPECT_THAT(joined, ::testing::UnorderedElementsAreArray(names));
}

TEST(Edits, AnswerTheRuleAndNotItsCategory) {
  EXPECT_TRUE(answers("launch-bounds", {.rule = "register-occupancy", .category = "low-occupancy"}));
  EXPECT_FALSE(answers("launch-bounds", {.rule = "small-block", .category = "low-occupancy"}));
  EXPECT_TRUE(answers("float-maths", {.rule = "a-users-own", .same_as = {"fp64-leak"}}));
}

}  // namespace
}  // namespace krnopt::fix
