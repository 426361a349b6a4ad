"""Each row of the table of facts, by enclosure, on a grid with the edges of its conditions."""

import itertools
import math
from contextlib import suppress
from fractions import Fraction

import pytest

from nntheory.kernel import facts, logic
from nntheory.kernel.enclosures import Enclosure, truth
from nntheory.kernel.facts import FACTS, PI, x, y, z
from nntheory.kernel.terms import KernelError, number

TINY = Fraction(1, 1000)
COARSE = [Fraction(n, 2) for n in (-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6)]
EDGES = [edge + side for edge in (-1, 0, 1) for side in (-TINY, TINY)]
FINE = [Fraction(n, 100) for n in (-315, -314, -158, -157, 146, 157, 158, 200, 314, 315, 700, 2500)]
GRIDS = {0: [], 1: COARSE + EDGES + FINE, 2: COARSE + EDGES, 3: COARSE[1:-1]}


def points(theorem):
    formulas = (theorem.conclusion, *theorem.hypotheses)
    names = [name for name in (x, y, z) if any(name in formula.variables for formula in formulas)]
    grid = itertools.product(GRIDS[len(names)], repeat=len(names))
    return [dict(zip(names, values, strict=True)) for values in grid]


def fails(conclusion, conditions, point):
    met = all(truth(condition, point, [128]) for condition in conditions)
    return met and truth(conclusion, point, [128]) is False


RULES = {name: lambda name=name: facts.fact(name) for name in FACTS} | {
    "exp of a sum": lambda: facts.exp_of_sum([(x, y), (z, -2)]),
    "log of a product": lambda: facts.log_of_product([(x, z), (y, -1)]),
}


@pytest.mark.parametrize("name", RULES)
def test_a_fact_holds_wherever_its_conditions_do(name):
    theorem = RULES[name]()
    met = [p for p in points(theorem) if all(truth(h, p, [128]) for h in theorem.hypotheses)]
    assert met
    assert not [point for point in met if truth(theorem.conclusion, point, [128]) is False]


@pytest.mark.parametrize("name", [name for name in FACTS if FACTS[name].conditions])
def test_a_fact_needs_each_of_its_conditions(name):
    """So the test above fails if any one of them is dropped."""
    theorem = facts.fact(name)
    for dropped in theorem.hypotheses:
        kept = theorem.hypotheses - {dropped}
        assert any(fails(theorem.conclusion, kept, point) for point in points(theorem)), dropped


@pytest.mark.parametrize("name", [name for name in FACTS if FACTS[name].conclusion.op == "equal"])
def test_an_equation_is_not_passed_for_want_of_an_enclosure(name):
    theorem = facts.fact(name)
    left, right = theorem.conclusion.args
    met = [p for p in points(theorem) if all(truth(h, p, [128]) for h in theorem.hypotheses)]
    close = [abs(Enclosure(p).range(abs(left - right))[1]) < 1e-3 for p in met]
    assert sum(close) >= 0.7 * len(close)


def test_the_edge_of_a_range_of_pi_is_left_out():
    at_pi = logic.instantiate(facts.fact("sign of sin"), {x: PI})
    assert any(truth(condition) is False for condition in at_pi.hypotheses)
    at_zero = logic.instantiate(facts.fact("exp of log"), {x: number(0)})
    assert truth(at_zero.conclusion) is False
    assert [truth(condition) for condition in at_zero.hypotheses] == [False]


@pytest.mark.parametrize("point", [Fraction(n, 4) for n in (-40, -7, -1, 0, 1, 2, 4, 6, 30)])
def test_the_series_of_exp_gives_no_false_bound(point):
    near = [Fraction(math.exp(point)) * (1 + Fraction(s, 10**k)) for s in (-1, 1) for k in range(9)]
    shown = []
    for terms, end in itertools.product(range(-1, 70), near):
        for low, high in (end, 10**9), (-(10**9), end):
            with suppress(KernelError):
                shown.append(facts.exp_series(point, low, high, terms).conclusion)
    assert len(set(shown)) == len(near) and all(map(truth, set(shown)))
