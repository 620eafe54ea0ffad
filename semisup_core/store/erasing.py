"""Erasing what a removed file would otherwise leave on the disk."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from semisup_core.errors import SemisupError
from semisup_core.store.database import BUSY_SECONDS, FILE_NAME
from semisup_core.store.events import Kind


def erase_notes(connection: sqlite3.Connection) -> None:
    """Empty the notes on texts that no file holds. It is the one change to events in the log."""
    connection.execute(
        "UPDATE events SET words = '' "
        "WHERE kind = ? AND text_key NOT IN (SELECT text_key FROM rows)",
        (Kind.NOTE,),
    )


def erase_leftovers(folder: Path) -> None:
    """Delete each copy from before an upgrade that holds a removed file, and the free pages."""
    try:
        kept = _imports_in(folder / FILE_NAME)
        for copy in folder.glob("*project.format-*.sqlite"):
            with suppress(sqlite3.Error):  # A damaged copy may hold anything.
                if _imports_in(copy) <= kept:
                    continue
            copy.unlink(missing_ok=True)
        with closing(sqlite3.connect(folder / FILE_NAME, BUSY_SECONDS)) as connection:
            connection.execute("VACUUM")
    except (OSError, sqlite3.Error) as error:
        raise SemisupError(
            f"The file was removed, but {folder} may still hold traces of its texts: {error}."
        ) from error


def _imports_in(path: Path) -> set[int]:
    with closing(sqlite3.connect(path, BUSY_SECONDS)) as connection:
        return {import_id for (import_id,) in connection.execute("SELECT id FROM imports")}
