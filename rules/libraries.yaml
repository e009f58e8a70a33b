# How the kernels and frames of libraries are known, so that advice goes to their caller. Patterns are RE2's, and the
# first match of each list counts.
version: 1

# By demangled name, from which Nsight Compute may have cut the scopes. A kernel that matches none is the user's own.
libraries:
  NCCL: '^(void )?(nccl|msccl|nvshmem)|cross_device_reduce'
  DeepEP: 'deep_ep::|::(inter|intra)node(_ll)?::'
  PyTorch: '^(void |std::enable_if\S* .*)?(at|c10|at_cuda_detail|pytorch_flash)::|\bat::native::|c10::|^fmha_cutlass|softmax_warp_(for|back)ward|indexing_backward_kernel|(vectorized|unrolled)_elementwise_kernel<|distribution_elementwise_grid_stride_kernel<|cunn_SoftMax|CatArrayBatchedCopy|vectorized_layer_norm_kernel<|reduce_kernel<.*\bReduceOp<'
  Inductor: '^triton_(poi|red|per|tem|for|spl|unk)_'
  cuDNN: 'cudnn|xmma_(fprop|dgrad|wgrad)|implicit_convolve|nchwToNhwc|nhwcToNchw|(fprop|dgrad|wgrad)_(optimized|analytic)|^(void )?(dgrad|wgrad\w*)_engine|^(void )?(nhwc|nchw)AddPadding|^(void )?(tensorTransformGeneric|convertTensor_kernel|genericTranspose_kernel)<'
  cuBLAS: 'cublas|^nvjet_|^sm\d+_xmma|^(void )?cutlass::Kernel2?<cutlass_|^(ampere|volta|turing|maxwell|hopper|ada)_\w*gemm|^(void )?(magma_\w*gemm|gemv2[NT]_kernel|gemvNSP_kernel|gemmk1_kernel|gemmSN_)|internal::gemvx::|^sgemm_largek|^[sd]gemm_\d+x\d+x\d+_[NT]{2}'
  CuPy: '^(cupy|cupyx)_'
  XLA: '^((loop|input|gemm|copy|triton_softmax)_(\w+_)?fusion|fusion|wrapped_[a-z_]+|gemm_fusion_dot\w*|triton_gemm_dot)([_.]+\d+)*$|xla::|stream_executor::'
  CUB: '^(void )?((cub|thrust|cuda_cub)::|_kernel_agent<|Device(MergeSort|RadixSort|Scan|Reduce|Select|Compact|Histogram|Segmented)\w*Kernel<)'
  cuFFT: '^(void )?(regular|vector|composite|prime)_\w*fft\w*<|cufft'
  cuSPARSE: 'cusparse'
  cuSOLVER: 'cusolver'
  cuRAND: '^(void )?(gen_(sequenced|quasi|mt)\w*|generate_seed_pseudo)<'
  FlashAttention: '^void flash::|^void flash_(fwd|bwd)_'
  FlashInfer: 'flashinfer::'
  TensorRT-LLM: 'tensorrt_llm::|^bmm_\w+_t\d+x\d+x\d+'
  FBGEMM: 'fbgemm_gpu::|^(void )?split_embedding_'
  TensorFlow: '^(void )?(tensorflow|Eigen)::'

