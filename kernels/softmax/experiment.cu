// Softmax along each row. The summary is the largest value so far and the sum of exponentials relative to it, so one
// pass finds both. The kernels are in krnopt/rows/kernels.cuh.
#include "krnopt/rows/rungs.cuh"

using namespace krnopt;

template <class T>
struct Softmax {
  using In = T;
  using Out = T;
  static constexpr bool kWeighted = false;
  const T* in;
  T* out;
  int rows, columns;

  // Logits are kept in powers of two, so that each exponential is one multiply-add and one ex2. The maximum starts
  // finite, or a run of masked values would give inf - inf.
  static constexpr float kLog2E = 1.442695041f;
  __device__ static float2 empty() { return {-3e38f, 0}; }

  template <int kCount>
  __device__ static float2 add(float2 summary, const float (&values)[kCount]) {
    float largest = values[0];
    for (const float value : values) largest = fmaxf(largest, value);
    largest = fmaxf(summary.x, largest * kLog2E);
    float sum = summary.y * power_of_two(summary.x - largest);
    for (const float value : values) sum += power_of_two(value * kLog2E - largest);
    return {largest, sum};
  }

  __device__ static float2 merge(float2 a, float2 b) {
    const float largest = fmaxf(a.x, b.x);
    return {largest, a.y * power_of_two(a.x - largest) + b.y * power_of_two(b.x - largest)};
  }

  __device__ float2 finish(float2 summary) const { return {summary.x, __fdividef(1, summary.y)}; }

  __device__ float map(float2 summary, float value) const {
    return power_of_two(value * kLog2E - summary.x) * summary.y;
  }

  __device__ static T absent() { return -INFINITY; }

  // The terms are the exponentials, relative to the thread's own largest value.
  template <int kCount>
  __device__ static float2 make_terms(const uint4 (&vectors)[kCount], float (&terms)[kCount][kEight]) {
    using Pair = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;
    const Pair* pairs = reinterpret_cast<const Pair*>(vectors);
    Pair top = pairs[0];
#pragma unroll
    for (int i = 1; i < 4 * kCount; ++i) top = __hmax2(top, pairs[i]);
    float2 summary{fmaxf(empty().x, fmaxf(top.x, top.y) * kLog2E), 0};
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      unpack_eight<T>(vectors[i], terms[i]);
      for (float& term : terms[i]) summary.y += term = power_of_two(term * kLog2E - summary.x);
    }
    return summary;
  }

  __device__ float factor_of_terms(float2 summary, float2 own) const {
    return power_of_two(own.x - summary.x) * summary.y;
  }

  // exp2f adds three instructions to keep results below 1e-38, which a softmax does not need.
  __device__ static float power_of_two(float x) {
    float result;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
  }
};

__global__ void reference_softmax(const Half* in, float* out, int columns) {
  const size_t start = size_t{blockIdx.x} * columns;
  double sum = 0;
  for (int column = threadIdx.x; column < columns; column += kWarpSize) sum += exp(double{float(in[start + column])});
  sum = lanes_sum(sum);
  for (int column = threadIdx.x; column < columns; column += kWarpSize)
    out[start + column] = exp(double{float(in[start + column])}) / sum;
}

KRNOPT_EXPERIMENT(e) {
  require_matrix(e);
  const int rows = e.shape(0), columns = e.shape(1);
  const Half* logits = e.input<Half>("logits", e.shape(0) * columns, lab::normal(0, 1.5));
  const auto shares = e.output<Half>("shares", e.shape(0) * columns);
  e.reference([=](cudaStream_t s) { reference_softmax<<<rows, kWarpSize, 0, s>>>(logits, shares.expected, columns); });
  declare_row_rungs(e, Softmax<Half>{logits, shares.data, rows, columns});
}
