"""The space: all that the methods need of a corpus before it has any labels.

A further file is folded into it, where fitting it again would change little.
"""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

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
from semisup_core.space.text.terms import SMALL_CORPUS, Terms, fit_terms
from semisup_core.space.text.weighting import Tfidf, Weighted, entropy_weights, fit_tfidf
from semisup_core.space.views import Texts

MAX_LSI_TEXTS = 100_000

WORTH_REUSING = 10_000
"""Examples. A smaller space is built in seconds, and still gains from every text."""
MOST_FOLDED = 0.25
"""Of the examples that the views were fitted on."""
NEW_WORD_SHARE, NEW_WORD_TEXTS = 0.005, 8
"""An unknown word in so many of the new texts is a new topic, which the space must learn."""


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


def folded_in(
    space: Space, new: Sequence[Document], vectors: MutableMapping[str, Floats], progress: Progress
) -> Space | None:
    """Return the space with further examples, or None if they call for a new one."""
    n_old, n_examples = space.n_examples, space.n_examples + len(new)
    if space.n_fitted < WORTH_REUSING or n_examples > (1 + MOST_FOLDED) * space.n_fitted:
        return None
    if space.columns:  # New categories and scales would go unseen.
        return None
    added = Texts(new)
    uses = np.bincount(space.terms.count_unknown(added).indices, minlength=1)
    if uses.max() >= max(NEW_WORD_TEXTS, NEW_WORD_SHARE * len(new)):
        return None
    if meaning := space.features.meaning:
        added.known[meaning.encoder] = meaning.encoder.encode(new, vectors, progress)
    take_views(added, [*space.texts.known], "Reading the new texts", progress)

    def joined(old: Any, more: Any) -> Any:
        stack = sparse.vstack if sparse.issparse(old) else np.vstack
        return stack([old[:n_old], more, old[n_old:]])

    strings = space.texts.documents
    known = {view: joined(old, added[view]) for view, old in space.texts.known.items()}
    texts = Texts([*strings[:n_old], *new, *strings[n_old:]], known)
    return replace(space, texts=texts, n_examples=n_examples)
