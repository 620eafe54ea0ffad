"""The parts of a reference, whichever database named its columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from semisup_core.files.columns.headings import words_of
from semisup_core.files.table import Layout

TITLES = ("title", "article_title", "document_title", "primary_title", "title_primary", "ti")
ABSTRACTS = ("abstract", "abstract_note", "notes_abstract", "ab")
YEARS = ("year", "publication_year", "pub_year", "py", "date", "publication_date")
JOURNALS = (
    *("journal_name", "journal", "secondary_title", "publication_name", "source_title"),
    *("publication_title", "journal_book", "periodical_full"),
    *("alternate_title3", "alternate_title2"),
)
AUTHORS = ("authors", "author", "first_authors", "author_full_names", "authors,_primary", "au")
DOIS = ("doi", "lid", "aid")
_DOI = re.compile(r"10\.\d{4,9}/\S*[^\s.,;]")


@dataclass(frozen=True)
class Citation:
    title: str
    abstract: str = ""
    year: str = ""
    journal: str = ""
    doi: str = ""
    authors: str = ""

    @property
    def source(self) -> str:
        return " · ".join(filter(None, [self.year, self.journal]))


def holds_references(layout: Layout) -> bool:
    """Return whether a file's texts are made of a title and an abstract."""
    names = set(map(plain_name, layout.text_columns))
    return not (names.isdisjoint(TITLES) or names.isdisjoint(ABSTRACTS))


def citation_of(cells: Mapping[str, str]) -> Citation:
    year = re.search(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)", " ".join(cells_named(cells, YEARS)))
    doi = _DOI.search(" ".join(cells_named(cells, DOIS)))
    title, abstract, journal = (first_cell(cells, names) for names in (TITLES, ABSTRACTS, JOURNALS))
    found = year[0] if year else "", journal, doi[0] if doi else "", first_cell(cells, AUTHORS)
    return Citation(title, abstract, *found)


def cells_named(cells: Mapping[str, str], names: tuple[str, ...]) -> list[str]:
    """Return the filled cells of the columns with these names, in the names' order."""
    filled = {plain_name(column): cell.strip() for column, cell in cells.items() if cell.strip()}
    return [filled[name] for name in names if name in filled]


def first_cell(cells: Mapping[str, str], names: tuple[str, ...]) -> str:
    return next(iter(cells_named(cells, names)), "")


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    return "_".join(words_of(column))
