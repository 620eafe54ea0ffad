"""The text of a PDF, in paragraphs, with a form feed between pages."""

import re
from itertools import pairwise
from threading import Lock
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from semisup_core import limits
from semisup_core.files.sources import File, UnreadableError, has_password, too_long

_PDFIUM = Lock()  # It is not thread-safe, and each session of the app is a thread.
SHORTEST_WIDTH = 30
"""The characters in a full line of the narrowest column."""
_SENTENCE_ENDS = '.!?:"”。'
_BROKEN_WORD = "\ufffe"
_BULLETS = re.compile("[\ue000-\uf8ff]")  # Symbol fonts have private code points.


class _Line(NamedTuple):
    text: str
    top: float
    height: float
    last_top: float
    """Lower than `top` if a broken word joins the line to the next."""


def read_pdf(file: File) -> str:
    with _PDFIUM, file.open() as stream:
        try:
            pdf = pdfium.PdfDocument(stream.read())
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise has_password(file.name) from error
            raise
        with pdf:
            if len(pdf) > limits.MAX_PAGES:
                raise UnreadableError(
                    file.name, f"is over the limit of {limits.MAX_PAGES:,} pages. Split it."
                )
            pages, n_characters = [], 0
            for page in pdf:
                pages.append(_paragraphs(_lines(page.get_textpage())))
                page.close()
                if (n_characters := n_characters + len(pages[-1])) > limits.MAX_TEXT_CHARACTERS:
                    raise too_long(file.name)
    if not any(pages):
        raise UnreadableError(file.name, "has no text. If it is a scan, run OCR on it first.")
    return _BULLETS.sub("•", _mended("\n\f".join(pages)))


def _mended(text: str) -> str:
    """Join the words that a line's end broke. Only some writers break a word that has no hyphen."""
    words = {*re.findall(r"[\w-]+", text.lower())}
    broken = re.findall(rf"\b(\w+){_BROKEN_WORD}(\w+)", text.lower())
    is_often = len(broken) > max(3, len(text) / 1_000)
    if not (is_often or any(first + last in words for first, last in broken)):
        return text.replace(_BROKEN_WORD, "-")

    def joined(word: re.Match[str]) -> str:
        compound = word[0].replace(_BROKEN_WORD, "-")
        return compound if compound.lower() in words else word[0]

    return re.sub(rf"\b\w+{_BROKEN_WORD}\w+", joined, text).replace(_BROKEN_WORD, "")


def _lines(page: pdfium.PdfTextPage) -> list[_Line]:
    def box(at: int) -> tuple[float, ...]:
        return tuple(page.get_charbox(min(at, page.count_chars() - 1), loose=True))

    lines = []
    for found in re.finditer(r"\S(?:.*\S)?", page.get_text_range()):
        _, bottom, _, top = box(found.start())
        last_top = box(found.start() + found[0].rfind(_BROKEN_WORD) + 1)[3]
        lines.append(_Line(found[0], top, top - bottom, last_top))
    return lines


def _paragraphs(lines: list[_Line]) -> str:
    """Join the lines. A PDF doesn't mark paragraphs, so a gap or a short line must show them."""
    if not lines:
        return ""
    steps = [line.last_top - after.top for line, after in pairwise(lines)]
    # The step within a paragraph is that after a line which ends no sentence.
    within = [
        step
        for line, step in zip(lines, steps, strict=False)
        if step > 1 and line.text[-1] not in _SENTENCE_ENDS and len(line.text) > SHORTEST_WIDTH
    ]
    widest_step = 1.25 * np.median(within) if within else 1.6 * lines[-1].height
    width = max(
        SHORTEST_WIDTH, np.quantile([len(line.text.split(_BROKEN_WORD)[0]) for line in lines], 0.8)
    )
    pieces = [lines[0].text]
    for (line, after), step in zip(pairwise(lines), steps, strict=True):
        last_part = line.text.rpartition(_BROKEN_WORD)[2]
        is_short = len(last_part) + len(after.text.split()[0][:15]) < 0.8 * width
        is_break = not after.text[0].islower() and (step > widest_step or is_short)
        is_unspaced = all("\u3000" <= end <= "\u9fff" for end in (line.text[-1], after.text[0]))
        pieces += ["\n\n" if is_break else "" if is_unspaced else " ", after.text]
    return "".join(pieces)
