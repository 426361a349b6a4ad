"""Rational bounds on exp and log of a rational, proved from the series of exp and not by Arb.

A proof that needs no more of a constant than these is then `proved`, and not only `certified`.
"""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from itertools import count

from ...kernel import facts
from ...kernel.terms import KernelError, Term
from ...kernel.theorem import Theorem, require
from ..tactics import conditional, follows
from .equations import row

_LARGEST = 300  # of the arguments of exp: the series has several times as many terms


def exactly(enclosed: Theorem, term: Term, bits: int) -> Theorem:
    """Arb's bounds on `term`, to so many `bits`, proved again without Arb if that is possible."""
    goal = enclosed.conclusion
    if goal.op != "and" or term.op not in ("exp", "log") or term.args[0].op != "number":
        return enclosed
    x, low, high = term.args[0].value, goal.args[0].args[0].value, goal.args[1].args[1].value
    with suppress(KernelError):
        if term.op == "exp":
            return _by_series(x, low, high, bits)
        known = _by_series(low, Fraction(0), x, bits), _by_series(high, x, 2 * x, bits)
        orders = (row("exp rises", end, term) for end in (low, high))
        return follows(goal, [*known, *orders, conditional(row("exp of log", x))]) or enclosed
    return enclosed


def _by_series(x: Fraction, low: Fraction, high: Fraction, bits: int) -> Theorem:
    """The series, with ample terms for so many bits of exp(x), and of its distance from 1."""
    require(abs(x) <= _LARGEST, "the series would be too long")
    size = math.log(max(abs(float(x)), 1e-300))
    error = x + min(size, 0) - (bits + 24) * math.log(2)
    enough = (n for n in count(2 * math.ceil(abs(x))) if n * size - math.lgamma(n + 1) < error)
    return facts.exp_series(x, low, high, next(enough))
