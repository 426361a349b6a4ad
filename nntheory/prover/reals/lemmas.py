"""Instances of the kernel's facts about the transcendental terms that z3 sees as unknowns.

Most are about the graph of the exponential, on which exp(u), log(v) and b**e each name a point.
Each comes as a theorem whose hypotheses are its side conditions.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

from ...kernel import boxes, facts, logic
from ...kernel.algebra import identity, normal
from ...kernel.enclosures import Enclosure, Range
from ...kernel.facts import HALF, exp, log, same_sign
from ...kernel.formulas import ONE, ZERO, all_of, equal, implies, unequal
from ...kernel.terms import INTEGER, KernelError, Term, make, number, variable
from ...kernel.theorem import Theorem
from ..tactics import conditional, cut, follows
from .equations import Sign, flipped, row, step
from .exact_bounds import exactly
from .forms import literal, parts, put, unknowns

Guessed = Callable[[Term], float]


class Point(NamedTuple):
    """v = exp(u), as `link` proves."""

    u: Term
    v: Term
    link: Theorem


@lru_cache(maxsize=1 << 12)
def _point(term: Term) -> Point | None:
    if term.op == "exp":
        return Point(term.args[0], term, identity(term, term))
    if term.op == "log":
        return Point(term, term.args[0], flipped(row("exp of log", term.args[0])))
    if term.op == "pow":
        base, exponent = term.args
        return Point(exponent * log(base), term, row("power", base, exponent))
    return None


@cache
def _origin() -> Point:
    return Point(ZERO, ONE, flipped(boxes.bounds(exp(ZERO), 1)))


_U, _V = ([variable(f"{letter}{i}") for i in range(3)] for letter in "uv")


def _tangent(u: Term, v: Term, a: Term, q: Term) -> Term:
    """The point (u, v) is above the tangent at (a, q)."""
    return all_of(v >= q * (1 + u - a), implies(unequal(u, a), v > q * (1 + u - a)))


@cache
def _graph_law(name: str) -> Theorem:
    """A fact about exp, restated for points (u, v) that are assumed to be on its graph."""
    (a, b, c), (p, q, r) = _U, _V
    if name == "positive":
        law, used, count = p > 0, [row("exp is positive", a)], 1
    elif name == "order":
        law, used, count = same_sign(a - b, p - q), [row("exp rises", a, b)], 2
    elif name == "tangent":
        equals = [row("exp rises", a, b), conditional(row("exp is convex", a, b))]
        law, used, count = _tangent(a, p, b, q), equals, 2
    else:
        used = [facts.exp_of_sum([(a, 1), (b, 1)]), row("exp rises", a + b, c)]
        law, count = same_sign(a + b - c, p * q - r), 3
    links = [logic.assume(equal(v, exp(u))) for u, v in zip(_U[:count], _V, strict=False)]
    theorem = follows(law, [*used, *links])
    assert theorem is not None
    return theorem


@lru_cache(maxsize=1 << 14)
def _on_graph(name: str, *points: Point) -> Theorem:
    values = {_U[i]: p.u for i, p in enumerate(points)} | {_V[i]: p.v for i, p in enumerate(points)}
    return cut(logic.instantiate(_graph_law(name), values), *(point.link for point in points))


def _graph(terms: Sequence[Term]) -> list[Point]:
    """The points named by `terms`, and by the plain powers in them whose base has a logarithm."""
    bases = {term.args[0] for term in terms if term.op == "log"}
    plain = (p for term in terms for p in parts(term) if p.op == "pow" and p.args[0] in bases)
    return [point for term in dict.fromkeys([*terms, *plain]) if (point := _point(term))]


@lru_cache(maxsize=1 << 12)
def constant(term: Term, bits: int) -> tuple[Theorem, ...]:
    with suppress(KernelError):
        return () if unknowns(term) else (exactly(boxes.bounds(term, bits), term, bits),)
    return ()


@cache
def _pi_roughly() -> Theorem:
    """2 < π < 4 from the table, so that a proof that needs no more of π stays exact."""
    used = (
        row("right angle"),
        row("sin contracts", facts.PI * HALF),
        row("atan of 1"),
        row("atan", 1),
    )
    theorem = follows(all_of(facts.PI > 2, facts.PI < 4), used)
    assert theorem is not None
    return theorem


def positivity(terms: Sequence[Term]) -> Iterator[Theorem]:
    yield from (_on_graph("positive", point) for point in _graph(terms) if point.u.op != "log")
    if facts.PI in terms:
        yield _pi_roughly()


def signs(terms: Sequence[Term]) -> Iterator[Theorem]:
    """The side of 0 and of 1 on which each term lies."""
    yield from positivity(terms)
    yield from (_on_graph("order", point, _origin()) for point in _graph(terms))
    for term in terms:
        for name in _SIGNS.get(term.op, ()):
            yield row(name, *term.args[-2 if term.op in ("pow", "binomial") else -1 :])
        if term.op == "pow":
            yield row("power 1", *term.args)


_SIGNS = {
    "pow": ("power 0", "power of 0"),
    "gamma": ("gamma is positive", "gamma and 1"),
    "binomial": ("binomial inside", "binomial outside", "binomial 0"),
    "sin": ("Pythagoras", "sin contracts", "sign of sin"),
    "cos": ("Pythagoras", "sign of cos"),
    "atan": ("atan",),
    "erf": ("erf",),
    "erfc": ("erf",),
}
_MORE = {
    "gamma": ("log of gamma",),
    "loggamma": ("log of gamma", "Stirling"),
    "binomial": ("binomial",),
    "harmonic": ("harmonic from below", "harmonic from above", "harmonic and Euler"),
    "erfc": ("Mills",),
    "erf": ("Mills",),
}
_RISING = {"erf": "erf rises", "erfc": "erf rises", "atan": "atan rises"}
_RISING |= {"harmonic": "harmonic rises", "gamma": "gamma rises"}


def own(term: Term, sign: Sign) -> Iterator[Theorem]:
    """What else is special to one term."""
    op, args = term.op, term.args
    yield from (row(name, *args) for name in _MORE.get(op, ()))
    if op in ("atan", "erf", "erfc", "harmonic"):
        for at in (ZERO, ONE)[: 2 if op == "harmonic" else 1]:
            yield row(_RISING[op], args[0], at)
            yield from constant(make("erf" if op == "erfc" else op, at), 8)
    if op == "atan" and not unknowns(term):
        yield row("atan of 1")
    if op in ("sin", "cos"):
        yield from _angles(args[0])
    if op == "polygamma" and literal(args[0]) in (0, 1):
        yield row("trigamma" if literal(args[0]) else "digamma", args[1])
    if op == "binomial" and (k := literal(args[1])) is not None and k in range(13):
        yield row("binomial 0", args[0], 0)
        yield from (row("next binomial", args[0], i) for i in range(int(k)))
    if op == "pow":
        base, exponent = args
        if base.sort == exponent.sort == INTEGER:
            yield row("whole power", base, exponent)
        if sign(base) not in (0, 1):
            yield from (
                row(name, base, exponent) for name in ("even power", "odd power", "size of a power")
            )


def _angles(x: Term) -> Iterator[Theorem]:
    """Take an angle apart: a sum, a small multiple or a negative."""
    plain = normal(x)
    if plain.op == "add":
        pair = plain.args[0], normal(plain - plain.args[0])
    elif plain.op == "mul" and (share := literal(plain.args[0])) is not None and share < 0:
        yield from (row(name, normal(-plain)) for name in ("sin is odd", "cos is even"))
        return
    elif not unknowns(plain):
        yield row("right angle")
        quarters = literal(put(plain, {facts.PI: ONE}))
        if quarters is None or not HALF < quarters <= 4:
            return
        pair = facts.PI * HALF, normal(plain - facts.PI * HALF)
    elif plain.op == "mul" and literal(plain.args[0]) in (2, 3, 4):
        unit = normal(plain / plain.args[0])
        pair = unit, normal(plain - unit)
    else:
        return
    yield from (row(name, *pair) for name in ("sin of a sum", "cos of a sum"))


def _differ(a: float, b: float, c: float, d: float) -> bool:
    """Whether a and b seem to be in another order than c and d."""
    return _order(a, b) != _order(c, d)


def _order(a: float, b: float) -> int:
    return 0 if math.isclose(a, b, rel_tol=1e-13) else 1 if a > b else -1


def orderings(terms: Sequence[Term], guessed: Guessed) -> Iterator[Theorem]:
    """Functions are functions, most are monotone, and some obey a recurrence."""
    for a, b in combinations(_graph(terms), 2):
        if _differ(guessed(a.u), guessed(b.u), guessed(a.v), guessed(b.v)):
            yield _on_graph("order", a, b)
    for s, t in permutations(terms, 2):
        if s.op != t.op or s.op in ("exp", "log"):
            continue
        if all(guessed(a) == guessed(b) for a, b in zip(s.args, t.args, strict=True)):
            yield logic.congruence(s, t)
        if s.op in _RISING:
            yield row(_RISING[s.op], s.args[0], t.args[0])
        if s.op in ("sin", "atan", "erf") and literal(s.args[0] + t.args[0]) == 0:
            yield row(f"{s.op} is odd", s.args[0])
        yield from _recurrence(s, t)


@lru_cache(maxsize=1 << 12)
def _recurrence(high: Term, low: Term) -> tuple[Theorem, ...]:
    """What ties two values of one function whose arguments are a few whole steps apart."""
    op = high.op
    steps = [literal(a - b) for a, b in zip(high.args, low.args, strict=True)]
    if op == "binomial":
        names = {(1, 1): "Pascal", (0, 1): "next binomial"}
        if steps == [1, 0]:
            return (row("Pascal", low.args[0], normal(low.args[1] - 1)),)
        return tuple(row(name, *low.args) for key, name in names.items() if list(key) == steps)
    count = steps[-1]
    if count is None or count not in range(1, 13) or (op == "pow" and steps[0] != 0):
        return ()
    name = {"pow": "power"}.get(op, op)
    if f"next {name}" not in facts.FACTS:
        return ()
    *fixed, x = low.args
    return tuple(row(f"next {name}", *fixed, normal(x + i)) for i in range(int(count)))


def tangents(terms: Sequence[Term]) -> Iterator[Theorem]:
    """The exponential lies above its tangent at 0, and Bernoulli's inequality."""
    for point in _graph(terms):
        yield _on_graph("tangent", point, _origin())
        yield _on_graph("tangent", _origin(), point)
    yield from (row("Bernoulli", *term.args) for term in terms if term.op == "pow")


