"""A statement with its hypotheses, read from text or from SymPy."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ...kernel.formulas import all_of, between
from ...kernel.statements import Statement
from ...kernel.terms import Term, number, variable
from .instances import names_in
from .lookup import applied_lambda, value_of
from .mentions import require_named_means
from .names import CONSTANTS, Definition, Names, Sorts
from .operators import operation
from .reader import Grammar, Reader
from .senses import require_one_sense, require_plain_rows
from .slips import require_no_slip
from .source import Source, StatementError, parse, require_distinct_names
from .typeset import latex
from .words import WORDS

if TYPE_CHECKING:
    from .from_sympy import Translator

_GRAMMAR = Grammar(WORDS, operation, value_of, applied_lambda)
_DECIDED = (
    "{} arrived as the bare value {}, so Python or SymPy had already decided it, perhaps wrongly. "
    'Write it as text, as in nt.check("(x + 1)**2 == x**2 + 2*x + 1", given=["x != 0"])'
)


def several(given: Any) -> list[Any]:
    """One item or a collection of them, as a list in a fixed order."""
    if isinstance(given, set | frozenset):
        return sorted(given, key=str)
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def definitions_of(define: Any) -> tuple[Definition, ...]:
    """Definitions, given as such or as dicts from heads to bodies, or a list of either."""
    if isinstance(define, Mapping):
        found = tuple(Definition(head, body) for head, body in define.items())
        for definition in found:
            definition.shares_sorts = True
        return found
    if isinstance(define, Definition):
        return (define,)
    if isinstance(define, str) or not isinstance(define, Iterable):
        raise TypeError(f'give definitions as {{"m": "E(X)"}}, not {define!r}')
    return tuple(dict.fromkeys(found for item in define for found in definitions_of(item)))


def is_sympy(item: Any) -> bool:
    sympy = sys.modules.get("sympy")  # if it is not loaded, nothing can be one of its objects
    return sympy is not None and isinstance(item, sympy.Basic)


def require_relation(item: Any, role: str) -> None:
    kind = type(item).__name__
    if kind in ("bool", "bool_") or (kind.startswith("Boolean") and role == "the statement"):
        raise TypeError(_DECIDED.format(role, item))
    if not (
        isinstance(item, str | Source)
        or (is_sympy(item) and (item.is_Relational or item.is_Boolean))
    ):
        raise TypeError(
            f"{item!r} is not a relation: give text such as 'x <= 1', or a SymPy relation"
        )


class Problem:
    """`parts` and `given` are the formulas as received, and `statement` is what they mean."""

    is_inner = is_a_control = False

    def __init__(
        self,
        statement: Any,
        given: Any = (),
        definitions: Sequence[Definition] = (),
        **sorts: Names,
    ) -> None:
        """Read the statement and its hypotheses. Raises StatementError if they cannot be."""
        self._translator: Translator | None = None
        self.parts = [self.relation(part, "the statement") for part in several(statement)]
        if not self.parts:
            raise TypeError("there is no statement: give a relation, such as 'x <= 1'")
        # SymPy turns a hypothesis that repeats a symbol's assumption into its own `true`.
        stated = [h for h in several(given) if not (is_sympy(h) and h is sys.modules["sympy"].true)]
        self.given = [self.relation(hypothesis, "a hypothesis") for hypothesis in stated]
        self.sorts = Sorts.of(**sorts) | self.symbol_sorts
        if self._translator:
            self.given[:0] = self._translator.hypotheses(self.sorts)
        self.definitions = tuple(definitions)
        own = [definition.body for definition in definitions if definition.shares_sorts]
        heads = (definition.head for definition in definitions)
        require_distinct_names([*self.parts, *self.given, *own, *heads], self.symbols)
        for source in (*self.parts, *self.given, *own):
            if source.text and (
                twice := names_in(source.tree) & CONSTANTS.keys() & {*self.symbols}
            ):
                raise StatementError(
                    f"{min(twice)} is a constant in text: give the symbol another name"
                )
        self.reader = Reader(_GRAMMAR, self.sorts, is_wary=not self.is_inner)
        for definition in definitions:
            self.reader.define(definition)
        read = self.reader.formulas([*self.parts, *self.given])
        self.conclusions, self.hypotheses = read[: len(self.parts)], read[len(self.parts) :]
        self.statement = Statement(
            all_of(*self.conclusions), (*self.hypotheses, *self.rounding), self.is_inner
        )
        if not self.is_inner:
            self._require_one_meaning()

    def _require_one_meaning(self) -> None:
        """Refuse what a reader of the text may well take in another sense."""
        if not self.is_a_control:
            require_no_slip(self)
        for source in self.given:
            self.reader.require_assumable(source)
        formulas = (*self.conclusions, *self.hypotheses)
        for source, formula in zip((*self.parts, *self.given), formulas, strict=True):
            require_named_means(source, formula, beside=self.hypotheses)
            require_one_sense(source, formula, is_claimed=formula in self.conclusions)
            require_plain_rows(source, formula, beside=formulas)

    def relation(self, item: Any, role: str) -> Source:
        require_relation(item, role)
        return self.source(item)

    def source(self, item: Any) -> Source:
        """Text, a number or a SymPy expression as a syntax tree."""
        if isinstance(item, Source):
            return item
        if isinstance(item, str | int | float | Fraction):
            return parse(str(item))
        if self._translator is None:
            from .from_sympy import Translator

            self._translator = Translator()
        return self._translator.source(item)

    def latex(self, source: Source) -> str:
        return latex(source.tree, self.reader.definitions)

    @property
    def typeset(self) -> list[str]:
        return list(map(self.latex, self.parts))

    @property
    def definitions_used(self) -> list[Definition]:
        """The definitions that the statement needs, each after those that it uses."""
        found: dict[Definition, None] = {}

        def visit(source: Source, around: frozenset[str]) -> None:
            for node in ast.walk(source.tree):
                used = self.reader.definitions.get(getattr(node, "id", ""))
                if used and used not in found and used.name not in around:
                    visit(used.body, around | {used.name, *used.parameters})
                    found[used] = None

        for source in (*self.given, *self.parts):
            visit(source, frozenset())
        return list(found)

    @property
    def sorts_used(self) -> dict[str, list[str]]:
        """The names under each sort keyword that the statement has."""
        sources = [
            *self.given,
            *self.parts,
            *(d.body for d in self.definitions_used if not d.sorts.declared()),
        ]
        present = {getattr(node, "id", "") for source in sources for node in ast.walk(source.tree)}
        present |= self.reader.variables.keys()
        kept = {k: [n for n in names if n in present] for k, names in self.sorts.declared().items()}
        return {keyword: names for keyword, names in kept.items() if names}

    @property
    def symbol_sorts(self) -> Sorts:
        return self._translator.sorts if self._translator else Sorts()

    @property
    def symbols(self) -> dict[str, Any]:
        """The SymPy symbol of each name that came from one."""
        return self._translator.symbols if self._translator else {}

    @property
    def rough(self) -> dict[Term, tuple[Fraction, Fraction]]:
        """The variable that stands for each rough float, with its value and its possible error."""
        found = self._translator.rough if self._translator else {}
        return {variable(name): known for name, known in found.items()}

    @property
    def rounding(self) -> list[Term]:
        """That each rough float is near its value."""
        return [between(x, number(v - e), number(v + e)) for x, (v, e) in self.rough.items()]


class ControlProblem(Problem):
    """A claim with one part changed, so that some of its hypotheses and sorts may be idle."""

    is_a_control = True


class InnerProblem(Problem):
    """A lemma, or a statement's denial. What it takes to be finite is shown where it is used."""

    is_inner = True
