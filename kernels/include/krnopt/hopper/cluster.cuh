// Thread-block clusters, and programmatic dependent launch (PDL).
#pragma once

#include "krnopt/device_basics.cuh"

namespace krnopt {

__device__ __forceinline__ uint32_t cluster_rank() {
  uint32_t rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

// The cluster's place in a grid of one dimension.
__device__ __forceinline__ uint32_t cluster_index() {
  uint32_t index;
  asm("mov.u32 %0, %%clusterid.x;" : "=r"(index));
  return index;
}

// Every thread of every block in the cluster must call this.
__device__ __forceinline__ void cluster_sync() {
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

// The same without the memory fence. That is enough where the only writes were followed by fence_barrier_init.
__device__ __forceinline__ void cluster_sync_after_barrier_init() {
  asm volatile("barrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;" ::: "memory");
}

// With PDL a kernel starts before the one ahead of it has ended. It must call this before it touches global memory.
__device__ __forceinline__ void wait_for_previous_kernel() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
__device__ __forceinline__ void let_next_kernel_start() { asm volatile("griddepcontrol.launch_dependents;"); }

// What <<<...>>> cannot say: the cluster size (along x), and whether the launch may overlap the kernel before it.
struct LaunchShape {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  unsigned cluster = 1;
  bool dependent = false;
};

namespace detail {

inline cudaLaunchConfig_t launch_config(const LaunchShape& shape, cudaStream_t stream,
                                        cudaLaunchAttribute (&slots)[2]) {
  unsigned used = 0;
  if (shape.cluster > 1) {
    slots[used].id = cudaLaunchAttributeClusterDimension;
    slots[used++].val.clusterDim = {shape.cluster, 1, 1};
  }
  if (shape.dependent) {
    slots[used].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    slots[used++].val.programmaticStreamSerializationAllowed = 1;
  }
  return {shape.grid, shape.block, shape.shared_bytes, stream, slots, used};
}

}  // namespace detail

template <class... Parameters, class... Arguments>
void launch_kernel(void (*kernel)(Parameters...), const LaunchShape& shape, cudaStream_t stream,
                   const Arguments&... arguments) {
  cudaLaunchAttribute slots[2]{};
  const cudaLaunchConfig_t config = detail::launch_config(shape, stream, slots);
  exit_if_failed(cudaLaunchKernelEx(&config, kernel, arguments...), "cudaLaunchKernelEx");
}

// How many clusters run at once. A cluster must fit in one group of SMs (a GPC), and groups differ in size, so large
// clusters leave SMs idle: this is often less than the SM count over the cluster size.
template <class Kernel>
int resident_clusters(Kernel* kernel, LaunchShape shape) {
  int count = 0;
  if (shape.cluster == 1) {
    exit_if_failed(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel, shape.block.x, shape.shared_bytes),
                   "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    return count * multiprocessor_count();
  }
  cudaLaunchAttribute slots[2]{};
  shape.grid = shape.cluster;
  const cudaLaunchConfig_t config = detail::launch_config(shape, nullptr, slots);
  exit_if_failed(cudaOccupancyMaxActiveClusters(&count, kernel, &config), "cudaOccupancyMaxActiveClusters");
  return count;
}

}  // namespace krnopt
