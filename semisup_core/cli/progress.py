"""Progress on a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from semisup_core.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar on standard error, which is shown only on a terminal and leaves nothing behind."""
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, disable=None, leave=False, bar_format=layout) as bar:

        def show(step: str, done: float) -> None:
            bar.n = done
            bar.set_description_str(step)

        yield show
