# What the caller of a library's kernels can change. Most programs have a little of each of these, so a warning needs
# 1.2x on the whole step.
version: 1
rules:
  - id: unfused-attention
    category: unfused-ops
    scope: program
    evidence: measured
    each: cause
    when: cause == "unfused-attention" && gain >= 1.05
    warn_when: gain >= 1.15
    speedup: gain
    message: attention runs as separate products and a softmax, which pass the whole score matrix through memory
    seen: "{count} kernels and copies between the products take {share:%} of the step"
    change:
      - {when: framework == "jax", text: "use fused attention: jax.nn.dot_product_attention(implementation='cudnn')"}
      - when: framework == "torch"
        text: >-
          call F.scaled_dot_product_attention(q, k, v) in fp16 or bf16, with is_causal=True in place of a causal mask; in
          transformers, pass attn_implementation="sdpa"
      - call a fused attention kernel, such as cuDNN's or FlashAttention
    page: unfused-ops
    experiment: attention

  - id: unfused-optimizer
    category: unfused-ops
    scope: program
    evidence: measured
    each: cause
    when: cause == "unfused-optimizer" && gain >= 1.05
    warn_when: gain >= 1.15
    speedup: gain
    message: the optimiser updates the parameters in {count} kernels, with a pass over memory for each operator
    seen: the update takes {share:%} of the step
    change: pass fused=True to the optimiser (Adam, AdamW, SGD or Adagrad); for another, use foreach=True and torch.compile its step
    page: unfused-ops
    experiment: redundant-traffic

  - id: unfused-operators
    category: unfused-ops
    scope: program
    evidence: measured
    each: cause
    when: cause == "unfused-operators" && gain >= 1.05
    warn_when: gain >= 1.25
    speedup: gain
    message: chains of up to {longest_chain} elementwise operators each read and write whole tensors
    seen: "{count} such kernels take {share:%} of the step"
    change:
      - when: framework == "torch"
        text: >-
          fuse them into one kernel with torch.compile on this function, or call the fused operator where there is one
          (F.gelu, F.layer_norm, F.rms_norm, F.softmax, F.cross_entropy, torch.cdist)
      - {when: framework == "jax", text: "put the function under jax.jit, which fuses these operators into one kernel"}
      - {when: framework == "cupy", text: "fuse them into one kernel with @cupy.fuse, or write a cupy.ElementwiseKernel"}
      - fuse them into one kernel; with Thrust, combine the functors, or use transform_reduce and transform iterators
    page: unfused-ops
    experiment: redundant-traffic

  - id: unfused-kernels
    category: unfused-ops
    scope: program
    evidence: measured
    each: cause
    when: cause == "unfused-kernels" && gain >= 1.1
    warn_when: gain >= 1.3
    speedup: gain
    message: "{longest_chain} elementwise kernels run in a row on the same grid, each with its own pass over memory"
    seen: they take {share:%} of the step
    change: fuse them into one kernel, so that the values between them stay in registers
    page: unfused-ops
    experiment: redundant-traffic

  - id: unaligned-product
    category: misaligned-shape
    scope: program
    evidence: measured
    each: cause
    when: cause == "unaligned-product" && gain >= 1.05
    warn_when: gain >= 1.15
    speedup: gain
    message:
      - "a size in {sizes} is no multiple of 16 bytes, so the library falls back on slow, unaligned kernels"
      - a size of this product is no multiple of 16 bytes, so the library falls back on slow, unaligned kernels
    seen: "{count} such kernels take {share:%} of the step"
    change: >-
      pad the odd dimension (the vocabulary, hidden width, channels or leading dimension) to a multiple of 8, or better 64,
      and slice or mask the extra outputs
    page: misaligned-shape
    experiment: pitched-rows

  - id: fp32-product
    category: no-tensor-cores
    scope: program
    evidence: measured
    each: cause
    when: cause == "fp32-product" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: matrix products run in plain FP32, and leave the tensor cores idle
    seen: "{count} of them take {share:%} of the step"
    change:
      - {when: gpu_cc < 80, text: "use fp16 inputs (autocast, in PyTorch), since this GPU has no TF32; results keep about three digits"}
      - when: framework == "torch"
        text: >-
          allow TF32 with torch.set_float32_matmul_precision("high") (and torch.backends.cudnn.allow_tf32), or run under
          torch.autocast with bfloat16; TF32 rounds the inputs to about three digits
      - when: framework == "jax"
        text: allow TF32 with jax.default_matmul_precision("tensorfloat32"), or use bfloat16; TF32 rounds the inputs to about three digits
      - {when: framework == "cupy", text: "allow TF32 with CUPY_TF32=1, or use float16; TF32 rounds the inputs to about three digits"}
      - >-
        allow TF32 with cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH), or use cublasGemmEx on fp16 or bf16; TF32
        rounds the inputs to about three digits
    page: no-tensor-cores
    experiment: gemm-tf32

  - id: fp32-attention
    category: no-tensor-cores
    scope: program
    evidence: measured
    each: cause
    when: cause == "fp32-attention" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: attention gets FP32 inputs, which the fast kernels for tensor cores do not take
    seen: it takes {share:%} of the step
    change: pass q, k and v as bf16 or fp16, or run under torch.autocast; results keep two or three digits
    page: unfused-ops#attention-falls-back
    experiment: attention

  - id: double-tensors
    category: fp64-leak
    scope: program
    evidence: measured
    each: cause
    when: cause == "double-tensors" && gain >= 1.1
    # Scientific code means its doubles. In PyTorch they mostly come from NumPy by accident.
    warn_when: gain >= 1.3 && framework == "torch"
    speedup: gain
    message: these operators run in float64, which is NumPy's default
    seen: "{count} such kernels take {share:%} of the step"
    change: if seven digits are enough, convert the data to float32 where it is made, with .float() or dtype=float32
    page: fp64-leak
    experiment: fp64-leak

  - id: channels-first
    category: layout-conversion
    scope: program
    evidence: measured
    each: cause
    when: cause == "channels-first" && gain >= 1.05
    warn_when: gain >= 1.15
    speedup: gain
    message: the images are NCHW, so cuDNN converts them to NHWC and back around each convolution
    seen: the conversions, with any batch norms in that layout, take {share:%} of the step
    change:
      - when: framework == "torch"
        text: put the model and its inputs in channels_last, with .to(memory_format=torch.channels_last), and avoid .contiguous() between layers
      - keep the tensors and filters in NHWC (channels last) throughout
    page: layout-conversion
    experiment: layout-conversion

  - id: layout-copies
    category: layout-conversion
    scope: program
    evidence: measured
    each: cause
    when: cause == "layout-copies" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: tensors are copied only to change their layout
    seen: "{count} such copies take {share:%} of the step"
    change: >-
      remove the .contiguous(), or the reshape after a permute or transpose, and keep the data in one layout: products take
      transposed views, a constant can be transposed once, images can stay channels_last, and broadcasting (or enable_gqa)
      needs no repeat()
    page: layout-conversion
    experiment: layout-conversion

  - id: layout-kernels
    category: layout-conversion
    scope: program
    evidence: measured
    each: cause
    when: cause == "layout-kernels" && gain >= 1.1 && has_step
    warn_when: gain >= 1.3
    speedup: gain
    message: "{heaviest_kernel} runs in every step, and only puts the data in another order"
    seen: "{count} such launches take {share:%} of the step"
    change: >-
      keep the data in one layout for the whole loop, and convert it once before and once after; or remove the transpose
      by letting the kernel beside it read or write that order, as cuBLAS does with CUBLAS_OP_T
    page: layout-conversion
    experiment: layout-conversion

  - id: type-conversions
    category: redundant-traffic
    scope: program
    evidence: measured
    each: cause
    when: cause == "type-conversions" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: tensors are copied only to change their type
    seen: "{count} such casts take {share:%} of the step"
    change: convert weights and constants once, before the loop, and keep one dtype through the step; torch.compile fuses the casts that remain
    page: layout-conversion
    experiment: layout-conversion

  - id: growing-concatenation
    category: redundant-traffic
    scope: program
    evidence: measured
    each: cause
    when: cause == "growing-concatenation" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: concatenation copies all that it joins, old and new, each time
    seen: "{count} concatenations take {share:%} of the step"
    change: >-
      preallocate the whole buffer once (a static cache) and write each new piece into its slice in place, or collect
      the pieces in a list and concatenate once
    page: unfused-ops
    experiment: growing-buffer

  - id: rolled-buffer
    category: redundant-traffic
    scope: program
    evidence: measured
    each: cause
    when: cause == "rolled-buffer" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: roll copies the whole buffer to make room for a new piece
    seen: "{count} such copies take {share:%} of the step"
    change: keep it as a ring buffer, and write each new piece in place at an index that wraps around
    page: unfused-ops
    experiment: growing-buffer

  - id: device-copies
    category: redundant-traffic
    scope: program
    evidence: measured
    each: cause
    when: cause == "device-copies" && gain >= 1.05
    warn_when: gain >= 1.2 && gain < 20  # A step that is all copying is meant to copy.
    speedup: gain
    message: data is copied from one buffer on the GPU to another
    seen: "{count} such copies take {share:%} of the step"
    change:
      - when: framework == "jax"
        text: donate the updated array with jax.jit(donate_argnums=...), so that XLA writes it in place and makes no copy
      - swap the two buffers' pointers in place of the copy, or remove the clone() or copy() and write the result in place
    page: unfused-ops
    experiment: copy-back

  - id: zeroed-gradients
    category: redundant-traffic
    scope: program
    evidence: measured
    each: cause
    when: cause == "zeroed-gradients" && gain >= 1.02
    warn_when: gain >= 1.15
    speedup: gain
    message: the gradients are filled with zeros, only to be added to
    seen: "{count} fills take {share:%} of the step"
    change: call zero_grad(set_to_none=True)
    page: unfused-ops
    experiment: zeroed-sums

  - id: large-fills
    category: redundant-traffic
    scope: program
    evidence: measured
    severity: note  # Sums need their zeros, and benchmarks fill a buffer to empty the cache.
    each: cause
    when: cause == "large-fills" && gain >= 1.2 && gain < 20 && has_step
    speedup: gain
    message: clearing buffers takes {share:%} of the step
    seen: "{count} fills; whether their values are read was not checked"
    change: remove the memset, or use empty() in place of zeros(), if a kernel then writes every element; or clear only the part in use
    page: unfused-ops
    experiment: zeroed-sums

  - id: bias-before-norm
    category: redundant-traffic
    scope: program
    evidence: measured
    each: cause
    when: cause == "bias-before-norm" && gain >= 1.02
    warn_when: gain >= 1.15
    speedup: gain
    message: a convolution adds a bias that the batch norm after it takes away again
    seen: "{count} such additions take {share:%} of the step"
    change: make these convolutions with bias=False
    page: unfused-ops
    experiment: cancelled-bias

  - id: slow-index-backward
    category: hot-spot
    scope: program
    evidence: measured
    each: cause
    when: cause == "slow-index-backward" && gain >= 1.05
    warn_when: gain >= 1.2
    speedup: gain
    message: the backward pass of x[indices] adds up repeated indices one after another
    seen: it takes {share:%} of the step
    change: use torch.index_select, torch.gather or F.embedding, whose backward passes work in parallel
    page: unfused-ops
    experiment: repeated-indices
