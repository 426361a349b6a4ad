"""Taking terms apart: their totals, their unknowns, and their polynomials in a bound variable."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from ...kernel.algebra import Monomial, Polynomial, from_polynomial, normal, polynomial
from ...kernel.formulas import ONE, ZERO
from ...kernel.terms import BOOLEAN, REAL, VECTOR, KernelError, Term, fits, make, number, rebuild
from ...kernel.totals import TOTALS
from ..tactics import subterms

BINDERS = (*TOTALS, "product")


def is_total(term: Term) -> bool:
    return term.op in TOTALS and term.sort != VECTOR


def has_two_ends(term: Term) -> bool:
    """Whether `term` is a sum or a product of finitely many numbers."""
    ranged = term.op in ("sum", "product") and term.sort != VECTOR
    return ranged and all(end.sort != "infinite" for end in term.args[1:])


def is_comparison(formula: Term) -> bool:
    return formula.op in ("le", "lt", "equal") and fits(formula.args[0].sort, REAL)


def gap(comparison: Term) -> Term:
    """The right side less the left."""
    return normal(comparison.args[1] - comparison.args[0])


def binders(*terms: Term, nested: bool = False) -> list[Term]:
    """The totals and products in normal form, inner ones first. `nested` looks in bodies too."""
    parts = (part for term in terms for part in subterms(normal(term), nested))
    return list(dict.fromkeys(part for part in parts if part.op in BINDERS))


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> tuple[Term, ...]:
    """The subterms of which arithmetic cannot say how their value comes from their arguments."""
    if term.op in ("variable", "apply", "conditional") or any(a.op == "lambda" for a in term.args):
        return (term,)
    return tuple(dict.fromkeys(part for arg in term.args for part in unknowns(arg)))


def comparisons(formula: Term) -> list[Term]:
    """The comparisons of numbers that a formula joins by connectives."""
    if is_comparison(formula):
        return [formula]
    return [c for arg in formula.args if arg.sort == BOOLEAN for c in comparisons(arg)]


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """`term` with some subterms outside binders replaced, even by terms of a wider sort.

    A part that cannot take the wider sort, as a[i] cannot take 3/2 for i, stays as it is.
    """
    if term in values or term.op == "lambda" or not term.args:
        return values.get(term, term)
    try:
        return rebuild(term, [replaced(arg, values) for arg in term.args])
    except KernelError:
        return term


def added(terms: Iterable[Term]) -> Term:
    return make("add", *parts) if (parts := list(terms)) else ZERO


def product_of(monomial: Iterable[tuple[Term, int]], coefficient: Fraction | int = 1) -> Term:
    return from_polynomial({tuple((a, n) for a, n in monomial if n): Fraction(coefficient)})


def without(monomial: Monomial, atom: Term) -> Term:
    """A monomial with one factor `atom` taken out."""
    return product_of((a, power - (a is atom)) for a, power in monomial)


def factors(term: Term) -> Monomial:
    """The atoms and powers of a term that is one monomial with coefficient 1, or else nothing."""
    p = polynomial(term)
    return next(iter(p)) if list(p.values()) == [1] else ()


@lru_cache(maxsize=1 << 14)
def collected(value: Term, x: Term) -> dict[Term, Term]:
    """The monomials of `value` that vary with `x`, and 1, with their constant coefficients."""
    groups: dict[Term, Polynomial] = {}
    for monomial, coefficient in polynomial(value).items():
        varying = product_of(pair for pair in monomial if x in pair[0].variables)
        constant = tuple(pair for pair in monomial if x not in pair[0].variables)
        groups.setdefault(varying, {})[constant] = coefficient
    return {varying: from_polynomial(groups[varying]) for varying in sorted(groups, key=hash)}


def quotient(top: Term, bottom: Term) -> Term:
    """top/bottom, with the factors cancelled that the two plainly share."""
    p, q = polynomial(top), polynomial(bottom)
    if len(q) > 1:
        leading = max(q, key=lambda m: (sum(power for _, power in m), hash(m)))
        part = {m: c for m, c in p.items() if all(dict(m).get(a, 0) >= n for a, n in leading)}
        exact = quotient(from_polynomial(part), product_of(leading, q[leading]))
        return exact if normal(exact * bottom) is normal(top) else normal(top / bottom)
    if not q:
        return ZERO
    ((divisor, scale),) = q.items()
    parts = []
    for monomial, coefficient in p.items():
        powers = dict(monomial)
        for atom, power in divisor:
            powers[atom] = powers.get(atom, 0) - power
        parts.append(make("mul", coefficient / scale, *(a**n for a, n in powers.items())))
    return normal(added(parts))


def cancelled(term: Term) -> Term:
    """`term` without the factors x·(1/x), which is the same if no such x is 0."""
    parts = []
    for monomial, coefficient in polynomial(term).items():
        powers = dict(monomial)
        for atom, power in monomial:
            if atom.op == "pow" and atom.args[1] is number(-1) and atom.args[0] in powers:
                shared = min(power, powers[atom.args[0]])
                powers[atom] -= shared
                powers[atom.args[0]] -= shared
        parts.append(product_of(powers.items(), coefficient))
    return normal(added(parts))


def root(difference: Term, unknown: Term) -> Term | None:
    """The value of `unknown` at which a term that is linear in it vanishes."""
    at_zero = normal(replaced(difference, {unknown: ZERO}))
    slope = normal(replaced(difference, {unknown: ONE}) - at_zero)
    linear = slope is not ZERO and normal(at_zero + slope * unknown) is normal(difference)
    return quotient(-at_zero, slope) if linear else None


def slope(term: Term, unknown: Term) -> Term:
    """A guess at a derivative, or at a subgradient. A wrong one only makes a proof fail."""
    if unknown not in unknowns(term) or term is unknown:
        return number(int(term is unknown))
    match term.pattern:
        case "add", *parts:
            return added(slope(part, unknown) for part in parts)
        case "mul", *parts:
            return added(
                make("mul", slope(part, unknown), *parts[:k], *parts[k + 1 :])
                for k, part in enumerate(parts)
            )
        case "pow", base, exponent:
            lower = base ** (exponent - 1) if normal(exponent).op == "number" else term / base
            inner = exponent * lower * slope(base, unknown)
            return inner + term * make("log", base) * slope(exponent, unknown)
        case "exp", u:
            return term * slope(u, unknown)
        case "log", u:
            p = polynomial(u)
            parts = [(u, 1)] if len(p) > 1 else [pair for monomial in p for pair in monomial]
            return added(n * _relative_slope(part, unknown) for part, n in parts)
        case "sin", u:
            return make("cos", u) * slope(u, unknown)
        case "cos", u:
            return -make("sin", u) * slope(u, unknown)
        case "abs", u:
            return make("if", u >= 0, 1, -1) * slope(u, unknown)
        case (("max" | "min"), first, *others) if others:
            rest = make(term.op, *others)
            test = first >= rest if term.op == "max" else first <= rest
            return make("if", test, slope(first, unknown), slope(rest, unknown))
        case (("max" | "min"), only):
            return slope(only, unknown)
        case "if", test, then, otherwise:
            return make("if", test, slope(then, unknown), slope(otherwise, unknown))
    return ZERO


def _relative_slope(term: Term, unknown: Term) -> Term:
    if term.op == "pow" and term.args[1].op == "number":
        return term.args[1] * _relative_slope(term.args[0], unknown)
    return slope(term, unknown) / term
