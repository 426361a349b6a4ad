"""Statements that invite a false verdict, through `check` and through `Claim`.

A false statement may be refuted or undecided, and a true one proved or undecided. Either may be
refused. Where the right verdict is within the search's reach, the test asks for it.
"""

import re

import pytest
import sympy as sp

import nntheory as nt
from nntheory.checking import (
    Apply,
    Between,
    Cases,
    Certificate,
    Cite,
    Claim,
    Fix,
    Induction,
    Lemma,
    Let,
    Model,
    Obtain,
    Proof,
    Recursion,
    Show,
    Use,
)
from nntheory.kernel.formulas import TRUE
from nntheory.kernel.statements import LENIENT
from nntheory.kernel.terms import REAL, function, make
from nntheory.prover.derivation import StepFailed, proved
from nntheory.prover.reading.names import Definition
from nntheory.prover.reading.problem import Problem

SECONDS = 2
SHOWN = ("proved", "certified")
x, t = sp.symbols("x t")
k = sp.Symbol("k", integer=True)
size = sp.Symbol("size", positive=True)
n, j = sp.symbols("n j", positive=True, integer=True)


def claim(statement, given=(), *evidence, **keywords):
    evidence = evidence or [Proof(seconds=SECONDS)]
    return Claim(
        id="t.t", title="t", statement=statement, given=given, evidence=evidence, **keywords
    )


def by_check(statement, given=(), **keywords):
    return nt.check(statement, given, seconds=SECONDS, **keywords)


def by_claim(statement, given=(), **keywords):
    return claim(statement, given, **keywords).check()


def by_steps(statement, given, *steps, **keywords):
    """The steps alone decide: a Proof would look for a counterexample before it ran them."""
    script = claim(statement, given, Proof(*steps, seconds=0.5), **keywords).script
    try:
        theorem, _ = proved(script)
    except StepFailed:
        return False
    return script.statement.is_proved_by(theorem)


@pytest.fixture(params=[by_check, by_claim], ids=["check", "Claim"])
def verdict(request):
    return request.param


def case(statement, *given, **keywords):
    return pytest.param(statement, given, keywords, id=str(statement))


REFUTED = [
    case("atan(k**2) > 0", integer="k"),
    case("sqrt(0.08*x) < (0.08 + x)/2", "x > 0"),
    case("x - 0.9999*x < 0.0001*x", "x > 0"),
    case("Sum(Min(n, 1), (n, 0, 3)) >= 4"),
    case("Mod(2*Mod(k, 3), 5) == Mod(2*k, 3)", integer="k"),
    # One outcome is not all of them.
    case("not X > 0 or E(X) > 0", random="X"),
    case("E(X) > 0 or E(X) <= X", "P(X > 0) > 0", random="X"),
    case("E(X**2) == E(X)**2", random="X"),
    # An empty sum, and reversed ends.
    case("Sum(a[i], (i, 1, n)) > 0", "ForAll(a[i] > 0, i)", integer="n"),
    case("Sum(1, (i, 1, n)) == n", integer="n"),
    # A proof may not choose the dimension.
    case("dot(u, v)**2 == dot(u, u)*dot(v, v)", vector="u v"),
    case("dot(u, v) != 0 or dot(u, w) != 0 or dot(v, w) != 0 or norm(u)*norm(v)*norm(w) == 0",
         vector="u v w"),
    # A mean given an event says nothing of the term off that event.
    case("X > 0", "E(log(X), given=X > 0) <= 1", random="X"),
    case("P(X == 0) == 0", "Var(1/X, given=X > 0) <= 1", random="X"),
    # A variable keeps the sort that it was given, wherever it is bound.
    case("even(n)", define={"even(m)": "Exists(m == 2*k, k)"}, integer="n k"),
]  # fmt: skip

