"""Folding a further file into a space, where fitting it again would change little."""

from collections.abc import MutableMapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats
from semisup_core.documents import Document
from semisup_core.progress import Progress
from semisup_core.space.features import take_views
from semisup_core.space.space import Space
from semisup_core.space.views import Texts

WORTH_REUSING = 10_000
"""Examples. A smaller space is built in seconds, and still gains from every text."""
MOST_FOLDED = 0.25
"""Of the examples that the views were fitted on."""
NEW_WORD_SHARE, NEW_WORD_TEXTS = 0.005, 8
"""An unknown word in so many of the new texts is a new topic, which the space must learn."""


def folded_in(
    space: Space, new: Sequence[Document], vectors: MutableMapping[str, Floats], progress: Progress
) -> Space | None:
    """Return the space with further examples, or None if they call for a new one."""
    n_old, n_examples = space.n_examples, space.n_examples + len(new)
    if space.n_fitted < WORTH_REUSING or n_examples > (1 + MOST_FOLDED) * space.n_fitted:
        return None
    if space.columns:  # New categories and scales would go unseen.
        return None
    added = Texts(new)
    uses = np.bincount(space.terms.count_unknown(added).indices, minlength=1)
    if uses.max() >= max(NEW_WORD_TEXTS, NEW_WORD_SHARE * len(new)):
        return None
    if meaning := space.features.meaning:
        added.known[meaning.encoder] = meaning.encoder.encode(new, vectors, progress)
    take_views(added, [*space.texts.known], "Reading the new texts", progress)

    def joined(old: Any, more: Any) -> Any:
        stack = sparse.vstack if sparse.issparse(old) else np.vstack
        return stack([old[:n_old], more, old[n_old:]])

    strings = space.texts.documents
    known = {view: joined(old, added[view]) for view, old in space.texts.known.items()}
    texts = Texts([*strings[:n_old], *new, *strings[n_old:]], known)
    return replace(space, texts=texts, n_examples=n_examples)
