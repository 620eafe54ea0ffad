"""Writing an Excel workbook, with numbers and dates typed and everything else as text."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed, escape_for_workbook

EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767
SAMPLE_ROWS = 1000

_NUMBER = re.compile(r"-?[0-9]+(?:\.([0-9]+))?")
_MOMENT = re.compile(r"(?:19[1-9][0-9]|2[0-9]{3})-[0-9]{2}-[0-9]{2}(?: [0-9:]{8})?")
_TIME = re.compile(r"[0-9]{2}:[0-9]{2}:[0-9]{2}")


def write_workbook(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell_of(value: Any, is_typed: bool, number: int) -> Any:
        if not value or not isinstance(value, str):
            return None if value == "" else value
        if is_typed and (typed := _typed(value)):
            cell = WriteOnlyCell(sheet, typed[0])
            cell.number_format = typed[1]
            if isinstance(typed[0], float) and float(f"{typed[0]:.16g}") != typed[0]:
                cell.value, cell.data_type = value, "n"  # openpyxl would write only 16 digits.
            return cell
        if len(value := escape_for_workbook(value)) > EXCEL_CELL_CHARACTERS:
            raise _past_excel(f"row {number:,}", f"{EXCEL_CELL_CHARACTERS:,} characters in a cell")
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # Or "=1+1" would be stored as a formula and "#N/A" as an error.
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    rows = iter(rows)
    top = [columns, *islice(rows, SAMPLE_ROWS)]
    are_typed = []
    for place, cells in enumerate(zip(*top, strict=True), 1):
        longest = max(len(str(cell or "")) for cell in cells)
        sheet.column_dimensions[get_column_letter(place)].width = min(80, longest + 3)
        are_typed.append(_holds_values([c for c in cells[1:] if c and isinstance(c, str)]))
    try:
        for number, row in enumerate(chain(top, rows), 1):
            if number > EXCEL_ROWS:
                raise _past_excel("this table", f"{EXCEL_ROWS:,} rows")
            pairs = zip(row, are_typed, strict=True)
            sheet.append([cell_of(value, typed and number > 1, number) for value, typed in pairs])
    finally:
        book.save(path)  # Also after a failure, since only this removes openpyxl's scratch file.


def _holds_values(cells: list[str]) -> bool:
    """Whether a column is mostly numbers or dates, and not codes: 007, or 1.1 beside 1.10."""
    numbers = set(filter(_NUMBER.fullmatch, cells))
    decimals = {number for number in numbers if "." in number}
    are_codes = not all(map(_typed, numbers)) or len(set(map(float, decimals))) < len(decimals)
    return not are_codes and sum(_typed(cell) is not None for cell in cells) >= len(cells) / 2


def _typed(cell: str) -> tuple[Any, str] | None:
    """A cell's value and number format, if Excel would show it, and we read it, as it is typed."""
    if number := _NUMBER.fullmatch(cell):
        whole, decimals = cell.lstrip("-").partition(".")[0], number[1] or ""
        # Excel shows twelve digits as 1.2E+11, and such a number is an id anyway.
        if len(whole) > 11 or whole != str(int(whole)) or cell == "-0":
            return None
        if as_typed(value := float(cell)) == cell:
            return value, "General"
        zeros = "0" * len(decimals)
        return (value, f"0.{zeros};-0.{zeros}") if f"{value:.{len(zeros)}f}" == cell else None
    with suppress(ValueError):
        if _MOMENT.fullmatch(cell) and as_typed(moment := datetime.fromisoformat(cell)) == cell:
            return moment, "yyyy-mm-dd hh:mm:ss" if " " in cell else "yyyy-mm-dd"
        if _TIME.fullmatch(cell):
            return time.fromisoformat(cell), "hh:mm:ss"
    return (cell == "TRUE", "General") if cell in ("TRUE", "FALSE") else None


def _past_excel(what: str, limit: str) -> SemisupError:
    return SemisupError(f"Excel holds at most {limit}, and {what} has more. Choose CSV instead.")
