"""What an annotator can answer."""

from collections.abc import Sequence
from dataclasses import dataclass

Label = str | int
"""A class, by its id or its name. A new name makes a class."""


@dataclass(frozen=True)
class Toggle:
    """Whether one class applies, with all else left as it is."""

    label: Label
    applies: bool


Answer = Label | Sequence[Label] | Toggle | None
"""A document's class, or all or one of its several classes, or None to clear its label."""
