// A kernel may read pinned host memory through an ordinary pointer, but each byte then crosses the link to the host
// in every launch. Data that is read more than once belongs on the device.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;

__global__ void scale(const float* in, float* out) { out[thread_index()] = 2 * in[thread_index()]; }

__global__ void reference(const float* in, float* out) {
  out[thread_index()] = in[thread_index()] + in[thread_index()];
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const unsigned blocks = blocks_for(n, kThreads);
  const float* in = e.input<float>("in", n);
  const auto out = e.output<float>("out", n);
  float* pinned = nullptr;  // It lives as long as the experiment's process.
  e.check(cudaMallocHost(&pinned, n * sizeof(float)), "allocating pinned memory");
  e.prepare([=](cudaStream_t s) { cudaMemcpyAsync(pinned, in, n * sizeof(float), cudaMemcpyDeviceToHost, s); });
  e.reference([=](cudaStream_t s) { reference<<<blocks, kThreads, 0, s>>>(in, out.expected); });
  e.work(4.0 * n);

  e.variant("host", [=](cudaStream_t s) { scale<<<blocks, kThreads, 0, s>>>(pinned, out.data); });
  e.variant("device", [=](cudaStream_t s) { scale<<<blocks, kThreads, 0, s>>>(in, out.data); });
}
