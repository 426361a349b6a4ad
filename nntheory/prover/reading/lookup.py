"""The term that a name stands for where it is used: an argument, a definition or a variable."""

from __future__ import annotations

import ast
import difflib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...kernel.formulas import OMEGA
from ...kernel.terms import INTEGER, OUTCOME, REAL, Function, Sort, Term, private, variable
from .averaging import Passage, outside
from .instances import free_in
from .names import (
    CONSTANTS,
    KEYWORDS,
    Definition,
    Phrase,
    Sorts,
    Variable,
    has_a_random_variable,
    is_random_variable,
)
from .reader import Reader

# Words that are just as often the name of a number or of a sequence.
_ALSO_NAMES = ("gamma", "Gamma", "beta", "Beta", "P", "dist", "norm", "sign", "min", "max")
_MISSPELT = ("E", "Pi", "PI", "inf", "Inf", "INF", "infty", "infinity", "Infinity", "true", "false")


def value_of(reader: Reader, phrase: Phrase, name: str, args: Sequence[Phrase]) -> Term:
    """What a name stands for: an argument, a definition, a constant, a word or a variable."""
    if hasattr(phrase.node, "builtin"):
        return CONSTANTS[name]
    meaning = phrase.names.get(name, reader.definitions.get(name))
    if name in phrase.hidden and name not in phrase.names:
        _require_no_capture(reader, phrase, name, args)
    if isinstance(meaning, Phrase):
        return _argument(reader, phrase, name, meaning, args)
    if isinstance(meaning, Term):
        return meaning(*map(reader.read, args))
    if isinstance(meaning, Definition):
        return _expanded(reader, phrase, meaning, args)
    if meaning is not None:
        return _variable(reader, phrase, meaning, args)
    if not (name in reader.sorts or hasattr(phrase.node, "symbol")):
        if name in CONSTANTS and not args:
            return CONSTANTS[name]
        if name in reader.words and args and not args[0].is_index:  # passed to a definition
            return reader.words[name](reader, phrase, list(args), {})
        _require_no_misspelt_word(reader, phrase, name, args)
    if index := _false_index(phrase, name):
        raise phrase.error(
            f"{name} is one name, and would not vary with {index}: "
            f"write an index as a[{index}], or choose another name"
        )
    if keyword := _lost_sort(name, phrase.sorts, reader.sorts):
        raise phrase.error(
            f'{name} is free in this definition: give the statement {keyword}="{name}" too'
        )
    free = reader.variables.get(name) or Variable(name, reader.sorts)
    term = _variable(reader, phrase, free, args)
    reader.variables[name] = free
    return term


def _require_no_capture(reader: Reader, phrase: Phrase, name: str, args: Sequence[Phrase]) -> None:
    """A definition would not vary with a name that is bound around it, though it seems to."""
    is_called = args and not args[0].is_index
    if not (is_called and (name in reader.words or name in reader.definitions)):
        raise phrase.error(
            f"{name} is free in this definition, but bound where it is used: "
            f"give the definition a parameter, as in f({name}), or bind another name"
        )


def _require_no_misspelt_word(
    reader: Reader, phrase: Phrase, name: str, args: Sequence[Phrase]
) -> None:
    """Sqrt[2], exp**x and Inf would otherwise be variables, of which nothing is known."""
    if name in _MISSPELT:
        raise phrase.error(
            "write oo for infinity, pi, e for Euler's number, True, False, and E(X) for a mean"
        )
    word = next((word for word in (name, name.lower()) if word in reader.words), None)
    if word and name not in _ALSO_NAMES and all(arg.is_index for arg in args):
        raise phrase.error(f"write {word}(…), with round brackets, or choose another name")


def _argument(
    reader: Reader, phrase: Phrase, name: str, given: Phrase, args: Sequence[Phrase]
) -> Term:
    """What was `given` for the parameter `name`. An index is whole, as a variable's is."""
    term = reader.read(given, args)
    if reader.is_wary:
        _require_no_namesake(phrase, given, term, phrase.sorts is reader.declared)
    if term.sort == REAL and not args and given.is_index:
        term = reader.read_as(given, INTEGER)
    if term.sort == REAL and name in phrase.sorts.integer and reader.is_wary:
        raise given.error(
            f"the parameter {name} is listed under integer=, and this need not be one: "
            "give it that sort, or give the parameter another name"
        )
    return term


def _require_no_namesake(use: Phrase, given: Phrase, value: Term, shares_names: bool) -> None:
    """With total(g) as Integral(g, (x, 0, 1)), the x of total(x**2) is not the one integrated.

    A definition with names of its own is doubted only if it has no other use for its x.
    """
    for name, meaning in use.names.items():
        if not isinstance(meaning, Variable) or given.names.get(name) is meaning:
            continue
        if name not in given.names and all(v.value != name for v in value.variables):
            continue
        uses = (node for node in ast.walk(use.source.tree) if getattr(node, "id", "") == name)
        is_passed = name not in given.names or name in free_in(given.node)
        if is_passed and (shares_names or len([*uses]) == 1):
            raise given.error(
                f"the definition binds a {name} of its own, which is not this one: "
                f"write lambda {name}: … and apply it there, or give one of them another name"
            )


