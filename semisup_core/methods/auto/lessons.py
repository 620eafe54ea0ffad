"""What `auto` is taught: the labeled texts and the hints, each with how far it is trusted."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.scorer import Views, rows_of
from semisup_core.methods.training import Training
from semisup_core.space.views import Texts
from semisup_core.space.words import is_unspaced, words_of

BULK_TRUST = 0.25
HINT_TRUST = 0.5


@dataclass(frozen=True, eq=False)
class Lessons:
    """One row for each labeled text, and after them one for each hint."""

    views: Views
    classes: Ints
    trust: Floats
    """1 for a typed label, and less for weaker evidence."""
    n_labeled: int
    n_classes: int

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def targets(self) -> Floats:
        """A column for each class, highest in the row's own, with rows that add up to zero."""
        targets = np.full((len(self), self.n_classes), -1 / self.n_classes, np.float32)
        targets[np.arange(len(self)), self.classes] += 1
        return targets

    def take(self, rows: Ints) -> "Lessons":
        """These rows, which are in rising order."""
        views = rows_of(self.views, rows)
        n_labeled = int(np.sum(rows < self.n_labeled))
        return Lessons(views, self.classes[rows], self.trust[rows], n_labeled, self.n_classes)


def lessons_of(training: Training) -> Lessons:
    features = training.space.features.by_name
    labeled = training.space.texts.take(training.labeled)
    views = {name: labeled[view] for name, view in features.items()}
    hints = _telling(training.hints)
    if hints:
        hinted = Texts(list(hints.values()))
        for name, view in features.items():
            stack = sparse.vstack if sparse.issparse(views[name]) else np.vstack
            views[name] = stack([views[name], hinted[view]])
    classes = np.array([*training.classes.tolist(), *hints], np.int64)
    trust = np.r_[_trust(training), np.full(len(hints), HINT_TRUST)]
    return Lessons(views, classes, trust.astype(np.float32), len(labeled), training.n_classes)


def _trust(training: Training) -> Floats:
    """Bulk labels come from a few spots and repeat each other, so n of a class count as √n.

    They count for more as labels come to cover the corpus, and so to stand for it.
    """
    n_bulk = np.bincount(training.classes, training.bulk)[training.classes]
    covered = len(training.labeled) / max(len(training.labeled) + len(training.unlabeled), 1)
    worth = np.sqrt(np.maximum(1 / np.maximum(n_bulk, 1), covered))
    return np.where(training.bulk, BULK_TRUST * worth, 1)


def _telling(hints: tuple[str, ...]) -> dict[int, str]:
    """The hints that say something, by class. "3", "B" and "label_0" don't."""
    words = [hint.replace("_", " ").split() for hint in hints]
    uses = Counter(word for hint in words for word in set(hint))

    def tells(piece: str) -> bool:
        return uses[piece] < len(hints) and any(
            is_unspaced(word) or (len(word) > 1 and not word.isdigit()) for word in words_of(piece)
        )

    return {at: " ".join(hint) for at, hint in enumerate(words) if any(map(tells, hint))}
