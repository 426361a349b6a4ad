"""The words of probability: means, independence and named laws."""

from __future__ import annotations

import ast
from fractions import Fraction
from functools import partial

from ...kernel.formulas import (
    INFINITY,
    MINUS_INFINITY,
    OMEGA,
    TRUE,
    all_of,
    between,
    equal,
    for_all,
    implies,
    indicator,
)
from ...kernel.independence import components
from ...kernel.statements import STRICT
from ...kernel.terms import (
    BOOLEAN,
    INTEGER,
    OUTCOME,
    REAL,
    VECTOR,
    Term,
    abstract,
    function,
    is_countably_indexed,
    make,
    number,
    private,
    substitute,
)
from .averaging import FRESH
from .binders import end_of, range_of
from .instances import names_in
from .names import Phrase, has_a_random_variable, is_sequence, outcomes
from .reader import Reader

LAWS = {
    "Bernoulli": "X, p",
    "Uniform": "X, a, b",
    "Normal": "X, mean, variance",
    "Rademacher": "X",
}
_MEANS = ("E", "P", "Var", "Cov")
# By custom these are constants, as in E(c) == c: the first always, the rest beside a random name.
_CONSTANTS = ("c", "a", "b", "d", "k", "m", "n", "mu")
_DRAW = "·draw"  # the name under which a mean hands its outcome to each Fresh(…) written in it


def _random(reader: Reader, phrase: Phrase) -> Term:
    """One term, or a tuple of them, as a function of the outcome."""
    if isinstance(phrase.node, ast.Tuple):
        parts = [_random(reader, phrase.part(node))(OMEGA) for node in phrase.node.elts]
        if len(parts) == 3 and parts[0].op == "variable":
            raise phrase.error(
                "a range cannot stand here: write the whole sequence, or its entries one by one"
            )
        value = make("tuple", *(piece for part in parts for piece in components(part)))
    else:
        value = reader.event(phrase) if reader.read(phrase).sort == BOOLEAN else reader.read(phrase)
    return abstract(OMEGA, _must_be_random(reader, phrase, value))


def _must_be_random(
    reader: Reader, phrase: Phrase, value: Term, constants: tuple[str, ...] = ()
) -> Term:
    """A mean with no random name, and not just `constants`, nearly always lacks a `random=`."""
    _require_no_other_draw(phrase, value, OMEGA)
    if not is_countably_indexed(value.sort):
        raise phrase.error(
            "the law of a whole function does not settle its value at a random point: "
            "write some of its values, or use a sequence"
        )
    random = phrase.sorts.random | reader.sorts.random
    plain = constants if random else constants[:1]
    if all(name.value in plain for name in value.variables) or has_a_random_variable(value):
        return value
    if not (_is_written_with(phrase, random) if reader.is_wary else random):
        names = sorted(v.value for v in value.variables if isinstance(v.value, str))
        raise phrase.error(
            f'nothing here is random: give it a sort, as in random="{(names or "X")[0]}"'
        )
    return value


def _is_written_with(phrase: Phrase, random: frozenset[str]) -> bool:
    """Whether the text has one of these names, itself or in what is given for a parameter."""
    meanings = {name: phrase.names.get(name) for name in names_in(phrase.node)}
    return any(
        _is_written_with(meaning, random) if isinstance(meaning, Phrase) else name in random
        for name, meaning in meanings.items()
    )


def _require_no_other_draw(phrase: Phrase, value: Term, own: Term) -> None:
    if outcomes(value) - {OMEGA, own}:
        raise phrase.error(
            "Fresh(…) cannot go into a law, a statement of independence or a definition's own mean"
        )


def _has_fresh(reader: Reader, whole: Phrase, node: ast.AST) -> bool:
    """Whether Fresh(…) is written under `node`, outside any further mean."""
    for part in ast.iter_child_nodes(node):
        is_word = isinstance(part, ast.Call) and reader.word(whole, part.func)
        word = getattr(part.func, "id", "") if is_word else ""  # type: ignore[attr-defined]
        if word == "Fresh" or (word not in _MEANS and _has_fresh(reader, whole, part)):
            return True
    return False


