// A long row, held in the registers of a cluster of small blocks. kernels.cuh says what an `Op` is.
//
// Shared memory is then free to serve as L1, which keeps a norm's weights, and a softmax can keep its exponentials, so
// that it takes each only once. Registers hold fewer bytes in flight, so L2 fetches a later row meanwhile.
#pragma once

#include "krnopt/rows/merge.cuh"
#include "krnopt/rows/share.cuh"

namespace krnopt {

constexpr int kHeldVectors = 4, kHoldingThreads = 256;
constexpr int kBytesAhead = 80 << 10;  // For each SM. Much more would leave L2 before it is used.

struct RegisterSplit {
  int blocks;
  int share;       // A block prefetches this many values,
  int rows_ahead;  // of the row this much later.

  explicit RegisterSplit(int columns)
      : blocks{divide_up(columns, kHoldingThreads * kHeldVectors * kEight)},
        share{columns / blocks / kEight * kEight},
        rows_ahead{divide_up(multiprocessor_count() * kBytesAhead, 2 * columns)} {}

  [[nodiscard]] bool fills_a_cluster() const { return blocks >= 2 && blocks <= kMostRowBlocks; }
};

template <class Op>
__device__ __forceinline__ void prefetch_later_row(const Op& op, RegisterSplit split) {
  const size_t row = cluster_index() + split.rows_ahead;
  if (threadIdx.x != 0 || row >= op.rows) return;
  const size_t start = (row * op.columns & ~size_t{kEight - 1}) + cluster_rank() * split.share;
  prefetch_to_l2(op.in + start, split.share * sizeof(typename Op::In));
}

template <bool kRagged, class Op>
__global__ void __maxnreg__(64) held_in_registers(Op op, RegisterSplit split) {
  __shared__ ClusterMerge across_blocks;
  across_blocks.open(split.blocks);
  const RowShare<kRagged, Op> share{op, cluster_index(),
                                    static_cast<int>(cluster_rank() * kHoldingThreads + threadIdx.x),
                                    kHoldingThreads * split.blocks};
  const auto column = [&](int i) { return share.first + i * share.step; };
  uint4 held[kHeldVectors];
#pragma unroll
  for (int i = 0; i < kHeldVectors; ++i)
    held[i] = column(i) < share.end ? load_eight_once(op.in + share.start + column(i)) : eight_of(Op::absent());
  prefetch_later_row(op, split);

  float terms[kHeldVectors][kEight];
  const float2 own = Op::make_terms(held, terms);
  if constexpr (Op::kWeighted) {
#pragma unroll
    for (int i = 0; i < kHeldVectors; ++i) {
      float weights[kEight];
      unpack_eight<typename Op::In>(share.load_weights(op, share.first, column(i) < share.end ? i : 0), weights);
      for (int e = 0; e < kEight; ++e) terms[i][e] *= weights[e];
    }
  }
  float2 summary = merge_threads<Op>(share.add_edge(own), kHoldingThreads);
  summary = op.finish(across_blocks.merge<Op>(summary, split.blocks));
  const float factor = op.factor_of_terms(summary, own);
#pragma unroll
  for (int i = 0; i < kHeldVectors; ++i) {
    for (float& term : terms[i]) term *= factor;
    if (column(i) < share.end) store_eight(op.out + share.start + column(i), terms[i]);
  }
  if (share.edge >= 0) map_one(op, summary, share.start, share.edge, share.edge_value[0]);
}

template <bool kRagged, class Op>
void launch_in_registers(const Op& op, RegisterSplit split, cudaStream_t stream) {
  const unsigned blocks = split.blocks;
  launch_kernel(held_in_registers<kRagged, Op>, {op.rows * blocks, kHoldingThreads, 0, blocks}, stream, op, split);
}

}  // namespace krnopt