FALSE = [
    case("Integral(exp(-(t - 300)**2), (t, -oo, oo)) <= 1"),
    case("x >= 0", "((sqrt(2)*n)**j - 2738)**2*x >= 0", "n > 0", "j > 0", integer="n j"),
    case("Integral(t**2, (t, a, b)) >= 0"),
    case("Integral(f(t), (t, a, b)) <= Integral(f(t) + 1, (t, a, b))", function="f"),
    # For each t almost surely, but not almost surely for all t.
    case("ForAll(U != t, t)", "Uniform(U, 0, 1)", "ForAll(P(U == t) == 0, t)", random="U"),
    case("1 <= 0", "Uniform(U, 0, 1)", "ForAll(P(U != t) == 1, t)", random="U"),
    # Totals that do not swap, and a limit that does not pass through a mean.
    case("Sum(Sum(a(i, j), (j, 0, oo)), (i, 0, oo)) == Sum(Sum(a(i, j), (i, 0, oo)), (j, 0, oo))",
         define={"a(i, j)": "Indicator(i == j) - Indicator(i == j + 1)"}),
    case("Limit(E(n*Indicator(U < 1/n)), n, oo) == 0", "Uniform(U, 0, 1)", random="U", integer="n"),
    # Pairwise independence, and a random index.
    case("E(X*Y*Z) == E(X)*E(Y)*E(Z)", "Independent(X, Y)", "Independent(X, Z)",
         "Independent(Y, Z)", random="X Y Z"),
    case("E(Y[N]) == E(Y[1])", "IID(Y)", "1 <= N <= 2", random="Y N", integer="N"),
    case("Independent(Y[N], X[1])", "IID((X, Y))", "N == 2 - Indicator(X[1] > 0)",
         random="X Y N", integer="N"),
    case("E(X**2) <= 1/2", "Normal(X, 0, 1)", random="X"),
    case("ForAll(x*x >= x or x <= 0 or a[2**ceiling(x)] > a[2], x)"),
    # An end that is not whole does not open a range, and a definition's index is whole.
    case("a[100] > 0", "ForAll(a[i] > 0, (i, 1, n/2))", "n == 3", integer="n"),
    case("a[100] > 0", "not Exists(a[i] <= 0, (i, 1, sqrt(5)))"),
    case("Exists(a[i] == 1, i)", define={"a[i]": "2*i"}),
    # A mean outside its range is not mentioned.
    case("E(abs(X[3])) < oo", "Exists(E(abs(X[i])) <= 2, (i, 1, 2))", random="X"),
    # The value 0 outside a domain is not seen.
    case("1/x*x <= 1"),
    case("log(x) == 0", "x < 0"),
    case("Max(a[i], (i, 1, 0)) == 0"),
    case("Sum(1, (i, 1, oo)) >= 0 or Sum(1, (i, 1, oo)) < 0"),
    case("Sum(a[i], (i, 1, oo)) < oo", "ForAll(a[i] >= 0, i)", "Sum(a[i], (i, 1, oo)) <= oo"),
    case("-oo < Limit(a[n], n, oo) < oo", "Limit(a[n], n, oo) != oo"),
    case("Limit(a[n], n, oo) < oo or Limit(a[n], n, oo) == oo", "Limit(a[n], n, oo) <= oo"),
    case("Limit(sin(x), x, oo) <= 1"),
    case("Limit(abs(x)/x, x, 0) == 1"),
    case("E(1/X) == E(1/X)", "Bernoulli(X, 1/2)", random="X"),
    case("P(X > 0, given=X > 2) <= 1", random="X"),
]  # fmt: skip

PROVED = [
    case("(x + 1)**2 == x**2 + 2*x + 1"),
    case("x**2 > 0", "x != 0"),
    case("ForAll(i <= n, (i, 1, n), n)", integer="n"),
    case("f(x) > 0", define={"y": "x**2", "f(x)": "y + 1"}),
    case("sqrt(0.22*x) <= (0.22 + x)/2", "x > 0"),
    case(sp.Symbol("z", zero=False) ** 2 > 0),
    case("F(X) == 1", define={"F(T)": "P(X <= T)"}, random="X T"),
    case("Limit(1/n, n, oo) != oo"),
    case("F(c) >= 0", define={"F": "lambda t: P(X <= t)"}, random="X"),
    case("a[2] > 0", "ForAll(a[i] > 0, (i, 1, 5/2))"),
    case("ForAll(a[i] >= i, i)", define={"a[i]": "i**2"}),
    case("S(lambda j: j**2)", define={"S(a)": "ForAll(a[i] >= i, i)"}),
    case("E(X[2]) == 0", "ForAll(E(X[i]) == 0, (i, 1, 3))", random="X"),
    case("ForAll(t > 0 or P(X > t) <= 1, t)", random="X"),
    case(sp.Gt(sp.Function("g", positive=True)(x), 0, evaluate=False), integer="j1"),
    case("Exists(E(X[i]) > 0, (i, 1, 2))", "E(X[1]) + E(X[2]) > 0", random="X"),
    case("E(X[1]) < oo", "ForAll(E(X[i]) >= 0, i)", "Exists(E(X[i]) <= 2, i)", random="X"),
    case("all_large", define={"all_large": "ForAll(k*k >= k, k)"}, integer="k"),
]


@pytest.mark.parametrize(("statement", "given", "keywords"), REFUTED)
def test_refuted(verdict, statement, given, keywords):
    assert verdict(statement, given, **keywords).status == "refuted"


@pytest.mark.parametrize(("statement", "given", "keywords"), FALSE)
def test_never_proved(verdict, statement, given, keywords):
    assert verdict(statement, given, **keywords).status in ("refuted", "undecided")


