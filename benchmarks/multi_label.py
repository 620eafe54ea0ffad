"""Several classes: `auto` beside a regression for each. See docs/benchmarks/accuracy.md.

python -m benchmarks.multi_label DATA
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from timeit import repeat

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from benchmarks.accuracy.task import SEEDS, Task
from benchmarks.datasets import data_parser
from semisup_core.arrays import UNKNOWN, Bools, Ints
from semisup_core.labeling.suggest import suggest, suggest_multi
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Predictor, Training, thresholds_of
from semisup_core.models.scores import Scores
from semisup_core.space.views import Texts

SETS = ("nlupp_banking", "reuters20", "restaurants", "goemotions")
BUDGETS = (100, 400)
BATCH = 20
AUTO = METHODS["auto"]


@dataclass(frozen=True)
class MultiTask(Task):
    """A set whose `labels` are joined by `|`."""

    @cached_property
    def names(self) -> list[str]:
        return sorted({name for cell in self.pool["labels"] for name in cell.split("|")} - {""})

    @cached_property
    def classes(self) -> Bools:
        return self._ticks(self.pool)

    @cached_property
    def answers(self) -> Bools:
        return self._ticks(self.test)

    def _ticks(self, rows: pd.DataFrame) -> Bools:
        return np.array([np.isin(self.names, cell.split("|")) for cell in rows["labels"]])

    def met(self, rows: Ints) -> Ints:
        """The classes that these rows have. No learner is told of the others."""
        return np.flatnonzero(self.classes[rows].any(axis=0))

    def training(self, rows: Ints) -> Training:
        met = self.met(rows)
        return Training(
            self.space,
            rows,
            self.classes[np.ix_(rows, met)].astype(np.int8),
            np.zeros(len(rows), bool),
            len(met),
            np.setdiff1d(np.arange(len(self.pool)), rows),
            np.arange(0),
            tuple(self.names[column] for column in met),
        )

    def auto(self, training: Training) -> Bools:
        return scores_of(AUTO.fit(training), self.test_texts).answers

    def f1(self, rows: Ints, predicted: Bools) -> list[float]:
        """Micro- and macro-F1 over all the classes, of predictions for those that `rows` have."""
        whole = np.zeros_like(self.answers)
        whole[:, self.met(rows)] = predicted
        return [
            100 * f1_score(self.answers, whole, average=average, zero_division=0)
            for average in ("micro", "macro")
        ]


def scores_of(predictor: Predictor, texts: Texts) -> Scores:
    return Scores(predictor.predict_proba(texts), np.arange(0), thresholds_of(predictor), True)


def regression(task: MultiTask) -> Callable[[Training], Bools]:
    """One balanced logistic regression a class, on TF-IDF rows or the encoder's vectors."""
    if task.encoder:
        pool, test = task.vectors("pool"), task.vectors("test")
    else:
        vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2).fit(task.pool["text"])
        pool, test = (vectorizer.transform(rows["text"]) for rows in (task.pool, task.test))
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    return lambda training: np.column_stack(
        [model.fit(pool[training.labeled], ticks).predict(test) for ticks in training.ticks.T]
    )


def misnamed(training: Training) -> Training:
    """The same labels, with each class under the name of the next."""
    return replace(training, hints=training.hints[1:] + training.hints[:1])


def one_by_one(training: Training) -> Training:
    """The labels of a user who makes each class on first meeting it."""
    is_made = np.logical_or.accumulate(training.ticks, axis=0)
    return replace(training, classes=np.where(is_made, training.ticks, UNKNOWN).astype(np.int8))


def chosen_rows(task: MultiTask, seed: int) -> Ints:
    """The rows that the queue asks for, a batch at a time, starting with no labels."""
    rows, everything = np.arange(0), np.arange(len(task.pool))
    while len(rows) < max(BUDGETS):
        training = task.training(rows)
        if training.n_classes < 2:
            more = suggest(task.space, everything, rows, None, BATCH, seed)
        else:
            scores = scores_of(AUTO.fit(training), task.space.texts).centred
            more = suggest_multi(task.space, training.unlabeled, training, scores, BATCH, seed)
        rows = np.r_[rows, more]
    return rows