def secants(terms: Sequence[Term]) -> Iterator[Theorem]:
    """The logarithm of gamma is convex."""
    arguments = [term.args[0] for term in terms if term.op == "loggamma"]
    yield from (row("loggamma is convex", *pair) for pair in permutations(arguments[:4], 2))


def convexity(terms: Sequence[Term], guessed: Guessed) -> Iterator[Theorem]:
    """The exponential lies above each of its tangents, and turns sums into products.

    There are many of these, so only those are written out that z3's guesses seem to break.
    """
    points = [(p, guessed(p.u), guessed(p.v)) for p in [*_graph(terms)[:16], _origin()]]
    for (a, ua, va), (b, ub, vb) in permutations(points[:-1], 2):
        if ua != ub and va <= vb * (1 + ua - ub):
            yield _on_graph("tangent", a, b)
    for (a, ua, va), (b, ub, vb) in combinations_with_replacement(points[:-1], 2):
        for c, uc, vc in points:
            if _differ(ua + ub, uc, va * vb, vc):
                yield _on_graph("product", a, b, c)


def _around(value: float, bits: int) -> list[Term]:
    """Short fractions on either side of a number."""
    if not (value == 0 or 1e-30 < abs(value) < 1e30):
        return []
    step = Fraction(2) ** (math.frexp(value)[1] - bits)
    return [number(side(value / step) * step) for side in (math.floor, math.ceil)]


