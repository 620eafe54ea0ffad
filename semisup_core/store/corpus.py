"""A project's documents, as they stand between one import and the next."""

import json
import sqlite3
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from hashlib import blake2b
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.documents import PASSAGE_MARK, Document, has_cells, searched, text_of
from semisup_core.errors import SemisupError
from semisup_core.memo import Memo
from semisup_core.space.text.words import fold
from semisup_core.store.encoding import decode, encode, text_key
from semisup_core.store.passages import split_passages
from semisup_core.store.wholes import UNCUT, number_wholes

T = TypeVar("T", bound=np.generic)


class Role(IntEnum):
    LABELED = 0
    UNLABELED = 1
    BACKGROUND = 2
    TEST = 3

    @classmethod
    def named(cls, name: str) -> "Role":
        roles = {role.name.lower(): role for role in cls}
        if name not in roles:
            raise SemisupError(f"There is no role {name!r}. Choose one of: {', '.join(roles)}.")
        return roles[name]

    @property
    def kin(self) -> tuple["Role", ...]:
        """The roles whose documents can be the same as one of this role."""
        examples = (Role.LABELED, Role.UNLABELED)
        return examples if self in examples else (self,)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Every document that has a text, in order. Three numberings meet here, and nowhere else:

    - a document's *id* is permanent, and is what users and the log know;
    - its *position* indexes the arrays of this class and of `Labels`;
    - a *row* numbers the distinct labeled and unlabeled texts, the "examples", as the space does.
    """

    imports: tuple[int, ...]
    ids: Ints
    batches: Ints
    """The step at which each document arrived."""
    roles: Ints
    text_keys: Ints
    check_keys: Floats
    texts: list[Document]
    passage_ids: list[str | None]
    """The file's id of each document that was cut from a longer one."""
    memo: Memo = field(default_factory=Memo)
    """For what other layers work out from these documents."""

    @classmethod
    def read(cls, connection: sqlite3.Connection, imports: tuple[int, ...]) -> "Corpus":
        # With max(), SQLite takes the other columns from that same row: the newest with a text.
        found = connection.execute(
            "SELECT document, batch, role, text_key, check_key, text, external_id, max(rows.id) "
            "FROM rows JOIN documents ON documents.id = document WHERE text IS NOT NULL "
            "GROUP BY document ORDER BY document"
        ).fetchall()
        return cls._of(imports, found)

    @classmethod
    def of_column(
        cls, connection: sqlite3.Connection, imports: tuple[int, ...], column: str
    ) -> "Corpus":
        """Return the documents that have something in a column, with that as their text."""
        found = {}
        for id_, batch, role, check_key, text, cells, own_id in connection.execute(
            "SELECT document, batch, role, check_key, text, cells, external_id FROM rows "
            "JOIN documents ON documents.id = document ORDER BY document, rows.id"
        ):
            cell = text if role == Role.BACKGROUND else json.loads(cells).get(column)
            if cell := (cell or "").strip():
                found[id_] = id_, batch, role, text_key(cell), check_key, encode(cell), own_id
        return cls._of(imports, [*found.values()])

    @classmethod
    def _of(cls, imports: tuple[int, ...], found: list[Any]) -> "Corpus":
        ids, batches, roles, text_keys = (
            np.array([entry[column] for entry in found], np.int64) for column in range(4)
        )
        check_keys = np.array([entry[4] for entry in found], float)
        texts = [decode(entry[5]) for entry in found]
        cut = [entry[6] if PASSAGE_MARK in (entry[6] or "") else None for entry in found]
        return cls(imports, ids, batches, roles, text_keys, check_keys, texts, cut)

    def labeled_only_at(self, ids: list[int], *, all_of_them: bool) -> "Corpus":
        """Return the corpus in which any other example is an unlabeled one, and can be a check."""
        is_labeled = np.isin(self.ids, ids) & (all_of_them | (self.roles == Role.LABELED))
        roles = np.where(is_labeled, Role.LABELED, Role.UNLABELED)
        roles = np.where(self.is_example, roles, self.roles)
        return self if np.array_equal(roles, self.roles) else replace(self, roles=roles)

    def __len__(self) -> int:
        return len(self.ids)

    def count(self, role: Role) -> int:
        return int(np.count_nonzero(self.roles == role))

    @cached_property
    def is_example(self) -> Bools:
        return np.isin(self.roles, Role.LABELED.kin)

    @cached_property
    def has_features(self) -> bool:
        """Whether the examples are rows with features. A project's files all have the same."""
        return any(map(has_cells, self.examples[:1]))

    @cached_property
    def wholes(self) -> Ints:
        """For each position, the number of the document that it is a passage of, or `UNCUT`."""
        if not any(self.passage_ids):
            return np.full(len(self), UNCUT)
        return number_wholes(self.passage_ids, self.text_keys.tolist())

    @cached_property
    def has_passages(self) -> bool:
        return bool((self.wholes[self.is_example] != UNCUT).any())

    @cached_property
    def has_siblings(self) -> bool:
        """Whether figures keep a document's passages together. A lone document's can't be."""
        return len(np.unique(self.wholes[(self.wholes != UNCUT) & self.is_example])) > 1

    @cached_property
    def families(self) -> Ints:
        """For each position, a number that it shares with its sibling passages, or its copies."""
        return np.where(self.has_siblings & (self.wholes != UNCUT), self.wholes, self.text_keys)

    @property
    def n_rows(self) -> int:
        return len(self._first_copies)

    @cached_property
    def examples(self) -> list[Document]:
        """Each row's text."""
        return [self.texts[position] for position in self._first_copies.tolist()]

    @cached_property
    def folded_examples(self) -> list[str]:
        """Each row's text as a search compares it: without case, and with single spaces."""
        return [" ".join(fold(searched(text)).split()) for text in self.examples]

    @cached_property
    def rows(self) -> Ints:
        """For each position, its row, or -1 for test and background documents."""
        return np.where(self.is_example, self.rows_of_keys(self.text_keys), -1)

    @cached_property
    def passages(self) -> list[str]:
        """The background in distinct passages, without any that is also an example."""
        passages = dict.fromkeys(
            passage
            for position in np.flatnonzero(self.roles == Role.BACKGROUND).tolist()
            for passage in split_passages(text_of(self.texts[position]))
        )
        rows = self.rows_of_keys(np.array([text_key(passage) for passage in passages], np.int64))
        return [passage for passage, row in zip(passages, rows, strict=True) if row < 0]

    @cached_property
    def check_order(self) -> Ints:
        """The positions of the unlabeled documents, in the order that checks are taken."""
        positions = np.flatnonzero(self.roles == Role.UNLABELED)
        return positions[np.argsort(self.check_keys[positions])]

    @cached_property
    def shuffled_rows(self) -> Ints:
        """The rows in a fixed order that owes nothing to the files, nor to `check_order`."""
        return np.argsort(self.text_keys[self._first_copies])

    @cached_property
    def key(self) -> str:
        """A name for the texts that a space is made of. Test documents are no part of it."""
        return self.key_of_first(self.n_rows)

    def key_of_first(self, n_rows: int) -> str:
        """Return the `key` that the corpus would have without its later rows."""
        background = self.text_keys[self.roles == Role.BACKGROUND]
        parts = ([n_rows], self.by_row(self.text_keys)[:n_rows], background)
        return blake2b(np.concatenate(parts).tobytes(), digest_size=8).hexdigest()

    def by_row(self, values: NDArray[T]) -> NDArray[T]:
        """Return, from a value for each position, that of each row's first copy."""
        return values if self.n_rows == len(self) else values[self._first_copies]

    def positions_of_rows(self, rows: ArrayLike) -> Ints:
        """Return the position of each row's first copy."""
        return self._first_copies[np.asarray(rows, np.int64)]

    def copies_of_rows(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the positions of all copies of each row in turn, and how many each row has."""
        by_row, starts = self._copies
        n_copies = starts[rows + 1] - starts[rows]
        within = np.arange(n_copies.sum()) - np.repeat(n_copies.cumsum() - n_copies, n_copies)
        return by_row[np.repeat(starts[rows], n_copies) + within], n_copies

    def ids_of_rows(self, rows: ArrayLike) -> list[int]:
        """Return the id of each row's first copy."""
        ids: list[int] = self.ids[self.positions_of_rows(rows)].tolist()
        return ids

    def positions_of(self, ids: Ints) -> Ints:
        """Return each id's position, or -1 where there is no such document."""
        return look_up(self.ids, ids, np.arange(len(self)))

    def rows_of_keys(self, keys: Ints) -> Ints:
        """Return each text key's row, or -1 where no example has that text."""
        return look_up(self._ordered_keys, keys, self.shuffled_rows)

    def example_position(self, document_id: int) -> int:
        """Return the position of a document that can be labeled."""
        is_id = isinstance(document_id, Integral)
        position = int(np.searchsorted(self.ids, document_id)) if is_id else len(self)
        if position == len(self) or self.ids[position] != document_id:
            raise SemisupError(
                f"There is no document {document_id!r}. Use an id from `add` or `suggest`."
            )
        if not self.is_example[position]:
            role = Role(self.roles[position]).name.lower()
            raise SemisupError(
                f"Document {document_id} is {role} text, which is never labeled. "
                "Add it as unlabeled text to label it."
            )
        return position

    @cached_property
    def _first_copies(self) -> Ints:
        positions = np.flatnonzero(self.is_example)
        _, first = np.unique(self.text_keys[positions], return_index=True)
        return positions[np.sort(first)]

    @cached_property
    def _copies(self) -> tuple[Ints, Ints]:
        """The positions in order of row, and where each row starts among them."""
        by_row = np.argsort(self.rows, kind="stable")
        return by_row, np.searchsorted(self.rows[by_row], np.arange(self.n_rows + 1))

    @cached_property
    def _ordered_keys(self) -> Ints:
        return self.text_keys[self._first_copies[self.shuffled_rows]]


def look_up(ordered: Ints, wanted: Ints, values: Ints) -> Ints:
    """Return the value beside each wanted key, or -1 where the `ordered` keys lack it."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[at] == wanted, values[at], -1)
