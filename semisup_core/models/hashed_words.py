"""Replacing every word that a model has learned with its salted hash, before it is saved."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any, Self

from semisup_core.models.shareable import Distilled
from semisup_core.space.hashing import hashed
from semisup_core.space.tables.symbols import Kmers, Levels
from semisup_core.space.text.patterns import Patterns
from semisup_core.space.text.terms import Terms
from semisup_core.space.text.tfidf import Tfidf

VOCABULARIES = {
    Terms: "stems",
    Patterns: "patterns",
    Tfidf: "words",
    Levels: "levels",
    Kmers: "kmers",
}
"""The field in which each kind of view keeps pieces of the corpus."""


class HashedGaps(tuple[str, ...]):
    """The hashes of `Inputs.gaps`, which `in` searches for a plain cell."""

    salt: str

    def __new__(cls, hashes: Iterable[str], salt: str = "") -> Self:
        gaps = super().__new__(cls, hashes)
        gaps.salt = salt
        return gaps

    @classmethod
    def of(cls, gaps: tuple[str, ...], salt: str) -> "HashedGaps":
        return gaps if isinstance(gaps, cls) and gaps.salt else cls(hashed(gaps, salt), salt)

    def __contains__(self, cell: object) -> bool:
        return super().__contains__(hashed([str(cell)], self.salt)[0])


def with_hashed_words(parts: tuple[Any, ...], salt: str) -> Any:
    """Return records that give the same answers. What they shared, their copies share."""
    if isinstance(parts[0], Distilled):  # It has no rare word, and its owner can check that.
        return parts
    copies: dict[int, Any] = {}

    def copied(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(copied, value))
        if not is_dataclass(value) or isinstance(value, type):
            return value
        if id(value) not in copies:
            copies[id(value)] = replace(value, **changes(value))
        return copies[id(value)]

    def changes(record: Any) -> dict[str, Any]:
        if (name := VOCABULARIES.get(type(record))) is None:
            return {field.name: copied(getattr(record, field.name)) for field in fields(record)}
        if record.salt:
            return {}
        unspelled = {"spellings": ()} if isinstance(record, Terms) else {}
        return {name: tuple(hashed(getattr(record, name), salt)), "salt": salt, **unspelled}

    return copied(parts)
