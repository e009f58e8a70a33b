// No unit is misused here: the loads hit L1 and the issue slots are full. The time goes to one loop, and only another
// algorithm shortens it. Each thread finds which of 256 sorted buckets holds its value.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kBuckets = 256;
constexpr uint32_t kBucketWidth = 1000;

__global__ void make_edges(uint32_t* edges) { edges[threadIdx.x] = (threadIdx.x + 1) * kBucketWidth; }

__global__ void linear(const uint32_t* in, const uint32_t* edges, uint32_t* out) {
  const uint32_t value = in[thread_index()];
  int bucket = 0;
  while (bucket < kBuckets && edges[bucket] <= value) ++bucket;
  out[thread_index()] = bucket;
}

__global__ void binary(const uint32_t* in, const uint32_t* edges, uint32_t* out) {
  const uint32_t value = in[thread_index()];
  int bucket = 0;
  for (int step = kBuckets / 2; step > 0; step /= 2) bucket += edges[bucket + step - 1] <= value ? step : 0;
  out[thread_index()] = bucket;
}

__global__ void reference(const uint32_t* in, uint32_t* out) {
  out[thread_index()] = in[thread_index()] / kBucketWidth;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const uint32_t* in = e.input<uint32_t>("in", n, integers(0, kBuckets * kBucketWidth - 1));
  uint32_t* edges = e.scratch<uint32_t>("edges", kBuckets);
  const auto out = e.output<uint32_t>("out", n);
  e.prepare([=](cudaStream_t s) { make_edges<<<1, kBuckets, 0, s>>>(edges); });
  e.reference([=](cudaStream_t s) { reference<<<blocks, kThreads, 0, s>>>(in, out.expected); });
  e.work(8.0 * n);

  e.variant("linear", [=](cudaStream_t s) { linear<<<blocks, kThreads, 0, s>>>(in, edges, out.data); });
  e.variant("binary", [=](cudaStream_t s) { binary<<<blocks, kThreads, 0, s>>>(in, edges, out.data); });
}
