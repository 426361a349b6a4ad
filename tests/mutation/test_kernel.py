"""`nntheory mutate kernel`."""

import re

from nntheory.cli import main
from nntheory.kernel import logic
from nntheory.mutation.kernel.conditions import applications
from nntheory.mutation.kernel.running import rules, without_each_condition
from nntheory.mutation.kernel.terms import where, x

# These have no hypotheses of their own: at most they pass on those of other theorems.
UNCONDITIONAL = """algebra.identity algebra.restate arithmetic.decide boxes.bounds boxes.evaluated
facts.exp_of_sum facts.exp_series limits.basic limits.definition limits.infinite logic.assume
logic.conjoin logic.conjunct logic.discharge logic.forget_witness logic.generalize logic.instance
logic.instantiate logic.modus_ponens logic.recursion spaces.separation spaces.triangle
totals.constant totals.negligible"""


def test_each_condition_is_needed_or_accounted_for(capsys):
    status, printed = main(["mutate", "kernel"]), capsys.readouterr().out
    assert status == 0, re.findall(r"SURVIVED.*\n  no reason", printed)
    assert "SURVIVED: facts" not in printed
    assert "caught: totals.linear without Finite" in printed


def test_no_rule_is_left_out():
    tried = {name.partition(":")[0] for name, _, _ in applications()}
    assert rules().keys() == {*tried, "facts.fact", *UNCONDITIONAL.split()}


def test_a_needless_condition_survives():
    theorem = logic.conjunct(logic.conjoin(logic.assume(x > 0), logic.assume(x < 1)), 0)
    found = without_each_condition("rule", theorem, [where((x, -1)), where((x, 2))])
    assert [mutant.falsehood for mutant in found] == [None, "x > 0 at x = -1"]
