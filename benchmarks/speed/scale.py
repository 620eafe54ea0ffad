"""From a file to the first model, up to a million rows as the app does it."""

import gc
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil

from benchmarks.datasets import draw_labels, load
from benchmarks.speed.table import Row
from semisup_core.files.reading import read_table
from semisup_core.labeling.queue import Mode, Queue
from semisup_core.project.commands import Commands
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace

SMALL, MEDIUM, LARGE = 20_000, 100_000, 1_000_000


class Run(NamedTuple):
    first_document: float
    rough_model: float
    first_model: float
    reopening: float
    peak_gigabytes: float


def rows(data: Path) -> list[Row]:
    medium, large = _run(data, MEDIUM), _run(data, LARGE)
    work, target = f"A full model for {LARGE:,} rows", "12× as long (0.08)"
    return [Row(work, large.first_model, f"the same for {MEDIUM:,}", medium.first_model, target)]


def _turns(data: Path, size: int) -> pd.DataFrame:
    """The set has too few distinct turns for a million, so each row joins two of one class."""
    turns = load(data, "dialogue_turns", "all")
    first = turns.sample(size, replace=True, random_state=0).reset_index(drop=True)
    second = first["text"].groupby(first["label"]).transform(lambda own: np.roll(own, 1))
    return first.assign(text=first["text"] + " " + second)[["text", "label"]]


def details(data: Path) -> str:
    lines = [
        "| Rows | First document | Rough model | Full model | Reopening | Peak memory |",
        "|---" * 6 + "|",
    ]
    for size in (SMALL, MEDIUM, LARGE):
        *times, peak = _run(data, size)
        lines.append(f"| {size:,} | {' | '.join(f'{t:.1f} s' for t in times)} | {peak:.2f} GB |")
    return "\n".join(lines)


@cache
def _run(data: Path, size: int) -> Run:
    """In a process of its own, whose memory is added to its worker's."""
    turns = _turns(data, size)
    turns["label"] = turns["label"].where(turns.index.isin(draw_labels(turns["label"], 5, seed=0)))
    with TemporaryDirectory() as scratch:
        turns.to_csv(Path(scratch, "turns.csv"), index=False)
        command = [sys.executable, "-m", "benchmarks.speed.scale", scratch]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            parent, peak = psutil.Process(process.pid), 0
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    family = [parent, *parent.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(0.1)
            document, rough, model, reopening = map(float, process.communicate()[0].split())
    return Run(document, rough, model, reopening, peak / 2**30)


def _wait_for_model(live: Live, *, full: bool = True) -> None:
    while (status := live.fit("auto")).value is None or (full and status.behind):
        if status.error:
            raise status.error
        time.sleep(0.05)


def _from_file(scratch: Path) -> None:
    start = time.perf_counter()
    live = Live(Workspace.create(scratch / "project"))
    Commands(live.workspace).add(read_table(scratch / "turns.csv"), "labeled")
    Queue(live).offer("tab", Mode.MIXED)
    print(time.perf_counter() - start)
    _wait_for_model(live, full=False)
    print(time.perf_counter() - start)
    _wait_for_model(live)
    print(time.perf_counter() - start)

    del live
    gc.collect()
    start = time.perf_counter()
    live = Live(Workspace(scratch / "project"))
    _wait_for_model(live)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    _from_file(Path(sys.argv[1]))
