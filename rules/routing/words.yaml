# Texts that the other files insert as {name}. Each takes the first alternative that holds.
version: 1
words:
  # Counters whose names differ by chip. Jetson and DGX Spark chips have no DRAM counters, so L2 stands in.
  dram_busy:
    - when: &shared-dram gpu_cc == 72 || gpu_cc == 87 || gpu_cc == 110 || gpu_cc == 121
      text: lts__throughput.avg.pct_of_peak_sustained_elapsed
    - dram__throughput.avg.pct_of_peak_sustained_elapsed
  dram_bytes:
    - {when: *shared-dram, text: lts__t_bytes.sum}
    - dram__bytes.sum
  tensor_busy:
    - {when: use_tcgen05, text: sm__pipe_tc_cycles_active.avg.pct_of_peak_sustained_active}
    - {when: gpu_cc == 89, text: sm__pipe_tensor_cycles_active_v2.avg.pct_of_peak_sustained_active}
    - sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active

  gemm_experiment:
    - {when: matrix == 0 && thin_side > 4, text: redundant-traffic}
    - {when: matrix == 0 && bytes < 1, text: nvfp4-gemv}
    - {when: matrix == 0, text: reduction}
    - {when: use_tcgen05, text: tcgen05-gemm}
    - {when: gpu_has_mma_block_scale && scale_block > 0, text: block-scale-gemm}
    - {when: native && dtype == "fp8", text: gemm-fp8}
    - {when: bytes == 4, text: gemm-tf32}
    - {when: gpu_has_mma_k16, text: gemm-bf16}
    - no-tensor-cores

  no_matrix_work:
    - when: known(k) && thin_side <= 4
      text: >-
        with a side of {thin_side} the product does {intensity:.2g} FLOP a byte, so it is bandwidth-bound and tensor
        cores would multiply padding
    - when: mma_tflops == 0 && (known(k) || workload == "attention" || backward || decoding)
      text: this GPU's tensor cores, if it has any, do not speed up {dtype}
    - when: known(k) || workload == "attention" || backward
      text: the sums are too short to fill one matrix instruction
    - when: decoding
      text: >-
        with {group} query head(s) a key head it is bandwidth-bound; a matrix instruction pays once 4 or more share one
    - when: workload == "sparse"
      text: scattered values form no dense tile; if the gathered rows are reused, plan that part as attention or gemm
    - the {workload} workload has no matrix product

  mma_instruction:
    - {when: dtype == "f64", text: m8n8k4}
    - {when: gpu_cc < 75, text: "m8n8k4, through the wmma API"}
    - {when: gpu_cc == 75 && operand_bytes == 1, text: m8n8k16}
    - {when: gpu_cc == 75 || operand_bytes == 4, text: m16n8k8}
    - {when: operand_bytes == 2, text: m16n8k16}
    - {when: operand_bytes == 1, text: m16n8k32}
    - m16n8k64
  matrix_instruction:
    - {when: use_tcgen05, text: tcgen05.mma}
    - {when: use_wgmma, text: wgmma}
    - mma.sync {mma_instruction}
  starter_dtype: [{when: 'dtype == "int4" || latent', text: "{input_dtype}"}, "{dtype}"]
  tile_count: [{when: tiles == 1, text: 1 tile}, "{tiles} tiles"]
  block_count: [{when: tiles == 1, text: 1 block}, "{tiles} blocks"]
  wave_arithmetic:
    - {when: waves == 1, text: "work for {last_wave} of the {gpu_sm_count} SMs ({wave_fill:%}), in a single wave"}
    - >-
      {waves} waves on {gpu_sm_count} SMs, the last with work for {last_wave}, so the SMs are busy {wave_fill:%} of the
      time
  product_grid:
    - {when: use_stream_k, text: "{gpu_sm_count} blocks, which share the K steps of the last wave (Stream-K)"}
    - {when: use_persistent && gpu_has_clc, text: "a grid of {tiles} blocks, of which those that run take over the rest"}
    - {when: use_persistent && use_multicast, text: "{gpu_sm_count} persistent blocks, in clusters of two"}
    - {when: use_persistent, text: "{gpu_sm_count} persistent blocks"}
    - a block for each of the {tiles} tiles
  row_design:
    - {when: use_dsmem, text: "a cluster of 2 to 8 blocks for each row, which merge through distributed shared memory"}
    - when: row_threads <= 32
      text: >-
        {row_threads} lane(s) for each row and {block_rows} rows a block, in {block_count} of 256 threads; shuffles
        alone combine a row, with no barrier
    - >-
      {row_threads} threads for each row, with {thread_values} values each, in {block_count}; shuffles combine each
      warp, and one barrier the warps
  scale_type: [{when: dtype == "nvfp4", text: UE4M3}, UE8M0]
  sum_type: [{when: dtype == "f64", text: FP64}, {when: dtype == "int8" || dtype == "int32", text: INT32}, FP32]
