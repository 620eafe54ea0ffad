"""References in BibTeX, and in the tagged formats of EndNote and RefWorks."""

import logging
import re
from collections.abc import Iterator, Mapping

from semisup_core.errors import SemisupError
from semisup_core.files.sources import TextFile, check_unpacked_size
from semisup_core.files.table import Entry

BIBTEX_ENTRY = r"(?i:(string|preamble)\s*\{|\w+\s*\{[^,\n]*,\s*[\w-]+\s*=)"
_ENDNOTE = {"%T": "title", "%X": "abstract", "%A": "authors", "%D": "year", "%J": "journal"}
_ENDNOTE |= {"%V": "volume", "%N": "issue", "%P": "pages", "%R": "doi", "%K": "keywords"}
_ENDNOTE |= {"%U": "url", "%Z": "notes", "%@": "issn", "%G": "language", "%0": "type"}
_ENDNOTE |= {"%B": "secondary_title", "%M": "accession_number", "%I": "publisher"}
_REFWORKS = {"T1": "title", "AB": "abstract", "A1": "authors", "YR": "year", "JF": "journal"}
_REFWORKS |= {"VO": "volume", "IS": "issue", "SP": "pages", "DO": "doi", "K1": "keywords"}
_REFWORKS |= {"UL": "url", "NO": "notes", "SN": "issn", "LA": "language", "RT": "type"}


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
