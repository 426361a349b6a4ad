"""The one reader of users' arguments: lists, arrays, masked arrays, frames and sparse matrices.

Frames are pandas', polars' or Arrow's, recognised by their attributes so that none is imported.
"""

import copy
import numbers
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

Names = list[Any] | None
# Calls work(start, stop) for each chunk of range(total), given (work, total, chunk).
Runner = Callable[[Callable[[int, int], Any], int, int], list[Any]]
_PIECE = 8192


def in_turn(work: Callable[[int, int], Any], total: int, chunk: int) -> list[Any]:
    """The Runner that uses no threads."""
    return [work(start, min(start + chunk, total)) for start in range(0, total, chunk)]


def as_count(value: Any, name: str = "k") -> int:
    """A positive whole number.

    >>> as_count(0)
    Traceback (most recent call last):
    ValueError: k must be at least 1, not 0
    """
    if isinstance(value, bool) or not isinstance(value, (int, numbers.Integral)):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return int(value)


def as_number(value: Any, name: str) -> float:
    """A real number, which True and False are not."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def as_size(value: Any, name: str) -> float:
    """A number that is at least 0. Infinity is one."""
    if not as_number(value, name) >= 0:
        raise ValueError(f"{name} must be at least 0, not {value}")
    return float(value)


def check_same_rows(in_X: int, in_y: int) -> None:
    if in_X != in_y:
        raise ValueError(f"X has {in_X} rows, but y has {in_y}")


def is_sparse(data: Any) -> bool:
    return hasattr(data, "tocsr")


def column_names(data: Any) -> Names:
    """The names of a frame's columns; None for anything else."""
    if type(data) is np.ndarray:  # the usual case, and a failed `hasattr` is slow
        return None
    for attribute in "column_names", "columns":  # Arrow's `columns` holds the data
        if hasattr(type(data), attribute):
            return list(getattr(data, attribute))
    return None


def aligned(data: Any, names: Names, name: str) -> Any:
    """`data` with its columns in the order of `names`, if both sides have names.

    A pandas Series or a mapping is one row, named by its keys. Numbered columns, which is what
    pandas gives a bare array, go by position unless both sides have the same numbers.

    >>> aligned({"b": 2, "a": 1}, ["a", "b"], "weights")
    [1, 2]
    """
    if not names:
        return data
    given = column_names(data)
    one_row = given is None and hasattr(data, "keys") and not is_sparse(data)
    if given is None and not one_row:
        return data
    if given is None:
        if len(names) == 1 < len(data):  # a column of values, whose keys name its rows
            return data
        given = list(data.keys())
    if given == names and not isinstance(data, Mapping):
        return data
    if len(given) == len(names) == len(set(names)) and set(given) == set(names):
        if one_row:
            return [data[key] for key in names]
        return data.loc[:, names] if hasattr(data, "loc") else data.select(names)
    numbered = any(side == list(range(len(side))) for side in (given, names))
    if numbered or (one_row and len(names) == 1):
        return data
    raise ValueError(f"{name} has the columns {given}, but {names} are expected")


def as_array(data: Any, name: str) -> np.ndarray:
    """An array of any shape and type, with NaN for each cell that is masked, null or None.

    No cell changes its value: where a common type would round an integer or turn a number into
    text, the array holds objects.

    >>> as_array(np.ma.array([1, 2], mask=[0, 1]), "y"), as_array([2**60 + 1, 0.5], "y").dtype
    (array([1, nan], dtype=object), dtype('O'))
    """
    if type(data) is np.ndarray and not data.dtype.hasobject:
        return data
    if is_sparse(data):
        raise TypeError(f"{name} is sparse, and dense data is required: use {name}.toarray()")
    data = list(data) if isinstance(data, Iterator) else data
    listed = isinstance(data, list | tuple)
    if listed and any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, data))):
        data = [row.tolist() if np.ma.isMaskedArray(row) else row for row in data]
    try:
        cells = np.asarray(data)
    except ValueError:
        sizes = [np.size(row) for row in data]
        odd = next((row for row, size in enumerate(sizes) if size != sizes[0]), 0)
        raise ValueError(
            f"{name} is ragged: row 0 has {sizes[0]} values and row {odd} has {sizes[odd]}"
        ) from None
    if np.ma.is_masked(data):
        cells = cells.astype(cells.dtype if cells.dtype.kind == "f" else object)
        cells[np.ma.getmaskarray(data)] = np.nan
    elif cells.dtype.kind in "US" and listed:
        objects = np.asarray(data, object)
        if objects.ravel().tolist() != cells.ravel().tolist():
            cells = objects
    elif cells.dtype.kind == "f" and not isinstance(data, np.ndarray) and _has_large(cells):
        objects = _objects(data)
        cells = objects if _rounded_integers(objects, np.abs(cells) >= 2.0**53).any() else cells
    if cells.dtype == object:
        cells = np.where(np.frompyfunc(_is_missing, 1, 1)(cells), np.nan, cells)
    return cells


