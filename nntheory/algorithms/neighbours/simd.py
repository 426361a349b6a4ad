"""Vector instructions for the tree search, written as LLVM vectors so that they suit any CPU.

Numba's own vectoriser cannot keep a tile of running sums in registers. A set of lanes is an
integer, with one bit for each. Arrays are C-ordered, and indices are not checked.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import product, starmap
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils

from ...spaces.metrics.kernels import INLINE, intrinsic

LANES = 32  # points in a leaf, and queries that descend the tree together
PACKET = 8  # queries in a vector of `packets`
ROWS = 8  # queries measured against a leaf at once
SORT_LANES = 16  # a sorted list's length is a multiple of this
RANK_LANES = 8  # candidates compared at once in ranking
BLOCK = 8  # rows and columns transposed at once
SQUARES, SUM, LARGEST, COUNT = range(4)  # the norms: ways to total the gaps between coordinates
_WORD = ir.IntType(64)
LEAST_KEY, LARGEST_KEY = 1e-280, 1e280  # beyond these, a total may have underflowed or overflowed


def norm_for(p: float) -> int:
    """The norm that is closest to the p-norm."""
    return SUM if p < 4 / 3 else SQUARES if p <= 4 else LARGEST


def aligned(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    if not (size := math.prod(shape)):
        return np.empty(shape, dtype)
    spare = np.empty(size + 16, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size].reshape(shape)


class _Vectors:
    """Emits operations on vectors of one float type."""

    def __init__(self, context: Any, builder: Any, dtype: Any, lanes: int = LANES) -> None:
        self.context, self.builder, self.bits = context, builder, dtype.bitwidth
        self.type = ir.VectorType(context.get_value_type(dtype), lanes)
        self.avx512 = "+avx512f" in context.codegen().magic_tuple()[2]

    def address(self, kind: Any, value: Any, *index: Any) -> Any:
        array = self.context.make_array(kind)(self.context, self.builder, value)
        padded = [*index, *[cgutils.intp_t(0)] * (kind.ndim - len(index))]
        return cgutils.get_item_pointer(self.context, self.builder, kind, array, padded)

    def length(self, kind: Any, value: Any, axis: int) -> Any:
        array = self.context.make_array(kind)(self.context, self.builder, value)
        return self.builder.extract_value(array.shape, axis)

    def load(self, address: Any) -> Any:
        return self.builder.load(self.builder.bitcast(address, self.type.as_pointer()), align=4)

    def store(self, vector: Any, address: Any) -> None:
        self.builder.store(vector, self.builder.bitcast(address, self.type.as_pointer()), align=4)

    def prefetch(self, address: Any) -> None:
        pointer, int32 = cgutils.voidptr_t, cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
        function = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.prefetch.p0")
        self.builder.call(
            function, [self.builder.bitcast(address, pointer), *map(int32, (0, 2, 1))]
        )

    def constant(self, value: float) -> Any:
        return self.type([value] * self.type.count)

    def shuffle(self, a: Any, b: Any, picks: list[int]) -> Any:
        return self.builder.shuffle_vector(a, b, ir.VectorType(cgutils.int32_t, len(picks))(picks))

    def spread(self, scalar: Any) -> Any:
        first = self.builder.insert_element(self.constant(0), scalar, cgutils.int32_t(0))
        return self.shuffle(first, first, [0] * self.type.count)

    def call(self, name: str, *vectors: Any) -> Any:
        kind = ir.FunctionType(self.type, [self.type] * len(vectors))
        full = f"llvm.{name}.v{self.type.count}f{self.bits}"
        function = cgutils.get_or_insert_function(self.builder.module, kind, full)
        return self.builder.call(function, vectors, fastmath=("nnan", "nsz") * (name == "minnum"))

    def pick(self, comparison: str, a: Any, b: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(comparison, a, b), a, b)

    def extreme(self, which: str, a: Any, b: Any) -> Any:
        """The "min" or "max" of floats ≥ 0. AVX-512 compares their bits faster, as integers."""
        if not self.avx512:
            return self.pick("<" if which == "min" else ">", a, b)
        whole = ir.VectorType(ir.IntType(self.bits), self.type.count)
        a, b = self.builder.bitcast(a, whole), self.builder.bitcast(b, whole)
        first = self.builder.icmp_signed("<" if which == "min" else ">", a, b)
        return self.builder.bitcast(self.builder.select(first, a, b), self.type)

    def lanes_at_most(self, a: Any, b: Any) -> Any:
        flags = self.builder.fcmp_ordered("<=", a, b)
        return self.builder.zext(self.builder.bitcast(flags, ir.IntType(a.type.count)), _WORD)

    def totals(self, norm: Any, length: Any, count: int, gaps: Callable) -> list:
        """Total each of the `count` vectors `gaps(c)` over c in range(length)."""
        builder, zero = self.builder, self.constant(0)
        steps = {
            SQUARES: lambda total, gap: self.call("fmuladd", gap, gap, total),
            SUM: lambda total, gap: builder.fadd(total, self.call("fabs", gap)),
            LARGEST: lambda total, gap: self.pick(">", total, self.call("fabs", gap)),
            COUNT: lambda total, gap: builder.select(
                builder.fcmp_ordered("==", gap, zero), total, builder.fadd(total, self.constant(1))
            ),
        }
        cells = [cgutils.alloca_once_value(builder, zero) for _ in range(count)]
        end = builder.append_basic_block()
        # In a packet's few dimensions the loop would cost more than its body, so it is unrolled.
        short = (2, 3, 4) if self.type.count == PACKET else ()
        for code, size in *((SQUARES, _WORD(size)) for size in short), *product(steps, [length]):
            pairs = (norm, _WORD(code)), (length, size)
            with builder.if_then(builder.and_(*(builder.icmp_signed("==", *p) for p in pairs))):
                with cgutils.for_range(builder, size) as loop:
                    for cell, gap in zip(cells, gaps(loop.index), strict=True):
                        builder.store(steps[code](builder.load(cell), gap), cell)
                builder.branch(end)
        builder.branch(end)
        builder.position_at_end(end)
        return [builder.load(cell) for cell in cells]

    def grid_totals(self, length: Any, count: int, pairs: Callable, step: Any) -> list:
        """The squared distance between each of `count` pairs of vectors of quantised rows.

        `pairs(c)` gives their cells c, for c in range(length).
        """
        builder, lanes = self.builder, self.type.count
        whole, wide = (ir.VectorType(cgutils.int32_t, size) for size in (lanes, 2 * lanes))
        halves, last = ir.VectorType(ir.IntType(16), 2 * lanes), builder.sub(length, _WORD(1))
        cells = [cgutils.alloca_once_value(builder, whole(None)) for _ in range(count)]
        with cgutils.for_range(builder, last) as loop:
            for cell, pair in zip(cells, pairs(loop.index), strict=True):
                # LLVM knows this pattern as one instruction, which x86 calls pmaddwd.
                terms = builder.mul(*(builder.sext(builder.bitcast(x, halves), wide) for x in pair))
                sides = (self.shuffle(terms, terms, [*range(i, 2 * lanes, 2)]) for i in (0, 1))
                builder.store(builder.add(builder.load(cell), builder.add(*sides)), cell)
        scale = self.spread(builder.fptrunc(builder.fmul(step, step), self.type.element))
        totals = []
        for cell, pair in zip(cells, pairs(last), strict=True):
            squares = builder.add(*(builder.bitcast(x, whole) for x in pair))
            total = builder.sub(squares, builder.add(dot := builder.load(cell), dot))
            totals.append(builder.fmul(builder.uitofp(total, self.type), scale))
        return totals


@intrinsic(prefer_literal=True)
def measure_leaf(
    _: Any,
    panels: Any,
    leaf: Any,
    queries: Any,
    rows: Any,
    count: Any,
    lanes: Any,
    norm: Any,
    step: Any,
    out: Any,
    ahead: Any,
) -> Any:
    """out[r, lane] = the total of panels[leaf, :, lane] − queries[rows[r]], for r < count.

    If `step` is not 0, both sides are quantised to a grid with that spacing. Meanwhile it fetches
    ROWS points into cache, from point `ahead`. For a packet, the roles are swapped: its one panel
    has the queries, and `queries` are the points.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        v, intp = _Vectors(context, builder, panels.dtype, lanes.literal_value), cgutils.intp_t
        panel, at, query, chosen, _, _, how, spacing, result, coming = values
        width, swapped = v.length(queries, query, 1), v.type.count == PACKET
        table = v.address(queries, query) if swapped else v.address(panels, panel)
        coming = builder.gep(table, [builder.mul(coming, width)])
        # As many rows at once as the CPU's registers can hold the sums of.
        most = (8192 if v.avx512 else 2048) // (v.bits * v.type.count)
        for first in range(0, count.literal_value, most):
            slots = range(first, min(first + most, count.literal_value))
            group = [builder.load(v.address(rows, chosen, intp(slot))) for slot in slots]

            def pairs(c: Any, group: list = group, first: int = first) -> Iterator:
                if not first:
                    v.prefetch(builder.gep(coming, [builder.mul(c, intp(ROWS))]))
                points = v.load(v.address(panels, panel, at, c))
                for row in group:  # each is used before the next is made, or registers run out
                    yield points, v.spread(builder.load(v.address(queries, query, row, c)))

            def store(totals: list, slots: range = slots) -> None:
                for slot, total in zip(slots, totals, strict=True):
                    v.store(total, v.address(out, result, intp(slot)))

            quantised = builder.fcmp_ordered("!=", spacing, spacing.type(0))
            with builder.if_else(quantised) as (on_a_grid, in_floats):
                with on_a_grid:
                    if v.bits == 32:
                        store(v.grid_totals(width, len(group), pairs, spacing))
                with in_floats:
                    store(
                        v.totals(how, width, len(group), lambda c: starmap(builder.fsub, pairs(c)))
                    )

    intp, real = types.intp, types.float64
    return types.void(panels, intp, queries, rows, count, lanes, intp, real, out, intp), emit


