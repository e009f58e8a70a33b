# Workloads that the planner has no model of. It refuses them, where planning a neighbour would mislead.
version: 1
workloads:
  - id: convolution
    names: [conv, conv1d, conv2d, conv3d, filter]
    instead: >-
      read `krnopt show convolution`; plan one channel as a stencil, and many as a gemm with M = output pixels,
      N = output channels and K = input channels x taps
  - id: sort
    names: [radix-sort, segmented-sort]
    instead: read `krnopt show sort-and-top-k`; to keep only the largest, plan top-k
  - id: quantisation
    names: [quantization, quantize, quantise]
    instead: read `krnopt show quantisation`; with a scale for each row, plan norm with --output-dtype fp8
  - id: gather
    names: [scatter, embedding, index-select]
    instead: read `krnopt show gather-and-scatter`; to move tokens to experts, plan routing
