// Registers have no addresses, so an array with a run-time index lives in local memory, though nothing has spilled.
// Lanes that pick different slots then touch different cache lines. Each thread here sums its values by label.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kSlots = 16;
constexpr int kItems = 128;
constexpr int kThreads = 256;

struct Problem {
  const uint8_t* labels;  // [kItems][n], like the values.
  const float* values;
  size_t n;
};

__global__ void indexed(Problem p, float* out) {
  float sums[kSlots] = {};
  for (size_t item = 0, at = thread_index(); item < kItems; ++item, at += p.n) sums[p.labels[at]] += p.values[at];
  for (int slot = 0; slot < kSlots; ++slot) out[slot * p.n + thread_index()] = sums[slot];
}

// The work grows with the table. Past a few dozen slots, use shared memory.
__global__ void unrolled(Problem p, float* out) {
  float sums[kSlots] = {};
  for (size_t item = 0, at = thread_index(); item < kItems; ++item, at += p.n) {
    const int label = p.labels[at];
    const float value = p.values[at];
#pragma unroll
    for (int slot = 0; slot < kSlots; ++slot) sums[slot] += slot == label ? value : 0.0f;
  }
  for (int slot = 0; slot < kSlots; ++slot) out[slot * p.n + thread_index()] = sums[slot];
}

// With the thread as the last index, each lane keeps to its own bank whatever slot it picks.
__global__ void in_shared(Problem p, float* out) {
  __shared__ float sums[kSlots][kThreads];
  for (int slot = 0; slot < kSlots; ++slot) sums[slot][threadIdx.x] = 0;
  for (size_t item = 0, at = thread_index(); item < kItems; ++item, at += p.n) {
    sums[p.labels[at]][threadIdx.x] += p.values[at];
  }
  for (int slot = 0; slot < kSlots; ++slot) out[slot * p.n + thread_index()] = sums[slot][threadIdx.x];
}

__global__ void reference(Problem p, float* out) {
  double sum = 0;
  for (size_t at = thread_index(); at < kItems * p.n; at += p.n) {
    if (p.labels[at] == blockIdx.y) sum += p.values[at];
  }
  out[blockIdx.y * p.n + thread_index()] = static_cast<float>(sum);
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the thread count must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const Problem problem{e.input<uint8_t>("labels", kItems * n, integers(0, kSlots - 1)),
                        e.input<float>("values", kItems * n), n};
  const auto sums = e.output<float>("sums", kSlots * n);
  e.reference([=](cudaStream_t s) { reference<<<{blocks, kSlots}, kThreads, 0, s>>>(problem, sums.expected); });
  e.work(n * (5.0 * kItems + 4.0 * kSlots));

  const auto run = [=](auto* kernel) {
    return [=](cudaStream_t s) { kernel<<<blocks, kThreads, 0, s>>>(problem, sums.data); };
  };
  e.variant("indexed", run(indexed));
  e.variant("unrolled", run(unrolled));
  e.variant("shared", run(in_shared));
}
