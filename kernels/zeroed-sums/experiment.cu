// A sum of one term is that term. Clearing the buffer and adding the term to it takes a write, two reads and a write
// more than leaving the term where it was computed.
#include "krnopt/add_two.cuh"

using namespace krnopt::lab;

__global__ void accumulate(const float* term, float* sum, size_t n) {
  const size_t i = size_t{blockIdx.x} * kPassThreads + threadIdx.x;
  if (i < n) sum[i] += term[i];
}

KRNOPT_EXPERIMENT(e) {
  const AddTwo task = declare_add_two(e);
  float* term = e.scratch<float>("term", task.n);

  e.variant("zero-and-add", [=](cudaStream_t s) {
    cudaMemsetAsync(task.out, 0, task.bytes(), s);
    add(task.in, term, task.n, 2, s);
    accumulate<<<blocks_for(task.n, kPassThreads), kPassThreads, 0, s>>>(term, task.out, task.n);
  });
  e.variant("assign", [=](cudaStream_t s) { add(task.in, task.out, task.n, 2, s); });
}
