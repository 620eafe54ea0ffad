"""Checks: unlabeled documents drawn in the order of a random key, and asked blind.

Two things hold, whatever tabs there are and in whatever order they answer:

- Checks are a uniform sample. Passing over the documents that were labeled before their turn came
  would favour those that the model found easy. So each check brings with it the settled documents
  just before it, and no others, and their labels stand as answers.
- The queue's usual mode takes checks only from the front of the order, up to `check_budget`. So
  it never asks for more than one check in `CHECK_EVERY`.
"""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.labels import Labels

CHECK_EVERY = 5


@dataclass(frozen=True, eq=False)
class CheckSample:
    """The checks that form a uniform sample of `population`. All are positions in the corpus."""

    drawn: Ints
    """In their random order."""
    answered: Ints
    n_skipped: int
    population: Ints
    n_not_covered: int
    """Unlabeled documents of newer files, which the checks have not caught up with."""


def check_budget(corpus: Corpus, labels: Labels, n_ahead: int) -> int:
    """Return how many documents may be checks once `n_ahead` more have been answered."""
    order = corpus.check_order
    n_read = np.count_nonzero((labels.protected | labels.skipped | labels.unsure)[order])
    return min(int(n_read) + n_ahead, len(order)) // CHECK_EVERY


def next_checks(corpus: Corpus, labels: Labels, n: int, budget: int | None = None) -> Ints:
    """Return the positions of the next `n` checks that need an answer, one for each text.

    Given a `budget`, a document past so many in the order comes only if it is a check already.
    """
    order = corpus.check_order
    is_due = _waiting(labels)[order]
    if budget is not None:
        is_due[budget:] &= labels.asked[order[budget:]]
    by_row: dict[int, int] = {}
    for position in order[is_due]:
        if len(by_row) == n:
            break
        by_row.setdefault(corpus.rows[position], position)
    return np.array(list(by_row.values()), np.int64)


def drawn_with(corpus: Corpus, labels: Labels, positions: Ints) -> Ints:
    """Return what becomes a check along with these: each, and the settled ones just before it."""
    order = corpus.check_order
    is_answered = np.isin(order, positions)
    # An answer covers its text's copies, so a copy that waits is as good as settled.
    is_copy = np.isin(corpus.rows[order], corpus.rows[positions])
    ends = (_waiting(labels)[order] & ~is_copy) | is_answered
    segments: Ints = np.cumsum(ends) - ends
    is_drawn = np.isin(segments, segments[is_answered])
    return order[is_drawn & ~(labels.asked | labels.released)[order]]


def check_sample(corpus: Corpus, labels: Labels, *, has_gaps: bool = True) -> CheckSample:
    """Return the most checks that hold each batch of documents in its due share.

    A new file's keys fall among the old ones. Until its checks have caught up, the larger sample
    of the older files alone stands. Another question's checks pass over the documents that it
    lacks, so with several questions the sample ends at its first gap.
    """
    order = corpus.check_order
    batches = corpus.batches[order]
    # A batch's checks may have gaps between them. They close up, into its first places.
    closed_up = np.full(len(order), -1)
    for batch in np.unique(batches):
        places = np.flatnonzero(batches == batch)
        checks = order[places][labels.asked[order[places]]]
        if not has_gaps:
            is_done = (labels.asked & ~_waiting(labels)) | labels.released | labels.ruled_out
            checks = order[places][np.logical_and.accumulate(is_done[order[places]])]
            checks = checks[~labels.released[checks]]
        closed_up[places[: len(checks)]] = checks
    sample = population = order[:0]
    for newest in np.unique(batches):
        covered = closed_up[batches <= newest]
        # Past one that a split has reopened, the answers would lack that class.
        run = covered[np.logical_and.accumulate((covered >= 0) & ~labels.reopened[covered])]
        if labels.independent[run].sum() >= labels.independent[sample].sum():
            sample, population = run, order[batches <= newest]
    sample = sample[~labels.ruled_out[sample]]
    answered = labels.independent[sample]
    skipped = ~answered & (labels.skipped | labels.unsure | labels.disputed)[sample]
    return CheckSample(
        drawn=sample,
        answered=sample[answered],
        n_skipped=int(skipped.sum()),
        population=population,
        n_not_covered=len(order) - len(population),
    )


def _waiting(labels: Labels) -> Bools:
    is_passed = labels.skipped | labels.unsure | labels.disputed
    return ~(labels.independent | is_passed | labels.released | labels.ruled_out)
