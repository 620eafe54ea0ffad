"""What each part of `auto` earns: the accuracy lost without it.

It is scored on the pools' unlabeled rows, so it can guide tuning. No test row is used.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.accuracy.measures import calibration_error
from benchmarks.accuracy.task import GIVEN, SEEDS, SETS, Task
from benchmarks.datasets import data_parser, draw_labels
from semisup_core.arrays import Ints
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.auto.parameters import Parameters
from semisup_core.space.priors import PRIORS

WHOLE = "nothing"
NAMES = "names only"


def removals(with_encoder: bool) -> dict[str, Parameters]:
    views = [
        name
        for name, prior in PRIORS.items()
        if not prior.of_columns and (with_encoder or name not in ("meaning", "smoothed"))
    ]
    return {
        WHOLE: Parameters(),
        **{f"the ridge's {name} view": Parameters(without_views=(name,)) for name in views},
        "the ridge's words and phrases": Parameters(without_views=("words", "phrases")),
        "learned view weights": Parameters(weights_prior_width=1e-3),
        "the ridge in the blend": Parameters(blend_scales=(1e-6, 1, 1)),
        "self-training": Parameters(blend_scales=(1, 0, 1)),
        "all rounds but one": Parameters(rounds=1, cv_rounds=1),
        "phrases in naive Bayes": Parameters(uncounted_views=("phrases",)),
        "naive Bayes": Parameters(centroid_shares=(1e4, 1e4)),
        "centroids": Parameters(centroid_shares=(0, 0)),
        "whitening of the centroids": Parameters(whitening_floor=1e4),
        "alignment with class sizes": Parameters(alignment=0),
        "estimated class sizes": Parameters(size_stretch=0),
        "boosts for rare classes": Parameters(most_boost=0),
        "cross-validating the blend": Parameters(cv_folds=0),
    }


def draws(task: Task) -> Iterator[tuple[str, Task, Ints]]:
    yield NAMES, task, np.arange(0)
    thinned = task.thinned()
    for seed in SEEDS:
        for per_class in GIVEN:
            yield f"given {per_class}", task, draw_labels(task.classes, per_class, seed)
        shuffled = np.random.default_rng(seed).permutation(len(thinned.pool))
        yield "long tail", thinned, shuffled[: 20 * len(thinned.names)]
    shuffled = np.random.default_rng(0).permutation(len(task.pool))
    yield "a quarter", task, shuffled[: len(shuffled) // 4]


def measure(whole: Task, only: list[str] | None) -> Iterator[dict[str, Any]]:
    for draw, (labels, task, rows) in enumerate(draws(whole)):
        training, present = task.training(rows), np.unique(task.classes[rows])
        if labels == NAMES:
            training = replace(training, n_classes=len(task.names), hints=tuple(task.names))
            present = np.arange(len(task.names))
        unlabeled = task.space.texts.take(training.unlabeled)
        for part, params in removals(bool(task.encoder)).items():
            if only and part != WHOLE and not any(word in part for word in only):
                continue
            probabilities = fit_auto(training, params).predict_proba(unlabeled)
            right = present[probabilities.argmax(axis=1)] == task.classes[training.unlabeled]
            error = calibration_error(probabilities.max(axis=1), right)
            scores = {"accuracy": 100 * right.mean(), "calibration": 100 * error}
            yield {"set": task.name, "labels": labels, "draw": draw, "part": part, **scores}
    print(f"Measured {whole.name}", file=sys.stderr)


def markdown(scores: pd.DataFrame) -> str:
    """A line for each part, with the points that are lost without it."""
    paired = scores.pivot(index=["set", "labels", "draw"], columns="part")
    budgets = list(scores["labels"].unique())
    header = ["Without", *budgets, "mean", "Most on", "Calibration"]
    lines = [header, ["---"] * len(header)]
    for part in scores["part"].unique()[1:]:
        lost = paired["accuracy", WHOLE] - paired["accuracy", part]
        by_budget, by_set = lost.groupby("labels").mean(), lost.groupby("set").mean()
        error = (paired["calibration", part] - paired["calibration", WHOLE]).mean()
        lines.append([
            part,
            *(f"{by_budget[budget]:z.1f}" for budget in budgets),
            f"{lost.mean():z.2f} ± {lost.sem():.2f}",
            f"{by_set.idxmax()}, {by_set.max():z.1f}",
            f"{error:z.1f}",
        ])  # fmt: skip
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--encoder", action="store_true", help="measure auto with the encoder")
    parser.add_argument("--cache", type=Path, help="a folder to keep the encoder's vectors in")
    parser.add_argument("--only", nargs="+", help="words in the names of the parts to remove")
    options = parser.parse_args()
    scores = []
    for name in SETS:
        task = Task.load(options.data, name, options.cache)
        task = replace(task, encoder="minilm" if options.encoder else None)
        scores += measure(task, options.only)
    print(markdown(pd.DataFrame(scores)))


if __name__ == "__main__":
    main()
