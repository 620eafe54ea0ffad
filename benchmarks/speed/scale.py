"""From a file to the first model, at 20,000 and at 200,000 rows, as the app does it."""

import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.datasets import draw_labels, load
from benchmarks.speed.table import Row
from semisup_core.files.reading import read_table
from semisup_core.labeling.queue import Mode, Queue
from semisup_core.project.commands import Commands
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace

SMALL, LARGE = 20_000, 200_000


class Run(NamedTuple):
    first_document: float
    first_model: float
    reopening: float
    peak_gigabytes: float


def rows(data: Path) -> list[Row]:
    small, large = _run(data, SMALL), _run(data, LARGE)
    work = f"Import, space and first model for {LARGE:,} rows"
    target = "at most 15× the time (0.07)"
    return [Row(work, large.first_model, f"the same for {SMALL:,}", small.first_model, target)]


def details(data: Path) -> str:
    lines = [
        "| Rows | First document to label | First model | Reopening to a model | Peak memory |",
        "|---" * 5 + "|",
    ]
    for size in (SMALL, LARGE):
        *times, peak = _run(data, size)
        lines.append(f"| {size:,} | {' | '.join(f'{t:.1f} s' for t in times)} | {peak:.2f} GB |")
    return "\n".join(lines)


@cache
def _run(data: Path, size: int) -> Run:
    """In a process of its own, whose memory is added to its worker's."""
    turns = load(data, "dialogue_turns", "all")[:size]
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
            document, model, reopening = map(float, process.communicate()[0].split())
    return Run(document, model, reopening, peak / 2**30)


def _wait_for_model(live: Live) -> None:
    while (status := live.fit("auto")).value is None:
        if status.error:
            raise status.error
        time.sleep(0.05)


def _from_file(scratch: Path) -> None:
    start = time.perf_counter()
    live = Live(Workspace.create(scratch / "project"))
    Commands(live.workspace).add(read_table(scratch / "turns.csv"), "labeled")
    Queue(live).offer("tab", Mode.MIXED)
    print(time.perf_counter() - start)
    _wait_for_model(live)
    print(time.perf_counter() - start)

    start = time.perf_counter()
    live = Live(Workspace(scratch / "project"))
    _wait_for_model(live)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    _from_file(Path(sys.argv[1]))
