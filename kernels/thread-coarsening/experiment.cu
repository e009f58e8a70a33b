// What every thread repeats, here the reading of a shared table, is paid once for each thread. A thread that takes
// several points holds them in registers, and uses each value that it reads for all of them.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kDirections = 512;
constexpr int kMostPoints = 8;

template <int kPoints>
__global__ void support(const float* points, const float* directions, float* out) {
  __shared__ float table[2 * kDirections];
  for (int i = threadIdx.x; i < 2 * kDirections; i += kThreads) table[i] = directions[i];
  __syncthreads();
  const size_t threads = size_t{gridDim.x} * kThreads;
  float2 point[kPoints];
  float best[kPoints] = {};
  for (int j = 0; j < kPoints; ++j) point[j] = reinterpret_cast<const float2*>(points)[thread_index() + j * threads];
#pragma unroll 1
  for (int d = 0; d < kDirections; ++d) {
    const float x = table[d], y = table[kDirections + d];
    for (int j = 0; j < kPoints; ++j) best[j] = fmaxf(best[j], point[j].x * x + point[j].y * y);
  }
  for (int j = 0; j < kPoints; ++j) out[thread_index() + j * threads] = best[j];
}

__global__ void reference(const float* points, const float* directions, float* out) {
  const double x = points[2 * thread_index()], y = points[2 * thread_index() + 1];
  double best = 0;
  for (int d = 0; d < kDirections; ++d) best = fmax(best, x * directions[d] + y * directions[kDirections + d]);
  out[thread_index()] = static_cast<float>(best);
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % (kMostPoints * kThreads) == 0, "the count must be a multiple of 2048");
  const unsigned blocks = blocks_for(n, kThreads);
  const float* points = e.input<float>("points", 2 * n);
  const float* directions = e.input<float>("directions", 2 * kDirections);
  const auto out = e.output<float>("out", n);
  e.reference([=](cudaStream_t s) { reference<<<blocks, kThreads, 0, s>>>(points, directions, out.expected); });
  e.work(12.0 * n, 3.0 * kDirections * n);

  const auto run = [=](auto* kernel, unsigned each) {
    return [=](cudaStream_t s) { kernel<<<blocks / each, kThreads, 0, s>>>(points, directions, out.data); };
  };
  e.variant("one", run(support<1>, 1));
  e.variant("four", run(support<4>, 4));
  e.variant("eight", run(support<kMostPoints>, kMostPoints));
}
