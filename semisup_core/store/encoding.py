"""A document as the one string that the project file holds, and the hash of that string.

A row with features is its text, `MARK`, and its cells as JSON. This is part of the format.
"""

import json
from functools import lru_cache
from hashlib import blake2b

from semisup_core.documents import Document, FeatureRow

MARK = "\ufdd0"
"""A noncharacter, which Unicode sets aside for a program's own use. No user's text keeps one."""


def encode(document: Document) -> str:
    if isinstance(document, str):
        return document.replace(MARK, "\ufffd")
    features = json.dumps([document.cells, document.sequences], separators=(",", ":"))
    return f"{encode(document.text)}{MARK}{features}"


def decode(stored: str) -> Document:
    if MARK not in stored:
        return stored
    text, _, features = stored.partition(MARK)
    cells, sequences = json.loads(features)
    values = (*cells.values(),)
    if list in map(type, values):
        values = tuple(tuple(cell) if isinstance(cell, list) else cell for cell in values)
    return FeatureRow(text, _shared((*cells,)), values, (*sequences.items(),))


def text_key(document: Document) -> int:
    """Return the hash that identical copies share. Spacing is ignored, as it is by every method."""
    spaced = " ".join(encode(document).split()).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(spaced, digest_size=8).digest(), signed=True)


@lru_cache(maxsize=16)
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return one tuple for all rows with these headings, which would each hold their own."""
    return names
