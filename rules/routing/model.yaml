# The arithmetic of a plan. `before_shape` is evaluated before the shape's own `let`, and the groups of `after_shape`
# after it, in order. A line whose inputs are unknown defines nothing.
version: 1

defaults:
  gpu_fp64_tflops: 0
  gpu_tensor_tf32_tflops: 0
  gpu_tensor_f16_tflops: 0
  gpu_tensor_fp8_tflops: 0
  gpu_tensor_fp4_tflops: 0
  native_tflops: 0
  input_native_tflops: 0
  scale_block: 0
  matrix: 0
  groups: 1
  taps: 1
  row_bytes: 16
  k_steps: 0
  tile_fill: 1
  thin_side: 0
  pairs_fit: 0
  swapped: 0
  page_size: 0
  heads_assumed: 0
  gathered_keys: 0
  prefill: 0
  backward: 0
  dsl: 0
  latent: 0
  query_tiles: 1
  result_row_bytes: 16

before_shape:
  # A narrow type that the tensor cores lack is widened to 16 bits in registers, and weights to their partner's type.
  mixed: dtype != input_dtype
  converted: mixed || native == 0 && bytes <= 2
  mma_tflops: "input_native ? input_native_tflops : (input_bytes <= 2) * gpu_tensor_f16_tflops"
  mma_type: 'input_native || input_bytes > 2 ? input_dtype : "f16"'
  result_size: [result_bytes, input_bytes]
  fp8_result: known(result_dtype) && result_dtype == "fp8" && workload == "norm"
  core_tflops: 'dtype == "f64" && gpu_fp64_tflops > 0 ? gpu_fp64_tflops : gpu_fp32_tflops'
  operand_bytes: "input_native == 0 && input_bytes <= 2 ? 2 : (input_bytes < 1 ? 0.5 : floor(input_bytes))"
  packed_bytes: "bytes < 1 ? 0.5 : floor(bytes)"
  most_stages: "gpu_has_tma ? 6 : 4"
  wgmma_fits: gpu_has_wgmma && dtype != "f64"
  tcgen05_fits: gpu_has_tcgen05 && dtype != "f64" && (dtype != "int8" || gpu_has_tcgen05_int8)
  async_mma: wgmma_fits || tcgen05_fits

