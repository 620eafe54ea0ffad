"""Scaling the rows of a matrix, dense or sparse."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize


def unit_rows(matrix: Any, norm: str = "l2") -> Any:
    """Return a copy with rows of length 1. Rows of zeros stay so, and the matrix may be empty."""
    if norm == "l2" and not sparse.issparse(matrix) and matrix.dtype.kind == "f":
        # Several times quicker than `normalize`, which checks and copies before it divides.
        lengths = np.sqrt(np.einsum("td,td->t", matrix, matrix))
        return matrix / np.where(lengths > 10 * np.finfo(lengths.dtype).eps, lengths, 1)[:, None]
    return matrix.copy() if 0 in matrix.shape else normalize(matrix, norm=norm)
