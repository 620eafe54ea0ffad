"""The reading that it takes to finish a table, and how often the guarantee fails.

python -m benchmarks.finishing DATA piles [--target 0.95] [--encoder minilm] [--runs N]
python -m benchmarks.finishing DATA promise [--runs N]
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.datasets import data_parser, load
from semisup_core.inputs import table_of
from semisup_core.labeling.target import Target
from semisup_core.project.simulating.simulation import Finished, finish_table
from semisup_core.runtime.workspace import Workspace

PILES = ("banking77", "stackoverflow", "ag_news", "airline_tweets")
SMALL_PILES = ("stackoverflow", "ag_news", "airline_tweets", "trec")
ROWS, SMALL_ROWS, SMALL_TARGET = 4_000, 500, 0.9
SLIPS = 0.04
"""The share of the texts that the reader who errs gives a random class."""
CASES = ("plain", "a reader who errs", "copies")


def finished(pile: pd.DataFrame, target: float, folder: Path, encoder: str | None) -> Finished:
    """Each run draws checks of its own. Those in one folder share their space."""
    workspace = Workspace.create(folder / str(len([*folder.iterdir()])), encoder=encoder)
    workspace.results.cache.folder = folder / "cache"
    return finish_table(workspace, table_of("pile", pile["text"], pile["label"]), Target(target))


def figures(run: Finished) -> dict[str, float]:
    *earlier, last = run.completions
    late = [each for each in earlier if 4 * each.n_read >= last.n_read]
    errors = [each.n_to_read / (last.n_read - each.n_read) - 1 for each in late]
    return {
        "read": last.n_read,
        "checks": last.n_checks,
        "right": 100 * run.accuracy,
        "estimate": 100 * last.accuracy,
        "failed": 100 * (run.accuracy < last.target - 1e-9),
        "forecast within 30%": 100 * np.mean(np.abs(errors) <= 0.3),
    }


def small_pile(whole: pd.DataFrame, case: str, seed: int) -> pd.DataFrame:
    rng, pile = np.random.default_rng(seed), whole.head(SMALL_ROWS)
    if case == "copies":  # A few texts make up a third of the rows.
        return pd.concat([pile, pile.iloc[rng.zipf(1.3, SMALL_ROWS // 2) % 60]], ignore_index=True)
    slips = rng.random(len(pile)) < (0 if case == "plain" else SLIPS)
    return pile.assign(label=np.where(slips, rng.choice(pile["label"], len(pile)), pile["label"]))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("part", choices=["piles", "promise"])
    parser.add_argument("--target", type=float, default=0.95)
    parser.add_argument("--encoder")
    parser.add_argument("--runs", type=int, default=3, help="for each pile and case")
    arguments, rows = parser.parse_args(), []
    is_small = arguments.part == "promise"
    for name in SMALL_PILES if is_small else PILES:
        whole = load(arguments.data, name, "pool").drop_duplicates("text").head(ROWS)
        with TemporaryDirectory() as folder:
            for case in CASES if is_small else [name]:
                for seed in range(arguments.runs):
                    pile = small_pile(whole, case, seed) if is_small else whole
                    target = SMALL_TARGET if is_small else arguments.target
                    run = finished(pile, target, Path(folder), arguments.encoder)
                    rows.append({"case": case, **figures(run)})
                    print(name, rows[-1], flush=True)
    table = pd.DataFrame(rows).groupby("case", sort=False).mean()
    table.loc["mean"] = table.mean()
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
