// Prefill with one warpgroup that only scores, and two that only add values. The scorer has no output to hold, so the
// queries fit in its registers. That halves what its products read from shared memory, and frees room for a third
// stage.
//
// There are no registers left for a producer: each adder refills the half of a stage that it has just finished with.
// A tile's weights take the place of its positional panel, which no value includes. The adders hold their products
// back until the next tile's scores are under way, so that the tensor cores have work during that tile's softmax.
#pragma once

#include "../sparse-mla/whole_lists.cuh"

namespace krnopt::mla {

constexpr int kRing = 3, kRopePanel = kPanels - 1, kOwnPanels = kRopePanel / 2;

struct ScorerShared {
  char keys[kRing][kPanels][kPanelBytes];  // The last stage first holds the queries.
  char query_rope[kPanelBytes];
  char query_start[kTile * 32];  // The first step of the latent part, for which the registers are just too few.
  float corrections[kRing][kTile];
  Mbarrier queries_landed, queries_read, totals_written;
  Mbarrier landed[kRing], weighed[kRing], next_issued[kRing], added[2][kRing];

  // They are written after the last product that reads the queries.
  __device__ __forceinline__ float* inverse_totals() { return reinterpret_cast<float*>(query_rope); }

  __device__ __forceinline__ void start(const CUtensorMap& queries, int first_row) {
    queries_landed.init(1);
    queries_read.init(kWarpgroupSize);
    totals_written.init(kWarpgroupSize);
    for (int stage = 0; stage < kRing; ++stage) {
      landed[stage].init(2 * kWarpgroupSize);
      weighed[stage].init(kWarpgroupSize);
      next_issued[stage].init(4);
      for (auto& of_half : added) of_half[stage].init(kWarpgroupSize);
    }
    fence_barrier_init();
    queries_landed.arrive_expecting(kPanels * kPanelBytes);
    for (int i = 0; i < kPanels; ++i)
      tma_load(i == kRopePanel ? query_rope : keys[kRing - 1][i], queries, queries_landed, i * 64, first_row);
  }
};

using QueryFragments = uint32_t[kLatent / 16][4];

__device__ __forceinline__ void issue_scores(float (&s)[kTile / 2], const QueryFragments& queries,
                                             const ScorerShared& shared, int stage) {
  const Descriptor rope = k_major_descriptor(shared.query_rope), keys = k_major_descriptor(shared.keys[stage]);
  wgmma_fence();
  wgmma<Bf16>(s, k_major_descriptor(shared.query_start, Swizzle::bytes32), keys, /*accumulate=*/false);
#pragma unroll
  for (int step = 1; step < kLatent / 16; ++step)
    wgmma<Bf16>(s, queries[step], keys + (step / 4 * kPanelBytes + step % 4 * 32));
#pragma unroll
  for (int step = 0; step < kRope / 16; ++step)
    wgmma<Bf16>(s, rope + step * 32, keys + (kRopePanel * kPanelBytes + step * 32));
  wgmma_commit();
}

// Lane l has the slots of the tile's tokens 2l and 2l+1.
__device__ __forceinline__ void mask_absent(float (&s)[kTile / 2], int2 slots) {
  if (!__any_sync(kAllLanes, (slots.x | slots.y) < 0)) return;
  const uint32_t absent[] = {__ballot_sync(kAllLanes, slots.x < 0) >> lane_index() % 4,
                             __ballot_sync(kAllLanes, slots.y < 0) >> lane_index() % 4};
#pragma unroll
  for (int i = 0; i < kTile / 2; ++i) s[i] = absent[i % 2] >> i / 4 * 4 & 1 ? -INFINITY : s[i];
}

__device__ __forceinline__ void write_row_factors(float* factors, const OnlineSoftmax& softmax) {
  if (lane_index() % 4 != 0) return;
  for (int half = 0; half < 2; ++half) factors[accumulator_row(2 * half)] = softmax.correction(half);
}

__device__ __forceinline__ void write_weights(char* panel, const float (&s)[kTile / 2]) {
  Weights weights;
  pack_weights<Bf16>(weights, s);
  const int row = threadIdx.x / kWarpSize * 16 + lane_index() % 16;
#pragma unroll
  for (int step = 0; step < kTile / 16; ++step)
    stmatrix_x4(shared_address(panel) + swizzled(row * 128 + step * 32 + lane_index() / 16 * 16), weights[step]);
  fence_async_proxy();
}

__device__ __forceinline__ void score_list(ScorerShared& shared, const int* list, float scale) {
  QueryFragments queries;
  shared.queries_landed.wait(0);
#pragma unroll
  for (int step = 0; step < kLatent / 16; ++step)
    load_a_fragment(queries[step], shared.keys[kRing - 1][step / 4], threadIdx.x / kWarpSize * 16, step % 4);
  const int row = threadIdx.x / kWarpSize * 16 + lane_index() % 16;
  stmatrix_x4(shared_address(shared.query_start) + swizzled<32>(row * 32 + lane_index() / 16 * 16), queries[0]);
  fence_async_proxy();
  shared.queries_read.arrive();
  shared.queries_read.wait(0);

  OnlineSoftmax softmax{scale};
  Cursor<kRing> at;
#pragma unroll 1
  for (int tile = 0; tile < kListTiles; ++tile, at.advance()) {
    const int2 slots = __ldg(reinterpret_cast<const int2*>(list + tile * kTile) + lane_index());
    float s[kTile / 2];
    shared.landed[at.stage].wait(at.parity);
    fence_async_proxy();
    issue_scores(s, queries, shared, at.stage);
    if (lane_index() == 0) shared.next_issued[at.stage].arrive();
    // The refill's arrival speaks only for its copies, and not for the adders' reads of the last corrections.
    for (auto& of_half : shared.added) of_half[at.stage].wait(at.parity ^ 1);
    wgmma_wait<0>();
    pin_registers(s);
    mask_absent(s, slots);
    softmax.absorb(s);
    write_row_factors(shared.corrections[at.stage], softmax);
    named_barrier_sync(1, kWarpgroupSize);  // Every warp has read the positional panel.
    write_weights(shared.keys[at.stage][kRopePanel], s);
    shared.weighed[at.stage].arrive();
  }
  float none[1]{};
  softmax.normalise(none);
  write_row_factors(shared.inverse_totals(), softmax);
  shared.totals_written.arrive();
}

// An adder's thread copies 16 bytes of each of its panels, for four neighbouring tokens.
struct Refill {
  const Bf16* cache;
  const int* list;
  int half;