# What a library's kernel does: its role in the findings, how to show it, and its pattern. Where the pattern has a group,
# that is shown.
roles:
  - [communication, collective, 'nccl\w*?_?(AllReduce|AllGather|ReduceScatter|Broadcast|SendRecv|Reduce)|nccl|nvshmem|cross_device_reduce|deep_ep::|::(?:inter|intra)node(?:_ll)?::']
  - [layout, NCHW and NHWC conversion, 'nchwToNhwc|nhwcToNchw|tensorTransformGeneric|genericTranspose']
  - [padding, padding of channels, 'AddPadding']
  - [attention, fused attention, 'flash|fmha|sdpa']
  - [convolution, convolution, 'fprop|dgrad|wgrad|convolve|scudnn|winograd|conv2d|conv_depthwise|_conv_']
  - [product, matrix product, 'gemm|gemv|^nvjet_|splitKreduce|^triton_tem_|^bmm_']
  - [other, fused optimiser, 'Fused(?:Adam|Sgd|Adagrad|Optimizer)']
  - [foreach, update of many tensors, 'multi_tensor_apply_kernel']
  - [other, batch norm, 'batch_norm\w*channels_last|(?i:(?:bn|batchnorm)_\w*nhwc)|nhwc_batch_norm|batchnorm_\w*semiPersist']
  - [planar-norm, batch norm, 'batch_norm|bn_[fb]w_|batchnorm']
  - [other, log-softmax, 'LogSoftMax|softmax_warp_\w+<[^>]*\d, true']
  - [softmax, softmax, '(?i)softmax']
  - [row-fusion, fused softmax or norm, '^fusion(?:[_.]+\d+)*$']
  - [other, layer norm, '(?i)layer_?norm|GammaBeta|rms_norm']
  - [index-backward, backward of indexing, 'indexing_backward']
  - [select, selection by a mask, 'DeviceSelect|DeviceCompact|nonzero|write_indices|masked_select|getitem_mask|DeviceReduceSingleTile.*NonZero']
  - [index, indexing, 'index_elementwise|index_kernel|gather|scatter|indexSelect|indexFunc|cupy_take']
  - [concatenation, concatenation, 'CatArray|concatenate']
  - [cast, change of type, 'float16_copy_kernel|unrolled_elementwise_kernel<.*direct_copy|gpu_kernel_impl<.*direct_copy|^cupy_copy__(?:float16_float[36]|float32_float[16]|float64_float[13]|u?int\d+_float)']
  - [strided-copy, copy to another layout, 'direct_copy_kernel|^cupy_copy|transpose_(?:readWrite|kernel)|^wrapped_transpose']
  - [fill, fill, 'FillFunctor|^cupy_fill']
  - [reduction, reduction, 'reduce_kernel|DeviceReduce|^cupy_(?:cub_)?(sum|max|min|mean|var|prod|any|all)(?:_|$)|^input_\w*reduce_\w*fusion|^wrapped_reduce']
  - [other, sort, '(?i)sort|topk']
  - [other, scan, '(?i)scan|cumsum']
  - [other, fused operators, '^triton_(?:poi|red|per)_fused_?(\w{0,40})']
  - [elementwise, roll, 'roll_cuda_kernel']
  - [elementwise, GELU, 'elementwise_kernel.*Gelu']
  - [elementwise, ReLU or clamp, 'elementwise_kernel.*(?:clamp|threshold)_']
  - [elementwise, multiply, 'elementwise_kernel.*MulFunctor']
  - [elementwise, divide, 'elementwise_kernel.*DivFunctor']
  - [elementwise, abs, 'elementwise_kernel.*AbsFunctor']
  - [elementwise, elementwise operator, 'elementwise_kernel.*?(?:CUDAFunctor(?:OnSelf|OnOther)?_([a-z]+)|::(?:launch_)?((?:[a-fh-z]|g[a-oq-z])[a-z_0-9]*?)_(?:kernel|scalar)(?:_cuda|_impl)?[(<])']
  - [elementwise, elementwise operator, 'elementwise_kernel|fused_dropout|masked_scale|^cupy_([a-z]+(?:_[a-z]+)?)|^(?:loop|wrapped)_([a-z]+)|for_each|transform_kernel|ParallelForAgent']

# The user's own kernels that may only put data in another order, by name. Their code must also compute nothing.
rearranging: '(?i)transpos|permut|interleav|aos|soa|pack|layout|nchw|nhwc|planar|(row|col(umn)?)_?major'

