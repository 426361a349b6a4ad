"""The value of a SymPy expression, which is translated for `program` to evaluate.

`balls` gives every number that is reported. `floats` is a shortcut for arrays.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq, fmpz_poly
from sympy.core.relational import Relational

from . import balls, floats
from .precision import escalate
from .program import Node, Program, Reader
from .stable import stable

Point = Mapping[sp.Basic, Any]  # to arbs and SymPy numbers

MOST_TERMS = 100_000
# An operation is named as SymPy's class is, in lower case, but for these.
_RENAMED = {"exp1": "e", "eulergamma": "euler", "booleantrue": "true", "booleanfalse": "false"}
_RELATIONS = {"<": "lt", ">": "lt", "<=": "le", ">=": "le", "==": "equal", "!=": "equal"}
_FIRST_FORM_ONLY = (sp.log, sp.harmonic, sp.LambertW, sp.zeta)  # no base, order, branch or shift


@lru_cache(maxsize=1 << 12)
def _translated(expr: Any) -> Node:
    """What has no operation of the number systems becomes a leaf, which holds the expression."""
    if isinstance(expr, sp.UnevaluatedExpr):
        return _translated(expr.args[0])
    if isinstance(expr, sp.Rational | sp.Float):
        return Node("number", value=sp.Rational(expr))
    connective = isinstance(expr, sp.Not | sp.Implies | sp.Equivalent)
    if connective and (plain := expr.to_nnf(simplify=False)) != expr:
        return _translated(plain)
    if isinstance(expr, Relational) and all(isinstance(side, sp.Expr) for side in expr.args):
        sides = tuple(map(_translated, expr.args))[:: -1 if ">" in expr.rel_op else 1]
        node = Node(_RELATIONS[expr.rel_op], sides)
        return Node("not", (node,)) if expr.rel_op == "!=" else node
    name = type(expr).__name__.lower()
    name = _RENAMED.get(name, name)
    known = name in balls.BALLS.operations and (type(expr).__module__ or "").startswith("sympy.")
    if not known or (isinstance(expr, _FIRST_FORM_ONLY) and len(expr.args) > 1):
        return Node("leaf", value=expr)
    return Node(name, tuple(map(_translated, expr.args)))


def in_floats(expr: sp.Expr, arrays: Mapping[sp.Symbol, np.ndarray]) -> floats.Floats:
    """`expr` at each entry of the arrays, where an entry stands for the decimal it prints as."""
    if (program := _for_floats(expr)) is None:
        return floats.given(np.float64("nan"))
    with np.errstate(all="ignore"):
        return program.run(arrays, [])[-1]


@cache
def _for_floats(expr: sp.Expr) -> Program | None:
    """The program of a stable form of `expr`, unless it has a function that is left to Arb."""

    def possible(node: Node) -> bool:
        known = node.op in ("number", *floats.FLOATS.operations)
        return all(map(possible, node.args)) if known else isinstance(node.value, sp.Symbol)

    if not (possible(_translated(expr)) and possible(node := _translated(stable(expr)))):
        return None
    program = Program(floats.FLOATS, lambda x, _: lambda arrays: floats.given(arrays[x.value]))
    program.add(node)
    return program


@lru_cache(maxsize=1 << 10)
def _for_balls(expr: sp.Basic, truth: bool = True) -> Program:
    program = Program(balls.BALLS, _leaf)
    program.add(_translated(expr), truth)
    return program


def _leaf(node: Node, _: bool) -> Reader:
    expr = node.value
    if isinstance(expr, sp.Sum | sp.Product):
        return partial(_series, expr)
    if isinstance(expr, sp.Piecewise):
        return partial(_branch, expr)
    if isinstance(expr, sp.CRootOf) and expr.is_real:
        polynomial = fmpz_poly([int(c) for c in reversed(expr.poly.all_coeffs())])
        # Both libraries list the real roots first, in order.
        return lambda _: polynomial.complex_roots()[expr.index][0].real
    if expr.args and isinstance(expr.args[0], sp.Lambda):  # only substitution evaluates this
        return lambda _: arb.nan()
    return partial(_given, expr)


def _given(expr: sp.Basic, point: Point) -> Any:
    if (value := point.get(expr)) is None:
        raise NotImplementedError(f"cannot enclose {expr}")
    if isinstance(value, sp.Rational):
        return balls.exactly(value)
    return value if isinstance(value, arb) else _value(value, {})


def _value(expr: sp.Basic, point: Point) -> Any:
    """An exact rational, or a ball."""
    return _for_balls(expr).run(point, [])[-1]


def ball(expr: sp.Basic, point: Point | None = None) -> arb:
    """A ball around `expr` at `point`. Raises NotImplementedError for what Arb cannot evaluate."""
    return arb(_value(expr, point or {}))


def truth(statement: sp.Basic, point: Point | None = None) -> bool | None:
    """Whether `statement` holds all over `point`, fails all over it, or (None) neither is known."""
    if _translated(statement).op == "leaf":
        raise NotImplementedError(f"cannot evaluate {statement}")
    asked = (x for x in (True, False) if _for_balls(statement, x).run(point or {}, [])[-1])
    return next(asked, None)


def sign(expr: sp.Basic, point: Point | None = None) -> int | None:
    """−1, 0 or 1, or None if `expr` is undefined or no precision tells it from 0."""

    def decide() -> int | None:
        value = ball(expr, point)
        return (value > 0) - (value < 0) if value != 0 or value == 0 else None

    return escalate(decide, 30)


def _series(expr: sp.Sum | sp.Product, point: Point) -> Any:
    """A finite sum or product, term by term. NaN if its ends are not whole, or too far apart."""
    *inner, (index, first, last) = expr.limits
    term = expr.func(expr.function, *inner) if inner else expr.function
    ends = [balls.rational(_value(end, point)) for end in (first, last)]
    if not all(isinstance(end, fmpq) and end.q == 1 for end in ends):
        return arb.nan()
    start, stop = int(ends[0].p), int(ends[1].p) + 1
    if not 0 <= stop - start <= MOST_TERMS:
        return arb.nan()
    terms = (_value(term, {**point, index: sp.Integer(i)}) for i in range(start, stop))
    return sum(terms, fmpq(0)) if isinstance(expr, sp.Sum) else math.prod(terms, start=fmpq(1))


def _branch(expr: sp.Piecewise, point: Point) -> Any:
    for value, condition in expr.args:
        applies = truth(condition, point)
        if applies is not False:
            return _value(value, point) if applies else arb.nan()
    return arb.nan()
