"""The reading that finding saves, beside ASReview, and how often its stopping rule is right.

python -m benchmarks.finding DATA reviews [--encoder minilm] [--asreview PYTHON] [--words]
python -m benchmarks.finding DATA others [--asreview PYTHON]
python -m benchmarks.finding DATA stopping [--runs N]
python -m benchmarks.finding DATA orders [--runs N]

PYTHON is the interpreter of an environment that has ASReview.
"""

import subprocess
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.datasets import data_parser, load
from semisup_core.assessment.statistics.stopping import LEVEL, fewest_missed, p_value
from semisup_core.inputs import table_of
from semisup_core.project.simulating.simulation import Replay, replay_review
from semisup_core.runtime.workspace import Workspace

REVIEWS = {
    "ace_inhibitors": "ACE inhibitors randomized trial",
    "nudging": "nudging healthcare professionals reminders defaults feedback",
    "virus": "viral metagenomics sequencing in livestock",
    "wilson": "Wilson disease treatment with penicillamine, trientine or zinc",
    "proton_pump": "proton pump inhibitors randomized trial",
    "antipsychotics": "atypical antipsychotics randomized trial",
    "beta_blockers": "beta blockers randomized trial",
    "triptans": "triptans migraine randomized trial",
}
"""With a few words on each review's subject, written once and not tuned."""
OTHERS = ("newsgroups", "ag_news", "stackoverflow", "banking77", "webkb", "airline_tweets")
SEEDS = (0, 1, 2)
ORDERS = ((2_000, 100, 100), (2_000, 99, 99), (5_000, 300, 300), (2_000, 99, 6), (2_000, 99, 20))


def review_named(data: Path, name: str) -> pd.DataFrame:
    if name in REVIEWS:
        return load(data, name, "all")
    pool = load(data, name, "pool").drop_duplicates("text")
    return pd.DataFrame({"title": "", "abstract": pool["text"], "label": pool["label"]})


def made_review(whole: pd.DataFrame, size: int, n_relevant: int, seed: int) -> pd.DataFrame:
    """A sample in which few rows are included: of the review's own, or of one random class."""
    rng = np.random.default_rng(seed)
    if "included" not in whole:
        chosen = rng.choice(sorted(set(whole["label"])))
        whole = whole.assign(included=(whole["label"] == chosen).astype(int))
    relevant, others = (whole[whole["included"] == each] for each in (1, 0))
    relevant = relevant.sample(min(n_relevant, len(relevant)), random_state=rng)
    others = others.sample(size - len(relevant), random_state=rng)
    return pd.concat([relevant, others]).sample(frac=1, random_state=rng)


def replays(
    review: pd.DataFrame,
    seeds: tuple[int, ...],
    encoder: str | None = None,
    words: str | None = None,
) -> Iterator[Replay]:
    """The texts go in as plain texts, so that no duplicate is spared that the rival must read."""
    texts = (review["title"] + "\n" + review["abstract"]).str.strip()
    pool, cache = table_of("review", texts, review["included"]), None
    with TemporaryDirectory() as folder:
        for seed in seeds:
            workspace = Workspace.create(Path(folder, str(seed)), encoder=encoder)
            cache = workspace.results.cache = cache or workspace.results.cache
            yield replay_review(workspace, pool, "1", seed, words)


def asreview(python: str, review: pd.DataFrame) -> float:
    with TemporaryDirectory() as folder:
        review.to_csv(path := Path(folder, "review.csv"), index=False)
        script = Path(__file__).parent / "accuracy" / "finding_asreview.py"
        printed = subprocess.check_output([python, script, path, *map(str, SEEDS)], text=True)
    return float(np.mean([*map(float, printed.split())]))


def figures(runs: list[Replay]) -> dict[str, float]:
    return {
        "work saved": np.mean([run.work_saved for run in runs]),
        "target reached": np.mean([run.recall_at_stop >= 0.95 for run in runs]),
        "lowest recall": min(run.recall_at_stop for run in runs),
        "unread at stop": np.mean([1 - run.reads_to_stop / run.n_records for run in runs]),
    }


def stopping(data: Path, n_runs: int) -> dict[str, dict[str, float]]:
    """Every run has a sample of its own. Half are of real reviews."""
    wholes = {name: review_named(data, name) for name in (*REVIEWS, *OTHERS)}
    runs: dict[str, list[Replay]] = {"real": [], "made": []}
    for seed in range(n_runs):
        rng = np.random.default_rng(seed)
        kind, names = [("real", [*REVIEWS]), ("made", OTHERS)][seed % 2]
        whole = wholes[names[seed // 2 % len(names)]]
        review = made_review(whole, int(rng.integers(400, 800)), int(rng.integers(10, 70)), seed)
        runs[kind] += replays(review, (seed,))
    runs["all"] = runs["real"] + runs["made"]
    return {kind: figures(each) for kind, each in runs.items()}


def orders(n_runs: int) -> dict[str, dict[str, float]]:
    """How often the test stops short, looked at after every read, where the ranking is of no use.

    The relevant records that are not `hidden` come first, and the hidden ones at random.
    """
    rng, rows = np.random.default_rng(0), {}
    for n_records, n_relevant, hidden in ORDERS:
        short = []
        for _ in range(n_runs):
            places = np.r_[
                np.zeros(n_relevant - hidden), rng.random(n_records - n_relevant + hidden)
            ]
            order = np.argsort(places) < n_relevant
            # Between two finds, the look just before the second is the likeliest to pass.
            looks = enumerate(np.flatnonzero(order)[: ceil(0.95 * n_relevant)].tolist())
            chances = (p_value(order[:n], n_records - n, fewest_missed(r, 0.95)) for r, n in looks)
            short.append(any(chance < LEVEL for chance in chances))
        rows[f"{n_relevant} of {n_records}, {hidden} hidden"] = {"stops short": np.mean(short)}
    return rows


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("part", choices=["reviews", "others", "stopping", "orders"])
    parser.add_argument("--asreview", metavar="PYTHON")
    parser.add_argument("--encoder")
    parser.add_argument("--words", action="store_true", help="start from words, with no example")
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    rows = stopping(arguments.data, arguments.runs) if arguments.part == "stopping" else {}
    rows = orders(arguments.runs) if arguments.part == "orders" else rows
    for name in {"reviews": REVIEWS, "others": OTHERS}.get(arguments.part, ()):
        review = review_named(arguments.data, name)
        if name in OTHERS:
            review = made_review(review, 1500, 45, 0)
        words = REVIEWS.get(name) if arguments.words else None
        rows[name] = figures(
            [*replays(review, SEEDS[: 1 if words else None], arguments.encoder, words)]
        )
        if arguments.asreview:
            rows[name]["ASReview"] = asreview(arguments.asreview, review)
    table = pd.DataFrame(rows)
    if arguments.part in ("reviews", "others"):
        table["mean"] = table.mean(axis=1)
    print((100 * table).round(1).to_string())


if __name__ == "__main__":
    main()
