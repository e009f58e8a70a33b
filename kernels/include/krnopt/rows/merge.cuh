// Merges the summaries of a row across lanes, warps and blocks. kernels.cuh says what an `Op` is.
#pragma once

#include "krnopt/hopper/barrier.cuh"
#include "krnopt/hopper/cluster.cuh"

namespace krnopt {

// Over each aligned group of `lanes` lanes. A summary is two floats.
template <class Op>
__device__ __forceinline__ float2 merge_lanes(float2 summary, int lanes) {
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    if (distance >= lanes) break;
    summary = Op::merge(
        summary, {__shfl_xor_sync(kAllLanes, summary.x, distance), __shfl_xor_sync(kAllLanes, summary.y, distance)});
  }
  return summary;
}

// Over each aligned group of `threads` threads, a power of two. Every thread of the block calls it, once.
template <class Op>
__device__ __forceinline__ float2 merge_threads(float2 summary, int threads) {
  summary = merge_lanes<Op>(summary, threads);
  if (threads <= kWarpSize) return summary;
  __shared__ float2 of_warp[kWarpSize];
  const int warp = threadIdx.x / kWarpSize, warps = threads / kWarpSize;
  if (lane_index() == 0) of_warp[warp] = summary;
  __syncthreads();
  return merge_lanes<Op>(of_warp[(warp & -warps) + (lane_index() & (warps - 1))], warps);
}

constexpr int kMostRowBlocks = 8;

// Each block of a cluster sends its summary to all, through distributed shared memory. It lives in shared memory.
// cluster.sync() would do, but its fence costs more than a microsecond in a kernel that keeps memory busy.
struct ClusterMerge {
  float2 of_block[kMostRowBlocks];
  Mbarrier landed;

  // Every thread calls this as the kernel starts.
  __device__ __forceinline__ void open(int blocks) {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x == 0) {
      landed.init(1);
      fence_barrier_init();
      landed.arrive_expecting(blocks * sizeof(float2));
    }
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
#endif
  }

  template <class Op>
  __device__ __forceinline__ float2 merge(float2 summary, int blocks) {
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.wait;" ::: "memory");  // Every block has started, and has opened its barrier.
    if (threadIdx.x < blocks) {
      asm volatile(
          "{\n"
          ".reg .b32 to, landed;\n"
          "mapa.shared::cluster.u32 to, %0, %2;\n"
          "mapa.shared::cluster.u32 landed, %1, %2;\n"
          "st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 [to], {%3, %4}, [landed];\n"
          "}" ::"r"(shared_address(&of_block[cluster_rank()])),
          "r"(landed.address()), "r"(threadIdx.x), "f"(summary.x), "f"(summary.y)
          : "memory");
    }
    landed.wait(0);
    const int block = lane_index() % kMostRowBlocks;
    summary = merge_lanes<Op>(block < blocks ? of_block[block] : Op::empty(), kMostRowBlocks);
#endif
    return summary;
  }
};

}  // namespace krnopt
