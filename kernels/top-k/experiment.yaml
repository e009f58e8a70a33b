schema: 1
title: The largest values of long rows, by radix selection
page: sort-and-top-k
shape: {axes: [rows, columns], default: 128x128000}
workloads: [top-k]
parameters:
  k: 64
  rising: 0  # The scores grow along each row, which misleads a sample.
peer: {name: CUB's sort, source: peer.cu}
variants:
  - {name: repeated-maximum, about: reads the row once for each value that it finds}
  - {name: radix-select, about: "counts by leading digits, then sorts the few that are left"}
  - {name: loads-in-flight, about: each thread has 16 loads in flight}
  - {name: sampled-cut, about: "up to k of 384 the cut comes from an eighth of the row, so the rest is read once"}
predictions:
  - {from: radix-select, to: loads-in-flight, speedup: 1.05}
counters: [l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum]
