"""SymPy's objects as syntax trees of the language. Nothing is evaluated on the way."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom

from .names import Sorts
from .printing import joined
from .source import MOST_DEPTH, Source, StatementError, UnknownWord, decimal

# A float of more digits than this may be the result of arithmetic, and is known only roughly.
_TYPED_DIGITS = 10
_RELATIONS = {"<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE, "==": ast.Eq, "!=": ast.NotEq}
_CONSTANTS = {sp.pi: "pi", sp.E: "e", sp.oo: "oo", sp.EulerGamma: "EulerGamma"}
_KNOWN = """exp log sin cos tan cot asin acos atan sinh cosh tanh asinh acosh atanh erf erfc gamma
loggamma polygamma harmonic binomial factorial beta log2 log10 log1p expm1 Abs floor ceiling frac
Mod sign Heaviside KroneckerDelta Min Max Implies Not"""
# What each assumption says, in the language. Those not listed follow from these, or are refused.
_MEANINGS = {
    ("positive", True): "x > 0",
    ("negative", True): "x < 0",
    ("nonnegative", True): "x >= 0",
    ("nonpositive", True): "x <= 0",
    ("zero", True): "x == 0",
    ("zero", False): "x != 0",
    ("positive", False): "x <= 0",
    ("negative", False): "x >= 0",
    ("integer", False): "x != floor(x)",
    ("even", True): "x == 2*floor(x/2)",
    ("odd", True): "x == 2*floor(x/2) + 1",
    ("even", False): "x != 2*floor(x/2)",
    ("odd", False): "x != 2*floor(x/2) + 1",
}


def _builtin(name: str) -> ast.expr:
    node = ast.Name(name)
    node.builtin = True  # type: ignore[attr-defined]
    return node


def _call(word: str, *args: ast.expr) -> ast.expr:
    return ast.Call(_builtin(word), list(args), [])


class Translator:
    """Translates the relations of one problem, and remembers their symbols and rough floats."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        # Each rough float's value, and how far off it may be.
        self.rough: dict[str, tuple[Fraction, Fraction]] = {}
        # Each function's count of arguments, and whether they are indices.
        self._shapes: dict[str, tuple[int, bool]] = {}
        self._bound: list[Any] = []
        self._counters: set[str] = set()  # the integers that tend to a limit
        self._tending: set[str] = set()  # and the reals

    def source(self, expr: Any) -> Source:
        return Source(self.tree(expr))

    @property
    def sorts(self) -> Sorts:
        integer = {name for name, s in self.symbols.items() if _assumptions(s).get("integer")}
        if mixed := (
            self._counters & (self.symbols.keys() - integer)
            | self._tending & (integer | self._counters)
        ):
            raise StatementError(
                f"two symbols with different assumptions are both called {min(mixed)}"
            )
        function = {name for name, (_, indexed) in self._shapes.items() if not indexed}
        return Sorts(integer=frozenset(integer | self._counters), function=frozenset(function))

    def hypotheses(self, sorts: Sorts) -> list[Source]:
        """What is assumed of the symbols read so far."""
        return [
            Source(self._of_every_entry(name, meaning, sorts))
            for name, symbol in self.symbols.items()
            for meaning in _meanings(symbol)
        ]

    def _of_every_entry(self, name: str, meaning: str, sorts: Sorts) -> ast.expr:
        """The formula `meaning` in x, said of a symbol, or of each value of a function."""
        count, indexed = self._shapes.get(name, (0, False))
        names = (f"j{n}" for n in itertools.count(1))
        free = (j for j in names if j not in self.symbols and j not in sorts)
        places: list[ast.expr] = [ast.Name(next(free)) for _ in range(count)]
        subject = _applied(_symbol(name), places, indexed) if count else _symbol(name)

        class Put(ast.NodeTransformer):
            def visit_Name(self, node: ast.Name) -> ast.expr:
                return subject if node.id == "x" else _builtin(node.id)

        formula = Put().visit(ast.parse(meaning, mode="eval").body)
        return _call("ForAll", formula, *places) if count else formula

    def _name(self, symbol: Any) -> ast.expr:
        """The name for a symbol. Two different symbols may not share one."""
        name = name_of(symbol)
        if name in self.rough:
            raise StatementError(f"a symbol is named as the float {name} is: choose another name")
        shadows = any(name_of(bound) == name and bound != symbol for bound in self._bound)
        if symbol in self._bound and not shadows:
            return _symbol(name)
        if shadows or self.symbols.setdefault(name, symbol) != symbol:
            raise StatementError(f"two symbols with different assumptions are both called {name}")
        return _symbol(name)

    def tree(self, expr: Any, depth: int = 0) -> ast.expr:
        """The syntax tree of a SymPy object, or UnknownWord if the language lacks a part."""
        if depth > MOST_DEPTH:
            raise StatementError(
                f"the expression is nested too deeply; the limit is {MOST_DEPTH} levels"
            )

        def part(arg: Any) -> ast.expr:
            return self.tree(arg, depth + 1)

        if isinstance(expr, BooleanAtom):
            return ast.Constant(bool(expr))
        if isinstance(expr, sp.Symbol):
            return self._name(expr)
        if isinstance(expr, sp.Float):
            return self._float(expr)
        if isinstance(expr, sp.Rational | sp.Mul) or expr is -sp.oo or _is_reciprocal(expr):
            return _product(expr, part)
        if expr in _CONSTANTS:
            return _builtin(_CONSTANTS[expr])
        if isinstance(expr, sp.Sum | sp.Product | sp.Integral | sp.Limit):
            return self._binder(expr, part)
        if isinstance(expr, AppliedUndef | sp.Indexed):
            indexed = isinstance(expr, sp.Indexed)
            head, args = (expr.base, expr.indices) if indexed else (expr.func, expr.args)
            self._shapes[head.name] = len(args), indexed
            return _applied(self._name(head), list(map(part, args)), indexed)
        if isinstance(expr, sp.Piecewise):
            return _call("Piecewise", *(ast.Tuple([part(v), part(c)]) for v, c in expr.args))
        name = type(expr).__name__
        ours = type(expr).__module__.startswith("sympy.")  # and not a user's class of the same name
        if isinstance(
            expr, sp.Add | sp.Pow | sp.And | sp.Or | sp.Rel | sp.Equivalent | sp.Xor | sp.ITE
        ):
            return _operation(expr, list(map(part, expr.args)))
        if isinstance(expr, sp.conjugate | sp.UnevaluatedExpr) or (
            # SymPy gives re(asin(2)) a real value, which asin(2) does not have.
            isinstance(expr, sp.re)
            and isinstance(expr.args[0], sp.Symbol | sp.Indexed | AppliedUndef)
        ):
            return part(expr.args[0])
        if ours and name in _KNOWN.split() and not (name == "harmonic" and len(expr.args) > 1):
            return _call(name, *map(part, expr.args))
        if expr in (sp.I, sp.nan, sp.zoo):
            raise UnknownWord(f"the prover does not compute with {expr}, which is not real")
        raise UnknownWord(f"the prover does not know {name}, in {expr}")

    def _binder(self, expr: Any, part: Callable[[Any], ast.expr]) -> ast.expr:
        """The tree of a Sum, Product, Integral or Limit."""
        if isinstance(expr, sp.Limit):
            body, index, at, side = expr.args
            if "-" in str(side) and index.is_nonnegative and not at.is_extended_positive:
                raise StatementError(
                    f"{index} is assumed not to be negative, which its range does not ensure: "
                    "use a plain symbol, or write the statement as text"
                )
            near = {sp.oo: (sp.S.One, at), -sp.oo: (at, -sp.S.One)}.get(at, (at, at))
            ranges = [(index, *near)]
        else:
            body, ranges = expr.function, list(expr.limits)
        outer, ends = self._bound, []
        for index, *limits in reversed(ranges):
            if len(limits) != 2:
                raise UnknownWord(f"{expr} needs two ends")
            if not isinstance(index, sp.Symbol):
                raise UnknownWord(f"only a symbol can be bound, and {index} is not one")
            _require_in_range(index, *limits)
            if isinstance(expr, sp.Integral):
                _require_in_range(index, *reversed(limits))
                if index.is_integer:
                    raise StatementError(
                        f"{index} is assumed to be an integer, so SymPy may have rewritten its "
                        "integral: use a plain symbol, or write the statement as text"
                    )
            ends.append(list(map(part, limits)))
            self._bound = [*self._bound, index]
        names, value = [self._name(index) for index, *_ in reversed(ranges)], part(body)
        self._bound = outer
        if isinstance(expr, sp.Limit):
            (self._counters if index.is_integer else self._tending).add(names[0].id)  # type: ignore[attr-defined]
            return _call("Limit", value, names[0], part(at), ast.Constant(str(side)))
        word = next(k.__name__ for k in (sp.Sum, sp.Product, sp.Integral) if isinstance(expr, k))
        for name, limits in reversed(list(zip(names, ends, strict=True))):
            value = _call(word, value, ast.Tuple([name, *limits]))
        return value

    def _float(self, number: sp.Float) -> ast.expr:
        """A short float as its decimal. A long one becomes a name, with its error in `rough`."""
        if is_typed(number):
            written = _shortened(number)
            size: ast.expr = ast.Constant(decimal(written))  # type: ignore[arg-type]
        else:
            # Cancellation leaves the low bits 0, so the lowest set bit shows how much was lost.
            _, mantissa, exponent, _ = number._mpf_
            value = Fraction(int(mantissa)) * Fraction(2) ** exponent
            is_plain = number._prec == 53 and 1e-300 < value < 1e300
            name = repr(float(value)) if is_plain else str(abs(number))
            taken = {*self.symbols, *map(name_of, self._bound)}
            while name in taken or self.rough.get(name, [value])[0] != value:
                name += "′"  # two floats may print alike
            self.rough[name] = value, max(value / 10**9, Fraction(2) ** (exponent + 4))
            size = _symbol(name)
        return ast.UnaryOp(ast.USub(), size) if number < 0 else size


