"""The flags that overrule the reader's guesses, shared by every command that reads a file."""

from collections.abc import Callable, Sequence
from functools import reduce, wraps
from typing import Any

import click

from semisup_core.files.table import SEPARATORS, TEXT_UNITS, ReadOptions

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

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
        help="Read as plain text, with one text per line, paragraph or file.",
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


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading flags. It receives them as one argument, `options`."""

    @wraps(command)
    def with_options(*arguments: Any, **flags: Any) -> None:
        marks = {name: mark for mark, name in SEPARATORS.items()} | {r"\t": "\t"}
        separator, minus_one = flags.pop("separator"), flags.pop("minus_one")
        labels, between = flags.pop("label_columns"), flags.pop("label_separator")
        multi_label = flags.pop("multi_label") or between is not None
        as_given = ("id_column", "annotator_column", "encoding", "sheet", "header", "text_per")
        options = ReadOptions(
            text_columns=flags.pop("text_columns") or None,
            feature_columns=flags.pop("feature_columns") or None,
            sequence_column=flags.pop("sequence_column"),
            label_column=labels[-1] if labels else None,
            label_columns=labels if multi_label and labels[1:] else (),
            multi_label=multi_label or None,
            label_separator=marks.get(between, between),
            guess_column=flags.pop("guess_column"),
            missing_labels=flags.pop("missing_labels"),
            separator=marks.get(separator, separator),
            decimal_comma={"point": False, "comma": True}.get(flags.pop("decimal_mark")),
            minus_one_unlabeled=minus_one and minus_one == "unlabeled",
            **{name: flags.pop(name) for name in as_given},
        )
        command(*arguments, options=options, **flags)

    return with_flags(_FLAGS)(with_options)


def with_flags(flags: Sequence[Decorator]) -> Decorator:
    """Several of click's options as one decorator."""
    return lambda command: reduce(lambda inner, flag: flag(inner), reversed(flags), command)
