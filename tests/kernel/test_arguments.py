"""Arguments that look right to a rule, and would make it give a falsehood."""

import itertools
import pickle
from fractions import Fraction

import pytest

from nntheory.kernel import independence, logic, terms, totals
from nntheory.kernel.formulas import FALSE, INFINITY, MINUS_INFINITY, TRUE, equal
from nntheory.kernel.models import Model
from nntheory.kernel.statements import Statement
from nntheory.kernel.terms import (
    INTEGER,
    OUTCOME,
    REAL,
    Function,
    KernelError,
    function,
    make,
    number,
    variable,
)

X, Y = (variable(name, Function(OUTCOME, REAL)) for name in "XY")
FIRST = function(INTEGER, lambda s: equal(s, 0))


def test_a_recursion_cannot_leave_the_integers():
    """The second entry, -2¹, has the sort of the first. The third is -1/4."""
    step = function(INTEGER, lambda _: function(INTEGER, lambda a: -(number(2) ** a)))
    with pytest.raises(KernelError):
        logic.recursion(number(0), number(1), step)


def test_a_process_is_independent_only_at_whole_times():
    z = variable("Z", Function(OUTCOME, Function(REAL, REAL)))
    entries = function(INTEGER, lambda i: function(OUTCOME, lambda w: z(w, i)))
    sources = make("mutual", entries, MINUS_INFINITY, INFINITY)
    a, b = (function(OUTCOME, lambda w, t=t: z(w, Fraction(t, 3))) for t in (1, 2))
    early = function(REAL, lambda t: 2 * t < 1)
    assert FALSE in independence.factor(sources, early, a, b).hypotheses


def test_a_python_function_is_not_a_term():
    """Asked twice about one source, it could give it to two members."""
    answers = itertools.cycle([TRUE, FALSE])
    sources, law = make("independent", X, Y), make("same_law", X, Y)
    for attempt in (
        lambda: independence.factor(sources, lambda _: next(answers), X, X),
        lambda: independence.regroup(sources, lambda s: s, sources),
        lambda: independence.hold_still(sources, FIRST, lambda w, v=None: X),
        lambda: independence.condition(X, Y, lambda w: Y(w)),
        lambda: independence.transfer(law, lambda w: X(w)),
        lambda: totals.density(make("uniform", X, 0, 1), lambda t: t),
    ):
        with pytest.raises(KernelError, match="not a term"):
            attempt()


def test_hypotheses_that_can_be_read_once_are_kept():
    x = variable("x")
    assert not Model({x: number(-1)}).refutes(Statement(x >= 0, iter([x > 0])))


@pytest.mark.parametrize("index", [terms.REAL, terms.OUTCOME, terms.POINT])
@pytest.mark.parametrize("op", ["independent", "same_law"])
def test_a_function_on_an_uncountable_sort_has_no_law(op, index):
    def random(sort):
        return terms.variable("F", terms.Function(terms.OUTCOME, terms.Function(sort, terms.REAL)))

    assert terms.make(op, *[random(terms.INTEGER)] * 2).sort == terms.BOOLEAN
    with pytest.raises(terms.KernelError):
        terms.make(op, *[random(index)] * 2)


def test_a_private_variable_stays_in_its_process():
    with pytest.raises(terms.KernelError, match="fresh"):
        pickle.dumps(terms.private(terms.REAL) + 1)
