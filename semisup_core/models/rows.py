"""What a model is handed: texts, a DataFrame or a list of dicts."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from semisup_core.documents import Inputs, as_text, spelled, split
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.feature_cells import document_of, fits, has_decimal_commas
from semisup_core.files.feature_columns import places_of
from semisup_core.files.labels import class_key
from semisup_core.files.table import Findings
from semisup_core.inputs import as_texts
from semisup_core.space.space import Space
from semisup_core.wording import listed


def learned_inputs(inputs: Inputs, space: Space, documents: Iterable[str]) -> Inputs:
    """Return the inputs with what each column held, against which new rows are checked."""
    if not space.columns:
        return inputs
    widths = dict(zip(space.columns.numbers.names, space.columns.numbers.widths, strict=True))
    gaps = {
        spelled(cell)
        for document in documents
        for name, cell in split(document).cells.items()
        if name in widths and not fits(cell, widths[name])
    }
    return inputs._replace(
        widths=tuple(widths.get(name, 0) for name in inputs.columns), gaps=tuple(sorted(gaps))
    )


def documents_in(given: Any, inputs: Inputs, text_columns: Sequence[tuple[str, ...]]) -> list[str]:
    """Return each row as the string that the project would have made of it."""
    if hasattr(given, "columns"):
        names = [as_typed(column) for column in given.columns]
        cells = given.itertuples(index=False, name=None)
        rows: list[Any] = [dict(zip(names, row, strict=True)) for row in cells]
    else:
        is_one = isinstance(given, str | bytes | Mapping)
        rows = [given] if isinstance(given, Mapping) else as_texts(given) if is_one else list(given)
    if not all(isinstance(row, Mapping) for row in rows):
        if inputs.names:
            raise SemisupError(
                f"This model reads {inputs.in_words}. Give it rows: a DataFrame, or dicts."
            )
        return [*map(as_text, as_texts(rows))]
    read = [_read(row, inputs, text_columns) for row in rows]
    numbers = (cells[name] for _, cells in read for name in inputs.columns)
    commas = has_decimal_commas([numbers], None, Findings())
    return [document_of(text, cells, inputs, commas) for text, cells in read]


def _read(
    row: Mapping[str, Any], inputs: Inputs, text_columns: Sequence[tuple[str, ...]]
) -> tuple[str, dict[str, str]]:
    is_exact = all(name in row for name in inputs.names)
    places = {} if is_exact else places_of("A row", inputs, [*map(str, row)])
    cells = {name: _typed(row[places.get(name, name)]) for name in inputs.names}
    if not inputs.has_text:
        return "", cells
    by_key = {class_key(str(column)): column for column in row}
    for columns in chain(text_columns, [("text",)]):
        if all(class_key(column) in by_key for column in columns):
            pieces = (_typed(row[by_key[class_key(column)]]).strip() for column in columns)
            return "\n".join(filter(None, pieces)), cells
    wanted = listed(next(iter(text_columns), ["text"]))
    raise SemisupError(f"A row lacks the text, which the model takes from the column {wanted}.")


def _typed(value: Any) -> str:
    # pandas' gaps are known by name, so that loading a model need not import pandas.
    if type(value).__name__ in ("NAType", "NaTType"):
        return ""
    value = value.tolist() if hasattr(value, "tolist") else value
    return as_typed(list(value) if isinstance(value, tuple) else value)
