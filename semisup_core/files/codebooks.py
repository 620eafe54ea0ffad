"""Codebooks as files: a table with a row for each class and parent, or REFI-QDA's `.qdc`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5
from xml.etree import ElementTree as ET

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing
from semisup_core.files.cells import unescape_formula
from semisup_core.files.columns.headings import words_of
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.files.reading import stream_table
from semisup_core.files.sources import Source, files_in, naming_failures
from semisup_core.files.table import Findings, ReadOptions
from semisup_core.files.writers.formats import CSV_FOR_SPREADSHEETS, write_rows
from semisup_core.limits import MAX_CLASSES, MAX_LEVELS
from semisup_core.wording import listed

QDC, NAMESPACE = ".qdc", "urn:QDA-XML:codebook:1.0"
NUMERIC_CODE = re.compile(r"-?[0-9]+(\.[0-9]+)*")


@dataclass(frozen=True)
class Entry:
    """A class or a parent, by name. What is None is left as the project has it."""

    name: str
    parent: str | None = None
    code: str | None = None
    keywords: str | None = None
    definition: str | None = None
    leave_out: str | None = None
    examples: str | None = None
    """One on each line."""


COLUMNS = [part.name for part in fields(Entry)]


@dataclass(frozen=True)
class Codebook:
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)


_PATH = (
    *("level 1", "net", "group", "family", "theme", "category", "topic", "parent", "parent code"),
    *("level 2", "subtheme", "sub theme", "subcategory", "sub category", "level 3"),
    *("class", "code", "subcode", "code name", "code label", "label", "name"),
)
"""The headings of the columns that name a class and its parents, the broadest first."""
_HEADINGS = {
    "code": ("code", "code number", "number", "value", "id"),
    "keywords": ("keywords", "key words"),
    "definition": ("definition", "description", "memo", "inclusion criteria", "when to use"),
    "leave_out": ("leave out", "exclude", "exclusions", "exclusion criteria", "when not to use"),
    "examples": ("examples", "example"),
}
_SECTIONS = {
    "Leave out": "leave_out",
    "Examples": "examples",
    "Keywords": "keywords",
    "Code": "code",
}
"""What follows the definition in a `.qdc` description, which is the one field that it has."""
_SECTION = re.compile(rf"(?:^|\n\n)({'|'.join(_SECTIONS)}):\s")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_Node = tuple[tuple[str, ...], dict[str, Any]]
"""An entry's path of names, and its other fields."""


def read_codebook(source: Source) -> Codebook:
    findings = Findings(bounded=True)
    is_qdc = source.name.lower().endswith(QDC)
    nodes = [*(_qdc_nodes(source) if is_qdc else _table_nodes(source, findings))]
    if not nodes:
        raise SemisupError(f"{source.name} names no class. Check that it is the right file.")
    if repeated := [path[-1] for path, n in Counter(path for path, _ in nodes).items() if n > 1]:
        raise SemisupError(f"{source.name} has {listed(repeated)} twice. Rename or delete one.")
    return Codebook(_entries(nodes), findings.sentences())


def write_codebook(path: Path, entries: Sequence[Entry]) -> None:
    """Write entries, each after its parent, in the format that the path's ending names."""
    if not entries:
        raise SemisupError("There are no classes yet, so there is no codebook to write.")
    if path.suffix.lower() != QDC:
        rows = ([getattr(entry, column) or "" for column in COLUMNS] for entry in entries)
        write_rows(path, COLUMNS, rows, CSV_FOR_SPREADSHEETS if path.suffix == ".csv" else None)
        return
    root = ET.Element("CodeBook", xmlns=NAMESPACE, origin="Semisup")
    elements = {"": ET.SubElement(root, "Codes")}
    for entry in entries:
        guid, name = str(uuid5(NAMESPACE_URL, entry.name)), _NOT_XML.sub("", entry.name)
        code = ET.SubElement(elements[entry.parent or ""], "Code", guid=guid, name=name)
        code.set("isCodable", "true")
        parts = {f"{title}: ": getattr(entry, part) for title, part in _SECTIONS.items()}
        sections = [
            title + words for title, words in ({"": entry.definition} | parts).items() if words
        ]
        if sections:
            ET.SubElement(code, "Description").text = _NOT_XML.sub("", "\n\n".join(sections))
        elements[entry.name] = code
    ET.indent(root)
    with replacing(path) as temporary:
        ET.ElementTree(root).write(temporary, "utf-8", xml_declaration=True)


