"""Text that a reader would take in one sense, and the prover once took in another."""

import pytest
import sympy as sp

import nntheory as nt
from nntheory.checking import Certificate, Claim, Control, Model, Proof
from nntheory.prover.reading.names import Definition
from nntheory.prover.reading.problem import Problem


def case(first, statement, *given, **keywords):
    return pytest.param(first, statement, given, keywords, id=str(statement))


ell = sp.Symbol("ℓ")
whole = sp.Symbol("n", integer=True)
size = sp.Symbol("x", nonnegative=True)
left, right = sp.symbols("A B", commutative=False)

REFUSED = [
    # A declaration takes effect, or is refused.
    case("does not ensure", "n % 2 == 0", define={"m": "n/2"}, integer="m n"),
    case("does not ensure", "m[1] == floor(m[1])", define={"m[i]": "x"}, integer="m"),
    case("not used", "x == floor(x)", define={"m[i]": "x"}, integer="m"),
    case("does not ensure", "Var(S) == 0", define={"S": "2*a"}, random="S"),
    case("does not ensure", "u*u >= 0", define={"u": "v"}, vector="u"),
    case("the parameter k", "f(x)", define={"f(k)": "k**2 >= k"}, integer="k"),
    case("range is of integer", "Sum(Var(X), (X, 1, 2)) == 0", random="X"),
    case("range is of real", "Integral(floor(k), (k, 0, 1)) == 0", integer="k"),
    case("with its argument", "Integral(f, (t, 0, 1)) == f", function="f"),
    case("continuous", "Implies(Uniform(X, 1, 6), E(X) == 9)", random="X", integer="X"),
    # A mean that is passed as an argument captures a random parameter as any other would.
    case("random value", "F(P, X) == 1", random="X", define={"F(Q, t)": "Q(X <= t)"}),
    case("random value", "(lambda Q, t: Q(X <= t))(P, X) == 1", random="X"),
    case("random value", "F(P)(X) == 1", random="X", define={"F(Q)": "lambda t: Q(X <= t)"}),
    case(
        "random value",
        "G(M) == 1",
        random="X",
        define={"M(A)": "P(A)", "F(Q, t)": "Q(X <= t)", "G(Q)": "F(Q, X)"},
    ),
    case("random value", "F(Pr, X) == 1", random="X", define={"F(Q, t)": "Q(X <= t)", "Pr": "P"}),
    case("random value", "G(X)(P) == 1", random="X", define={"G(t)": "lambda Q: Q(X <= t)"}),
    case("random value", "(lambda t: lambda Q: Q(X <= t))(X)(P) == 1", random="X"),
    case(
        "random value",
        "G(X) == 1",
        random="X",
        define={"G(t)": "A(K, t)", "K": "H", "A(h, u)": "h(X, u)", "H(Z, s)": "P(Z <= s)"},
    ),
    case(
        "random value",
        "A(H(X), X) == 1",
        random="X",
        define={"A(h, u)": "h(u)", "H(Z)": "lambda s: P(Z <= s)"},
    ),
    case(
        "whole function",
        "E(F(U)) == E(m(U))",
        *("Independent(F, U)", "Uniform(U, 0, 1)", "ForAll(E(F(t)) == m(t), t)"),
        random="F U",
        function="F m",
    ),
    case("random value", "F(abs, abs(X)) == 1", random="X", define={"F(g, t)": "P(g(X) <= t)"}),
    case("random value", "A(lambda x: abs(x - X)) == 0", random="X", define={"A(g)": "E(g(X))"}),
    case("random value", "F(X) == 1", random="X", define={"F(t)": "P(Fresh(X - t) <= 0)"}),
    case("usual e", "Q(2) == exp(2)", "E(e) == 0", random="e", define=Definition("Q(x)", "e**x")),
    case("usual log", "g == 0", "log(2) > 0", function="log", define=Definition("g", "log(1)")),
    # Text and SymPy agree on what a name is.
    case(
        "only inside",
        "g",
        sp.Eq(sp.Limit(1 / whole, whole, sp.oo), 0),
        define=Definition("g", "n**2 >= n"),
    ),
    case("only inside", ["n**2 >= n", sp.Eq(sp.Limit(1 / whole, whole, sp.oo), 0)]),
    case("one name", "ϵ > 0", sp.Symbol("ε") > 1),
    case("another name", ell > 0, define={"ℓ": "1"}),
    case("need not be a real", sp.Gt(sp.Symbol("z", imaginary=True) ** 2, 0, evaluate=False)),
    case("for every pi", "f(1) == 0", define={"f(pi)": "0"}),
    case("both as an index", "ForAll(Implies(0 < t < 1, (a[t] if t % 1 == 0 else t) > 1), t)"),
    # A declaration misses its name.
    case('integer="n k"', "(n*k)**2 >= n*k", integer="nk"),
    case('integer="n"', "n**2 >= n", integer="N"),
    case("another name", ell**2 >= ell, integer="ℓ"),
    case('random="V"', "E(U*V) == E(U)*E(V)", random="U"),
    case('random="V"', "p*(1 - p) == 0", "Bernoulli(V, p)", random="U"),
    case('random="Y"', "Var(X + Y) == Var(X)", random="X"),
    case('random="Y"', "Independent(X + Y, Z)", "Independent(X, Z)", random="X Z"),
    case('random="a"', "E(a*b) == E(a)*E(b)"),
    case('random="c"', "p*(1 - p) == 0", "Bernoulli(c, p)"),
    case('random="W"', "spread(W) == 0", define={"spread(X)": "Var(X)"}, random="X"),
    # An index is whole, and a range holds only integers.
    case("an integer is needed", "a[n] >= n", define={"a[n]": "n**2"}),
    case("an integer is needed", "a(x) >= x", define={"a[n]": "n**2"}),
    case("only integers", "Max(p*(1 - p), (p, 0, 1)) == 1/4"),
    case("only integers", "ForAll(mu**2 >= mu, (mu, 0, log(3)))"),
    case("only integers", "ForAll(x**2 >= x, (x, -n, n))", integer="n"),
    case("three variables", "ForAll(a >= Min(b, c), (a, b, c))", integer="a b c"),
    case("floor", "ForAll(Exists(i == x, (i, x, x)), x)"),
    case('integer="x"', "ForAll(frac(x) == 0 or a[x - frac(x)] > a[0], x)"),
    case("index and as a real", "ForAll(frac(x) == 0 or a[x] > a[0], x)"),
    case("over the reals", "Exists(n == 2*k, k)", integer="n"),
    case("over the reals", "ForAll(n != 2*k, k)", "n % 2 == 1", integer="n"),
    case("over the reals", "Limit(f(x), x, oo) == 0", "Limit(f(n), n, oo) == 0", function="f"),
    case("over the reals", "ForAll(Implies(n == 2*k, n % 2 == 0), k)", integer="n"),
    case("over the reals", "ForAll(Equivalent(n == 2*k, k == n//2), k)", integer="n"),
    case("only integers", "ForAll(t**2 >= t, (t, 0, norm(v)))", vector="v"),
    case("only integers", "Max(p*(1 - p), (p, a, b)) == 1/4", define={"a": "0", "b": "1"}),
    case('integer="p"', "ForAll(Implies(0 < p < 1, Sum(k, (k, 0, n*p)) < 0), p)", integer="n"),
    case('integer="p"', "ForAll(Implies(p == 1/2, a[p + 1/2] > a[1]), p)"),
    case('integer="t"', "ForAll(Implies(2*t == n, a[t + n/2] > a[1]), t)", integer="n"),
    case('integer="x y"', "Exists(0 < x < 1 and Sum(i, (i, 1, x + y)) == 3, x, y)"),
    case('integer="x"', "ForAll(Implies(0 < x < 1, g(x) > 5), x)",
         define={"g(u)": "a[u] if u == 3 else 0"}),
    case('integer="h"', "Exists(0 < h < 1 and Sum(h, (i, 1, 1/h)) == 1, h)"),
    case('integer="x"', "ForAll(Implies(0 < x < 1, a[x - x % 1] > a[0]), x)"),
    case('integer="x"', "ForAll(x**2 >= x or a[2**k if x > 0 else 1] < 0, x)", integer="k"),
    case('integer="x"', "ForAll(x**2 >= x and U(x), x)",
         define={"U(m)": "ForAll(i > 0, (i, 1, m))"}),
    case("index elsewhere", "S(f) >= 0 and ForAll(f(x) >= 0, x)", "ForAll(f(x) == x**2 - x, x)",
         function="f", define={"S(a)": "a[1] + a[2]"}),
    case("sequence is needed", "IID(())"),
    # One name in two roles.
    case("about one i", "Sum(a[i], (i, 1, n)) >= 0", "a[i] >= 0", integer="i n"),
    case("about one k", "Sum(a[k]*b[k], (k, 1, 3)) >= 0", "a[k] >= 0", "b[k] >= 0", integer="k"),
    case("about one x", "ForAll(x**2 > 0, x)", "x > 0"),
    case("about one x", "Exists(x + 1 == 0, x)", "x > 0"),
    case("about one x", "f(0) >= 0", "f(x) >= 0", function="f"),
    case("about one i", "a[1] > 0", "a[i] > 0", "i >= 1", integer="i"),
    case("cannot be bound", "ForAll(y >= 0, y)", define={"y": "x**2"}),
    case("bound where", "f(5) == 3", define={"m": "2", "s": "m + 1", "f(m)": "s"}),
    case("bound where", "Integral(1, (x, 0, 1), (y, 0, m)) == 1/2", define={"m": "x"}),
    case("of its own", "total(x**2) == x**2", define={"total(g)": "Integral(g, (x, 0, 1))"}),
    case("of its own", "total(y) == y", define={"total(g)": "Sum(g, (k, 1, 1))", "y": "k**2"}),
    case("of its own", "total(x) == x", define=Definition("total(g)", "Integral(g, (x, 0, 1))")),
    case("known function", "exp(x) > 0", sp.Function("exp")(sp.Symbol("x")) > -5),
    case("both a variable", "gamma(1 - x) == gamma - gamma*x"),
    case("is a constant", "e > 1", "e > 0"),
    case("for every X", "E(Y) == 0", define={"E(X)": "0"}, random="X Y"),
    case("for every a", "f(b) == 0", define={"f(a)": "0"}, function="f"),
    case("random value", "F(R) == 1", random="X",
         define={"P(x)": "x**2", "R": "P(X)", "F(t)": "E(Indicator(R <= t))"}),
    case("random value", "F(X)", define={"F(t)": "Bernoulli(Indicator(X <= t), 1)"}, random="X"),
    case("random value", "G",
         define=Definition("G", "ForAll((lambda t: P(Z <= t))(Z) == 1, Z)", random="Z")),
    # Other notations, which would be read as new names.
    case("round brackets", "Sqrt[2] > 1"),
    case("round brackets", "Var[N] >= 0", random="N", integer="N"),
    case("round brackets", "exp^x > 0"),
    case("oo for infinity", "Integral(exp(-t), (t, 0, Inf)) == 1"),
    case("would not vary", "Sum(a_2k, (k, 1, 2)) == 2*a_2k"),
    case("one relation or two", "x > 0", "x > 0\n-1 < y < 1"),
    case("no comma", "Max(1,000) == 1000"),
    case("each pair", "x != z", "x != y != z"),
    # One outcome, or all of them.
    case("random condition", "Implies(X <= Y, E(X) <= E(Y))", random="X Y"),
    case("random condition", "Equivalent(Var(X) == 0, X == E(X))", random="X"),
    case("random condition", "Implies(X >= 0, E(X, given=Y) >= 0)", random="X Y"),
    case("every outcome or at some", "not X >= 0", "E(X) < 0", random="X"),
    case("every outcome or at some", "Implies(E(X) < 0, Not(X >= 0))", random="X"),
    case("change with the outcome", "Exists(abs(X) <= c, c)", "Normal(X, 0, 1)", random="X"),
    case("random condition", "Implies(X >= 0, E(X) > 0 or X == 0)", random="X"),
    case("every outcome or at some", "X[1] < 0", "ForAll(not X[i] >= 0, i)", random="X"),
    case("change with the outcome", "Exists(X == v, v)", random="X", vector="X v"),
    case("change with the outcome", "Exists(dist(X, p) == 0, p)", random="X", point="X p"),
    case("change with the outcome", "Exists(-K <= X <= K, K)", random="X", integer="K"),
    case("probability space", "Exists(Bernoulli(Z, 1/2), Z)", random="Z"),
    case("probability space", "not ForAll(P(Z > 0) == P(Z > 0)**2, Z)", random="Z"),
    case("rows alone", "Cov(X[1, 1], X[1, 2]) == 0", "IID(X)", random="X"),
    # What is finite.
    case("rule out oo", "E(X) < oo", "X >= 0", "E(X) > -oo", random="X"),
    case("rule out oo", "Limit(a[n], n, oo) < oo", "Limit(a[n], n, oo) > -oo"),
    case("taken to be finite", "Exists(E(X**2) < 2*c, c)", random="X"),
    case("taken to be finite", "Exists(E(X**2) - c < 0, c)", random="X"),
    case("taken to be finite", "Exists(E(X**2) + E(Y**2) <= c, c)", random="X Y"),
    case("a mean is finite", "E(X**2) - E(Y**2) < oo", random="X Y"),
    # An assumed limit would say that its function has values where a reader expects none.
    case("one side only", "a == 0", "Limit(sqrt(a*x), x, 0) == 0"),
    case("one side only", "a == 0", "L < oo", define={"L": "Limit(acos(1 - a*x), x, 0)"}),
    case("one side only", "a != 0", "Limit(1/(abs(x) + (1 - a)*x), x, 0) == oo"),
    case("one side only", "a != 0", "Limit(1/(sqrt(x**2) + (1 - a)*x), x, 0) == oo"),
    case("one side only", "a != pi/2", "Limit(1/(atan(x) + atan(1/x) + a), x, 0) > 0"),
    case("one side only", "a != 0", "Limit(1/(exp(log(x**2)/2) + (1 - a)*x), x, 0) == oo"),
    case("integers only", "r >= 0", "Limit(r**n, n, oo) == 0"),
    case("limit exists even", "Limit(a[n], n, oo) < oo", "not Limit(a[n], n, oo) == 0"),
    case("limit exists even", "Limit(a[n], n, oo) < oo", "Not(Limit(a[n], n, oo) <= 0)"),
    case("limit exists even", "c > 0", "Equivalent(Limit(a[n], n, oo) == 0, c > 0)"),
    case("limit exists even", "X[1] > 0", "P(Limit(X[n], n, oo) == 0) == 0", random="X"),
    *(case("limit exists even", "X[1] > Y", text.format("Limit(X[n], n, oo) == 0"), random="X Y")
      for text in [
        "P({}) != 1", "2*P({}) == 1", "1 - P({}) == 1", "P({}) + P(Y > 0) == 1",
        "P({}, given=Y) == 0", "Independent({}, Y)", "Var(Indicator({})) == 0",
        "P(Implies({}, Y > 0)) == 1", "P(Equivalent({}, Y > 0)) == 1", "Indicator({}) == 0",
        "P(Indicator({}) == 0) == 1", "E(Y, given=({})) == 0", "Bernoulli(Indicator({}), 1/2)",
    ]),
    case("limit exists even", "a[1] > 0", "Indicator(Limit(a[n], n, oo) == 0) == 0"),
    case("limit exists even", "X[1] > 0", "P(Sum(X[i], (i, 1, oo)) <= 1) == 1/2", random="X"),
    case("different sorts", "E(X) == E(Y)", "IID(X > 0, Y)", random="X Y"),
    case("different sorts", "E(X) == E(Y)", "IID((X, Y), X)", random="X Y"),
    # SymPy's symbols.
    case("does not ensure", sp.Eq(sp.Limit(abs(size) / size, size, 0, "-"), 1, evaluate=False)),
    case("real number", sp.Ge(sp.Symbol("z", complex=True) ** 2, 0, evaluate=False)),
    case("real number", sp.Eq(left * right, right * left, evaluate=False)),
]  # fmt: skip

