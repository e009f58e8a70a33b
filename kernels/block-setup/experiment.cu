// Work that does not depend on a thread's own item should be done as seldom as it can be: once for a block, and then by
// as few blocks as fill the GPU. Each item is looked up in a table, and divided by the table's sum.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kEntries = 2048;
constexpr int kBlocksPerSm = 8;

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
  return value;
}

template <class Sum>
__global__ void by_each_thread(const uint32_t* in, const float* __restrict__ table, float* out) {
  Sum total = 0;
  for (int i = 0; i < kEntries; ++i) total += table[i];
  out[thread_index()] = table[in[thread_index()]] / total;
}

__global__ void by_each_block(const uint32_t* in, const float* __restrict__ table, float* out, size_t n) {
  constexpr int kWarps = kThreads / 32;
  __shared__ float staged[kEntries];
  __shared__ float partial[kWarps];
  float mine = 0;
  for (int i = threadIdx.x; i < kEntries; i += kThreads) mine += staged[i] = table[i];
  mine = warp_sum(mine);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = mine;
  __syncthreads();
  const float scale = 1 / warp_sum(threadIdx.x % 32 < kWarps ? partial[threadIdx.x % 32] : 0);
#pragma unroll 4
  for (size_t i = thread_index(); i < n; i += size_t{gridDim.x} * kThreads) out[i] = staged[in[i]] * scale;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const uint32_t* in = e.input<uint32_t>("in", n, integers(0, kEntries - 1));
  const float* table = e.input<float>("table", kEntries, uniform(0, 1));
  const auto out = e.output<float>("out", n, 1e-4);
  const auto with_blocks = [=](unsigned grid) {
    return [=](cudaStream_t s) { by_each_block<<<grid, kThreads, 0, s>>>(in, table, out.data, n); };
  };
  e.reference([=](cudaStream_t s) { by_each_thread<double><<<blocks, kThreads, 0, s>>>(in, table, out.expected); });
  e.work(8.0 * n);

  e.variant("each-thread",
            [=](cudaStream_t s) { by_each_thread<float><<<blocks, kThreads, 0, s>>>(in, table, out.data); });
  e.variant("each-block", with_blocks(blocks));
  e.variant("few-blocks", with_blocks(kBlocksPerSm * e.multiprocessors()));
}
