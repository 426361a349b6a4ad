"""Inequalities that hold among the totals over one range, as facts for the search on real numbers.

Each comes from a guess at a pointwise inequality, which is tried on samples before it is proved.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ...kernel import totals
from ...kernel.algebra import normal
from ...kernel.formulas import ONE, ZERO, all_of, equal, indicator, is_indicator, negate
from ...kernel.terms import Term, make
from ...kernel.theorem import Theorem
from ..context import Effort
from ..tactics import conjuncts, noted, satisfy, subterms
from . import lemmas
from .pointwise import combination, finiteness, strictly, summed
from .samples import COUNT
from .shapes import (
    collected,
    comparisons,
    gap,
    is_comparison,
    quotient,
    replaced,
    root,
    slope,
    unknowns,
)
from .sites import Site, indices

Facts = Iterator[Theorem | None]
MINUS_ONE = lemmas.MINUS_ONE


def lifted(site: Site, *pairs: tuple[Term, Term], effort: Effort = Effort.NORMAL) -> Theorem | None:
    """Σ c·total ≥ 0, if it holds at each point."""
    value = combination(site, pairs)
    if site.doubts(value >= 0) or not (each := site.prove(value >= 0, effort)):
        return None
    return summed(site, pairs, each)


def _cheaply(site: Site, *terms: Term) -> Effort:
    """What samples cannot judge is as likely to be false, so little is spent on it."""
    return Effort.QUICK if any(map(site.is_opaque, terms)) else Effort.NORMAL


def _varying(site: Site, term: Term) -> list[Term]:
    return [unknown for unknown in unknowns(normal(term)) if site.varies(unknown)]


def _pool(site: Site) -> dict[Term, Term]:
    """The totals at hand, by their bodies."""
    ones = [site.range.ones] if site.range.size is not None else []
    return {site.body(total): total for total in (*site.binders, *ones)}


def _hypotheses(site: Site) -> list[Term]:
    """The terms that the facts say are nonnegative at each point."""
    stated = [f.conclusion for f in site.facts if is_comparison(f.conclusion)]
    gaps = [s * gap(c) for c in stated for s in ((1, -1) if c.op == "equal" else (1,))]
    return list(dict.fromkeys(map(normal, gaps)))


def _in_pool(site: Site, value: Term) -> list[tuple[Term, Term]] | None:
    pool, parts = _pool(site), collected(value, site.x)
    present = set(parts) <= set(pool) and set(parts) - {ONE}
    return [(c, pool[monomial]) for monomial, c in parts.items()] if present else None


def signs(site: Site) -> Facts:
    """The sign of each total, and what the hypotheses and their products say of the totals."""
    pool = _pool(site)
    if ONE in pool and site.range.size is not None:
        yield from conjuncts(totals.constant(pool[ONE]))
    for body, total in pool.items():
        effort = _cheaply(site, body)
        for sign in (ONE, MINUS_ONE)[: 1 + (effort > Effort.QUICK)] if body is not ONE else ():
            pair = (sign, total)
            if found := lifted(site, pair, effort=effort):
                yield found
                yield strictly(site, (pair,), effort) if not is_indicator(body) else None
                if ONE in pool:
                    yield lifted(site, (ONE, pool[ONE]), (-sign, total), effort=effort)
    given = _hypotheses(site)[:10]
    events = [body for body in pool if is_indicator(body)][:3]
    for first, second in itertools.combinations(filter(is_indicator, pool), 2):
        if ONE in pool and normal(first.args[0]) is normal(negate(second.args[0])):
            pairs = [(ONE, pool[first]), (ONE, pool[second]), (MINUS_ONE, pool[ONE])]
            each = site.prove(equal(combination(site, pairs), 0), Effort.QUICK)
            yield each and summed(site, tuple(pairs), each, exact=True)
    products = [g * h for g, h in itertools.combinations([*given, *events], 2)]
    for value in dict.fromkeys(map(normal, [*given, *products])):
        if (parts := _in_pool(site, value)) and len(parts) > 1:
            yield lifted(site, *parts)
            yield strictly(site, tuple(parts), Effort.QUICK) if value in given else None


def orders(site: Site) -> Facts:
    """Which totals are at most which others, and that a term is at most its sum."""
    bodies = [pair for pair in _pool(site).items() if pair[0] is not ONE][:7]
    blind = 4
    for (f, first), (g, second) in itertools.permutations(bodies, 2):
        if site.is_opaque(f - g) and (blind := blind - 1) < 0:
            continue
        yield lifted(site, (ONE, first), (MINUS_ONE, second), effort=_cheaply(site, f - g))
    for body, total in bodies if site.range.op == "sum" else ():
        stated = [f for f in reversed(site.outside.known) if f.op not in ("forall", "finite")]
        ends = indices(*site.range.ends)
        points = sorted(indices(*site.others, *stated), key=lambda k: k in ends)[:5]
        hopeful = points and not site.doubts(body >= 0)
        if hopeful and (each := site.prove(body >= 0, _cheaply(site, body))):
            for k in points:
                yield finiteness(site).settle(satisfy(lemmas.term_below(total, k), each), body)


def _edges(site: Site, difference: Term) -> Iterator[dict[Term, Term]]:
    """Values of varying parts at which a term vanishes."""
    for part in (p for p in collected(difference, site.x) if p is not ONE):
        if (value := root(difference, part)) is not None:
            yield {part: value}
            if part.op == "abs":
                yield from _edges(site, normal(part.args[0] - value))
                yield from _edges(site, normal(part.args[0] + value))


def markov(site: Site) -> Facts:
    """A nonnegative function is at least, on an event, what it is at the event's edge."""
    pool = _pool(site)
    for event in filter(is_indicator, pool):
        edges = [e for c in comparisons(event.args[0]) for e in _edges(site, gap(c))]
        for body in (body for body in pool if body is not ONE and not is_indicator(body)):
            levels = dict.fromkeys(normal(replaced(body, edge)) for edge in edges)
            for level in (
                level for level in levels if not site.varies(level) and level is not ZERO
            ):
                if found := lifted(site, (ONE, pool[body]), (-level, pool[event])):
                    yield noted(
                        found, "By Markov's argument, {}.", level * pool[event] <= pool[body]
                    )
                    break