VERDICTS = [
    case("refuted", "F(X) == 1", random="X", define={"F(t)": "P(Fresh(X) <= t)"}),
    case("proved", "A(abs) >= 0", random="X", define={"A(g)": "E(g(X))"}),
    # A claim of finiteness does not assume it.
    case("undecided", "0 <= E(X**2) < oo", random="X"),
    case("undecided", ["Var(X) >= 0", "E(abs(X)) < oo"], random="X"),
    case("undecided", "Equivalent(E(X**2) < oo, E(X**2) >= 0)", random="X"),
    case("undecided", "E(abs(X - E(X))) < oo", random="X"),
    case("undecided", "Limit(E(X**2) + 1/n, n, oo) < oo", random="X"),
    case("undecided", "Implies(not E(X**2) < oo, E(X**2) <= 5)", random="X"),
    case("undecided", "x > 0 and E(X**2) >= 0", "Implies(E(X**2) < oo, x > 0)", random="X"),
    case("proved", "Implies(E(X**2) < oo, Var(X) <= E(X**2))", random="X"),
    case("proved", "0 <= E(X**2) < oo", "0 <= X <= 1", random="X"),
    case("proved", "-oo < E(X) < oo", "0 <= X <= 1", random="X"),
    case("undecided", "E(X**2) + 2*E(Y**2) < oo", "abs(X) <= 1", random="X Y"),
    case("proved", "E(X**2) + 2*E(Y**2) < oo", "abs(X) <= 1", "abs(Y) <= 1", random="X Y"),
    case("proved", "E(Y**2) < oo", "E(X**2) + E(Y**2) < oo", random="X Y"),
    # An undefined condition gives nothing.
    case("undecided", "f(-1) > 0", "ForAll(Implies(log(x) > 0, f(x) > 0), x)", function="f"),
    case("undecided", "f(0) > 0", "not Exists(1/x > 1 and f(x) <= 0, x)", function="f"),
    case("proved", "f(1/2) > 0", "ForAll(Implies(1/x > 1, f(x) > 0), x)", function="f"),
    case("undecided", "2*a[n/2] == n", define={"a[i]": "i"}, integer="n"),
    # Nor does an undefined condition or range make a mean finite.
    case("undecided", "E(X[0]) < oo", "ForAll(Implies(1/k <= 1, E(X[k]) <= 1), k)", random="X"),
    case("proved", "E(X[2]) < oo", "ForAll(Implies(1/k <= 1, E(X[k]) <= 1), k)", random="X"),
    case("undecided", "E(X) < oo", "t <= 0 or y == (E(X) if log(t) > 0 else -E(X))", random="X"),
    case("undecided", "E(X[1]) < oo", "c == 0 or Sum(E(X[k]), (k, 1, floor(abs(1/c)) + 1)) <= 1",
         random="X"),
    # What each refusal says to write.
    case(
        "proved", "total(lambda x: x**2) == 1/3", define={"total(g)": "Integral(g(x), (x, 0, 1))"}
    ),
    case("proved", "m**2 >= m", define={"m": "2*n"}, integer="m n"),
    case("proved", "ForAll(x**2 >= x, (x, 0, 1))", integer="x"),
    case("refuted", "ForAll(Implies(0 <= x <= 1, x**2 >= x), x)"),
    case("proved", "Implies(P(X >= 0) == 1, P(X < 0) == 0)", random="X"),
    case("proved", "Exists(P(X <= c) == 1, c)", "P(X <= 1) == 1", random="X"),
    case("proved", "L > 0 or L < 0", "L == Limit(a[n], n, oo)", "not L == 0"),
    case("refuted", "S(lambda i: f(i)) >= 0 and ForAll(f(x) >= 0, x)",
         "ForAll(f(x) == x**2 - x, x)", function="f", define={"S(a)": "a[1] + a[2]"}),
    case("proved", "a >= 0", "Limit(sqrt(a*x), x, 0, '+') == 0"),
    case("refuted", "r >= 0", "Limit(r**n, n, oo) == 0", integer="n"),
    # Ordinary statements, and false twins of them.
    case("proved", "E(c) == c"),
    case("refuted", "Var(c) == c"),
    case("proved", "E(a*X + b) == a*E(X) + E(b)", random="X"),
    case("proved", "E(X/Z) == E(X)/Z", "Z > 0", random="X"),
    case("proved", "Exists(k > x, k)"),
    case("proved", "Exists(k <= x < k + 1, k)", integer="k"),
    case("refuted", "Exists(x < k < x + 1, k)", integer="k"),
    case("proved", "f(a) <= f(c)", "f(a) <= f(b)", "f(b) <= f(c)", function="f"),
    case("refuted", "f(a) < f(c)", "f(a) <= f(b)", "f(b) <= f(c)", function="f"),
    case("proved", "Implies(X > E(X) + 1, X > E(X))", random="X"),
    case("refuted", "Implies(X > E(X), X > E(X) + 1)", random="X"),
]  # fmt: skip

