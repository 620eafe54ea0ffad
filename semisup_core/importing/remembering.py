"""Reading a file as the last one with the same headings was read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import LABEL, is_ours, words_of
from semisup_core.files.reading import outline, read_table
from semisup_core.files.sources import Source
from semisup_core.files.table import GUESS, Findings, ReadOptions, Records, Table, Upload
from semisup_core.store.imported import Import

_OF_FORMAT = ("encoding", "separator", "sheet", "header")
_OF_COLUMNS = (
    *("text_columns", "label_column", "id_column", "annotator_column", "guess_column"),
    *("label_separator", "minus_one_unlabeled", "missing_labels", "decimal_comma"),
)


def told_of(table: Table, earlier: Sequence[Import]) -> dict[str, Any]:
    """Return what the user said about reading a table, which is stored with it."""
    told = {name: getattr(table.options, name) for name in (*_OF_FORMAT, *_OF_COLUMNS)}
    known = {column for old in earlier for column in old.layout.label_columns}
    # A column of labels that is still empty has not been turned down.
    waiting = (c for c in table.columns if c in known or {*words_of(c)} & {*LABEL})
    if any(not any(row.cells.get(column) for row in table.rows) for column in waiting):
        told["label_column"] = told["label_column"] or None
    return {name: value for name, value in told.items() if value != getattr(GUESS, name)}


@dataclass(frozen=True)
class Memory:
    """A project's files that have headings, newest first. It serves as `ReadOptions.recall`."""

    ids: tuple[int, ...]
    imports: list[Import] = field(compare=False)

    @classmethod
    def of(cls, imports: Sequence[Import]) -> "Memory":
        headed = [
            old
            for old in reversed(imports)
            if old.role != "background" and old.layout.header is not False
            if not is_ours(old.columns)
        ]
        return cls(tuple(old.id for old in headed), headed)

    def __call__(self, options: ReadOptions, records: Records, findings: Findings) -> ReadOptions:
        alike = [old for old in self.imports if {*old.columns} == {*records.columns}]
        # A file that is said to be labeled goes by the last that was.
        labeled = [old for old in alike if old.role != "unlabeled"]
        if not alike:
            return options
        last = (labeled if options.is_labeled and labeled else alike)[0]
        layout, values = last.layout, {n: last.told[n] for n in _OF_COLUMNS if n in last.told}
        values["text_columns"] = layout.text_columns or None
        if options.is_labeled and not labeled:
            values.pop("label_column", None)
        elif layout.label_column and last.role != "unlabeled":
            values["label_column"] = layout.label_column
            if layout.multi_label and layout.label_columns[1:] and options.label_column is None:
                values["label_columns"] = layout.label_columns
        recalled = _filled_in(options, values)
        if last.told.keys() - {"label_column"} or last.told.get("label_column"):
            findings.note(f"Read as {last.name} was, which has the same headings.")
        return recalled


def read_remembering(source: Source | Sequence[Source], options: ReadOptions) -> Table:
    """Read a table, in the format that was named for an earlier one if that gives its headings.

    Documents are cut into paragraphs if earlier ones were.
    """
    sources = [source] if isinstance(source, Path | Upload) else source
    imports = options.recall.imports if isinstance(options.recall, Memory) else []
    tried = []
    for old in imports:
        told = {name: old.told[name] for name in _OF_FORMAT if name in old.told}
        if not told or (told, old.columns) in tried:
            continue
        tried.append((told, old.columns))
        with suppress(SemisupError):
            # A file in Unicode shows that for certain, whatever the last one was in.
            if "encoding" in told and _is_unicode(sources, options):
                told = told | {"encoding": None}
            if {*outline(sources, as_told := _filled_in(options, told))[0]} == {*old.columns}:
                options = as_told
                break
    table = read_table(sources, options)
    is_by_paragraph = any(old.layout.text_per == "paragraph" for old in imports)
    if is_by_paragraph and options.text_per is None and table.layout.text_per == "file":
        return read_table(sources, replace(options, text_per="paragraph"))
    return table


def _is_unicode(sources: Sequence[Source], options: ReadOptions) -> bool:
    with suppress(SemisupError):
        return str(outline(sources, options)[1].encoding).lower().startswith("utf")
    return False


def _filled_in(options: ReadOptions, values: dict[str, Any]) -> ReadOptions:
    """The options, with these values wherever the user has said nothing this time."""
    unsaid = {n: value for n, value in values.items() if getattr(options, n) == getattr(GUESS, n)}
    return replace(options, **unsaid)
