"""Derivatives, quotients and boxes: a false conclusion must keep a false hypothesis."""

import math
from fractions import Fraction

import pytest
from flint import arb, ctx

from nntheory.kernel import boxes, logic
from nntheory.kernel.derivatives import continuous, derivative, mean_value, smooth
from nntheory.kernel.enclosures import Enclosure, truth
from nntheory.kernel.facts import HALF, PI, binomial, exp, log, polygamma, sin, x, y
from nntheory.kernel.formulas import equal
from nntheory.kernel.quotients import field_identity
from nntheory.kernel.terms import (
    INTEGER,
    REAL,
    SPECIAL,
    Function,
    KernelError,
    abstract,
    make,
    number,
    variable,
)

n, f = variable("n", INTEGER), variable("f", Function(REAL, REAL))
GRID = [Fraction(k, 2) for k in (-4, -3, -2, -1, 0, 1, 2, 5)]
TERMS = [
    *(make(op, 2 * x) for op in (*SPECIAL, "abs")),
    *(x**power for power in (-2, -HALF, 0, HALF, 1, 3 * HALF, 3, y, x)),
    *(y**x, x * y * x + x, binomial(x, y), binomial(y, x), polygamma(1, x), abs(x * y)),
]
JUMPS = [
    make("floor", x),
    make("if", x > 0, 1, 0),
    f(x),
    make("mean", abstract(variable("w", "outcome"), x)),
]


@pytest.mark.parametrize("term", TERMS, ids=repr)
def test_a_derivative_is_the_slope_on_both_sides_wherever_it_is_claimed(term):
    points = [p for a in GRID for b in GRID if truth(smooth(term, x), p := {x: a, y: b})]
    assert points
    with ctx.workprec(400):
        for point in points:
            for step in (Fraction(1, 10**30), Fraction(-1, 10**30)):
                moved = logic.instantiate(logic.assume(equal(term, 0)), {x: x + step})
                error = (moved.conclusion.args[0] - term) / step - derivative(term, x)
                assert Enclosure(point).range(abs(error))[1] < 1e-20, point


@pytest.mark.parametrize("term", [*TERMS, make("min", x, y), x ** (x + y), 0 * x + x**-1], ids=repr)
def test_a_term_does_not_jump_within_the_set_where_it_is_called_continuous(term):
    condition = continuous(term, x)
    with ctx.workprec(400):
        for point in ({x: a, y: b} for a in GRID for b in GRID):
            for near in (point | {x: point[x] + Fraction(side, 10**40)} for side in (1, -1)):
                if truth(condition, point) and truth(condition, near):
                    here, there = (Enclosure(at).range(term)[0] for at in (point, near))
                    assert abs(here - there) < 1e-10, point


@pytest.mark.parametrize("term", JUMPS, ids=repr)
def test_what_is_not_in_the_table_is_neither_smooth_nor_continuous(term):
    assert truth(smooth(term, x)) is truth(continuous(term, x)) is False
    assert truth(smooth(term * y, y)) is True


@pytest.mark.parametrize(
    ("term", "low", "at"),
    [(abs(x), -1, 0), (x**-1, -1, 0), (x**-1, 0, 0), (log(x), 0, 0), (make("floor", x), 0, 1)],
    ids=repr,
)
def test_the_mean_value_theorem_needs_its_conditions(term, low, at):
    rule = mean_value(abstract(x, term), number(low), number(1))
    assert any(truth(condition.args[0](at)) is False for condition in rule.hypotheses)


def test_the_mean_value_theorem_is_not_for_sequences():
    with pytest.raises(KernelError):
        mean_value(abstract(n, n * n), number(0), number(1))


