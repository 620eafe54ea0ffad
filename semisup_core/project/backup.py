"""A whole project as one file: its database, in a zip. Caches and exports are left out."""

import shutil
from pathlib import Path, PurePosixPath
from sqlite3 import DatabaseError
from typing import IO
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.archive import DAMAGE
from semisup_core.files.atomic import replacing, scratch_beside
from semisup_core.files.sources import megabytes
from semisup_core.project.commands import Commands
from semisup_core.project.library import Library
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.database import FILE_NAME


def write_backup(workspace: Workspace, path: Path) -> None:
    """Unpacked anywhere, the zip is a project's folder."""
    with replacing(path) as temporary, scratch_beside(path) as copy:
        workspace.store.database.copy_to(copy)
        with ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            archive.write(copy, f"{workspace.folder.name}/{FILE_NAME}")


def restore_backup(library: Library, file_name: str, stream: IO[bytes]) -> str:
    """Add the backup to the library as a new project, and return its name. Nothing is replaced."""
    try:
        with ZipFile(stream) as archive:
            (entry,) = (
                e for e in archive.infolist() if PurePosixPath(e.filename).name == FILE_NAME
            )
            if entry.file_size > limits.MAX_BACKUP_BYTES:
                raise SemisupError(
                    f"{file_name} is over the limit of {megabytes(limits.MAX_BACKUP_BYTES)} "
                    f"unpacked. Unzip it into {library.folder} yourself."
                )
            name = library.free_name(PurePosixPath(entry.filename).parent.name or "restored")
            with library.preparing(name) as folder:
                with archive.open(entry) as packed, (folder / FILE_NAME).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                _adopt(Workspace(folder))
    except DAMAGE as error:
        if isinstance(error, SemisupError) and not isinstance(error.__cause__, DatabaseError):
            raise
        raise SemisupError(
            f"{file_name} is damaged or is not a Semisup backup. Choose a file that was made with "
            '"Export backup" on the Export screen.'
        ) from error
    return name


def _adopt(workspace: Workspace) -> None:
    """Read it all once, so that damage shows now and not on some screen later."""
    workspace.settings()
    workspace.imports()
    _ = workspace.state().labels
    # A browser keeps unsent labels by uid, and must not deliver the original's to this copy.
    Commands(workspace).change_settings(uid=uuid4().hex)
