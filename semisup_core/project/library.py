"""The folder that holds a user's projects, and a project's backup.

A backup is a zip of the database and the model versions. Caches and other exports are left out.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath
from sqlite3 import DatabaseError
from tempfile import TemporaryDirectory
from threading import Lock
from typing import IO
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

import regex

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.archive import DAMAGE
from semisup_core.files.atomic import cannot_write, replacing, scratch_beside
from semisup_core.files.sources import megabytes
from semisup_core.labeling.queue import Queue
from semisup_core.project.commands import Commands
from semisup_core.project.samples import fill_with_sample, sample_named
from semisup_core.reporting.exports import FOLDER, version_path, versions_kept
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.database import FILE_NAME, stored_setting
from semisup_core.store.members import OWNER, Member, NotAllowedError
from semisup_core.store.questions import FIRST_QUESTION

LAST_OPENED = ".last-opened"
_RESERVED_ON_WINDOWS = regex.compile(r"con|prn|aux|nul|(com|lpt)\d")


class MissingProjectError(NotAllowedError):
    """There is no such project, or none that the member may open."""


class Library:
    """Projects are known by their folder's name. Each is opened once, for all tabs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: dict[str, Live] = {}
        self._queues: dict[Live, Queue] = {}
        self._lock = Lock()
        self.member = OWNER

    def seen_by(self, member: Member) -> "Library":
        """Return the same open projects, limited to what a member may see and do."""
        library = copy(self)
        library.member = member
        return library

    def commands(self, project: Live) -> Commands:
        return Commands(project.workspace, self.member)

    def queue(self, name: str, question: int = FIRST_QUESTION) -> Queue:
        project = self.open(name).for_question(question)
        return self._queues.setdefault(project, Queue(project))

    def names(self) -> list[str]:
        """Return the member's projects, the most recently changed first."""
        files = self.folder.glob(f"*/{FILE_NAME}")
        folders = [path.parent for path in sorted(files, key=lambda path: -path.stat().st_mtime)]
        member = self.member
        return [
            folder.name
            for folder in folders
            if member.is_owner or member.may_open(stored_setting(folder, "uid") or "")
        ]

    def open(self, name: str) -> Live:
        if name not in [path.parent.name for path in self.folder.glob(f"*/{FILE_NAME}")]:
            raise self._missing(name)
        with self._lock:
            live = self._open.get(name)
            # Another project may have taken the folder's name since it was opened.
            if live is None or live.uid != live.workspace.settings().uid:
                for old in [one for one in self._queues if live and one.uid == live.uid]:
                    del self._queues[old]
                live = self._open[name] = Live(Workspace(self.folder / name))
        if not self.member.may_open(live.uid):
            raise self._missing(name)
        return live

    def title(self, name: str) -> str:
        """Return what the user calls a project, or its folder's name if it cannot be read."""
        return stored_setting(self.folder / name, "name") or name

    def create(self, title: str, *, language: str = "english", encoder: str | None = None) -> str:
        """Make an empty project, and return its name."""
        if not title.strip():
            raise SemisupError("A project needs a name. Type one.")
        name = self.free_name(title)
        with self.preparing(name) as folder:
            Workspace.create(folder, name=title.strip(), language=language, encoder=encoder)
        return name

    def create_sample(self, sample: str) -> str:
        """Make a new project from a sample, and return its name."""
        name = self.free_name(sample)
        with self.preparing(name) as folder:
            title = sample_named(sample).title
            fill_with_sample(Workspace.create(folder, name=title, sample=sample), sample)
        return name

    def delete(self, name: str) -> None:
        self.member.require_owner()
        project = self.open(name)
        for live in project.opened():
            for job in live.started():
                live.cancel(job)
        shutil.rmtree(self.folder / name)

    def free_name(self, title: str) -> str:
        """A name that any file system takes, and that no project has."""
        stem = regex.sub(r"\W+", "-", title.lower())[:50].strip("-")
        if not stem or _RESERVED_ON_WINDOWS.fullmatch(stem):
            stem = f"project-{stem}".strip("-")
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if not (self.folder / name).exists())

    @contextmanager
    def preparing(self, name: str) -> Iterator[Path]:
        """A folder to make a project in, which joins the library only when the block succeeds."""
        self.member.require_owner()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.folder, prefix=".new-") as temporary:
                folder = Path(temporary, name)
                folder.mkdir()
                yield folder
                folder.rename(self.folder / name)
        except OSError as error:
            raise cannot_write(self.folder, error) from error

    def last_opened(self) -> str | None:
        name = self._marker.read_text("utf-8") if self._marker.is_file() else None
        names = self.names()
        # An annotator has no screen on which to choose a first project.
        return name if name in names else None if self.member.is_owner else next(iter(names), None)

    def set_last_opened(self, name: str) -> None:
        with suppress(OSError):  # Only a convenience.
            self._marker.write_text(name, "utf-8")

    @property
    def _marker(self) -> Path:
        whose = (
            ""
            if self.member.name == OWNER.name
            else f"-{sha256(self.member.name.encode()).hexdigest()[:12]}"
        )
        return self.folder / f"{LAST_OPENED}{whose}"

    def _missing(self, name: str) -> SemisupError:
        """An annotator is not told whether a project that isn't theirs exists."""
        if self.member.is_owner:
            return MissingProjectError(f"There is no project called {name!r} in {self.folder}.")
        return MissingProjectError(f"You have not been added to a project called {name!r}.")