def _require_one_meaning_of_fresh(whole: Phrase) -> None:
    """If the mean bound that name, what looks like a fresh draw in it might be none."""
    nodes = list(ast.walk(whole.node))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        if getattr(node, "id", getattr(node, "arg", "")) == "Fresh" and node not in called:
            raise whole.error("in this mean Fresh can only be called: choose another name")


def _drawn(
    reader: Reader, whole: Phrase, given: Phrase | None, *parts: Phrase
) -> tuple[Term, tuple[Phrase, ...]]:
    """The outcome that a mean averages over, and its `parts`, which are told of a fresh one.

    The text decides, and not the term, from which an unused argument or case has gone.
    """
    if not _has_fresh(reader, whole, whole.node):
        return OMEGA, parts
    if given is not None:
        raise whole.error("a mean cannot have both Fresh(…) and given=")
    _require_one_meaning_of_fresh(whole)
    outcome = private(OUTCOME)
    return outcome, tuple(part.binding({_DRAW: outcome}) for part in parts)


def fresh(reader: Reader, whole: Phrase, x: Phrase, /) -> Term:
    """`x` at an outcome that is drawn afresh, for the innermost mean around it to average over."""
    if not isinstance(outcome := whole.names.get(_DRAW), Term):
        raise whole.error("Fresh(…) has a meaning only inside E, P, Var or Cov, in the same text")
    if outcomes(value := reader.read(x)) != {OMEGA}:
        raise whole.error("Fresh takes a random term, with no other Fresh in it")
    reader.routes = {route | {FRESH} for route in reader.routes}
    return substitute(value, {OMEGA: outcome})


def _mean(reader: Reader, whole: Phrase, value: Term, given: Phrase | None, over: Term) -> Term:
    """E(value): a ratio of means given an event, and a conditional mean given a random term."""
    if over is not OMEGA:
        _require_no_other_draw(whole, value, over)
        return make("mean", abstract(over, value, "ω"))
    f = abstract(OMEGA, _must_be_random(reader, whole, value, _CONSTANTS))
    if given is None or reader.postpones():
        return make("mean", f)
    known = _random(reader, given)
    if known.sort.result != BOOLEAN:
        if any(part.sort == BOOLEAN for part in components(known(OMEGA))):
            raise given.error(
                "for several events, write given=(p and q); beside a term, write Indicator(p)"
            )
        return make("conditional", f, known, known(OMEGA))
    happens = indicator(known(OMEGA))
    # E(log(X), given=X > 0) is undefined off its event, so it needs a branch and not a product.
    there = value * happens if STRICT.defined(value) is TRUE else make("if", known(OMEGA), value, 0)
    return make("mean", abstract(OMEGA, there)) / make("mean", abstract(OMEGA, happens))


def expectation(
    reader: Reader, whole: Phrase, x: Phrase, /, *, given: Phrase | None = None
) -> Term:
    over, (x,) = _drawn(reader, whole, given, x)
    value = reader.read(x) if reader.read(x).sort == VECTOR else reader.number(x)
    return _mean(reader, whole, value, given, over)


def probability(
    reader: Reader, whole: Phrase, first: Phrase, /, *more: Phrase, given: Phrase | None = None
) -> Term:
    over, events = _drawn(reader, whole, given, first, *more)
    return _mean(reader, whole, indicator(all_of(*map(reader.event, events))), given, over)


def covariance(
    reader: Reader, whole: Phrase, x: Phrase, y: Phrase, /, *, given: Phrase | None = None
) -> Term:
    over, pair = _drawn(reader, whole, given, x, y)
    a, b = (v - _mean(reader, whole, v, given, over) for v in map(reader.number, pair))
    return _mean(reader, whole, a**2 if a is b else a * b, given, over)


def variance(reader: Reader, whole: Phrase, x: Phrase, /, *, given: Phrase | None = None) -> Term:
    return covariance(reader, whole, x, x, given=given)


def _is_sequence(value: Term) -> bool:
    return all(map(is_sequence, components(value)))


def _is_random(name: Phrase) -> bool:
    """Tells a triple, as in Independent(W, (X, Y, Z)), from a range such as (i, 1, n)."""
    return not isinstance(name.node, ast.Name) or name.node.id in name.sorts.random


