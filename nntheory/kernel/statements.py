"""What a statement means: where its terms are defined, and what a proof may assume and must reach.

At given values a formula is true, false or undefined. "And" and "or" follow Kleene, so
`x <= 0 or log(x) < x` is true everywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .algebra import normal
from .formulas import (
    OMEGA,
    ONE,
    TRUE,
    ZERO,
    all_of,
    any_of,
    equal,
    eventually,
    exists,
    for_all,
    implies,
    in_range,
    is_indicator,
    negate,
    norm,
    throughout,
    unequal,
    whole,
)
from .terms import BOOLEAN, INTEGER, OUTCOME, RANGED, REAL, Function, Term, abstract, make
from .theorem import Theorem, require
from .totals import finite


def _off_the_poles(x: Term) -> Term:
    return any_of(x > 0, negate(whole(x)))


def domain(term: Term) -> Term:
    """Where the outermost operation of `term` has a value, given that its arguments do."""
    match term.pattern:
        case "pow", base, _ if base.op == "dot" and term is norm(base.args[0]):
            return TRUE
        case "pow", base, exponent:
            if (literal := normal(exponent)).op != "number":
                at_zero = all_of(equal(base, 0), exponent >= 0)
                return any_of(base > 0, at_zero, all_of(base < 0, whole(exponent)))
            if literal.sort == INTEGER:
                return unequal(base, 0) if literal.value < 0 else TRUE
            return base > 0 if literal.value < 0 else base >= 0
        case (("log" | "loggamma"), x):
            return x > 0
        case "gamma", x:
            return _off_the_poles(x)
        case "polygamma", order, x:
            return all_of(order >= 0, _off_the_poles(x))
        case "harmonic", n:
            return _off_the_poles(n + 1)
        case "binomial", n, k:
            return any_of(whole(k), _off_the_poles(n + 1))
        case (("maximum" | "minimum"), _, low, high):
            return low <= high
        case "limit", *sides:
            return all_of(*(make("tends", f, term) for f in sides))
    return TRUE


def _in_the_tail(limit: Term, condition: Callable[[Term], Term]) -> Term:
    """A limit depends on its function only at large arguments."""

    def of(f: Term) -> Term:
        if f.op != "lambda":
            return condition(f)
        return eventually(f.value, lambda x: condition(f(x)), f.hint)

    return all_of(*map(of, limit.args))


def _functions(term: Term) -> list[Term]:
    """The functions that `term` is, or takes as a whole. f(x) takes only a value of f."""
    parts = term.args[1:] if term.op == "apply" else term.args
    whole = [part for part in parts if isinstance(part.sort, Function) and part.args]
    return [term] if term.op == "lambda" else whole


def _integrates(term: Term) -> bool:
    return term.op == "integral" or (term.op == "finite" and term.args[0].sort.domain == REAL)


@dataclass(frozen=True)
class Reading:
    """Where terms are defined and formulas are true.

    A conclusion is read strictly: a sum or an integral must converge absolutely, and a function
    must be defined at every point. What is `assumed` is read leniently, to assume no more than was
    said. `countable` is false under a quantifier over an uncountable sort, where the null sets
    on which something is undefined or infinite could add up.
    """

    assumed: bool = False
    countable: bool = True

    def _under(self, term: Term) -> Reading:
        """The reading inside the binders of `term`. That of an outcome shows in what it binds."""
        sorts = {f.sort.domain for f in _functions(term)}
        return Reading(self.assumed, self.countable and sorts <= {INTEGER, OUTCOME})

    def _has_many_null_sets(self, term: Term) -> bool:
        """Whether `term` ignores a null set, of outcomes or reals, for uncountably many values."""
        if not _integrates(term) and all(f.sort.domain != OUTCOME for f in _functions(term)):
            return False
        is_random = any(x.sort == OUTCOME for f in _functions(term) for x in f.variables)
        return is_random or (not _integrates(term) and not self.countable)

    @lru_cache(maxsize=1 << 14)  # noqa: B019 (there are four readings in all)
    def means_are_finite(self, term: Term) -> Term:
        """Each mean that `term` mentions is finite. An undefined condition or range admits none."""
        inner = self._under(term)
        if term.op in ("limit", "tends"):
            return _in_the_tail(term, inner.means_are_finite)

        def of(part: Term) -> Term:
            found = inner.means_are_finite(part)
            if not (self.assumed and self._has_many_null_sets(term)):
                return found
            # What depends on the name that `term` binds is known only outside that null set.
            return all_of(*(p for p in _conjuncts(found) if p.variables <= term.variables))

        inside = throughout(term, of)
        if term.op in ("mean", "conditional"):
            return all_of(inside, finite(make("mean", term.args[0])))
        if term.op not in ("if", "implies", *RANGED):
            return inside
        guards = term.args[1:] if term.op in RANGED else term.args[:1]
        if inside is (own := all_of(*map(self.means_are_finite, guards))):
            return own
        return all_of(own, implies(all_of(*map(STRICT.defined, guards)), inside))

    @lru_cache(maxsize=1 << 14)  # noqa: B019
    def defined(self, term: Term) -> Term:
        """Where `term` has a value: each part that it depends on has one, within its domain."""
        op = term.op
        if not term.args:
            return TRUE
        if op == "if":
            test, then, otherwise = term.args
            decided = self.defined(test)
            branches = (
                implies(test, self.defined(then)),
                implies(negate(test), self.defined(otherwise)),
            )
            return all_of(decided, *branches)
        if op in ("and", "or", "not", "implies", "forall", "exists"):
            if throughout(term, self.defined) is TRUE:
                return TRUE
            return any_of(self.holds(term, True), self.holds(term, False))
        own = domain(term)
        own = TRUE if normal(own) is TRUE else own
        if op in ("limit", "tends"):
            return all_of(_in_the_tail(term, self._under(term).defined), own)
        if op in ("sum", "integral"):
            own = finite(term)
            if self.assumed and own is not TRUE:  # it might converge only conditionally
                f = term.args[0]
                signs = for_all(f.value, lambda x: implies(in_range(term, x), f(x) >= 0), f.hint)
                own = implies(signs, own)
        if self.assumed and (op == "mutual" or _integrates(term) or self._has_many_null_sets(term)):
            return own
        return all_of(throughout(term, self._under(term).defined), own)

    def holds(self, formula: Term, truth: bool = True) -> Term:
        """Where `formula` is defined and has this truth value."""
        op, args = formula.op, formula.args
        if op in ("and", "or", "implies") and throughout(formula, self.defined) is TRUE:
            return formula if truth else negate(formula)
        if op == "not":
            return self.holds(args[0], not truth)
        if op in ("and", "or"):
            return (all_of if (op == "and") == truth else any_of)(
                *(self.holds(a, truth) for a in args)
            )
        if op == "implies":
            if truth:
                return implies(negate(self.holds(args[0], False)), self.holds(args[1]))
            return all_of(self.holds(args[0]), self.holds(args[1], False))
        if op in ("forall", "exists"):
            (f,), under = args, self._under(formula)
            quantify = for_all if (op == "forall") == truth else exists
            return quantify(f.sort.domain, lambda x: under.holds(f(x), truth), f.hint)
        return all_of(self.defined(formula), formula if truth else negate(formula))

    def supposed(self, formula: Term, truth: bool = True) -> Term:
        """Like `holds`, for a hypothesis, which says nothing where a condition in it is undefined.

        "If log(x) > 0 then p" does not give p at x = 0, nor does "not both log(x) > 0 and not p".
        """
        match formula.pattern:
            case _ if _plain(formula):
                pass
            case "not", part:
                return self.supposed(part, not truth)
            case (("and" | "exists"), *_) if not truth:
                return negate(STRICT.holds(formula))
            case "implies", premise, conclusion:
                if truth:
                    return implies(STRICT.holds(premise), self.supposed(conclusion))
                return all_of(self.supposed(premise), self.supposed(conclusion, False))
            case (("and" | "or") as op, *parts):
                join = any_of if op == "or" and truth else all_of
                return join(*(self.supposed(part, truth) for part in parts))
            case (("forall" | "exists") as op, f):
                quantify = for_all if op == "forall" and truth else exists
                under = self._under(formula)
                return quantify(f.sort.domain, lambda x: under.supposed(f(x), truth), f.hint)
        return self.holds(formula, truth)


STRICT, LENIENT = Reading(), Reading(assumed=True)


def surely(formula: Term) -> Term:
    """A formula with a random term outside any mean, for every outcome."""
    if formula.op == "and":
        return all_of(*map(surely, formula.args))
    return make("forall", abstract(OMEGA, formula)) if OMEGA in formula.variables else formula


def _support(hypothesis: Term) -> Term:
    """What a hypothesis says almost surely through P(…) = 1, P(…) = 0 or a uniform law."""
    match hypothesis.pattern:
        case "and", *parts:
            return all_of(*map(_support, parts))
        case "implies", premise, conclusion if OMEGA not in premise.variables:
            return implies(premise, _support(conclusion)) if _plain(premise) else TRUE
        case "forall", f if f.sort.domain == INTEGER and OMEGA not in f.variables:
            return for_all(INTEGER, lambda i: surely(_support(f(i))), f.hint)
        case "uniform", x, low, high if OMEGA not in hypothesis.variables:
            return all_of(low < x(OMEGA), x(OMEGA) < high)
        case "equal", chance, value if chance.op == "mean" and OMEGA not in chance.variables:
            body = chance.args[0](OMEGA)
            if is_indicator(body) and value in (ONE, ZERO):
                return body.args[0] if value is ONE else negate(body.args[0])
    return TRUE


def _plain(formula: Term) -> bool:
    return STRICT.defined(formula) is TRUE


def _granted(formula: Term, asserted: bool = True) -> Term:
    """No more than a cited conclusion says: lenient in what it asserts, strict in its conditions.

    Neither a denial nor a condition says that its terms are defined.
    """
    match formula.pattern:
        case _ if _plain(formula):
            return formula
        case "not", part:
            return negate(_granted(part, not asserted))
        case "implies", premise, conclusion:
            return implies(_granted(premise, not asserted), _granted(conclusion, asserted))
        case "equal", p, q if p.sort == BOOLEAN:
            return _granted(all_of(implies(p, q), implies(q, p)), asserted)
        case (("and" | "or") as op, *parts):
            return (all_of if op == "and" else any_of)(*(_granted(p, asserted) for p in parts))
        case (("forall" | "exists") as op, f):
            quantify = for_all if op == "forall" else exists
            return quantify(f.sort.domain, lambda x: _granted(f(x), asserted), f.hint)
    # A citation holds for all values of its names, so its null sets could add up.
    return (Reading(assumed=True, countable=False) if asserted else STRICT).holds(formula)


@lru_cache(maxsize=1 << 12)
def _claims_finiteness(term: Term, asserted: bool = True) -> bool:
    """Whether `term`, `asserted` or denied, says in some case that a mean or a limit is finite."""
    match term.pattern:
        case "finite", f:
            return asserted and f.sort.domain == OUTCOME
        case "equal", a, b if a is b:
            return asserted and a.op == "limit"
        case "not", part:
            return _claims_finiteness(part, not asserted)
        case "implies", p, q:
            return _claims_finiteness(p, not asserted) or _claims_finiteness(q, asserted)
    signs = [asserted] if term.op in ("and", "or", "forall", "exists", "lambda") else [True, False]
    return any(_claims_finiteness(part, sign) for part in term.args for sign in signs)


def _conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else () if formula is TRUE else (formula,)


@dataclass(frozen=True)
class Statement:
    """`conclusion` is defined and true wherever the `hypotheses` are, and its means are finite.

    A conclusion that claims a mean to be finite, as 0 ≤ E(X²) < ∞ does, claims it of all its means.
    So does one whose hypotheses leave that in doubt, as "if E(X²) < ∞ then p" does.
    A lemma may still assume them, since its premises are shown wherever it is used.

    A formula with a random term outside any mean holds almost surely. A proof takes it to hold at
    every outcome. That loses nothing: discarding a set of chance 0 changes no mean.
    """

    conclusion: Term
    hypotheses: tuple[Term, ...] = ()
    is_a_lemma: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "hypotheses", tuple(self.hypotheses))
        formulas = (self.conclusion, *self.hypotheses)
        require(all(p.sort == BOOLEAN and not p.loose for p in formulas), "not a formula")

    @cached_property
    def variables(self) -> list[Term]:
        names = self.conclusion.variables.union(*(h.variables for h in self.hypotheses))
        return sorted(names - {OMEGA}, key=lambda name: str(name.value))

    @cached_property
    def _owes_its_means(self) -> bool:
        claim = make("implies", all_of(*self.hypotheses), self.conclusion)
        return not self.is_a_lemma and _claims_finiteness(claim)

    @cached_property
    def premises(self) -> tuple[Term, ...]:
        """All that a proof may assume."""
        stated = [*map(LENIENT.supposed, self.hypotheses), *map(_support, self.hypotheses)]
        mentioned = () if self._owes_its_means else (self.conclusion,)
        means = map(LENIENT.means_are_finite, (*self.hypotheses, *mentioned))
        return _conjuncts(surely(all_of(*stated, *means)))

    @cached_property
    def goal(self) -> Term:
        """What a proof must reach."""
        owed = self.conclusion if self._owes_its_means else TRUE
        return surely(all_of(STRICT.holds(self.conclusion), STRICT.means_are_finite(owed)))

    @cached_property
    def example(self) -> Term:
        """What a model must make true, to show that the hypotheses can be met."""
        means = map(STRICT.means_are_finite, (*self.hypotheses, self.conclusion))
        return surely(all_of(*map(STRICT.holds, self.hypotheses), *means))

    @cached_property
    def failure(self) -> Term:
        """What an example must also make true to be a counterexample."""
        false = STRICT.holds(self.conclusion, False)
        if OMEGA not in false.variables:
            return false
        return make("mean", abstract(OMEGA, make("if", false, 1, 0))) > 0

    @cached_property
    def citation(self) -> tuple[tuple[Term, ...], Term]:
        """What a use must show, and what it then gets, if the statement is taken on trust."""
        return _conjuncts(self.example), _granted(self.conclusion)

    def is_proved_by(self, theorem: Theorem, assumptions: Iterable[Term] = ()) -> bool:
        allowed = {*self.premises, *assumptions}
        genuine = type(theorem) is Theorem
        return genuine and theorem.conclusion is self.goal and theorem.hypotheses <= allowed
