"""Narrowing the texts: by a column's values, by their words, or by their likeness to another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import regex

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.assessment.groups import PERIODS, cells_in, column_named, groups_by
from semisup_core.documents import text_of
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.labels.names import class_key
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.space.text.words import fold
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.state import State
from semisup_core.wording import listed

_QUERY_PART = regex.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
# In scripts without spaces a word may start anywhere.
_SPACED = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"


@dataclass(frozen=True)
class Filter:
    """Every column must have one of its values. With no column, every text passes."""

    wanted: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def of(cls, where: Mapping[str, object] | None) -> "Filter":
        """Return the filter for a value, or a list of them, by column."""
        if not isinstance(where, Mapping | None):
            raise SemisupError(f"{where!r} is no filter. Give {{column: value or values}}.")
        return cls(tuple((column, _values(given)) for column, given in (where or {}).items()))

    def __bool__(self) -> bool:
        return bool(self.wanted)

    def __str__(self) -> str:
        return " and ".join(f"{column} is {' or '.join(values)}" for column, values in self.wanted)

    def rows(self, workspace: Workspace, corpus: Corpus) -> Bools:
        """Return whether each row has a copy that passes."""

        def find() -> Bools:
            passes = corpus.is_example.copy()
            for column, values in self.wanted:
                has = np.zeros(len(corpus), bool)
                for value in values:
                    has |= _having(workspace, corpus, column_named(workspace, column), value)
                passes &= has
            return np.bincount(corpus.rows[passes], minlength=corpus.n_rows) > 0

        return corpus.memo.get((self, workspace.settings().day_first), find)


NO_FILTER = Filter()


def _values(given: object) -> tuple[str, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(as_typed, given))
    return (as_typed(given),)


def _having(workspace: Workspace, corpus: Corpus, column: str, value: str) -> Bools:
    """Return which documents are in the group or period of this name, or else have this cell."""
    usual = groups_by(workspace, corpus, column)
    for per in (None, *(PERIODS if usual.per else ())):
        groups = groups_by(workspace, corpus, column, per)
        if value in groups.names:
            inside: Bools = groups.codes == groups.names.index(value)
            return inside
    key, cells = class_key(value), cells_in(workspace, corpus, column)
    if not (spellings := {cell for cell in set(cells) if class_key(cell) == key}):
        raise SemisupError(
            f'No row has {listed([value])} in the column "{column}". It has {listed(usual.names)}.'
        )
    return np.array([cell in spellings for cell in cells])


def matching_rows(state: State, space: Space | None, query: str) -> Ints:
    """Return the rows that have every word and "quoted phrase" of the query, in corpus order.

    A word matches the start of a word in any case and, given a space, its other endings too.
    What is quoted matches whole words only. A text's notes count as part of it.
    """
    texts = list(state.corpus.folded_examples)
    for row, note in notes_by_row(state).items():
        texts[row] += "\n" + " ".join(fold(note).split())
    return _matching(texts, 0, space, query)


def matching_passages(space: Space, query: str) -> Ints:
    """Return the space's rows for the background passages that match a query."""

    def folded() -> list[str]:
        passages = space.texts.documents[space.n_examples :]
        return [" ".join(fold(text_of(passage)).split()) for passage in passages]

    texts = space.memo.get("folded passages", folded)
    return _matching(texts, space.n_examples, space if texts else None, query)


def _matching(texts: list[str], first_row: int, space: Space | None, query: str) -> Ints:
    parts = _QUERY_PART.findall(query)
    matches = np.full(len(texts), bool(parts))
    for phrase, word in parts:
        wanted = " ".join(fold(phrase or word).split())
        start = f"(?<!{_SPACED})" if regex.match(_SPACED, wanted) else ""
        end = f"(?!{_SPACED})" if phrase and regex.search(f"{_SPACED}$", wanted) else ""
        search = regex.compile(start + regex.escape(wanted) + end).search
        found = np.array([wanted in text and bool(search(text)) for text in texts], bool)
        if space and word.isalpha():
            found |= _with_stem(space, word)[first_row : first_row + len(texts)]
        matches &= found
    return first_row + np.flatnonzero(matches)


def similar_rows(space: Space, row: int, n: int) -> tuple[Ints, Floats]:
    """Return up to `n` other rows that are most like this one, with their cosines."""
    points = space.texts[space.features.position]
    similarities = points[: space.n_examples] @ points[row]
    similarities[row : row + 1] = 0  # A slice, since `row` may be a background passage's.
    nearest = np.argsort(-similarities)[:n]
    nearest = nearest[similarities[nearest] > 0]
    return nearest, similarities[nearest]


def _with_stem(space: Space, word: str) -> Bools:
    columns = [found.column for found in space.terms.find(word)]
    if len(columns) != 1 or columns[0] is None:
        return np.zeros(len(space.texts), bool)
    counts = space.texts[space.terms][:, columns].toarray()
    used: Bools = counts[:, 0] > 0
    return used
