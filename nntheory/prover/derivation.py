"""Carrying out a proof's steps in the kernel. This runs in the prover's own process."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from ..kernel import logic
from ..kernel.algebra import normal
from ..kernel.formulas import OMEGA, TRUE, all_of, any_of, implies, throughout
from ..kernel.statements import STRICT, Statement, surely
from ..kernel.terms import INTEGER, KernelError, Term, abstract, make, private, substitute
from ..kernel.theorem import Theorem
from ..time_limits.deadline import at_most
from .context import Context, Effort
from .matching import CONNECTIVES, atoms
from .search import EMPTY, starting_from
from .stored import recalling
from .tactics import conditions, conjuncts, cut, follows, specialize, subterms


class Move(NamedTuple):
    """A step in the kernel's terms: a method of Derivation with its arguments, and its number."""

    method: Callable[..., None]
    args: tuple[Any, ...]
    label: str = ""


Moves = tuple[Move, ...]


class Script(NamedTuple):
    """A statement with its proof. One with a `source` is cited, and so is assumed instead."""

    statement: Statement
    moves: Moves = ()
    seconds: float = 30
    name: str = ""
    source: str = ""


class Assumption(NamedTuple):
    """A hypothesis that the statement does not have. `cited` is the theorem, if it is one."""

    formula: Term
    why: str
    cited: Script | None = None


@dataclass
class StepFailed(Exception):
    """`goal` was not derived from what was `known`; or else `reason` says what went wrong."""

    reason: str = ""
    goal: Term | None = None
    known: tuple[Term, ...] = ()
    label: str = ""


