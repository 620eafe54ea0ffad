"""Writing an Excel workbook, with numbers and dates typed and everything else as text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeAlias

from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed, escape_for_workbook

EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767
SAMPLE_ROWS = 1000

_NUMBER = re.compile(r"-?[0-9]+(?:\.([0-9]+))?")
_MOMENT = re.compile(r"(?:19[1-9][0-9]|2[0-9]{3})-[0-9]{2}-[0-9]{2}(?: [0-9:]{8})?")
_TIME = re.compile(r"[0-9]{2}:[0-9]{2}:[0-9]{2}")


Sheet: TypeAlias = list[list[Any]]


class Bold(str):
    """A cell that heads a table."""


class Percent(float):
    """A share, which is shown as a percentage with any mark after it."""

    mark: str

    def __new__(cls, share: float, mark: str = "") -> Self:
        self = super().__new__(cls, share)
        self.mark = mark
        return self


def write_workbook(
    file: Path | BinaryIO,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    more: Mapping[str, Sheet] | None = None,
    title: str = "Results",
) -> None:
    """Write a table and, after it, `more` sheets by title, whose cells are taken as they are."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    try:
        _write_table(book.create_sheet(title), columns, iter(rows))
        for name, lines in (more or {}).items():
            sheet = book.create_sheet(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", name)[:28])
            # A caption stands alone in its row, and may run on over the empty cells beside it.
            _fit_columns(sheet, [line for line in lines if line[1:]], least=9)
            for number, line in enumerate(lines, 1):
                sheet.append([_cell(sheet, value, False, number) for value in line])
    finally:
        book.save(file)  # Also after a failure, since only this removes openpyxl's scratch file.


def _write_table(sheet: Any, columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    sheet.freeze_panes = "A2"
    top = [columns, *islice(rows, SAMPLE_ROWS)]
    _fit_columns(sheet, top)
    are_typed = [
        holds_values([cell for cell in cells[1:] if cell and isinstance(cell, str)])
        for cells in zip(*top, strict=True)
    ]
    for number, row in enumerate(chain(top, rows), 1):
        if number > EXCEL_ROWS:
            raise _past_excel("this table", f"{EXCEL_ROWS:,} rows")
        pairs = zip(row, are_typed, strict=True)
        sheet.append([_cell(sheet, value, on and number > 1, number) for value, on in pairs])


def _fit_columns(sheet: Any, rows: Sequence[Sequence[Any]], least: int = 0) -> None:
    from openpyxl.utils import get_column_letter

    for place, cells in enumerate(zip_longest(*rows), 1):
        longest = max(len(str(cell or "")) for cell in cells if not isinstance(cell, Percent))
        width = min(80, max(longest, least) + 3)
        sheet.column_dimensions[get_column_letter(place)].width = width


def _cell(sheet: Any, value: Any, is_typed: bool, number: int) -> Any:
    if not isinstance(value, str | Percent) or value == "":
        return None if value == "" else value
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font

    if isinstance(value, Percent):
        cell = WriteOnlyCell(sheet, float(value))
        cell.number_format = f'0.0%"{value.mark}"' if value.mark else "0.0%"
    elif is_typed and (found := typed(value)):
        cell = WriteOnlyCell(sheet, found[0])
        cell.number_format = found[1]
        if isinstance(found[0], float) and float(f"{found[0]:.16g}") != found[0]:
            cell.value, cell.data_type = value, "n"  # openpyxl would write only 16 digits.
    elif len(text := escape_for_workbook(value)) > EXCEL_CELL_CHARACTERS:
        raise _past_excel(f"row {number:,}", f"{EXCEL_CELL_CHARACTERS:,} characters in a cell")
    else:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # Or "=1+1" would be stored as a formula and "#N/A" as an error.
        if isinstance(value, Bold):
            cell.font = Font(name="Calibri", size=11, bold=True)
    return cell


def holds_values(cells: list[str]) -> bool:
    """Whether a column is mostly numbers or dates, and not codes: 007, or 1.1 beside 1.10."""
    numbers = set(filter(_NUMBER.fullmatch, cells))
    decimals = {number for number in numbers if "." in number}
    are_codes = not all(map(typed, numbers)) or len(set(map(float, decimals))) < len(decimals)
    return not are_codes and sum(typed(cell) is not None for cell in cells) >= len(cells) / 2


def typed(cell: str) -> tuple[Any, str] | None:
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
