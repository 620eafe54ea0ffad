"""Reading a sheet of an .xls, .xlsb or .ods workbook."""

from semisup_core.errors import SemisupError
from semisup_core.files.formats.grid import Line, read_grid
from semisup_core.files.formats.workbook import as_shown, choose_sheet, unmerge
from semisup_core.files.sources import File, not_text
from semisup_core.files.table import Findings, Layout, ReadOptions, Records

SUFFIXES = {".xls", ".xlsb", ".ods"}


def read_workbook(file: File, options: ReadOptions, findings: Findings) -> Records:
    import python_calamine as calamine

    try:
        with file.open() as stream:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        sheets = {title: book.get_sheet_by_name(title) for title in book.sheet_names}
    except calamine.PasswordError as error:
        raise SemisupError(f"{file.name} has a password. Save it again without one.") from error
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
