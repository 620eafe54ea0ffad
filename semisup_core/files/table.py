"""What the reader takes and what it gives back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, TypeAlias, TypedDict

from semisup_core.documents import Document, Inputs
from semisup_core.wording import counted, listed

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
TEXT_UNITS = ("line", "paragraph", "file")
MOST_NAMED = 100

Entry: TypeAlias = dict[str, Any]
"""A row's values by column, as the file's format gives them."""


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory: sent through the browser, or pasted."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class ReadOptions:
    """The user's word on how a file is read. Whatever is left as None is guessed.

    An empty `label_column` or `id_column` says that there is none. `text_per` says that the file
    is plain text, with one text per "line", "paragraph" or "file". `usual_text_columns` are
    those that a model learned from: the first set that the file has goes before a guess.

    With `multi_label`, a row may have several classes; left as None, only our own exports do.
    A `label_separator` or several `label_columns` imply it. An empty separator splits nothing.

    `feature_columns` are names or patterns. Beside them, `text_columns` of ("",) says that there is
    no text. `inputs` are those of the project or model that the file is for, and `recall` fills
    in the options from an earlier file with the same columns. If a file `is_labeled`, its one
    column like classes is the label, whatever its heading. `unheaded` has the names that the
    columns of earlier files without a header got, less their labels.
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
    missing_labels: tuple[str, ...] = ()
    usual_text_columns: tuple[tuple[str, ...], ...] = ()
    multi_label: bool | None = None
    label_separator: str | None = None
    label_columns: tuple[str, ...] = ()
    annotator_column: str | None = None
    guess_column: str | None = None
    feature_columns: tuple[str, ...] | None = None
    sequence_column: str | None = None
    decimal_comma: bool | None = None
    inputs: Inputs | None = None
    is_labeled: bool = False
    unheaded: tuple[tuple[str, ...], ...] = ()
    recall: "Callable[[ReadOptions, Records, Findings], ReadOptions] | None" = None

    @property
    def asks_multi_label(self) -> bool:
        implied = self.label_separator is not None or bool(self.label_columns)
        return implied if self.multi_label is None else self.multi_label


GUESS = ReadOptions()


@dataclass(frozen=True, slots=True)
class Row:
    """One document, whose `text` has its features too. `cells` has every column, as typed.

    `votes` has an (annotator, label) pair for each class that a person gave, if the file says who.
    The label is empty where they said that none applies.

    A file read as several classes fills `labels` and not `label`: None is not labeled yet, and ()
    is "none applies". The row says nothing about its `unknown` classes. If it is `partial`, it
    says nothing about any class but its `labels` and the table's `classes`.
    """

    text: Document
    label: str | None
    id: str | None
    cells: dict[str, str]
    votes: tuple[tuple[str, str], ...] = ()
    _: KW_ONLY
    labels: tuple[str, ...] | None = None
    unknown: tuple[str, ...] = ()
    partial: bool = False

    @property
    def names(self) -> tuple[str, ...] | None:
        """The row's classes however the file was read, or None if it is not labeled."""
        return (self.label,) if self.label else self.labels

    def votes_by_annotator(self) -> dict[str, list[str]]:
        """Return each annotator's classes, which are none if they said that none applies."""
        votes: dict[str, list[str]] = {}
        for annotator, name in self.votes:
            votes.setdefault(annotator, []).extend(filter(None, [name]))
        return votes


class Variable(TypedDict):
    """What an SPSS or Stata file says of a column: its label, and the code of each value label."""

    label: str
    codes: dict[str, float | str]


