"""What each part of `auto` earns: the accuracy lost without it.

It is scored on the pools' unlabeled rows, so it can guide tuning. No test row is used.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.accuracy.measures import calibration_error
from benchmarks.accuracy.task import GIVEN, SEEDS, SETS, Task
from benchmarks.datasets import data_parser, draw_labels
from semisup_core.arrays import Ints
from semisup_core.methods.auto import fit, self_training, sizes, weighting

WHOLE = "nothing"
NAMES = "names only"


def without_views(*names: str) -> AbstractContextManager[Any]:
    rest = {view: weight for view, weight in weighting.PRIOR.items() if view not in names}
    return patch.object(weighting, "PRIOR", rest)


def blended(*multipliers: float) -> AbstractContextManager[Any]:
    """The cross-validated blend, with each learner's share scaled."""
    blend = fit.cross_validated_blend
    return patch.object(
        fit, blend.__name__, lambda *a: np.multiply(blend(*a), multipliers).tolist()
    )


def even_sizes(train: Any, _: Any) -> Any:
    return np.full(train.n_classes, 1 / train.n_classes)


def removals(with_encoder: bool) -> dict[str, AbstractContextManager[Any]]:
    views = [
        name for name in weighting.PRIOR if with_encoder or name not in ("meaning", "smoothed")
    ]
    centroid_share = self_training.CENTROID_SHARE
    return {
        WHOLE: nullcontext(),
        **{f"the ridge's {name} view": without_views(name) for name in views},
        "the ridge's words and phrases": without_views("words", "phrases"),
        "learned view weights": patch.object(weighting, "PRIOR_WIDTH", 1e-3),
        "the ridge in the blend": blended(1e-6, 1, 1),
        "self-training": blended(1, 0, 1),
        "all rounds but one": patch.multiple(fit, ROUNDS=1, CV_ROUNDS=1),
        "phrases in naive Bayes": patch.object(self_training, "COUNTED", {"words": 1.0}),
        "naive Bayes": patch.dict(centroid_share, dict.fromkeys(centroid_share, 1e4)),
        "centroids": patch.dict(centroid_share, dict.fromkeys(centroid_share, 0)),
        "whitening of the centroids": patch.object(self_training, "WHITENING_FLOOR", 1e4),
        "alignment with class sizes": patch.object(self_training, "ALIGNMENT", 0),
        "estimated class sizes": patch.object(fit, "class_sizes", even_sizes),
        "boosts for rare classes": patch.object(sizes, "MOST_BOOST", 0),
        "cross-validating the blend": patch.object(fit, "_folds", lambda _: []),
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
        for part, removal in removals(bool(task.encoder)).items():
            if only and part != WHOLE and not any(word in part for word in only):
                continue
            with removal:
                probabilities = fit.fit_auto(training).predict_proba(unlabeled)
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
