schema: 1
title: A whole GEMM in the CuTe DSL. Its form for Blackwell has been compiled, but never run
page: cute-dsl
runs_on: ["9.0", "10.0", "10.3"]
sources: [experiment.cu, build.py]
shape: {axes: [m, n, k], default: 4096x4096x4096}
workloads: [dsl-gemm]
dtypes: [bf16]
peer: {name: cuBLASLt, source: ../gemm-bf16/peer.cu, libraries: [cublasLt]}
variants:
  - {name: one-stage, about: TMA and the tensor cores take turns, surface: tma}
  - {name: pipelined, about: a ring of four stages, surface: warp-specialization}
  - {name: persistent, about: one block for each SM, surface: persistent}
predictions:
  - {from: one-stage, to: best, speedup: 1.3}
counters: [sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active]
