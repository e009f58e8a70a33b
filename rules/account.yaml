# The account of a measured kernel's time. `derive` turns counters into the share of the time that each unit would need
# alone. A measured rule says under `leaves` what part of each its cure would leave, and `model` gives the time of a
# kernel with that much work. The account applies all the cures at once: what they save goes to the findings, what is
# left to `entries` in order, and the rest to the waits.
# A list holds alternatives, for files that lack a counter: the first known one counts.
version: 1

derive:
  # Real kernels reach about 95% of the peak of a unit on the chip. A unit whose counter was not read adds no time.
  dram_time: [dram_busy / gpu_dram_reach, 0]
  l2_time: ["max(l2_busy, crossbar_busy) / 0.95", l2_busy / 0.95, 0]
  memory_time: max(dram_time, l2_time)
  port_time: ["max(l1_request_busy, l1_return_busy) / 0.95", 0]
  constant_time: ["max(constant_busy, adu_active * sm_share) / 0.95", adu_active * sm_share / 0.95, 0]
  texture_time: ["max(texture_busy, tex_active * sm_share) / 0.95", 0]
  # Addresses are spread over the slices of L2, so only a few hot ones load a single slice. Volatile loads of one address
  # fill it at 0.22 sectors a cycle on an H200.
  slice_time:
    - "hottest_slice_sectors >= 4 * slice_sectors && atomic_time < 0.3 ? min(hottest_slice_sectors / cycles / 0.22, 1) : 0"
    - 0
  issue_time: issue_active * sm_share / 0.95
  alu_time: ["max(alu_active, uniform_active, cbu_active) * sm_share / 0.95", alu_active * sm_share / 0.95, 0]
  multiply_time: ["max(fma_active, half_active, multiply_active) * sm_share / 0.95", fma_active * sm_share / 0.95, 0]
  fp64_time: [fp64_active * sm_share / 0.95, 0]
  special_time: [xu_active * sm_share / 0.95, 0]
  tensor_time: [tensor_active * sm_share / 0.9, 0]
  compute_time:
    - "max(issue_time, fp64_time, special_time, tensor_time, alu_time, multiply_time, known(alu_active) ? 0 : sm_busy)"
    - max(issue_time, fp64_time, special_time, tensor_time, alu_time, multiply_time)
    - sm_busy
  fixed_time: min(gpu_launch_us / duration_us, 1)
  warps_launched: grid_blocks * ceil(block_threads / 32)
  warp_trips: memory_trips / warps_launched
  # A wave lasts a trip to DRAM only as far as its warps make one. Each brings them a sector at least.
  far_warps: ["min(dram_read_bytes / 32 / warps_launched, known(warp_trips) ? warp_trips : 1, 1)", 1]
  turnover_time: ["max(fixed_time, min(gpu_wave_us * waves * far_warps / duration_us, 1))", fixed_time]
  dispatch_time: ["min(gpu_block_us * grid_blocks / duration_us, 1)", 0]
  headroom: 1 / max(overlap(memory_time, l1_time, compute_time), fixed_time)

  # Where a warp's time goes.
  # Nsight Compute's details page names only the largest reasons.
  cycles_per_issue: [warps_per_scheduler / issue_active, warp_cycles]
  memory_wait: [(wait_memory + wait_memory_queue) / cycles_per_issue, wait_memory / cycles_per_issue,
                wait_memory_queue / cycles_per_issue]
  shared_wait: [(wait_shared + wait_shared_queue) / cycles_per_issue, wait_shared / cycles_per_issue,
                wait_shared_queue / cycles_per_issue]
  barrier_wait: wait_barrier / cycles_per_issue
  dependency_wait: wait_dependency / cycles_per_issue
  fence_wait: wait_fence / cycles_per_issue
  fetch_wait: wait_fetch / cycles_per_issue
  branch_wait: wait_branch / cycles_per_issue
  constant_wait: wait_constant / cycles_per_issue
  async_wait: [async_copy_blamed, 0]
  # Queues back up into each other, so any cycle that is not arithmetic or a barrier may be the memory system's.
  data_wait: ["clamp(1 - (1 + wait_dependency + wait_pipe + wait_turn + wait_barrier) / cycles_per_issue, 0, 1)",
              1 - issue_active, 1 - sm_busy]

  # Traffic: what moved, and what had to. Without counts by instruction, the widths of the accesses bound the waste.
  global_requests: load_requests + store_requests
  sectors: [global_sectors_sum, global_sectors, load_sectors + store_sectors]
  ideal_sectors: [global_ideal_sectors_sum, ideal_global_sectors, "min(full_warp_sectors, sectors)"]
  sector_waste: "sectors == 0 ? 1 : max(sectors / ideal_sectors, 1)"
  # A warp's bytes or halves that straddle two sectors are narrow, and not far apart.
  coalesced: ["sector_waste < 1.5 || sectors <= 2.1 * global_requests", sector_waste < 1.5]
  local_sectors: [local_load_sectors + local_store_sectors, 0]
  local_instructions: [local_executed_sum, local_load_instructions + local_store_instructions, executed_spills]
  atomic_operations: [reduction_sectors + atomic_sectors, 0]
  all_sectors: [load_sectors + store_sectors + local_sectors + atomic_operations, sectors]
  conflict_wavefronts: [shared_wavefronts_sum - shared_ideal_wavefronts_sum, excess_wavefronts, shared_conflicts]
  # Buffers that fit L2 cannot explain repeated DRAM reads: the kernel must reach others, through stored pointers.
  data_bytes: "known(footprint_bytes) && footprint_bytes > gpu_l2_bytes / 2 ? footprint_bytes : allocated_bytes"
  data_outgrows_l2: known(data_bytes) && data_bytes > gpu_l2_bytes / 2
  # The share of DRAM traffic that the data's size accounts for. An update in place reads and writes it once each,
  # which only the code can tell from reading an input twice.
  moved_once: "known(static_redundant_traffic) ? data_bytes : min(dram_read_bytes, data_bytes) + min(dram_write_bytes, data_bytes)"
  needed_dram: "data_outgrows_l2 && known(footprint_bytes) && dram_bytes > 0 ? min(moved_once / dram_bytes, 1) : 1"
  rereads: load_sectors * 32 / max(dram_read_bytes, 1)
  lanes_launched: [block_threads / ceil(block_threads / 32), 32]
  # A warp with few lanes at work is no sign of narrow accesses, so at least half of them are counted.
  lane_bytes: ["min(ideal_sectors, sectors) * 32 / global_executed_sum / max(active_lanes, 16)",
               "min(ideal_sectors, sectors) * 32 / global_requests / max(active_lanes, 16)"]

  # The life of a warp with nothing in its way: its trips to memory and its own instructions, one after another.
  # A trip brings at least a line of 128 bytes, which bounds how many can have gone to L2 or DRAM.
  warp_length: instructions / warps_launched
  loads_per_trip: load_issued * instructions / memory_trips
  trip_time:
    - >-
      min((memory_trips * gpu_l1_latency + min(memory_trips, l2_to_l1_bytes / 128) * (gpu_l2_latency - gpu_l1_latency)
           + min(memory_trips, dram_read_bytes / 128) * (gpu_dram_latency - gpu_l2_latency))
          / warps_launched * max(waves, 1) / cycles, 1)
    - 0
  chain_time: [(1 + wait_dependency) / cycles_per_issue, 0]

  # The instruction mix, as shares of all instructions. The special-function unit takes half a warp a cycle.
  special_share: [special_executed_sum / all_executed_sum, xu_active * 0.5 / (4 * issue_active)]
  fma_share: [fma_executed_sum / all_executed_sum,
              (ffma_per_cycle + hfma_per_cycle) * cycles / (instructions * working_lanes),
              ffma_per_cycle * cycles / (instructions * working_lanes)]
  unlisted_share: ["max(1 - all_executed_sum / instructions, 0)", 0]
  barrier_share: barrier_executed_sum / all_executed_sum
  # A step of a tree in shared memory is a test, two loads, an addition, a store and a barrier: some 15 instructions.
  # Where the code shows such a tree, its steps may be twice as long.
  tree_of_barriers:
    - "barrier_share >= (known(static_barrier_stall) ? 0.03 : 0.06) && tensor_time < 0.05 && async_wait < 0.3"
    - working_lanes < 0.78 * active_lanes && lsu_active >= 0.3
  reduces_single_words:
    - >-
      load_issued * warp_length <= 2.5 && lane_bytes >= 3 && store_sectors < 0.3 * load_sectors
      && shuffle_issued + barrier_issued >= 0.04 && warp_length <= 300
    - 0
  # A grid meets by a fence, an atomic and a loop that reads the count, between two barriers of each block.
  grid_barrier: [barrier_wait >= 0.3 && volatile_issued > 0 && fence_issued > 0 && atomic_issued > 0, 0]
  # The rest of the block waits for one thread or warp at a barrier, or has left behind the last barrier.
  lone_worker:
    - >-
      tree_of_barriers + grid_barrier == 0 && barrier_issued > 0
      && (barrier_wait >= 0.45 ? active_lanes < 20 || known(static_barrier_stall)
                               : active_lanes < 12 && achieved_occupancy < 0.5 * occupancy && waves > 1)
    - tree_of_barriers == 0 && barrier_wait >= 0.45 && active_lanes < 20
    - 0

  # Roofline coordinates. Tensor work is counted as if it were all FP16.
  tensor_flops: [tensor_active * sm_share * gpu_tensor_f16_tflops * 1e6 * duration_us * (tensor_active > 0.05), 0]
  flops:
    - tensor_flops + executed_flops
    - tensor_flops + (2 * ffma_per_cycle + fadd_per_cycle + fmul_per_cycle + 4 * hfma_per_cycle) * cycles
  achieved_gbps: dram_bytes / duration_us / 1000