  __device__ __forceinline__ int4 slots(int tile) const {
    return __ldg(reinterpret_cast<const int4*>(list + tile * kTile) + threadIdx.x % kWarpgroupSize / 8);
  }

  __device__ __forceinline__ void operator()(ScorerShared& shared, int stage, int4 slots) const {
    const int first_row = threadIdx.x % kWarpgroupSize / 8 * 4, chunk = threadIdx.x % 8;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int slot = (&slots.x)[i];
      const Bf16* from = cache + static_cast<size_t>(max(slot, 0)) * kKey + half * (kLatent / 2) + chunk * 8;
      const uint32_t to =
          shared_address(shared.keys[stage][half * kOwnPanels]) + swizzled((first_row + i) * 128 + chunk * 16);
#pragma unroll
      for (int panel = 0; panel <= kOwnPanels; ++panel) {
        if (panel < kOwnPanels || half == 1) cp_async_16(to + panel * kPanelBytes, from + panel * 64, slot >= 0);
      }
    }
    shared.landed[stage].arrive_after_copies();
  }
};

// After the first few tiles a maximum seldom moves, and all the factors are 1.
template <bool kSkip = false>
__device__ __forceinline__ void scale_rows(float (&out)[kLatent / 4], const float* factors) {
  const float of_half[] = {factors[accumulator_row(0)], factors[accumulator_row(2)]};
  if (kSkip && __all_sync(kAllLanes, of_half[0] == 1 && of_half[1] == 1)) return;
#pragma unroll
  for (int i = 0; i < kLatent / 4; ++i) out[i] *= of_half[i / 2 % 2];
}