def chebyshev(site: Site, chance: Term) -> tuple[Theorem, Term] | None:
    """For the chance that |u| is at least a: that a²·P ≤ E(u²), and the bound E(u²)/a²."""
    event = site.body(chance)
    if not is_indicator(event) or not is_comparison(event.args[0]):
        return None
    for edge in itertools.islice(_edges(site, gap(event.args[0])), 2):
        ((size, level),) = edge.items()
        if size.op == "abs" and not site.varies(level):
            square = normal(site.total(size.args[0] ** 2))
            found = lifted(site, (ONE, square), (normal(-(level**2)), chance))
            said = "By Chebyshev's argument, {}."
            return found and (noted(found, said, level**2 * chance <= square), square / level**2)
    return None


def _values(site: Site, body: Term) -> list[float | None]:
    return [site.samples.value(body, index) for index in range(COUNT)]


def _is_tight(smaller: Sequence[float], larger: Sequence[float]) -> bool:
    pairs = list(zip(smaller, larger, strict=True))
    touches = any(a > 1e-12 and a > b * (1 - 1e-9) for a, b in pairs)
    return touches and all(a <= b + 1e-9 * (1 + abs(b)) for a, b in pairs)


def holder(site: Site, powers: Sequence[int]) -> Facts:
    """(Σh)^(q+1) ≤ Σf·(Σg)^q, where that holds at each point and is at times an equality.

    With q = 1 it is the Cauchy–Schwarz inequality.
    """
    pool = dict(list(_pool(site).items())[-9:])
    drawn = {body: _values(site, body) for body in pool}
    signless = [b for b in pool if site.is_opaque(b) or all(v is None or v >= 0 for v in drawn[b])]
    for q, (f, g), h in itertools.product(powers, itertools.permutations(signless, 2), pool):
        if h in (f, g) or (q == 1 and hash(f) > hash(g)):
            continue
        rows = [row for row in zip(drawn[f], drawn[g], drawn[h], strict=True) if None not in row]
        try:
            tight = _is_tight([abs(c) ** (q + 1) for *_, c in rows], [a * b**q for a, b, _ in rows])  # type: ignore[arg-type, operator]
        except OverflowError:
            continue
        if tight:
            yield _holder(site, q, f, g, h)


def minkowski(site: Site) -> Facts:
    """For the totals of u², v² and (u + v)², the Cauchy–Schwarz inequality for that of uv."""
    pool = {body: total for body, total in _pool(site).items() if body is not ONE}
    for (f, g), h in itertools.product(itertools.combinations(list(pool)[:6], 2), list(pool)[:6]):
        mixed = normal((h - f - g) / 2)
        if (
            h not in (f, g)
            and mixed not in pool
            and not site.samples.refute(all_of(f >= 0, g >= 0, equal(mixed**2, f * g)))
        ):
            yield _holder(site, 1, f, g, mixed)
            pairs = (
                (ONE, pool[f]),
                (ONE, pool[g]),
                (2 * ONE, site.total(mixed)),
                (MINUS_ONE, pool[h]),
            )
            yield summed(site, pairs, site.everywhere(lemmas.truth()), exact=True)


