"""Arithmetic on float64 arrays, each value with a bound on its error.

The bound tells the caller which values must still go to Arb. A NaN in a value or a bound means
"ask Arb", never "undefined".
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from .program import Numbers

_ULP = 2.0**-52
_UNDERFLOW = 5e-324
_TOLERANCE = 1e-12


class Floats(NamedTuple):
    """The true values are within `error` of `value`."""

    value: Any
    error: Any

    @property
    def accurate(self) -> Any:
        """A mask of the values that have 12 correct digits."""
        return np.isfinite(self.value) & (self.error <= _TOLERANCE * abs(self.value) + 1e-320)


def given(values: Any, whole: Any = True) -> Floats:
    """Each entry stands for the decimal that it prints as, so only a `whole` number is exact."""
    exact = whole & (values == np.round(values)) & (abs(values) < 2**53)
    return Floats(values, np.where(exact, 0.0, abs(values) * _ULP / 2 + _UNDERFLOW))


def _constant(value: Fraction) -> Floats:
    return given(np.float64(value), value.denominator == 1)


def _rounded(value: Any, carried: Any, ulps: float) -> Floats:
    """A result, given the error carried in from its arguments and the operation's own."""
    # An overflow must not pass for a zero once it is divided by.
    value = np.where(np.isinf(value), np.nan, value)
    return Floats(value, carried + abs(value) * (ulps * _ULP) + _UNDERFLOW)


def _add(a: Floats, b: Floats) -> Floats:
    return _rounded(a.value + b.value, a.error + b.error, 0.5)


def _multiply(a: Floats, b: Floats) -> Floats:
    carried = abs(a.value) * b.error + (abs(b.value) + b.error) * a.error
    return _rounded(a.value * b.value, carried, 0.5)


def _power(base: Floats, exponent: Floats) -> Floats:
    """The error of a power comes from that of its logarithm."""
    value, size = np.power(base.value, exponent.value), abs(base.value)
    log_error = _log_error(size, base.error)
    drift = abs(exponent.value) * log_error + exponent.error * (abs(np.log(size)) + log_error)
    carried = (abs(value) + _UNDERFLOW) * np.expm1(drift)
    zero = (size == 0) & (base.error == 0) & (exponent.value > exponent.error)
    # A negative base has a real power only if the exponent is exactly an integer.
    unsure = (base.value < 0) & (exponent.error != 0)
    return _rounded(value, np.where(zero, 0.0, np.where(unsure, np.nan, carried)), 2)


def _log_error(value: Any, error: Any) -> Any:
    """How far the logarithm of a positive value can be off; NaN if the value may be negative."""
    return -np.log1p(-error / value)


def _exp(x: Floats) -> Floats:
    value = np.exp(x.value)
    underflows = x.value + x.error < -750
    return _rounded(value, np.where(underflows, 0.0, (value + _UNDERFLOW) * np.expm1(x.error)), 2)


def _expm1(x: Floats) -> Floats:
    return _rounded(np.expm1(x.value), np.exp(x.value + x.error) * x.error, 2)


def _log(x: Floats) -> Floats:
    return _rounded(np.log(x.value), _log_error(*x), 2)


def _log1p(x: Floats) -> Floats:
    return _rounded(np.log1p(x.value), _log_error(1 + x.value, x.error), 2)


def _loggamma(x: Floats) -> Floats:
    from scipy.special import gammaln

    # For t > 0 the slope is at most |log t| + 1/t in size. Below 0 the logarithm gives NaN.
    low = x.value - x.error
    slope = np.maximum(abs(np.log(low)), abs(np.log(x.value + x.error))) + 1 / low
    return _rounded(gammaln(x.value), slope * x.error + 4 * _ULP, 2)


def _erf(x: Floats) -> Floats:
    from scipy import special

    return _rounded(special.erf(x.value), 1.13 * x.error, 4)


def _gamma(x: Floats) -> Floats:
    return _exp(_loggamma(x))


def _wave(function: Callable[[Any], Any], x: Floats) -> Floats:
    """A sine or a cosine, whose slope is at most 1."""
    return _rounded(function(x.value), x.error, 4)


def _absolute(x: Floats) -> Floats:
    return Floats(abs(x.value), x.error)


def _extreme(pick: Callable[[Any, Any], Any], a: Floats, b: Floats) -> Floats:
    return Floats(pick(a.value, b.value), np.maximum(a.error, b.error))


FLOATS = Numbers(
    _constant,
    {
        "add": lambda *xs: reduce(_add, xs),
        "mul": lambda *xs: reduce(_multiply, xs),
        "min": lambda *xs: reduce(partial(_extreme, np.minimum), xs),
        "max": lambda *xs: reduce(partial(_extreme, np.maximum), xs),
        **{"pow": _power, "abs": _absolute, "exp": _exp, "expm1": _expm1},
        **{"log": _log, "log1p": _log1p, "gamma": _gamma, "loggamma": _loggamma, "erf": _erf},
        **{"sin": partial(_wave, np.sin), "cos": partial(_wave, np.cos)},
        **{
            op: partial(given, np.float64(value), False)
            for op, value in {"pi": np.pi, "e": np.e, "euler": np.euler_gamma}.items()
        },
    },
)
