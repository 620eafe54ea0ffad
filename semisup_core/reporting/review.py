"""What a search for one class hands back: its decisions, its counts and its methods sentence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from semisup_core import documents
from semisup_core.arrays import Ints
from semisup_core.files.writers.ris import SCREENERS_NOTE, write_ris
from semisup_core.labeling.finding.goal import Goal, last_goal
from semisup_core.labeling.finding.references import References, references_of
from semisup_core.labeling.finding.screening import Recall, Screening, progress_chart
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.wording import counted


@dataclass(frozen=True, eq=False)
class Review:
    workspace: Workspace
    state: State
    goal: Goal

    @property
    def name(self) -> str:
        return self.state.classes.name(self.goal.class_id)

    @cached_property
    def references(self) -> References:
        return references_of(self.workspace, self.state.corpus)

    @cached_property
    def recall(self) -> Recall:
        return self._screening.recall(self.goal.target)

    @property
    def chart(self) -> str:
        return progress_chart(self._screening)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The boxes of a PRISMA 2020 diagram, as far as the screening of titles and abstracts."""
        decisions = [self._decision(id_) for id_ in self._kept_ids]
        n_documents = int(self.state.corpus.is_example.sum())
        n_textless = sum(1 for _ in self.workspace.store.originals()) - n_documents
        # A file that adds nothing is the same search again, and not another one.
        reports = [entry.report for entry in self.workspace.imports() if entry.holds_examples]
        n_merged = sum(report.repeated + report.changed for report in reports if report.added)
        n_maybe = int(self._screening.is_maybe[self._records(self._kept_ids)].sum())
        n_unread = decisions.count(None) - n_maybe
        return {
            "Records identified": n_documents + n_textless + n_merged,
            "Duplicates removed": n_documents - len(decisions) + n_merged,
            "Removed for having no text": n_textless,
            "Left unread": n_unread,
            "Records screened": len(decisions) - n_unread,
            "Records excluded": decisions.count(False),
            "Records included": decisions.count(True),
        } | ({"Records marked maybe": n_maybe} if n_maybe else {})

    @property
    def methods(self) -> str:
        identified, duplicates, _, unread, screened, _, included, *maybe = self.counts.values()
        target, recall = f"{self.goal.target:.0%}", self.recall
        ending = f"The stopping criterion for a recall of {target} has not yet been met."
        if not unread:
            ending = "No record was left unread."
        elif recall.reached:
            ending = (
                f"We stopped with {counted(unread, 'record')} unread, when a sequential test "
                f"that allows for repeated looks rejected a recall below {target} "
                f"(p {'< 0.001' if recall.p_value < 0.001 else f'= {recall.p_value:.3f}'})."
            )
        how = ", prioritised by active learning in Semisup," if len(self._screening.run) else ""
        undecided = f" Another {maybe[0]:,} remained undecided." if maybe else ""
        return (
            f"Of {counted(identified, 'record')}, we removed {counted(duplicates, 'duplicate')}, "
            f"screened {screened:,}{how} and included {included:,}.{undecided} {ending}"
        )

    @property
    def duplicates(self) -> list[tuple[str, str]]:
        """Each duplicate, beside the reference that was kept."""
        citations = self.references.citations

        def shown(id_: int) -> str:
            one = citations[id_]
            return " · ".join(filter(None, [one.title, one.authors, one.source, one.doi]))

        return [(shown(copy), shown(kept)) for copy, kept in self.references.duplicates.items()]

    def write_ris(self, path: Path) -> None:
        """Write each reference once, with its decision, and the notes on it and its duplicates."""
        records, notes = self._screening.originals, defaultdict(list)
        for row, words in notes_by_row(self.state).items():
            notes[records[row]].append(words)

        def decided() -> Iterator[tuple[dict[str, str], bool | None]]:
            corpus, kept = self.state.corpus, set(self._kept_ids)
            for id_, cells in self.workspace.store.originals():
                if id_ in kept:
                    position = corpus.example_position(id_)
                    text = documents.shown(corpus.texts[position])
                    title = {} if id_ in self.references.citations else {"title": text}
                    note = {SCREENERS_NOTE: " ".join(notes[records[corpus.rows[position]]])}
                    yield cells | title | note, self._decision(id_)
                elif corpus.positions_of(np.array([id_]))[0] == NONE:
                    yield cells, None

        write_ris(path, decided())

    @cached_property
    def _screening(self) -> Screening:
        return Screening.of(self.workspace, self.state, self.goal.class_id)

    @cached_property
    def _kept_ids(self) -> list[int]:
        """Two references may be the same in their text alone, but other copies are duplicates."""
        corpus, references = self.state.corpus, self.references
        first_copies = set(corpus.ids_of_rows(np.arange(corpus.n_rows)))
        return [
            id_
            for id_ in corpus.ids[corpus.is_example].tolist()
            if id_ not in references.duplicates
            and (id_ in first_copies or id_ in references.citations)
        ]

    def _records(self, document_ids: list[int]) -> Ints:
        """Return the row that is read for each document."""
        corpus = self.state.corpus
        positions = corpus.positions_of(np.array(document_ids, np.int64))
        return self._screening.originals[corpus.rows[positions]]

    def _decision(self, document_id: int) -> bool | None:
        screening, (row,) = self._screening, self._records([document_id])
        return bool(screening.is_found[row]) if screening.is_read[row] else None


def review_of(workspace: Workspace, state: State, class_id: int | None = None) -> Review | None:
    """Return the review of a class, by default the last that was being found, if any was."""
    goal = last_goal(state)
    if class_id is not None and (goal is None or goal.class_id != class_id):
        goal = Goal(class_id)
    return Review(workspace, state, goal) if goal else None
