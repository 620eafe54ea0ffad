"""Writing a file so that it is either whole or absent."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from semisup_core.errors import SemisupError

_LOCK = ".semisup-lock"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path beside `path`, which takes its place when the block succeeds."""
    with scratch_beside(path) as temporary:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        try:
            temporary.replace(path)
        except PermissionError as error:  # Windows can't replace a file that Excel has open.
            names = (path.with_name(f"({number}) {path.name}") for number in count(2))
            kept = temporary.replace(next(name for name in names if not name.exists()))
            raise SemisupError(
                f"{path} is locked, as it is while another program has it open. The result was "
                f"saved as {kept} instead."
            ) from error


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden file's path. It is removed after the block, or by the next write after a kill."""
    temporary = path.with_name(f".{path.name}.{uuid4().hex[:8]}.part")
    try:
        path.parent.stat()  # The lock would make a folder that is missing.
        _remove_abandoned(path)
        with _owning(temporary):
            yield temporary
    except OSError as error:
        raise cannot_write(path, error) from error


@contextmanager
def _owning(temporary: Path, timeout: float = -1) -> Iterator[None]:
    """Hold the lock that shows a temporary file to be in use, and then remove both."""
    lock = temporary.with_name(f"{temporary.name}{_LOCK}")
    with FileLock(lock, timeout):
        try:
            yield
        finally:
            # SQLite keeps a journal beside a file that it is writing.
            for leftover in (temporary, Path(f"{temporary}-journal"), lock):
                with suppress(OSError):  # Windows removes the lock's file itself.
                    leftover.unlink()


def _remove_abandoned(path: Path) -> None:
    """Remove what killed runs left in this folder. The system has released their locks."""
    locked = {lock.with_suffix("") for lock in path.parent.glob(f".*.part{_LOCK}")}
    earlier = path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.part")
    for temporary in locked.union(earlier):
        with suppress(OSError), _owning(temporary, timeout=0):
            pass


def cannot_write(path: Path, error: OSError) -> SemisupError:
    return SemisupError(
        f"Could not write {path}: {error.strerror or error}. "
        "Check that the place exists, is yours to write to, and has free space."
    )
