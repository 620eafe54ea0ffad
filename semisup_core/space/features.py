"""The views that `auto` learns from, fitted to a corpus and taken of it."""

from collections.abc import MutableMapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats, Ints
from semisup_core.progress import Progress, silent
from semisup_core.records import record
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.long_tone import LongTone, fit_long_tone
from semisup_core.space.neighbours import (
    MAX_ANCHORS,
    Landmarks,
    Neighbours,
    Position,
    Smoothed,
    fit_landmarks,
    fit_neighbours,
    fit_position,
    fit_smoothed,
)
from semisup_core.space.tables.columns import Columns
from semisup_core.space.tables.numbers import Diffusion, Kernel, fit_kernels
from semisup_core.space.text.boilerplate import find_boilerplate, without_boilerplate
from semisup_core.space.text.passages import is_long
from semisup_core.space.text.patterns import Patterns, fit_patterns
from semisup_core.space.text.tone import Tone, fit_tone
from semisup_core.space.text.weighting import Weighted
from semisup_core.space.topics import Meaning, Topics, centred, fit_topics
from semisup_core.space.views import Texts, View

MAX_FITTED = 30_000
"""Texts that patterns and topics are fitted on. More would hardly change them."""
MAX_COMPARED, MAX_TONED = 300, 2_000
"""Texts in which boilerplate is sought, and long texts from which words learn their tone."""
BATCH = 10_000
MAX_FACTORED = 10_000
"""Of those texts, the ones that the topics' SVD reads. Its time is most of a first model's."""
ROUGH_TEXTS, ROUGH_FACTORS = 5_000, 48
SPELLING_SHARE = 0.8
PHRASE_SHARE = 0.5
TOPIC_SHARE, TOPIC_SHARES = 0.55, {None: 0.8, "best": 0.2}
"""The length of a text's topics beside its encoder vector, when neighbours are sought. The better
the encoder, the less the corpus's own topics have to add."""
LONG_TOPIC_SHARE = 0.9
"""Long texts have words enough for good topics."""
COLUMN_SHARE = 0.4
"""The length of a text's feature columns."""
PROFILE_WIDTH = 64


@record
class ColumnFeatures:
    columns: Columns
    profile: Topics
    """What topics are to a text."""
    kernel: Kernel | None
    diffusion: Diffusion | None

    @property
    def by_name(self) -> dict[str, View[Any]]:
        curved = {"kernel": self.kernel, "diffusion": self.diffusion}
        return self.columns.by_name | {name: view for name, view in curved.items() if view}

    def shares(self, whole: float) -> dict[View[Floats], float]:
        """Return the views that give a row its position, with their lengths."""
        shares: dict[View[Floats], float] = {self.kernel: whole} if self.kernel else {}
        if not shares or self.columns.by_name.keys() != {"numbers"}:
            shares[self.profile] = whole
        return shares


@record
class Features:
    words: Weighted
    phrases: Patterns
    openings: Patterns
    topics: Topics
    position: Position
    neighbours: Neighbours | Landmarks | None
    smoothed: Smoothed | None
    """None without an encoder, where it costs accuracy."""
    meaning: Meaning | None
    tone: Tone | None
    """None unless the texts are in English, and most are short."""
    columns: ColumnFeatures | None = None
    long_tone: LongTone | None = None
    """None unless most of the texts are long, and in English."""

    @property
    def by_name(self) -> dict[str, View[Any]]:
        views = {name: view for name, view in vars(self).items() if view is not None}
        return views | views.pop("columns").by_name if self.columns else views


def fit_features(
    texts: Texts,
    n_examples: int,
    words: Weighted,
    encoder: str | None,
    vectors: MutableMapping[str, Floats] | None,
    progress: Progress,
    columns: Columns | None = None,
) -> Features:
    """Return the fitted views, and leave `texts` knowing each one's matrix."""
    meaning, some = None, texts.take(at_random(n_examples, MAX_COMPARED))
    boilerplate = find_boilerplate(some.prose)
    are_long = np.mean([is_long(without_boilerplate(one, boilerplate)) for one in some.prose]) > 0.5
    if encoder:
        view = replace(Encoder.named(encoder), boilerplate=boilerplate)
        encoded = view.encode(texts.documents, vectors, progress)
        meaning = Meaning(view, encoded[:n_examples].mean(axis=0))
        texts.known[meaning] = centred(encoded, meaning.centre)

    progress("Finding phrases and topics", 0)
    is_small = len(texts) <= MAX_FITTED
    fitted = texts if is_small else texts.take(_sample(n_examples, len(texts), MAX_FITTED))
    phrases, openings, spellings = (
        fit_patterns(kind, fitted, words.terms.language)
        for kind in ("phrases", "openings", "spellings")
    )
    progress("Finding phrases and topics", 0.3)
    factored = fitted.take(at_random(len(fitted), MAX_FACTORED))
    topics = fit_topics(factored, {words: 1, spellings: SPELLING_SHARE, phrases: PHRASE_SHARE})
    tone, long_tone = None, None
    if words.terms.language == "english" and are_long:
        long_tone = fit_long_tone(
            texts.take(at_random(n_examples, MAX_TONED)), words.terms, meaning
        )
    elif words.terms.language == "english":
        tone = fit_tone(fitted)
    views: list[View[Any] | None] = [phrases, openings, topics, tone, long_tone]
    take_views(texts, views, "Reading your texts' topics", progress)
    texts.known.pop(spellings, None)  # It is large, and only the topics read it.

    progress("Finding similar texts", 0)
    # Shuffled, so that no model holds anything in the order of the corpus.
    sample = np.random.default_rng(0).permutation(_sample(n_examples, len(texts), MAX_ANCHORS))
    anchors = texts.take(sample)
    share = TOPIC_SHARES.get(encoder or None, LONG_TOPIC_SHARE if are_long else TOPIC_SHARE)
    shares: dict[View[Floats], float] = {topics: share}
    shares |= {meaning: 1} if meaning else {}
    beside = _column_features(texts, n_examples, columns, progress) if columns else None
    shares |= beside.shares(COLUMN_SHARE) if beside else {}
    position = fit_position(anchors, shares, exact=meaning is not None)
    neighbours = fit_neighbours(anchors, position) if meaning else fit_landmarks(anchors, position)
    smoothed = fit_smoothed(anchors, neighbours) if isinstance(neighbours, Neighbours) else None
    take_views(texts, [position, neighbours, smoothed], "Finding similar texts", progress)
    near = position, neighbours, smoothed
    return Features(words, phrases, openings, topics, *near, meaning, tone, beside, long_tone)


