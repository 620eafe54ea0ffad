"""The command that compares two saved models."""

import json
from pathlib import Path

import click

from semisup_core.cli import aligned, note, printable
from semisup_core.cli.reading import reading_options
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions

WORSE = 3
"""The exit status for a worse model. An error has 1, and a wrong flag 2."""


@click.command()
@click.argument("old", type=Path)
@click.argument("new", type=Path)
@click.argument("file", type=Path)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="The rows that changed."
)
@click.option("--question", metavar="NAME", help="The question to compare, if there are several.")
@click.option("--fail-if-worse", is_flag=True, help=f"Exit with status {WORSE} if NEW is worse.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@reading_options
def diff(
    old: Path,
    new: Path,
    file: Path,
    out: Path | None,
    question: str | None,
    fail_if_worse: bool,
    as_json: bool,
    options: ReadOptions,
) -> None:
    """Compare two saved models on a file's rows, before one replaces the other."""
    from semisup_core.assessment.comparing.diff import ClassChange
    from semisup_core.reporting.diffs import diff_on_file, write_changes

    found, table = diff_on_file((old, new), file, options, question)
    gain, classes = found.difference, found.by_class()
    if out:
        write_changes(out, found, table)
    for remark in (*table.notes, *found.notes):
        note(printable(remark))
    if as_json:
        counts = {
            name: int(getattr(found, name).sum())
            for name in ("changed", "fixed", "broken", "judged")
        }
        figures = {
            name: gain and getattr(gain, name) for name in ("gain", "low", "high", "verdict")
        }
        more = {"classes": [one._asdict() for one in classes], "notes": found.notes}
        click.echo(json.dumps({"rows": len(table.rows), **counts, **figures, **more}, indent=2))
    else:
        rows = [["class", *ClassChange._fields[1:]], *([*map(str, one)] for one in classes)]
        lines = aligned([row[: 6 if gain else 3] for row in rows])
        click.echo("\n".join(map(printable, [found.in_words, "", *lines])))
    if gain is None and (found.changed.any() and not found.is_learned[found.changed].all()):
        advice = (
            "Only the rows that changed can settle it. Label the first 50 in "
            f"{out or 'the file that --out writes'}, and run this again on that file."
        )
        if fail_if_worse:
            raise SemisupError(advice)
        note(advice)
    if fail_if_worse and gain and gain.verdict == "worse":
        raise SystemExit(WORSE)
