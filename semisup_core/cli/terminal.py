"""Tables and progress on a terminal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from semisup_core.progress import Progress


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, with the columns padded to line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar on standard error, which is shown only on a terminal and leaves nothing behind."""
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, disable=None, leave=False, bar_format=layout) as bar:

        def show(step: str, done: float) -> None:
            bar.n = done
            bar.set_description_str(step)

        yield show
