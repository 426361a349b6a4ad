"""Limits and relations with oo, in terms of the kernel's one notion: a limit at +∞."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import lru_cache

from ...kernel.formulas import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    ZERO,
    all_of,
    equal,
    implies,
    negate,
)
from ...kernel.statements import STRICT
from ...kernel.terms import INFINITE, REAL, Term, fits, function, make, private
from ...kernel.totals import finite
from ..tactics import follows, subterms
from .names import Phrase

UNDEFINED = ZERO**-1
DENIED_LIMIT = (
    "this would assume that the limit exists even where the relation fails: if it does, write "
    "L == Limit(…) as a hypothesis of its own; if not, write it out with ForAll and Exists"
)
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=", ast.NotEq: "<>"}


def limit(f: Term, at: Term, sides: str) -> Term:
    """The limit of `f` at a point. It is taken from both `sides`, where `f` is defined on both."""

    def towards(move: Callable[[Term], Term]) -> Term:
        return function(f.sort.domain, lambda x: f(move(x)), f.hint)

    if at.sort == INFINITE:
        return make("limit", f if at is INFINITY else towards(lambda x: -x))
    every = {"+": towards(lambda x: at + x**-1), "-": towards(lambda x: at - x**-1)}
    wanted = [every[side] for side in sides]
    return make("limit", *([side for side in wanted if not _is_undefined(side)] or wanted))


def _is_undefined(side: Term) -> bool:
    """Whether a function has no value at any large argument, as log(-1/x) has none."""
    x = private(REAL)
    return _holds_far_out(x, negate(STRICT.defined(side(x))))


def may_lack_values(side: Term, is_risky: Callable[[Term], bool]) -> bool:
    """Whether a condition with a part that `is_risky` may leave a function undefined far out."""
    x = private(REAL)
    defined = STRICT.defined(side(x))
    return any(
        any(x in part.variables and is_risky(part) for part in subterms(condition, True))
        and not _holds_far_out(x, condition)
        for condition in (defined.args if defined.op == "and" else [defined])
    )


def _holds_far_out(x: Term, formula: Term) -> bool:
    return follows(implies(x > 10**6, formula)) is not None


def _approaches(term: Term, end: Term) -> Term | None:
    """A limit, or a sum or integral up to ∞, diverges to `end`. None for any other term."""
    if term.op == "limit":
        return all_of(*(make("tends", side, end) for side in term.args))
    if (
        term.op in ("sum", "integral")
        and term.args[2] is INFINITY
        and term.args[1].sort != INFINITE
    ):
        f, low, _ = term.args
        return make("tends", function(f.sort.domain, lambda n: make(term.op, f, low, n), "n"), end)
    return None


def compared_with_infinity(
    phrase: Phrase, left: Term, op: ast.cmpop, right: Term, has_both_ends: bool
) -> Term:
    """What a relation with ±oo says: that a term exists and is finite, or that it diverges.

    By custom `< oo` says "finite". `> -oo` says so only in a chain that `has_both_ends`.
    """
    signs = _SIGNS[type(op)]
    if left.sort == right.sort:
        sign = "=" if left is right else "<" if left is MINUS_INFINITY else ">"
        return TRUE if sign in signs else FALSE
    term, end = (left, right) if right.sort == INFINITE else (right, left)
    if not fits(term.sort, REAL):
        raise phrase.error("only a number can be compared with oo")
    if_finite = ("<" if right is INFINITY or left is MINUS_INFINITY else ">") in signs
    is_a_mean = STRICT.means_are_finite(term) is not TRUE and term.op != "limit"
    says_finite = is_a_mean or (_may_diverge(term) and signs in ("<", ">"))
    if says_finite and if_finite and end is MINUS_INFINITY and not has_both_ends:
        raise phrase.error(
            "this does not rule out oo: to say that it is finite, write -oo < … < oo"
        )
    if is_a_mean:
        if (each := _each_is_finite(term)) is None or not if_finite or "=" in signs:
            raise phrase.error("to say that a mean is finite, write E(abs(X)) < oo")
        return each
    has_a_value = equal(term, term)
    if not _may_diverge(term) or (if_finite and signs in ("<", ">")):
        return has_a_value if if_finite else negate(has_a_value)
    if signs in ("<", ">") or (diverges := _approaches(term, end)) is None:
        raise phrase.error(
            "only a limit, or a sum or an integral up to oo, can equal oo: write it alone"
        )
    if signs == "<>":
        return negate(diverges)
    opposite = _approaches(term, MINUS_INFINITY if end is INFINITY else INFINITY)
    return make("or", has_a_value, diverges, opposite) if if_finite else diverges  # type: ignore[arg-type]


def _each_is_finite(term: Term) -> Term | None:
    """That each mean in a sum of positive multiples is finite. None for any other term.

    A difference or a product could be less than oo, though one of its means is infinite.
    """
    match term.pattern:
        case "mean", _:
            return finite(term)
        case ("number",):
            return TRUE
        case "add", *parts:
            each = [found for part in parts if (found := _each_is_finite(part)) is not None]
            return all_of(*each) if len(each) == len(parts) else None
        case "mul", *factors:
            rest = [factor for factor in factors if factor.op != "number" or factor.value <= 0]
            return _each_is_finite(rest[0]) if len(rest) == 1 else None
    return None


@lru_cache(maxsize=1 << 12)
def _may_diverge(term: Term) -> bool:
    endless = term.op in ("limit", "integral") or term.sort == INFINITE
    return endless or any(map(_may_diverge, term.args))


@lru_cache(maxsize=1 << 12)
def doubts_convergence(formula: Term, asserted: bool = True) -> bool:
    """Whether `Sum(…) < oo`, or the like, is denied or is a condition. It is read as "has a value",
    which is undefined, and not false, where it has none."""
    if not _may_diverge(formula):
        return False
    if formula.op == "equal" and formula.args[0] is formula.args[1] and not asserted:
        return True
    plain = asserted and formula.op in ("and", "or", "forall", "exists", "lambda", "implies")
    return any(
        doubts_convergence(arg, plain and (formula.op, place) != ("implies", 0))
        for place, arg in enumerate(formula.args)
    )