__device__ __forceinline__ void add_tile(float (&out)[kLatent / 4], const ScorerShared& shared, int stage, int half) {
  const Descriptor weights = k_major_descriptor(shared.keys[stage][kRopePanel]);
  const Descriptor values = mn_major_descriptor(shared.keys[stage][half * kOwnPanels], kPanelBytes);
  wgmma_fence();
#pragma unroll
  for (int step = 0; step < kTile / 16; ++step)
    wgmma<Bf16, Major::mn>(out, weights + step * 32, values + step * 16 * 128);
  wgmma_commit();
  wgmma_wait<0>();
  pin_registers(out);
}

__device__ __forceinline__ void add_list(float (&out)[kLatent / 4], ScorerShared& shared, const Refill& refill) {
  for (int tile = 0; tile < kRing; ++tile) {
    const int4 slots = refill.slots(tile);
    if (tile == kRing - 1) shared.queries_read.wait(0);
    refill(shared, tile, slots);
  }
  Cursor<kRing> at;
#pragma unroll 1
  for (int tile = 0; tile < kListTiles; ++tile) {
    const int4 slots = refill.slots(min(tile + kRing, kListTiles - 1));
    const Cursor<kRing> now = at;
    at.advance();
    shared.weighed[now.stage].wait(now.parity);
    scale_rows</*kSkip=*/true>(out, shared.corrections[now.stage]);
    if (tile + 1 < kListTiles) shared.next_issued[at.stage].wait(at.parity);
    add_tile(out, shared, now.stage, refill.half);
    shared.added[refill.half][now.stage].arrive();
    // The second adder also refills the panel of the weights, which the first reads too.
    for (int half = 0; half <= refill.half; ++half) shared.added[half][now.stage].wait(now.parity);
    if (tile + kRing < kListTiles) refill(shared, now.stage, slots);
  }
  shared.totals_written.wait(0);
  scale_rows(out, shared.inverse_totals());
}

// The grid is (heads / 64, 1, lists).
__global__ void __launch_bounds__(3 * kWarpgroupSize, 1)
    scorer_kernel(const __grid_constant__ ListMaps maps, const Bf16* cache, SelectedTokens tokens, float scale) {
  auto& shared = dynamic_shared<ScorerShared>();
  const int first_row = (blockIdx.z * gridDim.x + blockIdx.x) * kTile;
  const int* list = tokens.slots + blockIdx.z * kSelected;
  if (warp_index() == 0 && elect_one()) shared.start(maps.queries, first_row);
  __syncthreads();
  if (warpgroup_index() == 0) {
    grow_registers<184>();
    score_list(shared, list, scale);
  } else {
    shrink_registers<160>();
    const int half = warpgroup_index() - 1, warp = warp_index() % 4;
    float out[kLatent / 4] = {};
    add_list(out, shared, {cache, list, half});
    using Store = StagedStore<Bf16, 4>;
    Store& store = reinterpret_cast<Store&>(shared.keys[0][half * kOwnPanels + warp]);
    store.store(maps.out, out, half * (kLatent / 2), first_row + warp * Store::kRows);
    Store::drain();
  }
}

inline auto attend_with_scorer(const Bf16* queries, Bf16* out, int lists, int heads, float scale, const Bf16* cache,
                               SelectedTokens tokens) {
  static_assert(sizeof(ScorerShared) <= 227 * 1024, "the tiles do not fit in shared memory");
  allow_shared_bytes(scorer_kernel, sizeof(ScorerShared));
  const size_t rows = static_cast<size_t>(lists) * heads;
  const ListMaps maps{make_matrix_map(queries, rows, kKey, kTile, 64), make_matrix_map(out, rows, kLatent, 16, 64)};
  const dim3 grid(heads / kTile, 1, lists);
  return [=](cudaStream_t s) {
    scorer_kernel<<<grid, 3 * kWarpgroupSize, sizeof(ScorerShared), s>>>(maps, cache, tokens, scale);
  };
}

}  // namespace krnopt::mla