@intrinsic(prefer_literal=True)
def lanes_in_reach(
    _: Any, boxes: Any, node: Any, keys: Any, norm: Any, limits: Any, lanes: Any
) -> Any:
    """The lanes whose keys[:, lane] are within limits[lane] of the box boxes[node, (low, high)]."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        v = _Vectors(context, builder, boxes.dtype, lanes.literal_value)
        box, at, key, how, limit, _ = values

        def gaps(c: Any) -> list:
            low, high = (
                v.spread(builder.load(v.address(boxes, box, at, cgutils.intp_t(side), c)))
                for side in (0, 1)
            )
            here = v.load(v.address(keys, key, c))
            return [builder.fsub(v.pick("<", v.pick(">", here, low), high), here)]

        [total] = v.totals(how, v.length(boxes, box, 2), 1, gaps)
        return v.lanes_at_most(total, v.load(v.address(limits, limit)))

    return types.int64(boxes, types.intp, keys, types.intp, limits, lanes), emit


@intrinsic
def lanes_at_most(_: Any, table: Any, row: Any, start: Any, limit: Any) -> Any:
    """The lanes in which table[row, start + lane] ≤ limit."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        v = _Vectors(context, builder, table.dtype)
        return v.lanes_at_most(v.load(v.address(table, *values[:3])), v.spread(values[3]))

    return types.int64(table, types.intp, types.intp, table.dtype), emit


