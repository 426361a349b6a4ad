"""The one evaluator outside the kernel: an expression compiled to steps, in any number system.

An expression is a term of the kernel, or a SymPy expression that `evaluation` has translated.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from flint import ctx

from ..kernel.terms import BOOLEAN, INTEGER, REAL, Term, make

Reader = Callable[[Any], Any]  # from a point to a value
Step = tuple[Callable[..., Any], list[int] | None]
_RELATIONS = ("le", "lt", "equal")


@dataclass(frozen=True, eq=False)
class Node:
    """As much of a `Term` as a program reads. Its operation may be one that the kernel lacks."""

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    sort: str = REAL


class Numbers(NamedTuple):
    """A number system. The value of a formula says whether it has the truth value asked for.

    So a formula that is undefined can be neither true nor false, and there is no "not".
    """

    constant: Callable[[Fraction], Any]
    operations: Mapping[str, Callable[..., Any]]  # with "if", "and", "or", "true" and "false"
    # From "le", "lt", "equal" or "iff", the truth asked for, and the sides.
    relation: Callable[[str, bool, Any, Any], Any] | None = None
    has_vectors: bool = False


class Program:
    """Steps that compute each subterm once, from earlier steps or from the point.

    `unknown(term, truth)` says how to get, from the point, a term that `numbers` cannot compute.
    """

    def __init__(self, numbers: Numbers, unknown: Callable[[Any, bool], Reader]) -> None:
        self._numbers, self._unknown = numbers, unknown
        self._steps: list[Step] = []
        self._places: dict[tuple[Term | Node, bool], int] = {}

    def add(self, term: Term | Node, truth: bool = True) -> int:
        """The index of the step that gives `term`, or says whether a formula has this `truth`."""
        if term.op == "not":
            return self.add(term.args[0], not truth)
        if (place := self._places.get((term, truth))) is None:
            self._steps.append(self._step(term, truth))
            place = self._places[term, truth] = len(self._steps) - 1
        return place

    def run(self, point: Any, values: list[Any]) -> list[Any]:
        """`values`, extended by those of the steps that it does not have yet."""
        for function, places in self._steps[len(values) :]:
            if places is None:
                values.append(function(point))
            else:
                values.append(function(*[values[place] for place in places]))
        return values

    def _step(self, term: Term | Node, truth: bool) -> Step:
        """A function and the steps that give its arguments, or a function of the point and None."""
        op, args, numbers = term.op, term.args, self._numbers
        if op == "number":
            return _constant(numbers.constant, term), None
        if op in ("true", "false"):
            return numbers.operations["true" if (op == "true") == truth else "false"], []
        if op in ("and", "or", "implies"):
            truths = [not truth, truth] if op == "implies" else [truth] * len(args)
            join = numbers.operations["and" if (op == "and") == truth else "or"]
            return join, list(map(self.add, args, truths))
        if op == "if" and isinstance(term, Term) and term.sort == BOOLEAN:
            test, then, otherwise = term.args
            cases = make("implies", test, then), make("or", test, otherwise)
            return self._step(make("and", *cases), truth)
        about_vectors = op in ("equal", "if") and args[1].sort not in (REAL, INTEGER, BOOLEAN)
        known = op in _RELATIONS or op in numbers.operations
        if not known or (about_vectors and not numbers.has_vectors):
            return self._unknown(term, truth), None
        if op in _RELATIONS and numbers.relation:
            relation = "iff" if args[0].sort == BOOLEAN else op
            return partial(numbers.relation, relation, truth), list(map(self.add, args))
        return numbers.operations[op], list(map(self.add, args))


@lru_cache(maxsize=1 << 12)
def _constant(convert: Callable[[Fraction], Any], number: Term | Node) -> Reader:
    at_precision = cache(lambda _: convert(number.value))  # a ball depends on Arb's precision
    return lambda _: at_precision(ctx.prec)
