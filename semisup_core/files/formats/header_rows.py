"""Headers of more than one row, as survey tools and spreadsheets with merged cells have them."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from semisup_core.files.cells import NUMERIC

_QUALTRICS = {"startdate", "enddate", "responseid", "recordeddate", "v1", "v2"}
_QUESTION_CODE = re.compile(r"Q(ID)?\d[\w.#]*", re.IGNORECASE)
_SURVEYMONKEY = {"Response", "Open-Ended Response"}
_ORANGE_TYPES, _ORANGE_ROLES = {"continuous", "discrete", "string"}, {"class", "meta", "ignore"}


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
