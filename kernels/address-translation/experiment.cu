// The TLB covers some tens of gigabytes. Beyond that, rows that are read in a random order wait for the page tables,
// however well each is coalesced. Both variants read the same rows, which lie evenly over the table.
#include "krnopt/experiment.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kRowWords = 32;
constexpr int kRowBits = 22;
constexpr size_t kRows = size_t{1} << kRowBits;
constexpr int kWarpRows = 8;  // With fewer loads in flight, starting the warps would take longer than the misses.
constexpr size_t kSpareBytes = size_t{4} << 30;

__device__ size_t warp_index() { return (size_t{blockIdx.x} * kThreads + threadIdx.x) / 32; }

__global__ void place_rows(const uint32_t* rows, uint32_t* table, size_t pitch) {
  table[warp_index() * pitch + threadIdx.x % 32] = rows[warp_index() * kRowWords + threadIdx.x % 32];
}

// Each step can be undone, so every row comes up once.
__device__ uint32_t shuffled(uint32_t row) {
  for (int round = 0; round < 2; ++round) {
    row = row * 2654435761u % kRows;
    row ^= row >> kRowBits / 2;
  }
  return row;
}

template <bool kScattered>
__global__ void sum_rows(const uint32_t* __restrict__ table, size_t pitch, uint32_t* __restrict__ sums) {
  uint32_t rows[kWarpRows], words[kWarpRows];
#pragma unroll
  for (int i = 0; i < kWarpRows; ++i) {
    const uint32_t place = warp_index() * kWarpRows + i;
    rows[i] = kScattered ? shuffled(place) : place;
    words[i] = table[rows[i] * pitch + threadIdx.x % 32];
  }
#pragma unroll
  for (int i = 0; i < kWarpRows; ++i) {
    for (int distance = 16; distance > 0; distance /= 2) words[i] += __shfl_xor_sync(~0u, words[i], distance);
    if (threadIdx.x % 32 == 0) sums[rows[i]] = words[i];
  }
}

__global__ void reference(const uint32_t* rows, uint32_t* sums) {
  const size_t row = size_t{blockIdx.x} * kThreads + threadIdx.x;
  uint32_t sum = 0;
  for (int word = 0; word < kRowWords; ++word) sum += rows[row * kRowWords + word];
  sums[row] = sum;
}

KRNOPT_EXPERIMENT(e) {
  const size_t bytes = static_cast<size_t>(e.shape(0)) << 30;
  size_t free = 0;
  size_t all = 0;
  e.check(cudaMemGetInfo(&free, &all), "asking for the free memory");
  e.require(bytes + kSpareBytes <= free, "the table does not fit the free memory; pass a smaller --shape");
  const size_t pitch = bytes / sizeof(uint32_t) / kRows - kRowWords;  // No power of two, so that all channels work.
  const unsigned blocks = blocks_for(kRows * 32, kThreads);
  const uint32_t* rows = e.input<uint32_t>("rows", kRows * kRowWords, random_bits());
  uint32_t* table = e.scratch<uint32_t>("table", kRows * pitch);
  const auto sums = e.output<uint32_t>("sums", kRows);
  const auto reading = [=](auto* kernel) {
    return [=](cudaStream_t s) { kernel<<<blocks / kWarpRows, kThreads, 0, s>>>(table, pitch, sums.data); };
  };
  e.prepare([=](cudaStream_t s) { place_rows<<<blocks, kThreads, 0, s>>>(rows, table, pitch); });
  e.reference([=](cudaStream_t s) { reference<<<kRows / kThreads, kThreads, 0, s>>>(rows, sums.expected); });
  e.work(4.0 * kRows * kRowWords);

  e.variant("scattered", reading(sum_rows<true>));
  e.variant("sorted", reading(sum_rows<false>));
}
