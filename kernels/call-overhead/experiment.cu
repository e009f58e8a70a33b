// A call that is not inlined costs a branch each way and moves of its arguments, and nothing is scheduled across it.
// Each thread here applies a function of two instructions 128 times.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kSteps = 128;

using Step = float (*)(float);

__device__ __forceinline__ float damp(float v) { return fminf(0.75f * v + 0.125f, 0.4f); }
__device__ __noinline__ float damp_out_of_line(float v) { return damp(v); }
__device__ float negate(float v) { return -v; }
__device__ Step steps[] = {damp, negate};

template <class Function>
__device__ float iterate(float v, Function step) {
  float sum = 0;
#pragma unroll 16
  for (int i = 0; i < kSteps; ++i) sum += v = step(v);
  return sum;
}

__global__ void by_pointer(const float* in, float* out, int which) {
  out[thread_index()] = iterate(in[thread_index()], steps[which]);
}

__global__ void by_call(const float* in, float* out) {
  out[thread_index()] = iterate(in[thread_index()], [](float v) { return damp_out_of_line(v); });
}

__global__ void inlined(const float* in, float* out) {
  out[thread_index()] = iterate(in[thread_index()], [](float v) { return damp(v); });
}

__global__ void reference(const float* in, float* out) {
  double v = in[thread_index()], sum = 0;
  for (int i = 0; i < kSteps; ++i) sum += v = fmin(0.75 * v + 0.125, 0.4);
  out[thread_index()] = static_cast<float>(sum);
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const float* in = e.input<float>("in", n);
  const auto out = e.output<float>("out", n, 1e-5);
  e.reference([=](cudaStream_t s) { reference<<<blocks, kThreads, 0, s>>>(in, out.expected); });
  e.work(8.0 * n, 3.0 * kSteps * n);

  e.variant("pointer", [=](cudaStream_t s) { by_pointer<<<blocks, kThreads, 0, s>>>(in, out.data, 0); });
  e.variant("direct", [=](cudaStream_t s) { by_call<<<blocks, kThreads, 0, s>>>(in, out.data); });
  e.variant("inlined", [=](cudaStream_t s) { inlined<<<blocks, kThreads, 0, s>>>(in, out.data); });
}