def _near_exp(u: Term, v: Term, a: Term, q: Term, low: Term, high: Term) -> list[Term]:
    premises = [same_sign(u - a, v - q), v > 0, _tangent(u, v, a, q), all_of(q >= low, q <= high)]
    found = all_of(implies(u <= a, v <= high), implies(low >= 0, v >= low * (1 + u - a)))
    return [*premises, all_of(found, implies(u >= a, v >= low))]


def _near_log(u: Term, v: Term, a: Term, q: Term, low: Term, high: Term) -> list[Term]:
    premises = [same_sign(u - a, v - q), v > 0, _tangent(u, v, a, q), all_of(a >= low, a <= high)]
    found = all_of(implies(v >= q, u >= low), implies(q > 0, v >= q * (1 + u - high)))
    return [*premises, found]


@lru_cache(maxsize=1 << 12)
def against(term: Term, at: Term, bits: int) -> tuple[Theorem, ...]:
    """Compare a monotone function with its value at a rational argument."""
    if term.op in _RISING:
        orders = (row(_RISING[term.op], *pair) for pair in permutations([term.args[0], at]))
        return (*orders, *constant(make("erf" if term.op == "erfc" else term.op, at), bits))
    fixed = log(at) if term.op == "log" else exp(at)
    usable = at.value > 0 if term.op == "log" else abs(at.value) < 300
    point, other = _point(term), _point(fixed)
    known = constant(fixed, bits) if usable else ()
    if not (known and point and other) or known[0].conclusion.op == "equal":
        return ()
    low, high = known[0].conclusion.args
    values = point.u, point.v, other.u, other.v, low.args[0], high.args[1]
    laws = _on_graph("order", point, other), _on_graph("tangent", point, other)
    rule = step(_near_log if term.op == "log" else _near_exp, *values)
    return (cut(rule, *laws, _on_graph("positive", point), *known),)


def ranges(terms: Sequence[Term], box: Mapping[Term, Range]) -> Iterator[Theorem]:
    """Bounds on each term, from those that `box` puts on its argument."""
    within = Enclosure(box)
    for term in terms:
        if term.op in ("exp", "log", "pow", *_RISING) and unknowns(term):
            for side, end in zip((0, -1), within.range(_argument(term)), strict=True):
                for at in _around(float(end), 10)[side:][:1]:
                    yield from against(term, at, 12)


def _argument(term: Term) -> Term:
    return term.args[1] * log(term.args[0]) if term.op == "pow" else term.args[0]


def cuts(terms: Sequence[Term], guessed: Guessed, bits: int) -> Iterator[Theorem]:
    """Numerical bounds near the values that z3 has guessed for the arguments."""
    for term in terms:
        if not unknowns(term):
            yield from constant(term, 4 * bits + 16)
        elif term.op in ("exp", "log", "pow", *_RISING):
            for at in _around(guessed(_argument(term)), bits):
                yield from against(term, at, 2 * bits + 4)
