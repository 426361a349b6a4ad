"""Search in few dimensions, or among few points, with a query in each lane of a vector.

There a distance costs less than a mispredicted branch, so each query's least totals are kept in
order with no branch at all. It reads the float64 points as they are, so it has little to set up.
docs/knn-exactness.md derives the limits.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...spaces.metrics import kernels
from ...spaces.metrics.arithmetic import NORM, Spec
from ...spaces.metrics.kernels import INLINE, STRICT, Measure, distance
from ..threads import run_chunks
from . import simd
from .nodes import Nodes, empty_nodes, locate
from .simd import LANES, PACKET, ROWS

Array = np.ndarray
_NO_NODES = empty_nodes(0, 0, 0, float)
_STACK = PACKET + 64  # the homes, and a node on each level
_WHOLES = 4 + (ROWS + _STACK) // PACKET  # the lines of working memory that hold integers


def search(
    points: Array,
    spec: Spec,
    k: int,
    queries: Array,
    own: Array,
    nodes: Nodes = _NO_NODES,
    exact_limit: int = 2**62,
    trials: int = 1,
) -> tuple[Array, Array]:
    """As Tree.query, for unweighted norms and angles, with or without a k-d tree.

    With no tree, the points and the queries may each be several `trials`' tables, end to end.
    """
    (n, width), count, wanted = points.shape, len(queries), nodes.order
    found = np.empty((count, k)), np.empty((count, k), np.int64)
    nanoseconds = 60 * width * (k + 4) if len(wanted) else n * (2 + width // 5)  # for one packet
    if len(wanted) and queries is not points:  # the queries of a packet should be close together
        wanted = locate(nodes, queries)[1]
    job = points, queries, *found, *_measure_of(spec.kind, spec.p), exact_limit, own, wanted, nodes
    size = (width + ROWS + k + 3 + _WHOLES + (min(width, 16) + 3) * k) * PACKET

    def work(start: int, stop: int) -> None:
        _search(*job, trials, start, stop, np.empty(size))

    if trials == 1:  # a chunk is worth a thread, yet short enough for Ctrl-C if nothing is pruned
        packets = max(count // (16 * PACKET), 1 + 2**18 // nanoseconds)
        run_chunks(work, count, PACKET * min(packets, 1 + 2**30 // points.size), "Searching")
    else:
        run_chunks(work, count, len(own) * (1 + 2**22 * trials // (points.size * len(own))))
    return found


@cache
def _measure_of(kind: int, p: float) -> tuple[Measure, int]:
    return kernels.compiled(Spec(kind, p, np.empty((0, 0)))), simd.norm_for(p)


class _Job(NamedTuple):
    """The search of one table. A key is a total with its point's number in the bits `mask`."""

    points: Array
    queries: Array
    distances: Array
    indices: Array
    measure: Measure
    norm: int
    exact_limit: int
    mask: int
    margin: float  # relative: for rounding, and for those bits


class _Packet(NamedTuple):
    """PACKET queries under way. Each array has a lane for each, along its last axis."""

    rows: Array  # of the queries
    own: Array
    measured: Array  # exact distances in the second pass
    panel: Array  # [0, coordinate]
    tile: Array  # the totals to a block of points
    least: Array  # the least keys, ascending
    limits: Array  # a point whose total is above this cannot matter
    gaps: Array  # for `euclidean_lengths`, with a column for each key. Wide points do without


