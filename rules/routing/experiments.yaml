# How a plan's shape reaches an experiment, whose axes may differ. Each takes the first entry whose sizes are all known.
# One with no such entry takes the plan's sizes by the names of its axes, if it is for the plan's workload, and
# otherwise runs at its own default size.
version: 1
shapes:
  - experiments: [gemm-bf16, gemm-tf32, gemm-fp8, tcgen05-gemm, block-scale-gemm, grouped-gemm, stream-k,
                  fused-epilogue, no-tensor-cores, cute-gemm]
    sizes: [groups * m, n, k]
  - {experiments: nvfp4-gemv, sizes: ["max(m, n)", k, groups]}
  - {experiments: reduction, sizes: ["max(m, n)", k]}
  - {experiments: [attention, attention-backward], sizes: [batch, heads, length, head_size]}
  - {experiments: [sparse-mla, sparse-mla-prefill], sizes: [batch, heads, length]}
  - {experiments: [reduction, grid-underfill, transpose], sizes: [rows, columns]}
  - {experiments: moe-routing, sizes: [tokens, experts]}
  - {experiments: stencil, sizes: [columns, rows, planes]}
  - {experiments: stencil, sizes: [columns, rows, 1]}
  - {experiments: [narrow-access, aos-to-soa], sizes: [points]}
# The plan's names for the axes and parameters that experiments call otherwise.
facts: {k: top_k, experts: groups, query_heads: heads, fp8: fp8_result}

# Reasons why no experiment can start a plan, and remarks on any that does.
unless:
  - {when: mixed && kind != "w4a16" && latent == 0, text: its operands have one type}
