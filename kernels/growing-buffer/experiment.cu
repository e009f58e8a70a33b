// Joining a new piece to all the earlier ones copies them again, so n pieces cost about n * n / 2 copies of one.
#include "krnopt/add_two.cuh"

using namespace krnopt::lab;

constexpr size_t kPieces = 32;

KRNOPT_EXPERIMENT(e) {
  const AddTwo task = declare_add_two(e);
  e.require(task.n % kPieces == 0, "the elements must be a multiple of 32");
  const size_t piece = task.n / kPieces;
  float* spare = e.scratch<float>("spare", task.n);

  e.variant("concatenate", [=](cudaStream_t s) {
    for (size_t i = 0; i < kPieces; ++i) {
      const float* earlier = i % 2 == 0 ? task.out : spare;
      float* joined = i % 2 == 0 ? spare : task.out;
      cudaMemcpyAsync(joined, earlier, i * piece * sizeof(float), cudaMemcpyDeviceToDevice, s);
      add(task.in + i * piece, joined + i * piece, piece, 2, s);
    }
  });
  e.variant("preallocated", [=](cudaStream_t s) {
    for (size_t i = 0; i < kPieces; ++i) add(task.in + i * piece, task.out + i * piece, piece, 2, s);
  });
}
