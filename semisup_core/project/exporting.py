"""Whatever the app can give, as a file at a path of the caller's choice."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from semisup_core.codebook.outline import entries_of
from semisup_core.errors import SemisupError
from semisup_core.files.codebooks import QDC, write_codebook
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import FORMATS
from semisup_core.models.fit import Fit
from semisup_core.project.commands import LABELED_TABLE, Commands
from semisup_core.project.library import write_backup
from semisup_core.reporting.exports import MODEL_SUFFIX, write_labeled_table, write_votes
from semisup_core.reporting.packaging import model_of
from semisup_core.reporting.report import write_report
from semisup_core.reporting.results import Breakdown, write_results
from semisup_core.reporting.review import review_of
from semisup_core.reporting.roll_up import write_roll_up
from semisup_core.runtime.workspace import Workspace

_BY_SUFFIX = {
    MODEL_SUFFIX: "model",
    ".html": "report",
    ".pptx": "slides",
    ".xlsx": "workbook",
    ".zip": "backup",
    ".ris": "decisions",
    QDC: "codebook",
}
_WITH_SHARES = ("report", "slides", "workbook")


def export_to(
    commands: Commands,
    path: Path,
    *,
    votes: bool = False,
    codebook: bool = False,
    documents: bool = False,
    level: int | None = None,
    method: str = "auto",
    by: Sequence[str] = (),
    day_first: bool | None = None,
    shape: str | None = None,
    probabilities: bool = False,
    passages: bool = False,
    weight: str | None = None,
    sampling: bool | None = None,
) -> str:
    """Write what the path's ending names, or else the table that is asked for, and return which."""
    workspace = commands.workspace
    asked = {"votes": votes, "codebook": codebook, "documents": documents}
    wanted = Breakdown(by, day_first, level, weight, sampling)
    what = _named(path, next(filter(asked.get, asked), None), wanted)
    columns: dict[str, Any] = {
        "shape": shape_named(shape),
        "probabilities": probabilities,
        "passages": passages,
    }
    match what:
        case "votes":
            write_votes(workspace.state().at_level(level), path)
        case "codebook":
            write_codebook(path, entries_of(workspace.state().classes))
        case "documents":
            write_roll_up(workspace.state(), workspace.fit_if_any(method), level, path)
        case "backup":
            write_backup(workspace, path)
        case "decisions":
            if (review := review_of(workspace, workspace.state())) is None:
                raise SemisupError(
                    "RIS holds the decisions on a class that is being found, and none has been. "
                    "Find one first, or choose the class on the Export screen."
                )
            review.write_ris(path)
        case "model":
            model_of(workspace, workspace.leading.fit(method)).save(path)
        case "report" | "slides":
            write_shares(workspace.leading, workspace.leading.fit(method), path, wanted)
        case "workbook":
            with commands.exporting(LABELED_TABLE):
                write_results(workspace, workspace.fit_if_any(method), path, wanted, **columns)
        case _:
            with commands.exporting(LABELED_TABLE):
                guesses = workspace.fit_if_any(method)
                write_labeled_table(workspace, guesses, path, level=level, **columns)
    return what


def write_shares(workspace: Workspace, fit: Fit, path: Path, wanted: Breakdown) -> None:
    """Write the report, the slides or the workbook, as the path's ending says."""
    from semisup_core.reporting.slides import write_slides  # It is slow to import.

    writers = {".html": write_report, ".pptx": write_slides, ".xlsx": write_results}
    writers[path.suffix.lower()](workspace, fit, path, wanted)


def _named(path: Path, asked: str | None, wanted: Breakdown) -> str:
    """Return what is to be written, provided that the options suit it."""
    what = asked or _BY_SUFFIX.get(path.suffix.lower(), "labeled table")
    if wanted.level is not None and what in ("model", "backup", "decisions", "codebook"):
        raise SemisupError("Only the tables, the report and the slides take a level.")
    if what == "labeled table" and not path.name.lower().endswith(tuple(f.suffix for f in FORMATS)):
        raise SemisupError(
            f"The name {path.name} doesn't say what to write. End it with .html for the report, "
            f".pptx for slides, {MODEL_SUFFIX} for the model, .zip for a backup, .ris for a "
            "review's decisions, or for the labeled table with one of "
            f"{', '.join(kind.suffix for kind in FORMATS)}."
        )
    if (wanted.by or wanted.weight or wanted.sampling) and what not in _WITH_SHARES:
        raise SemisupError(
            "Only the report, the slides and the workbook have shares. End the name with .html, "
            ".pptx or .xlsx."
        )
    return what


def shape_named(name: str | None) -> LabelShape | None:
    if name is not None and name not in LabelShape.__members__:
        shapes = ", ".join(LabelShape.__members__)
        raise SemisupError(f"There is no shape {name!r}. Choose one of: {shapes}.")
    return LabelShape[name] if name else None
