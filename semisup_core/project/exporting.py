"""Whatever the app can give, as a file at a path of the caller's choice."""

from collections.abc import Callable, Sequence
from pathlib import Path

from semisup_core.assessment.holdout import best_holdout
from semisup_core.assessment.trials import outcome_of
from semisup_core.codebook.outline import entries_of
from semisup_core.errors import SemisupError
from semisup_core.files.codebooks import QDC, write_codebook
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import FORMATS
from semisup_core.models.fit import Fit
from semisup_core.models.model_file import ONNX_SUFFIX, is_onnx, write_model
from semisup_core.project.commands import LABELED_TABLE, Commands
from semisup_core.project.library import write_backup
from semisup_core.reporting.exports import (
    MODEL_SUFFIX,
    TableOptions,
    write_labeled_table,
    write_votes,
)
from semisup_core.reporting.packaging import Edition, fits_for, parts_for
from semisup_core.reporting.report import write_report
from semisup_core.reporting.results import Breakdown, write_results
from semisup_core.reporting.review import review_of
from semisup_core.reporting.roll_up import write_roll_up
from semisup_core.runtime.workspace import Workspace

_BY_SUFFIX = {
    MODEL_SUFFIX: "model",
    ONNX_SUFFIX: "model",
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
    precision: float | None = None,
) -> str:
    """Write what the path's ending names, or else the table that is asked for, and return which."""
    workspace = commands.workspace
    asked = {"votes": votes, "codebook": codebook, "documents": documents}
    wanted = Breakdown(by, day_first, level, weight, sampling)
    what = _named(path, next(filter(asked.get, asked), None), wanted, precision)
    options = TableOptions(shape_named(shape), probabilities, passages, level)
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
            export_model(commands, workspace.leading.fit(method), path, Edition(precision))
        case "report" | "slides":
            write_shares(workspace.leading, workspace.leading.fit(method), path, wanted)
        case "workbook":
            with commands.exporting(LABELED_TABLE):
                write_results(workspace, workspace.fit_if_any(method), path, wanted, options)
        case _:
            with commands.exporting(LABELED_TABLE):
                write_labeled_table(workspace, workspace.fit_if_any(method), path, options=options)
    return what


def export_model(commands: Commands, fit: Fit, path: Path, edition: Edition) -> None:
    """Save a model, as ONNX if the path's ending says so, and keep it as a version."""
    commands.member.require_owner()
    edition, figures = edition._replace(portable=is_onnx(path)), {}
    parts = parts_for(fits := fits_for(commands.workspace, fit, edition), edition)
    if edition.portable:
        from semisup_core.models.portable.file import write_onnx  # It is slow to import.

        write_onnx(path, parts)
    else:
        write_model(path, parts)
    for one, own in fits:
        holdout = best_holdout(own.state, rough=False)
        estimate = outcome_of(edition.applied(own).fit, holdout).estimate if holdout else None
        figures[str(one.question)] = {
            "name": own.state.question.name,
            "labels": len(own.training.labeled),
            "accuracy": f"{estimate.measure} {estimate.in_words}" if estimate else "",
        }
    commands.keep_version(path, figures)


def write_shares(workspace: Workspace, fit: Fit, path: Path, wanted: Breakdown) -> None:
    """Write the report, the slides or the workbook, as the path's ending says."""
    from semisup_core.reporting.slides import write_slides  # It is slow to import.

    writers: dict[str, Callable[[Workspace, Fit, Path, Breakdown], None]]
    writers = {".html": write_report, ".pptx": write_slides, ".xlsx": write_results}
    writers[path.suffix.lower()](workspace, fit, path, wanted)


def _named(path: Path, asked: str | None, wanted: Breakdown, precision: float | None) -> str:
    """Return what is to be written, provided that the options suit it."""
    what = asked or _BY_SUFFIX.get(path.suffix.lower(), "labeled table")
    if precision is not None and what != "model":
        raise SemisupError("Only a model takes a precision. End the name with .semisup or .onnx.")
    if wanted.level is not None and what in ("model", "backup", "decisions", "codebook"):
        raise SemisupError("Only the tables, the report and the slides take a level.")
    if what == "labeled table" and not path.name.lower().endswith(tuple(f.suffix for f in FORMATS)):
        raise SemisupError(
            f"The name {path.name} doesn't say what to write. End it with .html for the report, "
            f".pptx for slides, {MODEL_SUFFIX} or .onnx for the model, .zip for a backup, .ris for "
            "a review's decisions, or for the labeled table with one of "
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
