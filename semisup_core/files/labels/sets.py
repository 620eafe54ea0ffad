"""Reading label cells as several classes a row, or as one where a file gives several.

Their shape is judged from the whole table.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

from semisup_core.errors import SemisupError
from semisup_core.files.cells import LABEL_SEPARATOR, NONE_APPLIES, as_typed
from semisup_core.files.columns import headings
from semisup_core.files.labels.cells import LabelReader, list_in
from semisup_core.files.labels.names import class_key
from semisup_core.files.labels.separators import (
    VERDICTS,
    are_indicators,
    evident_separator,
    guessed_names,
    indicator_classes,
    likely_separator,
    mark_of,
    split,
)
from semisup_core.files.labels.votes import (
    SEMISUP,
    SEVERAL,
    Answer,
    Answers,
    Ballot,
    answered_apart,
)
from semisup_core.files.table import SEPARATORS, Findings, Layout, Row
from semisup_core.wording import listed

Cells: TypeAlias = tuple[str | float | tuple[Any, ...], ...]
"""A row's label cells, each as typed or as the members of a list."""


@dataclass(frozen=True, slots=True)
class Unread(Ballot):
    """A row whose label cells wait until all of the table has been seen."""

    given: Sequence[Any] = ()
    annotator: str = ""


def read_sets(name: str, rows: list[Row], labels: LabelReader) -> tuple[Layout, list[Row]]:
    """Return the layout with the shape of its labels, and the rows with their answers read."""
    unread = [row for row in rows if isinstance(row, Unread)]
    layout, columns = labels.layout, labels.layout.label_columns
    given = (row.given for row in unread)
    cells = [None if one and isinstance(one[0], Answers) else (*map(_cell, one),) for one in given]
    seen = Counter(some for some in cells if some is not None)
    if columns and _are_indicators(seen, labels):
        layout, read = replace(layout, label_shape="indicators"), _indicators(name, seen, labels)
    else:
        layout, read = _named(name, seen, labels)
    read = cache(read)
    source = headings.last_added("label_source", list(rows[0].cells)) if rows else None

    def ballot(row: Unread, cells: Cells | None) -> Ballot:
        if cells is None:
            answers = list(map(labels.tidied, row.given[0]))
        else:
            answers = [replace(read(cells), annotator=row.annotator)]
        if source and row.cells[source].strip() == "partial":
            answers = list(map(_as_partial, answers))
        return Ballot(row.text, None, row.id, row.cells, (), answers, row.task, row.order)

    return layout, list(map(ballot, unread, cells))


def _cell(value: Any) -> Any:
    if (members := list_in(value)) is not None:
        return members
    # The number -1 means no label, while the text "-1" is a class.
    return value if value == -1 else as_typed(value).strip()


def _as_partial(answer: Answer) -> Answer:
    if answer.annotator not in ("", SEMISUP) or not answer.is_given:
        return answer  # A person's later answer in another tool is a whole one.
    return replace(answer, denied=answer.denied or (), partial=True)


def _are_indicators(seen: Counter[Cells], labels: LabelReader) -> bool:
    first, *others = labels.layout.label_columns
    if labels.exact and first.startswith(("labels", "semisup_labels")):
        return ": " in first
    columns = ([as_typed(c) for c in one if c != ""] for one in zip(*seen.elements(), strict=True))
    # Columns under one heading name no classes.
    return bool(others) and others[0] != f"{first} (2)" and all(map(are_indicators, columns))


def _indicators(name: str, seen: Counter[Cells], labels: LabelReader) -> Callable[[Cells], Answer]:
    columns = labels.layout.label_columns
    classes = indicator_classes(columns)

    def verdict(cell: Any, column: str) -> bool | None:
        if cell in labels.options.missing_labels:
            return None
        if (mark := mark_of(as_typed(cell))) not in VERDICTS:
            raise SemisupError(
                f"In {name}, the 0/1 column {listed([column])} holds {listed([as_typed(cell)])}. "
                "Change it to 0 or 1, or choose the label columns (--label-column)."
            )
        return VERDICTS[mark]

    verdicts = {cells: list(map(verdict, cells, columns)) for cells in seen}
    only_ticks = not labels.exact and not any(False in some for some in verdicts.values())
    if not labels.exact:
        labels.findings.note(f"Read {listed(columns)} as one class each.")
    if only_ticks and any(map(any, verdicts.values())):
        labels.findings.note("No cell says no, so a blank beside a ticked class was taken as no.")

    def read(cells: Cells) -> Answer:
        said = dict(zip(classes, verdicts[cells], strict=True))
        if all(one is None for one in said.values()):
            return Answer("")
        no = tuple(c for c, one in said.items() if one is False or (only_ticks and not one))
        return Answer("", tuple(filter(said.get, classes)), denied=no)

    return read


