"""Finding the table in a grid of cells: title rows, a header of one row or more, and empty rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice, zip_longest
from statistics import median, mode
from typing import TypeAlias

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.cells import NUMERIC, unescape_formula
from semisup_core.files.columns import headings
from semisup_core.files.labels.names import class_key
from semisup_core.files.sources import check_rows
from semisup_core.files.table import Findings, Layout, ReadOptions, Records
from semisup_core.wording import counted, listed

Line: TypeAlias = tuple[int, list[str]]
"""A row's cells, with the number of the line on which it starts."""

SAMPLE_ROWS = 1000
MOST_TITLE_ROWS = 30

_QUALTRICS = {"startdate", "enddate", "responseid", "recordeddate", "v1", "v2"}
_QUESTION_CODE = re.compile(r"Q(ID)?\d[\w.#]*", re.IGNORECASE)
_SURVEYMONKEY = {"Response", "Open-Ended Response"}
_ORANGE_TYPES, _ORANGE_ROLES = {"continuous", "discrete", "string"}, {"class", "meta", "ignore"}


def read_grid(
    name: str,
    lines: Iterable[Line],
    layout: Layout,
    options: ReadOptions,
    findings: Findings,
    count: Callable[[], int] = int,
) -> Records:
    """The rows under the header, by column name. `count` quickly counts the filled lines."""
    gaps: dict[int, int] = {}
    filled = _without_empty_rows(lines, gaps)
    sample = list(islice(filled, SAMPLE_ROWS))
    rows = [cells for _, cells in sample]
    check_width(name, widest := max(map(_width, rows), default=0))

    at, height, classes = _header_in(rows, options)
    if at is not None and height > 1:
        del sample[at + 1 : at + height]
        findings.note(f"Made one header of {height} rows.")
    if at is None:
        header = [""] * (mode(map(len, rows)) if layout.separator and rows else widest)
        if len(header) > 1 and options.header is None:
            findings.note("The first row looks like data, so it was not taken as a header.")
        # Without its labels, a table's later columns would get other numbers than they had.
        header = next(([*one] for one in options.unheaded if len(one) == len(header)), header)
    else:
        header = rows[at]
        if at:
            titles = listed((" ".join(row).strip() for row in rows[:at]), most=2)
            findings.note(f"Skipped {counted(at, 'title row')} above the header: {titles}.")
        if options.header is None and height == 1 and not any(map(headings.is_known, header)):
            findings.note(f"Took {listed(filter(None, header))} as the header.")
        sample = sample[at + 1 :]
        # R writes no heading above its row numbers.
        ends = [row[0].isdigit() and _width(row) == len(header) + 1 for _, row in sample]
        header = ["", *header] if ends[5:] and all(ends) and layout.separator else header

    # Our own exports are exact, and in CSV their formulas are escaped.
    ours = headings.is_ours(header)
    if findings.bounded:
        check_rows(name, count() - len(rows) + len(sample))
    if not layout.separator:
        sample += filled  # The rest is in memory already, and may use more columns.
        check_width(name, max((_width(cells) for _, cells in sample), default=0))
    body: Iterator[Line] = chain(sample, filled)
    if ours and layout.separator:
        header = [unescape_formula(cell) for cell in header]
        body = ((number, [unescape_formula(cell) for cell in cells]) for number, cells in body)

    places = _column_places(header, [cells for _, cells in sample], ragged=not layout.separator)
    entries = _entries(name, body, header, places, gaps, findings)
    layout = replace(layout, header=at is not None, label_column=next(iter(classes), None))
    return Records(tuple(places), entries, layout, ours)


def _header_in(rows: list[list[str]], options: ReadOptions) -> tuple[int | None, int, list[str]]:
    """The header's place and height, and the columns that it calls the class. Joins its rows."""
    if options.header is False:
        return None, 0, []
    if orange := orange_header(rows):
        return orange
    at = find_header(rows, options)
    if not (at == 0 and headings.is_ours(rows[0])):
        wide = next((at for at, row in enumerate(rows[:MOST_TITLE_ROWS]) if _filled(row) > 1), 0)
        for start in [wide] if at is None else range(max(at - 1, 0), at + 1):
            if joined := joined_header(rows[start:]):
                rows[start] = joined[0]
                return start, joined[1], []
    return at, 1, []


