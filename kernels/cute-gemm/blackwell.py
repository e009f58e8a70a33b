"""The twin of gemm.py for datacenter Blackwell. NEVER RUN: it has been compiled, but no GPU has executed it.

The tiles, their order and the producer are Hopper's. But the sums are in tensor memory (TMEM), and one thread issues
the products, so Hopper's consumers become two roles:

    producer --stages--> multiplier (one warp) --accumulators--> storers (four warps)

There are two accumulators, so one tile is stored while the next is multiplied. For pairs of blocks, see tcgen05-gemm.
"""

# mypy: allow-untyped-decorators
import cutlass
import cutlass.cute as cute
from cutlass import Int32, pipeline
from cutlass.cute import CopyAtom, Tensor, TiledMma
from cutlass.cute.nvgpu import OperandMajorMode, tcgen05
from cutlass.experimental.primitives import tcgen05_fence
from cutlass.memory import SmemAllocator, TmemAllocator
from cutlass.pipeline import PipelineTmaUmma as Ring
from cutlass.pipeline import PipelineUmmaAsync as Handover
from gemm import (
    PANEL,
    TILE_K,
    TILE_M,
    TILE_N,
    await_buffer,
    describe,
    partition,
    place_of,
    produce,
    send_panel,
    swizzled,
)

MULTIPLIER, PRODUCER = 4, 5  # Warps 0 to 3 store, since a warp reaches only its own quarter of TMEM's lanes.
STORERS, THREADS = 128, 192
ACCUMULATORS = 2  # of TILE_N columns each, which is all of TMEM

# A barrier orders tcgen05 instructions only if these fences stand on either side of it.
BEFORE_SYNC, AFTER_SYNC = "before_thread_sync", "after_thread_sync"


