# How the launch fills the GPU. memory.yaml explains `leaves` and the bar for a warning.
version: 1
rules:
  - id: low-occupancy
    category: low-occupancy
    evidence: measured
    let:
      # Waits shrink as the warps grow, until a unit fills. Registers can seldom be more than halved.
      kept: 'occupancy_limiter == "registers" ? max(occupancy, 0.5) : occupancy'
      # The compiler finds about a tenth of a kernel's registers without spilling.
      cap_is_safe: occupancy_limiter == "registers" && registers_for_next_block >= 0.88 * registers
      shared_bytes: static_shared_bytes + dynamic_shared_bytes
      pipelined: [mbarrier_blamed >= 0.25, 0]  # More warps would only wait for the same producer.
    leaves: {trips: kept, chain: kept, blocks: kept, waiting: kept}
    # Where no stall reasons were read and no unit works at all, more warps may only join a queue.
    # A grid of just one wave was most often sized from the occupancy, and grows with it.
    when: >-
      occupancy <= 0.5 && waves >= 1 && tensor_time < 0.3 && pipelined == 0 && gain >= 1.05
      && (known(cycles_per_issue) || headroom < 20)
    warn_when: gain >= 1.35 && occupancy <= 0.38 && sm_share >= 0.7
    message:
      - {when: occupancy_limiter == "shared memory", text: "shared memory allows only {occupancy:%} occupancy, too few warps to hide latency"}
      - "{occupancy_limiter} allow only {occupancy:%} occupancy, too few warps to hide latency"
    seen: >-
      an SM holds {blocks_per_sm} of these {block_threads}-thread blocks; no unit is more than {busiest_load:%} busy
    change:
      - when: language == "Triton"
        text: lower `{tile_parameter}` or num_stages, or raise num_warps, so that more warps fit an SM
      - when: occupancy_limiter == "shared memory"
        text: >-
          shrink the {shared_bytes:bytes} of shared memory to what a block really uses, with a dynamic size or a smaller
          tile, or let more threads share it in a larger block
      - when: cap_is_safe
        text: >-
          add `__launch_bounds__({block_threads}, {blocks_after_register_step})`, which caps the registers at
          {registers_for_next_block}, and check that nothing spills
      - when: occupancy_limiter == "registers"
        text: >-
          let each thread hold fewer values, with less unrolling or a smaller tile; a cap far below its {registers}
          registers by __launch_bounds__ alone would spill
      - use blocks of 128 or 256 threads
    page: low-occupancy
    experiment: low-occupancy

  - id: low-occupancy
    category: low-occupancy
    evidence: measured
    let:
      # An SM holds only so many blocks. If they also end as fast as they start, it never holds even those.
      kept: "dispatch_time >= 0.7 ? block_threads / 256 : min(block_threads / 64, 1)"
      lanes: min(block_threads / 32, 1)
      empty: [live_warps <= 0.5, 0]
    leaves: {trips: kept, chain: kept, blocks: kept, waiting: kept, issue: lanes, pipes: lanes, l1: lanes, l2: lanes}
    when: >-
      block_threads <= 64 && (blocks_per_sm >= gpu_max_blocks_per_sm || block_threads < 32) && waves > 1
      && tensor_time < 0.3 && empty == 0 && gain >= 1.05 && (known(cycles_per_issue) || headroom < 20 || block_threads < 32)
    warn_when: gain >= 1.35
    message: blocks of {block_threads} threads are too small to fill an SM
    seen: "{grid_blocks} blocks reach {achieved_occupancy:%} occupancy; no unit is more than {busiest_load:%} busy"
    change:
      - when: language == "Triton"
        text: raise `{tile_parameter}` and num_warps, so that a program has four warps or more
      - use larger blocks, of 128 or 256 threads, and give each several rows or items
    page: low-occupancy
    experiment: low-occupancy

  - id: empty-blocks
    category: empty-blocks
    evidence: measured
    let:
      # A warp that works issues some 30 instructions, and one that leaves about 8.
      # Full blocks that start as fast as the GPU can start them, and move next to nothing, are empty in any case.
      all_but_empty: dispatch_time >= 0.7 && dram_busy < 0.1 && (warp_length < 14 || (warp_length < 30 && block_threads >= 128))
      live: ["min(live_warps, all_but_empty ? 0.1 : 1)", "all_but_empty ? 0.1 : 1"]
      empty: 1 - live
      within_blocks: [exits_by_thread, 0]
      starting: max(dispatch_time, turnover_time - fixed_time)
    leaves:
      blocks: live
      trips: live
      issue: 1 - min(8 * empty / warp_length, empty)
      l1: 1 - min(8 * empty / warp_length, empty)
      waiting: 1 - starting * empty / max(starting, 0.9)
    when: live <= 0.6 && grid_blocks > 4 * gpu_sm_count && gain >= 1.1
    warn_when: gain >= 1.3
    at: {each: measured-line, by: line_early_exit_issued}
    message:
      - {when: within_blocks, text: "most of each block's {block_threads} threads find no work and return, and starting them takes the time"}
      - most of the {grid_blocks} blocks find no work and return, and starting them takes the time
    seen: about {empty:%} of the warps leave at once; handing out the blocks takes {dispatch_time:%} of the time
    change:
      - when: within_blocks
        text: >-
          launch only the threads that have work: use smaller blocks that fit the row, or give each block several rows,
          and launch fewer blocks
      - >-
        launch only the blocks that have work; where the host does not know how many, launch a smaller grid that just
        fills the {gpu_sm_count} SMs, and go through the real items in a grid-stride loop
    page: empty-blocks
    experiment: empty-blocks

  - id: grid-underfill
    category: grid-underfill
    evidence: measured
    let:
      # More warps on a busy SM help where it waits for memory, up to about 60% occupancy. A chain has its own finding.
      waits: [memory_wait >= 0.4 || sm_share < 0.7, headroom >= 2.5]
      thin: ["waits ? clamp(achieved_occupancy / min(occupancy, 0.6), 0.02, 1) : 1", 1]
      filled: sm_share * thin
      splits_freely: [strides_by_grid, 1]
      cooperates: [barrier_issued > 0, 0]
      touched: ["min(footprint_bytes, 32 * ideal_sectors)", dram_bytes]
      # One block that meets at barriers over little data is most often a serial step, which no grid can share out.
      serial: grid_blocks == 1 && cooperates && splits_freely == 0 && touched < 1e6
      # A sum loads each of its terms. A chain that loads next to nothing is a hash, a filter or a simulation.
      recurs:
        - >-
          chain_time >= 0.55 && (load_issued + shared_load_issued < 0.08 || nonlinear_issued > 0.15 * floating_issued)
          || dependency_wait >= 0.35 && nonlinear_issued > 0.15 * floating_issued
        - 0
      # Nor can a walk be shared out, in which each step needs the last, once its items are spread as thinly as they can be.
      walks:
        - (chase_blamed >= 0.4 || recurs) && splits_freely == 0 && (sm_share >= 0.7 || (block_threads <= 64 && grid_blocks > 1))
        - 0
    leaves: {idle: 0, trips: filled, chain: filled, waiting: filled}
    when: filled < 0.7 && waves <= 1 && gain >= 1.05
    # A kernel that lasts little more than its launch has too little work to share out.
    # Where all SMs work and some unit is over half busy, the threads have made up for their number.
    warn_when: gain >= 1.3 && serial + walks == 0 && fixed_time < 0.4 && (sm_share < 0.7 || max(busiest_load, dram_time) < 0.6)
    # A grid-stride loop needs only a larger grid. Otherwise the work may not split that far, and waste comes first.
    rank: "splits_freely ? gain : sqrt(gain)"
    message:
      - {when: grid_blocks == 1, text: "one block works, on one of the {gpu_sm_count} SMs"}
      - {when: grid_blocks < gpu_sm_count, text: "{grid_blocks} blocks leave most of the GPU idle, which has {gpu_sm_count} SMs"}
      - "{grid_blocks} blocks give each SM too few warps to hide latency"
    seen: SMs have work {sm_share:%} of the time, at {achieved_occupancy:%} occupancy; the grid is {waves:.2f} of a wave
    change:
      - when: language == "Triton"
        text: lower `{tile_parameter}`, or split the reduction over a second grid axis, so that there are more programs than SMs
      - when: walks
        text: each step of an item needs the last, so only more items help; batch several launches in one
      - when: strides_by_grid
        text: "launch more blocks: the loop strides by the grid, so give it {blocks_per_sm} or more for each of the {gpu_sm_count} SMs"
      - when: cooperates == 0 && block_threads >= 256 && grid_blocks < gpu_sm_count && grid_blocks > 1
        text: >-
          launch smaller blocks, of 64 threads, to reach more SMs; then split each thread's loop over more blocks, and
          combine the partial results
      - split each block's work over more blocks, combining partial results at the end, or batch several launches in one
    page: grid-underfill
    experiment: grid-underfill

  - id: grid-underfill
    category: grid-underfill
    evidence: measured
    let:
      # SMs also idle between blocks that end as fast as they start.
      has_tail: dispatch_time < 0.5
      # A last, partial wave costs at most its own share of the time. More than that is a few long blocks.
      uneven: sm_share < 0.9 * waves / ceil(waves)
      # Long blocks on every SM keep them all active, but nearly empty.
      filled: ["waves >= 2 && achieved_occupancy < 0.4 * occupancy && turnover_time < 0.3 && barrier_wait < 0.3 ? sm_share * achieved_occupancy / occupancy : sm_share",
               sm_share]
    leaves: {idle: 0, trips: filled, chain: filled, waiting: filled}
    when: filled < 0.75 && waves > 1 && has_tail && lone_worker == 0 && gain >= 1.05
    warn_when: gain >= 1.3
    at: {each: measured-line, by: line_blamed}
    message:
      - {when: uneven || filled < sm_share, text: "a few blocks or warps have far more work than the rest, and the GPU idles while they finish"}
      - most SMs stand idle while the last blocks finish
    seen: SMs have work {sm_share:%} of the time, at {achieved_occupancy:%} occupancy, over {waves:.2f} waves of blocks
    change:
      - when: uneven || filled < sm_share
        text: >-
          balance the load: split the long items into chunks of equal size over more blocks, and combine the partial
          results; or start the longest first
      - cut the work into more and smaller blocks, or size the grid to a whole number of waves
    page: grid-underfill
    experiment: grid-underfill

  - id: barrier-stall
    category: barrier-stall
    evidence: measured
    let:
      # Shuffles do the steps within a warp, which leaves a third of a tree.
      kept: "tree_of_barriers || grid_barrier ? 0.33 : 1"
    leaves:
      issue: kept
      pipes: kept
      l1: kept
      atomics: kept
      waiting: "tree_of_barriers ? kept : 1 - barrier_wait * (1 - issue_active)"
    when: (barrier_wait >= 0.45 || (tree_of_barriers && barrier_wait >= 0.12)) && lone_worker == 0
    # In a pipeline of tensor instructions or asynchronous copies, idle warps wait at barriers by design.
    warn_when: gain >= 1.3 && tensor_time < 0.3
    at: {each: measured-line, by: line_barrier_blamed}
    message:
      - {when: grid_barrier, text: the whole grid spends its time meeting at a barrier}
      - {when: tree_of_barriers, text: the block meets at a barrier after every few instructions}
      - the block spends its time at barriers
    seen: warps wait at a barrier {barrier_wait:%} of the time, and {working_lanes:.0f} of 32 lanes do work between them
    change:
      - when: grid_barrier
        text: synchronise the grid less often, by doing several steps within each block between two meetings
      - when: tree_of_barriers
        text: >-
          reduce, scan or sort within each warp by shuffles (or CUB's BlockReduce and BlockScan), so that few barriers are
          left; and first combine several elements per thread in a register
      - when: shuffle_issued > 0 && barrier_issued * warp_length <= 8 && block_threads >= 128 && waves >= 2
        text: >-
          give each row to one warp, which reduces with shuffles only and needs no barrier, with several elements per
          thread; or use smaller blocks, so that fewer warps wait
      - when: load_blamed >= 0.15 && barrier_issued * warp_length >= 8
        text: >-
          do more between two barriers: let all threads load a whole tile of several elements at once, and prefetch the next
          one into a second buffer, so that no warp waits for another's load
      - >-
        even out the work that the warps do between barriers, do more between two of them, and use warp shuffles or
        __syncwarp where only one warp shares the data
    page: barrier-stall
    experiment: barrier-stall

  - id: barrier-stall
    category: barrier-stall
    evidence: measured
    let:
      # Shared out, the lone thread's instructions fill whole warps, and the shuffles add as many again.
      kept: min(2 * active_lanes / 32, 0.5)
      idle: "barrier_wait >= 0.45 ? barrier_wait : 1 - achieved_occupancy / occupancy"
    leaves: {issue: kept, pipes: kept, l1: kept, trips: kept, waiting: 1 - idle}
    when: lone_worker
    warn_when: gain >= 1.3 && tensor_time < 0.3
    at: {each: measured-instruction, by: '(threads_executed <= 2 * executed || family == "barrier") * executed'}
    message: one thread or warp does this work while the rest of its block waits
    seen: the block's other warps are idle {idle:%} of the time, and {active_lanes:.0f} of 32 lanes are active on average
    change: >-
      spread the loop that one thread runs over the whole block: a running total is a parallel scan, and a sum or maximum
      a parallel reduction, both by warp shuffles (or CUB's BlockScan and BlockReduce)
    page: barrier-stall
    experiment: barrier-stall

  - id: barrier-stall
    category: barrier-stall
    evidence: measured
    let:
      # The other warps of a block wait at a barrier for the one that polls.
      held: min(poll_blamed + barrier_blamed + fence_blamed, 1)
    leaves: {slice: 0, l2: dram_time / l2_time, atomics: 0.1, issue: 1 - poll_issued, l1: 1 - poll_issued, trips: 0.1, waiting: 1 - held}
    when: poll_issued >= 0.3 && held >= 0.5 && tensor_time < 0.05 && grid_barrier == 0
    warn_when: gain >= 1.3
    rank: 2 * gain  # It is the cause of the idle warps and of the queue at one address.
    at: {each: measured-line, by: line_poll_issued}
    message: threads spin here until another block sets a flag, so the blocks run one after another
    seen: that loop is {poll_issued:%} of the instructions, and warps wait for it {held:%} of the time
    change: >-
      break the chain: let each block publish its own partial result before it waits, and combine them by an atomicAdd, a
      second kernel, or a decoupled look-back (CUB's DeviceScan)
    page: barrier-stall#blocks-that-wait-for-each-other
    experiment: block-chain

  - id: launch-overhead
    category: launch-overhead
    evidence: measured
    defaults: {graph_launches: 0}
    let:
      # A graph starts a node about every microsecond; fusing also saves each kernel's own start.
      gain: (duration_us + min(gap_us, 10)) / (max(duration_us - 1.2, 0.3) + 0.8)
    when: known(gap_us) && launches >= 50 && launch_bound && graph_launches < 0.5 * launches
    warn_when: gain >= 1.3
    speedup: gain
    rank: 2 * gain  # A kernel this short is not worth tuning until it is launched less often.
    message: "{launches} launches of {duration_us:.1f} us each leave the GPU waiting for the host"
    seen: the GPU idles {gap_us:.1f} us before a typical launch, {idle_share:%} of the time
    change: do the work of many launches in one kernel, or capture the sequence in a CUDA graph and replay it
    page: launch-overhead
    experiment: launch-overhead
