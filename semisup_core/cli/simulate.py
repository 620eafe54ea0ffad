"""`semisup simulate`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semisup_core.cli.corpora import FILE, SPACE_OPTIONS, Corpora
from semisup_core.cli.reading import reading_options, with_flags
from semisup_core.cli.terminal import aligned

if TYPE_CHECKING:
    from semisup_core.project.simulating.simulation import Milestone

SCORED = ("auto", "em", "baseline")


@click.command()
@click.argument("file", type=FILE)
@click.option("--test", type=FILE, help="Labeled texts to score on.")
@click.option("--find", metavar="CLASS", help="Replay a search for one class, in place of --test.")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many labels to spend.  [default: 20 for each class]",
)
@with_flags(SPACE_OPTIONS)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@reading_options
def simulate(
    file: Path,
    test: Path | None,
    find: str | None,
    budget: int | None,
    as_json: bool,
    **corpus: Any,
) -> None:
    """Let a labeled file play the annotator, and report accuracy against labels spent.

    With --find, report how much reading it takes to find 95% of one class.
    """
    from semisup_core.project.simulating.simulation import play_annotator

    corpora = Corpora(**corpus)
    if find is not None:
        if test or budget:
            raise click.UsageError("--find reads until it can stop. Leave out --test and --budget.")
        _replay(corpora, file, find, as_json)
        return
    if test is None:
        raise click.UsageError("Give --test FILE to measure accuracy, or --find CLASS.")
    pool = corpora.read(file, "labeled")
    scored_on = corpora.read(test, "test", pool.layout.multi_label, pool.layout.inputs)
    with corpora.opened() as workspace:
        milestones = list(play_annotator(workspace, pool, scored_on, SCORED, budget))
    if as_json:
        click.echo(json.dumps({"milestones": [asdict(milestone) for milestone in milestones]}))
    else:
        click.echo("\n".join(_as_lines(milestones)))


def _replay(corpora: Corpora, file: Path, name: str, as_json: bool) -> None:
    from semisup_core.project.simulating.replay import replay_review

    pool = corpora.read(file, "labeled")
    with corpora.opened() as workspace:
        replay = replay_review(workspace, pool, name)
    n, read, stop = replay.n_records, replay.reads_to_target, replay.reads_to_stop
    lines = (
        f"{replay.n_relevant:,} of {n:,} records have the class {name!r}. "
        "The replay starts from one of them and one other.",
        f"95% were found after {read:,} reads. Work saved over random order: "
        f"{replay.work_saved:.1%}.",
        f"The stopping rule said stop after {stop:,} reads, with {replay.recall_at_stop:.1%} found "
        f"and {1 - stop / n:.1%} left unread.",
    )
    click.echo(json.dumps(asdict(replay)) if as_json else "\n".join(lines))


def _as_lines(milestones: list["Milestone"]) -> list[str]:
    from semisup_core.assessment.statistics.intervals import percentages

    rows: list[tuple[str, ...]] = [("Labels", "Classes found", *SCORED)]
    for milestone in milestones:
        figures = [percentages(e.accuracy, e.low, e.high) for e in milestone.estimates.values()]
        counts = f"{milestone.n_labels:,}", str(milestone.n_classes_found)
        rows.append((*counts, *(figures or ["-"] * len(SCORED))))
    heading = "The labels never covered two classes, so there was no model to measure."
    if last := milestones[-1].estimates.get(SCORED[0]):
        heading = (
            f"{last.title} in % on {last.rests_on}, with 95% intervals. "
            "Every method has the same labels."
        )
    return [heading, "", *aligned(rows)]