@cute.jit
def multiply(
    ring: Ring,
    handover: Handover,
    mma: TiledMma,
    sums: Tensor,
    a_shared: Tensor,
    b_shared: Tensor,
    a: Tensor,
    b: Tensor,
) -> None:
    """The tensor cores themselves free a stage and announce a tile as they finish, so this never waits for them."""
    share = mma.get_slice(0)
    a_stages = mma.make_fragment_A(share.partition_A(a_shared))
    b_stages = mma.make_fragment_B(share.partition_B(b_shared))
    tiles = cute.ceil_div(a.shape[0], TILE_M) * cute.ceil_div(b.shape[0], TILE_N)
    at = pipeline.make_pipeline_state(pipeline.PipelineUserType.Consumer, ring.num_stages)
    into = pipeline.make_pipeline_state(pipeline.PipelineUserType.Producer, ACCUMULATORS)
    for _ in cutlass.range(cute.arch.block_idx()[0], tiles, cute.arch.grid_dim()[0], unroll=1):
        handover.producer_acquire(into)
        tile = sums[None, None, None, into.index]
        for step in cutlass.range(cute.ceil_div(a.shape[1], TILE_K), unroll=1):
            ring.consumer_wait(at)
            tcgen05_fence(AFTER_SYNC)
            for k in cutlass.range_constexpr(TILE_K // 16):
                mma.set(tcgen05.Field.ACCUMULATE, step > 0 if k == 0 else True)
                cute.gemm(mma, tile, a_stages[None, None, k, at.index], b_stages[None, None, k, at.index], tile)
            ring.consumer_release(at)
            at.advance()
        handover.producer_commit(into)
        into.advance()


@cute.jit
def store_tile(tile: Tensor, c_atom: CopyAtom, c: Tensor, c_shared: Tensor, row: Int32, column: Int32) -> None:
    """Sends the tile out a panel at a time, through two buffers. Each thread carries one row."""
    leads = cute.arch.make_warp_uniform(cute.arch.warp_idx()) == 0
    storers = pipeline.NamedBarrier(barrier_id=1, num_threads=STORERS)
    panels = cute.flat_divide(tile, (TILE_M, PANEL))[None, None, 0, None]
    load = cute.make_copy_atom(tcgen05.Ld32x32bOp(tcgen05.Repetition.x64), cutlass.Float32)
    copy = tcgen05.make_tmem_copy(load, panels[None, None, 0])
    share = copy.get_slice(cute.arch.thread_idx()[0])
    my_panels, mine = share.partition_S(panels), share.partition_D(c_shared)
    exact = cute.make_rmem_tensor(mine[None, None, None, 0].shape, cutlass.Float32)
    rounded = cute.make_rmem_tensor(exact.shape, cutlass.BFloat16)
    buffers, boxes = partition(c_atom, c_shared, c)
    for panel in cutlass.range_constexpr(TILE_N // PANEL):
        cute.copy(copy, my_panels[None, None, None, panel], exact)
        cute.arch.fence_view_async_tmem_load()
        rounded.store(exact.load().to(cutlass.BFloat16))
        await_buffer(storers, leads)
        cute.autovec_copy(rounded, mine[None, None, None, panel % 2])
        send_panel(storers, leads, c_atom, buffers, boxes, row, column, panel)


@cute.jit
def store(handover: Handover, sums: Tensor, c_atom: CopyAtom, c: Tensor, c_shared: Tensor) -> None:
    rows, columns = cute.ceil_div(c.shape[0], TILE_M), cute.ceil_div(c.shape[1], TILE_N)
    at = pipeline.make_pipeline_state(pipeline.PipelineUserType.Consumer, ACCUMULATORS)
    for tile in cutlass.range(cute.arch.block_idx()[0], rows * columns, cute.arch.grid_dim()[0], unroll=1):
        row, column = place_of(tile, rows, columns)
        handover.consumer_wait(at)
        tcgen05_fence(AFTER_SYNC)
        store_tile(sums[(None, None), 0, 0, at.index], c_atom, c, c_shared, row, column)
        tcgen05_fence(BEFORE_SYNC)
        handover.consumer_release(at)
        at.advance()
    cute.arch.cp_async_bulk_wait_group(0, read=True)  # Shared memory must outlive the stores that read it.


def make_rings(memory: SmemAllocator, stages: int) -> tuple[Ring, Handover]:
    one = pipeline.CooperativeGroup(pipeline.Agent.Thread)
    ring = Ring.create(
        num_stages=stages,
        producer_group=one,
        consumer_group=one,
        tx_count=(TILE_M + TILE_N) * TILE_K * 2,
        barrier_storage=memory.allocate_array(cutlass.Int64, 2 * stages),
    )
    handover = Handover.create(
        num_stages=ACCUMULATORS,
        producer_group=one,
        consumer_group=pipeline.CooperativeGroup(pipeline.Agent.Thread, STORERS),
        barrier_storage=memory.allocate_array(cutlass.Int64, 2 * ACCUMULATORS),
    )
    return ring, handover


def allocate_sums(memory: SmemAllocator, mma: TiledMma) -> tuple[TmemAllocator, Tensor]:
    """Every thread calls this. Warp 0 allocates, and the address arrives in a word of shared memory."""
    everyone = pipeline.NamedBarrier(barrier_id=2, num_threads=THREADS)
    tmem = TmemAllocator(memory.allocate_array(Int32, 1), barrier_for_retrieve=everyone)
    tmem.allocate(ACCUMULATORS * TILE_N)
    tmem.relinquish_alloc_permit()
    tcgen05_fence(BEFORE_SYNC)
    tmem.wait_for_alloc()
    tcgen05_fence(AFTER_SYNC)
    layout = mma.make_fragment_C(cute.append(mma.partition_shape_C((TILE_M, TILE_N)), ACCUMULATORS)).layout
    return tmem, cute.make_tensor(tmem.retrieve_ptr(cutlass.Float32), layout)


@cute.kernel
def gemm(
    stages: cutlass.Constexpr, a_atom: CopyAtom, b_atom: CopyAtom, c_atom: CopyAtom, a: Tensor, b: Tensor, c: Tensor
) -> None:
    memory = SmemAllocator()
    a_shared, b_shared, c_shared = (
        memory.allocate_tensor(cutlass.BFloat16, layout.outer, byte_alignment=1024, swizzle=layout.inner)
        for layout in (swizzled(TILE_M, stages), swizzled(TILE_N, stages), swizzled(TILE_M, 2))
    )
    ring, handover = make_rings(memory, stages)
    group, source, major = tcgen05.CtaGroup.ONE, tcgen05.OperandSource.SMEM, OperandMajorMode.K
    mma = cute.make_tiled_mma(
        tcgen05.MmaF16BF16Op(cutlass.BFloat16, cutlass.Float32, (TILE_M, TILE_N, 16), group, source, major, major)
    )
    tmem, sums = allocate_sums(memory, mma)
    warp_index = cute.arch.make_warp_uniform(cute.arch.warp_idx())
    if warp_index == PRODUCER:
        produce(ring, a_atom, a, a_shared, b_atom, b, b_shared)
    elif warp_index == MULTIPLIER:
        multiply(ring, handover, mma, sums, a_shared, b_shared, a, b)
    else:
        store(handover, sums, c_atom, c, c_shared)
    cute.arch.sync_threads()
    tcgen05_fence(AFTER_SYNC)
    tmem.free(sums.iterator)


@cute.jit
def launch(a: Tensor, b: Tensor, c: Tensor, blocks: Int32, stages: cutlass.Constexpr) -> None:
    gemm(stages, *describe(a, b, c)).launch(grid=(blocks, 1, 1), block=(THREADS, 1, 1), min_blocks_per_mp=1)
