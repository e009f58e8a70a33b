// An ordered atomic is a fence and an atomic, and the fence waits for all of the thread's earlier accesses. Counts
// that only a later kernel reads need no order.
#include <cuda/atomic>

#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr uint32_t kCounters = 1 << 20;

template <cuda::thread_scope kScope, cuda::memory_order kOrder>
__global__ void count(const uint32_t* weights, size_t n, uint32_t* counts) {
  for (size_t i = thread_index(); i < n; i += size_t{gridDim.x} * kThreads) {
    cuda::atomic_ref<uint32_t, kScope>{counts[i % kCounters]}.fetch_add(weights[i], kOrder);
  }
}

__global__ void reference(const uint32_t* weights, size_t n, uint32_t* counts) {
  uint32_t sum = 0;
  for (size_t i = thread_index(); i < n; i += kCounters) sum += weights[i];
  counts[thread_index()] = sum;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  const unsigned blocks = 8 * e.multiprocessors();
  const uint32_t* weights = e.input<uint32_t>("weights", n, integers(0, 100));
  const auto counts = e.output<uint32_t>("counts", kCounters);
  e.reference(
      [=](cudaStream_t s) { reference<<<kCounters / kThreads, kThreads, 0, s>>>(weights, n, counts.expected); });
  e.work(4.0 * (n + kCounters));

  const auto run = [=](auto* kernel) {
    return [=](cudaStream_t s) {
      cudaMemsetAsync(counts.data, 0, kCounters * sizeof(uint32_t), s);
      kernel<<<blocks, kThreads, 0, s>>>(weights, n, counts.data);
    };
  };
  e.variant("system", run(count<cuda::thread_scope_system, cuda::memory_order_seq_cst>));
  e.variant("device", run(count<cuda::thread_scope_device, cuda::memory_order_seq_cst>));
  e.variant("relaxed", run(count<cuda::thread_scope_device, cuda::memory_order_relaxed>));
}
