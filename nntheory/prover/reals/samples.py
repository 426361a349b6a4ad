"""Points at which some facts hold, in floats. They prune false goals and suggest signs."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np
from flint import ctx

from ...kernel.algebra import normal
from ...kernel.enclosures import EVERYTHING, Enclosure, Value
from ...kernel.terms import BOOLEAN, INTEGER, Term
from ...seed import SEED
from ...symbolic.program import Program, Reader
from ..evaluation.arrays import ARRAYS, TOLERANCE, sized
from .forms import gap, is_known, linear_in, unknowns

_KEPT, _DRAWS, _ENOUGH = 160, (256, 4096), 24


class AtPoint(Enclosure):
    """An enclosure in which each unknown takes the value of its normal form."""

    def compute(self, term: Term) -> Value:
        if is_known(term):
            return super().compute(term)
        return EVERYTHING if (plain := normal(term)) is term else self.value(plain)

    def decide(self, formula: Term) -> bool | None:
        if is_known(formula):
            return super().decide(formula)
        return None if (plain := normal(formula)) is formula else self.truth(plain)


@cache
def _tables() -> tuple[Any, Any]:
    """Shares of a bounded range, and distances from an end, with the edges and round numbers."""
    draw = random.Random(SEED)
    shares, distances = [], []
    for _ in range(_DRAWS[-1]):
        near = 2.0 ** -draw.randint(2, 12)
        anywhere = [draw.randint(1, 4095) / 4096 for _ in range(4)]
        shares.append(draw.choice([*anywhere, near, 1 - near, draw.choice([0, 0.5, 1])]))
        spread = [round(2 ** draw.uniform(-w, w) * 4096) / 4096 for w in (2, 2, 4, 4, 10)]
        distances.append(draw.choice([*spread, draw.choice([0, 0, 0.5, 1, 1, 2, 3])]))
    return np.array(shares), np.array(distances)


def _drawing_order(facts: Sequence[Term]) -> list[tuple[Term, list[Term]]]:
    """The unknowns in an order in which most facts bound the last of theirs, with those facts."""
    waiting = [fact for fact in facts if gap(fact) is not None]
    names = list(dict.fromkeys(x for fact in waiting for x in unknowns(fact) if x.sort != BOOLEAN))
    about = {x: [fact for fact in waiting if x in unknowns(fact)] for x in names}
    bounds = {x: [f for f in about[x] if linear_in(gap(f), x)] for x in names}
    left, order = set(waiting), []

    def merit(x: Term) -> tuple[bool, int, bool]:
        usable = [fact for fact in bounds[x] if fact in left]
        lost = sum(fact in left for fact in about[x]) - len(usable)
        return any(f.op == "equal" for f in usable) and not lost, -lost, x.sort != INTEGER

    while names:
        names.remove(last := max(names, key=merit))
        order.append((last, [fact for fact in bounds[last] if fact in left]))
        left -= set(about[last])
    return order[::-1]


class Samples:
    """`count` points that meet `facts`. An unknown of which they say nothing takes any values."""

    def __init__(self, facts: Sequence[Term]) -> None:
        self.facts = [normal(fact) if fact.op == "not" else fact for fact in facts]
        order = _drawing_order(self.facts)
        for count in _DRAWS:
            self._start(count, {})
            with np.errstate(all="ignore"):
                for x, bounds in order:
                    self._drawn[x] = self._draw(x, bounds)
                met = reduce(np.logical_and, map(self._evaluate, self.facts), np.ones(count, bool))
            if len(kept := np.flatnonzero(met)[:_KEPT]) >= _ENOUGH:
                break
        self._start(len(kept), {x: values[kept] for x, values in self._drawn.items()})

    def _start(self, count: int, drawn: dict[Term, Any]) -> None:
        self.count, self._drawn = count, drawn
        self._program = Program(ARRAYS, self._unknown)
        self._results: list[Any] = []

    def _draw(self, x: Term, bounds: Sequence[Term]) -> Any:
        """A value of x for each point, within the bounds that the earlier unknowns give it."""
        shares, distances = _tables()
        picks = (np.arange(self.count) * (2 * (x.digest % 2039) + 1) + x.digest % 4093) % len(
            shares
        )
        share, distance = shares[picks], distances[picks]
        if x.sort == BOOLEAN:
            return share < 0.5
        low, high = np.full(self.count, -np.inf), np.full(self.count, np.inf)
        fixed = np.full(self.count, np.nan)
        for fact in bounds:
            (slope, _), (rest, _) = map(self._evaluate, linear_in(gap(fact), x))  # type: ignore[arg-type]
            end = -rest / slope
            if fact.op == "equal":
                fixed = np.where(slope != 0, end, fixed)
            elif x.sort == INTEGER:
                up = np.floor(end) + 1 if fact.op == "lt" else np.ceil(end)
                end = np.where(
                    slope > 0, up, np.ceil(end) - 1 if fact.op == "lt" else np.floor(end)
                )
            low = np.where(slope > 0, np.maximum(low, end), low)
            high = np.where(slope < 0, np.minimum(high, end), high)
        if x.sort == INTEGER:
            distance = np.floor(distance * (1 + 3 * share))
        free = np.where(share < 0.5, -distance, distance)
        one_sided = np.where(low > -np.inf, low + distance, high - distance)
        value = np.where(np.isfinite(low) | np.isfinite(high), one_sided, free)
        value = np.where(np.isfinite(low) & np.isfinite(high), low + (high - low) * share, value)
        value = np.where(np.isnan(fixed), np.round(value) if x.sort == INTEGER else value, fixed)
        return np.round(value) if x.sort == INTEGER else value

    def _unknown(self, term: Term, truth: bool) -> Reader:
        """An unknown has the values of its normal form, which are drawn when it is first met."""
        if (plain := normal(term)) is not term:
            place = self._program.add(plain, truth)
            return lambda _: self._results[place]
        if term not in self._drawn:
            self._drawn[term] = self._draw(term, ())
        return lambda drawn: drawn[term] == truth if term.sort == BOOLEAN else sized(drawn[term])

    def _evaluate(self, term: Term, truth: bool = True) -> Any:
        """The mask of the points where a formula has this `truth`, or a term's values and sizes."""
        with np.errstate(all="ignore"):
            place = self._program.add(term, truth)
            found = self._program.run(self._drawn, self._results)[place]
        if (found if term.sort == BOOLEAN else found[0]).ndim:
            return found
        return np.multiply.outer(found, np.ones(self.count, bool))  # a constant, at every point

    def values(self, term: Term) -> Any:
        """The finite values of a term, with 0 for those that may be no more than rounding."""
        values, sizes = self._evaluate(term)
        return np.where(np.abs(values) <= TOLERANCE * sizes, 0.0, values)[np.isfinite(sizes)]

    def sign(self, term: Term) -> int | None:
        """The sign of a term wherever it is not 0, or None if it changes or is never seen."""
        values = self.values(term)
        above, below = bool((values > 0).any()), bool((values < 0).any())
        return None if (above and below) or not len(values) else above - below

    def can_hold(self, formula: Term) -> bool:
        """Whether `formula` holds at some point."""
        return bool(self._evaluate(formula).any())

    def refute(self, claim: Term) -> bool:
        """Whether the claim fails at one of the points. Arb has the last word."""
        with np.errstate(all="ignore"):
            suspects = np.flatnonzero(self._evaluate(claim, False))
            if len(suspects) > 3 and claim.op in ("le", "lt"):
                (left, left_size), (right, right_size) = map(self._evaluate, claim.args)
                excess = (right - left) / (left_size + right_size + 1e-300)
                suspects = suspects[np.argsort(excess[suspects], kind="stable")]
        spread = [*suspects[:3], *suspects[3 :: len(suspects) // 3 + 1]]
        return any(self._fails_at(claim, index) for index in spread)

    def _fails_at(self, claim: Term, index: int) -> bool:
        """Whether Arb confirms that, at one point, the claim is false and no fact is."""
        names = {x for formula in (claim, *self.facts) for x in unknowns(formula)}
        point = {x: self._drawn[x][index].item() for x in names}
        if not all(map(math.isfinite, point.values())):
            return False
        with ctx.workprec(128):
            at = AtPoint({x: v if x.sort == BOOLEAN else Fraction(v) for x, v in point.items()})
            if at.truth(claim) is not False:
                return False
            if not any(at.truth(fact) is False for fact in self.facts):
                return True
            # Floats seldom meet an equation exactly, so the claim must fail by more than rounding.
            wrong = [fact for fact in self.facts if at.truth(fact) is False]
            only_equations = all(fact.op == "equal" for fact in wrong)
            return only_equations and self._fails_beyond_rounding(claim, index)

    def _fails_beyond_rounding(self, claim: Term, index: int) -> bool:
        if (excess := gap(claim)) is None:
            return False
        values, sizes = self._evaluate(excess)
        return bool(abs(values[index]) > 1e-6 * (1 + sizes[index]))