@dataclass
class Derivation:
    """A proof so far. While `at_one_outcome`, a random term is read at one fixed outcome."""

    context: Context
    seconds: float
    assumptions: list[Assumption] = field(default_factory=list)
    at_one_outcome: bool = False
    witnesses: list[tuple[Term, Term]] = field(default_factory=list)

    def run(self, moves: Moves) -> None:
        for method, args, label in moves:
            with self._step(label):
                method(self, *args)

    @contextmanager
    def _step(self, label: str) -> Iterator[None]:
        try:
            yield
        except StepFailed as failure:
            failure.label = failure.label or label
            raise
        except KernelError as error:
            raise StepFailed(f"the kernel refuses it: {error}", label=label) from None

    def meaning(self, formula: Term) -> Term:
        return formula if self.at_one_outcome else surely(formula)

    def learn(self, *theorems: Theorem) -> None:
        self.context = self.context.knowing(*theorems)

    def attempt(self, goal: Term, context: Context | None = None) -> Theorem | None:
        with at_most(self.seconds):
            return (context or self.context).prove(goal, Effort.THOROUGH)
        return None

    def require(self, goal: Term, context: Context | None = None) -> Theorem:
        """`goal`, a conjunct at a time so that a failure names its part."""
        context, parts = context or self.context, []
        for part in goal.args if goal.op == "and" and goal not in context.known else [goal]:
            if (found := self.attempt(part, context)) is None:
                raise StepFailed(goal=part, known=tuple(context.known))
            parts.append(found)
            context = context.knowing(found)
        return parts[0] if parts[0].conclusion is goal else logic.conjoin(*parts)

    def conclude(self, goal: Term) -> Theorem:
        theorem = self.require(goal)
        for quantified, name in reversed(self.witnesses):
            theorem = logic.forget_witness(quantified, name, theorem)
        return theorem

    def within(self, premise: Term, moves: Moves, goal: Term, at_one_outcome: bool) -> Theorem:
        """⊢ premise → goal, by `moves`."""
        inner = replace(self, context=self.context.assuming(premise), witnesses=[])
        inner.at_one_outcome = at_one_outcome
        inner.run(moves)
        theorem = inner.conclude(goal)
        return theorem if premise is TRUE else logic.discharge(premise, theorem)

    def _for_every_outcome(self, theorem: Theorem) -> Theorem:
        fixed = self.at_one_outcome or OMEGA not in theorem.conclusion.variables
        return theorem if fixed else logic.generalize(OMEGA, theorem)

    def show(self, formula: Term, using: tuple[Term, ...] | None, values: tuple[Term, ...]) -> None:
        """Prove `formula`, from only the facts `using` if given, with `values` for its ∃."""
        # Later steps will want these.
        for finite in _parts(surely(STRICT.means_are_finite(formula))):
            with at_most(1):
                self.learn(*filter(None, [self.context.prove(finite, Effort.NORMAL)]))
        defined = self.attempt(self.meaning(_plainly_defined(formula)))
        self.learn(*filter(None, [defined]))
        self._show(formula, using, values)
        if defined is None:  # it may still be true, as `x <= 0 or log(x) < x` is
            self.require(self.meaning(STRICT.holds(formula)))

    def _show(
        self, formula: Term, using: tuple[Term, ...] | None, values: tuple[Term, ...]
    ) -> None:
        """Prove and learn `formula`, from the facts in `using`, with `values` as its witnesses."""
        context = self.context
        if using is not None:
            chosen = [self.require(self.meaning(fact)) for fact in using]
            context = EMPTY.knowing(*filter(_is_background, context.facts), *chosen)
        goal = self.meaning(formula)
        if not values:
            theorem = self.require(goal, context)
            self.learn(theorem, *self._finite_within(theorem, formula))
            return
        goal, steps = formula, []
        for value in values:
            if goal.op != "exists":
                raise StepFailed("a witness is given for something that does not start with Exists")
            steps.append(logic.instance(goal, value))
            goal = goal.args[0](value)
        theorem = self.require(goal, context)
        for step in reversed(steps):
            theorem = logic.modus_ponens(step, theorem)
        self.learn(self._for_every_outcome(theorem))

    def _finite_within(self, theorem: Theorem, formula: Term) -> Iterator[Theorem]:
        """What the proof of a step has shown, on its way, of the step's means being finite."""
        known = self.context.by_normal_form
        wanted = {normal(part) for part in _parts(STRICT.means_are_finite(formula))} - known.keys()
        allowed = self.context.hypotheses
        stack, seen = [theorem], set()
        while stack and wanted:
            if (step := stack.pop()) not in seen:
                seen.add(step)
                stack += step.parents
                usable = step.conclusion.op == "finite" and step.hypotheses <= allowed
                if usable and normal(step.conclusion) in wanted:
                    wanted.remove(normal(step.conclusion))
                    yield step

    def fail(self, reason: str) -> None:
        """Stands for steps that could not be read."""
        raise StepFailed(reason)

    def assume(self, formula: Term, why: str) -> None:
        stated = all_of(*Statement(TRUE, (formula,)).premises)
        self.assumptions.append(Assumption(stated, why))
        self.learn(logic.assume(stated))

    def use(self, script: Script, values: tuple[tuple[Term, Term], ...]) -> None:
        """Apply another theorem at `values`, and take on what it assumes."""
        try:
            theorem, assumptions = _cited(script) if script.source else proved(script)
        except StepFailed as failure:
            if not script.name:
                raise
            raise StepFailed(
                f"{script.name} is not proved: {failure.label or 'its end'} fails"
            ) from None
        at = dict(values)
        theorem = logic.instantiate(theorem, at)
        for assumption in assumptions:
            self.assumptions.append(assumption._replace(formula=substitute(assumption.formula, at)))
        context = self.context
        statement = script.statement
        for premise in statement.citation[0] if script.source else statement.premises:
            lemma = self.require(substitute(premise, at), context)
            theorem, context = cut(theorem, lemma), context.knowing(lemma)
            if premise.op == "finite" and OMEGA not in lemma.conclusion.variables:
                self.learn(lemma)
        self.learn(*map(self._for_every_outcome, conjuncts(theorem)))

    def specialise(self, formula: Term, values: tuple[Term, ...]) -> None:
        """Use a known ForAll at `values`, and prove the conditions that stand in the way."""
        theorem = self.require(self.meaning(formula))
        if not self.at_one_outcome and OMEGA in formula.variables:
            theorem = specialize(theorem, OMEGA)
        for value in (*values, None):
            while theorem.conclusion.op == "implies":
                theorem = logic.modus_ponens(theorem, self.require(theorem.conclusion.args[0]))
            if value is not None:
                theorem = specialize(theorem, value)
        self.learn(*map(self._for_every_outcome, conjuncts(theorem)))

    def fix(self, names: tuple[Term, ...], premise: Term, moves: Moves, formula: Term) -> None:
        """Prove `formula` from `premise` by `moves`, and learn it for all values of `names`."""
        denies_a_law = formula.op == "not" and formula.args[0].op == "forall"
        if denies_a_law and STRICT.defined(formula) is not TRUE:
            formula = STRICT.holds(formula)  # a statement needs an exception that is defined
        random = OMEGA in premise.variables | formula.variables
        theorem = self.within(premise, moves, formula, self.at_one_outcome or random)
        if (
            OMEGA not in premise.variables
            and random
            and not self.at_one_outcome
            and premise is not TRUE
        ):
            inner = logic.generalize(OMEGA, logic.modus_ponens(theorem, logic.assume(premise)))
            theorem = logic.discharge(premise, inner)
        theorem = self._for_every_outcome(theorem)
        for name in reversed(names):
            theorem = logic.generalize(name, theorem)
        self.learn(theorem)

    def cases(self, branches: tuple[tuple[Term, Moves], ...], formula: Term) -> None:
        """A case that is random is a case of one outcome, and says nothing of any mean."""
        premises = [condition for condition, _ in branches]
        one = self.at_one_outcome or any(OMEGA in premise.variables for premise in premises)
        goal = formula if one else self.meaning(formula)
        parts = [self.require(any_of(*premises))]
        parts += [
            self.within(p, moves, goal, one)
            for p, (_, moves) in zip(premises, branches, strict=True)
        ]
        self.learn(self._for_every_outcome(_by_logic(goal, parts)))

    def induct(
        self, n: Term, start: Term, end: Term | None, formula: Term, base: Moves, step: Moves
    ) -> None:
        """Learn `formula` for n from `start` to `end`, from the moves of a base and a step."""
        claim = self.meaning(formula)
        reached = TRUE if end is None else n <= end
        p = abstract(n, implies(reached, claim))

        def at(value: Term, moves: Moves, proof: Derivation) -> Theorem:
            guard, goal = (substitute(part, {n: value}) for part in (reached, claim))
            if end is not None and value is not start:
                before = _by_logic(claim, [logic.assume(guard), logic.assume(p(n))])
                proof = replace(proof, context=proof.context.knowing(before))
            return proof.within(guard, moves, goal, self.at_one_outcome)

        known = replace(self, context=self.context.assuming(n >= start, p(n)))
        both = all_of(n >= start, p(n))
        parts = [_by_logic(part, [logic.assume(both)]) for part in (n >= start, p(n))]
        onward = logic.generalize(n, logic.discharge(both, cut(at(n + 1, step, known), *parts)))
        self.learn(cut(logic.induction(p, start), at(start, base, self), onward))

    def obtain(self, names: tuple[Term, ...], formula: Term) -> None:
        wanted = self.meaning(formula)
        for name in reversed(names):
            wanted = make("exists", abstract(name, wanted))
        theorem = self.context.known.get(wanted) or self._chosen(wanted) or self.require(wanted)
        self._name(names, theorem)

    def _chosen(self, wanted: Term) -> Theorem | None:
        """∃f ∀x p(x, f(x)), by choosing a value for each x."""
        sort = wanted.args[0].sort.domain
        if isinstance(sort, str):
            return None
        f, x, y = private(sort), private(sort.domain), private(sort.result)
        laws = _parts(wanted.args[0](f))
        if any(law.op != "forall" or law.args[0].sort.domain != sort.domain for law in laws):
            return None
        body = substitute(all_of(*(law.args[0](x) for law in laws)), {f(x): y})
        if f in body.variables or INTEGER not in sort:
            return None
        rule = logic.choice(abstract(x, abstract(y, body, "y"), laws[0].args[0].hint))
        each = self.attempt(conditions(rule)[0])
        return each and self.attempt(wanted, EMPTY.knowing(cut(rule, each)))

    def recur(self, name: Term, start: Term, first: Term, step: Term) -> None:
        self._name((name,), logic.recursion(start, first, step))

    def _name(self, names: Sequence[Term], theorem: Theorem) -> None:
        for name in names:
            self.witnesses.append((theorem.conclusion, name))
            naming = logic.assume(logic.is_witness(theorem.conclusion, name))
            theorem = logic.modus_ponens(naming, theorem)
        self.learn(theorem)


