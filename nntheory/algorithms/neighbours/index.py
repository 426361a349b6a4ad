"""The one place that chooses a search. They agree to the last bit, so only the time changes."""

from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...spaces.metrics import MetricLike, Space, as_metric
from ...spaces.metrics.arithmetic import ANGULAR, COSINE, HAMMING, MISSING, NORM, WHITENED
from ..compiling import Compilation
from ..threads import run_chunks
from .brute_force import KERNELS, PACKETS, BruteForce, uncompiled_seconds
from .copies import Copies
from .shares import Found, in_shares

if TYPE_CHECKING:
    from .nodes import Nodes
    from .tree import Tree

MOST_ANSWERS = 10**9  # neighbours from one call, at 16 bytes each


def nearest(
    X: Any, k: int, queries: Any = None, metric: MetricLike = "euclidean", **parameters: Any
) -> Found:
    """(distances, indices) of the k rows of X nearest each query, nearest first, exactly.

    With no queries, each row is searched against the others. Equal distances come in row order.
    X and the queries may be sparse matrices.
    `metric` is a name, a function of two points or a Metric; `parameters` are those of Metric.
    For "precomputed", X is the square table of distances, and a query is its distances to the rows.

    >>> nearest([[0, 0], [3, 4], [9, 9]], k=2, queries=[[0, 4]])
    (array([[3., 4.]]), array([[1, 0]]))
    >>> nearest(["a", "abc", "abcd"], k=1, metric=lambda s, t: abs(len(s) - len(t)))[1].ravel()
    array([1, 2, 1])
    """
    space = Space(X, as_metric(metric, **parameters), sparse=True, run=run_chunks)
    return Index(space).query(k, None if queries is None else space.prepare(queries))


def nearest_among(space: Space, queries: np.ndarray, rows: np.ndarray) -> Found:
    """Each prepared query's distance to the nearest of `rows`, and its place among them.

    >>> space = Space([0, 1, 5])
    >>> nearest_among(space, space.prepare([2]), np.array([0, 2]))
    (array([2.]), array([0]))
    """
    distances, places = Index(space.subset(rows)).query(1, space.subset_queries(queries, rows))
    return distances[:, 0], places[:, 0]


