"""Checks on what Python callers hand in."""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace
from itertools import islice
from math import isnan
from numbers import Real

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.labels.names import class_key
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
            "Give one name, or create the project with multi_label=True."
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


def as_class_names(label: object) -> tuple[str, ...] | None:
    """Return a label as distinct class names: () if none applies, and None if it is missing."""
    if isinstance(label, str | bytes) or not isinstance(label, Collection):
        return (name,) if (name := as_class_name(label)) else None
    names: dict[str, str] = {}
    for one in sorted(label, key=str) if isinstance(label, Set) else label:
        is_nested = isinstance(one, Collection) and not isinstance(one, str | bytes)
        if is_nested or isinstance(label, Mapping) or not (name := as_class_name(one)):
            raise SemisupError(
                f"The label {label!r} is not a list of class names. Give the names that apply, "
                "[] if none does, or None for no label."
            )
        names.setdefault(class_key(name), name)
    return tuple(names.values())


def table_of(
    name: str,
    texts: Iterable[str],
    labels: Iterable[object] | None = None,
    multi_label: bool = False,
) -> Table:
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
    layout = Layout(text_columns=("text",), multi_label=multi_label)
    if labels is None:
        rows = [Row(text, None, None, {"text": text}) for text in strings]
        return Table(name, ("text",), rows, layout=layout)
    answers = list(labels)
    if isinstance(labels, str) or len(answers) != len(strings):
        given = "one string" if isinstance(labels, str) else f"{len(answers)} labels"
        raise SemisupError(f"Got {len(strings)} texts but {given}. Pass one label for each text.")
    rows = list(map(_multi_label_row if multi_label else _row, strings, answers))
    layout = replace(layout, label_column="label", label_columns=("label",))
    return Table(name, ("text", "label"), rows, layout=layout)


def _row(text: str, label: object) -> Row:
    name = as_class_name(label)
    return Row(text, name, None, {"text": text, "label": name or ""})


def _multi_label_row(text: str, label: object) -> Row:
    names = as_class_names(label)
    cell = "" if names is None else as_typed(list(names))
    return Row(text, None, None, {"text": text, "label": cell}, labels=names)


def check_target(share: object) -> None:
    if isinstance(share, bool) or not (isinstance(share, Real) and 0 < float(share) <= 1):
        raise SemisupError(f"The target {share!r} is no share. Give one such as 0.95.")
