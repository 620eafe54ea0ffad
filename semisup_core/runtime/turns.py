"""How much background work may run at once. Only the demo sets a limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Condition

from semisup_core.errors import SemisupError


class Turns:
    def __init__(self) -> None:
        self.most_running = self.most_waiting = inf
        self._n_running = self._n_waiting = 0
        self._changed = Condition()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Wait until there is room to run, unless too many are waiting already."""
        with self._changed:
            if self._n_waiting >= self.most_waiting:
                raise SemisupError("Many others are at work here. Please try again in a minute.")
            self._n_waiting += 1
            self._changed.wait_for(lambda: self._n_running < self.most_running)
            self._n_waiting -= 1
            self._n_running += 1
        try:
            yield
        finally:
            with self._changed:
                self._n_running -= 1
                self._changed.notify()


WORKERS, LANES = Turns(), Turns()
