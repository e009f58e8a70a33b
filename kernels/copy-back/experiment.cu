// A solver that reads one buffer and writes another needs the two to change roles. A copy does that with as much
// traffic as the step itself, and an exchange of pointers with none.
#include "krnopt/add_two.cuh"

using namespace krnopt::lab;

constexpr int kSteps = 8;
constexpr float kAmountOfStep = 2.0f / kSteps;

KRNOPT_EXPERIMENT(e) {
  const AddTwo task = declare_add_two(e);
  float* spare = e.scratch<float>("spare", task.n);

  e.variant("copy", [=](cudaStream_t s) {
    for (int step = 0; step < kSteps; ++step) {
      add(step == 0 ? task.in : task.out, spare, task.n, kAmountOfStep, s);
      cudaMemcpyAsync(task.out, spare, task.bytes(), cudaMemcpyDeviceToDevice, s);
    }
  });
  e.variant("swap", [=](cudaStream_t s) {
    const float* current = task.in;
    for (int step = 0; step < kSteps; ++step) {
      float* next = current == spare ? task.out : spare;
      add(current, next, task.n, kAmountOfStep, s);
      current = next;
    }
  });
}
