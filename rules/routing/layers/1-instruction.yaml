# Which instructions do the arithmetic.
version: 1
layer: instruction
surfaces:
  - id: tcgen05
    sass: [UTCHMMA, UTCQMMA, UTCOMMA, UTCIMMA]
    needs: tcgen05
    uses: [{when: dtype == "int8", text: tcgen05-int8}]
    unless:
      - {when: matrix == 0, text: "{no_matrix_work}"}
      - &few-heads {when: decoding && async_mma == 0, text: "its tiles have 64 rows, and {group} heads would fill few"}
      - {when: tcgen05_fits == 0, text: "on this GPU it has no {dtype} form, which mma.sync has"}
    why: it is the only way to this GPU's {mma_tflops} TFLOPS in {mma_type}
    code_shape:
      - &heads-as-rows
        when: decoding
        text: >-
          {block_heads} query heads are the rows of both products, so one read of {tile_n} cached tokens serves them all
      - &keys-as-rows
        when: backward
        text: >-
          {tile_m} keys are the rows of K Q^T and V dO^T, for {tile_n} queries a step, so that P and dS come out as the
          A operands of the products that give dV and dK
      - when: workload == "attention"
        text: >-
          one thread issues QK^T for {tile_m} queries and {tile_n} keys, softmax warps turn the scores into P in tensor
          memory, and P is then the A operand of PV; {query_tiles} query tile(s) are in flight
      - >-
        one thread issues tcgen05.mma on a {tile_m}x{tile_n} tile, {tile_k} deep a stage, from shared-memory
        descriptors, and tcgen05.commit frees the stage
    contracts:
      - >-
        operands sit in shared memory in a canonical layout; with the 128-byte swizzle a tile starts on a 1024-byte
        boundary
      - the first MMA of a tile passes a false accumulate predicate
      - completion shows only through tcgen05.commit on an mbarrier
      - {when: product && swapped, text: "compute the transpose, so that the {m} rows go on the instruction's N"}
    fallback: mma.sync, which still runs here, below the peak
    experiment: tcgen05-gemm
    win: &tensor-win
      - when: tensor_gain >= 1.2
        text: tensor cores lower the floor {tensor_gain:.3g} times from that of the CUDA cores, to {floor_us} us
      - tensor cores keep the arithmetic out of the way of the loads, so the floor of {floor_us} us is in reach
    confirm:
      - {metric: sm__inst_executed_pipe_tc.sum, expect: rises, meaning: the products run as tcgen05.mma}
      - &busier {metric: "{tensor_busy}", expect: rises, meaning: the tensor cores work for more of the time}
    reject:
      - &no-busier {metric: "{tensor_busy}", expect: stays, meaning: "operands arrive late, so staging is the limit"}

  - id: 2sm
    sass: [.2CTA]
    needs: 2sm
    unless:
      - {when: use_tcgen05 == 0, text: "it is a mode of tcgen05.mma, and this plan issues none"}
      - {when: product == 0, text: "softmax bounds attention first; pair the SMs only once that is hidden"}
      - {when: pairs_fit == 0, text: "a pair's tile is 256 rows high, so with {m} rows and {n} columns use 1SM"}
      - {when: use_2sm == 0, text: "it saves operand traffic inside the chip, which is not this shape's limit; use 1SM"}
    why: two SMs share one B tile, so each stages and reads only half of it
    code_shape: >-
      a cluster of two blocks computes 256x{tile_n}; each loads its 128 rows of A and half of B, and the even block
      issues tcgen05.mma.cta_group::2 for both
    contracts:
      - every tcgen05 instruction of the kernel has the same cta_group
      - both blocks' loads complete on the issuing block's barrier, and the commit is multicast to both
      - both blocks allocate and free tensor memory, and neither exits before the other is done
    fallback: 1SM tiles of 128x{tile_n}
    experiment: tcgen05-gemm
    confirm: [{metric: sm__inst_executed_pipe_tc_scope_2cta.sum, expect: rises, meaning: MMAs span two SMs}]

  - id: wgmma
    sass: [GMMA.]
    needs: wgmma
    unless:
      - {when: matrix == 0, text: "{no_matrix_work}"}
      - *few-heads
      - {when: wgmma_fits == 0, text: "it has no {dtype} form, which mma.sync has"}
    why: it is the only way to this GPU's {mma_tflops} TFLOPS in {mma_type}
    code_shape:
      - *heads-as-rows
      - *keys-as-rows
      - when: workload == "attention"
        text: >-
          each warpgroup owns 64 queries; QK^T reads {tile_n} keys from shared memory, and the scores stay in registers
          as the A operand of PV
      - >-
        two warpgroups each issue m64n{tile_n} on a {tile_m}x{tile_n} tile, {tile_k} deep a stage, and leave one
        committed group in flight while they wait for the next stage
    contracts:
      - all 128 threads of an aligned warpgroup execute each wgmma
      - >-
        descriptors hold the leading offset at bit 16 and the stride at bit 32; a 128-byte swizzle needs 1024-byte
        alignment
      - wgmma.fence precedes each batch, and nothing touches the accumulators until wait_group
      - a tile written by ordinary stores needs fence.proxy.async and then a barrier
      - {when: operand_bytes != 2, text: "both operands are K-major, because only 16-bit types can be transposed"}
      - {when: product && swapped, text: "compute the transpose, so that the {m} rows go on the instruction's N"}
    fallback: mma.sync, which still runs here, below the peak
    win: *tensor-win
    risks:
      - >-
        ptxas serialises wgmma when it cannot track the accumulators, and says so only in an info line (C7510 and
        others)
    confirm:
      - {metric: sm__inst_executed_pipe_tensor_op_gmma.sum, expect: rises, meaning: the products run as wgmma}
      - *busier
    reject: [*no-busier]

  - id: mma-sync
    sass: [HMMA., IMMA., QMMA., OMMA., DMMA.]
    needs: mma-sync
    uses:
      - {when: dtype == "f64", text: mma-fp64}
      - {when: native && dtype == "bf16", text: mma-bf16}
      - {when: native && bytes == 4, text: mma-tf32}
      - {when: native && dtype == "fp8", text: mma-fp8}
      - {when: native && dtype == "int8", text: mma-int8}
    unless:
      - {when: matrix == 0, text: "{no_matrix_work}"}
      - {when: async_mma, text: "it runs here but cannot reach the peak, so it is the fallback"}
    why: it is this GPU's tensor-core instruction for {mma_type}, at up to {mma_tflops} TFLOPS
    code_shape:
      - *heads-as-rows
      - *keys-as-rows
      - when: workload == "attention"
        text: >-
          each warp owns 16 of {tile_m} queries and walks the keys {tile_n} at a time with {mma_instruction}; the score
          fragments become the A fragments of PV without leaving registers
      - >-
        eight warps share a {tile_m}x{tile_n} tile, {tile_k} deep a stage, and issue {mma_instruction} while the next
        fragments load from shared memory
    contracts:
      - all 32 lanes execute each mma.sync, with the fragment layout of that exact shape and type
      - when: gpu_has_ldmatrix
        text: ldmatrix rows are 16-byte aligned, and swizzled or padded against bank conflicts
      - {when: product && swapped, text: "compute the transpose, so that the {m} rows go on the instruction's N of 8"}
    fallback: the wmma API, which hides the fragment layout
    win: *tensor-win
    confirm:
      - {metric: sm__inst_executed_pipe_tensor.sum, expect: rises, meaning: the products run on the tensor cores}
      - *busier
    reject: [*no-busier]

  - id: cuda-cores
    page: feature-selection#instruction-family
    when: matrix == 0
    why: "{no_matrix_work}"
    code_shape:
      - when: thin_side > 4
        text: each of 256 threads computes 8x8 outputs of a {tile_m}x{tile_n} tile by fused multiply-adds
      - when: product
        text: a warp owns one row of the large operand, strides along K, and ends with five __shfl_xor_sync steps
      - {when: backward, text: "a group of lanes takes each key, and sums its dK and dV in one pass over the queries"}
      - when: decoding || workload == "attention"
        text: a group of lanes takes each key, and keeps a running maximum, sum and output in one pass over the cache
      - when: workload == "scan"
        text: each thread scans its own values, __shfl_up_sync scans a warp, and shared memory joins the warps
      - when: workload == "histogram" || workload == "top-k"
        text: integer atomics count in shared memory, where they are far cheaper than in L2
      - when: workload == "transpose"
        text: each thread loads a 4x4 patch by rows, and swaps its elements in registers
      - when: known(passes)
        text: "{row_design}"
      - when: workload == "routing"
        text: a warp picks a token's destinations by shuffles, and __match_any_sync merges lanes that chose the same one
      - when: workload == "sparse"
        text: a warp, or part of one, walks each row, so that its indices and values are read side by side
      - when: workload == "stencil"
        text: threads lie along the contiguous axis, and each marches along the slowest one
      - each thread transforms {vector_elements} neighbouring elements between one load and one store
    contracts:
      - when: known(points) == 0 && thin_side <= 4 && workload != "histogram"
        text: every lane named in a shuffle's mask reaches it; lanes past the end contribute the identity
      - when: dtype != "f64"
        text: literals and math calls are single precision, since one 0.5 or pow() pulls the expression into FP64
      - when: dtype == "f64"
        text: divisions by a constant are hoisted as reciprocals where the rounding allows
    fallback: one output a thread, in a plain loop
    win:
      - when: memory_bound == 0
        text: register tiling can approach the {core_tflops} TFLOPS of the CUDA cores, or {floor_us} us
    reject:
      - when: memory_bound
        metric: smsp__issue_active.avg.pct_of_peak_sustained_active
        expect: rises
        meaning: past about 80% the instructions are the limit, and not the memory
      - when: memory_bound == 0
        metric: sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_elapsed
        expect: stays
        meaning: loads still outnumber the arithmetic
