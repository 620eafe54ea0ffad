"""One open project, with everything that pages and commands need of it. Its calls block."""

import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import cannot_write
from semisup_core.files.table import Table
from semisup_core.methods.table import method_named
from semisup_core.models.fit import Fit, fit_method
from semisup_core.progress import Progress, silent
from semisup_core.runtime.cache import Cache
from semisup_core.runtime.jobs import Job, SpaceJob
from semisup_core.space.space import Space
from semisup_core.space.terms import language_named
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.database import FILE_NAME, Database
from semisup_core.store.imported import Report
from semisup_core.store.importing import import_table, remove_import
from semisup_core.store.state import State
from semisup_core.store.store import Settings, Store

T = TypeVar("T")

WITHOUT_ENCODER = "Semisup goes on without the encoder."


class Workspace:
    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder = folder.resolve()
        self.store = Store(Database(self.folder))
        self.cache = Cache(self.folder / "cache")
        self.progress = progress
        self._results: dict[tuple[str, Job[Any]], Any] = {}
        self._fits: dict[str, Fit] = {}
        self._failed_encoders: set[str] = set()

    @classmethod
    def create(
        cls,
        folder: Path,
        *,
        name: str | None = None,
        language: str = "english",
        encoder: str | None = None,
        sample: str | None = None,
        progress: Progress = silent,
    ) -> "Workspace":
        settings = Settings(
            uuid4().hex, name or folder.resolve().name, language_named(language), encoder, sample
        )
        if (folder / FILE_NAME).exists():
            raise SemisupError(
                f"There is already a project at {folder}. Open it, or choose another name."
            )
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(folder, error) from error
        Database.create(folder, asdict(settings))
        return cls(folder, progress)

    def state(self) -> State:
        return self.store.state()

    def add(self, table: Table, role: str) -> tuple[list[int], Report]:
        """Import a table, all or nothing. Returns each row's document id, and what was done."""
        with self.store.editing() as editor:
            return import_table(editor, table, Role.named(role))

    def remove(self, import_id: int) -> None:
        with self.store.editing() as editor:
            remove_import(editor, import_id)
        self.cache.clear()

    def space_job(self, *, with_encoder: bool = True, with_background: bool = True) -> SpaceJob:
        settings = self.store.settings()
        encoder = settings.encoder if with_encoder else None
        return SpaceJob(settings.language, encoder, with_background)

    def space(self, corpus: Corpus, *, with_background: bool = True) -> Space:
        """The space, built if need be. If the encoder fails, it warns and does without."""
        job = self.space_job(with_background=with_background)
        if job.encoder and job.encoder not in self._failed_encoders and corpus.examples:
            try:
                return self.result(job, corpus)
            except SemisupError as error:
                self._failed_encoders.add(job.encoder)
                warnings.warn(f"{error} {WITHOUT_ENCODER}", stacklevel=2)
        return self.result(SpaceJob(job.language, None, with_background), corpus)

    def fit(self, method: str, state: State | None = None, space: Space | None = None) -> Fit:
        chosen = method_named(method)
        state = state or self.state()
        space = space or self.space(state.corpus)
        fit = self._fits.get(method)
        if fit is None or fit.state is not state or fit.training.space is not space:
            fit = self._fits[method] = fit_method(chosen, state, space, earlier=fit)
        return fit

    def result(self, job: Job[T], corpus: Corpus) -> T:
        """A job's result: from memory, else from the cache, else worked out here and now."""
        if (result := self.cached(job, corpus)) is not None:
            return result
        path = self.cache_path(job, corpus)
        with self.cache.building(path):
            if (result := self.cached(job, corpus)) is None:
                result = job.run(self, corpus, self.progress)
                self.cache.write(path, job.pack(result))
                self._remember(job, corpus, result)
        self.cache.keep_only(self.state().corpus.key)
        return result

    def cached(self, job: Job[T], corpus: Corpus) -> T | None:
        result = self._results.get((corpus.key, job))
        if result is None and (packed := self.cache.read(self.cache_path(job, corpus))) is not None:
            result = self._remember(job, corpus, job.unpack(packed, corpus))
        return cast(T | None, result)

    def _remember(self, job: Job[T], corpus: Corpus, result: T) -> T:
        current = {key: old for key, old in self._results.items() if key[0] == corpus.key}
        self._results = {**current, (corpus.key, job): result}
        return result

    def cache_path(self, job: Job[Any], corpus: Corpus) -> Path:
        return self.cache.path(corpus.key, type(job).__name__, job)
