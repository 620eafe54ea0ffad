"""A document as the desk shows it, with its columns, its note and its class's typical row."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from semisup_core.arrays import UNKNOWN
from semisup_core.assessment.groups import cells_in
from semisup_core.documents import Document, shown
from semisup_core.figures import Beside, centroid
from semisup_core.models.fit import Fit
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.events import NONE
from semisup_core.store.log import shown_name
from semisup_core.store.state import State

LIKELIEST = 10

CHARACTERS = 200

MOST_ROWS = 30
_OF_A_TURN = ("purpose", "likeliest", "confidence", "suggested", "ticked", "riders")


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
    riders: tuple[int, ...] = ()
    """The ids of the checks that leave the table's sample when this is read."""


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
    if labels.held_out[position]:
        return blind_card(state, position, Purpose.CHECK)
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


def card_feet(
    workspace: Workspace, state: State, annotator: str
) -> Callable[[Card], dict[str, Any]]:
    """Return a function that gives a card's `cells` and `note`.

    Another's note might lead, so only a dispute has everyone's `notes`.
    """
    corpus, notes = state.corpus, notes_by_row(state, annotator)
    columns = {name: cells_in(workspace, corpus, name) for name in workspace.settings().on_card}
    everyones = cache(partial(notes_by_row, state, signed=True))

    def foot(card: Card) -> dict[str, Any]:
        others = everyones() if card.purpose == Purpose.DISPUTE else {}
        if not (columns or notes or others):
            return {}
        if (at := corpus.positions_of(np.array([card.id])))[0] < 0:
            return {}
        copies = corpus.copies_of_rows(corpus.rows[at])[0][:CHARACTERS].tolist()
        values = {
            name: ", ".join(filter(None, dict.fromkeys(cells[copy] for copy in copies)))
            for name, cells in columns.items()
        }
        cells = [(name, value[:CHARACTERS]) for name, value in values.items() if value]
        row = int(corpus.rows[at[0]])
        return {"cells": cells, "note": notes.get(row, ""), "notes": others.get(row, "")}

    return foot


def card_turns(
    state: State, others: list[tuple[State, Fit | None]], annotator: str
) -> Callable[[Card], dict[str, Any]]:
    """Return a function that gives a card's `turns`: one for each question that its text awaits.

    A turn has what differs from the card, and is asked `after` an answer where that is still open.
    """

    def turn(card: Card, asked: State, fit: Fit | None) -> dict[str, Any] | None:
        (at,) = asked.corpus.positions_of(np.array([card.id])).tolist()
        if at == NONE:
            return None
        found: dict[str, Any] = {"question": asked.question.id}
        if asked is not state:
            own, labels = asked.of(annotator).labels, asked.labels
            is_done = {Purpose.CHECK: labels.independent, Purpose.OVERLAP: own.protected}
            if is_done.get(card.purpose, labels.protected)[at] or labels.ruled_out[at]:
                return None
            if own.skipped[at] or own.unsure[at] or labels.disputed[at]:
                return None
            other = teaching_card(
                asked, at, fit if fit and fit.state.corpus is asked.corpus else None
            )
            other = blind_card(asked, at, card.purpose) if card.purpose in is_done else other
            found |= {name: getattr(other, name) for name in _OF_A_TURN} | {"passages": []}
            if other.text_key != card.text_key:
                found |= {"text": shown(other.text), "own_key": other.text_key}
                found |= {"figure": None, "reference": None, "context": None}
        if (earlier := asked.earlier) and asked.condition != NONE:
            before = earlier.corpus.positions_of(np.array([card.id]))
            if not (earlier.read[before] & (before != NONE)).all():
                found["after"] = {"question": earlier.question.id, "label": asked.condition}
        return found

    def turns(card: Card) -> dict[str, Any]:
        every = sorted([(state, None), *others], key=lambda pair: pair[0].question.id)
        return {"turns": [*filter(None, (turn(card, *pair) for pair in every))]} if others else {}

    return turns


def typical_of(state: State, class_id: int | None) -> tuple[Beside, ...]:
    """Return the mean of a class's first labeled rows, if it has any with features."""
    if class_id is None or class_id not in state.classes.by_id or not state.corpus.has_features:
        return ()
    own = state.about(class_id)
    labels, taught = own.labels, own.labeled[~own.labels.held_out[own.labeled]]
    positions = taught[labels.classes[taught] == class_id][:MOST_ROWS].tolist()
    if not positions:
        return ()
    mean = _centroid(tuple(state.corpus.texts[position] for position in positions))
    return (
        Beside(
            f"typical {state.classes.name(class_id)}", state.classes.by_id[class_id].colour, mean
        ),
    )


_centroid = lru_cache(maxsize=64)(centroid)
