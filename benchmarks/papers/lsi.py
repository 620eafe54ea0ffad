"""The experiments of Zelikovitz and Hirsh, "Using LSI for Text Classification in the Presence of
Background Text" (CIKM 2001).

The data differs from the paper's. `newsgroups` keeps the subject line, and its labels are drawn
from the pool that is also the background. `webkb` is stemmed, and has three draws for each
university held out. `physics` has titles of December 2025 and abstracts of the two months before.
`news_titles` stands in for NetVet, which we couldn't find, with other articles' descriptions as its
background.

Our EM reports its last round, where the paper's Table 1 has the best of seven. "Folded in" takes
the SVD of the background alone. LSI is also run with every word kept, because hardly a word repeats
in a handful of titles.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import sparse
from scipy.special import entr
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline

from benchmarks.datasets import background_of, draw_labels, load
from benchmarks.papers.output import STYLES, markdown, panels, parse, save
from semisup_core import LSI, EMNaiveBayes, LogEntropy, NoisyOrNeighbors
from semisup_core.arrays import Ints, Sparse
from semisup_core.space.lsi import factors_for
from semisup_core.space.text.terms import common_columns, fit_terms

DRAWS = 10
WEBKB_WORDS = 300
WEBKB_BACKGROUND = 2500

Scores: TypeAlias = dict[str, float]
Trials: TypeAlias = Iterator[tuple[int, Scores]]


@dataclass(frozen=True)
class Rows:
    counts: Any
    """Or, once folded into a space, vectors."""
    classes: Ints

    def __getitem__(self, rows: Any) -> "Rows":
        return Rows(self.counts[rows], self.classes[rows])


def counted(
    table: pd.DataFrame, background: list[str], *, stop: bool = True
) -> tuple[Rows, Sparse]:
    """Counts of stems. Each method then keeps only those that its own training rows repeat."""
    texts = [*table["text"], *background]
    terms, counts = fit_terms(texts, drop_stop_words=stop, min_texts=2)
    # Words only: tables of numbers and encoded files would take up factors of their own.
    counts = counts[:, np.flatnonzero([len(stem) > 1 and stem.isalpha() for stem in terms.stems])]
    classes = np.unique(table["label"], return_inverse=True)[1]
    return Rows(counts[: len(table)], classes), counts[len(table) :]


def pool_and_test(data: Path, name: str) -> tuple[Rows, Rows, Sparse]:
    pool, test = load(data, name, "pool"), load(data, name, "test")
    rows, background = counted(pd.concat([pool, test]), background_of(data, name))
    return rows[: len(pool)], rows[len(pool) :], background


class Semantics:
    """An LSI space of some rows, into which others are folded."""

    def __init__(
        self, *parts: Sparse, norm: str | None = "l2", at_least: int = 1, min_texts: int = 2
    ) -> None:
        counts = sparse.vstack(parts, format="csr")
        self.columns = common_columns(counts, min_texts)
        if len(self.columns) == 0:
            self.columns = np.arange(1)  # Nothing repeats, so LSI can only guess.
        counts = counts[:, self.columns]
        n_factors = max(at_least, factors_for(counts.shape))
        self.steps = make_pipeline(LogEntropy(norm=norm), LSI(n_factors)).fit(counts)

    def fold_in(self, rows: Rows) -> Rows:
        return Rows(self.steps.transform(rows.counts[:, self.columns]), rows.classes)

    def accuracy(self, labeled: Rows, test: Rows) -> float:
        return vote(self.fold_in(labeled), self.fold_in(test))


def vote(labeled: Rows, test: Rows) -> float:
    model = NoisyOrNeighbors().fit(labeled.counts, labeled.classes)
    return 100 * model.score(test.counts, test.classes)


def lsi(labeled: Rows, test: Rows, min_texts: int = 2) -> float:
    space = Semantics(labeled.counts, at_least=labeled.classes.max() + 1, min_texts=min_texts)
    return space.accuracy(labeled, test)


def em(labeled: Rows, unlabeled: Sparse, test: Rows, **settings: Any) -> float:
    counts = sparse.vstack([labeled.counts, unlabeled], format="csr")
    columns = common_columns(counts, min_texts=2)
    classes = np.concatenate([labeled.classes, np.full(unlabeled.shape[0], -1)])
    model = EMNaiveBayes(**settings).fit(counts[:, columns], classes)
    return 100 * model.score(test.counts[:, columns], test.classes)


def draws(pool: Rows, sizes: tuple[int, ...], n: int = DRAWS) -> Iterator[tuple[int, Ints]]:
    for per_class in sizes:
        for seed in range(n):
            yield per_class, draw_labels(pool.classes, per_class, seed)


def newsgroups(data: Path) -> Trials:
    """Labels are drawn from the background's own 10,000 rows, so one SVD serves every draw."""
    pool, test, _ = pool_and_test(data, "newsgroups")
    spaces = {
        "LSI-bg": Semantics(pool.counts),
        "LSI-bg, rows not scaled": Semantics(pool.counts, norm=None),
    }
    vectors = {name: (space.fold_in(pool), space.fold_in(test)) for name, space in spaces.items()}
    for size, rows in draws(pool, (1, 2, 3, 5, 10, 20)):
        others = np.setdiff1d(np.arange(len(pool.classes)), rows)
        scores = {name: vote(known[rows], asked) for name, (known, asked) in vectors.items()}
        with_em = em(pool[rows], pool.counts[others], test)
        yield size, {"LSI": lsi(pool[rows], test), **scores, "EM": with_em}


