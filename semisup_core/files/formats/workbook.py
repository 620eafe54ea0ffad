"""Reading a sheet of a workbook: .xlsx by openpyxl, and .xls, .xlsb or .ods by calamine."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import islice
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.files.cells import FIXED_DECIMALS, as_typed, unescape_from_workbook
from semisup_core.files.columns import headings
from semisup_core.files.formats.grid import Line, check_width, read_grid
from semisup_core.files.sources import File, check_rows, damaged, has_password, not_text
from semisup_core.files.table import Findings, Layout, ReadOptions, Records
from semisup_core.wording import counted, listed

# openpyxl lets through whatever its XML parser and its own descriptors raise.
_FAILURES = (KeyError, ValueError, TypeError, IndexError, SyntaxError)

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}[1-9]\d*:[A-Z]{1,3}[1-9]\d*)"')
# A formula whose result is an empty text has the type "str".
_UNSAVED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)

OTHER_SUFFIXES = {".xls", ".xlsb", ".ods"}


def read_workbook(
    file: File, options: ReadOptions, findings: Findings, opened: ExitStack
) -> Records:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which don't matter here.
            stream = opened.enter_context(file.open())
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    except (*_FAILURES, OSError) as error:
        raise SemisupError(
            f"{file.name} is not an Excel workbook that can be read. Save it as .xlsx or CSV."
        ) from error
    opened.callback(book.close)

    sheets = {sheet.title: sheet for sheet in book.worksheets}
    shown = {title: sheet.sheet_state == "visible" for title, sheet in sheets.items()}
    title = choose_sheet(file, shown, lambda one: _lines(file, sheets[one], []), options, findings)
    layout = Layout("Excel", sheet=title, sheets=tuple(sheets))
    lines = _unmerged(file, sheets[title], findings)
    return read_grid(file.name, lines, layout, options, findings)


def choose_sheet(
    file: File,
    shown: Mapping[str, bool],
    lines_of: Callable[[str], Iterable[Line]],
    options: ReadOptions,
    findings: Findings,
) -> str:
    """Return the title of the sheet to read. `shown` says of each whether it is visible."""
    if not shown:
        raise damaged(file.name)
    if options.sheet is None:
        title = max([*filter(shown.get, shown)] or shown, key=lambda one: _fullness(lines_of(one)))
        is_ours = _fullness(lines_of(title))[0]  # Its other sheets only follow from the table.
        if not is_ours and (others := [other for other in shown if other != title]):
            findings.note(f'Read the sheet "{title}", not {listed(others)} (--sheet changes this).')
        return title
    titles = {str(number): title for number, title in enumerate(shown, 1)}
    if found := headings.among(options.sheet, shown) or titles.get(options.sheet):
        return found
    raise SemisupError(f'{file.name} has no sheet "{options.sheet}". Choose from {listed(shown)}.')


def unmerge(spanned: list[Line], place: int, findings: Findings) -> None:
    """Give the first row's value at a place to the other rows that its cell spans."""
    if len(spanned) > 1 and (value := "".join(spanned[0][1][place : place + 1])):
        findings.note("Gave a merged cell's value to every row that it spans.")
        for cells in (cells for _, cells in spanned[1:] if any(cells)):
            cells += [""] * (place + 1 - len(cells))
            cells[place] = value


def _fullness(lines: Iterable[Line]) -> tuple[bool, bool, int]:
    """Ranks a table above a cover sheet or a summary. Among long tables the first wins."""
    rows = [cells for _, cells in islice(lines, 60) if any(cells)]
    named = any(headings.names_text(cell) for row in rows[:10] for cell in row if len(rows) > 1)
    is_ours = bool(rows) and headings.is_our_labeled_table(rows[0])
    return is_ours, named, min(50, sum(any(len(cell) > 12 for cell in row) for row in rows))


def _unmerged(file: File, sheet: Any, findings: Findings) -> list[Line]:
    """A sheet's rows, with a merged cell's value in each row that it spans."""
    from openpyxl.utils import range_boundaries

    # When it streams a sheet, openpyxl tells of neither merged cells nor unsaved formulas.
    with sheet._get_source() as stream:
        xml = stream.read()
    if findings.bounded:
        check_rows(file.name, xml.count(b"</c></row>") - 1)
    errors: list[str] = []
    lines = list(_lines(file, sheet, errors))
    for span in _MERGED.findall(xml):
        left, top, _, bottom = range_boundaries(span.decode())
        unmerge(lines[top - 1 : bottom], left - 1, findings)
    if errors:
        findings.note(
            f"Read {counted(len(errors), 'cell')} with an error, such as #N/A, as empty: "
            f"{listed(errors, most=3)}."
        )
    if unsaved := [place.decode() for place in _UNSAVED.findall(xml)]:
        findings.lost = (
            f"Read {counted(len(unsaved), 'formula')} with no saved value as empty: "
            f"{listed(unsaved, most=3)}. Open the workbook in a spreadsheet and save it again."
        )
        findings.note(findings.lost)
    return lines


def _lines(file: File, sheet: Any, errors: list[str]) -> Iterator[Line]:
    """A sheet's rows, up to their last value. The places of error cells are put in `errors`."""
    sheet.reset_dimensions()  # Many programs record a wrong size, which would cut the table short.
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            errors += (cell.coordinate for cell in row if cell.data_type == "e")
            cells = ["" if cell.data_type == "e" else _shown(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            check_width(file.name, len(cells))
            yield number, cells
    except SemisupError:
        raise
    except _FAILURES as error:
        raise damaged(file.name) from error


def _shown(cell: Any) -> str:
    if isinstance(value := cell.value, str):
        return as_typed(unescape_from_workbook(value))
    form = cell.number_format or ""
    if type(value) is int and re.fullmatch("00+", form):
        return str(value).zfill(len(form))
    places = FIXED_DECIMALS.fullmatch(form) if type(value) in (int, float) else None
    return f"{value:.{len(places[1])}f}" if places else as_shown(value)


def as_shown(value: Any) -> str:
    return str(value).upper() if isinstance(value, bool) else as_typed(value)


def read_other_workbook(file: File, options: ReadOptions, findings: Findings) -> Records:
    import python_calamine as calamine

    try:
        with file.open() as stream:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        sheets = {title: book.get_sheet_by_name(title) for title in book.sheet_names}
    except calamine.PasswordError as error:
        raise has_password(file.name) from error
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A damaged file can make it panic, which is no Exception.
        raise not_text(file.name) from error

    def lines(title: str, most: int | None = None) -> list[Line]:
        rows = sheets[title].to_python(skip_empty_area=False, nrows=most)
        return [(number, [*map(as_shown, row)]) for number, row in enumerate(rows, 1)]

    visible = calamine.SheetVisibleEnum.Visible
    shown = {sheet.name: sheet.visible == visible for sheet in book.sheets_metadata}
    title = choose_sheet(file, shown, lambda title: lines(title, 60), options, findings)
    found = lines(title)
    for (top, left), (bottom, _) in sheets[title].merged_cell_ranges or ():
        unmerge(found[top : bottom + 1], left, findings)
    kind = "OpenDocument" if file.suffix == ".ods" else "Excel"
    layout = Layout(kind, sheet=title, sheets=tuple(sheets))
    return read_grid(file.name, found, layout, options, findings)
