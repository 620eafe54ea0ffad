"""Where the bytes come from: files, uploads, folders, zips and gzip."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, TypeAlias, cast

import chardet

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.table import Upload

Source: TypeAlias = Path | Upload

ENCODING_SAMPLE = 16 * limits.MEGABYTE
ZIP, OFFICE_97 = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PROJECT_FILE = "project.sqlite"
_HIDDEN = re.compile(r"(?i)(^|/)(\.(?!/)|~\$|(__macosx|thumbs\.db|desktop\.ini)(/|$))")


class UnreadableError(SemisupError):
    """One file can't be read. Among documents, it is left out and the others come in."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name, self.cause = name, cause

    def __str__(self) -> str:
        return f"{self.name} {self.cause}"


class IsModelError(SemisupError):
    """A saved model was given in place of texts."""


@dataclass(frozen=True)
class File:
    """One file, which can be opened any number of times. Within a folder, `name` is its path."""

    name: str
    open: Callable[[], IO[bytes]]
    size: int | None
    in_folder: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def unpacked_size(self) -> int:
        """The size, measured only as far as the limit where gzip hides it."""
        if self.size is not None:
            return self.size
        with self.open() as stream:
            return stream.seek(limits.MAX_UNPACKED_BYTES + 1)


@dataclass(frozen=True)
class TextFile:
    """A file with the encoding in which to read it."""

    file: File
    encoding: str

    def lines(self) -> Iterator[str]:
        """Each line with its own line end, of whichever system."""
        with self._opened() as stream:
            read_line = partial(stream.readline, limits.MAX_TEXT_CHARACTERS + 1)
            for number, line in enumerate(iter(read_line, ""), 1):
                if len(line) > limits.MAX_TEXT_CHARACTERS:
                    raise too_long(f"Line {number:,} of {self.file.name}")
                yield line.removeprefix("\ufeff") if number == 1 else line

    def read(self, characters: int = -1) -> str:
        with self._opened() as stream:
            return stream.read(characters).removeprefix("\ufeff")

    @contextmanager
    def _opened(self) -> Iterator[IO[str]]:
        try:
            with io.TextIOWrapper(self.file.open(), self.encoding, newline="") as stream:
                yield stream
        except UnicodeError as error:
            raise UnreadableError(
                self.file.name,
                f"is not {self.encoding} text. Name its encoding (--encoding), or save it again "
                "in UTF-8.",
            ) from error


def as_text(file: File, encoding: str | None) -> TextFile:
    """The file as text, in the encoding named or else the one detected."""
    if encoding is None:
        head = file.head(ENCODING_SAMPLE)
        found = chardet.detect(head, max_bytes=ENCODING_SAMPLE)["encoding"]
        # Any bytes pass for UTF-16, but then they give control characters, or no spaces.
        is_wide = str(found).lower().startswith(("utf-16-", "utf-32-"))
        wide = head[:4000].decode(str(found), "replace") if is_wide else " "
        if (not found and b"\0" in head) or re.search(r"[\0-\x08\x0e-\x19]|^\S*\Z", wide):
            raise not_text(file.name)
        # What is ASCII as far as the sample goes may still hold other letters further on.
        return TextFile(file, "utf-8" if found in (None, "ascii") else str(found))
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise SemisupError(
            f'There is no encoding called "{encoding}". Usual ones are utf-8, utf-16, '
            "windows-1252, gb18030 and shift_jis."
        ) from error
    return TextFile(file, encoding)


def rereadable(source: Source) -> Source:
    """A pipe can be read only once, so it is taken into memory."""
    if isinstance(source, Path) and (source.is_fifo() or source.is_char_device()):
        with naming_failures(source.name), source.open("rb") as stream:
            return Upload(source.name, stream.read(limits.MAX_UPLOAD_BYTES + 1))
    return source


