"""The Cover–Hart bounds in any separable metric space."""

from typing import Any

from ....checking import (
    Apply,
    Cases,
    Claim,
    Control,
    Definition,
    Fix,
    Lemma,
    Let,
    Obtain,
    Proof,
    Show,
    Use,
)
from ...definitions import NEAREST_NEIGHBOUR_RULE
from ...sources import PESTOV, THIRUMURUGANATHAN
from ..experiments import limit as runs
from .cells import empty_cell, nearest
from .limit import BAYES, MEASURED
from .posteriors import total_variation
from .rule import EVENTUALLY, FINITE_ERRORS, LABELLED, LIMIT, WITHIN_THE_VARIATION, disagreement

DENSE = Definition(
    "Dense(z)",
    "ForAll(Implies(r > 0, Exists(dist(x, z[j]) <= r, j)), x, r)",
    "the sequence z comes as near as we like to every point, so the space is separable",
    point="x",
    integer="j",
)
VARIATION = Definition(
    "variation(eta, C, x, y)",
    "Sum(abs(eta(c, x) - eta(c, y)), (c, 1, C))/2",
    "the total variation between the posteriors at two points",
    point="x y",
)
CONTINUOUS = Definition(
    "ContinuousAt(eta, C, x)",
    """ForAll(Implies(eps > 0, Exists(delta > 0 and
    ForAll(Implies(dist(x, y) <= delta, variation(eta, C, x, y) <= eps), y), delta)), eps)""",
    "the posterior is continuous at the point x",
    point="x y",
)
_SEPARABLE: dict[str, Any] = LABELLED | {
    "integer": "Y n C j",
    "point": "X z",
    "define": (*NEAREST_NEIGHBOUR_RULE, DENSE, VARIATION, CONTINUOUS),
}


def _tame(x: str) -> str:
    return f"ContinuousAt(eta, C, {x}) or Exists(dist({x}, z[j]) == 0, j)"


def _radius(k: str) -> str:
    return "0" if k == "0" else f"(1/{k} if {k} >= 1 else 0)"


def _steady(x: str, k: str) -> str:
    """The posterior stays within `small` over any ball of the k-th radius that holds x."""
    return f"ForAll(Implies(dist({x}, y) <= 2*{_radius(k)}, variation(eta, C, {x}, y) <= small), y)"


def _fits(x: str, k: str) -> str:
    near = f"Exists(dist({x}, z[j]) <= {_radius(k)}, j)"
    return f"{k} >= 0 and {near} and Implies({_tame(x)}, {_steady(x, k)})"


_A_RADIUS = f"Exists({_fits('u', 'k')}, k)"

_EACH_HAS_A_BALL = Lemma(
    _A_RADIUS,
    given=["Dense(z)", "small > 0"],
    steps=[
        Cases(
            {
                "Exists(dist(u, z[j]) == 0, j)": [
                    Obtain("a", "dist(u, z[a]) == 0", integer="a"),
                    Fix(
                        "v",
                        Show("u == v"),
                        Show("ForAll(abs(eta(c, u) - eta(c, v)) == 0, (c, 1, C))"),
                        given="dist(u, v) <= 0",
                        show="variation(eta, C, u, v) == 0",
                        point="v",
                    ),
                    Show(_steady("u", "0")),
                    Show(f"Exists(dist(u, z[j]) <= {_radius('0')}, j)", witness="a"),
                    Show(_A_RADIUS, witness="0"),
                ],
                "ContinuousAt(eta, C, u)": [
                    Apply("ContinuousAt(eta, C, u)", "small"),
                    Obtain(
                        "reach",
                        [
                            "reach > 0",
                            "ForAll(Implies(dist(u, y) <= reach, "
                            "variation(eta, C, u, y) <= small), y)",
                        ],
                    ),
                    Lemma(
                        "Exists(k >= 1 and 2/k <= reach, k)",
                        given="reach > 0",
                        steps=[
                            Show("ceiling(2/reach) >= 2/reach > 0"),
                            Show("Exists(k >= 1 and 2/k <= reach, k)", witness="ceiling(2/reach)"),
                        ],
                    ),
                    Obtain("a", ["a >= 1", "2/a <= reach"], integer="a"),
                    Show(f"{_radius('a')} > 0"),
                    Apply("Dense(z)", "u", _radius("a")),
                    Show(_steady("u", "a")),
                    Show(_A_RADIUS, witness="a"),
                ],
                f"not ({_tame('u')})": [
                    Apply("Dense(z)", "u", _radius("1")),
                    Show(_A_RADIUS, witness="1"),
                ],
            }
        )
    ],
    **dict[str, Any](_SEPARABLE, integer="C j k", point="z u y"),
)

