"""Which columns hold the text, the label and the id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from semisup_core.errors import SemisupError
from semisup_core.files import headings
from semisup_core.files.grid import NUMERIC
from semisup_core.files.labels import class_key
from semisup_core.files.table import Findings, Layout, ReadOptions
from semisup_core.wording import listed

Values = Mapping[str, Sequence[str]]
"""The non-empty values of each column, in the first rows of a file."""

_SUBJECTS = {"subject", "title", "headline", "summary", "betreff", "titel", "titre", "titulo"}


def choose_columns(
    name: str, values: Values, layout: Layout, options: ReadOptions, findings: Findings
) -> Layout:
    """Fill in the layout's columns: as the user says, else as the format does, else by a guess."""
    columns = list(values)
    texts = tuple(_find(name, wanted, columns) for wanted in options.text_columns or ())
    label = _find(name, options.label_column, columns) if options.label_column else None
    id_ = _find(name, options.id_column, columns) if options.id_column else None

    def free() -> Values:
        return {column: values[column] for column in columns if column not in (*texts, label, id_)}

    exported = headings.is_our_labeled_table(columns)
    if options.label_column is None and (layout.label_column or exported):
        label = layout.label_column or headings.last_added("label", columns)
    if not texts:
        guess = text_of_export(values) if exported else None
        texts = layout.text_columns or (guess or _guess_text(name, free()),)
    if options.id_column is None:
        id_ = layout.id_column or _guess_id(free())
    if options.label_column is None and label is None and not layout.text_columns:
        label = _label_by_name(free()) or _label_by_values(free(), layout)

    guessed = [
        f'{role} from "{column}"'
        for role, column, told in [
            ("the text", texts[0], options.text_columns),
            ("the label", label, options.label_column),
            ("the id", id_, options.id_column),
        ]
        if column and not told and f"the {class_key(column)}" != role
    ]
    if guessed and not (layout.text_columns and label is None):
        findings.note(f"Took {', '.join(guessed)}.")
    subjects = [column for column in free() if class_key(column) in _SUBJECTS and values[column]]
    if subjects and not options.text_columns:
        findings.note(
            f'"{subjects[0]}" is not part of the text. Choose both columns to include it.'
        )
    return replace(layout, text_columns=texts, label_column=label, id_column=id_)


def _find(name: str, wanted: str, columns: list[str]) -> str:
    """The column with this heading, however it is capitalised, or else with this number."""
    by_number = {str(number): column for number, column in enumerate(columns, 1)}
    by_key = by_number | {class_key(column): column for column in reversed(columns)}
    if wanted in columns:
        return wanted
    if class_key(wanted) in by_key:
        return by_key[class_key(wanted)]
    raise SemisupError(f'{name} has no column "{wanted}". Choose from {listed(columns, most=20)}.')


def text_of_export(values: Values) -> str | None:
    """The column that is read as the text of one of our labeled tables."""
    added = {headings.last_added(name, list(values)) for name in headings.ADDED}
    theirs = {column: cells for column, cells in values.items() if column not in added}
    try:
        return headings.last_added("text", list(values)) or _guess_text("", theirs)
    except SemisupError:
        return None


def _guess_text(name: str, values: Values) -> str:
    """The column called "text", or else the one that reads most like prose."""

    def promise(column: str) -> tuple[bool, float]:
        words = headings.words_of(column)
        cells = values[column]
        weight = 1.0
        if any(word in headings.TEXT + headings.TEXT_LIKE for word in words[-1:]):
            weight = 4
        if any(word in headings.LABEL + headings.ID for word in words):
            weight = 0.1
        prose = sum(map(_prose_length, set(cells)))
        return " ".join(words) in headings.TEXT, weight * prose

    best = max(values, key=promise, default=None)
    if best is not None and (any(promise(best)) and not _names_label_or_id(best)):
        return best
    # An empty column with the right name gives the clearer message later on.
    if named := next(filter(headings.names_text, values), None):
        return named
    raise SemisupError(
        f"No column of {name} looks like text. Choose one of {listed(values)} (--text-column)."
    )


def _names_label_or_id(column: str) -> bool:
    return headings.is_known(column) and not headings.names_text(column)


def _prose_length(cell: str) -> float:
    """A cell's length, discounted where it is a number, a code, an address or packed data."""
    if NUMERIC.fullmatch(cell):
        return 0
    coded = cell.isascii() and " " not in cell and not cell.isalpha()
    packed = cell.startswith(('[{"', '{"', '["'))
    return min(len(cell), 1000) * (0.05 if coded or packed else 1)


def _guess_id(values: Values) -> str | None:
    words = {column: headings.words_of(column) for column in values}
    for column in values:
        if words[column] == ["id"]:
            return column
    for place, (column, cells) in enumerate(values.items()):
        if not cells or headings.is_never_label(column) or {*words[column]} & {*headings.LABEL}:
            continue
        named = {*words[column][:1], *words[column][-1:]} & {*headings.ID}
        if named and len(set(cells)) > len(cells) / 2:
            return column
        # Without a telling name, only a first column of distinct codes, ahead of other columns.
        codes = all(re.fullmatch(r"[^\W\d]*[-_#]?\d+", cell) for cell in cells)
        unique = len(set(cells)) == len(cells)
        if place == 0 and codes and unique and (len(values) > 1 or len(cells) > 10):
            return column
    return None


def _label_by_name(values: Values) -> str | None:
    ranked = []
    for place, (column, cells) in enumerate(values.items()):
        words = headings.words_of(column)
        whole = " ".join(words) in headings.LABEL
        names = [" ".join(words)] if whole else [word for word in words if word in headings.LABEL]
        if names and not headings.is_never_label(column) and (whole or _are_names(cells)):
            ranked.append((not whole, min(map(headings.LABEL.index, names)), place, column))
    return min(ranked)[-1] if ranked else None


def _label_by_values(values: Values, layout: Layout) -> str | None:
    """The one column of short values that come again. Among several, there is no telling."""
    candidates = [
        column
        for column, cells in values.items()
        if cells and _are_names(cells)
        if not headings.is_never_label(column) and not headings.names_text(column)
        if not {*headings.words_of(column)} & {*headings.ID}
    ]
    distinct = {column: len(set(values[column])) for column in candidates}
    if (
        layout.format.startswith("Label Studio")
        and "annotation_id" in values
        and len(distinct) == 1
    ):
        return candidates[0]
    repeating = [c for c in candidates if 1 < distinct[c] <= 0.7 * len(values[c])]
    # A handful of rows may show each class only once, or only one class.
    handful = [
        column
        for column in candidates
        if len(values[column]) <= 30
        if distinct[column] > 1 or len(values[column]) == 1 or layout.header is False
        if all(len(cell.split()) <= 3 for cell in values[column])
    ]
    found = repeating or handful
    return found[0] if len(found) == 1 else None


def _are_names(cells: Sequence[str]) -> bool:
    """Whether values could be classes: short, and not dates, measurements or addresses."""
    if not cells:
        return True
    unlike = re.compile(r".*\d[-/.:,]\d\d.*|.*\d{5}.*|.*\w@\w.*|https?:.*")
    odd = sum(bool(unlike.fullmatch(cell[:200])) for cell in cells)
    return odd < len(cells) / 2 and fmean(map(len, cells)) <= 50
