"""Sharing the cores between our own threads and those of the matrix libraries."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # Finding the libraries takes milliseconds.


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """NumPy and SciPy each have threads for matrices, which get in the way on small ones."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