def accuracy(task: MultiTask) -> Iterator[tuple[str, int, float, float]]:
    learners = {
        "frozen encoder" if task.encoder else "TF-IDF": regression(task),
        "auto": task.auto,
        "auto, no class names": lambda training: task.auto(replace(training, hints=())),
        "auto, wrong names": lambda training: task.auto(misnamed(training)),
        "auto, one by one": lambda training: task.auto(one_by_one(training)),
    }
    for seed in SEEDS:
        shuffled = np.random.default_rng(seed).permutation(len(task.pool))
        chosen = chosen_rows(task, seed)
        for n in BUDGETS:
            for name, learner in learners.items():
                yield name, n, *task.f1(shuffled[:n], learner(task.training(shuffled[:n])))
            yield "auto, chosen", n, *task.f1(chosen[:n], task.auto(task.training(chosen[:n])))


def markdown(scores: pd.DataFrame) -> str:
    """A line for each budget and learner: its mean and least lead over the first, and each set."""
    lines = ["| Labels | | Lead | Least lead | " + " | ".join(SETS) + " |", "|---" * 8 + "|"]
    for n, rows in scores.groupby("labels"):
        means = rows.groupby(["learner", "set"], sort=False)[["micro", "macro"]].mean()
        learners = rows["learner"].unique()
        for learner in learners:
            leads = (means.loc[learner] - means.loc[learners[0]]).to_numpy()
            cells = [f"{leads.mean():+.1f}", f"{leads.min():+.1f}"] if leads.any() else ["", ""]
            cells += ["{:.1f} / {:.1f}".format(*means.loc[learner, name]) for name in SETS]
            lines.append(f"| {n} | {learner} | " + " | ".join(cells) + " |")
    return "\n".join(lines)


def refit_times(task: MultiTask) -> Iterator[str]:
    """Each refit's best of five, beside one in which a text keeps only its first class."""

    def milliseconds(fit: Callable, training: Training) -> float:
        return 1000 * min(repeat(lambda: fit(training), number=1, repeat=5))

    yield "| Labels | Classes | Several, ms | One by one, ms | One class a text, ms | Of two, ms |"
    yield "|---" * 6 + "|"
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(task.classes.any(axis=1)))
    for n in (*BUDGETS, 1_200):
        several = task.training(shuffled[:n])
        kept, firsts = np.unique(several.ticks.argmax(axis=1), return_inverse=True)
        two = several.one_against_rest(int(several.ticks.sum(axis=0).argmax()))
        hints = tuple(several.hints[column] for column in kept)
        one = replace(two, classes=firsts, n_classes=len(kept), hints=hints)
        times = [milliseconds(AUTO.fit, each) for each in (several, one_by_one(several))]
        times += [milliseconds(AUTO.fit, each) for each in (one, two)]
        yield f"| {n} | {several.n_classes} | " + " | ".join(f"{t:.0f}" for t in times) + " |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--cache", type=Path, help="a folder to keep the encoder's vectors in")
    options = parser.parse_args()
    for with_encoder in (False, True):
        scores = []
        for name in SETS:
            task = MultiTask.load(options.data, name, options.cache)
            scores += [
                (name, *row)
                for row in accuracy(replace(task, encoder="minilm" if with_encoder else None))
            ]
            print(f"Measured {name}", file=sys.stderr)
        table = pd.DataFrame(scores, columns=["set", "learner", "labels", "micro", "macro"])
        print(f"## {'With' if with_encoder else 'Without'} the encoder\n\n{markdown(table)}\n")
    print("## A refit\n", *refit_times(MultiTask.load(options.data, SETS[0])), sep="\n")


if __name__ == "__main__":
    main()
