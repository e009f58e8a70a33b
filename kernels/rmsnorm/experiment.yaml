schema: 1
title: RMSNorm over rows of any length, reading each value once
page: softmax-and-norms
shape: {axes: [rows, columns], default: 8192x8192}
workloads: [norm]
dtypes: [bf16, f16]
parameters: {fp8: 0}
peer: copy
variants:
  - {name: scalar, about: "a block for each row, which it reads twice, a value at a time"}
  - {name: vector, about: 16 bytes at a time, surface: vector-access}
  - {name: on-chip, about: "the row waits in shared memory; a cluster shares a long one"}
  - {name: in-registers, about: "a long row waits in a cluster's registers, and L1 keeps the weights"}
predictions:
  - {from: scalar, to: best, speedup: 1.2}
  - {from: scalar, to: vector, counter: l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum, falls: 3}
