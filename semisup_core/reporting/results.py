"""Every question's shares and cross-tables, and the workbook that holds them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import wrap
from typing import Any

from semisup_core.assessment.groups import column_named
from semisup_core.assessment.shares.by_group import GroupShares
from semisup_core.assessment.shares.overall import Shares
from semisup_core.assessment.shares.tables import ShareTables
from semisup_core.codebook.outline import entry_of
from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing
from semisup_core.files.codebooks import COLUMNS
from semisup_core.files.writers.formats import EXCEL
from semisup_core.files.writers.workbook import Bold, Percent, Sheet, write_workbook
from semisup_core.models.fit import Fit
from semisup_core.reporting.exports import USUAL, TableOptions, labeled_table, variables_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.questions import question_named
from semisup_core.store.state import State

MARKS = {"higher": " ▲", "lower": " ▼", None: ""}


@dataclass(frozen=True)
class Breakdown:
    """Which shares an export has. The weights are by default those of the Results screen."""

    by: Sequence[str] = ()
    day_first: bool | None = None
    level: int | None = None
    weight: str | None = None
    sampling: bool | None = None

    def tables(self, workspace: Workspace, fit: Fit) -> ShareTables:
        return ShareTables(workspace, fit.at_level(self.level), self.weight, self.sampling)


@dataclass(frozen=True)
class Result:
    """What one question comes to."""

    title: str
    state: State
    overall: Shares
    by_group: list[GroupShares]


def results_of(workspace: Workspace, fit: Fit | None, wanted: Breakdown) -> list[Result]:
    """Return the result of each question that has labels enough. `fit` is the workspace's own."""
    results, questions = [], workspace.state().questions
    by = [question_named(questions, name) or column_named(workspace, name) for name in wanted.by]
    for one in workspace.in_use():
        own = fit if one is workspace else one.fit_if_any(fit.method.name if fit else "auto")
        if own is None:
            continue
        tables = wanted.tables(one, own)
        names = [getattr(other, "name", other) for other in by if other != own.state.question]
        by_group = [tables.by(str(name), None, wanted.day_first) for name in names]
        results.append(Result(_title(one), tables.fit.state, tables.overall(), by_group))
    return results


def _title(workspace: Workspace) -> str:
    """Return the question as a survey's file words it, or else its name."""
    state, imports = workspace.state(), [one for one in workspace.imports() if one.holds_examples]
    column = state.question.text_column or "".join(imports[0].layout.text_columns)
    readers = [one for one in state.questions if one.text_column == state.question.text_column]
    variable = None if readers[1:] else variables_of(imports).get(column)
    name = state.question.name if state.questions[1:] else "Share of each class"
    return (variable and variable["label"]) or name


def write_results(
    workspace: Workspace,
    fit: Fit | None,
    path: Path,
    wanted: Breakdown,
    options: TableOptions = USUAL,
) -> None:
    """Write the labeled table as a workbook's first sheet, and then the codebook and the shares."""
    sheets: dict[str, Sheet] = {"Codebook": [*_codebook(workspace)]}
    try:
        results = results_of(workspace, fit, wanted)
    except SemisupError as error:
        if wanted.by or wanted.weight:
            raise
        results, sheets["Shares"] = [], [[str(error)]]  # Bad weights must not hold the table back.
    for result in results:
        sheets.setdefault("Shares", []).extend(_shares(result))
        for found in result.by_group:
            sheets.setdefault(f"By {found.column}", []).extend(_cross_table(result.title, found))
    table = labeled_table(workspace, fit, EXCEL, replace(options, level=wanted.level))
    with replacing(path) as temporary:
        write_workbook(temporary, table.columns, (cells for _, cells in table.rows), sheets)


def _codebook(workspace: Workspace) -> Iterator[list[Any]]:
    states = [one.state() for one in workspace.in_use()]
    first = 0 if states[1:] else 1
    yield [*map(Bold, ["question", *COLUMNS][first:])]
    for state in states:
        for node in state.classes.in_tree_order:
            yield [state.question.name, *vars(entry_of(state.classes, node)).values()][first:]


def _shares(result: Result) -> Iterator[list[Any]]:
    yield [*map(Bold, [result.title, "Share", "From", "To"])]
    for one in result.overall.classes:
        yield [one.name, *map(_percent, (one.share, one.low, one.high))]
    yield from _caption(result.overall.caption)


def _cross_table(title: str, found: GroupShares) -> Iterator[list[Any]]:
    """Yield the shares with a column for each group, and then each end of their intervals."""
    sizes = {entry.group: entry.n_rows for entry in found.entries}
    cells = {(entry.class_id, entry.group): entry for entry in found.entries}
    blocks = {"share": title, "low": "The intervals' low ends", "high": "The intervals' high ends"}
    for field, heading in [*blocks.items()][: 3 if found.overall.corrected else 1]:
        yield [*map(Bold, [heading, "All", *sizes])]
        for one in found.overall.classes:
            row = (cells[one.class_id, group] for group in sizes)
            figures = (_percent(getattr(cell, field), MARKS[cell.differs]) for cell in row)
            yield [one.name, _percent(getattr(one, field)), *figures]
        yield from (["Rows", found.overall.n_rows, *sizes.values()], [])
    yield from _caption(f"{found.overall.method} {found.caption}")


def _caption(words: str) -> Sheet:
    return [*([line] for line in wrap(words, 100)), []]


def _percent(share: float | None, mark: str = "") -> Percent | None:
    return None if share is None else Percent(share, mark)
