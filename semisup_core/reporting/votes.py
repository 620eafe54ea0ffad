"""Every standing vote, as a table that gives the same agreement as the project."""

from collections.abc import Iterator
from pathlib import Path

from semisup_core.assessment.agreement import counted_votes
from semisup_core.documents import shown
from semisup_core.files.columns.headings import VOTES
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import Cell, write_rows
from semisup_core.store.events import Source
from semisup_core.store.state import State


def write_votes(state: State, path: Path) -> None:
    """Write a row for each annotator of each document.

    Rulings, and votes that don't count for agreement, have columns of their own, so that a
    statistics program can take `label` as it is.
    """
    corpus, votes, counts = state.corpus, state.votes, counted_votes(state)
    names = [state.log.annotators[number] for number in votes.annotators[counts]]
    counted = set(zip(votes.positions[counts].tolist(), names, strict=True))

    def cell(class_ids: list[int] | None) -> Cell:
        names = None if class_ids is None else [*map(state.classes.name, class_ids)]
        return state.kind.shape(LabelShape.separated).cells([], 1, names)[0]

    is_ruled = state.labels.sources == Source.RULING

    def rows() -> Iterator[list[Cell]]:
        for position in state.voted.tolist():
            ruling = state.class_ids_of(position) if is_ruled[position] else None
            given: dict[str, list[int] | None] = {**state.votes_on(position)}
            for annotator, class_ids in (given or ({} if ruling is None else {"": None})).items():
                yield [
                    str(corpus.ids[position]),
                    shown(corpus.texts[position]),
                    annotator,
                    cell(class_ids if (position, annotator) in counted else None),
                    cell(None if (position, annotator) in counted else class_ids),
                    cell(ruling),
                ]

    write_rows(path, VOTES, rows())
