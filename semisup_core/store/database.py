"""The project's SQLite file: its schema, its format version and its transactions."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing

FILE_NAME = "project.sqlite"
APPLICATION_ID = int.from_bytes(b"SSUP")
BUSY_SECONDS = 60

# Entry n takes a project from format n to n + 1. A released entry never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT)",
        """CREATE TABLE steps (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            uid TEXT NOT NULL UNIQUE,
            at TEXT NOT NULL,
            annotator TEXT NOT NULL)""",
        # `document` and `text_key` are no foreign keys: the log outlives a removed import.
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            step INTEGER NOT NULL REFERENCES steps,
            kind INTEGER NOT NULL,
            document INTEGER NOT NULL,
            text_key INTEGER NOT NULL,
            class_id INTEGER NOT NULL,
            source INTEGER NOT NULL,
            target INTEGER NOT NULL,
            words TEXT)""",
        """CREATE TABLE imports (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            step INTEGER NOT NULL REFERENCES steps,
            name TEXT NOT NULL,
            role TEXT NOT NULL,
            layout TEXT NOT NULL,
            report TEXT NOT NULL)""",
        """CREATE TABLE documents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            import_id INTEGER NOT NULL REFERENCES imports,
            role INTEGER NOT NULL,
            text_key INTEGER NOT NULL,
            check_key REAL NOT NULL,
            external_id TEXT,
            text TEXT NOT NULL,
            cells TEXT NOT NULL)""",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)


class Database:
    """Each transaction has its own connection, so threads and processes share a project alike."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        if not self.path.is_file():
            raise SemisupError(
                f"{folder} is not a Semisup project: it has no {FILE_NAME}. Check the path."
            )
        with self.reading() as connection:
            version = self._version(connection)
        if version < FORMAT_VERSION:
            with self.writing() as connection:
                _migrate(connection, self._version(connection))

    @classmethod
    def create(cls, folder: Path, settings: Mapping[str, str | None]) -> "Database":
        with (
            _explained(folder),
            replacing(folder / FILE_NAME) as temporary,
            closing(sqlite3.connect(temporary)) as connection,
            connection,
        ):
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            _migrate(connection, 0)
            connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())
        return cls(folder)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends."""
        with self._connected() as connection:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            # Spilling to the file before the commit would lock readers out for a whole import.
            connection.execute("PRAGMA cache_spill = OFF")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while labels are being written."""
        with self._connected() as connection, closing(sqlite3.connect(path)) as copy:
            connection.backup(copy)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if not self.path.is_file():
            raise SemisupError(f"The project at {self.path.parent} has been moved or deleted.")
        with (
            _explained(self.path.parent),
            closing(sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None)) as connection,
        ):
            yield connection

    def _version(self, connection: sqlite3.Connection) -> int:
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it holds no Semisup project")
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise SemisupError(
                f"{self.path.parent} was saved by a newer Semisup (project format {version}; this "
                f"one reads up to {FORMAT_VERSION}). Upgrade Semisup to open it."
            )
        return version


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    for migration in MIGRATIONS[version:]:
        for statement in migration:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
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
