# The host keeps the GPU waiting. A gain is the step's time over that of its replay without the cause. Two runs of a
# host-bound step differ by a fifth, so a warning needs 1.2x. In a run with no steps, a few calls are only its set-up.
version: 1
rules:
  - id: needless-wait
    category: host-sync
    scope: program
    evidence: measured
    each: cause
    when: cause == "needless-wait" && gain >= 1.05 && (has_step || count >= 20)
    # On a slow or busy host the launches hide part of the gain, and so many waits are never meant.
    warn_when: gain >= 1.2 || (gain >= 1.1 && count >= 20 && idle_step_share >= 0.25)
    speedup: gain
    message:
      - {when: form == "selection", text: "selecting by a mask makes the host wait for the size of the result, {count} times a step"}
      - {when: form == "readback" && count == 1, text: "the host waits for a value from the GPU after each few launches"}
      - {when: form == "readback", text: "the host stops {count} times a step to read a value from the GPU"}
      - {when: count == 1, text: "the host waits for the GPU after each few launches, so the two never work at once"}
      - "the host waits for the GPU {count} times a step, and each time its queue runs dry"
    seen: the GPU is idle for {idle_step_share:%} of the step
    change:
      - when: form == "selection"
        text: >-
          avoid boolean-mask indexing, nonzero() and masked_select, which synchronise: keep the shape fixed and the work
          on the GPU with where(mask, x, 0), masked_fill or a product with the mask
      - when: form == "readback" && framework == "torch"
        text: >-
          remove the .item(), .cpu(), float() or `if tensor` from the loop: keep the values on the GPU, accumulate or
          torch.stack them, and read them once with .tolist(), or only every N steps; branch with torch.where
      - when: form == "readback" && framework != "cuda"
        text: >-
          remove the float(), .item(), .get() or `if array` from the loop: keep the values on the GPU, and read them
          once at the end, or test them only every N steps
      - when: form == "readback"
        text: >-
          avoid the readback in each pass: keep the value on the GPU and let the next kernel read it there, or copy
          and test it less often, only every N iterations
      - >-
        remove the synchronize call from the loop, and wait only once, where the host needs a result: work in one stream
        runs in order without it, and an event orders two streams
    page: host-sync
    experiment: host-sync

  - id: blocking-launches
    category: host-sync
    scope: program
    evidence: measured
    each: cause
    when: cause == "blocking-launches" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: every launch waits for its kernel to end, as it does under CUDA_LAUNCH_BLOCKING=1
    seen: "{count} launches a step; the GPU is idle for {idle_step_share:%} of it"
    change: remove CUDA_LAUNCH_BLOCKING from the environment, so that launches no longer synchronise; it is only for debugging
    page: host-sync
    experiment: host-sync

  - id: allocation-in-loop
    category: allocation
    scope: program
    evidence: measured
    each: cause
    when: cause == "allocation-in-loop" && gain >= 1.05 && (has_step || count >= 100)
    warn_when: gain >= 1.2
    speedup: gain
    message:
      - {when: form == "cache", text: "emptying the allocator's cache makes every step free its memory and allocate it again"}
      - {when: form == "handle", text: "{operation} makes or destroys a handle, plan or stream in every step"}
      - {when: form == "stream", text: "a stream is created and destroyed in every step"}
      - {when: form == "pinned", text: "pinned host memory is allocated or registered in every step"}
      - {when: form == "pool", text: "the memory pool gives its memory back at each wait, and must get it again"}
      - "device memory is allocated and freed in every step, and each free waits for the GPU"
    seen: "{count} such calls take {share:%} of the step"
    change:
      - when: form == "cache"
        text: remove the empty_cache() or free_all_blocks() call from the loop, and let the caching allocator reuse its buffers
      - when: form == "handle" && framework != "cuda"
        text: create it once, outside the loop, and reuse it; for FFTs, pad to a few sizes and leave the plan cache on
      - when: form == "handle" || form == "stream"
        text: create it once, outside the loop, and reuse it with any workspace that it allocates
      - {when: form == "pinned", text: "allocate or register the pinned buffer once, before the loop, and reuse that buffer"}
      - when: form == "pool"
        text: >-
          raise the memory pool's cudaMemPoolAttrReleaseThreshold with cudaMemPoolSetAttribute, or allocate the buffer
          once, outside the loop, and reuse it
      - when: framework == "cuda"
        text: >-
          allocate the buffer once, outside the loop, and reuse it; where sizes vary, use cudaMallocAsync with a release
          threshold, and give Thrust a caching allocator
      - >-
        allocate the array once, outside the loop, and reuse that buffer; leave the framework's memory pool or caching
        allocator switched on
    page: allocation
    experiment: allocation

  - id: compiling-in-loop
    category: recompilation
    scope: program
    evidence: measured
    each: cause
    when: cause == "compiling-in-loop" && gain >= 1.05 && (has_step || count >= 40)
    warn_when: gain >= 1.2
    speedup: gain
    message:
      - {when: form == "graph", text: "a CUDA graph is built again in every step"}
      - {when: form == "tuning", text: "cuDNN times its algorithms again in the steady steps, as it does for each new shape"}
      - "code is compiled or loaded again in the steady steps"
    seen: that takes {share:%} of the step
    change:
      - {when: form == "graph", text: "instantiate the graph once, outside the loop, and reuse it; cudaGraphExecUpdate changes its arguments"}
      - when: form == "tuning"
        text: pad the inputs to a fixed shape or a few buckets, or set torch.backends.cudnn.benchmark = False
      - when: framework == "jax"
        text: >-
          call jax.jit once, outside the loop, and reuse that function; pad inputs to a fixed shape or a few buckets,
          and pass a value that changes as a traced argument, not in static_argnums or a closure
      - when: framework == "torch"
        text: >-
          compile once, outside the loop, and keep what it specialises on fixed: pass a changing value as a tensor or a
          runtime argument, not as a tl.constexpr or autotune key; pad shapes to a few buckets, or use dynamic=True or
          mark_dynamic. TORCH_LOGS=recompiles says what changed
      - >-
        compile and load the kernel once, outside the loop, and reuse it; pass a value that changes as a kernel argument,
        and not in the source text
    page: recompilation
    experiment: recompilation

  - id: host-work
    category: host-bound
    scope: program
    evidence: measured
    each: cause
    when: cause == "host-work" && gain >= 1.05 && has_step
    warn_when: gain >= 1.25
    speedup: gain
    message:
      - {when: framework == "cuda", text: "the GPU stands idle while the CPU computes here, between two CUDA calls"}
      - "the GPU stands idle while the CPU works in {function}()"
      - "the GPU stands idle while the CPU works here"
    seen: that work takes {share:%} of the step, and the GPU is idle for {idle_step_share:%}
    change:
      - when: framework == "cuda"
        text: >-
          move that work to the GPU as a kernel, or compute it once before the loop if it does not change; otherwise
          overlap it: prepare the next step's data on another thread while the GPU runs this one
      - >-
        move that work to the GPU as whole-array operations, and vectorise any Python loop; precompute it once if it does
        not change; otherwise overlap it: prefetch the next batch in worker processes or a background thread
    page: host-bound
    experiment: host-bound

  - id: host-detour
    category: host-bound
    scope: program
    evidence: measured
    each: cause
    when: cause == "host-detour" && gain >= 1.05 && (has_step || count >= 8)
    warn_when: gain >= 1.2
    speedup: gain
    message: the GPU stands idle while the CPU works on data that came from it and goes back to it
    seen: that work takes {share:%} of the step, and {bytes:bytes} are copied for it
    change:
      - when: framework == "cuda"
        text: move that work to the GPU, as a kernel or an algorithm of Thrust or CUB, and keep the data on the GPU
      - >-
        move that work to the GPU: vectorise it with the framework's own operators in place of NumPy or a Python loop, and
        keep the data on the GPU
    page: host-bound
    experiment: host-bound

  - id: data-loading
    category: host-bound
    scope: program
    evidence: measured
    each: cause
    when: cause == "data-loading" && gain >= 1.05 && has_step
    warn_when: gain >= 1.15
    speedup: gain
    message: the GPU stands idle while the DataLoader makes the next batch
    seen: loading takes {share:%} of the step
    change: >-
      give the DataLoader more num_workers, with persistent_workers=True and pin_memory=True, so that it prefetches; or
      move the preprocessing to the GPU, vectorised over the batch, and keep a small data set on the GPU
    page: host-bound
    experiment: loader-workers

  - id: garbage-collection
    category: host-bound
    scope: program
    evidence: measured
    each: cause
    when: cause == "garbage-collection" && gain >= 1.05 && has_step
    warn_when: gain >= 1.15
    speedup: gain
    message: the GPU stands idle while Python collects garbage
    seen: that takes {share:%} of the step
    change: >-
      remove any gc.collect() from the loop; call gc.freeze() after the set-up, so that a collection skips those objects,
      or gc.disable() and collect only every N steps
    page: host-bound

  - id: launch-bound
    category: launch-overhead
    scope: program
    evidence: measured
    each: cause
    when: cause == "launch-bound" && gain >= 1.1 && (has_step || count >= 50)
    warn_when: gain >= 1.3
    speedup: gain
    # It comes after a cause that stands in the way of a graph.
    rank: "prior_gain >= (gain < 1.5 ? 1.1 : 1.2) ? min(gain, 0.99 * prior_gain) : gain"
    message:
      - {when: count >= 2, text: "the GPU runs the step's {count} kernels faster than the host can launch them"}
      - "the GPU runs these kernels faster than the host can launch them"
    seen: the GPU is idle for {idle_step_share:%} of the step
    change:
      - when: form == "eager"
        text: >-
          put the whole step under jax.jit, so that it is traced once and runs as a few fused kernels; turn a Python loop
          into lax.scan or jax.vmap inside it
      - when: form == "looped"
        text: >-
          the loop is inside jax.jit, but XLA launches each pass from the host: pass unroll= to lax.scan or lax.fori_loop,
          so that passes fuse, or batch independent passes with jax.vmap
      - when: framework == "jax"
        text: >-
          move the Python loop inside jax.jit, as lax.scan or lax.fori_loop for steps or as jax.vmap for independent items,
          so that one call runs all of it
      - when: framework == "torch"
        text: >-
          capture the step in a CUDA graph, with torch.compile(mode="reduce-overhead") or torch.cuda.graph on inputs of
          fixed shape (for generate(), cache_implementation="static"); batch a Python loop over small tensors into one
          vectorised call, such as torch.bmm or a _foreach operator
      - when: framework == "cuda"
        text: >-
          capture the sequence in a CUDA graph and replay it, or batch the launches into one kernel: a grid axis for
          independent items, a loop inside it for steps
      - >-
        batch the loop into one call over all the items, fuse its operators into one kernel, or capture the sequence in
        a CUDA graph and replay it
    page: launch-overhead
    experiment: cuda-graphs

  - id: many-short-kernels
    category: launch-overhead
    scope: program
    evidence: measured
    each: cause
    let:
      mean_us: cause_us / count
    when: cause == "many-short-kernels" && share >= 0.1
    warn_when: share >= 0.3
    rank: 1 + share
    message: "{count} launches run for {mean_us:.1f} us each, which is less than it takes to launch one"
    seen: they are {share:%} of the GPU's time; a summary does not show the gaps between them
    change: unless a CUDA graph launches them already, capture them in one, or fuse them into fewer kernels
    page: launch-overhead
    experiment: cuda-graphs

  - id: summed-allocations
    category: allocation
    scope: program
    evidence: measured
    each: cause
    when: cause == "summed-allocations" && share >= 0.1
    warn_when: share >= 0.5
    rank: 1 + min(share, 1) / 2
    message: "{count} calls allocate or free memory"
    seen: they take {share:%} as long as all the GPU's work, which includes what a free waits for
    change: allocate each buffer once, outside the loop, and reuse it
    page: allocation
    experiment: allocation

  - id: memory-nearly-full
    category: allocation
    scope: program
    evidence: measured
    severity: note
    let:
      full: allocated_bytes / gpu_memory_bytes
    when: full >= 0.9
    message: the program holds {full:%} of the GPU's memory, so an allocator may have to free and retry
    seen: "{allocated_bytes:bytes} at the peak"
    change: if steps stall now and then, lower the batch size, or set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
    page: allocation
