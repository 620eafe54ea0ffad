"""Scaling a matrix's rows, keeping it in factors, and its truncated SVD.

The SVD is the subspace iteration of Halko, Martinsson and Tropp (2011). It is quicker than
scikit-learn's because it iterates on the matrix's shorter side and orthonormalises through the
small Gram matrix, so the long side is never factorised.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state

from semisup_core.arrays import Floats, Ints, Sparse

EXACT_UP_TO = 600
"""The shorter side, up to which the exact answer costs no more than an estimate."""
OVERSAMPLES = 10
BLOCK_COLUMNS = 48


def unit_rows(matrix: Any, norm: str = "l2") -> Any:
    """Return a copy with rows of length 1. Rows of zeros stay so, and the matrix may be empty."""
    if norm == "l2" and not sparse.issparse(matrix) and matrix.dtype.kind == "f":
        # Several times quicker than `normalize`, which checks and copies before it divides.
        lengths = np.sqrt(np.einsum("td,td->t", matrix, matrix))
        return matrix / np.where(lengths > 10 * np.finfo(lengths.dtype).eps, lengths, 1)[:, None]
    return matrix.copy() if 0 in matrix.shape else normalize(matrix, norm=norm)


def scaled_rows(matrix: Sparse, scales: Floats) -> Sparse:
    data = matrix.data * np.repeat(scales.astype(matrix.dtype), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


@dataclass(frozen=True, eq=False)
class Factored:
    """The sparse matrix `left @ right + rest`, whose parts have far fewer entries than it has."""

    left: Sparse
    right: Sparse
    rest: Sparse

    @property
    def shape(self) -> tuple[int, int]:
        return self.left.shape[0], self.right.shape[1]

    @property
    def dtype(self) -> Any:
        return self.rest.dtype

    @property
    def T(self) -> "Factored":  # noqa: N802 (as in NumPy)
        return Factored(self.right.T, self.left.T, self.rest.T)

    def __getitem__(self, rows: Ints | slice) -> "Factored":
        return Factored(self.left[rows], self.right, self.rest[rows])

    def __rmul__(self, factor: float) -> "Factored":
        return Factored(factor * self.left, self.right, factor * self.rest)

    def __matmul__(self, dense: Floats) -> Floats:
        product: Floats = self.rest @ dense
        product += self.left @ (self.right @ dense)
        return product

    def columns(self, columns: Ints) -> "Factored":
        return Factored(self.left, self.right[:, columns], self.rest[:, columns])

    def whole(self) -> Sparse:
        return self.left @ self.right + self.rest


def truncated_svd(
    matrix: Any, n_factors: int, *, n_iter: int = 4, random_state: Any = 0
) -> tuple[Floats, Floats]:
    """Return the largest singular values and, as columns, their right singular vectors.

    Factors beyond the rank of the matrix are all zero.
    """
    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    if tall.shape[1] <= max(EXACT_UP_TO, n_factors + OVERSAMPLES):
        tall = tall.whole() if isinstance(tall, Factored) else tall
        values, vectors = _gram_svd(tall.astype(np.float64), n_factors)
        if is_wide:
            vectors = tall @ (vectors / values)
    else:
        basis = _leading_subspace(tall, n_factors + OVERSAMPLES, n_iter, random_state)
        image = _by_blocks(tall.__matmul__, basis)
        values, rotation = _gram_svd(image, n_factors)
        vectors = image @ (rotation / values) if is_wide else basis @ rotation

    # A singular vector's sign is arbitrary, so fix one.
    vectors *= np.where(vectors.sum(axis=0) < 0, -1, 1).astype(vectors.dtype)
    if missing := n_factors - len(values):
        values, vectors = np.pad(values, (0, missing)), np.pad(vectors, ((0, 0), (0, missing)))
    return values.astype(matrix.dtype, copy=False), vectors.astype(matrix.dtype, copy=False)


def _leading_subspace(tall: Any, width: int, n_iter: int, random_state: Any) -> Floats:
    rng = np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))
    basis: Floats = rng.standard_normal((tall.shape[1], width), dtype=tall.dtype)
    for _ in range(n_iter):
        spanning = _by_blocks(lambda block: tall.T @ (tall @ block), basis)
        # Double precision, because the Gram matrix holds the singular values' fourth powers.
        lengths, rotation = _gram_svd(spanning.astype(np.float64), width)
        basis = spanning @ (rotation / lengths).astype(tall.dtype)
    return basis


def _by_blocks(product: Callable[[Floats], Floats], basis: Floats) -> Floats:
    """Return `product(basis)` a few columns at a time, in two threads.

    A sparse product uses only one core, and a narrow block stays in that core's cache.
    """
    blocks = np.array_split(basis, 2 * (1 + basis.shape[1] // (2 * BLOCK_COLUMNS)), axis=1)
    with ThreadPoolExecutor(2) as threads:
        return np.hstack([*threads.map(product, blocks)])


def _gram_svd(tall: Any, n_factors: int) -> tuple[Floats, Floats]:
    """Return up to `n_factors` singular values above rounding error, and their right vectors."""
    gram = tall.T @ tall
    squares, vectors = np.linalg.eigh(gram.toarray() if sparse.issparse(gram) else gram)
    noise = 10 * np.finfo(squares.dtype).eps * squares.max(initial=0)
    kept = np.flatnonzero(squares > noise)[::-1][:n_factors]
    return np.sqrt(squares[kept]), vectors[:, kept]
