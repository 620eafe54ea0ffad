"""Checks on what Python callers hand in."""

from collections.abc import Collection, Iterable
from itertools import islice
from math import isnan
from numbers import Real

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.sources import too_long
from semisup_core.files.table import Layout, Row, Table


def as_texts(texts: Iterable[str], most: int | None = None) -> list[str]:
    """Return the texts as a list of strings, or only the first `most` of them."""
    if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
        raise SemisupError(
            f"Expected a list or column of texts, but got one {type(texts).__name__}. "
            "Pass [text] or table['text']."
        )
    strings = list(islice(texts, most))
    for position, text in enumerate(strings):
        if not isinstance(text, str):
            raise SemisupError(
                f"Text {position} is {text!r}, not a string. Drop it or replace it with a string."
            )
    return strings


def as_class_name(label: object) -> str | None:
    """A label as a class name, or None for a missing one. A column's 1.0 is the class "1"."""
    if isinstance(label, Collection) and not isinstance(label, str | bytes):
        raise SemisupError(
            f"The label {label!r} is a {type(label).__name__}, but a text has one class. "
            "Give one name."
        )
    if isinstance(label, Real) and not isinstance(label, int):
        number = float(label)
        if isnan(number):
            return None
        label = int(number) if number.is_integer() else label
    # pandas' NA is known by name, so that loading a model need not import pandas.
    if label is None or type(label).__name__ == "NAType":
        return None
    return str(label).strip() or None


def table_of(name: str, texts: Iterable[str], labels: Iterable[object] | None = None) -> Table:
    """Texts and their labels, as if they had been read from a file."""
    strings = as_texts(texts, most=limits.MAX_DOCUMENTS + 1)
    if len(strings) > limits.MAX_DOCUMENTS:
        raise SemisupError(
            f"A project can hold at most {limits.MAX_DOCUMENTS:,} documents, and these texts are "
            "more. Add a random part of them, and classify the rest with the trained model."
        )
    for position, text in enumerate(strings):
        if len(text) > limits.MAX_TEXT_CHARACTERS:
            raise too_long(f"Text {position}")
    if labels is None:
        rows = [Row(text, None, None, {"text": text}) for text in strings]
        return Table(name, ("text",), rows, layout=Layout(text_columns=("text",)))
    names = [as_class_name(label) for label in labels]
    if isinstance(labels, str) or len(names) != len(strings):
        given = "one string" if isinstance(labels, str) else f"{len(names)} labels"
        raise SemisupError(f"Got {len(strings)} texts but {given}. Pass one label for each text.")
    rows = [
        Row(text, label, None, {"text": text, "label": label or ""})
        for text, label in zip(strings, names, strict=True)
    ]
    layout = Layout(text_columns=("text",), label_column="label")
    return Table(name, ("text", "label"), rows, layout=layout)
