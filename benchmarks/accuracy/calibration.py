"""Fits the constants of `methods/auto/calibration.py`, on the pools alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy.task import SETS, SKEWED, Task
from benchmarks.datasets import data_parser, draw_labels
from semisup_core.arrays import Ints
from semisup_core.labeling.suggest import suggest
from semisup_core.methods.auto.calibration import circumstances, signs
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.auto.training_set import training_set_of

POOL, HELD_OUT, BATCH = 4_000, 600, 25
SEEDS = (3, 4, 5)
SIGNS = ["MARGIN", "MARGIN_BY_LABELS", "MARGIN_BY_UNEVENNESS", "PEAK", "CLASSES"]


def answers(task: Task) -> Iterator[pd.DataFrame]:
    """For each of many fits, the signs of its answers to held-out rows, and which were right."""
    size = min(POOL, len(task.pool) - HELD_OUT)
    task = replace(task, pool=task.pool[:size], test=task.pool[size : size + HELD_OUT])

    def judged(rows: Ints) -> tuple[pd.DataFrame, np.ndarray]:
        training, present = task.training(rows), np.unique(task.classes[rows])
        model = fit_auto(training)
        on_corpus = model.scores(task.space.texts)[training.unlabeled]
        labels, unevenness = circumstances(training_set_of(training), on_corpus)
        _, margins, peaks = signs(scores := model.scores(task.test_texts))
        columns = margins, margins * labels, margins * unevenness, peaks, np.log(len(present))
        table = pd.DataFrame(dict(zip(SIGNS, columns, strict=True)))
        table["right"] = present[scores.argmax(axis=1)] == task.answers
        return table[np.isin(task.answers, present)], model.predict_proba(task.space.texts)

    for seed, per_class in zip(SEEDS, (2, 5, 20), strict=True):
        yield judged(draw_labels(task.classes, min(per_class, *np.bincount(task.classes)), seed))[0]
        rows, probabilities = np.arange(0), None
        for batch in range(1, 9):
            rows = np.r_[
                rows, suggest(task.space, np.arange(size), rows, probabilities, BATCH, seed)
            ]
            if len(set(task.classes[rows])) > 1:
                table, probabilities = judged(rows)
                if batch in (2, 4, 8):
                    yield table


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    table = pd.concat(each for name in (*SETS, *SKEWED) for each in answers(Task.load(data, name)))
    fitted = LogisticRegression(C=100, solver="newton-cholesky").fit(table[SIGNS], table["right"])
    values = np.r_[fitted.intercept_, fitted.coef_[0]].round(2).tolist()
    print(dict(zip(["INTERCEPT", *SIGNS], values, strict=True)))


if __name__ == "__main__":
    main()