def _family(reader: Reader, first: Phrase, more: tuple[Phrase, ...]) -> Term | None:
    """The independence of a sequence's entries, if one sequence or a term with a range is given."""
    if len(more) == 1 and (parts := range_of(more[0])) is not None and not _is_random(parts[0]):
        if getattr(parts[0].node, "id", "") in reader.definitions:
            raise more[0].error("this may be a range or a triple: give the index another name")
        low = end_of(reader, parts[1], INTEGER, MINUS_INFINITY)
        f = reader.bind(parts[0], lambda names: _random(reader, first.binding(names)), INTEGER)
        if not f.args[0].loose:
            raise first.error("this does not use the index: write IID(X[i], (i, 1, n)), or IID(X)")
        return make("mutual", f, low, end_of(reader, parts[2], INTEGER, INFINITY))
    if more:
        return None
    nodes = first.node.elts if isinstance(first.node, ast.Tuple) else [first.node]
    if not nodes:
        raise first.error("a random sequence is needed here, as in IID(X)")

    def entry(i: Term) -> Term:
        parts = [reader.read(first.part(node), [reader.quoted(first, i, True)]) for node in nodes]
        value = make("tuple", *parts) if len(parts) > 1 else parts[0]
        return abstract(OMEGA, _must_be_random(reader, first, value))

    return make("mutual", function(INTEGER, entry, "i"), MINUS_INFINITY, INFINITY)


def independent(
    alike: bool, reader: Reader, whole: Phrase, first: Phrase, /, *more: Phrase
) -> Term:
    """Independent(…), or with `alike` IID(…): of some variables, or of a sequence's entries."""
    if reader.postpones():
        return TRUE
    if (family := _family(reader, first, more)) is not None:
        f, low, high = family.args

        def same(i: Term, j: Term) -> Term:
            inside = all_of(between(i, low, high), between(j, low, high))
            return implies(inside, make("same_law", f(i), f(j)))

        laws = for_all(INTEGER, lambda i: for_all(INTEGER, partial(same, i), "j"), "i")
        return all_of(family, laws) if alike else family
    members = [_random(reader, phrase) for phrase in (first, *more)]
    for phrase, member in zip(more, members[1:], strict=True):
        if components(member(OMEGA))[0].op == "variable":  # an index, and not a random term
            raise phrase.error("give one term and one range, as in IID((X[i], Y[i]), (i, 1, n))")
    if alike and any(_is_sequence(member(OMEGA)) for member in members):
        raise whole.error("write IID((X, Y)) for pairs, or IID(X) and IID(Y) for two sequences")
    shapes = {
        tuple(REAL if part.sort == INTEGER else part.sort for part in components(member(OMEGA)))
        for member in members
    }
    if alike and len(shapes) > 1:
        raise whole.error("these cannot have one law, since their values are of different sorts")
    laws = all_of(*(make("same_law", members[0], other) for other in members[1:] if alike))
    return all_of(make("independent", *members), laws)


def law(
    name: str, count: int, reader: Reader, whole: Phrase, x: Phrase, /, *parameters: Phrase
) -> Term:
    """That x has a named law with `count` parameters. Of a sequence, that each entry has."""
    if len(parameters) != count:
        raise whole.error(f"write {name}({LAWS[name]})")
    values = list(map(reader.number, parameters))
    if any(map(outcomes, values)):
        raise whole.error("the parameters of a law cannot be random")
    if reader.postpones():
        return TRUE

    def has_law(value: Term) -> Term:
        if is_sequence(value):
            return for_all(INTEGER, lambda i: has_law(value(i)), "i")
        if name in ("Uniform", "Normal"):
            if value.sort == INTEGER:
                raise x.error("this law is continuous: for an integer, give each P(X == k)")
            return make(name.lower(), abstract(OMEGA, value), *values)
        other, p = (0, values[0]) if name == "Bernoulli" else (-1, number(Fraction(1, 2)))
        events = (
            equal(value, 1),
            equal(value, other),
            make("or", equal(value, 1), equal(value, other)),
        )
        chances = [make("mean", abstract(OMEGA, indicator(event))) for event in events]
        return all_of(*map(equal, chances, (p, 1 - p, number(1))))

    return has_law(_random(reader, x)(OMEGA))
