"""What a model keeps of its past, so that it can be compared with another."""

import re
from collections.abc import Iterable, Sequence
from secrets import token_hex
from typing import NamedTuple

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.documents import PASSAGE_MARK, Document
from semisup_core.files.labels.names import class_key
from semisup_core.models.fit import Fit, teaching_positions
from semisup_core.space.text.words import hashed
from semisup_core.store.encoding import text_key


class Lineage(NamedTuple):
    aliases: Sequence[Sequence[str]] = ()
    """For each class, the keys of its former names, of what it took in, and of its parents."""
    taught: Sequence[str] | None = None
    """Salted hashes of the labeled texts and their documents. A shareable model has none."""
    salt: str = ""

    @classmethod
    def of(cls, fit: Fit, *, is_shared: bool) -> "Lineage":
        classes, corpus = fit.state.classes, fit.state.corpus
        aliases = {
            entry.id: {class_key(classes.name(node)) for node in classes.path(entry.id)}
            for entry in fit.classes
        }
        for key, class_ids in classes.ever_named.items():
            aliases.get(int(classes.current[class_ids[-1]]), set()).add(key)
        names = [sorted(aliases[entry.id] - {class_key(entry.name)}) for entry in fit.classes]
        if is_shared:
            return cls(names)
        positions, salt = teaching_positions(fit.state).tolist(), token_hex(8)
        traces = [t for at in positions for t in _traces(corpus.texts[at], corpus.passage_ids[at])]
        return cls(names, sorted({*hashed(traces, salt)}), salt)

    def has_learned(self, rows: Iterable[tuple[Document, str | None]]) -> Bools:
        """Return whether it learned each document, with its id, or a passage of the same file."""
        taught = {*(self.taught or ())}
        found = (not taught.isdisjoint(hashed(_traces(*row), self.salt)) for row in rows)
        return np.fromiter(found, bool)


def _traces(document: Document, id_: str | None) -> list[str]:
    if isinstance(document, str):  # Or whoever knew the rest could try out a customer's number.
        document = re.sub(r"\d{2,}(\d\d)", r"#\1", document)
    return [str(text_key(document)), *filter(None, [(id_ or "").rpartition(PASSAGE_MARK)[0]])]
