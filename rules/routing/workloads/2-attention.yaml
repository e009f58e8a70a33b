# Attention, with many queries a sequence and with one. model.yaml works out any form that defines `cached_keys`.
version: 1
workloads:
  - id: attention
    names: [fmha, flash-attention, prefill, mha]
    page: attention
    dtype: &sixteen-bit [{when: gpu_has_mma_bf16, text: bf16}, f16]
    example: 2x16x4096x128
    settings: {causal: 0}
    shapes:
      - {axes: [batch, heads, length, head_size], let: {kv_heads: heads, queries: length}}
      - {axes: [batch, heads, kv_heads, length, head_size], let: {queries: length, group: heads / kv_heads}}
    assumes:
      - {when: causal, text: "this is the forward pass, and the causal mask halves its work"}
      - {when: causal == 0, text: "this is the forward pass with no mask; --set causal=1 halves its work"}
    configuration:
      - when: matrix
        text: >-
          a block keeps {query_tiles} tile(s) of {tile_m} queries, and walks the keys {tile_n} at a time through
          {stages} stage(s), with {matrix_instruction} and an online softmax
      - {when: matrix == 0, text: "a block for every {tile_m} queries, with an online softmax on the CUDA cores"}
    waste:
      - when: matrix && memory_bound == 0
        text: >-
          softmax between the two products; its exponentials alone take {exp_share:%} of the MMA time unless they
          overlap it
      - a score matrix written to memory and read back, and tiles that are mostly padding
    experiment: [{when: gpu_has_mma_k16, text: attention}, "{gemm_experiment}"]
    risks:
      - {when: causal, text: "the mask makes tiles uneven; skip the masked tiles and start the longest first"}
      - a row that is wholly masked has a maximum of -inf, and exp(-inf - -inf) is NaN
    fallback: &attention-library
      - {when: gpu_branch == "sm100", text: "cuDNN's fused attention, or FlashAttention-4"}
      - {when: gpu_branch == "sm90", text: "FlashAttention-3, or cuDNN's fused attention"}
      - {when: gpu_has_mma_k16, text: "FlashAttention-2, or cuDNN's fused attention"}
      - the memory-efficient backend of PyTorch's scaled_dot_product_attention
    read_next: fused-attention

  - id: attention-backward
    names: [flash-attention-backward, fmha-backward]
    page: attention-backward
    dtype: *sixteen-bit
    example: 2x16x4096x128
    settings: {causal: 0}
    shapes:
      - {axes: [batch, heads, length, head_size], let: {kv_heads: heads, backward: 1}}
      - {axes: [batch, heads, kv_heads, length, head_size], let: {backward: 1}}
    assumes:
      - the forward pass has kept its output and the logarithm of each row's sum, so the weights are computed again
      - {when: causal == 0, text: "there is no mask; --set causal=1 halves the work"}
    configuration:
      - when: matrix
        text: >-
          a block keeps {tile_m} keys with their dK and dV, and walks the queries {tile_n} at a time through
          {stages} stage(s), with {matrix_instruction}
      - {when: matrix == 0, text: "a block for every {tile_m} keys, which sums their dK and dV on the CUDA cores"}
      - {when: async_mma, text: "each step's share of dQ is added to FP32 sums in global memory"}
      - {when: async_mma == 0, text: "a second kernel keeps the queries and sums dQ, so two products are done twice"}
    waste: products that are computed twice, and the exponentials and the traffic of dQ between the products
    experiment: [{when: gpu_has_mma_k16, text: attention-backward}, "{gemm_experiment}"]
    risks:
      - {when: async_mma, text: "dQ is added in any order, so its last bits differ from run to run"}
      - {when: kv_heads != heads, text: dK and dV must be summed over the query heads that share a key head}
      - two accumulators and two tiles of scores are live at once, so check for spills
    fallback: *attention-library

  - id: decode
    names: [decoding, kv-cache, paged-attention, paged-decode, gqa, flash-decoding]
    page: decode-attention
    kind: [{when: latent, text: mla}, decode]
    has_weights: true
    dtype: *sixteen-bit
    example: 32x32x8x4096x128
    settings: &paging {page_size: 0}
    shapes:
      - {axes: [batch, heads, kv_heads, length, head_size], let: {cached_keys: length}}
      # One key head of 576 values is DeepSeek's latent cache, which 128 query heads share.
      - axes: [batch, kv_heads, length, head_size]
        let: {heads: "kv_heads == 1 && head_size == 576 ? 128 : kv_heads", heads_assumed: 1, cached_keys: length}
      - {axes: [m, n, k], is: gemv}
    assumes: &decoding-assumes
      - when: heads_assumed
        text: >-
          the shape names no query heads, so {heads} are assumed; give batch x heads x kv_heads x length x head_size
      - {when: latent, text: "a token's 576 cached values are the key of all heads, and the first 512 their value too"}
      - {when: gathered_keys, text: "each sequence attends to {cached_keys} selected tokens; selecting is not counted"}
      - {when: prefill, text: "the batch is the {batch} queries of one prompt, which all select from its one cache"}
      - {when: page_size > 0, text: "the cache is in pages of {page_size} token(s), found through a table"}
    configuration: &decoding-design
      - when: matrix
        text: >-
          a block takes {block_heads} query heads that share a key head as the rows of {matrix_instruction}, and walks
          the cache {tile_n} tokens at a time through {stages} stage(s)
      - when: matrix == 0
        text: a block of 4 warps takes a key head with its {group} query head(s), and reads the cache 16 bytes a lane
      - {when: use_split, text: "each sequence is cut into {splits} slices, and a second kernel merges them"}
    waste: &decoding-waste
      - {when: memory_bound == 0, text: "softmax and unpacking that the two products do not overlap"}
      - too few blocks to keep enough loads in flight, and a launch gap after each short kernel
    experiment: [{when: latent && gpu_cc == 90, text: sparse-mla}, grid-underfill]
    risks: &decoding-risks
      - query heads that share a key head must share one read of its cache, or the traffic multiplies by their number
      - a cache that fits in the {gpu_l2_bytes:bytes} of L2 is timed too kindly; a real model evicts it between layers
    fallback: &decoding-library
      - {when: latent && async_mma, text: "FlashMLA, or FlashInfer's MLA kernels"}
      - the decode kernels of FlashInfer or cuDNN, inside a CUDA graph

  - id: mla
    names: [mla-decode, flashmla, latent-attention]
    page: mla
    has_weights: true
    dtype: *sixteen-bit
    example: 64x128x8192
    settings: *paging
    shapes: [{axes: [batch, heads, length], let: {kv_heads: 1, head_size: 576, cached_keys: length}}]
    assumes: *decoding-assumes
    configuration: *decoding-design
    waste: *decoding-waste
    experiment: [{when: gpu_cc == 90, text: sparse-mla}, grid-underfill]
    risks: *decoding-risks
    fallback: *decoding-library

  - id: sparse-mla
    names: [sparse-attention, dsa]
    page: mla
    has_weights: true
    dtype: *sixteen-bit
    example: 8x128x65536
    settings: {top_k: 2048, prefill: 0}
    shapes:
      - axes: [batch, heads, length]
        let: {kv_heads: 1, head_size: 576, cached_keys: "min(length, max(top_k, 1))", gathered_keys: 1}
      - {axes: [batch, heads, selected_keys, head_size], let: {kv_heads: 1, cached_keys: selected_keys, gathered_keys: 1}}
    assumes: *decoding-assumes
    configuration: *decoding-design
    waste: *decoding-waste
    experiment:
      - {when: gpu_cc == 90 && prefill, text: sparse-mla-prefill}
      - {when: gpu_cc == 90, text: sparse-mla}
      - grid-underfill
    risks: the indexer and the selection can take longer than the attention, so time the whole step
    fallback: [{when: latent && async_mma, text: FlashMLA's sparse kernels}, dense decoding over the gathered tokens]
    read_next: sparse-mla
