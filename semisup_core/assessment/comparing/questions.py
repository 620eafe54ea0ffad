"""The four questions. Each is answered in plain words, by a paired difference on one holdout."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.comparing.comparison import FIRST_COUNT, Comparison, doubling_counts
from semisup_core.assessment.holdout import Holdout, Predicted
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.assessment.statistics.intervals import NEGLIGIBLE, Difference, Verdict, signed
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.table import METHODS
from semisup_core.models.fit import fit_training, teaching_positions, training_for
from semisup_core.space.space import NoWordsError, Space, build_space
from semisup_core.space.views import Texts, View

FLATTERY = (
    "Picking the best of several methods by these figures flatters the winner, and so does "
    "stopping at the first good figure. For a number to quote, settle on a method first, then "
    "label a number of new checks that you have fixed in advance."
)


class ComparisonQuestion(StrEnum):
    UNLABELED = "Did my unlabeled text help?"
    BACKGROUND = "Did my background help?"
    NOISE = "Is the difference just noise?"
    PAYING = "Is more labeling still paying?"


class Conclusion(StrEnum):
    YES = "Yes"
    A_LITTLE = "A little"
    NO = "No"
    UNCLEAR = "Can't tell yet"
    NONE = "There is none"


@dataclass(frozen=True)
class Finding:
    question: ComparisonQuestion
    answer: Conclusion
    reason: str
    difference: Difference | None = None


def whether_it_helped(question: ComparisonQuestion, cause: str, difference: Difference) -> Finding:
    """`cause` is the subject of a sentence, such as "Your background"."""
    if difference.verdict == Verdict.BETTER:
        answer = Conclusion.A_LITTLE if difference.high < NEGLIGIBLE else Conclusion.YES
        reason = f"{cause} added {_size(difference)}."
    elif difference.verdict == Verdict.WORSE:
        answer, reason = Conclusion.NO, f"{cause} cost {_size(difference)}."
    elif difference.high < NEGLIGIBLE:
        answer = Conclusion.NO
        reason = f"{cause} added {100 * difference.high:.1f} points at most, and perhaps nothing."
    else:
        answer = Conclusion.UNCLEAR
        reason = f"{cause} changed the score by {_range(difference)}."
    return Finding(question, answer, reason, difference)


def whether_it_is_noise(title: str, against: dict[str, Difference]) -> Finding:
    """A method against its rivals, by title. The answer is about the first of them."""
    sentences: list[str] = []
    for rival, difference in against.items():
        sentence = {
            Verdict.BETTER: f"beats {rival} by {_size(difference)}",
            Verdict.WORSE: f"trails {rival} by {_size(difference)}",
            Verdict.SAME: f"is within {100 * NEGLIGIBLE:.0f} points of {rival}",
            Verdict.UNCLEAR: f"differs from {rival} by {_range(difference)}, which may be chance",
        }[difference.verdict]
        sentences.append(f"{'It' if sentences else title} {sentence}.")
    first = next(iter(against.values()))
    answer = {Verdict.SAME: Conclusion.YES, Verdict.UNCLEAR: Conclusion.UNCLEAR}.get(first.verdict)
    return Finding(ComparisonQuestion.NOISE, answer or Conclusion.NO, " ".join(sentences), first)


def _size(difference: Difference) -> str:
    least, most = sorted((abs(difference.low), abs(difference.high)))
    return f"{100 * abs(difference.gain):.1f} points ({100 * least:.1f} to {100 * most:.1f})"


def _range(difference: Difference) -> str:
    return f"{signed(difference.low)} to {signed(difference.high)} points"


def answer(
    question: ComparisonQuestion, comparison: Comparison, method: str, bare: Space
) -> Finding:
    """`bare` is the space without the background: the same one, if the project has none."""
    try:
        if question == ComparisonQuestion.UNLABELED:
            return _unlabeled(comparison.within(bare), method)
        if question == ComparisonQuestion.BACKGROUND:
            return _background(comparison, method, bare)
        if question == ComparisonQuestion.NOISE:
            return _noise(comparison, method)
        return _paying(comparison, method)
    except TooFewLabelsError:
        return Finding(question, Conclusion.UNCLEAR, "It takes labels of two classes or more.")
    except NoWordsError:
        return Finding(question, Conclusion.UNCLEAR, "It takes labeled texts that have some words.")


def _unlabeled(bare: Comparison, method: str) -> Finding:
    state, holdout = bare.state, bare.holdout
    taught = teaching_positions(state)
    if len(np.unique(state.corpus.rows[taught])) == bare.space.n_examples:
        reason = "Every text has a label. Unlabeled texts of the same kind often help."
        return Finding(ComparisonQuestion.UNLABELED, Conclusion.NONE, reason)
    alone = holdout.cross_predicted(state, taught, partial(_from_labeled_alone, bare, method))
    difference = bare.outcome(method).lead_over(holdout.judge(alone))
    return whether_it_helped(ComparisonQuestion.UNLABELED, "Learning from it", difference)


def _from_labeled_alone(
    comparison: Comparison, method: str, positions: Ints, holdout: Holdout
) -> Predicted:
    """Predictions from a space that has seen no other text than the labeled ones."""
    state, whole = comparison.state, comparison.space
    training, classes = training_for(METHODS[method], state, whole, positions)
    if sum(map(bool, state.class_sizes(positions).values())) < 2:
        raise TooFewLabelsError
    training = replace(training.with_exemplars(), exemplars=None)
    rows, labeled = np.unique(training.labeled, return_inverse=True)
    meaning = whole.features.meaning
    vectors: dict[str, Floats] = state.corpus.memo.get(("vectors", whole), dict)
    space = build_space(
        whole.texts.take(rows).documents,
        [],
        language=whole.terms.language,
        encoder=meaning.encoder.name if meaning else None,
        vectors=vectors,
    )
    checks, none = np.searchsorted(rows, training.checks), rows[:0]
    training = replace(training, space=space, labeled=labeled, checks=checks, exemplars=None)
    training = replace(training, unlabeled=none, background=none)
    known: dict[View[Any], Any] = {}
    if meaning := space.features.meaning:
        known[meaning.encoder] = meaning.encoder.encode(holdout.documents, vectors)
    fit = fit_training(METHODS[method], state, training, classes)
    return replace(holdout, source=Texts(holdout.documents, known)).predicted_by(fit)


def _background(comparison: Comparison, method: str, bare: Space) -> Finding:
    if not comparison.state.corpus.passages:
        reason = (
            "Related text of any form, such as manuals or articles, can be added as background."
        )
        return Finding(ComparisonQuestion.BACKGROUND, Conclusion.NONE, reason)
    difference = comparison.outcome(method).lead_over(comparison.within(bare).outcome(method))
    return whether_it_helped(ComparisonQuestion.BACKGROUND, "Learning from it", difference)


def _noise(comparison: Comparison, method: str) -> Finding:
    against = {
        METHODS[rival].title: comparison.outcome(method).lead_over(comparison.outcome(rival))
        for rival in ("baseline", "em")
        if rival != method
    }
    return whether_it_is_noise(METHODS[method].title, against)


def _paying(comparison: Comparison, method: str) -> Finding:
    question = ComparisonQuestion.PAYING
    if comparison.holdout.basis == Basis.CROSS_VALIDATION:
        return Finding(question, Conclusion.UNCLEAR, "It takes random checks or a test file.")
    now = len(comparison.spent)
    earlier = [count for count in doubling_counts(now) if 0 < 2 * count <= now]
    if not earlier:
        return Finding(question, Conclusion.UNCLEAR, f"It takes {2 * FIRST_COUNT} labels.")
    try:
        before = comparison.outcome(method, earlier[-1])
    except TooFewLabelsError:
        reason = f"Your first {earlier[-1]:,} labels were of one class, so made no model to beat."
        return Finding(question, Conclusion.UNCLEAR, reason)
    difference = comparison.outcome(method).lead_over(before)
    cause = f"Going from {earlier[-1]:,} labels to {now:,}"
    return whether_it_helped(question, cause, difference)