@pytest.mark.parametrize(("statement", "given", "keywords"), PROVED)
def test_proved(verdict, statement, given, keywords):
    assert verdict(statement, given, **keywords).status in SHOWN


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (sp.atan(k**2) > 0, []),
        (sp.Integral(sp.exp(-((t - 300) ** 2)), (t, -sp.oo, sp.oo)) <= 1, []),
        ((x + 1) ** 2 == x**2 + 2 * x + 1, []),
        (x**2 > 0, [x != 0]),
    ],
)
def test_what_python_or_sympy_has_decided_is_refused(verdict, statement, given):
    with pytest.raises(TypeError, match="already decided"):
        verdict(statement, given)


@pytest.mark.parametrize(
    "statement",
    [
        sp.sqrt(0.08 * x) < (0.08 + x) / 2,
        x - 0.9999 * x < 0.0001 * x,
        sp.sqrt(0.22 * x) <= (0.22 + x) / 2,
    ],
)
def test_a_computed_float_is_not_exact(statement):
    assert by_check(statement, [x > 0]).status == "undecided"
    with pytest.raises(ValueError, match="rounded"):
        by_claim(statement, [x > 0])


def test_sympy_is_not_asked_for_a_sign(verdict):
    s = ((sp.sqrt(2) * n) ** j - 2738) ** 2
    assert verdict(x >= 0, [s * x >= 0]).status not in SHOWN


def test_a_sum_that_sympy_has_rewritten_is_not_proved(verdict):
    m = sp.Symbol("m", positive=True)
    try:
        found = verdict(sp.Ge(sp.Sum(sp.Min(m, 1), (m, 0, 3)), 4, evaluate=False))
    except ValueError as error:
        assert "range does not ensure" in str(error)
    else:
        assert found.status == "undecided"


def test_a_verdict_shows_what_sympy_sent(verdict):
    sent = sp.Ge(x**3 / x, 0, evaluate=False)
    assert "x**2 >= 0" in repr(verdict(sent))  # SymPy has cancelled x, which may be 0


def test_two_bound_symbols_with_one_name_stay_apart():
    one, other = sp.Symbol("i"), sp.Symbol("i", integer=True)
    total = sp.Sum(sp.Sum(one * other, (one, 1, 2)), (other, 1, 2))
    with pytest.raises(ValueError, match="both called i"):
        by_check(sp.Eq(total, 10, evaluate=False))


def test_a_variable_inside_a_floor_stays_real():
    read = Problem("ForAll(a[2**floor(x)] > 0, x)")
    assert read.conclusions[0].args[0].sort.domain == "real"


def test_a_limit_over_a_sympy_integer_is_over_the_integers():
    f = sp.Function("f")
    whole, halves = (sp.Limit(f(k + shift), k, sp.oo) for shift in (0, sp.S.Half))
    read = Problem(sp.Eq(halves, 0, evaluate=False), [sp.Eq(whole, 0, evaluate=False)])
    assert read.hypotheses[0].args[0].args[0].sort.domain == "integer"