def _named(
    name: str, seen: Counter[Cells], labels: LabelReader
) -> tuple[Layout, Callable[[Cells], Answer]]:
    """The layout and the reader for cells that name their classes."""
    layout, options, findings = labels.layout, labels.options, labels.findings
    everything = Counter(cell for cells in seen.elements() for cell in cells if cell != "")
    typed = {cell: n for cell, n in everything.items() if isinstance(cell, str)}
    lists = [cell for cell in everything if isinstance(cell, tuple)]
    _refuse_vectors(name, lists)
    is_single = len(layout.label_columns) < 2

    mark, names = _separated(typed, labels, may_guess=is_single and not lists)

    # doccano writes an empty list for a document that nobody has labeled.
    empty_is_none = not layout.format.startswith("doccano") and "[]" not in options.missing_labels
    if () in everything and empty_is_none and not labels.exact:
        findings.note(
            'Took an empty list as "none applies". It can mean no label instead '
            "(--missing-label [])."
        )

    def read(cells: Cells) -> Answer:
        classes: list[Any] = []
        says_none = False
        for cell in cells:
            if isinstance(cell, tuple):
                classes += cell
                says_none |= empty_is_none and not cell
            elif cell in options.missing_labels or not isinstance(cell, str):
                classes.append(cell)
            else:
                pieces = names.get(cell, [cell])
                classes += (named := [one for one in pieces if class_key(one) != NONE_APPLIES])
                says_none |= len(named) < len(pieces)
        return labels.tidied(Answer("", classes, none_applies=says_none))

    if not is_single and not labels.exact:
        findings.note(f"Read {listed(layout.label_columns)} together, as a row's classes.")
    shape = "repeated" if not is_single else "list" if lists and not typed else "separated"
    return replace(layout, label_separator=mark or None, label_shape=shape), read


def _separated(
    typed: dict[str, int], labels: LabelReader, may_guess: bool
) -> tuple[str | None, dict[str, list[str]]]:
    """The separator, as the user or the file's maker has it, and the names in the split cells."""
    layout, mark = labels.layout, labels.options.label_separator
    if mark is None and labels.exact:
        mark = LABEL_SEPARATOR
    elif mark is None and layout.format.startswith("doccano") and layout.separator:
        mark = "#"
    elif mark is None and may_guess and not layout.format.startswith("Label Studio"):
        return _guessed(typed, labels)
    return mark, {cell: split(cell, mark) for cell in typed} if mark else {}


def _guessed(typed: dict[str, int], labels: LabelReader) -> tuple[str | None, dict[str, list[str]]]:
    """The separator that the cells show, and each cell's names. A note says what was done."""
    mark = likely_separator(typed, labels.layout.label_column or "")
    names = guessed_names(typed, mark) if mark else {cell: [cell] for cell in typed}
    if mark:
        called = (SEPARATORS | {"\n": "line break", " ": "space"}).get(mark, f'"{mark}"')
        labels.findings.note(f"Split the labels at each {called} (--label-separator).")
    whole = [one.strip() for some in names.values() for one in some if re.search("[,#+/&].", one)]
    if whole and (not mark or (whole := [one for one in whole if mark in one[:-1]])):
        labels.findings.note(
            f"Kept {listed(dict.fromkeys(whole), most=3)} whole. If that is several classes, name "
            "what separates them (--label-separator)."
        )
    return mark, names


def _refuse_vectors(name: str, lists: list[tuple[Any, ...]]) -> None:
    lengths = set(map(len, lists))
    members = {as_typed(one) for some in lists for one in some}
    if len(lengths) == 1 and min(lengths) > 2 and members <= {"0", "1"}:
        raise SemisupError(
            f"In {name}, the labels are lists of 0 and 1, which don't name their classes. Give "
            "each class a column of its own, or list the names that apply."
        )


def as_one_class(rows: list[Row], findings: Findings) -> list[Row]:
    """Return rows that were read as several classes, labeled only where they have exactly one."""
    findings.several = "Semisup exported it that way"

    def narrowed(row: Row) -> Row:
        names = row.labels or ()
        if row.labels is not None and len(names) != 1:
            findings.unlabeled[SEVERAL if names else "no class applies"] += 1
        label = names[0] if len(names) == 1 else None
        return replace(row, label=label, labels=None, unknown=(), partial=False)

    return list(map(narrowed, rows))


def note_several(rows: list[Row], heading: str, findings: Findings) -> bool:
    """Return whether the file seems to give several classes a row, and if so say why in a note."""
    if why := findings.several or _sign_in_labels(rows, heading, findings):
        findings.note(f"A row may have several classes here, since {why} (--multi-label).")
    return bool(why)


def _sign_in_labels(rows: list[Row], heading: str, findings: Findings) -> str:
    if findings.unlabeled.get(SEVERAL):
        return "some rows list more than one"
    if answered_apart([(row.text, row.label) for row in rows if row.label]):
        return "a text comes again with another class"
    labels = Counter(row.label for row in rows if row.label)
    mark = evident_separator(labels, heading)
    joined = (one for one in labels if (mark and mark in one[:-1]) or (list_in(one) or ())[1:])
    return f"{listed([example])} looks like a list" if (example := next(joined, "")) else ""
