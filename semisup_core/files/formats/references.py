"""Reference lists: RIS, PubMed, Web of Science, BibTeX, EndNote and RefWorks.

A title and its abstract make a text.
"""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import rispy

from semisup_core.errors import SemisupError
from semisup_core.files.formats.grid import check_width
from semisup_core.files.sources import TextFile, check_unpacked_size
from semisup_core.files.table import Entry, Findings, Layout, Records

BIBTEX_ENTRY = r"(?i:(string|preamble)\s*\{|\w+\s*\{[^,\n]*,\s*[\w-]+\s*=)"
_ENDNOTE = {"%T": "title", "%X": "abstract", "%A": "authors", "%D": "year", "%J": "journal"}
_ENDNOTE |= {"%V": "volume", "%N": "issue", "%P": "pages", "%R": "doi", "%K": "keywords"}
_ENDNOTE |= {"%U": "url", "%Z": "notes", "%@": "issn", "%G": "language", "%0": "type"}
_ENDNOTE |= {"%B": "secondary_title", "%M": "accession_number", "%I": "publisher"}
_REFWORKS = {"T1": "title", "AB": "abstract", "A1": "authors", "YR": "year", "JF": "journal"}
_REFWORKS |= {"VO": "volume", "IS": "issue", "SP": "pages", "DO": "doi", "K1": "keywords"}
_REFWORKS |= {"UL": "url", "NO": "notes", "SN": "issn", "LA": "language", "RT": "type"}

TEXT_COLUMNS = ("title", "abstract")
AS_IT_CAME = "semisup_ris"
"""The cell with an RIS record's own lines. It is in no column."""
_TAG = re.compile(r"([A-Z][A-Z\s0-9]{3})[-–—](\s|$)")
_DECISION = re.compile(r"ASReview_(relevant|irrelevant)\b")
_PUBMED = {"PMID": "pubmed_id", "AU": "authors", "FAU": "author_full_name", "AD": "author_address"}
_PUBMED |= {"JT": "journal_name", "DP": "date", "LA": "language", "PT": "publication_type"}
_PUBMED |= {"MH": "mesh_terms", "OT": "keywords"}


def endnote(text: TextFile) -> Iterator[Entry]:
    return _tagged(text, "%0", r"%\S", _ENDNOTE)


def refworks(text: TextFile) -> Iterator[Entry]:
    return _tagged(text, "RT", "[A-Z][A-Z0-9]", _REFWORKS)


def _tagged(text: TextFile, opening: str, tag: str, names: Mapping[str, str]) -> Iterator[Entry]:
    entry: Entry = {}
    name = ""
    for line in filter(None, (line.strip("\ufeff").strip() for line in text.lines())):
        if found := re.fullmatch(rf"({tag})(?:\s+(.*))?", line):
            if found[1] == opening and entry:
                yield entry
                entry = {}
            name = names.get(found[1], found[1])
            entry[name] = "; ".join(filter(None, [entry.get(name), found[2]]))
        elif name:
            entry[name] += f"; {line}" if name == "keywords" else f" {line}"
    yield entry


def bibtex(text: TextFile) -> Iterator[Entry]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    check_unpacked_size(text.file.name, text.file.unpacked_size())
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    for block in parse_string("".join(text.lines()).replace("\r\n", "\n")).blocks:
        # A key that is used twice counts as an error there, but the reference is whole.
        whole = getattr(block, "ignore_error_block", None) or block
        if isinstance(whole, model.Entry):
            entry = {field.key.lower(): _without_latex(str(field.value)) for field in whole.fields}
            authors = {"author": entry.get("author", "").replace(" and ", "; ")}
            yield entry | authors | {"citation_key": whole.key}
        elif isinstance(whole, model.ParsingFailedBlock):
            raise SemisupError(
                f"In {text.file.name}, the reference on line {(whole.start_line or 0) + 1:,} can't "
                "be read. Check its braces and commas."
            )


def _without_latex(value: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if "\\" in value:
        # Databases leave these unescaped, and LaTeX would drop all that follows a bare %.
        value = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&]|\$(?=\d))", r"\\\1", value))
    return " ".join(re.sub("[{}]", "", re.sub('^"([^"]*)"$', r"\1", value)).split())


class _PubMedParser(rispy.RisParser):  # type: ignore[misc]
    """PubMed's format is RIS with tags of up to four letters."""

    START_TAG = "PMID"
    DEFAULT_MAPPING: Any = _PUBMED

    def parse_line(self, line: str) -> tuple[str | None, str]:
        if line[4:5] == "-" and line[0].isupper():
            return line[:4].strip(), line[5:].strip()
        return None, line.strip()


