# What a capture collects besides the counters of metrics.yaml, and which kernels it leaves alone.
version: 1

# Parts of mangled names.
kernels:
  # These wait for other processes. They are traced, and never held up or repeated.
  communicating: [nccl, Nccl, NCCL, nvshmem, mscclpp, deep_ep, cross_device_reduce, all_reduce, allreduce, AllReduce,
                  all_gather, allgather, AllGather, reduce_scatter, ReduceScatter, all_to_all, alltoall, AllToAll]
  # Frameworks launch hundreds of these while they start, so one is measured only once it has proved heavy, or where
  # --kernel names it.
  library: [_ZN2at, _ZN3c10, _ZN3cub, _ZN6thrust, _ZN14at_cuda_detail, _ZN5Eigen, _ZN10tensorflow, cublas, cudnn,
            cufft, curand, cusparse, cusolver, nvjet, xmma, _ZN7cutlass6Kernel, _ZN7cutlass7Kernel2, cupy_,
            stream_executor]
  # XLA's autotuner launches these around the variants that it tries, on threads of its own.
  tuning: [RedzoneAllocatorKernel, 11DelayKernelEPVN, RepeatBufferKernel, xla_fp_comparison, xla_int_comparison]

# Counts for each instruction: the fact, and CUPTI's SASS metric.
instruction_metrics:
  executed: smsp__sass_inst_executed
  threads_executed: smsp__sass_thread_inst_executed
  threads_active: smsp__sass_thread_inst_executed_pred_on
  sectors: smsp__sass_sectors_mem_global
  ideal_sectors: smsp__sass_sectors_mem_global_ideal
  wavefronts: smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared
  ideal_wavefronts: smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal
  divergent_branches: smsp__sass_branch_targets_threads_divergent
