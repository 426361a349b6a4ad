"""The laws of finite products. Each is derived once, by induction, when it is first wanted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import permutations

from ...kernel import logic
from ...kernel.algebra import normal, polynomial
from ...kernel.formulas import ONE, ZERO, all_of, equal, implies, indicator, is_indicator, unequal
from ...kernel.terms import (
    BOOLEAN,
    INTEGER,
    OUTCOME,
    Function,
    Term,
    function,
    make,
    private,
    substitute,
)
from ...kernel.theorem import Theorem
from .. import reals
from ..context import Context, Effort
from ..tactics import conditional, follows, satisfy, stated, subterms
from . import lemmas, ranges
from .shapes import comparisons, gap, is_comparison, product_of, root
from .sites import Range, Site, has_independent_sequence, side_condition, with_instances

SPAN = lemmas.generic(Range("product", (ONE, ONE)))
F, G = lemmas.functions(SPAN, 2)
TEST = lemmas.names("f", 1, Function(INTEGER, BOOLEAN))[0]
(C,) = lemmas.names("c", 1)
(K,) = lemmas.names("c", 1, INTEGER)


def _product(body: Callable[[Term], Term]) -> Term:
    return SPAN.over(function(INTEGER, body, "i"))


def _sum(body: Callable[[Term], Term]) -> Term:
    return make("sum", function(INTEGER, body, "i"), *SPAN.ends)


def _each(holds: Callable[[Term], Term]) -> Term:
    return lemmas.each(SPAN, holds)


def _exp(x: Term) -> Term:
    return make("exp", x)


_ALL = _each(TEST)
_BOTH = _product(lambda i: indicator(TEST(i)))
_COUNT = SPAN.ends[1] - SPAN.ends[0] + 1

# Each law's conclusion, and its hypotheses.
_LAWS: dict[str, Callable[[], Sequence[Term]]] = {
    "positive": lambda: (_product(F) > 0, _each(lambda i: F(i) > 0)),
    "nonnegative": lambda: (_product(F) >= 0, _each(lambda i: F(i) >= 0)),
    "small": lambda: (abs(_product(F)) <= 1, _each(lambda i: abs(F(i)) <= 1)),
    "large": lambda: (_product(F) >= 1, _each(lambda i: F(i) >= 1)),
    "monotone": lambda: (abs(_product(F)) <= _product(G), _each(lambda i: abs(F(i)) <= G(i))),
    "split": lambda: (equal(_product(lambda i: F(i) * G(i)), _product(F) * _product(G)),),
    "inverse": lambda: (equal(_product(lambda i: F(i) ** -1), _product(F) ** -1),),
    "constant": lambda: (equal(_product(lambda _: C), C**_COUNT), _COUNT >= 0),
    "exp": lambda: (equal(_product(lambda i: _exp(F(i))), _exp(_sum(F))),),
    "log": lambda: (
        equal(_product(F), _exp(_sum(lambda i: make("log", F(i))))),
        _each(lambda i: F(i) > 0),
    ),
    "zero": lambda: (implies(all_of(SPAN.contains(K), equal(F(K), 0)), equal(_product(F), 0)),),
    "one": lambda: (equal(_product(F), 1), _each(lambda i: equal(F(i), 1))),
}


def _plain(goal: Term, context: Context) -> Theorem | None:
    empties = [lemmas.empty(t) for t in subterms(goal) if t.op in ("sum", "product")]
    known = with_instances(context, goal).knowing(*empties)
    moved = (equal(K, part.args[1]) for part in subterms(goal) if part.op == "apply")
    same = [conditional(logic.congruence(F(K), F(e.args[1]))) for e in moved if K in goal.variables]
    return follows(goal, [*known.facts, *same]) or reals.prove(goal, known, Effort.THOROUGH)


@cache
def law_of(name: str, search: Callable) -> Theorem | None:
    if name == "indicators":
        return _of_indicators(search)
    goal, *given = _LAWS[name]()
    low, high = SPAN.ends
    return ranges.induct(goal, high, low - 1, Context(search).assuming(*given), _plain)


def _of_indicators(search: Callable) -> Theorem | None:
    """A product of indicators is the indicator that all their conditions hold."""
    f = _BOTH.args[0]
    one, zero = law_of("one", search), law_of("zero", search)
    if not one or not zero:
        return None
    one = lemmas.pointwise(logic.instantiate(one, {F: f}), logic.assume(_ALL))
    some = logic.assume(unequal(_BOTH, 0))
    each = lemmas.surely(_ALL.args[0](K), logic.instantiate(zero, {F: f}), some)
    cases = logic.discharge(_ALL, one), logic.discharge(some.conclusion, logic.generalize(K, each))
    return lemmas.surely(equal(_BOTH, indicator(_ALL)), *cases)


def law(name: str, site: Site, *bodies: Term, constant: Term | None = None) -> Theorem | None:
    """A law for the products of `bodies`, with its side conditions as hypotheses."""
    lemma = law_of(name, site.outside.search)
    fs = list(map(site.function, bodies))
    return lemma and lemmas.at(lemma, site.range, fs, [] if constant is None else [constant])


def split(product: Term, context: Context) -> Theorem | None:
    """One step towards products of single atoms, none of them constant or exponential."""
    site = Site.of(product, context)
    body = site.body(product)
    if not site.varies(body):
        some = side_condition(product.args[2] - product.args[1] + 1 >= 0, context)
        rule = some and law("constant", site, constant=body)
        return rule and some and satisfy(rule, some)
    if len(terms := polynomial(body)) > 1:
        return None
    ((atoms, coefficient),) = terms.items()
    if coefficient != 1 or len(atoms) > 1 or atoms[0][1] > 1:
        fixed = product_of((p for p in atoms if not site.varies(p[0])), coefficient)
        varying = [pair for pair in atoms if site.varies(pair[0])]
        if fixed is not ONE:
            return law("split", site, fixed, product_of(varying))
        (atom, power), *others = varying
        return law("split", site, atom, product_of([(atom, power - 1), *others]))
    if body.op == "exp":
        return law("exp", site, body.args[0])
    if body.op == "pow" and body.args[1] is lemmas.MINUS_ONE:
        return law("inverse", site, body.args[0])
    random = any(name.sort == OUTCOME for name in product.variables)
    if not is_indicator(body) or (random and has_independent_sequence(context)):
        return None
    return law("indicators", site, body.args[0])


def of_events(event: Term, context: Context) -> Theorem | None:
    """The indicator that something holds throughout a range, as a product, which may factorise."""
    if not is_indicator(event) or (each := event.args[0]).op != "forall":
        return None
    i = private(each.args[0].sort.domain)
    if i.sort != INTEGER or (claim := each.args[0](i)).op != "implies":
        return None
    ends = [root(gap(bound), i) for bound in comparisons(claim.args[0])]
    for low, high in permutations([e for e in ends if e is not None and e.sort == INTEGER], 2):
        site = Site(Range("product", (low, high)), context, [], event)
        if normal(site.range.contains(i)) is normal(claim.args[0]):
            found = law("indicators", site, substitute(claim.args[1], {i: site.x}))
            return found and stated(found, equal(event, found.conclusion.args[0]))
    return None


def _shown(name: str, site: Site, formula: Term, *bodies: Term) -> Theorem | None:
    effort = Effort.QUICK if name != "monotone" and site.is_opaque(formula) else Effort.NORMAL
    if site.doubts(formula) or not (each := site.prove(formula, effort)):
        return None
    rule = law(name, site, *bodies)
    return rule and satisfy(rule, each)


def signs(site: Site) -> Iterator[Theorem | None]:
    for product in site.binders:
        f = site.body(product)
        yield _shown("positive", site, f > 0, f) or _shown("nonnegative", site, f >= 0, f)
        yield _shown("small", site, abs(f) <= 1, f) or _shown("large", site, f >= 1, f)
    for f, g in permutations(map(site.body, site.binders[:4]), 2):
        yield _shown("monotone", site, abs(f) <= g, f, g)


def bounds(site: Site) -> Iterator[Theorem | None]:
    """What follows for a product from a fact that bounds each of its terms."""
    said = [fact.conclusion for fact in site.facts if is_comparison(fact.conclusion)]
    for f in map(site.body, site.binders):
        ends = (root(gap(fact), f) for fact in said)
        for g in [end for end in dict.fromkeys(ends) if end not in (None, ZERO, ONE)][:3]:
            assert g is not None
            below = not site.samples.refute(f <= g) and _shown("monotone", site, abs(f) <= g, f, g)
            above = not site.samples.refute(g <= f) and _shown("monotone", site, abs(g) <= f, g, f)
            yield from (below or None, above or None)


def as_exponential(product: Term, context: Context) -> Theorem | None:
    """A product of positive terms is the exponential of the sum of their logarithms."""
    if product.op != "product":
        return None
    site = Site.of(product, context)
    return _shown("log", site, site.body(product) > 0, site.body(product))


def vanishing(product: Term, context: Context) -> Theorem | None:
    """If a product is not 0, then none of its terms is. The premise is left as a hypothesis."""
    site = Site.of(product, context)
    zero = law("zero", site, site.body(product), constant=site.x)
    facts = [zero, logic.assume(unequal(product, ZERO)), logic.assume(site.guard)] if zero else []
    found = zero and follows(unequal(site.body(product), 0), facts)
    return found and site.everywhere(found)
