"""Following many results at once, with one timer and one line of status."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from pages.common.waiting import follow
from semisup_core.project import Status

T = TypeVar("T")


class Pieces:
    """The results that one run of the screen has drawn. It is nothing without the first."""

    def __init__(self) -> None:
        self._asks: list[Callable[[], Status[Any]]] = []
        self._drawn: list[Status[Any]] = []

    def add(self, ask: Callable[[], Status[T]]) -> Status[T]:
        self._asks.append(ask)
        self._drawn.append(status := ask())
        return status

    def follow(self) -> None:
        """Run the screen again as soon as any piece is newer than what was drawn."""
        first = iter([self._summary(self._drawn)])
        follow(lambda: next(first, None) or self._summary([ask() for ask in self._asks]))

    def _summary(self, statuses: list[Status[Any]]) -> Status[Any]:
        changed = any(
            new.value is not old.value or str(new.error) != str(old.error)
            for new, old in zip(statuses, self._drawn, strict=True)
        )
        return replace(
            statuses[0],
            value=statuses if changed else statuses[0].value,
            behind=any(status.behind for status in statuses),
        )
