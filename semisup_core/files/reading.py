"""The one reader behind the app and every command."""

import csv
import gzip
import io
from collections.abc import Sequence
from pathlib import Path

from semisup_core.files.table import Layout, ReadOptions, Row, Table, Upload

Source = Path | Upload


def read_table(source: Source | Sequence[Source], options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    """Read a file, or several, into one table."""
    sources = [source] if isinstance(source, Path | Upload) else source
    rows: list[Row] = []
    for one in sources:
        data = one.read_bytes() if isinstance(one, Path) else one.data
        text = (gzip.decompress(data) if one.name.endswith(".gz") else data).decode("utf-8-sig")
        if one.name.endswith(".txt"):
            records = [{"text": line} for line in text.splitlines() if line.strip()]
        else:
            csv.field_size_limit(10_000_000)
            records = list(csv.DictReader(io.StringIO(text, newline="")))
        label = "label" if options.label_column is None else options.label_column
        rows += [Row(r["text"], r.get(label) or None, r.get("id"), r) for r in records]
    columns = tuple(rows[0].cells) if rows else ()
    return Table(sources[0].name, columns, rows, layout=Layout("CSV", ("text",), "label"))
