"""`semisup agreement`"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import click

from semisup_core.cli import note
from semisup_core.cli.inspect import printable
from semisup_core.cli.reading import reading_options
from semisup_core.cli.terminal import aligned
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions

if TYPE_CHECKING:
    from semisup_core.assessment.agreement import Agreement

MOST_PAIRS = 15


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
    click.echo(json.dumps(asdict(found)) if as_json else "\n".join(map(printable, _lines(found))))


def _lines(found: "Agreement") -> list[str]:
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
