"""How often the intervals of shares by group hold the truth, and how wide they are.

python -m benchmarks.group_shares DATA [--runs N]

Each run draws its own labels and checks from airline_tweets, and fits its own model. The rival
is Wilson's interval from a group's own checks. Three made-up columns try the method where it could
fail: "shuffled" has no true differences, "rating" is the true class in half of the rows, and "echo"
in nearly all.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.datasets import data_parser, load
from benchmarks.intervals import answer
from semisup_core.assessment.groups import groups_by
from semisup_core.assessment.shares.by_group import group_shares
from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.labeling.suggest import suggested_rows
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace

COLUMNS = ("airline", "date", "shuffled", "rating", "echo")
CHECKS = (30, 100, 300)
RANDOM_LABELS, SUGGESTED_LABELS = 100, 100


def one_run(pool: pd.DataFrame, seed: int, spaces: dict) -> list[dict]:
    """Return a record for each number of checks, column, group and class."""
    rng = np.random.default_rng(seed)
    names, truth = np.unique(pool["label"], return_inverse=True)
    rating = np.where(rng.random(len(pool)) < 0.5, truth, rng.integers(len(names), size=len(pool)))
    echo = np.where(rng.random(len(pool)) < 0.95, truth, rating)
    shuffled = rng.permutation(pool["airline"].to_numpy())
    frame = pool.assign(shuffled=shuffled, rating=rating, echo=echo)
    upload = Upload("pool.csv", frame.drop(columns="label").to_csv(index=False).encode())
    records = []
    with TemporaryDirectory() as folder:
        commands = Commands(workspace := Workspace.create(Path(folder)))
        commands.add(read_table(upload, ReadOptions(("text",), "", "")), "unlabeled")
        for name in names:
            commands.add_class(name)
        corpus = workspace.state().corpus
        space = spaces[corpus.key] = spaces.get(corpus.key) or workspace.space(corpus)
        answer(workspace, rng.choice(len(pool), RANDOM_LABELS, replace=False), truth)
        rows = suggested_rows(workspace, SUGGESTED_LABELS, workspace.state(), space)
        answer(workspace, corpus.positions_of_rows(rows), truth)
        for n_checks, more in zip(CHECKS, np.diff([0, *CHECKS]).tolist(), strict=True):
            answer(workspace, corpus.positions_of(np.array(commands.draw_checks(more))), truth)
            fit = workspace.fit("auto", space=space)
            checks = fit.state.checks.answered
            for column in COLUMNS:
                groups = groups_by(workspace, corpus, column)
                for entry in group_shares(fit, groups).entries:
                    inside = groups.codes == groups.names.index(entry.group)
                    has, own = truth == entry.class_id, checks[inside[checks]]
                    true, seen = has[inside].mean(), has[own].sum() / max(len(own), 1)
                    low, high = wilson(seen, len(own))
                    lead = true - has[~inside].mean()
                    records.append(
                        {
                            "column": column,
                            "checks": n_checks,
                            "cell": (entry.group, entry.name),
                            "held": entry.low <= true <= entry.high,
                            "width": entry.high - entry.low,
                            "checks alone": high - low,
                            "marked": bool(entry.differs),
                            "wrong way": bool(entry.differs) and lead * entry.lead < 0,
                        }
                    )
    return records


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    pool, spaces = load(arguments.data, "airline_tweets", "pool"), {}
    runs = pd.DataFrame(
        one for seed in range(arguments.runs) for one in one_run(pool, seed, spaces)
    )
    cells = runs.groupby(["column", "checks", "cell"]).mean()
    settings = ["column", "checks"]
    summary = cells.groupby(settings).mean()
    summary["worst share"] = cells["held"].groupby(settings).min()
    summary["widest ratio"] = (cells["width"] / cells["checks alone"]).groupby(settings).max()
    print((100 * summary).round(1).to_string())


if __name__ == "__main__":
    main()
