"""Judging a statement by observed values of its symbols."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from flint import ctx
from sympy.core.assumptions import check_assumptions
from sympy.core.relational import Relational

from ..symbolic.evaluation import ball, truth
from ..symbolic.exact import substitute
from ..symbolic.precision import escalate
from .evidence import Finding, Readings
from .measurements import Random, read
from .statement import Statement
from .verdict import Status

Observation = Mapping[Any, Any]
Resolution = float | Mapping[Any, float]

_BITS = 1024


def read_all(observations: Sequence[Observation], alpha: float) -> list[Readings]:
    """Readings whose intervals all hold at once, but for a chance of `alpha`."""
    intervals = sum(isinstance(v, Random) for seen in observations for v in seen.values())
    share = alpha / max(intervals, 1)
    return [{key: read(v, share) for key, v in by_symbol(seen).items()} for seen in observations]


def by_symbol(values: Observation) -> dict[sp.Basic, Any]:
    """The same values, with a symbol for each key."""
    if len(keyed := {as_symbol(key): value for key, value in values.items()}) < len(values):
        raise ValueError(f"a name is given a value twice in {values}")
    return keyed


def as_symbol(key: Any) -> sp.Basic:
    """An observation may name a value by text, such as "n" or "P(X > 0)"."""
    return sp.Symbol(key) if isinstance(key, str) else key


def judge(
    statement: Statement, observed: Iterable[Readings], status: Status, resolution: Resolution = 0.0
) -> Finding:
    """Test each part wherever its symbols were observed and the hypotheses hold.

    CERTIFIED needs every relation to hold all over the intervals. For SUPPORTED, a relation that
    allows equality need only be possible, within intervals no wider than `resolution`.
    """
    covered: set[int] = set()
    tested, doubt = [], ""
    for readings in observed:
        if unbounded := [s for s, r in readings.items() if (r.high - r.low).is_infinite]:
            doubt = f"there are too few trials to bound {unbounded[0]}"
            continue
        parts = applicable(statement, readings)
        for index in parts:
            part = statement.observed(readings).parts[index]
            holds = decide(part, readings)
            if holds is False:
                witness = dict(readings)
                return Finding(
                    status=Status.REFUTED, reason=f"{statement.parts[index]} fails", witness=witness
                )
            if holds is None and (status != Status.SUPPORTED or not _possible(part, readings)):
                doubt = doubt or f"the intervals do not decide {part} at {dict(readings)}"
            if status == Status.SUPPORTED:
                doubt = _too_wide(part, readings, resolution) or doubt
        covered.update(parts)
        tested += [readings] * bool(parts)
    if doubt or not tested:
        reason = doubt or "no observation has the statement's symbols and meets its hypotheses"
        return Finding(status=Status.UNDECIDED, reason=reason)
    return Finding(status=status, covers=frozenset(covered), readings=tuple(tested))


def applicable(statement: Statement, readings: Readings) -> list[int]:
    """The parts that these readings can test."""
    statement, known = statement.observed(readings), readings.keys()
    if any(h.free_symbols <= known and not decide(h, readings) for h in statement.given):
        return []
    parts = [i for i, part in enumerate(statement.parts) if part.free_symbols <= known]
    tested = set().union(*(statement.parts[i].free_symbols for i in parts))
    if parts:
        _require_hypotheses(statement, tested, set(known))
    require_assumptions({s: r.low for s in tested if (r := readings[s]).low == r.high})
    return parts


def _require_hypotheses(statement: Statement, tested: set[sp.Basic], known: set[sp.Basic]) -> None:
    """A hypothesis may go unchecked only if it belongs to another part of the statement."""
    others = sp.Tuple(*statement.parts, *statement.replaced).free_symbols - tested
    for hypothesis in statement.given:
        if unseen := hypothesis.free_symbols - known:
            linked = set(hypothesis.free_symbols)
            for _ in statement.given:
                linked.update(*(h.free_symbols for h in statement.given if h.free_symbols & linked))
            if linked & tested or not linked & others:
                names = ", ".join(sorted(map(str, unseen)))
                raise ValueError(f"the hypothesis {hypothesis} needs an observed value for {names}")


def require_assumptions(values: Mapping[sp.Basic, sp.Expr]) -> None:
    for symbol, value in values.items():
        if check_assumptions(value, against=symbol) is False:
            raise ValueError(f"{symbol} = {value} was observed, against the symbol's assumptions")


def decide(relation: sp.Basic, readings: Readings) -> bool | None:
    """Whether `relation` holds all over the readings, fails all over them, or (None) neither."""
    seen = {symbol: readings[symbol] for symbol in relation.free_symbols}
    sampled = any(reading.trials for reading in seen.values())
    # More bits cannot narrow a confidence interval, so one try is enough for a sampled value.
    spare = {"most_spare": 0} if sampled else {}
    if (holds := escalate(lambda: truth(relation, _point(seen)), 15, **spare)) is not None:
        return holds
    if isinstance(relation, Relational) and all(r.low == r.high for r in seen.values()):
        # No ball shows that two irrational values are equal, but identical expressions do.
        sides = [substitute(side, {s: r.low for s, r in seen.items()}) for side in relation.args]
        if sides[0] == sides[1] and sides[0].is_real:
            return relation.rel_op in ("==", "<=", ">=")
    return None


def _point(readings: Readings) -> dict[sp.Basic, Any]:
    return {symbol: reading.value for symbol, reading in readings.items()}


def _possible(relation: sp.Basic, readings: Readings) -> bool:
    relation = relation if isinstance(relation, Relational) else relation.to_nnf(simplify=False)
    if isinstance(relation, sp.And | sp.Or):
        combine = all if isinstance(relation, sp.And) else any
        return combine(_possible(part, readings) for part in relation.args)
    if (holds := decide(relation, readings)) is not None:
        return holds
    with ctx.workprec(_BITS):
        defined = all(ball(side, _point(readings)).is_finite() for side in relation.args)
    return defined and relation.rel_op in ("==", "<=", ">=")


def _too_wide(part: sp.Basic, readings: Readings, resolution: Resolution) -> str:
    for symbol in sorted(part.free_symbols, key=str):
        seen = readings[symbol]
        each = resolution if isinstance(resolution, Mapping) else {symbol: resolution}
        limit = {as_symbol(key): width for key, width in each.items()}.get(symbol, 0.0)
        if seen.low != seen.high and (width := float(seen.high - seen.low)) > limit:
            return f"{symbol} is known to within {width:.3g}, but the resolution is {limit:g}"
    return ""


@dataclass(frozen=True)
class Slack:
    """Truth ÷ bound over the cases tested, and how many of those the bound says nothing about."""

    least: float
    most: float
    cases: int
    vacuous: int = 0

    def __str__(self) -> str:
        least, most = f"{self.least:.3g}", f"{self.most:.3g}"
        if least == most:
            span = f"is {most}" + f" over {self.cases} cases" * (self.cases > 1)
        else:
            span = f"runs from {least} to {most} over {self.cases} cases"
        text = f"truth ÷ bound {span}"
        return f"{text}; the bound is vacuous in {self.vacuous} of them" if self.vacuous else text


def slack(
    statement: Statement, observed: Iterable[Readings], vacuous_at: float | None
) -> Slack | None:
    """The slack of a last part `truth <= bound` or `truth >= bound`, where it was observed."""
    ratios: list[float] = []
    rough: list[float] = []
    vacuous = 0
    for readings in observed:
        bound = statement.observed(readings).parts[-1]
        if (
            not isinstance(bound, sp.Le | sp.Lt | sp.Ge | sp.Gt)
            or not bound.free_symbols <= readings.keys()
        ):
            continue
        point = {symbol: reading.centre for symbol, reading in readings.items()}
        with ctx.workprec(_BITS):
            actual, limit = ball(bound.lhs, point), ball(bound.rhs, point)
            # An estimate whose error bar is wider than the bound gives a ratio that is all noise.
            noisy = ball(bound.lhs, _point(readings)).rad() > limit
        if limit > 0:
            (rough if noisy else ratios).append(float(actual / limit))
            if vacuous_at is not None:
                vacuous += limit >= vacuous_at if "<" in bound.rel_op else limit <= vacuous_at
    shown = ratios or rough
    return Slack(min(shown), max(shown), len(ratios + rough), vacuous) if shown else None
