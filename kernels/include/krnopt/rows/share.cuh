// The part of a row that one thread summarises and maps. kernels.cuh says what an `Op` is.
#pragma once

#include "krnopt/rows/eights.cuh"

namespace krnopt {

template <class Op>
__device__ __forceinline__ void map_one(const Op& op, float2 summary, size_t start, int column, float value) {
  value = op.map(summary, value);
  if constexpr (Op::kWeighted) value *= static_cast<float>(op.weights[column]);
  op.out[start + column] = static_cast<typename Op::Out>(value);
}

// A thread takes the vectors of eight at `first`, `first + step` and so on, up to `end`. With kRagged the length is no
// multiple of eight, and rows start anywhere. The vectors then start at a row's first whole sector, and the at most 30
// values around them go to a thread each, so that the loops need no checks. At least 32 threads must share such a row.
template <bool kRagged, class Op>
struct RowShare {
  using In = typename Op::In;
  size_t start;
  int first, step, end;
  int edge = -1;  // The column of this thread's single value, if it has one.
  float edge_value[1]{};

  __device__ __forceinline__ RowShare(const Op& op, size_t row, int member, int sharers)
      : start{row * op.columns}, first{member * kEight}, step{sharers * kEight}, end{row < op.rows ? op.columns : 0} {
    if constexpr (kRagged) {
      const int columns = end, head = -start % (2 * kEight);
      // Shifted weights are cut from two vectors, and the second must lie inside the row too.
      end = head + max(columns - head - kEight, 0) / kEight * kEight;
      first += head;
      if (const int column = member < head ? member : end + member - head; column < columns) {
        edge = column;
        edge_value[0] = op.in[start + column];
      }
    }
  }

  __device__ __forceinline__ static float2 add(float2 summary, uint4 packed) {
    float values[kEight];
    unpack_eight<In>(packed, values);
    return Op::add(summary, values);
  }

  __device__ __forceinline__ float2 add_edge(float2 summary) const {
    return edge < 0 ? summary : Op::add(summary, edge_value);
  }

  // Those of the vector that lies `steps` steps past `column`.
  __device__ __forceinline__ uint4 load_weights(const Op& op, int column, int steps) const {
    const In* from = op.weights + (kRagged ? column & -kEight : column) + steps * step;
    return kRagged ? load_shifted_eight(from, first % kEight) : load_eight(from);
  }

  // Maps the share, whose i-th vector is `read(i, column)`. The weights of kBatch vectors are in flight together.
  template <int kBatch, class Read>
  __device__ __forceinline__ void map(const Op& op, float2 summary, Read read) const {
    int column = first, i = 0;
#pragma unroll 1
    for (; column + (kBatch - 1) * step < end; column += kBatch * step, i += kBatch)
      map_batch<kBatch>(op, summary, read, i, column);
#pragma unroll 1
    for (; column < end; column += step, ++i) map_batch<1>(op, summary, read, i, column);
    if (edge >= 0) map_one(op, summary, start, edge, edge_value[0]);
  }

 private:
  template <int kCount, class Read>
  __device__ __forceinline__ void map_batch(const Op& op, float2 summary, Read read, int i, int column) const {
    uint4 weights[kCount];
    if constexpr (Op::kWeighted) {
#pragma unroll
      for (int j = 0; j < kCount; ++j) weights[j] = load_weights(op, column, j);
    }
#pragma unroll
    for (int j = 0; j < kCount; ++j) {
      float values[kEight], factors[kEight];
      unpack_eight<In>(read(i + j, column + j * step), values);
      for (float& value : values) value = op.map(summary, value);
      if constexpr (Op::kWeighted) {
        unpack_eight<In>(weights[j], factors);
        for (int e = 0; e < kEight; ++e) values[e] *= factors[e];
      }
      store_eight(op.out + start + column + j * step, values);
    }
  }
};

}  // namespace krnopt
