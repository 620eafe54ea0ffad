"""One open project: its state, its space and its fits. Its calls block."""

import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import asdict, replace
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from platformdirs import user_cache_path

from semisup_core.errors import SemisupError, TooFewLabelsError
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
from semisup_core.store.encoding import text_key
from semisup_core.store.imported import Import
from semisup_core.store.questions import FIRST_QUESTION, Question, question_named
from semisup_core.store.state import State
from semisup_core.store.store import Settings, Store
from semisup_core.wording import listed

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
        self._by_question = {FIRST_QUESTION: self}
        self._by_column: dict[str | None, Results] = {None: self.results}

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
        """Return the workspace of a question. Those that read the same text share its space."""
        if question not in self._by_question:
            column, other = self.store.state(question).question.text_column, copy(self)
            other.question, other._fits = question, {}
            other.store = self.store.for_question(question)
            folder = self._by_column[None].cache.folder / f"column-{text_key(column or '') % 2**64}"
            own = Results(other.store, Cache(folder), self.progress)
            other.results = self._by_column.setdefault(column, own)
            self._by_question.setdefault(question, other)
        return self._by_question[question]

    def named(self, question: str | None) -> "Workspace":
        """Return the workspace of the question with a name or, given none, this one."""
        if question is None:
            return self
        questions = self.state().questions
        if (found := question_named(questions, question)) is None:
            names = listed(one.name for one in questions)
            raise SemisupError(f"The project has no question {question!r}. Choose from {names}.")
        return self.for_question(found.id)

    def in_use(self) -> list["Workspace"]:
        """Return each question's workspace, without the first if only the others were ever used."""
        first = self.for_question(FIRST_QUESTION)
        state = first.state()
        others = [self.for_question(one.id) for one in state.questions[1:]]
        is_unused = others and state.question == Question() and not state.classes.next_id
        return others if is_unused else [first, *others]

    @property
    def leading(self) -> "Workspace":
        """This question or, if it is the first and was never used, the next."""
        return self if self in (used := self.in_use()) else used[0]

    def others(self) -> list["Workspace"]:
        return [one for one in self.in_use() if one is not self]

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

    def fit_if_any(self, method: str) -> Fit | None:
        """Return the fit, or None while there are too few labels for one."""
        if self.state().corpus.examples:
            with suppress(TooFewLabelsError):
                return self.fit(method)
        return None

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
                if before := state.earlier:
                    with suppress(TooFewLabelsError):
                        gate = self.for_question(before.log.question).fit("auto", before)
                        fit = replace(fit, earlier=gate)
            elif chosen.shares_a_fit:
                fit = self.fit(method, state.whole, space).about(class_id)
            else:
                fit = fit_one_class(chosen, state.whole, class_id, space)
            self._fits[key] = fit
        return fit
