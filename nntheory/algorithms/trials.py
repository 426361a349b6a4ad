"""Many small k-NN experiments at once, for simulations that need thousands of independent trials.

The first trials of an experiment run the public `nearest` or `KNNClassifier.predict`. A batched
Euclidean scan adds the rest, and only if it gave the same answers on those.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..spaces.metrics.arithmetic import NORM, Spec
from ..spaces.problems import Problem
from . import neighbours
from .neighbours import packets

_NUMBERS_A_BATCH = 1 << 19
# A fault in a sixth of the answers escapes 128 of them with chance 10⁻¹⁰. Large samples get fewer.
_PUBLIC_ANSWERS, _PUBLIC_ROWS = 128, 1 << 15


class Disagreement(AssertionError):
    """A public algorithm and a scan gave different answers."""


def require_same(algorithm: str, found: Any, expected: Any) -> None:
    """Raise Disagreement unless an algorithm's answers are the expected ones, up to rounding."""
    if wrong := np.count_nonzero(~np.isclose(found, expected, rtol=1e-9, atol=0)):
        raise Disagreement(
            f"{wrong} of {np.size(found)} answers of {algorithm} differ from a scan's"
        )


def side_by_side(*tables: np.ndarray) -> list[np.ndarray]:
    """Arrays of shape (trials, rows, d) as flat tables, in which one search serves every trial.

    Two more coordinates put the trials on a grid, further apart than any two rows of one trial.
    """
    trials, _, d = tables[0].shape
    span = max(table.max() for table in tables) - min(table.min() for table in tables)
    cells = np.column_stack(np.divmod(np.arange(trials), math.isqrt(trials)))
    places = cells * (1 + math.ceil(span * math.sqrt(d)))
    return [np.hstack([t.reshape(-1, d), places.repeat(t.shape[1], axis=0)]) for t in tables]


def nearest_in_trials(
    X: np.ndarray, queries: np.ndarray, k: int = 1, *, public: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """(distances, indices) of shape (trials, queries, k), from arrays of shape (trials, rows, d).

    With `public`, the first trials also run `nearest`, which must agree.

    >>> nearest_in_trials([[[0], [5]], [[5], [0]]], [[[1]], [[1]]])[1].ravel()
    array([0, 1])
    """
    X, queries = (np.require(array, float, ["C", "W"]) for array in (X, queries))
    if not (X.ndim == queries.ndim == 3 and X.shape[::2] == queries.shape[::2]):
        raise ValueError(
            f"need shapes (trials, rows, d) that match, not {X.shape} and {queries.shape}"
        )
    if not 1 <= k <= X.shape[1]:
        raise ValueError(f"k must be from 1 to the {X.shape[1]} points of a trial, not {k}")
    spec, nobody = Spec(NORM, 2.0, np.empty((0, X.shape[2]))), np.full(queries.shape[1], -1)
    rows, asked = (table.reshape(-1, X.shape[2]) for table in (X, queries))
    answers = packets.search(rows, spec, k, asked, nobody, trials=len(X))
    distances, indices = (part.reshape(*queries.shape[:2], k) for part in answers)
    if public:
        head = slice(_public_trials(X.shape[1], queries.shape[1]))
        rows, asked = side_by_side(X[head], queries[head])
        lengths, found = neighbours.nearest(rows, k, asked)
        require_same("nearest", found % X.shape[1], indices[head].reshape(-1, k))
        require_same("nearest", lengths, distances[head].reshape(-1, k))
    return distances, indices


def predict_in_trials(X: np.ndarray, y: np.ndarray, queries: np.ndarray, k: int = 1) -> np.ndarray:
    """The k-NN label of each query of each trial, given labels 0, 1, … of shape (trials, rows).

    The first trials are answered by `KNNClassifier.predict`, which must agree with the scan but
    for ties in distance. There the classifier shares the vote, and the scan takes the first row.

    >>> predict_in_trials(np.array([[[0], [5]]]), np.array([[0, 1]]), np.array([[[4], [1]]]))
    array([[1, 0]])
    """
    from .estimators import KNNClassifier

    distances, found = nearest_in_trials(X, queries, min(k + 1, X.shape[1]), public=False)
    predicted = _majority(y[np.arange(len(X))[:, None, None], found[..., :k]])
    head = slice(_public_trials(X.shape[1], queries.shape[1]))
    rows, asked = side_by_side(X[head], queries[head])
    answers = KNNClassifier(k).fit(rows, y[head].ravel()).predict(asked)
    answers = answers.reshape(predicted[head].shape)
    untied = (np.diff(distances[head]) > 1e-9 * distances[head, :, 1:]).all(axis=2)
    require_same("KNNClassifier.predict", answers[untied], predicted[head][untied])
    predicted[head] = answers
    return predicted


def in_batches(trials: int, numbers: int, run: Callable[[int, bool], np.ndarray]) -> np.ndarray:
    """Join `run(count, is_first)` over batches of little memory, at `numbers` values a trial."""
    step = 1 + _NUMBERS_A_BATCH // numbers
    starts = range(0, trials, step)
    return np.concatenate([run(min(step, trials - done), not done) for done in starts])


def knn_risks(
    problem: Problem, rng: np.random.Generator, *, n: int, trials: int, k: int = 1, queries: int = 8
) -> np.ndarray:
    """An independent, unbiased estimate from each trial of the risk of k-NN on n points."""

    def run(count: int, first: bool) -> np.ndarray:
        X, asked = problem.points(rng, count, n), problem.points(rng, count, queries)
        found = nearest_in_trials(X, asked, k, public=False)[1]
        # Given the points, labels are independent, so only those that vote need to be drawn.
        predicted = _majority(problem.labels(rng, X[np.arange(count)[:, None, None], found]))
        if first:
            head = slice(_public_trials(n, queries))
            labels = problem.labels(rng, X[head])
            predicted[head] = predict_in_trials(X[head], labels, asked[head], k)
        return problem.risk(asked, predicted).mean(axis=1)

    return in_batches(trials, max(n, 4 * k * queries), run).clip(0, 1)


def _public_trials(rows: int, queries: int) -> int:
    return min(math.ceil(_PUBLIC_ANSWERS / queries), math.ceil(_PUBLIC_ROWS / rows))


def _majority(labels: np.ndarray) -> np.ndarray:
    """The commonest label along the last axis; of several, the one that comes first."""
    if labels.shape[-1] == 1:
        return labels[..., 0]
    votes = np.stack([(labels == c).sum(axis=-1) for c in range(labels.max() + 1)], axis=-1)
    first = np.take_along_axis(votes, labels, axis=-1).argmax(axis=-1, keepdims=True)
    return np.take_along_axis(labels, first, axis=-1)[..., 0]
