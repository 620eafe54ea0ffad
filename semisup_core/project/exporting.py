"""Whatever the app can give, as a file at a path of the caller's choice."""

from collections.abc import Sequence
from pathlib import Path

from semisup_core.codebook.outline import entries_of
from semisup_core.errors import SemisupError
from semisup_core.files.codebooks import QDC, write_codebook
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import FORMATS
from semisup_core.project.commands import LABELED_TABLE, Commands
from semisup_core.project.library import write_backup
from semisup_core.reporting.exports import MODEL_SUFFIX, write_labeled_table, write_votes
from semisup_core.reporting.packaging import model_of
from semisup_core.reporting.report import write_report
from semisup_core.reporting.review import review_of
from semisup_core.reporting.roll_up import write_roll_up

_BY_SUFFIX = {
    MODEL_SUFFIX: "model",
    ".html": "report",
    ".zip": "backup",
    ".ris": "decisions",
    QDC: "codebook",
}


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
) -> str:
    """Write what the path's ending names, or else the table that is asked for, and return which."""
    workspace = commands.workspace
    asked = {"votes": votes, "codebook": codebook, "documents": documents}
    what = _named(path, next(filter(asked.get, asked), None), by, level)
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
        case "report":
            fit = workspace.fit(method).at_level(level)
            write_report(workspace, fit, path, by, day_first)
        case _:
            with commands.exporting(LABELED_TABLE):
                guesses = workspace.fit_if_any(method)
                write_labeled_table(
                    workspace,
                    guesses,
                    path,
                    shape=shape_named(shape),
                    probabilities=probabilities,
                    passages=passages,
                    level=level,
                )
    return what


def _named(path: Path, asked: str | None, by: Sequence[str], level: int | None) -> str:
    """Return what is to be written, provided that the options suit it."""
    what = asked or _BY_SUFFIX.get(path.suffix.lower(), "labeled table")
    if level is not None and what not in ("labeled table", "report", "votes", "documents"):
        raise SemisupError("Only the tables, the report and the votes take a level.")
    if what == "labeled table" and not path.name.lower().endswith(tuple(f.suffix for f in FORMATS)):
        raise SemisupError(
            f"The name {path.name} doesn't say what to write. End it with .html for the report, "
            f"{MODEL_SUFFIX} for the model, .zip for a backup, .ris for a review's decisions, or "
            f"for the labeled table with one of {', '.join(kind.suffix for kind in FORMATS)}."
        )
    if by and what != "report":
        raise SemisupError("Only the report has shares by group. End the name with .html.")
    return what


def shape_named(name: str | None) -> LabelShape | None:
    if name is not None and name not in LabelShape.__members__:
        shapes = ", ".join(LabelShape.__members__)
        raise SemisupError(f"There is no shape {name!r}. Choose one of: {shapes}.")
    return LabelShape[name] if name else None
