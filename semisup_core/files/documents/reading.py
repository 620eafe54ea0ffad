"""Reading files that are each a document, or a box of them, as the rows of one table."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath

from semisup_core import limits
from semisup_core.documents import passage_id
from semisup_core.files.documents import mail, markup, pdf
from semisup_core.files.documents.formats import (
    EML,
    HTML,
    MBOX,
    MSG,
    ODT,
    PDF,
    TEXT,
    WORD,
    format_of,
)
from semisup_core.files.sources import (
    OFFICE_97,
    File,
    UnreadableError,
    as_text,
    check_markup_size,
    damaged,
    has_password,
    too_long,
)
from semisup_core.files.table import Entry, Findings, Layout, ReadOptions, Records

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_LINE_BREAK = re.compile(r"(\n\s*)")
# A paragraph goes on over the page if it does so in lower case.
_PARAGRAPH_BREAK = re.compile(r"(\n\s*\n\s*|\A\s+|\n\f(?![a-z]))")


def read_documents(files: Sequence[File], options: ReadOptions, findings: Findings) -> Records:
    """Read each file as one text, or in parts. Several folders are taken for classes."""
    formats = [format_of(file) or TEXT for file in files]
    folders = {PurePosixPath(file.name).parent for file in files}
    top = min(folders, key=lambda folder: len(folder.parts))
    above = {top} if all(folder.is_relative_to(top) for folder in folders) else set()
    label = "folder" if len(folders) > 1 else None
    per = options.text_per or "file"
    id_ = "id" if MBOX in formats or per != "file" else "file"
    if options.text_per is None and TEXT in formats:
        findings.note("Read each text file as one text (--text-per changes this).")

    def entries() -> Iterator[Entry]:
        for file, format_ in zip(files, formats, strict=True):
            folder = PurePosixPath(file.name).parent  # One above the class folders is no class.
            cells = {"file": file.name, "folder": "" if folder in above else folder.name}
            for name, entry in _read(file, format_, options, findings):
                whole = {"id": name, **cells, **entry}
                yield from [whole] if per == "file" else _parts(whole, per)

    of_mail = mail.COLUMNS if {EML, MSG, MBOX} & {*formats} else ()
    place = () if per == "file" else ("page", per) if PDF in formats else (per,)
    columns = dict.fromkeys([id_, "file", *place, *of_mail, "text", *filter(None, [label])])
    layout = Layout(", ".join(dict.fromkeys(formats)), ("text",), label, id_, text_per=per)
    return Records(tuple(columns), entries(), layout, verbatim=True)


def _parts(whole: Entry, per: str) -> Iterator[Entry]:
    """Yield each paragraph or line of a document, with its place."""
    text = whole["text"]
    page, number, is_paged = 1, 0, whole["file"].lower().endswith(".pdf")
    # A text without a blank line has a paragraph on each line.
    breaks = _PARAGRAPH_BREAK if per == "paragraph" and _BLANK_LINE.search(text) else _LINE_BREAK
    for piece in breaks.split(text):
        if words := piece.replace("\n\f", " ").strip():
            place = {"id": passage_id(whole["id"], number := number + 1), per: number}
            yield whole | place | {"text": words, "page": page if is_paged else None}
        page += piece.count("\f")


def _read(
    file: File, format_: str, options: ReadOptions, findings: Findings
) -> Iterator[tuple[str, Entry]]:
    """Yield the name and cells of the file's document, or of each message in it."""
    readers: Iterator[tuple[str, Callable[[], Entry]]]
    if format_ == MBOX:
        messages = enumerate(mail.split_mbox(file), 1)
        readers = ((f"{file.name}#{n}", partial(mail.read_eml, one)) for n, one in messages)
    else:
        readers = iter([(file.name, partial(_cells, file, format_, options.encoding))])
    with _leaving_out(file.name, findings):
        for name, read in readers:
            entry = None
            with _leaving_out(name, findings):
                entry = _checked(name, read())
            if entry:
                yield name, entry


def _cells(file: File, format_: str, encoding: str | None) -> Entry:
    if format_ == PDF:
        return {"text": pdf.read_pdf(file)}
    if format_ == WORD and file.head(4) == OFFICE_97:
        raise _not_a_zip(file)
    if format_ in (WORD, ODT):
        return {"text": (markup.read_docx if format_ == WORD else markup.read_odt)(file)}
    if format_ == MSG and file.head(4) == OFFICE_97:
        return mail.read_msg(file)
    if format_ in (EML, MSG):
        with file.open() as stream:
            return mail.read_eml(stream.read())
    if format_ == TEXT:
        text = as_text(file, encoding).read(limits.MAX_TEXT_CHARACTERS + 2)
        return {"text": re.sub(r"\r\n?", "\n", text.strip())}
    check_markup_size(file.name, file.unpacked_size())
    convert = markup.html_to_text if format_ == HTML else markup.markdown_to_text
    return {"text": convert(as_text(file, encoding).read())}


def _not_a_zip(file: File) -> UnreadableError:
    """Word keeps a document with a password in its older kind of container."""
    if "EncryptedPackage".encode("utf-16-le") in file.head(limits.MAX_UPLOAD_BYTES):
        return has_password(file.name)
    return UnreadableError(file.name, "is in Word's older format. Save it as a Word document.")


def _checked(name: str, entry: Entry) -> Entry:
    if len(entry["text"]) > limits.MAX_TEXT_CHARACTERS:
        raise too_long(name)
    if not entry["text"]:
        raise UnreadableError(name, "has no text.")
    return entry


@contextmanager
def _leaving_out(name: str, findings: Findings) -> Iterator[None]:
    """Note why a document can't be read, so that the others still come in."""
    try:
        yield
    except UnreadableError as error:
        findings.leave_out(name, error.cause)
    except Exception:  # noqa: BLE001  A damaged file makes these libraries raise anything.
        findings.leave_out(name, damaged(name).cause)
