"""Terms of the kernel as syntax trees of the language, and so as text."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from ...kernel.formulas import OMEGA, ONE, is_indicator
from ...kernel.terms import (
    INTEGER,
    OUTCOME,
    REAL,
    Term,
    abstract,
    make,
    number,
    private,
    substitute,
    variable,
)
from ..tactics import subterms
from .source import unparse

_RELATIONS = {"le": (ast.LtE, ast.GtE), "lt": (ast.Lt, ast.Gt), "equal": (ast.Eq, ast.Eq)}
_WORDS = {
    **{op: op.capitalize() for op in ("sum", "product", "integral", "min", "max", "implies")},
    **{op: op.capitalize() for op in ("exists", "independent", "uniform", "normal", "finite")},
    **{"forall": "ForAll", "maximum": "Max", "minimum": "Min", "mutual": "Independent"},
    **{"same_law": "SameLaw", "euler": "EulerGamma", "origin": "0"},
}


def text(term: Term, names: Mapping[Term, str] | None = None) -> str:
    """`term` as a user would write it. `names` gives shorter names to some of its parts."""
    return unparse(tree(term, names))


def tree(term: Term, names: Mapping[Term, str] | None = None) -> ast.expr:
    return _Printer(names or {}).tree(term)


def call(word: str, *args: ast.expr, **keywords: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(word), list(args), [ast.keyword(k, v) for k, v in keywords.items()])


def joined(op: type[ast.operator], parts: list[ast.expr]) -> ast.expr:
    return reduce(lambda left, right: ast.BinOp(left, op(), right), parts)


def _factors(term: Term) -> list[Term]:
    return [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]


def _has_minus(term: Term) -> bool:
    return sum(f.op == "number" and f.value < 0 for f in _factors(term)) % 2 == 1


def varies(mean: Term) -> Term | None:
    """X, if `mean` is Var(X) as the reader writes it."""
    body = mean.args[0](OMEGA)
    if body.op == "pow" and body.args[0].op == "add" and body.args[1] is number(2):
        x = body.args[0].args[0]
        return x if body.args[0] is x - make("mean", abstract(OMEGA, x)) else None
    return None


def _at_a_point(body: Term, x: Term) -> tuple[Term, Term, str] | None:
    """f(x), a and the sign, if `body` is f(a + 1/x) or f(a − 1/x)."""
    stand_in = private(x.sort)
    for part in subterms(body, True) if x.sort == REAL else ():
        if part.op == "add" and x not in (point := part.args[0]).variables:
            for sign, moved in (("+", point + x**-1), ("-", point - x**-1)):
                if part is moved and x not in (f := substitute(body, {part: stand_in})).variables:
                    return substitute(f, {stand_in: x}), point, sign
    return None


class _Printer:
    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names

    def tree(self, term: Term) -> ast.expr:
        op, args = term.op, term.args
        if term in self.names:
            return ast.Name(self.names[term])
        if op in ("mul", "number") or (op == "pow" and args[1].op == "number"):
            negative, size = self._product(term)
            return ast.UnaryOp(ast.USub(), size) if negative else size
        if op in ("true", "false"):
            return ast.Constant(op == "true")
        if not args:
            return ast.Name(str(term.value) if op == "variable" else _WORDS.get(op, op))
        if op in ("limit", "tends"):
            return self._limit(term)
        if op == "lambda" or args[0].op == "lambda":
            return self._binder(term)
        if op in ("add", "plus"):
            return self._sum(term)
        if op == "apply":
            return self._application(term)
        if op == "exp" and args[0] is ONE:
            return ast.Name("e")
        parts = list(map(self.tree, args))
        if op == "dot" and args[0] is args[1]:
            return joined(ast.Pow, [call("norm", parts[0]), ast.Constant(2)])
        if op in _RELATIONS:
            flip = args[0].op == "number" and args[1].op != "number"
            return ast.Compare(parts[flip], [_RELATIONS[op][flip]()], [parts[not flip]])
        if op == "not" and args[0].op == "equal" and isinstance(parts[0], ast.Compare):
            return ast.Compare(parts[0].left, [ast.NotEq()], parts[0].comparators)
        if op == "not":
            return ast.UnaryOp(ast.Not(), parts[0])
        if op in ("and", "or"):
            return (
                ast.BoolOp(ast.And() if op == "and" else ast.Or(), parts) if args[1:] else parts[0]
            )
        if is_indicator(term):
            return call("Indicator", parts[0])
        if op == "if":
            return call(
                "Piecewise", ast.Tuple(parts[1::-1]), ast.Tuple([parts[2], ast.Constant(True)])
            )
        if op in ("pow", "scale"):
            return joined(ast.Pow if op == "pow" else ast.Mult, parts)
        return ast.Tuple(parts) if op == "tuple" else call(_WORDS.get(op, op), *parts)

    def _sum(self, term: Term) -> ast.expr:
        args = list(term.args)
        args.insert(0, args.pop(next((i for i, a in enumerate(args) if not _has_minus(a)), 0)))
        result = self.tree(args[0])
        for arg in args[1:]:
            if arg.op == "scale" and arg.args[0] is number(-1):
                negative, size = True, self.tree(arg.args[1])
            else:
                negative, size = self._product(arg)
            result = ast.BinOp(result, ast.Sub() if negative else ast.Add(), size)
        return result

    def _product(self, term: Term) -> tuple[bool, ast.expr]:
        """Whether a product starts with a minus sign, and the rest of it."""
        coefficient = Fraction(1)
        sides: tuple[list[ast.expr], list[ast.expr]] = [], []
        for factor in _factors(term):
            base, power = factor, Fraction(1)
            while base.op == "pow" and base.args[1].op == "number" and base not in self.names:
                if power.denominator != 1 or (power != 1 and base.args[1].value != -1):
                    break
                base, power = base.args[0], power * base.args[1].value
            if factor.op == "number":
                coefficient *= factor.value
            else:
                sides[power < 0].append(self._power(base, abs(power)))
        for side, size in zip(
            sides, (abs(coefficient.numerator), coefficient.denominator), strict=True
        ):
            side[:0] = [ast.Constant(size)] * (size != 1)
        top = joined(ast.Mult, sides[0] or [ast.Constant(1)])
        return coefficient < 0, ast.BinOp(top, ast.Div(), joined(ast.Mult, sides[1])) if sides[
            1
        ] else top

    def _power(self, base: Term, power: Fraction) -> ast.expr:
        if power == Fraction(1, 2):
            is_norm = base.op == "dot" and base.args[0] is base.args[1]
            return (
                call("norm", self.tree(base.args[0])) if is_norm else call("sqrt", self.tree(base))
            )
        return (
            self.tree(base)
            if power == 1
            else joined(ast.Pow, [self.tree(base), self.tree(number(power))])
        )

    def _application(self, term: Term) -> ast.expr:
        f, x = term.args
        head = self.tree(f)
        if x is OMEGA:
            return head
        if f.sort.domain == INTEGER:
            return ast.Subscript(head, self.tree(x))
        if isinstance(head, ast.Call):
            return ast.Call(head.func, [*head.args, self.tree(x)], [])
        return ast.Call(head, [self.tree(x)], [])

    def _opened(self, f: Term) -> tuple[ast.expr, Term]:
        """A name for the variable of `f`, and its body with that name."""
        if f.sort.domain == OUTCOME and OMEGA not in f.variables:
            return ast.Name("ω"), f(OMEGA)
        name, x = self._fresh(f, f)
        return name, f(x)

    def _fresh(self, f: Term, around: Term) -> tuple[ast.expr, Term]:
        """A variable for `f` that no name `around` it is mistaken for."""
        taken, name = {v.value for v in around.variables} | set(self.names.values()), f.hint or "x"
        while name in taken:
            name += "'"
        return ast.Name(name), variable(name, f.sort.domain)

    def _limit(self, term: Term) -> ast.expr:
        """The kernel has a limit at a as the limits at ∞ of f(a + 1/x) and of f(a − 1/x)."""
        sides = term.args[:1] if term.op == "tends" else term.args
        name, x = self._fresh(sides[0], term)
        found = [place for side in sides if (place := _at_a_point(side(x), x))]
        is_plain = len(sides) == 1 and bool(found) and found[0][0] is x  # as 1 + 1/x is, at ∞
        if len(found) == len(sides) and len({place[:2] for place in found}) == 1 and not is_plain:
            body, point, sign = found[0]
            side = [ast.Constant(sign)] * (len(sides) == 1)
            value = call("Limit", self.tree(body), name, self.tree(point), *side)
        else:
            each = [
                call("Limit", self.tree(f(x)), name, ast.Name("oo")) for f in dict.fromkeys(sides)
            ]
            value = call("CommonValue", *each) if each[1:] else each[0]
        return (
            ast.Compare(value, [ast.Eq()], [self.tree(term.args[1])])
            if term.op == "tends"
            else value
        )

    def _binder(self, term: Term) -> ast.expr:
        op = term.op
        name, body = self._opened(term if op == "lambda" else term.args[0])
        rest = list(map(self.tree, term.args[1:])) if op != "lambda" else []
        if op == "lambda" and term.sort.domain == OUTCOME:
            return self.tree(body)
        if op == "lambda":
            arguments = ast.arguments([], [ast.arg(name.id)], None, [], [], None, [])  # type: ignore[attr-defined]
            return ast.Lambda(arguments, self.tree(body))
        if op == "mean" and is_indicator(body):
            return call("P", self.tree(body.args[0]))
        if op == "mean":
            if (varying := varies(term)) is not None:
                return call("Var", self.tree(varying))
            return call("E", self.tree(body))
        if op == "conditional":
            return call("E", self.tree(body), given=rest[1])
        if op in ("forall", "exists"):
            surely = op == "forall" and term.args[0].sort.domain == OUTCOME
            return self.tree(body) if surely else call(_WORDS[op], self.tree(body), name)
        if op in ("sum", "product", "integral", "maximum", "minimum", "mutual"):
            return call(_WORDS[op], self.tree(body), ast.Tuple([name, *rest]))
        return call(_WORDS.get(op, op), self.tree(body), *rest)
