"""Refusing a random argument that a definition's own mean would average over by accident.

A definition is expanded in place. With F(t) := P(X <= t), F(X) would become P(X <= X), which is 1,
where the writer meant the distribution function at X. So the reader notes the route by which each
random variable reaches a mean: the arguments that it was passed through. Here one X came through an
argument of F, and the other did not.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Passage(NamedTuple):
    """An argument of one call of a definition or a lambda."""

    call: object
    parameter: str
    is_harmless: bool = False  # as a parameter is that is declared random


Route = frozenset[Passage]
FRESH = Passage(object(), "", is_harmless=True)  # the argument of Fresh


def outside(call: object, routes: Iterable[Route]) -> set[Route]:
    """The routes as a mean around `call` sees them: there it is one term, whatever is inside."""
    return {frozenset(passage for passage in route if passage.call is not call) for route in routes}


def captured(routes: set[Route]) -> list[str]:
    """The parameters whose random values meet, in one mean, a random variable from elsewhere."""
    routes = {route for route in routes if FRESH in route} or routes  # the rest are held still
    return sorted(
        passage.parameter
        for passage in frozenset().union(*routes)
        if not passage.is_harmless
        and not all(any(other.call is passage.call for other in route) for route in routes)
    )