@dataclass(frozen=True)
class Layout:
    """How a file was read, whether guessed or told. What doesn't apply to its format is None.

    `tool_columns` are not the user's own: Semisup or a labeling tool added them.
    `label_columns` all carry the answer, and `label_column` is the first. `label_shape` is the
    name of the `LabelShape` in which several classes came. `annotator_column` is a plain table's.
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
    multi_label: bool = False
    label_separator: str | None = None
    label_columns: tuple[str, ...] = ()
    label_shape: str | None = None
    annotator_column: str | None = None
    guess_column: str | None = None
    feature_columns: tuple[str, ...] = ()
    sequence_column: str | None = None
    variables: Mapping[str, Variable] = field(default_factory=dict, compare=False)

    def titled(self, column: str) -> str:
        """Return a heading with its variable's label, if it has one."""
        label = self.variables[column]["label"] if column in self.variables else ""
        return f"{column}: {label}" if label and label != column else column

    @property
    def inputs(self) -> Inputs:
        features = self.feature_columns, self.sequence_column
        return Inputs(*features, has_text=bool(self.text_columns) or not any(features))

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
    of the first. `classes` are those that have a 0/1 column, whether or not a row has them.
    A table `looks_multi_label` if it was read as one class a row, but seems to give several.
    Where no label was taken, `could_be_label` has the columns to ask about.
    """

    name: str
    columns: tuple[str, ...]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    layout: Layout = Layout()
    left_out: Counter[str] = field(default_factory=Counter)
    textless: dict[int, Row] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    looks_multi_label: bool = False
    could_be_label: tuple[str, ...] = ()
    options: ReadOptions = GUESS
    parents: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What stands above each class that came from a taxonomy, by its key."""


@dataclass
class Findings:
    """What has been assumed or set aside so far, while a file is being read.

    `lost` is a note about missing values, which would explain why no texts are found. `several`
    says why a file that is read as one class a row seems to give more. A `bounded` reading is held
    to the limits of a project.
    """

    notes: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    unlabeled: Counter[str] = field(default_factory=Counter)
    lost: str = ""
    several: str = ""
    could_be_label: tuple[str, ...] = ()
    skipped_files: dict[str, str] = field(default_factory=dict)
    bounded: bool = False
    parents: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def ask_for_label(self, columns: list[str]) -> None:
        self.could_be_label = tuple(columns)
        self.note(f"Took no column as the label. It could be {listed(columns)} (--label-column).")

    def leave_out(self, file: str, cause: str) -> None:
        """Note a file that gives no rows. `cause` reads on from its name: "has a password."."""
        self.skipped_files.setdefault(file, cause)

    def files_left_out(self) -> list[str]:
        """Return a sentence for each cause, which names its files."""
        sentences = []
        for cause in dict.fromkeys(self.skipped_files.values()):
            names = [f'"{name}"' for name, why in self.skipped_files.items() if why == cause]
            more = f" and {len(names) - MOST_NAMED:,} more" if names[MOST_NAMED:] else ""
            each = "Each" if names[1:] else "It"
            sentences.append(f"Left out {', '.join(names[:MOST_NAMED])}{more}. {each} {cause}")
        return sentences

    def sentences(self) -> list[str]:
        return [
            *self.notes,
            *self.files_left_out(),
            *(f"Kept {counted(n, 'row')} unlabeled: {why}." for why, n in self.unlabeled.items()),
            *(f"{why.capitalize()} left out: {n:,}." for why, n in self.left_out.items()),
        ]


@dataclass(frozen=True)
class Records:
    """A file's entries by column name, before any column is taken as text, label or id.

    A format that settles which column is which says so in `layout`. Values are `verbatim` where a
    program wrote them, so that spaces around a text are meant.

    A labeling tool's `questions` are the columns that may hold the label, each with its evidence,
    of which more is better. Where each entry is one person's answer, `annotator` says whose, and
    the entries of one document agree in `task_column`. A later answer has a higher number in
    `order_column`.
    """

    columns: tuple[str, ...]
    entries: Iterator[Entry]
    layout: Layout
    verbatim: bool = False
    in_folder: bool = False
    questions: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    annotator: Callable[[Entry], str] | None = None
    annotator_column: str | None = None
    task_column: str | None = None
    order_column: str | None = None

    def by_tool(self, tool: str, tool_columns: Iterable[str]) -> "Records":
        """Return these records as the export of a tool, which added these columns."""
        name, added = f"{tool} {self.layout.format}", tuple(tool_columns)
        return replace(self, layout=replace(self.layout, format=name, tool_columns=added))

    def answering(self, question: str, answers: Callable[[Entry], Any]) -> "Records":
        """Return these records with one more column, which holds each entry's answers."""
        entries = (entry | {question: answers(entry)} for entry in self.entries)
        return replace(self, columns=(*self.columns, question), entries=entries)


def objects_in(value: Any) -> list[Entry]:
    """Return the objects in a JSON list, and none for any other value."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
