"""Evidence from rigorous enclosures, at stated values or over a stated box."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import sympy as sp

from ..kernel import statements
from ..kernel.enclosures import truth
from ..kernel.formulas import OMEGA, between, negate
from ..kernel.terms import INTEGER, REAL, Term, fits, make, substitute, variable
from ..prover.decide import Outcome, certify, follow
from ..prover.derivation import Script
from ..prover.reading.instances import names_in
from ..prover.reading.source import StatementError
from ..prover.tactics import operations, subterms
from ..prover.worker import call
from ..symbolic.exact import exact
from ..symbolic.printing import tex
from ..time_limits.deadline import Stopped
from .conjecture import fields_of
from .evidence import Evidence, Finding, Readings, Run
from .library import script_of
from .measurements import Random
from .observations import Observation, applicable, by_symbol, read_all
from .sentences import Written
from .stated import written_name
from .statement import Statement
from .verdict import Status
from .witnesses import within

_SECONDS = 120
_MOST_PLACES = 10  # values that a statement lists


@dataclass(frozen=True)
class Certificate(Evidence):
    """The kernel decides the statement at each of the values `at`, and there everywhere in a `box`.

    `at` holds dicts from names to exact numbers or to `Between` enclosures, or is a function that
    gives them. `box` maps names to closed ranges. `what` names the values for readers. The verdict
    is for those values only, and its statement says so. Each part of the statement is checked at
    the points that give all of its names.
    """

    what: str = ""
    _: KW_ONLY
    at: Sequence[Observation] | Callable[[], Iterable[Observation]] = ({},)
    box: Mapping[Any, tuple[Any, Any]] = field(default_factory=dict)

    def examine(self, statement: Statement, run: Run) -> Finding:
        if "readings" not in run.memo:
            points = list(self.at() if callable(self.at) else self.at)
            if any(isinstance(value, Random) for point in points for value in point.values()):
                raise TypeError("a Certificate takes no sampled values: use a Simulation")
            run.memo["readings"] = tuple(read_all(points, run.alpha))
        readings = run.memo["readings"]
        try:
            finding = (self._over_box if self.box else self._at_points)(statement, readings)
        except (Stopped, StatementError) as reason:
            finding = Finding(status=Status.UNDECIDED, reason=str(reason))
        return replace(finding, readings=() if self.box else readings)

    def _at_points(self, statement: Statement, observed: Sequence[Readings]) -> Finding:
        cases = [(seen, index) for seen in observed for index in applicable(statement, seen)]
        if not cases:
            reason = "no point has the statement's symbols and meets its hypotheses"
            return Finding(status=Status.UNDECIDED, reason=reason)
        claims = [_instance(statement, index, seen, {}) for seen, index in cases]
        both = [(c, replace(c, conclusion=negate(c.conclusion))) for c in claims]
        place, is_false = call(certify, both, seconds=_SECONDS)
        if place >= 0:
            seen, part = dict(cases[place][0]), statement.parts[cases[place][1]]
            if is_false and not _can_happen(statement, cases[place][1], seen):
                reason = f"{part} fails at {seen}, but the hypotheses were not seen to hold there"
                return Finding(status=Status.UNDECIDED, reason=reason)
            if is_false:
                return Finding(status=Status.REFUTED, reason=f"{part} fails", witness=seen)
            return Finding(
                status=Status.UNDECIDED, reason=f"the intervals do not decide {part} at {seen}"
            )
        return self._certified(
            list({id(seen): seen for seen, _ in cases}.values()), {i for _, i in cases}
        )

    def _over_box(self, statement: Statement, observed: Sequence[Readings]) -> Finding:
        """Decide each part over the whole box, once for each point that gives its other names."""
        box = {name: tuple(map(exact, ends)) for name, ends in by_symbol(self.box).items()}
        for name, ends in box.items():
            if len(ends) != 2 or not all(end.is_number for end in ends):
                raise StatementError(f"the range of {name} needs two numbers as its ends")
            if statement.term_of(name) is None and not str(name).isidentifier():
                raise StatementError(f"{name} is not a name: write a term in brackets")
        covers, tested = set(), []
        for seen in observed:
            if twice := seen.keys() & box.keys():
                raise StatementError(f"{min(map(str, twice))} has both a value and a range")
            parts = enumerate(statement.observed({*box, *seen}).parts)
            reached = [index for index, part in parts if part.free_symbols <= {*box, *seen}]
            for index in reached:
                claim = _instance(statement, index, seen, box, with_hypotheses=True)
                outcome = _decided(claim)
                if "contradict each other" in outcome.reason and len(observed) > 1:
                    break
                is_enclosed = any(r.low != r.high for r in seen.values())
                if outcome.status == Status.REFUTED and (
                    is_enclosed or _has_a_measurement(statement, [*seen, *box])
                ):
                    reason = "it fails in the box, at a value that a measured term may never take"
                    return Finding(status=Status.UNDECIDED, reason=reason)
                if outcome.status in (Status.REFUTED, Status.UNDECIDED):
                    fields = fields_of(outcome, statement.problem)
                    if outcome.witness is not None:
                        fields["witness"] = {**seen, **fields["witness"]}
                    return Finding(**fields)
                covers.add(index)
            else:
                tested += [seen] * bool(reached)
        if not covers:
            return Finding(
                status=Status.UNDECIDED, reason="the box leaves a symbol without a range"
            )
        return self._certified(tested, covers, box)

    def _certified(
        self, points: Sequence[Readings], covers: set[int], box: Mapping[Any, Any] | None = None
    ) -> Finding:
        cases = f" ({len(points)} cases)" if len(points) > 1 else ""
        reason = f"{self.what or 'Arb enclosures'}{cases}"
        return Finding(
            status=Status.CERTIFIED,
            reason=reason,
            covers=frozenset(covers),
            only=_places(points, box or {}),
        )


def _decided(claim: statements.Statement) -> Outcome:
    return call(follow, Script(claim, seconds=_SECONDS), script_of, True, seconds=_SECONDS)


def _has_a_measurement(statement: Statement, symbols: Iterable[Any]) -> bool:
    return any(_is_a_measurement(statement, symbol) for symbol in symbols)


def _is_a_measurement(statement: Statement, symbol: Any) -> bool:
    """Whether a symbol stands for more than arithmetic, so that its value is taken on trust."""
    return (term := statement.term_of(symbol)) is not None and not _is_arithmetic(term)


def _is_arithmetic(term: Term) -> bool:
    return "lambda" not in operations(term) and OMEGA not in term.variables


def _can_happen(statement: Statement, index: int, seen: Readings) -> bool:
    """Whether the hypotheses can hold where a part fails.

    Whoever measured a term of that part has met those that are more than arithmetic. That is
    trusted only if no hypothesis depends on an enclosure. If one does, it takes a counterexample.
    """
    part = statement.problem.conclusions[index]
    terms = _terms_named(statement, seen)
    enclosed = {term for term, key in terms.items() if seen[key].low != seen[key].high}
    enclosed = enclosed.union(*(term.variables for term in enclosed if _is_arithmetic(term)))
    is_settled = all(enclosed.isdisjoint(subterms(h, True)) for h in statement.problem.hypotheses)
    measured = (terms[term] for term in subterms(part, True) if term in terms)
    on_trust = is_settled and _has_a_measurement(statement, measured)
    claim = _instance(statement, index, seen, {}, with_hypotheses=True, on_trust=on_trust)
    if on_trust:
        pieces = (p for h in claim.hypotheses for p in (h.args if h.op == "and" else [h]))
        checked = (piece for piece in pieces if _is_arithmetic(piece) or not piece.variables)
        claim = replace(claim, hypotheses=tuple(checked))
    return _decided(claim).status == Status.REFUTED


def _instance(
    statement: Statement,
    index: int,
    seen: Readings,
    box: Mapping[Any, Any],
    with_hypotheses: bool = False,
    on_trust: bool = True,
) -> statements.Statement:
    """One part of the statement at exact values, and for all values in some ranges.

    A measurement that is taken `on_trust` becomes a plain variable, or else keeps its meaning.
    """
    problem, ranges = statement.problem, []
    values: dict[Term, Term] = {}

    def term(number: sp.Expr) -> Term:
        return problem.reader.term(problem.source(number))

    ends = {s: (r.low, r.high) for s, r in seen.items()} | dict(box)
    for name, symbol in _terms_named(statement, ends).items():
        low, high = ends[symbol]
        if name.sort == INTEGER and sp.ceiling(low) > high:
            raise StatementError(f"{symbol} is an integer, so it cannot be {low}")
        # A term such as a[1] stays, if there are hypotheses that may speak of it.
        is_opaque = (on_trust and _is_a_measurement(statement, symbol)) or not with_hypotheses
        if name.op != "variable" and is_opaque:  # such as a chance, which the caller has enclosed
            name = values.setdefault(name, variable(str(symbol), name.sort))
        elif name.op == "variable" and low == high and (name.sort != INTEGER or low.is_Integer):
            values[name] = term(low)
            continue
        # SymPy gives values that the kernel does not, and from an empty range anything follows.
        least = -make("floor", -term(low)) if name.sort == INTEGER and low != high else term(low)
        if symbol not in box and not truth(statements.STRICT.holds(least <= term(high))):
            raise StatementError(f"the value of {symbol} is undefined, or its enclosure is empty")
        ranges.append(between(name, term(low), term(high)))
    given = (*(problem.hypotheses if with_hypotheses else ()), *ranges)
    conclusion, *known = (substitute(p, values) for p in (problem.conclusions[index], *given))
    return statements.Statement(conclusion, tuple(known))


def _terms_named(statement: Statement, symbols: Iterable[Any]) -> dict[Term, Any]:
    """The symbol for each term. Two for one term might disagree, and so show anything."""
    written = {name for part in statement.problem.parts for name in names_in(part.tree)}
    found: dict[Term, Any] = {}
    for symbol in symbols:
        if (term := statement.term_of(symbol)) is None:
            if str(symbol) in written:
                raise StatementError(f"{symbol} is a constant or is bound, so it takes no value")
        elif (own := statement.problem.reader.variables.get(str(symbol))) and own.term is not term:
            raise StatementError(f"{symbol} is both a measurement and a name of the statement")
        elif not fits(term.sort, REAL) or OMEGA in term.variables:
            raise StatementError(f"{symbol} is not one number: it is random, or a whole function")
        elif term in found or str(symbol) in map(str, found.values()):
            raise StatementError(f"{symbol} is given a value twice")
        else:
            found[term] = symbol
    return found


def _places(points: Sequence[Readings], box: Mapping[Any, Any]) -> Written | None:
    """The values that were checked, since a certificate says nothing of any others."""
    rows = [[_place(s, r.low, r.high) for s, r in point.items()] for point in points if point]
    ranges = [_place(s, *ends) for s, ends in box.items()]

    def listed(form: str, word: str) -> str:
        shown = [", ".join(getattr(one, form) for one in row) for row in rows]
        most = _MOST_PLACES // max(map(len, rows), default=1) or 1
        more = [word.format(f"and {len(shown) - most} more")] * (len(shown) > most)
        at = [word.format("at ") + "; ".join([*shown[:most], *more])] * bool(shown)
        over = [word.format("for ") + ", ".join(getattr(one, form) for one in ranges)] * bool(box)
        return ", ".join(at + over)

    text = listed("text", "{}")
    return Written(text, listed("latex", r"\text{{{}}}")) if text else None


def _place(symbol: sp.Basic, low: sp.Expr, high: sp.Expr) -> Written:
    """A value, or a range in which a rounded end is marked, since rounding may widen it."""
    name = written_name(symbol)
    if low.evalf(6) == high.evalf(6):
        return within(name, low, high)
    ends = [
        (str(x), tex(x))
        if len(str(x)) < 12
        else (f"about {x.evalf(6)}", rf"\text{{about }}{tex(x.evalf(6))}")
        for x in (low, high)
    ]
    texts, formulas = zip(*ends, strict=True)
    return Written(f" <= {name.text} <= ".join(texts), rf" \le {name.latex} \le ".join(formulas))
