"""What the reader takes and what it gives back."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory: sent through the browser, or pasted."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class ReadOptions:
    """The user's word on how a file is read. Whatever is left as None is guessed.

    An empty `label_column` or `id_column` says that there is none, and an empty `separator` that
    each line is one text.
    """

    text_columns: tuple[str, ...] | None = None
    label_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: bool | None = None
    minus_one_unlabeled: bool | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """One document. `cells` holds all of the user's own columns, as typed."""

    text: str
    label: str | None
    id: str | None
    cells: dict[str, str]


@dataclass(frozen=True)
class Layout:
    """How a file was read, whether guessed or told. What doesn't apply to its format is None."""

    format: str = "table"
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """The rows of a file, or of several, with a note on all that was assumed, merged or left out.

    `left_out` counts the rows that are missing from `rows`, by reason. With several files,
    `layout` is that of the first.
    """

    name: str
    columns: tuple[str, ...]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    layout: Layout = Layout()
    left_out: Counter[str] = field(default_factory=Counter)
