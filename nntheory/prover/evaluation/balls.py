"""Arb's balls, at one point and at the working precision. A ball that contains 0 counts as 0.

The value of a formula is a penalty: 0 if it holds, and larger the further it is from holding. A
vector or a point lies in the plane, as a complex ball.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from flint import acb, arb

from ...symbolic.balls import FUNCTIONS, exactly
from ...symbolic.program import Numbers

RELATIVE = ContextVar("relative", default=False)  # whether the sides' size scales a penalty
UNDEFINED = 1e3  # the penalty of NaN, and the largest that one relation has
_TIE = 1e-200  # the penalty of a strict inequality whose sides are equal
_ZERO, _ONE = arb(0), arb(1)


def _snapped(x: arb) -> arb:
    """The integer that a narrow ball contains, if there is one."""
    if x.is_exact() or not x.rad() < 1e-30:
        return x
    if x.contains(0):
        return arb(0)
    # FLINT aborts the process if it is given a number whose exponent is enormous, of either sign.
    if not 0.5 < abs(x) < 1e300 or (whole := x.unique_fmpz()) is None:
        return x
    return arb(whole)


def _power(x: arb, y: arb) -> arb:
    x, y = _ZERO if x.contains(0) and x.rad() < 1e-45 else x, _snapped(y)
    return (_ONE if y.is_zero() else _ZERO) if x.is_zero() else x**y


def _binomial(n: arb, k: arb) -> arb:
    n, k = _snapped(n), _snapped(k)
    if k.is_integer() and abs(k) < 10**4:
        return n.bin(int(float(k))) if k >= 0 else _ZERO
    return FUNCTIONS["binomial"](n, k)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **FUNCTIONS,
    "pow": _power,
    "floor": lambda x: _snapped(x).floor(),
    "binomial": _binomial,
    "if": lambda penalty, then, otherwise: otherwise if penalty else then,
    **{"and": lambda *ps: sum(ps), "or": lambda *ps: min(ps)},
    **{"true": lambda: 0.0, "false": lambda: 1.0},
    **{"plus": operator.add, "scale": operator.mul, "origin": acb},
    "dot": lambda u, v: (u * acb(v).conjugate()).real,
    "dist": lambda u, v: abs(u - v),
    "oo": lambda: arb("inf"),
    "-oo": lambda: arb("-inf"),
}
# The signs of b - a at which a relation of a and b holds, and at which it fails.
_SIGNS = {"le": ((0, 1), (-1,)), "lt": ((1,), (-1, 0)), "equal": ((0,), (-1, 1))}


def _penalty(op: str, truth: bool, a: Any, b: Any) -> float:
    """How far the relation of a and b is from having this `truth`."""
    if op == "iff":
        return float(((a == 0) == (b == 0)) != truth)
    if acb in (type(a), type(b)):
        a, b = abs(a - b), _ZERO
    gap, signs = b - a, _SIGNS[op][not truth]
    sign = 1 if gap > 0 else -1 if gap < 0 else 0
    if sign == 0:
        vague = not gap.rad() < 0.2 + abs(a.mid()) / 5
        return UNDEFINED if vague else 0.0 if 0 in signs else _TIE
    if sign in signs:
        return 0.0
    if RELATIVE.get() and not (a.contains(0) or b.contains(0)):
        gap /= abs(a) + abs(b)
    size = abs(float(gap))
    return min(math.asinh(size), UNDEFINED) + _TIE if size == size else UNDEFINED


BALLS = Numbers(lambda x: arb(exactly(x)), _OPERATIONS, _penalty, has_vectors=True)
