"""Each number system agrees with the kernel's enclosures, through the walk that they share."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from nntheory.kernel.enclosures import Enclosure, truth
from nntheory.kernel.terms import BOOLEAN, SPECIAL, VECTOR, make, variable
from nntheory.prover.evaluation.arrays import ARRAYS, sized
from nntheory.prover.models.estimates import Estimate, ball
from nntheory.prover.totals.samples import Samples
from nntheory.symbolic.program import Program

x, y = variable("x"), variable("y")
POINTS = [{x: a, y: b} for a, b in product(map(Fraction, (0.5, 1, 2.25)), repeat=2)]
TERMS = [
    *(make(op, x + y) for op in (*SPECIAL, "floor")),
    *(make(op, x, y) for op in ("add", "mul", "min", "max", "pow")),
    abs(x - y) / 3 + make("pi"),
    make("if", make("not", x < y), x, -y),
]
FORMULAS = [
    x < y,
    x <= y,
    make("equal", x, y),
    *(make(op, x <= y, y < 1) for op in ("and", "or", "implies", "equal")),
    make("or", make("false"), make("and", make("true"), x < y)),
]


def in_arrays(term):
    program = Program(ARRAYS, lambda name, _: lambda point: sized(point[name]))
    place = program.add(term)
    found = program.run({name: np.array([float(p[name]) for p in POINTS]) for name in (x, y)}, [])
    return list(found[place] if term.sort == BOOLEAN else found[place][0])


def in_balls(term):
    found = [Estimate(term)({name: ball(v) for name, v in p.items()}) for p in POINTS]
    return [value == 0 if term.sort == BOOLEAN else float(value) for value in found]


@pytest.mark.parametrize("values", [in_arrays, in_balls])
def test_values_are_the_kernels(values):
    for term in TERMS:
        expected = [float(Enclosure(point).range(term)[0]) for point in POINTS]
        assert values(term) == pytest.approx(expected, rel=1e-9, abs=1e-12), term
    for formula in (*FORMULAS, *(make("not", formula) for formula in FORMULAS)):
        assert values(formula) == [truth(formula, point) for point in POINTS], formula
    assert values(make("not", make("if", x < y, x < 1, y < 1))) == values(make("min", x, y) >= 1)


def test_samples_refute_only_what_is_defined_and_false():
    third, multiple = Samples([make("equal", 3 * x, y)]), make("equal", 6 * x, 2 * y)
    assert third.refute(make("not", multiple)) and not third.refute(multiple)
    negative = Samples([x < 0])
    assert negative.refute(x < -1)
    assert not negative.refute(make("log", x) < -9) and not negative.refute(make("log", x) > 9)
    assert not Samples([x < 0, x > 0]).refute(make("if", x < y, 1, 2) < 0)


def test_samples_draw_vectors_from_the_plane():
    u, v = variable("u", VECTOR), variable("v", VECTOR)
    product_of_squares, samples = make("dot", u, u) * make("dot", v, v), Samples([])
    assert not samples.refute(make("dot", u, v) ** 2 <= product_of_squares)
    assert samples.refute(make("dot", u, v) ** 2 >= product_of_squares)
    assert samples.refute(make("equal", u, v))
