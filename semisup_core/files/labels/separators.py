"""How label cells show several classes: by a mark between names, or by a yes or no for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING
from semisup_core.files.columns import headings
from semisup_core.files.labels.names import class_key

_RARE_IN_NAMES = (";#", "|", ";", "\n")

VERDICTS: dict[str, bool | None] = (
    dict.fromkeys(["1", "true", "wahr", "vrai", "yes", "y", "x", "✓", "✔"], True)
    | {"checked": True, "unchecked": False, "selected": True, "not selected": False}
    | dict.fromkeys(["0", "false", "falsch", "faux", "no", "n"], False)
    | dict.fromkeys(map(class_key, ["", "?", *LIKE_MISSING, *EXCEL_ERRORS]), None)
)
"""What a cell says, by its `mark_of`. None is unknown."""
CHECKBOX = re.compile(r"(.+?)(?: \(choice=(?=.+\)$)|___| - )(.+)")
"""A question and one of its choices, as REDCap and SurveyMonkey head a checkbox's column."""


def split(cell: str, mark: str) -> list[str]:
    """Return the pieces of a cell between the marks. A "#" that ends a name, as in C#, stays."""
    pieces = re.split({"#": r"#(?=[^#\s])", "\n": r"[\r\n]"}.get(mark, re.escape(mark)), cell)
    if mark == ",":  # One in brackets or quotes belongs to its choice.
        found = re.findall(r'\s*"([^"]*)"\s*(?:,|$)|((?:\([^()]*\)|[^,])+)', cell)
        pieces = [quoted or plain for quoted, plain in found]
    elif mark == ";#" and re.search(r"[^\W\d]", cell):  # SharePoint may number each choice.
        pieces = [piece for piece in pieces if not piece.isdigit()]
    return [piece for piece in pieces if piece.strip()]


def evident_separator(cells: Mapping[str, int], heading: str) -> str | None:
    """Return the mark whose pieces behave as classes, given how many rows have each cell."""
    marks = [*_RARE_IN_NAMES, ",", "#", *([" "] if class_key(heading) == "tags" else [])]
    return next((mark for mark in marks if _separates(cells, mark)), None)


def likely_separator(cells: Mapping[str, int], heading: str) -> str | None:
    """Return the separator of cells that are known to hold several classes, if they show one."""
    rare = (mark for mark in _RARE_IN_NAMES if any(mark in cell for cell in cells))
    return evident_separator(cells, heading) or next(rare, None)


def _separates(cells: Mapping[str, int], mark: str) -> bool:
    """Whether the pieces mostly occur alone, or in several places, as a path's levels don't."""
    pieces = {cell: [*map(class_key, some)] for cell, some in guessed_names(cells, mark).items()}
    joined = {cell: keys for cell, keys in pieces.items() if len(keys) > 1}
    if len({tuple(keys) for keys in joined.values()}) < (1 if mark in _RARE_IN_NAMES else 2):
        return False
    free = {keys[0] for keys in pieces.values() if len(keys) == 1}
    later = {key for keys in joined.values() for key in keys[1:]}
    free |= later & {keys[0] for keys in joined.values()}
    pairs = {pair for keys in joined.values() for pair in pairwise(keys) if pair[0] in free}
    free |= {key for key, n in Counter(second for _, second in pairs).items() if n > 1}
    are_free: Counter[bool] = Counter()
    for cell, keys in joined.items():
        for key in keys:
            are_free[key in free] += cells[cell]
    return are_free[True] > are_free[False]


def guessed_names(cells: Iterable[str], mark: str) -> dict[str, list[str]]:
    """Return each cell's names. Pieces that never occur apart, as in "R&D, legal", stay one."""
    pieces = {cell: split(cell, mark) for cell in cells}
    if mark in _RARE_IN_NAMES:
        return pieces
    after: defaultdict[str, set[str]] = defaultdict(set)
    before: defaultdict[str, set[str]] = defaultdict(set)
    for some in pieces.values():
        for first, second in pairwise(["", *map(class_key, some), ""]):
            after[first].add(second)
            before[second].add(first)

    def rejoined(some: list[str]) -> list[str]:
        names = some[:1]
        for first, second in pairwise(some):
            if len(after[class_key(first)]) == len(before[class_key(second)]) == 1:
                names[-1] += mark + second
            else:
                names.append(second)
        return names

    return {cell: rejoined(some) for cell, some in pieces.items()}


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
