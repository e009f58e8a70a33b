// Kernels that summarise each row of a matrix, and then map its values with that summary: softmax and the norms.
// They are bound by memory, so the best one reads each value once, and keeps it on the chip until it is written.
//
// An operation `Op` has the types In and Out, the members `in`, `out`, `rows` and `columns`, and:
//   kWeighted                               whether it has `weights`, by which each column's results are multiplied
//   Summary empty()                         a summary is a float2
//   Summary add(Summary, values[N])
//   Summary merge(Summary, Summary)
//   Summary finish(Summary)                 what `map` needs, from the whole row's summary
//   float map(Summary, value)
//   In absent()                             a value that leaves a summary as it is
// It also turns a thread's values into terms, whose results are one factor away:
//   Summary make_terms(vectors[N], terms[N][8])
//   float factor_of_terms(finished Summary, the thread's own Summary)
#pragma once

#include "krnopt/hopper/cluster.cuh"
#include "krnopt/rows/merge.cuh"
#include "krnopt/rows/share.cuh"
#include "krnopt/warp_mma.cuh"

namespace krnopt {

constexpr int kRowThreads = 256;

// A block takes a row, one value for each thread at a time, and reads it twice.
template <class Op>
__global__ void scalar_passes(Op op) {
  const size_t start = size_t{blockIdx.x} * op.columns;
  float2 summary = Op::empty();
  for (int column = threadIdx.x; column < op.columns; column += kRowThreads) {
    const float value[] = {static_cast<float>(op.in[start + column])};
    summary = Op::add(summary, value);
  }
  summary = op.finish(merge_threads<Op>(summary, kRowThreads));
  for (int column = threadIdx.x; column < op.columns; column += kRowThreads)
    map_one(op, summary, start, column, op.in[start + column]);
}

// The same with 16-byte accesses. It takes rows of any length.
template <bool kRagged, class Op>
__global__ void vector_passes(Op op) {
  const RowShare<kRagged, Op> share{op, blockIdx.x, static_cast<int>(threadIdx.x), kRowThreads};
  const auto read = [&](int /*i*/, int column) { return load_eight(op.in + share.start + column); };
  float2 summary = Op::empty();
#pragma unroll 4
  for (int column = share.first; column < share.end; column += share.step)
    summary = share.add(summary, read(0, column));
  share.template map<4>(op, op.finish(merge_threads<Op>(share.add_edge(summary), kRowThreads)), read);
}

// How a row is dealt out. As few threads share it as can hold it: part of a warp for a short row, and a cluster of
// blocks for a long one.
struct RowSplit {
  int vectors = 6;  // For each thread.
  int threads = 1;
  int blocks = 1;
  int ahead = 0;  // A block has L2 fetch the share of the block this much later.

  [[nodiscard]] bool holds(int columns) const { return vectors * threads * blocks * kEight >= columns; }
};

// `arch` is 900 for compute capability 9.0. It does not hold the row where nothing does. A block's share of it grows
// last: many small blocks on an SM let one block's loads overlap another's stores.
inline RowSplit split_row(int columns, int arch) {
  RowSplit split;
  split.threads = columns % kEight != 0 ? kWarpSize : 8;
  const auto grow = [&](int& count, int most) {
    while (count < most && !split.holds(columns)) count *= 2;
  };
  grow(split.threads, kRowThreads);
  split.vectors = 8;
  grow(split.threads, arch >= 800 ? 2 * kRowThreads : kRowThreads);
  grow(split.blocks, arch >= 900 ? 8 : 1);
  grow(split.vectors, arch == 900 ? 16 : 8);
  split.vectors = min(split.vectors, divide_up(columns, split.threads * split.blocks * kEight));
  split.ahead = multiprocessor_count();
  return split;
}

// A long row's blocks are few and large, so DRAM would idle while they all compute. Any bytes of that row will do.
template <class Op>
__device__ __forceinline__ void prefetch_later_share(const Op& op, RowSplit split) {
#if __CUDA_ARCH__ >= 900
  if (threadIdx.x != 0 || blockIdx.x + split.ahead + 1 >= gridDim.x) return;
  const int log2_blocks = __ffs(split.blocks) - 1;
  const size_t start = size_t{blockIdx.x + split.ahead} * op.columns >> log2_blocks & ~size_t{kEight - 1};
  prefetch_to_l2(op.in + start, (op.columns >> log2_blocks & -kEight) * sizeof(typename Op::In));
#endif
}

// Three blocks of 512 threads fit in an SM with up to 40 registers. Shifted weights need that many, and with FP8 more.
// Other architectures would spill under these limits.
template <bool kRagged, class Op>
constexpr int kHeldRegisters = KRNOPT_ARCH != 900              ? 64
                               : !kRagged || !Op::kWeighted    ? 32
                               : sizeof(typename Op::Out) == 2 ? 40
                                                               : 48;

// The row waits in shared memory, so it is read once. Each thread reads back only what it copied, and so needs no
// barrier; and cp.async keeps far more bytes in flight than registers could.
template <bool kRagged, bool kCluster, class Op>
__global__ void __maxnreg__((kHeldRegisters<kRagged, Op>)) held_on_chip(Op op, RowSplit split) {
  __shared__ ClusterMerge across_blocks;
  if (kCluster) across_blocks.open(split.blocks);
  const int sharers = split.threads * split.blocks;
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x, row = thread >> (__ffs(sharers) - 1);
  // Threads past the last row have an empty share, and still join the merge.
  const RowShare<kRagged, Op> share{op, row, static_cast<int>(thread & (sharers - 1)), sharers};
  extern __shared__ uint4 rows_held[];
  uint4* const held = rows_held + threadIdx.x;
  for (int column = share.first, at = 0; column < share.end; column += share.step, at += blockDim.x) {
#if __CUDA_ARCH__ >= 800
    cp_async_16(shared_address(held + at), op.in + share.start + column);
#else
    held[at] = load_eight(op.in + share.start + column);
#endif
  }
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  if (kCluster) prefetch_later_share(op, split);

  float2 summary = Op::empty();
#pragma unroll 2
  for (int column = share.first, at = 0; column < share.end; column += share.step, at += blockDim.x)
    summary = share.add(summary, held[at]);
  summary = merge_threads<Op>(share.add_edge(summary), split.threads);
  summary = op.finish(kCluster ? across_blocks.merge<Op>(summary, split.blocks) : summary);
  share.template map<2>(op, summary, [&](int i, int /*column*/) { return held[i * blockDim.x]; });
}

template <bool kRagged, class Op>
void launch_held(const Op& op, RowSplit split, cudaStream_t stream) {
  const auto kernel = split.blocks > 1 ? held_on_chip<kRagged, true, Op> : held_on_chip<kRagged, false, Op>;
  const unsigned block = max(split.threads, kRowThreads);
  const unsigned grid = divide_up(size_t{1} * op.rows * split.threads * split.blocks, block);
  const size_t bytes = split.vectors * block * sizeof(uint4);
  allow_shared_bytes(kernel, bytes);
  launch_kernel(kernel, {grid, block, bytes, static_cast<unsigned>(split.blocks)}, stream, op, split);
}

}  // namespace krnopt
