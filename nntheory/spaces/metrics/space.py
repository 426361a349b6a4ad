"""Checked points together with their metric."""

import copy
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from . import arithmetic, inputs, scaling
from .arithmetic import ANGULAR, COSINE, HAMMING, MISSING, NORM, WHITENED, Spec
from .decimals import ONE, whole_units
from .metric import POWERS, MetricLike, as_metric

_KINDS = {"hamming": HAMMING, "angular": ANGULAR, "cosine": COSINE, "nan_euclidean": MISSING}
_DIRECTIONAL = "angular", "cosine"  # the metrics whose points are scaled to length 1
_MOST_DENSE = 2**27  # cells of a sparse matrix that is made dense, for a metric that needs it so
_TILE = 2**15  # coordinates measured at once: small enough to stay in cache


class Space:
    """Points under a metric, whose parameters are fitted on these points alone.

    points: the points as the metric reads them. Any selection of them is a valid set of queries;
        other queries go through `prepare` first.
    spec: the metric for `kernels`, or None if it is a function or precomputed.
    sparse: whether `points` is a CSR matrix. X may be sparse only if the argument allows it.
    unit: the length, as the user wrote it, of a distance of 1. See `in_whole_units`.

    >>> space = Space([[0, 0], [3, 4], [6, 8]])
    >>> space.between(space.prepare([[0, 4]]), [0, 1])
    array([[4., 3.]])
    >>> space.paired(space.points[[0, 1]], [2, 2])
    array([10.,  5.])
    """

    unit = _cell_unit = ONE
    spec: Spec | None = None
    _cells: Any = None  # X as read, before the metric transforms it
    _codes: dict[Any, int] | None = None
    _order: np.ndarray | None = None
    _mean: np.ndarray | None = None
    _stretch: np.ndarray | None = None  # the weights of a directional metric

    def __init__(
        self,
        X: Any,
        metric: MetricLike = "euclidean",
        *,
        suggest_nan_metric: bool = True,
        sparse: bool = False,
        run: inputs.Runner = inputs.in_turn,
    ) -> None:
        self._names = inputs.column_names(X)
        self.metric = as_metric(metric).aligned(self._names)
        self._run = run  # for passes over a whole table
        self._nan_hint = ", or use metric='nan_euclidean'" if suggest_nan_metric else ""
        name, self._takes_sparse = self.metric.name, sparse
        self.sparse = sparse and inputs.is_sparse(X) and self._stays_sparse(X)
        if callable(name):
            self.points: Any = inputs.as_objects(X, "X")
        elif name == "precomputed":
            self.points = self._cells = inputs.as_distances(X, "X")
        else:
            table = self._cells = self._table(X, "X", None)
            self.spec = self._fit(name, table)
            self.points = self._placed(table, "X")
        # Whether `points` may be X itself or a view of it.
        self._borrowed = not self.sparse and (
            self.points is X
            or not self.points.flags.owndata
            or not isinstance(X, list | tuple | np.ndarray)
        )

    def __len__(self) -> int:
        return self.points.shape[0]

    def prepare(self, queries: Any, name: str = "queries") -> np.ndarray:
        """Check new points and put them in the form of `points`."""
        queries = inputs.aligned(queries, self._names, name)
        if callable(self.metric.name):
            return inputs.as_objects(queries, name)
        if self.spec is None:
            return self._cell_unit.count(inputs.as_distances(queries, name, len(self)))
        table = self._table(queries, name, self.points.shape[1])
        if self.sparse:
            return self._placed(inputs.with_values(table, self._cell_unit.count(table.data)), name)
        return self._placed(self._cell_unit.count(table), name)

    def in_whole_units(self) -> "Space":
        """The space with short decimals as whole numbers, between which ties are exact.

        `unit.length` converts its distances back, and `unit.count` converts a radius for it. Where
        nothing changes, and after `subset` or `detached`, the result is this very space.

        >>> tenths = Space([0.1, 0.2, 0.3]).in_whole_units()
        >>> tenths.unit.length(tenths.between(tenths.prepare([0.2])))
        array([[0.1, 0. , 0.1]])
        """
        name, unitless = self.metric.name, self.metric.unitless
        if self._cells is None or name == "hamming":
            return self
        if self.sparse:
            values, unit = whole_units(np.append(self._cells.data, 0.0)[:, None])
            table = inputs.with_values(self._cells, values[:-1, 0])
        else:
            table, unit = whole_units(self._cells, by_column=unitless)
        if unit is ONE:
            return self
        whole = copy.copy(self)
        whole.points, whole._cells, whole._cell_unit = table, None, unit
        if not unitless and name not in _DIRECTIONAL:
            whole.unit = unit._replace(tolerance=0.0)
        if name != "precomputed":
            whole.spec = whole._fit(str(name), table)
            whole.points = whole._placed(table, "X")
        return whole

    def between(self, queries: np.ndarray, rows: Any = slice(None)) -> np.ndarray:
        """The distance from each prepared query to each of the points `rows`."""
        if self.metric.name == "precomputed":
            return queries[:, rows].copy()
        if self.sparse:
            chosen = np.arange(len(self))[rows]
            owners, places = np.indices((queries.shape[0], len(chosen))).reshape(2, -1)
            return self._sparse_pairs(queries, owners, chosen[places]).reshape(-1, len(chosen))
        points = self.points[rows]
        result = np.empty((len(queries), len(points)))
        if self.spec is None:
            for row, query in enumerate(queries):
                result[row] = [self.call(query, point) for point in points]
            return result
        columns = np.ascontiguousarray(points.T)[:, None]
        step = 1 + _TILE // max(points.size, 1)
        for start in range(0, len(queries), step):
            block = queries[start : start + step].T[:, :, None]
            result[start : start + step] = arithmetic.distance(block, columns, self.spec)
        return result

    def paired(self, queries: np.ndarray, rows: Any) -> np.ndarray:
        """The distance from the i-th prepared query to the point `rows[i]`, for each i."""
        if self.metric.name == "precomputed":
            return queries[np.arange(len(queries)), rows]
        if self.sparse:
            return self._sparse_pairs(queries, np.arange(queries.shape[0]), rows)
        points = self.points[rows]
        if self.spec is None:
            return np.array([self.call(*pair) for pair in zip(queries, points, strict=True)])
        return arithmetic.distance(queries.T, points.T, self.spec)

    def subset(self, rows: Any) -> "Space":
        """Some of the points, under the metric as already fitted."""
        part = copy.copy(self)
        part.points, part._cells = self.points[rows], None
        if self.metric.name == "precomputed":
            part.points, part._names = part.points[:, rows], None
        return part

    def with_distances(self, table: np.ndarray) -> "Space":
        """A precomputed space with its table of distances replaced."""
        other = copy.copy(self)
        other.points = other._cells = table
        return other

    def subset_queries(self, queries: np.ndarray, rows: Any) -> np.ndarray:
        """Prepared queries, in the form that `subset(rows)` takes."""
        return queries[:, rows] if self.metric.name == "precomputed" else queries

    def detached(self) -> "Space":
        """The same space with its own copy of the points, which later edits to X cannot reach."""
        own = copy.copy(self)
        own._cells = None
        if self._borrowed:
            own.points, own._borrowed = self.points.copy(), False
        return own

    def checked_k(self, k: int, leave_out: bool) -> int:
        """k, if there are that many points to find; with `leave_out`, besides the query itself."""
        if (k := inputs.as_count(k)) > len(self) - leave_out:
            points = f"{len(self) - leave_out} {'other ' * leave_out}points"
            raise ValueError(f"k = {k} is more than the {points} (n_samples = {len(self)})")
        return k

    def call(self, x: Any, y: Any) -> float:
        """The checked distance between two points, where the metric is a function."""
        value = self.metric.name(x, y)  # type: ignore[operator]
        try:
            if float(value) >= 0:
                return float(value)
        except (TypeError, ValueError):
            pass
        raise ValueError(f"the metric gave {value!r} for {x!r} and {y!r}: not a number ≥ 0")

    def _sparse_pairs(self, queries: Any, owners: np.ndarray, rows: Any) -> np.ndarray:
        from .sparse import paired

        assert self.spec is not None
        return paired(queries, owners, self.points, rows, self.spec)

    def _stays_sparse(self, X: Any) -> bool:
        """Whether a sparse X is searched as it is. The distances are the same either way."""
        name, cells = self.metric.name, math.prod(X.shape)
        if name not in POWERS or name in ("mahalanobis", "nan_euclidean") or self.metric.learns:
            if cells > _MOST_DENSE and name in POWERS:
                raise ValueError(
                    f"{self.metric} needs dense rows. X has {cells:,} cells, and the limit is "
                    f"{_MOST_DENSE:,}. Scale the columns yourself, or choose another metric"
                )
            return False
        return X.shape[-1] > 64 and 8 * X.nnz < cells

    def _table(self, data: Any, name: str, width: int | None) -> Any:
        """X or queries as checked numbers: sparse if this space is, and otherwise dense."""
        if self._takes_sparse and inputs.is_sparse(data):
            data = inputs.as_sparse_table(data, name, width)
            if self.sparse:
                return data
            data = data.toarray()
        elif self.sparse:
            from scipy.sparse import csr_array

            return inputs.as_sparse_table(csr_array(inputs.as_table(data, name, width=width)), name)
        if self.metric.name == "hamming":
            data = self._coded(data, name, width)
        missing = self.metric.name == "nan_euclidean"
        return inputs.as_table(
            data, name, width=width, missing=missing, nan_hint=self._nan_hint, run=self._run
        )

    def _coded(self, data: Any, name: str, width: int | None) -> Any:
        """Hamming distance only compares cells, so letters and categories become numbers."""
        data = [data] if isinstance(data, str) and width is not None else data
        data = list(data) if isinstance(data, Iterator) else data
        if np.iterable(data) and not (inputs.column_names(data) or inputs.is_sparse(data)):
            words = all(isinstance(row, str) for row in data)
            data = [list(row) for row in data] if words else data
        cells = inputs.as_cells(data, name, width)
        if width is None and cells.dtype.kind not in "biufc":
            self._codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells.flat))}
        if self._codes is None:
            return data
        codes = [self._codes.get(cell, -1) if cell == cell else math.nan for cell in cells.flat]
        return np.reshape(codes, cells.shape)

    def _fit(self, name: str, table: np.ndarray) -> Spec:
        """The metric as numbers, with its weights and any spreads learnt from the table."""
        metric, width = self.metric, table.shape[1]
        kind, p = _KINDS.get(name, NORM), float(metric.p or POWERS[name])
        if name == "mahalanobis":
            if width > scaling.MOST_WHITENED:
                raise ValueError(
                    f"X has {width:,} columns, and the limit for mahalanobis is "
                    f"{scaling.MOST_WHITENED:,}. Keep its leading principal components instead"
                )
            self._order, matrix = scaling.whitening(table, metric.covariance)
            if np.array_equal(matrix, np.diag(matrix.diagonal())):
                return Spec(NORM, p, matrix.diagonal()[None].copy())
            return Spec(WHITENED, p, matrix)
        if metric.weights is None and metric.variances is None and not metric.learns:
            return _unweighted(kind, p, width)
        scale = np.ones(width)
        if metric.variances is not None:
            scale = scaling.inverse(np.sqrt(_per_feature(metric.variances, "variances", width)))
            if not scale.all():
                raise ValueError("variances must be positive")
        elif name == "scaled_euclidean" or (metric.standardize and kind != HAMMING):
            mean, spread = scaling.moments(table, ddof=name == "scaled_euclidean")
            scale, self._mean = scaling.inverse(spread), mean
        if metric.weights is not None:
            weights = _per_feature(metric.weights, "weights", width)
            weights = weights / (math.fsum(weights) / width) if kind == HAMMING else weights
            scale = scale * (weights if p == math.inf else np.float_power(weights, 1 / p))
        if name in _DIRECTIONAL:  # angles ignore a common factor, and a small one cannot overflow
            self._stretch, scale = (
                np.ldexp(scale, -max(math.frexp(scale.max())[1] - 1, 0)),
                np.ones(width),
            )
        return _unweighted(kind, p, width) if (scale == 1).all() else Spec(kind, p, scale[None])

    def _placed(self, table: Any, name: str) -> Any:
        """A table in the form of `points`: its columns reordered, or its rows of length 1."""
        if self._order is not None:
            return table.take(self._order, axis=1)
        if self.metric.name not in _DIRECTIONAL:
            return table
        if self.sparse:
            return scaling.sparse_unit_rows(table, self._stretch, name)
        table = table if self._mean is None else table - self._mean
        return scaling.unit_rows(
            table if self._stretch is None else table * self._stretch, name, self._run
        )


@lru_cache(maxsize=64)
def _unweighted(kind: int, p: float, width: int) -> Spec:
    return Spec(kind, p, np.empty((0, width)))


def _per_feature(values: Any, name: str, width: int) -> np.ndarray:
    table = inputs.as_table(values, name, width=width)
    if len(table) != 1 or (table < 0).any() or not table.any():
        raise ValueError(f"{name} must be {width} numbers, none negative and not all zero")
    return table[0]
