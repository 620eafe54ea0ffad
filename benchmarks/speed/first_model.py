"""From texts to a first model beside scikit-learn, and then next month's file."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.confidence import project_of
from benchmarks.datasets import load
from benchmarks.speed.table import Row, timed_in_turn

N_TEXTS, N_LABELS, N_ADDED = 20_000, 200, 4_000


def rows(data: Path) -> list[Row]:
    turns = load(data, "dialogue_turns", "all")[:N_TEXTS]

    def ours() -> None:
        with TemporaryDirectory() as folder:
            project_of(folder, turns, np.arange(N_LABELS)).train()

    def peer() -> None:
        steps = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2), TruncatedSVD(200))
        vectors = steps.fit_transform(turns["text"])
        LogisticRegression(C=10).fit(vectors[:N_LABELS], turns["label"][:N_LABELS])

    work, peer_name = f"{N_TEXTS:,} texts to a first model", "TF-IDF, SVD and regression"
    seconds, peer_seconds = timed_in_turn(ours, peer)
    return [Row(work, seconds, peer_name, peer_seconds, "2.5× as long (0.4)")]


def next_month(data: Path) -> str:
    turns = load(data, "dialogue_turns", "all")
    new, test, lines = turns[N_TEXTS : N_TEXTS + N_ADDED], turns[-10_000:], []
    for how in ("folded in", "built anew"):
        with TemporaryDirectory() as folder:
            project = project_of(folder, turns[:N_TEXTS], np.arange(N_LABELS))
            if how == "folded in":
                project.train()
            project.add(new["text"])
            start = perf_counter()
            model, seconds = project.train(), perf_counter() - start
        accuracy = np.mean(model.predict(test["text"]) == test["label"])
        lines.append(f"{N_ADDED:,} more texts, {how}: {seconds:.1f} s, accuracy {accuracy:.1%}")
    return "\n".join(lines)
