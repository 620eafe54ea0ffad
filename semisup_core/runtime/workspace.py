"""One open project: its state, its space and its fits. Its calls block."""

import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from platformdirs import user_cache_path

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import cannot_write
from semisup_core.methods.table import method_named
from semisup_core.models.fit import Fit, fit_method, fit_one_class
from semisup_core.progress import Progress, silent
from semisup_core.runtime.jobs import Cache, Results
from semisup_core.runtime.space_job import SpaceJob
from semisup_core.space.encoders.catalogue import EncoderError, lasting_name
from semisup_core.space.space import Space
from semisup_core.space.text.languages import language_named
from semisup_core.store.corpus import Corpus
from semisup_core.store.database import FILE_NAME, Database
from semisup_core.store.imported import Import
from semisup_core.store.log import FIRST_QUESTION
from semisup_core.store.state import State
from semisup_core.store.store import Settings, Store

WITHOUT_ENCODER = "Semisup goes on without the encoder."


class Workspace:
    """It is bound to one question, which is the first unless it came from `for_question`."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder = folder.resolve()
        self.store = Store(Database(self.folder))
        cache = self.folder / "cache"
        if self.store.database.read_only:
            cache = user_cache_path("semisup", False) / f"project-{quote(self.store.uid, safe='')}"
        self.results = Results(self.store, Cache(cache), progress)
        self.progress, self.question = progress, FIRST_QUESTION
        self._fits: dict[tuple[str, bool], Fit] = {}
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
            uuid4().hex,
            name or folder.resolve().name,
            language_named(language),
            encoder and lasting_name(str(encoder)),
            sample,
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

    def for_question(self, question: int) -> "Workspace":
        """Return the workspace of another question, which shares the corpus and its space."""
        other = copy(self)
        other.question, other._fits = question, {}
        return other

    def state(self) -> State:
        return self.store.state(self.question)

    @contextmanager
    def reading(self) -> Iterator[tuple[sqlite3.Connection, State]]:
        """Open a transaction in which the stored rows and the state are of one moment."""
        with self.store.database.reading() as connection:
            yield connection, self.store.state_in(connection, self.question)

    def settings(self) -> Settings:
        return self.store.settings()

    def imports(self) -> list[Import]:
        return self.store.imports()

    def space_job(self, *, with_encoder: bool = True, with_background: bool = True) -> SpaceJob:
        settings = self.store.settings()
        encoder = settings.encoder if with_encoder else None
        return SpaceJob(settings.language, encoder, with_background)

    def space(self, corpus: Corpus, *, with_background: bool = True) -> Space:
        """The space, built if need be. If the encoder fails, it warns and does without."""
        job = self.space_job(with_background=with_background)
        if job.encoder and job.encoder not in self._failed_encoders and corpus.examples:
            try:
                return self.results.get(job, corpus)
            except EncoderError as error:
                self._failed_encoders.add(job.encoder)
                warnings.warn(f"{error} {WITHOUT_ENCODER}", stacklevel=2)
        return self.results.get(SpaceJob(job.language, None, with_background), corpus)

    def forget(self, job: SpaceJob, corpus: Corpus) -> None:
        """Let go of a space, and of the fits, which may hold it."""
        self.results.forget(job, corpus)
        self._fits = {}

    def fit(self, method: str, state: State | None = None, space: Space | None = None) -> Fit:
        """Return a method fitted to the labels of `state`, by default the present ones."""
        chosen = method_named(method)
        state = state or self.state()
        space = space or self.space(state.corpus)
        key = method, state is state.whole
        fit = self._fits.get(key)
        if fit is None or fit.state is not state or fit.training.space is not space:
            if (class_id := state.asked_class) is None:
                fit = fit_method(chosen, state, space, earlier=fit)
            elif chosen.shares_a_fit:
                fit = self.fit(method, state.whole, space).about(class_id)
            else:
                fit = fit_one_class(chosen, state.whole, class_id, space)
            self._fits[key] = fit
        return fit