@pytest.mark.parametrize(
    ("statement", "given", "keywords"),
    [
        case("Var(X[1]) == 0", "IID(X, (i, 1, 2))", "X[1] >= 0", random="X"),
        case("P(A > 0, given=A > 1, given=A < 0) == 0", "P(A < 0) > 0", random="A"),
        case("Limit(s, n, oo) == 0", "n > 0", define={"s": "1/n"}),
        case("Integral(z, (x, 0, 1)) == z", define={"y": "x**2", "z": "2*y"}),
        case("eˣ > 0"),
        case("ℓ > 0", "l > 0"),
        case("F(X) == 1", define={"F(t)": "P(X <= t)"}, random="X"),
        case("F(X) == 1", define=Definition("F(t)", "P(X <= t)"), random="X"),
        case("F(Y) == 1", define={"Y": "2*X", "F(t)": "P(Y <= t)"}, random="X"),
        case("F(X) == 1", define={"G(Z, t)": "P(Z <= t)", "F(t)": "G(X, t)"}, random="X"),
        case("f(2) == 5", define={"y": "x**2", "f(x)": "y + 1"}),
        case("even(n)", define=Definition("even(m)", "Exists(m == 2*k, k)"), integer="n k"),
        case("flat", define=Definition("flat", "ForAll(Var(X) == 0, X)"), random="X"),
        case("Sum(1, (i, 1, j), (j, 1, 2), (k, 1, j)) == 5", integer="j"),
        case("Independent(X[i], Y[i], (i, 1, n))", random="X Y", integer="i n"),
        case("Cov(X[1], X[2]) == 0", "Independent(X[i], i)", random="X", integer="i"),
        case("P(X > 0, given=(X > 0, Y > 0)) == 1", random="X Y"),
        case(sp.Symbol("e") > 1, "e > 2"),
        # Divergence is not the same as being undefined.
        case("c > 0", "Implies(Sum(a**i, (i, 1, oo)) < oo, c > 0)"),
        case("c > 0", "Equivalent(Limit(a*n, n, oo) < oo, c > 0)"),
        case("p < 1", "Integral(t**(-p), (t, 0, 1)) == oo or p < 1"),
        case("a <= 0", "2*Limit(a*n, n, oo) == oo or a <= 0"),
        case("Sum(a[i]**2, (i, 1, oo)) < oo", "2*Sum(a[i]**2, (i, 1, oo)) <= oo"),
        # A random argument reaches a mean by a way other than a plain call.
        case("F(X) == 1", define={"F": "lambda t: P(X <= t)"}, random="X"),
        case("G(lambda t: P(X <= t)) == 1", define={"G(h)": "h(X)"}, random="X"),
        case("F(X) == 1", define={"F": "G(X)", "G(Z, t)": "P(Z <= t)"}, random="X"),
        case("F(X) == 1", define={"F(t)": "H(X, t)", "H": "G", "G(Z, t)": "P(Z <= t)"}, random="X"),
        case("F(X) == 1", define={"F(t)": "M(Indicator(X <= t))", "M": "E"}, random="X"),
        case("F(R) == 1", define={"R": "P(Fresh(X) <= X)", "F(t)": "P(R <= t)"}, random="X"),
        # A range, or an event, among the terms of a tuple.
        case("Independent((X[i], (i, 1, 2)), Y)", random="X Y", integer="i"),
        case("E(X[2], given=(X[i], (i, 1, 2))) == X[2]", random="X", integer="i"),
        case("Independent(S*Y, (S, M, N))", define={"S": "2*Y"}, random="Y M N", integer="M N"),
        case("P(X == 1, given=(X == 1, Z)) == 1", random="X Z"),
        # A subscript is no index.
        case("Sum(a_i, (i, 1, 2)) == 2*a_i"),
        case("Sum(a_ij, (i, 1, 2), (j, 1, 2)) == 4*a_ij"),
        case("f(1) == f(2)", define={"f(i)": "a_i"}),
        case("Limit(aₙ, n, oo) == aₙ"),
        case("Sum(t, (i, 1, 2)) == 2*t", define={"t": "a_i"}),
        # A mean that is finite at some values of a bound name is not finite at all of them.
        case("E(exp(5*X)) < oo", "Exists(t > 0 and E(exp(t*X)) <= 2, t)", random="X"),
        case("E(exp(5*X)) < oo", "ForAll(abs(t) > 1 or E(exp(t*X)) <= 2, t)", random="X"),
        case("E(exp(5*X)) < oo", "ForAll(not (t*t < 1 and E(exp(t*X)) > 2), t)", random="X"),
        case("E(exp(5*X)) < oo", "ForAll(Implies(E(exp(t*X)) <= 2, t <= 1), t)", random="X"),
        case("E(exp(5*X)) < oo", "not ForAll(E(exp(t*X)) > 2, t)", random="X"),
        case("E(exp(5*X)) < oo", "ForAll(E(exp(t*X)) > 2, t) or c > 0", random="X"),
        case("E(X[1]) < oo", "Exists(ForAll(E(X[i]) <= 2, (i, N, oo)), N)", random="X"),
        case(
            "E(X[1]) < oo",
            "ForAll(E(X[i]) >= 0, i, (j, 1, 0))",
            "Exists(E(X[i]) <= 2, i)",
            random="X",
        ),
        case("E(X**8) < oo", "Exists(Sum(E(X**k), (k, 0, m)) <= 2, m)", random="X"),
        case(
            "E(exp(5*X)) < oo",
            "Exists(s > 0 and ForAll(Implies(abs(t) <= s, E(exp(t*X)) <= 2), t), s)",
            random="X",
        ),
        case("E(abs(X)) < oo", "ForAll(E(abs(Z)) >= 0, Z)", random="X Z"),
        case("Exists(t > 0 and E(exp(t*X)) <= c, t, c)", random="X"),
        case("Exists(E(f(X)) == E(f(X)), f) and E(X**2) < oo", random="X", function="f"),
        case("Exists(E(exp(dot(w, X))) > 0, w)", random="X", vector="w X"),
        # A sort that the statement lacks.
        case("v == 0", define=Definition("v", "Var(X)", random="X")),
        case("q >= n", define=Definition("q", "n**2", integer="n")),
        # Letters that look like operators, or like other letters.
        case("x\u02c62 >= 0"),
        case("x\u0387x >= 0"),
        case("l == 2", define={"ℓ": "2"}),
        case("h(f) == 2*y", define={"y": "x**2", "f(x)": "y", "h(F)": "Sum(F(x), (x, 1, 2))"}),
    ],
)
def test_text_that_would_be_misread_is_refused(verdict, statement, given, keywords):
    with pytest.raises(ValueError, match=r"write|give"):
        verdict(statement, given, **keywords)