@intrinsic(prefer_literal=True)
def lanes_within(_: Any, table: Any, row: Any, limits: Any, start: Any, lanes: Any) -> Any:
    """The lanes in which table[row, lane] ≤ limits[start + lane]."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        v = _Vectors(context, builder, table.dtype, lanes.literal_value)
        addresses = v.address(table, *values[:2]), v.address(limits, *values[2:4])
        return v.lanes_at_most(*map(v.load, addresses))

    return types.int64(table, types.intp, limits, types.intp, lanes), emit


@intrinsic
def insert_sorted(_: Any, table: Any, row: Any, value: Any) -> Any:
    """Put a value ≥ 0 into the ascending table[row] and drop the largest, with no branch."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        v = _Vectors(context, builder, table.dtype, SORT_LANES)
        new, below = v.spread(values[2]), cgutils.alloca_once_value(builder, v.constant(0))
        span = cgutils.intp_t(0), v.length(table, values[0], 1), cgutils.intp_t(SORT_LANES)
        with cgutils.for_range_slice(builder, *span) as (start, _):
            address = v.address(table, *values[:2], start)
            old = v.load(address)
            shifted = v.shuffle(
                builder.load(below), old, list(range(SORT_LANES - 1, 2 * SORT_LANES - 1))
            )
            # A `pick` would become a masked store, which stalls the next load.
            v.store(v.call("minnum", old, v.pick(">", shifted, new)), address)
            builder.store(old, below)

    return types.void(table, types.intp, table.dtype), emit


