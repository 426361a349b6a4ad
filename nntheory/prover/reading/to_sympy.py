"""Terms as SymPy's objects, for a witness's values and for judging measurements."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy as sp

from ...kernel.formulas import is_endless
from ...kernel.terms import BOOLEAN, Term, variable
from .printing import text

_CONSTANTS = {"pi": sp.pi, "euler": sp.EulerGamma, "true": sp.true, "false": sp.false}
_OPERATIONS = {
    **{op: getattr(sp, op.capitalize()) for op in ("add", "mul", "pow", "abs", "min", "max")},
    **{op: getattr(sp, op.capitalize()) for op in ("and", "or", "not", "implies")},
    **{op: getattr(sp, op) for op in ("exp", "log", "sin", "cos", "atan", "erf", "erfc", "floor")},
    **{op: getattr(sp, op) for op in ("gamma", "loggamma", "polygamma", "harmonic", "binomial")},
}
_RELATIONS = {"le": sp.Le, "lt": sp.Lt, "equal": sp.Eq}


class Opaque(sp.Symbol):
    """Stands for a term or a formula that is more than arithmetic, such as a mean."""


def to_sympy(term: Term, symbols: Mapping[Term, Any] | None = None) -> Any:
    """`term`, with `symbols` in place of some of its parts."""
    symbols = symbols or {}
    op = term.op
    if term in symbols:
        return symbols[term]
    if op == "number":
        return sp.Rational(term.value.numerator, term.value.denominator)
    if op == "variable":
        return sp.Symbol(term.value)
    if op in ("sum", "product") and not is_endless(term):
        f, *ends = term.args
        index = variable(f"{f.hint}_{hash(term) % 10**6}", f.sort.domain)
        body = to_sympy(f(index), symbols)
        if not body.has(Opaque):
            limits = (to_sympy(part, symbols) for part in (index, *ends))
            return getattr(sp, op.capitalize())(body, tuple(limits))
    if op not in (*_CONSTANTS, *_OPERATIONS, *_RELATIONS, "if", "root"):
        return Opaque(text(term))
    args = [to_sympy(arg, symbols) for arg in term.args]
    if op == "if":
        return sp.Piecewise((args[1], args[0]), (args[2], True))
    if op == "equal" and term.args[0].sort == BOOLEAN:
        return sp.Equivalent(*args)
    if op in _RELATIONS:
        turned = op != "equal" and term.args[0].op == "number"
        relation = _RELATIONS[op](*args, evaluate=False)
        return relation.reversed if turned else relation
    return _CONSTANTS[op] if op in _CONSTANTS else _OPERATIONS[op](*args)