def check_width(name: str, columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise SemisupError(
            f"{name} is over the limit of {limits.MAX_COLUMNS:,} columns. Delete the columns that "
            "you don't need, or check the separator."
        )


def find_header(rows: Sequence[list[str]], options: ReadOptions) -> int | None:
    """Which of these non-empty rows is the header, if any is."""
    if not rows:
        return None
    # pandas and R leave the heading of their row numbers empty.
    is_indexed = len(rows[0]) == 2 and not rows[0][0] and headings.is_known(rows[0][1])
    if is_indexed or headings.is_ours(rows[0]):
        return 0
    named = [*(options.text_columns or ()), *options.label_columns]
    named += filter(None, [options.label_column, options.id_column])
    asked_for = {class_key(name) for name in named if name and not name.isdigit()}
    usual = median(map(_filled, rows[len(rows) // 2 :]))
    top = rows[:MOST_TITLE_ROWS]

    def known(row: list[str]) -> int:
        return sum(headings.is_known(cell) or class_key(cell) in asked_for for cell in set(row))

    first_full = next((at for at, row in enumerate(top) if _filled(row) > usual / 2), 0)
    for at, row in enumerate(top):
        if known(row) >= 2 and (at <= first_full or not _recurs(row, rows[at + 1 :])):
            return at
    for at, row in enumerate(top):
        # Beside a known name, nothing but headings: short, and no numbers.
        headed = all(len(cell.split()) <= 4 and not NUMERIC.fullmatch(cell) for cell in row)
        if known(row) and _filled(row) > usual / 2 and not _recurs(row, rows[at + 1 :]):
            under_titles = all(_filled(title) < max(2, _filled(row)) for title in rows[:at])
            is_near_top = under_titles and at <= first_full + 4
            if is_near_top and (headed or _stands_out(row, rows[at + 1 :])):
                return at
    if options.header or _stands_out(rows[first_full], rows[first_full + 1 :]):
        return first_full
    return None


def _recurs(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a cell is one of its column's values, as a class is and a heading isn't."""
    return any(
        cell.strip() and class_key(cell) == class_key(other)
        for others in below
        if others != row
        for cell, other in zip(row, others, strict=False)
        if len(cell) < 100 and len(other) < 100
    )


def _stands_out(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a row differs from those below it as a header would, in whatever language."""
    if _recurs(row, below):
        return False
    votes = 0
    for place, cell in enumerate(cell.strip() for cell in row):
        values = [value for one in below if (value := "".join(one[place : place + 1]).strip())]
        if not cell or not values:
            continue
        digits = [any(map(str.isdigit, value)) and " " not in value for value in values]
        if NUMERIC.fullmatch(cell):
            votes -= 2
        elif all(map(NUMERIC.fullmatch, values)) or (all(digits) and cell.isalpha()):
            votes += 2
        elif len(values) >= 8 and list(Counter(values).values()).count(1) <= len(values) / 50:
            votes += 1  # Every other value comes again, so one that doesn't is no class.
        elif (typical := median(map(len, values))) > 8:
            short = len(cell.split()) <= min(3, len(row) + 1) and len(cell) <= typical / 2
            votes += short and len(cell) < min(map(len, values[:20]))
            asks = len(row) > 1 and cell.endswith("?") and len(values) >= 8
            votes += asks and not any(value.endswith("?") for value in values[:20])
    return votes > 0


def _without_empty_rows(lines: Iterable[Line], gaps: dict[int, int]) -> Iterator[Line]:
    """The other rows. `gaps` gets the number of empty ones before each, by its line."""
    waiting = 0
    for line in dropwhile(lambda line: not _filled(line[1]), lines):
        if not any(map(str.strip, line[1])):
            waiting += 1
            continue
        if waiting:
            gaps[line[0]], waiting = waiting, 0
        yield line


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _width(row: list[str]) -> int:
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def _column_places(header: list[str], rows: list[list[str]], ragged: bool) -> dict[str, int]:
    """A distinct name for each column, with its place. Columns that hold nothing are dropped."""
    width = max([len(header), *map(_width, rows)]) if ragged else len(header)
    places: dict[str, int] = {}
    for place in range(width):
        heading = header[place].strip() if place < len(header) else ""
        in_use = any(place < len(row) and row[place].strip() for row in rows)
        if heading or in_use or (not ragged and len(rows) >= SAMPLE_ROWS - MOST_TITLE_ROWS):
            name, copy = heading or f"column {place + 1}", 1
            while name in places:
                name = f"{heading or 'column'} ({(copy := copy + 1)})"
            places[name] = place
    return places


def _entries(
    name: str,
    body: Iterable[Line],
    header: list[str],
    places: dict[str, int],
    gaps: dict[int, int],
    findings: Findings,
) -> Iterator[dict[str, str]]:
    width = max([len(header), *(place + 1 for place in places.values())])
    for number, cells in body:
        if len(places) == 1:  # With no other column, a gap is how a row lacks its text.
            yield from ({} for _ in range(gaps.pop(number, 0)))
        elif number in gaps:
            findings.left_out["empty rows"] += gaps.pop(number)
        if len(cells) > width and _width(cells) > width:
            raise SemisupError(
                f"In {name}, line {number:,} has {_width(cells)} cells, but the table has "
                f"{counted(width, 'column')}. Put double quotes around a text that holds the "
                "separator, give every column a heading, or name the separator (--separator)."
            )
        if cells[1:] == header[1:] and cells[0].lstrip("\ufeff") == header[0]:
            findings.left_out["repeats of the header"] += 1
            continue
        cells += [""] * (width - len(cells))
        yield {column: cells[place] for column, place in places.items()}


def orange_header(rows: Sequence[list[str]]) -> tuple[int, int, list[str]] | None:
    """Return the place and height of Orange's header, and the columns that it calls the class."""
    for at, top in enumerate(zip(rows[:30], rows[1:], rows[2:], strict=False)):
        types = {cell.strip() for cell in top[1]} - {""}
        roles = [{*re.sub(r"\S+=\S*", "meta", cell).split()} for cell in top[2]]
        said = set[str]().union(*roles)
        is_short = types <= {*"cdst"} and said <= {*"cmiw", *_ORANGE_ROLES} and said != types
        if (is_short and not at) or (types & _ORANGE_TYPES and said & _ORANGE_ROLES):
            named = zip(top[0], roles, strict=False)
            return at, 3, [name for name, role in named if role & {"class", "c"}]
        if types <= _ORANGE_TYPES and types != {"string"}:  # Its row of roles is empty.
            return at, 2, []
    return None


def joined_header(rows: Sequence[list[str]]) -> tuple[list[str], int] | None:
    """Return the headings and the number of rows they take, if the first rows are one header."""
    if len(rows) < 3:
        return None
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(rows[0], rows[1], fillvalue="")]
    lower = [below for _, below in pairs]
    if any(cell.startswith('{"ImportId"') for cell in rows[2]):
        return lower, 3
    if any(NUMERIC.match(cell) and not re.search(r"[^\W\d]{3}", cell) for cell in lower):
        return None
    if all(above == below for above, below in pairs) or sum(bool(a) for a, _ in pairs) < 2:
        return None

    # Qualtrics has codes above the questions as they were asked.
    questions = [below for above, below in pairs if _QUESTION_CODE.fullmatch(above)]
    asked = all(questions) and sum("?" in q for q in questions) > len(questions) / 2
    dated = any(NUMERIC.match(cell) for cell in rows[2])
    is_qualtrics = dated and len(_QUALTRICS.intersection(map(str.lower, rows[0]))) > 1
    if is_qualtrics or (asked and "?" not in "".join(rows[2])):
        return [below or above for above, below in pairs], 2

    # Otherwise a heading spans the columns to its right, or is merged with the cell below it.
    spans = any(below and not above for above, below in pairs[1:])
    same = {above for above, below in pairs if above and above == below}
    merged = bool(same) and all(map(same.isdisjoint, rows[2:]))
    surveyed = "Open-Ended Response" in lower or ("Response" in lower and not lower[0] and dated)
    if not (surveyed or (merged and spans)):
        return None
    header, heading = [], ""
    for above, below in pairs:
        heading = above or (below and heading)
        parts = dict.fromkeys([heading, "" if below in _SURVEYMONKEY else below])
        header.append(" - ".join(filter(None, parts)))
    return header, 2
