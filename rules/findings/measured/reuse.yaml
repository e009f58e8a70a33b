# Work that is done again and again. memory.yaml explains `leaves` and the bar for a warning.
# A cure that gives each thread several items is taken to give it four.
version: 1
rules:
  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      passes: 1 / needed_dram
    leaves: {dram: needed_dram, l2: needed_dram, l1: needed_dram, trips: needed_dram, blocks: needed_dram, waiting: 1 - data_wait}
    when: passes >= 1.7 && dram_busy >= 0.4 && sector_waste < 1.5 && local_sectors < 0.2 * all_sectors
    warn_when: gain >= 1.3
    at: &heaviest-loads {each: measured-instruction, by: '(family == "global") * sectors'}
    message: the same data crosses the DRAM bus {passes:.1f} times
    seen: "{dram_bytes:bytes} of DRAM traffic for buffers of {data_bytes:bytes}; DRAM is {dram_busy:%} busy"
    change:
      - >-
        read `{line_loaded}` once, and keep it in registers or shared memory for all that needs it: fuse the passes or batch
        the consumers in one thread, or order the blocks so that those sharing data run together
      - >-
        read each value once, and keep it in registers or shared memory for all that needs it: fuse the passes or batch the consumers in one thread,
        or order the blocks so that those sharing data run together
    page: redundant-traffic
    experiment: redundant-traffic

  # Tensor cores that wait for L2. With large tiles a product keeps them about 80% busy.
  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    when: tensor_active >= 0.05 && tensor_active < 0.4 && l2_busy >= 0.7 && dram_busy < 0.4 && rereads >= 8
    speedup: min(0.8 / tensor_active, 6)
    at: *heaviest-loads
    message: the tiles of this matrix product are so small that L2 cannot feed the tensor cores
    seen: L2 is {l2_busy:%} busy and the tensor cores {tensor_active:%}; each value is fetched {rereads:.0f} times
    change:
      - when: language == "Triton"
        text: use larger tiles, such as 128 by 128 or 128 by 256 with num_warps=8, and let triton.autotune choose among them
      - use larger tiles, such as 128 by 128 for a block, staged in shared memory; or call cuBLAS
    page: redundant-traffic
    experiment: gemm-bf16

  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      cache_time: max(l1_time - shared_time, lsu_time * (shared_time <= 0.6 * l1_time), l2_time * (l2_to_l1_bytes > 2 * dram_read_bytes))
      kept: max(1 / rereads, 0.25)
      # A search has its own cure, and the loads inside a routine of the toolkit are not the reader's.
      searches: [search_blamed >= 0.4 || chase_blamed >= 0.4 || chase_issued > 0.5 * (load_issued + shared_load_issued) || known(line_routine), 0]
    leaves:
      l2: max(kept, dram_time / l2_time)
      l1: (shared_time + (l1_time - shared_time) * kept) / l1_time
      issue: ["1 - 2 * load_issued * (1 - kept)", 0.5]  # Each load that goes takes its address with it.
      trips: kept
      waiting: 1 - cache_time
    when: rereads >= 3 && cache_time >= 0.5 && sector_waste < 2 && load_sectors > 0.6 * all_sectors && searches == 0
    warn_when: gain >= 1.3
    at: *heaviest-loads
    message: the kernel is busy loading the same data from its caches again and again
    seen: loads keep a cache {cache_time:%} busy, and fetch {load_sectors} sectors where DRAM supplies {dram_read_bytes:bytes}
    change:
      - when: language == "Triton"
        text: raise `{tile_parameter}`, so that each program reuses what it loads for more outputs
      - when: repeated_load_issued >= 0.3 * load_issued
        text: >-
          hoist the loads that do not change out of the loop, into registers; mark `{plain_pointers}` __restrict__, so
          that a store no longer forces them to be read again
      - when: fma_share < 0.05 && rereads >= 8 && broadcast_issued < 0.2 * load_issued && gather_issued == 0 && lane_bytes >= 3
        text: >-
          neighbouring outputs share most of their window: compute several outputs per thread, and reuse the loads by a
          running sum (a sliding window), or by a pass for each axis (separable); or stage the tile in shared memory
      - when: lane_bytes < 3 && broadcast_issued < 0.2 * load_issued
        text: >-
          load once and reuse: compute several outputs per thread from values held in registers, fetched by wider loads of 4
          to 16 packed bytes (uchar4, uint4), and stage a tile that the block shares in shared memory
      - when: broadcast_issued >= 0.8 * load_issued
        text: >-
          every thread reads the same values: compute several outputs per thread, so that each load is reused, and stage
          them in shared memory; if every thread gets the same result, compute it once per block
      - >-
        load `{line_loaded}` once and reuse it: compute several outputs per thread from values held in registers, and
        stage a tile that the block shares in shared memory
      - >-
        load once and reuse: compute several outputs per thread from values held in registers, and stage a tile that
        the block shares in shared memory
    page: redundant-traffic
    experiment: redundant-traffic

  # No cache is full, but each block that fetches a stream again also unpacks and addresses it again. Sharing it among
  # four query heads took a fifth off the time of the paged-decode experiment.
  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    leaves: {l2: dram_time / l2_time, issue: 0.75, trips: 0.25, waiting: 1 - data_wait}
    when: >-
      l2_to_l1_bytes >= 3 * dram_read_bytes && max(l1_time, l2_time) < 0.5
      && ((rereads < 16 && dram_busy >= 0.25) || (l2_time >= 0.2 && issue_time >= 0.8 && dram_read_bytes >= 0.25 * gpu_l2_bytes))
      && issue_time >= 0.5 && mix_integer >= 0.4 && sector_waste < 1.5 && tensor_time < 0.05
      && load_sectors > 0.6 * all_sectors
    severity: note
    at: *heaviest-loads
    message: several blocks each fetch and unpack the same data, and the SMs are busy issuing that work
    seen: L2 supplies {l2_to_l1_bytes:bytes} where DRAM supplies {dram_read_bytes:bytes}; {mix_integer:%} of the instructions are integer ones
    change: let one block do the work of all those that share the data, and reuse each value from registers
    page: redundant-traffic
    experiment: paged-decode

  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    leaves: {l2: "max(dram_time / l2_time, 0.05)", slice: 0, l1: 0.25, trips: 0.1, waiting: 1 - data_wait}
    # Beside fences or atomics, or in a loop that does little else, a volatile load is a signal between threads.
    # One whose address comes from the last is no repeat, and is kept out of L1 on purpose.
    when: >-
      volatile_blamed >= 0.4 && chase_blamed < 0.4 && rereads >= 3 && fence_issued + atomic_issued == 0
      && (known(hot_loop_control) == 0 || hot_loop_control < 0.3)
    warn_when: gain >= 1.3
    rank: 2 * gain  # It is the cause of what the other entries see.
    at: {each: measured-line, by: line_volatile_blamed}
    message: volatile loads fetch the same data from L2 again and again, and bypass L1
    seen: warps wait for them {volatile_blamed:%} of the time
    change:
      - unless another thread writes `{line_loaded}` during the launch, remove `volatile` or __ldcg, and read each value once into a register
      - unless another thread writes the data during the launch, remove `volatile` or __ldcg, and read each value once into a register
    page: redundant-traffic
    experiment: redundant-traffic

  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      crowding: hottest_slice_sectors / slice_sectors
      writes: store_blamed > load_blamed
    leaves: {slice: 1 / crowding, waiting: 1 - slice_time * data_wait}
    when: slice_time >= 0.5 && grid_barrier == 0 && gain >= 1.1
    warn_when: gain >= 1.3 && data_wait >= 0.5
    at: {each: measured-line, by: line_blamed}
    message: many threads use the same few addresses, and queue at the one slice of L2 that holds them
    seen: that slice takes {crowding:.0f} times its share of the sectors; warps wait for data {data_wait:%} of the time
    change:
      - when: writes
        text: >-
          store once: combine within the block first (__syncthreads_or for a flag) and let one thread write, or read
          first and write only if the value changes
      - >-
        read the shared value once for each block, into a register or shared memory; if threads poll it, let one lane
        do so, with __nanosleep between its reads
    page: redundant-traffic
    experiment: redundant-traffic

  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      # What is stored once either reaches DRAM or still sits in L2.
      rewrites: store_sectors * 32 / max(dram_bytes, gpu_l2_bytes)
      store_share: store_sectors / all_sectors
      in_a_loop: [repeated_store_issued >= 0.5 * store_issued && repeated_store_issued >= 0.02 && warp_trips >= 8, 0]
    leaves:
      l2: max(1 - 2 * store_share, dram_time / l2_time)  # A store costs L2 about twice what a load does.
      l1: 1 - store_share
      issue: 0.75
      trips: 0.25  # With no store between them, the loads of four rounds travel together.
      waiting: 1 - data_wait
    when: store_share >= 0.15 && ((rewrites >= 3 && sector_waste < 1.5) || in_a_loop)
    warn_when: gain >= 1.3
    at: {each: measured-line, by: [line_repeated_store_issued, line_store_issued]}
    message: the kernel stores to the same global addresses again and again, and later loads must wait for each store
    seen: stores are {store_share:%} of the traffic, and every one goes to L2; warps wait for data {data_wait:%} of the time
    change:
      - >-
        keep `{line_stored}` in a register, as a local variable, and store it once after the loop; or mark
        `{plain_pointers}` __restrict__, and the compiler does that
      - keep the running value in a register and store it once; mark the pointers __restrict__
    page: redundant-traffic
    experiment: redundant-traffic

  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      # One output a thread takes two operands for each multiply-add, or 1.25 loads once they are merged. A tile of 4 by
      # 4 takes an eighth of a load.
      reads: [shared_load_issued / fma_share, lsu_active / (2 * fma_active)]
      sums_in_shared: repeated_shared_store_issued >= 0.5 * shared_load_issued
      busy: max(shared_time, lsu_time * (shared_time > 0.6 * l1_time))
      # Bank conflicts come first, unless the instructions take so long that curing those alone would gain little.
      few_conflicts: &few-conflicts conflict_wavefronts < 0.3 * max(shared_wavefronts, 1) || compute_time >= 0.8
    leaves: {l1: 0.25, issue: 0.6, trips: 0.5, waiting: "1 - max(l1_time, busy)"}
    # Given the loop's instructions, thread-coarsening speaks for a kernel with fewer multiply-adds.
    when: >-
      busy >= 0.6 * sm_share && reads >= 0.4 && reads <= 4 && fma_share >= (known(hot_loop_issued) ? 0.15 : 0.1)
      && tensor_time < 0.05 && few_conflicts && barrier_wait < 0.3
    warn_when: gain >= 1.3
    at: {each: measured-line, by: line_shared_load_issued}
    message:
      - {when: sums_in_shared, text: "running sums are read and written in shared memory in every round, and that is the limit"}
      - each multiply-add reads its operands from shared memory, which is the limit
    seen: shared memory is {busy:%} busy, with {reads:.1f} loads for each multiply-add
    change:
      - when: sums_in_shared
        text: keep the sums of `{line_shared}` in registers, as local variables, and store them once after the loop
      - >-
        tile in registers: let each thread compute several outputs, such as 4x4, so that each value read from
        `{line_shared}` feeds four multiply-adds; shrink the block to match
      - >-
        tile in registers: let each thread compute several outputs, such as 4x4, so that each value read from shared
        memory feeds four multiply-adds; shrink the block to match
    page: thread-coarsening
    experiment: thread-coarsening

  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      reads: shared_load_issued * warp_length / max(store_issued * warp_length, 1)
      few_conflicts: *few-conflicts
    leaves: {l1: 0.35, issue: 1 - 1.5 * shared_load_issued, blocks: 0.25, waiting: 1 - l1_time}
    # A window of integers has no multiply-adds to count. Where data picks the entry, no two outputs share a read.
    when: >-
      shared_time >= 0.75 * sm_share && shared_load_issued >= 0.15 && reads >= 16 && fma_share < 0.15 && few_conflicts
      && lookup_issued < 0.2 * shared_load_issued && barrier_issued + shuffle_issued + atomic_issued < 0.02 && tensor_time < 0.05
      && search_issued < 0.3 && waves >= 2
    warn_when: gain >= 1.3
    at: {each: measured-line, by: line_shared_load_issued}
    message: each thread reads all the inputs of its one output from shared memory, which is the limit
    seen: shared memory is {shared_time:%} busy, with {reads:.0f} reads for each output
    change: >-
      tile in registers: compute several outputs per thread, so that neighbours reuse each value, and read 4 to 16 bytes at
      once; if the filter is separable, make a pass for each axis
    page: thread-coarsening
    experiment: thread-coarsening

  - id: thread-coarsening
    category: thread-coarsening
    evidence: measured
    let:
      # Each read of the table brings its address with it, and each round its counter and test.
      table: hot_loop_shared_load + min(hot_loop_load, (broadcast_issued + constant_issued) / hot_loop_issued)
      repeated: hot_loop_issued * min(2 * table + 3 * hot_loop_control, 1 - hot_loop_floating)
      few_conflicts: *few-conflicts
    leaves: {issue: 1 - 0.75 * repeated, l1: 0.25, trips: 0.25, waiting: "1 - max(compute_time, l1_time)"}
    # A quarter of the grid must still fill the GPU.
    when: >-
      hot_loop_issued >= 0.6 && hot_loop_rounds >= 8 && table >= 0.1 && hot_loop_floating >= 0.15 && waves >= 2
      && max(compute_time, l1_time) >= 0.6 && tensor_time < 0.05 && barrier_wait < 0.2 && registers <= 64
      && few_conflicts && search_issued + retry_issued < 0.3
      && (fma_share < 0.15 || shared_time < 0.6) && fma_share < 0.6 && active_lanes >= 24 && gain >= 1.1
    warn_when: gain >= 1.4
    at: {each: measured-line, by: [line_shared_load_issued, line_broadcast_issued]}
    message: every thread reads the whole table for one item of its own
    seen: reading it and going round the loop are {repeated:%} of the instructions
    change:
      - >-
        coarsen the threads: give each 4 items, held in registers, so that each value read from `{line_shared}` serves
        several outputs per thread; launch a quarter of the blocks
      - >-
        coarsen the threads: give each 4 items, held in registers, so that each value that the loop reads serves several
        outputs per thread; launch a quarter of the blocks
    page: thread-coarsening
    experiment: thread-coarsening

  - id: thread-coarsening
    category: thread-coarsening
    evidence: measured
    let:
      loads: load_issued * warp_length
    leaves: {issue: 0.25, l1: 0.25, trips: 0.125, blocks: 0.125, waiting: 0}
    when: reduces_single_words && waves >= 4 && sector_waste < 1.5 && gain >= 1.1
    warn_when: gain >= 1.3 && dram_busy < 0.6
    rank: "tree_of_barriers ? 1.25 : gain"  # The cure for a tree of barriers includes this one.
    at: {each: measured-line, by: line_load_blamed}
    message: each thread loads one element, and then pays for a whole reduction
    seen: a warp issues {warp_length:.0f} instructions for {loads:.0f} loaded values a thread; DRAM is {dram_busy:%} busy
    change: >-
      coarsen the threads: sum 8 or more elements per thread in a register, in a grid-stride loop, before the reduction,
      and launch that many fewer blocks
    page: thread-coarsening
    experiment: thread-coarsening

  - id: thread-coarsening
    category: thread-coarsening
    evidence: measured
    let:
      shuffles: hot_loop_issued * hot_loop_shuffle
    leaves: {issue: 1 - 2 * shuffles, l1: 1 - shuffles / (shuffles + load_issued + shared_load_issued), waiting: 1 - l1_time}
    # A reduction of a warp is five shuffles, each with an addition.
    when: hot_loop_shuffle >= 4 * hot_loop_load && hot_loop_load > 0 && shuffles >= 0.15 && hot_loop_rounds >= 4 && gain >= 1.1
    warn_when: gain >= 1.3
    at: {each: measured-line, by: line_shuffle_issued}
    message: the warp reduces by shuffles in every round of the loop, for each value that it loads
    seen: shuffles are {shuffles:%} of the instructions
    change: >-
      accumulate several elements per thread in a register, and reduce across the warp once, after the loop; if each
      round needs its own sum, give it to fewer lanes that each take more elements
    page: thread-coarsening
    experiment: thread-coarsening
