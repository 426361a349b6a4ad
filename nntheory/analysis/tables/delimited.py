"""Delimited text. chardet names the encoding, CleverCSV the separator, and pandas parses."""

import csv
import io
import re
from itertools import islice
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from .columns import MISSING
from .limits import MOST_CELLS, MOST_ROWS, check_size
from .margins import MARGIN, header_row, titles, trimmed
from .numerals import NUMBER, decimal_mark, respelt

# A few accents in a table of numbers cannot tell code pages apart, so others must be asked for.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SEPARATORS, _NAMED = ",;\t|", {"\\t": "\t", "tab": "\t", "space": " "}
_ENCODING_BYTES, _DIALECT_CHARACTERS, _DIALECT_LINES = 2**24, 2**13, 5
_SAMPLE_CHARACTERS, _SAMPLE_LINES, _SAMPLE_COLUMNS = 2**16, 30, 200


class Layout(NamedTuple):
    """What the user says of a file. None leaves it to be detected."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip: int | None = None
    sheet: str | None = None


def read_delimited(file: IO[bytes], layout: Layout) -> pd.DataFrame:
    """The table in a text file. Without a header, its columns are numbered from 0."""
    import chardet

    if layout.decimal not in (None, *NUMBER):
        raise ValueError(f"decimal must be '.' or ',', not {layout.decimal!r}")
    if (layout.skip or 0) < 0:
        raise ValueError(f"skip must be 0 or more, not {layout.skip}")
    start = file.read(_ENCODING_BYTES)
    lines = file.seek(0, io.SEEK_END) * start.count(b"\n") // max(len(start), 1)
    detected = chardet.detect(start, max_bytes=len(start), include_encodings=_ENCODINGS)
    encoding = layout.encoding or detected["encoding"] or "utf-8"
    try:
        with io.TextIOWrapper(file, encoding) as text:
            frame = _parse(text, layout, lines)
    except (UnicodeError, LookupError):
        raise ValueError(
            f"not text in {encoding}: give its --encoding, or its format's usual extension"
        ) from None
    except csv.Error:
        raise ValueError("a quote in the first lines is never closed") from None
    if encoding == "Windows-1252":
        frame.attrs["nntheory notes"].append(
            "Read as Windows-1252; see --encoding if names look odd."
        )
    return frame


def _parse(text: IO[str], layout: Layout, lines: int) -> pd.DataFrame:
    sample = _sample(text, layout.skip or 0)
    separator = _separator(list(sample.values()), layout.separator)
    spaced = separator == " "
    single = (" ".join(line.split()) if spaced else line for line in sample.values())
    rows = list(csv.reader(single, delimiter=separator, skipinitialspace=True))
    above = titles(rows) if layout.skip is None else 0
    width = len(rows[above])
    check_size(int(0.8 * lines), width)  # by estimate, so that the refusal is quick

    def read(**options: Any) -> pd.DataFrame:
        text.seek(0)
        for _ in range(list(sample)[above]):
            text.readline()
        options |= {"sep": r"\s+" if spaced else separator, "index_col": False}
        options |= {"na_values": MISSING, "keep_default_na": False, "skipinitialspace": True}
        return pd.read_csv(text, **options)

    shown = [*range(min(width - 1, _SAMPLE_COLUMNS)), width - 1]
    padded = (row + [""] * width for row in rows[above:])
    top = np.array([[row[j].strip() for j in shown] for row in padded], object)
    ends_blank = (top[:, -1] == "").all()
    top[np.isin(top, [*MISSING, "-"])] = None
    usual = "." if separator == "," else None
    point = layout.decimal or decimal_mark(pd.Series(top[1:].ravel()), usual)
    if (header := layout.header) is None:
        named = header_row(top, point)
        header, above = named is not None, above + (named or 0)
    most = min(MOST_ROWS, MOST_CELLS // width) + 1
    options = {"decimal": point, "low_memory": False, "skip_blank_lines": width > 1}
    frame = read(header=0 if header else None, nrows=most, **options)
    check_size(*frame.shape)
    if spaced and width > 1 and frame.iloc[:, -1].isna().any():
        ends = read(header=None, dtype=str, na_filter=False).iloc[:, -1].fillna("")
        if len(short := np.flatnonzero(ends == "")):
            raise ValueError(
                f"row {short[0] + 1} has fewer fields than the first, and spaces do not show "
                "which is empty: write NA there, or --skip a first line that is no header"
            )
    notes = [f"Lines above the table skipped: {above}."] * bool(above)
    if width > 1 and ends_blank and frame.iloc[:, -1].isna().all():
        frame = frame.iloc[:, :-1]
        notes += ["Each line ends in a separator, which is taken for no column."] * (not header)
    frame, below = trimmed(frame)
    notes += [f"Lines below the table skipped: {below}."] * bool(below)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = respelt(frame[name], point, sure=bool(layout.decimal))
    if not header:
        frame.columns = pd.RangeIndex(frame.shape[1])
        notes.append("No header was found, so columns go by position, from 0.")
    frame.attrs["nntheory notes"] = notes
    return frame


def _sample(text: IO[str], skip: int) -> dict[int, str]:
    """The first lines that are not empty rows, by their numbers."""
    text.seek(0)
    sample, size = {}, 0
    for number, line in islice(enumerate(iter(text.readline, "")), skip, None):
        if line.replace('""', "").strip(_SEPARATORS + " \n"):
            sample[number], size = line, size + len(line)
        if len(sample) >= _SAMPLE_LINES and size > _SAMPLE_CHARACTERS:
            break
    if not sample:
        raise ValueError("the file is empty")
    return sample


def _separator(lines: list[str], given: str | None) -> str:
    from clevercsv import Detector
    from clevercsv.detect_type import type_score

    if given:
        if len(separator := _NAMED.get(given, given)) != 1:
            raise ValueError(f"the separator must be one character, tab or space, not {given!r}")
        return separator
    # What stands within quotes says nothing of the separator, and nor do titles.
    lines = re.sub(r'"[^"]*"?', "x", "".join(lines)).rstrip("\n").split("\n")
    lines = lines[min(MARGIN, len(lines) // 2) :]
    sample = "\n".join(lines[: _DIALECT_LINES + _DIALECT_CHARACTERS // len(lines[0])])
    marked, spaced = (Detector().detect(sample, delimiters=each) for each in (_SEPARATORS, " "))
    # Text and dates hold spaces too, so these must be all there is, or leave only whole values.
    unmarked = marked and not marked.delimiter
    if spaced and spaced.delimiter and (unmarked or type_score(sample, spaced) == 1):
        return " "
    if marked is None:
        raise ValueError("several separators fit equally well: choose with --separator")
    return marked.delimiter or "\t"  # a lone column has none
