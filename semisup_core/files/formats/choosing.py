"""Telling a file's format, from its content first and its name second."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.documents.formats import format_of
from semisup_core.files.formats import delimited, plain_text, references, statistical, structured
from semisup_core.files.formats.workbook import OTHER_SUFFIXES, read_other_workbook, read_workbook
from semisup_core.files.sources import (
    OFFICE_97,
    ZIP,
    File,
    TextFile,
    UnreadableError,
    as_text,
    not_text,
)
from semisup_core.files.table import Findings, ReadOptions, Records

SAMPLE_CHARACTERS = 1_000_000
TABLE_SUFFIXES = {*delimited.SUFFIXES, *structured.SUFFIXES, ".xlsx", ".xlsm", ".parquet"}
TABLE_SUFFIXES |= OTHER_SUFFIXES | statistical.SUFFIXES
_CODE_FENCE = re.compile(r"```\w*\r?\n(.*\n)```\s*", re.DOTALL)
_FOREIGN = {b"{\\rt", b"\x89PNG", OFFICE_97}
_FOREIGN_SUFFIXES = {".pptx", ".numbers", ".xml", ".yaml", ".yml", ".zip"}


def open_files(
    files: Sequence[File], options: ReadOptions, findings: Findings, opened: ExitStack
) -> Iterator[tuple[str, Records]]:
    """The name and records of each table among the files, then of all the documents."""
    documents = []
    for file in files:
        is_table = file.suffix in TABLE_SUFFIXES
        if not is_table and format_of(file):
            documents.append(file)
        elif len(files) > 1 and not is_table and _is_foreign(file):
            findings.leave_out(file.name, not_text(file.name).cause)
        elif _is_text_document(file, options, is_alone=len(files) == 1):
            documents.append(file)
        else:
            try:
                records = _open(file, options, findings, opened)
            except UnreadableError as error:
                if not file.in_folder:
                    raise
                findings.leave_out(file.name, error.cause)
            else:
                yield file.name, replace(records, in_folder=file.in_folder)
    if documents:
        from semisup_core.files.documents.reading import read_documents  # It is slow to import.

        yield documents[0].name, read_documents(documents, options, findings)


def _is_text_document(file: File, options: ReadOptions, *, is_alone: bool) -> bool:
    """Whether a file of plain text is one document, and not a list or a table."""
    if options.text_per == "paragraph":  # A longer file is read as a stream of paragraphs.
        return not options.header and file.unpacked_size() <= limits.MAX_TEXT_CHARACTERS
    if options.text_per or is_alone or file.suffix in TABLE_SUFFIXES:
        return options.text_per == "file"
    return _is_prose(file)


def _is_foreign(file: File) -> bool:
    return file.head(4) in _FOREIGN or file.suffix in _FOREIGN_SUFFIXES


def _is_prose(file: File) -> bool:
    """Whether one of several text files is a text by itself, and not a table under another name."""
    sample = file.head(10_000).decode("ascii", "ignore").replace("\0", "")
    if references.style_of(sample):
        return False
    is_filed = file.in_folder and "/" in file.name
    return is_filed or not (plain_text.is_fasttext(sample) or delimited.has_header(sample))


def _open(file: File, options: ReadOptions, findings: Findings, opened: ExitStack) -> Records:
    magic = file.head(4)
    if magic == b"PAR1":
        return structured.read_parquet(file, findings, opened)
    if magic in statistical.SPSS or file.suffix == ".dta":
        return statistical.read_statistical(file, options, findings)
    if magic == OFFICE_97 or (magic == ZIP and file.suffix in OTHER_SUFFIXES):
        return read_other_workbook(file, options, findings)
    if magic == ZIP and file.suffix not in _FOREIGN_SUFFIXES:
        return read_workbook(file, options, findings, opened)
    if _is_foreign(file):
        raise not_text(file.name)
    text = as_text(file, options.encoding)
    if options.encoding is None and not text.encoding.lower().startswith("utf"):
        findings.note(
            f"Read as {text.encoding}. If letters look wrong, name the encoding (--encoding)."
        )
    return _open_text(_without_code_fence(text), options, findings)


def _without_code_fence(text: TextFile) -> TextFile:
    """What was copied from a chat or a README. An empty first line keeps the others' numbers."""
    if text.read(3) != "```" or not (fenced := _CODE_FENCE.fullmatch(text.read(SAMPLE_CHARACTERS))):
        return text
    inside = f"\n{fenced[1]}".encode()
    return TextFile(replace(text.file, open=partial(io.BytesIO, inside), size=len(inside)), "utf-8")


def _open_text(text: TextFile, options: ReadOptions, findings: Findings) -> Records:
    file, sample = text.file, text.read(SAMPLE_CHARACTERS)
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARACTERS))
    if options.text_per or not sample.strip():
        return plain_text.read_plain(text, options, findings)
    if options.separator is None:
        if sample.lstrip()[:20].lower().startswith(("<!doctype html", "<html", "<?xml", "<table")):
            raise SemisupError(
                f"{file.name} is a web page or XML, and not a table. If it is a download that "
                "failed, fetch it again; otherwise save it as CSV."
            )
        opening = "".join(sample[:200].split())[:3]
        if file.suffix in structured.SUFFIXES or opening.startswith(('{"', '[{"')):
            return structured.read_json(text, sample, options, findings)
        if file.suffix not in delimited.SUFFIXES:
            if style := references.style_of(sample):
                return references.read_references(text, style, findings)
            if plain_text.is_fasttext(sample):
                return plain_text.read_fasttext(text, sample, findings)
    separator = options.separator or delimited.find_separator(sample, file.suffix)
    if separator or file.suffix in delimited.SUFFIXES:
        return delimited.read_delimited(text, sample, separator, options, findings)
    return plain_text.read_plain(text, options, findings)
