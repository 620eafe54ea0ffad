"""Work that runs off the page's thread, and how it stands."""

import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from threading import Lock, Thread, main_thread
from typing import Any, Generic, TypeVar

from semisup_core.errors import SemisupError
from semisup_core.runtime.jobs import Job
from semisup_core.runtime.turns import LANES, WORKERS
from semisup_core.runtime.worker import Worker
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Corpus

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")

WATCHED_SECONDS = 10
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Status(Generic[T_co]):
    value: T_co | None = None
    """The newest finished result."""
    behind: bool = True
    """Whether a newer one is on its way."""
    error: SemisupError | None = None
    step: str = "Starting"
    done: float = 0.0


class Task(Generic[T]):
    """A job on its way: read from the cache by a thread, and first built by a worker if need be."""

    def __init__(self, workspace: Workspace, job: Job[T], corpus: Corpus) -> None:
        self.status: Status[T] = Status()
        self.corpus_key = corpus.key
        self._worker = Worker(workspace, job)
        Thread(target=self._run, args=(workspace, job, corpus), daemon=True).start()

    def cancel(self) -> None:
        if self.status.behind:
            self._worker.cancel()

    def _run(self, workspace: Workspace, job: Job[T], corpus: Corpus) -> None:
        def load_or_build() -> T:
            if (value := workspace.results.cached(job, corpus)) is None:
                with WORKERS.taken():
                    self._worker.run(self._report)
                value = workspace.results.cached(job, corpus)
            if value is None:
                cause = "cancelled" if self._worker.cancelled else "interrupted"
                raise SemisupError(f"The work was {cause}. Start it again when you are ready.")
            return value

        self.status = _attempt(load_or_build)

    def _report(self, step: str, done: float) -> None:
        self.status = Status(step=step, done=done)


@dataclass
class _Slot:
    status: Status[Any] = field(default_factory=Status)
    version: Hashable = None
    request: Callable[[], Any] | None = None
    watched: float = 0.0


class Lane:
    """A thread that serves named slots in turn. Only the newest request for each counts.

    A request that no page has asked after for a while is left waiting, so that slow work runs
    only while its result is on screen.
    """

    def __init__(self) -> None:
        self._slots: dict[Hashable, _Slot] = {}
        self._lock = Lock()
        self._running = False

    def latest(self, name: Hashable, version: Hashable, compute: Callable[[], T]) -> Status[T]:
        """Have `compute` run unless it has for this `version`, and return at once."""
        with self._lock:
            slot = self._slots.setdefault(name, _Slot())
            slot.watched = time.monotonic()
            if slot.version != version:
                slot.version, slot.request = version, compute
                slot.status = replace(slot.status, behind=True)
            if slot.request and not self._running:
                self._running = True
                # An exit must wait for it: BLAS frees its buffers then, and would crash if in use.
                Thread(target=self._serve, daemon=False).start()
            return slot.status

    def forget_unwatched(self) -> None:
        with self._lock:
            since = time.monotonic() - WATCHED_SECONDS
            self._slots = {name: slot for name, slot in self._slots.items() if slot.watched > since}

    def _serve(self) -> None:
        while main_thread().is_alive() and (work := self._next()):
            slot, request = work
            with LANES.taken():
                status = _attempt(request)
            with self._lock:
                slot.status = replace(status, behind=slot.request is not None)

    def _next(self) -> tuple[_Slot, Callable[[], Any]] | None:
        with self._lock:
            for name, slot in self._slots.items():
                if slot.request and time.monotonic() - slot.watched < WATCHED_SECONDS:
                    request, slot.request = slot.request, None
                    self._slots[name] = self._slots.pop(name)  # To the back of the line.
                    return slot, request
            self._running = False
            return None


def _attempt(compute: Callable[[], T]) -> Status[T]:
    try:
        return Status(compute(), behind=False)
    except SemisupError as error:
        return Status(behind=False, error=error)
    except Exception as error:  # A thread that died in silence would leave its page waiting.
        if main_thread().is_alive():  # During an exit, work that starts a thread is refused.
            logger.exception("Background work failed")
        message = f"Something went wrong ({error!r}). Your labels are safe; please report this."
        return Status(behind=False, error=SemisupError(message))
