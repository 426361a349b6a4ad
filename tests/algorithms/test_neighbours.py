"""Every path of the search, forced, equals the plain scan to the last bit."""

import os
import subprocess
import sys
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import nntheory as nt
from nntheory.algorithms import threads
from nntheory.algorithms.neighbours import Index, nodes, packets, shares, stream, tree
from nntheory.algorithms.neighbours.balls import ball_totals
from nntheory.algorithms.neighbours.brute_force import BruteForce
from nntheory.reference import scan
from nntheory.spaces.metrics import Metric, Space
from nntheory.spaces.metrics.arithmetic import ANGULAR, COSINE, NORM

TWISTS = {
    "none": lambda X, rng: X,
    "integers": lambda X, rng: X.round(),
    "wide integers": lambda X, rng: (X * 2.0 ** rng.integers(6, 13)).round(),
    "decimals": lambda X, rng: X.round(1),
    "copies": lambda X, rng: X[rng.integers(0, 3, len(X))],
    "near copies": lambda X, rng: X[rng.integers(0, 3, len(X))] + X * 1e-13,
    "float32 edge": lambda X, rng: X[rng.integers(0, 3, len(X))] + X * 3e-7,
    "near ties": lambda X, rng: X.round() + X * 1e-7,
    "offset": lambda X, rng: X + 1e9,
    "far clusters": lambda X, rng: (
        X + 10.0 ** rng.integers(4, 13) * rng.integers(0, 2, (len(X), 1))
    ),
    "mixed columns": lambda X, rng: X * 10.0 ** rng.integers(-30, 30, X.shape[1]),
    "mixed rows": lambda X, rng: X * 10.0 ** rng.integers(-140, 140, (len(X), 1)),
    "outliers": lambda X, rng: X * np.where(rng.random(X.shape) < 0.02, 1e100, 1),
    "flat": lambda X, rng: X[:, :1] * rng.normal(size=X.shape[1]),
}
SIZES = [0, 0, 0, 1e-318, 1e-300, 1e-160, 1e-40, 1e40, 1e160, 1e300]
METRICS = [
    *["euclidean", "manhattan", "chebyshev", "hamming", "angular", "cosine", "mahalanobis"],
    *(Metric("minkowski", p=p) for p in (1.2, 3, 20)),
    Metric("scaled_euclidean"),
    Metric("manhattan", standardize=True),
]


