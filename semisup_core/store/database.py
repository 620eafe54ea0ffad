"""The project's SQLite file: opening it, upgrading it, and its transactions."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from urllib.parse import quote

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing
from semisup_core.store.schema import FORMAT_VERSION, migrate

FILE_NAME = "project.sqlite"
APPLICATION_ID = int.from_bytes(b"SSUP")
BUSY_SECONDS = 60
SYNCHRONOUS = "FULL"
"""A commit waits for the disk, so that no power cut loses a label that was acknowledged."""
OLDEST_SQLITE = (3, 35)


class Database:
    """Each transaction has its own connection, so threads and processes share a project alike."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / FILE_NAME
        # SQLite makes a blocked thread sleep for ever longer, where this hands over at once.
        self._writer = Lock()
        self._scratch: TemporaryDirectory[str] | None = None
        if not self._path.is_file():
            raise SemisupError(
                f"{folder} is not a Semisup project: it has no {FILE_NAME}. Check the path."
            )
        with self.reading() as connection:
            version = _pragma(connection, "user_version")
        if version < FORMAT_VERSION:
            self._upgrade()

    @classmethod
    def create(cls, folder: Path, settings: Mapping[str, str | None]) -> "Database":
        with (
            _explained(folder),
            replacing(folder / FILE_NAME) as temporary,
            closing(sqlite3.connect(temporary)) as connection,
            connection,
        ):
            connection.execute("BEGIN")
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            migrate(connection, 0)
            connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
        return cls(folder)

    @property
    def read_only(self) -> bool:
        return not all(os.access(path, os.W_OK) for path in (self.folder, self.folder / FILE_NAME))

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection:
            connection.execute("BEGIN")
            self._check(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction that is all or nothing, and on disk when the block ends."""
        if self._scratch:
            raise SemisupError(f"The project at {self.folder} is read-only. Copy it to change it.")
        with self._writer, self._connected() as connection:
            connection.execute(f"PRAGMA synchronous = {SYNCHRONOUS}")
            connection.execute("PRAGMA secure_delete = ON")
            # Spilling to the file before the commit would lock readers out for a whole import.
            connection.execute("PRAGMA cache_spill = OFF")
            connection.execute("BEGIN IMMEDIATE")
            self._check(connection)
            yield connection
            connection.execute("COMMIT")

    def copy_to(self, path: Path) -> None:
        """Make a consistent copy, even while labels are being written."""
        with self._connected() as connection:
            try:
                with closing(sqlite3.connect(path)) as copy:
                    connection.backup(copy)
            except sqlite3.OperationalError as error:  # The copy's disk, not the project's.
                raise OSError(str(error)) from error

    def _upgrade(self) -> None:
        """Migrate the file, after leaving a copy. A read-only one is migrated in a scratch copy."""
        scratch = TemporaryDirectory(prefix="semisup-") if self.read_only else None
        if scratch:
            with replacing(copy := Path(scratch.name, FILE_NAME)) as temporary:
                self.copy_to(temporary)
            self._path = copy
        with self.writing() as connection:
            # Another program may have upgraded it while this one waited for the lock.
            if (version := _pragma(connection, "user_version")) < FORMAT_VERSION:
                with replacing(self._path.with_suffix(f".format-{version}.sqlite")) as old:
                    self.copy_to(old)
                migrate(connection, version)
        self._scratch = scratch

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if not self._path.is_file():
            raise _gone(self.folder)
        # A plain path would leave an empty file behind in a project that is being deleted.
        uri = _address(self._path, "rw")
        with (
            _explained(self.folder),
            closing(
                sqlite3.connect(uri, BUSY_SECONDS, isolation_level=None, uri=True)
            ) as connection,
        ):
            yield connection

    def _check(self, connection: sqlite3.Connection) -> None:
        """Refuse a foreign, newer or shortened file. Any of these can happen while it is open."""
        application, version, size = connection.execute(
            "SELECT application_id, user_version, page_count * page_size "
            "FROM pragma_application_id, pragma_user_version, pragma_page_count, pragma_page_size"
        ).fetchone()
        if application != APPLICATION_ID:
            raise sqlite3.DatabaseError("it holds no Semisup project")
        if version > FORMAT_VERSION:
            raise SemisupError(
                f"{self.folder} was saved by a newer Semisup (project format {version}; this "
                f"one reads up to {FORMAT_VERSION}). Upgrade Semisup to open it."
            )
        # SQLite reads a missing end as zeros, and would drop the newest labels in silence.
        if (missing := size - self._path.stat().st_size) > 0:
            raise sqlite3.DatabaseError(f"its last {missing:,} bytes are missing")


def stored_setting(folder: Path, name: str) -> str | None:
    """Return a setting without opening the project, which would upgrade its file."""
    address = _address(folder / FILE_NAME, "ro")
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, 5, uri=True)) as connection:
        for (value,) in connection.execute("SELECT value FROM settings WHERE name = ?", (name,)):
            return str(value)
    return None


def _address(path: Path, mode: str) -> str:
    """Return a file's URI, with no host: SQLite refuses the one that a network folder has."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _gone(folder: Path) -> SemisupError:
    return SemisupError(f"The project at {folder} has been moved or deleted.")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise SemisupError(
            f"Semisup needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}. Use a Python from python.org or conda-forge."
        )
    try:
        yield
    except FileNotFoundError as error:
        raise _gone(folder) from error
    except UnicodeEncodeError as error:
        raise SemisupError(
            f"A text holds the broken character {error.object[error.start]!a}. Remove it and "
            "try again; nothing was changed."
        ) from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            remedy = "Another program is writing to it; try again when that has finished."
        elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            remedy = "The disk may be full. Free some space and try again; nothing was changed."
        elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            remedy = "Check that the folder is yours to write to."
        else:
            remedy = f"Its {FILE_NAME} is damaged; restore a backup."
        raise SemisupError(f"Could not use the project at {folder}: {error}. {remedy}") from error
