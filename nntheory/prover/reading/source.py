"""Text as a syntax tree, with errors that point at their place. It is never run as Python."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from ...printable import printable

MOST_CHARACTERS, MOST_DEPTH, _MOST_EXPONENT = 20_000, 60, 10_000
_SPELLINGS = {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "∞": "oo"}
# Python would read such a letter as part of the name before it.
_RAISED = {"<super>": "write a power as x**2", "<sub>": "write an index as a[i]"}
# Python would also take these into a name, though they look like a caret or a dot.
_LOOKALIKES = {
    **dict.fromkeys("\u02c6", "write a power as x**2"),
    **dict.fromkeys("\u0387\u1427\u30fb\uff65\ua78f", "write a product with *"),
    **dict.fromkeys("\u01c0\u01c1\u01c3", "write abs(x), norm(v) or factorial(n)"),
}
_REMEDIES = {
    r"(?<![\w.])\d+\.?\d*(?![eE][-+]?\d)\s*(?!(?:and|or|if|else)\b)[^\W\d]|\)\s*\d": (
        "write a product with *, as in 2*x"
    ),
    r"=<|=>|<>": "write <=, >= or !=, and Implies(p, q) for an implication",
    r"\blambda\b(?![\w\s,]*:)": "lambda is a reserved word: write lam or λ",
    r"\|": "write abs(x) for |x|, or for ||, and P(A, given=B) for P(A | B)",
    r"&&": "write and",
    r"!(?!=)": "write factorial(n) for n!, and not for a negation",
    r"(?<![<>=!])(?<!given)=(?!=)": "write == for an equation",
    r"[²³√]": "write x**2 for a power, and sqrt(x) for a root",
}


class StatementError(ValueError):
    """A statement cannot be read. The message shows the place, and says what to write."""


class UnknownWord(StatementError):
    """A SymPy object has no meaning in the language."""


@dataclass(frozen=True, eq=False)
class Source:
    """A formula or a term as it was received. `text` is empty if it did not come as text."""

    tree: ast.expr
    text: str = ""

    def __str__(self) -> str:
        return self.text or unparse(self.tree)

    def error(self, node: ast.AST, message: str) -> StatementError:
        if not self.text or not hasattr(node, "col_offset"):
            return StatementError(f"{message}, in {printable(str(self))}")
        python = _as_python(self.text).encode()
        start, end = (len(python[:at].decode()) for at in (node.col_offset, node.end_col_offset))  # type: ignore[attr-defined]
        return _pointing(self.text, start, end, message)


def unparse(tree: ast.expr) -> str:
    return re.sub(r" (\*\*|\*|/) ", r"\1", ast.unparse(tree))


def _as_python(text: str) -> str:
    return "".join(_SPELLINGS.get(character, character) for character in text)


def _pointing(text: str, start: int, end: int, message: str) -> StatementError:
    """An error with a caret under `text`. The two offsets count characters of its Python form."""
    places = [i for i, c in enumerate(text) for _ in _SPELLINGS.get(c, c)] + [len(text)]
    start, end = (places[min(max(at, 0), len(places) - 1)] for at in (start, end))
    left = max(start - 50, 0)
    before, marked = printable(text[left:start]), printable(text[start:end][:50])
    line = before + printable(text[start : start + 50])
    return StatementError(f"{message}\n  {line}\n  {' ' * len(before)}{'^' * max(len(marked), 1)}")


@lru_cache(maxsize=4096)
def parse(text: str) -> Source:
    """The syntax tree of a text, with exact decimals. Raises StatementError."""
    if len(text) > MOST_CHARACTERS:
        raise StatementError(
            f"the text has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}"
        )
    _require_one_relation(text)
    text = " ".join(text.split())
    python = _as_python(text)
    if not text:
        raise StatementError("the text is empty: write a relation, such as x <= 1")
    for odd in re.finditer(r"[#\\]|[^ -\x7f]", python):
        raised = _RAISED.get(unicodedata.decomposition(odd[0]).partition(" ")[0])
        remedy = raised or _LOOKALIKES.get(odd[0], "")
        if remedy or re.match(r"[#\\\x00-\x1f\ud800-\udfff]", odd[0]):
            remedy = remedy or "remove it"
            raise _pointing(text, *odd.span(), f"this character has no meaning here: {remedy}")
    too_deep = StatementError(f"the text is nested too deeply; the limit is {MOST_DEPTH} levels")
    try:
        with warnings.catch_warnings(action="ignore"):
            source = Source(ast.parse(python, mode="eval").body, text)
    except (RecursionError, MemoryError):
        raise too_deep from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise too_deep from None
        raise _syntax_error(text, python, error) from None
    for node, depth in _walk(source.tree):
        if depth > MOST_DEPTH:
            raise too_deep
        if isinstance(node, ast.Constant) and type(node.value) is int and not node.value:
            if node.end_col_offset != node.col_offset + 1:  # Max(1,000) has two arguments
                raise source.error(node, "write a number with no comma in it, as 1000")
        elif isinstance(node, ast.Constant) and type(node.value) is float:
            node.value = _decimal(source, node, ast.get_source_segment(python, node) or "")  # type: ignore[assignment]
    return source


def _require_one_relation(text: str) -> None:
    """Lines are joined, so that "x > 0" above "-1 < y" would become x > 0 - 1 < y."""
    lines = _as_python(text).splitlines()
    for place, line in enumerate(lines):
        halves = " ".join(lines[:place]), " ".join(lines[place:])
        if line.lstrip().startswith(("-", "+")) and all(map(_is_a_relation, halves)):
            raise StatementError("these lines may be one relation or two: give two as a list")


def _is_a_relation(python: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(python.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    while isinstance(tree, ast.BoolOp):
        tree = tree.values[0]
    return isinstance(tree, ast.Compare)


def require_distinct_names(sources: Iterable[Source], symbols: Iterable[str]) -> None:
    """Python reads ℓ as l and ϕ as φ, so one problem cannot use both, in text or as a symbol."""
    spellings = {name: name for name in symbols}
    for name in re.findall(r"\w+", " ".join(source.text for source in sources)):
        if (other := spellings.setdefault(unicodedata.normalize("NFKC", name), name)) != name:
            raise StatementError(f"{other} and {name} would be read as one name: write another")


def _syntax_error(text: str, python: str, error: SyntaxError) -> StatementError:
    for pattern, remedy in _REMEDIES.items():
        if found := re.search(pattern, python):
            return _pointing(text, *found.span(), f"this cannot be read: {remedy}")
    at = (error.offset or len(python) + 1) - 1
    problem = error.msg.partition(". Perhaps")[0]
    return _pointing(text, at, at + 1, f"{problem}: check the brackets and the operators here")


class Decimal(Fraction):
    """An exact decimal, which prints as it was written."""

    written: str

    def __repr__(self) -> str:
        return self.written

    def __reduce__(self) -> tuple:
        return decimal, (self.written,)


def decimal(written: str) -> Decimal:
    value = Decimal(written)
    value.written = written
    return value


def _decimal(source: Source, node: ast.AST, written: str) -> Decimal:
    if len(written) > 4000 or abs(int(written.lower().partition("e")[2] or 0)) > _MOST_EXPONENT:
        raise source.error(node, "this number is too long: write it with a power of 10")
    return decimal(written)


def operands(node: ast.expr, *operators: type) -> list[tuple[ast.operator | None, ast.expr]]:
    """A chain such as a - b + c, as its operands, each with the operator before it."""
    found: list[tuple[ast.operator | None, ast.expr]] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, operators):
        found.append((node.op, node.right))
        node = node.left
    return [(None, node), *reversed(found)]


def _walk(tree: ast.expr) -> Iterator[tuple[ast.AST, int]]:
    """Each node with its depth. A long sum or product counts as one level."""
    stack: list[tuple[ast.AST, int]] = [(tree, 0)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        children: list[ast.AST] = list(ast.iter_child_nodes(node))
        for kind in ((ast.Add, ast.Sub), (ast.Mult, ast.Div)):
            if isinstance(node, ast.BinOp) and isinstance(node.op, kind):
                children = [part for _, part in operands(node, *kind)]
        stack += [(child, depth + 1) for child in children]