@dataclass(frozen=True)
class Style:
    """A format of references. Of the tags in `titles` or `abstracts`, the first found counts."""

    name: str
    parser: Any
    opening: str
    titles: tuple[str, ...] = ()
    abstracts: tuple[str, ...] = ()
    id_column: str | None = None
    then: str = r".*\n[A-Z][A-Z0-9]{1,3}[ -]"
    """What follows the opening."""
    read: Callable[[TextFile], Iterator[Entry]] | None = None
    """The reader of a format that rispy doesn't parse."""


_STYLES = (
    Style("RIS", rispy.RisParser, "TY  - ", ("TI", "T1", "CT", "BT"), ("AB", "N2")),
    Style("PubMed", _PubMedParser, "PMID- ", ("TI", "BTI"), ("AB", "OAB"), "pubmed_id"),
    Style("Web of Science", rispy.WokParser, r"PT [A-Z]\s*$", ("TI",), ("AB",), "accession_number"),
    Style("EndNote", None, r"%0\s", then=r".*\n%\S\s", read=endnote),
    Style("RefWorks", None, r"RT\s", then=r"(?s:.*)\n[AT]1\s", read=refworks),
    Style("BibTeX", None, r"\s*@", then=BIBTEX_ENTRY, read=bibtex),
)


def style_of(sample: str) -> Style | None:
    """Return the format of the references that a file starts with, if it does."""
    top = "\n".join(list(filter(None, map(_with_plain_tag, sample[:10_000].splitlines())))[:20])
    return next((s for s in _STYLES if re.search(f"^{s.opening}{s.then}", top, re.M)), None)


def read_references(text: TextFile, style: Style, findings: Findings) -> Records:
    """Return an entry for each reference, with a column for each of its fields."""
    columns = dict.fromkeys(TEXT_COLUMNS)
    parsed = list(style.read(text)) if style.read else []
    for entry in parsed if style.read else _entries(text, style, Findings()):
        columns |= dict.fromkeys(name for name in entry if name != AS_IT_CAME)
        check_width(text.file.name, len(columns))
    label, id_ = (name if name in columns else None for name in ("decision", style.id_column))
    layout = Layout(style.name, TEXT_COLUMNS, label, id_, text.encoding)
    entries = iter(parsed) if style.read else _entries(text, style, findings)
    return Records(tuple(columns), entries, layout)


def _entries(text: TextFile, style: Style, findings: Findings) -> Iterator[Entry]:
    """Parse one reference at a time, since rispy would drop one that lacks its end."""
    opening = re.compile(style.opening)
    # In Web of Science, an indented line may be the next item of a list, and no wrapped value.
    wraps = re.compile(r"\s*\n(?!.)" if style.parser is rispy.WokParser else r"\s*\n +")
    lines: list[str] = []
    for line in chain(map(_with_plain_tag, text.lines()), [None]):
        opens = line is None or opening.match(line + " ")
        if opens and lines:
            if style.name != "PubMed" and not any(re.match(r"ER\b", one) for one in lines):
                findings.note("A reference lacks its last line, so the file may be cut short.")
            entry = _entry(wraps.sub(" ", whole := "\n".join(lines)).split("\n"), style)
            yield entry | {AS_IT_CAME: f"{whole}\nER  -"} if style.name == "RIS" else entry
            lines = []
        if line and (opens or lines):
            lines.append(line)


def _with_plain_tag(line: str) -> str:
    """Undo what a web page or a word processor does to the spaces and the dash after a tag."""
    line = line.lstrip("\ufeff").rstrip()
    return f"{tag[1].strip():<4}- {line[6:]}" if (tag := _TAG.match(line)) else line


def _entry(lines: list[str], style: Style) -> Entry:
    tags = {style.parser().parse_line(line)[0] for line in lines}
    parser = style.parser(
        mapping={tag: tag for tag in tags}, list_tags=tags, delimiter_tags_mapping={}, ignore=[]
    )
    fields = parser.parse_lines(iter([*lines, "ER  - "]))[0]
    entry = {}
    for column, choices in zip(TEXT_COLUMNS, (style.titles, style.abstracts), strict=True):
        tag = next((tag for tag in choices if any(fields.get(tag, ()))), None)
        entry[column] = " ".join(fields.pop(tag, ()))
    for tag, values in fields.items():
        name = style.parser.DEFAULT_MAPPING.get(tag, tag)
        is_wrapped = style.parser is rispy.WokParser and tag not in parser.DEFAULT_LIST_TAGS
        value = values if isinstance(values, str) else (" " if is_wrapped else "; ").join(values)
        entry[tag if name in entry else name] = value
    if decision := _DECISION.search(entry.get("notes", "")):
        entry["decision"] = decision[1]
    return entry
