"""The table of speeds, in which each row stands beside a peer that was timed in the same run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median
from time import perf_counter
from timeit import timeit
from typing import TypeVar

T = TypeVar("T")
RUNS = 5


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    """Seconds, as is `peer`."""
    peer_name: str
    peer: float
    target: str


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The median of a few runs, and the last result."""
    seconds = []
    for _ in range(RUNS):
        start = perf_counter()
        result = work()
        seconds.append(perf_counter() - start)
    return median(seconds), result


def timed_in_turn(ours: Callable[[], object], peer: Callable[[], object]) -> tuple[float, float]:
    """The two medians, from runs that alternate, so that a busy spell slows both alike."""
    rounds = [
        [timeit(one, "gc.enable()", number=1) for one in (ours, peer)] for _ in range(3 * RUNS)
    ]
    return median(first for first, _ in rounds), median(second for _, second in rounds)


def markdown(rows: Iterable[Row]) -> str:
    lines = ["| Work | Semisup | Beside | Its time | Its time ÷ ours | Target |", "|---" * 6 + "|"]
    lines += [
        f"| {row.work} | {_duration(row.ours)} | {row.peer_name} | {_duration(row.peer)} "
        f"| {row.peer / row.ours:.2f} | {row.target} |"
        for row in rows
    ]
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