class Index:
    """Exact search in a Space, which keeps whatever it builds for later queries.

    >>> index = Index(Space([0, 1, 3]))
    >>> index.query(2, index.space.prepare([2.5]))
    (array([[0.5, 1.5]]), array([[2, 1]]))
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        # A read-only memory map, as joblib makes, would need kernels of its own.
        if space.spec and not space.sparse and not _is_plain(space.points, space.spec.scale):
            space.points = np.require(space.points, requirements=["C", "W", "E"])
            space.spec = space.spec._replace(scale=np.array(space.spec.scale))
        self._scans: dict[bool, BruteForce] = {}
        self._trees: dict[type, Tree] = {}
        self._spent = 0.0  # on searches with no tree, in the units of `_scan_cost`

    def __reduce__(self) -> tuple[type, tuple[Space]]:
        return Index, (self.space,)  # trees are quicker to build than to store

    def query(self, k: int, queries: np.ndarray | None = None) -> Found:
        """The k nearest to each prepared query, or to each point among the others."""
        space, k = self.space, self.space.checked_k(k, queries is None)
        own = np.arange(len(space)) if queries is None else np.full(queries.shape[0], -1)
        if len(own) * k > MOST_ANSWERS:
            raise ValueError(
                f"{k:,} neighbours for each of {len(own):,} queries are more than the limit of "
                f"{MOST_ANSWERS:,} in all. Ask in batches, or for fewer"
            )
        found = self.search(k, space.points if queries is None else queries, own)
        last, finite = found[0][:, -1], space.spec and space.spec.kind != MISSING
        if finite and len(last) and last[last.argmax()] == np.inf:  # `max` takes longer to call
            raise ValueError("the distances overflow float64: rescale the points")
        return found

    def search(self, k: int, queries: np.ndarray, own: np.ndarray) -> Found:
        """`query` without its checks, leaving out each query's `own` point if that is not -1."""
        queries = self.contiguous(queries)
        space, method = self.space, self._method(k, len(own))
        compiled = self.compiled(len(own), PACKETS if "packets" in method else KERNELS)
        if method == "brute force" or not compiled:
            return self.brute_force(compiled).query(k, queries, own)
        spec, exact_limit = space.spec, 2 * k + 128
        assert spec is not None
        if method == "packets":
            search = _packets().search
            return in_shares(lambda X, own: search(X, spec, k, queries, own), space.points, k, own)
        # A query is given up, with a first index of -1, when the filter cannot tell its neighbours
        # from a crowd of other points.
        job = space.points, spec, k, queries, own
        if method == "tree":
            distances, indices = self.tree(np.float32).query(k, queries, own, exact_limit)
        elif method == "stream":
            from .stream import stream

            distances, indices = stream(*job, exact_limit)
        else:
            distances, indices = _packets().search(*job, self._nodes, exact_limit)
        hard = (indices[:, 0] < 0).nonzero()[0]
        if len(hard):
            distances[hard], indices[hard] = self._crowded(k, queries[hard], own[hard])
        return distances, indices

    def _method(self, k: int, queries: int) -> str:
        """The quickest search, once it is compiled."""
        if not self.prunes(k):
            return "brute force"
        assert self.space.spec is not None
        (kind, p, scale), (rows, width) = self.space.spec, self.space.points.shape
        streams = kind in (NORM, ANGULAR, COSINE)
        in_packets = streams and p in (1, 2, np.inf) and not len(scale) and k <= 64
        if in_packets and width <= 4:
            # Its tree is quick to build, so some hundreds of queries pay for it, at once or in all.
            unpruned = 64 * width
            self._spent += max(queries - 160, 0) * (rows - unpruned) > 5500 * width**2
            large = rows > unpruned and (queries + 7) * rows > 2**14 * width**2
            return "packets in a tree" if large and self.wants_tree(queries, True) else "packets"
        if in_packets and (queries + 7) * rows * (width + 11) < 2**24:
            return "packets"  # a job this small ends before a tree is set up
        streams = streams and (in_packets or queries > 2)
        if self.wants_tree(queries, streams):
            return "tree"
        if in_packets and queries <= 24:
            return "packets"
        return "stream" if streams else "brute force"

    def contiguous(self, queries: Any) -> Any:
        """Prepared queries in the one layout that the kernels are compiled for."""
        dense = self.space.spec and not self.space.sparse
        return np.ascontiguousarray(queries) if dense else queries

    def compiled(self, queries: int, kernels: Compilation = KERNELS) -> bool:
        """Whether to use Numba for this many more queries: small jobs should not wait for it."""
        spec = self.space.spec
        if self.space.sparse:
            return True
        return spec is not None and kernels.worth_it(
            uncompiled_seconds(spec, queries * len(self.space))
        )

    def prunes(self, k: int) -> bool:
        """Whether a tree suits the metric, and would beat a scan for this k."""
        if (spec := self.space.spec) is None or self.space.sparse:
            return False
        rows, width = self.space.points.shape
        if spec.kind == MISSING or (spec.kind == HAMMING and len(spec.scale)):
            return False
        if spec.p not in (1, 2, np.inf) and width > 16:  # 1, 2 and ∞ bound it too loosely
            return False
        return k * k <= 64 * rows and width <= 2**20 and rows < 2**32

    def wants_tree(self, queries: int, streams: bool = False) -> bool:
        """Whether these queries, and those before them, would cost as much as building a tree."""
        self._spent += self._scan_cost(queries, streams)
        return self._spent >= 1 or np.float32 in self._trees

    def _scan_cost(self, queries: int, streams: bool = False) -> float:
        """The time of brute force, or of the stream, as a share of a tree's."""
        assert self.space.spec is not None
        (kind, p, _), width = self.space.spec, self.space.points.shape[1]
        if kind == WHITENED or p not in (1, 2, np.inf):
            return 1
        nanoseconds = (queries + 24) * (width + 2) / 40 if streams else queries * (6 + width / 4)
        share = nanoseconds / (80 + 12 * width)
        # Beyond 16 features a tree seldom prunes much. It halves the work all the same if the
        # queries are all the rows, and nearly so if it can quantise wide Euclidean rows.
        if streams and width > 16 and queries < len(self.space):
            return share / (1.25 if p == 2 and width > 48 else 3)
        return share

    def brute_force(self, compiled: bool) -> BruteForce:
        """The search with no tree. It is kept, for the sake of a sparse space's inverted index."""
        if compiled not in self._scans:
            self._scans[compiled] = BruteForce(self.space, compiled)
        return self._scans[compiled]

    def tree(self, dtype: type) -> "Tree":
        """The tree in one precision, built on first use."""
        from .tree import Tree

        if dtype not in self._trees:
            assert self.space.spec is not None
            self._trees[dtype] = Tree(self.space.points, self.space.spec, dtype)
        return self._trees[dtype]

    @cached_property
    def _nodes(self) -> "Nodes":
        from .nodes import kd_tree

        return kd_tree(self.space.points)

    @cached_property
    def distinct(self) -> tuple[Copies, "Index"]:
        """The groups of equal points, and an index of one from each."""
        copies = Copies(self.space.points)
        return copies, Index(self.space.subset(copies.first))

    def _crowded(self, k: int, queries: np.ndarray, own: np.ndarray) -> Found:
        """Answer queries that a filter left too many candidates: merge copies, or use float64."""
        if self._scan_cost(len(queries)) < 1:
            return self.brute_force(compiled=True).query(k, queries, own)
        copies, distinct = self.distinct
        if copies.sizes.max() <= 32:
            return self.tree(np.float64).query(k, queries, own, exact_limit=len(self.space))
        groups = distinct.search(min(k + 1, len(distinct.space)), queries, np.full(len(own), -1))
        return copies.others(*groups, k, own)


@cache
def _packets() -> Any:
    """The module, which loads Numba. An import statement would slow a tiny search by a tenth."""
    from . import packets

    return packets


def _is_plain(points: np.ndarray, scale: np.ndarray) -> bool:
    return type(points) is type(scale) is np.ndarray and points.flags.carray and scale.flags.carray