@intrinsic
def keep_least(
    _: Any, tile: Any, points: Any, own: Any, mask: Any, margin: Any, least: Any, limits: Any
) -> Any:
    """Merge ROWS totals into each lane's ascending `least`, unless all are beyond the `limits`.

    tile[r] is kept with points[r] in its bits `mask`, except in a lane whose `own` point that is.
    The limit becomes the lesser of just beyond the last key but one, and just short of the last.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        v, whole = (_Vectors(context, builder, a.dtype, PACKET) for a in (tile, own))
        lines, names, owned, bits, share, kept, limit = values
        rows, lesser = [_WORD(row) for row in range(ROWS)], partial(v.pick, "<")
        totals, limit = [v.load(v.address(tile, lines, r)) for r in rows], v.address(limits, limit)
        near = v.lanes_at_most(reduce(lesser, totals), v.load(limit))
        with builder.if_then(cgutils.is_true(builder, near)):
            cells, owned = [], whole.load(whole.address(own, owned))
            for row, total in zip(rows, totals, strict=True):
                key = lesser(total, v.constant(LARGEST_KEY))
                name = whole.spread(builder.load(whole.address(points, names, row)))
                key = builder.and_(
                    builder.bitcast(key, whole.type), whole.spread(builder.not_(bits))
                )
                key = builder.bitcast(builder.or_(key, name), v.type)
                is_own = builder.icmp_signed("==", owned, name)
                key = builder.select(is_own, v.constant(math.inf), key)
                cells.append(cgutils.alloca_once_value(builder, key))
            with cgutils.for_range(builder, count := v.length(least, kept, 0)) as slot:
                held = v.load(place := v.address(least, kept, slot.index))
                for cell in cells:
                    key = builder.load(cell)
                    builder.store(v.extreme("max", held, key), cell)
                    held = v.extreme("min", held, key)
                v.store(held, place)
            ends = (v.load(v.address(least, kept, builder.sub(count, _WORD(i)))) for i in (2, 1))
            kth, last = (v.extreme("max", key, v.constant(LEAST_KEY)) for key in ends)
            share, one = v.spread(share), v.constant(1)
            beyond = builder.fmul(kth, builder.fadd(one, share))
            short = v.call("fmuladd", last, builder.fsub(one, share), v.constant(-2 * LEAST_KEY))
            v.store(v.call("minnum", beyond, short), limit)

    return types.void(tile, points, own, types.intp, types.float64, least, limits), emit


@intrinsic
def _ahead_of(_: Any, values: Any, points: Any, start: Any, value: Any, point: Any) -> Any:
    """How many of RANK_LANES pairs (value, point), from `start` on, sort before the given pair."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        reals, whole = (_Vectors(context, builder, a.dtype, RANK_LANES) for a in (values, points))
        others, own = reals.load(reals.address(values, given[0], given[2])), reals.spread(given[3])
        names = whole.load(whole.address(points, given[1], given[2]))
        earlier = builder.icmp_signed("<", names, whole.spread(given[4]))
        tied = builder.and_(builder.fcmp_ordered("==", others, own), earlier)
        ahead = builder.or_(builder.fcmp_ordered("<", others, own), tied)
        return builder.ctpop(builder.zext(builder.bitcast(ahead, ir.IntType(RANK_LANES)), _WORD))

    return types.int64(values, points, types.intp, values.dtype, points.dtype), emit


