"""The shapes in which a row's several classes are written."""

import builtins
from collections.abc import Sequence
from enum import Enum

from semisup_core.files.cells import LABEL_SEPARATOR, NONE_APPLIES, as_typed
from semisup_core.files.columns import headings
from semisup_core.files.labels.cells import list_in
from semisup_core.files.labels.names import class_key
from semisup_core.files.writers.formats import (
    SPSS,
    Cell,
    ClassHeading,
    Format,
    IndicatorHeading,
    ListHeading,
)

Names = Sequence[str]


class LabelShape(Enum):
    """How a table spells the several classes of a row."""

    list = "A list"
    separated = f"One cell, separated by {LABEL_SEPARATOR}"
    repeated = "One column for each label"
    indicators = "One 0/1 column for each class"

    @property
    def title(self) -> str:
        return self.value

    def suited_to(self, kind: Format) -> "LabelShape":
        """Return the shape to write in a format: a real list, where the format has them."""
        if kind is SPSS:
            return LabelShape.indicators
        stays = self is LabelShape.indicators and not kind.needs_text
        return LabelShape.list if kind.holds_lists and not stays else self

    def columns(
        self, name: str, classes: Names, most: int, taken: Names = ()
    ) -> builtins.list[str]:
        """Return the headings of "label" or "predicted_label", beside the user's `taken` ones.

        `most` is the largest number of classes on a row.
        """
        stem = headings.added_stem(name, taken)
        if self is LabelShape.list:
            return [ListHeading(stem)]
        if self is LabelShape.indicators and classes:
            return [IndicatorHeading(f"{stem}: {one}") for one in classes]
        width = most if self is LabelShape.repeated else 1
        return [stem, *(f"{stem} ({number})" for number in range(2, width + 1))]

    def cells(
        self, classes: Names, most: int, yes: Names | None, unknown: Names = ()
    ) -> builtins.list[Cell]:
        """Return a row's cells under `columns`. A `yes` of None is a row with no answer."""
        if self is LabelShape.list:
            return [None if yes is None else [*yes]]
        if self is LabelShape.indicators and classes:
            return [None if yes is None or c in unknown else int(c in yes) for c in classes]
        if self is not LabelShape.repeated:
            return [None if yes is None else _joined(yes)]
        filled = [] if yes is None else [_joined([one]) for one in yes] or [NONE_APPLIES]
        return [*filled, *[None] * (max(most, 1) - len(filled))]

    def names_in(self, cell: str) -> Names:
        """Return the classes in a cell that was written `separated`."""
        return () if cell == NONE_APPLIES else list_in(cell) or cell.split(LABEL_SEPARATOR)


class OneColumn:
    """How a table spells a row's one class. It serves wherever a `LabelShape` does."""

    def columns(self, name: str, classes: Names, most: int, taken: Names = ()) -> list[str]:
        return [ClassHeading(headings.added_name(name, taken))]

    def cells(
        self, classes: Names, most: int, yes: Names | None, unknown: Names = ()
    ) -> list[Cell]:
        return [yes[0] if yes else None]

    def names_in(self, cell: str) -> Names:
        return [cell]


def _joined(names: Names) -> str:
    """The names in one cell, or a JSON list of them where that cell would be misread."""
    are_odd = (LABEL_SEPARATOR in n or n[:1] in "[{" or class_key(n) == NONE_APPLIES for n in names)
    return as_typed([*names]) if any(are_odd) else LABEL_SEPARATOR.join(names) or NONE_APPLIES
