"""A normal form for totals: each becomes a combination of totals of monomials.

Constants come out, finite sums come out of means and integrals, and short sums are written out.
A monomial is set apart only if its total can be shown to be finite.
"""

from __future__ import annotations

from functools import lru_cache

from ...kernel import logic, totals
from ...kernel.algebra import identity, normal, polynomial
from ...kernel.formulas import ONE, ZERO, equal, indicator, is_indicator, negate
from ...kernel.terms import INTEGER, OUTCOME, Term, make
from ...kernel.theorem import Theorem
from ...kernel.totals import TOTALS
from ..context import Context
from ..tactics import conditional, conjuncts, follows, satisfy, stated, subterms
from . import lemmas, products, ranges
from .finiteness import Finiteness
from .rewriting import again, congruent, rewrite
from .shapes import (
    added,
    collected,
    factors,
    gap,
    has_two_ends,
    is_comparison,
    replaced,
    root,
    unknowns,
    without,
)
from .sites import Site, has_independent_sequence, remembered, side_condition


def expand(term: Term, context: Context) -> Theorem | None:
    """The equation between a normal term and its expansion, unless they are the same."""
    return rewrite(term, context, _step)


def _step(part: Term, context: Context) -> Theorem | None:
    return remembered("expansion", part, context, lambda: _expanded(part, context))


def _expanded(part: Term, context: Context) -> Theorem | None:
    """The equation between one total and its expansion, or None if it is already expanded."""
    if part.op == "dot":
        return _of_vectors(part, context)
    if short := ranges.written_out(part):
        return again(short, context, _step)
    if part.op == "product":
        return again(products.split(part, context), context, _step)
    site = Site.of(part, context)
    body = site.body(part)
    if (plain := _by_indicators(body, site.x)) is not body and (
        same := follows(equal(body, plain))
    ):
        return again(congruent(site, part, same), context, _step)
    if collected(body, site.x) == {body: ONE}:
        return again(_of_monomial(site, part, body), context, _step)
    return again(_by_linearity(site, part, body), context, _step)


def _of_vectors(dot: Term, context: Context) -> Theorem | None:
    total, other = dot.args if dot.args[0].op in TOTALS else dot.args[::-1]
    if total.op == "mean" and any(name.sort == OUTCOME for name in other.variables):
        return None
    if not (found := context.establish(totals.total_of_dots(total, other))):
        return None
    equation = list(conjuncts(found))[-1]
    return again(equation, context.knowing(found), _step)


@lru_cache(maxsize=1 << 12)
def _by_indicators(body: Term, x: Term) -> Term:
    """The same value, with its branches as indicators, none of them squared or negated."""

    def plain(atom: Term, power: int) -> Term:
        if atom.op != "if" or x not in atom.args[0].variables:
            return atom**power
        test, then, otherwise = atom.args
        if test.op == "not":
            test, then, otherwise = negate(test), otherwise, then
        parts = test.args if test.op == "and" and x.sort == INTEGER else [test]
        holds = make("mul", *map(indicator, parts))
        return holds * then**power + (1 - holds) * otherwise**power

    if not any(part.op == "if" for part in subterms(body)):
        return body
    terms = polynomial(body).items()
    return normal(added(make("mul", c, *(plain(*pair) for pair in m)) for m, c in terms))


def _by_linearity(site: Site, total: Term, body: Term) -> Theorem | None:
    """Split a total into those of its monomials. Any not known to be finite stay together."""
    finiteness, parts = Finiteness(site), collected(body, site.x)
    apart = {monomial: c for monomial, c in parts.items() if finiteness.holds(monomial)}
    rest = normal(body - added(c * monomial for monomial, c in apart.items()))
    if rest is not ZERO:
        if not apart:
            return None
        apart[rest] = ONE
    pairs = [(c, normal(site.total(value))) for value, c in apart.items()]
    rule = lemmas.linear([(lemmas.MINUS_ONE, total), *pairs], exact=True)
    found = finiteness.settle(satisfy(rule, site.everywhere(identity(ZERO, ZERO))), body, *apart)
    return found and stated(found, equal(total, added(c * part for c, part in pairs)))


