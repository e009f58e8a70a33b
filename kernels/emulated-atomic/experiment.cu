// An atomic that the hardware lacks is a loop around compare-and-swap. Each try is a round trip to L2, and of the
// lanes that share an address only one succeeds in each. Here every four neighbours raise one maximum.
#include "krnopt/experiment.cuh"
#include "krnopt/thread_index.cuh"

using namespace krnopt::lab;

constexpr int kThreads = 256;
constexpr int kGroup = 4;

__global__ void by_loop(const float* in, float* top) {
  int* word = reinterpret_cast<int*>(top + thread_index() / kGroup);
  const float value = in[thread_index()];
  int seen = *word;
  int assumed = 0;
  do {
    assumed = seen;
    seen = atomicCAS(word, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (seen != assumed);
}

// Floats that are not negative are ordered as their bits are.
__global__ void native(const float* in, float* top) {
  atomicMax(reinterpret_cast<int*>(top + thread_index() / kGroup), __float_as_int(in[thread_index()]));
}

__global__ void reference(const float* in, float* top) {
  float best = 0;
  for (int i = 0; i < kGroup; ++i) best = fmaxf(best, in[thread_index() * kGroup + i]);
  top[thread_index()] = best;
}

KRNOPT_EXPERIMENT(e) {
  const size_t n = e.shape(0);
  e.require(n % (kGroup * kThreads) == 0, "the length must be a multiple of 1024");
  const unsigned blocks = blocks_for(n, kThreads);
  const float* in = e.input<float>("in", n, uniform(0, 1));
  const auto top = e.output<float>("top", n / kGroup, 0);
  e.reference([=](cudaStream_t s) { reference<<<blocks / kGroup, kThreads, 0, s>>>(in, top.expected); });
  e.work(4.0 * (n + n / kGroup));

  const auto run = [=](auto* kernel) {
    return [=](cudaStream_t s) {
      cudaMemsetAsync(top.data, 0, n / kGroup * sizeof(float), s);
      kernel<<<blocks, kThreads, 0, s>>>(in, top.data);
    };
  };
  e.variant("loop", run(by_loop));
  e.variant("native", run(native));
}