@cache
def library_at(folder: Path) -> Library:
    """Return the one library that a server's pages and routes share."""
    return Library(folder)


def write_backup(workspace: Workspace, path: Path) -> None:
    """Unpacked anywhere, the zip is a project's folder."""
    with replacing(path) as temporary, scratch_beside(path) as copy:
        workspace.store.database.copy_to(copy)
        with ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            archive.write(copy, f"{workspace.folder.name}/{FILE_NAME}")
            for model in versions_kept(workspace).values():
                archive.write(model, model.relative_to(workspace.folder.parent))


def restore_backup(library: Library, file_name: str, stream: IO[bytes]) -> str:
    """Add the backup to the library as a new project, and return its name. Nothing is replaced."""
    try:
        with ZipFile(stream) as archive:
            (entry,) = (
                e for e in archive.infolist() if PurePosixPath(e.filename).name == FILE_NAME
            )
            if sum(each.file_size for each in archive.infolist()) > limits.MAX_BACKUP_BYTES:
                raise SemisupError(
                    f"{file_name} is over the limit of {megabytes(limits.MAX_BACKUP_BYTES)} "
                    f"unpacked. Unzip it into {library.folder} yourself."
                )
            root = PurePosixPath(entry.filename).parent
            with library.preparing(name := library.free_name(root.name or "restored")) as folder:
                _unpack(archive, entry.filename, folder / FILE_NAME)
                _adopt(workspace := Workspace(folder))
                for version in workspace.store.versions():
                    path = version_path(workspace, version)
                    if (inside := f"{root / FOLDER / path.name}") in archive.namelist():
                        _unpack(archive, inside, path)
    except DAMAGE as error:
        if isinstance(error, SemisupError) and not isinstance(error.__cause__, DatabaseError):
            raise
        raise SemisupError(
            f"{file_name} is damaged or is not a Semisup backup. Choose a file that was made with "
            '"Export backup" on the Export screen.'
        ) from error
    return name


def _unpack(archive: ZipFile, name: str, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with archive.open(name) as packed, path.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)


def _adopt(workspace: Workspace) -> None:
    """Read it all once, so that damage shows now and not on some screen later."""
    workspace.settings()
    workspace.imports()
    _ = workspace.state().labels
    # A browser keeps unsent labels by uid, and must not deliver the original's to this copy.
    Commands(workspace).change_settings(uid=uuid4().hex)
