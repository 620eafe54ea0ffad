"""Results that are worth keeping for as long as their owner lives."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar, cast

T = TypeVar("T")

MOST = 250


class Memo:
    """The most recently used results. A key must name every input other than the owner."""

    def __init__(self) -> None:
        self._slot: Callable[[Hashable], list[Any]] = lru_cache(MOST)(lambda key: [])

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if not (slot := self._slot(key)):
            slot.append(compute())
        return cast(T, slot[0])
