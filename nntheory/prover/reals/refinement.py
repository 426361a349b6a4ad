"""z3, told the facts about transcendental terms as it turns out to need them.

z3 guesses values at which the goal fails; the facts which those values break are added; and so
on, until there is no guess, or one is a true counterexample, or the facts run out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import Any

import z3
from flint import ctx, fmpq

from ...kernel import logic
from ...kernel.algebra import normal, restate
from ...kernel.arithmetic import ENGINES, Guess, decide
from ...kernel.enclosures import Enclosure, Value
from ...kernel.facts import log
from ...kernel.terms import INTEGER, KernelError, Term
from ...kernel.theorem import Theorem
from ...time_limits.deadline import check_deadline
from ..tactics import conditions, cut
from . import lemmas
from .forms import gap, is_known, is_transcendental, linear_in, transcendentals, unknowns
from .given import Given

_STEPS = 20_000  # z3's own count of work, for an effort of 1
_MOST_TERMS, _MOST_NEW = 40, 20


class _Guessed(Enclosure):
    """z3's values, and true ones for the transcendental terms that it has not been told of."""

    def compute(self, term: Term) -> Value:
        if (is_transcendental(term) or not is_known(term)) and normal(term) in self.known:
            return self.known[normal(term)]
        if is_known(term):
            return super().compute(term)
        return fmpq(0) if normal(term) is term else self.value(normal(term))

    def decide(self, formula: Term) -> bool | None:
        return super().decide(formula) if is_known(formula) else self.known.get(normal(formula))

    def roughly(self, term: Term) -> float:
        low, high = self.range(term)
        return (float(low) + float(high)) / 2


