"""The parameters of a definition that must not be given a random value.

A definition is expanded in place. With F(t) := P(X <= t), F(X) would become P(X <= X), which is 1,
where the writer meant the distribution function at X. The reader refuses such a use.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping
from functools import lru_cache

from .instances import names_in
from .names import Definition, Phrase, Sorts, head_parts

# A law, or a statement of independence, takes in all outcomes as a mean does.
_LAWS = ("Bernoulli", "Rademacher", "Uniform", "Normal", "Independent", "IID")
_MEANS = frozenset(["E", "P", "Var", "Cov", *_LAWS])
_names = lru_cache(maxsize=1 << 12)(names_in)


def held_parameters(
    definition: Definition, definitions: Mapping[str, Definition], sorts: Sorts
) -> frozenset[str]:
    """The parameters, not declared random, that are inside a mean with some random name."""
    parameters = frozenset(definition.parameters)
    means = _means(definition, definitions, {})
    random = _random_names(definitions, sorts | definition.sorts) if means else set()
    held = {name for names in means if (names - parameters) & random for name in names}
    return (parameters - sorts.random - definition.sorts.random) & held


def averages_over_more(
    body: Phrase,
    parameters: Collection[str],
    definitions: Mapping[str, Definition],
    sorts: Sorts,
    unknown: Collection[str] = (),
) -> bool:
    """Whether `body` has a mean, and besides its parameters a name that is random or `unknown`."""
    if not (reaches(body.node, _MEANS, definitions) or is_given_a_mean(body, definitions)):
        return False
    others = _names(body.node) - {*parameters}
    return bool(others & {*_random_names(definitions, sorts), *unknown})


def is_given_a_mean(body: Phrase, definitions: Mapping[str, Definition]) -> bool:
    """Whether a parameter in `body` may take a mean, as Q does in F(Q, t) at F(P, X)."""
    waiting, seen = [body], {body}
    while waiting:
        user = waiting.pop()
        for given in map(user.names.get, _names(user.node)):
            if isinstance(given, Phrase) and given not in seen:
                if _hands_on_a_mean(given.node, definitions):
                    return True
                waiting.append(given)
                seen.add(given)
    return False


def reaches(tree: ast.AST, words: Collection[str], definitions: Mapping[str, Definition]) -> bool:
    """Whether `tree` has one of the words, itself or in a definition that it uses."""
    seen: set[str] = set()
    names = _names(tree)
    while names and names.isdisjoint(words):
        seen |= names
        bodies = (definitions[name].body.tree for name in names if name in definitions)
        names = set().union(*map(_names, bodies)) - seen
    return bool(names)


def _hands_on_a_mean(tree: ast.expr, definitions: Mapping[str, Definition]) -> bool:
    """Whether a function that takes a mean is used as a value, so that anything may reach it."""
    counts: dict[ast.AST, int] = {}
    for node in ast.walk(tree):
        head, *args = head_parts(node)  # type: ignore[arg-type]
        counts.setdefault(node.func if _is_mean(node) else head, len(args) or _is_mean(node))  # type: ignore[attr-defined]
        name = getattr(node, "id", "")
        if name in definitions:
            is_value = counts[node] != len(definitions[name].parameters)
        else:
            is_value = isinstance(node, ast.Lambda) or (name in _MEANS and not counts[node])
        if is_value and reaches(node, _MEANS, definitions):
            return True
    return False


def _means(
    definition: Definition,
    definitions: Mapping[str, Definition],
    done: dict[Definition, set[frozenset[str]]],
) -> set[frozenset[str]]:
    """The names in each mean of a definition, and of those that it passes them to."""
    if definition in done:
        return done[definition]
    found = done[definition] = set()
    if _hands_on_a_mean(definition.body.tree, definitions):
        found.add(frozenset(names_in(definition.body.tree)))
    for node in ast.walk(definition.body.tree):
        head, *args = head_parts(node)  # type: ignore[arg-type]
        if _is_mean(node):
            found.add(frozenset(names_in(node)))
        elif args and (inner := definitions.get(getattr(head, "id", ""))):
            passed = dict(zip(inner.parameters, map(names_in, args), strict=False))
            found |= {
                frozenset().union(*(passed.get(name, {name}) for name in names))
                for names in _means(inner, definitions, done)
            }
    return found


def _random_names(definitions: Mapping[str, Definition], sorts: Sorts) -> set[str]:
    """The random variables, and the definitions that have one outside any mean or beside Fresh."""
    found, means = set(sorts.random), _MEANS.difference(definitions, sorts.function)
    if any("Fresh" in _names(d.body.tree) for d in definitions.values()):
        found |= {
            name
            for name, d in definitions.items()
            if reaches(d.body.tree, ["Fresh"], definitions)
            and reaches(d.body.tree, sorts.random - {*d.parameters}, definitions)
        }
    while more := {
        name
        for name, d in definitions.items()
        if name not in found
        and (_unaveraged(d.body.tree, means - {*d.parameters}) - {*d.parameters}) & found
    }:
        found |= more
    return found


def _is_mean(node: ast.AST, means: frozenset[str] = _MEANS) -> bool:
    return getattr(getattr(node, "func", None), "id", "") in means


@lru_cache(maxsize=1 << 12)
def _unaveraged(node: ast.AST, means: frozenset[str]) -> frozenset[str]:
    """The names that are outside each of the `means`, or in its `given`."""
    if isinstance(node, ast.Name):
        return frozenset([node.id])
    if isinstance(node, ast.Lambda):
        means -= {parameter.arg for parameter in node.args.args}
    parts = node.keywords if _is_mean(node, means) else ast.iter_child_nodes(node)  # type: ignore[attr-defined]
    return frozenset().union(*(_unaveraged(part, means) for part in parts))
