"""A document as the desk shows it."""

from dataclasses import dataclass, replace
from enum import StrEnum

from semisup_core.arrays import UNKNOWN
from semisup_core.documents import Document
from semisup_core.models.fit import Fit
from semisup_core.store.events import NONE
from semisup_core.store.log import shown_name
from semisup_core.store.state import State

LIKELIEST = 10


class Purpose(StrEnum):
    TEACH = "teach"
    CHECK = "check"
    OVERLAP = "overlap"
    SECOND_LOOK = "second look"
    """It has an answer, and may have a class that was made since."""
    DISPUTE = "dispute"


@dataclass(frozen=True)
class Card:
    id: int
    text_key: str
    text: Document
    purpose: Purpose
    requested: bool = False
    """The user sent it to the front of the queue."""
    likeliest: tuple[int, ...] = ()
    confidence: float = 0.0
    suggested: tuple[int, ...] = ()
    """The classes that the model would give, where a document can have several."""
    ticked: tuple[int, ...] = ()
    """The classes that the document has already."""
    votes: tuple[tuple[str, str], ...] = ()
    """Who said what, on a dispute."""
    find: int | None = None
    """The class whose ranking gave the document its turn."""


def blind_card(state: State, position: int, purpose: Purpose) -> Card:
    """Return a card with no suggestion, and with nothing of anyone's answer."""
    corpus = state.corpus
    return Card(
        int(corpus.ids[position]), str(corpus.text_keys[position]), corpus.texts[position], purpose
    )


def finding_card(state: State, position: int, class_id: int | None) -> Card:
    """Return a card with no suggestion, since a habit of accepting "no" would miss the finds."""
    ticked = state.kind.ticked(state.class_ids_of(position))
    if state.labels.held_out[position]:
        return blind_card(state, position, Purpose.CHECK)
    return replace(blind_card(state, position, Purpose.TEACH), find=class_id, ticked=ticked)


def dispute_card(state: State, position: int) -> Card:
    """Return a card with everyone's vote, on which the classes that all gave are ticked."""
    votes = state.votes_on(position)
    shared = state.kind.ticked(set.intersection(*map(set, votes.values())))
    said = tuple((shown_name(who), state.shown(class_ids)) for who, class_ids in votes.items())
    return replace(blind_card(state, position, Purpose.DISPUTE), votes=said, ticked=shared)


def teaching_card(state: State, position: int, fit: Fit | None) -> Card:
    corpus, labels, current = state.corpus, state.labels, state.classes.current
    likeliest: dict[int, float] = {}
    for fitted_id, probability in (
        fit.scores.ranked(corpus.rows[position], LIKELIEST) if fit else ()
    ):
        if current[fitted_id] != NONE:  # The fit may be older than a merge.
            likeliest.setdefault(int(current[fitted_id]), probability)
    suggested: list[int] = []
    if fit:
        unknown = state.class_ids_of(position, UNKNOWN)  # What was answered before stands.
        applies = fit.state.kind.ticked(
            current[fit.scores.given_to(corpus.rows[position])].tolist()
        )
        suggested = [each for each in applies if each in unknown or labels.in_bulk[position]]
    purpose = Purpose.SECOND_LOOK if labels.protected[position] else Purpose.TEACH
    return replace(
        blind_card(state, position, purpose),
        requested=bool(labels.queued[position] != NONE),
        likeliest=tuple(likeliest),
        confidence=next(iter(likeliest.values()), 0.0),
        suggested=tuple(suggested),
        ticked=state.kind.ticked(state.class_ids_of(position)),
    )
