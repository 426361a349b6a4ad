"""NumPy arrays of floats, with an entry for each of many points.

The value of a formula is a mask. That of a number is a pair: the floats, and the size of the
numbers that cancelled in them, which sets their rounding error.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any

import numpy as np
from flint import arb

from ...kernel.enclosures import ends, operate
from ...symbolic.program import Numbers

Sized = tuple[Any, Any]
TOLERANCE = 1e-11


def sized(values: Any) -> Sized:
    return values, np.abs(values)


def _constant(value: Fraction) -> Sized:
    return sized(np.float64(value if abs(value) < 1e308 else math.nan))


def _applied(op: str, *args: Sized) -> Sized:
    values, size = sized(_FUNCTIONS[op](*[values for values, _ in args]))
    return values, size + 1e-3 if op in ("log", "loggamma") else size


def _combined(operation: Callable[[Any, Any], Any], *args: Sized) -> Sized:
    values, sizes = zip(*args, strict=True)
    return reduce(operation, values), reduce(operation, sizes)


def _relation(op: str, truth: bool, a: Any, b: Any) -> Any:
    """Sides that differ by no more than rounding count as equal."""
    if op == "iff":
        return (a == b) == truth
    gap, slack = b[0] - a[0], TOLERANCE * (a[1] + b[1])
    holds = gap > slack if op == "lt" else gap >= -slack if op == "le" else abs(gap) <= slack
    return (holds == truth) & np.isfinite(slack)


def _by_arb(op: str) -> Callable[..., Any]:
    def at(*args: float) -> float:
        if not all(map(math.isfinite, args)):
            return math.nan
        low, high = ends(operate(op, [arb(x).fmpq() for x in args]))
        return (float(low) + float(high)) / 2

    return np.vectorize(cache(at), otypes=[float])


def _power(base: Any, exponent: Any) -> Any:
    junk = ((base == 0) & (exponent < 0)) | ((base < 0) & (exponent != np.floor(exponent)))
    return np.where(junk, 0.0, base**exponent)


_log_gamma = np.vectorize(lambda x: math.lgamma(min(x, 1e300)) if x > 0 else 0.0, otypes=[float])
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "pow": _power,
    "log": lambda x: np.log(np.where(x <= 0, 1.0, x)),
    "loggamma": _log_gamma,
    "atan": np.arctan,
    **{"pi": partial(np.float64, np.pi), "euler": partial(np.float64, np.euler_gamma)},
    **{op: getattr(np, op) for op in ("abs", "floor", "exp", "sin", "cos")},
    **{op: np.vectorize(getattr(math, op), otypes=[float]) for op in ("erf", "erfc")},
    **{op: _by_arb(op) for op in ("gamma", "harmonic", "binomial", "polygamma")},
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: partial(_applied, op) for op in _FUNCTIONS},
    **{"add": partial(_combined, np.add), "mul": partial(_combined, np.multiply)},
    "if": lambda test, then, otherwise: sized(np.where(test, then[0], otherwise[0])),
    "and": lambda *masks: reduce(np.logical_and, masks),
    "or": lambda *masks: reduce(np.logical_or, masks),
    **{"true": lambda: np.True_, "false": lambda: np.False_},
}
ARRAYS = Numbers(_constant, _OPERATIONS, _relation)
