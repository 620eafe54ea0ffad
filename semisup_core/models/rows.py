"""What a model is handed: texts, a DataFrame or a list of dicts."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from semisup_core.documents import Document, Inputs, as_row, spelled
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.columns.feature_cells import document_of, fits, has_decimal_commas
from semisup_core.files.columns.feature_columns import places_of
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Findings
from semisup_core.inputs import as_texts
from semisup_core.space.space import Space
from semisup_core.wording import listed


def learned_inputs(inputs: Inputs, space: Space, documents: Iterable[Document]) -> Inputs:
    """Return the inputs with what each column held, against which new rows are checked."""
    if not space.columns:
        return inputs
    widths = dict(zip(space.columns.numbers.names, space.columns.numbers.widths, strict=True))
    gaps = {
        spelled(cell)
        for document in documents
        for name, cell in as_row(document).cells.items()
        if name in widths and not fits(cell, widths[name])
    }
    return inputs._replace(
        widths=tuple(widths.get(name, 0) for name in inputs.columns), gaps=tuple(sorted(gaps))
    )


def documents_in(
    given: Any, inputs: Inputs, text_columns: Sequence[tuple[str, ...]]
) -> list[Document]:
    """Return each row as the document that the project would have made of it."""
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
        return [*as_texts(rows)]
    read = [_read(row, inputs, text_columns) for row in rows]
    # Only cells that came as text are read as text.
    written = (cell for _, cells, _ in read for cell in cells if isinstance(cell, str))
    commas = has_decimal_commas([written], None, Findings())
    return [document_of(*row, inputs, commas) for row in read]


def _read(
    row: Mapping[str, Any], inputs: Inputs, text_columns: Sequence[tuple[str, ...]]
) -> tuple[str, list[str | float], str]:
    """Return a row's text, the cells of its features, and its sequence."""
    if not all(map(row.__contains__, inputs.names)):
        places = places_of("A row", inputs, [*map(str, row)])
        row = {**row, **{name: row[place] for name, place in places.items()}}
    given = map(row.__getitem__, inputs.columns)
    cells = [cell if isinstance(cell, float) else _cell(cell) for cell in given]
    letters = _typed(row[inputs.sequence]) if inputs.sequence else ""
    if not inputs.has_text:
        return "", cells, letters
    by_key = {class_key(str(column)): column for column in row}
    for columns in chain(text_columns, [("text",)]):
        if all(class_key(column) in by_key for column in columns):
            pieces = (_typed(row[by_key[class_key(column)]]).strip() for column in columns)
            return "\n".join(filter(None, pieces)), cells, letters
    wanted = listed(next(iter(text_columns), ["text"]))
    raise SemisupError(f"A row lacks the text, which the model takes from the column {wanted}.")


def _cell(value: Any) -> str | float:
    """Return a whole number as a number, and anything else as it would be typed."""
    return float(value) if type(value) is int and abs(value) < 2**63 else _typed(value)


def _typed(value: Any) -> str:
    # pandas' gaps are known by name, so that loading a model need not import pandas.
    if type(value).__name__ in ("NAType", "NaTType"):
        return ""
    value = value.tolist() if hasattr(value, "tolist") else value
    return as_typed(list(value) if isinstance(value, tuple) else value)