def files_in(source: Source, opened: ExitStack) -> list[File]:
    """The file itself, or the files of a folder or zip. A zip stays open until `opened` closes."""
    if isinstance(source, Upload):
        if len(source.data) > limits.MAX_UPLOAD_BYTES:
            raise SemisupError(
                f"{source.name} is over the limit of {megabytes(limits.MAX_UPLOAD_BYTES)} for an "
                "upload. Zip it, or split it into several files."
            )
        file = _file(source.name, partial(io.BytesIO, source.data), len(source.data))
    elif (source / _PROJECT_FILE).is_file():
        raise _is_project(source.name)
    elif source.is_dir():
        paths = {p.relative_to(source).as_posix(): p for p in source.rglob("*") if p.is_file()}
        return [_on_disk(name, paths[name], in_folder=True) for name in _in_order([*paths])]
    else:
        file = _on_disk(source.name, source)

    if file.name == _PROJECT_FILE:
        raise _is_project(file.name)
    if file.head(4) not in (ZIP, b"PK\x05\x06") or file.suffix in (".docx", ".odt"):
        return [file]
    archive = opened.enter_context(zipfile.ZipFile(opened.enter_context(file.open())))
    _refuse_ours(file.name, archive)
    check_unpacked_size(file.name, sum(entry.file_size for entry in archive.infolist()))
    is_document = {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    return [file] if is_document else _zip(file.name, archive)


def _refuse_ours(name: str, archive: zipfile.ZipFile) -> None:
    """Say what to do with a backup or a model, which are zips too."""
    if any(PurePosixPath(path).name == _PROJECT_FILE for path in archive.namelist()):
        raise _is_project(name)
    if "manifest.json" in archive.namelist() and not archive.getinfo("manifest.json").flag_bits & 1:
        with archive.open("manifest.json") as manifest:
            if b'"semisup-model"' in manifest.read(100):
                raise IsModelError(
                    f"{name} is a Semisup model, and holds no texts. To classify a file with it, "
                    f"run: semisup predict {name} FILE --out classified.csv"
                )


def _is_project(name: str) -> SemisupError:
    return SemisupError(
        f"{name} is a Semisup project or its backup, and not a file of texts. Restore a backup "
        "under New project on the Data screen. To add its texts here, export its labeled table."
    )


def _file(name: str, opener: Callable[[], IO[bytes]], size: int, in_folder: bool = False) -> File:
    def gunzipped() -> IO[bytes]:
        stream = gzip.GzipFile(fileobj=(packed := opener()), mode="rb")
        stream.myfileobj = cast("io.FileIO", packed)  # So that it closes that too.
        return cast("IO[bytes]", stream)

    file = File(name, opener, size, in_folder)
    return File(name, gunzipped, None, in_folder) if file.head(2) == b"\x1f\x8b" else file


def _on_disk(name: str, path: Path, in_folder: bool = False) -> File:
    return _file(name, lambda: path.open("rb"), path.stat().st_size, in_folder)


def _zip(name: str, archive: zipfile.ZipFile) -> list[File]:
    entries = {_entry_name(entry): entry for entry in archive.infolist() if not entry.is_dir()}
    if any(entry.header_offset < 0 for entry in entries.values()):
        raise damaged(name)
    if any(entry.flag_bits & 1 for entry in entries.values()):
        raise SemisupError(f"{name} has a password. Unpack it, and zip it again without one.")
    return [
        _file(path, partial(archive.open, entries[path]), entries[path].file_size, in_folder=True)
        for path in _in_order(list(entries))
    ]


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename.replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes UTF-8 names without the flag that says so.
        return name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    return name


def _in_order(paths: list[str]) -> list[str]:
    """The paths that aren't hidden, as a file browser lists them: 2.txt before 10.txt."""
    shown = (path for path in paths if not _HIDDEN.search(path))
    return sorted(shown, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path))


@contextmanager
def naming_failures(name: str) -> Iterator[None]:
    """Turn a missing or damaged file into a message."""
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, UnicodeError) as error:
        raise damaged(name) from error
    except NotImplementedError as error:
        raise SemisupError(f"{name} is packed in an unusual way. Unpack it first.") from error
    except FileNotFoundError as error:
        raise SemisupError(f"There is no file {error.filename}. Check its name.") from error
    except OSError as error:
        raise SemisupError(
            f"{name} can't be read ({error.strerror or error}). Check that it opens elsewhere."
        ) from error


def check_unpacked_size(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise SemisupError(
            f"{name} is over the limit of {megabytes(limits.MAX_UNPACKED_BYTES)} unpacked. "
            "Split it into several files."
        )


def check_markup_size(name: str, size: int) -> None:
    if size > limits.MAX_MARKUP_BYTES:
        limit = megabytes(limits.MAX_MARKUP_BYTES)
        raise UnreadableError(name, f"is over the limit of {limit} unpacked. Split it.")


def check_rows(name: str, n_rows: int) -> None:
    """Refuse too many rows. A format counts them quickly first, since reading all takes long."""
    if n_rows > limits.MAX_DOCUMENTS:
        raise SemisupError(
            f"{name} is over the limit of {limits.MAX_DOCUMENTS:,} rows in a project. "
            "Train on a part of it, and label the rest with `semisup predict`."
        )


def not_text(name: str) -> UnreadableError:
    return UnreadableError(
        name,
        "is not text, nor a whole file of a format that Semisup reads. Save it as CSV, .xlsx, "
        ".docx, PDF or plain text.",
    )


def damaged(name: str) -> UnreadableError:
    return UnreadableError(name, "is damaged or cut short. Download or save it again.")


def has_password(name: str) -> UnreadableError:
    return UnreadableError(name, "has a password. Save it again without one.")


def too_long(what: str) -> UnreadableError:
    limit = f"{limits.MAX_TEXT_CHARACTERS:,} characters"
    return UnreadableError(what, f"is over the limit of {limit} for one text. Split it into parts.")


def megabytes(size: int) -> str:
    return f"{size // limits.MEGABYTE:,} MB"
