"""Cutting a long text into passages of about a sentence, which are encoded and scored one by one.

Cuts depend only on the words around them, so a sentence that many texts share is cut alike in all.
"""

import re
from typing import TypeAlias

import numpy as np

Span: TypeAlias = tuple[int, int]

LONG_WORDS = 128
"""A text of more words is long: no encoder reads it at once."""
MAX_PASSAGES = 2_000
"""The passages that are read of one text, which are about 50,000 words."""
SHORTEST, LONGEST = 50, 330
"""A passage's length in bytes, which follows the number of tokens in any script."""
_SENTENCE_END = r"""[.!?]["'”’)\]]*(?=\s)|[。！？।]|\S(?=\s*?(?:\n\s*?\n|\f|\Z))"""


def passage_spans(text: str, most: int = MAX_PASSAGES) -> list[Span]:
    """Return each passage's start and end or, of more than `most`, some at even steps."""
    width = round(len(text.encode(errors="replace")) / max(len(text), 1)) or 1
    shortest, longest = SHORTEST // width, LONGEST // width
    sentence = rf"(?=\S)[^\f]{{{shortest},{longest}}}?(?:{_SENTENCE_END})"
    words = rf"(?=\S)[^\f]{{0,{longest}}}\S(?!\S)"
    spans = [found.span() for found in re.finditer(rf"{sentence}|{words}|\S{{1,{longest}}}", text)]
    steps = np.linspace(0, len(spans) - 1, min(len(spans), most)).round().astype(int)
    return [spans[at] for at in steps]


def passages_of(text: str, most: int = MAX_PASSAGES) -> list[str]:
    return [text[start:end] for start, end in passage_spans(text, most)]


def page_at(text: str, offset: int) -> int | None:
    """Return the page of a character, from 1, in a text that has form feeds between its pages."""
    return text.count("\f", 0, offset) + 1 if "\f" in text else None


def is_long(text: str) -> bool:
    return len(text.split(maxsplit=LONG_WORDS)) > LONG_WORDS
