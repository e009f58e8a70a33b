# The workloads. A shape takes the form with as many axes; `example` stands in when none is given. A form works out
# `flops`, `traffic` (the bytes that must move), `tiles` (independent pieces of work) and `matrix` (whether matrix
# instructions fit). model.yaml does that for any form that defines m, n and k. `kind` is the workload's name in the
# manifests of the experiments that can start it, where that is not its id.
version: 1
workloads:
  - id: gemm
    names: [matmul, dense-gemm, linear]
    page: gemm
    kind: &product-kind
      - {when: dsl, text: dsl-gemm}
      - {when: mixed && dtype == "int4", text: w4a16}
      - {when: thin_side <= 4, text: gemv}
      - gemm
    has_weights: true
    dtype: &sixteen-bit [{when: gpu_has_mma_bf16, text: bf16}, f16]
    example: 4096x4096x4096
    settings: {dsl: 0}
    shapes: [{axes: [m, n, k]}]
    configuration: &tiled-product
      - when: matrix
        text: >-
          tiles of {tile_m}x{tile_n}, {tile_k} deep, in {stages} stage(s), multiplied by {matrix_instruction} in
          {mma_type}
      - {when: matrix && swapped, text: "the operands swapped, so that the weights lie on the tile's {tile_m} rows"}
      - {when: matrix, text: "{product_grid}"}
      - when: matrix == 0 && thin_side > 4
        text: "{tile_count} of {tile_m}x{tile_n}, a block of 256 threads for each, and 8x8 outputs a thread"
      - when: thin_side <= 4
        text: "{block_count} of 8 warps, a warp for each row of the matrix, with 16-byte loads along K"
    waste: &product-waste
      - when: matrix == 0 && thin_side > 4
        text: loads that outnumber the multiplies, unless each thread computes a block of outputs
      - when: matrix == 0
        text: narrow loads of the large operand, which is used once, and too few of them in flight
      - when: tile_fill < 0.85
        text: padding, since only {tile_fill:%} of the {tile_m}x{tile_n} tiles holds real outputs
      - when: memory_bound
        text: too few loads in flight, and reading the large operand more than once
      - MMAs that wait for operands, and an epilogue that nothing overlaps
    experiment: [{when: dsl, text: cute-gemm}, "{gemm_experiment}"]
    risks:
      - when: converted == 0
        text: cuBLASLt already does a plain GEMM well, so time it first; a custom kernel pays through fusion or shape
      - when: memory_bound
        text: the design changes once more rows share the large operand, so plan again if the batch grows
    fallback: &product-library
      - {when: mixed, text: "Marlin, Machete on Hopper, or CUTLASS's mixed-input GEMM; cuBLASLt takes no such pair of types"}
      - when: dtype == "fp8" && async_mma
        text: cuBLASLt for one scale a tensor, and DeepGEMM for a scale every 128 values
      - cuBLASLt, with its heuristic asked for this shape
    read_next: [{when: mixed, text: w4a16}, {when: dsl, text: cute-dsl}]

  - id: gemv
    names: [matvec, matrix-vector]
    page: gemv
    kind: *product-kind
    has_weights: true
    dtype: *sixteen-bit
    example: 1x8192x8192
    shapes: [{axes: [m, n, k]}, {axes: [n, k], let: {m: 1}}]
    configuration: *tiled-product
    waste: *product-waste
    experiment: "{gemm_experiment}"
    risks: the design changes once more rows share the matrix, so plan again if the batch grows
    fallback: *product-library

  - id: grouped-gemm
    names: [grouped, moe, moe-gemm, batched-gemm]
    page: moe
    has_weights: true
    dtype: *sixteen-bit
    example: 32x512x4096x2048
    shapes:
      - axes: [groups, m, n, k]
      - {axes: [m, n, k], let: {groups: 8}}
    assumes: the work is {groups} product(s) of {m}x{n}x{k}, each with weights of its own
    configuration: *tiled-product
    waste:
      - when: memory_bound
        text: each group's weights are read for only {m} rows, and one launch a group leaves most SMs idle
      - the last tile of each group is part padding, and one launch a group pays a tail wave each time
    experiment: [{when: matrix && gpu_has_cp_async && use_tcgen05 == 0, text: grouped-gemm}, "{gemm_experiment}"]
    risks:
      - the arithmetic takes all {groups} groups to have {m} rows; real routing is skewed, so test with recorded counts
      - reading the group sizes back to the host stalls the stream and rules out graph capture
    fallback:
      - {when: mixed, text: "Marlin's MoE kernel, or CUTLASS's mixed-input grouped GEMM"}
      - {when: dtype == "fp8" && async_mma, text: "DeepGEMM's grouped kernels, or CUTLASS's grouped GEMM"}
      - {when: bytes < 2, text: CUTLASS's grouped GEMM}
      - cublasGemmGroupedBatchedEx, or one cuBLASLt call a group on several streams
    read_next: [{when: gpu_cc == 90, text: sm90-moe}, domain-route]

  - id: epilogue
    names: [fused-epilogue, epilogue-heavy, fusion]
    page: elementwise
    has_weights: true
    dtype: *sixteen-bit
    example: 8192x8192x1024
    shapes: [{axes: [m, n, k]}]
    configuration: *tiled-product
    waste: the {output_bytes:bytes} product is written, then read and written again, while the tensor cores idle
    experiment: [{when: matrix && gpu_has_cp_async, text: fused-epilogue}, "{gemm_experiment}"]
    risks:
      - a long epilogue can outlast the main loop, and then bounds the kernel even when the two overlap
    fallback: cuBLASLt's built-in bias and activation epilogues, or one vectorised kernel after the GEMM
