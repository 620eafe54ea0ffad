"""Dense views of what a text is about, each centred on the corpus and of unit length."""

from functools import cached_property

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.records import record
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.lsi import factors_for
from semisup_core.space.matrices import Factored, scaled_rows, truncated_svd, unit_rows
from semisup_core.space.views import Texts, View

WIDTHS = (16, 64, 256)
MAX_COLUMNS = 40_000


def centred(rows: Floats, centre: Floats) -> Floats:
    """Return unit rows about `centre`. A row of zeros knows nothing of its text, and stays zero."""
    moved = rows - centre
    moved[~rows.any(axis=1)] = 0
    units: Floats = unit_rows(moved)
    return units


@record
class Topics:
    """LSI of several sparse views at once, read at a few widths.

    Each width is scaled to the same length. So broad subjects, which few labels can learn, count
    as much as the many fine distinctions.
    """

    sources: tuple[View[Sparse], ...]
    shares: tuple[float, ...]
    columns: Ints
    """The sources' commonest columns, which alone have vectors."""
    vectors: Floats
    """Columns × factors, in half precision to keep models small."""
    centre: Floats
    widths: tuple[int, ...]

    def compute(self, texts: Texts) -> Floats:
        factors = _joined(texts, self.sources, self.shares).columns(self.columns) @ self._vectors
        readings = [centred(factors[:, :width], self.centre[:width]) for width in self.widths]
        topics: Floats = unit_rows(np.hstack(readings))
        return topics

    @cached_property
    def _vectors(self) -> Floats:
        return self.vectors.astype(np.float32)


def fit_topics(texts: Texts, shares: dict[View[Sparse], float], widest: int = WIDTHS[-1]) -> Topics:
    sources = tuple(shares), tuple(shares.values())
    rows = _joined(texts, *sources)
    n_texts = np.bincount(rows.whole().indices, minlength=rows.shape[1])
    columns = np.sort(np.argsort(-n_texts, kind="stable")[:MAX_COLUMNS])
    rows = rows.columns(columns)
    n_factors = factors_for(rows.shape, at_most=widest)
    vectors = truncated_svd(rows, n_factors, n_iter=2)[1]
    centre = rows.T @ np.full(len(texts), 1 / len(texts), np.float32) @ vectors
    widths = tuple(sorted({min(width, n_factors) for width in WIDTHS}))
    return Topics(*sources, columns, vectors.astype(np.float16), centre, widths)


def _joined(texts: Texts, sources: tuple[View[Sparse], ...], shares: tuple[float, ...]) -> Factored:
    """Return the sources side by side, each times its share, in rows of unit length."""
    lefts, rights, rests, squares = [], [], [], np.zeros(len(texts))
    for source, share in zip(sources, shares, strict=True):
        block = texts[source]
        if isinstance(block, Factored):  # Its rows have a length of 1, or are empty.
            squares += share**2 * (block.left.sum(axis=1) > 0)
        else:
            squares += share**2 * block.power(2).sum(axis=1)
            block = Factored(block[:, :0], block[:0], block)
        lefts.append(share * block.left)
        rights.append(block.right)
        rests.append(share * block.rest)
    scales = np.where(squares > 0, squares, 1) ** -0.5
    left, rest = (scaled_rows(sparse.hstack(each, "csr"), scales) for each in (lefts, rests))
    return Factored(left, sparse.block_diag(rights, "csr"), rest)


@record
class Meaning:
    """The encoder's vectors, less what all texts of the corpus have in common."""

    encoder: Encoder
    centre: Floats

    def compute(self, texts: Texts) -> Floats:
        return centred(texts[self.encoder], self.centre)