def as_cells(data: Any, name: str, width: int | None = None) -> np.ndarray:
    """A rectangular table with at least one cell, of any type.

    A flat list is one column, or one row where `width` is above 1.
    """
    cells = as_array(data, name)
    if cells.ndim == 0:
        raise ValueError(f"{name} must be a table of rows, not {type(data).__name__}")
    if cells.ndim > 2:
        raise ValueError(f"{name} must be a table of rows, but it has {cells.ndim} dimensions")
    if cells.size == 0:
        raise ValueError(f"{name} is empty: it has no {'columns' if len(cells) else 'rows'}")
    if cells.ndim == 1:
        cells = cells[:, None] if width in (None, 1) else cells[None]
    _check_width(cells, name, width)
    return cells


def as_table(
    data: Any,
    name: str = "X",
    *,
    width: int | None = None,
    names: Names = None,
    missing: bool = False,
    nan_hint: str = "",
    run: Runner = in_turn,
) -> np.ndarray:
    """A finite, C-ordered, writable float64 table, with its columns in the order of `names`.

    `missing` lets NaN through. `nan_hint` ends the error for a NaN, where the caller has another
    remedy to offer.

    >>> as_table([[0, 1], [2, float("nan")]])
    Traceback (most recent call last):
    ValueError: X has NaN at row 1, column 1. Fill or drop it
    """
    data = aligned(data, names, name)
    cells = as_cells(data, name, width)
    if cells.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real")
    if cells.dtype.kind in "mM" or _has_dates(data):
        raise TypeError(f"{name} holds dates or durations: convert them to numbers")
    try:
        table = np.array(cells, np.float64, order="C", copy=None if cells.flags.behaved else True)
    except (TypeError, ValueError, OverflowError):
        for (row, column), cell in np.ndenumerate(cells):
            try:
                float(cell)
            except (TypeError, ValueError, OverflowError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"{name} at {_place(data, row, column)}: {error}") from None
        raise
    if not _sum_of_squares(table, run) < 2.0**106:  # one quick pass clears most tables
        _refuse(np.isinf(table), data, name, "infinity", "Values must be finite")
        _refuse(np.abs(table) > 1e307, data, name, "a value beyond 1e307", "Rescale it")
        if not missing:
            _refuse(np.isnan(table), data, name, "NaN", f"Fill or drop it{nan_hint}")
        if cells.dtype.kind != "f":
            rounded = _rounded_integers(cells, np.abs(table) >= 2.0**53)
            what = "an integer that float64 would round"
            _refuse(rounded, data, name, what, "Subtract an offset")
    return table


def as_labels(y: Any, name: str = "y") -> np.ndarray:
    """One label a row, none missing, each with the value that it was given.

    >>> as_labels([10**17, 10**17 + 1, 0.5]).tolist()
    [100000000000000000, 100000000000000001, 0.5]
    """
    labels = as_array(y, name)
    if labels.shape[1:] == (1,):
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(
            f"{name} must have one label for each row, but its shape is {labels.shape}"
        )
    if (absent := labels != labels).any():
        raise ValueError(f"{name} has a missing label (NaN) at row {absent.argmax()}")
    return labels


def as_objects(data: Any, name: str) -> np.ndarray:
    """The items of a sequence, or the rows of a table, untouched and indexable by arrays."""
    if isinstance(data, str | bytes | Mapping) or not np.iterable(data):
        raise TypeError(f"{name} must be a sequence of points, not {type(data).__name__}")
    if np.ma.is_masked(data):
        row = np.argwhere(np.ma.array(data).mask)[0, 0]
        raise ValueError(f"{name} has a masked value at row {row}. Fill or drop it")
    if is_sparse(data) or column_names(data) is not None:
        items = as_array(data, name)
    else:
        items = np.asarray(data) if hasattr(data, "__array__") else np.fromiter(data, object)
    if len(items) == 0:
        raise ValueError(f"{name} is empty: it has no rows")
    return items


def as_distances(data: Any, name: str, width: int | None = None) -> np.ndarray:
    """A table of given distances: square, unless `width` says how many points there are."""
    table = as_table(data, name, width=width)
    if width is None and table.shape[0] != table.shape[1]:
        raise ValueError(f"precomputed distances must be square, but {name} is {table.shape}")
    _refuse(table < 0, data, name, "a negative distance", "Negative values in data are refused")
    return table


def as_sparse(data: Any, name: str, width: int | None = None) -> Any:
    """A sparse matrix of finite real numbers, as CSR with sorted columns and no repeated entry.

    It may share memory with `data`.
    """
    from scipy.sparse import csr_array

    if data.ndim != 2:
        raise ValueError(f"{name} must have 2 dimensions, not {data.ndim}")
    if data.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {data.dtype}")
    matrix = csr_array(data)
    _check_width(matrix, name, width)
    if not matrix.has_canonical_format:
        (matrix := matrix.copy()).sum_duplicates()
    if (bad := ~np.isfinite(matrix.data)).any():
        row = np.searchsorted(matrix.indptr, bad.argmax(), "right") - 1
        place = _place(data, int(row), matrix.indices[bad.argmax()])
        raise ValueError(f"{name} has NaN or infinity at {place}. Values must be finite")
    return matrix