_TIGHT = Lemma(
    "Exists(m >= 0 and P(K > m) <= small, m)",
    given="small > 0",
    random="K",
    integer="m n",
    steps=[
        Show("Limit(P(K > n), n, oo) == 0"),
        Obtain("N", "ForAll(Implies(n >= N, P(K > n) <= small), n)", integer="N"),
        Show("Exists(m >= 0 and P(K > m) <= small, m)", witness="Max(N, 0)"),
    ],
)

_CELL = Definition(
    "cell(x)",
    "(2*m + 1)*K(x) + J(x) + m + 2 if K(x) + abs(J(x)) <= m else 1",
    "one cell for each ball that is early in the list, and one for all the others",
    point="x",
)
_CELLS = "(2*m + 1)*(m + 1) + 1"
_NEIGHBOUR = "X[nearest(X[0], X, n)]"
_LATE = "K(X[0]) + abs(J(X[0]))"

_FEW_ARE_FAR = Lemma(
    f"P(gap(X, n) > 2*rho(K(X[0]))) <= P({_LATE} > m) + ({_CELLS})/(e*n)",
    given=[
        "IID(X)",
        "ForAll(K(x) >= 0, x)",
        "ForAll(dist(x, z[J(x)]) <= rho(K(x)), x)",
        "m >= 0",
        "n >= 1",
    ],
    integer="K J m n",
    random="X",
    point="X z x",
    function="K J rho",
    define=(*NEAREST_NEIGHBOUR_RULE, _CELL),
    steps=[
        Fix(
            "u",
            Lemma(
                f"Implies(a + abs(b) <= m, 2 <= (2*m + 1)*a + b + m + 2 <= {_CELLS})",
                given=["a >= 0", "m >= 0"],
                at={"a": "K(u)", "b": "J(u)"},
            ),
            Show(f"{_CELLS} >= 1", using="m >= 0"),
            show=[f"1 <= cell(u) <= {_CELLS}", "Equivalent(cell(u) == 1, K(u) + abs(J(u)) > m)"],
            point="u",
        ),
        Fix(
            "u v",
            Show("K(v) + abs(J(v)) <= m"),
            Lemma(
                ["a == b", "s == t"],
                given=["-m <= s <= m", "-m <= t <= m", "(2*m + 1)*a + s == (2*m + 1)*b + t"],
                at={"a": "K(u)", "b": "K(v)", "s": "J(u)", "t": "J(v)"},
                steps=[
                    Show(["(2*m + 1)*(a - b) < 2*m + 1", "(2*m + 1)*(b - a) < 2*m + 1"]),
                    Show(["a - b < 1", "b - a < 1"]),
                ],
                integer="a b",
            ),
            Show(["dist(u, z[J(u)]) <= rho(K(u))", "dist(v, z[J(v)]) <= rho(K(v))"]),
            Show("dist(v, z[J(u)]) <= rho(K(u))"),
            given=["cell(u) == cell(v)", "K(u) + abs(J(u)) <= m"],
            show="dist(u, v) <= 2*rho(K(u))",
            why="Two points of one cell are in one ball",
            point="u v",
        ),
        Use(empty_cell, at={"cell(x)": "cell(x)", "m": _CELLS}),
        Use(nearest, at={"x": "X[0]", "z": "X"}),
        Fix(
            "i",
            Show(["dist(X[0], X[i]) <= 2*rho(K(X[0]))", "gap(X, n) <= dist(X[0], X[i])"]),
            given=["1 <= i <= n", "cell(X[0]) == cell(X[i])", f"{_LATE} <= m"],
            show="gap(X, n) <= 2*rho(K(X[0]))",
            integer="i",
        ),
        Lemma(
            "P(A > a) <= P(B > m) + P(ForAll(Z[i] != Z[0], (i, 1, n)))",
            given="ForAll(Implies(1 <= i <= n and Z[0] == Z[i] and B <= m, A <= a), i)",
            at={"A": "gap(X, n)", "a": "2*rho(K(X[0]))", "B": _LATE, "Z[i]": "cell(X[i])"},
            random="A a B Z",
            integer="Z i",
        ),
    ],
)

_DISTANCE = "abs(risk(X, Y, n) - disagreement(X, eta, C))"

