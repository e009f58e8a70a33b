// Constant memory serves one address a turn. A table that each lane indexes with its own data takes up to 32 turns
// for one load. Each thread here passes a byte through a substitution table four times.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kEntries = 256;
constexpr int kRounds = 4;

__constant__ uint32_t constant_table[kEntries];

template <class Table>
__device__ uint32_t substitute(uint32_t value, const Table& table) {
  for (int round = 0; round < kRounds; ++round) value = table[(value + round) % kEntries];
  return value;
}

__global__ void from_constant(const uint32_t* in, uint32_t* out) {
  out[thread_index()] = substitute(in[thread_index()], constant_table);
}

__global__ void from_global(const uint32_t* in, const uint32_t* __restrict__ table, uint32_t* out) {
  out[thread_index()] = substitute(in[thread_index()], table);
}

__global__ void from_shared(const uint32_t* in, const uint32_t* table, uint32_t* out) {
  static_assert(kEntries == kThreads, "each thread copies one entry");
  __shared__ uint32_t copy[kEntries];
  copy[threadIdx.x] = table[threadIdx.x];
  const uint32_t value = in[thread_index()];
  __syncthreads();
  out[thread_index()] = substitute(value, copy);
}

__global__ void reference(const uint32_t* in, const uint32_t* table, uint32_t* out) {
  const size_t i = thread_index();
  out[i] = table[(table[(table[(table[in[i] & 255] + 1) & 255] + 2) & 255] + 3) & 255];
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const uint32_t* in = e.input<uint32_t>("in", n, random_bits());
  const uint32_t* table = e.input<uint32_t>("table", kEntries, random_bits());
  const auto out = e.output<uint32_t>("out", n);
  e.prepare([=](cudaStream_t s) {
    cudaMemcpyToSymbolAsync(constant_table, table, kEntries * sizeof(uint32_t), 0, cudaMemcpyDeviceToDevice, s);
  });
  e.reference([=](cudaStream_t s) { reference<<<blocks, kThreads, 0, s>>>(in, table, out.expected); });
  e.work(8.0 * n);

  e.variant("constant", [=](cudaStream_t s) { from_constant<<<blocks, kThreads, 0, s>>>(in, out.data); });
  e.variant("global", [=](cudaStream_t s) { from_global<<<blocks, kThreads, 0, s>>>(in, table, out.data); });
  e.variant("shared", [=](cudaStream_t s) { from_shared<<<blocks, kThreads, 0, s>>>(in, table, out.data); });
}
