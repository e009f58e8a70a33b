# The edits of `fix` that answer each rule's finding, the smaller first. A rule also gets those of its `same_as`.
# With a GPU, `fix` goes on to try all the others, in this order.
version: 1

answers:
  - {rules: [fp64-leak, double-in-float-kernel], edits: [float-maths]}
  - {rules: [slow-math, slow-math-routine], edits: [cheaper-maths, integer-division, usual-arguments]}
  - {rules: [bank-conflict, shared-bank-conflict],
     edits: [pad-shared, pad-flat, swizzle-shared, shuffle-reduction, swap-axes, interleave]}
  - {rules: [copied-parameter], edits: [grid-constant, inline]}
  - {rules: [stack-object], edits: [inline]}
  - {rules: [local-array],
     edits: [grid-constant, static-table, recompute-table, unroll-array, inline, array-to-shared, unroll, usual-arguments]}
  - {rules: [call-overhead], edits: [inline, direct-calls]}
  - {rules: [constant-divergence], edits: [stage-constants]}
  - {rules: [emulated-atomic], edits: [native-atomics, pair-atomics]}
  - {rules: [atomic-contention, contended-atomic],
     edits: [native-atomics, combine-atomics, private-bins, private-bins-in-loop]}
  - {rules: [memory-fence], edits: [weaker-ordering]}
  - {rules: [barrier-stall, barrier-bound],
     edits: [shuffle-reduction, shuffle-scan, serial-to-warp, serial-scan, merge-threads]}
  - {rules: [uncoalesced-global, strided-global-access],
     edits: [align-structure, swap-axes, swap-digits, transpose-tile, interleave, interleave-range, warp-per-row, vectorise,
             block-size, block-constant]}
  - {rules: [narrow-access, narrow-global-access], edits: [align-structure, vectorise]}
  - {rules: [no-tensor-cores, scalar-matrix-product], edits: [tensor-cores]}
  - {rules: [hot-spot], edits: [binary-search, share-loop]}
  - {rules: [divergence, divergent-branch],
     edits: [shuffle-reduction, serial-to-warp, serial-scan, group-branches, sort-threads]}
  - {rules: [redundant-traffic, repeated-global-access],
     edits: [register-sum, restrict, swap-axes, share-loop, coarsen, merge-threads, merge-threads-padded, block-constant,
             triton-configuration]}
  - {rules: [shared-operand-per-product], edits: [merge-threads, merge-threads-padded]}
  - {rules: [grid-underfill],
     edits: [warp-per-row, wider-grid, split-loop, block-size, block-width, block-constant, cut-blocks]}
  - {rules: [empty-blocks], edits: [grid-loop]}
  - {rules: [register-occupancy], edits: [launch-bounds]}
  - {rules: [shared-memory-occupancy], edits: [dynamic-shared, block-width]}
  - {rules: [small-block], edits: [block-size, block-width, block-constant, stack-blocks]}
  - {rules: [low-occupancy], edits: [launch-bounds, dynamic-shared, block-size, block-width, block-constant, stack-blocks]}
  - {rules: [register-spill], edits: [launch-bounds, unroll-less]}
  - {rules: [instruction-cache], edits: [unroll-less]}
  - {rules: [loads-in-flight], edits: [restrict, loads-in-flight, unroll, vectorise, wider-grid, block-width]}
  - {rules: [dependency-chain, serial-dependency-chain], edits: [accumulators, polynomial, unroll]}
  - {rules: [thread-coarsening], edits: [vectorise, coarsen, merge-threads, merge-threads-padded, stack-blocks, grid-loop]}
