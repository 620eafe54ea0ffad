"""Two questions of airline_tweets: the reading that one pass saves, and weighted cross-tables.

python -m benchmarks.questions DATA reading [--runs N]
python -m benchmarks.questions DATA intervals [--runs N]
"""

import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.datasets import data_parser, load
from semisup_core import Project

QUESTIONS = ("label", "reason")
N_READ, BATCH, N_CHECKS = 200, 25, 200


def projects(pool: pd.DataFrame, folder: Path) -> Iterator[Project]:
    """Each has checks of its own, and all share one space."""
    for number in count():
        project = Project.create(folder / str(number))
        project._workspace.results.cache.folder = folder / "cache"
        project.add(pool[["text", "weight"]], text_column="text")
        yield project


def read(project: Project, ids: list[int], pool: pd.DataFrame, names: tuple[str, ...]) -> None:
    for name in names:
        project.question(name).label_many(pool[name].loc[ids])


def reading(
    pool: pd.DataFrame, test: pd.DataFrame, made: Iterator[Project], seed: int
) -> dict[str, float]:
    """Both ways start from the same random texts, and each question gets as many labels."""
    start, found, seen = pool.sample(BATCH, random_state=seed).index.tolist(), {}, set()
    for way, names in [("together", QUESTIONS), *(("apart", (name,)) for name in QUESTIONS)]:
        read(project := next(made), start, pool, names)
        for _ in range(N_READ // BATCH - 1):
            read(project, project.question(names[0]).suggest(BATCH), pool, names)
        for name in names:
            predicted = project.question(name).train().predict(test["text"])
            found[f"{name}, {way}"] = 100 * np.mean(predicted == test[name])
        seen |= {*project.question(names[0]).labels()} if way == "apart" else set()
    return found | {"texts, together": N_READ, "texts, apart": len(seen)}


def first_models(pool: pd.DataFrame, folder: Path) -> dict[str, float]:
    project, seconds = next(projects(pool, folder)), {}
    for name in QUESTIONS:
        read(project, pool.index[:N_READ].tolist(), pool, (name,))
        start = time.process_time()
        _ = project.question(name)._workspace.fit("auto").scores
        seconds[f"CPU seconds to the first model of {name}"] = time.process_time() - start
    return seconds


def intervals(pool: pd.DataFrame, made: Iterator[Project], seed: int) -> dict[str, float]:
    project, found = next(made), {}
    read(project, pool.sample(N_READ // 2, random_state=seed).index.tolist(), pool, QUESTIONS)
    read(project, project.suggest(N_READ // 2), pool, QUESTIONS)
    read(project, project.suggest_checks(N_CHECKS), pool, QUESTIONS)
    for own, by in (("label", None), QUESTIONS, QUESTIONS[::-1]):
        shares = project.question(own).shares(by, weight="weight")
        groups = pool[by] if by else pd.Series("", pool.index)
        true = pd.crosstab(groups, pool[own], pool["weight"], aggfunc="sum", normalize="index")
        truth = [true.loc[getattr(row, "group", ""), row.label] for row in shares.itertuples()]
        holds = (shares["low"] - 1e-6 <= truth) & (truth <= shares["high"] + 1e-6)
        found[f"{own} by {by}: holds"] = 100 * holds.mean()
        found[f"{own} by {by}: width"] = 100 * (shares["high"] - shares["low"]).mean()
        found[f"{own} by {by}: error"] = 100 * (shares["share"] - truth).abs().mean()
    return found


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("part", choices=["reading", "intervals"])
    parser.add_argument("--runs", type=int, default=30)
    arguments = parser.parse_args()
    pool, test = (
        load(arguments.data, "airline_tweets", part).replace({"reason": {"": "no complaint"}})
        for part in ("pool", "test")
    )
    pool = pool.drop_duplicates("text").head(4_000).set_axis(range(1, 4_001))
    noise = np.random.default_rng(0).lognormal(0, 0.4, len(pool))
    pool["weight"] = noise * pool["label"].map({"negative": 1, "neutral": 1.5, "positive": 3})
    with TemporaryDirectory() as folder:
        print(first_models(pool, Path(folder, "first")))
        made = projects(pool, Path(folder))
        runs = [
            reading(pool, test, made, seed)
            if arguments.part == "reading"
            else intervals(pool, made, seed)
            for seed in range(arguments.runs)
        ]
    print(pd.DataFrame(runs).mean().round(1).to_string())


if __name__ == "__main__":
    main()