# The time of the kernel with the parts `kept_PART` of its work, as a share of today's. Four things go on side by side:
# the memory system, L1, the arithmetic, and each warp's own way through its trips and instructions.
model:
  # The counters average over all SMs. A cure that leaves SMs idle has only the working ones to count on.
  crowding: [1 + kept_idle * (1 / sm_share - 1), 1]
  far: max(dram_time * kept_dram, l2_time * kept_l2, atomic_time * kept_atomics, slice_time * kept_slice, link_time * kept_link)
  near: ["crowding * max(max(l1_time, port_time) * kept_l1, texture_time * kept_texture)", 0]
  issuing: ["crowding * max(issue_time, alu_time, multiply_time) * kept_issue", crowding * compute_time * kept_issue]
  piping: crowding * max(max(fp64_time, special_time, tensor_time) * kept_pipes, constant_time * min(kept_constant, kept_issue))
  working: max(issuing, piping)
  turning: (turnover_time - fixed_time) * kept_blocks
  walking: max(trip_time * kept_trips + chain_time * min(kept_chain, kept_issue), turning)
  # Where the same sum gives more than today's time, the kernel overlaps its work better than most, and will again.
  scale: >-
    max(1, fixed_time + overlap(max(memory_time, atomic_time, slice_time, link_time), known(l1_time) ? max(l1_time, port_time) / sm_share : 0,
                                max(compute_time, constant_time) / sm_share, max(trip_time + chain_time, turnover_time - fixed_time)))
  # `waiting` is the time that the evidence does not tie to the fault. No cure takes that away.
  left: >-
    min(max(fixed_time + max(overlap(far, near, working, walking) / scale, far, near, working), kept_waiting,
            dispatch_time * kept_blocks), 1)
  likely: 1 / left
  # At best the cure takes other work with it, until only the DRAM traffic is left, of which L2 may absorb a fifth. At
  # worst the four overlap half as well, and it misses a fifth of the fault. A range of more than 2.5 to 1 says nothing, so
  # it is cut to that.
  high: min(max(1.25 / max(dram_time * kept_dram, fixed_time), 1 + 1.5 * (likely - 1)), 1.6 * likely)
  low: max(1 / min(avg(max(fixed_time + far + near + working + walking, left), left) + 0.2 * (1 - left), 1), high / 2.48)

  # Loads that need each other's results are part of the work.
  chasing: ["chase_blamed >= 0.4 ? chase_blamed * kept_trips : 0", 0]
  floor: min(max(far, max(near, working) / crowding, chasing), left)
  best_gain: 1 / min(floor + fixed_time, left)