def name_of(symbol: Any) -> str:
    """The name that a symbol is read as."""
    return f"{symbol.name}_{symbol.dummy_index}" if isinstance(symbol, sp.Dummy) else symbol.name


def _shortened(number: sp.Float) -> str:
    written = str(sp.Float(abs(number), _TYPED_DIGITS))
    return repr(float(written)) if 1e-300 < float(written) < 1e300 or not number else written


def is_typed(number: sp.Float) -> bool:
    """Whether a float is a short decimal, as a person types one."""
    again = sp.Float(_shortened(number), precision=number._prec)
    return number._prec >= 53 and again._mpf_ == abs(number)._mpf_ if number else True


def _symbol(name: str) -> ast.expr:
    node = ast.Name(name)
    node.symbol = True  # type: ignore[attr-defined]
    return node


def _applied(head: ast.expr, args: list[ast.expr], indexed: bool) -> ast.expr:
    if indexed:
        return ast.Subscript(head, ast.Tuple(args) if args[1:] else args[0])
    return ast.Call(head, args, [])


def _is_reciprocal(expr: Any) -> bool:
    return isinstance(expr, sp.Pow) and expr.exp is sp.S.NegativeOne


def _product(expr: Any, part: Callable[[Any], ast.expr]) -> ast.expr:
    """A product as it would be written: a sign, a numerator and a denominator."""
    negative = False
    sides: tuple[list[ast.expr], list[ast.expr]] = [], []
    for factor in sp.Mul.make_args(expr):
        if factor.is_Rational:
            negative ^= bool(factor.p < 0)
            for side, size in zip(sides, (abs(factor.p), factor.q), strict=True):
                side += [ast.Constant(int(size))] * (size != 1)
        elif factor is -sp.oo:
            negative = not negative
            sides[0].append(_builtin("oo"))
        elif _is_reciprocal(factor):
            sides[1].append(part(factor.base))
        else:
            sides[0].append(part(factor))
    top = joined(ast.Mult, sides[0] or [ast.Constant(1)])
    size = ast.BinOp(top, ast.Div(), joined(ast.Mult, sides[1])) if sides[1] else top
    return ast.UnaryOp(ast.USub(), size) if negative else size


