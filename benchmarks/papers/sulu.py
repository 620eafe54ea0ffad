"""The experiments of Towell, "Using Unlabeled Data for Supervised Learning" (NIPS 1995).

`promoters` has 106 rows, where the paper had 936. Naive Bayes EM stands in for the paper's own EM,
which it doesn't describe. A difference from the plain network is judged by a one-tailed paired
t-test. SULU's defaults were chosen on seeds from 100, with 5% labeled. There a neighbourhood of 8
or 50, more synthesis and a higher learning rate gained nothing.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import ttest_rel
from sklearn.base import clone

from benchmarks.datasets import draw_labels, load
from benchmarks.papers.output import STYLES, markdown, panels, parse, save
from semisup_core import SULU, EMNaiveBayes
from semisup_core.arrays import Ints
from semisup_core.space.encodings import LocalContext, Nucleotides, TopicalContext

REPEATS = 11
PERCENTS = (5, 10, 15, 20, 25)
SIGNIFICANCE = 0.025
HIDDEN_UNITS = 10  # For DNA the paper has "a small number", and for words none.

# Its Table 2: the plain network at the smallest and the largest size.
PUBLISHED = {
    "promoters": (74.7, 90.3),
    "splice": (66.4, 85.4),
    "serve-local": (53.9, 71.7),
    "serve-topical": (41.8, 63.0),
    "line-local": (38.7, 58.8),
    "line-topical": (40.6, 63.3),
}
SPLICE_ROWS = 1007
ROWS_PER_SENSE = {"line": 349, "serve": 350}

PLAIN = "Plain network"
PAPER_SULU = "SULU, the paper's settings"
LONGER = "Plain network, as many epochs as SULU"


def task(data: Path, name: str) -> tuple[Any, Ints, int]:
    """The encoded rows, as many as the paper had, their classes, and the hidden units to use."""
    source, _, encoding = name.partition("-")
    table = load(data, source, "all")
    if encoding:
        table = table.iloc[draw_labels(table["label"], ROWS_PER_SENSE[source], seed=0)]
    else:
        table = table[:SPLICE_ROWS]
    classes = np.unique(table["label"], return_inverse=True)[1]
    if encoding == "local":
        return LocalContext().fit_transform(table[["text", "target_index"]]), classes, 0
    if encoding == "topical":
        return TopicalContext().fit_transform(table["text"]), classes, 0
    return Nucleotides().fit_transform(table["text"]), classes, HIDDEN_UNITS


def split(n_rows: int, seed: int) -> tuple[Ints, Ints, Ints]:
    """25% to test on, 50% to strip of labels, and 25% whose first rows are the training sets."""
    order = np.random.default_rng(seed).permutation(n_rows)
    test, unlabeled, training = np.split(order, [n_rows // 4, 3 * n_rows // 4])
    return test, unlabeled, training


def trials(X: Any, y: Ints, n_hidden: int, seed: int) -> Iterator[tuple[str, int, float]]:
    """One repeat: each condition's accuracy at each size. The seed fixes the first weights."""
    test, unlabeled, training = split(len(y), seed)
    sulu = SULU(n_hidden=n_hidden, random_state=seed)
    papers = clone(sulu).set_params(metric="mismatch", synthesis_rate=0.5, min_epochs=1)
    plain = clone(sulu).set_params(synthesis_rate=0, stop_accuracy=0.995, min_epochs=1)
    longer = clone(sulu).set_params(synthesis_rate=0)
    for percent in PERCENTS:
        labeled = training[: round(len(y) * percent / 100)]
        both = np.concatenate([labeled, unlabeled])
        stripped = np.concatenate([y[labeled], np.full(len(unlabeled), -1)])
        conditions = {
            "SULU": (sulu, both, stripped),
            PAPER_SULU: (papers, both, stripped),
            "SULU, no unlabeled rows": (sulu, labeled, y[labeled]),
            "Naive Bayes EM": (EMNaiveBayes(), both, stripped),
            "Network given every label": (plain, both, y[both]),
            PLAIN: (plain, labeled, y[labeled]),
        }
        if percent == PERCENTS[0]:
            conditions[LONGER] = (longer, labeled, y[labeled])
        for name, (model, rows, labels) in conditions.items():
            yield name, percent, 100 * model.fit(X[rows], labels).score(X[test], y[test])


def run(data: Path, name: str) -> pd.DataFrame:
    """Accuracies, with a row for each repeat and a column for each condition and size."""
    X, y, n_hidden = task(data, name)
    return pd.DataFrame(
        [
            {(condition, percent): score for condition, percent, score in trials(X, y, n_hidden, s)}
            for s in range(REPEATS)
        ]
    )


def verdict(first: pd.Series, second: pd.Series) -> int:
    """1 if the first is better by the one-tailed paired t-test, -1 if it is worse, or else 0."""
    if first.equals(second):
        return 0
    p_better = ttest_rel(first, second, alternative="greater").pvalue
    return int(p_better < SIGNIFICANCE) - int(1 - p_better < SIGNIFICANCE)


def summary(name: str, scores: pd.DataFrame) -> pd.DataFrame:
    """Mean accuracies. ▲ and ▼ mark significant differences from the plain network."""
    table = pd.DataFrame(columns=pd.Index(PERCENTS, name="% labeled"), dtype=str)
    for condition, percent in scores.columns:
        column = scores[condition, percent]
        mark = {1: " ▲", 0: "", -1: " ▼"}[verdict(column, scores[PLAIN, percent])]
        table.loc[condition, percent] = f"{column.mean():.1f}{mark}"
    table.loc[f"{PLAIN}, published", [PERCENTS[0], PERCENTS[-1]]] = [*map(str, PUBLISHED[name])]
    return table.fillna("")


def draw(panel: Axes, name: str, scores: pd.DataFrame) -> None:
    """The paper's Figure 1: gains over the plain network, marked where they differ from SULU's."""
    panel.axhline(0, color="black", linewidth=0.8, label=PLAIN)
    conditions = dict.fromkeys(
        condition for condition, _ in scores.columns if condition not in (PLAIN, LONGER)
    )
    for condition, style in zip(conditions, STYLES, strict=False):
        gains = {at: (scores[condition, at] - scores[PLAIN, at]).mean() for at in PERCENTS}
        panel.plot(gains.keys(), gains.values(), label=condition, **style)
        for side, marker, label in ((1, "+", "Better than SULU"), (-1, "o", "Worse than SULU")):
            at = [p for p in PERCENTS if verdict(scores[condition, p], scores["SULU", p]) == side]
            heights = [gains[percent] for percent in at]
            panel.plot(at, heights, f"k{marker}", markersize=9, fillstyle="none", label=label)
    panel.set(title=name, xticks=PERCENTS, xlabel="% labeled", ylabel="Points over plain network")


def main() -> None:
    arguments = parse(__doc__, PUBLISHED)
    figure, axes = panels(len(arguments.only))
    tables = []
    for name, panel in zip(arguments.only, axes, strict=True):
        scores = run(arguments.data, name)
        tables.append(markdown(name, summary(name, scores)))
        print(tables[-1], flush=True)
        draw(panel, name, scores)
    save(arguments.out, "sulu-paper", tables, figure)


if __name__ == "__main__":
    main()
