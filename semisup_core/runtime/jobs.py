"""Slow work that needs no new labels: done once, and kept in the project's cache."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, Generic, TypeVar, cast
from zipfile import ZipFile

from filelock import FileLock

from semisup_core.files.archive import DAMAGE, read_manifest, read_root, write_archive
from semisup_core.files.atomic import cannot_write
from semisup_core.progress import Progress
from semisup_core.store.corpus import Corpus
from semisup_core.store.store import Store

RECIPE = 7
"""Raise this when a job's result changes for the same inputs, so that none is read stale."""
ANY_CORPUS = "shared"

T = TypeVar("T")


class Cache:
    """A project's cache folder. Any of its files may be missing or damaged at any time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, corpus_key: str | None, kind: str, settings: object) -> Path:
        digest = blake2b(f"{settings!r}{RECIPE}".encode(), digest_size=8).hexdigest()
        return self.folder / f"{corpus_key or ANY_CORPUS}-{kind}-{digest}.zip"

    def read(self, path: Path, first: int | None = None) -> Any:
        """Return what was stored, or None. Of a tuple, only the `first` items may be asked for."""
        try:
            with ZipFile(path) as zipped:
                manifest = read_manifest(zipped)
                if first:
                    manifest["root"] = manifest["root"][:first]
                return read_root(zipped, manifest)
        except DAMAGE:
            return None

    def write(self, path: Path, packed: Any) -> None:
        with suppress(OSError):  # Writing then fails too, and says why.
            self.folder.mkdir(parents=True, exist_ok=True)
        write_archive(path, {}, packed, compress=False)

    @contextmanager
    def building(self, path: Path) -> Iterator[None]:
        """Have other programs wait for this entry, and not build it too."""
        try:
            held = FileLock(path.with_suffix(".lock")).acquire()
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        with held:
            for abandoned in self.folder.glob(f".{path.name}.*"):
                abandoned.unlink(missing_ok=True)
            yield

    def keep_only(self, corpus_key: str) -> None:
        for path in self.folder.glob("*"):
            if not path.name.lstrip(".").startswith((corpus_key, ANY_CORPUS)):
                with suppress(OSError):  # Windows keeps a file that another program has open.
                    path.unlink()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@dataclass(frozen=True)
class Job(ABC, Generic[T]):
    """A result that depends only on the corpus and on the job's fields, which are JSON scalars."""

    @property
    def is_stopgap(self) -> bool:
        return False

    @abstractmethod
    def run(self, results: "Results", corpus: Corpus) -> T:
        """Return the result. `results` has those of the jobs that this one builds on."""

    def pack(self, result: T) -> Any:
        """Return the result as something that a record's field may hold."""
        return result

    def unpack(self, packed: Any, corpus: Corpus) -> T:
        return cast(T, packed)


class Results:
    """The results of one project's jobs, in memory and in its cache."""

    def __init__(self, store: Store, cache: Cache, progress: Progress) -> None:
        self.store, self.cache, self.progress = store, cache, progress
        self._known: dict[tuple[str, Job[Any]], Any] = {}

    def get(self, job: Job[T], corpus: Corpus) -> T:
        """Return a job's result from memory, else from the cache, else worked out here and now."""
        if (result := self.cached(job, corpus)) is not None:
            return result
        path = self.path(job, corpus)
        with self.cache.building(path):
            if (result := self.cached(job, corpus)) is None:
                result = job.run(self, corpus)
                self.cache.write(path, job.pack(result))
                self._remember(job, corpus, result)
        if not job.is_stopgap:  # The real one may yet build on what an older corpus left.
            self.cache.keep_only(self.store.state().corpus.key)
        return result

    def cached(self, job: Job[T], corpus: Corpus) -> T | None:
        result = self._known.get((corpus.key, job))
        if result is None and (packed := self.cache.read(self.path(job, corpus))) is not None:
            result = self._remember(job, corpus, job.unpack(packed, corpus))
        return cast(T | None, result)

    def holds(self, job: Job[Any], corpus: Corpus) -> bool:
        return (corpus.key, job) in self._known

    def forget(self, job: Job[Any], corpus: Corpus) -> None:
        self._known = {key: old for key, old in self._known.items() if key[1] != job}
        with suppress(OSError):
            self.path(job, corpus).unlink()

    def path(self, job: Job[Any], corpus: Corpus) -> Path:
        return self.cache.path(corpus.key, type(job).__name__, job)

    def _remember(self, job: Job[T], corpus: Corpus, result: T) -> T:
        current = {key: old for key, old in self._known.items() if key[0] == corpus.key}
        self._known = {**current, (corpus.key, job): result}
        return result
