# Data that moves, and work that could overlap. host.yaml gives the reason for 1.2x.
version: 1
rules:
  - id: pageable-copy
    category: host-transfer
    scope: program
    evidence: measured
    each: cause
    let:
      gbps: bytes / cause_us / 1000
    when: cause == "pageable-copy" && gain >= 1.05 && (has_step || count >= 8)
    warn_when: gain >= 1.2
    speedup: gain
    message: "{bytes:bytes} a step are copied through pageable host memory, which must be staged in a pinned buffer"
    seen: the copies take {share:%} of the step, at {gbps:.1f} GB/s; pinned memory gets about {pinned_gbps:.0f}
    change:
      - when: framework == "torch"
        text: >-
          use pinned memory: pin_memory() on the host tensor, once, or DataLoader(pin_memory=True), and copy with
          non_blocking=True; keep on the GPU what does not change or is not needed on the host
      - when: framework == "cupy"
        text: use pinned host arrays from cupyx.empty_pinned, allocated once; keep on the GPU what the host does not need
      - when: framework == "numba"
        text: >-
          keep the arrays on the GPU with cuda.to_device, once, since a kernel copies a NumPy argument both ways; use
          pinned memory from cuda.pinned_array for what must move
      - when: framework == "jax"
        text: keep the data on the GPU with jax.device_put, once, or prefetch the next batch; read back only what is needed
      - >-
        allocate the host buffers as pinned memory, once, with cudaMallocHost (or cudaHostRegister those that exist); keep
        on the GPU what the host does not need in each step
    page: host-transfer
    experiment: host-transfer

  - id: link-bound
    category: host-transfer
    scope: program
    evidence: measured
    severity: note
    each: cause
    when: cause == "link-bound" && share >= 0.5
    speedup: gain
    message: the link to the host sets the pace, with {bytes:bytes} of pinned copies a step
    seen: no kernel hides them for {share:%} of the step; the gain is for half the bytes
    change: send a narrower type and convert it on the GPU, or keep more of the data there
    page: host-transfer
    experiment: narrow-upload

  - id: round-trip
    category: host-transfer
    scope: program
    evidence: measured
    each: cause
    when: cause == "round-trip" && gain >= 1.05 && (has_step || count >= 8)
    warn_when: gain >= 1.2
    speedup: gain
    message: data goes to the host and comes straight back, {bytes:bytes} a step
    seen: the copies alone take {share:%} of the step
    change:
      - when: framework == "cuda"
        text: >-
          keep the data on the GPU between the kernels: do the host's part in a kernel, swap device pointers, and copy
          only the final result; use pinned memory for what must still move
      - >-
        keep the data on the GPU: do the NumPy step with the framework's own operators, and remove the .cpu(), .numpy(),
        .get() or copy_to_host() and the copy back; pass kernels device arrays, and use pinned memory for what must move
    page: host-transfer
    experiment: host-bound

  - id: repeated-upload
    category: host-transfer
    scope: program
    evidence: measured
    each: cause
    when: cause == "repeated-upload" && gain >= 1.05 && (has_step || count >= 8)
    warn_when: gain >= 1.2
    speedup: gain
    message: the same host buffer is uploaded again in every step, {bytes:bytes} in all
    seen: the copies take {share:%} of the step; whether the contents change was not checked
    change: >-
      upload it once, before the loop, and keep it on the GPU; if it does change, use pinned memory and copy the next
      one on a second stream while the kernels run
    page: host-transfer
    experiment: host-transfer

  - id: small-copies
    category: host-transfer
    scope: program
    evidence: measured
    each: cause
    let:
      each_bytes: bytes / count
    when: cause == "small-copies" && gain >= 1.05 && (has_step || count >= 50)
    warn_when: gain >= 1.2
    speedup: gain
    message:
      - {when: count > 1, text: "{count} small copies a step cross between host and GPU, each at the full cost of a call"}
      - a small copy crosses between host and GPU after each few launches
    seen: they average {each_bytes:bytes}; the GPU is idle for {idle_step_share:%} of the step
    change:
      - when: framework == "cuda"
        text: >-
          batch them into one large copy from a single pinned buffer (cudaMemcpy2D for rows with a pitch), or keep the
          data on the GPU; pass a scalar as a kernel argument
      - >-
        batch them into one copy: stack or concatenate the pieces on the host, in pinned memory, and transfer once; create
        constants on the GPU, once, outside the loop, and keep them on the device
    page: host-transfer
    experiment: host-transfer

  - id: summed-copies
    category: host-transfer
    scope: program
    evidence: measured
    each: cause
    when: cause == "summed-copies" && share >= 0.2
    warn_when: share >= 0.4 && count >= 8
    rank: 1 + share
    message: copies between the host and the GPU take {share:%} of the GPU's time
    seen: "{count} copies; a summary does not show whether they overlap kernels"
    change: keep the data on the GPU, and use pinned memory and a second stream for what must move
    page: host-transfer
    experiment: host-transfer

  - id: managed-paging
    category: managed-migration
    scope: program
    evidence: measured
    each: cause
    let:
      # Pages that go both ways may be copied whole, or may need to move no more.
      likely: 'form == "both-ways" ? sqrt(gain * max(gain, resident_gain)) : gain'
    when: cause == "managed-paging" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: {likely: likely, low: 1 + (gain - 1) / 5, high: "max(gain, resident_gain)"}
    message:
      - {when: form == "both-ways", text: "managed memory goes back and forth: the host touches it, and then kernels stop on page faults"}
      - kernels stop on page faults while managed memory moves to the GPU
    seen:
      - "{bytes:bytes} move in a step, and the kernels that fault take {share:%} of it"
      - the kernels that fault take {share:%} of the step
    change:
      - when: form == "both-ways"
        text: >-
          keep the data on the GPU: do the host's part in a kernel, and stop touching it on the host between kernels; for
          what must move, use cudaMalloc and explicit copies from pinned memory, or prefetch with cudaMemPrefetchAsync
      - >-
        prefetch it with cudaMemPrefetchAsync before the kernel, or allocate it once and keep it on the GPU; for data
        that both sides only read, use cudaMemAdvise with cudaMemAdviseSetReadMostly
    page: managed-migration
    experiment: managed-migration

  - id: unoverlapped-copies
    category: serial-streams
    scope: program
    evidence: measured
    each: cause
    when: cause == "unoverlapped-copies" && gain >= 1.05 && (has_step || count >= 8)
    warn_when: gain >= 1.2
    speedup: gain
    message:
      - {when: streams == 1, text: "copies and kernels take turns in one stream, though the GPU can run them at once"}
      - copies and kernels take turns, though they are in {streams} streams
    seen: "{bytes:bytes} of pinned copies hold up the kernels for {share:%} of the step"
    change:
      - when: streams > 1
        text: >-
          give each chunk its own stream, made with cudaStreamNonBlocking, and use cudaMemcpyAsync; remove any wait
          between chunks, and any work in the default stream, which waits for all the others
      - when: framework == "cuda"
        text: >-
          split the data into chunks and deal them out to several streams with cudaMemcpyAsync, so that one chunk's
          copies overlap another's kernel
      - >-
        prefetch the next batch or chunk on a second stream, asynchronously (non_blocking=True), while the kernels run on
        this one, and order the two with an event or wait_stream
    page: serial-streams
    experiment: serial-streams

  - id: serial-small-kernels
    category: serial-streams
    scope: program
    evidence: measured
    each: cause
    when: cause == "serial-small-kernels" && gain >= 1.1
    warn_when: gain >= 1.3
    speedup: gain
    supersedes: grid-underfill  # Small kernels that run side by side need no larger grids.
    message: kernels of {blocks} blocks run one after another on different buffers, and leave most of {gpu_sm_count} SMs idle
    seen: "{count} launches take {share:%} of the step; whether they depend on each other was not checked"
    change:
      - when: streams > 1
        text: >-
          if they are independent, let the separate streams overlap: remove the waits and the default stream's work
          between them, or make the streams with cudaStreamNonBlocking; or batch them into one launch
      - if they are independent, launch them in several streams, or batch them into one launch with a grid axis for the item
    page: serial-streams
    experiment: serial-streams

  - id: serial-operators
    category: serial-streams
    scope: program
    evidence: measured
    each: cause
    when: cause == "serial-operators" && gain >= 1.1
    warn_when: gain >= 1.3
    speedup: gain
    message: "{heaviest_kernel} runs again and again with {blocks} blocks, and leaves most of {gpu_sm_count} SMs idle"
    seen: "{count} launches take {share:%} of the step; whether they depend on each other was not checked"
    change: if they are independent, stack their tensors and batch them into one call, or run them in several streams
    page: serial-streams
    experiment: serial-streams

  - id: exposed-communication
    category: communication
    scope: program
    evidence: measured
    each: cause
    when: cause == "exposed-communication" && share >= 0.05
    warn_when: share >= 0.1 && gain >= 1.1
    speedup: gain
    message: collectives and copies between GPUs run with no kernel beside them for {share:%} of the step
    seen:
      - "{count} a step; the heaviest is {heaviest_kernel}"
      - "{count} copies move {bytes:bytes} a step"
    change:
      - when: framework == "torch"
        text: >-
          overlap them with computation: start each as soon as its data is ready (async_op=True, DDP's buckets, FSDP's
          prefetch); send less with bf16 gradients, or less often with no_sync() and gradient accumulation
      - >-
        overlap them with computation: compute the part that must be sent first, and send it in a second stream while the
        rest is computed; or send a narrower type
    page: communication
    experiment: halo-exchange

  - id: host-messages
    category: communication
    scope: program
    evidence: measured
    each: cause
    when: cause == "host-messages" && gain >= 1.05 && has_step
    warn_when: gain >= 1.2
    speedup: gain
    message: the GPU stands idle while the host exchanges messages with other ranks, or waits for them
    seen: that takes {share:%} of the step
    change:
      - when: framework == "torch"
        text: >-
          remove barriers and collectives of Python objects from the step, and send GPU tensors with NCCL (not gloo) and
          async_op=True; if one rank is always late, even out the work
      - >-
        overlap the messages with kernels: start them with MPI_Isend and MPI_Irecv, launch the work that does not need them,
        and wait after that; if one rank is always late, even out the work
    page: communication
    experiment: halo-exchange

  - id: staged-messages
    category: communication
    scope: program
    evidence: measured
    each: cause
    when: cause == "staged-messages" && gain >= 1.05 && (has_step || count >= 8)
    warn_when: gain >= 1.2
    speedup: gain
    message: data for other ranks passes through host memory, {bytes:bytes} a step
    seen: the copies take {share:%} of the step
    change: send it straight from GPU memory, with NCCL or a CUDA-aware MPI, and remove the copies
    page: communication
    experiment: halo-exchange

  - id: slow-rank
    category: communication
    scope: program
    evidence: measured
    when: slow_rank_share >= 0.03
    warn_when: slow_rank_share >= 0.1
    speedup: 1 / (1 - min(slow_rank_share, 0.9))
    message: the other ranks wait for rank {slow_rank}
    seen: "{slow_rank_reason}"
    change: even out the ranks' work, and look at this rank's account, which is the one shown
    page: communication
