"""The space: all that the methods need of a corpus before it has any labels."""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from semisup_core.arrays import Floats
from semisup_core.documents import Document, has_cells
from semisup_core.errors import SemisupError
from semisup_core.memo import Memo
from semisup_core.progress import Progress, silent
from semisup_core.space.features import (
    MAX_FITTED,
    ROUGH_FACTORS,
    ROUGH_TEXTS,
    Features,
    at_random,
    fit_features,
    fit_rough_features,
    fit_wordless_features,
    take_views,
)
from semisup_core.space.lsi import (
    FACTORS,
    Projection,
    factors_for,
    fit_joint_projection,
    fit_projection,
)
from semisup_core.space.tables.columns import Columns, fit_columns
from semisup_core.space.text.log_entropy import Weighted, entropy_weights
from semisup_core.space.text.terms import Terms, fit_terms
from semisup_core.space.text.tfidf import Tfidf, fit_tfidf
from semisup_core.space.views import Texts

MAX_LSI_TEXTS = 100_000
SMALL_CORPUS = 2_000
"""Texts, below which a word that only one has is kept. It may be all that a label has to teach."""


class NoWordsError(SemisupError):
    """No example has a word that is counted."""


@dataclass(frozen=True, eq=False)
class Space:
    """A corpus and its views. Every field but `texts` is a record or a scalar, for the cache."""

    texts: Texts
    """The distinct texts: the examples, labeled or not, and then the background."""
    n_examples: int
    terms: Terms
    weighted: Weighted
    lsi: Projection
    """The LSI paper's space with background."""
    tfidf: Tfidf
    """The baseline's view, fitted on the examples alone."""
    features: Features
    """What `auto` learns from."""
    n_fitted: int
    """The examples that there were when the views were fitted. Later ones were only folded in."""

    @cached_property
    def memo(self) -> Memo:
        return Memo()

    @property
    def columns(self) -> Columns | None:
        return self.lsi.columns

    @property
    def has_words(self) -> bool:
        return bool(self.terms.stems)

    @property
    def noun(self) -> str:
        """What the screens call one of the examples."""
        return "text" if self.has_words else "row"


def build_space(
    examples: Sequence[Document],
    background: Sequence[str],
    *,
    language: str = "english",
    encoder: str | None = None,
    vectors: MutableMapping[str, Floats] | None = None,
    progress: Progress = silent,
    rough: bool = False,
) -> Space:
    """Return a corpus's space. `vectors`, the encoder's by text, is read and filled in.

    A `rough` one is quick to build, and serves until the real one is ready.
    """
    texts = Texts([*examples, *background])

    progress("Counting words", 0.0)
    terms, counts = fit_terms(texts, language, min_texts=1 if len(texts) < SMALL_CORPUS else None)
    columns = None
    if any(map(has_cells, examples[:1])):
        progress("Reading the columns", 0.0)
        fitted = texts.take(at_random(len(examples), MAX_FITTED))
        columns = fit_columns(fitted)
        take_views(texts, [columns.numbers, columns.levels, columns.kmers, columns], "", silent)
    elif counts.indptr[len(examples)] == 0:
        raise NoWordsError(
            "The texts have no words to learn from: they hold only punctuation, symbols or very "
            "common words. Check that the right column was read as the text."
        )
    progress("Counting words", 0.5)
    tfidf, tfidf_rows = fit_tfidf(texts, len(examples))

    progress("Finding which words go together", 0.0)
    most_texts, most_factors = (ROUGH_TEXTS, ROUGH_FACTORS) if rough else (MAX_LSI_TEXTS, FACTORS)
    sample = at_random(len(texts), most_texts) if len(texts) > most_texts else None
    texts.known.update({terms: counts, tfidf: tfidf_rows})
    if columns:
        weighted = Weighted(terms, entropy_weights(counts))
        take_views(texts, [weighted], "", silent)
        lsi = fit_joint_projection(
            weighted, columns, texts if sample is None else texts.take(sample)
        )
        take_views(texts, [lsi], "", silent)
    else:
        lsi, rows = fit_projection(terms, counts, factors_for(counts.shape, most_factors), sample)
        texts.known.update({lsi.weighted: rows, lsi: rows @ lsi.term_vectors})
    if columns and not terms.stems:
        features = fit_wordless_features(texts, lsi.weighted, columns, progress)
    elif rough:
        features = fit_rough_features(texts, len(examples), lsi.weighted, columns)
    else:
        features = fit_features(
            texts, len(examples), lsi.weighted, encoder, vectors, progress, columns
        )
    return Space(texts, len(examples), terms, lsi.weighted, lsi, tfidf, features, len(examples))
