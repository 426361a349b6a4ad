"""Rows that are copies of one another need to be searched only once."""

import numpy as np

from ..arrays import level_starts, ranges


class Copies:
    """The groups of equal rows of a table, numbered in order of first appearance.

    >>> copies = Copies(np.array([[5.0], [2.0], [5.0]]))
    >>> copies.group, copies.first, copies.sizes
    (array([0, 1, 0]), array([0, 1]), array([2, 1]))
    """

    def __init__(self, table: np.ndarray) -> None:
        table = table + 0.0  # −0 becomes 0, so that equal rows have equal bytes
        keys = table.view(f"V{table[0].nbytes}" if table.shape[1] > 1 else np.int64).ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        self.first = np.sort(first)
        self.group = np.searchsorted(self.first, first)[group]
        self.sizes = np.bincount(self.group)
        self._members = np.argsort(self.group, kind="stable")
        self._starts = np.cumsum(self.sizes) - self.sizes

    def others(
        self, lengths: np.ndarray, groups: np.ndarray, k: int, own: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest rows but a query's `own` (-1 for none), from its k + 1 nearest groups."""
        wanted = min(k + 1, len(self.group))
        distances, indices = np.empty((len(own), k)), np.empty((len(own), k), np.int64)
        step = 1 + 2**22 // (wanted * groups.shape[1])
        for start in range(0, len(own), step):
            rows = slice(start, start + step)
            near, named = self.expand(lengths[rows], groups[rows], wanted)
            places = np.arange(k) + np.cumsum(named == own[rows, None], axis=1)[:, :k]
            distances[rows] = np.take_along_axis(near, places, axis=1)
            indices[rows] = np.take_along_axis(named, places, axis=1)
        return distances, indices

    def expand(
        self, distances: np.ndarray, groups: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest rows, from each query's k nearest groups (or all that there are)."""
        sizes = self.sizes[groups]
        before = np.cumsum(sizes, axis=1) - sizes
        starts = level_starts(distances)
        # A group ranks behind all nearer rows, and behind the first row of each tied one before it.
        ahead = np.take_along_axis(before, starts, axis=1) + np.arange(groups.shape[1]) - starts
        taken = np.clip(k - ahead, 0, sizes)
        cells, members = ranges(self._starts[groups].ravel(), taken.ravel())
        levels = (starts + np.arange(len(groups))[:, None] * groups.shape[1]).ravel()[cells]
        ranked = np.sort(levels * len(self.group) + self._members[members])
        totals = taken.sum(axis=1)
        best = ranked[(np.cumsum(totals) - totals)[:, None] + np.arange(k)]
        levels, rows = np.divmod(best, len(self.group))
        return distances.ravel()[levels], rows
