// A rank computes its domain and sends the edge to its neighbour. Both ranks lie on one GPU here, so the message costs
// what two crossings of the link to the host cost, and a direct one less than it would between two GPUs.
#include "krnopt/add_two.cuh"

using namespace krnopt::lab;

constexpr size_t kElementsForOneOfEdge = 64;

KRNOPT_EXPERIMENT(e) {
  const AddTwo task = declare_add_two(e);
  e.require(task.n >= kElementsForOneOfEdge, "there must be 64 elements or more");
  const size_t count = task.n / kElementsForOneOfEdge;
  const size_t bytes = count * sizeof(float);
  float* edge = e.scratch<float>("edge", count);
  float* halo = task.out;  // The neighbour's copy of the edge.
  float* staged = nullptr;
  cudaStream_t messages = nullptr;
  cudaEvent_t event = nullptr;
  e.check(cudaMallocHost(&staged, bytes), "allocating pinned memory");
  e.check(cudaStreamCreateWithFlags(&messages, cudaStreamNonBlocking), "creating a stream");
  e.check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");

  const auto compute_edge = [=](cudaStream_t s) { add(task.in, edge, count, 2, s); };
  const auto compute_interior = [=](cudaStream_t s) { add(task.in + count, task.out + count, task.n - count, 2, s); };
  const auto send_through_host = [=](cudaStream_t s) {
    cudaMemcpyAsync(staged, edge, bytes, cudaMemcpyDeviceToHost, s);
    cudaMemcpyAsync(halo, staged, bytes, cudaMemcpyHostToDevice, s);
  };
  const auto order = [=](cudaStream_t earlier, cudaStream_t later) {
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
  };

  e.variant("exposed", [=](cudaStream_t s) {
    compute_edge(s);
    compute_interior(s);
    send_through_host(s);
  });
  e.variant("overlapped", [=](cudaStream_t s) {
    compute_edge(s);
    order(s, messages);
    compute_interior(s);
    send_through_host(messages);
    order(messages, s);
  });
  e.variant("direct", [=](cudaStream_t s) {
    compute_edge(s);
    compute_interior(s);
    cudaMemcpyAsync(halo, edge, bytes, cudaMemcpyDeviceToDevice, s);
  });
}
