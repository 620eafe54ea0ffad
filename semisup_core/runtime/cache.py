"""A project's cache folder. Any of its files may be missing or damaged at any time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from filelock import FileLock

from semisup_core.files.archive import DAMAGE, read_manifest, read_root, write_archive
from semisup_core.files.atomic import cannot_write

RECIPE = 6
"""Raise this when a job's result changes for the same inputs, so that none is read stale."""
ANY_CORPUS = "shared"


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, corpus_key: str | None, kind: str, settings: object) -> Path:
        digest = blake2b(f"{settings!r}{RECIPE}".encode(), digest_size=8).hexdigest()
        return self.folder / f"{corpus_key or ANY_CORPUS}-{kind}-{digest}.zip"

    def read(self, path: Path, first: int | None = None) -> Any:
        """Return what was stored, or None. Of a tuple, only the `first` items may be asked for."""
        try:
            with ZipFile(path) as zipped:
                manifest = read_manifest(zipped)
                if first:
                    manifest["root"] = manifest["root"][:first]
                return read_root(zipped, manifest)
        except DAMAGE:
            return None

    def write(self, path: Path, packed: Any) -> None:
        with suppress(OSError):  # Writing then fails too, and says why.
            self.folder.mkdir(parents=True, exist_ok=True)
        write_archive(path, {}, packed, compress=False)

    @contextmanager
    def building(self, path: Path) -> Iterator[None]:
        """Have other programs wait for this entry, and not build it too."""
        try:
            held = FileLock(path.with_suffix(".lock")).acquire()
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        with held:
            for abandoned in self.folder.glob(f".{path.name}.*"):
                abandoned.unlink(missing_ok=True)
            yield

    def keep_only(self, corpus_key: str) -> None:
        for path in self.folder.glob("*"):
            if not path.name.lstrip(".").startswith((corpus_key, ANY_CORPUS)):
                with suppress(OSError):  # Windows keeps a file that another program has open.
                    path.unlink()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
