"""The demo: a private, temporary library for each visitor, within stated limits."""

import ctypes
import gc
import os
import platform
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from semisup_core.errors import SemisupError
from semisup_core.limits import MEGABYTE
from semisup_core.project.library import Library
from semisup_core.project.samples import prepared_sample
from semisup_core.store.database import FILE_NAME

MAX_VISITORS = 40
"""With projects of their own. The tour needs none."""
MAX_PROJECTS = 8
MAX_STORED_MEGABYTES = 200
IDLE_MINUTES = 30
GONE_MINUTES = 2
"""Without a word from any of a visitor's tabs, after which their projects leave the memory."""


class Visit(Library):
    """One visitor's projects. Their folder is made with the first, and takes a place until idle."""

    def __init__(self, folder: Path, admitting: Lock) -> None:
        super().__init__(folder)
        self._admitting = admitting
        self.heard = time.time()

    def note_activity(self) -> None:
        with suppress(FileNotFoundError):
            os.utime(self.folder)

    def check_room(self) -> None:
        """Refuse to store more for a visitor who has used their share of the disk."""
        size = 0
        for path in self.folder.rglob("*"):
            with suppress(FileNotFoundError):
                size += path.stat().st_size
        if size > MAX_STORED_MEGABYTES * MEGABYTE:
            raise SemisupError(
                f"The demo keeps up to {MAX_STORED_MEGABYTES} MB for each visitor. Please delete a "
                "project to make room."
            )

    def create_sample(self, sample: str) -> str:
        name = super().create_sample(sample)
        # Twenty visitors would otherwise start twenty workers to build the same space.
        built = prepared_sample(sample).results.cache.folder
        shutil.copytree(built, self.folder / name / built.name, dirs_exist_ok=True)
        return name

    @contextmanager
    def preparing(self, name: str) -> Iterator[Path]:
        with self._admitting:
            if not self.folder.exists() and len([*self.folder.parent.iterdir()]) >= MAX_VISITORS:
                raise SemisupError(
                    f"Sorry, the demo is full: it has room for {MAX_VISITORS} visitors' projects. "
                    "Please try again in a few minutes. The tour is open meanwhile."
                )
            self.folder.mkdir(exist_ok=True)
        if len(self.names()) >= MAX_PROJECTS:
            raise SemisupError(
                f"The demo keeps up to {MAX_PROJECTS} projects for each visitor. Please delete one "
                "to make room."
            )
        self.check_room()
        with super().preparing(name) as folder:
            yield folder

    def stop_jobs(self) -> None:
        for project in [*self._open.values()]:
            for live in project.opened():
                for job in live.started():
                    live.retry(job)


class Demo:
    def __init__(self) -> None:
        self._scratch = TemporaryDirectory(prefix="semisup-demo-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        self._visits: dict[str, Visit] = {}
        self._lock = Lock()

    def visit(self, secret: str) -> Visit:
        """Return the library of whoever has this secret, which a visitor may have made up."""
        name = sha256(secret.encode(errors="replace")).hexdigest()[:32]
        with self._lock:
            visit = self._visits.setdefault(name, Visit(self.folder / name, self._lock))
            visit.heard = time.time()
            return visit

    def sweep(self, now: float) -> None:
        """Delete the projects of idle visitors, and unload those of visitors who have gone."""
        with self._lock:
            idle = [one for one in self.folder.iterdir() if now - _active(one) > 60 * IDLE_MINUTES]
            for name, visit in [*self._visits.items()]:
                if visit.folder in idle or now - visit.heard > 60 * GONE_MINUTES:
                    self._visits.pop(name).stop_jobs()
            for folder in idle:
                shutil.rmtree(folder, ignore_errors=True)
        gc.collect()  # An open project is full of cycles, and the app collects none by itself.
        if platform.libc_ver()[0] == "glibc":  # Which keeps what was freed until it is asked.
            ctypes.CDLL(None).malloc_trim(0)


@cache
def the_demo() -> Demo:
    return Demo()


def _active(folder: Path) -> float:
    """Return when a visitor last opened a screen or saved a label."""
    times = [0.0]
    for path in (folder, *folder.glob(f"*/{FILE_NAME}")):
        with suppress(FileNotFoundError):
            times.append(path.stat().st_mtime)
    return max(times)
