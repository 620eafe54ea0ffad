"""Hints, each a class's name and keywords, as rows that any view of texts can read."""

from collections import Counter

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.space.space import Space
from semisup_core.space.text.words import is_informative, words_of
from semisup_core.space.views import Texts


def informative_hints(hints: tuple[str, ...], space: Space) -> tuple[Ints, Texts]:
    """Return the classes whose hints say something, unlike "B" or "label_0", and those hints."""
    pieces = [hint.replace("_", " ").split() for hint in hints]
    uses = Counter(piece for hint in pieces for piece in set(hint))
    classes = [
        at
        for at, hint in enumerate(pieces)
        if any(
            uses[piece] < len(hints) and any(map(is_informative, words_of(piece))) for piece in hint
        )
    ]
    strings = tuple(" ".join(pieces[at]) for at in classes)
    # Kept with their views, which would otherwise be taken again for each new label.
    texts = space.memo.get(("hints", strings), lambda: Texts(strings))
    return np.array(classes, np.int64), texts
