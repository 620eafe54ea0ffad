"""Headers of more than one row, as survey tools and spreadsheets with merged cells have them."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from semisup_core.files.cells import NUMERIC

_QUALTRICS = {"startdate", "enddate", "responseid", "recordeddate", "v1", "v2"}
_QUESTION_CODE = re.compile(r"Q(ID)?\d[\w.#]*", re.IGNORECASE)
_SURVEYMONKEY = {"Response", "Open-Ended Response"}
_ORANGE_TYPE = re.compile(r"continuous|discrete|string|text|time|basket|[cdst]")
_ORANGE_ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|[\w-]+=\S*)( +|$))*")


def orange_header(rows: Sequence[list[str]]) -> tuple[int, list[str]] | None:
    """Return the height of Orange's header, and the columns that it calls the class."""
    top = ([cell.strip() for cell in row] for row in [*rows[:3], [], [], []])
    names, types, roles, *_ = top
    typed = [*filter(_ORANGE_TYPE.fullmatch, types)]
    # A column of categories may list its values in place of a type.
    if not typed or not all(cell in typed or " " in cell or not cell for cell in types):
        return None
    if not roles or not all(map(_ORANGE_ROLE.fullmatch, roles)) or roles == types:
        return (2, []) if {"continuous", "discrete"} & {*typed} and typed == types else None
    pairs = zip(names, roles, strict=False)
    return 3, [name for name, role in pairs if {"class", "c"} & {*role.split()}]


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
    asked = (
        bool(questions) and all(questions) and sum("?" in q for q in questions) > len(questions) / 2
    )
    dated = any(NUMERIC.match(cell) for cell in rows[2])
    if (dated and len(_QUALTRICS.intersection(map(str.lower, rows[0]))) > 1) or (
        asked and not _asks(rows[2])
    ):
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


def _asks(row: list[str]) -> bool:
    return any("?" in cell for cell in row)
