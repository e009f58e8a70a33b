// A long row, held in the registers of a cluster of small blocks. kernels.cuh says what an `Op` is.
//
// Shared memory is then free to serve as L1, which keeps a norm's weights, and a softmax can keep its exponentials, so
// that it takes each only once. Registers hold fewer bytes in flight, so L2 fetches a later row meanwhile.
#pragma once

#include "krnopt/rows/merge.cuh"
#include "krnopt/rows/share.cuh"

namespace krnopt {

constexpr int kHeldVectors = 8;  // For each thread.

struct RegisterSplit {
  int threads, blocks;
  int share;       // A block prefetches this many values,
  int rows_ahead;  // of the row this much later.

  RegisterSplit(int columns, int threads = 0, int bytes_ahead = 80 << 10)
      : threads{threads > 0                                              ? threads
                : columns > 128 * kHeldVectors * kEight * kMostRowBlocks ? 256
                                                                         : 128},
        blocks{divide_up(columns, this->threads * kHeldVectors * kEight)},
        share{columns / blocks / kEight * kEight},
        rows_ahead{divide_up(multiprocessor_count() * bytes_ahead, 2 * columns)} {}

  [[nodiscard]] bool fills_a_cluster() const { return blocks >= 2 && blocks <= kMostRowBlocks; }
};

template <class Op>
__device__ __forceinline__ void prefetch_later_row(const Op& op, RegisterSplit split) {
  const size_t row = cluster_index() + split.rows_ahead;
  if (threadIdx.x != 0 || row >= op.rows) return;
  const size_t start = (row * op.columns & ~size_t{kEight - 1}) + cluster_rank() * split.share;
  prefetch_to_l2(op.in + start, split.share * sizeof(typename Op::In));
}

// Five blocks of 128 threads fit in an SM.
template <bool kRagged, class Op>
__global__ void __maxnreg__(96) held_in_registers(Op op, RegisterSplit split) {
  __shared__ ClusterMerge across_blocks;
  across_blocks.open(split.blocks);
  const RowShare<kRagged, Op> share{op, cluster_index(), static_cast<int>(cluster_rank() * blockDim.x + threadIdx.x),
                                    split.threads * split.blocks};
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
  float2 summary = merge_threads<Op>(share.add_edge(own), split.threads);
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
  const unsigned blocks = split.blocks, threads = split.threads;
  launch_kernel(held_in_registers<kRagged, Op>, {op.rows * blocks, threads, 0, blocks}, stream, op, split);
}

}  // namespace krnopt
