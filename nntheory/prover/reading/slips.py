"""Slips in a problem's names, each of which would make it another problem, and a readable one."""

from __future__ import annotations

import ast
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Protocol

from ...kernel.formulas import all_of
from ...kernel.statements import Statement
from ...kernel.terms import Term
from ...printable import printable
from ..tactics import subterms
from .instances import bound_in, free_in, names_in
from .names import CONSTANTS, Definition, Sorts, is_random_variable
from .reader import Reader
from .senses import OF_CHANCE
from .source import Source, StatementError


class Problem(Protocol):
    """What these checks need of a problem that has been read."""

    parts: list[Source]
    given: list[Source]
    conclusions: list[Term]
    hypotheses: list[Term]
    statement: Statement
    sorts: Sorts
    definitions: tuple[Definition, ...]
    reader: Reader

    @property
    def definitions_used(self) -> list[Definition]: ...

    @property
    def symbol_sorts(self) -> Sorts: ...

    @property
    def symbols(self) -> dict[str, Any]: ...


def require_no_slip(problem: Problem) -> None:
    """Raise a StatementError for the first slip that is found."""
    for definition in problem.definitions:
        if definition.name in problem.sorts and not definition.parameters:
            problem.reader.branch().term(definition.head)  # its sort is checked as it is read
    for find in (
        _missed,
        _not_random,
        _respelt,
        _taken_over,
        _for_one_value,
        _words_as_names,
        _values_as_definitions,
        _constants_as_names,
    ):
        for message in find(problem):
            raise StatementError(message)


def _sources(problem: Problem) -> list[Source]:
    """The texts that share the problem's names."""
    own = (d.body for d in problem.definitions_used if d.shares_sorts)
    return [*problem.parts, *problem.given, *own]


def _missed(problem: Problem) -> Iterator[str]:
    """A declaration of a name that is absent, beside a real name that it seems to be meant for.

    A missed `random=` is noticed at the mean that needs it.
    """
    sources = (*problem.parts, *problem.given, *(d.body for d in problem.definitions_used))
    used = {name for source in sources for name in names_in(source.tree)}
    plain = sorted(name for name in problem.reader.variables if name not in problem.sorts)
    for keyword, names in replace(problem.sorts, random=frozenset()).declared().items():
        for name in (name for name in names if name not in used):
            meant = [other for other in plain if other.lower() == name.lower()]
            if not meant and {*name} <= {*plain}:
                meant = [*name]
            if meant:
                yield f'the statement has no {name}: write {keyword}="{" ".join(meant)}"'
    for definition in problem.definitions:
        if definition.name in problem.sorts.integer - used and definition.parameters:
            yield f"{definition.name} is defined and not used: write that it is whole in given="


def _not_random(problem: Problem) -> Iterator[str]:
    """In Var(X + Y), Y is no constant, though only X may have been declared.

    One that is set against a mean is plainly a constant, as Z is in E(X/Z) == E(X)/Z.
    """
    whole = all_of(*problem.conclusions, *problem.hypotheses)
    sides = (subterms(part) for part in subterms(whole) if part.op in ("le", "lt", "equal"))
    constants = {term for terms in sides if any(t.op == "mean" for t in terms) for term in terms}
    for part in subterms(whole, True):
        for name in part.variables - constants if part.op in OF_CHANCE else ():
            if name.value in ("X", "Y", "Z") and not is_random_variable(name):
                yield (
                    f"{name.value} is a constant among random terms: "
                    f'write random="{name.value}", or give the constant another name'
                )


def _respelt(problem: Problem) -> Iterator[str]:
    """A SymPy name that means something else in text, where exp is known and ℓ is read as l."""
    written = {
        name for source in _sources(problem) if source.text for name in names_in(source.tree)
    }
    for name in problem.symbols:
        if name in written and name in problem.reader.words and name in problem.sorts.function:
            yield f"{name} is a known function in text: give SymPy's function another name"
        other = unicodedata.normalize("NFKC", name)
        in_text = other in written or other in problem.sorts or other in problem.reader.definitions
        if other != name and in_text:
            yield f"text and keywords read {name} as {other}: give the symbol another name"
    written.update(*(free_in(definition.body.tree) for definition in problem.definitions_used))
    for name in written & problem.symbol_sorts.integer - problem.symbols.keys():
        yield f"{name} is an integer only inside SymPy's limit: give one of the two another name"


