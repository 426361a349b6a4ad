"""Sums, integrals and means, which are all one thing: a total of weights under some measure.

The sort of the bound variable names the measure: counting on the integers, Lebesgue's on the
reals, and probability on outcomes. `finite(f)` says that |f| has a finite total.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .formulas import (
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    all_of,
    between,
    equal,
    exists,
    for_all,
    implies,
    in_range,
    indicator,
    is_endless,
    norm,
    unequal,
)
from .terms import INFINITE, INTEGER, OUTCOME, REAL, VECTOR, Term, fits, function, make, number
from .theorem import Theorem, _derive, require, require_terms

TOTALS = ("sum", "integral", "mean")


def with_body(binder: Term, body: Callable[[Term], Term]) -> Term:
    """The same binder, over the same range, of another function."""
    f, *ends = binder.args
    return make(binder.op, function(f.sort.domain, body, f.hint or "x"), *ends)


def weight(total: Term, x: Term) -> Term:
    """What `x` adds to a total: nothing if it is out of range. An integral may run backwards."""
    require(total.op in TOTALS and fits(total.sort, REAL), "not a sum, integral or mean of numbers")
    value = total.args[0](x)
    if total.op != "integral":
        inside = in_range(total, x)
        return value if inside is TRUE else make("if", inside, value, 0)
    _, low, high = total.args
    bounded = INFINITE not in (low.sort, high.sort)
    backwards = make("if", all_of(high < x, x <= low), -value, 0) if bounded else number(0)
    forwards = all_of(TRUE if low is MINUS_INFINITY else low < x, between(x, MINUS_INFINITY, high))
    return value if forwards is TRUE else make("if", forwards, value, backwards)


def finite(total: Term) -> Term:
    """The total converges absolutely, as a sum with two ends always does."""
    f = total.args[0]
    if total.op == "sum" and not is_endless(total):
        return TRUE
    if total.sort == VECTOR:
        return finite(with_body(total, lambda x: norm(f(x))))
    return make("finite", function(f.sort.domain, lambda x: weight(total, x), f.hint or "x"))


def _pointwise(totals: Sequence[Term], holds: Callable[[Term], Term], but: Sequence[Term]) -> Term:
    require(len({total.op for total in totals}) == 1, "the totals are of different kinds")
    require(not but or totals[0].op == "integral", "only an integral ignores single points")
    f = totals[0].args[0]
    return for_all(
        f.sort.domain,
        lambda x: implies(all_of(*(unequal(x, point) for point in but)), holds(x)),
        f.hint or "x",
    )


def linear(pairs: Sequence[tuple[Term, Term]], but: Sequence[Term] = ()) -> Theorem:
    """If Σ c·weight ≥ 0 at each point, `but` for a few of an integral's, then Σ c·total ≥ 0."""
    pairs = list(pairs)
    totals = [total for _, total in pairs]
    each = _pointwise(
        totals, lambda x: make("add", *(c * weight(t, x) for c, t in pairs)) >= 0, but
    )
    return _derive(make("add", *(c * t for c, t in pairs)) >= 0, [each, *map(finite, totals)])


def dominated(total: Term, pairs: Sequence[tuple[Term, Term]], but: Sequence[Term] = ()) -> Theorem:
    """A total is finite if its weights are at most Σ c·|weight| of totals that are."""
    pairs = list(pairs)
    larger = [other for _, other in pairs]

    def below(x: Term) -> Term:
        return abs(weight(total, x)) <= make("add", 0, *(c * abs(weight(t, x)) for c, t in pairs))

    return _derive(finite(total), [_pointwise([total, *larger], below, but), *map(finite, larger)])


def constant(total: Term) -> Theorem:
    """The total of the constant 1, over the range of `total`, which must have two ends."""
    require(total.op in TOTALS, "not a sum, integral or mean")
    ones = with_body(total, lambda _: number(1))
    if total.op == "mean":
        return _derive(all_of(finite(ones), equal(ones, 1)))
    length = total.args[2] - total.args[1]
    size = make("max", length + 1, 0) if total.op == "sum" else length
    return _derive(all_of(finite(ones), equal(ones, size)))


def negligible(total: Term) -> Theorem:
    """The total of |f| is 0 exactly if the set where f is not 0 has measure 0."""
    require(total.op in TOTALS, "not a sum, integral or mean")
    f = total.args[0]
    sizes = with_body(total, lambda x: abs(f(x)))
    support = with_body(total, lambda x: indicator(unequal(f(x), 0)))
    return _derive(equal(*(all_of(finite(t), equal(t, 0)) for t in (sizes, support))))