@pytest.mark.parametrize(
    ("left", "right"),
    [(x / x, number(1)), (1 / (1 + 1 / x), x / (x + 1)), (x ** (y - y - 1) * x, number(1))],
)
def test_a_quotient_is_cancelled_only_where_its_divisor_is_not_zero(left, right):
    rule = field_identity(left, right)
    assert truth(rule.conclusion, {x: 0, y: 0}) is False
    assert any(truth(condition, {x: 0}) is False for condition in rule.hypotheses)


@pytest.mark.parametrize(
    ("left", "right"),
    [(x / (x - x), x), ((x**2) ** HALF, x), (exp(x) * exp(y), exp(x * y)), (x**201, x**202)],
)
def test_other_quotients_are_refused(left, right):
    with pytest.raises(KernelError):
        field_identity(left, right)


@pytest.mark.parametrize(
    "term", [log(2), -PI, exp(-50), sin(PI), exp(0), sin(x), make("floor", PI)], ids=repr
)
def test_bounds_hold_and_are_numerical_unless_exact(term):
    theorem = boxes.bounds(term, 8)
    assert truth(theorem.conclusion, {x: 11}) is True
    assert theorem.numerical == (term is not exp(0))


@pytest.mark.parametrize("term", [x, exp(exp(30))], ids=repr)
def test_what_has_no_modest_bounds_gets_none(term):
    with pytest.raises(KernelError):
        boxes.bounds(term, 8)


def test_evaluation_is_numerical_and_shows_only_what_is_true():
    assert boxes.evaluated(PI > 3).numerical
    for unproved in (PI > 4, x >= 0, sin(PI) > 0, equal(sin(PI), 0)):
        with pytest.raises(KernelError):
            boxes.evaluated(unproved)


def halved(name, low, high, depth):
    middle = (low + high) / 2
    sides = ((low, middle), (middle, high))
    return (name, arb(middle), *(halved(name, *s, depth - 1) for s in sides)) if depth else None


def test_a_cover_gives_a_numerical_theorem_within_its_box():
    theorem = boxes.cover(exp(x) >= 2 * x, {x: (0, 4)}, halved(x, 0, 4, 3), [])
    assert theorem.numerical
    assert [truth(h, {x: 5}) for h in theorem.hypotheses] == [False]


@pytest.mark.parametrize(
    "false",
    [
        exp(x) > 1 + x,
        x * x > 0,
        abs(x - HALF) + x * x / 9 >= Fraction(1, 35),
        x**-2 >= 1,
        make("floor", x) - x * x * x >= -HALF,
        (x - Fraction(1, 3)) ** 2 * exp(x) >= Fraction(1, 10**9),
        x * x + f(x) >= 0,
    ],
    ids=repr,
)
@pytest.mark.parametrize("depth", [0, 1, 5])
def test_no_tree_covers_a_false_claim(false, depth):
    with pytest.raises(KernelError):
        boxes.cover(false, {x: (-1, 1)}, halved(x, -1, 1, depth), [])


def test_a_term_that_is_taken_to_be_defined_leaves_a_hypothesis():
    theorem = boxes.cover(1 / x >= 1, {x: (0, 1)}, None, [x**-1])
    assert any(truth(condition, {x: 0}) is False for condition in theorem.hypotheses)


def test_only_an_integer_skips_the_gap_after_a_whole_cut():
    assert boxes.cover(n * (n - 1) >= 0, {n: (0, 1)}, (n, arb(0), None, None), [])
    with pytest.raises(KernelError):
        boxes.cover(x * (x - 1) >= 0, {x: (0, 1)}, (x, arb(0), None, None), [])
    with pytest.raises(KernelError):
        boxes.cover((n - 1) ** 2 > 0, {n: (0, 2)}, (n, arb(0.5), None, None), [])


@pytest.mark.parametrize("cut", [arb(2), arb(0.5, 0.25), arb(math.nan), 0.5], ids=repr)
def test_a_cut_is_an_exact_point_of_the_range(cut):
    with pytest.raises(KernelError):
        boxes.cover(x >= 0, {x: (0, 1)}, (x, cut, None, None), [])
