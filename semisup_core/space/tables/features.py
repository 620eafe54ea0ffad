"""The views of the feature columns that `auto` learns from."""

from typing import Any

from semisup_core.arrays import Floats
from semisup_core.records import record
from semisup_core.space.tables.columns import Columns
from semisup_core.space.tables.kernels import Diffusion, Kernel, fit_kernels
from semisup_core.space.topics import Topics, fit_topics
from semisup_core.space.views import Texts, View

PROFILE_WIDTH = 64


@record
class ColumnFeatures:
    columns: Columns
    profile: Topics
    """What topics are to a text."""
    kernel: Kernel | None
    diffusion: Diffusion | None

    @property
    def by_name(self) -> dict[str, View[Any]]:
        curved = {"kernel": self.kernel, "diffusion": self.diffusion}
        return self.columns.by_name | {name: view for name, view in curved.items() if view}

    def shares(self, whole: float) -> dict[View[Floats], float]:
        """Return the views that give a row its position, with their lengths."""
        shares: dict[View[Floats], float] = {self.kernel: whole} if self.kernel else {}
        if not shares or self.columns.by_name.keys() != {"numbers"}:
            shares[self.profile] = whole
        return shares


def fit_column_features(examples: Texts, columns: Columns) -> ColumnFeatures:
    profile = fit_topics(examples, {columns: 1}, PROFILE_WIDTH)
    kernels = fit_kernels(examples, columns.numbers) if columns.numbers.names else (None, None)
    return ColumnFeatures(columns, profile, *kernels)
