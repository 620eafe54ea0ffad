"""Cell values as text, and the escapes that keep them text in a spreadsheet."""

import datetime
import json
import math
import re
from typing import Any

NUMERIC = re.compile(r"[-+(]?\d[\d\s.,:/TZ%+)-]*")
"""A number, date or time, however it is spelled."""

EXCEL_ERRORS = {"#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}
LIKE_MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N"}

FIXED_DECIMALS = re.compile(r"0\.(0+);-0\.\1")
"""The number format under which our workbooks keep a closing zero, as in 1.50."""

LABEL_SEPARATOR = "|"
NONE_APPLIES = "(none)"
"""In a cell of several classes, the answer that there are none. An empty cell is no answer."""

_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_SURROGATE = re.compile("[\ud800-\udfff]")
# What XML can't hold, a carriage return (which it would lose), and the look-alikes of an escape.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XML_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def as_typed(value: Any) -> str:
    """A value as its author would have typed it: 1 rather than 1.0, and nothing for a gap."""
    match value:
        case str():
            # Half an emoji, as left by a program that cut a text short, can't be stored.
            return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
        case None | float() if value is None or math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bool() | list() | dict():
            return as_typed(json.dumps(value, ensure_ascii=False, default=as_typed))
        case bytes():
            return value.decode(errors="replace")
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
        case _:
            return str(value)


def as_serial(value: Any) -> int:
    """Return a value as a serial number, or 0 if it is none."""
    return int(typed) if (typed := as_typed(value)[:20]).isdecimal() else 0


def escape_formula(cell: str) -> str:
    """Put an apostrophe before a CSV cell that a spreadsheet would take for a formula."""
    return "'" + cell if _looks_like_formula(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell[1:]) else cell


def _looks_like_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def escape_for_workbook(cell: str) -> str:
    """Spell control characters as Excel does. openpyxl's own pair of escapes doesn't round-trip."""
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)


def unescape_from_workbook(cell: str) -> str:
    return _XML_ESCAPE.sub(lambda found: chr(int(found[1], 16)), cell)