after_shape:
  # One array in, one out.
  - when: known(points)
    let:
      flops: 2 * taps * points
      traffic: points * (bytes + result_size)
      tiles: ceil(points * bytes / 4096)

  # Rows that are read, and written again if `passes` is 2.
  - when: known(passes)
    let:
      flops: 2 * passes * rows * columns
      row_bytes: columns * bytes
      traffic: rows * (row_bytes + (passes - 1) * columns * result_size)
      # Four 16-byte loads a thread keep enough in flight. Few rows want more threads instead.
      row_loads: "ceil(row_bytes / 16) / (rows < gpu_sm_count || row_bytes <= 512 ? 1 : 4)"
      row_threads: clamp(2 ^ ceil(log2(row_loads)), 1, 1024)
      block_rows: max(1, 256 / row_threads)
      thread_values: ceil(columns / row_threads)
      # A block of 1024 threads has 64 registers for each, and the row may take half.
      row_is_kept: thread_values * bytes <= 128
      tiles: ceil(rows / block_rows)

  # Attention with many queries a sequence.
  - when: known(queries)
    let:
      scores: "batch * heads * length * length / (causal ? 2 : 1)"
      flops: 4 * scores * head_size
      traffic: batch * length * head_size * ((heads + 2 * kv_heads) * bytes + heads * result_size)
      matrix: mma_tflops > 0 && length >= 16
      row_bytes: head_size * operand_bytes
      # A small head has more exponentials for each product, and on Hopper needs a third consumer to hide them.
      consumers: "wgmma_fits && head_size <= 64 ? 3 : 2"
      tile_m: "128 * row_bytes > gpu_max_shared_bytes_per_block / 3 ? 64 : 64 * consumers"
      # Two query tiles take turns where both sets of scores and outputs fit in tensor memory.
      query_tiles: "tcgen05_fits && head_size <= 128 ? 2 : 1"
      fixed_shared: query_tiles * tile_m * row_bytes + 2048
      fitting_keys: 16 * floor((gpu_max_shared_bytes_per_block - fixed_shared) / (4 * row_bytes) / 16)
      # On Hopper these are the sizes that the attention experiment was tuned to.
      usual_keys: "wgmma_fits && head_size > 128 || async_mma == 0 ? 64 : (wgmma_fits && row_bytes == 256 ? 176 : 128)"
      tile_n: clamp(fitting_keys, 16, usual_keys)
      stage_bytes: 2 * tile_n * row_bytes
      most_stages: 2
      accumulator_columns: head_size + tile_n
      tmem_columns: query_tiles * accumulator_columns
      accumulator_registers: accumulator_columns / 2
      tiles: batch * heads * ceil(length / (query_tiles * tile_m))
      # An SM does 16 exponentials a clock.
      exp_us: scores / (16 * gpu_sm_count * gpu_clock_ghz * 1000)

  # Attention's backward pass: five products, of which a block keeps the keys and walks the queries.
  - when: backward
    let:
      flops: "10 * batch * heads * length * length * head_size / (causal ? 2 : 1)"
      traffic: 4 * batch * length * head_size * (heads + kv_heads) * bytes
      matrix: mma_tflops > 0 && length >= 16
      row_bytes: head_size * operand_bytes
      tile_m: "async_mma ? 128 : 64"
      tile_n: "async_mma && head_size <= 64 ? 128 : (gpu_has_cp_async ? 64 : 32)"
      # K and V; in one pass also dS twice, and the panels through which the gradients leave.
      fixed_shared: 2 * tile_m * row_bytes + async_mma * (2 * tile_m * tile_n * operand_bytes + 16384) + 2048
      stage_bytes: 2 * tile_n * row_bytes
      most_stages: 2
      # dK, dV, the scores and their gradients.
      accumulator_columns: 2 * (head_size + tile_n)
      tmem_columns: accumulator_columns
      accumulator_registers: accumulator_columns / 2
      tiles: batch * heads * ceil(length / tile_m)

  # Attention with one query a sequence. The query heads that share a key head are the rows of its products.
  - when: known(cached_keys)
    let:
      group: heads / kv_heads
      latent: kv_heads == 1 && head_size == 576
      value_size: "latent ? 512 : head_size"
      token_values: "latent ? head_size : 2 * head_size"
      flops: 2 * batch * heads * cached_keys * (head_size + value_size)
      # The queries of a prompt share one cache, which DRAM serves once.
      keys_read: "prefill && known(length) ? min(length, batch * cached_keys) : batch * cached_keys"
      traffic: kv_heads * keys_read * token_values * bytes + batch * heads * head_size * input_bytes
      row_bytes: head_size * packed_bytes
      # From 4 heads on, the multiplies and conversions keep the CUDA cores from matching the speed of memory.
      matrix: mma_tflops > 0 && group >= 4
      # The asynchronous instructions have at least 64 rows.
      wgmma_fits: wgmma_fits && group > 32
      tcgen05_fits: tcgen05_fits && group > 32
      async_mma: wgmma_fits || tcgen05_fits
      tile_m: "async_mma ? 64 : 16"
      block_heads: "matrix ? min(group, tile_m) : group"
      fixed_shared: tile_m * head_size * operand_bytes + 2048
      token_bytes: token_values * operand_bytes
      tile_n: clamp(16 * floor((gpu_max_shared_bytes_per_block - fixed_shared) / (2 * token_bytes) / 16), 16, 64)
      stage_bytes: tile_n * token_bytes
      most_stages: 3
      # A wide output is split by columns, over two warpgroups or over four warps.
      accumulator_registers: "tile_n / 2 + value_size / (value_size <= 256 ? 2 : (async_mma ? 4 : 8))"
      accumulator_columns: value_size / 2 + tile_n
      tmem_columns: accumulator_columns
      tiles: batch * kv_heads * ceil(group / block_heads)

  # A matrix product, and its tiling.
  - when: known(k)
    let:
      flops: 2 * groups * m * n * k
      result_size: [result_bytes, "max(input_bytes, 2)"]
      result_row_bytes: n * result_size
      output_bytes: groups * m * result_row_bytes
      traffic: groups * (m * input_bytes + n * bytes) * k + output_bytes
      thin_side: min(m, n)
      matrix: mma_tflops > 0 && min(m, n, k) > 4
      # A thin side goes on the instruction's N, which comes in steps of 8 or 16, and not on its M of 64 or 128.
      # Weights that are widened in registers must be the A operand, which alone may come from there.
      swapped: m < 128 && m < n || mixed && async_mma
      long_side: "swapped ? n : m"
      short_side: "swapped ? m : n"
      tile_m: 128
      pairs_fit: long_side >= 256 && short_side >= 128 && m >= 256
      wide: async_mma && short_side >= 256 && groups * ceil(long_side / 128) * ceil(short_side / 256) >= 0.9 * gpu_sm_count
      tile_n: "wide ? 256 : min(128, 16 * ceil(short_side / 16))"
      tile_k: "(gpu_has_tma ? 128 : 64) / operand_bytes"
      k_steps: ceil(k / tile_k)
      row_bytes: k * packed_bytes
      packed_rows: "mixed ? (swapped ? tile_m : tile_n) : 0"
      stage_bytes: ((tile_m + tile_n - packed_rows) * operand_bytes + packed_rows * packed_bytes) * tile_k
      fixed_shared: "async_mma ? 32768 : 2048"
      accumulator_columns: tile_n
      tmem_columns: "scale_block > 0 && tile_n == 256 ? 512 : 2 * tile_n"
      accumulator_registers: 'tile_m * tile_n / 256 * (dtype == "f64" ? 2 : 1)'
      tiles: "groups * (thin_side > 4 ? ceil(long_side / tile_m) * ceil(short_side / tile_n) : ceil(max(m, n) / 8))"
      tile_fill: "matrix ? groups * m * n / (tiles * tile_m * tile_n) : 1"

  # The roofline, the waves and the pipeline.
  - let:
      peak_tflops: "matrix ? mma_tflops : core_tflops"
      intensity: flops / traffic
      ridge: 1000 * peak_tflops / gpu_dram_gbps
      memory_bound: intensity < ridge
      memory_us: traffic / gpu_dram_gbps / 1000
      compute_us: flops / peak_tflops / 1e6
      floor_us: max(memory_us, compute_us)
      exp_share: exp_us / compute_us
      tensor_gain: max(memory_us, flops / core_tflops / 1e6) / floor_us
      waves: ceil(tiles / gpu_sm_count)
      wave_fill: tiles / (waves * gpu_sm_count)
      wave_gain: 1 / wave_fill
      last_wave: tiles - (waves - 1) * gpu_sm_count
      # An SM holds one block of an asynchronous design, and wants two of any other.
      # A slice of under 16 KiB would not repay its part in the merge.
      wanted_splits: "matrix && async_mma ? floor(gpu_sm_count / tiles) : ceil(2 * gpu_sm_count / tiles)"
      splits: max(1, min(wanted_splits, floor(traffic / tiles / 16384)))
      decoding: known(cached_keys)
      grid_share: grid_blocks / gpu_sm_count
      # Little's law, with about 600 ns to DRAM and back under load.
      bytes_in_flight: 600 * gpu_dram_gbps / gpu_sm_count
      vector_elements: floor(16 / min(bytes, operand_bytes))
      padded_row_bytes: 16 * ceil(row_bytes / 16)
      # Without TMA two blocks share an SM, so that one computes while the other waits at a barrier.
      shared_budget: "gpu_has_tma || known(k) == 0 ? gpu_max_shared_bytes_per_block : gpu_shared_bytes_per_sm / 2"
      stages: clamp(floor((shared_budget - fixed_shared) / stage_bytes), 1, most_stages)
      pipeline_bytes: stages * stage_bytes

  # Decisions that several surfaces depend on.
  - let:
      use_tcgen05: matrix && tcgen05_fits
      use_wgmma: matrix && wgmma_fits
      # A box of TMA is a run of rows, so single tokens and tiny pages are copied by the threads.
      scattered_keys: gathered_keys || page_size > 0 && page_size < 16
      use_tma: matrix && gpu_has_tma && scattered_keys == 0
      product: known(k)
      large_product: matrix && product && memory_bound == 0 && tiles >= 0.9 * gpu_sm_count
      use_2sm: use_tcgen05 && large_product && pairs_fit
      use_multicast: gpu_has_tma_multicast && async_mma && large_product && pairs_fit
      use_dsmem: >-
        gpu_has_dsmem && known(passes) && workload != "scan" && workload != "top-k" && row_bytes > 65536 &&
        row_bytes <= 8 * gpu_max_shared_bytes_per_block &&
        (tiles < gpu_sm_count || row_bytes > gpu_max_shared_bytes_per_block)
      use_stream_k: matrix && product && wave_fill < 0.8 && k_steps >= 8
      use_split: >-
        (matrix == 0 || decoding) && splits > 1 && known(points) == 0 && traffic / tiles >= 65536 &&
        use_dsmem == 0 && workload != "scan" && workload != "histogram"
      use_persistent: matrix && decoding == 0 && backward == 0 && (waves > 1 && gpu_has_tma || groups > 1)
      short_kernel: 'goal == "latency" || floor_us < (decoding || product && thin_side <= 16 ? 50 : 10)'

refusals:
  - when: bytes > input_bytes
    cause: the weights or the cache ({dtype}) are wider than the other operand ({input_dtype})
    next_step: give the wider type with --dtype, and the narrower with --weight-dtype
  - when: heads / kv_heads != floor(heads / kv_heads)
    cause: "{heads} query heads cannot share {kv_heads} key heads evenly"
    next_step: give batch x heads x kv_heads x length x head_size

# What one block of the design takes. A plan says so where one of these is exceeded.
budgets:
  - when: matrix || known(fixed_shared) && known(stages) == 0
    resource: shared memory
    unit: bytes
    used: [fixed_shared + pipeline_bytes, fixed_shared]
    limit: gpu_max_shared_bytes_per_block
  # Addresses, fragments and loop counters need about 24 more, and two consumer warpgroups get 240 each.
  - when: matrix && use_tcgen05 == 0
    resource: accumulators
    unit: registers a thread
    used: accumulator_registers
    limit: 216
  - {when: use_tcgen05, resource: tensor memory, unit: columns, used: tmem_columns, limit: 512}