def _of_monomial(site: Site, total: Term, body: Term) -> Theorem | None:
    """Simplify the total of a constant, a power of the index, an indicator or an inner sum."""
    if body is ONE:
        return size(total, site.outside)
    atoms = factors(body)
    if has_two_ends(total) and [atom for atom, _ in atoms] == [site.x] and atoms[0][1] <= 6:
        return ranges.sum_of_powers(site.range, atoms[0][1], site.outside)
    for atom, _ in atoms:
        rest = without(atoms, atom)
        if total.op == "sum" and is_indicator(atom) and (test := atom.args[0]).op == "equal":
            k = root(gap(test), site.x) if is_comparison(test) else None
            if k is not None and k.sort == INTEGER and not site.varies(k):
                found = lemmas.one_term(site.range, site.function(rest), k)[0]
                inside = side_condition(site.range.contains(k), site.outside)
                value = site.function(rest)(k) if inside else found.conclusion.args[1]
                return follows(equal(total, value), [found, *([inside] if inside else [])])
        if (
            total.op == "sum"
            and is_indicator(atom)
            and (cut := ranges.restricted(site, atom, rest))
        ):
            return cut
        if total.op != "sum" and atom.op == "sum" and has_two_ends(atom):
            swapped = Finiteness(site).swapped(rest, atom)
            return swapped and swapped[1]
    if total.op != "mean":
        return None
    if has_independent_sequence(site.outside) and (same := products.of_events(body, site.outside)):
        return congruent(site, total, same)
    return _over_its_values(site, total, body)


def size(ones: Term, context: Context) -> Theorem | None:
    """What the total of 1 is."""
    if any(end.sort == "infinite" for end in ones.args[1:]):
        return None
    equation = list(conjuncts(totals.constant(ones)))[-1]
    value = equation.conclusion.args[1]
    if value.op == "max" and (some := side_condition(value.args[0] >= 0, context)):
        return follows(equal(ones, value.args[0]), [equation, some])
    return equation


@lru_cache(maxsize=1 << 12)
def _lists_values(formula: Term) -> bool:
    if formula.op == "or":
        return all(part.op == "equal" for part in formula.args)
    inside = formula.op in ("forall", "lambda", "implies", "and")
    return inside and any(map(_lists_values, formula.args))


def _over_its_values(site: Site, total: Term, body: Term) -> Theorem | None:
    """The mean of a function of a variable that has a few values, as a sum over those."""
    varying = [unknown for unknown in unknowns(body) if site.varies(unknown)]
    if len(varying) != 1 or not any(map(_lists_values, site.outside.known)):
        return None
    (u,) = varying
    for fact in site.facts:
        cases = fact.conclusion.args if fact.conclusion.op == "or" else ()
        roots = [root(gap(c), u) if c.op == "equal" and is_comparison(c) else None for c in cases]
        values = [value for value in dict.fromkeys(roots) if value is not None]
        if not cases or None in roots or any(map(site.varies, values)):
            continue
        events = [normal(indicator(equal(u, value))) for value in values]
        if body in events:
            return None
        weights = [normal(replaced(body, {u: value})) for value in values]
        same = [conditional(lemmas.leibniz(body, {u: logic.assume(equal(u, v))})) for v in values]
        sums = added(w * event for w, event in zip(weights, events, strict=True))
        apart = [
            f
            for f in site.outside.facts
            if any(v.variables & f.conclusion.variables for v in values)
        ]
        if found := follows(equal(body, sums), [fact, *same, *apart]):
            return congruent(site, total, found)
    return None


def expanded_fact(fact: Theorem, context: Context) -> Theorem:
    """The same fact, with its totals expanded."""
    fact = stated(fact, normal(fact.conclusion))
    equation = expand(fact.conclusion, context)
    return fact if equation is None else lemmas.carried(equation, fact)
