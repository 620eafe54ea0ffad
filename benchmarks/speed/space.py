"""How quickly texts become an LSI space, beside scikit-learn and gensim."""

from pathlib import Path

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LogEntropyModel, LsiModel
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.extmath import randomized_svd

from benchmarks.datasets import load
from benchmarks.speed.table import Row, timed
from semisup_core.arrays import Floats, Sparse
from semisup_core.space.lsi import Projection, fit_projection
from semisup_core.space.text.terms import fit_terms
from semisup_core.space.text.weighting import weigh

FACTORS = 200
SHORT_TEXTS = 100_000


def rows(data: Path) -> list[Row]:
    posts = load(data, "newsgroups", "pool")["text"].tolist()
    turns = load(data, "dialogue_turns", "all")["text"][:SHORT_TEXTS].tolist()
    return [
        _beside_scikit_learn("newsgroups", posts, "2× faster"),
        _beside_scikit_learn(f"{len(turns):,} short texts", turns, "2.5× faster"),
        _beside_gensim(posts),
    ]


def _beside_scikit_learn(name: str, texts: list[str], target: str) -> Row:
    def build() -> tuple[Projection, Sparse, Floats]:
        terms, counts = fit_terms(texts)
        projection, weighted = fit_projection(terms, counts, FACTORS)
        return projection, counts, weighted @ projection.term_vectors

    ours, (projection, counts, _) = timed(build)
    steps = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2), TruncatedSVD(FACTORS))
    peer, _ = timed(lambda: steps.fit_transform(texts))
    work = f"Texts to {FACTORS} factors, {name} ({_energy(projection, counts):.1%} of the energy)"
    return Row(work, ours, "`TfidfVectorizer` + `TruncatedSVD`", peer, f"{target}, 97% kept")


def _beside_gensim(texts: list[str]) -> Row:
    terms, counts = fit_terms(texts)
    ours, _ = timed(lambda: fit_projection(terms, counts, FACTORS))
    corpus = list(Sparse2Corpus(counts, documents_columns=False))
    words = dict(enumerate(terms.stems))
    peer, _ = timed(lambda: LsiModel(LogEntropyModel(corpus)[corpus], FACTORS, words))
    name = "gensim `LogEntropyModel` + `LsiModel`"
    return Row("The SVD step, newsgroups", ours, name, peer, "4× faster")


def _energy(projection: Projection, counts: Sparse) -> float:
    """The squared length that the space keeps, as a share of what a converged SVD keeps."""
    is_factored = projection.term_vectors.any(axis=1)  # Long texts' numbers are left out.
    weighted = weigh(counts, projection.weighted.weights * is_factored)
    vectors = weighted @ projection.term_vectors
    _, best, _ = randomized_svd(weighted, FACTORS, n_oversamples=50, n_iter=10, random_state=0)
    return float(np.square(vectors, dtype=np.float64).sum() / np.square(best).sum())
