"""How long work reports on itself."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], None]
"""Called with the current step in plain words and the share of that step that is done."""


def silent(step: str, done: float) -> None:
    """The `Progress` of a caller that shows none."""
