"""Which columns are features, and reading their cells, with commas, units and gaps."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from statistics import median

from semisup_core.documents import Cell, Document, Inputs, as_row, make_document, runs_of, spelled
from semisup_core.errors import SemisupError
from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING, NUMERIC
from semisup_core.files.columns import headings
from semisup_core.files.columns.label_column import Values
from semisup_core.files.table import Findings, Table
from semisup_core.wording import counted, listed

GAPS = {"", "-", "–", "?", ".", "inf", "-inf", *EXCEL_ERRORS, *LIKE_MISSING} - {"None"}

_PLAIN = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_ORNAMENTS = str.maketrans("−０１２３４５６７８９", "-0123456789", " \u00a0\u202f'$€£¥%")
_EITHER_WAY = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
"""A number whose mark may set off either thousands or decimals."""
_HUNDREDS = re.compile("[1-9][0-9][0-9]")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(\{mark}[0-9]{{3}})+(\{other}[0-9]*)?")
    for mark, other in (".,", ",.")
}

LOOKED_AT = 200
MOST_CATEGORIES = 50
FEWEST_TO_JUDGE, MOST_TO_JUDGE, GIVES_AWAY = 20, 500, 0.98

_ROW_NAMES = re.compile(r"(?i)unnamed|\.\.\.1$|__index_level_|row[._]?names?$")
_SEQUENCE = re.compile(r"[ACGTUNacgtun-]{15,}|[A-Z*-]{30,}")


def has_decimal_commas(
    columns: Iterable[Iterable[str]], separator: str | None, findings: Findings
) -> bool:
    """Return whether cells write one and a half as 1,5. Where 1.039 is in doubt, a note says so."""
    bare = [{cell.translate(_ORNAMENTS) for cell in cells} for cells in columns]
    marked = {cell for cells in bare for cell in cells if "," in cell or "." in cell}
    either = sorted(cell for cell in marked if _EITHER_WAY.fullmatch(cell))
    sure = {
        max(".,", key=cell.rfind) if cell.count(".") < 2 or "," in cell else ","
        for cell in marked.difference(either)
        if number_in(cell) is not None and cell.count(",") < 2
    }
    dotted = {cell for cell in either if "." in cell}
    beside = any(cells & dotted and any(map(_HUNDREDS.fullmatch, cells)) for cells in bare)
    has_commas = "," in sure or (not sure and (separator == ";" or (beside and separator == "\t")))
    if dotted and (has_commas or beside):
        what = "thousands" if has_commas else "decimals, not thousands"
        findings.note(f"Took the point in {min(dotted)} to set off {what} (--decimal-mark).")
    return has_commas


def number_in(cell: str, decimal_comma: bool = False) -> float | None:
    if decimal_comma or not _PLAIN.fullmatch(cell):
        cell = cell.translate(_ORNAMENTS)
        first, second = ".," if decimal_comma else ",."
        if _GROUPED[first].fullmatch(cell):
            cell = cell.replace(first, "")
        elif _GROUPED[second].fullmatch(cell) and not _EITHER_WAY.fullmatch(cell):
            cell = cell.replace(second, "")
        if not _PLAIN.fullmatch(cell := cell.replace(",", ".")):
            return None
    return number + 0.0 if math.isfinite(number := float(cell)) else None


def read_cell(cell: str, decimal_comma: bool = False) -> Cell:
    if (cell := cell.strip()) in GAPS:
        return None
    if cell[0] == "[" and cell[-1] == "]":
        parts = [number_in(part) for part in cell[1:-1].replace(",", " ").split()]
        if None not in parts:
            return tuple(part for part in parts if part is not None) or None
    return " ".join(cell.split()) if (number := number_in(cell, decimal_comma)) is None else number


def document_of(
    text: str, cells: Sequence[str | float], letters: str, inputs: Inputs, decimal_comma: bool
) -> Document:
    """Return a row's document, from a cell for each of `inputs.columns` and any sequence."""
    values = [
        read_cell(cell, decimal_comma)
        if isinstance(cell, str)
        else float(cell) + 0.0
        if math.isfinite(cell)
        else None
        for cell in cells
    ]
    for at, (value, width) in enumerate(zip(values, inputs.widths, strict=False)):
        if width and not fits(value, width) and spelled(value) not in inputs.gaps:
            wanted = "a number" if width == 1 else f"a vector of {width:,} numbers"
            raise SemisupError(
                f"The column {listed([inputs.columns[at]])} has {listed([str(cells[at])[:40]])} "
                f"where the model needs {wanted}. Correct that cell, or leave it empty."
            )
    letters = "" if letters.strip() in GAPS else "".join(letters.upper().split())
    sequences = {} if inputs.sequence is None else {inputs.sequence: letters}
    return make_document(text, inputs.columns, values, sequences)


