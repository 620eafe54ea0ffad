"""Narrowing the queue, a search or the map to the texts with some values in a column."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.assessment.groups import PERIODS, cells_in, column_named, groups_by
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.labels.names import class_key
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Corpus
from semisup_core.wording import listed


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
