"""Prove or refute a SymPy relation between real numbers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, BooleanAtom

from ..verdict import Status, Verdict
from .worker import Stopped, call

__all__ = ["check", "satisfiable"]

_ALREADY = (
    "it was already {} when it arrived, so this is SymPy's or Python's word; "
    "to have it checked, write it as Rel(left, right, operator, evaluate=False)"
)


def check(
    statement: Any, given: Any = (), *, seconds: float = 10, consistent: bool = False
) -> Verdict:
    """Decide whether `statement` holds wherever the hypotheses `given` do.

    Symbols stand for real numbers, and their own assumptions count as hypotheses. The status is
    `proved`, `certified` (the proof rests on Arb's enclosures), `refuted` (with an exact
    `witness`) or `undecided`. It is `undecided` also if the hypotheses contradict each other, if
    the statement is undefined somewhere, or after `seconds` of processor time.

    `consistent=True` says that the hypotheses are known to have a solution (see `satisfiable`),
    and skips the search for one.

    >>> x = sp.Symbol("x")
    >>> check(x * (1 - x) <= sp.Rational(1, 4)).status
    'proved'
    >>> check(x**2 <= x, given=[x >= 0]).witness
    {x: 2}
    """
    statements = _statements([statement, *_several(given)], seconds)
    try:
        verdict = call("check", statements[0], statements[1:], consistent, seconds=seconds)
    except Stopped as reason:
        return Verdict(status=Status.UNDECIDED, reason=str(reason))
    if isinstance(statements[0], BooleanAtom) and verdict.status != Status.UNDECIDED:
        return replace(verdict, reason=_ALREADY.format(statements[0]))
    return verdict


def satisfiable(facts: Any, seconds: float = 10) -> dict[sp.Expr, sp.Expr] | None:
    """Exact values at which all `facts` hold, or None if there are none or none were found.

    An opaque term, such as `f(x)` or a sum with a symbolic limit, is given a value like a symbol.
    Facts without symbols give an empty dict, so compare the result with None.

    >>> x = sp.Symbol("x")
    >>> satisfiable([sp.Eq(x**2, 2), x > 0]), satisfiable([x > 1, x < 0])
    ({x: sqrt(2)}, None)
    """
    try:
        return call("satisfiable", _statements(_several(facts), seconds), seconds=seconds)
    except Stopped:
        return None


def _several(given: Any) -> list[Any]:
    if isinstance(given, set | frozenset):
        return sorted(given, key=sp.default_sort_key)
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _statements(statements: list[Any], seconds: float) -> list[Boolean]:
    if not (isinstance(seconds, Real) and 0 < seconds <= 1e6):
        raise ValueError(f"seconds must be positive and at most a million, not {seconds!r}")
    statements = [sp.sympify(s) if isinstance(s, bool) else s for s in statements]
    for statement in statements:
        if not isinstance(statement, Boolean) or isinstance(statement, sp.Symbol):
            raise TypeError(f"{statement!r} is not a SymPy relation, such as x <= 1 or Eq(x, 1)")
    return statements