@njit(**INLINE)
def write_ranked(
    values: np.ndarray,
    points: np.ndarray,
    count: int,
    distances: np.ndarray,
    indices: np.ndarray,
    row: int,
) -> None:
    """Fill a row of the answer with the least of `count` pairs (value, point), in order.

    `values` and `points` need RANK_LANES spare entries. Counting has no branch to mispredict.
    """
    for i in range(RANK_LANES):
        values[count + i] = math.nan
    for i in range(count):
        value, point, rank = values[i], points[i], 0
        for start in range(0, count, RANK_LANES):
            rank += _ahead_of(values, points, start, value, point)
        if rank < distances.shape[1]:
            distances[row, rank], indices[row, rank] = value, point


@intrinsic
def _transpose(
    _: Any, table: Any, rows: Any, column: Any, panels: Any, leaf: Any, lane: Any
) -> Any:
    """panels[leaf, column + c, lane + r] = table[rows[lane + r], column + c], for r, c < BLOCK."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        v, half = _Vectors(context, builder, table.dtype, BLOCK), BLOCK // 2
        source, chosen, c, target, at, first = values
        steps = [cgutils.intp_t(step) for step in range(BLOCK)]
        picked = (builder.load(v.address(rows, chosen, builder.add(first, r))) for r in steps)
        lines = [v.load(v.address(table, source, row, c)) for row in picked]
        zips = [[side + i // 2 + BLOCK * (i % 2) for i in range(BLOCK)] for side in (0, half)]
        for _ in range(half.bit_length()):  # interleaving the halves log₂ BLOCK times transposes
            lines = [v.shuffle(lines[i], lines[i + half], z) for i in range(half) for z in zips]
        for step, line in zip(steps, lines, strict=True):
            v.store(line, v.address(panels, target, at, builder.add(c, step), first))

    return types.void(table, rows, types.intp, panels, types.intp, types.intp), emit


@njit(**INLINE)
def lay_out(table: np.ndarray, rows: np.ndarray, panels: np.ndarray, leaf: int) -> None:
    """panels[leaf] = table[rows[:LANES]] transposed, which is how `measure_leaf` reads points."""
    width = table.shape[1]
    for lane in range(0, LANES, BLOCK if width >= BLOCK else 1):
        if width >= BLOCK:
            for c in range(0, width, BLOCK):
                _transpose(table, rows, min(c, width - BLOCK), panels, leaf, lane)
        else:
            for c in range(width):
                panels[leaf, c, lane] = table[rows[lane], c]


@intrinsic
def prefetch(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Start to fetch table[row, column] into cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        v = _Vectors(context, builder, table.dtype)
        v.prefetch(v.address(table, *values))

    return types.void(table, types.intp, types.intp), emit


@intrinsic
def first_lane(_: Any, lanes: Any) -> Any:
    """The lowest of a set of lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), emit


@intrinsic
def _population(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


@njit(**INLINE)
def count_ones(word: int) -> int:
    """The bits that are set in a word."""
    return _population(word)