READABLE = [
    case(None, "E(X[1, 1]) == E(X[2, 1])", "IID(X[i], (i, 1, oo))", random="X"),
    case(None, "Cov(X[1, 1], X[1, 2]) == 0", "IID(X)", "ForAll(IID(X[i]), i)", random="X"),
    case(None, "gamma[1]*beta + mu + m + u > dist", "x >= 0\nand y >= 0"),
    case(None, "a <= x\n - y + z"),
    case(None, "a[k] <= Max(a[i], (i, 1, n))", "1 <= k <= n", integer="k n"),
    case(None, "ForAll(Implies(r > 0, Exists(abs(X)*d < r, d)), r)", random="X"),
    case(None, "Exists(ForAll(f(x) >= m, x), m)", function="f"),
    case(None, "ForAll((m + n)**2 == m**2 + 2*m*n + n**2, m, n)"),
    case(None, "ForAll(t <= T, (t, 1, T))", integer="T"),
    case(None, "m*x >= 0", "m >= 0", "x >= 0", integer="n"),
    case(None, "x*y <= xy", "xy == x*y"),
    case(None, "a[1] == 2*a0", "a[0] == a0", "a[1] == 2*a[0]"),
    case(None, "Exists(f(x) > 0, x)", "f(a) > 0", function="f"),
    case(None, "f(a) <= f(c)", "f(a) <= f(x)", "f(x) <= f(c)", function="f"),
    case(None, "y >= 0", "y == f(x)", "ForAll(f(x) >= 0, x)", function="f"),
    case(None, "Max(a[i], (i, 1, n)) > 0", "a[k] > 0", "1 <= k <= n", integer="k n"),
    case(None, "Integral(exp(-t), (t, 0, oo)) == 1", "t > 0"),
    case(None, "Limit(f(x), x, 0) == 0", "Limit(f(x)/abs(x), x, 0) == 1", function="f"),
    case(None, "L >= 0", "Limit(sqrt(1 + x)*f(x)**2/g(x)**2, x, 0) == L", function="f g"),
    case(None, "L >= 0", "Limit(f(x)**2/log(1 + x)**2, x, 0) == L", function="f"),
    case(None, "L >= 0", "Limit(f(x)/(2**x - 1), x, 0) == L", function="f"),
    case(None, "L >= 0", "Limit(f(x)/(sqrt(1 + x) - 1), x, 0) == L", function="f"),
    case(None, "Limit(1/a[n], n, oo) < oo", "Limit(a[n], n, oo) != 0"),
    case(None, "Limit(2*X[n], n, oo) == 0", "P(Limit(X[n], n, oo) == 0) == 1", random="X"),
    case(None, "ForAll(a[t + k] >= a[t + 1] + a[n - s] + a[2*k], s, t, k)", integer="n"),
    case(None, "Exists(X[k] > 0, k)", "Exists(N == 2*k, k)", random="X N", integer="k N"),
    case(None, "Exists(X <= k, (k, 1, 3))", random="X"),
    case(None, "X > 0", "P(X > Limit(a[n], n, oo)) == 1/2", random="X"),
    case(None, "X[1] > 0", "E(Limit(X[n], n, oo)) == 0", random="X"),
    case(None, "X[1] > 0", "P(Sum(X[i], (i, 1, oo)) <= 1 and X[1] > 0) == 1", random="X"),
    case(None, sp.Eq(sp.Limit(ell, ell, sp.Symbol("a")), sp.Symbol("a"), evaluate=False)),
]


