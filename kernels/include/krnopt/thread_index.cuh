// For the small experiments, whose threads each take one item.
#pragma once

#include <stddef.h>

namespace krnopt::lab {

// The thread's place in a grid of one dimension.
__device__ __forceinline__ size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

}  // namespace krnopt::lab
