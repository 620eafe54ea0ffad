"""UMAP's compilation, which takes minutes: once, ahead of need, and in one process at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from semisup_core.files.atomic import cannot_write
from semisup_core.runtime.processes import exit_when_abandoned, numba_cache, start_module


def compiled_marker() -> Path:
    """Return the file that says that this installation's UMAP is in numba's cache."""
    installation = repr((sys.prefix, sys.version, version("umap-learn"), version("numba")))
    return numba_cache() / f"compiled-{blake2b(installation.encode(), digest_size=8).hexdigest()}"


@contextmanager
def sole_use_of_umap() -> Iterator[None]:
    """Have other processes wait. Some of UMAP is compiled in each, and the rest by the first."""
    try:
        held = FileLock(numba_cache() / "umap.lock").acquire()
    except OSError as error:
        raise cannot_write(numba_cache(), error) from error
    with held:
        yield
        compiled_marker().touch()


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Compile UMAP beside the block, unless that has been done."""
    if compiled_marker().exists():
        yield
    else:
        with start_module(__name__):
            yield


if __name__ == "__main__":
    exit_when_abandoned()
    import numpy as np

    from semisup_core.map.umap_layout import umap_places

    umap_places(np.random.default_rng(0).normal(size=(200, 10)), 200)
