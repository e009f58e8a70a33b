// RMSNorm: each row is divided by its root mean square, and each column multiplied by its weight. With fp8=1 the result
// is also scaled and stored as E4M3, which saves the quantising kernel that would follow. The kernels are in
// krnopt/rows/kernels.cuh.
#include "krnopt/rows/rungs.cuh"

using namespace krnopt;

constexpr float kEpsilon = 1e-5f;

template <class T, class Stored>
struct RmsNorm {
  using In = T;
  using Out = Stored;
  static constexpr bool kWeighted = true;
  const T* in;
  const T* weights;
  Stored* out;
  int rows, columns;
  float scale;

  // The summary's x is the sum of squares. A layer norm would keep the plain sum in y.
  __device__ static float2 empty() { return {}; }
  __device__ static T absent() { return 0.0f; }

  template <int kCount>
  __device__ static float2 add(float2 summary, const float (&values)[kCount]) {
    for (const float value : values) summary.x += value * value;
    return summary;
  }

  __device__ static float2 merge(float2 a, float2 b) { return {a.x + b.x, 0}; }
  __device__ float2 finish(float2 summary) const {
    return {scale * rsqrtf(__fdividef(summary.x, columns) + kEpsilon), 0};
  }

  __device__ float map(float2 summary, float value) const { return value * summary.x; }

  // The terms are the values themselves.
  template <int kCount>
  __device__ static float2 make_terms(const uint4 (&vectors)[kCount], float (&terms)[kCount][kEight]) {
    float2 summary = empty();
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      unpack_eight<T>(vectors[i], terms[i]);
      summary = add(summary, terms[i]);
    }
    return summary;
  }

  __device__ float factor_of_terms(float2 summary, float2 /*own*/) const { return summary.x; }
};

__global__ void reference_norm(const Half* in, const Half* weights, float* out, int columns, float scale) {
  const size_t start = size_t{blockIdx.x} * columns;
  double squares = 0;
  for (int column = threadIdx.x; column < columns; column += kWarpSize)
    squares += pow(double{float(in[start + column])}, 2);
  const double size = sqrt(lanes_sum(squares) / columns + kEpsilon);
  for (int column = threadIdx.x; column < columns; column += kWarpSize) {
    out[start + column] = scale * float(in[start + column]) * float(weights[column]) / size;
  }
}

// Rows of like size would hide a kernel that used another row's summary.
__global__ void vary_rows(Half* in, int columns) {
  Half* row = in + size_t{blockIdx.x} * columns;
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    row[column] = float(row[column]) * (1 + blockIdx.x % 7);
}

template <class Stored>
static void declare_norm(lab::Experiment e, float scale) {
  const int rows = e.shape(0), columns = e.shape(1);
  Half* x = e.input<Half>("x", e.shape(0) * columns, lab::normal(0, 1));
  const Half* weights = e.input<Half>("weights", columns, lab::uniform(0.5, 1.5));
  const auto y = e.output<Stored>("y", e.shape(0) * columns);
  e.prepare([=](cudaStream_t s) { vary_rows<<<rows, kRowThreads, 0, s>>>(x, columns); });
  e.reference(
      [=](cudaStream_t s) { reference_norm<<<rows, kWarpSize, 0, s>>>(x, weights, y.expected, columns, scale); });
  declare_row_rungs(e, RmsNorm<Half, Stored>{x, weights, y.data, rows, columns, scale});
}

KRNOPT_EXPERIMENT(e) {
  require_matrix(e);
  // E4M3 ends at 448, and the largest of these results is under 10.
  e.parameter("fp8") != 0 ? declare_norm<__nv_fp8_e4m3>(e, 32) : declare_norm<Half>(e, 1);
}
