# What src/advise/account reads from a measured kernel's instructions and source, and what rules/account.yaml derives.
kernel:
  "{group}_issued": [share, The part of the instructions that are of that group]
  "{group}_blamed": [share, The part of the warps' time that goes to issuing or waiting for them]
  counts_sampled: [truth, "The counts by instruction were not collected, and are estimated from samples"]
  memory_trips: [count, "How often warps stop for loads, counting those that travel together once"]
  full_warp_sectors: [sectors, What the global accesses would need if every lane took other bytes]
  gathered_waste: [sectors, What the accesses through a loaded index touch beyond their data]
  math_excess: [share, The instructions that the code's maths routines take beyond their fast forms]
  executed_flops: [count, "The floating-point operations of its instructions, tensor work apart"]
  live_warps: [share, The warps that get past the tests with which the kernel opens]
  exits_by_thread: [truth, "Those that leave are picked by their index in the block, and not by the block's"]
  code_bytes: [bytes, The size of the code that ran]
  strides_by_grid: [truth, "The code reads the size of its grid, as a grid-stride loop does"]
  retry_kind: [[half, bfloat16, extremum, float, double, long, lock, other], What the busiest loop of compare-and-swap does]
  retry_in_shared: [truth, It works on shared memory]
  retry_tries: [count, How often a warp goes round it]
  hot_loop_rounds: [count, How often a warp goes round the innermost loop that issues the most]
  hot_loop_{kind}: [share, The part of that loop's instructions that are of that group]

  language: [[CUDA C++, Triton], That of the kernel's source]
  object_parameter: [text, The type and name of the first struct that is passed by value]
  plain_pointers: [text, The pointer parameters that are not marked __restrict__]
  register_bound: [text, "The attribute that caps its registers, as written"]
  tile_parameter: [text, The first block size of a Triton kernel]

  "{resource}_time": [share, The part of the kernel's time that this would need alone]
  "{stall}_wait": [share, The part of a warp's time that it waits for that]
  headroom: [speed-up, How much faster it would run if its units never waited]
  warps_launched: [warps, Those of the grid]
  warp_length: [instructions, What an average warp issues]
  warp_trips: [count, How often it stops for loads]
  far_warps: [share, The warps that wait for DRAM at least once]
  loads_per_trip: [count, The global loads that travel together]
  lane_bytes: [bytes, What a thread moves in a global access]
  coalesced: [truth, The lanes of its global accesses are close together]
  rereads: [ratio, The bytes that loads fetch over those that come from DRAM]
  hot_address: [truth, One slice of L2 does the atomics of many]
  unlisted_share: [share, "The instructions that ran in the driver's own code, such as malloc and printf"]
  remote_bytes: [bytes, What crossed the link to the host or a peer]
  reduces_single_words: [truth, "Each thread loads a word or two, and the rest of its work is a reduction"]
  grid_barrier: [truth, Its blocks spend their time waiting for each other]
  lone_worker: [truth, One thread or warp does the work of its block]
  tree_of_barriers: [truth, A barrier comes every few instructions]

  code_gain: [speed-up, What the code promises for a static finding that the run has left standing]
  code_blamed: [share, The part of the warps' time that goes to that finding's lines]
  kept_{part}: [share, "What a cure leaves of that part of the work. A rule sets it under `leaves`"]

lists:
  group: [load, store, shared_load, local, texture, unfiltered, atomic, cas, volatile, broadcast, constant, shuffle, barrier, control,
          compare, floating, conversion, division, fence, system_fence, call, indirect_call, routine, repeated_load,
          repeated_store, repeated_atomic, repeated_shared_store, uniform, invariant, early_exit, chase, gather,
          parameter_copy, retry, search, bit_loop, hot_loop, match, async_copy, sleep, single_half, upper_word, block_uniform,
          invariant_branch, setup, indexing, byte_product, poll, single_bit, vote, hashed, nonlinear,
          lookup, dot, bulk_load, mbarrier, prefix, repeated_product]
  kind: [floating, control, compare, load, store, shared_load, local, shuffle]
  resource: [constant, texture, atomic, slice, link, port, trip, chain, multiply]
  stall: [fence, fetch, branch, constant, async]
  space: [shared, constant, local]
  part: [dram, l2, l1, issue, pipes, constant, texture, atomics, slice, link, trips, chain, blocks, idle, waiting]

kernel_sites:
  measured-line:
    is: A source line of a measured launch. A measured rule also sees the facts of the line that it points at
    facts:
      line_issued: [share, Its part of the kernel's instructions]
      line_blamed: [share, Its part of the warps' time]
      line_{group}_issued: [share, "The same for its instructions of that group, where it has any"]
      line_{group}_blamed: [share, "The same for its instructions of that group, where it has any"]
      line_access: [text, "Its access to global memory that is likeliest to be at fault, as written"]
      line_loaded: [text, "The global array that it reads, where one stands out"]
      line_stored: [text, "The element of a global array that it assigns, as written"]
      line_{space}: [text, The arrays in that memory that it indexes]
      line_padded: [text, The declarations of those shared arrays with their rows padded]
      line_callee: [text, The first function that it calls]
      line_routine: [[curand_init, malloc, free, new, delete, printf, memcpy, memset], The toolkit's routine that it calls]
      line_function: [text, The maths function that it calls]
      line_divisor: [text, What it divides by]
      line_double: [text, Its first literal of type double]
      line_atomic: [text, The atomic or fence function that it calls]
      line_target: [text, The array that this atomic updates]
      line_math: [text, The `routine` of its math-routine site]
      line_fast_form: [text, The `fast_form` of that site]
      line_stride: [bytes, The `stride` of its strided-access site]
      line_stride_pattern: [text, The `pattern` of that site]
      line_bank_pattern: [text, The `pattern` of its bank-conflict site]
      line_atomic_pattern: [text, The `pattern` of its contended-atomic site]
      line_branch_pattern: [text, The `pattern` of its divergent-branch site]
  wait:
    is: What warps wait for, by stall reason and by the line of the awaited instruction
    facts:
      reason:
        - [barrier, branch_resolving, dispatch_stall, drain, gmma, imc_miss, lg_throttle, long_scoreboard,
           math_pipe_throttle, membar, mio_throttle, misc, no_instruction, selected, short_scoreboard, sleeping,
           tex_throttle, wait, warpgroup_arrive]
        - The profiler's name for the stall. `selected` includes `not_selected`
      awaited: [[load, store, atomic, shared, local, texture, special, shuffle, constant, mbarrier, other], The kind of instruction]
      share: [share, Of the warps' time]
      unexplained: [share, The part of the kernel's time that the account gives to it]
      unexplained_here: [share, The same for all the waits on its line]
      what: [text, Its name in the account]
