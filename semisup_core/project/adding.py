"""Reading a file or a DataFrame for the role that it is to have, from Python or a command."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import added_name
from semisup_core.files.frames import read_frame
from semisup_core.files.table import ReadOptions, Table
from semisup_core.importing.remembering import read_remembering
from semisup_core.importing.suitability import reading_for
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Import
from semisup_core.store.question import QuestionKind
from semisup_core.wording import listed


def read_for(role: str, source: Path, options: ReadOptions, kind: QuestionKind) -> Table:
    """Return a file as the reading flags have it. Those that name columns skip the background."""
    if role == "background":
        options = ReadOptions(encoding=options.encoding, feature_columns=())
    return read_remembering(source, _suited(options, role, kind))


def read_argument(
    source: pd.DataFrame | PathLike[str],
    role: str,
    labels: Iterable[object] | None,
    reading: dict[str, Any],
    kind: QuestionKind,
    imports: Sequence[Import] = (),
) -> Table:
    """Return what `Project.add` was given. `reading` has the reading flags, as keywords."""
    if labels is not None:
        if not isinstance(source, pd.DataFrame) or isinstance(labels, str):
            raise SemisupError("Name the column that holds the labels with label_column=.")
        if len(labels := list(labels)) != len(source):
            raise SemisupError(
                f"Got {len(source)} rows but {len(labels)} labels. Pass one label for each row."
            )
        column = added_name("label", map(str, source.columns))
        cells = pd.Series(labels, source.index, object)
        source, reading = source.assign(**{column: cells}), reading | {"label_column": column}
    options = reading_for(() if role == "background" else imports, _options(reading))
    if (options.label_column or options.label_columns) and not _takes_labels(role):
        raise SemisupError(f"The role {role!r} takes no labels. Pass role='labeled' or 'test'.")
    options = _suited(options, role, kind)
    if isinstance(source, pd.DataFrame):
        return read_frame(source, f"{role} table from Python", options)
    return read_remembering(Path(source), options)


def _takes_labels(role: str) -> bool:
    return Role.named(role) in (Role.LABELED, Role.TEST)


def _suited(options: ReadOptions, role: str, kind: QuestionKind) -> ReadOptions:
    options = kind.reading(options)
    if _takes_labels(role):
        return replace(options, is_labeled=True)
    return replace(options, label_column="", label_columns=())


def _options(reading: dict[str, Any]) -> ReadOptions:
    """Return the options that keywords name. One that is a list there may be given one name."""
    kinds = {
        part.name: str(part.type)
        for part in fields(ReadOptions)
        if part.name not in ("recall", "is_labeled")
    }
    values: dict[str, Any] = {}
    for keyword, value in reading.items():
        is_list = isinstance(value, list | tuple | pd.Index)
        name = (
            f"{keyword}s"
            if f"{keyword}s" in kinds and (is_list or keyword not in kinds)
            else keyword
        )
        if name not in kinds:
            raise SemisupError(f"`add` has no option {keyword}=. Choose from {listed(kinds, 30)}.")
        if value is None:
            continue
        if kinds[name].startswith("tuple"):
            value = tuple(map(str, value if is_list else [value]))
        values[name] = str(value) if kinds[name].startswith("str") else value
    return ReadOptions(**values)