def webkb(data: Path) -> Trials:
    """Each of four universities is held out in turn, with three draws of labels from the rest."""
    table = pd.concat([load(data, "webkb", part) for part in ("pool", "test")])
    pages, _ = counted(table, [], stop=False)
    for university in ("cornell", "texas", "washington", "wisconsin"):
        held_out = (table["university"] == university).to_numpy()
        chosen = Rows(pages.counts[:, most_informative(pages[~held_out])], pages.classes)
        rest, test = chosen[~held_out], chosen[held_out]
        background, pool = rest.counts[:WEBKB_BACKGROUND], rest[WEBKB_BACKGROUND:]
        for size, rows in draws(pool, (1, 2, 5, 10, 20, 50), n=3):
            scores = three_methods(pool[rows], background, test)
            scores["EM-λ"] = em(pool[rows], background, test, unlabeled_weight="auto")
            scores["Naive Bayes"] = em(pool[rows], background, test, unlabeled_weight=0)
            yield size, scores


def most_informative(pages: Rows) -> Ints:
    """The words with the most information gain. As in the paper, this uses every label."""
    memberships = np.eye(pages.classes.max() + 1)[pages.classes]
    present = (pages.counts > 0).T @ memberships
    remaining_entropy = sum(
        entr(part).sum(axis=1) - entr(part.sum(axis=1))
        for part in (present, memberships.sum(axis=0) - present)
    )
    return np.argsort(remaining_entropy, kind="stable")[:WEBKB_WORDS]


def three_methods(labeled: Rows, background: Sparse, test: Rows) -> Scores:
    return {
        "LSI": lsi(labeled, test),
        "LSI-bg": Semantics(labeled.counts, background).accuracy(labeled, test),
        "EM": em(labeled, background, test),
    }


def physics_folds(data: Path) -> Trials:
    """Table 1's protocol: five folds, training on 20 to 100% of the other four."""
    table = pd.concat([load(data, "physics", part) for part in ("pool", "test")])
    titles, background = counted(table, background_of(data, "physics"))
    for training, test in StratifiedKFold(5).split(titles.classes, titles.classes):
        for percent in (20, 40, 60, 80, 100):
            labeled = titles[training[: len(training) * percent // 100]]
            yield percent, three_methods(labeled, background, titles[test])


def titles(name: str, data: Path) -> Trials:
    """Titles with longer texts as background, and folding the titles in against a full SVD."""
    pool, test, background = pool_and_test(data, name)
    background_alone = Semantics(background)
    for size, rows in draws(pool, (1, 5, 20, 100)):
        scores = three_methods(pool[rows], background, test)
        scores["LSI, unrepeated words kept"] = lsi(pool[rows], test, min_texts=1)
        scores["LSI-bg, folded in"] = background_alone.accuracy(pool[rows], test)
        yield size, scores


PER_CLASS = "Labels per class"
EXPERIMENTS: dict[str, tuple[Callable[[Path], Trials], str]] = {
    "newsgroups": (newsgroups, PER_CLASS),
    "webkb": (webkb, PER_CLASS),
    "physics-folds": (physics_folds, "% of the training titles"),
    "physics": (partial(titles, "physics"), PER_CLASS),
    "news_titles": (partial(titles, "news_titles"), PER_CLASS),
}
# Its Tables 4 and 1.
PUBLISHED = {
    "newsgroups": {
        "LSI-bg": (40.29, 47.39, 51.55, 54.75, 59.86, 62.78),
        "EM": (35.34, 43.08, 49.23, 55.4, 62.96, 68.21),
    },
    "physics-folds": {
        "LSI-bg": (92.8, 93.5, 93.3, 92.7, 92.9),
        "EM": (95.49, 95.49, 95.8, 96.0, 96.3),
    },
}


def run(data: Path, name: str) -> pd.DataFrame:
    """Mean accuracies, with a row for each method and a column for each size."""
    experiment, axis = EXPERIMENTS[name]
    trials = pd.DataFrame([{axis: size, **scores} for size, scores in experiment(data)])
    table = trials.groupby(axis).mean().T
    for method, figures in PUBLISHED.get(name, {}).items():
        table.loc[f"{method}, published"] = figures
    return table


def draw(panel: Axes, name: str, table: pd.DataFrame, styles: dict[str, dict[str, Any]]) -> None:
    for row, figures in table.iterrows():
        method, _, variant = str(row).partition(", ")
        style = styles.setdefault(method, STYLES[len(styles)])
        line = {"": "-", "published": ":", "folded in": "--"}.get(variant, "-.")
        panel.plot(table.columns, figures, linestyle=line, label=row, **style)
    if table.columns.name == PER_CLASS:
        panel.set_xscale("log")
        panel.minorticks_off()
    panel.set_xticks(table.columns, map(str, table.columns))
    panel.set(title=name, xlabel=table.columns.name, ylabel="Accuracy, %")


def main() -> None:
    arguments = parse(__doc__, EXPERIMENTS)
    figure, axes = panels(len(arguments.only))
    tables, styles = [], {}
    for name, panel in zip(arguments.only, axes, strict=True):
        table = run(arguments.data, name)
        tables.append(markdown(name, table))
        print(tables[-1], flush=True)
        draw(panel, name, table, styles)
    save(arguments.out, "lsi-paper", tables, figure)


if __name__ == "__main__":
    main()
