# What src/advise/program works out from a timeline. Times are for one steady step, without the profiler's own.
program:
  has_step: [truth, "A step repeats; otherwise the figures are for the whole run"]
  step_us: [us, The wall time of a steady step]
  idle_step_share: [share, The part of it in which the GPU does nothing]
  framework: [[torch, jax, cupy, numba, python, cuda], What the program is written in]
  prior_gain: [ratio, The largest gain among the causes that must go before a graph can be captured]
  slow_rank_share: [share, The slow rank's lag over the run's time]
  slow_rank_reason: [text, "Which rank is slow, and how that shows"]

kernel:
  library_label: [text, "For a library's kernel, what it does and whose it is"]

program_sites:
  cause:
    is: One line of something in the step that a known change would remove
    facts:
      cause: [[needless-wait, blocking-launches, allocation-in-loop, compiling-in-loop, host-work, data-loading,
               garbage-collection, launch-bound, pageable-copy, link-bound, small-copies, round-trip, host-detour,
               repeated-upload, managed-paging, host-messages, staged-messages,
               unoverlapped-copies, serial-small-kernels, exposed-communication, unfused-attention, unfused-optimizer,
               unfused-operators, unfused-kernels, unaligned-product, fp32-product, double-tensors, channels-first,
               layout-copies, layout-kernels, type-conversions, growing-concatenation, device-copies, zeroed-gradients,
               fp32-attention, rolled-buffer, large-fills, serial-operators,
               slow-index-backward, bias-before-norm, many-short-kernels, summed-copies, summed-allocations],
              Which it is]
      gain: [ratio, "How many times faster the step is without it, over all its lines"]
      count: [count, Its calls or kernels in a step]
      cause_us: [us, The time that they take]
      share: [share, That time over the step's]
      bytes: [bytes, What its copies move in a step]
      form: [[wait, readback, selection, device, pinned, pool, handle, stream, cache, graph, tuning, eager, looped,
              one-way, both-ways],
             "The kind of wait, allocation, load, launch or paging"]
      resident_gain: [ratio, The gain if managed memory never left the GPU]
      operation: [text, The operator or library function that this line calls]
      function: [text, The user's function that holds this line]
      sizes: [text, "Those of the operator's inputs, where a trace has them"]
      heaviest_kernel: [text, What the heaviest of its kernels does]
      pinned_gbps: [GB/s, What pinned memory would get from the link to the host]
      streams: [count, The streams that its work is in]
      blocks: [blocks, The grid of a small kernel]
      longest_chain: [count, The most kernels in a row that could be one]