note:
  - {when: gpu_cc < 75, text: "it has been compiled only for 7.5 and later, and this GPU needs CUDA 12"}
  - {when: known(result_dtype) && fp8_result == 0, text: its result has the experiment's own type}

# The first entry that holds for an experiment says when it cannot start a plan, and how it differs from one. A `design`
# is a file of kernels/starter/designs with just one kernel. The `constants` go into the project's config.h.
starters:
  - experiments: [aos-to-soa, redundant-traffic, grid-underfill]
    unless: it shows one technique, and not a whole kernel

  - experiments: stream-k
    when: &shares-wide-tiles use_stream_k && use_wgmma && tile_n == 256 && dtype == "bf16"
    unless: &unaligned
      - when: padded_row_bytes != row_bytes || 16 * ceil(result_row_bytes / 16) != result_row_bytes
        text: it needs rows that are multiples of 16 bytes long, so pad N and K
      - {when: "max(groups * m, n, k) > 1048576", text: its sizes end at 1048576}
    kernels: stream-k
  - {experiments: stream-k, unless: it is for a thin last wave of 128x256 tiles}
  - {experiments: gemm-bf16, when: *shares-wide-tiles, unless: it deals out whole tiles}
  - experiments: [gemm-bf16, gemm-tf32, gemm-fp8]
    when: use_wgmma
    unless: *unaligned
    design: gemm-wgmma.cu
    constants: &hopper-tile {kTileN: "swapped ? 128 : max(tile_n, 128)", kStages: stages, kCluster: "use_multicast ? 2 : 1"}
    note:
      - &unswapped {when: swapped || tile_n < 128, text: "its tiles are at least 128x128, with the operands not swapped"}
      - &whole-tiles {when: use_stream_k, text: "it deals out whole tiles, and the stream-k experiment shows how to share them"}
  - {experiments: gemm-tf32, when: matrix == 0, design: gemm-cuda-cores.cu}
  - experiments: gemm-fp8
    when: use_tcgen05
    unless: it uses mma.sync, which this GPU emulates for FP8; see the block-scaled variant of tcgen05-gemm
  - experiments: [gemm-bf16, gemm-tf32, gemm-fp8]
    when: gpu_has_cp_async
    unless: *unaligned
    design: gemm-mma-sync.cu
    constants: {kStages: 3}
    note:
      - {when: gpu_has_tma == 0 || stages != 3, text: "it steps 128 bytes along K, in 3 stages"}
      - *unswapped
      - *whole-tiles
      - &older {when: gpu_has_tma, text: "it uses mma.sync and cp.async, which is the plan's fallback"}
  - {experiments: gemm-bf16, unless: it uses tensor cores only from compute capability 8.0 on}
  - experiments: no-tensor-cores
    unless:
      - {when: gpu_has_cp_async, text: it is for GPUs before compute capability 8.0}
      - when: 64 * floor(m / 64) != m || 64 * floor(n / 64) != n || 64 * floor(k / 64) != k
        text: its sizes are multiples of 64
    kernels: wmma
  - experiments: cute-gemm
    unless: *unaligned
    kernels: persistent
    note:
      - "its kernel is Python, so make also needs `pip install 'nvidia-cutlass-dsl==4.9.*'`"
      - its tiles are 128x256, in 4 stages and with no clusters
      - *whole-tiles
      - {when: gpu_cc != 90, text: "for this GPU it has been compiled but never run, so trust only its check"}
  - experiments: tcgen05-gemm
    unless: *unaligned
    design: gemm-tcgen05.cu
    constants: {kTileN: "swapped ? 128 : max(tile_n, 128)", kCluster: "use_2sm ? 2 : 1"}
    note: [*unswapped, *whole-tiles]
  - experiments: block-scale-gemm
    unless: [{when: 256 * floor(k / 256) != k || 8 * floor(n / 8) != n, text: "its K is a multiple of 256, and N of 8"}]
    kernels: block-scaled
  - experiments: grouped-gemm
    unless:
      - {when: groups > 512, text: it takes at most 512 groups}
      - {when: 8 * floor(k / 8) != k || 8 * floor(n / 8) != n, text: its N and K are multiples of 8}
    note:
      - its groups are uneven, with the plan's rows in all
      - {when: gpu_cc == 90 && (swapped || tile_n != 256), text: "its tiles are 128x256, with the operands not swapped"}
      - {when: gpu_cc != 90, text: on this GPU it is one launch of mma.sync for each group}
  - experiments: fused-epilogue
    when: use_wgmma
    unless: *unaligned
    constants: *hopper-tile
    note: [&bias-and-gelu its epilogue is a bias and a GELU, *unswapped, *whole-tiles]
  - {experiments: fused-epilogue, unless: *unaligned, note: [*bias-and-gelu, *unswapped, *whole-tiles, *older]}
  - experiments: nvfp4-gemv
    unless:
      - {when: thin_side > 1, text: it takes one vector}
      - {when: "32 * floor(k / 32) != k || 4 * floor(max(m, n) / 4) != max(m, n)", text: "it needs rows in fours, and K in 32s"}
  - experiments: w4a16
    unless:
      - {when: m > 16, text: it takes at most 16 rows}
      - {when: 128 * floor(k / 128) != k, text: its K is a multiple of 128}
    note: it feeds mma.sync from weights that are packed ahead, with a scale for every 128

  - experiments: attention
    when: starter_dtype == "fp8"
    unless:
      - {when: gpu_cc != 90, text: its FP8 form is for Hopper}
      - {when: head_size != 128, text: in FP8 its head size is 128}
      - {when: kv_heads != heads, text: in FP8 each of its query heads has a key head of its own}
      - &all-heads {when: batch * heads >= 65536, text: it takes fewer than 65536 heads in all}
    design: attention-fp8.cu
    note: "it takes 128 queries and 128 keys at a time, with a scale for each tensor and BF16 results"
  - experiments: attention
    when: kv_heads != heads
    unless: &head-sizes
      - {when: head_size != 64 && head_size != 128 && head_size != 256, text: "its head size is 64, 128 or 256"}
      - *all-heads
    design: attention-general.cu
    constants: {kHeadSize: head_size}
    note:
      - "it also reads a length and an ALiBi slope for each head, and chooses its own tiles"
      - &off-hopper {when: gpu_has_tma && gpu_cc != 90, text: "it uses mma.sync and cp.async, which is the plan's fallback"}
  - experiments: attention
    when: use_wgmma
    unless: *head-sizes
    design: attention-wgmma.cu
    constants: {kHeadSize: head_size, kKeys: tile_n, kConsumers: consumers}
  - experiments: attention
    unless: *head-sizes
    design: attention-mma-sync.cu
    constants: {kHeadSize: head_size}
    note: [its blocks keep 64 queries, *older]
  - experiments: attention-backward
    unless:
      - {when: head_size != 64 && head_size != 128, text: its head size is 64 or 128}
      - {when: kv_heads != heads, text: each of its query heads has a key head of its own}
      - {when: length < 2, text: it needs two keys}
      - *all-heads
    note: [it also reads the forward pass's output and the logarithms of its row sums, *off-hopper]
  - experiments: paged-decode
    unless: [{when: head_size != 128, text: its head size is 128}]
    note:
      - {when: page_size != 16, text: its pages have 16 tokens}
      - {when: use_split, text: it chooses its own number of slices}
  - experiments: sparse-mla
    when: gathered_keys == 0
    unless: &latent-sizes
      - {when: prefill, text: it decodes}
      - &latent-heads {when: heads != 64 && heads != 128, text: it takes 64 or 128 heads}
      - {when: batch > 1024 || length > 262144, text: it takes at most 1024 sequences of 262144 tokens}
      - &selected {when: top_k != 2048, text: it selects 2048 tokens}
    kernels: dense
    note: &latent-cache its cache is FP8 with a BF16 position part, 656 bytes a token
  - {experiments: sparse-mla, unless: *latent-sizes, kernels: [loads-ahead, sparse], note: *latent-cache}
  - experiments: sparse-mla-prefill
    unless:
      - {when: prefill == 0, text: "it is for a prompt, which --set prefill=1 plans"}
      - *latent-heads
      - *selected
      - {when: "batch > min(length, 65535) || length > 1048576", text: its queries are at most 65535 of 1048576 tokens}

  - {experiments: reduction, note: [{when: row_threads <= 32, text: "it gives each row a whole block, so short rows waste it"}]}
  - {experiments: rmsnorm, note: "it is RMSNorm; LayerNorm adds the mean and a bias"}
  - {experiments: histogram, unless: [{when: bins != 256, text: it has 256 bins}]}
  - {experiments: top-k, unless: [{when: "top_k < 1 || top_k > min(2048, columns)", text: it finds 1 to 2048 of a row's values}]}
  - {experiments: moe-routing, unless: [{when: experts < 8 || experts > 512, text: it takes 8 to 512 experts}], note: "it chooses 8 experts a token and counts them, and moves no tokens"}
  - {experiments: narrow-access, unless: [{when: 16 * floor(points * bytes / 16) != points * bytes, text: its data is a multiple of 16 bytes}], note: it negates each element}
  - {experiments: transpose, unless: [{when: known(batch), text: it takes one matrix}]}
  - {experiments: stencil, unless: [{when: "max(rows, columns) > 32768", text: its sides end at 32768}], note: "it is a seven-point stencil in three dimensions, of radius 1"}
