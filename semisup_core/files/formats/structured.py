"""JSON, JSON Lines and Parquet."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.columns import headings
from semisup_core.files.formats.grid import check_width, read_grid
from semisup_core.files.sources import File, TextFile, check_rows, check_unpacked_size, damaged
from semisup_core.files.table import Findings, Layout, ReadOptions, Records
from semisup_core.files.tools import label_studio

LINES_SUFFIXES = {".jsonl", ".ndjson"}
SUFFIXES = {".json", *LINES_SUFFIXES}


def read_json(text: TextFile, sample: str, options: ReadOptions, findings: Findings) -> Records:
    name = text.file.name
    if _is_json_lines(sample, text.file.suffix):

        def items() -> Iterator[Any]:
            for number, line in enumerate(text.lines(), 1):
                if line := line.lstrip("\ufeff").strip():
                    yield _parse(name, line, number)

        if findings.bounded:
            check_rows(name, sum(not line.isspace() for line in text.lines()))
        return _records(name, items, Layout("JSON Lines", encoding=text.encoding))

    check_unpacked_size(name, text.file.unpacked_size())
    found = _find_items(name, _parse(name, text.read(), 1), findings)
    layout = Layout("JSON", encoding=text.encoding)
    if found and all(isinstance(item, list) for item in found):
        lines = ((number, list(map(as_typed, row))) for number, row in enumerate(found, 1))
        return read_grid(name, lines, layout, options, findings)
    if findings.bounded:
        check_rows(name, len(found))
    return _records(name, lambda: found, layout)


def _is_json_lines(sample: str, suffix: str) -> bool:
    """Go by the content first: both kinds are often saved under the other's name."""
    first, _, rest = sample.strip().replace("\r", "\n").partition("\n")
    if first in ("[", "{") or first.startswith("[{"):
        return False
    return suffix in LINES_SUFFIXES or (first.rstrip().endswith("}") and rest.lstrip()[:1] == "{")


def _parse(name: str, text: str, first_line: int) -> Any:
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise SemisupError(
            f"{name} is not valid JSON at line {first_line + error.lineno - 1:,}, column "
            f"{error.colno:,} ({error.msg.removesuffix(' at')}). Mend it there, or export it again."
        ) from error
    except RecursionError as error:
        raise _too_deep(name) from error
    except ValueError as error:
        raise SemisupError(f"{name} has a number of thousands of digits. Quote it.") from error
    if text.count("{") + text.count("[") > limits.MAX_JSON_DEPTH:
        _check_depth(name, value)
    return value


def _check_depth(name: str, value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.MAX_JSON_DEPTH):
        members = (one.values() if isinstance(one, dict) else one for one in level)
        level = [child for child in chain.from_iterable(members) if isinstance(child, dict | list)]
    if level:
        raise _too_deep(name)


def _too_deep(name: str) -> SemisupError:
    return SemisupError(
        f"{name} is nested past the limit of {limits.MAX_JSON_DEPTH} levels. Export it as a flat "
        "list of rows."
    )


def _find_items(name: str, document: Any, findings: Findings) -> list[Any]:
    """The rows of a JSON document, in any of the shapes that pandas and web services give it."""
    match document:
        case list():
            return document
        case {"columns": list(columns), "data": list(rows)} if _all(rows, list):
            return [dict(zip(map(as_typed, columns), row, strict=False)) for row in rows]
        case dict() if label_studio.is_task(document) or _holds_text(document):
            return [document]
        case dict() if tables := [key for key, value in document.items() if _all(value, dict)]:
            key = max(tables, key=lambda key: len(document[key]))
            findings.note(f'Read the rows under "{key}", and nothing beside them.')
            return list(document[key])
        case dict() if _all(list(document.values()), list):
            return _from_lists(document, findings)
        case dict() if _all(list(document.values()), dict):
            if any(map(headings.names_text, document)):
                keys = dict.fromkeys(key for column in document.values() for key in column)
                return [{column: document[column].get(key) for column in document} for key in keys]
            if len(document) == 1:
                return _find_items(name, next(iter(document.values())), findings)
            return [{"id": key} | row for key, row in document.items()]
    raise SemisupError(
        f'{name} holds no list of rows. Give it the shape [{{"text": "…", "label": "…"}}, …].'
    )


def _from_lists(lists: dict[str, list[Any]], findings: Findings) -> list[Any]:
    """A list for each column, or a list of texts for each class."""
    headed = {*map(str.lower, lists)} & {*headings.TEXT, "label", "labels"}
    if len(lists) == 1 or (headed and len(set(map(len, lists.values()))) == 1):
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    findings.note("Took each key as the class of the texts listed under it.")
    return [{"text": text, "label": key} for key, texts in lists.items() for text in texts]


def _holds_text(document: dict[str, Any]) -> bool:
    named = any(headings.names_text(key) and isinstance(document[key], str) for key in document)
    return named and not any(_all(value, dict) for value in document.values())


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _records(name: str, items: Callable[[], Iterable[Any]], layout: Layout) -> Records:
    """Go through the items more than once, since a column may first appear in the very last."""
    columns: dict[str, None] = {}
    has_tasks = False
    for item in items():
        if label_studio.is_task(item):
            has_tasks, item = True, label_studio.entry_of(item)
        columns |= dict.fromkeys(_flat(item))
        check_width(name, len(columns))
    if not has_tasks:
        return Records(tuple(columns), map(_flat, items()), layout, verbatim=True)
    questions = label_studio.questions_in(items())
    entries = (
        _flat(label_studio.entry_of(item, questions) if label_studio.is_task(item) else item)
        for item in items()
    )
    records = Records(tuple(columns), entries, layout, verbatim=True, questions=questions)
    return records.by_tool("Label Studio", label_studio.exported_label(records.columns, questions))


def _flat(item: Any, prefix: str = "") -> dict[str, Any]:
    """An object's values under dotted names. Anything else is a text by itself."""
    if not isinstance(item, dict):
        return {} if item is None else {"text": item}
    flat = {}
    for key, value in item.items():
        if isinstance(value, dict) and "choices" not in value:
            flat.update(_flat(value, f"{prefix}{key}."))
        else:
            flat[as_typed(prefix + key)] = value
    return flat


def read_parquet(file: File, findings: Findings, opened: ExitStack) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def flattened(table: Any) -> Any:
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        return table

    def entries() -> Iterator[dict[str, Any]]:
        try:
            for batch in parquet.iter_batches(batch_size=1000, use_threads=False):
                yield from flattened(pa.Table.from_batches([batch])).to_pylist()
        except (pa.ArrowException, OSError, ValueError) as error:
            raise damaged(file.name) from error

    try:
        stream = opened.enter_context(file.open())
        parquet = pq.ParquetFile(stream, buffer_size=limits.MEGABYTE, pre_buffer=False)
        columns = tuple(flattened(parquet.schema_arrow.empty_table()).column_names)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged(file.name) from error
    check_width(file.name, len(columns))
    if findings.bounded:
        check_rows(file.name, parquet.metadata.num_rows)
    return Records(columns, entries(), Layout("Parquet"), verbatim=True)
