# Arithmetic that costs more than it has to. memory.yaml explains `leaves` and the bar for a warning.
version: 1
rules:
  - id: fp64-leak
    category: fp64-leak
    evidence: measured
    let:
      # Without the code, conversions give a leak away: they run on the special-function pipe.
      leaks: ["known(static_fp64_leak) && fp64_executed_sum > 0", xu_active >= 0.35 * fp64_active && known(flops_per_thread) == 0]
      # Where the GPU has few FP64 units, doubles that are meant cost as much as those that are not.
      starved: gpu_fp64_ratio < 0.1 && (fp64_time >= 0.7 || fp64_time >= max(memory_time, issue_time, 0.35))
      blame: ["min((fp64_active + xu_active) / max(issue_active, fp64_active, xu_active), 1)", 1]
    # A routine in float has about a quarter of the instructions, and needs no conversions.
    leaves: {issue: 1 - 0.75 * blame, pipes: 0.1, waiting: "1 - min(fp64_time + special_time, 1) / sm_share"}
    when: (leaks || starved) && fp64_active >= 0.03
    warn_when: gain >= 1.2
    rank: 2 * gain  # It is the cause of what the rules on routines and conversions see.
    at: {each: measured-instruction, by: '(family == "fp64" || family == "widening") * executed'}
    message:
      - {when: leaks, text: single-precision data is computed in double precision}
      - double-precision arithmetic fills the few FP64 units of this GPU
    seen:
      - the FP64 pipe is {fp64_active:%} busy, and the pipe that converts {xu_active:%}
      - the FP64 pipe is {fp64_active:%} busy
    change:
      - when: leaks && line_function == "pow"
        text: >-
          call powf with float arguments in place of `pow`, or multiply out a whole exponent (x * x); write literals as
          floats (0.5f), and keep temporaries in float
      - when: leaks
        text: write `{line_double}` and the other literals as floats (0.5f), call the float functions (expf, sqrtf), and keep temporaries in float
      - when: leaks
        text: write literals as floats (0.5f), call the float functions (expf, sqrtf), and keep temporaries in float
      - compute in float wherever its seven digits will do, and keep double for the sums that need it
    page: fp64-leak
    experiment: fp64-leak

  - id: slow-math
    category: slow-math
    evidence: measured
    let:
      # A division by a run-time integer is some 28 instructions with its tests; a multiplier and a shift are 3.
      dividing: [25 * division_issued + routine_issued, 0]
      # Without the code: an accurate routine spends some 20 instructions around each special-function one.
      excess:
        # A routine's tests and branches also keep the compiler from interleaving its calls, which the code's model counts.
        - "max(math_excess, dividing, math_excess >= 0.15 ? 1 - 1 / static_slow_math : 0)"
        - max(math_excess, dividing)
        - >-
          special_share >= 0.012 && special_share <= 0.085 && fp64_active < 0.1 && lsu_active < 0.3 && compute_time >= 0.45
          ? 20 * special_share : 0
      kept: max(1 - excess, 0.2)
      slow_path: routine_issued >= 0.3 && (line_math == "IEEE division" || line_math == "sqrtf" || line_math == "an IEEE reciprocal")
      divides: ['line_math == "integer division by a run-time value" || line_math == "64-bit integer division"',
                100 * division_issued >= excess]  # Even the longest division has 100 instructions at most.
    leaves:
      issue: kept
      # The fast forms keep their special functions, but not the conversions around them. A multiplier needs neither.
      # Without the code, a third of that pipe's work is taken to be the routines' conversions and reciprocals.
      pipes: ["dividing > 0.2 || fp64_time > special_time ? kept : 1 - conversion_issued / (conversion_issued + special_share)", 0.67]
      waiting: 1 - excess * max(compute_time / sm_share, 1 - memory_wait - barrier_wait)
    when: excess >= 0.15 && gain >= 1.05
    # The fast forms give up accuracy, which a small gain does not justify.
    warn_when: gain >= 1.3
    # The compiler puts the opening of a routine on the line before it, so a line that shows the call or divisor wins.
    at: {each: measured-line, by: "line_issued * (known(line_math) + 4 * (known(line_divisor) + known(line_function) > 0))"}
    message:
      - {when: divides, text: integer division by a run-time value fills the issue slots}
      - "{line_math} fills the issue slots"
      - full-precision library maths or division fills the issue slots
    seen: about {excess:%} of the instructions would go; they issue in {issue_active:%} of cycles
    change:
      - when: divides && routine_issued > 0.1
        text: >-
          replace the 64-bit division by `{line_divisor}` with a multiply and shift by a precomputed multiplier (Barrett
          or Montgomery reduction for a modulus), make it a compile-time constant, or use 32-bit indices
      - when: divides
        text: >-
          replace the division by `{line_divisor}` with a multiply and shift by a magic number precomputed on the host
          (fast divmod), with 32-bit indices; or make the divisor a compile-time constant
      - when: divides
        text: >-
          replace the division with a multiply and shift by a magic number precomputed on the host (fast divmod), with
          32-bit indices; or make the divisor a compile-time constant
      - when: slow_path
        text: >-
          denormal, huge or infinite operands send it down its slow path: flush denormals to zero (-ftz=true), rescale the
          data, or use {line_fast_form}
      - when: line_math == "sinf or cosf" && line_hot_loop_issued >= 0.25 && hot_loop_floating < 0.1
        text: >-
          large arguments take a slow range reduction: reduce the argument to one period first, or use sinpif and cospif;
          __sinf would lose all accuracy there
      - >-
        where the accuracy allows, use {line_fast_form}; if its argument is the same in every round or thread, hoist it
        and precompute it once
      - >-
        where the accuracy allows, use the intrinsics (__expf, __powf, __sinf, __fdividef); multiply by a reciprocal;
        make integer divisors compile-time constants; hoist what does not change, and precompute it once
    page: slow-math
    experiment: slow-math

  - id: slow-math
    category: slow-math
    evidence: measured
    let:
      in_rounds: invariant_issued > uniform_issued
      # A routine has about one test or move for every two steps of arithmetic.
      again: min(1.5 * max(uniform_issued, invariant_issued), 0.9)
    leaves: {issue: 1 - again, pipes: 1 - again, waiting: "1 - again * max(compute_time / sm_share, 1 - memory_wait - barrier_wait)"}
    when: again >= 0.3 && gain >= 1.05
    warn_when: gain >= 1.2
    rank: 1.5 * gain  # Unlike a fast form, it keeps the results.
    at: {each: measured-line, by: "invariant_issued > uniform_issued ? line_invariant_issued : line_uniform_issued"}
    message:
      - {when: in_rounds, text: this loop computes the same values again in every round}
      - every thread computes the same values here, from the kernel's arguments
    seen: about {again:%} of the instructions would go; they issue in {issue_active:%} of cycles
    change:
      - when: in_rounds
        text: >-
          hoist what does not change out of the loop: load its inputs into local variables first, and precompute it
          once; the compiler cannot while a store in the loop might change them
      - >-
        hoist `{line_function}` out of the kernel: precompute it once on the host, and pass the result as an argument, or
        as a table if it differs from round to round
      - >-
        hoist this arithmetic out of the kernel: precompute it once on the host, and pass the result as an argument, or
        as a table if it differs from round to round
    page: slow-math#hoisting
    experiment: hoisting

  - id: slow-math
    category: slow-math
    evidence: measured
    leaves: {pipes: 1 - conversion_issued / (conversion_issued + special_share), waiting: 1 - special_time}
    when: special_time >= 0.7 && conversion_issued > special_share && fp64_time < 0.03 && division_issued < 0.005
    warn_when: gain >= 1.3
    at: {each: measured-line, by: line_conversion_issued}
    message: conversions, roundings or bit counts fill the special-function pipe, which takes an eighth of the FP32 rate
    seen: they are {conversion_issued:%} of the instructions, and that pipe is {special_time:%} busy
    change: >-
      keep the value in one type through the loop and convert once; round by adding and subtracting a magic number
      (12582912.0f), and build small floats from their bits (__byte_perm)
    page: slow-math
    experiment: slow-math

  - id: divergence
    category: divergence
    evidence: measured
    let:
      # Short branches become predicates, which leave a lane active but idle. Sound code idles up to a third so.
      useful: min(active_lanes, 1.5 * working_lanes) / lanes_launched
      blame: ["(1 - useful) * max(compute_time, 1 - memory_wait - barrier_wait)", (1 - useful) * compute_time]
      # Lanes that retry an atomic, or wait for one thread, have their own findings.
      explained: [retry_issued >= 0.3 || lone_worker, lone_worker]
      # A maths routine picks its formula by the size of its argument. Its cheaper form has one path.
      in_routine: known(line_function) && known(static_divergence) == 0 && known(static_fp64_leak) + known(static_slow_math) > 0
      # Without the code, much work in double with up to half of the lanes idle is taken for such a routine.
      in_doubles: [known(all_executed_sum) == 0 && fp64_active >= 0.3 && useful > 0.5, 0]
    leaves: {issue: useful, pipes: useful, l1: sqrt(useful), trips: useful, waiting: 1 - blame}
    when: useful <= 0.75 && explained == 0 && gain >= 1.05
    warn_when: gain >= 1.3 && useful <= 0.66 && in_routine + in_doubles == 0
    # The code knows which branch costs the most; the counters only know which ones diverge.
    at: {each: measured-instruction, by: "known(static_divergence) ? 0 : divergent_branches"}
    message: the lanes of a warp take different paths, so most of each instruction is wasted
    seen: "{active_lanes:.1f} of {lanes_launched} lanes are active on average; instructions issue in {issue_active:%} of cycles"
    change:
      - when: in_routine
        text: the paths are inside `{line_function}`, so make that cheaper first
      - when: control_issued >= 0.18 && hot_loop_issued < 0.5
        text: >-
          the paths are only a few instructions long, so make the choice branch-free: read the result from a lookup table,
          or compute both sides and select; failing that, sort the items by path
      - when: line_branch_pattern == "index-paths" || line_branch_pattern == "index-idle"
        text: >-
          remap the work so that the lanes of a warp take one path: branch on the warp's index and not on the lane's, and
          give the items of one path to consecutive threads
      - >-
        group the work so that the lanes of a warp take one path: sort, compact or remap the items by path or by cost; give
        a long, uneven loop to a whole warp, and short rows to fewer lanes; make short branches branch-free, by selects or a lookup table
    page: divergence
    experiment: divergence

  - id: dependency-chain
    category: dependency-chain
    evidence: measured
    let:
      # Results of the special-function pipe are waited for as shared memory's are.
      waiting: "dependency_wait + (xu_active > 2 * lsu_active ? shared_wait : 0)"
      # A hash or a nonlinear recurrence does not split. Where every item is running already, none is left to interleave.
      # A sum would load its terms, so without loads a few such steps are enough to tell.
      nonlinear: ["nonlinear_issued >= (load_issued + shared_load_issued < 0.02 ? 0.04 : 0.15) * floating_issued", 0]
      serial: [waves <= 1 && strides_by_grid == 0 && (nonlinear || floating_issued < 0.05), 0]
    leaves: {chain: 0.25, waiting: 1 - waiting}
    when: waiting >= 0.35 && compute_time < 0.6 && optimised
    warn_when: gain >= 1.2 && waiting >= 0.45 && serial == 0
    at: {each: measured-instruction, by: stall_wait}
    message: each instruction waits for the one before it, and too few warps fill the gaps
    seen: >-
      warps wait for a previous result {waiting:%} of the time; {warps_per_scheduler:.1f} warps per scheduler issue in
      {issue_active:%} of cycles
    change:
      - {when: serial, text: "each step needs the last and every item is running, so only more items in a launch would fill the gaps"}
      - split the chain over four independent accumulators, or interleave several items in each thread
    page: dependency-chain
    experiment: dependency-chain

  - id: no-tensor-cores
    category: no-tensor-cores
    evidence: measured
    let:
      # A product is multiply-adds fed by loads, with next to nothing else.
      product: ["known(static_no_tensor_cores) || (fma_executed_sum >= 0.83 * all_executed_sum && shared_time >= 0.15)",
                fma_share >= 0.55 && lsu_active >= 0.1 && special_share < 0.01]
      busy: max(fma_active, half_active, l1_time - shared_time, shared_time - conflict_wavefronts / sm_cycles)
      single: [dtype == "fp32", half_active < 0.01 && fma_share >= 0.8]
    # A plain kernel on WMMA reaches about five times the rate of the FMA units.
    leaves: {issue: 0.2, l1: 0.25, trips: 0.5, waiting: 0}
    when: product && busy >= 0.35 && instructions > 1e6
    # FP32 data would give up precision, so a product that keeps the FMA units busy is taken to need it.
    warn_when: gain >= 1.5 && busy >= 0.5 && (single == 0 || fma_active < 0.45)
    rank: "single ? 1.3 : gain"  # Cures that keep the results come first.
    at: {each: measured-instruction, by: '(family == "fma") * executed'}
    message: a matrix product runs on the ordinary FMA units
    seen: "{fma_share:%} of instructions are multiply-adds, and the tensor cores stand idle"
    change:
      - when: language == "Triton"
        text: multiply the tiles with tl.dot, on blocks of at least 16 by 16
      - when: single
        text: >-
          if 10 bits of mantissa will do for the inputs, use the tensor cores in TF32: call cuBLAS, or multiply the tiles
          with WMMA; PyTorch does so after torch.set_float32_matmul_precision('high')
      - multiply the tiles on the tensor cores with WMMA or mma.sync, or call cuBLAS or CUTLASS
    page: no-tensor-cores
    experiment: no-tensor-cores

  - id: mma-sync-on-hopper
    category: wgmma
    evidence: measured
    when: >-
      gpu_has_wgmma && warp_mma_instructions > 0 && warp_mma_instructions == tensor_instructions && tensor_time >= 0.25
      && dram_time < 0.4 && duration_us >= 20
    severity: note  # It is a rewrite, for this one architecture.
    speedup: {low: 1.2, likely: 1.5, high: 2}
    at: {each: measured-instruction, by: '(family == "tensor") * executed'}
    message: the products use mma.sync, which reaches about 60% of this GPU's tensor rate
    seen: the tensor cores are {tensor_active:%} busy, and every operand passes through the registers
    change: >-
      if tiles of 64 rows suit the product, multiply with wgmma, which reads shared memory by itself and runs behind
      other work; build for sm_90a
    page: wgmma
    experiment: gemm-bf16