# Python files that are not the user's. torch.profiler leaves out the folder that a package is installed in.
library_files: >-
  -packages/|^<|/lib/python\d|/torchinductor_|^(torch\w*|triton|transformers|accelerate|diffusers|timm|deepspeed|megatron|vllm|sglang|peft|lightning\w*|pytorch_lightning|numpy|scipy|pandas|PIL|jax|flax|optax|cupyx?|numba\w*|einops|tqdm|apex|flash_attn|flashinfer|xformers|importlib|multiprocessing|concurrent|asyncio|collections|logging|IPython|ipykernel|tornado|traitlets)/|^(threading|contextlib|runpy|functools|queue|typing|enum|copy|abc|inspect|os|random|warnings|weakref|selectors|subprocess)\.py$
# Machine code that libraries put into the user's own binary, by demangled name.
library_functions: '^$|^(void |\w+ )?(cuda[A-Z]|cu[A-Z]|cublas|cudnn|cufft|curand|cusparse|cusolver|nccl|_*(lib)?cudart|thrust::|cub::|std::|__gnu_cxx::|__device_stub|__wrapper__|_start$|__libc)'
# Functions that only pass a call on, and say nothing of it.
wrappers: '^(_\w*|forward|wrapper|wrapped|inner|decorate_context|fn|run|cache_miss|reraise\w*|<\w+>)$'

# The functions of Thrust and CUB that launch a kernel of this name.
algorithms:
  '\w*sort\w*|Device\w*Sort': 'Sort'
  'reduce_by_key|ReduceByKey': '(?i)reduce_?by_?key'
  'copy_if|remove\w*|unique\w*|\w*partition\w*|Device(Select|Partition)': 'Select|Compact|Unique'
  '\w*scan\w*|DeviceScan': 'Scan'
  '\w*reduce|count\w*|inner_product|\w+_element|\w+_of|find\w*|equal|Device\w*Reduce': '(?i)reduce'
  'device_vector': 'uninitialized_(fill|copy)'
  'transform\w*|for_each\w*|fill\w*|sequence|tabulate|generate\w*|copy\w*|gather|scatter|Device\w+': '.'

# By "FILE:FUNCTION" of a library's frame, or by "line:TEXT" of the user's own, for functions that have no frame.
activities:
  compiling: '_dynamo/convert_frame|_inductor/compile_fx|^:(_compile\.compile_inner|entire_frame_compile)|triton/compiler/compiler.py:compile|autotuner.py:_bench|triton_heuristics.py:(bench|autotune)|jax/_src/(compiler|interpreters/mlir)\.py|pxla.py:(compile|lower_)|partial_eval.py:trace_to_jaxpr(_dynamic)?$|numba\w*/.*(compiler\w*\.py|dispatcher.py:_?compile)|cupy/cuda/compiler|cupyx/jit/_compile'
  loading: 'torch/utils/data/|^:enumerate\(DataLoader\)'
  collecting: '^:gc\.collect'
  communicating: '^:(P?MPI_|gloo:)|^line:[^#]*\b(MPI_[A-Z][a-z]\w*|(?i:comm\w*\.(send\w*|recv|barrier|bcast|all\w+|reduce|gather\w*|scatter\w*)))\s*\(|distributed_c10d\.py:(all_\w+|barrier|broadcast\w*|reduce\w*|gather\w*|scatter\w*|send\w*|recv\w*)$'
  differentiating: 'torch/autograd/\w+\.py:(backward|grad)$'
  optimising: 'torch/optim/\w+\.py:_(single|multi)_tensor|^:Optimizer\.step'
  # A library's loop around a model. A graph takes in the model, and leaves the loop's own operators as they are.
  steering: '(^|/)(transformers/generation|diffusers/(pipelines|schedulers))/'
  modelling: '(^|/)(transformers|diffusers)/models/'
  joining: 'cupy/_manipulation/(join|add_remove)\.py'
  zeroing: 'optimizer.py:zero_grad|module.py:zero_grad|^:Optimizer\.zero_grad'
  emptying: ':(empty_cache|free_all_blocks)$|^line:[^#]*\.free_all_blocks\('

frameworks:
  jax: '(^|/)jax/'
  numba: '(^|/)numba(_cuda)?/'
  cupy: '(^|/)cupyx?/'
  torch: '(^|/)(torch|triton)/'
