"""The words of the language that are written as calls: the functions, and the table of all."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from ...kernel.formulas import (
    TRUE,
    equal,
    indicator,
    norm,
)
from ...kernel.terms import (
    BOOLEAN,
    INTEGER,
    POINT,
    SPECIAL,
    VECTOR,
    Term,
    make,
)
from .averaging import FRESH, captured
from .binders import binder, extreme, limit_of
from .chance import LAWS, covariance, expectation, fresh, independent, law, probability, variance
from .infinity import UNDEFINED
from .names import CONSTANTS, Phrase, Sorts
from .reader import Reader, Word
from .source import Source

_HALF = Fraction(1, 2)
exp, log, gamma, atan, floor = (
    partial(make, op) for op in ("exp", "log", "gamma", "atan", "floor")
)


def _asin(x: Term) -> Term:
    return 2 * atan(x / (1 + (1 - x**2) ** _HALF))


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{op: partial(lambda op, x: make(op, x), op) for op in (*SPECIAL, "abs", "floor")},
    "binomial": lambda n, k: make("binomial", n, k),
    "polygamma": lambda order, x: make("polygamma", order, x),
    "digamma": lambda x: make("polygamma", 0, x),
    "log": lambda x, base=None: log(x) if base is None else log(x) / log(base),
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "log1p": lambda x: log(1 + x),
    "expm1": lambda x: exp(x) - 1,
    "sqrt": lambda x: x**_HALF,
    "ceiling": lambda x: -floor(-x),
    "frac": lambda x: x - floor(x),
    "Mod": lambda x, y: x - y * floor(x / y),
    "factorial": lambda n: gamma(n + 1),
    "beta": lambda x, y: gamma(x) * gamma(y) / gamma(x + y),
    "cosh": lambda x: (exp(x) + exp(-x)) * _HALF,
    "sinh": lambda x: (exp(x) - exp(-x)) * _HALF,
    "tanh": lambda x: 1 - 2 / (exp(2 * x) + 1),
    "atanh": lambda x: (log(1 + x) - log(1 - x)) * _HALF,
    "asinh": lambda x: log(x + (x**2 + 1) ** _HALF),
    "acosh": lambda x: log(x + (x**2 - 1) ** _HALF),
    "tan": lambda x: make("sin", x) / make("cos", x),
    "cot": lambda x: make("cos", x) / make("sin", x),
    "asin": _asin,
    "acos": lambda x: CONSTANTS["pi"] * _HALF - _asin(x),
    "sign": lambda x: make("if", x > 0, 1, make("if", x < 0, -1, 0)),
    "Heaviside": lambda x, at_zero=_HALF: make("if", x > 0, 1, make("if", x < 0, 0, at_zero)),
    "KroneckerDelta": lambda x, y: indicator(equal(x, y)),
}
WORDS: dict[str, Word] = {}
# A law, or a statement of independence, takes in all outcomes as a mean does.
_AVERAGING = frozenset(["E", "P", "Var", "Cov", "Independent", "IID", *LAWS])


def _word(name: str, usage: str, read: Callable[..., Term]) -> None:
    """Add a word. `read` takes the reader, the whole phrase, and a phrase for each argument."""
    signature = inspect.signature(read)

    def word(
        reader: Reader, whole: Phrase, args: list[Phrase], keywords: dict[str, Phrase]
    ) -> Term:
        try:
            signature.bind(reader, whole, *args, **keywords)
        except TypeError:
            raise whole.error(f"write {name}({usage})") from None
        term = read(reader, whole, *args, **keywords)
        if name in _AVERAGING:
            if parameters := captured(reader.routes):
                raise whole.error(
                    f"{parameters[0]} is given a random value, which a mean here would average "
                    "over too: list it under random= if that is meant, or hold it still by "
                    "writing Fresh(…) around the other random terms"
                )
            reader.routes = {route for route in reader.routes if FRESH not in route}
        return term

    WORDS[name] = word


def _function(name: str, reader: Reader, whole: Phrase, /, *args: Phrase) -> Term:
    signature = inspect.signature(_FUNCTIONS[name])
    try:
        signature.bind(*args)
    except TypeError:
        raise whole.error(f"write {name}({', '.join(signature.parameters)})") from None
    return _FUNCTIONS[name](*map(reader.number, args))


def _piecewise(reader: Reader, whole: Phrase, first: Phrase, /, *more: Phrase) -> Term:
    """The value of the first branch whose condition holds, and undefined if none does."""
    branches = []
    for pair in (first, *more):
        if not (isinstance(pair.node, ast.Tuple) and len(pair.node.elts) == 2):
            raise pair.error("write each branch as (value, condition)")
        value, condition = map(pair.part, pair.node.elts)
        branches.append((reader.event(condition), reader.read(value)))
    result = make("floor", UNDEFINED) if all(v.sort == INTEGER for _, v in branches) else UNDEFINED
    for test, then in reversed(branches):
        result = then if test is TRUE else make("if", test, then, result)
    return result


def _dist(reader: Reader, _: Phrase, x: Phrase, y: Phrase, /) -> Term:
    sorts = {reader.read(x).sort, reader.read(y).sort}
    if VECTOR in sorts:
        u, v = reader.read_as(x, VECTOR), reader.read_as(y, VECTOR)
        return norm(make("plus", u, make("scale", -1, v)))
    return make("dist", reader.read_as(x, POINT), reader.read_as(y, POINT))


def _formula(
    reader: Reader, whole: Phrase, args: list[Phrase], keywords: dict[str, Phrase]
) -> Term:
    """One of the package's formulas, such as cover_hart.upper(bayes_error=r, classes=2)."""
    from .formulas import formula_at  # SymPy is loaded only for a statement that needs it

    head = whole.node.func  # type: ignore[attr-defined]
    try:
        tree, symbols = formula_at(head)
    except KeyError:
        raise whole.part(head).error(
            "there is no such formula: write, for instance, cover_hart.upper"
        ) from None
    if args or keywords.keys() != symbols.keys():
        raise whole.error(f"write {ast.unparse(head)}({', '.join(f'{n}=…' for n in symbols)})")
    names = {symbol: keywords[name] for name, symbol in symbols.items()}
    return reader.read(Phrase(tree, Source(tree), Sorts(), names))


