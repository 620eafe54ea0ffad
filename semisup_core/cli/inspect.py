"""`semisup inspect`"""

import json
from collections import Counter
from pathlib import Path

import click

from semisup_core.cli.reading import reading_options
from semisup_core.files.table import ReadOptions, Table
from semisup_core.wording import counted, listed

SHOWN_ROWS = 5


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print every row and note as JSON.")
@reading_options
def inspect(files: tuple[Path, ...], as_json: bool, options: ReadOptions) -> None:
    """Show how a file, folder or zip is read, or a model's card."""
    from semisup_core.files.reading import read_table
    from semisup_core.files.sources import IsModelError

    try:
        table = read_table(files, options)
    except IsModelError:
        if len(files) > 1:
            raise
        _show_card(files[0], as_json)
        return
    if as_json:
        rows = [{"id": row.id, "text": row.text, "label": row.label} for row in table.rows]
        click.echo(json.dumps({"rows": rows, "notes": table.notes}))
    else:
        click.echo("\n".join(map(printable, _summary(table))))


def _show_card(path: Path, as_json: bool) -> None:
    from semisup_core.models.model_file import read_card

    card = read_card(path)
    click.echo(
        json.dumps({"card": card}) if as_json else "\n".join(map(printable, card.split("\n")))
    )


def _summary(table: Table) -> list[str]:
    layout = table.layout
    classes = Counter(row.label for row in table.rows if row.label)
    facts = {
        "Read as": layout.describe(),
        "Columns": listed(table.columns, most=20),
        "Text": listed(layout.text_columns),
        "Label": listed([layout.label_column]) if layout.label_column else "none",
        "Id": listed([layout.id_column]) if layout.id_column else "none",
        "Rows": f"{len(table.rows):,}, of which {classes.total():,} labeled",
    }
    if classes:
        facts["Classes"] = f"{len(classes):,}: {listed(name for name, _ in classes.most_common())}"
    lines = [table.name, *(f"  {fact:<9}{value}" for fact, value in facts.items()), ""]
    for row in table.rows[:SHOWN_ROWS]:
        text = " ".join(row.text[:400].split())
        lines.append(f"  {(row.label or '-')[:20]:<20}  {text[:70]}{'…' * (len(text) > 70)}")
    if len(table.rows) > SHOWN_ROWS:
        lines.append(f"  and {counted(len(table.rows) - SHOWN_ROWS, 'more row')}")
    return [*lines, "", *table.notes] if table.notes else lines


def printable(line: str) -> str:
    """Keep a file's control characters from steering the terminal."""
    return line.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
