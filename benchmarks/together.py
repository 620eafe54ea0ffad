"""Whether each stated confidence holds where features meet, in whole projects.

python -m benchmarks.together DATA [--runs N] [--only CASE ...]

Each run makes a project of its own random rows, gives it the labels that it asks for, and answers
its checks. Accuracy and the shares are then compared with those of its own rows. Precision, and
accuracy once more, are compared with those on fresh rows, which the project never had. Accuracy
leaves out every text that was read.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.datasets import data_parser, load
from semisup_core import Project, SemisupError
from semisup_core.assessment.reliability import deployed
from semisup_core.assessment.statistics.estimate import checks_needed
from semisup_core.models.cross_fitting import cross_fitted
from semisup_core.models.risk_control import Evidence

ROWS, FRESH, LABELS, CHECKS = 1_000, 4_000, 80, 150
MOST_CHECKS = 400
LATE = "service"

Cell = tuple[str, float]


@dataclass
class Run:
    project: Project
    rows: pd.DataFrame
    """The project's rows by document id, with their true `label`."""
    fresh: pd.DataFrame
    rng: np.random.Generator
    precision: float = 0.85

    def add(self, rows: pd.DataFrame) -> None:
        self.rows = pd.concat([self.rows, rows.set_axis(self.project.add(rows["text"]))])

    def answer(self, ids: list[int], annotator: str | None = None) -> None:
        Project.open(self.project.path, annotator).label_many(self.rows["label"].loc[ids])

    def teach(self) -> None:
        for _ in range(2):
            self.answer(self.project.suggest(LABELS // 2))

    def check(self, n: int = CHECKS) -> None:
        self.answer(self.project.suggest_checks(n))


def alone(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    run.add(pool[:ROWS])
    run.teach()
    run.check()
    yield from figures(run)


def late_class(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    """Several classes. The commonest but one is made after the checks, and 100 more follow."""
    run.project.allow_several_classes()
    run.precision = 0.5
    run.add(pool[:ROWS])
    whole = run.rows
    run.rows = whole.assign(label=[[c for c in each if c != LATE] for each in whole["label"]])
    run.teach()
    run.check()
    run.rows = whole
    run.answer([id_ for id_ in run.project.suggest(200) if LATE in whole["label"][id_]][:2])
    yield "Precision", keeps_precision(run)
    run.check(100)
    yield from figures(run)


def copies(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    """A third of the rows are copies of 40 texts, and so are a third of the fresh ones."""
    weights = 1 / np.arange(1, 41)

    def with_copies(rows: pd.DataFrame) -> pd.DataFrame:
        counts = (len(rows) / 2 * weights / weights.sum()).round().astype(int)
        return pd.concat([rows, pool.iloc[np.arange(40).repeat(counts)]])

    run.add(with_copies(pool[:ROWS]))
    run.fresh = with_copies(run.fresh)
    run.teach()
    run.check()
    yield from figures(run)


def team(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    """Two members answer every check. One errs in a fifth, and the owner settles each dispute."""
    run.add(pool[:ROWS])
    run.teach()
    run.answer(ids := run.project.suggest_checks(CHECKS), "first")
    truth = run.rows["label"].loc[ids]
    given = truth.where(run.rng.random(len(ids)) < 0.8, run.rng.permutation(truth))
    Project.open(run.project.path, "second").label_many(given)
    run.answer(truth.index[given != truth].tolist())
    yield from figures(run)


def bulk_labels(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    """A quarter of the rows get one class in bulk, which is wrong for many of them."""
    run.add(pool[:ROWS])
    run.teach()
    name = run.rows["label"].iloc[0]
    odds = np.where(run.rows["label"] == name, 8, 1)
    lasso = run.rng.choice(run.rows.index, ROWS // 4, replace=False, p=odds / odds.sum())
    run.project.label_in_bulk(lasso.tolist(), name)
    run.check()
    yield from figures(run)


def second_file(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    """The second file has most of one class, and comes after a third of the checks."""
    rows = pool[:ROWS]
    is_late = (rows["label"] == rows["label"].iloc[0]) ^ (np.arange(ROWS) % 5 == 0)
    run.add(rows[~is_late])
    run.teach()
    run.check(CHECKS // 3)
    run.add(rows[is_late])
    run.check(CHECKS - CHECKS // 3)
    yield from figures(run)


def every_answer(run: Run, pool: pd.DataFrame) -> Iterator[Cell]:
    """The user stops at the first check that gives a guarantee, or an interval of ±5 points."""
    run.add(pool[:ROWS])
    run.teach()
    run.check(MOST_CHECKS)
    fit = run.project._workspace.fit("auto")
    holdout, model = deployed(fit).holdout, run.project.train()
    scores = cross_fitted(fit, holdout.source)
    right, sure = scores.answers == holdout.truth, model.predict_proba(run.fresh["text"]).max(1)
    truly = model.predict(run.fresh["text"]) == run.fresh["label"].to_numpy()
    looks = range(1, len(right) + 1)
    for n in looks:
        estimate = holdout.take(np.arange(len(right)) < n).judge(scores.answers[:n]).estimate
        if not checks_needed(estimate):
            break
    yield "Accuracy", estimate.low <= own_accuracy(run) <= estimate.high
    yield "On fresh rows", estimate.low <= truly.mean() <= estimate.high
    # The hardest case is a precision that even the surest answers just miss.
    wanted = min(truly[sure > np.quantile(sure, 0.5)].mean() + 0.005, 0.97)
    cuts = (Evidence.of(scores.confidences[:n], right[:n], "").cut(wanted) for n in looks)
    cut = next((cut for cut in cuts if cut.confidence is not None), None)
    yield "Precision", cut is None or truly[cut.passes(sure)].mean() >= wanted


def figures(run: Run) -> Iterator[Cell]:
    project, estimate = run.project, run.project.estimate()
    new = run.fresh[~run.fresh["text"].isin(run.rows["text"][~untaught_rows(run)[1]])]
    fresh = micro_f1(project.train().predict(new["text"]), new["label"])
    yield "Accuracy", estimate.low <= own_accuracy(run) <= estimate.high
    yield "On fresh rows", estimate.low <= fresh <= estimate.high
    for share in project.shares().itertuples():
        true = np.mean([share.label in as_set(label) for label in run.rows["label"]])
        yield "Class shares", share.low - 1e-9 <= true <= share.high + 1e-9
    yield "Precision", keeps_precision(run)


def untaught_rows(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Each document's row, and whether the model was taught no label that was read for it."""
    fit = run.project._workspace.fit("auto")
    rows = fit.state.corpus.rows[fit.state.corpus.positions_of(run.rows.index.to_numpy())]
    return rows, ~np.isin(rows, fit.training.labeled[~fit.training.bulk])


def own_accuracy(run: Run) -> float:
    fit, (rows, untaught) = run.project._workspace.fit("auto"), untaught_rows(run)
    given = [[*map(fit.state.classes.name, fit.scores.given_to(row))] for row in rows[untaught]]
    return micro_f1(given, run.rows["label"][untaught])


def micro_f1(given: Iterable, truth: Iterable) -> float:
    """With one class for each text, it is the accuracy."""
    pairs = [(as_set(a), as_set(b)) for a, b in zip(given, truth, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def keeps_precision(run: Run) -> bool:
    try:
        predicted = run.project.train(precision=run.precision).predict(run.fresh["text"])
    except SemisupError:
        return True
    pairs = zip(predicted, run.fresh["label"], strict=True)
    right = [as_set(given) == as_set(true) for given, true in pairs if given is not None]
    return sum(right) >= run.precision * len(right)


def as_set(label: str | list[str]) -> set[str]:
    return {label} if isinstance(label, str) else set(label)


CASES: dict[str, Callable[[Run, pd.DataFrame], Iterator[Cell]]] = {
    case.__name__: case
    for case in (alone, team, bulk_labels, every_answer, copies, second_file, late_class)
}


def pool_of(data: Path, name: str) -> pd.DataFrame:
    pool = load(data, name, "pool").drop_duplicates("text")
    if "labels" in pool:
        pool["label"] = [[*filter(None, cell.split("|"))] for cell in pool["labels"]]
    return pool


def measure(pools: list[pd.DataFrame], seed: int, names: list[str]) -> Iterator[tuple]:
    """One run of each case. Those with the same rows share a space."""
    with TemporaryDirectory() as folder:
        cache = None
        for name in names:
            pool = pools[name == "late_class"].sample(frac=1, random_state=seed)
            project = Project.create(Path(folder, name))
            cache = project._workspace.results.cache = cache or project._workspace.results.cache
            run = Run(project, pool[:0], pool[ROWS : ROWS + FRESH], np.random.default_rng(seed))
            yield from ((name, figure, float(held)) for figure, held in CASES[name](run, pool))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES, metavar="CASE")
    options = parser.parse_args()
    pools, cells = [pool_of(options.data, name) for name in ("airline_tweets", "restaurants")], []
    for seed in range(options.runs):
        cells += measure(pools, seed, options.only)
        if (seed + 1) % 10 == 0 or seed + 1 == options.runs:
            table = pd.DataFrame(cells, columns=["case", "figure", "held"])
            held = 100 * table.pivot_table("held", "case", "figure", sort=False)
            print(f"After {seed + 1} runs\n{held.round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main()
