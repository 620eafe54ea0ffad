"""Writing references as RIS, with each decision where ASReview, Zotero and EndNote show it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import rispy

from semisup_core.files.atomic import replacing
from semisup_core.files.columns.citation import AUTHORS, citation_of, first_cell
from semisup_core.files.formats.references import AS_IT_CAME

NOTES = {True: "ASReview_relevant", False: "ASReview_irrelevant", None: "ASReview_not_seen"}
KEYWORDS = {True: "Semisup: included", False: "Semisup: excluded", None: "Semisup: not read"}
SCREENERS_NOTE = "Screener's note"
"""The cell with the note that was left in the project, and what its line starts with."""

_TAGS = {name: tag for tag, name in rispy.TAG_KEY_MAPPING.items() if tag not in ("ER", "UK")}
# What PubMed, Web of Science and spreadsheets call the fields that RIS has.
_OTHER_NAMES = {
    "AU": ("author_full_name", *AUTHORS),
    "VL": ("volume", "vi"),
    "IS": ("issue", "ip"),
    "SP": ("beginning_page", "page_start", "pg", "pages"),
    "EP": ("ending_page", "page_end"),
    "KW": ("keywords", "author_keywords", "mesh_terms"),
    "AN": ("accession_number", "pubmed_id", "pmid"),
    "SN": ("issn",),
    "LA": ("language",),
    "UR": ("url", "link"),
}
_SHARED = ("notes", "author_address", "publisher", "urls")


def write_ris(path: Path, references: Iterable[tuple[Mapping[str, str], bool | None]]) -> None:
    """Write each reference's cells with whether it is included, or None if it was not read."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\r\n") as out:
        for cells, decision in references:
            note = " ".join(cells.get(SCREENERS_NOTE, "").split())
            earlier = (*NOTES.values(), *KEYWORDS.values(), *([SCREENERS_NOTE] if note else []))
            own = cells.get(AS_IT_CAME, "").partition("\nER  -")[0]
            lines = own.split("\n") if own else _lines(cells)
            out.writelines(f"{line}\n" for line in lines if not line[6:].startswith(earlier))
            out.write(f"N1  - {SCREENERS_NOTE}: {note}\n" if note else "")
            out.write(f"KW  - {KEYWORDS[decision]}\nN1  - {NOTES[decision]}\nER  - \n\n")


def _lines(cells: Mapping[str, str]) -> Iterator[str]:
    citation, fields = citation_of(cells), {"TY": "JOUR"}
    # In a spreadsheet, a column such as "label" or "id" is not the RIS field of that name.
    is_ris = bool(cells.get("type_of_reference"))
    for name, cell in cells.items():
        if cell and name in _TAGS and (is_ris or name in _SHARED):
            fields[_TAGS[name]] = cell
        elif cell and is_ris and re.fullmatch(r"U\d|L[K3]|M2|PM|J1|CT|BT|ED", name):
            fields[name] = cell
    fields = {"TY": "", "TI": citation.title, "AB": citation.abstract} | fields
    for tag, names in _OTHER_NAMES.items():
        fields.setdefault(tag, first_cell(cells, names))
    for tag, value in (("PY", citation.year), ("T2", citation.journal), ("DO", citation.doi)):
        fields.setdefault(tag, value)
    for tag, cell in fields.items():
        for value in cell.split("; ") if tag in rispy.LIST_TYPE_TAGS else [cell]:
            if value.strip():
                yield f"{tag}  - {' '.join(value.split())}"