_WHEN_NEAR = Lemma(
    f"{_DISTANCE} <= small + P(gap(X, n) > W)",
    given=[
        "Sample(X, Y, eta, C)",
        "n >= 1",
        "small > 0",
        "ForAll(Implies(dist(X[0], y) <= W, variation(eta, C, X[0], y) <= small), y)",
    ],
    steps=[
        Use(total_variation, at={"p[c]": "eta(c, X[0])", "q[c]": f"eta(c, {_NEIGHBOUR})"}),
        Apply(
            "ForAll(not dist(X[0], y) <= W or variation(eta, C, X[0], y) <= small, y)", _NEIGHBOUR
        ),
        Lemma(
            ["E(small + Indicator(A > W)) < oo", "E(small + Indicator(A > W)) == small + P(A > W)"],
            at={"A": "gap(X, n)"},
            random="A",
        ),
        Use(WITHIN_THE_VARIATION, at={"W": "small + Indicator(gap(X, n) > W)"}),
    ],
    **dict[str, Any](_SEPARABLE, random="X Y W", point="X y"),
)

_HYPOTHESES = ["Sample(X, Y, eta, C)", "Dense(z)", _tame("X[0]")]

_AT_K = "abs(risk(X, Y, k) - disagreement(X, eta, C))"
_EACH_FITS = f"ForAll({_fits('x', 'K(x)')}, x)"

_CONVERGES = Lemma(
    f"{LIMIT} == disagreement(X, eta, C)",
    given=_HYPOTHESES,
    steps=[
        Fix(
            "tolerance",
            Let("small", "tolerance/4"),
            Fix("u", Use(_EACH_HAS_A_BALL), point="u"),
            Obtain(
                "K",
                _EACH_FITS,
                "Give each point a radius over which the posterior barely changes",
                integer="K",
                function="K",
            ),
            Obtain(
                "J",
                f"ForAll(dist(x, z[J(x)]) <= {_radius('K(x)')}, x)",
                "Give it a centre from the dense sequence",
                integer="J",
                function="J",
            ),
            Use(_TIGHT, "Finitely many of these balls serve nearly every query", at={"K": _LATE}),
            Obtain("m", ["m >= 0", f"P({_LATE} > m) <= small"], integer="m"),
            Apply(_EACH_FITS, "X[0]"),
            Show(_steady("X[0]", "K(X[0])")),
            Fix(
                "k",
                Use(_FEW_ARE_FAR, at={"rho(k)": _radius("k"), "n": "k"}),
                Use(_WHEN_NEAR, at={"W": f"2*{_radius('K(X[0])')}", "n": "k"}),
                Lemma(
                    "k*a <= k*tolerance/2 + b/e",
                    given=["a <= small + p", "p <= q + b/(e*k)", "q <= small", "k >= 1"],
                    at={
                        "a": _AT_K,
                        "b": _CELLS,
                        "p": f"P(gap(X, k) > 2*{_radius('K(X[0])')})",
                        "q": f"P({_LATE} > m)",
                    },
                ),
                given="k >= 1",
                integer="k",
            ),
            Use(EVENTUALLY, at={"a[k]": _AT_K, "eps": "tolerance", "b": f"({_CELLS})/e"}),
            given="tolerance > 0",
            integer="k",
        )
    ],
    **dict[str, Any](_SEPARABLE, point="X z x y"),
)

separable = Claim(
    id="cover_hart.separable",
    title="The Cover–Hart bounds in a separable space, if the posterior is almost everywhere "
    "continuous",
    text=r"""Take any metric space with a dense sequence $z$, such as $\mathbb{R}^d$. Let the query
    almost surely be a point where the posterior is continuous, or else one of the $z_j$, among
    which any points of positive chance can be listed. Then the risk has a limit, and the bounds
    hold. So the posterior may jump across any boundary that has chance 0.""",
    statement=[
        f"{LIMIT} >= {BAYES}",
        f"{LIMIT} <= cover_hart.upper(bayes_error={BAYES}, classes=C)",
    ],
    given=[*_HYPOTHESES, "C >= 2"],
    measured=MEASURED,
    source=THIRUMURUGANATHAN,
    evidence=[
        Proof(
            Use(FINITE_ERRORS),
            Use(_CONVERGES, "in the limit, the neighbour's label is drawn at the query"),
            Use(disagreement),
        ),
        runs.MEASURED_LIMIT,
    ],
    controls=[
        Control(
            "the two-class bound for any number of classes", f"{LIMIT} <= 2*{BAYES}*(1 - {BAYES})"
        )
    ],
    discussion=f"""Some condition on the posterior is needed. Among complete separable spaces, the
    factor of two holds for every distribution only in those that are σ-finite dimensional in the
    sense of Nagata ({PESTOV}).""",
    **_SEPARABLE,
)

CLAIMS = [separable]
