"""Writing an SPSS file, with classes as labeled numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.writers.workbook import holds_values, typed

NAME_BYTES, LABEL_BYTES, VALUE_LABEL_BYTES, CELL_BYTES = 64, 255, 120, 32_767
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


class VariableHeading(str):
    """A heading with the variable's label, and the code that stands for each of its values."""

    label: str
    codes: Mapping[str, float | str]

    def __new__(cls, heading: str, label: str, codes: Mapping[str, float | str]) -> Self:
        self = super().__new__(cls, heading)
        self.label, self.codes = label, codes
        return self


def write_spss(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    import pandas as pd
    import pyreadstat

    table: dict[str, Any] = {}
    labels, value_labels, formats = {}, {}, {}
    for heading, *cells in zip(columns, *rows, strict=True):
        name = _free_name(heading, table)
        label, codes = getattr(heading, "label", ""), getattr(heading, "codes", {})
        labels[name] = _cut(label or (heading if name != heading else ""), LABEL_BYTES) or None
        table[name] = values = (coded := _coded(cells, codes)) or _values(heading, cells)
        if coded:
            value_labels[name] = {code: label for label, code in codes.items()}
        if all(value is None or isinstance(value, int | float) for value in values):
            table[name] = numbers = pd.Series(values, dtype=float)
            formats[name] = "F12.0" if (numbers.dropna() % 1 == 0).all() else "F12.3"
    try:
        pyreadstat.write_sav(
            pd.DataFrame(table),
            path,
            column_labels=labels,
            variable_value_labels=value_labels,
            variable_format=formats,
            row_compress=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise SemisupError(f"SPSS can't hold this table ({error}). Choose CSV instead.") from error


def is_named_after(name: str, heading: str) -> bool:
    """Return whether a variable's name only stands in for a heading that SPSS doesn't allow."""
    return not _is_name(heading) and bool(re.fullmatch(rf"{_stem(heading)}(_\d+)?", name))


def _is_name(heading: str) -> bool:
    is_spelled = re.fullmatch(r"[^\W\d_][\w.@#$]*(?<!\.)", heading)
    return bool(is_spelled) and _fits(heading, NAME_BYTES) and heading.lower() not in _RESERVED


def _stem(heading: str) -> str:
    words = _cut("_".join(re.findall(r"[^\W_]+", heading)), NAME_BYTES - 8)
    return words if _is_name(words) else f"v_{words}"


def _free_name(heading: str, taken: Iterable[str]) -> str:
    keys, name, number = {*map(str.casefold, taken)}, str(heading), 1
    name = name if _is_name(name) else _stem(heading)
    while name.casefold() in keys:
        name = f"{_stem(heading)}_{(number := number + 1)}"
    return name


def _coded(cells: list[Any], codes: Mapping[str, float | str]) -> list[Any]:
    """Return each cell's code, or nothing if the codes would lose something."""
    if not codes or not all(_fits(label, VALUE_LABEL_BYTES) for label in codes):
        return []
    if any(isinstance(code, str) for code in codes.values()):
        return [codes.get(cell, cell or "") for cell in cells]
    rest = {cell: (typed(cell) or [cell])[0] for cell in {*cells} - {"", None, *codes}}
    are_numbers = all(isinstance(value, float) for value in rest.values())
    return [codes.get(cell, rest.get(cell)) for cell in cells] if are_numbers else []


def _values(heading: str, cells: list[Any]) -> list[Any]:
    """Return a column as numbers or moments if all of it is, and otherwise as text."""
    if not any(isinstance(cell, str) for cell in cells):
        return cells
    filled = [cell for cell in {*cells} if cell]
    if filled and holds_values(filled):
        values = {cell: (typed(cell) or [cell])[0] for cell in filled}
        if all(isinstance(value, datetime) and " " not in cell for cell, value in values.items()):
            values = {cell: date.fromisoformat(cell) for cell in filled}
        if len(kinds := {*map(type, values.values())}) == 1 and kinds.isdisjoint({str, bool}):
            return [*map(values.get, cells)]
    if not all(_fits(cell, CELL_BYTES) for cell in filled):
        raise SemisupError(
            f'SPSS holds at most {CELL_BYTES:,} bytes in a cell, and "{heading}" has more. '
            "Choose CSV instead."
        )
    return [as_typed(cell).replace("\0", " ") for cell in cells]  # A NUL would end the text.


def _fits(text: str, n_bytes: int) -> bool:
    return len(text.encode()) <= n_bytes


def _cut(text: str, n_bytes: int) -> str:
    return text.encode()[:n_bytes].decode(errors="ignore")
