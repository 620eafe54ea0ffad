"""A project's explanations of one text, for the Explain screen and `semisup explain`."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from semisup_core.documents import Document, has_cells, is_blank, text_of
from semisup_core.errors import SemisupError
from semisup_core.explanation.bridges import Decomposition, decompose_similarities
from semisup_core.explanation.contributions import (
    MAX_CHARACTERS,
    Contributions,
    feature_contributions,
    word_contributions,
)
from semisup_core.explanation.examples import (
    Examples,
    Vote,
    by_retraining,
    influential_examples,
    vote_on,
)
from semisup_core.explanation.vocabulary import NearWord, Vocabulary, WordOrigin
from semisup_core.methods.neighbors import NoisyOr
from semisup_core.models.fit import Fit
from semisup_core.models.passages import passage_cells, score_passages
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.space.text.passages import is_long
from semisup_core.store.encoding import text_key
from semisup_core.store.state import State

PASSAGES_FOR, PASSAGES_AGAINST = 4, 2


@dataclass(frozen=True)
class Contrast:
    """The LSI paper's case: a text's nearest labeled texts, without and with the background."""

    origins: list[WordOrigin]
    without: Vote
    with_background: Vote
    decompositions: list[Decomposition]
    """To each of `with_background.nearest`."""
    is_labeled: bool

    @property
    def clearest(self) -> int:
        """The neighbour to show first: one with sound bridges alone, and of the answer's class."""
        vote = self.with_background

        def merit(index: int) -> tuple[bool, bool]:
            split = self.decompositions[index]
            is_sound = any(
                link.cooccurrence and not link.cooccurrence.is_thin for link in split.links
            )
            return is_sound and not split.shared_words, vote.nearest[index].column == vote.answer

        return max(range(len(self.decompositions)), key=merit, default=0)


@dataclass(frozen=True, eq=False)
class Pair:
    """`lsi` and `lsi-bg`, fitted to the same labels."""

    without: Fit
    with_background: Fit
    vocabulary: Vocabulary

    @classmethod
    def fit(cls, workspace: Workspace, state: State, space: Space) -> "Pair":
        without, with_background = (workspace.fit(name, state, space) for name in ("lsi", "lsi-bg"))
        return cls(without, with_background, Vocabulary(with_background.training))

    @property
    def has_background(self) -> bool:
        return len(self.with_background.training.background) > 0

    def contrast(self, text: str) -> Contrast:
        check_text(text)
        if len(text) > MAX_CHARACTERS:
            raise SemisupError(
                f"The text has {len(text):,} characters, and at most {MAX_CHARACTERS:,} can be "
                "compared word by word. Give a part of it."
            )
        training, predictor = self.with_background.training, _voters(self.with_background)
        vote = vote_on(predictor, training, text)
        nearest = [text_of(neighbour.text) for neighbour in vote.nearest]
        return Contrast(
            self.vocabulary.origins(text),
            vote_on(_voters(self.without), self.without.training, text),
            vote,
            decompose_similarities(
                training, predictor.projection, self.vocabulary.is_uninformative, text, nearest
            ),
            is_labeled=any(text.split() == neighbour.split() for neighbour in nearest),
        )

    def nearest_words(self, word: str) -> tuple[list[NearWord], list[NearWord]]:
        """Without and with the background."""
        training = self.with_background.training
        everything = training.space.texts
        return (
            self.vocabulary.nearest(
                _voters(self.without).projection, everything.take(training.labeled), word
            ),
            self.vocabulary.nearest(_voters(self.with_background).projection, everything, word),
        )


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    text: str
    page: int | None
    column: int
    """The class that it speaks for."""


@dataclass(frozen=True)
class Reasons:
    """Why one method gives a text its answer."""

    fit: Fit
    text: Document
    contributions: Contributions
    examples: Examples
    passages: list[Passage]
    """Of a long text: the deciding one, others for the answer, and some for the runner-up."""

    @classmethod
    def of(cls, fit: Fit, text: Document) -> "Reasons":
        check_text(text)
        if has_cells(text):
            contributions = feature_contributions(fit.predictor, fit.training.space.terms, text)
        else:
            contributions = word_contributions(fit.predictor, fit.training.space.terms, text)
        examples = influential_examples(fit.predictor, fit.training, text, contributions)
        return cls(fit, text, contributions, examples, _passages(fit, text, contributions))

    def weighed_examples(self) -> Examples:
        """The examples with what each did. This fits the method again if it can't say."""
        if self.examples.measure != "likeness":
            return self.examples
        fit, shortlist = self.fit, self.examples
        return by_retraining(fit.refit, fit.training, self.text, self.contributions, shortlist)


def check_text(text: Document) -> None:
    if is_blank(text):
        raise SemisupError("The text to explain is empty. Type a few words.")


def _passages(fit: Fit, text: Document, contributions: Contributions) -> list[Passage]:
    if not is_long(text_of(text)):
        return []
    (scored,) = score_passages(fit.predictor, [text])
    answer, runner_up = contributions.answer, contributions.runner_up
    leads = scored.support[:, answer] - scored.support[:, runner_up]
    is_for = dict(zip(scored.spans, leads > 0, strict=True))
    first, *more = scored.strongest(answer, PASSAGES_FOR)
    columns = dict.fromkeys([first, *filter(is_for.get, more)], answer)
    for span in scored.strongest(runner_up, PASSAGES_AGAINST):
        if not is_for[span]:
            columns.setdefault(span, runner_up)
    return [Passage(*span, *passage_cells(text, span), at) for span, at in columns.items()]


def refuse_open_check(state: State, text: Document) -> None:
    """Refuse to show the prediction for a check that has not been answered."""
    (row,) = state.corpus.rows_of_keys(np.array([text_key(text)]))
    if row >= 0 and state.by_row.unanswered[row]:
        raise SemisupError(
            "This text is a random check that has no answer yet, so its prediction stays hidden. "
            "Answer it on the Label screen first."
        )


def _voters(fit: Fit) -> NoisyOr:
    return cast(NoisyOr, fit.predictor)