def as_sparse_table(data: Any, name: str, width: int | None = None) -> Any:
    """`as_table` for a sparse matrix: a float64 CSR copy, with no stored zeros."""
    matrix = as_sparse(data, name, width)
    if 0 in matrix.shape:
        raise ValueError(f"{name} is empty: it has no {'columns' if matrix.shape[0] else 'rows'}")
    large = matrix.data[np.abs(matrix.data) >= 2.0**53]
    if len(large):
        as_table(large, f"the large values of {name}")  # refuses what float64 cannot hold
    table = matrix.astype(float)
    table.eliminate_zeros()
    return with_values(table, table.data)


def with_values(matrix: Any, values: np.ndarray) -> Any:
    """A CSR matrix with other stored values, and the 64-bit indices that the kernels take."""
    result = copy.copy(matrix)
    result.indptr, result.indices = (
        np.asarray(part, np.int64) for part in (matrix.indptr, matrix.indices)
    )
    result.data = values
    return result


def as_indicators(data: Any, name: str) -> np.ndarray | None:
    """A table of True and False as a Boolean array, whatever holds it; None for other data.

    >>> as_indicators([[True, False]], "sets"), as_indicators([[1, 0]], "sets")
    (array([[ True, False]]), None)
    """
    if column_names(data) is None and getattr(data, "ndim", 1) != 2:
        ordered = (hasattr(row, "__getitem__") and not isinstance(row, Mapping) for row in data)
        known = (cell for row in data for cell in row if not _is_missing(cell))
        if not (all(ordered) and isinstance(next(known, None), bool | np.bool_)):
            return None
        if not all(isinstance(cell, bool | np.bool_) for cell in known):
            return None
        data = list(data)
    cells = as_array(data, name)
    if cells.dtype == object:
        _refuse(cells != cells, data, name, "a missing value", "Fill or drop it")
        if all(isinstance(cell, bool | np.bool_) for cell in cells.flat):
            cells = cells.astype(bool)
    return cells if cells.dtype == bool else None


def _sum_of_squares(table: np.ndarray, run: Runner) -> float:
    """By BLAS, in pieces too short for it to wake its threads, which would compete with ours."""
    if table.size <= _PIECE:
        return np.vdot(table, table)
    pieces, rest = np.split(table.ravel(), [table.size - table.size % _PIECE])
    pieces = pieces.reshape(-1, _PIECE)

    def work(start: int, stop: int) -> float:
        with np.errstate(all="ignore"):
            return float(np.vecdot(pieces[start:stop], pieces[start:stop]).sum())

    return sum(run(work, len(pieces), 64), float(np.vdot(rest, rest)))


def _is_missing(cell: Any) -> bool:
    if cell is None or cell is np.ma.masked or type(cell).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(cell, float) and cell != cell


def _has_large(cells: np.ndarray) -> bool:
    """Whether any float is so large that it may be a rounded integer."""
    low, high = (extreme.reduce(cells, axis=None, initial=0) for extreme in (np.fmin, np.fmax))
    return max(-float(low), float(high)) >= 2.0**53


def _has_dates(data: Any) -> bool:
    """Beside numbers, polars would silently turn a date into a count of days or microseconds."""
    if not (column_names(data) and hasattr(data, "dtypes")):
        return False
    return any(hasattr(kind, "is_temporal") and kind.is_temporal() for kind in data.dtypes)


def _objects(data: Any) -> np.ndarray:
    """The cells as Python objects, read without passing through a common type."""
    for method in "rows", "to_list":  # a polars frame, and a series
        if hasattr(type(data), method):
            return np.asarray(getattr(data, method)(), object)
    return np.asarray(data.astype(object) if hasattr(data, "astype") else data, object)


def _rounded_integers(cells: np.ndarray, large: np.ndarray) -> np.ndarray:
    """Which of the `large` cells are integers that float64 cannot hold."""
    rounded = np.zeros(large.shape, bool)
    rounded[large] = [
        isinstance(cell, numbers.Integral) and int(cell) != float(cell) for cell in cells[large]
    ]
    return rounded


def _check_width(table: Any, name: str, width: int | None) -> None:
    if width is not None and table.shape[1] != width:
        raise ValueError(f"{name} has {table.shape[1]} columns, but {width} are expected")


def _refuse(bad: np.ndarray, data: Any, name: str, what: str, advice: str) -> None:
    if bad.any():
        row, column = divmod(int(bad.argmax()), bad.shape[1])
        raise ValueError(f"{name} has {what} at {_place(data, row, column)}. {advice}")


def _place(data: Any, row: int, column: int) -> str:
    names = column_names(data)
    return f"row {row}, column {column}" + (f" ({names[column]!r})" if names else "")
