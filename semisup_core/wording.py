"""Counts and lists, as they stand in a sentence."""

from collections.abc import Iterable
from itertools import islice


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun, such as "1 row" or "1,200 rows"."""
    plural = plural or noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def listed(names: Iterable[str], most: int = 8) -> str:
    """Return the first few names, quoted and shortened."""
    quoted = [f'"{shortened(name, 40)}"' for name in islice(names, most + 1)]
    return ", ".join(quoted[:most]) + (" and more" if len(quoted) > most else "")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
