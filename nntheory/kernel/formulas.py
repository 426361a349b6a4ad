"""Shorthands for building terms. The connectives drop parts that are plainly true or false."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from .terms import OUTCOME, RANGED, Operand, Sort, Term, function, make, number, private, variable

TRUE, FALSE, ZERO, ONE = make("true"), make("false"), number(0), number(1)
INFINITY, MINUS_INFINITY = make("oo"), make("-oo")
# The outcome at which a random variable is read, where no mean binds it.
OMEGA = variable("ω", OUTCOME)


def _connected(op: str, parts: tuple[Term, ...], neutral: Term, decisive: Term) -> Term:
    flat = (piece for part in parts for piece in (part.args if part.op == op else [part]))
    kept = [part for part in dict.fromkeys(flat) if part is not neutral]
    if decisive in kept or not kept:
        return decisive if kept else neutral
    return kept[0] if len(kept) == 1 else make(op, *kept)


def all_of(*parts: Term) -> Term:
    return _connected("and", parts, TRUE, FALSE)


def any_of(*parts: Term) -> Term:
    return _connected("or", parts, FALSE, TRUE)


def negate(formula: Term) -> Term:
    if formula in (TRUE, FALSE):
        return FALSE if formula is TRUE else TRUE
    return formula.args[0] if formula.op == "not" else make("not", formula)


def implies(premise: Term, conclusion: Term) -> Term:
    if premise is FALSE or conclusion is TRUE:
        return TRUE
    return conclusion if premise is TRUE else make("implies", premise, conclusion)


def equal(left: Operand, right: Operand) -> Term:
    return make("equal", left, right)


def unequal(left: Operand, right: Operand) -> Term:
    return negate(equal(left, right))


def indicator(formula: Term) -> Term:
    return make("if", formula, 1, 0)


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def is_endless(binder: Term) -> bool:
    """Whether a range has an infinite end."""
    return any(end.sort == "infinite" for end in binder.args[1:])


def whole(term: Term) -> Term:
    return TRUE if term.sort == "integer" else equal(term, make("floor", term))


def norm(vector: Term) -> Term:
    return make("dot", vector, vector) ** Fraction(1, 2)


def for_all(sort: Sort, body: Callable[[Term], Term], hint: str = "x") -> Term:
    predicate = function(sort, body, hint)
    return TRUE if predicate.args[0] is TRUE else make("forall", predicate)


def exists(sort: Sort, body: Callable[[Term], Term], hint: str = "x") -> Term:
    predicate = function(sort, body, hint)
    return FALSE if predicate.args[0] is FALSE else make("exists", predicate)


def eventually(sort: Sort, body: Callable[[Term], Term], hint: str = "x") -> Term:
    """`body` holds of every number of the sort that is large enough."""
    if body(private(sort)) is TRUE:
        return TRUE
    return exists(sort, lambda start: for_all(sort, lambda x: implies(x >= start, body(x)), hint))


def between(x: Term, low: Term, high: Term) -> Term:
    """low ≤ x ≤ high, where an end may be infinite."""
    return all_of(
        TRUE if low is MINUS_INFINITY else low <= x, TRUE if high is INFINITY else x <= high
    )


def in_range(binder: Term, x: Term) -> Term:
    """Whether the value of `binder` depends on its function at `x`.

    An integral does not depend on the values at its ends, which may come in either order.
    """
    if binder.op not in RANGED:
        return TRUE
    _, low, high = binder.args
    if binder.op != "integral":
        return between(x, low, high)
    bounded = [end for end in (low, high) if end.sort != "infinite"]
    backwards = all_of(high < x, x < low) if len(bounded) == 2 else FALSE
    forwards = all_of(
        TRUE if low is MINUS_INFINITY else low < x, TRUE if high is INFINITY else x < high
    )
    return any_of(forwards, backwards)


def throughout(term: Term, condition: Callable[[Term], Term]) -> Term:
    """`condition` holds of each argument of `term`, wherever the value depends on that argument."""
    if term.op in ("if", "implies"):
        test, *branches = term.args
        guarded = map(implies, (test, negate(test)), map(condition, branches))
        return all_of(condition(test), *guarded)

    def of(arg: Term) -> Term:
        if arg.op != "lambda":
            return condition(arg)
        return for_all(arg.value, lambda x: implies(in_range(term, x), condition(arg(x))), arg.hint)

    return of(term) if term.op == "lambda" else all_of(*map(of, term.args))
