schema: 1
title: The backward pass of attention, from seven products in two kernels to five in one
page: attention-backward
runs_on: ["8.0+"]
shape: {axes: [batch, heads, length, head_size], default: 2x16x8192x128}
workloads: [attention-backward]
dtypes: [bf16]
parameters: {causal: 0}
peer: {name: cuDNN, source: peer.cu, libraries: [":libcudnn.so.9"]}
variants:
  - {name: two-passes, about: one mma.sync kernel for dK and dV and another for dQ, surface: mma-sync}
  - {name: wgmma, about: the same with wgmma, surface: wgmma}
  - {name: one-pass, about: one warp-specialised kernel that adds to dQ atomically, surface: warp-specialization}
  - {name: bulk-add, role: aside, about: "TMA adds to dQ from shared memory, which gains nothing on an H200"}
predictions:
  - {from: two-passes, to: best, speedup: 1.3}
  - {from: two-passes, to: one-pass, counter: sm__inst_executed_pipe_tensor_op_gmma.sum, rises: 100}
counters: [sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active]
