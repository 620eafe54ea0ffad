"""How much each annotator has done, and how well a project's or a file's annotators agree."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Floats, Ints
from semisup_core.assessment.statistics.agreement import (
    PairAgreement,
    Ratings,
    cohen_kappas,
    krippendorff_alpha,
    value_counts,
)
from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Table
from semisup_core.store.derived.votes import documents_of_events
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.question import QuestionKind, kind_for
from semisup_core.store.state import State

OWN_JUDGEMENT = (Source.IMPORTED, Source.TYPED, Source.CHECK)
MOST_MIX_UPS = 10


class NoOverlapError(SemisupError):
    """No document has been labeled by two people."""


@dataclass(frozen=True)
class ClassAgreement:
    name: str
    n_votes: int
    alpha: float | None
    """That of the question whether a document has this class."""


@dataclass(frozen=True)
class MixUp:
    first: str
    second: str
    n: int
    """The documents to which one person gave the first class, and another the second instead."""


@dataclass(frozen=True)
class Agreement:
    """Krippendorff's alpha with its 95% interval, on the `n` documents that two or more labeled.

    Alpha is None if everyone gave one and the same answer throughout.
    """

    alpha: float | None
    low: float | None
    high: float | None
    n: int
    observed: float
    """How often two people gave a document the same answer."""
    pairs: list[PairAgreement]
    classes: list[ClassAgreement]
    mix_ups: list[MixUp]

    @property
    def in_words(self) -> str:
        alpha = "Every answer was the same, so Krippendorff's alpha is undefined."
        if self.alpha is not None:
            interval = f"95% interval {self.low:.2f} to {self.high:.2f}"
            alpha = f"Krippendorff's alpha is {self.alpha:.2f} ({interval})."
        share = f"Two people gave the same answer {self.observed:.0%} of the time"
        return f"{alpha} {share}, on the {self.n:,} documents that two or more labeled."


def counted_votes(state: State) -> Bools:
    """Return which votes count for agreement: those that people gave blind.

    Rulings, bulk labels and votes given after a suggestion are left out. Copies count once.
    """
    votes, corpus = state.votes, state.corpus
    is_first = np.isin(votes.positions, corpus.by_row(np.arange(len(corpus))))
    is_own = is_first | ((votes.sources == Source.IMPORTED) & corpus.is_example[votes.positions])
    counted: Bools = is_own & np.isin(votes.sources, OWN_JUDGEMENT) & (votes.classes != NONE)
    return counted & ~_follows_a_suggestion(state)


def _follows_a_suggestion(state: State) -> Bools:
    votes, log, n_people = state.votes, state.log, len(state.log.annotators)
    positions, events = documents_of_events(
        state.corpus, log, np.flatnonzero(log["kind"] == Kind.SUGGESTED)
    )
    seen, first = np.unique(positions * n_people + log["annotator"][events], return_index=True)
    voters = votes.positions * n_people + votes.annotators
    first_seen = np.append(events[first], 0)[np.searchsorted(seen, voters)]
    return np.isin(voters, seen) & (first_seen < votes.events)


def agreement_in(state: State) -> Agreement:
    votes, chosen = state.votes, np.flatnonzero(counted_votes(state))
    chosen = chosen[_is_shared(votes.positions[chosen])]
    given = votes.positions[chosen], votes.annotators[chosen], state.ticks_of_votes(chosen)
    names = [entry.name for entry in state.classes.by_name]
    return _agreement(*given, state.log.annotators, names, state.kind)


def agreement_of(table: Table) -> Agreement:
    """Return the agreement of the annotators that a file names."""
    given = {
        (document, annotator): names
        for document, row in enumerate(table.rows)
        for annotator, names in row.votes_by_annotator().items()
    }
    return _agreement_of_names(given, table.layout.multi_label)


def agreement_between(tables: Mapping[str, Table]) -> Agreement:
    """Return the agreement of one table for each annotator, on the rows alike in id and text."""
    documents: dict[Hashable, int] = {}
    given: dict[tuple[int, str], list[str]] = {}
    for annotator, table in tables.items():
        copies: Counter[Hashable] = Counter()
        for row in table.rows:
            copies[row.id, row.text] += 1
            key = row.id, row.text, copies[row.id, row.text]
            if row.names is not None:
                given[documents.setdefault(key, len(documents)), annotator] = [*row.names]
    return _agreement_of_names(given, any(table.layout.multi_label for table in tables.values()))


def _agreement_of_names(given: Mapping[tuple[int, str], list[str]], multi_label: bool) -> Agreement:
    """`given` has the classes by document and annotator."""
    names = {class_key(name): name for labels in given.values() for name in labels}
    columns = {key: column for column, key in enumerate(sorted(names))}
    ticks = np.full((len(given), len(columns)), NO)
    for index, labels in enumerate(given.values()):
        ticks[index, [columns[class_key(label)] for label in labels]] = YES
    people, annotators = np.unique([annotator for _, annotator in given], return_inverse=True)
    documents = np.array([document for document, _ in given], np.int64)
    spelled, kind = [names[key] for key in columns], kind_for(multi_label)
    return _agreement(documents, annotators, ticks, people.tolist(), spelled, kind)


def _is_shared(documents: Ints) -> Bools:
    return np.bincount(documents)[documents] > 1


def _agreement(
    documents: Ints,
    annotators: Ints,
    ticks: Ints,
    people: Sequence[str],
    names: list[str],
    kind: QuestionKind,
) -> Agreement:
    """The arrays have an entry for each vote, and `ticks` a column for each of `names`."""
    is_shared = _is_shared(documents)
    if not is_shared.any() or not names:
        raise NoOverlapError(
            "No document has been labeled by two people, so there is no agreement to measure."
        )
    units, documents = np.unique(documents[is_shared], return_inverse=True)
    annotators, ticks, n = annotators[is_shared], ticks[is_shared], len(units)

    def ratings(values: Ints) -> Ratings:
        return Ratings(*(part[values != UNKNOWN] for part in (documents, annotators, values)))

    yes_no = [value_counts(ratings(tick), n, 2) for tick in ticks.T]
    questions = [*map(ratings, kind.answers_of(ticks).T)]
    counts = [value_counts(each, n, int(each.values.max(initial=1)) + 1) for each in questions]
    alpha, alphas = krippendorff_alpha(counts), [krippendorff_alpha([each]) for each in yes_no]
    return Agreement(
        alpha=alpha.value if alpha else None,
        low=alpha.low if alpha else None,
        high=alpha.high if alpha else None,
        n=n,
        observed=_same_answer(documents, ticks == YES),
        pairs=sorted(cohen_kappas(questions, people, n), key=lambda pair: -pair.n),
        classes=[
            ClassAgreement(name, int(each[:, YES].sum()), own.value if own else None)
            for name, each, own in zip(names, yes_no, alphas, strict=True)
            if each[:, YES].any()
        ],
        mix_ups=_mix_ups(documents, ticks, names),
    )


def _same_answer(documents: Ints, has_class: Ints) -> float:
    """Return the share of pairs of votes that are wholly alike, each vote weighing the same."""
    answers = np.unique(has_class, axis=0, return_inverse=True)[1].ravel()
    cells, alike = np.unique(np.column_stack([documents, answers]), axis=0, return_counts=True)
    others = np.bincount(documents)[cells[:, 0]] - 1
    return float((alike * (alike - 1) / others).sum() / len(documents))


def _mix_ups(documents: Ints, ticks: Ints, names: list[str]) -> list[MixUp]:
    counts: Floats = np.zeros((len(names), len(names)))
    order = np.argsort(documents, kind="stable")
    for votes in np.split(ticks[order], np.flatnonzero(np.diff(documents[order])) + 1):
        split = np.flatnonzero((votes == YES).any(axis=0) & (votes == NO).any(axis=0))
        # Whether someone said yes to one class and no to the other.
        instead = (votes[:, split] == YES).T @ (votes[:, split] == NO)
        counts[np.ix_(split, split)] += instead & instead.T
    pairs = sorted(np.argwhere(np.triu(counts, 1)).tolist(), key=lambda at: -counts[*at])
    return [MixUp(names[a], names[b], int(counts[a, b])) for a, b in pairs[:MOST_MIX_UPS]]


@dataclass(frozen=True)
class Contribution:
    annotator: str
    n_labeled: int
    n_shared: int
    """Of those texts, the ones that someone else has labeled too."""
    n_passed: int
    """The texts that they skipped, or were unsure of."""


def contributions(state: State) -> list[Contribution]:
    """Return the counts of everyone who has labeled or skipped, the busiest first.

    Copies of a text count once.
    """
    votes, found = state.votes, []
    is_read = ~np.isin(votes.sources, (Source.BULK, Source.RULING)) & (votes.classes != NONE)
    is_read &= state.corpus.is_example[votes.positions]
    rows = state.corpus.rows[votes.positions[is_read]]
    rows, annotators = np.unique([rows, votes.annotators[is_read]], axis=1)
    is_shared = np.bincount(rows, minlength=state.corpus.n_rows) > 1
    passed = state.log["annotator"][state.log.where(Kind.SKIP, Kind.UNSURE)]
    for number, name in enumerate(state.log.annotators):
        own = rows[annotators == number]
        labels = state.of(name).by_row if number in passed else None
        n_passed = int((labels.skipped | labels.unsure).sum()) if labels else 0
        if len(own) or n_passed:
            found.append(Contribution(name, len(own), int(is_shared[own].sum()), n_passed))
    return sorted(found, key=lambda each: -each.n_labeled)
