"""The labels of paragraphs, counted for each document that they were cut from."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from semisup_core.documents import PASSAGE_MARK
from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import Cell, format_of, write_rows
from semisup_core.models.fit import Fit
from semisup_core.reporting.exports import AnswerColumns
from semisup_core.store.state import State
from semisup_core.store.wholes import UNCUT

COLUMNS = ("document", "paragraphs", "read", "commonest_label")


def roll_up(state: State, fit: Fit | None, level: int | None) -> tuple[list[str], list[list[Cell]]]:
    """Return the headings, and for each document how many paragraphs have each final label."""
    fit = fit and fit.at_level(level)
    state = fit.state if fit else state.at_level(level)
    if not (corpus := state.corpus).has_passages:
        raise SemisupError(
            "The rows are not paragraphs of documents. Add documents with --text-per paragraph."
        )
    answers = AnswerColumns(state, fit, LabelShape.list)
    names = [entry.name for entry in state.classes.by_name]
    by_whole = defaultdict(list)
    for position in np.flatnonzero(corpus.is_example & (corpus.wholes != UNCUT)).tolist():
        by_whole[corpus.wholes[position]].append(position)

    def row(positions: list[int]) -> list[Cell]:
        counts = Counter(name for at in positions for name in answers.final_names(at) or ())
        return [
            str(corpus.passage_ids[positions[0]]).rpartition(PASSAGE_MARK)[0],
            len(positions),
            int(state.labels.protected[positions].sum()),
            max(names, key=counts.__getitem__) if counts else None,
            *(counts[name] for name in names),
        ]

    headings = [*COLUMNS, *(added_name(name, COLUMNS) for name in names)]
    return headings, [*map(row, by_whole.values())]


def write_roll_up(state: State, fit: Fit | None, level: int | None, path: Path) -> None:
    write_rows(path, *roll_up(state, fit, level), format_of(path))