@st.composite
def searches(draw):
    """(space, k, queries or None), with enough points for a tree of several levels."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = (
        draw(st.sampled_from([3, 32, 33, 70, 150, 290])),
        draw(st.sampled_from([1, 2, 5, 19, 26])),
    )
    X = rng.normal(size=(n + 30, d))
    for twist in draw(st.lists(st.sampled_from(list(TWISTS)), min_size=1, max_size=2, unique=True)):
        X = TWISTS[twist](X, rng)
    X = X / max(np.abs(X).max(), 1) * size if (size := draw(st.sampled_from(SIZES))) else X
    metric = draw(st.sampled_from(METRICS))
    try:
        space = Space(X[:n], metric)
        queries = space.prepare(X[n:]) if draw(st.booleans()) else None
    except ValueError as error:
        assert "no angle" in str(error) or "too small to divide" in str(error)
        space, queries = Space(X[:n]), None
    return space, min(draw(st.sampled_from([1, 2, 10, 17, 40, 100])), n - 1), queries


def by_tree(dtype, cross=False):
    def search(space, k, queries, own):
        forced = {"WORTH_A_PILOT": 0, "WORTH_CROSSING": -9 if cross else 9, "BUILD_COST": np.inf}
        with mock.patch.multiple(tree, **forced):
            return tree.Tree(space.points, space.spec, dtype).query(k, queries, own, len(space))

    return search


def by_stream(space, k, queries, own):
    if space.spec.kind not in (NORM, ANGULAR, COSINE):
        return BruteForce(space, True).query(k, queries, own)
    with mock.patch.multiple(shares, WORTH_SHARING=0, thread_count=lambda: 1 + k % 3):
        return stream.stream(space.points, space.spec, k, queries, own, len(space))


def by_packets(in_a_tree):
    def search(space, k, queries, own):
        kind, p, scale = space.spec
        if kind not in (NORM, ANGULAR, COSINE) or p not in (1, 2, np.inf) or len(scale):
            return BruteForce(space, True).query(k, queries, own)
        built = [nodes.kd_tree(space.points)] if in_a_tree else []
        return packets.search(space.points, space.spec, k, queries, own, *built)

    return search


def by_method(method):
    def search(space, k, queries, own):
        (kind, p, scale), chosen = space.spec, method
        if kind not in (NORM, ANGULAR, COSINE) or p not in (1, 2, np.inf) or len(scale):
            chosen = "tree"
        with (
            mock.patch.multiple(Index, _method=lambda *_: chosen, compiled=lambda *_: True),
            mock.patch.multiple(shares, WORTH_SHARING=0, thread_count=lambda: 1 + k % 3),
        ):
            return Index(space).search(k, queries, own)

    return search


PATHS = {
    "brute force": lambda space, *search: BruteForce(space, False).query(*search),
    "compiled brute force": lambda space, *search: BruteForce(space, True).query(*search),
    "packets": by_packets(False),
    "packets in a tree": by_packets(True),
    "packets in shares": by_method("packets"),
    "stream": by_stream,
    "float32 tree": by_tree(np.float32),
    "float64 tree": by_tree(np.float64),
    "float32 pairs": by_tree(np.float32, cross=True),
    "float64 pairs": by_tree(np.float64, cross=True),
    "tree, then its fall-backs": by_method("tree"),
    "packets, then their fall-backs": by_method("packets in a tree"),
    "fall-backs": lambda space, *search: Index(space)._crowded(*search),
}


def run(path, space, k, queries):
    own = np.arange(len(space)) if queries is None else np.full(len(queries), -1)
    return PATHS[path](space, k, space.points if queries is None else queries, own)


@settings(max_examples=400)
@given(searches())
def test_every_path_equals_the_scan(search):
    expected = scan(*search)
    for path in PATHS:
        np.testing.assert_array_equal(run(path, *search), expected, err_msg=path)


@settings(max_examples=200)
@given(searches(), st.booleans(), st.sampled_from([0, 1, 1, 1 - 1e-16, 1.5, np.inf]))
def test_every_ball_holds_what_the_scan_finds(search, rim, stretch):
    space, k, queries = search
    queries = space.points if queries is None else queries
    distances, each = space.between(queries), sparse.eye_array(len(space), format="csr")
    with np.errstate(invalid="ignore", over="ignore"):
        radii = np.nan_to_num(np.sort(distances)[:, k] * stretch, posinf=np.inf)
    expected = (np.equal if rim else np.less_equal)(distances, radii[:, None])
    for compiled in False, True:
        forced = dict.fromkeys(["compiled", "prunes", "wants_tree"], lambda *_, c=compiled: c)
        with mock.patch.multiple(Index, **forced):
            found = ball_totals(Index(space), each, queries, radii, rim=rim)
        np.testing.assert_array_equal(found.toarray(), expected)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "hamming"])
@pytest.mark.parametrize("size, shift", [(1, 0), (1, 0.1), (300, 0), (1500, 0), (5001, 0)])
def test_whole_numbers_on_either_side_of_float32s_exact_range(metric, size, shift):
    rng = np.random.default_rng(0)
    X = rng.integers(-1, 2, (340, 6)) * size + rng.integers(0, 2, (340, 6)) + 2.0**40
    space, queries = Space(X[:300], metric), X[300:] + shift
    for path in PATHS:
        np.testing.assert_array_equal(run(path, space, 9, queries), scan(space, 9, queries), path)


def test_a_query_that_one_thread_gives_up_is_still_answered(monkeypatch):
    X = np.random.default_rng(0).normal(size=(3000, 4))
    X[2000:] = 0.1
    monkeypatch.setattr(Index, "_method", lambda *_: "stream")
    monkeypatch.setattr(Index, "compiled", lambda *_: True)
    monkeypatch.setattr(shares, "WORTH_SHARING", 0)
    monkeypatch.setattr(shares, "thread_count", lambda: 3)
    np.testing.assert_array_equal(nt.nearest(X, 3, X[1995:2005]), scan(Space(X), 3, X[1995:2005]))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("n, d, count, k", [(5000, 3, 0, 7), (5000, 2, 700, 64), (3000, 40, 9, 5)])
def test_packets_on_threads_equal_brute_force(monkeypatch, metric, n, d, count, k):
    X = np.random.default_rng(0).normal(size=(n + count, d))
    X[::2] = X[::2].round(1) + 0.05
    space = Space(X[:n], metric)
    queries = space.prepare(X[n:]) if count else None
    expected = run("compiled brute force", space, k, queries)
    for module in threads, nodes:
        monkeypatch.setattr(module, "thread_count", lambda: 3)
    for path in "packets", "packets, then their fall-backs":
        np.testing.assert_array_equal(run(path, space, k, queries), expected, path)


@pytest.mark.parametrize("path", ["packets in shares", "stream"])
def test_shares_leave_out_the_querys_own_row_and_keep_ties_in_order(path):
    space = Space(np.random.default_rng(0).integers(0, 4, (900, 3)))
    own = np.array([0, 299, 300, 449, 450, 899])
    for k in 1, 2, 20:
        expected = [part[own] for part in scan(space, k)]
        np.testing.assert_array_equal(PATHS[path](space, k, space.points[own], own), expected)


def test_a_gap_that_the_keys_cannot_show_is_measured():
    """The nearest point is last, where its number makes its key the greatest."""
    X = 1 + 2.0**-52 * np.arange(100)[::-1, None]
    for path in "packets", "packets in a tree":
        assert run(path, Space(X), 1, np.zeros((1, 1)))[1].item() == 99


@pytest.mark.parametrize("part, nothing", [("growth", 1.0), ("unit", 0.0)])
def test_each_part_of_the_margin_is_needed(part, nothing):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 16))  # any wider, and the rows could be quantised
    if part == "growth":  # unit vectors around a query at the centre, whose slack is nil
        X = X * (rng.random(X.shape) < 0.4) + np.eye(16)[rng.integers(0, 16, 300)]
        X, queries = X / np.linalg.norm(X, axis=1)[:, None], np.zeros((1, 16))
    else:
        X = queries = TWISTS["float32 edge"](X, rng)
    space, own = Space(X), np.full(len(queries), -1)
    built, expected = tree.Tree(space.points, space.spec), scan(space, 5, queries)[1]
    assert np.array_equal(built.query(5, queries.copy(), own, 999)[1], expected)
    setattr(built.rounding, part, nothing)
    assert not np.array_equal(built.query(5, queries.copy(), own, 999)[1], expected)


WIDE = {
    "Gaussian": lambda X: X,
    "bits": lambda X: 1.0 * (X > 0),
    "counts": lambda X: (X * 200).round(),
    "decimals": lambda X: X.round(1),
    "near copies": lambda X: X[np.arange(len(X)) % 101] + X * 3e-5,  # none in the sample
    "tiny": lambda X: X * 1e-200 + 1e-195,
}


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "mahalanobis"])
@pytest.mark.parametrize("kind", WIDE)
@pytest.mark.parametrize("width", [20, 33])
def test_quantised_rows_give_the_scans_answer(width, kind, metric):
    X = WIDE[kind](np.random.default_rng(width).normal(size=(440, width)))
    space = Space(X[:400], metric)
    assert tree.Tree(space.points, space.spec).rounding.step
    # The longer queries are beyond the grid, where 32-bit totals would wrap round.
    asked = [X[400:] * stretch for stretch in (1, 1.7, 4, 30)]
    for queries in None, *map(space.prepare, asked):
        expected = scan(space, 7, queries)
        for path in "float32 tree", "float32 pairs", "tree, then its fall-backs":
            np.testing.assert_array_equal(run(path, space, 7, queries), expected, path)


def test_a_tree_stops_quantising_once_that_has_cost_more_than_a_new_tree():
    rng = np.random.default_rng(0)
    space, nobody = Space(rng.normal(size=(2000, 30))), np.full(4, -1)
    built, near, far = tree.Tree(space.points, space.spec), *rng.normal(size=(2, 4, 30))
    for queries, replaced in (near, False), (9 * far, True), (near, True):
        indices = built.query(3, queries, nobody, 134)[1]
        np.testing.assert_array_equal(indices, scan(space, 3, queries)[1])
        assert ("_unquantised" in vars(built)) == replaced


@pytest.mark.parametrize("rim", [False, True])
@pytest.mark.parametrize("kind", ["Gaussian", "counts"])
def test_balls_stop_using_the_grid_once_several_queries_are_beyond_it(kind, rim):
    X = WIDE[kind](np.random.default_rng(0).normal(size=(440, 21)))
    space, each = Space(X[:400]), sparse.eye_array(400, format="csr")
    built = tree.Tree(space.points, space.spec)
    for queries, replaced in (X[400:], False), (9 * X[400:401], False), (9 * X[400:], True):
        distances = space.between(queries)
        radii = np.sort(distances)[:, 7]
        expected = (np.equal if rim else np.less_equal)(distances, radii[:, None])
        np.testing.assert_array_equal(built.totals(each, queries, radii, rim).toarray(), expected)
        assert ("_unquantised" in vars(built)) == replaced


def test_ties_between_whole_numbers_are_not_blamed_on_the_grid():
    X = WIDE["bits"](np.random.default_rng(0).normal(size=(3000, 24)))
    X[1::3] = X[1]
    built = tree.Tree(X, Space(X).spec)
    given_up = built.query(3, X[[1] * 40], np.full(40, -1), 134)[1][:, 0] < 0
    assert given_up.all() and built.rounding.step and "_unquantised" not in vars(built)


@pytest.mark.parametrize("shape", ["one axis", "diagonal"])
def test_opposite_rows_at_the_edge_of_the_grid_do_not_wrap_round(shape):
    X = np.random.default_rng(0).normal(size=(400, 25))
    rounding = tree.Tree(X, Space(X).spec).rounding
    direction = np.eye(25)[-1] if shape == "one axis" else np.full(25, 1 / 5)
    edge = direction * rounding.step / rounding.zoom
    X[[1, 2]] = rounding.centre + np.outer([32765, -32765], edge)  # the samples skip these rows
    space = Space(X)
    assert tree.Tree(X, space.spec).rounding.step == rounding.step
    steps = np.arange(32760, 32780, 0.5)
    for queries in None, rounding.centre + np.outer([*steps, *-steps], edge):
        for path in "float32 tree", "float32 pairs":
            np.testing.assert_array_equal(run(path, space, 2, queries), scan(space, 2, queries))


def test_a_point_beyond_the_grid_turns_quantising_off():
    X = np.random.default_rng(0).normal(size=(400, 30))
    X[1] *= 5  # the sample skips this row
    assert not tree.Tree(X, Space(X).spec).rounding.step
    np.testing.assert_array_equal(run("float32 tree", Space(X), 7, None), scan(Space(X), 7))


def test_the_margin_for_quantising_is_needed():
    X = WIDE["near copies"](np.random.default_rng(0).normal(size=(400, 30)))
    space, own = Space(X), np.arange(len(X))
    built, expected = tree.Tree(space.points, space.spec), scan(space, 1)[1]
    assert np.array_equal(built.query(1, space.points, own, 999)[1], expected)
    built.drift = built.rounded.drift[:] = 0
    assert not np.array_equal(built.query(1, space.points, own, 999)[1], expected)


def test_metrics_without_a_tree_equal_the_scan():
    X = np.random.default_rng(0).integers(0, 3, (80, 3)).astype(float)
    holed = np.where(np.random.default_rng(1).random(X.shape) < 0.4, np.nan, X)
    for space in Space(holed, "nan_euclidean"), Space(X, Metric("hamming", weights=[1, 2, 0.3])):
        for path in "brute force", "compiled brute force":
            np.testing.assert_array_equal(run(path, space, 70, None), scan(space, 70))
    given = Space(Space(X).between(X), "precomputed")
    np.testing.assert_array_equal(Index(given).query(7), scan(Space(X), 7))


def test_layout_type_batch_size_and_threads_do_not_matter(monkeypatch):
    X = np.random.default_rng(0).integers(0, 50, (1500, 20))
    expected = nt.nearest(X, 4, X[:600])
    frozen = X.astype(float)
    frozen.flags.writeable = False
    strided = np.repeat(frozen, 2, axis=1)[:, ::2]
    for form in np.asfortranarray(X), X.astype(np.uint8), X.astype(">f4"), frozen, strided:
        np.testing.assert_array_equal(nt.nearest(form, 4, form[:600]), expected)
    np.testing.assert_array_equal(nt.nearest(X, 4, X[0]), [part[:1] for part in expected])
    among_themselves = nt.nearest(X, 4)
    for module in threads, nodes, tree:
        monkeypatch.setattr(module, "thread_count", lambda: 4)
    np.testing.assert_array_equal(nt.nearest(X, 4, X[:600]), expected)
    np.testing.assert_array_equal(run("float32 pairs", Space(X), 4, None), among_themselves)


def test_large_offset():
    assert nt.nearest([10**9, 10**9 + 3], 2, [10**9 + 2])[0].tolist() == [[1, 2]]


def test_column_order_makes_no_difference_to_a_tie():
    [[first, second]], _ = nt.nearest([[0.1, 0.2, 0.5], [0.5, 0.2, 0.1]], 2, [[0, 0, 0]])
    assert first == second


@pytest.mark.parametrize("batch", [1, 32])
def test_float32_input_in_any_batch(batch):
    X, queries = np.float32([[10000], [10001]]), np.full((batch, 1), 10001, np.float32)
    assert nt.nearest(X, 2, queries)[0].tolist() == [[0, 1]] * batch


def test_mahalanobis():
    found = nt.nearest([[5, 0], [0, 1]], 2, [[0, 0]], "mahalanobis", covariance=np.diag([100, 1]))
    assert found[0].tolist() == [[0.5, 1]]


def test_many_copies():
    X = np.random.default_rng(0).integers(0, 3, 100_000)
    assert nt.nearest(X, 1, [0.9])[0] == pytest.approx(0.1)
    distances, indices = nt.nearest(X, 3)
    assert not distances.any() and (X[indices] == X[:, None]).all()
    assert (indices != np.arange(len(X))[:, None]).all()


@pytest.mark.parametrize(
    "arguments, error, message",
    [
        (([], 1), ValueError, "no rows"),
        (([0, 1], 3, [0]), ValueError, "k = 3 is more than the 2 points"),
        (([0, 1], 2), ValueError, "1 other points"),
        (([0, 1], 0), ValueError, "at least 1"),
        (([0, 1], 1.5), TypeError, "whole number"),
        (([[0, 1]], 1, [[0, 1, 2]]), ValueError, "3 columns, but 2"),
        (([[0, 1]], 1, [[0, 1], [np.nan, 0]]), ValueError, "queries has NaN at row 1, column 0"),
        (([[1e307] * 99, [-1e307] * 99], 1), ValueError, "overflow"),
    ],
)
def test_bad_input_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        nt.nearest(*arguments)


def test_a_small_search_loads_neither_numba_nor_scikit_learn():
    code = """if True:
        import sys, numpy as np, nntheory as nt
        nt.nearest(np.random.rand(1000, 10), 5)
        sys.exit("numba" in sys.modules or "sklearn" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_first_session_on_a_table_like_digits_compiles_nothing(tmp_path):
    code = """if True:
        import numpy as np, nntheory as nt
        X = np.random.default_rng(0).integers(0, 17, (1797, 64))
        for metric in "euclidean", "manhattan", "chebyshev", "hamming", "angular":
            nt.select_k(X, X[:, 0], range(1, 10), metric=metric)"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert not list(tmp_path.rglob("*.nbi"))


def test_integers_are_not_rounded_in_any_container():
    times = [2**60, 2**60 + 1]
    beside_floats = pd.DataFrame({"time": times, "size": [0.5, 1.5]})
    for X in np.array(times), [*times, 0.5], [2**70, 2**70 + 1], beside_floats:
        with pytest.raises(ValueError, match="would round at row 1, column 0"):
            nt.nearest(X, 1)
    assert nt.nearest([2**60, 2**61, 0.5], 1, [2.0**61])[1].item() == 1


def test_named_columns_are_matched_by_name():
    X = pd.DataFrame({"a": [0, 9], "b": [9, 0]})
    assert nt.nearest(X, 1, X[["b", "a"]])[1].ravel().tolist() == [0, 1]
    assert nt.nearest(X, 1, X[["b", "a"]].iloc[0])[1].item() == 0
    with pytest.raises(ValueError, match=r"columns \['b', 'c'\], but \['a', 'b'\]"):
        nt.nearest(X, 1, X.set_axis(["b", "c"], axis=1))


def test_one_word_is_one_query():
    assert nt.nearest(["abc", "abd"], 1, "abd", "hamming")[1].item() == 1


def test_huge_weights_do_not_overflow_an_angle():
    found = nt.nearest([[0, 1], [1e300, 1e300]], 1, [[1, 1]], "angular", weights=[1e300, 1])
    assert [part.item() for part in found] == [0, 1]


@pytest.mark.parametrize("seed", range(5))
def test_fitted_and_weighted_metrics_ignore_the_order_of_columns(seed):
    rng = np.random.default_rng(seed)
    ranks, weights, order = rng.random((40, 7)).argsort(axis=0), rng.random(7), rng.permutation(7)
    expected = nt.nearest(ranks, 3, metric="mahalanobis")
    np.testing.assert_array_equal(nt.nearest(ranks[:, order], 3, metric="mahalanobis"), expected)
    expected = nt.nearest(ranks % 3, 3, metric="hamming", weights=weights)
    mixed = nt.nearest(ranks[:, order] % 3, 3, metric="hamming", weights=weights[order])
    np.testing.assert_array_equal(mixed, expected)