def _expanded(
    reader: Reader, phrase: Phrase, definition: Definition, args: Sequence[Phrase]
) -> Term:
    """The body of a definition, read with `args` for its parameters."""
    count = len(definition.parameters)
    if len(args) < count:
        raise phrase.error(f"this takes {count} arguments: write {definition.head}")
    if definition.name in phrase.within:
        raise phrase.error("a definition cannot use itself: define a sequence by Recursion")
    if isinstance(definition.head.tree, ast.Subscript):
        args = [*(replace(arg, is_index=True) for arg in args[:count]), *args[count:]]
    sorts = reader.declared if definition.shares_sorts else definition.sorts
    bound = {name for name, meaning in phrase.names.items() if not _is_just(name, meaning)}
    body = Phrase(definition.body.tree, definition.body, sorts)
    body = replace(body, within=phrase.within | {definition.name}, hidden=phrase.hidden | bound)
    term = _called(reader, body, definition.parameters, args, definition.sorts.random)
    _require_declared_sort(reader, definition, term)
    return term


def _require_declared_sort(reader: Reader, definition: Definition, value: Term) -> None:
    """A definition settles its own sort, so a declaration can only agree with it."""
    name, sorts = definition.name, reader.sorts | definition.sorts
    if name not in sorts or isinstance(value.sort, Function):
        return
    keyword = sorts.values_of(name)
    if keyword in (REAL, value.sort):
        keyword = "random" if name in sorts.random and not has_a_random_variable(value) else ""
    if keyword:
        raise definition.head.error(
            definition.head.tree,
            f"{name} is listed under {keyword}=, which its definition does not ensure: "
            f"give its parts their sorts, or write {name} == … as a hypothesis",
        )


def _variable(reader: Reader, phrase: Phrase, known: Variable, args: Sequence[Phrase]) -> Term:
    """A variable applied to `args`. Its first use shows if it is a sequence or a function."""
    name, sorts = known.name, known.sorts
    if known.term is None:
        if any(not arg.is_index for arg in args) and name not in sorts.function:
            close = difflib.get_close_matches(name, list(reader.words), 1)
            guess = f"write {close[0]}, " * bool(close and len(name) > 1) if close else ""
            raise phrase.error(
                f'{name} is not a known function: {guess}declare function="{name}", '
                "or write a product with *"
            )
        if name in sorts.function and not args:
            raise phrase.error(f"{name} is a function: write it with its argument, as {name}(x)")
        sort: Sort = sorts.values_of(name)
        for arg in reversed(args):
            domain = INTEGER if arg.is_index else reader.read(arg).sort
            sort = Function(REAL if domain == INTEGER and not arg.is_index else domain, sort)
        sort = Function(OUTCOME, sort) if name in sorts.random else sort
        known.term = private(sort) if known.bound else variable(name, sort)
    if is_random_variable(term := known.term):
        term = term(OMEGA)
        reader.routes.add(frozenset())
    for arg in args:
        if not isinstance(term.sort, Function):
            raise phrase.error(f"{name} has fewer indices or arguments elsewhere: use one form")
        is_called = reader.is_wary and name in sorts.function and not arg.is_index
        if is_called and term.sort.domain == INTEGER and reader.read(arg).sort == REAL:
            raise phrase.error(
                f"{name} has an index elsewhere, which would make this whole too: "
                f"call it there with round brackets, or pass lambda i: {name}(i)"
            )
        term = term(reader.read_as(arg, term.sort.domain))
    return term


def applied_lambda(
    reader: Reader, phrase: Phrase, body: ast.expr, parameters: list[str], args: Sequence[Phrase]
) -> Term:
    return _called(reader, phrase.part(body), parameters, args)


def _called(
    reader: Reader,
    body: Phrase,
    parameters: Sequence[str],
    args: Sequence[Phrase],
    random: frozenset[str] = frozenset(),
) -> Term:
    """`body` with `args` for its parameters. Any more are for a body that is itself a function."""
    call, count, random = object(), len(parameters), random | reader.sorts.random
    names = [*parameters, *["an argument"] * len(args[count:])]
    passed = [
        replace(arg, route=arg.route | {Passage(call, name, name in random)})
        for name, arg in zip(names, args, strict=True)
    ]
    term = reader.read(body.binding(dict(zip(parameters, passed, strict=False))), passed[count:])
    reader.routes = outside(call, reader.routes)
    return term


def _false_index(phrase: Phrase, name: str) -> str:
    """The bound names that are written as the subscript of a free one, as in a_i or a_ij."""
    bound = phrase.hidden | phrase.names.keys()
    for subscript in () if hasattr(phrase.node, "symbol") else name.split("_")[1:]:
        letters = [letter for letter in subscript if not letter.isdigit()]
        if subscript in bound or set() < {*letters} <= bound:
            return subscript if subscript in bound else ", ".join(letters)
    return ""


def _lost_sort(name: str, own: Sorts, outer: Sorts) -> str:
    """A keyword under which a definition lists a name, though its statement does not."""
    lost = (k for k in KEYWORDS if name in getattr(own, k) and name not in getattr(outer, k))
    return next(lost, "")


def _is_just(name: str, meaning: Any) -> bool:
    """Whether a parameter is given the variable of its own name, as x is in f(x)."""
    if not isinstance(meaning, Phrase) or getattr(meaning.node, "id", "") != name:
        return False
    return name not in meaning.names or _is_just(name, meaning.names[name])
