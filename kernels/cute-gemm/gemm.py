"""C = A B' in BF16 on Hopper, in the CuTe DSL. Read it beside krnopt/gemm/specialised.cuh, which has the same design.

    producer (one warp)     waits for an empty stage, and has TMA fill it with a slice of A and of B
    consumers (2 x 128)     multiply each stage with wgmma, and send the tile out through shared memory and TMA

The DSL derives the swizzles, the descriptors and each thread's share of a tile from the layouts. `launch` takes
row-major matrices whose rows are multiples of 16 bytes long.
"""

# mypy: allow-untyped-decorators
import cutlass
import cutlass.cute as cute
from cutlass import Boolean, Constexpr, Int32, pipeline
from cutlass.cute import CopyAtom, Tensor, TiledMma
from cutlass.cute.nvgpu import OperandMajorMode, cpasync, warp, warpgroup
from cutlass.memory import SmemAllocator
from cutlass.pipeline import PipelineState as Cursor
from cutlass.pipeline import PipelineTmaAsync as Ring

TILE_M, TILE_N, TILE_K = 128, 256, 64
PANEL = 64  # Columns of C that leave at a time: one swizzled row of 128 bytes.
CONSUMER_WARPS = 8
THREADS = 384
BAND = 8  # Rows of tiles that are taken together, so that a wave's share of A and B stays in L2.


def swizzled(rows: int, buffers: int) -> cute.ComposedLayout:
    atom = warpgroup.make_smem_layout_atom(warpgroup.SmemLayoutAtomKind.K_SW128, cutlass.BFloat16)
    return cute.tile_to_shape(atom, (rows, 64, buffers), order=(0, 1, 2))


def place_of(tile: Int32, rows: Int32, columns: Int32) -> tuple[Int32, Int32]:
    first_row, within = tile // (BAND * columns) * BAND, tile % (BAND * columns)
    height = cutlass.min(rows - first_row, BAND)
    return first_row + within % height, within // height


def partition(atom: CopyAtom, shared: Tensor, matrix: Tensor) -> tuple[Tensor, Tensor]:
    """The buffers and the matrix as TMA sees them: indexed by (box, buffer), and by (box, row, column) of boxes."""
    boxes = cute.local_tile(matrix, (cute.size(shared, [0]), cute.size(shared, [1])), (None, None))
    buffers, boxes = cpasync.tma_partition(
        atom, 0, cute.make_layout(1), cute.group_modes(shared, 0, 2), cute.group_modes(boxes, 0, 2)
    )
    return buffers, boxes


@cute.jit
def produce(
    ring: Ring, a_atom: CopyAtom, a: Tensor, a_shared: Tensor, b_atom: CopyAtom, b: Tensor, b_shared: Tensor
) -> None:
    a_stages, a_boxes = partition(a_atom, a_shared, a)
    b_stages, b_boxes = partition(b_atom, b_shared, b)
    rows, columns, steps = cute.size(a_boxes, [1]), cute.size(b_boxes, [1]), cute.size(a_boxes, [2])
    at = pipeline.make_pipeline_state(pipeline.PipelineUserType.Producer, ring.num_stages)
    for tile in cutlass.range(cute.arch.block_idx()[0], rows * columns, cute.arch.grid_dim()[0], unroll=1):
        row, column = place_of(tile, rows, columns)
        for step in cutlass.range(steps, unroll=1):
            ring.producer_acquire(at)
            landed = ring.producer_get_barrier(at)
            cute.copy(a_atom, a_boxes[None, row, step], a_stages[None, at.index], tma_bar_ptr=landed)
            cute.copy(b_atom, b_boxes[None, column, step], b_stages[None, at.index], tma_bar_ptr=landed)
            at.advance()