def _entries(nodes: list[_Node]) -> list[Entry]:
    """Return the entries. A name that two parents share becomes a path, such as "Cards/Other"."""
    prefixes = (path[:end] for path, _ in nodes for end in range(1, len(path) + 1))
    parts = {prefix: dict[str, Any]() for prefix in prefixes} | dict(nodes)
    # Where a row names only its own parent, that parent's row has the rest of the path.
    placed = {class_key(path[-1]) for path in parts if len(path) > 1}
    given = {path for path, _ in nodes}
    paths = [p for p in parts if len(p) > 1 or p in given or class_key(p[0]) not in placed]
    uses = Counter(class_key(path[-1]) for path in paths)

    def name(path: tuple[str, ...]) -> str:
        return "/".join(path) if path and uses[class_key(path[-1])] > 1 else "".join(path[-1:])

    return [Entry(name(path), name(path[:-1]) or None, **parts[path]) for path in paths]


def _table_nodes(source: Source, findings: Findings) -> Iterator[_Node]:
    options = ReadOptions(("1",), label_column="", id_column="", feature_columns=(), header=True)
    with stream_table([source], options, findings) as parts:
        rows = [row.cells for part in parts for row in part.rows]
    if len(rows) > 2 * MAX_CLASSES:
        raise SemisupError(f"{source.name} has {len(rows):,} rows, too many for a codebook.")
    if not rows:
        return
    columns = {" ".join(words_of(column)): column for column in rows[0]}
    codes = (row.get(columns.get("code", ""), "").strip() for row in rows)
    is_numeric = all(map(NUMERIC_CODE.fullmatch, filter(None, codes)))
    names = [columns.pop(h) for h in _PATH if h in columns and not (h == "code" and is_numeric)]
    if not names:
        raise SemisupError(
            f'{source.name} needs a column headed "name", and has {listed(rows[0])}. '
            f"The others may be {listed(COLUMNS[1:])}."
        )
    others = {
        part: columns.pop(found[0])
        for part, headings in _HEADINGS.items()
        if (found := [heading for heading in headings if heading in columns])
    }
    columns.pop("labeled", None)
    if columns:
        findings.note(f"Left out the columns {listed(columns.values())}.")
    for row in rows:
        cells = {
            column: unescape_formula(cell).strip().replace("\r\n", "\n")
            for column, cell in row.items()
        }
        if path := tuple(plain_number(cells[column]) for column in names if cells.get(column)):
            yield path, {part: cells.get(column) or None for part, column in others.items()}


def _qdc_nodes(source: Source) -> Iterator[_Node]:
    def below(element: ET.Element, above: tuple[str, ...]) -> Iterator[_Node]:
        for code in element.iterfind("{*}Code"):
            if len(path := (*above, code.get("name", "").strip())) > MAX_LEVELS:
                raise SemisupError(
                    f"{listed([' > '.join(path)])} is over {MAX_LEVELS} levels deep. Move it up."
                )
            definition, *rest = _SECTION.split(code.findtext("{*}Description", "").strip())
            sections = zip(map(_SECTIONS.__getitem__, rest[::2]), rest[1::2], strict=True)
            yield path, {"definition": definition or None, **dict(sections)}
            yield from below(code, path)

    with naming_failures(source.name), ExitStack() as opened:
        for file in files_in(source, opened):
            try:
                root = ET.parse(opened.enter_context(file.open())).getroot()
            except (ET.ParseError, LookupError, ValueError) as error:
                raise SemisupError(f"{file.name} is no REFI-QDA codebook ({error}).") from error
            for codes in root.iterfind(".//{*}Codes"):
                yield from below(codes, ())
