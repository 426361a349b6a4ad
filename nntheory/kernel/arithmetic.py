"""The z3 leaf: propositional logic and polynomial arithmetic, with every other term an unknown.

Unknowns of the sorts that z3 lacks are reals too, as only their equality is ever asked.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import z3
from flint import fmpz

from .algebra import normal
from .formulas import negate
from .terms import BOOLEAN, INTEGER, Term, fits
from .theorem import Theorem, _follows, require

_PLAIN = {"add": "+", "mul": "*", "le": "<=", "lt": "<", "equal": "=", "if": "ite"}
_PLAIN |= {"and": "and", "or": "or", "not": "not", "implies": "=>"}
_MOST_DEGREE, _MOST_ROOT = 200, 24
ENGINES = ("smt", "qfnra-nlsat")

z3.set_param("ctrl_c", False)


class Script:
    """Formulas in SMT-LIB. With `integers` false, an integer unknown is relaxed to a real."""

    def __init__(self, formulas: Iterable[Term], integers: bool) -> None:
        self.integers = integers
        self.unknowns: dict[Term, str] = {}
        self._lines: list[str] = []
        self._texts: dict[Term, str] = {}
        for formula in formulas:
            self._assert(self._text(formula))

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def _assert(self, text: str) -> None:
        self._lines.append(f"(assert {text})")

    def _text(self, term: Term) -> str:
        if term not in self._texts:
            text = self._translate(term)
            if len(text) > 60:  # a name keeps a shared subterm from being written out again
                name, sort = f"t{len(self._lines)}", "Bool" if term.sort == BOOLEAN else "Real"
                self._lines.append(f"(define-fun {name} () {sort} {text})")
                text = name
            self._texts[term] = text
        return self._texts[term]

    def _translate(self, term: Term) -> str:
        """A term in SMT-LIB: by z3's own operations where it has them, or else as an unknown."""
        op = term.op
        if op == "number":
            top, bottom = map(fmpz, abs(term.value).as_integer_ratio())  # Python limits its digits
            size = f"(/ {top}.0 {bottom}.0)"
            return f"(- {size})" if term.value < 0 else size
        if op in ("true", "false"):
            return op
        if op in _PLAIN:
            parts = [self._text(arg) for arg in term.args]
            if op in ("le", "lt", "equal") and all(arg.sort == INTEGER for arg in term.args):
                a, b = parts  # what the relaxation would lose
                self._assert(f"(or (<= (+ {a} 1.0) {b}) (= {a} {b}) (<= (+ {b} 1.0) {a}))")
            return (
                f"({_PLAIN[op]} {' '.join(parts)})" if len(parts) > 1 or op == "not" else parts[0]
            )
        exponent = term.args[1].value if op == "pow" and term.args[1].op == "number" else None
        if exponent is not None and exponent.denominator == 1 and 0 <= exponent <= _MOST_DEGREE:
            return _repeated(self._text(term.args[0]), int(exponent))
        if (simpler := normal(term)) is not term and normal(simpler) is simpler:
            return self._text(simpler)
        if op in ("abs", "min", "max"):
            first, *others = term.args if op != "abs" else (*term.args, -term.args[0])
            result = self._text(first)
            for other in map(self._text, others):
                test = "<=" if op == "min" else ">="
                result = f"(let ((m {result})) (ite ({test} m {other}) m {other}))"
            return result
        return self._unknown(term, exponent)

    def _unknown(self, term: Term, exponent: Fraction | None) -> str:
        """A new unknown for `term`, with what is known of a floor, a reciprocal or a root."""
        name = self.unknowns[term] = f"u{len(self.unknowns)}"
        whole = self.integers and term.sort == INTEGER
        sort = "Bool" if term.sort == BOOLEAN else "Int" if whole else "Real"
        self._lines.append(f"(declare-const {name} {sort})")
        name = f"(to_real {name})" if whole else name
        if term.op == "floor":
            x = self._text(term.args[0])
            self._assert(f"(and (<= {name} {x}) (< {x} (+ {name} 1.0)))")
        elif exponent == -1:
            x = self._text(term.args[0])
            self._assert(f"(ite (= {x} 0.0) (= {name} 0.0) (= (* {name} {x}) 1.0))")
        elif exponent and 1 < exponent.denominator <= _MOST_ROOT and abs(exponent) <= _MOST_ROOT:
            base = term.args[0]
            x = self._text(base)
            if exponent.numerator == 1:
                value = f"(and (>= {name} 0.0) (= {_repeated(name, exponent.denominator)} {x}))"
            else:
                root = base ** Fraction(1, exponent.denominator)
                value = f"(= {name} {self._text(root**exponent.numerator)})"
            self._assert(f"(=> (>= {x} 0.0) {value})")
        return name


def _repeated(text: str, times: int) -> str:
    return f"(* 1.0 1.0 {' '.join([text] * times)})"


class Guess:
    """Values of the unknowns at which z3 finds the facts true and the goal false.

    It is no counterexample, since z3 does not know what the unknowns mean.
    """

    def __init__(self, script: Script, model: z3.ModelRef) -> None:
        values = {declaration.name(): model[declaration] for declaration in model.decls()}
        self.values: dict[Term, Any] = {t: values.get(name) for t, name in script.unknowns.items()}


def decide(
    goal: Term,
    facts: Sequence[Theorem] = (),
    *,
    engine: str = "smt",
    steps: int = 100_000,
    integers: bool = False,
    repeatable: bool = True,
) -> Theorem | Guess | None:
    """The theorem that `goal` follows from `facts`; or a guess that it does not; or None.

    `steps` limits z3's own count of its work. A `repeatable` answer depends neither on the
    machine's load nor on earlier questions, and costs about a millisecond more. Only it guesses.
    """
    facts = tuple(facts)
    require(engine in ENGINES and fits(goal.sort, BOOLEAN), "not a question for z3")
    script = Script([*(fact.conclusion for fact in facts), negate(goal)], integers)
    seconds = 0.3 + steps / 200_000
    if not repeatable:
        return _follows(goal, *facts) if _is_unsat(str(script), engine, steps, seconds) else None
    solver = _solver(z3.Context(), str(script), engine, steps)
    if (answer := _check(solver, seconds)) == z3.unsat:
        return _follows(goal, *facts)
    return Guess(script, solver.model()) if answer == z3.sat else None


def _solver(context: z3.Context, script: str, engine: str, steps: int) -> z3.Solver:
    solver = z3.Then("simplify", "solve-eqs", engine, ctx=context).solver()
    solver.set("rlimit", steps)
    solver.from_string(script)
    return solver


@lru_cache(maxsize=1 << 12)
def _is_unsat(script: str, engine: str, steps: int, seconds: float) -> bool:
    solver = _solver(_context_of(threading.current_thread()), script, engine, steps)
    solver.set("timeout", round(1000 * seconds))
    return solver.check() == z3.unsat


@lru_cache(maxsize=1)
def _context_of(thread: threading.Thread) -> z3.Context:
    return z3.Context()  # no two threads may share one


def _check(solver: z3.Solver, seconds: float) -> z3.CheckSatResult:
    """z3's count of work misses some of its algebra, so processor time backs it up."""
    done, deadline = threading.Event(), time.process_time() + seconds

    def watch() -> None:
        while not done.wait(0.05):
            if time.process_time() > deadline:
                solver.interrupt()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return solver.check()
    except z3.Z3Exception:
        return z3.unknown
    finally:
        done.set()
        watcher.join()
