# Where partial results live.
version: 1
layer: accumulator
surfaces:
  - id: tmem
    sass: [LDTM]
    needs: tmem
    unless:
      - {when: use_tcgen05 == 0, text: "only tcgen05.mma accumulates there, and this plan issues none"}
    why: the accumulator leaves the registers, so one tile's epilogue can run during the next tile's MMAs
    code_shape:
      - {when: backward, text: "dK, dV, the scores and their gradients take {tmem_columns} of the 512 columns"}
      - when: product == 0
        text: >-
          scores and outputs take {tmem_columns} of the 512 columns, and P overwrites the scores that it comes from
      - when: accumulator_columns > 256 || scale_block > 0 && accumulator_columns == 256
        text: >-
          one accumulator takes {accumulator_columns} of the 512 columns, which leaves no room for a whole second one;
          four warps drain it with tcgen05.ld
      - >-
        allocate two accumulators of {accumulator_columns} columns, out of 512; four warps drain one with tcgen05.ld
        while the other fills
    contracts:
      - one whole warp allocates a power of two from 32 to 512 columns, and the address arrives in shared memory
      - a warp reaches only the 32 lanes given by its index modulo 4
      - tcgen05.wait::ld comes before the loaded registers are used, and the columns are freed before the kernel exits
    fallback: a single accumulator, with the epilogue not overlapped
    experiment: tcgen05-gemm
    confirm: [{metric: sm__mem_tensor_reads.sum, expect: rises, meaning: results come from tensor memory}]

  - id: register-tile
    page: feature-selection#accumulator
    when: use_tcgen05 == 0
    why:
      - {when: matrix, text: "this instruction accumulates in registers, so they bound the tile"}
      - a value kept in a register costs no memory traffic
    code_shape:
      - when: matrix || thin_side > 4
        text: each thread holds {accumulator_registers} accumulator registers, of 255, across the main loop
      - when: workload == "stencil"
        text: >-
          each thread keeps its neighbours along the marching axis in a rolling window, and loads one new value a step
      - when: workload == "routing"
        text: >-
          count in registers and then in shared memory, and reserve output space with one global atomic a block and bin
      - when: known(passes) && passes == 2 && row_is_kept
        text: each thread keeps its {thread_values} values of the row between the statistics and the result
      - when: workload == "histogram" || workload == "top-k" || workload == "transpose" || workload == "scan"
        text: each thread loads several 16-byte pieces before it uses the first
      - when: workload == "elementwise"
        text: chain the neighbouring operations in one kernel, so that their intermediates never reach memory
      - each thread keeps about four independent partial results, and merges them once at the end
    contracts:
      - register arrays are indexed only by constants, in unrolled loops
      - __launch_bounds__ states the block size, and ptxas -v shows no spill in the main loop
    fallback: a smaller tile for each thread
    reject:
      - {metric: smsp__inst_executed_op_local_ld.sum, expect: rises, meaning: the accumulators spill}

  - id: epilogue-fusion
    page: feature-selection#accumulator
    when: workload == "epilogue"
    why: the product is already on the chip, so finishing it there saves a write and a read of {output_bytes:bytes}
    code_shape: >-
      apply the bias, activation and scaling to the accumulator, convert once, and store whole rows of the tile
    contracts:
      - an output depends only on its own tile; a statistic over a row needs the row in one block, or a second pass
      - a split along K is summed before anything non-linear is applied
    fallback: a separate vectorised kernel
    win: fusing removes one launch, and two passes over {output_bytes:bytes}
    confirm: [{metric: "{dram_bytes}", expect: falls, meaning: the intermediate no longer goes through memory}]

  - id: dsmem
    needs: dsmem
    unless:
      - when: use_dsmem == 0 && known(passes)
        text: it pays for rows too long or too few for one block each, that still fit in the shared memory of 8 blocks
      - {when: use_dsmem == 0, text: blocks have no partial results to exchange}
    why: a row of {row_bytes:bytes} can stay on the chip, spread over a cluster, and be read from DRAM only once
    code_shape: up to 8 blocks each hold a slice of the row, and read one another's partial results after cluster.sync()
    contracts:
      - the cluster synchronises before the first remote access, and again before any block exits
    fallback: write partial results to global memory, and finish in a second kernel
    experiment: clusters
    confirm:
      - {metric: l1tex__m_l1tex2xbar_write_bytes_mem_dshared.sum, expect: rises, meaning: blocks exchange data directly}
