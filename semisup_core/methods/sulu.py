"""SULU: supervised learning using labeled and unlabeled examples (Towell, NIPS 1995).

It trains by back-propagation, with one hidden layer or none. scikit-learn's `MLPClassifier` won't
do: SULU stops on the share of examples that were right as they were presented, which that doesn't
report, and it updates every weight for each sparse row.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import check_is_fitted

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.base import UNLABELED, SemiSupervisedClassifier
from semisup_core.methods.linear import Linear, linear_probabilities
from semisup_core.methods.synthesis import Neighbourhoods, SyntheticExample
from semisup_core.methods.training import OneAgainstRest, Training, at_most, capped_labels, fit_each
from semisup_core.records import record
from semisup_core.space.lsi import Projection
from semisup_core.space.matrices import unit_rows
from semisup_core.space.views import Texts

MAX_NEIGHBOURS = 20
SYNTHESIS_RATE = 0.5

# What the app's networks learn from, at most.
MAX_LABELED = 10_000
MAX_UNLABELED = 20_000
_STEPS_IN_EPOCH = 500

_BIAS_RATE = 0.1
"""Every example moves the first layer's biases, so at the full rate they would only jitter."""


@dataclass(kw_only=True, eq=False, repr=False)
class SULU(SemiSupervisedClassifier):
    """A network trained on labeled rows and on centroids of their neighbourhoods (Towell, 1995).

    In each epoch, some labeled rows are replaced by the mean of their nearest rows, among them
    those labeled -1. A neighbourhood ends at a size drawn afresh each time, before a row of
    another class, or before an unlabeled row whose nearest labeled row is of another class.

    The paper's settings are `SULU(metric="mismatch", synthesis_rate=0.5, min_epochs=1)`, and its
    plain network is `SULU(synthesis_rate=0, stop_accuracy=0.995, min_epochs=1)`.

    Parameters
    ----------
    max_neighbors : int, default=20
        The paper's M. Sizes are drawn from 2 to M, and count the seed.
    synthesis_rate : float, default=0.5
        How often a labeled row is replaced.
    metric : {"cosine", "mismatch"}, default="cosine"
        "mismatch" counts the features in which two rows differ.
    n_hidden : int, default=0
        Units in the hidden layer, or 0 for no such layer.
    learning_rate : float, default=1.0
        Relative to the labeled rows' mean squared length, so the features' unit doesn't matter.
    batch_size : int, default=1
        Examples for each update.
    stop_accuracy : float, default=0.8
        Training stops after an epoch in which this share of the examples was classified right.
    min_epochs, max_epochs : int, default=30 and 200
        Bounds on that rule. `max_epochs` prevails.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    coefs_, intercepts_ : list of ndarray
        Each layer's weights (inputs × units) and biases.
    n_iter_ : int
        The epochs run.
    accuracy_curve_ : list of float
        Each epoch's share of examples classified right.
    """

    max_neighbors: int = MAX_NEIGHBOURS
    synthesis_rate: float = SYNTHESIS_RATE
    metric: str = "cosine"
    n_hidden: int = 0
    learning_rate: float = 1.0
    batch_size: int = 1
    stop_accuracy: float = 0.8
    min_epochs: int = 30
    max_epochs: int = 200
    random_state: Any = 0

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        X, classes = self._validate_training(X, y)
        X = X.astype(np.float64)
        examples, labels = X[classes != UNLABELED], classes[classes != UNLABELED]
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        self._network = Network(examples, self.n_hidden, len(self.classes_), rng)
        self._neighbourhoods = None
        if self.synthesis_rate > 0:
            self._neighbourhoods = Neighbourhoods(X, classes, self.max_neighbors, self.metric)

        self._sizes: list[Ints] = []
        self.accuracy_curve_: list[float] = []
        while not self._is_trained():
            if self._neighbourhoods is not None:
                self._sizes.append(self._neighbourhoods.draw_sizes(self.synthesis_rate, rng))
                examples = self._neighbourhoods.averaging(self._sizes[-1]) @ X
            order = rng.permutation(len(labels))
            self.accuracy_curve_.append(
                self._network.train(
                    examples[order], labels[order], self.learning_rate, self.batch_size
                )
            )
        self.n_iter_ = len(self.accuracy_curve_)
        self.coefs_, self.intercepts_ = self._network.weights, self._network.biases
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._validate_queries(X)
        return self._network.predict_proba(X)

    def synthetic_examples(self, epoch: int = -1) -> list[SyntheticExample]:
        """Return what the network was shown in one epoch in place of labeled rows.

        Each has a `seed` and `members`, as rows of the `X` given to `fit`, the `rule` that ended
        its neighbourhood ("size", "other-class" or "border") and the row it was `stopped_by`.
        """
        check_is_fitted(self)
        if self._neighbourhoods is None:
            return []
        return self._neighbourhoods.describe(self._sizes[epoch])

    def _is_trained(self) -> bool:
        curve = self.accuracy_curve_
        is_accurate = len(curve) >= self.min_epochs and curve[-1] >= self.stop_accuracy
        return is_accurate or len(curve) >= self.max_epochs

    def _check_parameters(self) -> None:
        if self.metric not in ("cosine", "mismatch"):
            raise ValueError(f"metric must be 'cosine' or 'mismatch', not {self.metric!r}.")
        check_scalar(self.max_neighbors, "max_neighbors", Integral, min_val=2)
        check_scalar(self.n_hidden, "n_hidden", Integral, min_val=0)
        check_scalar(
            self.learning_rate, "learning_rate", Real, min_val=0, include_boundaries="neither"
        )
        for name in ("batch_size", "min_epochs", "max_epochs"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        for name in ("synthesis_rate", "stop_accuracy"):
            check_scalar(getattr(self, name), name, Real, min_val=0, max_val=1)


@record
class Directions:
    """The view of texts as LSI vectors of unit length."""

    projection: Projection

    def compute(self, texts: Texts) -> Floats:
        directions: Floats = unit_rows(texts[self.projection])
        return directions


def fit_sulu(training: Training) -> Linear:
    return _fit(training, SYNTHESIS_RATE)


def fit_network(training: Training) -> Linear:
    return _fit(training, 0.0)


def fit_multi_sulu(training: Training) -> OneAgainstRest:
    return _fit_on_one_view(SYNTHESIS_RATE, training)


def fit_multi_network(training: Training) -> OneAgainstRest:
    return _fit_on_one_view(0.0, training)


def _fit_on_one_view(rate: float, training: Training) -> OneAgainstRest:
    """Return each class's network, with a text's direction worked out once for all."""
    shared = Directions(training.space.lsi)
    return fit_each(lambda question: replace(_fit(question, rate), view=shared), training)


def synthetic_examples(
    training: Training,
    max_neighbours: int = MAX_NEIGHBOURS,
    rate: float = SYNTHESIS_RATE,
    seed: int = 0,
) -> list[SyntheticExample]:
    """Return one epoch of the examples that `fit_sulu` would make, as rows of `space.texts`."""
    rows, vectors, classes = _examples(training)
    neighbourhoods = Neighbourhoods(vectors, classes, max_neighbours, SULU().metric)
    sizes = neighbourhoods.draw_sizes(rate, np.random.default_rng(seed))
    return neighbourhoods.describe(sizes, rows)


def _fit(training: Training, rate: float) -> Linear:
    _, vectors, classes = _examples(training)
    batch_size = 1 + int(np.sum(classes != UNLABELED)) // _STEPS_IN_EPOCH
    model = SULU(synthesis_rate=rate, batch_size=batch_size).fit(vectors, classes)
    return Linear(Directions(training.space.lsi), model.coefs_[0], model.intercepts_[0])


def _examples(training: Training) -> tuple[Ints, Floats, Ints]:
    """Return the rows to learn from, their directions in the LSI space, and their classes or -1."""
    kept = capped_labels(training.classes, MAX_LABELED)
    unlabeled = at_most(training.unlabeled, MAX_UNLABELED).astype(np.intp)
    rows = np.concatenate([training.labeled[kept], unlabeled])
    classes = np.concatenate([training.classes[kept], np.full(len(unlabeled), UNLABELED)])
    return rows, training.space.texts.take(rows)[Directions(training.space.lsi)], classes


class Network:
    """Softmax outputs over the inputs or over tanh units, trained on the cross-entropy."""

    def __init__(self, X: Any, n_hidden: int, n_classes: int, rng: np.random.Generator) -> None:
        widths = [X.shape[1], n_hidden, n_classes] if n_hidden else [X.shape[1], n_classes]
        # Weights and steps are scaled to the rows' length, so one learning rate suits any units.
        self._squared_length = float(row_norms(X, squared=True).mean()) or 1.0
        self.weights = [rng.normal(0, 0.1, shape) for shape in pairwise(widths)]
        self.weights[0] /= np.sqrt(self._squared_length)
        self.biases = [np.zeros(width) for width in widths[1:]]
        if n_hidden:  # tanh is odd, so units that all start unbiased are slow to learn an XOR.
            self.biases[0] = rng.normal(0, 0.5, n_hidden)

    def predict_proba(self, X: Any) -> Floats:
        if len(self.weights) == 2:
            X = np.tanh(X @ self.weights[0] + self.biases[0])
        return linear_probabilities(X, self.weights[-1], self.biases[-1])

    def train(self, X: Any, classes: Ints, learning_rate: float, batch_size: int) -> float:
        """Present each row once, in order. Returns the share that was right before its update."""
        targets = np.eye(len(self.biases[-1]))[classes]
        outputs = [
            self._step(inputs, columns, targets[rows], learning_rate)
            for rows, columns, inputs in _batches(X, batch_size)
        ]
        return float(np.mean(np.concatenate(outputs).argmax(axis=1) == classes))

    def _step(self, inputs: Floats, columns: Any, targets: Floats, learning_rate: float) -> Floats:
        # The arrays are tiny, so calls are the cost: `take`, `dot` and `reduce` are the cheapest.
        weights, biases = self.weights, self.biases
        first = weights[0] if columns is None else weights[0].take(columns, axis=0)
        scores: Floats = inputs.dot(first) + biases[0]
        if has_hidden := len(weights) == 2:
            hidden = np.tanh(scores)
            scores = hidden.dot(weights[1]) + biases[1]

        error = np.exp(scores - np.maximum.reduce(scores, axis=1, keepdims=True))
        error /= np.add.reduce(error, axis=1, keepdims=True)
        error -= targets
        error *= learning_rate / len(inputs)
        if has_hidden:
            output_error, error = error / hidden.shape[1], error.dot(weights[1].T)
            error *= 1 - hidden * hidden
            weights[1] -= hidden.T.dot(output_error)
            biases[1] -= np.add.reduce(output_error)
        first -= inputs.T.dot(error / self._squared_length)
        biases[0] -= np.add.reduce(error) * _BIAS_RATE
        if columns is not None:
            weights[0][columns] = first
        return scores


def _batches(X: Any, size: int) -> Iterator[tuple[slice, Any, Floats]]:
    """Yield each batch's rows, its columns with values (None for all), and a block of those."""
    is_sparse = sparse.issparse(X)
    for start in range(0, X.shape[0], size):
        rows = slice(start, start + size)
        if not is_sparse:
            yield rows, None, X[rows]
        elif size == 1:  # The usual case, and many times quicker than slicing the matrix.
            entries = slice(X.indptr[start], X.indptr[start + 1])
            yield rows, X.indices[entries], X.data[None, entries]
        else:
            batch = X[rows]
            columns = np.unique(batch.indices)
            yield rows, columns, batch[:, columns].toarray()
