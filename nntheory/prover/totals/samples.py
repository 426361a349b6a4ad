"""Random values of the unknowns that fit the facts, to drop a hopeless guess before proving it.

Nothing rests on them: a sample can only make the search skip, or put off, a pointwise inequality.
"""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from flint import acb, arb

from ...kernel.algebra import normal
from ...kernel.terms import BOOLEAN, INTEGER, POINT, VECTOR, Term
from ...seed import SEED
from ...symbolic.program import Program, Reader
from ..evaluation.balls import BALLS, UNDEFINED
from .shapes import comparisons, gap, unknowns

Values = dict[Term, Any]  # floats, complex numbers, truth values, or None for no value
COUNT = 48
_SIZES = (0, 0.0625, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1, 1, 1.25, 1.5, 2, 3, 5)


class Samples:
    """COUNT points that try to meet `facts`. Unlike those of `reals`, they have vectors too."""

    def __init__(self, facts: Iterable[Term]) -> None:
        self._random = random.Random(SEED)
        self._facts: dict[Term, list[Term]] = {}
        for fact in dict.fromkeys(map(normal, facts)):
            if comparisons(fact) and len(unknowns(fact)) <= 7:
                for unknown in unknowns(fact):
                    self._facts.setdefault(unknown, []).append(fact)
        self._drawn: list[Values] = [{} for _ in range(COUNT)]
        self._work = 5000  # evaluations of facts; a long proof has too many to meet in every sample

    def value(self, term: Term, index: int) -> Any:
        """The value of a normal term in one sample, or None. A formula is True unless it fails."""
        values = self._drawn[index]
        for unknown in unknowns(term):
            if unknown not in values:
                values |= self._draw(unknown) if self._work > 0 else {unknown: None}
        return None if None in map(values.get, unknowns(term)) else _value(term, values)

    def refute(self, formula: Term) -> bool:
        """Whether `formula` is false in some sample."""
        formula = normal(formula)
        return any(self.value(formula, index) is False for index in range(COUNT))

    def _random_value(self, unknown: Term) -> Any:
        choose = self._random.choice
        if unknown.sort == BOOLEAN:
            return choose((True, False))
        if unknown.sort == INTEGER:
            return float(choose((-2, -1, 0, 1, 1, 2, 2, 3, 4, 6)))
        if unknown.sort in (VECTOR, POINT):
            return complex(*(choose(_SIZES) * choose((1, -1)) for _ in range(2)))
        return choose(_SIZES) * choose((1.0, 1.0, -1.0))

    def _draw(self, start: Term) -> Values:
        """Values for all the unknowns that facts link to `start`, by mending one fact at a time."""
        linked = [start]
        facts: dict[Term, None] = {}
        for unknown in linked:
            for fact in self._facts.get(unknown, ()):
                if fact not in facts:
                    facts[fact] = None
                    linked += [other for other in unknowns(fact) if other not in linked]
        values = {unknown: self._random_value(unknown) for unknown in linked}
        broken = {fact: None for fact in facts if not _value(fact, values)}
        for _ in range(8 + min(2 * len(facts), 24)):
            if not broken:
                break
            fact = self._random.choice(list(broken))
            unknown = self._random.choice(unknowns(fact))
            failing = self._mend(fact, unknown, values)
            broken = {f: None for f in (*broken, *failing) if f in failing or not _has(f, unknown)}
        return values | {unknown: None for fact in broken for unknown in unknowns(fact)}

    def _mend(self, fact: Term, unknown: Term, values: Values) -> list[Term]:
        """Move `unknown` to where it breaks the fewest facts, and return those."""
        tries = [self._random_value(unknown) for _ in range(4)]
        if unknown.sort not in (BOOLEAN, VECTOR, POINT):
            difference = gap(self._random.choice(comparisons(fact)))
            at_zero, at_one = (_value(difference, values | {unknown: x}) for x in (0.0, 1.0))
            if None not in (at_zero, at_one) and at_zero != at_one:
                edge = at_zero / (at_zero - at_one)
                step = 1 if unknown.sort == INTEGER else self._random.choice(_SIZES[1:10])
                if unknown.sort != INTEGER or edge.is_integer():
                    tries += [edge + step, edge - step, edge]
        outcomes = []
        for attempt in tries:
            values[unknown] = attempt
            self._work -= len(self._facts[unknown])
            failing = [f for f in self._facts[unknown] if not _value(f, values)]
            if not failing:
                return []
            outcomes.append((len(failing) + (fact in failing) / 2, attempt, failing))
        _, values[unknown], failing = min(outcomes, key=operator.itemgetter(0))
        return failing


def _has(fact: Term, unknown: Term) -> bool:
    return unknown in unknowns(fact)


def _value(term: Term, values: Values) -> Any:
    found = _compiled(term).run(values, [])[-1]
    if term.sort == BOOLEAN:
        return found != 0
    return float(found) if isinstance(found, arb) and math.isfinite(found) else None


@lru_cache(maxsize=1 << 14)
def _compiled(term: Term) -> Program:
    """The steps to a number's value, or to the penalty of a formula's being false."""
    program = Program(BALLS, _unknown)
    program.add(term, term.sort != BOOLEAN)
    return program


def _unknown(term: Term, truth: bool) -> Reader:
    if term.sort == BOOLEAN:
        return lambda values: 0.0 if values.get(term) is truth else UNDEFINED
    return lambda values: _ball(values.get(term, math.nan))


@lru_cache(maxsize=1 << 10, typed=True)
def _ball(x: float | complex) -> Any:
    """A value that is not round was computed, perhaps to meet an equation, so it gets some room."""
    if isinstance(x, complex):
        return acb(x)
    return arb(x, 0 if (x * 4096).is_integer() else 1e-9 * (1 + abs(x)))
