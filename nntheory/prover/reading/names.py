"""What a name stands for: a variable with a sort, or a definition."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeAlias

from ...kernel.formulas import INFINITY
from ...kernel.terms import INTEGER, OUTCOME, POINT, REAL, VECTOR, Function, Term, make
from .averaging import Route
from .source import Source, StatementError, parse

Names: TypeAlias = str | Iterable[str]

CONSTANTS = {"pi": make("pi"), "e": make("exp", 1), "oo": INFINITY, "EulerGamma": make("euler")}
CONSTANTS["π"] = CONSTANTS["pi"]


@dataclass(frozen=True)
class Sorts:
    """The names under each sort keyword. Any other name is a real number."""

    integer: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    vector: frozenset[str] = frozenset()
    point: frozenset[str] = frozenset()
    function: frozenset[str] = frozenset()

    @classmethod
    def of(cls, **keywords: Names) -> Sorts:
        if unknown := keywords.keys() - set(KEYWORDS):
            raise TypeError(f"{min(unknown)} is not a sort: the sorts are {', '.join(KEYWORDS)}")
        sorts = cls(**{keyword: _names(keyword, names) for keyword, names in keywords.items()})
        if twice := sorts.integer & (sorts.vector | sorts.point) | sorts.vector & sorts.point:
            raise StatementError(
                f"{min(twice)} can be only one of an integer, a vector and a point"
            )
        return sorts

    def declared(self) -> dict[str, list[str]]:
        return {keyword: sorted(names) for keyword in KEYWORDS if (names := getattr(self, keyword))}

    def __or__(self, other: Sorts) -> Sorts:
        return Sorts(*(getattr(self, keyword) | getattr(other, keyword) for keyword in KEYWORDS))

    def __contains__(self, name: str) -> bool:
        return any(name in getattr(self, keyword) for keyword in KEYWORDS)

    def values_of(self, name: str) -> str:
        kinds = {INTEGER: self.integer, VECTOR: self.vector, POINT: self.point}
        return next((sort for sort, names in kinds.items() if name in names), REAL)


KEYWORDS = tuple(keyword.name for keyword in fields(Sorts))


def _names(keyword: str, names: Names) -> frozenset[str]:
    text = names if isinstance(names, str) else " ".join(map(str, names))
    found = unicodedata.normalize("NFKC", text).replace(",", " ").split()  # as Python reads names
    if odd := [name for name in found if not name.isidentifier()]:
        raise StatementError(f'{odd[0]!r} is not a name: write {keyword}="a b", with no brackets')
    return frozenset(found)


class Definition:
    """A name for a formula or a term, which is put in its place wherever it is used.

    `head` is the name with its parameters, and `meaning` says it in words. The sort keywords are
    those of the variables that `body` binds. `tex` typesets a use, with {0}, {1}, … for arguments.

    >>> Definition("Lipschitz(f, L)", "ForAll(abs(f(x) - f(y)) <= L*dist(x, y), x, y)", point="x y")
    Lipschitz(f, L) := ForAll(abs(f(x) - f(y)) <= L*dist(x, y), x, y)
    """

    shares_sorts = False  # one given in a dict has no keywords, so it takes its statement's

    def __init__(
        self,
        head: str | Source,
        body: str | Source,
        meaning: str = "",
        *,
        tex: str = "",
        **sorts: Names,
    ) -> None:
        self.meaning, self.tex, self.sorts = meaning, tex, Sorts.of(**sorts)
        self.head, self.body = (parse(x) if isinstance(x, str) else x for x in (head, body))
        name, *parameters = head_parts(self.head.tree)
        if odd := [part for part in (name, *parameters) if not isinstance(part, ast.Name)]:
            raise self.head.error(odd[0], "a definition starts with a new name, as in f(x) or a[i]")
        self.name, *self.parameters = (part.id for part in (name, *parameters))  # type: ignore[attr-defined]
        if len(set(self.parameters)) < len(self.parameters):
            raise self.head.error(self.head.tree, "each parameter needs a name of its own")

    def __repr__(self) -> str:
        return f"{self.head} := {self.body}"


def head_parts(head: ast.expr) -> list[ast.expr]:
    if isinstance(head, ast.Call) and not head.keywords:
        return [head.func, *head.args]
    if isinstance(head, ast.Subscript):
        return [head.value, *indices(head)]
    return [head]


def indices(node: ast.Subscript) -> list[ast.expr]:
    return list(node.slice.elts) if isinstance(node.slice, ast.Tuple) else [node.slice]


@dataclass(eq=False)
class Variable:
    """A name's first use shows whether it is a sequence or a function, and so makes its `term`."""

    name: str
    sorts: Sorts
    bound: bool = False
    term: Term | None = None


@dataclass(frozen=True, eq=False)
class Phrase:
    """A part of a syntax tree, with the names that are bound around it.

    Arguments are passed as phrases and read only where they are used, so that a definition can
    take a sequence or a function.
    """

    node: ast.expr
    source: Source
    sorts: Sorts
    names: Mapping[str, Any] = field(default_factory=dict)
    is_index: bool = False
    within: frozenset[str] = frozenset()  # the definitions being expanded around it
    hidden: frozenset[str] = frozenset()  # the names that are bound around those definitions
    route: Route = frozenset()  # the arguments that this whole phrase is passed as

    def part(self, node: ast.expr, is_index: bool = False) -> Phrase:
        return Phrase(node, self.source, self.sorts, self.names, is_index, self.within, self.hidden)

    def binding(self, names: Mapping[str, Any]) -> Phrase:
        return replace(self, names={**self.names, **names})

    def error(self, message: str) -> StatementError:
        return self.source.error(self.node, message)


def outcomes(term: Term) -> set[Term]:
    """The outcomes that `term` depends on: the usual one, and those of fresh draws."""
    return {name for name in term.variables if name.sort == OUTCOME}


def is_a_counter(name: str) -> bool:
    """Whether a name is one that custom keeps for integers: i to n, perhaps with a mark."""
    return re.fullmatch(r"[i-n]+(\d+|_\w+)?", name.lower()) is not None


def is_random_variable(name: Term) -> bool:
    return isinstance(name.sort, Function) and name.sort.domain == OUTCOME


def has_a_random_variable(term: Term) -> bool:
    """Whether there is one anywhere in `term`, even inside a mean."""
    return any(map(is_random_variable, term.variables))


def is_sequence(term: Term | None) -> bool:
    """Whether a term is a sequence, or a random one."""
    sort = None if term is None else term.sort.result if is_random_variable(term) else term.sort
    return isinstance(sort, Function) and sort.domain == INTEGER
