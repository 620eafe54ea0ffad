"""How often the 95% intervals hold the true value, and how wide they are beside Wilson's.

python -m benchmarks.intervals DATA              one model a set, and fresh checks each run
python -m benchmarks.intervals DATA --sessions   whole labeling sessions through a project
python -m benchmarks.intervals DATA --several    F1 where a text has several classes
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks import multi_label
from benchmarks.datasets import data_parser, draw_labels, load
from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.shares.overall import class_shares
from semisup_core.assessment.statistics import f1
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.assessment.statistics.f1 import Confusion
from semisup_core.assessment.statistics.intervals import paired_difference, wilson
from semisup_core.assessment.statistics.shares import Guesses, corrected_shares
from semisup_core.assessment.trials import estimate_on
from semisup_core.inputs import table_of
from semisup_core.labeling.suggest import suggested_rows
from semisup_core.methods.table import METHODS
from semisup_core.models.fit import Fit
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.views import Texts
from semisup_core.store.derived.checks import CHECK_EVERY

SETS = ("ag_news", "trec", "stackoverflow", "stackoverflow, skewed", "banking77")
CHECKS = (30, 100, 300)
LABELS_PER_CLASS = 5
RARE = 0.02
SESSION_SET = "trec"
SESSION_ROWS = 3_000
SESSION_TURNS = (10, 30, 60, 100, 200, 300)
"""The number of checks at each refit."""


@dataclass
class Tally:
    """Every run's outcomes, for one data set and one number of checks."""

    true_shares: Floats
    runs: defaultdict[str, list] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, truth, low, high) -> None:
        self.runs[name].append((low - 1e-12 <= truth) & (truth <= high + 1e-12))

    def add_shares(self, shares: Floats, lows: Floats, highs: Floats, checked: Ints) -> None:
        self.add("shares", self.true_shares, lows, highs)
        seen = np.bincount(checked, minlength=len(shares)) / len(checked)
        wilson_lows, wilson_highs = wilson(seen, len(checked))
        self.runs["width"].append(highs - lows)
        self.runs["wilson"].append(wilson_highs - wilson_lows)
        self.runs["error"].append(np.abs(shares - self.true_shares).sum() / 2)

    def summary(self) -> dict[str, str]:
        mean = {name: np.mean(runs, axis=0) for name, runs in self.runs.items()}
        rare = self.true_shares < RARE
        rates = {
            "accuracy": mean["accuracy"],
            "shares": mean["shares"].mean(),
            "rare classes": mean["shares"][rare].mean() if rare.any() else None,
            "worst class": mean["shares"].min(),
            "difference": mean.get("difference"),
            "macro-F1": mean.get("macro-F1"),
            "rows misplaced": mean["error"],
            "by counting": mean["counting"],
        }
        return {
            **{name: "" if rate is None else f"{rate:.1%}" for name, rate in rates.items()},
            "width / Wilson's": f"{mean['width'].mean() / mean['wilson'].mean():.2f}",
            "widest class": f"{(mean['width'] / mean['wilson']).max():.2f}",
        }


def read_pool(data: Path, name: str) -> tuple[list[str], Ints]:
    """Distinct texts and their class numbers. The skewed set has classes from 26% to 0.2%."""
    pool = load(data, name.removesuffix(", skewed"), "pool").drop_duplicates("text")
    pool = pool.sample(frac=1, random_state=0)
    classes = np.unique(pool["label"], return_inverse=True)[1]
    if name.endswith("skewed"):
        kept = pool.groupby("label").cumcount() < LABELS_PER_CLASS + 500 * 0.75 ** classes.clip(
            0, 17
        )
        pool, classes = pool[kept], classes[kept]
    return pool["text"].tolist(), classes


def start_project(folder: str, texts: list[str], classes: Ints) -> tuple[Workspace, Ints]:
    """A project with a few labels of each class. Also returns each position's true class."""
    given = draw_labels(classes, LABELS_PER_CLASS, seed=0)
    rest = np.setdiff1d(np.arange(len(texts)), given)
    workspace = Workspace.create(Path(folder))
    # Labels come sorted, so each class's id is its number.
    names = [f"class {number}" for number in classes[given]]
    Commands(workspace).add(table_of("labeled", [texts[row] for row in given], names), "labeled")
    Commands(workspace).add(table_of("unlabeled", [texts[row] for row in rest]), "unlabeled")
    return workspace, classes[np.concatenate([given, rest])]


def redraw_checks(texts: list[str], classes: Ints, n_runs: int) -> dict[int, Tally]:
    with TemporaryDirectory() as folder:
        workspace, truth = start_project(folder, texts, classes)
        corpus = workspace.state().corpus
        pool = np.sort(corpus.check_order)
        fit, baseline = (
            workspace.fit("auto"),
            workspace.fit("baseline").scores.answers[corpus.rows[pool]],
        )
    guesses = Guesses.of(fit.scores)[corpus.rows[pool]]
    auto = guesses.classes
    truth, rng = truth[pool], np.random.default_rng(0)
    n_predicted = np.bincount(auto, minlength=classes.max() + 1)
    right, rival_right = auto == truth, baseline == truth
    true_f1 = Confusion.of(truth, auto).macro_f1().value
    tallies = {n: Tally(np.bincount(truth) / len(pool)) for n in CHECKS}
    for n, tally in tallies.items():
        tally.runs["counting"].append(np.abs(n_predicted / len(pool) - tally.true_shares).sum() / 2)
        for _ in range(n_runs):
            checks = rng.choice(len(pool), n, replace=False)
            estimate = Confusion.of(truth[checks], auto[checks]).headline()
            tally.add("accuracy", right.mean(), estimate.low, estimate.high)
            lead = paired_difference(right[checks], rival_right[checks])
            tally.add("difference", right.mean() - rival_right.mean(), lead.low, lead.high)
            macro = Confusion.of(truth[checks], auto[checks]).macro_f1()
            tally.add("macro-F1", true_f1, macro.low, macro.high)
            known = np.bincount(truth[checks], minlength=len(n_predicted))
            unread = np.delete(np.arange(len(pool)), checks)
            parts = corrected_shares(guesses[unread], guesses[checks], truth[checks], len(known))
            whole = ((known + len(unread) * part) / len(pool) for part in parts)
            tally.add_shares(*whole, truth[checks])
    return tallies


