"""A mean over fresh draws holds everything else still."""

import pytest

import nntheory as nt
from nntheory.checking import StatementError


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("E(Fresh(X)) == E(X)", "proved"),
        ("E(E(X*Fresh(X))) == E(X**2)", "refuted"),
        ("P(Fresh(X) <= X) == 1", "refuted"),
        ("E(P(Fresh(X) == X)) == 1", "refuted"),
        ("E(P(Fresh(X) > Y)) == P(X > Y)", "refuted"),
    ],
)
def test_a_fresh_draw_is_not_the_variable_itself(statement, status):
    assert nt.check(statement, random="X Y").status == status


@pytest.mark.parametrize(
    "statement",
    [
        "E(Piecewise((Y, True), (Fresh(X), True))) == Y",
        "E(first(Y, Fresh(X))) == Y",
        "Cov(Fresh(X), Y) == 0",
    ],
)
def test_the_rest_is_held_still_whatever_becomes_of_the_fresh_draw(statement):
    assert nt.check(statement, random="X Y", define={"first(a, b)": "a"}).status == "proved"


def test_a_covariance_takes_no_mean_of_what_it_holds_still():
    found = nt.check("E(Y) < oo", given="Cov(Fresh(X), Y) == 0", random="X Y", seconds=1)
    assert found.status != "proved"


def test_entries_that_are_not_otherwise_read_are_as_good_as_fresh():
    count = "Sum(0 if i == 1 else Indicator({} > X[1]), (i, 1, n))"
    joint, afresh = (f"P({count.format(entry)} > 1)" for entry in ("X[i]", "Fresh(X[i])"))
    sorts = {"given": ["IID(X)"], "random": "X", "integer": "n"}
    assert nt.check(f"{joint} == E({afresh})", **sorts).status == "proved"
    assert nt.check("P(X[1] == X[1]) == E(P(Fresh(X[1]) == X[1]))", **sorts).status == "refuted"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("Fresh(X) > 0", "only inside E, P"),
        ("E(Fresh(a)) > 0", "takes a random term"),
        ("E(Fresh(X + Fresh(X))) > 0", "no other Fresh"),
        ("E(Fresh(X), given=Y) > 0", "both Fresh"),
        ("E(X, given=(Y, Fresh(Y))) > 0", "both Fresh"),
        ("P(Exists(Fresh(X) > t, t)) > 0", "only over integers"),
        ("E(F(Fresh(Y))) > 0", "a definition's own mean"),
        ("E(G(Fresh(Y))) > 0", "a definition's own mean"),
        ("E(H(X, Fresh(Y))) > 0", "a definition's own mean"),
        ("E((lambda Fresh: Fresh(X))(abs)) > 0", "can only be called"),
        ("P(ForAll(Fresh(X) > 0, Fresh)) > 0", "can only be called"),
        ("E(U) > 0", "in the same text"),
        ("P(Rademacher(Fresh(X))) == 1", "cannot go into a law"),
        ("P(Independent(X, Fresh(X))) == 1", "cannot go into a law"),
        ("P(IID(Fresh(X[i]), (i, 1, 2))) == 1", "cannot go into a law"),
        ("P(Normal(X, Fresh(Y), 1)) == 1", "cannot be random"),
    ],
)
def test_a_misplaced_fresh_is_refused(statement, message):
    define = {"F(s)": "P(X <= s)", "G(Y)": "E(Fresh(X)*Y)", "H(Z, t)": "P(Z <= t)", "U": "Fresh(X)"}
    with pytest.raises(StatementError, match=message):
        nt.check(statement, random="X Y", define=define)


@pytest.mark.parametrize(
    "given",
    [
        "P(1/(Fresh(X) - Y) > 0) >= 0",
        "E(P(1/(Fresh(X) - Y) > 0)) >= 0",
        "Var(sign(1/(Fresh(X) - Y))) >= 0",
    ],
)
def test_what_is_defined_for_a_fresh_draw_need_not_be_for_the_variable_itself(given):
    """Each hypothesis holds when X and Y are one uniform variable."""
    assert nt.check("X != Y", given=given, random="X Y", seconds=1).status != "proved"


def test_a_definition_knows_that_a_mean_over_fresh_draws_is_random():
    define = {"U": "P(Fresh(X) <= X)", "F(t)": "P(U <= t)"}
    with pytest.raises(StatementError, match="is given a random value"):
        nt.check("F(U) == 1", random="X", define=define)
