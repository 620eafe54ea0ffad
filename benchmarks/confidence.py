"""Calibration, the promised precision, new topics and the shareable model."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy.measures import calibration_error
from benchmarks.accuracy.task import SEEDS, SETS, SKEWED, Task
from benchmarks.datasets import data_parser, draw_labels
from semisup_core import Project
from semisup_core.arrays import Ints
from semisup_core.labeling.suggest import suggest
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.models.risk_control import Evidence

POOL, BATCH, BUDGETS = 4_000, 25, (50, 200)
RUNS, CHECKS, PRECISION = 400, 300, 0.9
KEPT_CLASSES, LABELS_PER_KEPT_CLASS = 20, 10

Cell = tuple[str, float]


def confidence(task: Task) -> Iterator[Cell]:
    """The test rows stand for the population, from which the checks are drawn again and again."""
    task = replace(task, pool=task.pool[:POOL])
    task = replace(task, test=task.test[task.test["label"].isin(task.pool["label"])])
    for seed in SEEDS:
        rows, probabilities = np.arange(0), None
        while len(rows) < max(BUDGETS):
            everything = np.arange(len(task.pool))
            rows = np.r_[rows, suggest(task.space, everything, rows, probabilities, BATCH, seed)]
            if len(present := np.unique(task.classes[rows])) < 2:
                continue
            model = fit_auto(task.training(rows))
            probabilities = model.predict_proba(task.space.texts)
            if len(rows) in BUDGETS:
                scores = model.predict_proba(task.test_texts)
                sure, right = scores.max(axis=1), present[scores.argmax(axis=1)] == task.answers
                yield f"Calibration error at {len(rows)}", calibration_error(sure, right)
        order = np.argsort(-sure)
        kept = np.flatnonzero(right[order].cumsum() >= PRECISION * np.arange(1, len(order) + 1))
        best = (kept[-1] + 1) / len(order) if len(kept) else 0.0
        yield "Answered by the best cut", best
        for checks in np.random.default_rng(seed).integers(len(sure), size=(RUNS, CHECKS)):
            answered = Evidence.of(sure[checks], right[checks], "").cut(PRECISION).passes(sure)
            yield "Answered", answered.mean()
            yield "Promise kept", right[answered].sum() >= PRECISION * answered.sum()


def corrected(task: Task) -> Iterator[Cell]:
    """The calibration error of a project with 200 chosen labels, as its checks come in."""
    pool = task.pool.drop_duplicates("text")[:POOL]
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder, "project"))
        truth = pool["label"].set_axis(project.add(pool["text"]))
        for _ in range(max(BUDGETS) // BATCH):
            project.label_many(truth.loc[project.suggest(BATCH)])
        for before, n in pairwise((0, 0, 100, CHECKS)):
            project.label_many(truth.loc[project.suggest_checks(n - before) if n else []])
            model, texts = project.train(), task.test["text"]
            right = model.predict(texts) == task.test["label"].to_numpy()
            yield (
                f"Error at {n} checks",
                calibration_error(model.predict_proba(texts).max(1), right),
            )


def new_topics(task: Task) -> Iterator[Cell]:
    for seed in SEEDS:
        names = np.random.default_rng(seed).permutation(task.names)
        names = names[: min(KEPT_CLASSES, len(names) // 2)]
        pool, is_kept = task.pool[task.pool["label"].isin(names)], task.test["label"].isin(names)
        with TemporaryDirectory() as folder:
            given = draw_labels(pool["label"], LABELS_PER_KEPT_CLASS, seed)
            model = project_of(folder, pool, given).train()
        familiarity = model.familiarity(task.test["text"])
        sure = model.predict_proba(task.test["text"]).max(axis=1)
        yield "AUROC of confidence", roc_auc_score(is_kept, sure)
        yield "AUROC of familiarity", roc_auc_score(is_kept, familiarity)
        yield "Known texts called unfamiliar", np.mean(familiarity[is_kept] < 0.05)
        yield "New texts called unfamiliar", np.mean(familiarity[~is_kept] < 0.05)


def sharing(task: Task) -> Iterator[Cell]:
    with TemporaryDirectory() as folder:
        project = project_of(folder, task.pool, draw_labels(task.classes, 20, seed=0))
        for kind in ("full", "shareable"):
            model = project.train(shareable=kind == "shareable")
            model.save(path := Path(folder, kind))
            yield (
                f"Accuracy, {kind}",
                np.mean(model.predict(task.test["text"]) == task.test["label"]),
            )
            yield f"MB, {kind}", path.stat().st_size / 1e8


def project_of(folder: str, pool: pd.DataFrame, given: Ints) -> Project:
    project = Project.create(Path(folder, "project"))
    project.add(pool["text"], "labeled", pool["label"].where(np.isin(np.arange(len(pool)), given)))
    return project


PARTS = {
    "confidence": (confidence, (*SETS, *SKEWED)),
    "checks": (corrected, ("trec", "stackoverflow", "airline_tweets")),
    "new-topics": (new_topics, ("banking77", "stackoverflow", "newsgroups", "ag_news")),
    "sharing": (sharing, ("tweet_emotion", "banking77", "stackoverflow", "ag_news", "webkb")),
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    options = parser.parse_args()
    for measure, names in map(PARTS.__getitem__, options.only):
        cells = [(name, *cell) for name in names for cell in measure(Task.load(options.data, name))]
        table = pd.DataFrame(cells, columns=["set", "figure", "value"]).astype({"value": float})
        means = 100 * table.pivot_table("value", "set", "figure", sort=False)
        means.loc["mean"] = means.mean()
        print(means.round(1).to_string(), flush=True)


if __name__ == "__main__":
    main()
