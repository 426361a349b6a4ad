"""The limit, the expansion and the eventual sign of a term.

A limit comes by continuity where it can, and else from the term's expansion. Scales are compared
by the limit of the difference of their logarithms, down to x, log x, log log x and so on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from ...kernel import facts, limits, logic
from ...kernel.algebra import normal, polynomial, restate
from ...kernel.facts import exp, log
from ...kernel.formulas import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    equal,
    is_indicator,
    negate,
    unequal,
)
from ...kernel.terms import (
    INFINITE,
    REAL,
    Term,
    abstract,
    fits,
    make,
    private,
    rebuild,
    substitute,
)
from ...kernel.theorem import Theorem
from ...time_limits.deadline import check_deadline
from ..context import Context, Effort
from ..tactics import follows, operations, subterms
from .expansion_rules import SMOOTH, Operations, inverted
from .expansions import Expansion, Vanishing
from .steps import Stuck, first, need, plain, show, size
from .tail import backwards, linear_bounds, stated_limits, target

_MOST_DEPTH, _MOST_STEPS = 40, 1000
_CONTINUOUS = ("add", "mul", "pow", "abs", "min", "max", "floor", *SMOOTH)


class Growth(Operations):
    def __init__(self, context: Context, x: Term) -> None:
        super().__init__(context, x)
        self._done: dict[tuple[str, Term], Any] = {}
        self._depth = 0
        self.given = stated_limits(context)

    def _remembered(self, kind: str, term: Term, work: Callable[[Term], Any]) -> Any:
        """`work(term)`, done once. A failure is kept too, and a circular question is stuck."""
        check_deadline()
        if (kind, term) not in self._done:
            if self._depth > _MOST_DEPTH or len(self._done) > _MOST_STEPS:
                raise Stuck
            self._done[kind, term] = Stuck()  # a question that leads back to itself fails
            self._depth += 1
            try:
                self._done[kind, term] = work(term)
            except Stuck as stuck:
                self._done[kind, term] = stuck
            finally:
                self._depth -= 1
        if isinstance(found := self._done[kind, term], Stuck):
            raise Stuck(found.unknown)
        return found

    @cached_property
    def far_out(self) -> Context:
        """The context in which to prove a pointwise theorem."""
        start = self.near(self.growing, ONE * 1000)
        return plain(self.context).knowing(
            restate(start, self.x >= 1000),
            *(f for f in self.facts if "tends" not in operations(f.conclusion)),
        )

    def limit(self, term: Term) -> Theorem:
        return self._remembered("limit", term, self._limit)

    def _limit(self, term: Term) -> Theorem:
        """The limit of `term` as the variable grows, by the first method that applies."""
        if not self.moves(term):
            return self.tidy(self.combined(lambda: term))
        if term is self.x:
            return self.growing
        if size(normal(term)) < size(term):
            return self.transfer(term, self.limit(normal(term)))
        return first(
            lambda: self._stated(term),
            lambda: self._from_the_table(term),
            lambda: self._by_continuity(term),
            lambda: self.settled(self.expand(term)),
            lambda: self._unbounded(term),
            lambda: self._small_times_bounded(term),
        )

    def _stated(self, term: Term) -> Theorem:
        """A limit that the context gives, perhaps along a subsequence."""
        for fact in self.given:
            f = fact.conclusion.args[0]
            for inner in (self.x, *subterms(term)[:-1]):
                if (
                    fits(inner.sort, f.sort.domain)
                    and self.moves(inner)
                    and normal(f(inner)) is normal(term)
                ):
                    if inner is self.x and inner.sort == f.sort.domain:
                        return self.transfer(term, fact)
                    if target(way := self.limit(inner)) is INFINITY:
                        return self.transfer(term, self.composed(fact, way))
        raise Stuck

    def _from_the_table(self, term: Term) -> Theorem:
        """Limits that come down to the kernel's basic ones, of exp, log, erf and atan."""
        if term.op == "exp" and target(inner := self.limit(term.args[0])) is MINUS_INFINITY:
            return self.transfer(term, self.composed(limits.basic("exp"), self.opposite(inner)))
        if (
            term.op in ("erf", "atan")
            and target(inner := self.limit(term.args[0])).sort == INFINITE
        ):
            if target(inner) is INFINITY:
                return self.basic(term.op, term.args[0])
            mirrored = self.combined(
                lambda y: -y, self.composed(limits.basic(term.op), self.opposite(inner))
            )
            odd = logic.instantiate(facts.fact(f"{term.op} is odd"), {facts.x: term.args[0]})
            return self.tidy(self.transfer(term, mirrored, odd))
        if term.op == "log" and self.height(term):
            return self.basic("log", term.args[0])
        parts = polynomial(term)
        moving = {atom for monomial in parts for atom, _ in monomial if self.moves(atom)}
        if len(moving) == 1 and self.height(tower := moving.pop()):
            slope = normal(substitute(normal(term), {tower: ONE}))
            if normal(slope * tower) is normal(term) and tower is not term:
                return self.transfer(term, self._multiple(slope, tower))
        if sorted(parts.values()) != [-1, 1] or any(len(m) != 1 or m[0][1] != 1 for m in parts):
            raise Stuck
        fast, slow = sorted((m[0][0] for m in parts), key=self.height)
        if not self.height(fast) or fast not in subterms(slow) or not self.height(slow):
            raise Stuck
        if parts[((fast, 1),)] < 0:
            return self.transfer(term, self.opposite(self.limit(fast - slow)))
        if (inside := slow.args[0]) is fast:
            return self.transfer(term, self.basic("slow log", fast))
        below = self.use(lambda y: (y > 0, log(y) <= y), inside, given=(self.positive(inside),))
        return self.at_least(term, self.limit(fast - inside), below)

    def _multiple(self, slope: Term, tower: Term) -> Theorem:
        """That a constant multiple of x, or of an iterated logarithm of x, tends to ±∞."""
        sign, positive = self.constants.sign(slope)
        if sign < 0:
            return self.opposite(self.limit(normal(-slope * tower)))
        bound = private(REAL)
        beyond = self.near(self.limit(tower), bound / slope)
        every = self.closed(self.use(_stretched, tower, slope, bound, given=(beyond, positive)))
        return backwards(
            limits.definition(abstract(self.x, slope * tower), INFINITY),
            logic.generalize(bound, every),
        )

    def _by_continuity(self, term: Term) -> Theorem:
        """The limit of a continuous function whose arguments have finite limits."""
        if term.op not in _CONTINUOUS:
            raise Stuck
        moving = list(dict.fromkeys(filter(self.moves, term.args)))
        parts = []
        for arg in moving:
            if self.height(arg) or target(part := self.limit(arg)).sort == INFINITE:
                raise Stuck
            parts.append(part)

        def body(*names: Term) -> Term:
            return rebuild(
                term, [dict(zip(moving, names, strict=True)).get(a, a) for a in term.args]
            )

        return self.tidy(self.combined(body, *parts))

    def settled(self, s: Expansion) -> Theorem:
        """The limit of what has this expansion."""
        if isinstance(s := self.sharpened(s), Vanishing):
            return self.transfer(s.value, self.limit(ZERO), s.proof)
        if target(self.limit(s.h)) is not INFINITY:
            product = self.combined(lambda y, z: y * z, s.proof, self.limit(exp(s.h)))
            return self.tidy(self.transfer(s.value, product, self.use(_restored, s.value, s.h)))
        sign, positive = self.signed(s)
        if sign < 0:
            return self.transfer(
                s.value, self.opposite(self.settled(self.times(self.constant(-ONE), s)))
            )
        nonzero = self.constants.sign(s.c)[1]
        small = self.combined(
            lambda y, z: z / y,
            s.proof,
            self.limit(exp(normal(-s.h))),
            given=(self.use(lambda c: (c > 0, unequal(c, 0)), s.c, given=(nonzero,)),),
        )
        small = self.tidy(self.transfer(s.value**-1, small, self.use(inverted, s.value, s.h)))
        rule = logic.conjunct(limits.infinite(abstract(self.x, s.value)), 1)
        return backwards(rule, logic.conjoin(small, self.closed(positive)))

    def _unbounded(self, term: Term) -> Theorem:
        for sign, bound, proof in self.bounds(term):
            with suppress(Stuck):
                if target(limit := self.limit(-sign * bound)) is INFINITY:
                    grows = self.at_least(-sign * term, limit, proof)
                    return self.transfer(term, grows if sign < 0 else self.opposite(grows))
        raise Stuck

    def _small_times_bounded(self, term: Term) -> Theorem:
        """A product tends to 0 if one factor is bounded and the rest tends to 0."""
        for index, factor in enumerate(term.args if term.op == "mul" else ()):
            fixed = [bound for bound in self.bounds(factor) if not self.moves(bound[1])]
            if {sign for sign, _, _ in fixed} == {-1, 1}:
                most = make("add", *(abs(bound) for _, bound, _ in fixed))
                within = need(follows(abs(factor) <= most, [proof for *_, proof in fixed]))
                rest = make("mul", *term.args[:index], *term.args[index + 1 :])
                if target(small := self.limit(rest)) is ZERO:
                    larger = self.convergent(
                        self.combined(lambda y, most=most: most * abs(y), small)
                    )
                    law = self.use(_bounded_factor, factor, most, rest, given=(within,))
                    return self.transfer(
                        term, self.settled(self.dominated(factor * rest, larger, law))
                    )
        raise Stuck

    def expand(self, term: Term) -> Expansion:
        return self._remembered("expansion", term, self._expand)

    def _expand(self, term: Term) -> Expansion:
        """The asymptotic expansion of `term`, by the first method that applies."""
        if not self.moves(term):
            return self.constant(term)
        if self.height(term):
            same = self.use(_as_a_scale, term, ONE, given=(self.positive(term),))
            return self.renamed(self.single(ONE, log(term)), term, same)
        if size(normal(term)) < size(term):
            return self.renamed(self.expand(normal(term)), term)
        return first(
            lambda: self.by_operation(term),
            lambda: self._opaque(self._stated(term)),
            lambda: self._opaque(self._by_continuity(term)),
            lambda: self._between_bounds(term),
        )

    def _opaque(self, limit: Theorem) -> Expansion:
        if target(limit).sort == INFINITE:
            raise Stuck
        return self.convergent(limit)

    def bounds(self, term: Term) -> Iterator[tuple[int, Term, Theorem]]:
        """Lower (−1) and upper (+1) bounds, each with a pointwise theorem that implies it."""
        if term.op in ("sin", "cos", "floor") or is_indicator(term):
            low, high = (term.args[0] - 1, term.args[0]) if term.op == "floor" else (-ONE, ONE)
            yield -1, low, show(low <= term, Context(self.context.search))
            yield 1, high, show(term <= high, Context(self.context.search))
        for fact in self.facts:
            for sign, bound in linear_bounds(term, fact.conclusion, self.x):
                yield sign, bound, fact
        if term.op not in _CONTINUOUS and (found := self.far_out.prove(term >= 0, Effort.QUICK)):
            yield -1, ZERO, found

    def _between_bounds(self, term: Term) -> Expansion:
        """An expansion of `term` as its lower bound, plus an error within the gap to its upper."""
        bounds = list(self.bounds(term))
        pairs = [(low, high) for low in bounds if low[0] < 0 for high in bounds if high[0] > 0]

        def between(low: Any, high: Any, tight: bool) -> Expansion:
            width = normal(high[1] - low[1])
            if tight and target(self.limit(width)) is not ZERO:
                raise Stuck
            proof = need(follows(abs(term - low[1]) <= width, [low[2], high[2]]))
            excess = self.dominated(term - low[1], self.expand(width), proof)
            return self.renamed(self.add(self.expand(low[1]), excess), term)

        return first(*(partial(between, *pair, tight) for tight in (True, False) for pair in pairs))

    def positive(self, term: Term) -> Theorem:
        if self.height(term):
            return self._remembered("positive", term, self._beyond_one)
        if not self.moves(term):
            return self.constants.prove(term > 0) or need(None)
        sign, proof = self._remembered("sign", term, lambda t: self.signed(self.expand(t)))
        return restate(proof, term > 0) if sign > 0 else need(None)

    def _beyond_one(self, term: Term) -> Theorem:
        return self.use(lambda y: (y >= 1, y > 0), term, given=(self.near(self.limit(term), ONE),))

    def holds(self, formula: Term) -> Theorem:
        """The pointwise theorem of a formula that is true for all large x."""
        return self._remembered("holds", formula, self._holds)

    def _holds(self, formula: Term) -> Theorem:
        """That `formula` holds for all large values of the variable."""
        if formula.op == "and":
            return logic.conjoin(*map(self.holds, formula.args))
        if normal(formula) is FALSE:
            raise Stuck
        if not self.moves(formula):
            if (found := self.constants.prove(formula) or self.context.prove(formula)) is None:
                raise Stuck(None if self.constants.prove(negate(formula)) else formula)
            return found
        return self.far_out.prove(formula, Effort.QUICK) or first(
            lambda: self._by_sign(formula),
            lambda: show(formula, self.context.knowing(*self.far_out.facts)),
        )

    def _by_sign(self, formula: Term) -> Theorem:
        """That a relation holds in the end, from the leading term of its two sides' difference."""

        def through(part: Term) -> Theorem:
            return need(follows(formula, [self.holds(part)]))

        match formula.pattern:
            case "or", *parts:
                return first(*(partial(through, part) for part in parts))
            case "implies", premise, conclusion:
                return first(partial(through, conclusion), partial(through, negate(premise)))
            case "not", inner if inner.op in ("and", "or"):
                return through(make("or" if inner.op == "and" else "and", *map(negate, inner.args)))
        relation = formula.args[0] if formula.op == "not" else formula
        if (
            relation.op not in ("le", "lt", "equal")
            or not fits(relation.args[0].sort, REAL)
            or not self.moves(formula)
        ):
            raise Stuck
        gap = relation.args[1] - relation.args[0]
        _, proof = self._remembered("sign", gap, lambda t: self.signed(self.expand(t)))
        return need(follows(formula, [proof]))


def _stretched(y: Term, c: Term, bound: Term) -> tuple[Term, ...]:
    return y >= bound / c, c > 0, 1 * (c * y) >= bound


def _bounded_factor(a: Term, most: Term, b: Term) -> tuple[Term, ...]:
    return abs(a) <= most, abs(a * b) <= most * abs(b)


def _restored(a: Term, h: Term) -> tuple[Term, ...]:
    return (equal(a, a * exp(-h) * exp(h)),)


def _as_a_scale(y: Term, c: Term) -> tuple[Term, ...]:
    return y > 0, equal(c * y, c * exp(log(y)))
