"""The whole documents that rows were cut from, as their ids tell: "a.pdf ¶ 3"."""

from collections.abc import Iterable

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.documents import PASSAGE_MARK

UNCUT = -1


def number_wholes(ids: Iterable[str | None], text_keys: Iterable[int]) -> Ints:
    """Return the number of each row's whole, or `UNCUT`.

    Two files may have one name, so an id that comes again with another text begins a new whole.
    """
    latest: dict[str, tuple[int, dict[str, int]]] = {}
    numbers, n_wholes = [], 0
    for id_, key in zip(ids, text_keys, strict=True):
        name, _, place = (id_ or "").rpartition(PASSAGE_MARK)
        if name and (name not in latest or latest[name][1].setdefault(place, key) != key):
            latest[name], n_wholes = (n_wholes, {place: key}), n_wholes + 1
        numbers.append(latest[name][0] if name else UNCUT)
    return np.array(numbers, np.int64)
