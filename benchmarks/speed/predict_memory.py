"""The peak memory of `semisup predict`, as its file grows to millions of rows.

python -m benchmarks.speed.predict_memory DATA [--method em]
"""

import csv
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.datasets import data_parser, draw_labels, load
from semisup_core import Project

TRAINING_ROWS = 10_000


def measure(model: Path, texts: list[str], n_rows: int) -> tuple[float, float]:
    """Peak resident megabytes and CPU seconds of the command, run on this many rows."""
    file, out = model.with_name("rows.csv"), model.with_name("out.csv")
    with file.open("w", newline="", encoding="utf-8") as stream:
        # Each text gets a word of its own, so that anything which remembers words would grow.
        rows = ((n, f"{text} ref{n}") for n, text in enumerate(islice(cycle(texts), n_rows)))
        writer = csv.writer(stream)
        writer.writerow(["id", "text"])
        writer.writerows(rows)
    command = [sys.executable, "-m", "semisup_core", "predict", model, file, "--out", out]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    peak = seconds = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
            seconds = sum(process.cpu_times()[:2])
        time.sleep(0.02)
    if process.returncode:
        sys.exit("semisup predict failed.")
    return peak / 2**20, seconds


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--rows", type=int, nargs="+", default=[200_000, 2_000_000])
    arguments = parser.parse_args()
    turns = load(arguments.data, "dialogue_turns", "all")
    pool = turns.sample(TRAINING_ROWS, random_state=0).reset_index(drop=True)
    given = pool.index.isin(draw_labels(pool["label"], 5, seed=0))
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder, "project"))
        project.add(pool["text"], "labeled", pool["label"].where(given))
        project.train(arguments.method).save(model := Path(folder, "model.semisup"))
        print("| Rows | Peak memory | Rows per CPU second |\n|---|---|---|")
        for n_rows in arguments.rows:
            peak, seconds = measure(model, turns["text"].tolist(), n_rows)
            print(f"| {n_rows:,} | {peak:,.0f} MB | {n_rows / seconds:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
