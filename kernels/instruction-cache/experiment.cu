// Warps that run different stretches of long, straight code evict each other's instructions. Each warp here takes one
// of six recurrences. Unrolled fully they overflow the instruction caches; as loops they all fit.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kSteps = 1024;
constexpr int kKinds = 6;

__device__ uint32_t kind_of_warp() { return (static_cast<uint32_t>(thread_index() / 32) * 2654435761u >> 16) % kKinds; }

template <int kKind, int kUnroll>
__device__ __forceinline__ uint32_t stir(uint32_t x, uint32_t kind) {
  if constexpr (kKind + 1 < kKinds) {
    if (kind != kKind) return stir<kKind + 1, kUnroll>(x, kind);
  }
  uint32_t y = kKind;
#pragma unroll kUnroll
  for (int step = 0; step < kSteps; ++step) {
    x = x * (2 * kKind + 5) + y;
    y = __funnelshift_l(y, y, kKind + 3) ^ x;
    x = x * 9 + y;
  }
  return x;
}

template <int kUnroll>
__global__ void stir_all(const uint32_t* in, uint32_t* out) {
  out[thread_index()] = stir<0, kUnroll>(in[thread_index()], kind_of_warp());
}

__global__ void reference(const uint32_t* in, uint32_t* out) {
  const uint32_t kind = kind_of_warp();
  uint32_t x = in[thread_index()], y = kind;
  for (int step = 0; step < kSteps; ++step) {
    x = x * (2 * kind + 5) + y;
    y = (y << (kind + 3) | y >> (29 - kind)) ^ x;
    x = x * 9 + y;
  }
  out[thread_index()] = x;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const uint32_t* in = e.input<uint32_t>("in", n, random_bits());
  const auto out = e.output<uint32_t>("out", n);
  e.reference([=](cudaStream_t s) { reference<<<blocks, kThreads, 0, s>>>(in, out.expected); });
  e.work(8.0 * n);

  e.variant("unrolled", [=](cudaStream_t s) { stir_all<kSteps><<<blocks, kThreads, 0, s>>>(in, out.data); });
  e.variant("rolled", [=](cudaStream_t s) { stir_all<16><<<blocks, kThreads, 0, s>>>(in, out.data); });
}
