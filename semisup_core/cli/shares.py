"""`semisup shares`"""

import json
from pathlib import Path
from typing import Any

import click

from semisup_core.cli.corpora import FILE, method_option
from semisup_core.cli.terminal import aligned, progress_bar

day_first_option = click.option(
    "--day-first/--month-first", default=None, help="How to read a date such as 03/04/2025."
)


@click.command()
@click.argument("project", metavar="DIR", type=FILE)
@click.option("--by", metavar="COLUMN", help="Give the shares for each value or period in it.")
@click.option("--per", metavar="PERIOD", help="day, week, month, quarter or year.")
@day_first_option
@method_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def shares(
    project: Path,
    by: str | None,
    per: str | None,
    day_first: bool | None,
    method: str,
    as_json: bool,
) -> None:
    """Print each class's share of a project's rows, with its 95% interval."""
    from semisup_core.reporting.share_table import share_table
    from semisup_core.runtime.workspace import Workspace

    with progress_bar() as progress:
        rows, caption = share_table(Workspace(project, progress), method, by, per, day_first)
    if as_json:
        click.echo(json.dumps({"shares": rows, "caption": caption}, indent=2))
        return
    cells = [[*map(_shown, row.values())] for row in rows]
    click.echo("\n".join([*aligned([[*rows[0]], *cells]), "", caption]))


def _shown(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:6.1%}" if isinstance(value, float) else f"{value:,}"
    return " ".join((value or "").split())