def several_classes(task: multi_label.MultiTask, n_runs: int) -> Iterator[dict[str, object]]:
    """How often each interval holds, and its width over that of the estimates' middle 95%."""
    rng = np.random.default_rng(0)
    labeled, pool = np.split(rng.permutation(len(task.pool)), [min(multi_label.BUDGETS)])
    truth, class_ids = task.classes.astype(np.int8), np.arange(len(task.names))
    predicted = np.zeros((2, *truth.shape), bool)
    for answers, method in zip(predicted, ("auto", "baseline"), strict=True):
        predictor = METHODS[method].fit(task.training(labeled))
        answers[:, task.met(labeled)] = multi_label.scores_of(predictor, task.space.texts).answers

    def figures(rows: Ints) -> list[tuple[float, ...]]:
        auto, rival = (f1.Tally.of(class_ids, truth[rows], each[rows]) for each in predicted)
        return [*map(astuple, (auto.headline(), auto.macro_f1(), auto.lead_over(rival)))]

    true = np.array(figures(pool))[:, :1]
    for n in CHECKS:
        runs = [figures(rng.choice(pool, n)) for _ in range(n_runs)]
        values, lows, highs = np.transpose(runs)
        held = np.mean((lows <= true) & (true <= highs), axis=1)
        spreads = np.ptp(np.quantile(values, [0.025, 0.975], axis=1), axis=0)
        widths = np.mean(highs - lows, axis=1) / spreads
        names = "micro-F1", "macro-F1", "difference"
        yield {
            "set": task.name,
            "checks": n,
            **{name: f"{rate:.1%}" for name, rate in zip(names, held, strict=True)},
            **{f"{name} width": f"{width:.2f}" for name, width in zip(names, widths, strict=True)},
        }


def label_sessions(texts: list[str], classes: Ints, n_runs: int) -> dict[int, Tally]:
    """Four suggested labels to each check. True accuracy is that on the rest of the pool."""
    fresh, fresh_truth = Texts(texts[SESSION_ROWS:]), classes[SESSION_ROWS:]
    texts, classes = texts[:SESSION_ROWS], classes[:SESSION_ROWS]
    tallies = {n: Tally(np.bincount(classes) / len(classes)) for n in CHECKS}
    space = None
    for _ in range(n_runs):
        with TemporaryDirectory() as folder:
            workspace, truth = start_project(folder, texts, classes)
            corpus = workspace.state().corpus
            space = space or workspace.space(corpus)
            for n, step in zip(SESSION_TURNS, np.diff([0, *SESSION_TURNS]).tolist(), strict=True):
                rows = suggested_rows(workspace, step * (CHECK_EVERY - 1), workspace.state(), space)
                answer(workspace, corpus.positions_of_rows(rows), truth)
                waiting = ~workspace.state().labels.present[corpus.check_order[:n]]
                Commands(workspace).draw_checks(int(waiting.sum()))
                answer(workspace, corpus.check_order[:n], truth)
                if n in tallies:
                    fit = workspace.fit("auto", space=space)
                    guesses = fit.score(fresh).answers
                    measure(fit, np.mean(guesses == fresh_truth), tallies[n])
    return tallies


def measure(fit: Fit, true_accuracy: float, tally: Tally) -> None:
    estimate = estimate_on(fit, Basis.CHECKS)
    tally.add("accuracy", true_accuracy, estimate.low, estimate.high)
    found = sorted(class_shares(fit).classes, key=lambda entry: entry.class_id)
    *whole, counted = np.array([(s.share, s.low, s.high, s.predicted) for s in found]).T
    tally.add_shares(*whole, fit.state.labels.classes[fit.state.checks.answered])
    tally.runs["counting"].append(np.abs(counted - tally.true_shares).sum() / 2)


def answer(workspace: Workspace, positions: Ints, truth: Ints) -> None:
    """Give the true class to those of the documents that have no label yet."""
    positions = positions[~workspace.state().labels.present[positions]]
    for class_id in np.unique(truth[positions]).tolist():
        ids = workspace.state().corpus.ids[positions[truth[positions] == class_id]]
        Commands(workspace).label(ids.tolist(), class_id)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sessions", action="store_true")
    parser.add_argument("--several", action="store_true")
    parser.add_argument("--runs", type=int, help="default: 2,000, or 200 sessions")
    arguments = parser.parse_args()
    if arguments.several:
        tasks = (multi_label.MultiTask.load(arguments.data, name) for name in multi_label.SETS)
        rows = [row for task in tasks for row in several_classes(task, arguments.runs or 2_000)]
        print(pd.DataFrame(rows).to_string(index=False))
        return
    simulate, names, n_runs = (
        (label_sessions, [SESSION_SET], 200) if arguments.sessions else (redraw_checks, SETS, 2_000)
    )
    rows = [
        {"set": name, "checks": n, **tally.summary()}
        for name in names
        for n, tally in simulate(*read_pool(arguments.data, name), arguments.runs or n_runs).items()
    ]
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()
