# How operands reach the arithmetic.
version: 1
layer: staging
surfaces:
  - id: tma
    sass: [UTMALDG, UBLKCP]
    needs: tma
    unless:
      - when: workload == "stencil"
        text: a small stencil reaches copy speed without it; it pays for wide halos, which it fills with zeros for free
      - when: workload == "transpose"
        text: plain 16-byte loads and stores already reach the speed of a copy
      - when: workload == "sparse" || workload == "routing" || scattered_keys
        text: the addresses come from the data, and a bulk copy pays only for runs of hundreds of bytes
      - when: matrix == 0 && thin_side > 4
        text: the CUDA cores are the limit, and cp.async feeds them with less set-up
      - {when: matrix == 0, text: "each byte is used once, so a stop in shared memory saves no traffic"}
    why: one thread moves a whole swizzled tile, with no registers or address arithmetic spent on it
    code_shape: >-
      a ring of {stages} stages of {stage_bytes:bytes} ({pipeline_bytes:bytes} of the
      {gpu_max_shared_bytes_per_block:bytes} that a block may have), each with a full and an empty mbarrier
    contracts:
      - the base address and every stride but the innermost are multiples of 16 bytes
      - when: padded_row_bytes != row_bytes
        text: rows of {row_bytes} bytes break that rule, so pad their pitch to {padded_row_bytes}
      - the tensor map is a const __grid_constant__ parameter, and expect_tx counts the whole box, even at an edge
      - &opt-in
        when: pipeline_bytes > 49152
        text: shared memory past 48 KiB is dynamic, and asked for with cudaFuncAttributeMaxDynamicSharedMemorySize
      - {when: page_size > 0, text: "a box lies within one page, so issue a copy for every {page_size} tokens"}
      - when: groups > 1
        text: >-
          stack the groups in one tensor, so that one map serves all; a map edited on the device needs a tensormap fence
      - when: gpu_branch == "sm120"
        text: copy to .shared::cta, because the .shared::cluster form becomes a helper call on this GPU
    fallback: cp.async, which takes any 4-byte aligned pitch
    win: with {stages} stages in flight, the MMAs no longer wait for a trip to memory
    experiment: [{when: use_tcgen05, text: tcgen05-gemm}, {when: use_wgmma == 0, text: tma}]
    confirm:
      - metric: l1tex__m_xbar2l1tex_read_bytes_mem_global_op_tma_ld.sum
        expect: rises
        meaning: operands arrive by TMA

  - id: tma-multicast
    sass: [.MULTICAST]
    needs: tma-multicast
    unless:
      - {when: use_tma == 0, text: no tile is staged for several blocks}
      - {when: backward, text: "L2 already serves the queries that key tiles share, and is not the limit"}
      - {when: product == 0, text: "L2 already serves the keys that query tiles share, and is not the limit"}
      - when: use_multicast == 0
        text: it relieves L2, which limits only a product at the tensor cores' peak, with tiles for every SM
    why: neighbouring tiles need the same operand, and one read of L2 can fill both blocks
    code_shape: each block of a pair loads half of the tile that they share, and sends it to both
    contracts:
      - the buffer and its barrier lie at the same offset in every block, and each barrier expects the whole tile
      - a stage is refilled only after the consumers of both blocks have released it
    fallback: each block loads its own tiles
    experiment: [{when: use_tcgen05, text: tcgen05-gemm}]
    confirm:
      - metric: l1tex__m_xbar2l1tex_read_bytes_mem_global_op_tma_ld_dest_multicast.sum
        expect: rises
        meaning: one read serves two blocks

  - id: cp-async
    sass: [LDGSTS]
    needs: cp-async
    unless:
      - when: use_tma
        text: TMA does the same for fewer instructions; this is the fallback for unaligned or gathered rows
      - {when: workload == "transpose", text: "the patch is turned in registers, which cp.async would bypass"}
      - when: matrix == 0 && thin_side <= 4
        text: there is little reuse to stage for, so load straight into registers
    why: it copies the next tiles to shared memory, past the registers, while this one is multiplied
    code_shape: >-
      a ring of {stages} stages of {stage_bytes:bytes}; each thread issues 16-byte cp.async.cg copies, commits a group a
      stage, and waits only for the oldest
    contracts:
      - source and destination are aligned to the size of the copy
      - when: padded_row_bytes != row_bytes
        text: rows of {row_bytes} bytes rule out 16-byte copies, so pad their pitch to {padded_row_bytes}
      - wait_group covers only the thread's own copies, so __syncthreads() follows it
      - a group is committed in every iteration, even an empty one at the end
      - *opt-in
    fallback: load the next tile into registers, and store it after the multiply
    win: with {stages} stages in flight, the arithmetic no longer waits for a trip to memory
    experiment: [{when: matrix == 0, text: cp-async}]
    confirm: [{metric: smsp__inst_executed_op_ldgsts.sum, expect: rises, meaning: tiles arrive by cp.async}]

  - id: shared-tile
    page: feature-selection#staging
    when: workload == "transpose" || radius > 2 || (matrix || thin_side > 4) && gpu_has_cp_async == 0
    why:
      - {when: workload == "transpose", text: "it lets both the reads and the writes run along rows"}
      - a value that many threads need is fetched once for the block
    code_shape:
      - {when: workload == "transpose", text: "store the tile with each column index XORed with its row, and read it across"}
      - when: workload == "stencil"
        text: load a tile and its halo into shared memory, and compute several rows for each thread from it
      - load the next {stage_bytes:bytes} into registers while this tile is multiplied, then store it to a second buffer
    contracts:
      - a barrier follows the fill, and another precedes the refill; every thread reaches both
      - rows are padded or swizzled where a warp reads down a column
    fallback: direct loads, with the reuse left to L1
    confirm:
      - when: workload != "transpose"
        metric: l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum
        expect: falls
        meaning: each value is fetched once
    reject:
      - metric: smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio
        expect: rises
        meaning: the barriers cost what the reuse saved

  - id: vector-access
    uses: [{when: gpu_has_load_256, text: load-256}]
    unless:
      - {when: matrix || thin_side > 4, text: the staging path already moves 16 bytes or more at a time}
    why: DRAM runs at full speed only with about {bytes_in_flight:bytes} in flight on each SM
    code_shape:
      - when: workload == "sparse" || workload == "routing"
        text: keep each gathered or scattered item contiguous, and move it with neighbouring lanes, 16 bytes each
      - when: gpu_has_load_256
        text: >-
          each thread loads 16 bytes ({vector_elements} elements) or, on this GPU, 32, several times before the first
          use
      - each thread loads 16 bytes ({vector_elements} elements) at a time, several times before the first use
    contracts:
      - the base pointer and the row pitch are multiples of the access size, and a scalar loop takes the remainder
      - when: padded_row_bytes != row_bytes
        text: rows of {row_bytes} bytes break that rule, so pad their pitch to {padded_row_bytes}
      - neighbouring lanes touch neighbouring vectors
    fallback: scalar accesses, unrolled so that several are in flight
    win: wide, coalesced accesses approach the floor of {floor_us} us that {gpu_dram_gbps} GB/s sets
    confirm:
      - {metric: l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum, expect: falls, meaning: each load moves more}
      - {metric: "{dram_busy}", expect: rises, meaning: memory works for more of the time}
    reject:
      - {metric: "{dram_busy}", expect: stays, meaning: "memory was saturated already, or too few blocks are running"}