@pytest.mark.parametrize(("message", "statement", "given", "keywords"), REFUSED)
def test_it_is_refused(message, statement, given, keywords):
    with pytest.raises(ValueError, match=message):
        nt.check(statement, given, **keywords)


@pytest.mark.parametrize(("status", "statement", "given", "keywords"), VERDICTS)
def test_it_is_read_as_a_reader_would(status, statement, given, keywords):
    seconds = 2 if status == "undecided" else 10
    assert nt.check(statement, given, seconds=seconds, **keywords).status == status


@pytest.mark.parametrize(("_", "statement", "given", "keywords"), READABLE)
def test_text_with_one_reading_is_read(_, statement, given, keywords):
    assert len(Problem(statement, given, **keywords).hypotheses) == len(given)


def test_an_integer_may_have_the_law_of_a_real():
    verdict = nt.check("E(X**2) == E(Y**2)", given=["IID(Y, X)"], random="X Y", integer="X")
    assert verdict.status == "proved"


def test_a_model_step_is_refused_where_a_hypothesis_would_be():
    model = Model("Limit(sqrt(a*x), x, 0) == 0", why="it is assumed")
    verdict = Claim(id="t", title="t", statement="a == 0", evidence=[Proof(model)]).check()
    assert verdict.status == "undecided" and "one side only" in str(verdict)


