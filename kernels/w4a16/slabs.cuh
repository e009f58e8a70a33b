// With 16 rows, a block of 32 columns reads twice as many bytes of x as of weights, and its warps stall while they ask
// for them. Here a block takes 64 columns, and one thread has TMA fetch slabs of several groups. Each copy costs that
// thread some 40 ns, so a slab's rows of x must come in one.
#pragma once

#include "krnopt/hopper/tma.cuh"
#include "tensor_cores.cuh"

namespace krnopt {

constexpr int kSlabTiles = 4, kSlabGroups = 4, kSlabStages = 4;
constexpr int kWarpTiles = 2, kSets = 2, kSetWarps = kSlabGroups * kSlabTiles / kWarpTiles;
constexpr int kConsumers = kSets * kSetWarps * kWarpSize;
static_assert(kSlabStages % kSets == 0, "a warp must see every phase of its stages");

struct SlabMaps {
  CUtensorMap words, x, scales;
};

template <int kHalves>
struct SlabShared {
  struct alignas(1024) Slab {
    char x[2 * kSlabGroups][8 * kHalves * 128];  // Swizzled panels of 64 values.
    uint4 words[kSlabTiles][kSlabGroups][2][kWarpSize];
    Half scales[kSlabTiles][kSlabGroups][2][8];
  } ring[kSlabStages];
  PartialSums<kSets * kSlabGroups, 8 * kHalves, 16 * kSlabTiles> sums;
  Pipeline<kSlabStages> pipeline;
};

// TMA fills with zeros what lies past any edge.
template <int kHalves>
__device__ __forceinline__ void load_slabs(SlabShared<kHalves>& shared, const SlabMaps& maps, int slabs) {
  const int tile = blockIdx.x * kSlabTiles;
  // Blocks start at different slabs, or all would ask for the same few lines of x at once.
  int slab = blockIdx.x % slabs;
  Cursor<kSlabStages> at;
#pragma unroll 1
  for (int step = 0; step < slabs; ++step, at.advance(), slab = slab + 1 == slabs ? 0 : slab + 1) {
    auto& to = shared.ring[at.stage];
    const int group = slab * kSlabGroups;
    Mbarrier& landed = shared.pipeline.acquire(at, sizeof to.x + sizeof to.words + sizeof to.scales);
    tma_load(to.words, maps.words, landed, 0, group, tile);
    tma_load(to.x, maps.x, landed, 0, 0, 2 * group);
    tma_load(to.scales, maps.scales, landed, group * 16, tile);
  }
}

// The warps of a set share a slab by groups and by tiles, and the sets take turns.
template <int kHalves>
__device__ __forceinline__ void multiply_slabs(SlabShared<kHalves>& shared, const Product& p, int slabs) {
  const int set = warp_index() / kSetWarps, group = warp_index() % kSlabGroups;
  const int first_tile = warp_index() % kSetWarps / kSlabGroups * kWarpTiles, g = lane_index() / 4;
  float sums[kWarpTiles][kHalves][4]{};
  Cursor<kSlabStages> at;
  at.skip(set);
#pragma unroll 1
  for (int step = set; step < slabs; step += kSets, at.skip(kSets)) {
    shared.pipeline.wait_full(at);
    const auto& slab = shared.ring[at.stage];
    GroupOperands<kWarpTiles, kHalves> operands;
#pragma unroll
    for (int i = 0; i < 4 * kHalves; ++i) {
      const int row = row_of_column(g), chunk = (i % 2 * 4 + lane_index() % 4) ^ row;
      operands.x[i % 4][i / 4] =
          reinterpret_cast<const uint4*>(slab.x[2 * group + i % 4 / 2])[(i / 4 * 8 + row) * 8 + chunk];
    }
#pragma unroll
    for (int c = 0; c < 2 * kWarpTiles; ++c) {
      operands.words[c] = slab.words[first_tile + c / 2][group][c % 2][lane_index()];
      operands.scales[c] = slab.scales[first_tile + c / 2][group][c % 2][g];
    }
    shared.pipeline.release(at);
    operands.add_to(sums);
  }
  shared.sums.put(sums, set * kSlabGroups + group, first_tile);
  named_barrier_sync(1, kConsumers);
  shared.sums.template add_and_store<kConsumers>(p);
}

// TMA first has to fetch its maps. Meanwhile L2 can fetch this block's scales, and a share of x for all blocks.
__device__ __forceinline__ void prefetch_small_operands(const Product& p) {
  constexpr int kLine = 128 / sizeof(Half);
  const auto prefetch = [](const Half* at) { asm volatile("prefetch.global.L2 [%0];" ::"l"(at)); };
  const size_t of_x = (size_t{gridDim.x} * lane_index() + blockIdx.x) * kLine;
  if (warp_index() == kConsumers / kWarpSize - 1 && of_x < size_t{1} * p.m * p.k) prefetch(p.x + of_x);
  const int column = blockIdx.x * kSlabTiles * 16;
  const size_t scale = p.index(column, 0) + threadIdx.x * kLine;
  if (scale < p.index(min(column + kSlabTiles * 16, p.n + 15), 0)) prefetch(p.scales + scale);
}

template <int kHalves>
__global__ void __launch_bounds__(kConsumers + kWarpSize, 1)
    by_slabs(const __grid_constant__ SlabMaps maps, Product p) {
  auto& shared = dynamic_shared<SlabShared<kHalves>>();
  prefetch_small_operands(p);
  if (threadIdx.x == kConsumers) {
    prefetch_tensor_map(maps.words);
    prefetch_tensor_map(maps.x);
    prefetch_tensor_map(maps.scales);
    shared.pipeline.init(kSetWarps * kWarpSize);
  }
  __syncthreads();
  const int slabs = divide_up(p.k / kGroup, kSlabGroups);
  if (warp_index() < kConsumers / kWarpSize) {
    multiply_slabs(shared, p, slabs);
  } else if (elect_one()) {
    load_slabs(shared, maps, slabs);
  }
}

inline auto slab_rung(const Product& p) {
  static_assert(sizeof(SlabShared<2>) <= 227 * 1024, "the slabs do not fit in shared memory");
  const auto kernel = p.m > 8 ? by_slabs<2> : by_slabs<1>;
  const size_t bytes = p.m > 8 ? sizeof(SlabShared<2>) : sizeof(SlabShared<1>);
  allow_shared_bytes(kernel, bytes);
  const cuuint64_t groups = p.k / kGroup, tiles = divide_up(p.n, 16), rows = p.m;
  const SlabMaps maps{
      make_tensor_map<3>(p.weights, {256, groups, tiles}, {256, kSlabGroups, kSlabTiles}, Swizzle::none),
      make_strided_map<3>(p.x, {64, rows, 2 * groups}, {p.k * sizeof(Half), 128},
                          {64, p.m > 8 ? 16u : 8u, 2 * kSlabGroups}, Swizzle::bytes128),
      make_matrix_map(p.scales, tiles, groups * 16, kSlabTiles, kSlabGroups * 16, Swizzle::none)};
  return
      [=](cudaStream_t s) { kernel<<<divide_up(p.n, 16 * kSlabTiles), kConsumers + kWarpSize, bytes, s>>>(maps, p); };
}

}  // namespace krnopt
