"""Writing results, a row at a time. A file is either whole or absent."""

import csv
import gzip
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing
from semisup_core.files.cells import escape_for_workbook, escape_formula
from semisup_core.files.headings import PREDICTED, is_our_labeled_table, last_added

Cell: TypeAlias = str | float | None
Rows: TypeAlias = Iterable[Sequence[Cell]]

CONFIDENCE_DIGITS = 6
EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    write: Callable[[Path, Sequence[str], Rows], None]


def write_rows(path: Path, columns: Sequence[str], rows: Rows, kind: Format | None = None) -> None:
    """Write rows in the format that the path's ending names, unless one is given.

    The user's cells are strings. The last column that `added_name` gave for "confidence" holds
    numbers.
    """
    write = (kind or format_of(path)).write
    with replacing(path) as temporary:
        write(temporary, columns, rows)


def format_of(path: Path) -> Format:
    for kind in FORMATS:
        if path.name.lower().endswith(kind.suffix):
            return kind
    raise SemisupError(
        f"The name {path.name} doesn't say which format to write. End it with one of "
        f"{', '.join(kind.suffix for kind in FORMATS)}."
    )


def _delimited(
    separator: str, encoding: str = "utf-8", opener: Callable[..., Any] = open
) -> Callable[[Path, Sequence[str], Rows], None]:
    def write(path: Path, columns: Sequence[str], rows: Rows) -> None:
        with opener(path, "wt", encoding=encoding, newline="") as stream:
            writer = csv.writer(stream, delimiter=separator)
            writer.writerow(map(escape_formula, columns))
            writer.writerows(
                [escape_formula(cell) if isinstance(cell, str) else cell for cell in row]
                for row in rows
            )

    return write


def _excel(path: Path, columns: Sequence[str], rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def typed(value: Cell, number: int) -> Any:
        if not value or not isinstance(value, str):
            return None if value == "" else value
        if len(value := escape_for_workbook(value)) > EXCEL_CELL_CHARACTERS:
            raise _past_excel(f"row {number:,}", f"{EXCEL_CELL_CHARACTERS:,} characters in a cell")
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # Or "=1+1" would be stored as a formula and "#N/A" as an error.
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    rows = iter(rows)
    top = [columns, *islice(rows, 50)]
    for place, cells in enumerate(zip(*top, strict=True), 1):
        longest = max(len(str(cell or "")) for cell in cells)
        sheet.column_dimensions[get_column_letter(place)].width = min(80, longest + 3)
    try:
        for number, row in enumerate((row for some in (top, rows) for row in some), 1):
            if number > EXCEL_ROWS:
                raise _past_excel("this table", f"{EXCEL_ROWS:,} rows")
            sheet.append([typed(value, number) for value in row])
    finally:
        book.save(path)  # Also after a failure, since only this removes openpyxl's scratch file.


def _past_excel(what: str, limit: str) -> SemisupError:
    return SemisupError(f"Excel holds at most {limit}, and {what} has more. Choose CSV instead.")


def _json_lines(path: Path, columns: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        for row in rows:
            stream.write(_json(dict(zip(columns, row, strict=True))) + "\n")


def _label_studio(path: Path, columns: Sequence[str], rows: Rows) -> None:
    """Tasks for a labeling set-up with <Text name="text"> and <Choices name="label">."""
    label = last_added("label", columns) if is_our_labeled_table(columns) else None
    predicted, confidence = (last_added(name, columns) for name in PREDICTED)

    def choice(name: Cell) -> list[dict[str, Any]]:
        value = {"choices": [name]}
        return [{"from_name": "label", "to_name": "text", "type": "choices", "value": value}]

    def tasks() -> Iterator[dict[str, Any]]:
        for row in rows:
            data: dict[Any, Cell] = dict(zip(columns, row, strict=True))
            guess = {"model_version": "semisup", "score": data.get(confidence)}
            yield {
                "data": data,
                "annotations": [{"result": choice(data[label])}] if data.get(label) else [],
                "predictions": (
                    [guess | {"result": choice(data[predicted])}] if data.get(predicted) else []
                ),
            }

    _write_array(path, tasks())


def _json_array(path: Path, columns: Sequence[str], rows: Rows) -> None:
    _write_array(path, (dict(zip(columns, row, strict=True)) for row in rows))


def _write_array(path: Path, objects: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write("[")
        for number, one in enumerate(objects):
            stream.write((",\n" if number else "\n") + _json(one))
        stream.write("\n]\n")


def _json(value: dict[str, Any]) -> str:
    line = json.dumps(value, ensure_ascii=False)
    # Some readers end a line at these.
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _parquet(path: Path, columns: Sequence[str], rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    confidence = last_added("confidence", columns)
    schema = pa.schema(
        (name, pa.float64() if name == confidence else pa.string()) for name in columns
    )
    rows = iter(rows)
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        while batch := list(islice(rows, 20_000)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


FORMATS = (
    Format("CSV", ".csv", _delimited(",")),
    Format("CSV, gzipped", ".csv.gz", _delimited(",", opener=gzip.open)),
    Format("TSV", ".tsv", _delimited("\t")),
    Format("Excel", ".xlsx", _excel),
    Format("JSON Lines", ".jsonl", _json_lines),
    Format("Parquet", ".parquet", _parquet),
    Format("Label Studio JSON", ".label-studio.json", _label_studio),
    Format("JSON", ".json", _json_array),
)

CSV_FOR_SPREADSHEETS = Format("CSV", ".csv", _delimited(",", "utf-8-sig"))
"""With the byte-order mark without which Excel garbles every accent."""
