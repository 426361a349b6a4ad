"""What a claim asserts: relations, as text or from SymPy, that hold wherever its hypotheses do."""

from __future__ import annotations

import ast
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, TypeAlias

import sympy as sp
from sympy.logic.boolalg import Boolean

from ..kernel.terms import Term
from ..prover.reading.from_sympy import is_typed, name_of
from ..prover.reading.names import Definition, Sorts
from ..prover.reading.problem import Problem, require_relation, several
from ..prover.reading.source import StatementError
from ..prover.reading.to_sympy import Opaque, to_sympy
from ..symbolic.exact import exact
from ..symbolic.printing import tex
from .measurements import Reading
from .sentences import Written
from .stated import Stated, written_name

Relations: TypeAlias = str | Boolean | Iterable[str | Boolean]


@dataclass(frozen=True)
class Statement:
    """Every one of `parts` holds, for all values of the names that satisfy `given`.

    `measured` pairs a symbol that experiments observe with the term that it is a measurement of.
    """

    parts: tuple[Any, ...]
    given: tuple[Any, ...] = ()
    # A control keeps the claim's hypotheses, some of which concern only the parts that it replaced.
    replaced: tuple[Any, ...] = ()
    sorts: Sorts = field(default_factory=Sorts)
    definitions: tuple[Definition, ...] = ()
    measured: tuple[tuple[sp.Symbol, str], ...] = ()
    problem_type: type[Problem] = Problem  # a control or a denial is read with fewer checks

    @property
    def is_text(self) -> bool:
        return any(isinstance(item, str) for item in (*self.parts, *self.given))

    @cached_property
    def problem(self) -> Problem:
        return self.problem_type(self.parts, self.given, self.definitions, **self.sorts.declared())

    @cached_property
    def stated(self) -> Stated:
        if self.is_text:
            return Stated.of(self.problem)
        symbols = sorted(sp.Tuple(*self.parts, *self.given).atoms(sp.Symbol), key=str)
        signs = [relation(s, sign, 0) for s in symbols if (sign := _sign_of(s))]
        parts, given = (
            tuple(Written(_as_typed(r), tex(r)) for r in side)
            for side in (self.parts, [*signs, *self.given])
        )
        free = sp.Tuple(*self.parts, *self.given).free_symbols
        with suppress(StatementError):  # an experiment can judge what the prover cannot read
            shown = len(self.given) + sum(sign.lhs in free for sign in signs)
            if self.sorts.declared() or self.definitions or len(self.problem.given) > shown:
                return Stated.of(self.problem)
        whole = [s.name for s in symbols if s.is_integer and s in free]
        return Stated(parts, given, {"integer": whole} if whole else {})

    def stated_at(self, witness: Mapping[Any, Any] | None) -> Stated:
        """`stated`, with the statement's own term for each symbol that a run has read."""
        if not (
            symbols := [k for k, value in (witness or {}).items() if isinstance(value, Reading)]
        ):
            return self.stated
        seen = self.observed(symbols)
        used = sp.Tuple(*seen.parts, *seen.given).free_symbols & {*symbols} or {*symbols}

        def term(symbol: sp.Symbol) -> Written:
            if not self.is_text or self.term_of(symbol) is None:
                return written_name(symbol)
            source = self.problem.source(dict(self.measured).get(symbol, symbol.name))
            return Written(str(source), self.problem.latex(source))

        observed = tuple((str(s), term(s) if s in used else None) for s in symbols)
        return replace(self.stated, observed=observed)

    def term_of(self, symbol: sp.Symbol) -> Term | None:
        """What an observed symbol is a value of, if the statement speaks of it."""
        reader = self.problem.reader
        if text := dict(self.measured).get(symbol):
            return reader.branch().term(self.problem.source(text))
        name = name_of(symbol)
        name = name if name in self.problem.symbols else unicodedata.normalize("NFKC", name)
        if name in reader.variables:
            return reader.variables[name].term
        if name in reader.definitions or (self.is_text and name.endswith((")", "]"))):
            return reader.branch().term(self.problem.source(name_of(symbol)))
        return None

    def observed(self, symbols: Iterable[sp.Basic]) -> Statement:
        """The statement as SymPy relations between observed `symbols`."""
        return self._views(frozenset(symbols)) if self.is_text else self

    @cached_property
    def _views(self) -> Callable[[frozenset[sp.Symbol]], Statement]:
        return cache(partial(_observed, self))


def _as_typed(fact: Boolean) -> str:
    return f"{fact.lhs} {fact.rel_op} {fact.rhs}" if fact.is_Relational else str(fact)


def _sign_of(symbol: sp.Symbol) -> str:
    signs = {
        "positive": ">",
        "negative": "<",
        "nonnegative": ">=",
        "nonpositive": "<=",
        "nonzero": "!=",
    }
    return next((sign for name, sign in signs.items() if symbol.assumptions0.get(name)), "")


def _observed(statement: Statement, symbols: frozenset[sp.Symbol]) -> Statement:
    """A hypothesis that is more than arithmetic is left to the experiment, which must meet it."""
    terms = ((statement.term_of(symbol), symbol) for symbol in sorted(symbols, key=str))
    names = {term: symbol for term, symbol in terms if term is not None}
    pairs = zip(statement.problem.parts, statement.problem.conclusions, strict=True)
    parts = tuple(_as_written(to_sympy(part, names), source.tree) for source, part in pairs)
    matter = symbols.union(*(p.free_symbols for p in parts if p.free_symbols <= symbols))
    pieces = (p for h in statement.problem.hypotheses for p in (h.args if h.op == "and" else [h]))
    given = (to_sympy(piece, names) for piece in pieces)
    return Statement(
        parts, tuple(h for h in given if not h.has(Opaque) and h.free_symbols <= matter)
    )


def _as_written(part: Any, tree: ast.expr) -> Any:
    """The kernel has only ≤ and <, but the slack of a bound depends on which side came last."""
    falling = isinstance(tree, ast.Compare) and isinstance(tree.ops[-1], ast.Gt | ast.GtE)
    return part.reversed if falling and isinstance(part, sp.Le | sp.Lt) else part


def relation(left: Any, operator: str, right: Any) -> sp.Rel:
    """A relation that SymPy leaves as written, where `left <= right` might become True or False.

    >>> relation(sp.sqrt(2), "<=", 1.5)
    sqrt(2) <= 3/2
    """
    sides = [sp.S(side) if isinstance(side, float) else side for side in (left, right)]
    _require_typed_floats(sp.Tuple(*(side for side in sides if isinstance(side, sp.Basic))))
    return sp.Rel(exact(left), exact(right), operator, evaluate=False)


def as_relations(value: Relations, role: str) -> tuple[Any, ...]:
    """One relation or several, as a tuple in the order written."""
    found = [item for item in several(value) if role == "the statement" or item is not sp.true]
    for item in found:
        require_relation(item, role)
    return tuple(item if isinstance(item, str) else _without_floats(item) for item in found)


def _require_typed_floats(expr: sp.Basic) -> None:
    for number in expr.atoms(sp.Float):
        if not is_typed(number):
            raise ValueError(
                f"{number} may be rounded: write it exactly, as text or with sp.Rational"
            )


def _without_floats(fact: Boolean) -> Boolean:
    """A short float means the decimal that it prints as, here as in an observation."""
    _require_typed_floats(fact)
    with sp.evaluate(False):
        return fact.xreplace({number: exact(number) for number in fact.atoms(sp.Float)})