def _number(value: Any) -> fmpq | bool:
    if z3.is_bool(value):
        return bool(z3.is_true(value))
    return fmpq((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())


@lru_cache(maxsize=1 << 12)
def refined(
    given: Given, claim: Term, effort: int, rounds: int, constants: bool = True
) -> Theorem | bool:
    """A proof; or True if the claim is found to be false; or else False.

    Without `constants`, no rational bounds on terms such as log 2 are used.
    """
    with ctx.workprec(128):
        return _Refinement(given, claim, effort, constants).run(rounds)


class _Refinement:
    def __init__(self, given: Given, claim: Term, effort: int, constants: bool) -> None:
        self.given, self.claim, self.effort, self.constants = given, claim, effort, constants
        self.asserted: dict[Theorem, Theorem] = {}
        self.integers = False
        self.terms = _terms_of([claim, *given.known, *_logs_of_equations(given)])
        many = len({x for formula in (claim, *given.known) for x in unknowns(formula)}) > 8
        self.engines = list(ENGINES if many else reversed(ENGINES))

    def run(self, rounds: int) -> Theorem | bool:
        """A theorem, True if a counterexample turned up, or False if the rounds settle nothing."""
        self._add(lemmas.positivity(self.terms))
        for count in range(rounds):
            answer = self._answer()
            if isinstance(answer, Theorem):
                return answer
            if answer is None:
                break
            values = {t: _number(v) for t, v in answer.values.items() if v is not None}
            if self._is_counterexample(values):
                return True
            if count + 1 < rounds and not self._refine(_Guessed(values), bits=3 + count):
                return False
        if rounds <= 4 or not self.terms:
            return False
        # z3's linearising engine is poor at guesses, but is not put off by needless facts.
        self._add(chain(self._identities, lemmas.signs(self._all), lemmas.tangents(self.terms)))
        answer = self._ask("smt", _STEPS * max(self.effort, 2))
        return answer if isinstance(answer, Theorem) else False

    def _answer(self) -> Theorem | Guess | None:
        for steps in sorted({_STEPS, _STEPS * self.effort}):
            for engine in list(self.engines):
                if (answer := self._ask(engine, steps)) is not None:
                    self.engines.sort(key=lambda name: name != engine)
                    return answer
        return None

    def _ask(self, engine: str, steps: int) -> Theorem | Guess | None:
        check_deadline()
        known = [*self.given.facts, *self.asserted.values()]
        ask = partial(decide, self.claim, engine=engine, steps=steps, integers=self.integers)
        answer = ask(known)
        if isinstance(answer, Theorem) and answer.numerical:  # Arb's bounds may be needless
            exact = ask([fact for fact in known if not fact.numerical])
            return exact if isinstance(exact, Theorem) else answer
        return answer

    def _is_counterexample(self, values: dict[Term, Any]) -> bool:
        point = {x: value for x, value in values.items() if not is_known(x)}
        if any(x.sort == INTEGER and value.q != 1 for x, value in point.items()):
            return False
        at = _Guessed(point)
        return at.truth(self.claim) is False and all(map(at.truth, self.given.known))

    def _refine(self, guess: _Guessed, bits: int) -> bool:
        """Add the simplest kind of fact that `guess` breaks. False if it breaks none."""
        whole = [value for t, value in guess.known.items() if t.sort == INTEGER]
        if any(self._add_broken(tier, guess) for tier in self._tiers(guess)):
            return True
        if not self.integers and any(isinstance(v, fmpq) and v.q != 1 for v in whole):
            self.integers, self.engines = True, list(ENGINES)
            return True
        near = islice(lemmas.convexity(self._all, guess.roughly), 24)
        cuts = lemmas.cuts(self._all if self.constants else (), guess.roughly, bits)
        return self._add_broken(near, guess) or self._add_broken(cuts, guess)

    def _tiers(self, guess: _Guessed) -> Iterator[Iterable[Theorem]]:
        """Lazy lists of facts. The nearly linear ones that bring in no new term are first."""
        if not self.terms:
            return
        orders = lemmas.orderings(self.terms, guess.roughly)
        yield chain(self._bounds(self.terms), lemmas.signs(self.terms), orders)
        yield chain(self._identities, self._bounds(self._all), lemmas.signs(self._all))
        yield chain(lemmas.tangents(self.terms), lemmas.orderings(self._all, guess.roughly))
        yield chain(lemmas.ranges(self._all, self.given.box), lemmas.tangents(self._all))

    def _bounds(self, terms: Iterable[Term]) -> Iterator[Theorem]:
        return (fact for term in terms if self.constants for fact in lemmas.constant(term, 16))

    @cached_property
    def _identities(self) -> list[Theorem]:
        """What is special to each term, and equations that tie it to simpler terms."""
        found: list[Theorem] = []
        seen: set[Term] = set()
        terms = self.terms
        for _ in range(3):
            for term in (term for term in terms if term not in seen):
                local = self.given if self.given.samples.count else self.given.near(term)
                found += lemmas.own(term, local.samples.sign)
                with suppress(KernelError):
                    found += filter(None, [local.expansion.expand(term)])
            found += lemmas.secants(terms)
            seen.update(terms)
            terms = _terms_of([*terms, *(fact.conclusion for fact in found)])
        return list(dict.fromkeys(found))

    @cached_property
    def _all(self) -> tuple[Term, ...]:
        return _terms_of([*self.terms, *(fact.conclusion for fact in self._identities)])

    def _add_broken(self, found: Iterable[Theorem], guess: _Guessed) -> bool:
        """Tell z3 the facts that its latest guess violates, and say whether there were any."""

        def is_broken(fact: Theorem) -> bool:
            check_deadline()
            if fact in self.asserted or guess.truth(fact.conclusion):
                return False
            return not any(guess.truth(condition) is False for condition in fact.hypotheses)

        broken = list(islice(filter(is_broken, found), _MOST_NEW))
        self._add(broken)
        return bool(broken)

    def _add(self, found: Iterable[Theorem]) -> None:
        for fact in found:
            if fact not in self.asserted:
                known = [(c, self.given.by_normal_form.get(normal(c))) for c in conditions(fact)]
                proved = [restate(theorem, c) for c, theorem in known if theorem]
                self.asserted[fact] = cut(_but(fact, [p.conclusion for p in proved]), *proved)


def _but(fact: Theorem, kept: list[Term]) -> Theorem:
    """`fact` with its side conditions as premises, but for those in `kept`."""
    for condition in conditions(fact):
        fact = fact if condition in kept else logic.discharge(condition, fact)
    return fact


def _terms_of(formulas: Iterable[Term]) -> tuple[Term, ...]:
    """The transcendental terms in some formulas, with the logarithms of the bases of powers."""
    terms = dict.fromkeys(term for formula in formulas for term in transcendentals(formula))
    logs = [log(term.args[0]) for term in terms if term.op == "pow"]
    return tuple(dict.fromkeys([*terms, *logs]))[:_MOST_TERMS]


def _logs_of_equations(given: Given) -> Iterator[Term]:
    """Where a power is said to equal something, the logarithm of that."""
    for fact in given.known:
        if fact.op == "equal" and (excess := gap(fact)) is not None:
            for term in transcendentals(fact):
                if term.op in ("pow", "exp") and (line := linear_in(excess, term)):
                    yield log(-line[1] / line[0])
