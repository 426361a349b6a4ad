"""The whole search for a proof: logic first, and then the methods that suit the goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from ..kernel import logic
from ..kernel.formulas import FALSE, is_endless
from ..kernel.terms import OUTCOME, POINT, Term, make
from ..kernel.theorem import Theorem
from ..time_limits.deadline import at_most, check_deadline
from . import analysis, geometry, reals, routine, totals
from .context import Context, Effort
from .quantifiers import Grounding, quantified, recalled
from .tactics import follows

Method = Callable[[Term, Context, Effort], Theorem | None]

_TOTALS = {"mean", "sum", "product", "integral", "finite", "conditional"}
_TOTALS |= {"independent", "mutual", "same_law"}
_ANALYSIS = {"limit", "tends", "integral", "uniform", "normal", "series", "tail"}
_SECONDS_FOR_A_METHOD = 5  # when another is still to be tried


def search(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    """Prove `goal`, splitting it by its outermost connective. A failure is remembered."""
    check_deadline()
    if (found := recalled(goal, context)) is not None or context.failures.get(goal, 0) >= effort:
        return found
    found = _STRUCTURE.get(goal.op, _ground)(goal, context, effort)
    if found is None:
        context.failures[goal] = effort
    return found


def _conjunction(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    """Conditions of definedness come first, and the later parts may use them."""
    parts = []
    for part in goal.args:
        if (found := context.prove(part, effort)) is None:
            return None
        parts.append(found)
        context = context.knowing(found)
    return logic.conjoin(*parts)


def _implication(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    premise, conclusion = goal.args
    found = context.assuming(premise).prove(conclusion, effort)
    return found and logic.discharge(premise, found)


def _universal(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    (f,) = goal.args
    name = context.fresh(f.sort.domain, f.hint, goal)
    found = context.prove(f(name), effort)
    return found and logic.generalize(name, found)


def _equivalence(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    if goal.args[0].sort != "boolean":
        return _ground(goal, context, effort)
    p, q = goal.args
    both = context.prove(make("and", make("implies", p, q), make("implies", q, p)), effort)
    return both and follows(goal, [both])


def _ground(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    """Try each method, at each effort in turn, with ever more instances of the quantified facts."""
    if not context.failures.get(goal) and (found := routine.prove(goal, context)):
        return found
    if goal.op == "exists" and (found := analysis.prove(goal, context, min(effort, Effort.NORMAL))):
        return found
    grounding = Grounding(goal, context)
    tried = context.failures.get(goal, 0)
    for level in (level for level in Effort if level <= effort):
        grounding.instantiate(level)
        if level == Effort.NORMAL:
            grounding.instantiate(level)
            grounding.add_congruences()
        ground = [f for f in reversed(grounding.context.known) if f.op != "forall"]
        known = grounding.context.knowing(*geometry.facts([goal, *ground], level))
        for method in _methods(goal, known, level) if level > tried else ():
            if (found := method(goal, known, level)) is not None:
                return grounding.close(found)
    return None


def _methods(goal: Term, context: Context, effort: Effort) -> Iterator[Method]:
    """The methods that suit the operations in the goal and its facts, the likeliest first."""
    own = _features(goal)
    pointwise = any(name.sort == OUTCOME for name in goal.variables)
    related = [
        _features(fact)
        for fact in context.known
        if fact.op != "finite" and (goal is FALSE or not fact.variables.isdisjoint(goal.variables))
    ]
    around = own.union(*related)
    special: list[Method] = []
    if own & _TOTALS or (around & _TOTALS and effort > Effort.QUICK and not pointwise):
        special.append(totals.prove)
    if (
        own & _ANALYSIS
        or (around & _ANALYSIS and (special or not pointwise))
        or goal.op == "exists"
    ):
        leads = own & _ANALYSIS or around & {"uniform", "normal", "tail"}
        special.insert(0 if leads else len(special), analysis.prove)
    if any(quantified(goal)) and goal.op in ("or", "not"):
        special.append(_by_parts)
    yield _logic
    if effort < Effort.THOROUGH or not special:
        yield from (reals.prove, *special)
    else:
        order = [*special, reals.prove] if own & (_TOTALS | _ANALYSIS) else [reals.prove, *special]
        yield from (*map(_limited, order[:-1]), order[-1])


def _logic(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    """z3 with every fact at once, which suits long chains of easy steps."""
    of_points = goal.op == "equal" and goal.args[0].sort == POINT  # no other method takes these
    if effort == Effort.THOROUGH or not (context.routine or of_points):
        return None
    facts = [
        fact for fact in context.facts if fact.conclusion.op != "finite" or goal.op == "finite"
    ]
    return follows(goal, facts, 10_000 * effort**2)


def _by_parts(goal: Term, context: Context, effort: Effort) -> Theorem | None:
    """A disjunction with a quantifier in it, by proving one side from the denial of the others."""
    if goal.op == "not":
        found = context.assuming(goal.args[0]).prove(FALSE, effort)
        return found and follows(goal, [logic.discharge(goal.args[0], found)])
    for side in goal.args:
        denials = make("and", *(make("not", p) for p in goal.args if p is not side))
        if (found := context.prove(make("implies", denials, side), effort)) is not None:
            return follows(goal, [found])
    return None


def _limited(method: Method) -> Method:
    def attempt(goal: Term, context: Context, effort: Effort) -> Theorem | None:
        with at_most(_SECONDS_FOR_A_METHOD):
            return method(goal, context, effort)
        return None

    return attempt


@lru_cache(maxsize=1 << 14)
def _features(term: Term) -> frozenset[str]:
    """The operations in a term, and "series" or "tail" where it has a part that needs analysis."""
    series = term.op == "sum" and is_endless(term)
    unbounded = term.op == "finite" and term.args[0].sort.domain != OUTCOME
    tail = term.op == "forall" and analysis.bounds_a_tail(term)
    own = [term.op, *["series"] * (series or unbounded), *["tail"] * tail]
    return frozenset(own).union(*map(_features, term.args))


_STRUCTURE: dict[str, Method] = {
    "and": _conjunction,
    "implies": _implication,
    "forall": _universal,
    "equal": _equivalence,
}
EMPTY = Context(search)


def starting_from(premises: Iterable[Term]) -> Context:
    context = EMPTY.assuming(*premises)
    return context.knowing(
        *(part for fact in context.facts for part in routine.constant_parts(fact))
    )
