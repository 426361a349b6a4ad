"""For a check on arguments, a call that it refuses and that gives a falsehood without it."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from ...kernel import (
    algebra,
    boxes,
    facts,
    independence,
    integrals,
    limits,
    logic,
    quotients,
    totals,
)
from ...kernel.formulas import FALSE, ONE, TRUE, ZERO, equal, exists, indicator
from ...kernel.models import Model
from ...kernel.terms import INTEGER, REAL, Term, make, number
from ...kernel.theorem import Theorem
from .terms import COIN, COUNT, ONES, ZEROS, X, Y, curve, n, random, sequence, where, x

_NOTHING = Model()
_TWO = number(2)
_ONE, _NONE = (make("sum", terms, 0, 0) for terms in (ONES, ZEROS))
_UNIT = {x: (arb(0), arb(1))}
_SAME = where((X, COIN), (Y, COIN))
_FIRST = sequence(lambda s: equal(s, 0))


def _true() -> Theorem:
    return algebra.identity(ZERO, ZERO)


def _as_witness(quantified: Term, name: Term) -> Theorem:
    """What holds of a witness, claimed with no hypothesis."""
    said = logic.assume(logic.is_witness(quantified, name))
    return logic.forget_witness(quantified, name, said)


def _narrow_witness() -> Theorem:
    """Some real is a half, so if a witness could be an integer, then some integer would be."""
    real, whole = (exists(sort, lambda t: equal(2 * t, 1)) for sort in (REAL, INTEGER))
    said = logic.modus_ponens(logic.assume(logic.is_witness(real, n)), logic.assume(real))
    return logic.forget_witness(real, n, logic.modus_ponens(logic.instance(whole, n), said))


ABUSES: dict[tuple[str, str], tuple[Callable[[], Theorem], Model]] = {
    ("facts.exp_series", "the terms do not yet halve"): (
        lambda: facts.exp_series(Fraction(2), Fraction(-2), Fraction(2), 0),
        _NOTHING,
    ),
    ("facts.exp_series", "it is not shown"): (
        lambda: facts.exp_series(Fraction(1), Fraction(0), Fraction(2), 9),
        _NOTHING,
    ),
    ("logic.modus_ponens", "not its premise"): (
        lambda: logic.modus_ponens(logic.discharge(FALSE, logic.assume(FALSE)), _true()),
        _NOTHING,
    ),
    ("logic.conjunct", "not a conjunction"): (
        lambda: logic.conjunct(logic.assume(make("or", FALSE, TRUE)), 0),
        _NOTHING,
    ),
    ("logic.instantiate", "only a variable can be given a value"): (
        lambda: logic.instantiate(algebra.identity(ONE + 1, _TWO), {_TWO: ZERO}),
        _NOTHING,
    ),
    ("logic.generalize", "the variable is constrained"): (
        lambda: logic.generalize(x, logic.assume(x > 0)),
        where((x, 1)),
    ),
    ("logic.forget_witness", "a witness is a variable"): (
        lambda: _as_witness(exists(INTEGER, lambda i: i > 0), ZERO),
        _NOTHING,
    ),
    ("logic.forget_witness", "the witness has too narrow a sort"): (_narrow_witness, _NOTHING),
    ("logic.forget_witness", "the witness is not fresh"): (
        lambda: _as_witness(exists(INTEGER, lambda i: i > 0), n),
        where((n, 0)),
    ),
    ("logic.congruence", "other operations"): (
        lambda: logic.congruence(ONE + 1, ONE * 1),
        _NOTHING,
    ),
    ("logic.induction", "induction starts at an integer"): (
        lambda: logic.induction(curve(lambda t: t < 1), ONE / 2),
        _NOTHING,
    ),
    ("limits.unique", "not a limit"): (
        lambda: limits.unique(make("sum", ONES, 1, 2), ONE),
        _NOTHING,
    ),
    ("integrals.dominated_convergence", "only an integral ignores single points"): (
        lambda: integrals.dominated_convergence(sequence(lambda _: _ONE), _NONE, _NONE, [ZERO]),
        _NOTHING,
    ),
    ("independence.transfer", "the term is not a function of the first variable alone"): (
        lambda: independence.transfer(
            make("same_law", X, X), random(lambda w: indicator(Y(w) > 0))
        ),
        _SAME,
    ),
    ("logic.recursion", "it leaves its sort"): (
        lambda: logic.recursion(ZERO, ONE / 2, sequence(lambda _: COUNT)),
        _NOTHING,
    ),
    ("algebra.identity", "the normal forms differ"): (
        lambda: algebra.identity(ZERO, ONE),
        _NOTHING,
    ),
    ("algebra.restate", "the normal forms differ"): (
        lambda: algebra.restate(_true(), FALSE),
        _NOTHING,
    ),
    ("quotients.field_identity", "the quotients differ"): (
        lambda: quotients.field_identity(ZERO, ONE),
        _NOTHING,
    ),
    ("boxes.evaluated", "evaluation does not show it"): (lambda: boxes.evaluated(FALSE), _NOTHING),
    ("boxes.cover", "a box is not settled"): (
        lambda: boxes.cover(x > 0, _UNIT, None, ()),
        where((x, 0)),
    ),
    ("totals.weight", "not a sum, integral or mean of numbers"): (
        lambda: totals.linear([(-ONE, make("product", ZEROS, 1, 0))]),
        _NOTHING,
    ),
    ("totals._pointwise", "the totals are of different kinds"): (
        lambda: totals.linear(
            [
                (ONE, make("sum", ONES, 1, 0)),
                (-ONE, make("integral", curve(lambda _: 1), 0, ONE / 2)),
            ]
        ),
        _NOTHING,
    ),
    ("totals._pointwise", "only an integral ignores single points"): (
        lambda: totals.linear([(-ONE, make("sum", ONES, 0, 0))], [ZERO]),
        _NOTHING,
    ),
    ("totals.extremum", "not a maximum or a minimum"): (
        lambda: totals.extremum(make("sum", ONES, 1, 2)),
        _NOTHING,
    ),
    ("independence._reads_only", "not a statement of independence"): (
        lambda: independence.factor(make("same_law", X, Y), _FIRST, X, Y),
        _SAME,
    ),
    ("independence.regroup", "not a statement of independence"): (
        lambda: independence.regroup(make("independent", X, Y), COUNT, make("same_law", X, Y)),
        where((X, COIN), (Y, random(lambda _: 0))),
    ),
    ("independence.transfer", "not a statement that two laws are the same"): (
        lambda: independence.transfer(make("independent", X, Y), X),
        where((X, COIN), (Y, random(lambda _: 0))),
    ),
}