def _holder(site: Site, q: int, f: Term, g: Term, h: Term) -> Theorem | None:
    rule = lemmas.holder(q, *map(site.total, (f, g, h)))
    each = site.prove(lemmas.holder_premise(q, f, g, h), Effort.NORMAL)
    order = site.outside.prove(lemmas.in_order(site.range))
    found = each and order and finiteness(site).settle(satisfy(rule, each, order), f, g, h)
    name = "the Cauchy–Schwarz" if q == 1 else "Hölder's"
    return found and noted(found, f"By {name} inequality, {{}}.", _bound_in(found.conclusion))


def _bound_in(formula: Term) -> Term:
    return formula.args[-1] if formula.op == "or" else formula


def convexity(site: Site) -> Facts:
    """A convex function lies above its tangent at the mean, and below its chord."""
    pool, size = _pool(site), site.range.size
    if size is None:
        return
    for body in pool:
        varying = _varying(site, body)
        if len(varying) != 1 or body is varying[0] or is_indicator(body) or site.is_opaque(body):
            continue
        (u,), total, ones = varying, pool[body], site.range.ones
        if u not in pool:
            continue
        middle = quotient(pool[u], size)
        lines = [(middle, replaced(slope(body, u), {u: middle}), "its tangent at the mean")]
        ends = [root(g, u) for g in _hypotheses(site)]
        fixed = [end for end in dict.fromkeys(ends) if end is not None and not site.varies(end)]
        for a, b in itertools.combinations(fixed[:3], 2):
            rise = replaced(body, {u: b}) - replaced(body, {u: a})
            lines.append((a, quotient(normal(rise), normal(b - a)), "its chord"))
        for (at, gradient, name), sign in itertools.product(lines, (1, -1)):
            constant = replaced(body, {u: at}) - gradient * at
            pairs = ((ONE, total), (-gradient, pool[u]), (-constant, ones))
            if found := lifted(site, *((normal(sign * c), t) for c, t in pairs)):
                yield noted(found, f"Compare {{}} with {name}.", body)


def _cuts(site: Site) -> list[Term]:
    """The comparisons at which the bodies change their formula."""
    found = []
    for part in (p for body in _pool(site) for p in subterms(body) if site.varies(p)):
        if part.op == "if":
            found += comparisons(part.args[0])
        elif part.op == "abs" or (part.op in ("min", "max") and len(part.args) == 2):
            found.append(normal(part.args[0] >= (0 if part.op == "abs" else part.args[1])))
    return [c for c in dict.fromkeys(found) if site.varies(c)]


def cells(site: Site) -> Iterator[list[Theorem]]:
    """For each cut, the first two moments of the distance to it, on its two sides.

    The totals that this brings in are yet to be expanded.
    """
    for test in _cuts(site)[:3] if site.range.size is not None else ():
        d, facts = gap(test), []
        for sign, side in ((1, indicator(test)), (-1, 1 - indicator(test))):
            away = normal(sign * d * side)
            given = [g for g in _hypotheses(site) if _varying(site, g) == _varying(site, d)]
            values = [side, away, d * d * side, *(g * w for g in given[:3] for w in (side, away))]
            for value in dict.fromkeys(map(normal, values)):
                if finiteness(site).holds(value):
                    facts.append(lifted(site, (ONE, normal(site.total(value)))))
            for f, g in ((normal(side), away), (away, normal(side))):
                facts.append(_vanishing(site, f, g))
            if finiteness(site).holds(d * d * side):
                facts.append(_holder(site, 1, normal(side), normal(d * d * side), away))
        for body in (
            b for b in _pool(site) if b.op in ("abs", "min", "max") and test in _cuts_of(site, b)
        ):
            a, b = body.args if body.op != "abs" else (body.args[0], -body.args[0])
            a, b = (b, a) if body.op == "min" else (a, b)
            value = normal(indicator(test) * a + (1 - indicator(test)) * b)
            pairs = ((ONE, _pool(site)[body]), (MINUS_ONE, normal(site.total(value))))
            each = site.prove(equal(combination(site, pairs), 0), Effort.QUICK)
            facts.append(each and summed(site, pairs, each, exact=True))
        yield [fact for fact in facts if fact]


def _cuts_of(site: Site, body: Term) -> list[Term]:
    return [normal(body.args[0] >= (0 if body.op == "abs" else body.args[-1]))]


def _vanishing(site: Site, f: Term, g: Term) -> Theorem | None:
    premise = all_of(f >= 0, make("implies", equal(f, 0), equal(g, 0)))
    if site.range.op == "integral" or site.samples.refute(premise):
        return None
    each = site.prove(premise, Effort.NORMAL)
    rule = each and satisfy(lemmas.vanishing(site.total(f), site.total(g)), each)
    return rule and finiteness(site).settle(rule, f, g)


def negligible(site: Site) -> Facts:
    """If one total of nonnegative terms is 0, so is any other whose terms vanish with its own."""
    bodies = [body for body in _pool(site) if body is not ONE][:5]
    for f, g in itertools.permutations(bodies, 2):
        if 0 in _values(site, f):
            yield _vanishing(site, f, g)