@njit(**STRICT)
def _search(
    points: Array,
    queries: Array,
    distances: Array,
    indices: Array,
    measure: Measure,
    norm: int,
    exact_limit: int,
    own: Array,
    wanted: Array,
    nodes: Nodes,
    trials: int,
    begin: int,
    end: int,
    memory: Array,
) -> None:
    """Answer the queries `wanted[begin:end]`. If `wanted` is empty, they are taken in row order."""
    (n, width), k, (order, spans) = points.shape, distances.shape[1], nodes[:2]
    skip = -np.int64(memory.ctypes.data) // 8 % PACKET  # so that no vector straddles cache lines
    cells, n, mask = (width + ROWS + k + 2) * PACKET, n // trials, 1
    panel, rest = memory[skip : skip + cells].reshape((1, -1, PACKET)), memory[skip + cells :]
    wholes, lines = rest[: _WHOLES * PACKET].view(np.int64), panel[0, width:]
    gaps = rest[len(wholes) : len(rest) + skip - PACKET].reshape((-1, k * PACKET))
    lanes, limits = wholes[: 4 * PACKET].reshape((4, PACKET)), lines[-1]
    packet = _Packet(lanes[0], lanes[1], lanes[2], panel, lines, lines[ROWS:-1], limits, gaps)
    homes, spare, stack = lanes[3], wholes[4 * PACKET :], wholes[-_STACK:]
    while mask < n:
        mask = 2 * mask + 1
    how = measure, norm, exact_limit, mask, 2.0**-28 + mask * 2.0**-49
    for trial in range(begin // len(own), -(-end // len(own))):
        before = trial * len(own)
        table = points[trial * n : trial * n + n]
        job = _Job(table, queries[before:], distances[before:], indices[before:], *how)
        stop = min(end - before, len(own))
        for start in range(max(begin - before, 0), stop, PACKET):
            size = _load(job, packet, own, wanted, start, stop)
            count = _find_homes(nodes, packet, norm, homes) if len(order) else 0
            limits[:] = math.inf
            for second in (False, True):  # a second pass is for queries that are left in doubt
                depth = _stack_tree(homes, count, stack) - 1
                while depth >= 0:
                    node, depth, first, last = abs(stack[depth]), depth - 1, 0, n
                    if len(order):
                        near = _in_reach(nodes, packet, node, norm)
                        if near and spans[node, 1] - spans[node, 0] > 1:
                            child = _child(nodes, packet, node, simd.first_lane(near))
                            stack[depth + 1], stack[depth + 2], depth = child ^ 1, child, depth + 2
                            continue
                        if not near or (stack[depth + 1] > 0 and _is_among(node, homes, count)):
                            continue
                        first, last = spans[node, 0] * LANES, min(spans[node, 1] * LANES, n)
                    for block in range(first, last, ROWS):
                        _visit(job, packet, order, block, spare, second)
                if second or not _settle(job, packet, size):
                    break


@njit(**INLINE)
def _load(job: _Job, packet: _Packet, own: Array, wanted: Array, start: int, stop: int) -> int:
    """Take the next queries from place `start`, and count them. Spare lanes repeat the last."""
    for lane in range(PACKET):
        row = min(start + lane, stop - 1)
        if len(wanted):
            row = wanted[row]
            simd.prefetch(job.queries, wanted[min(start + 2 * PACKET + lane, stop - 1)], 0)
        packet.rows[lane], packet.own[lane] = row, own[row]
        packet.measured[lane], packet.limits[lane] = 0, 0
        for c in range(job.queries.shape[1]):
            packet.panel[0, c, lane] = job.queries[row, c]
    for slot in range(len(packet.least)):
        for lane in range(PACKET):
            packet.least[slot, lane] = math.inf
    return min(stop - start, PACKET)


@njit(**INLINE)
def _in_reach(nodes: Nodes, packet: _Packet, node: int, norm: int) -> int:
    return simd.lanes_in_reach(nodes.boxes, node, packet.panel[0], norm, packet.limits, PACKET)


@njit(**INLINE)
def _child(nodes: Nodes, packet: _Packet, node: int, lane: int) -> int:
    """The child of a node that is on the side of one query."""
    at = np.uint64(node)
    return 2 * node + (packet.panel[0, np.uint64(nodes.axes[at]), lane] >= nodes.cuts[at])


@njit(**INLINE)
def _is_among(node: int, homes: Array, count: int) -> bool:
    found = False
    for i in range(PACKET):
        found |= (homes[i] == node) & (i < count)
    return found


@njit(**INLINE)
def _find_homes(nodes: Nodes, packet: _Packet, norm: int, homes: Array) -> int:
    """List the leaves that the queries fall in, and count them. The limits must be 0."""
    homeless, count = (1 << PACKET) - 1, 0
    while homeless:
        node, lane = 1, simd.first_lane(homeless)
        while nodes.spans[node, 1] - nodes.spans[node, 0] > 1:
            node = _child(nodes, packet, node, lane)
        homeless &= ~(_in_reach(nodes, packet, node, norm) | 1 << lane)
        if not _is_among(node, homes, count):
            homes[count], count = node, count + 1
    return count


@njit(**INLINE)
def _stack_tree(homes: Array, count: int, stack: Array) -> int:
    """Stack nodes that cover the tree, and count them. Those on top are nearest the queries.

    The homes come first, negated, to give each query a good limit. Under them are the siblings of
    the first home and of its ancestors. With no tree there is only the root.
    """
    stack[0], levels = 1, 0
    while count and homes[0] >> levels > 1:
        levels += 1
    for level in range(levels):
        stack[level] = (homes[0] >> (levels - 1 - level)) ^ 1
    for i in range(count):
        stack[levels + i] = -homes[i]
    return max(levels + count, 1)


@njit(**INLINE)
def _visit(
    job: _Job, packet: _Packet, order: Array, first: int, spare: Array, second: bool
) -> None:
    """Offer the queries ROWS points, from place `first` in the `order` or else in the table."""
    named, filled, tile = order[np.uint64(first) :], len(job.points) - first, packet.tile
    if len(named) < ROWS:
        named = spare
        for i in range(ROWS):
            spare[i] = first + i
        for i in range(ROWS if filled < ROWS else 0):
            place = first + min(i, filled - 1)
            spare[i] = order[place] if len(order) else place
    simd.measure_leaf(
        packet.panel, 0, job.points, named, ROWS, PACKET, job.norm, 0, tile, first + LANES
    )
    if second:
        _measure(job, packet, named[: min(filled, ROWS)])
        return
    for line in range(filled, ROWS):
        for lane in range(PACKET):
            tile[line, lane] = math.inf
    simd.keep_least(tile, named, packet.own, job.mask, job.margin, packet.least, packet.limits)


@njit(**INLINE)
def _settle(job: _Job, packet: _Packet, size: int) -> bool:
    """Answer each query whose k least keys are clear of the next, and say whether any is not."""
    k, width, gaps, doubts = job.distances.shape[1], job.points.shape[1], packet.gaps, False
    for lane in range(PACKET):
        limit = max(packet.least[k - 1, lane], simd.LEAST_KEY) * (1 + job.margin)
        limit = limit if limit < simd.LARGEST_KEY / 2 else math.inf
        doubt = (lane < size) & ((limit > packet.limits[lane]) | (limit == math.inf))
        packet.limits[lane], doubts = limit if doubt else -1, doubts | doubt
    together = job.measure.kind == NORM and job.measure.p == 2 and len(gaps) == width + 3
    for c in range(width if together else 0):
        for slot in range(k):
            for lane in range(PACKET):
                cell = job.points[np.uint64(_point(job, packet, slot, lane)), c]
                gaps[c, np.uint64(slot * PACKET + lane)] = packet.panel[0, c, lane] - cell
    if together:
        kernels.euclidean_lengths(gaps)
    for lane in range(size):
        row = packet.rows[lane]
        for slot in range(k if packet.limits[lane] < 0 else 0):
            point, value = _point(job, packet, slot, lane), gaps[-1, slot * PACKET + lane]
            if not together:
                value = distance(job.queries, row, job.points, point, job.measure)
            _insert(job, row, slot, value, point)
    return doubts


@njit(**INLINE)
def _point(job: _Job, packet: _Packet, slot: int, lane: int) -> Any:
    return np.float64(packet.least[slot, lane]).view(np.int64) & job.mask


@njit(**INLINE)
def _measure(job: _Job, packet: _Packet, named: Array) -> None:
    """Offer each query the exact distance to each of the tile's points that is within its limit."""
    for line, point in enumerate(named):
        near = simd.lanes_within(packet.tile, line, packet.limits, 0, PACKET)
        while near:
            lane, near = simd.first_lane(near), near & (near - 1)
            row, before = packet.rows[lane], packet.measured[lane]
            if before > job.exact_limit:
                packet.limits[lane], job.indices[row, 0] = -1, -1
            elif point != packet.own[lane]:
                value = distance(job.queries, row, job.points, point, job.measure)
                _insert(job, row, before, value, point)
                packet.measured[lane] += 1


@njit(**INLINE)
def _insert(job: _Job, row: int, before: int, value: float, point: int) -> None:
    """Put a point in its place in a row of the answer, which has been offered `before` others."""
    distances, indices = job.distances[np.uint64(row)], job.indices[np.uint64(row)]
    place = min(before, len(distances))
    while place > 0 and (distances[place - 1], indices[place - 1]) > (value, point):
        if place < len(distances):
            distances[place], indices[place] = distances[place - 1], indices[place - 1]
        place -= 1
    if place < len(distances):
        distances[place], indices[place] = value, point
