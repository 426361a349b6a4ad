"""Quick estimates of terms over the reals, to screen points before the kernel sees them.

This adds binders to `evaluation.balls`: a quantifier is tried at a few values, and an integral is a
quadrature. The estimate of a formula is a penalty, which is 0 if it holds. None of it is a proof.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, ClassVar

from flint import arb

from ...kernel.expansion import Law
from ...kernel.formulas import INFINITY, MINUS_INFINITY, equal
from ...kernel.models import Root
from ...kernel.terms import (
    BOOLEAN,
    INFINITE,
    INTEGER,
    OUTCOME,
    REAL,
    Term,
    abstract,
    make,
    private,
    substitute,
)
from ...symbolic.program import Program, Reader
from ...time_limits.deadline import check_deadline
from ..evaluation.balls import BALLS, UNDEFINED
from ..tactics import subterms

BITS = 192
NAN, _ZERO = arb("nan"), arb(0)
_FOLDED = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}
_LONGEST = 3000
_TRIED = {
    REAL: [arb(x) for x in (0.5, 0, 1, -1, 3, -2.5, 0.125, 40, -40, 1e-3, 1e4)],
    INTEGER: [arb(k) for k in (1, 2, 0, 3, -1, 4, 5, 12, 60)],
}


def ball(value: Any) -> arb:
    if isinstance(value, Root):
        return ball(value.low).union(ball(value.high))
    if isinstance(value, Fraction):
        return BALLS.constant(value)
    return Estimate(value)({}) if isinstance(value, Term) else arb(value)


class Estimate:
    """A term compiled for balls. Call it with a ball for each variable."""

    work: ClassVar[int] = 0  # the steps run so far, by which searches limit themselves

    def __init__(
        self, term: Term, laws: Mapping[Term, Law] | None = None, truth: bool = True, depth: int = 0
    ) -> None:
        self.laws, self.depth = laws or {}, depth
        self._program = Program(BALLS, self._unknown)
        self._steps = self._program.add(term, truth) + 1

    def __call__(self, point: Mapping[Term, arb]) -> Any:
        Estimate.work += self._steps
        return self._program.run(point, [])[-1]

    def _unknown(self, term: Term, truth: bool) -> Reader:
        if term.op == "variable" and term.sort != BOOLEAN:
            return lambda point: point.get(term, NAN)
        if term.args and term.args[0].op == "lambda" and (binder := self._binder(term, truth)):
            return _remembering(binder, term)
        # Of a formula that cannot be estimated, hope that it holds; but not that it fails.
        return lambda _: float(not truth) if term.sort == BOOLEAN else NAN

    def _inner(self, term: Term, truth: bool = True) -> Estimate:
        return Estimate(term, self.laws, truth, self.depth + 1)

    def _binder(self, term: Term, truth: bool) -> Callable[[Any], Any] | None:
        """A function that estimates a sum, integral, limit or quantifier, if one can."""
        op, (f, *rest) = term.op, term.args
        if op == "mean" and (integral := self._as_integral(f)) is not None:
            return Estimate(integral, self.laws, depth=self.depth)
        if op == "tends" and rest[0].sort != INFINITE and rest[0].op != "limit":
            return Estimate(equal(make("limit", f), rest[0]), self.laws, truth, self.depth)
        if op == "tends" and rest[0].sort == INFINITE and not truth:
            settled = Estimate(make("limit", f), self.laws, depth=self.depth)
            return lambda point: float(not settled(point).rad() < 0.01)
        if op == "tends" and not truth:  # that there is no limit
            settled = Estimate(rest[0], self.laws, depth=self.depth)
            return lambda point: float(settled(point).rad() < 0.01)
        if f.value not in _TRIED or op in ("finite", "tends", "mutual"):
            return None
        x = private(f.value)
        body, ends = self._inner(f(x), truth), list(map(self._inner, rest))
        if op in ("forall", "exists"):
            return self._quantifier(f, x, body, (op == "forall") == truth)
        gaps = list(map(self._inner, _kinks(f(x), x))) if op == "integral" else []
        slow = any(part.op == "lambda" for part in subterms(f(x), True))

        def value(point: Mapping[Term, arb]) -> arb:
            check_deadline()
            inner = dict(point)

            def at(t: Any, estimate: Estimate = body) -> arb:
                inner[x] = arb(t)
                return estimate(inner)

            if op == "limit":
                return _extrapolated(*map(at, (50, 151) if slow else (10**10, 10**12 + 1)))
            low, high = (end(point) for end in ends)
            if op != "integral":
                return _folded(op, at, low, high)
            lines = [(t, at(t, gap), at(2 * t, gap)) for gap in gaps for t in (1, -1)]
            return _integral(at, low, high, [t - t * a / (b - a) for t, a, b in lines], self.depth)

        return value

    def _quantifier(self, f: Term, x: Term, body: Estimate, every: bool) -> Callable[[Any], float]:
        """The penalty of a quantifier, from its body at a few values of x.

        With `every` the body must hold at all of them, and otherwise at one.
        """
        around = sorted((name for name in f.variables if name.sort == f.value), key=str)[:2]
        tried = _TRIED[f.value][: (11, 6, 4, 2)[min(self.depth, 3)]]

        def penalty(point: Mapping[Term, arb]) -> float:
            least, inner = UNDEFINED, dict(point)
            for inner[x] in (*tried, *(point[name] for name in around if name in point)):
                if bool(found := body(inner)) == every:
                    return found
                least = min(least, found)
            return least

        return penalty

    def _as_integral(self, f: Term) -> Term | None:
        """A mean over one or two draws with named laws, as an integral."""
        w = private(OUTCOME)
        body = f(w)
        draws = [
            (part, self.laws[source])
            for part in subterms(body, True)
            for source in self.laws
            if part.op == "apply" and part.sort == REAL and source(w) in (part, part.args[0])
        ]
        if len(draws) > 2 or any(law.kind == "atoms" for _, law in draws):
            return None
        for draw, (kind, (a, b)) in draws:
            t = private(REAL)
            if kind == "uniform":
                body = make("integral", abstract(t, substitute(body, {draw: t})), a, b) / (b - a)
            else:
                weight = make("exp", -(t**2) / 2) / (2 * make("pi")) ** Fraction(1, 2)
                weighted = substitute(body, {draw: a + b ** Fraction(1, 2) * t}) * weight
                body = make("integral", abstract(t, weighted), MINUS_INFINITY, INFINITY)
        return None if w in body.variables else body


def _remembering(value: Callable[[Any], Any], term: Term) -> Callable[[Any], Any]:
    """An inner mean, as in a variance, is not worked out again at each node of the outer one."""
    names = list(term.variables)
    last: list[Any] = []

    def remembered(point: Mapping[Term, arb]) -> Any:
        balls = [point.get(name) for name in names]
        if not (last and all(map(operator.is_, balls, last[0]))):
            last[:] = balls, value(point)
        return last[1]

    return remembered


def _kinks(body: Term, x: Term) -> list[Term]:
    """Terms at whose zeros `body` may jump or bend."""
    parts = [part for part in subterms(body) if x in part.variables]
    pairs = [p.args[0] - p.args[-1] for p in parts if p.op in ("le", "lt", "min", "max")]
    return pairs + [part.args[0] for part in parts if part.op == "abs"]


def _extrapolated(earlier: arb, later: arb) -> arb:
    return arb(later.mid(), 2 * abs(later - earlier).upper()) if later.is_finite() else NAN


def _folded(op: str, at: Callable[[int], arb], low: arb, high: arb) -> arb:
    """A sum, product or extremum of at(k) over a range. A series is extrapolated from 120 terms."""
    if low.is_nan() or high.is_nan():
        return NAN
    if not (low.is_finite() and high.is_finite()):
        start = int(float(low if low.is_finite() else high if high.is_finite() else _ZERO))
        sides = [s for s, end in ((-1, low), (1, high)) if not end.is_finite()]
        terms = [
            at(start),
            *(sum((at(start + s * k) for s in sides), _ZERO) for k in range(1, 120)),
        ]
        return _extrapolated(sum(terms[:60], _ZERO), sum(terms, _ZERO))
    if not (high - low < _LONGEST and abs(low) < 1e15 and high > -1e15):
        return NAN
    terms = [at(k) for k in range(round(float(low)), round(float(high)) + 1)]
    return BALLS.operations[_FOLDED[op]](*terms) if terms else arb(int(op == "product"))


@cache
def _nodes(per_unit: int) -> list[tuple[arb, arb]]:
    """Tanh-sinh nodes on (0, 1), each as the odds t/(1 - t), with the derivative of their log."""
    steps = [k / per_unit for k in range(-3 * per_unit, 3 * per_unit + 1)]
    return [
        (arb(math.exp(math.pi * math.sinh(s))), arb(math.pi * math.cosh(s) / per_unit))
        for s in steps
    ]


def _integral(at: Callable[[arb], arb], a: arb, b: arb, kinks: Sequence[arb], depth: int) -> arb:
    """Tanh-sinh quadrature between the kinks, with an error from comparing two step sizes."""
    if a > b:
        return -_integral(at, b, a, kinks, depth)
    cuts = sorted({float(k) for k in (*kinks, _ZERO) if k.is_finite() and a < k < b})
    fine = coarse = _ZERO
    for low, high in pairwise([a, *map(arb, cuts), b]):
        terms = []
        for odds, slope in _nodes(4 if depth else 8):
            if low.is_finite() and high.is_finite():
                t = low + (high - low) * odds / (1 + odds)
                terms.append(at(t) * slope * (high - low) * odds / (1 + odds) ** 2)
            else:
                far = odds.sqrt()
                terms.append(at(low + far if low.is_finite() else high - far) * slope * far / 2)
        fine += sum(terms, _ZERO) + (abs(terms[0]) + abs(terms[-1])) * arb(0, 100)
        coarse += 2 * sum(terms[::2], _ZERO)
    return _extrapolated(coarse, fine) + fine * arb(0, 1e-9)