entries:
  - share: floor
    what:
      - {when: chasing >= floor, text: "floor: loads that each need the one before"}
      - {when: link_time * kept_link >= floor, text: "floor: the link to the host or a peer"}
      - {when: dram_time * kept_dram >= floor || (l2_time * kept_l2 >= floor && l2_time < dram_time + 0.1), text: "floor: DRAM traffic"}
      - {when: l2_time * kept_l2 >= floor, text: "floor: L2 traffic"}
      - {when: slice_time * kept_slice >= floor, text: "floor: one slice of L2"}
      - {when: far >= floor && dram_time * kept_dram >= 0.85 * floor, text: "floor: DRAM traffic and atomics in L2"}
      - {when: far >= floor, text: "floor: atomics in L2"}
      - {when: near >= working && texture_time > l1_time, text: "floor: texture fetches"}
      - {when: near >= working, text: "floor: accesses to L1 and shared memory"}
      - {when: issuing >= piping && alu_time > issue_time, text: "floor: the integer pipe"}
      - {when: issuing >= piping && multiply_time > issue_time, text: "floor: the multiply-add pipe"}
      - {when: issuing >= piping, text: "floor: issuing its instructions"}
      - {when: "tensor_time >= max(fp64_time, special_time, constant_time)", text: "floor: the tensor cores"}
      - {when: "fp64_time >= max(special_time, constant_time)", text: "floor: the FP64 pipe"}
      - {when: special_time >= constant_time, text: "floor: the special-function pipe"}
      - "floor: the constant cache and the address pipe"
  - {share: fixed_time, what: starting and draining the grid}
  - {share: dispatch_time * kept_blocks - floor, what: handing out its blocks}
  - share: (1 - sm_share - fixed_time) * kept_idle * left
    what:
      - {when: waves > 1, text: SMs that stand idle between blocks or behind the last ones}
      - SMs that stand idle

