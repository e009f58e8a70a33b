// Batch norm subtracts each channel's mean, and with it any constant that was added to the channel. The result is the
// same without the pass that adds the bias. Inputs are small integers, so that the sums are exact.
#include <cub/block/block_reduce.cuh>

#include "krnopt/experiment.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kChannelLength = 8192;

// In each kernel a block has one channel.
__global__ void add_bias(const float* in, const float* bias, float* out) {
  const size_t first = size_t{blockIdx.x} * kChannelLength;
  for (int i = threadIdx.x; i < kChannelLength; i += kThreads) out[first + i] = in[first + i] + bias[blockIdx.x];
}

__global__ void centre(const float* in, float* out) {
  using Sum = cub::BlockReduce<float, kThreads>;
  __shared__ Sum::TempStorage partial_sums;
  __shared__ float mean;
  const size_t first = size_t{blockIdx.x} * kChannelLength + threadIdx.x;
  float values[kChannelLength / kThreads];
  for (int i = 0; i < kChannelLength / kThreads; ++i) values[i] = in[first + i * kThreads];
  const float sum = Sum{partial_sums}.Sum(values);
  if (threadIdx.x == 0) mean = sum / kChannelLength;
  __syncthreads();
  for (int i = 0; i < kChannelLength / kThreads; ++i) out[first + i * kThreads] = values[i] - mean;
}

__global__ void centre_reference(const float* in, const float* bias, float* out) {
  const size_t first = size_t{blockIdx.x} * kChannelLength;
  float sum = 0;
  for (int i = 0; i < kChannelLength; ++i) sum += in[first + i] + bias[blockIdx.x];
  for (int i = 0; i < kChannelLength; ++i) out[first + i] = in[first + i] + bias[blockIdx.x] - sum / kChannelLength;
}

KRNOPT_EXPERIMENT(e) {
  const auto channels = static_cast<unsigned>(e.shape(0));
  const size_t n = size_t{channels} * kChannelLength;
  const float* in = e.input<float>("in", n, integers(-100, 100));
  const float* bias = e.input<float>("bias", channels, integers(-100, 100));
  const auto out = e.output<float>("out", n, /*tolerance=*/0);
  float* biased = e.scratch<float>("biased", n);
  e.reference([=](cudaStream_t s) { centre_reference<<<channels, 1, 0, s>>>(in, bias, out.expected); });
  e.work(n * sizeof(float));

  e.variant("bias", [=](cudaStream_t s) {
    add_bias<<<channels, kThreads, 0, s>>>(in, bias, biased);
    centre<<<channels, kThreads, 0, s>>>(biased, out.data);
  });
  e.variant("no-bias", [=](cudaStream_t s) { centre<<<channels, kThreads, 0, s>>>(in, out.data); });
}
