"""`semisup export`"""

from pathlib import Path
from typing import Any

import click

from semisup_core.cli.corpora import FILE, method_option
from semisup_core.cli.shares import day_first_option
from semisup_core.cli.terminal import progress_bar


@click.command()
@click.argument("project", metavar="DIR", type=FILE)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The report (.html), the model (.semisup), a backup (.zip), a review's decisions "
    "(.ris), or the labeled table in any format that `predict` writes.",
)
@method_option
@click.option("--by", metavar="COLUMN", multiple=True, help="Add shares by it to the report.")
@day_first_option
@click.option("--shape", metavar="NAME", help="How a table holds several classes for a row.")
@click.option("--probabilities", is_flag=True, help="Add every class's probability to the table.")
@click.option("--votes", is_flag=True, help="Write each annotator's labels in place of the table.")
def export(project: Path, out: Path, **choices: Any) -> None:
    """Write a project's labeled table, report, model, votes or backup."""
    from semisup_core.project.commands import Commands
    from semisup_core.project.exporting import export_to
    from semisup_core.runtime.workspace import Workspace

    with progress_bar() as progress:
        what = export_to(Commands(Workspace(project, progress)), out, **choices)
    click.echo(f"Saved the {what} as {out}.")
