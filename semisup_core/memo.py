"""Results that are worth keeping for as long as their owner lives."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar, cast

T = TypeVar("T")

MOST = 250


class Memo:
    """The most recently used results. A key must name every input other than the owner."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._lock = Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            found = self._results.pop(key, None)
        result = compute() if found is None else cast(T, found)
        with self._lock:
            self._results[key] = result
            if len(self._results) > MOST:
                del self._results[next(iter(self._results))]
        return result
