"""Feature cells as people write them: decimal commas, units of money, gaps and vectors."""

import math
import re
from collections.abc import Iterable, Sequence

from semisup_core.documents import Cell, Document, Inputs, make_document, spelled
from semisup_core.errors import SemisupError
from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING
from semisup_core.files.table import Findings
from semisup_core.wording import listed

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
