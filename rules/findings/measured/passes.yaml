# Kernels that memory bounds, and whose form shows that they are one pass of several. Their own tuning gains little, and
# their counters do not show the other passes, so these are notes.
version: 1
rules:
  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    when: >-
      tensor_time >= 0.05 && tensor_time < 0.5 && dram_time >= 0.5 && dram_write_bytes >= 4 * dram_read_bytes
      && dram_write_bytes > gpu_l2_bytes
    severity: note
    speedup: min(0.8 / tensor_time, 3)
    at: {each: measured-instruction, by: '(family == "global") * sectors'}
    message: this matrix product spends its time writing a result that is far larger than its operands
    seen: it writes {dram_write_bytes:bytes} and reads {dram_read_bytes:bytes}; the tensor cores are {tensor_active:%} busy
    change: >-
      if the next kernel only reduces that result, as a softmax, a top-k or a loss does, fuse it into this one and use each
      tile while it is on the chip; for attention, that is an online softmax (FlashAttention)
    page: unfused-ops
    experiment: attention

  # Each block scans one tile from an offset that it loads, and never waits for another block.
  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    when: >-
      prefix_issued >= 0.03 && broadcast_issued > 0 && volatile_issued + atomic_issued == 0 && dram_time >= 0.6 && waves >= 2
      && dram_read_bytes > gpu_l2_bytes && dram_write_bytes >= 0.4 * dram_read_bytes && known(hot_loop_rounds) == 0
    severity: note
    speedup: {low: 1.15, likely: 1.35, high: 1.5}
    at: {each: measured-line, by: line_broadcast_issued}
    message: this looks like the last pass of a scan, whose input an earlier kernel has read to find each block's offset
    seen: it reads {dram_read_bytes:bytes}, and DRAM is {dram_busy:%} busy
    change: >-
      scan in one pass, in which each block looks back at the sums that earlier blocks have published; cub::DeviceScan
      does so
    page: scan
    experiment: scan
