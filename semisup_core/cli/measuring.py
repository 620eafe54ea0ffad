"""The commands that measure: `compare`, `simulate` and `agreement`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

from semisup_core.cli import aligned, note, printable
from semisup_core.cli.corpora import FILE, SPACE_OPTIONS, Corpora, corpora_options
from semisup_core.cli.reading import reading_options, with_flags
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions

if TYPE_CHECKING:
    from semisup_core.assessment.agreement import Agreement
    from semisup_core.assessment.comparing.comparison import Score
    from semisup_core.assessment.comparing.standings import Standings
    from semisup_core.project.simulating.simulation import Milestone

WIDTH = 100

SCORED = ("auto", "em", "baseline")

MOST_PAIRS = 15


@click.command()
@corpora_options
@click.option(
    "--test",
    type=FILE,
    help="Labeled texts to score on. Without it: the project's checks or test texts, or else "
    "cross-validation.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def compare(corpora: Corpora, test: Path | None, as_json: bool) -> None:
    """Measure every method's accuracy, and say what helped."""
    from semisup_core.assessment.comparing.standings import compare_all
    from semisup_core.importing.suitability import project_inputs

    with corpora.opened() as workspace:
        inputs = project_inputs(workspace.imports())
        table = corpora.read(test, "test", workspace.state().multi_label, inputs) if test else None
        standings = compare_all(workspace, table)
    click.echo(json.dumps(_as_json(standings)) if as_json else "\n".join(_as_lines(standings)))


def _as_json(standings: "Standings") -> dict[str, Any]:
    return {
        "measured_on": standings.holdout.basis,
        "n": len(standings.holdout),
        "n_labels": standings.scores[0].n_labels,
        "methods": [
            {
                "method": score.method.name,
                **asdict(score.estimate),
                **_several_class_figures(score),
                "macro_f1": asdict(score.outcome.macro_f1),
                "against": {rival: asdict(lead) for rival, lead in score.against.items()},
            }
            for score in standings.scores
        ],
        "questions": {
            finding.question.name.lower(): asdict(finding) for finding in standings.findings
        },
        "notes": standings.notes,
    }


def _several_class_figures(score: "Score") -> dict[str, Any]:
    estimate = score.estimate
    if estimate.measure == "accuracy":
        return {}
    return {
        "micro_f1": {"value": estimate.accuracy, "low": estimate.low, "high": estimate.high},
        "classes": {
            score.holdout.names[each.class_id]: asdict(each)
            for each in score.outcome.detail.by_class()
        },
    }


def _as_lines(standings: "Standings") -> list[str]:
    from semisup_core.assessment.comparing.questions import FLATTERY
    from semisup_core.assessment.statistics.intervals import percentages
    from semisup_core.wording import counted

    rows = [
        (
            "Method",
            f"{standings.scores[0].estimate.title}, %",
            "Macro-F1, %",
            "Points over EM",
            "Points over baseline",
        )
    ]
    for score in standings.scores:
        estimate, f1 = score.estimate, score.outcome.macro_f1
        rows.append(
            (
                score.method.name,
                percentages(estimate.accuracy, estimate.low, estimate.high),
                percentages(f1.value, f1.low, f1.high),
                str(score.against.get("em", "")),
                str(score.against.get("baseline", "")),
            )
        )
    findings = [
        fill(f"{each.question} {each.answer}. {each.reason}", WIDTH, subsequent_indent="  ")
        for each in standings.findings
    ]
    heading = (
        f"Learned from {counted(standings.scores[0].n_labels, 'label')}. Measured on "
        f"{standings.holdout.rests_on}. In brackets: 95% intervals."
    )
    notes = [fill(remark, WIDTH) for remark in (*standings.notes, FLATTERY)]
    return [heading, "", *aligned(rows), "", "About auto:", *findings, "", *notes]


