"""The network that SULU trains: back-propagation, with one hidden layer or none.

scikit-learn's `MLPClassifier` won't do. SULU stops on the share of examples that were right as
they were presented, which that doesn't report, and it updates every weight for each sparse row.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.linear import linear_probabilities

_BIAS_RATE = 0.1
"""Every example moves the first layer's biases, so at the full rate they would only jitter."""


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
