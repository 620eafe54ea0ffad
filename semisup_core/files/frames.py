"""DataFrames, in and out. One that comes in is read as a file with the same rows would be."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Table, Upload
from semisup_core.wording import listed


def read_frame(frame: pd.DataFrame, name: str, options: ReadOptions) -> Table:
    """Read a DataFrame. An index that has a name is one more column."""
    named = [level for level in frame.index.names if level is not None and level not in frame]
    frame = frame.reset_index(named) if named else frame
    columns = pd.Index([as_typed(column) for column in frame.columns])
    if columns.has_duplicates:
        repeated = listed(columns[columns.duplicated()])
        raise SemisupError(f"The DataFrame has two columns called {repeated}. Rename one.")
    lines = (
        json.dumps(dict(zip(columns, map(_plain, row), strict=True)), default=as_typed)
        for row in frame.itertuples(index=False, name=None)
    )
    table = read_table(Upload(name, "\n".join(lines).encode()), replace(options, encoding="utf-8"))
    return replace(table, layout=replace(table.layout, format="DataFrame", encoding=None))


def frame_of(columns: Sequence[str], rows: Mapping[int, Sequence[Any]], n_own: int) -> pd.DataFrame:
    """Return a table whose first `n_own` columns are numbers again, wherever that loses nothing."""
    cells_by_row = [[None if cell == "" else cell for cell in row] for row in rows.values()]
    frame = pd.DataFrame(cells_by_row, [*rows], [*map(str, columns)])
    for column in frame.columns[:n_own]:
        filled = frame[column].dropna()
        numbers = pd.to_numeric(filled, errors="coerce")
        if len(filled) and numbers.notna().all() and (numbers.map(as_typed) == filled).all():
            frame[column] = numbers if len(filled) == len(frame) else numbers.convert_dtypes()
    return frame


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return [*map(_plain, value)]
    if isinstance(value, set | frozenset):
        return sorted(map(as_typed, value))
    if isinstance(value, dict):
        return as_typed(value)
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value