def _parts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else () if formula is TRUE else (formula,)


def _plainly_defined(formula: Term) -> Term:
    """Each relation in `formula` is defined, within the ranges and conditions around it."""
    logical = formula.op in (*CONNECTIVES, "forall", "exists")
    return throughout(formula, _plainly_defined) if logical else STRICT.defined(formula)


def _is_background(fact: Theorem) -> bool:
    """Whether a fact goes without saying: a plain bound, a finite mean, or independence."""
    formula = fact.conclusion
    while formula.op in ("forall", "implies"):
        formula = (
            formula.args[1]
            if formula.op == "implies"
            else formula.args[0](private(formula.args[0].sort.domain))
        )
    plain = not atoms(fact.conclusion) and not any(
        t.op == "forall" for t in subterms(fact.conclusion)
    )
    return plain or formula.op in ("finite", "independent", "mutual", "same_law")


def _by_logic(goal: Term, facts: Sequence[Theorem]) -> Theorem:
    if (theorem := follows(goal, facts, 5_000_000)) is None:
        raise StepFailed("its parts could not be put together")
    return theorem


def _cited(script: Script) -> tuple[Theorem, tuple[Assumption, ...]]:
    """A cited statement, from the assumption that it holds for all values of its variables."""
    statement = script.statement
    premises, conclusion = statement.citation
    closed = implies(all_of(*premises), conclusion)
    for name in reversed(statement.variables):
        closed = make("forall", abstract(name, closed))
    instance = specialize(logic.assume(closed), *statement.variables)
    theorem = _by_logic(conclusion, [instance, *map(logic.assume, premises)])
    return theorem, (Assumption(closed, script.source, script),)


@lru_cache(maxsize=1024)
@recalling()
def derived(premises: tuple[Term, ...], moves: Moves, seconds: float) -> Derivation | StepFailed:
    """What the steps reach. A control that changes only the conclusion shares this work."""
    proof = Derivation(starting_from(premises), seconds)
    try:
        proof.run(moves)
    except StepFailed as failure:
        return failure
    return proof


@lru_cache(maxsize=1024)
@recalling()
def proved(script: Script) -> tuple[Theorem, tuple[Assumption, ...]]:
    """The script's theorem, and what it assumes. Raises StepFailed."""
    proof = derived(script.statement.premises, script.moves, script.seconds)
    if isinstance(proof, StepFailed):
        raise replace(proof)
    with proof._step(""):
        return proof.conclude(script.statement.goal), tuple(dict.fromkeys(proof.assumptions))
