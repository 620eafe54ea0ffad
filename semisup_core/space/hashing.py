"""Vocabularies that a model file holds as salted hashes, so that no word can be read from it."""

from collections.abc import Sequence
from hashlib import blake2s


def hashed(names: Sequence[str], salt: str) -> Sequence[str]:
    """Return each name's 64-bit hash in hexadecimal or, without a salt, the names themselves."""
    if not salt:
        return names
    start = salt.encode()
    return [blake2s(start + name.encode("utf-8", "replace")).hexdigest()[:16] for name in names]
