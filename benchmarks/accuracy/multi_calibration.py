"""How true several-class probabilities are, and the constants of `auto/multi.py`.

The constants are fitted on the pools alone, and the probabilities are judged on the test rows.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy.measures import calibration_error
from benchmarks.datasets import data_parser
from benchmarks.multi_label import AUTO, SETS, MultiTask, chosen_rows, scores_of
from semisup_core.arrays import Ints
from semisup_core.methods.auto.multi import circumstances
from semisup_core.methods.auto.parameters import DEFAULTS

POOL, HELD_OUT = 3_000, 300
BUDGETS = (20, 40, 100, 400)
SIGNS = ["INTERCEPT", "BY_LABELS", "SLOPE", "SLOPE_BY_SPREAD"]


def label_sets(task: MultiTask) -> Iterator[Ints]:
    """Random labels and chosen ones, at each budget."""
    for seed in (0, 1):
        for rows in (
            np.random.default_rng(seed).permutation(len(task.pool)),
            chosen_rows(task, seed),
        ):
            yield from (rows[:n] for n in BUDGETS)


def signs(task: MultiTask) -> Iterator[pd.DataFrame]:
    pool = task.pool.sample(frac=1, random_state=0, ignore_index=True)
    size = min(POOL, len(pool) * 3 // 4)
    task = replace(task, pool=pool[:size], test=pool[size : size + HELD_OUT])
    for rows in label_sets(task):
        model = AUTO.fit(training := task.training(rows))
        labels, spread = circumstances(model.scores(task.space.texts), training.ticks)
        lead, truth = (
            model.scores(task.test_texts) - DEFAULTS.multi_sharpness * DEFAULTS.even_odds,
            task.answers[:, task.met(rows)],
        )
        columns = np.broadcast_arrays(1, labels, lead, lead * spread, truth, HELD_OUT / truth.sum())
        yield pd.DataFrame(
            dict(zip([*SIGNS, "has", "weight"], map(np.ravel, columns), strict=True))
        )


def judged(task: MultiTask) -> Iterator[dict[str, float]]:
    for rows in label_sets(task):
        scores = scores_of(AUTO.fit(task.training(rows)), task.test_texts)
        chances, truth = scores.probabilities, task.answers[:, task.met(rows)]
        middle = (chances >= 0.5) & (chances < 0.7)
        right = (scores.answers == truth).all(axis=1)
        yield {
            "Error over 0.1": calibration_error(chances[chances > 0.1], truth[chances > 0.1]),
            "True from 0.5 to 0.7": truth[middle].mean() if middle.any() else np.nan,
            "Error of whole answers": calibration_error(scores.confidences, right),
        }


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    tasks = [MultiTask.load(data, name) for name in SETS]
    table = pd.concat(each for task in tasks for each in signs(task))
    fitted = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    fitted.fit(table[SIGNS], table["has"], table["weight"])
    print(dict(zip(SIGNS, fitted.coef_[0].round(2).tolist(), strict=True)))
    means = {task.name: pd.DataFrame(judged(task)).mean() for task in tasks}
    print((100 * pd.DataFrame(means)).round(1).to_string())


if __name__ == "__main__":
    main()