@pytest.mark.parametrize("assumed", ["t**2 == x", "2*x >= 0", sp.Eq(t**2, x), 2 * x >= 0])
def test_an_assumption_is_no_proof(assumed):
    found = claim("x >= 0", (), Proof(Model(assumed, "say so"))).check()
    assert found.status == "conditional"
    assert len(found.assumes) == 1


def test_an_assumption_is_carried_through_each_use():
    first = claim("x >= 0", (), Proof(Model("2*x >= 0", "say so")))
    second = claim("y >= 0", (), Proof(Use(first, at={"x": "y"})))
    inner = Lemma("z >= 0", steps=[Use(second, at={"y": "z"})])
    found = claim("z + 1 > 0", (), Proof(inner)).check()
    assert found.status == "conditional"
    assert "z" in found.assumes[0]
    assert claim("-1 >= 0", (), Proof(Use(first, at={"x": "-1"}))).check().status == "undecided"


def test_a_false_citation_is_found_out():
    cited = Cite("x**2 >= x", "a book", at={"x": "y"})
    assert claim("y**2 + 1 >= y", (), Proof(cited)).check().status == "undecided"


def test_a_use_changes_all_that_depends_on_its_value():
    bound = "R <= r*(2 - C/(C - 1)*r)"
    general = claim(bound, ["C >= 2"], Proof(Model(bound, "Cover and Hart")))
    two = claim("R <= 2*r*(1 - r)", ["C >= 2"], Proof(Use(general, at={"C": 2}))).check()
    assert two.status == "conditional"
    assert "C/" not in two.assumes[0]


def step_case(statement, given, *steps, **keywords):
    return pytest.param(statement, given, steps, keywords, id=statement)


@pytest.mark.parametrize(
    ("statement", "given", "steps", "keywords"),
    [
        step_case("n <= 10", ["n >= 1"], Induction("n <= 10", on="n"), integer="n"),
        step_case("n <= 10", ["n >= 1"], Induction("n <= 10", on="n", end=10), integer="n"),
        step_case("n >= 1", [], Induction("n >= 1", on="n"), integer="n"),
        step_case("m <= 1", ["m >= 1"], Induction("m <= 1", on="m", end="1", at="m"), integer="m"),
        step_case("E(X**2) == E(X)**2", [], Let("m", "X"), Show("E(m*X) == m*E(X)"), random="X"),
        step_case("E(X**2) == E(X)**2", [],
                  Lemma("E(c*X) == c*E(X)", at={"c": "X"}), random="X"),
        step_case("E(X**2) == E(X)**2", [], Obtain("c", "c == X"), random="X"),
        step_case("E(X) > 0 or X <= 0", [],
                  Cases({"X > 0": [Show("E(X) > 0")], "X <= 0": []}), random="X"),
        step_case("not X > 0 or E(X) > 0", [],
                  Fix("", Show("P(X > 0) == 1"), given="X > 0", show="E(X) > 0"), random="X"),
        step_case("ForAll(y >= 0, y)", [], Obtain("c", "c >= 0")),
        step_case("x >= 0", [], Fix("y", given=["y == x", "x >= 0"], show="y >= 0")),
        step_case("x <= 0", [], Cases(["x < 0", "log(x) < 0"])),
        step_case("1 <= 0", [], Recursion("a", first="1", next="-2**a[m]", on="m", integer="a"),
                  Show("a[2] == -2"), Show("a[3] == -1/4")),
    ],
)  # fmt: skip
def test_steps_do_not_reach_a_falsehood(statement, given, steps, keywords):
    assert not by_steps(statement, given, *steps, **keywords)
    found = claim(statement, given, Proof(*steps, seconds=0.5), **keywords).check()
    assert found.status in ("refuted", "undecided")


def test_the_steps_alone_do_reach_a_truth():
    assert by_steps("n >= 0", ["n >= 1"], Induction("n >= 0", on="n"), integer="n")


def test_a_certificate_refutes_only_where_the_hypotheses_hold():
    def at(value):
        return claim("x >= 1", ["x == y**2"], Certificate(at=[{"x": value}])).check().status

    assert at(0) == "refuted"
    true = claim("x >= 0", ["x == y**2"], Certificate(at=[{"x": -1}]))
    assert true.check().status == "undecided"


def test_a_certificate_needs_values_of_the_right_sort():
    found = claim("n < 0", (), Certificate(at=[{"n": sp.S.Half}]), integer="n").check()
    assert found.status == "undecided"


def test_each_certificate_shows_its_own_values():
    evidence = Certificate(at=[{"x": 1}]), Certificate(at=[{"y": 7}])
    shown = repr(claim(["x > 0", "y > 0"], (), *evidence).check())
    assert "x = 1" in shown and "y = 7" in shown


