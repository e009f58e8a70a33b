// One instruction multiplies a pair of halves, or four bytes, in the time that it takes for a single one. The compiler
// seldom packs scalar code by itself. The halves evaluate a polynomial, and the bytes a filter.
#include <cuda_fp16.h>

#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kTerms = 256;
constexpr int kTapWords = 64;

template <class Halves>
__global__ void series(const Halves* in, Halves* out, Halves term) {
  const Halves x = in[thread_index()];
  Halves sum = term;
  for (int i = 1; i < kTerms; ++i) sum = sum * x + term;
  out[thread_index()] = sum;
}

__global__ void series_reference(const __half* in, float* out) {
  out[thread_index()] = 0.5f / (1 - __half2float(in[thread_index()]));
}

template <bool Packed>
__global__ void filter(const int32_t* in, const int32_t* __restrict__ taps, int32_t* out) {
  const int word = in[thread_index()];
  int sum = 0;
  for (int i = 0; i < kTapWords; ++i) {
    if constexpr (Packed) {
      sum = __dp4a(word, taps[i], sum);
    } else {
      for (int shift = 0; shift < 32; shift += 8) sum += int8_t(word >> shift) * int8_t(taps[i] >> shift);
    }
  }
  out[thread_index()] = sum;
}

__global__ void filter_reference(const int8_t* in, const int8_t* taps, int32_t* out) {
  int sum = 0;
  for (int i = 0; i < 4 * kTapWords; ++i) sum += in[4 * thread_index() + i % 4] * taps[i];
  out[thread_index()] = sum;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % (2 * kThreads) == 0, "the length must be a multiple of 512");
  const unsigned blocks = blocks_for(n, kThreads);
  const __half* x = e.input<__half>("x", n, uniform(-0.5, 0.5));
  const int32_t* words = e.input<int32_t>("words", n, random_bits());
  const int32_t* taps = e.input<int32_t>("taps", kTapWords, random_bits());
  const auto sums = e.output<__half>("sums", n, 0.004);
  const auto filtered = e.output<int32_t>("filtered", n);
  e.reference([=](cudaStream_t s) {
    series_reference<<<blocks, kThreads, 0, s>>>(x, sums.expected);
    filter_reference<<<blocks, kThreads, 0, s>>>(reinterpret_cast<const int8_t*>(words),
                                                 reinterpret_cast<const int8_t*>(taps), filtered.expected);
  });
  e.work(4.0 * n);

  const auto singles = [=](cudaStream_t s) { series<<<blocks, kThreads, 0, s>>>(x, sums.data, __half{0.5f}); };
  const auto pairs = [=](cudaStream_t s) {
    series<<<blocks / 2, kThreads, 0, s>>>(reinterpret_cast<const __half2*>(x), reinterpret_cast<__half2*>(sums.data),
                                           __half2{0.5f, 0.5f});
  };
  const auto run = [=](auto* kernel) {
    return [=](cudaStream_t s) { kernel<<<blocks, kThreads, 0, s>>>(words, taps, filtered.data); };
  };
  e.variant("halves", singles).writes(sums);
  e.variant("pairs", pairs).writes(sums);
  e.variant("bytes", run(filter<false>)).writes(filtered);
  e.variant("dp4a", run(filter<true>)).writes(filtered);
}
