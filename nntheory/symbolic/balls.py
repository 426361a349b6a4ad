"""Arb's ball arithmetic, at the working precision of `flint.ctx`.

A finite ball contains the true value. A ball that is not finite means "unknown or undefined".
Rational subexpressions stay exact while they are small, so a root or a floor at the very edge of
its domain has a value.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from flint import arb, fmpq

from .program import Numbers

_EXACT_BITS = 1 << 14


def exactly(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def is_unknown(value: Any) -> bool:
    return isinstance(value, arb) and not value.is_finite()


def _surely(op: str, truth: bool, left: Any, right: Any) -> bool:
    """Whether the relation has this `truth` over all of both balls."""
    if is_unknown(gap := left - right):
        return False
    holds, fails = {
        "lt": (operator.lt, operator.ge),
        "le": (operator.le, operator.gt),
        "equal": (operator.eq, operator.ne),
    }[op]
    return bool((holds if truth else fails)(gap, 0))


def rational(value: Any) -> Any:
    """The exact value of a ball that is a modest integer; anything else unchanged."""
    if not isinstance(value, arb):
        return fmpq(value)
    if value.is_integer() and abs(value) < 1 << _EXACT_BITS:
        return fmpq(value.fmpz())
    return value


def _power(base: Any, exponent: Any) -> Any:
    """A power that stays exact for small rationals, and finite for a ball that contains 0."""
    exponent = rational(exponent)
    if not (isinstance(exponent, fmpq) and exponent.q == 1):
        return arb(base).sqrt() if exponent == fmpq(1, 2) else arb(base) ** arb(exponent)
    whole = int(exponent.p)
    if isinstance(base, fmpq) and base != 0 and base.height_bits() * abs(whole) <= _EXACT_BITS:
        return base**whole
    base = arb(base)
    if base.contains(0) and whole > 0:
        # Arb's power goes through a logarithm, which a ball around zero does not have.
        reach = base.abs_upper() ** whole if base.abs_upper() > 0 else arb(0)
        return reach.union(-reach if whole % 2 else arb(0))
    return base**whole


def _polygamma(order: arb, x: arb) -> arb:
    if order == 0:
        return x.digamma()
    if not (order.is_integer() and order > 0):
        return arb.nan()
    s, sign = order + 1, (order + 1).cos_pi()
    if not x < 0:
        return sign * order.fac() * s.zeta(x)
    # Arb's ζ(s, x) needs x > 0, so the terms of its series with x + k < 0 are added up apart.
    part = x - x.mid().floor()
    return order.fac() * (sign * s.zeta(part) + s.zeta(1 - part) - s.zeta(1 - x))


def _modulo(value: Any, modulus: Any) -> Any:
    return value - modulus * rational((value / modulus).floor()) if modulus != 0 else arb.nan()


def _binomial(n: arb, k: arb) -> arb:
    return n.fac() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _heaviside(x: arb, at_zero: arb) -> arb:
    return at_zero if x == 0 else (x.sgn() + 1) / 2 if x != 0 else arb.nan()


def _folded(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *args: reduce(operation, args)


def _applied(op: str, *args: Any) -> Any:
    if any(map(is_unknown, args)):
        return arb.nan()
    return FUNCTIONS[op](*(args if op in _TAKING_RATIONALS else map(arb, args)))


_TAKING_RATIONALS: dict[str, Callable[..., Any]] = {
    "add": _folded(operator.add),
    "mul": _folded(operator.mul),
    "pow": _power,
    "abs": abs,
    "floor": lambda x: rational(x.floor()),
    "ceiling": lambda x: rational(x.ceil()),
    "mod": _modulo,
    "frac": lambda x: _modulo(x, fmpq(1)),
}
_SAME_IN_ARB = (
    "pi exp log expm1 log1p gamma erf erfc zeta lambertw "
    "sin cos tan cot asin acos atan sinh cosh tanh asinh acosh atanh"
)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **_TAKING_RATIONALS,
    **{op: getattr(arb, op) for op in _SAME_IN_ARB.split()},
    "min": _folded(arb.min),
    "max": _folded(arb.max),
    "e": arb.const_e,
    "euler": arb.const_euler,
    "nan": arb.nan,
    "loggamma": arb.lgamma,
    "factorial": arb.fac,
    "harmonic": lambda n: (n + 1).digamma() + arb.const_euler(),
    "polygamma": _polygamma,
    "binomial": _binomial,
    "sign": arb.sgn,
    "heaviside": _heaviside,
}
_LOGIC: dict[str, Callable[..., bool]] = {
    **{"and": lambda *parts: all(parts), "or": lambda *parts: any(parts)},
    **{"true": lambda: True, "false": lambda: False},
}
BALLS = Numbers(exactly, {op: partial(_applied, op) for op in FUNCTIONS} | _LOGIC, _surely)