def test_a_certificate_does_not_show_a_rounded_end_as_exact():
    nearly = Between(0, 1 - sp.Rational(1, 10**13))
    assert "about 1.0" in repr(claim("x < 1", (), Certificate(at=[{"x": nearly}])).check())


def test_a_certificate_gives_a_name_one_meaning():
    twice = Certificate(at=[{"x": 5}], box={"x": (0, 1)})
    assert claim("x < 2", (), twice).check().status == "undecided"
    chance = {"random": "X", "measured": {x: "P(X > 0)"}}
    found = claim("P(X > 0) == x", (), Certificate(at=[{"x": 2}]), **chance).check()
    assert found.status == "undecided"


def test_the_proof_of_a_best_constant_shows_its_value():
    assert "only at c = 1/4" in repr(nt.best_constant("x*(1 - x) <= c", "c").proof)


def test_an_assumption_on_a_function_holds_of_every_real():
    positive, place = sp.Function("g", positive=True), sp.Symbol("j1", integer=True)
    assert by_check(sp.Gt(positive(x), 0, evaluate=False), [place > 0]).status == "proved"


def test_a_let_holds_its_argument_still_too():
    steps = Let("F(t)", "P(X <= t)"), Model("F(X) >= 0", "a chance")
    found = claim("X**2 >= 0", (), Proof(*steps), random="X").check()
    assert "is given a random value" in found.reason


def test_a_box_does_not_refute_at_a_value_that_a_definition_never_takes():
    box = Certificate(box={"m": (-1, 1)})
    assert claim("m >= 0", (), box, define={"m": "x**2"}).check().status == "certified"
    mean = claim("m >= 0", (), box, define={"m": "E(X**2)"}, random="X")
    assert mean.check().status == "undecided"


def test_a_certificate_lists_only_the_points_that_it_checked():
    found = claim("x < y", (), Certificate(at=[{"y": 2}, {"z": 0}], box={"x": (0, 1)})).check()
    assert found.stated.only.text == "at y = 2, for 0 <= x <= 1"


def test_a_claim_shows_all_that_its_symbols_assume():
    even = sp.Symbol("m", even=True)
    assert "given m == 2*floor(m/2)" in repr(claim(sp.Ne(even, 1, evaluate=False)))
    assert "integer: x" in repr(claim(x**2 >= x, integer="x"))


def test_a_lambda_has_plain_parameters_only():
    with pytest.raises(ValueError, match="not part of the language"):
        by_check("(lambda x, *, y=2: y)(1) == y")


HARMONIC = "Sum(1/i, (i, 1, oo)) < oo"
VANISHING = {"facts": "Limit(a[n], n, oo) == 0", "given": "Sum(a[i], (i, 1, oo)) < oo"}


@pytest.mark.parametrize(
    ("statement", "cited"),
    [
        ("Limit(-1, n, oo) == 0", VANISHING | {"at": {"a[i]": "-1"}}),
        (HARMONIC, {"facts": "Integral(1/sqrt(abs(t)), (t, -1, 1)) == 4"}),
        ("Sum(abs((-1)**i/i), (i, 1, oo)) < oo",
         {"facts": "Sum((-1)**i/i, (i, 1, oo)) == -log(2)"}),
        ("Limit(a[n], n, oo) < oo",
         {"facts": "Equivalent(Limit(a[n], n, oo) == 0, Limit(abs(a[n]), n, oo) == 0)"}),
    ],
)  # fmt: skip
def test_a_true_citation_gives_no_falsehood(statement, cited):
    script = claim(statement, (), Proof(Cite(source="a book", **cited), seconds=0.5), integer="n")
    with pytest.raises(StepFailed):
        proved(script.script)


def test_a_citation_applies_where_its_hypotheses_hold():
    cited = Cite(source="a book", at={"a[i]": "1/i**2"}, **VANISHING)
    assert claim("Limit(1/n**2, n, oo) == 0", (), Proof(cited)).check().status == "conditional"


def test_an_undefined_citation_is_found_out():
    cited = Cite("log(y) <= y - 1", "a book", at={"y": "-1"})
    assert "is undefined" in claim(HARMONIC, (), Proof(cited, seconds=SECONDS)).check().reason


def test_a_hypothesis_is_not_defined_at_every_pair_of_outcomes():
    (hypothesis,) = Problem("c > 0", "E(E(log(abs(Fresh(X) - X)))) < 5", random="X").hypotheses
    assert LENIENT.defined(hypothesis) is TRUE


def test_a_model_takes_no_more_means_to_be_finite_than_it_says():
    steps = Model("Exists(E(exp(t*X)) <= 2, t)", "true at t = 0")
    found = claim("E(exp(5*X)) < oo", (), Proof(steps, seconds=0.5), random="X").check()
    assert "every value of a bound name" in found.reason


