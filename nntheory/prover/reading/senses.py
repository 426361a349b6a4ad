"""Formulas about chance or limits that have two senses in common use. They are refused, with a way
to write each.

A random formula holds almost surely, as a whole. But "X >= 0 implies E(X) >= 0" is commonly meant
of the whole of X, and "X <= c for some c" of one c for all outcomes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...kernel.formulas import OMEGA, ONE, is_endless, is_indicator
from ...kernel.independence import components
from ...kernel.terms import BOOLEAN, INFINITE, INTEGER, OUTCOME, POINT, REAL, VECTOR, Term, private
from ..tactics import operations, subterms
from .infinity import DENIED_LIMIT
from .mentions import has_a_mean_of
from .names import is_random_variable, is_sequence
from .source import Source

OF_CHANCE = frozenset(
    ["mean", "conditional", "finite", "independent", "mutual", "same_law", "uniform", "normal"]
)


class _Place(NamedTuple):
    """A formula outside any term. It is `asserted`, denied, or (None) both."""

    formula: Term
    asserted: bool | None = True
    is_under_a_real: bool = False


def require_one_sense(source: Source, formula: Term, is_claimed: bool) -> None:
    """Refuse a formula with two senses. It `is_claimed`, or else is a hypothesis."""
    if _denies_at_every_outcome(formula):
        raise source.error(
            source.tree,
            "this may deny the formula at every outcome or at some: write P(…) == 0 or P(…) < 1",
        )
    for place in _places(_Place(formula)):
        if doubt := _doubt_about_condition(place.formula) or _doubt_about_some(place, is_claimed):
            raise source.error(source.tree, doubt)
        if not is_claimed and _may_deny_a_limit(place):
            raise source.error(source.tree, DENIED_LIMIT)


def conditions(formula: Term) -> list[Term]:
    """The parts of `formula` that are denied, or are a premise or a side of an equivalence."""
    return [place.formula for place in _places(_Place(formula)) if not place.asserted]


def _may_deny_a_limit(place: _Place) -> bool:
    """A limit in an equivalence, or in any event but one that is plainly said to be certain."""
    formula, asserted, _ = place
    if not _has_no_connective(formula):
        return False
    if asserted is None and "limit" in operations(formula):
        return True
    if asserted and (event := _certain_event(formula)) is not None:
        atoms = [inner for inner in _places(_Place(event)) if _has_no_connective(inner.formula)]
        return any(
            _may_deny_a_limit(atom) if atom.asserted else _tests_a_limit(atom.formula)
            for atom in atoms
        )
    return any(map(_tests_a_limit, formula.args))


def _has_no_connective(formula: Term) -> bool:
    joins = formula.op in ("and", "or", "not", "implies", "forall", "exists")
    return not joins and not (formula.op == "equal" and formula.args[0].sort == BOOLEAN)


def _certain_event(formula: Term) -> Term | None:
    """The event of P(…) == 1."""
    match formula.pattern:
        case "equal", *sides if ONE in sides:
            for body in (side.args[0](OMEGA) for side in sides if side.op == "mean"):
                if is_indicator(body):
                    return body.args[0]
    return None


def _tests_a_limit(term: Term) -> bool:
    """Whether a condition in `term` has a limit or an endless total, which it may fail by lacking.

    One that is not random is a mere number in a random condition, as in P(X > Limit(a[n], n, oo)).
    """
    return any(
        part.op == "limit" or (part.op in ("sum", "integral") and is_endless(part))
        for test in _opened(term)
        if test.sort == BOOLEAN and _has_no_connective(test)
        for part in _opened(test)
        if OMEGA in part.variables or (part.op == "limit" and OMEGA not in test.variables)
    )


@lru_cache(maxsize=1 << 12)
def _opened(term: Term) -> frozenset[Term]:
    """The parts of `term`, under its binders too, with every bound outcome as the usual one."""
    parts = term.args
    if term.op == "lambda":
        parts = (term(OMEGA if term.sort.domain == OUTCOME else private(term.sort.domain)),)
    return frozenset([term]).union(*map(_opened, parts))


def _denies_at_every_outcome(formula: Term) -> bool:
    """Whether a random `not` stands alone, and not as one case beside another. != is no `not`."""
    match formula.pattern:
        case "not", part:
            return OMEGA in part.variables and part.op != "equal"
        case "and", *parts:
            return any(map(_denies_at_every_outcome, parts))
        case "implies", premise, conclusion if OMEGA not in premise.variables:
            return _denies_at_every_outcome(conclusion)
        case "forall", f:
            return _denies_at_every_outcome(f(private(f.sort.domain)))
    return False


def _places(place: _Place) -> Iterator[_Place]:
    yield place
    formula, asserted, _ = place
    denied = None if asserted is None else not asserted
    match formula.pattern:
        case (("and" | "or"), *parts):
            inner = [(part, asserted) for part in parts]
        case "not", part:
            inner = [(part, denied)]
        case "implies", premise, conclusion:
            inner = [(premise, denied), (conclusion, asserted)]
        case "equal", p, q if p.sort == BOOLEAN:
            inner = [(p, None), (q, None)]
        case (("forall" | "exists"), f):
            inner = [(f(private(f.sort.domain)), asserted)]
            if f.sort.domain == REAL:
                place = place._replace(is_under_a_real=True)
        case _:
            inner = []
    for part, sign in inner:
        yield from _places(place._replace(formula=part, asserted=sign))


def _doubt_about_condition(formula: Term) -> str:
    match formula.pattern:
        case "implies", p, q:
            pairs = [(p, q)]
        case "equal", p, q if p.sort == BOOLEAN:
            pairs = [(p, q), (q, p)]
        case _:
            return ""
    for premise, conclusion in pairs:
        parts = conclusion.args if conclusion.op == "and" else [conclusion]
        cases = (case for part in parts if part.op == "or" for case in part.args)
        parts = [*parts, *(case for case in cases if OF_CHANCE & operations(case))]
        if OMEGA in premise.variables and any(
            OMEGA not in part.variables or "conditional" in operations(part) for part in parts
        ):
            return (
                "a random condition may be meant of one outcome or of all: for all, give it as a "
                "hypothesis or write P(…) == 1; for one, write not p or q"
            )
    return ""


def _doubt_about_some(place: _Place, is_claimed: bool) -> str:
    """An Exists, or a denied ForAll. The δ that follows an ε is plainly for one outcome."""
    formula, asserted, is_under_a_real = place
    if formula.op not in ("forall", "exists") or asserted is (formula.op == "forall"):
        return ""
    x = private(formula.args[0].sort.domain)
    body = formula.args[0](x)
    if is_random_variable(x) and is_claimed and OF_CHANCE & operations(body):
        return (
            "whether there is such a random variable depends on the probability space, which may "
            "have one outcome: give the variable a free name, and its law as a hypothesis"
        )
    is_one_value = x.sort in (REAL, VECTOR, POINT) or (x.sort == INTEGER and _is_a_bound(x, body))
    if is_one_value and OMEGA in body.variables and not is_under_a_real:
        return (
            "this value could change with the outcome: for one value, write P(…) == 1 inside; "
            "for one that changes, give it a name under random="
        )
    if is_claimed and _bounds_a_mean(body, x):
        return (
            "each mean that is mentioned is taken to be finite: to claim it, write E(abs(X)) < oo"
        )
    return ""


def _is_a_bound(k: Term, body: Term) -> bool:
    """Whether the integer k only bounds random terms, and is neither an index nor in a range."""
    parts = body.args if body.op == "and" else [body]
    indices = (part.args[1] for part in subterms(body) if part.op == "apply")
    is_an_index = any(k in index.variables for index in indices)
    return not is_an_index and all(p.op in ("le", "lt") and OMEGA in p.variables for p in parts)


def _bounds_a_mean(body: Term, c: Term) -> bool:
    """Whether `body` compares c alone with a mean that has no bound name and may be infinite."""
    for part, *_ in _places(_Place(body)):
        leaves = {term for term in subterms(part) if term.op in ("variable", "mean")}
        is_alone = len(leaves) == 2 or any(side.variables == {c} for side in part.args)
        if part.op in ("le", "lt", "equal") and c in leaves and is_alone:
            free = [m for m in leaves if all(isinstance(x.value, str) for x in m.variables)]
            if any(has_a_mean_of(mean, x) for mean in free for x in mean.variables):
                return True
    return False


def require_plain_rows(source: Source, formula: Term, beside: Sequence[Term]) -> None:
    """IID(X) of an array speaks of its rows, which is plain only `beside` a word on the entries."""
    for family, member in _families(formula):
        if is_sequence(member) and all(end.sort == INFINITE for end in family.args[1:]):
            arrays = {*filter(is_random_variable, member.variables)}
            others = (member for other in beside for _, member in _families(other))
            if not any(arrays & other.variables and other.sort != member.sort for other in others):
                raise source.error(
                    source.tree,
                    "of an array this speaks of the rows alone: for that, write IID(X[i], (i, 1, "
                    "oo)); for the entries of each row too, give ForAll(IID(X[i]), i) as well",
                )


def _families(formula: Term) -> Iterator[tuple[Term, Term]]:
    """Each statement that a sequence is independent, with each component of an entry."""
    for part, *_ in _places(_Place(formula)) if "mutual" in operations(formula) else ():
        if part.op == "mutual":
            for member in components(part.args[0](private(INTEGER), OMEGA)):
                yield part, member