def swap(first: Term, second: Term) -> Theorem:
    """Fubini and Tonelli: a total of totals that converges absolutely may be taken in either order.

    `first` and `second` are the two orders. They must give each pair of points the same weight.
    """

    def double_weight(total: Term, x: Term, y: Term) -> Term:
        return weight(with_body(total, lambda outer: weight(total.args[0](outer), y)), x)

    def absolute(inner: Term) -> Term:
        return with_body(inner, lambda y: abs(inner.args[0](y)))

    f, g = first.args[0], second.args[0]
    require(all(h.op == "lambda" for h in (f, g)), "not a total of totals")
    require((f.args[0].op, g.args[0].op) == (second.op, first.op), "not the two orders of a total")
    same = for_all(
        f.value,
        lambda x: for_all(
            g.value,
            lambda y: equal(double_weight(first, x, y), double_weight(second, y, x)),
            g.hint,
        ),
        f.hint,
    )
    rows = for_all(f.value, lambda x: implies(in_range(first, x), finite(f(x))), f.hint)
    overall = finite(with_body(first, lambda x: absolute(f(x))))
    conclusion = all_of(finite(first), finite(second), equal(first, second))
    return _derive(conclusion, [same, rows, overall])


def reindex(first: Term, second: Term, offset: Term, reflect: bool = False) -> Theorem:
    """A sum or an integral is unchanged when its variable x becomes offset ± x."""
    require(first.op != "mean", "outcomes cannot be shifted")

    def same(x: Term) -> Term:
        return equal(weight(first, x), weight(second, offset - x if reflect else offset + x))

    ends = [end for end in first.args[1:] if end.sort != INFINITE and first.op == "integral"]
    hypotheses = [_pointwise([first, second], same, ends), finite(first)]
    return _derive(all_of(finite(second), equal(first, second)), hypotheses)


_FOLDS = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}


def unroll(binder: Term) -> Theorem:
    """The recursion that defines a sum, product, maximum or minimum up to an integer."""
    require(binder.op in _FOLDS, "not a sum, product, maximum or minimum")
    f, low, high = binder.args
    shorter = make(binder.op, f, low, high - 1)
    longer = implies(low < high, equal(binder, make(_FOLDS[binder.op], shorter, f(high))))
    single = implies(equal(low, high), equal(binder, f(low)))
    empty = implies(low > high, equal(binder, int(binder.op == "product")))
    return _derive(all_of(longer, single, empty))


def extremum(binder: Term) -> Theorem:
    """A maximum or a minimum bounds each of its terms, and is one of them if there are any."""
    require(binder.op in ("maximum", "minimum"), "not a maximum or a minimum")
    f, low, high = binder.args

    def bounded(i: Term) -> Term:
        return implies(
            in_range(binder, i), f(i) <= binder if binder.op == "maximum" else binder <= f(i)
        )

    attained = exists(INTEGER, lambda i: all_of(in_range(binder, i), equal(f(i), binder)), f.hint)
    return _derive(all_of(for_all(INTEGER, bounded, f.hint), implies(low <= high, attained)))


def total_of_dots(total: Term, other: Term) -> Theorem:
    """A sum or mean of vectors is the vector whose inner products are the totals of theirs."""
    require(total.op in TOTALS and total.sort == VECTOR, "not a sum or mean of vectors")
    dots = with_body(total, lambda x: make("dot", total.args[0](x), other))
    return _derive(all_of(finite(dots), equal(make("dot", total, other), dots)), [finite(total)])


def density(law: Term, g: Term) -> Theorem:
    """The mean of g(X), for a uniform or a normal X, is the integral of g against its density."""
    require_terms(g)
    require(law.op in ("uniform", "normal"), "not a named law")
    x, a, b = law.args

    def weighted(t: Term) -> Term:
        if law.op == "uniform":
            return g(t) / (b - a)
        return (
            g(t) * make("exp", -((t - a) ** 2) / (2 * b)) * (2 * make("pi") * b) ** (-number(1) / 2)
        )

    ends, proper = ((a, b), a < b) if law.op == "uniform" else ((MINUS_INFINITY, INFINITY), b > 0)
    mean = make("mean", function(OUTCOME, lambda w: g(x(w)), "ω"))
    integral = make("integral", function(REAL, weighted, "t"), *ends)
    same = implies(finite(integral), equal(mean, integral))
    return _derive(all_of(proper, equal(finite(mean), finite(integral)), same), [law])
