"""`auto` as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from semisup_core.arrays import Floats
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.base import UNLABELED, SemiSupervisedClassifier
from semisup_core.methods.training import Training
from semisup_core.space.space import build_space
from semisup_core.space.views import Texts

BATCH = 5_000


@dataclass(kw_only=True, eq=False, repr=False)
class AutoClassifier(SemiSupervisedClassifier):
    """Semisup's default method on raw texts, of which those labeled -1 are learned from too.

    As in a project, classes that have words for names are helped by those words.

    Parameters
    ----------
    language : str, default="english"
        Chooses the stemmer and the stop words.
    encoder : str or None, default=None
        A sentence encoder, as for `Project.create`.
    background : sequence of str or None, default=None
        Related passages, which need not be of any class.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    """

    language: str = "english"
    encoder: str | None = None
    background: Sequence[str] | None = None

    def fit(self, X: Any, y: Any) -> Self:
        strings, y = _strings(X), column_or_1d(y)
        check_consistent_length(strings, y)
        classes = self._encode_labels(y)
        if len(self.classes_) < 2:
            raise ValueError("The labels are all of one class. Give labels of at least two.")
        rows = {string: row for row, string in enumerate(dict.fromkeys(strings))}
        passages = [] if self.background is None else _strings(self.background)
        space = build_space(list(rows), passages, language=self.language, encoder=self.encoder)
        pairs = dict.fromkeys(zip(map(rows.__getitem__, strings), classes.tolist(), strict=True))
        labeled, classes = np.array([pair for pair in pairs if pair[1] != UNLABELED]).T
        self._model = fit_auto(
            Training(
                space,
                labeled,
                classes,
                bulk=np.zeros(len(labeled), bool),
                n_classes=len(self.classes_),
                unlabeled=np.setdiff1d(np.arange(len(rows)), labeled),
                background=np.arange(len(rows), len(space.texts)),
                hints=tuple(map(str, self.classes_)),
            )
        )
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        strings = _strings(X)
        batches = (Texts(strings[at : at + BATCH]) for at in range(0, len(strings) or 1, BATCH))
        return np.concatenate([self._model.predict_proba(batch) for batch in batches])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.sparse = tags.input_tags.two_d_array = False
        return tags


def _strings(X: Any) -> list[str]:
    """Return the texts of a list, a column, or a table with one column."""
    strings: list[Any] = [] if isinstance(X, str) else column_or_1d(np.asarray(X, object)).tolist()
    if isinstance(X, str) or not all(isinstance(string, str) for string in strings):
        raise ValueError("X must be a list or column of strings, with none missing.")
    return strings
