"""Records in a zip of JSON and arrays: the form of both model files and caches."""

import dataclasses
import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from scipy.sparse import csr_array, issparse

from semisup_core.files.atomic import replacing
from semisup_core.records import record_class, record_kind

MANIFEST = "manifest.json"

_OF_ZIP = (BadZipFile, zlib.error, EOFError, MemoryError, OSError, RuntimeError)
DAMAGE = (*_OF_ZIP, ValueError, LookupError, TypeError, AttributeError)
"""What reading an archive raises when its bytes are not as they were written."""


def write_archive(path: Path, header: dict[str, Any], root: Any, *, compress: bool) -> None:
    """Store `root`, a record or anything that a record's field may hold, under `header`."""
    method = ZIP_DEFLATED if compress else ZIP_STORED
    with replacing(path) as temporary, ZipFile(temporary, "w", method, compresslevel=1) as zipped:
        writer = _Writer(zipped)
        manifest = {**header, "root": writer.encode(root), "objects": writer.objects}
        zipped.writestr(MANIFEST, json.dumps(manifest))


def read_manifest(zipped: ZipFile) -> dict[str, Any]:
    return dict(json.loads(zipped.read(MANIFEST)))


def read_root(zipped: ZipFile, manifest: dict[str, Any]) -> Any:
    """Return the manifest's root. An object that it doesn't lead to is not read."""

    def decode(value: Any) -> Any:
        if isinstance(value, dict):
            return build(value["object"])
        return tuple(map(decode, value)) if isinstance(value, list) else value

    @cache
    def build(number: int) -> Any:
        entry = manifest["objects"][number]
        if entry["kind"] == "array":
            with zipped.open(entry["file"]) as stream:
                return np.lib.format.read_array(stream, allow_pickle=False)
        if entry["kind"] == "csr":
            matrix = csr_array(decode(entry["parts"]), shape=decode(entry["shape"]))
            matrix.check_format(full_check=True)
            return matrix
        fields = {name: decode(value) for name, value in entry["fields"].items()}
        return record_class(entry["kind"])(**fields)

    try:
        return decode(manifest["root"])
    finally:
        build.cache_clear()  # The two functions hold each other, and would hold the arrays too.


class _Writer:
    """Numbers each array and record once, so that what was shared is shared again when read."""

    def __init__(self, zipped: ZipFile) -> None:
        self.objects: list[dict[str, Any]] = []
        self._zipped = zipped
        # The object is kept beside its number, or a later one could be given its id.
        self._seen: dict[int, tuple[int, Any]] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, tuple):
            return [self.encode(item) for item in value]
        if id(value) not in self._seen:
            self.objects.append(self._describe(value))
            self._seen[id(value)] = len(self.objects) - 1, value
        return {"object": self._seen[id(value)][0]}

    def _describe(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            name = f"arrays/{len(self.objects)}.npy"
            with self._zipped.open(name, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, value, allow_pickle=False)
            return {"kind": "array", "file": name}
        if issparse(value):
            matrix = value.tocsr()
            parts = self.encode((matrix.data, matrix.indices, matrix.indptr))
            return {"kind": "csr", "parts": parts, "shape": self.encode(matrix.shape)}
        fields = {f.name: self.encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return {"kind": record_kind(type(value)), "fields": fields}
