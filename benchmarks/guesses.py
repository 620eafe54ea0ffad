"""What made-up guesses do for `auto` at three labels a class. See docs/benchmarks/accuracy.md."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.accuracy.task import SEEDS, SETS, Task
from benchmarks.datasets import data_parser, draw_labels
from semisup_core.arrays import Ints
from semisup_core.methods.table import METHODS

RIGHT = 0.85


def guessers(truth: Ints, seed: int) -> dict[str, Ints | None]:
    rng, n_classes = np.random.default_rng([seed, 1]), truth.max() + 1
    wrong = (truth + rng.integers(1, n_classes, len(truth))) % n_classes
    good = np.where(rng.random(len(truth)) < RIGHT, truth, wrong)
    blind = good
    if n_classes > 2:  # Of two classes, a blind spot would leave a constant.
        missed, instead = rng.permutation(n_classes)[:2]
        blind = np.where(truth == missed, instead, good)
    return {
        "none": None,
        "one blind spot": blind,
        "random": rng.integers(n_classes, size=len(truth)),
    }


def accuracies(task: Task, seed: int) -> dict[str, float]:
    training = task.training(draw_labels(task.classes, 3, seed))
    models = {
        name: METHODS["auto"].fit(replace(training, guesses=guesses))
        for name, guesses in guessers(task.classes, seed).items()
    }
    return {
        name: 100 * task.accuracy(model.predict_proba(task.test_texts).argmax(axis=1))
        for name, model in models.items()
    }


def main() -> None:
    data, means = data_parser(__doc__).parse_args().data, {}
    for name in SETS:
        task = Task.load(data, name)
        means[name] = pd.DataFrame([accuracies(task, seed) for seed in SEEDS]).mean()
    table = pd.DataFrame(means)
    print(table.assign(mean=table.mean(axis=1)).round(1).to_string())


if __name__ == "__main__":
    main()
