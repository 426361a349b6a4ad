"""From a syntax tree to a term of the kernel, of the sort that its place needs.

Names are read by `lookup`, operators and relations by `operators`, and calls such as Sum and E by
`words`.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from ...kernel.algebra import normal
from ...kernel.formulas import (
    OMEGA,
    ZERO,
    negate,
    whole,
)
from ...kernel.terms import (
    BOOLEAN,
    INFINITE,
    INTEGER,
    OUTCOME,
    REAL,
    VECTOR,
    Function,
    KernelError,
    Sort,
    Term,
    abstract,
    fits,
    make,
    private,
)
from ..tactics import operations, subterms
from .averaging import Passage, Route
from .infinity import DENIED_LIMIT, UNDEFINED, doubts_convergence
from .names import CONSTANTS, Definition, Phrase, Sorts, Variable, indices, is_a_counter, outcomes
from .source import Source, StatementError

_KINDS = {BOOLEAN: "a relation", REAL: "a number", INTEGER: "a number", INFINITE: "infinite"}
_MOST_STEPS = 200_000

Word = Callable[["Reader", Phrase, list[Phrase], dict[str, Phrase]], Term]


class Grammar(NamedTuple):
    """How each kind of phrase is read. Each of these calls the reader back for its parts."""

    words: Mapping[str, Word]
    operation: Callable[[Reader, Phrase], Term]
    name: Callable[[Reader, Phrase, str, Sequence[Phrase]], Term]
    applied_lambda: Callable[[Reader, Phrase, ast.expr, list[str], Sequence[Phrase]], Term]


class _MustBeInteger(Exception):
    """A variable bound with no sort turns out to be used as an index."""


class Reader:
    """Reads the formulas of one problem, and remembers their variables and definitions.

    One that `is_wary` also refuses text that is likely to be meant otherwise. A proof's steps need
    no such care, since the kernel holds them to the statement.
    """

    def __init__(self, grammar: Grammar, sorts: Sorts, is_wary: bool) -> None:
        self._grammar, self.words, self.sorts, self.is_wary = grammar, grammar.words, sorts, is_wary
        self.declared = sorts  # a proof's steps add to `sorts`
        self.variables: dict[str, Variable] = {}
        self.definitions: dict[str, Definition] = {}
        self._first_pass = self._postponed = False
        self._unsorted: list[Variable] = []
        self._steps = 0
        self._read: dict[Phrase, tuple[Term, set[Route]]] = {}
        self.routes: set[Route] = set()  # of the random variables so far in the phrase being read
        self._doubts: list[StatementError] = []
        self._doubts_by_source: dict[Source, list[StatementError]] = {}

    def branch(self) -> Reader:
        """A reader for a proof, which knows all that this one does and keeps its new names."""
        other = copy.copy(self)
        other.is_wary = False
        other.variables, other.definitions = dict(self.variables), dict(self.definitions)
        other._doubts_by_source = {}
        return other

    def define(self, definition: Definition) -> None:
        name = definition.name
        if self.definitions.get(name) is not definition:
            self.require_fresh(name, definition.head)
            self.definitions[name] = definition

    def require_fresh(self, name: str, source: Source) -> None:
        if name in self.variables or name in self.definitions or name in CONSTANTS:
            raise source.error(source.tree, f"{name} already has a meaning: choose a new name")

    def formulas(self, sources: Sequence[Source]) -> list[Term]:
        """A first pass learns which names are sequences, since IID(X) may come before any X[i]."""
        whole = {}
        self._first_pass = True
        for place, source in enumerate(sources):
            self._postponed = False
            with suppress(StatementError):
                if (term := self.term(source)).sort == BOOLEAN and not self._postponed:
                    whole[place] = term
        self._first_pass = False
        return [whole[k] if k in whole else self.formula(s) for k, s in enumerate(sources)]

    def postpones(self) -> bool:
        """Whether a word that needs to know the sequences must wait for the second pass."""
        self._postponed = True
        return self._first_pass

    def term(self, source: Source, wanted: Sort | None = None) -> Term:
        """`source` as a term. If a function is `wanted`, it may be a name or a lambda."""
        self._steps, self._read, self.routes = 0, {}, set()
        self._doubts = self._doubts_by_source[source] = []
        phrase = Phrase(source.tree, source, self.sorts)
        try:
            term = self.read(phrase) if wanted is None else self.read_as(phrase, wanted)
        except RecursionError:
            raise StatementError("the definitions are nested too deeply") from None
        if doubts_convergence(term):
            raise phrase.error(
                "that a sum, an integral or a limit is finite cannot be denied or be a condition: "
                "give it as a hypothesis of its own, or write == oo"
            )
        return term

    def refuse_if_assumed(self, error: StatementError) -> None:
        """The text being read gets a strong sense, which is safe to prove but not to assume."""
        self._doubts.append(error)

    def require_assumable(self, source: Source) -> None:
        """`source`, which has been read, is a hypothesis, a model or a citation."""
        for error in self._doubts_by_source[source]:
            raise error

    def formula(self, source: Source) -> Term:
        return self.term(source, BOOLEAN)

    def read_as(self, phrase: Phrase, wanted: Sort, args: Sequence[Phrase] = ()) -> Term:
        """`phrase` as a term of the sort `wanted`, or an error that says how to get one."""
        if isinstance(wanted, Function):
            if wanted.domain == OUTCOME:
                return abstract(OMEGA, self.read_as(phrase, wanted.result, args))
            name = private(wanted.domain)
            argument = self.quoted(phrase, name, is_index=wanted.domain == INTEGER)
            hint = "i" if wanted.domain == INTEGER else "x"
            return abstract(name, self.read_as(phrase, wanted.result, [*args, argument]), hint)
        term = self.read(phrase, args)
        if wanted == INTEGER and term.sort == REAL:
            return self._integer(phrase, term)
        if wanted == VECTOR and term is ZERO:
            return make("origin")
        if fits(term.sort, wanted):
            return term
        remedy = {
            (BOOLEAN, REAL): "write Indicator(…) to count it as 1 or 0",
            (REAL, BOOLEAN): "write a comparison, such as x <= 1",
            (INTEGER, BOOLEAN): "write a comparison, such as x <= 1",
            (INFINITE, REAL): "oo can be only the end of a range, or one side of a relation",
        }.get((term.sort, wanted), f'declare its names with {wanted}="…"')  # type: ignore[arg-type]
        remedy = "use norm, dot or dist" if wanted == REAL and term.sort not in _KINDS else remedy
        raise phrase.error(f"this is {_kind(term.sort)}, where {_kind(wanted)} is needed: {remedy}")

    def number(self, phrase: Phrase) -> Term:
        return self.read_as(phrase, REAL)

    def _integer(self, phrase: Phrase, term: Term) -> Term:
        """A real term where an integer is needed. It is undefined where it is not whole."""
        self._make_whole(phrase, term)
        reals = sorted(str(name.value) for name in unrounded(term) if name.sort == REAL)
        if not reals:  # such as 2**k, which is whole only for some k
            return make("floor", make("if", whole(term), term, UNDEFINED))
        raise phrase.error(
            f'an integer is needed here: declare integer="{" ".join(reals)}", or bind the index, '
            "as in ForAll(…, (i, 1, n))"
        )

    def _make_whole(self, phrase: Phrase, index: Term) -> None:
        """Bind a name of `index` anew, as an integer, if that is plainly meant.

        It is in a[t + 1], which has no value at any other t. It is not in a[n*p] or a[p + 1/2],
        nor where a definition hides the index, and may give a value at other points too.
        """
        unsorted = self.unsorted_in(index)
        for x, bound in unsorted.items():
            is_shifted = any(
                x not in rest.variables and rest.sort == INTEGER
                for rest in map(normal, (index - x, index + x))
            )
            is_plain = is_a_counter(bound.name) or (is_shifted and bound.name not in phrase.hidden)
            if is_plain or not self.is_wary:
                raise _MustBeInteger(bound)
        if names := " ".join(bound.name for bound in unsorted.values()):
            raise phrase.error(f'give integer="{names}" if that is meant, or write floor(…)')

    def unsorted_in(self, term: Term) -> dict[Term, Variable]:
        """The bound names with no declared sort on which it depends whether `term` is whole."""
        return {
            v.term: v for v in self._unsorted if v.term is not None and v.term in unrounded(term)
        }

    def denial(self, phrase: Phrase) -> Term:
        formula = self.read_as(phrase, BOOLEAN)
        if "limit" in operations(formula):
            self.refuse_if_assumed(phrase.error(DENIED_LIMIT))
        return negate(formula)

    def quoted(self, near: Phrase, term: Term, is_index: bool = False) -> Phrase:
        """A term that is already read, as a phrase."""
        node = ast.copy_location(ast.Name("·"), near.node)
        return near.part(node, is_index).binding({"·": term})

    def bind(
        self, name: Phrase, body: Callable[[dict[str, Any]], Term], sort: str | None = None
    ) -> Term:
        """The function from the variable `name` to what `body` reads with that name bound."""
        if not isinstance(name.node, ast.Name):
            raise name.error("a name is needed here, such as i")
        label = name.node.id
        if self.is_wary and label in self.definitions and not name.within:
            raise name.error(f"{label} is defined, so it cannot be bound: choose another name")
        if sort is not None and (
            other := [
                k for k, names in name.sorts.declared().items() if label in names and k != sort
            ]
        ):
            raise name.error(
                f"{label} is listed under {other[0]}=, but this range is of {sort} values: "
                "give the bound variable another name"
            )
        bound = Variable(label, name.sorts, True, None if sort is None else private(sort))
        unsorted = [bound] * (sort is None and label not in name.sorts)
        before, self._unsorted = self._unsorted, self._unsorted + unsorted
        try:
            value = body({label: bound})
        except _MustBeInteger as needed:
            if needed.args[0] is not bound:
                raise
            self._unsorted = before
            return self._bind_as_index(name, body)
        finally:
            self._unsorted = before
        if unsorted and name.within and label in self.declared:
            raise name.error(f"{label} has a sort outside this definition: give it one here too")
        unused = private(name.sorts.values_of(label))
        return abstract(unused if bound.term is None else bound.term, value, label)

    def _bind_as_index(self, name: Phrase, body: Callable[[dict[str, Any]], Term]) -> Term:
        """Bind a name that is used in an index. One that is also rounded is meant to be real."""
        f, i = self.bind(name, body, INTEGER), private(INTEGER)
        rounded = {normal(part.args[0]) for part in subterms(f(i), True) if part.op == "floor"}
        if not rounded.isdisjoint([i, normal(-i)]):
            raise name.error(
                "this is used both as an index and as a real number: write floor(…) in the index"
            )
        return f

    def read(self, phrase: Phrase, args: Sequence[Phrase] = ()) -> Term:
        """The value of `phrase` applied to `args`."""
        if args or (found := self._read.get(phrase)) is None:
            found = self._with_routes(phrase, args)
        if not args:
            self._read[phrase] = found
        self.routes |= found[1]
        return found[0]

    def _with_routes(self, phrase: Phrase, args: Sequence[Phrase]) -> tuple[Term, set[Route]]:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise StatementError("the statement is too large once its definitions are expanded")
        around, self.routes = self.routes, set()
        # In g(X), X does not come by the route of g.
        applied_to = Passage(object(), "", is_harmless=True)
        args = [
            replace(arg, route=arg.route | {applied_to}) if phrase.route else arg for arg in args
        ]
        try:
            term = self._applied(phrase, args)
        except KernelError:
            raise phrase.error("the sorts of these parts do not fit together") from None
        finally:
            inside, self.routes = self.routes, around
        routes = (r - {applied_to} if applied_to in r else r | phrase.route for r in inside)
        return term, set(routes if outcomes(term) else ())

    def _applied(self, phrase: Phrase, args: Sequence[Phrase]) -> Term:
        """Read a name, an index, a call or a lambda, applied to `args`."""
        match node := phrase.node:
            case ast.Name():
                return self._grammar.name(self, phrase, node.id, args)
            case ast.Subscript():
                more = [phrase.part(index, is_index=True) for index in indices(node)]
                for index in more if self._unsorted else ():  # a definition would take a real
                    self._make_whole(index, self.read(index))
                return self.read(phrase.part(node.value), [*more, *args])
            case ast.Call() if (word := self.word(phrase, node.func)) is not None:
                keywords = {str(k.arg): phrase.part(k.value) for k in node.keywords}
                if len(keywords) < len(node.keywords):
                    raise phrase.error("a keyword is repeated: write given=(p and q)")
                term = word(self, phrase, list(map(phrase.part, node.args)), keywords)
            case ast.Call(keywords=[], args=[_, *_]):
                return self.read(phrase.part(node.func), [*map(phrase.part, node.args), *args])
            case ast.Lambda(ast.arguments([], own, None, [], _, None, [])) if own and (
                len(args) >= len(own)
            ):
                return self._grammar.applied_lambda(
                    self, phrase, node.body, [p.arg for p in own], args
                )
            case _:
                term = self._grammar.operation(self, phrase)
        if args:
            raise phrase.error("this is not a function or a sequence: write a product with *")
        return term

    def word(self, phrase: Phrase, head: ast.expr) -> Word | None:
        """The word that a call of `head` is, unless the name has been given another meaning."""
        if isinstance(head, ast.Attribute):
            return self.words["."]
        if not isinstance(head, ast.Name) or hasattr(head, "symbol"):
            return None
        own = (
            head.id in phrase.names or head.id in self.definitions or head.id in self.sorts.function
        )
        return None if own and not hasattr(head, "builtin") else self.words.get(head.id)

    def event(self, phrase: Phrase) -> Term:
        """A condition that may be random. To have a chance, it must quantify countably."""
        formula = self.read_as(phrase, BOOLEAN)
        stack, seen = [formula], set()
        while stack:
            if (part := stack.pop()) in seen or not outcomes(part):
                continue
            if part.op in ("forall", "exists") and part.args[0].sort.domain != INTEGER:
                raise phrase.error(
                    "an event may quantify only over integers, or it may have no chance: "
                    "write the worst case as a formula"
                )
            seen.add(part)
            stack += part.args
        return formula


@lru_cache(maxsize=1 << 12)
def unrounded(term: Term) -> frozenset[Term]:
    """The variables of `term`, but for those inside a part that is whole anyway, as floor(x) is."""
    if term.sort == INTEGER:
        return frozenset()
    return frozenset().union(*map(unrounded, term.args)) if term.args else term.variables


def _kind(sort: Sort) -> str:
    if isinstance(sort, Function):
        return "a sequence" if sort.domain == INTEGER else "a function"
    return _KINDS.get(sort, f"a {sort}")
