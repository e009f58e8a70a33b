# How work is handed to warps and SMs, and how kernels follow one another.
version: 1
layer: scheduler
surfaces:
  - id: warp-specialization
    uses: [{when: use_tcgen05 == 0, text: setmaxnreg}]
    unless:
      - when: gpu_has_tma == 0
        text: without TMA every warp must help to load, and registers cannot move between warps
      - when: matrix == 0 || decoding && async_mma == 0
        text: there is no long computation for a loading warp to run ahead of
    why: the loads run ahead on their own, so the warps that multiply never stop to issue them
    code_shape:
      - when: backward && async_mma
        text: one producer loads Q and dO, and two warpgroups compute P and dS for 64 keys each, and pool dS for dQ
      - when: use_tcgen05 && product == 0
        text: >-
          one warp loads, one issues the MMAs, a softmax warpgroup serves each of the {query_tiles} query tile(s), and a
          correction warpgroup rescales the outputs in tensor memory
      - when: decoding
        text: one warpgroup loads and widens the cached tokens, and two consumers each keep half of the output's columns
      - when: use_tcgen05
        text: one warp issues TMA, one issues the MMAs, and four or more run the epilogue, joined by mbarriers
      - when: workload == "attention"
        text: one producer warpgroup, and {consumers} consumers that take turns, so one's softmax runs under the other's MMAs
      - when: workload == "epilogue"
        text: >-
          one producer warpgroup, and two consumers on different tiles, so one's epilogue runs under the other's MMAs
      - one producer warpgroup, cut to 40 registers by setmaxnreg, feeds two consumers with 232 each, in 384 threads
    contracts:
      - the roles split once, at the top, and no __syncthreads() lies inside a role
      - when: use_tcgen05 == 0
        text: __launch_bounds__(384, 1) has both arguments, or ptxas ignores setmaxnreg
      - each barrier's phase flips when the ring wraps, and carries over from tile to tile
    fallback: one elected thread of a computing warp issues the loads, a stage or two ahead
    risks: a wrong arrival count or phase hangs the kernel with no message
    experiment: [{when: use_tcgen05, text: tcgen05-gemm}, {when: use_wgmma == 0, text: tma}]

  - id: clusters
    needs: clusters
    unless:
      - when: gpu_branch == "sm120" && use_dsmem == 0
        text: with no hardware multicast on this GPU, a cluster would only constrain the scheduling
      - when: use_2sm + use_multicast + use_dsmem == 0
        text: no two blocks share a tile or a result, so a cluster would only constrain the scheduling
    why: blocks can share data only if they are resident together
    code_shape:
      - {when: use_dsmem, text: "launch one cluster of 2 to 8 blocks for each row"}
      - launch clusters of two blocks, on tiles that share an operand
    contracts:
      - the cluster size divides the grid
      - the cluster synchronises after its barriers are initialised, and before any block exits
    fallback: independent blocks
    risks: clusters of more than two can leave SMs unused; ask cudaOccupancyMaxActiveClusters
    experiment: [{when: use_dsmem, text: clusters}, {when: use_tcgen05, text: tcgen05-gemm}]

  - id: persistent
    unless:
      - {when: matrix == 0 || decoding || backward, text: "blocks have little set-up to save, and the hardware already balances them"}
      - {when: use_persistent == 0 && waves == 1, text: "no SM gets a second tile, so there is nothing to loop over"}
      - when: use_persistent == 0
        text: two resident blocks already overlap one's epilogue with the other's main loop
    why:
      - {when: groups > 1, text: "the tiles of all {groups} groups form one list, so only the last wave can be ragged"}
      - each SM has up to {waves} tiles, and can load the next while it finishes this one
    code_shape:
      - when: gpu_has_clc
        text: each block that runs loops over tiles, and gets the next from cluster launch control (below)
      - when: groups > 1
        text: "{gpu_sm_count} blocks stride over the tiles, and find each one's group in a prefix sum of tile counts"
      - when: product
        text: >-
          {gpu_sm_count} blocks loop over the {tiles} tiles, in patches whose operands fit in {gpu_l2_bytes:bytes} of L2
      - "{gpu_sm_count} blocks loop over the {tiles} query tiles, the longest first"
    contracts:
      - the grid comes from the SM count at run time, and no block waits for another
    fallback: one block for each tile
    win:
      - {when: groups > 1, text: "one launch replaces {groups}, with their tail waves"}
    experiment: [{when: use_wgmma == 0 && use_tcgen05 == 0 && groups == 1, text: persistent}]
    reject:
      - when: product
        metric: "{dram_bytes}"
        expect: rises
        meaning: the tile order evicts operands from L2 before they are used again

  - id: clc
    sass: [UGETNEXTWORKID]
    needs: clc
    unless:
      - {when: use_persistent == 0, text: "it hands tiles to a persistent kernel, and this plan has none"}
    why: a free SM takes the next tile, so uneven tiles or a second kernel on the GPU do not leave a tail
    code_shape: >-
      launch all {tiles} blocks; one thread of each running block cancels a pending one with
      clusterlaunchcontrol.try_cancel, and takes over its index
    contracts:
      - the 16-byte answer lands in shared memory, and completes on an mbarrier
      - once a request has failed, the block makes no other
    fallback: a fixed stride of {gpu_sm_count} over the tiles
    experiment: [{when: use_tcgen05, text: tcgen05-gemm}, persistent]

  - id: stream-k
    unless:
      - {when: matrix == 0 || product == 0, text: "it divides the K loop of a tiled matrix product, and there is none"}
      - {when: wave_fill >= 0.8, text: "the waves are {wave_fill:%} full, so merging partial tiles would cost the gain"}
      - {when: use_stream_k == 0, text: "the K loop is too short to share out; use smaller tiles"}
    why: the last wave has work for only {last_wave} of {gpu_sm_count} SMs
    code_shape: >-
      share the {k_steps} K steps of each tile of the last wave evenly among the SMs, and add up the partial
      tiles through an FP32 workspace
    contracts:
      - a partial tile is fenced before its flag is set, and the flags are reset for every launch
      - blocks that wait for one another are all resident, and add in a fixed order if results must repeat
    fallback: smaller tiles, or a plain split along K with a second kernel
    win: filling the last wave gains up to {wave_gain:.3g} times, less the merge
    experiment: [{when: gpu_has_wgmma, text: stream-k}, grid-underfill]
    confirm:
      - &all-sms-work
        metric: sm__cycles_active.avg.pct_of_peak_sustained_elapsed
        expect: rises
        meaning: fewer SMs stand idle

  - id: split-work
    page: scheduling#splitting-long-rows
    when: use_split
    why: "{block_count} cannot keep enough loads in flight on {gpu_sm_count} SMs"
    code_shape: >-
      cut each row or sequence into {splits} slices, a block for each, and merge their results in a second step
    contracts:
      - when: decoding
        text: each slice returns its maximum and its sum with its output, and the merge rescales by them
      - the merge runs after every slice is written, in a second kernel or in the last block to finish
    fallback: larger blocks, with more loads in flight in each thread
    win: "{splits} slices a row spread the work over the SMs"
    experiment: grid-underfill
    confirm: [*all-sms-work]

  - id: plain-grid
    page: scheduling#one-block-a-tile
    when: use_persistent + use_stream_k + use_split == 0
    why: the hardware hands out blocks as SMs come free, at no cost in code
    code_shape:
      - {when: decoding, text: "{block_count}, one for each sequence and group of heads"}
      - when: matrix
        text: one block for each of the {tiles} tiles, ordered so that neighbours share an operand in L2
      - blocks of 256 threads, and enough of them to put several on each of the {gpu_sm_count} SMs
    contracts:
      - the long axis goes on gridDim.x, since y and z stop at 65535
    fallback: a grid-stride loop

  - id: cuda-graphs
    page: scheduling#between-kernels
    when: short_kernel
    why:
      - when: floor_us < 10
        text: a kernel of about {floor_us:.2g} us can finish before the host has launched the next
      - in a chain of kernels, the host's work for each launch can leave the GPU waiting
    code_shape: capture the whole sequence of launches once, and replay it
    contracts:
      - addresses and sizes stay fixed between replays, and nothing in the capture waits on the host
      - every launch goes to the capturing stream
    fallback: fuse neighbouring kernels
    win: a graph takes the host's cost of each launch off the critical path
    experiment: cuda-graphs

  - id: pdl
    needs: pdl
    unless:
      - {when: short_kernel == 0, text: "it hides a microsecond or two, and this kernel takes at least {floor_us} us"}
    why: the next kernel's launch and set-up can overlap this one's tail
    code_shape: >-
      launch with cudaLaunchAttributeProgrammaticStreamSerialization, do what needs no earlier result, then call
      cudaGridDependencySynchronize()
    contracts:
      - before that call, nothing reads what the earlier kernel writes, or writes what it reads
    fallback: ordinary stream order
    experiment: pdl