waits:
  - {when: awaited == "mbarrier", text: waiting at an mbarrier}
  - {when: reason == "long_scoreboard" && awaited == "load", text: waiting for global loads}
  - {when: reason == "long_scoreboard" && awaited == "local", text: waiting for local memory}
  - {when: reason == "long_scoreboard" && awaited == "atomic", text: waiting for the results of atomics}
  - {when: reason == "long_scoreboard" && awaited == "texture", text: waiting for texture fetches}
  - {when: reason == "long_scoreboard", text: waiting for memory beyond the SM}
  - {when: reason == "short_scoreboard" && (awaited == "shared" || awaited == "atomic"), text: waiting for shared memory}
  - {when: reason == "short_scoreboard" && awaited == "special", text: waiting for special functions and conversions}
  - {when: reason == "short_scoreboard" && awaited == "shuffle", text: waiting for shuffles}
  - {when: reason == "short_scoreboard" && awaited == "constant", text: waiting for constants and parameters}
  - {when: reason == "short_scoreboard", text: "waiting for shared memory, shuffles or special functions"}
  - {when: reason == "lg_throttle", text: waiting for room in the queue of global and local accesses}
  - {when: reason == "mio_throttle", text: "waiting for room in the queue of shared accesses, shuffles and constants"}
  - {when: reason == "tex_throttle", text: waiting for room in the texture queue}
  - {when: reason == "math_pipe_throttle", text: waiting for a busy arithmetic pipe}
  - {when: reason == "wait", text: waiting for earlier arithmetic}
  - {when: reason == "barrier", text: waiting for other warps at a barrier}
  - {when: reason == "membar", text: waiting at a memory fence}
  - {when: reason == "branch_resolving", text: waiting for the target of a branch}
  - {when: reason == "no_instruction", text: waiting for instructions to be fetched}
  - {when: reason == "imc_miss", text: waiting for constants that are not cached}
  - {when: reason == "sleeping", text: sleeping}
  - {when: reason == "drain", text: waiting for the last stores to drain}
  - {when: reason == "gmma" || reason == "warpgroup_arrive", text: waiting for warpgroup matrix instructions}
  - {when: reason == "dispatch_stall", text: waiting for the register ports}
  - {when: reason == "selected", text: taking turns to issue}
  - waiting for a reason that the hardware does not name