def _taken_over(problem: Problem) -> Iterator[str]:
    """A definition with keywords of its own was written for the usual e or log."""
    reader = problem.reader
    for definition in problem.definitions_used:
        for name in sorted(free_in(definition.body.tree) - {*definition.parameters}):
            is_own = definition.shares_sorts or name in definition.sorts
            is_new = name in problem.sorts or (
                name in reader.definitions and reader.definitions[name].shares_sorts
            )
            if is_new and not is_own and (name in CONSTANTS or name in reader.words):
                yield f"{definition.name} uses the usual {name}: give the new one another name"


def _for_one_value(problem: Problem) -> Iterator[str]:
    """The hypothesis a[i] >= 0 is about one i, which is odd if the statement has no free i.

    A name that links two hypotheses, as b does in f(a) <= f(b) and f(b) <= f(c), is plainly one.
    """
    claimed = problem.statement.conclusion.variables
    trees = [part.tree for part in problem.parts]
    bound = {name for tree in trees for name in bound_in(tree)}
    quantifies = any(names_in(tree) & {"ForAll", "Exists"} for tree in trees)
    places = [_arguments(hypothesis, claimed) for hypothesis in problem.hypotheses]
    for source, hypothesis, own in zip(problem.given, problem.hypotheses, places, strict=True):
        for name in sorted(hypothesis.variables - claimed, key=repr):
            is_rebound = name.value in bound and (quantifies or name in own)
            is_alone = name in own and sum(name in other for other in places) == 1
            if is_rebound or (is_alone and name.value in ("i", "n", "t", "x")):
                yield (
                    f"the hypothesis {printable(str(source))} is about one {name.value}, which "
                    f"the statement lacks: write ForAll(…, {name.value}), or choose another name"
                )


def _arguments(formula: Term, functions: frozenset[Term]) -> set[Term]:
    """The names to which `formula` applies one of these functions or sequences."""
    uses = (part.args for part in subterms(formula, True) if part.op == "apply")
    return {name for f, place in uses if f.variables & functions for name in place.variables}


def _words_as_names(problem: Problem) -> Iterator[str]:
    """gamma(1 - x) beside a number gamma."""
    words = problem.reader.words.keys()
    twice = (words & problem.reader.variables.keys()) - problem.sorts.function
    for source in (*problem.parts, *problem.given):
        for node in ast.walk(source.tree) if source.text else ():
            match node:
                case ast.Call(ast.Name(name), [_]) if name in twice:
                    yield (
                        f"{name} is both a variable and a function: "
                        "write a product with *, or choose another name"
                    )


def _values_as_definitions(problem: Problem) -> Iterator[str]:
    """E(X) or f(a) as 0 is meant of one X or one a, and a definition is for all."""
    reader = problem.reader
    for definition in problem.definitions:
        body = definition.body.tree
        unused = {p for p in definition.parameters if not _reaches(body, p, reader.definitions)}
        is_word = definition.name in reader.words and isinstance(definition.head.tree, ast.Call)
        is_free = definition.shares_sorts and not unused.isdisjoint([*reader.variables, *CONSTANTS])
        if unused and (is_word or is_free or definition.name in problem.sorts.function):
            yield (
                f"this would define {definition.name} for every {min(unused)}: "
                f"write {printable(str(definition.head))} == … as a hypothesis"
            )


def _reaches(tree: ast.expr, name: str, definitions: Mapping[str, Definition]) -> bool:
    """Whether `tree` has the name, itself or in a definition that it uses."""
    seen: set[str] = set()
    names = names_in(tree)
    while names and name not in names:
        seen |= names
        bodies = (definitions[used].body.tree for used in names if used in definitions)
        names = set().union(*map(names_in, bodies)) - seen
    return bool(names)


def _constants_as_names(problem: Problem) -> Iterator[str]:
    """The hypothesis e > 0 is meant of a variable."""
    for source in problem.given:
        if source.text and isinstance(tree := source.tree, ast.Compare):
            bare = {getattr(side, "id", "") for side in (tree.left, *tree.comparators)}
            for name in bare & {"e", "pi", "π"} - problem.reader.definitions.keys():
                if names_in(tree) == {name} and name not in problem.sorts:
                    yield f"{name} is a constant: give the variable another name"
