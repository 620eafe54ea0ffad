"""`semisup simulate`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semisup_core.cli.columns import aligned
from semisup_core.cli.corpora import FILE, SPACE_OPTIONS, Corpora
from semisup_core.cli.reading import reading_options, with_flags

if TYPE_CHECKING:
    from semisup_core.project.simulation import Milestone

SCORED = ("auto", "em", "baseline")


@click.command()
@click.argument("file", type=FILE)
@click.option("--test", type=FILE, required=True, help="Labeled texts to score on.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many labels to spend.  [default: 20 for each class]",
)
@with_flags(SPACE_OPTIONS)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@reading_options
def simulate(file: Path, test: Path, budget: int | None, as_json: bool, **corpus: Any) -> None:
    """Let a labeled file play the annotator, and report accuracy against labels spent."""
    from semisup_core.project.simulation import play_annotator

    corpora = Corpora(**corpus)
    pool = corpora.read_labeled(file)
    scored_on = corpora.read_labeled(test, pool.layout.multi_label)
    with corpora.opened() as workspace:
        milestones = list(play_annotator(workspace, pool, scored_on, SCORED, budget))
    if as_json:
        click.echo(json.dumps({"milestones": [asdict(milestone) for milestone in milestones]}))
    else:
        click.echo("\n".join(_as_lines(milestones, len(scored_on.rows), pool.layout.multi_label)))


def _as_lines(milestones: list["Milestone"], n_scored: int, multi_label: bool) -> list[str]:
    from semisup_core.assessment.statistics.intervals import percentages
    from semisup_core.wording import counted

    rows: list[tuple[str, ...]] = [("Labels", "Classes found", *SCORED)]
    for milestone in milestones:
        figures = [percentages(e.accuracy, e.low, e.high) for e in milestone.estimates.values()]
        counts = f"{milestone.n_labels:,}", str(milestone.n_classes_found)
        rows.append((*counts, *(figures or ["-"] * len(SCORED))))
    heading = (
        f"{'Micro-F1' if multi_label else 'Accuracy'} in % on "
        f"{counted(n_scored, 'test document')}, with 95% intervals. "
        "Every method has the same labels."
    )
    return [heading, "", *aligned(rows)]
