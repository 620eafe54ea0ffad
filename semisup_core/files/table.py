"""What the reader takes and what it gives back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from semisup_core.wording import counted

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
TEXT_UNITS = ("line", "paragraph", "file")


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory: sent through the browser, or pasted."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class ReadOptions:
    """The user's word on how a file is read. Whatever is left as None is guessed.

    An empty `label_column` or `id_column` says that there is none. `text_per` says that the file
    is plain text, with one text per "line", "paragraph" or "file".
    """

    text_columns: tuple[str, ...] | None = None
    label_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: bool | None = None
    text_per: str | None = None
    minus_one_unlabeled: bool | None = None


GUESS = ReadOptions()


@dataclass(frozen=True, slots=True)
class Row:
    """One document. `cells` holds all of the file's columns, as typed.

    `votes` has an (annotator, label) pair for each person who gave one class, if the file says who.
    """

    text: str
    label: str | None
    id: str | None
    cells: dict[str, str]
    votes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Layout:
    """How a file was read, whether guessed or told. What doesn't apply to its format is None.

    `tool_columns` are not the user's own: Semisup or a labeling tool added them.
    """

    format: str = "table"
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    text_per: str | None = None
    tool_columns: tuple[str, ...] = ()

    def describe(self) -> str:
        """'CSV, separated by semicolon, Windows-1252'."""
        parts = [
            self.format,
            self.sheet and f'sheet "{self.sheet}"',
            self.separator and f"separated by {SEPARATORS.get(self.separator, self.separator)}",
            self.text_per and f"one text per {self.text_per}",
            self.encoding,
        ]
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Table:
    """The rows of a file, or of several, with a note on all that was assumed, merged or left out.

    `left_out` counts the rows that are missing from `rows`, by reason. `textless` holds the rows
    that have no text, by their place among all rows, from 0. With several files, `layout` is that
    of the first.
    """

    name: str
    columns: tuple[str, ...]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    layout: Layout = Layout()
    left_out: Counter[str] = field(default_factory=Counter)
    textless: dict[int, Row] = field(default_factory=dict)


@dataclass
class Findings:
    """What has been assumed or set aside so far, while a file is being read."""

    notes: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    unlabeled: Counter[str] = field(default_factory=Counter)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def sentences(self) -> list[str]:
        return [
            *self.notes,
            *(f"Kept {counted(n, 'row')} unlabeled: {why}." for why, n in self.unlabeled.items()),
            *(f"{why.capitalize()} left out: {n:,}." for why, n in self.left_out.items()),
        ]


@dataclass(frozen=True)
class Records:
    """A file's entries by column name, before any column is taken as text, label or id.

    A format that settles which column is which says so in `layout`. Values are `verbatim` where a
    program wrote them, so that spaces around a text are meant.
    """

    columns: tuple[str, ...]
    entries: Iterator[dict[str, Any]]
    layout: Layout
    verbatim: bool = False