for _name in _FUNCTIONS:
    _word(_name, "…", partial(_function, _name))
for _name, _usage in LAWS.items():
    _word(_name, _usage, partial(law, _name, _usage.count(",")))
for _name in ("Sum", "Product", "ForAll", "Exists"):
    _word(_name, "…, (i, 1, n)", partial(binder, _name.lower()))
for _name in ("Min", "Max"):
    _word(_name, f"x, y) or {_name}(a[i], (i, 1, n)", partial(extreme, _name.lower()))
_word("Integral", "f, (t, a, b)", partial(binder, "integral"))
_word("Limit", "f, x, a", limit_of)
_word("Piecewise", "(value, condition), …", _piecewise)
_word("Indicator", "condition", lambda r, _, p, /: indicator(r.event(p)))
_word("Not", "p", lambda r, _, p, /: r.denial(p))
_word(
    "Implies",
    "p, q",
    lambda r, _, p, q, /: make("implies", r.read_as(p, BOOLEAN), r.read_as(q, BOOLEAN)),
)
_word(
    "Equivalent", "p, q", lambda r, _, p, q, /: equal(r.read_as(p, BOOLEAN), r.read_as(q, BOOLEAN))
)
_word("dot", "u, v", lambda r, _, u, v, /: make("dot", r.read_as(u, VECTOR), r.read_as(v, VECTOR)))
_word("norm", "v", lambda r, _, v, /: norm(r.read_as(v, VECTOR)))
_word("dist", "x, y", _dist)
_word("E", "X) or E(Y, given=X", expectation)
_word("P", "X > 0", probability)
_word("Var", "X", variance)
_word("Cov", "X, Y", covariance)
_word("Fresh", "X", fresh)
_word("Independent", "X, Y, …", partial(independent, False))
_word("IID", "X", partial(independent, True))
WORDS["."] = _formula
WORDS |= {
    synonym: WORDS[name]
    for synonym, name in (
        ("Abs", "abs"),
        ("ln", "log"),
        ("ceil", "ceiling"),
        ("min", "Min"),
        ("max", "Max"),
    )
}