@cute.jit
def multiply(
    ring: Ring, at: Cursor, mma: TiledMma, sums: Tensor, a_stages: Tensor, b_stages: Tensor, steps: Int32
) -> tuple[Cursor, TiledMma]:
    """With several stages, a step's product runs on while the next is queued, and its stage is freed a step late."""
    in_flight = cutlass.const_expr(min(ring.num_stages - 1, 1))
    done = at.clone()
    for step in cutlass.range(steps, unroll=1):
        ring.consumer_wait(at)
        warpgroup.fence()
        for k in cutlass.range_constexpr(TILE_K // 16):
            mma.set(warpgroup.Field.ACCUMULATE, step > 0 if k == 0 else True)
            cute.gemm(mma, sums, a_stages[None, None, k, at.index], b_stages[None, None, k, at.index], sums)
        warpgroup.commit_group()
        warpgroup.wait_group(in_flight)
        at.advance()
        if step >= in_flight:
            ring.consumer_release(done)
            done.advance()
    if cutlass.const_expr(in_flight > 0):
        warpgroup.wait_group(0)
        ring.consumer_release(done)
    return at, mma


@cute.jit
def await_buffer(writers: Constexpr, leads: Boolean) -> None:
    """Waits until TMA has read the older of the two buffers. `writers` is the barrier of the threads that fill them."""
    if leads:
        cute.arch.cp_async_bulk_wait_group(1, read=True)
    writers.arrive_and_wait()


@cute.jit
def send_panel(
    writers: Constexpr,
    leads: Boolean,
    c_atom: CopyAtom,
    buffers: Tensor,
    boxes: Tensor,
    row: Int32,
    column: Int32,
    panel: Constexpr,
) -> None:
    cute.arch.fence_proxy("async.shared", space="cta")
    writers.arrive_and_wait()
    if leads:
        cute.copy(c_atom, buffers[None, panel % 2], boxes[None, row, column * (TILE_N // PANEL) + panel])
        cute.arch.cp_async_bulk_commit_group()


@cute.jit
def store(
    mma: TiledMma, sums: Tensor, c_atom: CopyAtom, c: Tensor, c_shared: Tensor, row: Int32, column: Int32
) -> None:
    """Sends the tile out a panel at a time, through two buffers. TMA clips it at the edges of C."""
    thread = cute.arch.thread_idx()[0]
    leads = cute.arch.make_warp_uniform(cute.arch.warp_idx()) == 0
    consumers = pipeline.NamedBarrier(barrier_id=1, num_threads=CONSUMER_WARPS * 32)
    stmatrix = cute.make_copy_atom(warp.StMatrix8x8x16bOp(transpose=False, num_matrices=4), cutlass.BFloat16)
    copy = cute.make_tiled_copy_S(stmatrix, cute.make_tiled_copy_C_atom(stmatrix, mma))
    mine = copy.get_slice(thread).partition_D(c_shared)
    rounded = cute.make_rmem_tensor(mine[None, None, None, 0].shape, cutlass.BFloat16)
    panels = cute.make_tensor(sums.iterator, cute.make_layout((cute.size(rounded), TILE_N // PANEL)))
    buffers, boxes = partition(c_atom, c_shared, c)
    for panel in cutlass.range_constexpr(TILE_N // PANEL):
        rounded.store(panels[None, panel].load().to(cutlass.BFloat16).reshape(rounded.shape))
        await_buffer(consumers, leads)
        cute.copy(copy, rounded, mine[None, None, None, panel % 2])
        send_panel(consumers, leads, c_atom, buffers, boxes, row, column, panel)


@cute.jit
def consume(
    ring: Ring, a: Tensor, a_shared: Tensor, b: Tensor, b_shared: Tensor, c_atom: CopyAtom, c: Tensor, c_shared: Tensor
) -> None:
    major = OperandMajorMode.K
    product = warpgroup.MmaF16BF16Op(
        cutlass.BFloat16, cutlass.Float32, (64, TILE_N, 16), warpgroup.OperandSource.SMEM, major, major
    )
    mma = cute.make_tiled_mma(product, (2, 1, 1))
    share = mma.get_slice(cute.arch.make_warp_uniform(cute.arch.thread_idx()[0] // 128) * 128)
    a_stages = mma.make_fragment_A(share.partition_A(a_shared))
    b_stages = mma.make_fragment_B(share.partition_B(b_shared))
    sums = cute.make_rmem_tensor(mma.partition_shape_C((TILE_M, TILE_N)), cutlass.Float32)
    rows, columns = cute.ceil_div(a.shape[0], TILE_M), cute.ceil_div(b.shape[0], TILE_N)
    at = pipeline.make_pipeline_state(pipeline.PipelineUserType.Consumer, ring.num_stages)
    for tile in cutlass.range(cute.arch.block_idx()[0], rows * columns, cute.arch.grid_dim()[0], unroll=1):
        at, mma = multiply(ring, at, mma, sums, a_stages, b_stages, cute.ceil_div(a.shape[1], TILE_K))
        row, column = place_of(tile, rows, columns)
        store(mma, sums, c_atom, c, c_shared, row, column)
    cute.arch.cp_async_bulk_wait_group(0, read=True)  # Shared memory must outlive the stores that read it.


# The DSL names a kernel after its first arguments, so with `stages` there a profiler can tell the builds apart.
@cute.kernel
def gemm(
    stages: cutlass.Constexpr, a_atom: CopyAtom, b_atom: CopyAtom, c_atom: CopyAtom, a: Tensor, b: Tensor, c: Tensor
) -> None:
    memory = SmemAllocator()
    a_shared, b_shared, c_shared = (
        memory.allocate_tensor(cutlass.BFloat16, layout.outer, byte_alignment=1024, swizzle=layout.inner)
        for layout in (swizzled(TILE_M, stages), swizzled(TILE_N, stages), swizzled(TILE_M, 2))
    )
    ring = Ring.create(
        num_stages=stages,
        producer_group=pipeline.CooperativeGroup(pipeline.Agent.Thread),
        consumer_group=pipeline.CooperativeGroup(pipeline.Agent.Thread, CONSUMER_WARPS),
        tx_count=(TILE_M + TILE_N) * TILE_K * 2,
        barrier_storage=memory.allocate_array(cutlass.Int64, 2 * stages),
    )
    warp_index = cute.arch.make_warp_uniform(cute.arch.warp_idx())
    if warp_index >= CONSUMER_WARPS:
        cute.arch.setmaxregister_decrease(40)
        if warp_index == CONSUMER_WARPS:
            produce(ring, a_atom, a, a_shared, b_atom, b, b_shared)
    else:
        cute.arch.setmaxregister_increase(232)
        consume(ring, a, a_shared, b, b_shared, c_atom, c, c_shared)


@cute.jit
def launch(a: Tensor, b: Tensor, c: Tensor, blocks: Int32, stages: cutlass.Constexpr) -> None:
    """Any number of blocks will do, up to one for each tile. One for each SM makes the kernel persistent."""
    gemm(stages, *describe(a, b, c)).launch(grid=(blocks, 1, 1), block=(THREADS, 1, 1), min_blocks_per_mp=1)


def describe(a: Tensor, b: Tensor, c: Tensor) -> tuple[CopyAtom | Tensor, ...]:
    """The kernel's arguments: a TMA atom for each matrix, and then each one's tensor of coordinates."""
    load, send = cpasync.CopyBulkTensorTileG2SOp(), cpasync.CopyBulkTensorTileS2GOp()
    described = [
        cpasync.make_tiled_tma_atom(operation, matrix, cute.select(swizzled(rows, 1), [0, 1]), (rows, 64))
        for operation, matrix, rows in ((load, a, TILE_M), (load, b, TILE_N), (send, c, TILE_M))
    ]
    return *(atom for atom, _ in described), *(places for _, places in described)
