"""What a model's run over a file shows: its accuracy, what it left blank, and what is new."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from semisup_core.assessment.novelty import MAX_TEXTS, Novelty, new_topics
from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.documents import is_blank, text_of
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.files.table import Row
from semisup_core.models.familiarity import DOUBTFUL, UNFAMILIAR
from semisup_core.models.model import NO_TEXT, Predictions
from semisup_core.store.question import QuestionKind
from semisup_core.wording import counted

LONGEST_KEPT = 1_000
FEWEST_FOR_A_SHARE = 20


class Monitor:
    """It keeps counts and a sample, so its memory stays level."""

    def __init__(self, kind: QuestionKind, language: str) -> None:
        self._kind, self._language = kind, language
        self._reasons: Counter[str] = Counter()
        self._n_scored = self._n_right = self._n_unfamiliar = 0
        self._hits: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._n_seen: Counter[bool] = Counter()
        self._samples: dict[bool, list[tuple[str, float]]] = {True: [], False: []}
        self._random = Random(0)

    def observe(self, rows: list[Row], answers: Predictions) -> None:
        self._reasons.update(filter(None, answers.reasons.tolist()))
        for row, answer in zip(rows, answers.names.tolist(), strict=True):
            if answer is not None and row.names is not None:
                self._score(row, self._kind.labels_in(answer))
        if answers.familiarity is not None:
            for row, familiarity in zip(rows, answers.familiarity.tolist(), strict=True):
                if not is_blank(row.text):
                    self._n_unfamiliar += familiarity < UNFAMILIAR
                    self._keep(text_of(row.text), familiarity)

    def results(self) -> list[str]:
        """Return the findings as sentences. A run with nothing to tell has none."""
        blank = {why: n for why, n in self._reasons.most_common() if why != NO_TEXT}
        reasons = ", ".join(f"{n:,} {why}" for why, n in blank.items())
        left = [f"Left {counted(sum(blank.values()), 'row')} blank: {reasons}."] * bool(blank)
        return [*left, *self._accuracy(bool(blank))]

    def _score(self, row: Row, predicted: Sequence[str]) -> None:
        truth, said, unknown = (
            {class_key(plain_number(name)) for name in names}
            for names in (row.names or (), predicted, row.unknown)
        )
        said = said & truth if row.partial else said - unknown
        self._n_scored += 1
        self._n_right += truth == said
        self._hits.update(truth & said)
        self._errors.update(truth ^ said)

    def _keep(self, text: str, familiarity: float) -> None:
        """Reservoir sampling."""
        is_new, entry = familiarity < DOUBTFUL, (text[:LONGEST_KEPT], familiarity)
        self._n_seen[is_new] += 1
        sample = self._samples[is_new]
        if len(sample) < MAX_TEXTS:
            sample.append(entry)
        elif (at := self._random.randrange(self._n_seen[is_new])) < MAX_TEXTS:
            sample[at] = entry

    def _accuracy(self, some_blank: bool) -> list[str]:
        if not self._n_scored:
            return []
        hits, errors = self._hits, self._errors
        share = self._n_right / self._n_scored
        low, high = wilson(share, self._n_scored)
        scored = counted(self._n_scored, "labeled row") + (
            " that it answered" if some_blank else ""
        )
        title = self._kind.share_right
        line = f"{title} {share:.1%} (95% interval {low:.1%} to {high:.1%}) on {scored}."
        if f1s := [2 * hits[name] / (2 * hits[name] + errors[name]) for name in hits | errors]:
            micro = 2 * hits.total() / (2 * hits.total() + errors.total())
            f1 = {"Micro": micro, "Macro": sum(f1s) / len(f1s)}
            line += "".join(f" {name}-F1 {f1[name]:.1%}." for name in self._kind.f1_averages)
        return [line]

    def news(self) -> list[str]:
        """Return how much is unfamiliar and its groups, unless nothing is or the file is tiny."""
        if not self._n_unfamiliar or self._n_seen.total() < FEWEST_FOR_A_SHARE:
            return []
        texts, familiarity = zip(*self._samples[True], strict=True)
        usual = [text for text, _ in self._samples[False]]
        groups = new_topics(texts, np.array(familiarity), usual, self._language)
        scale = self._n_seen[True] / len(texts)
        return [
            Novelty(self._n_seen.total(), self._n_unfamiliar, groups).in_words,
            *(
                f"{'About ' * (scale > 1)}{counted(round(len(group.members) * scale), 'text')} "
                f"on “{group.name}”, such as “{' '.join(texts[group.members[0]].split())[:70]}”"
                for group in groups
            ),
        ]
