"""Names for groups of a space's rows, for themes and for the map."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, count

import numpy as np
from scipy import sparse

from semisup_core.arrays import Ints
from semisup_core.space.space import Space
from semisup_core.space.tables.columns import Columns
from semisup_core.space.text.words import fold
from semisup_core.space.views import Texts
from semisup_core.themes.phrases import PhraseNamer

MOST_CELLS = 6


class CellNamer:
    """Names groups of rows without a text, by the cells in which they differ most from the rest."""

    def __init__(self, texts: Texts, columns: Columns) -> None:
        self._cells = sparse.csr_array(texts[columns])
        numbers = [
            f"{name} {at + 1}" if width > 1 else name
            for name, width in zip(columns.numbers.names, columns.numbers.widths, strict=True)
            for at in range(width)
        ]
        levels = [
            level.replace("=", " is ", 1)
            if "=" in level
            else f"{level[-1]} at {int(level[:-1]) + 1}"
            for level in columns.levels.levels
        ]
        self._more = [*map("high {}".format, numbers), *levels, *columns.kmers.kmers]
        self._less = [*map("low {}".format, numbers)]

    def names(
        self, groups: Sequence[Ints], taken: Collection[str] = (), *, broad: bool = False
    ) -> list[str]:
        titles, usual = [*self._more, *self._less], self._cells.mean(axis=0)
        names, used = [], set[frozenset[int]]()
        for group in groups:
            leads = self._cells[group].mean(axis=0) - usual
            leads = np.r_[leads[: len(self._more)], -leads[: len(self._less)]]
            best = np.argsort(-leads, kind="stable")[: min(MOST_CELLS, np.sum(leads > 1e-6))]
            choices = combinations(best.tolist(), min(1 if broad else 2, len(best)))
            chosen = next((each for each in choices if frozenset(each) not in used), ())
            used.add(frozenset(chosen))
            name = " and ".join(titles[at] for at in chosen)
            names.append(name[:1].upper() + name[1:])
        return names


def namer_of(space: Space, rows: Ints) -> PhraseNamer | CellNamer:
    """Return what names groups of these rows, each given by its indexes among them."""
    texts = space.texts.take(rows)
    if space.columns and not space.has_words:
        return CellNamer(texts, space.columns)
    return PhraseNamer(texts.prose, space.terms.language)


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Return the names, with "Mixed" for an empty one, and a number after any that is in use."""
    used, result = {*map(fold, taken)}, []
    for name in (name or "Mixed" for name in names):
        numbered = (name if number == 1 else f"{name} {number}" for number in count(1))
        result.append(next(each for each in numbered if fold(each) not in used))
        used.add(fold(result[-1]))
    return result