@pytest.mark.parametrize("binder", [sp.Sum, sp.Product, sp.Integral])
def test_a_sympy_binder_over_an_entry_gets_no_verdict(binder):
    entry = sp.IndexedBase("A")[0]
    verdict = nt.check(sp.Eq(binder(entry, (entry, 1, 1)), entry, evaluate=False))
    assert verdict.status == "undecided" and "only a symbol" in verdict.reason


def test_a_name_of_several_letters_is_one_name_and_the_witness_shows_it():
    assert nt.check("(x + y)**2 == x**2 + 2*xy + y**2").witness.keys() == {"x", "y", "xy"}


def test_a_certificate_refutes_only_at_an_entry_that_the_hypotheses_allow():
    def at(statement, value):
        evidence = [Certificate(at=[{"a[1]": value}])]
        given = "ForAll(a[i] >= 0, i)"
        return Claim(id="t", title="t", statement=statement, given=given, evidence=evidence).check()

    assert at("a[1] >= 0", -1).status == "undecided"
    assert at("a[1] >= 1", 0).status == "refuted"
    assert at("a[1] >= 1", 2).status == "certified"


@pytest.mark.parametrize("other", ["a[2 - 1]", "a[(1)]"])
def test_two_values_for_one_entry_certify_nothing(other):
    evidence = [Certificate(at=[{"a[1]": 1, other: 7}])]
    assert not Claim(id="t", title="t", statement="a[1] > 5", evidence=evidence).check().holds


def test_a_control_keeps_hypotheses_that_came_from_a_generator():
    true = Control("no control", given=(hypothesis for hypothesis in ["x > 2"]))
    claim = Claim(
        id="t", title="t", statement="x > 0", given="x > 1", evidence=[Proof()], controls=[true]
    )
    assert claim.check().controls_refuted == 0