def _operation(expr: Any, parts: list[ast.expr]) -> ast.expr:
    """A sum, power, relation or connective, from the trees of its arguments."""
    if isinstance(expr, sp.Add):
        total = parts[0]
        for part in parts[1:]:
            minus = part if isinstance(part, ast.UnaryOp) else None
            total = ast.BinOp(total, *((ast.Sub(), minus.operand) if minus else (ast.Add(), part)))  # type: ignore[attr-defined]
        return total
    if isinstance(expr, sp.Pow):
        return _call("sqrt", parts[0]) if expr.exp is sp.S.Half else joined(ast.Pow, parts)
    if isinstance(expr, sp.Rel):
        return ast.Compare(parts[0], [_RELATIONS[expr.rel_op]()], parts[1:])
    if isinstance(expr, sp.ITE):
        return ast.IfExp(*parts)
    if isinstance(expr, sp.Xor):
        odd = parts[0]
        for part in parts[1:]:
            odd = _call("Not", _call("Equivalent", odd, part))
        return odd
    if isinstance(expr, sp.Equivalent):
        parts = [_call("Equivalent", parts[0], other) for other in parts[1:]]
    return (
        ast.BoolOp(ast.Or() if isinstance(expr, sp.Or) else ast.And(), parts)
        if parts[1:]
        else parts[0]
    )


