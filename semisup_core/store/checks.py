"""Checks: unlabeled documents drawn in the order of a random key, and kept out of training."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.store.corpus import Corpus
from semisup_core.store.labels import Labels


@dataclass(frozen=True, eq=False)
class CheckSample:
    """The checks that form a uniform sample of `population`. All are positions in the corpus."""

    answered: Ints
    n_skipped: int
    population: Ints
    n_not_covered: int
    """Unlabeled documents of newer files, which the checks have not caught up with."""


def next_checks(corpus: Corpus, labels: Labels, n: int) -> Ints:
    """The positions of the next `n` checks that need an answer, one for each text."""
    settled = labels.independent | labels.skipped | labels.unsure
    waiting = corpus.check_order[~settled[corpus.check_order]]
    by_row: dict[int, int] = {}
    for position in waiting:
        if len(by_row) == n:
            break
        by_row.setdefault(corpus.rows[position], position)
    return np.array(list(by_row.values()), np.int64)


def drawn_with(corpus: Corpus, labels: Labels, position: int) -> Ints:
    """What becomes a check along with `position`: it and all before it that are not yet one.

    Passing over the documents that already have a label would bias the sample towards those
    that the model found easy, so their labels stand as answers.
    """
    order = corpus.check_order
    is_reached: Bools = corpus.check_keys[order] <= corpus.check_keys[position]
    return order[is_reached & ~labels.asked[order]]


def check_sample(corpus: Corpus, labels: Labels) -> CheckSample:
    """The longest unbroken run of checks in key order.

    A new file's keys fall among the old ones and break the run. Until its checks have been
    answered, the longer run over the older files alone is the sample.
    """
    order = corpus.check_order
    sample = population = order[:0]
    for newest in np.unique(corpus.import_ids[order]):
        covered = order[corpus.import_ids[order] <= newest]
        run = covered[np.logical_and.accumulate(labels.asked[covered])]
        if labels.independent[run].sum() >= labels.independent[sample].sum():
            sample, population = run, covered
    answered = labels.independent[sample]
    skipped = ~answered & (labels.skipped | labels.unsure)[sample]
    return CheckSample(
        answered=sample[answered],
        n_skipped=int(skipped.sum()),
        population=population,
        n_not_covered=len(order) - len(population),
    )
