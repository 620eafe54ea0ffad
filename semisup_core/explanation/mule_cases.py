"""A project's own "british mule" cases: the documents whose class the background changes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.holdout import holdouts
from semisup_core.explanation.explaining import Pair
from semisup_core.models.fit import Fit
from semisup_core.space.views import Texts
from semisup_core.store.events import NONE
from semisup_core.wording import counted

MAX_UNLABELED = 10_000
MAX_CASES = 300

Outcome = Literal["better", "worse", "still wrong", "unknown"]
OUTCOMES: tuple[Outcome, ...] = ("better", "worse", "still wrong", "unknown")


@dataclass(frozen=True)
class Case:
    text: str
    without: str | None
    """None where no labeled text votes."""
    with_background: str | None
    label: str | None
    new_words: list[str]
    """Its words that no labeled text has, but the background does."""


@dataclass(frozen=True)
class Cases:
    n_known: int
    """The test documents and checks that were looked at, which is all of them."""
    n_unlabeled: int
    is_sampled: bool
    """Whether there are more unlabeled texts than were looked at."""
    counts: dict[Outcome, int]
    cases: dict[Outcome, list[Case]]
    """Up to `MAX_CASES` of each outcome, the surest first."""
    cause: str
    """What the second space has learned from, as the subject of a sentence."""

    @property
    def summary(self) -> list[str]:
        counts, lines = self.counts, []
        if self.n_known:
            changed = sum(counts.values()) - counts["unknown"]
            lines.append(
                f"{self.cause} changes the answer for {changed:,} of "
                f"{counted(self.n_known, 'document')} whose label was not trained on: "
                f"it puts {counts['better']:,} right, and makes {counts['worse']:,} wrong."
            )
        if self.n_unlabeled:
            sampled = " drawn at random" if self.is_sampled else ""
            lines.append(
                f"{'It' if lines else self.cause} changes the answer for "
                f"{counts['unknown']:,} of {counted(self.n_unlabeled, 'unlabeled text')}{sampled}."
            )
        if not self.n_known:
            lines.append("To see if it is for the better, answer some checks or add a test file.")
        return lines


def find_cases(pair: Pair) -> Cases:
    """Texts that were trained on are left out: they vote for themselves in both spaces."""
    fit = pair.with_background
    training, state = fit.training, fit.state
    rows = np.sort(np.random.default_rng(0).permutation(training.unlabeled)[:MAX_UNLABELED])
    known = holdouts(state, rough=False).values()
    strings = [text for answers in known for text in answers.documents]
    batches = [batch for batch in (Texts(strings), training.space.texts.take(rows)) if len(batch)]
    texts = [text for batch in batches for text in batch.prose]
    truth = np.concatenate([*(answers.truth for answers in known), np.full(len(rows), NONE)])

    before, _ = _verdicts(pair.without, batches)
    after, confidence = _verdicts(fit, batches)
    outcomes = np.select(
        [truth == NONE, after == truth, before == truth],
        ["unknown", "better", "worse"],
        "still wrong",
    )

    def name(class_id: int) -> str | None:
        return None if class_id == NONE else state.classes.name(class_id)

    def case(at: int) -> Case:
        origins = pair.vocabulary.origins(texts[at][:2000])
        new_words = dict.fromkeys(seen.word for seen in origins if seen.seen_in == "background")
        return Case(texts[at], name(before[at]), name(after[at]), name(truth[at]), [*new_words])

    changed = np.flatnonzero(before != after)
    changed = changed[np.argsort(-confidence[changed], kind="stable")]
    by_outcome = {outcome: changed[outcomes[changed] == outcome] for outcome in OUTCOMES}
    return Cases(
        len(strings),
        len(rows),
        len(rows) < len(training.unlabeled),
        {outcome: len(found) for outcome, found in by_outcome.items()},
        {outcome: [*map(case, found[:MAX_CASES])] for outcome, found in by_outcome.items()},
        "The background" if pair.has_background else "The unlabeled text",
    )


def _verdicts(fit: Fit, batches: list[Texts]) -> tuple[Ints, Floats]:
    """Each text's class id, or `NONE` where no labeled text votes, and its probability."""
    class_ids: list[Ints] = [np.zeros(0, np.int64)]
    confidence: list[Floats] = [np.zeros(0)]
    for texts in batches:
        scores = fit.score(texts)
        class_ids.append(np.where(np.ptp(scores.probabilities, axis=1) > 0, scores.answers, NONE))
        confidence.append(scores.confidences)
    return np.concatenate(class_ids), np.concatenate(confidence)
