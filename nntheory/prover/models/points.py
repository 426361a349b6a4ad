"""The search for numbers at which a formula seems to hold: samples, z3's guesses, then descent."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from ...kernel.arithmetic import Guess, decide
from ...kernel.expansion import Law
from ...kernel.formulas import negate
from ...kernel.terms import INTEGER, REAL, Term, number, substitute
from ...seed import SEED
from ...time_limits.deadline import check_deadline
from ..evaluation.balls import RELATIVE
from ..tactics import subterms
from .constraints import corner, solve_equations
from .descent import descend, on_an_equation, snapped
from .drawing import draw
from .estimates import Estimate, ball
from .forms import tidy
from .guesses import from_z3, is_algebraic
from .objective import SOLVED, Objective, Point, Score, is_whole, midpoint, plain
from .simplifying import shortest

_CORNERS = 24  # the most that are tried, for each shape


class Allowance(NamedTuple):
    """Samples to draw, steps of estimates to run, and steps for z3."""

    samples: int
    work: int
    steps: int


class Points:
    """Where `given` and `target` hold. `drawn` are the unknowns in the laws of random variables."""

    def __init__(
        self,
        given: Term,
        target: Term,
        laws: Mapping[Term, Law] | None = None,
        drawn: frozenset[Term] = frozenset(),
    ) -> None:
        self._objective, self._of_laws = Objective(given, target, laws), drawn
        self._starts: list[tuple[Score, Point]] = []  # points that failed, to descend from
        self._impossible = False

    def candidates(self, allowance: Allowance) -> Iterator[Point]:
        """Exact points, made simple. The caller works at a precision of BITS."""
        objective = self._objective
        seen = []
        for rough, solving in self._rough(allowance):
            point = {x: Fraction(v) if isinstance(v, float | int) else v for x, v in rough.items()}
            if objective.holds(point, solving):
                for version in (shortest(objective, point, solving), point):
                    if (whole := objective.completed(version, solving)) not in seen:
                        seen.append(whole)
                        yield whole

    def _rough(self, allowance: Allowance) -> Iterator[tuple[Point, bool]]:
        """Points that may fit, from the cheapest method first, each with its `solving` flag."""
        objective = self._objective
        limit = Estimate.work + allowance.work
        first = min(allowance.samples, 16) if objective.free else 1
        yield from self._sampled(range(first), limit)
        if not objective.names:
            return
        yield from self._guessed(allowance.steps)
        if self._impossible or not objective.free:
            return
        before = Estimate.work  # the corners are extra, and take nothing from the other searches
        yield from self._at_corners(min(allowance.samples // 10, _CORNERS) if self._of_laws else 0)
        limit += Estimate.work - before
        yield from self._sampled(range(first, allowance.samples), limit - allowance.work // 2)
        best = [point for _, point in sorted(self._starts, key=lambda start: start[0])]
        anywhere = [point for _, point in self._starts]
        for turn in range(min(len(best), allowance.samples // 8)):
            if Estimate.work > limit:
                return
            RELATIVE.set(turn % 4 < 2)
            start = best[turn // 2] if turn % 2 == 0 else anywhere[-1 - turn // 2]
            point, score = descend(objective, start, objective.free, limit)
            if score != SOLVED and score[1] < 1e-9:
                point = snapped(objective, point, limit)
            yield point, True
            if score != SOLVED and score[1] < 1e-9:
                yield from on_an_equation(objective, point)

    def _at_corners(self, count: int) -> Iterator[tuple[Point, bool]]:
        """Draw only the laws, and fit the other numbers tightly around them.

        A bound on a chance fails there if anywhere, and descent does not get there: a chance is
        flat between its jumps, and a loose hypothesis costs nothing.
        """
        objective = self._objective
        generator = random.Random(SEED)
        for _ in range(count):
            if (equations := corner(objective.given, objective.target, generator)) is None:
                return
            solved = solve_equations(equations, objective.ranges, self._of_laws)
            solutions = {x: Estimate(value) for x, value in solved.items()}
            for index in (3, 3, 3, 3, 6, 6, 6, 6, 9, 9, 9, 9) if solved else ():
                point: Point = {x: draw(objective, x, index, generator) for x in objective.names}
                balls = {x: ball(value) for x, value in point.items()}
                balls |= {x: solution(balls) for x, solution in solutions.items()}
                if objective.score(balls, solving=False) == SOLVED:
                    numbers = {x: number(Fraction(value)) for x, value in point.items()}
                    exact = {x: plain(tidy(substitute(v, numbers))) for x, v in solved.items()}
                    yield point | exact, False

    def _sampled(self, indices: range, limit: int) -> Iterator[tuple[Point, bool]]:
        """The random points that fit. The others are kept as starts for descent."""
        objective = self._objective
        RELATIVE.set(True)
        for index in indices:
            if index and Estimate.work > limit:
                return
            # Short values may meet the equations as they are.
            for early in (2, 2, 3, 6) if objective.solved and index % 4 == 0 else ():
                point = {x: draw(objective, x, early) for x in objective.names}
                if objective.score(point, solving=False) == SOLVED:
                    yield point, False
            point = {x: draw(objective, x, index) for x in objective.free}
            if (score := objective.score(point)) == SOLVED:
                yield point, True
            else:
                self._starts.append((score, point))

    def _guessed(self, steps: int) -> Iterator[tuple[Point, bool]]:
        """z3 decides an algebraic formula. Of any other, its guess is one more sample."""
        objective = self._objective
        whole = any(
            part.sort == INTEGER and part.op != "number" for part in subterms(objective.formula)
        )
        engines = ("smt", "qfnra-nlsat") if is_algebraic(objective.formula) else ("smt",)
        for engine in engines[:: 1 if whole else -1] if steps else ():
            check_deadline()
            answer = decide(negate(objective.formula), engine=engine, steps=steps, integers=whole)
            if isinstance(answer, Guess):
                point = {x: from_z3(answer.values.get(x)) for x in objective.names}
                rounded = {x: midpoint(value) for x, value in point.items()}
                if all(x.sort == REAL or is_whole(value) for x, value in point.items()):
                    free = {x: rounded[x] for x in objective.free}
                    self._starts.append((objective.score(free), free))
                    yield free, True
                    yield point, False
                return
            if answer is not None:
                self._impossible = True
                return
