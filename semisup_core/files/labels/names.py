"""When two spellings name the same class."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


@lru_cache(maxsize=4096)
def class_key(name: str) -> str:
    """The form that names share when they differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", name.translate(_INVISIBLE)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def near_twins(names: Iterable[str]) -> Iterator[str]:
    """Yield a note on each pair of classes that differ only by their closing punctuation."""
    by_key = {class_key(name): name for name in names}
    for key, name in by_key.items():
        if (bare := by_key.get(key.rstrip(".。,;:! "), name)) != name:
            twins = f'"{bare}" and "{name}" differ only by a full stop or the like'
            yield f"{twins}, and were kept as two classes. If they are one, merge them."


def plain_number(name: str, decimal_marks: str = ".") -> str:
    """Return "1" for "1.0", as a program writes a column of whole numbers with gaps in it.

    Any other name stays as it is, so the codes 1.1 and 1.10 are two.
    """
    whole = re.fullmatch(rf"(0|-?[1-9][0-9]*)[{decimal_marks}]00?", class_key(name))
    return whole[1] if whole else name
