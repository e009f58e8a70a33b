// The ladder that softmax and the norms share.
#pragma once

#include "krnopt/ladder.cuh"
#include "krnopt/rows/kernels.cuh"
#if KRNOPT_ARCH >= 900
#include "krnopt/rows/registers.cuh"
#endif

namespace krnopt {

inline void require_matrix(lab::Experiment e) {
  e.require(e.shape(0) <= 1 << 24 && e.shape(1) <= 1 << 24, "there may be at most 2^24 rows, and as many columns");
}

template <class Op>
void declare_register_rung(lab::Experiment e, const Op& op) {
#if KRNOPT_ARCH >= 900
  const RegisterSplit split{op.columns};
  if (!split.fills_a_cluster()) return e.skip("in-registers", "it is for rows of 8,193 to 65,536 columns");
  const auto launch = op.columns % kEight != 0 ? launch_in_registers<true, Op> : launch_in_registers<false, Op>;
  e.variant("in-registers", [=](cudaStream_t s) { launch(op, split, s); });
#else
  e.skip("in-registers", "clusters need compute capability 9.0 or later");
#endif
}

template <class Op>
void declare_row_rungs(lab::Experiment e, const Op& op) {
  const bool ragged = op.columns % kEight != 0;
  e.work(1.0 * op.rows * op.columns * (sizeof(typename Op::In) + sizeof(typename Op::Out)));
  e.variant("scalar", [=](cudaStream_t s) { scalar_passes<<<op.rows, kRowThreads, 0, s>>>(op); });
  e.variant("vector", [=](cudaStream_t s) {
    (ragged ? vector_passes<true, Op> : vector_passes<false, Op>)<<<op.rows, kRowThreads, 0, s>>>(op);
  });
  declare_register_rung(e, op);
  const RowSplit split = split_row(op.columns, KRNOPT_ARCH);
  if (!split.holds(op.columns)) return e.skip("on-chip", "the row is too long for this GPU's shared memory");
  e.variant("on-chip",
            [=](cudaStream_t s) { (ragged ? launch_held<true, Op> : launch_held<false, Op>)(op, split, s); });
}

}  // namespace krnopt
