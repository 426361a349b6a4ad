"""Terms: immutable sorted trees, with exact rationals and substitution without capture.

Equal terms are one object. A bound variable is a de Bruijn index, so its name does not matter.
Nothing is rewritten on construction, except that a function applied to a value is expanded.
"""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn, TypeAlias
from weakref import WeakValueDictionary


class KernelError(ValueError):
    """A term is ill-formed, or a rule does not apply."""


class Function(NamedTuple):
    """The sort of functions. A sequence has the domain INTEGER, a random variable OUTCOME."""

    domain: Sort
    result: Sort


Sort: TypeAlias = str | Function
Operand: TypeAlias = "Term | int | Fraction"

REAL, INTEGER, BOOLEAN = "real", "integer", "boolean"
OUTCOME, VECTOR, POINT, TUPLE, INFINITE = "outcome", "vector", "point", "tuple", "infinite"


def fits(sort: Sort, wanted: Sort) -> bool:
    """Whether every value of `sort` is one of `wanted`. The integers are among the reals."""
    if isinstance(sort, Function) and isinstance(wanted, Function):
        return sort.domain == wanted.domain and fits(sort.result, wanted.result)
    return sort == wanted or (sort, wanted) == (INTEGER, REAL)


class Term:
    """`op` applied to `args`. `==` is identity; `equal(a, b)` is the equation."""

    __slots__ = ("__weakref__", "args", "digest", "free", "hint", "loose", "op", "sort", "value")
    op: str
    args: tuple[Term, ...]
    value: Any  # a number, a variable's name, a de Bruijn index, or the domain of a lambda
    sort: Any
    free: frozenset[Term]  # the free variables, but for the term itself if it is one
    loose: frozenset[tuple[int, Sort]]  # indices whose lambda lies outside the term
    hint: str  # a name to print for a lambda's variable
    digest: int  # the same in every process, unlike the hash of a string

    def __init__(self) -> None:
        raise KernelError("terms are made by make, number, variable and abstract")

    def __setattr__(self, *_: object) -> NoReturn:
        raise KernelError("terms are immutable")

    def __bool__(self) -> NoReturn:
        raise KernelError("a term has no truth value in Python")

    def __hash__(self) -> int:
        return self.digest

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "variable" and type(self.value) is not str:
            raise KernelError("a private variable would not be fresh in another process")
        return _node, (self.op, self.args, self.value, self.sort, self.hint)

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else self._label

    @property
    def _label(self) -> str:
        return self.op if self.value is None else "#" * (self.op == "bound") + str(self.value)

    @property
    def variables(self) -> frozenset[Term]:
        return frozenset([self]) if self.op == "variable" else self.free

    @property
    def pattern(self) -> tuple[Any, ...]:
        """The operation and its arguments, for a `match` statement."""
        return (self.op, *self.args)

    def __call__(self, *args: Operand) -> Term:
        return make("apply", self, args[0])(*args[1:]) if args else self

    def __add__(self, other: Operand) -> Term:
        return make("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return make("add", other, self)

    def __mul__(self, other: Operand) -> Term:
        return make("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return make("mul", other, self)

    def __neg__(self) -> Term:
        return make("mul", -1, self)

    def __sub__(self, other: Operand) -> Term:
        return self + -other

    def __rsub__(self, other: Operand) -> Term:
        return other + -self

    def __truediv__(self, other: Operand) -> Term:
        return self * make("pow", other, -1)

    def __rtruediv__(self, other: Operand) -> Term:
        return other * self**-1

    def __pow__(self, other: Operand) -> Term:
        return make("pow", self, other)

    def __abs__(self) -> Term:
        return make("abs", self)

    def __le__(self, other: Operand) -> Term:
        return make("le", self, other)

    def __lt__(self, other: Operand) -> Term:
        return make("lt", self, other)

    def __ge__(self, other: Operand) -> Term:
        return make("le", other, self)

    def __gt__(self, other: Operand) -> Term:
        return make("lt", other, self)


SPECIAL = ("exp", "log", "sin", "cos", "atan", "erf", "erfc", "gamma", "loggamma", "harmonic")
# These take a function, and the two ends of its variable's range.
RANGED = ("sum", "product", "maximum", "minimum", "integral", "mutual")

# Each operation's sorts of arguments, and of its result. `...` repeats the sort before it.
_SIGNATURES: dict[str, tuple[tuple[Any, ...], Sort]] = {
    **dict.fromkeys(("add", "mul", "min", "max"), ((REAL, ...), REAL)),
    **dict.fromkeys(("abs", *SPECIAL), ((REAL,), REAL)),
    **dict.fromkeys(("pow", "binomial"), ((REAL, REAL), REAL)),
    **dict.fromkeys(("pi", "euler"), ((), REAL)),
    **dict.fromkeys(("oo", "-oo"), ((), INFINITE)),
    **dict.fromkeys(("true", "false"), ((), BOOLEAN)),
    **dict.fromkeys(("and", "or"), ((BOOLEAN, ...), BOOLEAN)),
    **dict.fromkeys(("le", "lt"), ((REAL, REAL), BOOLEAN)),
    "polygamma": ((INTEGER, REAL), REAL),
    "floor": ((REAL,), INTEGER),
    "not": ((BOOLEAN,), BOOLEAN),
    "implies": ((BOOLEAN, BOOLEAN), BOOLEAN),
    "origin": ((), VECTOR),
    "plus": ((VECTOR, VECTOR), VECTOR),
    "scale": ((REAL, VECTOR), VECTOR),
    "dot": ((VECTOR, VECTOR), REAL),
    "dist": ((POINT, POINT), REAL),
    "uniform": ((Function(OUTCOME, REAL), REAL, REAL), BOOLEAN),
    "normal": ((Function(OUTCOME, REAL), REAL, REAL), BOOLEAN),
}


_OF_LAWS = ("tuple", "independent", "mutual", "same_law", "conditional")


def is_countably_indexed(sort: Sort) -> bool:
    """Only such random values have a law here. That of a function F of a real does not fix F(U)."""
    if not isinstance(sort, Function):
        return True
    return sort.domain == INTEGER and is_countably_indexed(sort.result)


def _values(op: str, sort: Sort) -> Sort:
    """The sort of the random values in an argument of a law."""
    for _ in range({"tuple": 0, "mutual": 2}.get(op, 1)):
        sort = sort.result if isinstance(sort, Function) else sort
    return sort


def _result(op: str, args: Sequence[Term]) -> Sort | None:
    """The sort of `op` on `args`, or None if it does not apply to them."""
    sorts = [arg.sort for arg in args]
    if op in _SIGNATURES:
        wanted, result = _SIGNATURES[op]
        wanted = wanted[:1] * max(len(args), 1) if ... in wanted else wanted
        if len(wanted) != len(args) or not all(map(fits, sorts, wanted)):
            return None
        natural_power = op == "pow" and args[1].op == "number" and args[1].value >= 0
        keeps_integers = natural_power or op in ("add", "mul", "min", "max", "abs")
        return INTEGER if keeps_integers and set(sorts) == {INTEGER} else result
    random = all(isinstance(s, Function) and s.domain == OUTCOME for s in sorts)
    if op in _OF_LAWS and not all(is_countably_indexed(_values(op, sort)) for sort in sorts):
        return None
    match op, *sorts:
        case "equal", str(a), str(b) if a not in (TUPLE, INFINITE) and (fits(a, b) or fits(b, a)):
            return BOOLEAN
        case "if", "boolean", str(a), str(b) if a != INFINITE and (fits(a, b) or fits(b, a)):
            return b if fits(a, b) else a
        case "apply", Function(domain, result), given if fits(given, domain):
            return result
        case "tuple", _, *_ if INFINITE not in sorts:
            return TUPLE
        case (("forall" | "exists"), Function(_, "boolean")):
            return BOOLEAN
        case "mean", Function("outcome", ("real" | "integer" | "vector") as result):
            return VECTOR if result == VECTOR else REAL
        case "finite", Function("outcome" | "integer" | "real", "real" | "integer"):
            return BOOLEAN
        case "limit", Function("integer" | "real", "real" | "integer"):
            return REAL
        case "limit", Function("real", "real" | "integer"), Function("real", "real" | "integer"):
            return REAL  # the limit of the first, which is defined only if the second agrees
        case "tends", Function("integer" | "real", "real" | "integer"), target:
            return BOOLEAN if target in (REAL, INTEGER, INFINITE) else None
        case "conditional", Function("outcome", "real" | "integer"), Function("outcome", _), _:
            return REAL
        case "independent", _, _, *_ if random:
            return BOOLEAN
        case "same_law", _, _ if random:
            return BOOLEAN
        case _, Function(domain, result), _, _ if op in RANGED:
            return _ranged_result(op, domain, result, args[1], args[2])
    return None


def _ranged_result(op: str, domain: Sort, result: Sort, low: Term, high: Term) -> Sort | None:
    index = REAL if op == "integral" else INTEGER
    ends = [end for end, far in ((low, "-oo"), (high, "oo")) if end.op != far]
    if domain != index or not all(fits(end.sort, index) for end in ends):
        return None
    if op == "mutual":
        return BOOLEAN if isinstance(result, Function) and result.domain == OUTCOME else None
    if op != "integral" and len(ends) == 2:
        return result if fits(result, REAL) or (op, result) == ("sum", VECTOR) else None
    return REAL if op in ("sum", "integral") and fits(result, REAL) else None


_interned: WeakValueDictionary[Any, Term] = WeakValueDictionary()


def _node(op: str, args: tuple[Term, ...], value: Any, sort: Sort, hint: str = "") -> Term:
    # A term keeps its arguments alive, so their ids stand for them, and they settle its sort.
    plain = value.as_integer_ratio() if op == "number" else value
    key = (op, value, *map(id, args)) if args else (op, plain, sort)
    if (term := _interned.get(key)) is not None:
        return term
    loose = _union([frozenset([(value, sort)])] if op == "bound" else [a.loose for a in args])
    if op == "lambda":
        if any(index == 0 and used != value for index, used in loose):
            raise KernelError("a bound variable is used with another sort than its own")
        loose = frozenset((index - 1, used) for index, used in loose if index)
    label = value if op == "number" else zlib.crc32(f"{op}{value}".encode())
    term = object.__new__(Term)
    free = _union([arg.variables for arg in args])
    sign = op == "number" and (value < 0) + (value == -2)  # Python gives -1 and -2 one hash
    digest = hash((label, sign, *[a.digest for a in args]))
    contents = args, digest, free, hint, loose, op, sort, value
    for name, content in zip(Term.__slots__[1:], contents, strict=True):
        object.__setattr__(term, name, content)
    return _interned.setdefault(key, term)


def _union(sets: list[frozenset[Any]]) -> frozenset[Any]:
    full = [part for part in sets if part]
    return full[0] if len(full) == 1 else frozenset().union(*full)


def number(value: int | Fraction) -> Term:
    if type(value) not in (int, Fraction):
        raise KernelError(f"{value!r} is not an exact number")
    return _number(value)


@lru_cache(maxsize=1 << 10)
def _number(value: int | Fraction) -> Term:
    return _node("number", (), Fraction(value), INTEGER if value.denominator == 1 else REAL)


def variable(name: str, sort: Sort = REAL) -> Term:
    if type(name) is not str or not _inhabited(sort):
        raise KernelError(f"there is no variable {name!r} of the sort {sort}")
    return _node("variable", (), name, sort)


def _inhabited(sort: Sort) -> bool:
    if isinstance(sort, Function):
        return all(map(_inhabited, sort))
    return sort in (REAL, INTEGER, BOOLEAN, OUTCOME, VECTOR, POINT)


def make(op: str, *operands: Operand) -> Term:
    args = tuple([x if type(x) is Term else number(x) for x in operands])  # type: ignore[arg-type]
    if args and (made := _interned.get((op, None, *map(id, args)))) is not None:
        return made
    if (sort := _result(op, args)) is None:
        raise KernelError(f"{op} does not apply to {', '.join(str(a.sort) for a in args)}")
    if op == "apply" and args[0].op == "lambda":
        return _put(args[0].args[0], args[1])
    return _node(op, args, None, sort)


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other arguments."""
    if term.op == "lambda":
        (body,) = args
        return _lambda(term.value, body, term.hint)
    return term if tuple(args) == term.args else make(term.op, *args)


def _lambda(domain: Sort, body: Term, hint: str) -> Term:
    return _node("lambda", (body,), domain, Function(domain, body.sort), hint)


def _mapped(term: Term, leaf: Callable[[Term, int], Term | None]) -> Term:
    """`term` with each subterm replaced for which `leaf(subterm, lambdas above it)` is not None."""
    done: dict[tuple[int, int], Term] = {}

    def visit(part: Term, depth: int) -> Term:
        if (found := done.get(key := (id(part), depth))) is None:
            if (found := leaf(part, depth)) is None:
                depth += part.op == "lambda"
                found = rebuild(part, [visit(arg, depth) for arg in part.args])
            done[key] = found
        return found

    return visit(term, 0)


def _reindexed(term: Term, change: Callable[[Term, int], Term]) -> Term:
    def leaf(part: Term, depth: int) -> Term | None:
        if not part.loose or all(index < depth for index, _ in part.loose):
            return part
        return change(part, depth) if part.op == "bound" else None

    return _mapped(term, leaf)


@lru_cache(maxsize=1 << 14)
def _put(body: Term, value: Term) -> Term:
    """The body of a lambda, with `value` for its variable."""

    def change(bound: Term, depth: int) -> Term:
        if bound.value > depth:
            return _node("bound", (), bound.value - 1, bound.sort)
        return _reindexed(value, lambda b, _: _node("bound", (), b.value + depth, b.sort))

    return _reindexed(body, change)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """`term` with `values` in place of some variables, or of other subterms."""
    if any(old.loose or new.loose or not fits(new.sort, old.sort) for old, new in values.items()):
        raise KernelError("a value does not have the sort of what it replaces")
    names = frozenset().union(*(old.variables for old in values))
    anywhere = not all(old.variables for old in values)

    def leaf(part: Term, _: int) -> Term | None:
        return values.get(part, None if anywhere or not names.isdisjoint(part.free) else part)

    return _mapped(term, leaf)


def abstract(name: Term, body: Term, hint: str = "") -> Term:
    """The function that takes the variable `name` to `body`."""
    if name.op != "variable" or body.loose:
        raise KernelError("only a variable can be bound, and only in a whole term")

    def leaf(part: Term, depth: int) -> Term | None:
        if part is name:
            return _node("bound", (), depth, name.sort)
        return None if name in part.free else part

    return _lambda(
        name.sort, _mapped(body, leaf), hint or (name.value if type(name.value) is str else "x")
    )


_serial = itertools.count()


def private(sort: Sort) -> Term:
    """A variable that occurs in no other term: `variable` takes only strings as names."""
    return _node("variable", (), next(_serial), sort)


def function(sort: Sort, body: Callable[[Term], Term], hint: str = "x") -> Term:
    name = private(sort)
    return abstract(name, body(name), hint)
