"""The passages of a text that speak most for each class.

Nothing here looks inside a method. It is asked about each passage's words as if they were a text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
from scipy.special import logit

from semisup_core.arrays import Floats
from semisup_core.documents import Document, text_of
from semisup_core.methods.training import Predictor
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.text.passages import Span, page_at, passage_spans
from semisup_core.space.text.patterns import Patterns
from semisup_core.space.views import Texts, View

BATCH = 100
HEADINGS = ("passage", "passage_page")


@dataclass(frozen=True, eq=False)
class Passages:
    """A text's passages, in order."""

    spans: list[Span]
    support: Floats
    """Passages × classes: the log odds of the passage alone, which count for less in a scrap."""

    def strongest(self, column: int, n: int) -> list[Span]:
        """Return the `n` passages that speak most for a class, the deciding one first."""
        return [self.spans[at] for at in np.argsort(-self.support[:, column], kind="stable")[:n]]


def score_passages(predictor: Predictor, documents: Sequence[Document]) -> Iterator[Passages]:
    """Yield each document's passages. One with no text has a single empty passage."""
    predictor.predict_proba(probe := Texts(documents[:1] and [_part(documents[0], (0, 0))]))
    # Patterns are read at a text's start alone, so no passage may claim them. The encoder would
    # have to read every text again, for each new label.
    unread = [view for view in probe.known if isinstance(view, Patterns | Encoder)]
    for start in range(0, len(documents), BATCH):
        batch = documents[start : start + BATCH]
        spans = [passage_spans(text_of(one)) or [(0, 0)] for one in batch]
        parts = [_part(one, span) for one, own in zip(batch, spans, strict=True) for span in own]
        blank = np.zeros(len(parts), np.int64)
        known: dict[View[Any], Any] = {view: (0 * probe[view])[blank] for view in unread}
        probabilities = predictor.predict_proba(Texts(parts, known)).astype(np.float64)
        lengths = np.diff([*chain(*spans)])
        rows = iter(logit(probabilities.clip(1e-12, 1 - 1e-12)) * lengths**0.25)
        yield from (Passages(own, np.array([*islice(rows, len(own))])) for own in spans)


def deciding_passages(
    predictor: Predictor, documents: Sequence[Document], columns: Sequence[int]
) -> list[Span]:
    """Return the span of each document that speaks most for the class in its column."""
    scored = zip(score_passages(predictor, documents), columns, strict=True)
    return [passages.strongest(column, 1)[0] for passages, column in scored]


def passage_cells(document: Document, span: Span) -> tuple[str, int | None]:
    """Return a passage's words and its page, as a table has them under `HEADINGS`."""
    text = text_of(document)
    return " ".join(text[slice(*span)].split()), page_at(text, span[0])


def _part(document: Document, span: Span) -> Document:
    text = text_of(document)[slice(*span)]
    return text if isinstance(document, str) else replace(document, text=text)
