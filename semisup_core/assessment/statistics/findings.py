"""Differences in accuracy, put in plain words."""

from dataclasses import dataclass
from enum import StrEnum

from semisup_core.assessment.statistics.differences import NEGLIGIBLE, Difference, Verdict, signed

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
