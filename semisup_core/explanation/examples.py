"""The labeled texts that mattered to an answer, and their votes in the noisy-or."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Protocol, runtime_checkable

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.documents import Document
from semisup_core.explanation.contributions import Contributions
from semisup_core.methods.neighbors import NoisyOr
from semisup_core.methods.training import Predictor, Training, leads_of, thresholds_of
from semisup_core.space.matrices import unit_rows
from semisup_core.space.views import Texts

NEAREST = 5
LARGEST_COSINE = 1 - 1e-6
"""Where the noisy-or stops a copy of the text from having infinite weight."""

FOR, AGAINST = 4, 2

Measure = Literal["log odds", "vote", "likeness", "retraining"]


@dataclass(frozen=True)
class Neighbour:
    index: int
    """Its place in `training.labeled`."""
    text: Document
    column: int
    similarity: float
    share: float
    """Of all the voters' −log(1 − similarity). A class's shares add up to its probability."""


@dataclass(frozen=True)
class Vote:
    neighbours: list[Neighbour]
    """Every voter, nearest first. A text with no known word has none."""

    @property
    def nearest(self) -> list[Neighbour]:
        return self.neighbours[:NEAREST]

    @property
    def tally(self) -> list[tuple[int, float]]:
        """The column and the share of each class that has a vote, the winner first."""
        shares: defaultdict[int, float] = defaultdict(float)
        for neighbour in self.neighbours:
            shares[neighbour.column] += neighbour.share
        return sorted(shares.items(), key=lambda entry: (-entry[1], entry[0]))

    @property
    def answer(self) -> int:
        return self.tally[0][0]


def vote_on(predictor: NoisyOr, training: Training, text: Document) -> Vote:
    voters = predictor.neighbours(Texts([text]))
    if not voters:
        return Vote([])
    weights = -np.log1p(-np.minimum([cosine for _, cosine in voters], LARGEST_COSINE))
    strings = training.space.texts.documents
    return Vote(
        [
            Neighbour(at, strings[training.labeled[at]], int(training.classes[at]), cosine, share)
            for (at, cosine), share in zip(voters, (weights / weights.sum()).tolist(), strict=True)
        ]
    )


@runtime_checkable
class HasInfluence(Protocol):
    """A predictor whose log odds are a sum over the labeled texts."""

    def influence(self, training: Training, texts: Texts, column: int) -> Floats: ...


@dataclass(frozen=True)
class Example:
    index: int
    """Its place in `training.labeled`."""
    text: Document
    column: int
    part: float
    """For the answer if positive, and for the runner-up if negative."""


@dataclass(frozen=True)
class Examples:
    measure: Measure
    """What the parts are. "likeness" is only a shortlist, for `by_retraining` to weigh."""
    examples: list[Example]


def influential_examples(
    predictor: Predictor, training: Training, text: Document, contributions: Contributions
) -> Examples:
    """Return the labeled texts that did most for the answer, and for the runner-up."""
    measure: Measure
    rivals = contributions.answer, contributions.runner_up
    sides = (training.classes == rivals[0]) * 1.0 - (training.classes == rivals[1])
    if isinstance(predictor, HasInfluence):
        # What an example adds to a blank text it adds to any, so that is no reason for this one.
        texts = Texts([text, ""])
        answer, runner_up = (predictor.influence(training, texts, column) for column in rivals)
        measure, parts = "log odds", np.subtract(*(answer - runner_up))
    elif isinstance(predictor, NoisyOr):
        measure, parts = "vote", np.zeros(len(sides))
        for neighbour in vote_on(predictor, training, text).neighbours:
            parts[neighbour.index] = neighbour.share * sides[neighbour.index]
    else:
        measure, parts = "likeness", _likeness(training, text) * sides

    # A ridge corrects one example by another, so some pull against their own class.
    parts = np.where(parts * sides > 0, parts, 0)
    order = np.argsort(-parts, kind="stable").tolist()
    chosen = [index for index in order[:FOR] if parts[index] > 1e-6]
    chosen += [index for index in order[-AGAINST:] if parts[index] < -1e-6]
    strings = training.space.texts.documents
    examples = [
        Example(at, strings[training.labeled[at]], int(training.classes[at]), float(parts[at]))
        for at in chosen
    ]
    return Examples(measure, examples)


def by_retraining(
    fit: Callable[[Training], Predictor],
    training: Training,
    text: Document,
    contributions: Contributions,
    shortlist: Examples,
) -> Examples:
    """Return the shortlist, each with the lead that is lost by fitting again without it.

    A class's only label is left off the list, since without it there is no such class.
    """
    examples = []
    for example in shortlist.examples:
        if np.count_nonzero(training.classes == example.column) > 1:
            predictor = fit(_unlabel(training, example.index))
            scores = leads_of(predictor.predict_proba(Texts([text]))[0], thresholds_of(predictor))
            lead = float(scores[contributions.answer] - scores[contributions.runner_up])
            examples.append(replace(example, part=contributions.lead - lead))
    return Examples("retraining", sorted(examples, key=lambda example: -example.part))


def _likeness(training: Training, text: Document) -> Floats:
    """Return the mean of two cosines with each labeled text: by shared words, and by topic."""
    space, query = training.space, Texts([text])
    labeled = space.texts.take(training.labeled)
    by_words = labeled[space.weighted] @ query[space.weighted].toarray()[0]
    by_topic = unit_rows(labeled[space.lsi]) @ unit_rows(query[space.lsi])[0]
    likeness: Floats = (by_words + by_topic.clip(min=0)) / 2
    return likeness


def _unlabel(training: Training, index: int) -> Training:
    labeled = np.delete(training.labeled, index)
    return replace(
        training,
        labeled=labeled,
        classes=np.delete(training.classes, index),
        bulk=np.delete(training.bulk, index),
        unlabeled=np.union1d(training.unlabeled, np.setdiff1d(training.labeled[index], labeled)),
    )
