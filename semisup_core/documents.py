"""A document: a text, or a row with columns of features and perhaps a text.

What people see of one comes from `shown` or `semisup_core.figures`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from semisup_core.wording import listed

if TYPE_CHECKING:
    from typing_extensions import TypeIs

SHORTEST_SERIES = 8
SHOWN_CELLS = 8
BARS = "▁▂▃▄▅▆▇█"
SPARKLINE = 28
PASSAGE_MARK = " ¶ "

Cell: TypeAlias = float | str | tuple[float, ...] | None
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
        return ("a text and " if self.has_text else "") + columns


@dataclass(frozen=True, slots=True)
class FeatureRow:
    """A row's text and features. The rows of a table share one tuple of `names`."""

    text: str
    names: tuple[str, ...] = ()
    values: tuple[Cell, ...] = ()
    letters: tuple[tuple[str, str], ...] = ()
    """Each column of sequences, with the row's sequence."""

    @property
    def cells(self) -> dict[str, Cell]:
        return dict(zip(self.names, self.values, strict=True))

    @property
    def size(self) -> int:
        """About how many characters the row would take, by which batches are cut."""
        n_numbers = len(self.values) + sum(len(one) for one in self.values if type(one) is tuple)
        return len(self.text) + 10 * n_numbers + sum(len(letters) for _, letters in self.letters)

    @property
    def sequences(self) -> dict[str, str]:
        return dict(self.letters)

    def series(self) -> dict[str, list[float | None]]:
        """Return each vector, and each run of numbered columns under a name such as "x1 to x9"."""
        found: dict[str, list[float | None]] = {
            name: [*cell] for name, cell in self.cells.items() if isinstance(cell, tuple)
        }
        cells = self.cells
        for run in runs_of(self.names):
            values = [cell if isinstance(cell := cells[name], float) else None for name in run]
            if 2 * values.count(None) < len(values):
                found[f"{run[0]} to {run[-1]}"] = values
        return found

    def singles(self) -> dict[str, Cell]:
        """Return the cells that are in no series."""
        series = self.series()
        runs = (run for run in runs_of(self.names) if f"{run[0]} to {run[-1]}" in series)
        drawn = {*series, *(name for run in runs for name in run)}
        return {name: cell for name, cell in self.cells.items() if name not in drawn}


Document: TypeAlias = str | FeatureRow


def make_document(
    text: str, names: tuple[str, ...], values: Iterable[Cell], sequences: Mapping[str, str]
) -> Document:
    """Return a row's document, which is just its text if it has no features, and "" if empty."""
    if not names and not sequences:
        return text
    row = FeatureRow(text.strip(), names, tuple(values), tuple(sequences.items()))
    is_filled = row.text or any(sequences.values()) or any(cell is not None for cell in row.values)
    return row if is_filled else ""


def as_row(document: Document) -> FeatureRow:
    return FeatureRow(document) if isinstance(document, str) else document


def has_cells(document: Document) -> "TypeIs[FeatureRow]":
    return isinstance(document, FeatureRow)


def is_blank(document: Document) -> bool:
    return isinstance(document, str) and not document.strip()


def text_of(document: Document) -> str:
    return document if isinstance(document, str) else document.text


def passage_id(name: str, number: int) -> str:
    """Return the id of a row that is cut from a longer document, such as "a.pdf ¶ 3"."""
    return f"{name}{PASSAGE_MARK}{number}"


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


def shown(document: Document) -> str:
    """Return a document as plain text. A text is itself, and a series is a line of bars."""
    if isinstance(row := document, str):
        return row
    singles = [f"{name}: {spelled(cell)}" for name, cell in row.singles().items()]
    more = ["…"] * (len(singles) > SHOWN_CELLS)
    lines = map(_sparkline, row.series().values())
    parts = [row.text, *lines, *row.sequences.values(), *singles[:SHOWN_CELLS], *more]
    return " · ".join(filter(None, parts))


def features_of(document: Document) -> dict[str, object]:
    """Return the key that a document's features have in JSON, if it has any."""
    row = as_row(document)
    return {"features": row.cells | row.sequences} if has_cells(document) else {}


def searched(document: Document) -> str:
    """Return what a search looks through: the text, the categories and the sequence."""
    if isinstance(row := document, str):
        return row
    words = [cell for cell in row.cells.values() if isinstance(cell, str)]
    return " ".join([row.text, *words, *row.sequences.values()])


def _sparkline(series: Sequence[float | None]) -> str:
    values = [value for value in series if value is not None]
    n = min(SPARKLINE, len(values))
    parts = [values[at * len(values) // n : (at + 1) * len(values) // n] for at in range(n)]
    means = [sum(part) / len(part) for part in parts]
    low, high = min(means, default=0), max(means, default=0)
    return "".join(BARS[round(7 * (mean - low) / (high - low or 1))] for mean in means)
