"""Looking back over the labels: what was done, and which the other labels speak against."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import YES, Bools, Floats, Ints
from semisup_core.methods.auto.fit import choose_blend
from semisup_core.methods.auto.ridge import Ridge, choose_weights
from semisup_core.methods.auto.training_set import training_set_of
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Training
from semisup_core.models.fit import teaching_positions, training_for
from semisup_core.space.space import Space
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.events import Kind, Source
from semisup_core.store.state import State


def newest_first(state: State) -> Ints:
    """Return the labeled, skipped, unsure and noted positions, one for each text and class."""
    labels = state.labels
    is_answered = labels.present | state.partly_labeled | labels.skipped | labels.unsure
    is_answered |= _has_note(state)
    positions = state.without_copies(np.flatnonzero(state.corpus.is_example & is_answered))
    return positions[np.argsort(-labels.order[positions], kind="stable")]


def history_filters(state: State) -> dict[str, Bools]:
    """Return which positions each way of looking back shows, by its title."""
    labels, has_note = state.labels, _has_note(state)
    return {
        "All labels": labels.present,
        "Unsure": labels.unsure,
        "Skipped": labels.skipped,
        "Checks": labels.held_out,
        "Bulk labels": labels.in_bulk | state.partly_labeled,
        "Imported labels": labels.sources == Source.IMPORTED,
    } | ({"With a note": has_note} if has_note.any() else {})


def _has_note(state: State) -> Bools:
    return np.isin(state.corpus.rows, [*notes_by_row(state, state.log.only)])


def doubted_labels(state: State, space: Space) -> dict[int, int]:
    """Return the likelier class of each doubted position, unless its label was given twice."""
    positions = teaching_positions(state)
    training, classes = training_for(METHODS["auto"], state, space, positions)
    indexes, likelier, _ = suspects(training)
    return {
        position: classes[column].id
        for position, column in zip(positions[indexes].tolist(), likelier.tolist(), strict=True)
        if not _was_confirmed(state, position)
    }


def _was_confirmed(state: State, position: int) -> bool:
    """Return whether a document's label was typed when the document had been given it before."""
    log, event = state.log, state.labels.event[position]
    is_own = log.live & (log["text_key"] == state.corpus.text_keys[position])
    if state.labels.sources[position] not in (Source.TYPED, Source.RULING):
        return bool((is_own & (log["kind"] == Kind.MARK) & (log["source"] == Source.TYPED)).any())
    is_yes = (log["kind"] == Kind.TICK) & (log["tick"] == YES)
    given = log.events[is_own & ((log["kind"] == Kind.LABEL) | is_yes)]
    answers = [
        set(given["class_id"][given["step"] == step].tolist()) for step in np.unique(given["step"])
    ]
    return answers.count(set(given["class_id"][given["step"] == log["step"][event]].tolist())) > 1


class Suspects(NamedTuple):
    indices: Ints
    """Into `training.labeled`, most doubted first."""
    likelier: Ints
    doubt: Floats
    """By how much the likelier class's probability exceeds the label's: above 0, up to 1."""


def suspects(training: Training) -> Suspects:
    """Return the labels that cross-validation gets wrong, but never a class's only label."""
    train = training_set_of(training)
    scores = Ridge(train, choose_weights(train)).held_out_scores()
    given, counted = train.classes, train.validation_weights
    (sharpness,) = choose_blend(scores[None], given, counted, prior=(train.params.prior_sharpness,))
    probabilities = softmax(sharpness * scores, axis=1)
    doubt = (probabilities.max(axis=1) - probabilities[np.arange(len(given)), given]) * (
        counted > 0
    )
    order = np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt)]
    return Suspects(order, probabilities[order].argmax(axis=1), doubt[order])
