"""Every change to a project. Each is checked, and written in one transaction or not at all."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.assessment.groups import cells_in, column_named
from semisup_core.errors import SemisupError
from semisup_core.files.codebooks import Entry
from semisup_core.files.table import Table
from semisup_core.importing.other_questions import route
from semisup_core.importing.planning import needs_several_classes
from semisup_core.importing.storing import import_table, remove_import, store_guesses, store_labels
from semisup_core.labeling.bulk import BulkPlan, queueable
from semisup_core.labeling.target import Batch, Target
from semisup_core.limits import MAX_CLASSES
from semisup_core.project import class_edits
from semisup_core.project.outbox import Action, deliver, in_bulk
from semisup_core.reporting.exports import among_exports, new_export
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Role
from semisup_core.store.derived.checks import next_checks
from semisup_core.store.derived.notes import as_note
from semisup_core.store.editor import Editor, editing
from semisup_core.store.events import (
    NONE,
    SET,
    Answer,
    ClassEdit,
    Event,
    Exemplar,
    Find,
    Finish,
    Kind,
    Label,
    Note,
    Source,
    Vote,
)
from semisup_core.store.guesses import delete_guesses, write_guesses
from semisup_core.store.imported import Report, erase_leftovers
from semisup_core.store.log import step_with
from semisup_core.store.members import OWNER, Member, NotAllowedError
from semisup_core.store.questions import FIRST_QUESTION, Question, write_question
from semisup_core.store.state import State
from semisup_core.store.store import add_export_moments, write_settings
from semisup_core.store.versions import Figures, insert_version, name_version
from semisup_core.themes.proposing import Theme

LABELED_TABLE = "labels"


class Commands:
    """The changes that one member can make. An annotator may only label, skip and undo.

    A change to labels or classes is one step, and returns the uid that `undo` takes, or None if
    there was nothing to change. A caller whose request may arrive twice gives the `uid` itself.
    """

    def __init__(self, workspace: Workspace, member: Member = OWNER) -> None:
        self.workspace = workspace
        self.member = member

    def add(self, table: Table, role: str, *, switch: bool = False) -> tuple[list[int], Report]:
        """Import a table. Return the document id of each of its rows, and what was done.

        A table with several classes a row needs a several-class project, or `switch` to make one.
        """
        reader, chosen = route(self.workspace, table)
        workspace = self.workspace.for_question(reader.id)
        with Commands(workspace, self.member)._editing() as editor:
            if reader == chosen and needs_several_classes(editor.state, table, role):
                if not switch:
                    raise SemisupError(
                        f"{table.name} gives a row several classes, and this project gives it one. "
                        "Allow several classes in its settings on the Data screen."
                    )
                _allow_several_classes(editor)
            return import_table(editor, workspace.store, table, Role.named(role), chosen)

    def add_question(
        self, question: Question, *, multi_label: bool = False, label_column: str | None = None
    ) -> int:
        """Add a question, with any labels that a column has for it. Return its id."""
        first, cells = self.workspace.for_question(FIRST_QUESTION), {}
        texts = {one.layout.text_columns for one in first.imports() if one.holds_examples}
        if question.text_column and texts:
            column = column_named(first, question.text_column)
            question = replace(question, text_column=None if texts == {(column,)} else column)
        if label_column:
            label_column = column_named(first, label_column)
            cells = dict(first.store.originals())
        with self._editing() as editor:
            known = editor.state.questions
            if shared := question.codebook:
                question = replace(question, codebook=known[shared - 1].codebook or shared)
            question = replace(question, id=len(known) + 1)
            write_question(editor.connection, question)
            editor = editor.for_question(first.store, question.id)
            if multi_label:
                _allow_several_classes(editor)
            store_labels(editor, cells, {"label": label_column or ""})
        return question.id

    def rename_question(self, name: str) -> None:
        with self._editing() as editor:
            write_question(editor.connection, replace(editor.state.question, name=name.strip()))

    def guess(self, names: Mapping[int, str]) -> None:
        """Store another model's answers by text key. An empty one says that it gave no class."""
        with self._editing() as editor:
            write_guesses(editor.connection, editor.question, names.items())

    def guess_from_column(self, column: str) -> None:
        corpus = self.workspace.state().corpus
        cells = cells_in(self.workspace, corpus, column)
        with self._editing() as editor:
            store_guesses(editor, zip(corpus.text_keys.tolist(), cells, strict=True))

    def forget_guesses(self) -> None:
        with self._editing() as editor:
            delete_guesses(editor.connection, editor.question)

    def remove(self, import_id: int) -> None:
        with self._editing() as editor:
            remove_import(editor, import_id)
        self.workspace.for_question(FIRST_QUESTION).results.cache.clear()
        erase_leftovers(self.workspace.folder)

    def change_settings(self, **values: str | None) -> None:
        if "name" in values and not (values["name"] or "").strip():
            raise SemisupError("A project needs a name. Type one.")
        with self._editing() as editor:
            write_settings(editor.connection, values)

    def show_on_card(self, columns: Iterable[str]) -> None:
        self.change_settings(card_columns=json.dumps([*columns]))

    def read_dates(self, column: str, day_first: bool | None) -> None:
        """Say whether the day comes first in a column's dates, or with None be asked again."""
        orders = self.workspace.settings().date_orders | {column: day_first}
        self.change_settings(day_first=json.dumps(orders))

    def allow_several_classes(self) -> None:
        """Let a document have several classes from now on. Each label stays, as a set of one."""
        with self._editing() as editor:
            _allow_several_classes(editor)

    def label(
        self, document_ids: Iterable[int], answer: Answer, uid: str | None = None
    ) -> str | None:
        """Vote on documents that the annotator has read, and on their copies."""
        with self._editing(by_anyone=True) as editor:
            labels = editor.votes(editor.positions(document_ids), Source.TYPED)
            return editor.write([e for one in labels for e in editor.answering(one, answer)], uid)

    def label_each(self, answers: Mapping[int, Answer]) -> str | None:
        """Vote on documents that have been read. The owner rules where a vote would not do."""
        with self._editing(by_anyone=True) as editor:
            state, events = editor.state, []
            for answer in answers.values():  # A set says no to the classes that later ones make.
                for label in answer if isinstance(answer, list | tuple) else [answer]:
                    if isinstance(label, str):
                        editor.class_id(label)
            for document_id, answer in answers.items():
                if self.member == OWNER and state.awaits_ruling(document_id):
                    events += editor.correcting(document_id, answer)
                else:
                    (label,) = editor.votes(editor.positions([document_id]), Source.TYPED)
                    events += editor.answering(label, answer)
            return editor.write(events)

    def note(self, document_id: int, note: object) -> str | None:
        """Leave a note on a document and its copies, in place of the annotator's last."""
        with self._editing(by_anyone=True) as editor:
            (document,) = editor.documents(editor.positions([document_id]))
            return editor.write([Note(*document, as_note(note))])

    def correct(self, document_id: int, answer: Answer, uid: str | None = None) -> str | None:
        """Give a document the owner's label, as a ruling if anyone else has voted on it."""
        with self._editing() as editor:
            return editor.write(editor.correcting(document_id, answer), uid)

    def label_in_bulk(
        self, shown: BulkPlan, label: Label, uid: str | None = None, *, applies: bool = True
    ) -> str | None:
        """Label documents unread, provided that it does just what the annotator was shown.

        In a several-class project this adds the class, or removes it unless it `applies`.
        """
        with self._editing() as editor:
            if uid and step_with(editor.connection, uid):
                return None
            return editor.write(in_bulk(editor, shown.packed(), label, applies), uid)

    def quote(self, document_id: int, class_id: int) -> None:
        """Pin a text as a quote for a class, or unpin it if that is `NONE`."""
        with self._editing() as editor:
            editor.write(editor.flags(Kind.QUOTE, editor.positions([document_id]), class_id))

    def keep_apart(self, document_id: int) -> str | None:
        """Stop taking a reference for a duplicate, and put it at the front of the queue."""
        with self._editing() as editor:
            positions = editor.positions([document_id])
            unread = positions[queueable(editor.state.labels)[positions]]
            apart = editor.flags(Kind.KEEP_APART, positions)
            return editor.write([*apart, *editor.flags(Kind.QUEUE, unread)])

    def skip(self, document_ids: Iterable[int]) -> str | None:
        with self._editing(by_anyone=True) as editor:
            return editor.write(editor.flags(Kind.SKIP, editor.positions(document_ids)))

    def send_to_queue(self, document_ids: Iterable[int]) -> str | None:
        """Put documents at the front of the queue, but no check and none that has been read."""
        with self._editing() as editor:
            positions = editor.positions(document_ids)
            positions = positions[queueable(editor.state.labels)[positions]]
            return editor.write(editor.flags(Kind.QUEUE, positions))

    def deliver(self, actions: Iterable[Action]) -> dict[str, str]:
        """Take in a browser's outbox. Return why, by its uid, each refused action was refused."""
        with self._editing(by_anyone=True) as editor:
            return deliver(editor, actions)

    def simulate(
        self, state: State, answers: Mapping[int, Answer], checks: Iterable[int] = ()
    ) -> str | None:
        """Label documents from an answer key, by id, unless the project has left `state`."""
        with self._editing() as editor:
            if editor.state is not state:
                return None
            events: list[Event] = [*editor.drawing(editor.positions(checks))]
            labels = editor.votes(editor.positions(answers), Source.SIMULATED)
            for label, answer in zip(labels, answers.values(), strict=True):
                first, *ticks = editor.answering(label, answer)
                if isinstance(first, Vote) and first.class_id == SET:
                    first = first._replace(n_seen=MAX_CLASSES)  # A key knows the classes to come.
                events += [first, *ticks]
            return editor.write(events)

    def undo(self, uid: str) -> None:
        with self._editing(by_anyone=True) as editor:
            if step := step_with(editor.connection, uid):
                editor.write(editor.undoing([step]))

    def undo_simulated(self) -> None:
        """Withdraw every simulated label and check. The annotators' own stay."""
        with self._editing() as editor:
            log = editor.state.log
            steps = np.unique(log["step"][log["source"] == Source.SIMULATED])
            editor.write(editor.undoing(steps.tolist()))

    def draw_checks(self, n: int) -> list[int]:
        """Make the next `n` unanswered documents in the random order checks. Return their ids."""
        with self._editing() as editor:
            state = editor.state
            positions = next_checks(state.corpus, state.labels, n)
            editor.write(editor.drawing(positions))
        ids: list[int] = state.corpus.ids[positions].tolist()
        return ids

    def find(self, label: Label | None, keywords: str = "", target: float = 0.95) -> None:
        """Have the Label screen find a class, new or not, or stop finding if that is None."""
        with self._editing() as editor:
            class_id, state = editor.class_id(label), editor.state
            events: list[Event] = [Find(class_id, round(100 * target))]
            old = state.classes.by_id.get(class_id)
            if label is not None and keywords != ((old and old.keywords) or ""):
                events.append(ClassEdit(Kind.DESCRIBE_CLASS, class_id, keywords))
            editor.write(events)
            # The texts without the class need an answer too.
            if label is not None and len(editor.state.classes) == 1 and not state.kind.takes_none:
                rest = Entry(f"Not {editor.state.classes.name(class_id).lower()}")
                editor.write(class_edits.describing(editor, [rest]))

    def offer(self, document_ids: Iterable[int], class_id: int) -> None:
        """Record that the ranking for a class gave these documents their turn, in this order."""
        with self._editing(by_anyone=True) as editor:
            editor.write(editor.flags(Kind.OFFER, editor.positions(document_ids), class_id))

    def show_check(self, document_id: int) -> None:
        """Hold out a check that is on screen, so that no other screen shows its prediction."""

        def undrawn(state: State) -> Ints:
            labels, positions = state.labels, state.corpus.positions_of(np.array([document_id]))
            positions = positions[positions != NONE]
            return np.extract(
                ~(labels.held_out | labels.released | labels.independent)[positions], positions
            )

        if len(undrawn(self.workspace.state())):  # A tab says this at every poll.
            with self._editing(by_anyone=True) as editor:
                editor.write(editor.flags(Kind.ASK, undrawn(editor.state)))

    def finish(self, target: Target | None) -> None:
        """Have the Label screen read until the table reaches a target, or drop the target."""
        event = Finish(round(100 * target.share), target.level or NONE) if target else Finish(NONE)
        with self._editing() as editor:
            editor.write([event])

    def serve(self, batch: Batch) -> list[int]:
        """Draw a batch's checks, and give its other rows their turn. Return their ids, mixed."""
        with self._editing() as editor:
            corpus = editor.state.corpus
            ids, events = corpus.ids_of_rows(batch.rows), list[Event](editor.drawing(batch.checks))
            for id_, row in zip(ids, batch.rows.tolist(), strict=True):
                events += editor.turn(id_, corpus.ids_of_rows(batch.riders.get(row, [])))
            editor.write(events)
        return [*filter(None, chain(*zip_longest(corpus.ids[batch.checks].tolist(), ids)))]

    def add_class(self, name: str, keywords: str = "") -> str | None:
        with self._editing() as editor:
            class_edits.check_free(editor.state, name)
            return editor.write(class_edits.describing(editor, [Entry(name, keywords=keywords)]))

    def describe_classes(self, entries: Sequence[Entry]) -> str | None:
        """Make or change classes and parents, by name."""
        with self._editing() as editor:
            return editor.write(class_edits.describing(editor, entries))

    def edit_class(
        self, class_id: int, name: str, keywords: str | None = None, **details: str
    ) -> str | None:
        """Give a class or a parent a name, and any other fields of an `Entry`."""
        entry = Entry(name, keywords=keywords, **details)
        with self._editing() as editor:
            return editor.write(class_edits.rewriting(editor, class_id, entry))

    def merge_class(self, class_id: int, into: int) -> str | None:
        with self._editing() as editor:
            return editor.write(class_edits.merging(editor.state, class_id, into))

    def delete_class(self, class_id: int) -> str | None:
        """Delete a class with its labels, or a parent, whose children move up."""
        with self._editing() as editor:
            return editor.write(class_edits.deleting(editor.state, class_id))

    def accept(self, themes: Sequence[Theme], splitting: int | None = None) -> str | None:
        """Make each theme a class, or add it to the one of its name. They may replace a class."""
        with self._editing() as editor:
            return editor.write(class_edits.accepting(editor, themes, splitting))

    def dismiss(self, theme: Theme) -> str | None:
        with self._editing() as editor:
            return editor.write(Exemplar(NONE, key) for key in theme.exemplar_keys.tolist())

    def export(self, what: str, suffix: str, write: Callable[[Path], None]) -> Path:
        """Have `write` make a new file among the project's exports, and return its path."""
        with self.exporting(what):
            write(path := new_export(self.workspace, what, suffix))
        return path

    def keep_version(self, path: Path, figures: Figures) -> None:
        """Record a model that has just been saved, with a copy unless it is among the exports."""
        self.member.require_owner()
        if self.workspace.store.database.read_only:
            return
        kept = among_exports(self.workspace, path)
        with self._editing() as editor:
            insert_version(editor.connection, kept.name, figures)

    def name_version(self, version_id: int, name: str) -> None:
        with self._editing() as editor:
            name_version(editor.connection, version_id, name.strip())

    @contextmanager
    def exporting(self, what: str) -> Iterator[None]:
        """Remember when a labeled table left, so that its edits are known if it comes back."""
        self.member.require_owner()
        store, asked = self.workspace.store, self.workspace.state().questions
        before = {one.id: len(store.state(one.id).log) for one in asked}
        yield
        if what == LABELED_TABLE and not store.database.read_only:
            with self._editing() as editor:
                for question, moment in before.items():
                    now = len(store.state_in(editor.connection, question).log)
                    add_export_moments(editor.connection, question, moment, now)

    def _editing(self, *, by_anyone: bool = False) -> AbstractContextManager[Editor]:
        member, store = self.member, self.workspace.store
        if not member.may_open(store.uid):
            raise NotAllowedError("You have not been added to this project.")
        if not by_anyone:
            member.require_owner()
        return editing(store, self.workspace.question, member.name, is_owner=member.is_owner)


def _allow_several_classes(editor: Editor) -> None:
    editor.write(editor.state.kind.allowing_several(editor.next_class_id))
