# The parts of a plan that belong to no one surface.
version: 1

# The unit to keep busy, and any waste that outweighs the workload's own.
unit:
  - {when: workload == "unclassified" && at_limit, text: the unit that already bounds it}
  - {when: workload == "unclassified", text: not known yet}
  - {when: shaped && floor_us < 2, text: launch and runtime}
  - {when: memory_bound, text: DRAM bandwidth}
  - {when: matrix, text: tensor cores}
  - CUDA cores
waste:
  - when: at_limit
    text: none that tuning can remove; only less work or fewer bytes will help
  - when: shaped && floor_us < 2
    text: the work needs {floor_us:.2g} us, which is less than a launch costs
  - when: shaped && wave_fill < 0.8 && matrix && use_split == 0
    text: idle SMs, since the last wave has work for {last_wave} of {gpu_sm_count}

arithmetic:
  - when: shaped == 0 && known(flops)
    text: with no shape given, the figures are for {shape} in {dtype}
  - when: gpu_assumed
    text: the exact product is not known, so the rates are the {gpu_product}'s
  - when: memory_bound
    text: >-
      bandwidth-bound at {intensity} FLOP a byte, under the ridge of {ridge}; {traffic:bytes} at {gpu_dram_gbps} GB/s
      take at least {floor_us} us
  - when: memory_bound == 0
    text: >-
      compute-bound at {intensity} FLOP a byte, over the ridge of {ridge}; at {peak_tflops} TFLOPS it takes at least
      {floor_us} us
  - when: shaped && traffic < gpu_l2_bytes
    text: the data fits in the {gpu_l2_bytes:bytes} of L2, so a repeated launch can beat the DRAM figure
  - when: matrix && decoding == 0
    text: "{tile_count} of {tile_m}x{tile_n}: {wave_arithmetic}"
  - when: (matrix == 0 || decoding) && tiles < 2 * gpu_sm_count
    text: "{block_count} of independent work: {wave_arithmetic}"
  - when: grid_share < 1
    text: the kernel's grid of {grid_blocks} reaches {grid_share:%} of the {gpu_sm_count} SMs

# {feature} and {feature_targets} come from rules/features.yaml.
absent: "{gpu_name} has no {feature}; it exists on {feature_targets}"
emulated: "{gpu_name} accepts {feature}, but {feature_slow_because}"

# `needs_suffix` is 1 if the candidates need at least an `f` target, and 2 if they need the `a` one.
build_note:
  - when: gpu_cc < 75
    text: CUDA 13 compiles for 7.5 and later only, so this GPU needs CUDA 12 or older
  - when: needs_suffix == 2
    text: >-
      this runs on compute capability {gpu_capability} alone; -arch={gpu_arch} is no substitute, because it also builds
      plain PTX, which rejects these instructions
  - when: needs_suffix == 1
    text: >-
      {gpu_plain_arch}f also takes these instructions, and runs on later chips of the same family; plain
      {gpu_plain_arch} does not take them
  - when: has_kernel
    text: this target takes every instruction of the GPU
  - no candidate needs an `a` or `f` target; also embed PTX if the binary must run on later GPUs

risks:
  - when: design_fits == 0
    text: the design exceeds a budget of this GPU, so split the head or the tile over several blocks
  - when: matrix && 16 * ceil(result_row_bytes / 16) != result_row_bytes
    text: >-
      N = {n} gives rows of {result_row_bytes} bytes, which rules out 16-byte and TMA stores, and makes libraries pick a
      slower kernel; pad N to a multiple of 64
  - when: goal == "tensor-cores" && matrix == 0
    text: tensor cores cannot help here, because {no_matrix_work}
  - when: goal == "tensor-cores" && matrix && memory_bound
    text: DRAM bounds this shape, so the tensor cores will stay mostly idle however they are fed
  - when: goal == "dram" && memory_bound == 0
    text: arithmetic bounds this shape, so a busier DRAM would mean wasted traffic
  - when: traffic > gpu_memory_bytes
    text: the data takes {traffic:bytes}, and the GPU has {gpu_memory_bytes:bytes}
  - when: shaped && traffic / bytes > 2 * 2147483647
    text: an array of this shape can pass 2^31 elements, so compute offsets in 64 bits
  - when: dtype == "f64" && gpu_fp64_tflops > 0 && gpu_fp32_tflops > 8 * gpu_fp64_tflops
    text: this GPU does {gpu_fp64_tflops} TFLOPS in FP64 against {gpu_fp32_tflops} in FP32
  - when: gpu_branch == "sm120" && matrix
    text: kernels written for "Blackwell" usually mean B200; they need tcgen05 and 227 KiB, and this GPU has neither
  - when: gpu_branch == "sm100" && matrix
    text: Hopper's wgmma kernels do not run here, and krnopt's own tcgen05 kernels have been compiled but never run
  - when: gpu_cc == 103 || gpu_cc == 110
    text: an sm_100a binary does not load on this GPU
  - when: workload == "unclassified" && fixes == 0 && at_limit == 0
    text: no finding does not mean no waste; sizes, data and launch gaps show only in a run

read_next:
  - {when: gpu_branch == "pre-sm90", text: pre-sm90}
  - {when: gpu_branch == "sm90", text: sm90}
  - {when: gpu_branch == "sm100", text: sm100}
  - {when: gpu_branch == "sm120", text: sm120}
  - {when: gpu_cc >= 100 && bytes < 2, text: blackwell-precision}
  - {when: use_persistent || use_stream_k || use_split || short_kernel, text: scheduling}
  - {when: goal != "throughput", text: utilization-targets}
  - {when: matrix, text: cutlass-source-map}
  - feature-selection

next_owner:
  - when: errors > 0
    route: coding-route
    reason: the kernel can fail or give wrong results, which comes before its speed
    command: compute-sanitizer ./your-program
  - when: fixes > 0
    route: generic-route
    reason: the cause is diagnosed, so what remains is to test its fix
    command: krnopt verify plan.json
  - when: at_limit
    route: structural-route
    reason: the kernel is at its limit, so only a change to the work around it can gain
    command: krnopt show structural-route
  - when: has_kernel
    route: profiling-route
    reason: no rule fired, so start from the largest entries in the account of a run on real inputs
    command: krnopt advise -- ./your-program
  - when: design_fits == 0
    route: structural-route
    reason: the usual design does not fit this shape, so settle how to split the work first
    command: krnopt show structural-route
  - when: shaped && floor_us < 2
    route: structural-route
    reason: the kernel is shorter than its launch, so batch or fuse it before tuning it
    command: krnopt verify --experiment launch-overhead
  - when: known(emit_command)
    route: coding-route
    reason: start from the reference kernel, change it, and run its check and `krnopt advise` on it
    command: "{emit_command}"
  - when: scale_block > 0 || converted
    route: low-precision-route
    reason: the scale layout and rounding of {dtype} are part of the kernel's interface, so settle them first
    command: krnopt show low-precision-route
  - when: workload == "grouped-gemm" || workload == "routing" || workload == "sparse"
    route: domain-route
    reason: how the data is grouped and ordered matters more here than any one instruction
    command: krnopt verify --experiment {workload_experiment}
  - route: coding-route
    reason: no reference kernel fits, so write it from the design above, and then run `krnopt advise` on it
    command: krnopt show coding-route
