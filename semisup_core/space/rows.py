"""Scaling the rows of a matrix, dense or sparse."""

from typing import Any

from sklearn.preprocessing import normalize


def unit_rows(matrix: Any, norm: str = "l2") -> Any:
    """Return a copy with rows of length 1. Rows of zeros stay so, and the matrix may be empty."""
    return matrix.copy() if 0 in matrix.shape else normalize(matrix, norm=norm)
