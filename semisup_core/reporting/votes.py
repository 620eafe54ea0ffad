"""Every standing vote, as a table that reads back as the same votes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from semisup_core.files.label_shapes import LabelShape
from semisup_core.files.writing import Cell, write_rows
from semisup_core.store.state import State


def write_votes(state: State, path: Path) -> None:
    """Write a row for each annotator of each document. A ruling is in a column of its own."""
    corpus = state.corpus

    def cell(class_ids: list[int] | None) -> Cell:
        names = None if class_ids is None else [*map(state.classes.name, class_ids)]
        return (
            LabelShape.separated.cells([], 1, names)[0]
            if state.multi_label
            else next(iter(names or ()), None)
        )

    def rows() -> Iterator[list[Cell]]:
        for position in np.unique(state.votes.positions).tolist():
            ruling = state.class_ids_of(position) if state.how(position) == "ruling" else None
            for annotator, class_ids in (
                state.votes_on(position).items() if corpus.is_example[position] else ()
            ):
                yield [
                    str(corpus.ids[position]),
                    corpus.texts[position],
                    annotator,
                    cell(class_ids),
                    cell(ruling),
                ]

    write_rows(path, ["id", "text", "annotator", "label", "ruling"], rows())
