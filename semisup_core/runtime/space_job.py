"""The job that builds a project's space."""

from collections import UserDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.errors import SemisupError
from semisup_core.runtime.jobs import Cache, Job, Results
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.space import WORTH_REUSING, Space, build_space, folded_in
from semisup_core.space.views import Texts
from semisup_core.store.corpus import Corpus
from semisup_core.store.encoding import text_key

MOST_FILES = 20
PARTS_FOR_LAYOUT = 2
"""Of what `pack` returns: the space's fields, and the matrices that a map is made from."""


@dataclass(frozen=True)
class SpaceJob(Job[Space]):
    language: str
    encoder: str | None = None
    with_background: bool = True
    rough: bool = False

    @property
    def is_stopgap(self) -> bool:
        return self.rough

    def run(self, results: Results, corpus: Corpus) -> Space:
        if not corpus.examples:
            raise SemisupError("The project has no texts yet. Add labeled or unlabeled texts.")
        background = self._background(corpus)
        with _vectors(results.cache, self.encoder) as vectors:
            earlier = None if self.rough else self._earlier(results, corpus)
            new = corpus.examples[earlier.n_examples :] if earlier else []
            if earlier and (space := folded_in(earlier, new, vectors, results.progress)):
                return space
            del earlier  # It may be gigabytes.
            return build_space(
                corpus.examples,
                background,
                language=self.language,
                encoder=self.encoder,
                vectors=vectors,
                progress=results.progress,
                rough=self.rough,
            )

    def pack(self, result: Space) -> Any:
        parts = tuple((f.name, getattr(result, f.name)) for f in fields(Space) if f.name != "texts")
        others = dict(result.texts.known)
        for_layout = tuple(
            (view, others.pop(view))
            for view in (result.terms, result.weighted, result.columns)
            if view in others
        )
        return parts, for_layout, tuple(others.items())

    def unpack(self, packed: Any, corpus: Corpus) -> Space:
        parts, *matrices = packed
        known = dict(chain(*matrices))
        examples = corpus.examples[: dict(parts)["n_examples"]]
        return Space(texts=Texts([*examples, *self._background(corpus)], known), **dict(parts))

    def for_layout(self, results: Results, corpus: Corpus) -> Space:
        """Return the space, sparing a worker the gigabytes of matrices that no map needs."""
        if not results.holds(self, corpus) and (
            packed := results.cache.read(results.path(self, corpus), first=PARTS_FOR_LAYOUT)
        ):
            return self.unpack(packed, corpus)
        return results.get(self, corpus)

    def _earlier(self, results: Results, corpus: Corpus) -> Space | None:
        """Return the cached space of the corpus as it was before its newest files."""
        batches = corpus.by_row(corpus.batches)
        for n_rows in (np.flatnonzero(np.diff(batches))[::-1][:MOST_FILES] + 1).tolist():
            path = results.cache.path(corpus.key_of_first(n_rows), type(self).__name__, self)
            if n_rows >= WORTH_REUSING and (packed := results.cache.read(path)):
                return self.unpack(packed, corpus)
        return None

    def _background(self, corpus: Corpus) -> list[str]:
        return corpus.passages if self.with_background else []


class _Vectors(UserDict[str, Floats]):
    """The encoder's vectors by text. Those that were stored are found by the text's key."""

    def __init__(self, keys: Iterable[int] = (), vectors: Iterable[Floats] = ()) -> None:
        super().__init__()
        self.stored = dict(zip(keys, vectors, strict=True))

    def __contains__(self, text: object) -> bool:
        return text in self.data or text_key(str(text)) in self.stored

    def __missing__(self, text: str) -> Floats:
        return self.stored[text_key(text)]


@contextmanager
def _vectors(cache: Cache, encoder: str | None) -> Iterator[_Vectors]:
    """Keep the encoder's vectors, so that a new file or a cancelled build repeats no work."""
    path = cache.path(None, "vectors", encoder and Encoder.named(encoder))
    stored = cache.read(path) if encoder else None
    vectors = _Vectors(stored[0].tolist(), stored[1]) if stored else _Vectors()
    try:
        yield vectors
    finally:
        if vectors:
            by_key = vectors.stored | {text_key(text): new for text, new in vectors.items()}
            cache.write(path, (np.array([*by_key], np.int64), np.array([*by_key.values()])))