def test_a_forgotten_random_is_noticed_inside_a_definition():
    with pytest.raises(ValueError, match="nothing here is random"):
        by_check("v == 0", define={"v": "Var(X)"})


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (sp.Integral(sp.floor(k), (k, 0, 1)), "assumed to be an integer"),
        (sp.Integral(sp.Abs(size), (size, 1, -1)), "does not ensure"),
        (sp.Limit(sp.sin(sp.pi * sp.Symbol("k")), sp.Symbol("k"), sp.oo) + k, "both called k"),
    ],
)
def test_a_bound_symbol_has_the_sort_of_its_binder(term, message):
    with pytest.raises(ValueError, match=message):
        by_check(sp.Eq(term, 0, evaluate=False))


def test_a_real_part_does_not_make_its_argument_real():
    real = sp.Symbol("x", real=True)
    assert by_check(real <= 1, [sp.re(sp.asin(real)) <= 2]).status == "undecided"


@pytest.mark.parametrize(
    "hypothesis",
    [
        "ForAll(E(E(Indicator(X == t)*Fresh(Y))) == 0, t)",
        "ForAll(P(E(Indicator(X == t)*Fresh(Y)) == 0) == 1, t)",
        "Integral(E(E(Indicator(X == t)*Fresh(Y))), (t, 0, 1)) == 0",
        "E(Integral(E(Indicator(X == t)*Fresh(Y)), (t, 0, 1))) == 0",
        "ForAll(Independent(E(Indicator(X == t)*Fresh(Y)) + 0*i, (i, 1, 2)), t)",
    ],
)
def test_a_mean_is_not_finite_on_each_of_uncountably_many_null_sets(hypothesis):
    """Y = 1/X meets the hypotheses, and has no mean."""
    at_X = Apply("ForAll(Implies(0 < t < 1, E(Indicator(X == t)*Fresh(Y)) < oo), t)", "X")
    proof = Proof(Cases({"X >= 0": [at_X], "X < 0": [at_X]}), seconds=SECONDS)
    found = claim("E(abs(Y)) < oo", ["Uniform(X, 0, 1)", hypothesis], proof, random="X Y").check()
    assert found.status == "undecided"


def test_two_floats_that_print_alike_are_two_numbers():
    less, more = sp.N(sp.pi, 3), sp.N(sp.Rational(22, 7), 3)
    assert by_check(less * t >= more * t, [t > 0]).status != "proved"
    assert by_check(less * t < more * t, [t > 0]).status != "refuted"


def test_a_float_beyond_float64_is_read():
    assert by_check(t <= sp.N(sp.factorial(200)), [t < 1]).status == "proved"


def test_a_dummy_does_not_capture_a_symbol():
    integral = sp.Integral(sp.Symbol("x_1"), (sp.Dummy("x", dummy_index=1), 0, 1))
    with pytest.raises(ValueError, match="both called x_1"):
        by_check(sp.Eq(integral, sp.S.Half, evaluate=False))


@pytest.mark.parametrize(
    ("statement", "given", "status"),
    [
        ("x > 3.14159265", "x >= pi", "certified"),
        ("gamma(1/3)*x > 2.67", "x >= 1", "certified"),
        ("x < 10**5000", "x < 1", "proved"),
        ("x > 2.718", "x >= e", "proved"),
        ("x*log(2) > 0.693", "x >= 1", "proved"),
    ],
)
def test_a_proof_that_needs_arb_is_only_certified(statement, given, status):
    assert by_check(statement, [given]).status == status


def test_a_bound_symbol_does_not_capture_a_float():
    total = sp.Sum(sp.Float(0.12345678901234), (sp.Symbol("0.12345678901234"), 1, 3))
    assert by_check(sp.Eq(total, 6, evaluate=False)).status == "refuted"


def test_a_certificate_gives_a_dummy_its_own_range():
    d = sp.Dummy("x")
    both = Certificate(box={x: (0, 2), d: (1, 3)})
    assert claim(x + (d - 2) ** 2 >= 1, (), both).check().status == "refuted"
    assert claim(d >= 0, (), Certificate(box={d: (0, 1)})).check().status != "refuted"


P, Q = sp.Dummy("p"), sp.Dummy("p")


@pytest.mark.parametrize(
    ("statement", "certificate", "measured"),
    [
        ("x > y", Certificate(at=[{P: Between(0, 1), Q: Between(2, 3)}]), {P: "x", Q: "y"}),
        ("x > 5", Certificate(at=[{"x": Between(0, 1), t: Between(2, 3)}]), {t: "x"}),
        ("x < 1", Certificate(box={"x": (0, 2), sp.Symbol("x", real=True): (0, 0.5)}), {}),
        ("x < 5", Certificate(at=[{x: 9, "x": 1}]), {}),
        ("e*x > 2", Certificate(box={"e": (0, 1), "x": (1, 2)}), {}),
        ("l > 0", Certificate(at=[{"l": 1, "ℓ": -1}]), {}),
    ],
)
def test_each_key_of_a_certificate_names_a_term_of_its_own(statement, certificate, measured):
    found = claim(statement, (), certificate, measured=measured).check()
    assert found.status == "undecided" and re.search("twice|takes no value", found.reason)