def fit_rough_features(
    texts: Texts, n_examples: int, words: Weighted, columns: Columns | None = None
) -> Features:
    """Return views of the words alone, which take a fraction of the time."""
    sample = texts.take(
        np.random.default_rng(0).permutation(_sample(n_examples, len(texts), ROUGH_TEXTS))
    )
    phrases, openings = _no_patterns(words)
    topics = fit_topics(sample, {words: 1}, ROUGH_FACTORS)
    position = fit_position(sample, {topics: 1}, exact=False)
    take_views(texts, [phrases, openings, topics, position], "", silent)
    beside = _column_features(texts, n_examples, columns, silent) if columns else None
    return Features(words, phrases, openings, topics, position, None, None, None, None, beside)


def fit_wordless_features(
    texts: Texts, words: Weighted, columns: Columns, progress: Progress
) -> Features:
    """Return the views of rows that have only feature columns. Those of words are empty."""
    phrases, openings = _no_patterns(words)
    own = _column_features(texts, len(texts), columns, progress)
    position = fit_position(
        texts.take(at_random(len(texts), MAX_ANCHORS)), own.shares(1), exact=True
    )
    take_views(texts, [phrases, openings, position], "Finding similar rows", progress)
    return Features(words, phrases, openings, own.profile, position, None, None, None, None, own)


def _no_patterns(words: Weighted) -> list[Patterns]:
    return [
        Patterns(kind, words.terms.language, (), np.empty(0, np.float32))
        for kind in ("phrases", "openings")
    ]


def fit_column_features(examples: Texts, columns: Columns) -> ColumnFeatures:
    profile = fit_topics(examples, {columns: 1}, PROFILE_WIDTH)
    kernels = fit_kernels(examples, columns.numbers) if columns.numbers.names else (None, None)
    return ColumnFeatures(columns, profile, *kernels)


def _column_features(
    texts: Texts, n_examples: int, columns: Columns, progress: Progress
) -> ColumnFeatures:
    features = fit_column_features(texts.take(at_random(n_examples, MAX_ANCHORS)), columns)
    views: list[View[Any] | None] = [features.profile, features.kernel, features.diffusion]
    take_views(texts, views, "Finding similar rows", progress)
    return features


def at_random(n: int, at_most: int) -> Ints:
    return _sample(n, n, at_most)


def _sample(n_examples: int, n_texts: int, at_most: int) -> Ints:
    """Return random rows. The background gets the room that is left, and a quarter at least."""
    rng = np.random.default_rng(0)
    n_background = min(n_texts - n_examples, max(at_most // 4, at_most - n_examples))
    examples = rng.permutation(n_examples)[: at_most - n_background]
    background = n_examples + rng.permutation(n_texts - n_examples)[:n_background]
    return np.sort(np.concatenate([examples, background]))


def take_views(texts: Texts, wanted: list[View[Any] | None], step: str, progress: Progress) -> None:
    """Compute views a batch at a time, so that their sources are never held for all texts."""
    views = [view for view in wanted if view and view not in texts.known]
    if len(texts) <= MAX_FITTED:  # They are held already, from fitting.
        progress(step, 0)
        texts.known.update({view: texts[view] for view in views})
        return
    blocks: dict[View[Any], list[Any]] = {view: [] for view in views}
    dense: dict[View[Any], Floats] = {}
    for start in range(0, len(texts), BATCH):
        batch = texts.take(np.arange(start, min(start + BATCH, len(texts))))
        for view in views:
            if sparse.issparse(block := batch[view]):
                blocks[view].append(block)
                continue
            if view not in dense:  # Filled in place, since joining blocks would need it twice.
                dense[view] = np.empty((len(texts), block.shape[1]), block.dtype)
            dense[view][start : start + BATCH] = block
        progress(step, (start + len(batch)) / len(texts))
    for view in views:
        texts.known[view] = dense[view] if view in dense else sparse.vstack(blocks.pop(view))
