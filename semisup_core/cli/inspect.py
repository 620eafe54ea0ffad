"""`semisup inspect`"""

import json
from collections import Counter
from pathlib import Path

import click

from semisup_core.cli.reading import reading_options
from semisup_core.documents import features_of, shown, text_of
from semisup_core.files.cells import NONE_APPLIES
from semisup_core.files.table import ReadOptions, Table
from semisup_core.wording import counted, listed, shortened

SHOWN_ROWS = 5


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print every row and note as JSON.")
@reading_options
def inspect(files: tuple[Path, ...], as_json: bool, options: ReadOptions) -> None:
    """Show how a file, folder or zip is read, or a model's card."""
    from semisup_core.files.reading import read_table
    from semisup_core.files.sources import IsModelError
    from semisup_core.importing.giveaways import giveaways

    try:
        table = read_table(files, options)
    except IsModelError:
        if len(files) > 1:
            raise
        _show_card(files[0], as_json)
        return
    table.notes.extend(giveaways(table))
    if as_json:
        rows = [
            {"id": row.id, "text": text_of(row.text), "label": row.label, "labels": row.names}
            | features_of(row.text)
            for row in table.rows
        ]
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
    answers = [row.names for row in table.rows if row.names is not None]
    classes = Counter(dict.fromkeys(table.classes, 0))
    classes.update(name for names in answers for name in names)
    facts = {
        "Read as": layout.describe(),
        "Columns": listed(table.columns, most=20),
        "Text": listed(layout.text_columns) or "none",
        **({"Features": listed(layout.inputs.names)} if layout.inputs.names else {}),
        "Label": listed(layout.label_columns) or "none",
        "Id": listed([layout.id_column]) if layout.id_column else "none",
        "Rows": f"{len(table.rows):,}, of which {len(answers):,} labeled",
    }
    if layout.multi_label:
        several = sum(len(names) > 1 for names in answers)
        facts["Rows"] += f": {several:,} with several classes, {answers.count(()):,} with none"
    if classes:
        facts["Classes"] = f"{len(classes):,}: {listed(name for name, _ in classes.most_common())}"
    lines = [table.name, *(f"  {fact:<9}{value}" for fact, value in facts.items()), ""]
    width = 36 if layout.multi_label else 20
    for row in table.rows[:SHOWN_ROWS]:
        text = " ".join(shown(row.text)[:400].split())
        label = "-" if row.names is None else " | ".join(row.names) or NONE_APPLIES
        lines.append(f"  {label[:width]:<{width}}  {shortened(text, 70)}")
    if len(table.rows) > SHOWN_ROWS:
        lines.append(f"  and {counted(len(table.rows) - SHOWN_ROWS, 'more row')}")
    return [*lines, "", *table.notes] if table.notes else lines


def printable(line: str) -> str:
    """Keep a file's control characters from steering the terminal."""
    return line.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
