"""Theorems from enclosures: bounds on a constant, and a tree of boxes that covers a domain."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import arb, ctx, fmpq

from .derivatives import derivative, smooth
from .enclosures import (
    Enclosure,
    Range,
    add,
    compared,
    ends,
    fraction,
    multiply,
    operate,
    signs,
    truth,
)
from .formulas import all_of, equal
from .statements import domain
from .terms import INTEGER, REAL, Term, fits
from .theorem import Theorem, _derive, require

Box = dict[Term, Range]
# A leaf, or a variable, the number at which its range is cut, and the trees of the two parts.
Tree: TypeAlias = "tuple[Term, arb, Tree, Tree] | None"

BITS = 64
_ORDER = 4  # of Taylor's formula in one variable


def bounds(term: Term, bits: int) -> Theorem:
    """⊢ term = r, for a constant that is rational by evaluation, or else ⊢ r ≤ term ≤ s."""
    with ctx.workprec(2 * bits + 100):
        value = (enclosure := Enclosure({})).value(term)
    if isinstance(value, fmpq):  # though a part may have needed a range, as in floor(pi)
        ranges = (isinstance(part, tuple) for part in enclosure.known.values())
        return _derive(equal(term, fraction(value)), numerical=any(ranges))
    modest = all(end.is_finite() and abs(end.man_exp()[1]) < 1 << 14 for end in value)
    require(modest, "the term has no bounds of a modest size")
    low, high = map(fraction, value)
    size = max(-low, high)
    step = Fraction(2) ** (size.numerator.bit_length() - size.denominator.bit_length() - bits)
    enclosed = all_of(term >= low // step * step, term <= math.ceil(high / step) * step)
    return _derive(enclosed, numerical=True)


def evaluated(formula: Term) -> Theorem:
    """⊢ formula, where evaluation shows it to be true."""
    require(truth(formula) is True, "evaluation does not show it")
    return _derive(formula, numerical=True)


class Sharper(Enclosure):
    """An enclosure that uses derivatives too, to decide a comparison of smooth terms."""

    def __init__(self, box: Box, defined: Iterable[Term] = ()) -> None:
        super().__init__(box, frozenset(defined))
        self.box, self.plain = box, Enclosure(box)

    def decide(self, formula: Term) -> bool | None:
        found = super().decide(formula)
        if found is None and formula.op in ("le", "lt", "equal"):
            for values in self._ranges(_gap(formula)) if fits(formula.args[0].sort, REAL) else ():
                if (found := compared(formula.op, signs(values))) is not None:
                    break
        return found

    def _ranges(self, term: Term) -> Iterator[Range]:
        """From the values on the faces where `term` is monotone, and then by Taylor's formula."""
        box = self.box
        moving = [x for x in box if x in term.variables and box[x][0] < box[x][1]]
        if not any(derivative(term, x).variables for x in moving):
            return  # the plain range of a linear term is as good
        if not all(self.plain.truth(smooth(term, x)) for x in moving):
            return
        slopes = {x: self.plain.range(derivative(term, x)) for x in moving}
        lowest, highest = dict(box), dict(box)
        for x, slope in slopes.items():
            if not {1, -1} <= signs(slope):
                first, last = box[x] if slope[0] >= 0 else box[x][::-1]
                lowest[x] = (first, first) if first.is_finite() else box[x]
                highest[x] = (last, last) if last.is_finite() else box[x]
        yield _centred_form(term, lowest, slopes)[0], _centred_form(term, highest, slopes)[1]
        x, *others = moving
        if others or not all(end.is_finite() for end in box[x]):
            return
        centre, offset = _centred(box[x])
        at_centre, total = Enclosure(box | {x: centre}), ends(0)
        for order in range(_ORDER + 1):
            coefficient = (at_centre if order < _ORDER else self.plain).range(term)
            step = multiply(operate("pow", [offset, fmpq(order)]), fmpq(1, math.factorial(order)))
            total = ends(add(total, multiply(coefficient, step)))
            if order < _ORDER:
                if not self.plain.truth(smooth(term, x)):
                    return
                term = derivative(term, x)
        yield total


@lru_cache(maxsize=1 << 10)
def _gap(comparison: Term) -> Term:
    return comparison.args[1] - comparison.args[0]


def _centred_form(term: Term, box: Box, slopes: Box) -> Range:
    plain = Enclosure(box).range(term)
    if not all(end.is_finite() for x in slopes for end in box[x]):
        return plain
    parts = {x: _centred(box[x]) for x in slopes}
    total = Enclosure(box | {x: centre for x, (centre, _) in parts.items()}).range(term)
    for x, (_, offset) in parts.items():
        total = ends(add(total, multiply(slopes[x], offset)))
    return max(plain[0], total[0]), min(plain[1], total[1])


def _centred(span: Range) -> tuple[Range, Range]:
    """A point of a range, and the range of distances from it."""
    middle = min(max(((span[0] + span[1]) / 2).mid(), span[0]), span[1])
    return (middle, middle), ends(add(span, ends(-middle)))


def halves(box: Box, x: Term, cut: arb) -> tuple[Box, Box]:
    """Two boxes that hold all the points of one."""
    low, high = box[x]
    require(type(cut) is arb and cut.is_exact() and low <= cut <= high, "not a cut of the range")
    after = ends(cut + 1)[0] if x.sort == INTEGER and cut.is_integer() else cut
    return box | {x: (low, cut)}, box | {x: (min(max(after, cut), high), high)}


def inside(box: Box) -> Term:
    lower = [x >= fraction(low) for x, (low, _) in box.items() if low.is_finite()]
    return all_of(
        *lower, *(x <= fraction(high) for x, (_, high) in box.items() if high.is_finite())
    )


def cover(formula: Term, box: Mapping[Term, Range], tree: Tree, defined: Iterable[Term]) -> Theorem:
    """`formula` holds in a box if it holds on each leaf of a tree that cuts the box up.

    The hypotheses are the box's bounds, and that each term in `defined` is within its domain.
    """
    defined = tuple(defined)
    require(all(x.op == "variable" and fits(x.sort, REAL) for x in box), "not real variables")
    with ctx.workprec(BITS):
        whole = {x: (ends(arb(low))[0], ends(arb(high))[1]) for x, (low, high) in box.items()}
        require(all(low <= high for low, high in whole.values()), "the box is empty")
        stack = [(whole, tree)]
        while stack:
            part, branch = stack.pop()
            if branch is None:
                require(Sharper(part, defined).truth(formula) is True, "a box is not settled")
            else:
                x, cut, below, above = branch
                stack += zip(halves(part, x, cut), (below, above), strict=True)
    return _derive(formula, [inside(whole), *map(domain, defined)], numerical=True)