def fits(cell: Cell, width: int) -> bool:
    """Return whether a cell is a gap, or has as many numbers as its column."""
    n_numbers = len(cell) if isinstance(cell, tuple) else isinstance(cell, float)
    return cell is None or n_numbers == width


def matching(
    name: str, patterns: Sequence[str], columns: Values, taken: Collection[object]
) -> tuple[str, ...]:
    """Return the columns that names or patterns mean. A pattern never takes a label or an id."""
    found = set()
    free = [c for c in columns if c not in taken and not headings.names_label_or_id(c)]
    free = [column for column in free if not _numbers_rows(column, columns)]
    for pattern in filter(None, patterns):
        exact = headings.among(pattern, columns)
        if exact in taken and exact is not None:
            raise SemisupError(f"{listed([exact])} has another part, so it can't be a feature too.")
        some = [exact] if exact else [c for c in free if fnmatchcase(c.lower(), pattern.lower())]
        if not some:
            raise SemisupError(
                f'No column of {name} matches "{pattern}". Choose from {listed(columns, most=20)}.'
            )
        found.update(some)
    return tuple(column for column in columns if column in found)


def places_of(name: str, inputs: Inputs, columns: Collection[str]) -> dict[str, str]:
    """Return the column that holds each of the inputs, however it is capitalised."""
    places = {one: headings.among(one, columns) or "" for one in inputs.names}
    if absent := [one for one, column in places.items() if not column]:
        raise SemisupError(
            f"{name} lacks the column{'s' * (len(absent) > 1)} {listed(absent)}. Every row needs "
            f"{inputs.in_words}, though a cell may be empty."
        )
    return places


def kind_of(cells: Sequence[str]) -> str:
    """Return "number", "vector", "sequence", "category", "text" or "other"."""
    read = [value for cell in cells[:LOOKED_AT] if (value := read_cell(cell)) is not None]
    if not read:
        return "other"
    kind, n = Counter(map(type, read)).most_common(1)[0]
    if kind is not str and n >= 0.8 * len(read):
        return "number" if kind is float else "vector"
    if all(map(_SEQUENCE.fullmatch, cells[:LOOKED_AT])):
        return "sequence"
    n_words, is_few = median(len(cell.split()) for cell in cells), len({*cells}) <= len(cells) / 10
    if is_few or len({*cells}) <= min(MOST_CATEGORIES, len(cells) / 2):
        return "category" if n_words < (7 if is_few else 4) else "text"
    is_code = all(" " not in cell and re.search("[0-9]", cell) for cell in cells[:LOOKED_AT])
    is_moment = all(map(NUMERIC.fullmatch, cells[:LOOKED_AT]))
    return "other" if is_moment or (is_code and all(map(str.isascii, cells))) else "text"


def may_be_text(values: Values) -> Values:
    """Return the columns that could be the text beside some features."""
    free = (column for column in values if not headings.names_label_or_id(column))
    return {c: values[c] for c in free if headings.names_text(c) or kind_of(values[c]) == "text"}


