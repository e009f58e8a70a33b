// While one thread prepares a batch, the GPU has nothing to do. Workers prepare several at once, and the main thread
// only sends each on when it is ready. A pause stands for reading the batch from a disk.
#include <chrono>
#include <cstring>
#include <thread>

#include "krnopt/add_two.cuh"

using namespace krnopt::lab;

constexpr size_t kBatches = 4;
constexpr std::chrono::microseconds kReadingTime{2000};

KRNOPT_EXPERIMENT(e) {
  const AddTwo task = declare_add_two(e);
  e.require(task.n % kBatches == 0, "the elements must be a multiple of 4");
  const size_t count = task.n / kBatches;
  const float* data_set = host_copy(e, task, false);
  float* loaded = nullptr;
  e.check(cudaMallocHost(&loaded, task.bytes()), "allocating pinned memory");
  const auto load = [=](size_t batch) {
    std::this_thread::sleep_for(kReadingTime);
    std::memcpy(loaded + batch * count, data_set + batch * count, count * sizeof(float));
  };
  const auto process = [=](size_t batch, cudaStream_t s) {
    float* own = task.out + batch * count;
    cudaMemcpyAsync(own, loaded + batch * count, count * sizeof(float), cudaMemcpyHostToDevice, s);
    add(own, own, count, 2, s);
  };

  e.variant("main-thread", [=](cudaStream_t s) {
    for (size_t batch = 0; batch < kBatches; ++batch) {
      load(batch);
      process(batch, s);
    }
  });
  e.variant("workers", [=](cudaStream_t s) {
    std::thread workers[kBatches];
    for (size_t batch = 0; batch < kBatches; ++batch) workers[batch] = std::thread{load, batch};
    for (size_t batch = 0; batch < kBatches; ++batch) {
      workers[batch].join();
      process(batch, s);
    }
  });
}
