// Turns a batch of sensor frames from one row per frame into one row per channel, through a tile in shared memory.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int kSide = 4096;
constexpr int kRowsAtOnce = 8;

__global__ void by_channel(const float* frames, float* channels) {
  __shared__ float tile[32][32];
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += kRowsAtOnce) {
    tile[y][x] = frames[(blockIdx.y * 32 + y) * kSide + blockIdx.x * 32 + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += kRowsAtOnce) {
    channels[(blockIdx.x * 32 + y) * kSide + blockIdx.y * 32 + x] = tile[x][y];
  }
}

int main() {
  std::vector<float> samples(kSide * kSide);
  for (size_t i = 0; i < samples.size(); ++i) samples[i] = std::sin(0.1f * (i % 9973));
  const size_t bytes = samples.size() * sizeof(float);
  float* frames = nullptr;
  float* channels = nullptr;
  cudaMalloc(&frames, bytes);
  cudaMalloc(&channels, bytes);
  cudaMemcpy(frames, samples.data(), bytes, cudaMemcpyHostToDevice);
  for (int batch = 0; batch < 20; ++batch) {
    by_channel<<<dim3(kSide / 32, kSide / 32), dim3(32, kRowsAtOnce)>>>(frames, channels);
  }
  const cudaError_t status = cudaDeviceSynchronize();
  std::printf("%s\n", cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
