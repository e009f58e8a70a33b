// prmt picks four of the eight bytes in two registers. Its selector is four NIBBLES in the low 16 bits, so reversal is
// 0x0123. The selector 0x00010203 compiles without a warning, acts as 0x0203, and gives wrong pixels.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr uint32_t kReverse = 0x0123;

__global__ void bytewise(const uint8_t* __restrict__ in, uint8_t* __restrict__ out, size_t pixels) {
  const size_t i = thread_index();
  if (i >= pixels) return;
  for (int channel = 0; channel < 4; ++channel) out[4 * i + channel] = in[4 * i + 3 - channel];
}

template <int kCount>
struct alignas(4 * kCount) Pixels {
  uint32_t words[kCount];
};

template <int kCount, uint32_t kSelector>
__global__ void permute(const uint8_t* in, uint8_t* out, size_t pixels) {
  const size_t i = thread_index();
  if (i >= pixels / kCount) return;
  Pixels<kCount> pack = reinterpret_cast<const Pixels<kCount>*>(in)[i];
  for (uint32_t& word : pack.words) asm("prmt.b32 %0, %0, 0, %1;" : "+r"(word) : "n"(kSelector));
  reinterpret_cast<Pixels<kCount>*>(out)[i] = pack;
}

__global__ void reference(const uint8_t* in, uint8_t* out, size_t bytes) {
  if (thread_index() < bytes) out[thread_index()] = in[thread_index() ^ 3];
}

KRNOPT_EXPERIMENT(e) {
  const size_t pixels = e.shape(0);
  e.require(pixels % 4 == 0, "the number of pixels must be a multiple of 4");
  const int block = e.block_threads(256);
  const uint8_t* in = e.input<uint8_t>("in", 4 * pixels, random_bits());
  const auto out = e.output<uint8_t>("out", 4 * pixels);
  e.reference(
      [=](cudaStream_t s) { reference<<<blocks_for(4 * pixels, 256), 256, 0, s>>>(in, out.expected, 4 * pixels); });
  e.work(8.0 * pixels);

  const auto run = [=](auto* kernel, int per_thread) {
    return
        [=](cudaStream_t s) { kernel<<<blocks_for(pixels / per_thread, block), block, 0, s>>>(in, out.data, pixels); };
  };
  e.variant("bytewise", run(bytewise, 1));
  e.variant("prmt", run(permute<1, kReverse>, 1));
  e.variant("prmt-uint4", run(permute<4, kReverse>, 4));
  e.variant("selector-of-bytes", run(permute<1, 0x00010203>, 1));
}
