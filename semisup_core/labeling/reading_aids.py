"""What helps with reading a card: a paragraph's neighbours, and a long text's deciding passages."""

from typing import Any

import numpy as np

from semisup_core.documents import text_of
from semisup_core.labeling.cards import Card
from semisup_core.models.fit import Fit
from semisup_core.models.passages import score_passages
from semisup_core.space.text.passages import is_long
from semisup_core.store.corpus import Corpus
from semisup_core.store.wholes import UNCUT

MARKED = 3
CARDS_MARKED, CARDS_IN_CONTEXT = 3, 20
"""Of those that are next in a pile. The others get theirs as they come nearer."""
NEIGHBOUR_CHARACTERS = 600
LOOKED_AT, LONG_SHARE = 200, 0.2


def needs_room(corpus: Corpus) -> bool:
    """Return whether the cards should be tall. They all are or none is, so that no key moves."""

    def measured() -> bool:
        long = [is_long(text_of(one)) for one in corpus.examples[:LOOKED_AT]]
        return corpus.has_passages or sum(long) > LONG_SHARE * len(long)

    return corpus.memo.get("needs room", measured)


def reading_aids(corpus: Corpus, fit: Fit | None, card: Card, ahead: int) -> dict[str, Any]:
    """Return a card's `context` and `passages`, if it has any. So many cards are `ahead` of it."""
    aids: dict[str, Any] = {}
    if corpus.has_passages and ahead < CARDS_IN_CONTEXT:
        aids["context"] = _context(corpus, card.id)
    # A card without a suggestion, such as a check, must show nothing of the model's.
    if fit and card.likeliest and ahead < CARDS_MARKED and is_long(text_of(card.text)):
        aids["passages"] = fit.memo.get(("passages", card.id), lambda: _passages(fit, card))
    return aids


def _context(corpus: Corpus, document_id: int) -> dict[str, str | None] | None:
    (at,) = corpus.positions_of(np.array([document_id])).tolist()
    if at < 0 or corpus.wholes[at] == UNCUT:
        return None

    def neighbour(position: int) -> str:
        is_sibling = 0 <= position < len(corpus) and corpus.wholes[position] == corpus.wholes[at]
        return text_of(corpus.texts[position]) if is_sibling else ""

    before, after, most = neighbour(at - 1), neighbour(at + 1), NEIGHBOUR_CHARACTERS
    return {
        "place": corpus.passage_ids[at],
        "before": f"…{before[-most:]}" if before[most:] else before,
        "after": f"{after[:most]}…" if after[most:] else after,
    }


def _passages(fit: Fit, card: Card) -> list[str]:
    """Return the passages for the suggested class as strings, since JavaScript counts otherwise."""
    (columns,) = np.nonzero(fit.class_ids == card.likeliest[0])
    if not len(columns):
        return []
    (scored,) = score_passages(fit.predictor, [card.text])
    return [text_of(card.text)[start:end] for start, end in scored.strongest(columns[0], MARKED)]
