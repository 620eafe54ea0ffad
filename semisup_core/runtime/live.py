"""A project as the app's pages see it: no call waits for a space or a model."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import replace
from threading import Lock
from typing import Any, TypeVar, cast

from semisup_core.errors import SemisupError
from semisup_core.models.fit import Fit
from semisup_core.runtime.background import Lane, Status, Task
from semisup_core.runtime.jobs import Job
from semisup_core.runtime.space_job import SpaceJob
from semisup_core.runtime.workspace import WITHOUT_ENCODER, Workspace
from semisup_core.space.space import Space
from semisup_core.store.corpus import Corpus
from semisup_core.store.imported import Import
from semisup_core.store.state import State
from semisup_core.store.store import Settings

T = TypeVar("T")

WORTH_A_STOPGAP = 15_000
"""Rows, from which the space takes long enough for a rough one to be worth a second worker."""


class Live:
    """One for each open project, shared by all tabs. Asking for a result is what starts it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.uid, self.folder = workspace.store.uid, workspace.folder
        self._lock = Lock()
        self._class_id: int | None = None
        self._tasks: dict[Job[Any], Task[Any]] = {}
        # Two lanes, so that a slow comparison never holds up the model that the queue follows.
        self._quick, self._slow = Lane(), Lane()
        self._by_question = {workspace.question: self}

    def for_question(self, question: int) -> "Live":
        """Return another question. Those that read the same text share its jobs."""
        if question not in self._by_question:
            other = copy(self)
            other.workspace, other._class_id = self.workspace.for_question(question), None
            known = [*self._by_question.values()]
            alike = (one for one in known if one.workspace.results is other.workspace.results)
            other._tasks = next((one._tasks for one in alike), {})
            self._by_question.setdefault(question, other)
        return self._by_question[question]

    def opened(self) -> list["Live"]:
        """Return the questions that have been looked at, and so may have jobs."""
        return [*self._by_question.values()]

    def in_use(self) -> list["Live"]:
        """Return the questions that are asked of each text, in order."""
        return [self.for_question(one.question) for one in self.workspace.in_use()]

    def about(self, class_id: int) -> "Live":
        """Return the project as the question whether one class applies. It shares all work."""
        question = copy(self)
        question._class_id = class_id
        return question

    def state(self) -> State:
        state = self.workspace.state()
        return state if self._class_id is None else state.about(self._class_id)

    def settings(self) -> Settings:
        return self.workspace.settings()

    def imports(self) -> list[Import]:
        return self.workspace.imports()

    def job(self, job: Job[T]) -> Status[T]:
        """Return a job's result for the present corpus, or its progress in the worker."""
        corpus = self.workspace.state().corpus
        with self._lock:
            for old in [old for old, task in self._tasks.items() if task.corpus_key != corpus.key]:
                self._tasks.pop(old).cancel()
            if job not in self._tasks:
                self._tasks[job] = Task(self.workspace, job, corpus)
            return cast(Status[T], self._tasks[job].status)

    def started(self) -> dict[Job[Any], Status[Any]]:
        with self._lock:
            return {job: task.status for job, task in self._tasks.items() if not job.is_stopgap}

    def cancel(self, job: Job[Any]) -> None:
        """Stop a job. It stays stopped until `retry`."""
        with self._lock:
            if job in self._tasks:
                self._tasks[job].cancel()

    def retry(self, job: Job[Any]) -> None:
        """Forget how a job stands, so that it starts afresh if it is asked for again."""
        with self._lock:
            if task := self._tasks.pop(job, None):
                task.cancel()

    def drop_unfinished(self) -> None:
        """Forget the work and the failures of a language or an encoder that has been changed."""
        for job, status in self.started().items():
            if status.value is None:
                self.retry(job)

    def space(self, *, with_background: bool = True) -> Status[Space]:
        """The best space so far: a rough one, then one without the encoder, then the whole."""
        if not (corpus := self.workspace.state().corpus).examples:
            error = SemisupError("The project has no texts yet. Add some on the Data screen.")
            return Status(behind=False, error=error)
        full_job = self.workspace.space_job(with_background=with_background)
        plain = self.job(plain_job := replace(full_job, encoder=None))
        if with_background and (rough := self._rough(plain_job, plain, corpus)):
            return replace(plain, value=rough)
        if plain.value is None or full_job == plain_job:
            return plain
        full = self.job(full_job)
        return full if full.value else replace(full, value=plain.value, error=None)

    def _rough(self, job: SpaceJob, status: Status[Space], corpus: Corpus) -> Space | None:
        """Return a stopgap for a large space that is being built, once that is ready."""
        rough_job = replace(job, rough=True)
        is_built = not status.behind or self.workspace.results.path(job, corpus).exists()
        if corpus.n_rows < WORTH_A_STOPGAP or (is_built and rough_job not in self._tasks):
            return None
        if status.behind:
            return self.job(rough_job).value
        self.retry(rough_job)
        self.workspace.forget(rough_job, corpus)
        for lane in (self._quick, self._slow):  # A screen that was left would hold its gigabyte.
            lane.forget_unwatched()
        return None

    def failure(self, job: Job[Any]) -> str | None:
        """Return why a job has failed, if it has, and what Semisup does about that."""
        if not (error := self.started().get(job, Status()).error):
            return None
        goes_on = isinstance(job, SpaceJob) and job.encoder
        return f"{error} {WITHOUT_ENCODER}" if goes_on else str(error)

    def encoder_failure(self) -> str | None:
        """Return why the project's encoder is not in its space, if it has failed."""
        job = self.workspace.space_job()
        return self.failure(job) if job.encoder else None

    def derive(
        self,
        name: Hashable,
        compute: Callable[[State, Space], T],
        *,
        settings: Hashable = (),
        quick: bool = False,
    ) -> Status[T]:
        """The newest finished `compute(state, space)`, redone when labels or `settings` change.

        A result that is behind may be of older labels and classes, but is always of the present
        corpus, so its positions and rows hold.
        """
        state = self.state()
        status = self.space()
        space = status.value
        if space is None:
            return replace(cast(Status[T], status), value=None)
        if self.workspace.state().corpus is not state.corpus:
            return Status()
        lane = self._quick if quick else self._slow
        found = lane.latest(
            (name, self.workspace.question, self._class_id),
            (state, space, settings),
            lambda: (state.corpus, compute(state, space)),
        )
        is_current = found.value is not None and found.value[0] is state.corpus
        value = found.value[1] if found.value and is_current else None
        if status.behind and not found.behind:  # The space with the encoder is still to come.
            return replace(cast(Status[T], status), value=value, error=found.error)
        return Status(value, found.behind, found.error, "Learning from your newest labels")

    def from_fit(
        self, name: Hashable, compute: Callable[[Fit], T], method: str = "auto", quick: bool = False
    ) -> Status[T]:
        """Like `derive`, for what is worked out from a method's fit."""
        return self.derive(
            (name, method), lambda *at: compute(self.workspace.fit(method, *at)), quick=quick
        )

    def fit(self, method: str) -> Status[Fit]:
        """The newest fit of a method, with its predictions for the corpus worked out."""

        def with_predictions(fit: Fit) -> Fit:
            _ = fit.scores.answers
            return fit

        return self.from_fit("fit", with_predictions, method, quick=method == "auto")
