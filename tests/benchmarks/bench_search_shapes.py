"""Exact search on the shapes where peers come closest, and on embeddings and text.

Times include building the index, with kernels loaded. faiss works in float32 and is not exact.
"""

import os
import subprocess
import sys
from functools import partial

import numpy as np
from numba import njit

import nntheory as nt
from nntheory.algorithms.neighbours import simd
from nntheory.algorithms.neighbours.quantising import cells_for
from nntheory.algorithms.neighbours.simd import LANES, ROWS, SQUARES
from nntheory.algorithms.threads import run_chunks
from nntheory.spaces.metrics import Space, kernels

from .bench_knn import mnist, search
from .harness import Row, compare

rng = np.random.default_rng(0)


@njit(nogil=True)
def _tiles(panel, queries, rows, tile, count):
    for _ in range(count):
        simd.measure_leaf(panel, 0, queries, rows, ROWS, LANES, SQUARES, 1.0, tile, 0)


def sums(pairs, width):
    """The 16-bit products for so many pairs, on every thread, with all data in cache."""
    width = cells_for(width)
    panel, queries = simd.aligned((1, width, LANES), "f4"), np.ones((ROWS, width), "f4")
    panel[:], count = 0, pairs // (ROWS * LANES)

    def work(start, stop):
        _tiles(panel, queries, np.arange(ROWS), np.empty((ROWS, LANES), "f4"), stop - start)

    work(0, 1)
    return lambda: run_chunks(work, count, 1 + count // 16)


def sums_and_exact(X, k, queries=None):
    """Those sums, and then the float64 distance to each neighbour, which faiss does not give."""
    space, asked = Space(X), X if queries is None else queries
    every_pair = sums(len(X) * len(asked) // (2 if queries is None else 1), X.shape[1])
    found, owners = nt.nearest(X, k, queries)[1].ravel(), np.arange(len(asked)).repeat(k)
    measure, out = kernels.compiled(space.spec), np.empty(len(found))

    def work(start, stop):
        at = slice(start, stop)
        kernels.measure_pairs(space.points, asked, measure, owners[at], found[at], out[at])

    def both():
        every_pair()
        run_chunks(work, len(found), 1 + len(found) // 16)

    return {"the sums": every_pair, "the sums and exact distances": both}


def on_new_tables(n, d, k):
    """When one small table is searched again and again, the processor learns its branches."""
    from pykdtree.kdtree import KDTree

    tables = rng.random((50, n, d))
    peer = {"pykdtree": lambda: [KDTree(X).query(X, k + 1) for X in tables]}
    return compare("50 such tables in turn", lambda: [nt.nearest(X, k) for X in tables], peer)


def bench_few_dimensions():
    nt.nearest(rng.random((2000, 2)), 1)  # compiling would use up the first row's runs
    for n, d, k in (150, 2, 1), (150, 4, 10), (600, 3, 5), (2000, 2, 1), (2000, 4, 10):
        yield search("uniform", rng.random((n, d)), "pykdtree", 1, k)
        yield on_new_tables(n, d, k)
    for n, d, count in (2000, 2, 200), (20_000, 3, 1000):
        yield search("uniform", rng.random((n, d)), "pykdtree", 1, queries=rng.random((count, d)))
    yield search("uniform", rng.random((200_000, 3)), "pykdtree", 2)


def bench_wide():
    X = rng.normal(size=(8000, 200))
    yield search("Gaussian", X, "faiss", 2, k=100, limit=sums_and_exact(X, 100))
    queries, X = np.split(mnist()[0], [1000])
    yield search("MNIST", X, "faiss", 1.5, queries=queries, limit=sums_and_exact(X, 10, queries))
    X = rng.normal(size=(50_000, 64))
    twice = {"two reads of X, to check and to search,": lambda: (X.max(), X.max())}
    for count in 1, 5, 20:
        yield search("Gaussian", X, "faiss", 1, queries=rng.normal(size=(count, 64)), limit=twice)


def without_avx512():
    X = rng.normal(size=(9000, 384))
    row = search("held to AVX2", X, "faiss", 1.8, k=5, limit=sums_and_exact(X, 5))
    print(row.work, row.measured, row.target, row.met, sep="\n")


def bench_without_avx512():
    haswell = {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+popcnt,+lzcnt",
        "OPENBLAS_CORETYPE": "Haswell",
        "FAISS_OPT_LEVEL": "avx2",
        "FAISS_SIMD_LEVEL": "AVX2",
    }
    program = [sys.executable, "-c", f"import {__name__} as module; module.without_avx512()"]
    *cells, met = subprocess.check_output(program, env=os.environ | haswell, text=True).splitlines()
    yield Row(*cells, met == "True")


def bench_cosine():
    import faiss

    X = rng.normal(size=(20_000, 384)).astype(np.float32)

    def flat_inner_product():
        unit = X.copy()
        faiss.normalize_L2(unit)
        return faiss.knn(unit, unit, 11, faiss.METRIC_INNER_PRODUCT)

    ours, peer = partial(nt.nearest, X, 10, metric="cosine"), {"faiss": flat_inner_product}
    yield compare("20,000 × 384 cosine, all rows, k = 10", ours, peer, 2)


def tf_idf(documents, length):
    """Documents of Zipfian words, from a vocabulary of 50,000."""
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer

    chances = 1 / np.arange(1, 50_001)
    words = rng.choice(len(chances), documents * length, p=chances / chances.sum())
    counts = sparse.csr_array((np.ones(len(words)), (np.arange(len(words)) // length, words)))
    return TfidfTransformer().fit_transform(counts)


def bench_sparse():
    from sklearn.neighbors import NearestNeighbors

    for length in 8, 120:
        X = tf_idf(20_000, length)
        ours, model = partial(nt.nearest, X, 10, metric="cosine"), NearestNeighbors(metric="cosine")
        nt.nearest(X[:1000], 1, metric="cosine")
        peer = {"scikit-learn": lambda X=X, model=model: model.fit(X).kneighbors(X, 11)}
        yield compare(f"20,000 tf-idf rows of {length} words, cosine, k = 10", ours, peer, 2)
