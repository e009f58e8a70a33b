// Pinned copies run at the link's rate, so their time is their bytes. Pixels that go up as bytes and become floats on
// the GPU take a quarter of the time of floats that the host made.
#include "krnopt/experiment.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;

template <class Pixel>
__global__ void halve(const Pixel* pixels, float* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < n) out[i] = 0.5f * pixels[i];
}

__global__ void halve_reference(const uint8_t* pixels, float* out, size_t n) {
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += size_t{gridDim.x} * blockDim.x)
    out[i] = pixels[i] / 2.0;
}

// The host's buffer is never freed: it is needed for as long as the worker lives.
template <class Pixel>
Pixel* declare_upload(Experiment e, const char* name, float* out, size_t n) {
  Pixel* host = nullptr;
  e.check(cudaMallocHost(&host, n * sizeof(Pixel)), "allocating pinned memory");
  Pixel* uploaded = e.scratch<Pixel>(name, n);
  e.variant(name, [=](cudaStream_t s) {
    cudaMemcpyAsync(uploaded, host, n * sizeof(Pixel), cudaMemcpyHostToDevice, s);
    halve<<<blocks_for(n, kThreads), kThreads, 0, s>>>(uploaded, out, n);
  });
  return host;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  const uint8_t* pixels = e.input<uint8_t>("pixels", n, integers(0, 255));
  const auto out = e.output<float>("out", n, /*tolerance=*/0);
  e.reference([=](cudaStream_t s) { halve_reference<<<1024, kThreads, 0, s>>>(pixels, out.expected, n); });
  e.work(n * sizeof(float));

  float* floats = declare_upload<float>(e, "floats", out.data, n);
  uint8_t* bytes = declare_upload<uint8_t>(e, "bytes", out.data, n);
  e.prepare([=](cudaStream_t s) {
    cudaMemcpyAsync(bytes, pixels, n, cudaMemcpyDeviceToHost, s);
    cudaStreamSynchronize(s);
    for (size_t i = 0; i < n; ++i) floats[i] = bytes[i];
  });
}
