"""Slow work that needs no new labels: done once, and kept in the project's cache."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.errors import SemisupError
from semisup_core.progress import Progress
from semisup_core.runtime.cache import Cache
from semisup_core.space.space import Space, build_space
from semisup_core.space.views import Texts
from semisup_core.store.corpus import Corpus, text_key

if TYPE_CHECKING:
    from semisup_core.runtime.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Job(ABC, Generic[T]):
    """A result that depends only on the corpus and on the job's fields, which are JSON scalars."""

    @abstractmethod
    def run(self, workspace: "Workspace", corpus: Corpus, progress: Progress) -> T: ...

    def pack(self, result: T) -> Any:
        """The result as something that a record's field may hold."""
        return result

    def unpack(self, packed: Any, corpus: Corpus) -> T:
        return cast(T, packed)


@dataclass(frozen=True)
class SpaceJob(Job[Space]):
    language: str
    encoder: str | None = None
    with_background: bool = True

    def run(self, workspace: "Workspace", corpus: Corpus, progress: Progress) -> Space:
        if not corpus.examples:
            raise SemisupError("The project has no texts yet. Add labeled or unlabeled texts.")
        background = self._background(corpus)
        with _vectors(workspace.cache, self.encoder, [*corpus.examples, *background]) as vectors:
            return build_space(
                corpus.examples,
                background,
                language=self.language,
                encoder=self.encoder,
                vectors=vectors,
                progress=progress,
            )

    def pack(self, result: Space) -> Any:
        parts = tuple((f.name, getattr(result, f.name)) for f in fields(Space) if f.name != "texts")
        return parts, tuple(result.texts.known.items())

    def unpack(self, packed: Any, corpus: Corpus) -> Space:
        parts, known = packed
        texts = Texts([*corpus.examples, *self._background(corpus)], dict(known))
        return Space(texts=texts, **dict(parts))

    def _background(self, corpus: Corpus) -> list[str]:
        return corpus.passages if self.with_background else []


@contextmanager
def _vectors(cache: Cache, encoder: str | None, texts: list[str]) -> Iterator[dict[str, Floats]]:
    """The encoder's vectors by text, so that a new file or a cancelled build repeats no work."""
    vectors: dict[str, Floats] = {}
    path = cache.path(None, "vectors", encoder)
    if encoder and (stored := cache.read(path)):
        by_key = dict(zip(stored[0].tolist(), stored[1], strict=True))
        vectors = {text: by_key[key] for text in texts if (key := text_key(text)) in by_key}
    n_known = len(vectors)
    try:
        yield vectors
    finally:
        if len(vectors) > n_known:
            keys = np.array([text_key(text) for text in vectors], np.int64)
            cache.write(path, (keys, np.array(list(vectors.values()))))
