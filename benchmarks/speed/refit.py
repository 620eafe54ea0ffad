"""From a new label to fresh predictions for 10,000 rows, beside scikit-learn's self-training."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import SelfTrainingClassifier

from benchmarks.datasets import draw_labels, load
from benchmarks.speed.table import Row, timed
from semisup_core.arrays import Bools
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace

MANY_ROWS = 100_000


def rows(data: Path) -> list[Row]:
    """The peer stops as soon as it is sure of no more rows, so its time swings with the labels."""
    return [
        _row(data, name, per_class)
        for name in ("newsgroups", "stackoverflow")
        for per_class in (5, 20)
    ]


def many_labels(data: Path) -> str:
    turns = load(data, "dialogue_turns", "all")[:MANY_ROWS]
    given = turns.index.isin(turns.sample(frac=0.5, random_state=0).index)
    seconds = _refit_seconds(turns, given)
    return f"A new label among {given.sum():,}, to predictions for {len(turns):,}: {seconds:.1f} s"


def _row(data: Path, name: str, per_class: int) -> Row:
    pool = load(data, name, "pool")
    given = pool.index.isin(draw_labels(pool["label"], per_class, seed=0))
    partial = np.where(given, pool["label"].factorize()[0], -1)
    vectors = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(pool["text"])
    learner = SelfTrainingClassifier(LogisticRegression(C=10, max_iter=1000))
    peer, _ = timed(lambda: learner.fit(vectors, partial).predict_proba(vectors))

    work = f"A new label to fresh predictions, {name}, {per_class} labels a class"
    return Row(work, _refit_seconds(pool, given), "`SelfTrainingClassifier`", peer, "10× faster")


def _refit_seconds(pool: pd.DataFrame, given: Bools) -> float:
    with TemporaryDirectory() as scratch:
        workspace = Workspace.create(Path(scratch))
        ids, _ = Commands(workspace).add(
            table_of("pool", pool["text"], pool["label"].where(given)), "labeled"
        )
        workspace.fit("auto")

        waiting = np.flatnonzero(~given).tolist()

        def label_and_predict() -> None:
            at = waiting.pop(0)
            Commands(workspace).label([ids[at]], pool["label"][at])
            _ = workspace.fit("auto").scores.answers

        return timed(label_and_predict)[0]
