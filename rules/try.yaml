# What `try` varies when it is given no candidate, and what `try` and `compare` call a counter that moved.
version: 1

# A setting is tried, beside the edits of `fix`, when the kernel has a finding of a rule in `for`. If that selects
# nothing, all are tried. A `flag` is for nvcc, and a `carveout` is a percentage.
variants:
  - {kind: flag, values: [-maxrregcount=32, -maxrregcount=40, -maxrregcount=64, -maxrregcount=128], for: [low-occupancy]}
  - {kind: carveout, values: [0, 100], for: [low-occupancy, register-spill, local-array, redundant-traffic]}
  - {kind: flag, values: [--use_fast_math], changes_results: true, for: [slow-math, fp64-leak]}

# A counter has moved when it changes by this factor, and its larger value is at least its `floor`.
moved_by: 1.2
counters:
  - {name: smsp__inst_executed.sum, label: warp instructions, floor: 1000}
  - {name: smsp__thread_inst_executed_per_inst_executed.ratio, label: active threads per warp, floor: 1}
  - {name: sm__warps_active.avg.pct_of_peak_sustained_active, label: "occupancy, %", floor: 2}
  - {name: dram__bytes_read.sum, label: DRAM bytes read, floor: 8000000}
  - {name: dram__bytes_write.sum, label: DRAM bytes written, floor: 32000000}
  - {name: l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum, label: global load requests, floor: 1000}
  - {name: l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum, label: global load sectors, floor: 1000}
  - {name: l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum, label: global store sectors, floor: 1000}
  - {name: l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum, label: global reduction sectors, floor: 1000}
  - {name: l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum, label: local load sectors, floor: 1000}
  - {name: l1tex__data_pipe_lsu_wavefronts_mem_shared.sum, label: shared-memory wavefronts, floor: 100000}
  - {name: sm__inst_executed_pipe_fp64.avg.pct_of_peak_sustained_active, label: "FP64 pipe busy, %", floor: 10}
  - {name: sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active, label: "tensor cores busy, %", floor: 5}
