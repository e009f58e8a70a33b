// __match_any_sync takes a turn for each different key in the warp. A key of few bits is matched sooner by a ballot on
// each bit, as radix sorts do. Each thread counts the lanes that share each digit of its word.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kDigitBits = 6;
constexpr int kDigits = 5;

__device__ uint32_t digit_of(uint32_t word, int place) { return (word >> kDigitBits * place) % (1 << kDigitBits); }

__device__ uint32_t match_by_ballots(uint32_t digit) {
  uint32_t same = ~0u;
  for (int bit = 0; bit < kDigitBits; ++bit) {
    const bool set = digit >> bit & 1;
    const uint32_t votes = __ballot_sync(~0u, set);
    same &= set ? votes : ~votes;
  }
  return same;
}

template <bool Ballots>
__global__ void count_peers(const uint32_t* in, uint32_t* out) {
  const uint32_t word = in[thread_index()];
  uint32_t peers = 0;
  for (int place = 0; place < kDigits; ++place) {
    const uint32_t digit = digit_of(word, place);
    peers += __popc(Ballots ? match_by_ballots(digit) : __match_any_sync(~0u, digit));
  }
  out[thread_index()] = peers;
}

__global__ void reference(const uint32_t* in, uint32_t* out) {
  const size_t i = thread_index();
  uint32_t peers = 0;
  for (size_t other = i / 32 * 32; other < i / 32 * 32 + 32; ++other) {
    for (int place = 0; place < kDigits; ++place) peers += digit_of(in[other], place) == digit_of(in[i], place);
  }
  out[i] = peers;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % kThreads == 0, "the length must be a multiple of 256");
  const uint32_t* in = e.input<uint32_t>("in", n, random_bits());
  const auto out = e.output<uint32_t>("out", n);
  const auto run = [=](auto* kernel, uint32_t* to) {
    return [=](cudaStream_t s) { kernel<<<blocks_for(n, kThreads), kThreads, 0, s>>>(in, to); };
  };
  e.reference(run(reference, out.expected));
  e.work(8.0 * n);
  e.variant("match", run(count_peers<false>, out.data));
  e.variant("ballots", run(count_peers<true>, out.data));
}