def _assumptions(symbol: Any) -> dict[str, bool]:
    is_function = issubclass(type(symbol), type)
    declared = symbol.default_assumptions if is_function else symbol.assumptions0
    return {name: value for name, value in declared.items() if value is not None}


def _meanings(symbol: Any) -> list[str]:
    """The assumptions on a symbol as formulas about x. One that has no such formula is refused."""
    declared = _assumptions(symbol)
    kept: dict[str, bool] = {"real": True, **({"integer": True} if declared.get("integer") else {})}
    meanings = []
    is_real = declared.get("real", not declared.get("complex"))
    if declared.get("commutative") is False or not is_real:
        raise StatementError(f"{symbol} need not be a real number: use a plain or a real symbol")
    try:
        wanted = sp.Symbol("x", **(declared | {"real": declared.get("real", True)})).assumptions0
    except ValueError:
        wanted = {"real": False}
    for (name, value), meaning in _MEANINGS.items():
        if wanted.get(name) is value and sp.Symbol("x", **kept).assumptions0.get(name) is not value:
            kept[name] = value
            meanings.append(meaning)
    implied = sp.Symbol("x", **kept).assumptions0
    if lost := [name for name, value in wanted.items() if implied.get(name) is not value]:
        name = min(lost, key=lambda name: (name not in ("real", "prime", "rational"), name))
        raise StatementError(
            f"the assumption {name}={wanted[name]} on {symbol} has no meaning here: "
            "use a plain symbol, and put what you need among the hypotheses"
        )
    return meanings


def _require_in_range(index: sp.Symbol, low: Any, high: Any) -> None:
    """SymPy rewrites a term by the assumptions on its index, even where the range breaks them."""
    for meaning in _meanings(index):
        sign = {"x > 0": "positive", "x >= 0": "nonnegative", "x < 0": "negative"}.get(meaning)
        end = high if sign == "negative" else low
        if not (sign and getattr(end, f"is_extended_{sign}")):
            raise StatementError(
                f"the index {index} is assumed to have {meaning.replace('x', index.name)}, which "
                "its range does not ensure: use a plain symbol, or write the statement as text"
            )
