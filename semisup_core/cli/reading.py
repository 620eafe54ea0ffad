"""The flags that overrule the reader's guesses, and `inspect`, which shows how a file is read."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

from semisup_core.cli import printable
from semisup_core.documents import features_of, shown, text_of
from semisup_core.files.cells import NONE_APPLIES
from semisup_core.files.table import GUESS, SEPARATORS, TEXT_UNITS, ReadOptions, Table
from semisup_core.wording import counted, listed, shortened

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_FLAGS = [
    click.option(
        "--text-column",
        "text_columns",
        metavar="NAME",
        multiple=True,
        help="The column that holds the text, by heading or number. Repeat it to join several.",
    ),
    click.option(
        "--feature-columns",
        metavar="PATTERN",
        multiple=True,
        help="Numbers, categories or vectors to learn from: a name, or such as 'x*'. Repeatable.",
    ),
    click.option("--sequence-column", metavar="NAME", help="A column of DNA or protein."),
    click.option(
        "--label-column",
        "label_columns",
        metavar="NAME",
        multiple=True,
        help='The column of labels, or "" for none. With --multi-label it can be repeated.',
    ),
    click.option("--multi-label", is_flag=True, help="A row may have several classes, or none."),
    click.option(
        "--label-separator",
        metavar="MARK",
        help='What separates the classes in a cell, or "" for nothing. Implies --multi-label.',
    ),
    click.option("--id-column", metavar="NAME", help='The column of ids, or "" for none.'),
    click.option("--annotator-column", metavar="NAME", help='Who gave each label, or "" for none.'),
    click.option("--guess-column", metavar="NAME", help="Another model's answers, as guesses."),
    click.option("--encoding", metavar="NAME", help="Such as utf-8, windows-1252 or gb18030."),
    click.option(
        "--separator", metavar="MARK", help=f"One character, or {', '.join(SEPARATORS.values())}."
    ),
    click.option("--decimal-mark", type=click.Choice(["point", "comma"]), help="As in 1.5 or 1,5."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option("--header/--no-header", default=None, help="Whether the table has a header row."),
    click.option(
        "--text-per",
        type=click.Choice(TEXT_UNITS),
        help="Read documents or plain text with one text per line, paragraph or file.",
    ),
    click.option(
        "--minus-one",
        type=click.Choice(["unlabeled", "class"]),
        help="What a label of -1 means.",
    ),
    click.option(
        "--missing-label",
        "missing_labels",
        metavar="VALUE",
        multiple=True,
        help="A label that means no label, such as NA. Can be repeated.",
    ),
]

SHOWN_ROWS = 5


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the reading flags. It receives them as one argument, `options`."""

    @wraps(command)
    def with_options(*arguments: Any, **flags: Any) -> Any:
        marks = {name: mark for mark, name in SEPARATORS.items()} | {r"\t": "\t"}
        separator, minus_one = flags.pop("separator"), flags.pop("minus_one")
        labels, between = flags.pop("label_columns"), flags.pop("label_separator")
        multi_label = flags.pop("multi_label") or between is not None
        read = {
            "text_columns": flags.pop("text_columns") or None,
            "feature_columns": flags.pop("feature_columns") or None,
            "label_column": labels[-1] if labels else None,
            "label_columns": labels if multi_label and labels[1:] else (),
            "multi_label": multi_label or None,
            "label_separator": marks.get(between, between),
            "separator": marks.get(separator, separator),
            "decimal_comma": {"point": False, "comma": True}.get(flags.pop("decimal_mark")),
            "minus_one_unlabeled": minus_one and minus_one == "unlabeled",
        }
        as_given = {name: flags.pop(name) for name in vars(GUESS) if name in flags}
        options = ReadOptions(**read, **as_given)
        return command(*arguments, options=options, **flags)

    return with_flags(_FLAGS)(with_options)


def with_flags(flags: Sequence[Decorator]) -> Decorator:
    """Several of click's options as one decorator."""
    return lambda command: reduce(lambda inner, flag: flag(inner), reversed(flags), command)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print every row and note as JSON.")
@reading_options
def inspect(files: tuple[Path, ...], as_json: bool, options: ReadOptions) -> None:
    """Show how a file, folder or zip is read, or a model's card."""
    from semisup_core.files.columns.feature_columns import giveaways
    from semisup_core.files.reading import read_table
    from semisup_core.files.sources import IsModelError

    if len(files) == 1 and files[0].suffix.lower() == ".onnx":
        _show_card(files[0], as_json)
        return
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
    from semisup_core.models.model import read_any_model
    from semisup_core.models.model_file import is_onnx, read_card

    card = read_any_model(path).card if is_onnx(path) else read_card(path)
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
