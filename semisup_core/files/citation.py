"""The parts of a reference, whichever database named its columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from semisup_core.files.table import Layout

TITLES = ("title", "article_title", "document_title", "primary_title", "ti")
ABSTRACTS = ("abstract", "abstract_note", "notes_abstract", "ab")
YEARS = ("year", "publication_year", "py", "date", "publication_date")
JOURNALS = (
    *("journal_name", "journal", "secondary_title", "publication_name", "source_title"),
    *("publication_title", "journal/book", "alternate_title3", "alternate_title2"),
)
DOIS = ("doi", "lid", "aid")
_DOI = re.compile(r"10\.\d{4,9}/\S*[^\s.,;]")


@dataclass(frozen=True)
class Citation:
    title: str
    abstract: str = ""
    year: str = ""
    journal: str = ""
    doi: str = ""

    @property
    def source(self) -> str:
        return " · ".join(filter(None, [self.year, self.journal]))


def holds_references(layout: Layout) -> bool:
    """Return whether a file's texts are made of a title and an abstract."""
    names = set(map(_plain, layout.text_columns))
    return not (names.isdisjoint(TITLES) or names.isdisjoint(ABSTRACTS))


def citation_of(cells: Mapping[str, str]) -> Citation:
    year = re.search(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)", " ".join(cells_named(cells, YEARS)))
    doi = _DOI.search(" ".join(cells_named(cells, DOIS)))
    title, abstract, journal = (first_cell(cells, names) for names in (TITLES, ABSTRACTS, JOURNALS))
    return Citation(title, abstract, year[0] if year else "", journal, doi[0] if doi else "")


def cells_named(cells: Mapping[str, str], names: tuple[str, ...]) -> list[str]:
    """Return the filled cells of the columns with these names, in the names' order."""
    filled = {_plain(column): cell.strip() for column, cell in cells.items() if cell.strip()}
    return [filled[name] for name in names if name in filled]


def first_cell(cells: Mapping[str, str], names: tuple[str, ...]) -> str:
    return next(iter(cells_named(cells, names)), "")


def _plain(column: str) -> str:
    return column.strip().lower().replace(" ", "_")
