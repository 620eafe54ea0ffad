"""From the annotators' votes to one label for each text."""

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.store.log import NONE


def resolve(rows: Ints, annotators: Ints, classes: Ints, n_rows: int) -> tuple[Ints, Ints]:
    """Return each row's class and the index of the vote that decided it, or `NONE` for either.

    The votes come oldest first. Only each annotator's newest counts, and one for the class `NONE`
    abstains. The class with the most votes wins; a tie is a dispute, and gives no class.
    """
    voters = rows * (annotators.max(initial=0) + 1) + annotators
    standing = np.sort(len(rows) - 1 - np.unique(voters[::-1], return_index=True)[1])
    newest = largest_in_slot(rows[standing], standing, n_rows)

    cast = standing[classes[standing] != NONE][::-1]
    choices = rows[cast] * (np.ptp(np.append(classes, 0)) + 1) + classes[cast]
    _, first, counts = np.unique(choices, return_index=True, return_counts=True)
    last_votes = cast[first]
    leaders = last_votes[
        counts == largest_in_slot(rows[last_votes], counts, n_rows)[rows[last_votes]]
    ]
    winners = leaders[np.bincount(rows[leaders], minlength=n_rows)[rows[leaders]] == 1]

    resolved = np.full(n_rows, NONE)
    resolved[rows[winners]], newest[rows[winners]] = classes[winners], winners
    return resolved, newest


def largest_in_slot(slots: Ints, values: Ints, n_slots: int) -> Ints:
    """Return the largest value of each slot, or `NONE`. Those of the slot `NONE` are dropped."""
    largest = np.full(n_slots + 1, NONE)
    np.maximum.at(largest, slots, values)
    return largest[:-1]
