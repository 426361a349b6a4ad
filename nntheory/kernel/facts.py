"""What the kernel knows of exp, log, powers, gamma and the other special functions.

Each row holds for all real x, y and z that meet its conditions.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from .formulas import all_of, any_of, equal, unequal, whole
from .terms import SPECIAL, Operand, Term, make, number, variable
from .theorem import Theorem, _derive, require

x, y, z = variable("x"), variable("y"), variable("z")
exp, log, sin, cos, atan, erf, erfc, gamma, loggamma, harmonic = (
    partial(make, op) for op in SPECIAL
)
binomial, polygamma = partial(make, "binomial"), partial(make, "polygamma")
PI, EULER, HALF = make("pi"), make("euler"), Fraction(1, 2)


class Fact(NamedTuple):
    conclusion: Term
    conditions: tuple[Term, ...]


def _row(conclusion: Term, *conditions: Term) -> Fact:
    return Fact(conclusion, conditions)


def same_sign(a: Term, b: Term) -> Term:
    return all_of(equal(a > 0, b > 0), equal(a < 0, b < 0))


def _inside(low: Operand, term: Term, high: Operand) -> Term:
    return all_of(term > low, term < high)


_STIRLING = loggamma(x) - (x - HALF) * log(x) + x - (log(2) + log(PI)) * HALF
_MILLS = PI**HALF * erfc(x)

FACTS: dict[str, Fact] = {
    "exp is positive": _row(exp(x) > 0),
    "exp rises": _row(same_sign(x - y, exp(x) - exp(y))),
    "exp is convex": _row(exp(x) > exp(y) * (1 + x - y), unequal(x, y)),
    "exp of log": _row(equal(exp(log(x)), x), x > 0),
    "log of exp": _row(equal(log(exp(x)), x)),
    "power": _row(equal(x**y, exp(y * log(x))), x > 0),
    "power 0": _row(equal(x**y, 1), equal(y, 0)),
    "power 1": _row(equal(x**y, x), equal(y, 1)),
    "power of 0": _row(equal(x**y, 0), equal(x, 0), y > 0),
    "next power": _row(equal(x ** (y + 1), x * x**y), any_of(unequal(x, 0), y >= 0)),
    "even power": _row(equal(x**y, (-x) ** y), whole(y * HALF)),
    "odd power": _row(equal(x**y, -((-x) ** y)), whole((y + 1) * HALF)),
    "size of a power": _row(equal(abs(x**y), abs(x) ** y), any_of(x >= 0, whole(y))),
    "whole power": _row(whole(x**y), whole(x), whole(y), y >= 0),
    "power of a product": _row(equal((x * y) ** z, x**z * y**z), any_of(x >= 0, y >= 0, whole(z))),
    "power of a power": _row(
        equal((x**y) ** z, x ** (y * z)), any_of(x >= 0, all_of(whole(y), whole(z)))
    ),
    "product of powers": _row(
        equal(x ** (y + z), x**y * x**z),
        any_of(x >= 0, whole(y)),
        any_of(unequal(x, 0), all_of(y >= 0, z >= 0)),
    ),
    "Bernoulli": _row(same_sign(x**y - 1 - y * (x - 1), y * (y - 1)), x > 0, unequal(x, 1)),
    "gamma is positive": _row(gamma(x) > Fraction(22, 25), x > 0),
    "gamma and 1": _row(same_sign(gamma(x) - 1, (x - 1) * (x - 2)), x > 0),
    "gamma rises": _row(gamma(x) < gamma(y), x >= 3 * HALF, x < y),
    "next gamma": _row(equal(gamma(x + 1), x * gamma(x)), unequal(x, 0)),
    "gamma of a half": _row(equal(gamma(HALF), PI**HALF)),
    "log of gamma": _row(equal(log(gamma(x)), loggamma(x)), x > 0),
    "next loggamma": _row(equal(loggamma(x + 1), loggamma(x) + log(x)), x > 0),
    # The secant through x and x + 1 is above the graph between them, and below it elsewhere.
    "loggamma is convex": _row(
        same_sign(loggamma(y) - loggamma(x) - (y - x) * log(x), (y - x) * (y - x - 1)), x > 0, y > 0
    ),
    "Stirling": _row(
        all_of(_STIRLING > 0, 12 * x * _STIRLING < 1, 360 * x**3 * _STIRLING > 30 * x**2 - 1), x > 0
    ),
    "digamma": _row(_inside(1, 2 * x * (log(x) - polygamma(0, x)), 2), x > 0),
    "trigamma": _row(_inside(x + HALF, x**2 * polygamma(1, x), x + 1), x > 0),
    "binomial": _row(equal(binomial(x, y), gamma(x + 1) / gamma(y + 1) / gamma(x - y + 1)), x > -1),
    "binomial inside": _row(binomial(x, y) >= 1, y >= 0, y <= x),
    "binomial outside": _row(
        equal(binomial(x, y), 0), whole(y), any_of(y < 0, all_of(whole(x), x >= 0, y > x))
    ),
    "binomial 0": _row(equal(binomial(x, y), 1), equal(y, 0)),
    "next binomial": _row(equal((y + 1) * binomial(x, y + 1), (x - y) * binomial(x, y))),
    "Pascal": _row(
        equal(binomial(x + 1, y + 1), binomial(x, y) + binomial(x, y + 1)),
        any_of(whole(y), unequal(x, -1)),
    ),
    "harmonic rises": _row(same_sign(x - y, harmonic(x) - harmonic(y)), x > -1, y > -1),
    "next harmonic": _row(equal(harmonic(x + 1), harmonic(x) + 1 / (x + 1)), x > -1),
    "harmonic and Euler": _row(
        _inside(1 / (2 * x + 1), harmonic(x) - log(x) - EULER, 1 / (2 * x)), x > 0
    ),
    "harmonic from below": _row(harmonic(x) >= log(x + 1), x >= 0),
    "harmonic from above": _row(harmonic(x) <= log(x) + 1, x >= 1),
    "Pythagoras": _row(equal(sin(x) ** 2 + cos(x) ** 2, 1)),
    "sin of a sum": _row(equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y))),
    "cos of a sum": _row(equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y))),
    "right angle": _row(all_of(equal(sin(PI * HALF), 1), equal(cos(PI * HALF), 0))),
    "sin contracts": _row(same_sign(x - sin(x), x)),
    "sign of sin": _row(same_sign(sin(x), x), x > -PI, x < PI),
    "sign of cos": _row(cos(x) > 0, 2 * x > -PI, 2 * x < PI),
    "atan": _row(all_of(_inside(-PI, 2 * atan(x), PI), same_sign(x - atan(x), x))),
    "atan of 1": _row(equal(atan(1), PI / 4)),
    "atan rises": _row(same_sign(x - y, atan(x) - atan(y))),
    "erf": _row(all_of(_inside(-1, erf(x), 1), equal(erf(x) + erfc(x), 1))),
    "erf rises": _row(same_sign(x - y, erf(x) - erf(y))),
    "Mills": _row(
        all_of(_MILLS * x < exp(-(x**2)), _MILLS * (2 * x**2 + 1) > 2 * x * exp(-(x**2)))
    ),
    **{f"{f.args[0]} is odd": _row(equal(f(-x), -f(x))) for f in (sin, atan, erf)},
    "cos is even": _row(equal(cos(-x), cos(x))),
}


def fact(name: str) -> Theorem:
    """A row of the table, with its conditions as hypotheses."""
    return _derive(*FACTS[name])


def exp_of_sum(pairs: Iterable[tuple[Term, Operand]]) -> Theorem:
    """⊢ exp(Σ k·u) = Π exp(u)^k, for the pairs (u, k)."""
    pairs = list(pairs)
    total = make("add", 0, *(u * k for u, k in pairs))
    return _derive(equal(exp(total), make("mul", 1, *(exp(u) ** k for u, k in pairs))))


def log_of_product(pairs: Iterable[tuple[Term, Operand]]) -> Theorem:
    """Each v > 0 ⊢ log(Π v^k) = Σ k·log(v), for the pairs (v, k)."""
    pairs = list(pairs)
    product = make("mul", 1, *(v**k for v, k in pairs))
    total = make("add", 0, *(log(v) * k for v, k in pairs))
    return _derive(equal(log(product), total), [v > 0 for v, _ in pairs])


def exp_series(point: Fraction, low: Fraction, high: Fraction, terms: int) -> Theorem:
    """⊢ low ≤ exp(point) ≤ high, where so many terms of the series show it in exact arithmetic."""
    bounded = all_of(exp(number(point)) >= low, exp(number(point)) <= high)
    at, least, most = (fmpq(value.numerator, value.denominator) for value in (point, low, high))
    total, term, count = fmpq(0), fmpq(1), 0
    for count in range(1, terms + 1):
        total, term = total + term, term * at / count
    # Once each term is at most half of the one before, the rest are at most twice the first.
    require(2 * abs(at) <= count + 1, "the terms do not yet halve")
    require(least <= total - 2 * abs(term) and total + 2 * abs(term) <= most, "it is not shown")
    return _derive(bounded)
