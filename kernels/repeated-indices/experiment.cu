// The backward pass of a lookup adds each row of the gradient to the table's row that it came from. With the indices
// sorted, one block can own a row and need no atomics, but a few popular rows then leave a few blocks all the work.
// Inputs are small integers, so that the sums are exact in any order.
#include "krnopt/experiment.cuh"

using namespace krnopt::lab;

constexpr int kWidth = 128;
constexpr int kTableRows = 16;

__global__ void sorted_indices(int* indices, int lookups) {
  const int i = blockIdx.x * kWidth + threadIdx.x;
  if (i < lookups) indices[i] = int64_t{i} * kTableRows / lookups;
}

// In both kernels a block has one lookup, and a thread one column.
__global__ void add_runs(const float* gradient, const int* indices, float* table, int lookups) {
  const int row = indices[blockIdx.x];
  if (blockIdx.x > 0 && indices[blockIdx.x - 1] == row) return;
  float sum = 0;
  for (size_t i = blockIdx.x; i < lookups && indices[i] == row; ++i) sum += gradient[i * kWidth + threadIdx.x];
  table[row * kWidth + threadIdx.x] = sum;
}

__global__ void add_atomically(const float* gradient, const int* indices, float* table) {
  atomicAdd(&table[indices[blockIdx.x] * kWidth + threadIdx.x], gradient[size_t{blockIdx.x} * kWidth + threadIdx.x]);
}

__global__ void table_reference(const float* gradient, const int* indices, float* table, int lookups) {
  float sum = 0;
  for (size_t i = 0; i < lookups; ++i) sum += indices[i] == blockIdx.x ? gradient[i * kWidth + threadIdx.x] : 0;
  table[blockIdx.x * kWidth + threadIdx.x] = sum;
}

KRNOPT_EXPERIMENT(e) {
  const int lookups = e.shape(0);
  e.require(lookups >= kTableRows && lookups <= 1 << 20, "the lookups must be between 16 and 1048576");
  const float* gradient = e.input<float>("gradient", size_t{kWidth} * lookups, integers(-8, 8));
  int* indices = e.scratch<int>("indices", lookups);
  const auto table = e.output<float>("table", kTableRows * kWidth, /*tolerance=*/0);
  e.prepare([=](cudaStream_t s) { sorted_indices<<<blocks_for(lookups, kWidth), kWidth, 0, s>>>(indices, lookups); });
  e.reference([=](cudaStream_t s) {
    table_reference<<<kTableRows, kWidth, 0, s>>>(gradient, indices, table.expected, lookups);
  });
  e.work(sizeof(float) * kWidth * lookups);

  e.variant("in-turn",
            [=](cudaStream_t s) { add_runs<<<lookups, kWidth, 0, s>>>(gradient, indices, table.data, lookups); });
  e.variant("at-once", [=](cudaStream_t s) {
    cudaMemsetAsync(table.data, 0, kTableRows * kWidth * sizeof(float), s);
    add_atomically<<<lookups, kWidth, 0, s>>>(gradient, indices, table.data);
  });
}
