"""Evidence against a statement that no finite example refutes, such as a rate."""

from __future__ import annotations

from dataclasses import replace

from ..prover.reading.problem import InnerProblem
from ..prover.reading.source import StatementError
from .evidence import Evidence, Finding, Run
from .proof import Proof
from .scope import Step
from .sentences import Line, listed
from .stated import Stated
from .statement import Relations, Statement, as_relations
from .verdict import Status


class Disproof(Evidence):
    """The kernel proves the statement's denial, wherever its hypotheses and `given` hold.

    Some model must meet them all, and the steps may assume nothing.
    """

    def __init__(self, *steps: Step, given: Relations = (), seconds: float = 30) -> None:
        self.proof = Proof(*steps, seconds=seconds)
        self.given = as_relations(given, "a hypothesis")

    def denial(self, statement: Statement) -> Statement:
        if not all(isinstance(part, str) for part in statement.parts):
            raise TypeError("a Disproof needs a statement that is written as text")
        whole = " and ".join(f"({part})" for part in statement.parts)
        return replace(
            self._narrowed(statement), parts=(f"not ({whole})",), problem_type=InnerProblem
        )

    def _narrowed(self, statement: Statement) -> Statement:
        return replace(statement, given=(*statement.given, *self.given))

    def examine(self, statement: Statement, run: Run) -> Finding:
        # A hypothesis can give a name its sort, as an integer symbol of SymPy does.
        before, after = statement.problem, self._narrowed(statement).problem
        if after.conclusions != before.conclusions or {*before.hypotheses} - {*after.hypotheses}:
            reason = "the Disproof's given= changes the sort of a name in the statement"
            return Finding(status=Status.UNDECIDED, reason=reason)
        try:
            found = self.proof.examine(self.denial(statement), run)
        except StatementError as error:
            return Finding(status=Status.UNDECIDED, reason=f"its denial cannot be read: {error}")
        if found.status not in (Status.PROVED, Status.CERTIFIED):
            return Finding(status=Status.UNDECIDED, reason=f"its denial is {found.headline}")
        cases = " and ".join(map(str, self.given)) or "its hypotheses hold"
        reason = f"the kernel proves it false wherever {cases}"
        added = [h for h in Stated.of(after).given if h not in Stated.of(before).given]
        also = (" and also ", *listed(added)) if added else ()
        opening = Line(("It is false wherever its hypotheses hold", *also, "."), denies=True)
        lines = (opening, *found.lines)
        return Finding(status=Status.REFUTED, reason=reason, steps=found.steps, lines=lines)
