"""How much of a new file is unlike anything labeled, and what those texts are about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtrc
from scipy.stats import mannwhitneyu

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.reliability import Deployed
from semisup_core.documents import text_of
from semisup_core.models.familiarity import DOUBTFUL, UNFAMILIAR
from semisup_core.models.fit import Fit, fit_training
from semisup_core.space.space import NoWordsError, build_space
from semisup_core.store.corpus import Role
from semisup_core.store.state import State
from semisup_core.themes.clustering import find_clusters
from semisup_core.themes.naming import distinct
from semisup_core.themes.phrases import PhraseNamer
from semisup_core.wording import counted

LEVEL = 0.005
"""The chance that a group of usual texts passes for a new topic."""
FEWEST_LABELED, AMPLE_LABELED = 30, 200
MAX_TEXTS = 2_000
FEWEST_MEMBERS, MOST_GROUPS = 4, 6
LEAST_LIFT, LEAST_SHARE = 5, 0.4
"""How many times commoner than usual a new topic's keyword is, and how much of it has that word."""


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    members: Ints
    """Indexes of the texts, the surest first."""


@dataclass(frozen=True)
class Novelty:
    n_texts: int
    n_unfamiliar: int
    groups: list[Group]
    """In a project, their members are rows of the corpus."""

    @property
    def in_words(self) -> str:
        share = (
            f"Of {counted(self.n_texts, 'text')}, {self.n_unfamiliar:,} "
            f"({self.n_unfamiliar / self.n_texts:.0%}) are unlike what was labeled. "
            "Up to about 10% is usual."
        )
        return share + (" Among the least familiar, these topics stand out." if self.groups else "")


def new_topics(
    texts: Sequence[str], familiarity: Floats, usual: Sequence[str], language: str
) -> list[Group]:
    """Return the groups among some doubtful texts that are less familiar than chance would be.

    The oddest quarter of any file falls into groups, of the known classes' rarer subjects. A new
    topic has more than its part of the unfamiliar texts, or ranks below the other doubtful ones.
    """
    texts, usual, groups = texts[:MAX_TEXTS], usual[:MAX_TEXTS], []
    if len(texts) < FEWEST_MEMBERS:
        return []
    try:
        clusters = find_clusters(build_space(texts, [], language=language), np.arange(len(texts)))
    except NoWordsError:
        return []
    namer = PhraseNamer([*texts, *usual], language)
    for members in clusters:
        own, others = familiarity[members], np.delete(familiarity, members)
        here, elsewhere = np.split(namer.uses_keyword(members), [len(texts)])
        lift = here.mean() * (len(usual) + len(texts)) / (elsewhere.sum() + 1)
        if lift < LEAST_LIFT or here[members].sum() < max(FEWEST_MEMBERS, LEAST_SHARE * len(own)):
            continue
        if bdtrc(np.sum(own < UNFAMILIAR) - 1, len(own), UNFAMILIAR / DOUBTFUL) < LEVEL or (
            len(others) and mannwhitneyu(own, others, alternative="less").pvalue < LEVEL
        ):
            groups.append(members)
    return [*map(Group, distinct(namer.names(groups)), groups)][:MOST_GROUPS]


def has_later_file(state: State) -> bool:
    """Return whether unlabeled texts were the last to be added to a project that had a corpus.

    A few labeled examples are no corpus, so their first pile is no news.
    """
    corpus = state.corpus
    batches = corpus.by_row(corpus.batches)
    piles = corpus.batches[corpus.roles == Role.UNLABELED]
    if len(state.classes) < 2 or not len(piles) or piles[-1] != batches.max():
        return False
    n_earlier = int(np.sum(batches < piles[-1]))
    enough = np.clip((len(batches) - n_earlier) / 2, FEWEST_LABELED, AMPLE_LABELED)
    return bool(piles[0] < piles[-1] or n_earlier >= enough)


def novelty_in(fit: Fit) -> Novelty | None:
    """Return the news in the newest file, if the project had a corpus before it."""
    corpus, labels = fit.state.corpus, fit.state.by_row
    batches = corpus.by_row(corpus.batches)
    newest, rows = int(batches.max()), corpus.shuffled_rows
    # A check must stay blind, and a text with a label is no longer news.
    new = rows[((batches == newest) & ~(labels.present | labels.held_out))[rows]]
    if not len(new) or not has_later_file(fit.state):
        return None
    # A fit that had learned from the new texts would have found a class for each of them.
    older = fit.training.unlabeled[batches[fit.training.unlabeled] < newest]
    blind = fit_training(fit.method, fit.state, replace(fit.training, unlabeled=older), fit.classes)
    familiarity = Deployed(blind, before=newest).familiarity_of(new)
    strange = new[familiarity < DOUBTFUL]
    usual = rows[batches[rows] < newest][:MAX_TEXTS]
    texts, others = (
        [text_of(corpus.examples[row]) for row in some[:MAX_TEXTS]] for some in (strange, usual)
    )
    language = fit.training.space.terms.language
    groups = [
        Group(group.name, strange[group.members])
        for group in new_topics(texts, familiarity[familiarity < DOUBTFUL], others, language)
    ]
    return Novelty(len(new), int(np.sum(familiarity < UNFAMILIAR)), groups)
