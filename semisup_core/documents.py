"""A row as one string, which is how every layer passes a document on.

A row that has only a text is that text. Any other is its text, `MARK`, and its cells as JSON. Only
this module joins and splits them. What people see comes from `shown` or `semisup_core.figures`.
"""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from semisup_core.wording import listed

MARK = "\ufdd0"
"""A noncharacter, which Unicode sets aside for a program's own use. No user's text keeps one."""
SHORTEST_SERIES = 8
SHOWN_CELLS = 8
BARS = "▁▂▃▄▅▆▇█"
SPARKLINE = 28

Cell: TypeAlias = float | str | list[float] | None
"""A number, a category, a vector, or a gap."""

_NUMBERED = re.compile(r"(?s)(.*?)[-+]?\d+(\.\d+)?(\D*)")


class Inputs(NamedTuple):
    """What the rows of a project or a model hold."""

    columns: tuple[str, ...] = ()
    sequence: str | None = None
    has_text: bool = True
    widths: tuple[int, ...] = ()
    """In a model, the numbers in each column's cells, or 0 for categories."""
    gaps: tuple[str, ...] = ()
    """In a model, what the project had in place of some numbers, such as "n.d."."""

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.columns, self.sequence) if self.sequence else self.columns

    @property
    def in_words(self) -> str:
        if not self.names:
            return "only a text"
        columns = f"the column{'s' * (len(self.names) > 1)} {listed(self.names)}"
        return "a text and " * self.has_text + columns


class Document(NamedTuple):
    text: str
    cells: dict[str, Cell]
    sequences: dict[str, str]
    """By column, like the cells."""

    def joined(self) -> str:
        """Return the one string, which is empty if the row holds nothing."""
        if not self.cells and not self.sequences:
            return as_text(self.text)
        text = as_text(self.text).strip()
        if not (text or any(self.sequences.values()) or self._has_cells()):
            return ""
        return f"{text}{MARK}{json.dumps([self.cells, self.sequences], separators=(',', ':'))}"

    def series(self) -> dict[str, list[float | None]]:
        """Return each vector, and each run of numbered columns under a name such as "x1 to x9"."""
        found: dict[str, list[float | None]] = {
            name: [*cell] for name, cell in self.cells.items() if isinstance(cell, list)
        }
        for run in runs_of(tuple(self.cells)):
            cells = (self.cells[name] for name in run)
            values = [cell if isinstance(cell, float) else None for cell in cells]
            if 2 * values.count(None) < len(values):
                found[f"{run[0]} to {run[-1]}"] = values
        return found

    def singles(self) -> dict[str, Cell]:
        """Return the cells that are in no series."""
        series = self.series()
        runs = (run for run in runs_of(tuple(self.cells)) if f"{run[0]} to {run[-1]}" in series)
        drawn = {*series, *(name for run in runs for name in run)}
        return {name: cell for name, cell in self.cells.items() if name not in drawn}

    def _has_cells(self) -> bool:
        return any(cell is not None for cell in self.cells.values())


def as_text(text: str) -> str:
    """Return a user's text in a form that can't pass for a row with cells."""
    return text.replace(MARK, "\ufffd")


def has_cells(document: str) -> bool:
    return MARK in document


def text_of(document: str) -> str:
    return document.partition(MARK)[0]


def split(document: str) -> Document:
    text, _, rest = document.partition(MARK)
    return Document(text, *(json.loads(rest) if rest else ({}, {})))


@lru_cache(maxsize=16)
def runs_of(names: tuple[str, ...]) -> list[list[str]]:
    """Return the long runs of neighbouring headings that differ only in a number."""

    def stem(name: str) -> object:
        return (found[1], found[3]) if (found := _NUMBERED.fullmatch(name[:200])) else name

    runs = ([*run] for _, run in groupby(names, stem))
    return [run for run in runs if len(run) >= SHORTEST_SERIES]


def spelled(cell: Cell) -> str:
    """Return a number or a category as it is shown."""
    return f"{cell:.15g}" if isinstance(cell, float) else "–" if cell is None else str(cell)


def shown(document: str) -> str:
    """Return a document as plain text. A text is itself, and a series is a line of bars."""
    if not has_cells(document):
        return document
    row = split(document)
    singles = [f"{name}: {spelled(cell)}" for name, cell in row.singles().items()]
    more = ["…"] * (len(singles) > SHOWN_CELLS)
    lines = map(_sparkline, row.series().values())
    parts = [row.text, *lines, *row.sequences.values(), *singles[:SHOWN_CELLS], *more]
    return " · ".join(filter(None, parts))


def features_of(document: str) -> dict[str, object]:
    """Return the key that a document's features have in JSON, if it has any."""
    row = split(document)
    return {"features": row.cells | row.sequences} if has_cells(document) else {}


def searched(document: str) -> str:
    """Return what a search looks through: the text, the categories and the sequence."""
    if not has_cells(document):
        return document
    row = split(document)
    words = [cell for cell in row.cells.values() if isinstance(cell, str)]
    return " ".join([row.text, *words, *row.sequences.values()])


def _sparkline(series: Sequence[float | None]) -> str:
    values = [value for value in series if value is not None]
    n = min(SPARKLINE, len(values))
    parts = [values[at * len(values) // n : (at + 1) * len(values) // n] for at in range(n)]
    means = [sum(part) / len(part) for part in parts]
    low, high = min(means, default=0), max(means, default=0)
    return "".join(BARS[round(7 * (mean - low) / (high - low or 1))] for mean in means)