def guess_features(values: Values) -> tuple[tuple[str, ...], str | None]:
    """Return the features and the sequence of a table that has no text, and nothing for others."""
    if any(headings.names_text(c) and kind_of(values[c]) != "sequence" for c in values):
        return (), None
    kinds = {c: kind_of(cells) for c, cells in values.items() if not headings.names_label_or_id(c)}
    of_kind = {kind: [c for c in kinds if kinds[c] == kind] for kind in kinds.values()}
    n_numbers = len(of_kind.get("number", ()))
    is_series = any(kinds[run[0]] == "number" for run in runs_of(tuple(kinds)))
    # Beside a series, a column of single words is more likely its rows' names.
    texts = (cell for column in of_kind.get("text", ()) for cell in values[column])
    if any(not is_series or " " in cell or not cell.isascii() for cell in texts):
        return (), None
    if "sequence" in of_kind:
        return (), of_kind["sequence"][0]
    # A lone column of categories is more likely the class.
    categories = of_kind.get("category", [])
    wanted = {"number", "vector", *["category"] * (len(categories) > 1)}
    found = tuple(c for c in kinds if kinds[c] in wanted and not _numbers_rows(c, values))
    # Short answers repeat as categories do, but follow a question or hold a rare phrase.
    once = (cell for c in categories for cell, n in Counter(values[c]).items() if n == 1)
    is_asked = any(re.fullmatch(r"Q\d+|.* .*\?", column) for column in categories)
    is_coded = len(categories) > 1 and not (is_asked or any(c.count(" ") > 1 for c in once))
    return (found if n_numbers > 1 or "vector" in of_kind or is_coded else ()), None


def note_kinds(inputs: Inputs, values: Values, findings: Findings) -> None:
    """Say what each of the features was taken to be. `values` has them under their own names."""
    kinds = {column: kind_of(values[column]) for column in inputs.columns}
    titles = {"number": "numbers", "vector": "vectors"}
    groups: dict[str, list[str]] = {}
    for column, kind in kinds.items():
        groups.setdefault(titles.get(kind, "categories"), []).append(column)
    if inputs.sequence:
        groups["a sequence"] = [inputs.sequence]
    parts = (f"{listed(columns, most=3)} as {title}" for title, columns in groups.items())
    findings.note(f"Learns from {'; '.join(parts)} (--feature-columns, --sequence-column).")
    among = (cell for c in kinds if kinds[c] in titles for cell in values[c][:LOOKED_AT])
    if strays := [cell for cell in among if isinstance(read_cell(cell), str)]:
        findings.note(f"Among numbers, {listed(dict.fromkeys(strays), most=3)} counts as missing.")


def _numbers_rows(column: str, values: Values) -> bool:
    """Return whether a column only numbers the rows, as the one that pandas and R add does."""
    words, cells = headings.words_of(column), values[column]
    is_unheaded = column == "column 1" and "column 2" not in values
    if is_unheaded or words[-1:] == ["id"] or _ROW_NAMES.match(column):
        return True
    if len(cells) < 10 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    is_named = column in ("X", "row", "level_0") and "Y" not in values
    return all(int(b) == int(a) + 1 or (is_named and a != b) for a, b in pairwise(cells))


def giveaways(table: Table) -> Iterator[str]:
    """Yield a warning of columns from which alone the label can be told."""
    labeled = [row for row in table.rows if row.names and table.layout.feature_columns]
    labeled = labeled[:: len(labeled) // MOST_TO_JUDGE + 1]
    labels = [row.names for row in labeled]
    if len(labels) < FEWEST_TO_JUDGE or max(Counter(labels).values()) > 0.9 * len(labels):
        return
    cells = [as_row(row.text).cells for row in labeled]
    if found := [c for c in cells[0] if _tells([row[c] for row in cells], labels) >= GIVES_AWAY]:
        yield (
            f"Warning: {counted(len(found), 'column')} alone gives the label away: "
            f"{listed(found, most=3)}. If new rows won't have it before they are classified, "
            "leave it out."
        )


def _tells(cells: Sequence[object], labels: Sequence[object]) -> float:
    """Return how often rows with the same value, or the next number, have the same label."""
    keys = [(cell, "") if isinstance(cell, float) else (-1e308, repr(cell)) for cell in cells]
    # Rows that tie are shuffled, since a file is often in order of label.
    order = sorted(range(len(keys)), key=lambda at: (keys[at], at * 617 % 1009))
    pairs = [(a, b) for a, b in pairwise(order) if keys[a][1] == keys[b][1]]
    changes = sum(labels[a] != labels[b] for a, b in pairs)
    borders = len({labels[at] for at in order if not keys[at][1]}) - 1
    if 2 * len(pairs) < len(order) or len(set(keys)) < 2:
        return 0
    return 1 - (changes - max(borders, 0)) / len(pairs)
