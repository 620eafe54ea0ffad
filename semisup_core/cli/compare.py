"""`semisup compare`"""

import json
from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

from semisup_core.cli.corpora import FILE, Corpora, corpora_options
from semisup_core.cli.terminal import aligned

if TYPE_CHECKING:
    from semisup_core.assessment.comparing.comparison import Score
    from semisup_core.assessment.comparing.standings import Standings

WIDTH = 100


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
    from semisup_core.importing.inputs import project_inputs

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
    from semisup_core.assessment.statistics.findings import FLATTERY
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