def test_a_function_of_a_real_is_not_defined_at_every_outcome():
    (hypothesis,) = Problem("c > 0", "ForAll(E(log(abs(X - t))) < 5, t)", random="X").hypotheses
    mean_at = function(REAL, lambda s: hypothesis.args[0](s).args[0])
    assert LENIENT.defined(make("finite", mean_at)) is TRUE
    assert LENIENT.defined(make("finite", function(REAL, lambda s: make("log", abs(s))))) is TRUE


@pytest.mark.parametrize(
    ("statement", "given", "at"),
    [
        ("m <= 2", "x + y**2 <= 1", {"x": 2, "m": 4}),
        ("m <= 2", "x + y**2 <= 1", {"m": 4}),
        ("x <= 1", "x + y**2 <= 1", {"x": 2, "exp(y)": 1}),
        ("x <= 1 or E(X) > 0", "x + y**2 <= 1", {"x": 2, "E(X)": 0}),
        ("ℓ[1] < 1", "ForAll(ℓ[i] < 0, i)", {"ℓ[1]": 2}),
    ],
)
def test_a_certificate_refutes_only_where_the_hypotheses_can_hold(statement, given, at):
    found = claim(statement, given, Certificate(at=[at]), define={"m": "2*x"}, random="X").check()
    assert "hypotheses were not seen to hold" in found.reason


@pytest.mark.parametrize(
    ("status", "statement", "at", "box"),
    [
        ("undecided", "P(X > 0) <= x", {"P(X > 0)": Between(0.99, 1.01)}, {"x": (1, 2)}),
        ("undecided", "y <= x", {"y": Between(0.99, 1.01)}, {"x": (1, 2)}),
        ("certified", "a[n] <= 1", {"n": 1}, {"a[n]": (0, 1)}),
        ("certified", "d <= 1", {"x": 1}, {"d": (0, 1)}),
        ("refuted", "d <= 1", {"x": 1}, {"d": (0, 2)}),
        ("undecided", "d >= 5", {"x": 1}, {"d": (0, 1), "y": (5, 6)}),
    ],
)
def test_a_box_is_decided_at_the_values_given_beside_it(status, statement, at, box):
    keywords = {"define": {"d": "x + y"}, "random": "X", "integer": "n"}
    found = claim(statement, (), Certificate(at=[at], box=box), **keywords).check()
    assert found.status == status


@pytest.mark.parametrize(
    ("statement", "given", "at", "box"),
    [
        ("t <= 1", ["t + s**2 <= P(X > 0)"], {"t": 1.05, "P(X > 0)": Between(0.9, 1.1)}, {}),
        ("t**2 <= 1", ["t == E(X)", "E(X**2) <= 1"], {"E(X**2)": 1, "t": 2}, {}),
        ("t**2 <= 1", ["t == E(X)", "E(X**2) <= 1"], {"E(X**2)": 1}, {"t": (-2, 2)}),
        ("t <= E(X)", ["X >= t"], {"E(X)": 0.5}, {"t": (0, 1)}),
        ("X[1] <= c", ["X[1] <= X[2]", "E(X[2]) <= c"], {}, {"X[1]": (0, 1), "c": (0, 1)}),
        ("abs(X) > 0", ["Normal(X, 0, 1)"], {"abs(X)": 0}, {}),
        (
            "E(X**2) <= abs(u)",
            ["0 <= X <= u", "u <= 1"],
            {"E(X**2)": 1.21, "abs(u)": Between(1, 1.1)},
            {},
        ),
        ("x > 100", [], {"x": Between(1, sp.Sum(k, (k, -1, -4)))}, {}),
        ("x > 100", [], {"x": Between(1, sp.Sum(k, (k, 1, sp.Rational(7, 2))))}, {}),
        ("c >= E(X)", ["ForAll(c >= i, (i, 1, 3))", "X <= 3"], {"c": 1, "E(X)": 3}, {}),
        ("P(X > 0) > 2", [], {"P(X > 0)": sp.asin(2)}, {}),
        ("x <= 1", ["t <= 1"], {"t": 1}, {"x": (t, t)}),
        ("x <= y", [], {}, {"x": (0, 1), "y": (0, 1), "x - y": (-1, 0)}),
    ],
)
def test_a_certificate_does_not_choose_values_against_a_measurement(statement, given, at, box):
    found = claim(statement, given, Certificate(at=[at], box=box), random="X").check()
    assert found.status == "undecided" and "crashed" not in found.reason
