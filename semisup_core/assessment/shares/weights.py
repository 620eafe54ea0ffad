"""A survey's weights, from a column beside the text."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Floats
from semisup_core.assessment.groups import cells_in, column_named
from semisup_core.assessment.statistics.intervals import with_sampling
from semisup_core.errors import SemisupError
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Corpus
from semisup_core.wording import counted


@dataclass(frozen=True, eq=False)
class Weighting:
    column: str | None = None
    values: Floats | None = None
    """Each position's weight."""
    sampling: bool = False
    """Whether the intervals also cover the draw of the respondents."""

    def among(self, is_counted: Bools) -> Floats:
        """Return each document's weight, scaled so that they add up to Kish's effective size."""
        weights = is_counted * (1.0 if self.values is None else self.values)
        if not weights.any():
            raise SemisupError("No row is counted: none has a weight, or is asked this question.")
        scaled: Floats = weights * weights.sum() / (weights @ weights)
        return scaled

    def interval(
        self, share: float, low: float, high: float, weights: Floats
    ) -> tuple[float, float]:
        """Return the interval of a share of the rows with these weights."""
        low, high = float(min(low, share)), float(max(high, share))
        if not self.sampling:
            return low, high
        return with_sampling(share, low, high, weights.sum() ** 2 / (weights @ weights))

    @property
    def in_words(self) -> str:
        weighted = f' Rows are weighted by "{self.column}".' if self.column else ""
        if self.sampling:
            return f"{weighted} The intervals cover the coding and the sampling of respondents."
        return weighted and f"{weighted} The intervals cover the coding, and not the sampling."


UNWEIGHTED = Weighting()


def weighting_by(
    workspace: Workspace, corpus: Corpus, column: str | None, *, sampling: bool = False
) -> Weighting:
    if not column:
        return Weighting(sampling=sampling)
    column = column_named(workspace, column)
    cells = cells_in(workspace, corpus, column)
    values = np.where(corpus.is_example, [*map(_number, cells)], 0.0)
    if len(bad := np.flatnonzero(~(np.isfinite(values) & (values >= 0)))):
        cell, row = cells[bad[0]], corpus.ids[bad[0]]
        fault = (
            "is missing" if not cell else "is negative" if values[bad[0]] < 0 else "is no number"
        )
        raise SemisupError(
            f'The weight in "{column}" {fault} in row {row:,}{f" ({cell})" if cell else ""}, and '
            f"can't be used in {counted(len(bad), 'row')} in all. Give each row 0 or more."
        )
    return Weighting(column, values, sampling)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan
