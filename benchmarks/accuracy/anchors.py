"""What it costs to seek neighbours among a capped set of anchors, not in the whole corpus."""

from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.accuracy.task import GIVEN, SEEDS, Score, Task
from benchmarks.datasets import draw_labels
from semisup_core.space import features
from semisup_core.space.neighbours import MAX_ANCHORS, NEIGHBOURS, nearest

TABLE = "Neighbours in a large corpus"


def anchors(task: Task) -> Iterator[Score]:
    """An exact search of every text is the best that any approximate index could do."""
    for name, cap in {
        f"{MAX_ANCHORS:,} anchors": MAX_ANCHORS,
        "every text": len(task.pool),
    }.items():
        task = replace(task)  # Without the space that it has built.
        with patch.object(features, "MAX_ANCHORS", cap):
            yield Score(TABLE, name, "recall", _recall(task))
        for per_class in GIVEN:
            for seed in SEEDS:
                predicted = task.predict("auto", draw_labels(task.classes, per_class, seed))
                yield Score(TABLE, name, f"given {per_class}", task.accuracy(predicted))


def _recall(task: Task) -> float:
    """How many of the neighbours found for test texts are among their nearest in the corpus."""
    view = task.space.features.neighbours
    queries, corpus = task.test_texts[view.position], task.space.texts[view.position]

    def similarities(among: np.ndarray) -> np.ndarray:
        return np.einsum("qd,qkd->qk", queries, among[nearest(queries, among, NEIGHBOURS)])

    least = similarities(corpus).min(axis=1, keepdims=True)
    return float(np.mean(similarities(view.anchors) >= least - 1e-6))
