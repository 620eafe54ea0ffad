"""Themes: named clusters of a corpus's rows, in families."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.documents import shown
from semisup_core.errors import SemisupError
from semisup_core.limits import MAX_CLASSES
from semisup_core.space.features import at_random
from semisup_core.space.space import Space
from semisup_core.store.corpus import Corpus
from semisup_core.themes.clustering import find_clusters, find_families
from semisup_core.themes.naming import distinct, namer_of
from semisup_core.wording import shortened

EXAMPLES, EXEMPLARS = 5, 25
PINNED, PINNED_CHARACTERS = 2, 200
NAMED_FROM = 300
"""The most rows of a theme that its name is taken from."""


@dataclass(frozen=True, eq=False)
class Theme:
    """Documents that belong together. `parent` names its family of related themes, if any."""

    name: str
    parent: str | None
    _corpus: Corpus = field(repr=False)
    rows: Ints = field(repr=False)
    """The corpus's rows, the surest first."""
    definition: str = field(default="", repr=False)
    hidden: Bools | None = field(default=None, repr=False)
    """For each row of the corpus, whether it must not be shown, as an unanswered check."""

    @cached_property
    def ids(self) -> list[int]:
        """The ids of all its documents, the surest first."""
        ids: list[int] = self._corpus.ids[self._corpus.copies_of_rows(self.rows)[0]].tolist()
        return ids

    @property
    def key(self) -> int:
        """The same for the same texts, whatever they are called."""
        return hash((*self.exemplar_keys.tolist(), len(self.rows)))

    @property
    def examples(self) -> list[str]:
        """A few typical texts."""
        return self._texts(self._spaced(EXAMPLES, 0.5))

    @property
    def borderline(self) -> list[str]:
        """A few texts that nearly went to another theme."""
        return self._texts(self.rows[::-1][: min(EXAMPLES, len(self.rows) // 2)])

    @property
    def exemplar_keys(self) -> Ints:
        """The keys of the texts that stand for the theme once it is a class."""
        return self._keys(self._spaced(EXEMPLARS, 0.8))

    @property
    def pinned(self) -> dict[int, str]:
        """A few of those texts, each as a line for the class's definition, by key."""
        rows = self._spaced(EXEMPLARS, 0.8)[:: EXEMPLARS // 4][:PINNED]
        return {
            int(self._keys(row)[0]): shortened(" ".join(text.split()), PINNED_CHARACTERS)
            for row in rows[:, None]
            for text in self._texts(row)
        }

    def _keys(self, rows: Ints) -> Ints:
        return self._corpus.text_keys.take(self._corpus.positions_of_rows(rows))

    def _spaced(self, n: int, share: float) -> Ints:
        """Return rows from all over the surest `share`. The very surest are much alike."""
        last = max(share * len(self.rows), min(n, len(self.rows))) - 1
        rows: Ints = self.rows[np.linspace(0, last, min(n, len(self.rows))).astype(int)]
        return rows

    def _texts(self, rows: Ints) -> list[str]:
        rows = rows if self.hidden is None else rows[~self.hidden[rows]]
        return [shown(self._corpus.examples[row]) for row in rows.tolist()]


def find_themes(
    corpus: Corpus, space: Space, rows: Ints, n: int | None = None, taken: Collection[str] = ()
) -> list[Theme]:
    """Return `n` themes that share out the rows, family by family, with names not yet `taken`."""
    most = min(len(rows), MAX_CLASSES)
    if n is not None and not (isinstance(n, Integral) and 1 <= n <= most):
        raise SemisupError(f"{n!r} is no number of themes. Give one from 1 to {most:,}, or none.")
    if not (clusters := find_clusters(space, rows, n)):
        return []
    samples = [each[at_random(len(each), NAMED_FROM)] for each in clusters]
    namer = namer_of(space, np.concatenate(samples))
    groups = np.split(np.arange(sum(map(len, samples))), np.cumsum([*map(len, samples)])[:-1])
    families = find_families(space, samples)
    shared = [family for family in families if len(family) > 1]
    joined = [np.concatenate([groups[at] for at in family]) for family in shared]
    broad = distinct(namer.names(joined, taken, broad=True), taken)
    names = distinct(namer.names(groups, [*taken, *broad]), [*taken, *broad])
    parents = {at: name for family, name in zip(shared, broad, strict=True) for at in family}
    order = (at for family in families for at in family)
    return [Theme(names[at], parents.get(at), corpus, clusters[at]) for at in order]
