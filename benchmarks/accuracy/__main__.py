"""Accuracy for each label spent: `auto` beside other libraries. See docs/benchmarks/accuracy.md."""

import sys
from functools import partial
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from benchmarks.accuracy import measures
from benchmarks.accuracy.rivals import frozen_encoder, rivals
from benchmarks.accuracy.task import LANGUAGES, SETS, SKEWED, Task
from benchmarks.accuracy.tuning import setfit
from benchmarks.datasets import data_parser

PARTS = {
    "rivals": (rivals, SETS),
    "frozen": (frozen_encoder, SETS),
    "em": (measures.em, SETS),
    "plain": (measures.headline, SETS),
    **{name: (partial(measures.headline, encoder=name), SETS) for name in ("minilm", "best")},
    "extras": (measures.extras, SETS),
    "hints-minilm": (partial(measures.hints, encoder="minilm"), SETS),
    "skewed": (measures.skewed, SKEWED),
    **{
        f"tone-{name}": (partial(measures.skewed, encoder=name), SKEWED[:2])
        for name in ("minilm", "best")
    },
    "setfit": (setfit, ("stackoverflow", "ag_news", "trec", "movie_reviews")),
    "languages": (measures.languages, tuple(LANGUAGES)),
    "tail": (measures.tail, SETS),
    "others": (measures.others, ("physics", "news_titles", "chinese_headlines")),
}


def measure(part: str, data: Path, name: str, cache: Path | None) -> pd.DataFrame:
    scores = pd.DataFrame(PARTS[part][0](Task.load(data, name, cache))).assign(set=name)
    print(f"Measured {part} on {name}", file=sys.stderr)
    return scores


def markdown(scores: pd.DataFrame) -> str:
    """A line for each budget and learner: the mean over the sets, and then each set, in %."""
    table = 100 * scores.pivot_table("value", ["column", "row"], "set", sort=False)
    table.insert(0, "mean", table.mean(axis=1))
    lines = ["| " + " | ".join(["Labels", "", *table]) + " |", "|---" * (table.shape[1] + 2) + "|"]
    for budget, rows in table.groupby("column", sort=False):
        for (_, learner), values in rows.iterrows():
            cells = [budget, learner, *(f"{value:.1f}" for value in values)]
            lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--cache", type=Path, help="a folder to keep the encoder's vectors in")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    parser.add_argument("--sets", nargs="+", help="only these sets")
    parser.add_argument("--jobs", type=int, default=1, help="sets to measure at once")
    options = parser.parse_args()
    work = (
        delayed(measure)(part, options.data, name, options.cache)
        for part in options.only
        for name in PARTS[part][1]
        if not options.sets or name in options.sets
    )
    for title, scores in pd.concat(Parallel(options.jobs)(work)).groupby("table", sort=False):
        print(f"## {title}\n\n{markdown(scores)}\n")


if __name__ == "__main__":
    main()