@click.command()
@click.argument("file", type=FILE)
@click.option("--test", type=FILE, help="Labeled texts to score on.")
@click.option("--find", metavar="CLASS", help="Replay a search for one class, in place of --test.")
@click.option(
    "--finish",
    type=float,
    metavar="SHARE",
    help="Read until so much of the table is right.",
)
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
    finish: float | None,
    budget: int | None,
    as_json: bool,
    **corpus: Any,
) -> None:
    """Let a labeled file play the annotator, and report accuracy against labels spent.

    With --find, report how much reading it takes to find 95% of one class, and with --finish, to
    bring the whole table to a target such as 0.95.
    """
    from semisup_core.project.simulating.simulation import play_annotator

    corpora = Corpora(**corpus)
    if finish is not None:
        if test or budget or find is not None:
            raise click.UsageError("With --finish, leave out --test, --budget and --find.")
        _finish(corpora, file, finish, as_json)
        return
    if find is not None:
        if test or budget:
            raise click.UsageError("--find reads until it can stop. Leave out --test and --budget.")
        _replay(corpora, file, find, as_json)
        return
    if test is None:
        raise click.UsageError(
            "Give --test FILE to measure accuracy, --finish 0.95 or --find CLASS."
        )
    pool = corpora.read(file, "labeled")
    scored_on = corpora.read(test, "test", pool.layout.multi_label, pool.layout.inputs)
    with corpora.opened() as workspace:
        milestones = list(play_annotator(workspace, pool, scored_on, SCORED, budget))
    if as_json:
        click.echo(json.dumps({"milestones": [asdict(milestone) for milestone in milestones]}))
    else:
        click.echo("\n".join(_milestone_lines(milestones)))


def _finish(corpora: Corpora, file: Path, share: float, as_json: bool) -> None:
    from semisup_core.labeling.target import Target
    from semisup_core.project.simulating.simulation import finish_table

    target, pool = Target(share), corpora.read(file, "labeled")
    with corpora.opened() as workspace:
        finished = finish_table(workspace, pool, target)
    *earlier, last = finished.completions
    rows = [
        (f"{each.n_read:,}", f"{each.accuracy:.1%}", each.low_in_words, f"{each.n_to_read:,}")
        for each in [*earlier[:: -(-len(earlier) // 8) or 1], last]
        if each.is_measured
    ]
    lines = [
        f"{last} {last.evidence.split('. ', 1)[1]}",
        f"By the file's own labels, {finished.accuracy:.1%} of the finished table is right.",
        "",
        *aligned([("Rows read", "Estimate", "At least", "Left to read"), *rows]),
    ]
    found = asdict(last) | {"true_accuracy": finished.accuracy}
    click.echo(json.dumps(found) if as_json else "\n".join(lines))


def _replay(corpora: Corpora, file: Path, name: str, as_json: bool) -> None:
    from semisup_core.project.simulating.simulation import replay_review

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


def _milestone_lines(milestones: list["Milestone"]) -> list[str]:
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


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@reading_options
def agreement(files: tuple[Path, ...], as_json: bool, options: ReadOptions) -> None:
    """Measure how well the annotators of a file agree."""
    from semisup_core.assessment.agreement import agreement_between, agreement_of
    from semisup_core.files.reading import read_table

    options = replace(options, is_labeled=True)
    if options.id_column and not options.text_columns:  # The file need not have the texts.
        options = replace(options, text_columns=(options.id_column,))
    table = read_table(list(files), options)
    for remark in table.notes:
        note(remark)
    if any(row.votes for row in table.rows):
        found = agreement_of(table)
    elif len(set(files)) > 1:
        stems_differ = len({file.stem for file in files}) == len(files)
        found = agreement_between(
            {file.stem if stems_differ else str(file): read_table(file, options) for file in files}
        )
    else:
        raise SemisupError(
            f"{table.name} doesn't say who gave each label. Name the column that does "
            "(--annotator-column), or give one file for each annotator."
        )
    click.echo(
        json.dumps(asdict(found)) if as_json else "\n".join(map(printable, _agreement_lines(found)))
    )


def _agreement_lines(found: "Agreement") -> list[str]:
    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.2f}"

    pairs = [
        (f"{p.first} and {p.second}", f"{p.n:,}", f"{p.observed:.0%}", figure(p.kappa))
        for p in found.pairs
    ]
    more = [f"and {len(pairs) - MOST_PAIRS:,} more pairs, with --json"] * (len(pairs) > MOST_PAIRS)
    classes = [(each.name, f"{each.n_votes:,}", figure(each.alpha)) for each in found.classes]
    mix_ups = [(f"{each.first} and {each.second}", f"{each.n:,}") for each in found.mix_ups]
    return [
        *fill(found.in_words, 100).splitlines(),
        "",
        *aligned([("Pair", "Documents", "Same answer", "Cohen's kappa"), *pairs[:MOST_PAIRS]]),
        *more,
        "",
        *aligned([("Class", "Votes", "Alpha"), *classes]),
        *(["", *aligned([("Mixed up", "Documents"), *mix_ups])] if mix_ups else []),
    ]
