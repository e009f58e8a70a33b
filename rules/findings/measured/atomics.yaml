# Three reasons for slow atomics: many threads on one address, a loop in place of an instruction, and ordering.
# memory.yaml explains `leaves` and the bar for a warning.
version: 1
rules:
  - id: atomic-contention
    category: atomic-contention
    evidence: measured
    let:
      rate: atomic_operations / cycles
      share: atomic_operations / all_sectors
      # Without the counter, a hot address shows as a slow rate with every other unit idle.
      hot: [hot_address, rate < 2 && headroom > 4]
      # Coalesced atomics on addresses of their own cost little more than stores.
      # A warp's doubles or vectors fill many sectors even then.
      spread: [atomic_sectors_sum >= 1.5 * atomic_ideal_sectors_sum, 1]
      scattered: [spread && atomic_operations >= 8 * (atomic_requests + reduction_requests), 1]
      blame: min(rate / gpu_atomics_per_cycle, 1) * data_wait * min(4 * share + hot, 1)
      loops: [retry_in_shared == 0, 0]
    # The cure has private copies to clear and to merge, which take about two launches.
    # Combining leaves one atomic for a warp or a few, so about a sixtieth of them stay.
    leaves: {atomics: 1 / 60, l2: "max(1 - 2 * share, 0)", l1: 1 - share, waiting: "max(1 - blame, dram_time + 3 * fixed_time)"}
    when: rate >= 0.02 && loops + grid_barrier == 0 && unlisted_share < 0.5 && gain >= 1.1
    warn_when: gain >= 1.3 && (hot || scattered || static_atomic_contention >= 1.5 || repeated_atomic_issued > 0)
    at: {each: measured-instruction, by: '(family == "atomic") * executed'}
    message:
      - {when: hot, text: threads queue for atomics on a few addresses in global memory}
      - atomics in global memory bound this kernel
    seen: "{atomic_operations} atomic operations reach L2, and warps wait for data {data_wait:%} of the time"
    change:
      - when: language == "Triton"
        text: reduce with tl.sum over a larger block first, and issue one tl.atomic_add for each program and address
      - when: line_repeated_atomic_issued > 0
        text: sum in a register through the loop, reduce with warp shuffles, and issue one atomic per block after it
      - when: (shared_atomic_wavefronts > 0 || shuffle_issued * barrier_issued > 0) && waves >= 4
        text: >-
          each block has combined its values already, but there are too many blocks: launch about {blocks_per_sm} for each of
          the {gpu_sm_count} SMs, and take many elements per thread in a grid-stride loop before the atomics
      - when: line_atomic == "atomicMax" || line_atomic == "atomicMin" || line_atomic == "atomicOr"
        text: >-
          reduce first, with warp shuffles or a private copy in shared memory, and issue one `{line_atomic}` per block and
          address; read the value beforehand, and skip the atomic where it would change nothing
      - when: line_atomic_pattern == "bins"
        text: keep a private copy of `{line_target}` for each block in shared memory, and add it to the global one at the end
      - when: line_atomic_pattern == "lanes" || line_atomic_pattern == "warps" || line_atomic_pattern == "reduced-warps"
        text: >-
          reduce first, with warp shuffles and then through shared memory, and let one thread per block issue the
          atomic; for a counter, aggregate by a ballot and add the warp's count at once
      - >-
        combine first, and issue one atomic per block and address: with a private copy in shared memory if the targets
        are few, or with warp shuffles where neighbouring lanes share a target; or gather, with one thread summing each
        output in a register
    page: atomic-contention
    experiment: atomic-contention

  - id: atomic-contention
    category: atomic-contention
    evidence: measured
    let:
      busy: shared_atomic_wavefronts / sm_cycles / 0.95
      # A floating-point atomic is a compare-and-swap loop, whose retries show as idle lanes.
      retries: "shared_atomic_wavefronts > 0.3 * shared_wavefronts ? 1 - active_lanes / lanes_launched : 0"
      # Each try is a load and an atomic, so it takes twice the atomics' own turns. A tenth of the kernel stays.
      kept: ["max(1 - retry_issued * (retry_issued > 0), 0.1) * (retry_issued > 0 ? 1 : max(1 - busy, 0.1))",
             "max(1 - max(busy, 2 * retries), 0.1)"]
      crowded: [retry_tries >= 16, 1]
    leaves: {l1: kept, issue: "retries > 0.2 ? kept : 1", waiting: kept}
    when: max(busy, retries) >= 0.25 && crowded
    warn_when: gain >= 1.4
    at: {each: measured-instruction, by: '(family == "shared_atomic") * executed'}
    message: threads queue for atomics in shared memory
    seen: atomics hold the shared-memory pipe for {busy:%} of the cycles
    change: accumulate in registers and reduce with warp shuffles, or keep one copy of the counters per warp
    page: atomic-contention
    experiment: atomic-contention

  - id: emulated-atomic
    category: emulated-atomic
    evidence: measured
    let:
      # The loop reads the word once, and then tries. The native atomic is one access, with no answer to wait for.
      # A lock also has its release, its two fences and the accesses between them.
      locks: retry_kind == "lock"
      kept: 1 / (1 + retry_tries + 2 * locks)
      held: retry_blamed + locks * fence_blamed
      pair: 'retry_kind == "half" ? "__half2" : "__nv_bfloat162"'
      halves: retry_kind == "half" || retry_kind == "bfloat16"
    leaves:
      l2: kept
      l1: kept
      atomics: kept
      issue: 1 - retry_issued
      trips: kept
      blocks: "halves ? 0.5 : 1"
      waiting: 1 - min(held + load_blamed + volatile_blamed, 1)
    when: held >= 0.2 && (retry_in_shared == 0 || retry_tries < 16)
    warn_when: gain >= 1.2
    rank: (1 + locks) * gain  # A lock is the cause of its fences.
    at: {each: measured-line, by: line_cas_issued}
    message:
      - {when: retry_kind == "lock", text: threads spin on a lock that is made of compare-and-swap}
      - this atomic is a loop of compare-and-swap, which each warp retries until all its lanes succeed
    seen: a warp tries {retry_tries:.1f} times for each update, and spends {held:%} of its time on that
    change:
      - when: halves
        text: add pairs with the {pair} atomicAdd, which the hardware has, or accumulate in float and convert at the end
      - when: retry_kind == "extremum"
        text: >-
          use the native integer atomicMax or atomicMin on the float's bits (__float_as_int; negative values order in
          reverse), and reduce within the warp first where lanes share an address
      - when: retry_kind == "lock"
        text: >-
          remove the lock: update each field with a native atomic such as atomicAdd, or pack key and value into 64 bits
          for one atomicMin or atomicMax
      - when: retry_in_shared
        text: >-
          shared memory has native atomics only for 32-bit integers: count in those or in fixed point, or sum in
          registers and by warp shuffles first
      - when: retry_kind == "long"
        text: >-
          use the native 64-bit atomic in place of the atomicCAS loop: atomicAdd on unsigned long long, which is right for
          signed values too, or atomicMin or atomicMax
      - when: retry_kind == "float" || retry_kind == "double"
        text: call the native atomicAdd, which takes float and double, in place of the atomicCAS loop
      - >-
        replace the atomicCAS loop by a native atomic (atomicAdd, atomicMin, atomicMax or atomicOr) on a 32-bit or 64-bit
        word, widening or packing the data to fit
    page: emulated-atomic
    experiment: emulated-atomic

  - id: memory-fence
    category: memory-fence
    evidence: measured
    let:
      # An ordered atomic also waits for its own answer.
      blame: [fence_blamed + atomic_blamed, fence_wait]
      scope: ['system_fence_issued > 0 ? "system-wide" : "device-wide"', '"memory"']
      by_hand: line_atomic == "__threadfence" || line_atomic == "__threadfence_system" || line_atomic == "atomic_thread_fence"
    # A fence costs L2 about what the access beside it does.
    leaves: {l2: "max(0.5, dram_time / l2_time)", l1: 0.5, waiting: 1 - blame}
    when: fence_wait >= 0.15
    warn_when: gain >= 1.2
    at: {each: measured-line, by: line_fence_blamed}
    message: warps wait at a {scope} fence for all their earlier accesses
    seen: that wait is {fence_wait:%} of their time
    change:
      - when: language == "Triton"
        text: pass sem="relaxed" to the atomic, unless another program takes its value as a signal
      - when: by_hand && system_fence_issued > 0
        text: >-
          fence once, after the loop or the last store, and only in the thread that signals; use __threadfence(), with
          device scope, unless the host reads during the launch; remove the fence if only a later kernel does
      - when: by_hand
        text: >-
          fence once, after the loop or the last store, and only in the thread that signals; remove the fence if only a
          later kernel reads the data, or narrow it to __threadfence_block() if only this block does
      - >-
        unless another thread takes the value as a signal, pass cuda::memory_order_relaxed (to fetch_add, load or store)
        and use cuda::thread_scope_device, or a plain atomicAdd; move any other fence out of the loop
    page: memory-fence
    experiment: memory-fence
