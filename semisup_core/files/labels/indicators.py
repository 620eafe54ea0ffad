"""Columns that say yes or no for one class each."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING
from semisup_core.files.columns import headings
from semisup_core.files.labels.names import class_key

VERDICTS: dict[str, bool | None] = (
    dict.fromkeys(["1", "true", "wahr", "vrai", "yes", "y", "x", "✓", "✔"], True)
    | {"checked": True, "unchecked": False, "selected": True, "not selected": False}
    | dict.fromkeys(["0", "false", "falsch", "faux", "no", "n"], False)
    | dict.fromkeys(map(class_key, ["", "?", *LIKE_MISSING, *EXCEL_ERRORS]), None)
)
"""What a cell says, by its `mark_of`. None is unknown."""
CHECKBOX = re.compile(r"(.+?)(?: \(choice=(?=.+\)$)|___| - )(.+)")
"""A question and one of its choices, as REDCap and SurveyMonkey head a checkbox's column."""


@lru_cache(maxsize=256)
def mark_of(cell: str) -> str:
    """Return a cell in lower case, and a number in its shortest spelling."""
    with suppress(ValueError):
        return f"{float(cell.replace(',', '.')):g}"
    return class_key(cell[:20])


def are_indicators(cells: Sequence[str]) -> bool:
    """Return whether a column's filled cells say yes or no, but for a few slips to report."""
    n_odd = sum(mark_of(cell) not in VERDICTS for cell in cells)
    return not n_odd or (n_odd < len(cells) / 3 and n_odd <= max(2, len(cells) / 10))


def indicator_classes(columns: Sequence[str]) -> list[str]:
    """Return the class of each 0/1 column, without a shared start such as "label_" or "cats."."""
    if all(boxes := [*map(CHECKBOX.fullmatch, columns)]) and len({b[1] for b in boxes if b}) == 1:
        return [box[2][:-1] if "(choice=" in box[0] else box[2] for box in boxes if box]
    for pattern in (r"(.+?): ", r"(.+?)\.", r"(?P<word>.+?)[_ -]"):
        start = re.match(pattern, columns[0])
        if not start or (start.lastgroup and not headings.names_label(start[1])):
            continue
        names = [column.removeprefix(start[0]).strip() for column in columns]
        if all(names) and all(column.startswith(start[0]) for column in columns):
            return names
    return list(columns)
