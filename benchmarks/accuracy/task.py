"""One data set made ready for measuring: its pool, its test texts and their spaces."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.datasets import background_of, load
from semisup_core.arrays import Floats, Ints
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Training
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.space import Space, build_space
from semisup_core.space.views import Texts

SETS = ("newsgroups", "banking77", "stackoverflow", "ag_news", "trec", "webkb", "movie_reviews")
SKEWED = ("airline_tweets", "tweet_emotion", "sms_spam")
SEEDS = (0, 1, 2)
GIVEN = (1, 5, 20)
CHOSEN = (5, 20)
ENCODER = "minilm"
LANGUAGES = {
    "spanish_intents": "es",
    "chinese_headlines": "zh",
    **{f"sib200-{script}": script[:2] for script in ("hin_Deva", "kor_Hang", "fra_Latn")},
    **{"sib200-tur_Latn": "tr", "sib200-jpn_Jpan": "ja", "sib200-rus_Cyrl": "ru"},
    "sib200-arb_Arab": "ar",
}
TAIL = 20
"""In a thinned set, the commonest class keeps this many times the share of the rarest."""


class Score(NamedTuple):
    table: str
    row: str
    column: str
    value: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Task:
    name: str
    pool: pd.DataFrame
    test: pd.DataFrame
    background: list[str]
    cache: Path | None = None
    encoder: str | None = None

    @classmethod
    def load(cls, data: Path, name: str, cache: Path | None = None) -> "Task":
        folder, _, script = name.partition("-")
        pool, test = load(data, folder, "pool"), load(data, folder, "test")
        if script:
            pool, test = (t[t["language"] == script].reset_index(drop=True) for t in (pool, test))
        return cls(name, pool, test, background_of(data, name), cache)

    @cached_property
    def names(self) -> list[str]:
        return sorted(set(self.pool["label"]))

    @cached_property
    def classes(self) -> Ints:
        return np.searchsorted(self.names, self.pool["label"].tolist())

    @cached_property
    def answers(self) -> Ints:
        return np.searchsorted(self.names, self.test["label"].tolist())

    @cached_property
    def space(self) -> Space:
        texts = self.pool["text"].tolist()
        return build_space(
            texts,
            self.background,
            language=LANGUAGES.get(self.name, "english"),
            encoder=self.encoder,
            vectors=dict(zip(texts, self.vectors("pool"), strict=True)) if self.encoder else None,
        )

    @cached_property
    def test_texts(self) -> Texts:
        meaning = self.space.features.meaning
        known = {meaning.encoder: self.vectors("test")} if meaning else None
        return Texts(self.test["text"].tolist(), known)

    def training(self, rows: Ints) -> Training:
        """The labels of `rows`. Only the classes among them are known, numbered in order."""
        present, classes = np.unique(self.classes[rows], return_inverse=True)
        return Training(
            self.space,
            rows,
            classes,
            np.zeros(len(rows), bool),
            len(present),
            np.setdiff1d(np.arange(len(self.pool)), rows),
            np.arange(len(self.pool), len(self.space.texts)),
        )

    def predict(self, method: str, rows: Ints) -> Ints:
        """The test texts' classes, as `method` has them from the labels of `rows`."""
        probabilities = METHODS[method].fit(self.training(rows)).predict_proba(self.test_texts)
        return np.unique(self.classes[rows])[probabilities.argmax(axis=1)]

    def accuracy(self, predicted: Ints) -> float:
        return float(np.mean(predicted == self.answers))

    def thinned(self) -> "Task":
        """The set with a long tail: each class keeps a share of its rows, in pool and test."""
        rng = np.random.default_rng(0)
        kept = rng.permutation(np.geomspace(1, 1 / TAIL, len(self.names)))
        pool = self.pool[rng.random(len(self.pool)) < kept[self.classes]]
        test = self.test[rng.random(len(self.test)) < kept[self.answers]]
        return replace(self, pool=pool, test=test[test["label"].isin(pool["label"])])

    def vectors(self, part: str) -> Floats:
        """The encoder's vectors of the "pool" or the "test" texts."""
        rows, encoder = getattr(self, part), self.encoder or ENCODER
        if self.cache is None:
            return Encoder.named(encoder).encode(rows["text"].tolist())
        path = self.cache / encoder / f"{self.name}-{part}.npy"
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, Encoder.named(encoder).encode(rows["text"].tolist()))
        return np.load(path)[rows.index]  # A thinned set keeps the whole one's row numbers.


def choosing(task: Task, choose: Callable[[Ints], Ints]) -> dict[str, Ints]:
    """The rows labeled at each budget, when `choose` adds one batch at a time to none."""
    rows, budgets = np.arange(0), {}
    for batch in range(1, max(CHOSEN) + 1):
        rows = np.r_[rows, choose(rows)]
        assert len(set(rows)) == batch * len(task.names)
        if batch in CHOSEN:
            budgets[f"chosen {batch}"] = rows
    return budgets
