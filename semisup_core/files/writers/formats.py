"""Writing results, a row at a time. A file is either whole or absent."""

import csv
import gzip
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import is_not
from pathlib import Path
from typing import Any, TypeAlias

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing
from semisup_core.files.cells import as_typed, escape_formula
from semisup_core.files.columns.headings import added_numbers
from semisup_core.files.tools.label_studio import tasks_of
from semisup_core.files.writers.spss import write_spss
from semisup_core.files.writers.workbook import write_workbook

Cell: TypeAlias = str | float | list[str] | None
Rows: TypeAlias = Iterable[Sequence[Cell]]
Objects: TypeAlias = Callable[[Sequence[str], Rows], Iterable[dict[str, Any]]]

CONFIDENCE_DIGITS = 6
GUARD = (
    "A cell that starts with =, +, - or @ gets an apostrophe before it, so that no spreadsheet "
    "runs it as a formula."
)


class ListHeading(str):
    """The heading of a column of lists, whose type Parquet needs before it has seen a row."""


class ClassHeading(str):
    """The heading of a column with one class for each row."""


class IndicatorHeading(str):
    """The heading of a column of 0 and 1."""


@dataclass(frozen=True)
class Format:
    """A kind of file. One that is `guarded` escapes formulas, and its `write` says how many."""

    title: str
    suffix: str
    write: Callable[[Path, Sequence[str], Rows], int | None]
    guarded: bool = False
    needs_text: bool = False
    """Whether the classified text must be the last column that `added_name` gave for "text"."""
    holds_lists: bool = False


def write_rows(path: Path, columns: Sequence[str], rows: Rows, kind: Format | None = None) -> int:
    """Write rows in the format that the path's ending names, unless one is given.

    The user's cells are strings. The `added_numbers` hold numbers. Returns the number of cells
    that were escaped as formulas.
    """
    kind = kind or format_of(path)
    if not kind.holds_lists and any(isinstance(column, ListHeading) for column in columns):
        rows = ([as_typed(c) if isinstance(c, list) else c for c in row] for row in rows)
    with replacing(path) as temporary:
        return kind.write(temporary, columns, rows) or 0


def format_of(path: Path) -> Format:
    for kind in sorted(FORMATS, key=lambda kind: -len(kind.suffix)):
        if path.name.lower().endswith(kind.suffix):
            return kind
    raise SemisupError(
        f"The name {path.name} doesn't say which format to write. End it with one of "
        f"{', '.join(kind.suffix for kind in FORMATS)}."
    )


def _delimited(
    title: str, suffix: str, separator: str = ",", encoding: str = "utf-8", guarded: bool = True
) -> Format:
    def write(path: Path, columns: Sequence[str], rows: Rows) -> int:
        opener: Callable[..., Any] = gzip.open if suffix.endswith(".gz") else open
        n_escaped = 0
        with opener(path, "wt", encoding=encoding, newline="") as stream:
            writer = csv.writer(stream, delimiter=separator)
            for row in chain([columns], rows):
                cells = [escape_formula(c) if guarded and isinstance(c, str) else c for c in row]
                n_escaped += sum(map(is_not, cells, row))
                writer.writerow(cells)
        return n_escaped

    return Format(title, suffix, write, guarded)


def _json_format(title: str, suffix: str, objects_of: Objects, is_array: bool = True) -> Format:
    def write(path: Path, columns: Sequence[str], rows: Rows) -> None:
        with path.open("w", encoding="utf-8", newline="") as stream:
            lines = map(_json, objects_of(columns, rows))
            items = (f"{',' * bool(at)}\n{line}" for at, line in enumerate(lines))
            whole = chain("[", items, ["\n]\n"]) if is_array else (f"{one}\n" for one in lines)
            stream.writelines(whole)

    return Format(title, suffix, write, needs_text=objects_of is tasks_of, holds_lists=True)


def _objects(columns: Sequence[str], rows: Rows) -> Iterable[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in rows)


def _json(value: dict[str, Any]) -> str:
    line = json.dumps(value, ensure_ascii=False)
    # Some readers end a line at these.
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _parquet(path: Path, columns: Sequence[str], rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    numbers = added_numbers(columns)
    types: dict[type, Any] = {ListHeading: pa.list_(pa.string()), IndicatorHeading: pa.int8()}
    schema = pa.schema(
        (str(name), pa.float64() if name in numbers else types.get(type(name), pa.string()))
        for name in columns
    )
    rows = iter(rows)
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        while batch := list(islice(rows, 20_000)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


PARQUET = Format("Parquet", ".parquet", _parquet, holds_lists=True)
EXCEL = Format("Excel", ".xlsx", write_workbook)
SPSS = Format("SPSS", ".sav", write_spss)
FORMATS = (
    _delimited("CSV", ".csv"),
    _delimited("CSV, raw", ".raw.csv", guarded=False),
    _delimited("CSV, gzipped", ".csv.gz"),
    _delimited("TSV", ".tsv", "\t"),
    EXCEL,
    SPSS,
    _json_format("JSON Lines", ".jsonl", _objects, is_array=False),
    PARQUET,
    _json_format("Label Studio JSON", ".label-studio.json", tasks_of),
    _json_format("JSON", ".json", _objects),
)

CSV_FOR_SPREADSHEETS = _delimited("CSV", ".csv", encoding="utf-8-sig")
"""With the byte-order mark without which Excel garbles every accent."""
