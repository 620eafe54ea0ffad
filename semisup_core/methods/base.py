"""What the semi-supervised estimators share: the label -1 marks a row that has none."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from semisup_core.arrays import Bools, Ints

UNLABELED = -1

_INPUT = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}


class SemiSupervisedClassifier(ClassifierMixin, BaseEstimator):
    """Subclasses supply `fit` and `predict_proba`."""

    def predict(self, X: Any) -> Any:
        """Return the likeliest class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy on the labeled rows, so that -1 doesn't count as a class."""
        y = column_or_1d(y)
        labeled = _is_labeled(y)
        if not labeled.any():
            raise ValueError("No row to score has a label. Use folds that each hold some labels.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(np.average(self.predict(X)[labeled] == y[labeled], weights=weights))

    def _validate_training(self, X: Any, y: Any) -> tuple[Any, Ints]:
        """Set `classes_`, and return the rows with each one's index into it, or -1."""
        X, y = validate_data(self, X, y, **_INPUT)
        classes = self._encode_labels(y)
        return self._check_signs(X), classes

    def _encode_labels(self, y: Any) -> Ints:
        labeled = _is_labeled(y)
        if not labeled.any():
            raise ValueError("Every row's label is -1. Give a class to at least one row.")
        # An object array is how strings, or integers too, come to stand beside -1.
        labels = np.array(y[labeled].tolist()) if y.dtype == object else y[labeled]
        if labels.dtype.kind in "fO":
            kind = type_of_target(labels, input_name="y", raise_unknown=True)
            if kind == "continuous":
                raise ValueError("Unknown label type: continuous. Labels must be classes.")
        classes = np.full(len(y), UNLABELED)
        self.classes_, classes[labeled] = np.unique(labels, return_inverse=True)
        return classes

    def _validate_queries(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._check_signs(validate_data(self, X, reset=False, **_INPUT))

    def _check_signs(self, X: Any) -> Any:
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(X, type(self).__name__)
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _is_labeled(y: Any) -> Bools:
    # NumPy turns the -1 of ["cat", -1] into a string, and would make a class of an empty cell.
    marks = (UNLABELED, str(UNLABELED))
    return np.array([not pd.isna(label) and label not in marks for label in y.tolist()], dtype=bool)