# When the counters rule out a static finding of a category. While its entry is false or unknown, the finding stands.
# Each says that the fault's own counter is near its ideal, or that the unit which it loads has under a fifth of the time.
refutes:
  uncoalesced-global: coalesced || (memory_time < 0.5 && l1_time < 0.5 * sm_share && memory_wait < 0.2)
  narrow-access: known(lane_bytes) || dram_busy >= 0.6 || (static_shared_bytes > 0 && l1_time > 1.5 * dram_time)
  bank-conflict: conflict_wavefronts / sm_cycles < 0.2 * sm_share || shared_time < 0.2 * sm_share
  register-spill: &little-local local_blamed < 0.2 || local_instructions < 0.005 * instructions
  local-array: *little-local
  redundant-traffic: memory_time + l1_time / sm_share < 0.6 || rereads < 2
  atomic-contention:
    - atomic_blamed < 0.2 || retry_blamed >= 0.2 || atomic_operations + shared_atomic_wavefronts < 0.02 * cycles
    - hottest_atomic_unit_busy < 0.02 && static_shared_bytes + dynamic_shared_bytes == 0
  emulated-atomic: retry_blamed < 0.2
  memory-fence: fence_wait < 0.2
  constant-divergence: constant_busy < 0.2 * sm_share
  instruction-cache: fetch_wait < 0.2
  call-overhead: call_blamed < 0.2
  divergence: active_lanes > 0.75 * lanes_launched || compute_time < 0.2 * sm_share || lone_worker
  barrier-stall: [barrier_wait < 0.45, headroom >= 8]
  dependency-chain: dependency_wait < 0.35 || compute_time >= 0.6
  fp64-leak: fp64_active < 0.2
  slow-math: compute_time < 0.45 * sm_share || math_excess < 0.2
  no-tensor-cores: tensor_time > 0.05 || max(compute_time, l1_time) < 0.35 * sm_share
  low-occupancy: achieved_occupancy > 0.5 || waves <= 1 || max(memory_time, l1_time, compute_time) >= 0.7
  grid-underfill: sm_share >= 0.7 || memory_time >= 0.7
  hot-spot: max(compute_time, l1_time) < 0.2 * sm_share

# What the cure of a static finding leaves, where it stands: it gains what the code promises, but no more than the time
# on its lines. It takes no work from DRAM or the tensor cores.
static_leaves:
  kept_waiting: ["max(1 / code_gain, 1 - code_blamed)", 1 / code_gain]
  kept_l2: ["max(kept_waiting, dram_time / l2_time)", 1]
  kept_pipes: "tensor_time >= 0.05 ? 1 : kept_waiting"
  kept_l1: kept_waiting
  kept_issue: kept_waiting
  kept_atomics: kept_waiting
  kept_trips: kept_waiting
  kept_blocks: kept_waiting

# No static finding is worth a warning here. A warning needs a gain of about 1.3, and of more than a launch's own cost.
no_room: counted && (duration_us < 2 * gpu_launch_us || max(dram_time, tensor_time) >= 0.75)

# A unit is nearly full, and of needed work: the rules find little to cure, and an arithmetic pipe is not busy with
# branches, tests or conversions. Busy caches never count, because nothing shows that their traffic is needed.
# Where the waste of sectors is unknown, a full L1 speaks for some.
# Where the size of the data is unknown, a kernel that reads far more than it writes may be reading it twice.
at_limit: >-
  gain_at_floor < 1.3
  && ((dram_time >= 0.8
       && (known(sector_waste) ? sector_waste < 1.5 || dram_bytes < 1.3 * 32 * ideal_sectors : known(l1_time) == 0 || l1_time < 0.9)
       && (known(footprint_bytes) ? needed_dram > 0.75 : known(dram_bytes) == 0 || dram_write_bytes > 0.3 * dram_read_bytes))
      || tensor_time >= 0.75
      || (max(fp64_time, special_time, multiply_time, alu_time) >= 0.8
          && (control_issued + compare_issued + conversion_issued < 0.15 || (known(control_issued) == 0 && multiply_time >= 0.8))
          && (known(math_excess) == 0 || math_excess < 0.2) && active_lanes >= 0.9 * lanes_launched))
