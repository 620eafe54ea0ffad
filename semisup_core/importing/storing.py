"""Writing a file's rows, labels and votes into a project, and taking them out again."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import count
from random import Random

from semisup_core.arrays import NO, UNKNOWN, YES
from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Row, Table
from semisup_core.importing.effects import Arrival, Effect
from semisup_core.importing.other_questions import arrivals_for, columns_for
from semisup_core.importing.planning import plan_import
from semisup_core.importing.remembering import told_of
from semisup_core.importing.returning import edited_notes, with_own_columns_known
from semisup_core.limits import MAX_CLASSES, MAX_LEVELS
from semisup_core.store.corpus import Role
from semisup_core.store.editor import Editor
from semisup_core.store.encoding import text_key
from semisup_core.store.events import NONE, Event, Kind, Move, Source, Tick, Vote
from semisup_core.store.guesses import write_guesses
from semisup_core.store.imported import (
    Report,
    StoredRow,
    delete_import,
    erase_notes,
    insert_documents,
    insert_import,
    insert_rows,
    last_document_id,
    make_unlabeled,
    read_imports,
)
from semisup_core.store.questions import Question
from semisup_core.store.store import Store, read_export_moments
from semisup_core.wording import listed


def import_table(
    editor: Editor, store: Store, table: Table, role: Role, chosen: Question
) -> tuple[list[int], Report]:
    """Add a table, whose label column is for the `chosen` question.

    Return the document id of each row that has a text, and what was done.
    """
    notes, takes_labels = None, role in (Role.LABELED, Role.TEST)
    if role in Role.LABELED.kin:
        table, notes = with_own_columns_known(editor.connection, editor.state, table)
    if chosen.text_column and takes_labels:
        # Its labels are about another column than the text, so the rows come without them.
        bare = [replace(row, label=None, labels=None) for row in table.rows]
        table, role = replace(table, rows=bare), Role.UNLABELED
    arrivals, report = _store_rows(editor, table, role)
    ids = [document for document, arrival in arrivals if arrival.has_text]
    if notes:
        editor.write(edited_notes(editor.state, table, ids, notes))
    if column := table.layout.guess_column:
        store_guesses(editor, ((text_key(row.text), row.cells.get(column)) for row in table.rows))
    for question in editor.state.questions if takes_labels else ():
        columns = columns_for(question, table, is_chosen=question == chosen)
        if columns and not question.id == chosen.id == editor.question:
            cells = {document: arrival.row.cells for document, arrival in arrivals}
            if n := store_labels(editor.for_question(store, question.id), cells, columns):
                note = f"Labels given to the question {listed([question.name])}: {n:,}."
                report = replace(report, notes=[*report.notes, note])
    return ids, report


def store_labels(
    editor: Editor, cells: Mapping[int, Mapping[str, str]], columns: Mapping[str, str]
) -> int:
    """Give documents, by id, the labels in the question's `columns`. Return how many are new."""
    moments = read_export_moments(editor.connection, editor.question)
    table, arrivals = arrivals_for(editor.state, cells, columns, moments)
    editor.write(label_events(editor, table, arrivals))
    return sum(arrival.effect == Effect.GIVES for _, arrival in arrivals)


def store_guesses(editor: Editor, cells: Iterable[tuple[int, str | None]]) -> None:
    """Store the cells of a column of guesses, by text key."""
    if not editor.state.kind.takes_guesses:
        raise SemisupError("Guesses need a project with one class for each text.")
    names = {key: name for key, cell in cells if (name := (cell or "").strip())}
    if len(set(names.values())) > MAX_CLASSES:
        raise SemisupError(f"The guesses name over {MAX_CLASSES:,} classes. Check their column.")
    write_guesses(editor.connection, editor.question, names.items())


def _store_rows(
    editor: Editor, table: Table, role: Role
) -> tuple[list[tuple[int, Arrival]], Report]:
    connection = editor.connection
    plan = plan_import(connection, editor.state, table, role)
    new_ids = count(last_document_id(connection) + 1)
    arrivals = [(each.document or next(new_ids), each) for each in plan.arrivals]
    if not plan.is_known:
        step = editor.append(list(label_events(editor, table, arrivals)))
        told = told_of(table, read_imports(connection))
        import_id = insert_import(connection, step, table, role.name.lower(), plan.report, told)
        draw, new = Random().random, (each for each in arrivals if each[1].position == NONE)
        insert_documents(connection, step, ((id_, _role_of(a, role), draw()) for id_, a in new))
        rows = (
            StoredRow(id_, a.key, a.row.id, a.row.text if a.has_text else None, a.row.cells)
            for id_, a in arrivals
        )
        insert_rows(connection, import_id, rows)
    return arrivals, plan.report


def remove_import(editor: Editor, import_id: int) -> None:
    """Withdraw a file's rows, labels and classes, other than those that another file holds."""
    connection = editor.connection
    if (added_at := delete_import(connection, import_id)) is None:
        return
    erase_notes(connection)
    step = editor.append(editor.undoing([added_at]))
    # A document that came labeled and has lost its label can be a check from now on.
    state = editor.state
    bare = (state.corpus.roles == Role.LABELED) & (state.labels.imported == NONE)
    make_unlabeled(connection, step, state.corpus.ids[bare].tolist())


def _role_of(arrival: Arrival, role: Role) -> Role:
    return (
        Role.UNLABELED
        if role == Role.LABELED and arrival.effect not in (Effect.GIVES, Effect.VOTES)
        else role
    )


def label_events(
    editor: Editor, table: Table, arrivals: list[tuple[int, Arrival]]
) -> Iterator[Event]:
    """Yield the events for rows, each with its document's id. New classes are made first."""
    state, events = editor.state, _Events(editor, table, [arrival for _, arrival in arrivals])
    is_voted, given = state.voted_by_others(editor.annotator), state.log["class_id"]
    yield from events.placings
    for document, arrival in arrivals:
        row, effect, position = arrival.row, arrival.effect, arrival.position
        label = Vote(document, arrival.key, Source.IMPORTED)
        if arrival.ruling:
            yield from events.of(label._replace(source=Source.RULING), arrival.ruling)
        if arrival.votes:
            for annotator, names in arrival.votes.items():
                vote = replace(row, label=None, labels=tuple(names), unknown=())
                yield from events.of(label._replace(voter=annotator), vote)
        elif effect == Effect.MARKS:
            known = (each for each in events.ticks(row).items() if each[1] != UNKNOWN)
            yield from (label.ticking(*each, Kind.MARK) for each in known)
        elif effect == Effect.GIVES:
            # A correction must win, also where others have voted.
            overrules = position != NONE and is_voted[position]
            label = label._replace(source=Source.RULING) if overrules else label
            yield from events.of(label, row, position)
        elif effect == Effect.REPEATS and (
            again := state.kind.repeating(label, int(given[state.labels.imported[position]]))
        ):
            yield from again
        elif effect in (Effect.AGREES, Effect.REPEATS) and not is_voted[position]:
            yield from events.of(label._replace(kind=Kind.REPEAT_LABEL), row, position)


class _Events:
    def __init__(self, editor: Editor, table: Table, arrivals: list[Arrival]) -> None:
        state, self._table = editor.state, table
        news = [one for one in arrivals if one.effect in (Effect.GIVES, Effect.MARKS, Effect.VOTES)]
        names = [
            name
            for one in news
            for part in (one.row.names, one.ruling and one.ruling.names, *one.votes.values())
            for name in part or ()
        ]
        self.placings: list[Event] = []
        for name in dict.fromkeys([*(table.classes if news else ()), *names]):
            above = NONE
            for each in (*table.parents.get(class_key(name), ())[: MAX_LEVELS - 1], name):
                if (class_id := editor.class_id_in_file(each)) == NONE:
                    class_id = editor.create(each)
                    self.placings += (
                        [Move(class_id, above, Kind.PLACE_CLASS)] if above != NONE else []
                    )
                above = class_id
        self._id_of, self._n_ids = cache(editor.class_id_in_file), editor.next_class_id
        self._state = state
        # A file with a column for each class says nothing of a class that has none.
        self._absent = (
            state.classes.by_id.keys() - {*map(self._id_of, table.classes)}
            if table.classes
            else set()
        )

    def of(self, label: Vote, row: Row, position: int = NONE) -> list[Vote | Tick]:
        """Return a label event with a row's class, or with the ticks of its several classes."""
        ticks = self.ticks(row)
        if position != NONE and UNKNOWN in ticks.values():
            # What the row doesn't speak of stays as the document has it.
            held = self._state.known_ticks(position)
            ticks |= {id_: held[id_] for id_ in held if ticks.get(id_) == UNKNOWN}
        return self._state.kind.voting(label, ticks, self._n_ids)

    def ticks(self, row: Row) -> dict[int, int]:
        ticks = dict.fromkeys(map(self._id_of, self._table.classes if row.partial else ()), NO)
        ticks |= dict.fromkeys([*self._absent, *map(self._id_of, row.unknown)], UNKNOWN)
        ticks |= dict.fromkeys(map(self._id_of, row.names or ()), YES)
        return {id_: tick for id_, tick in ticks.items() if id_ != NONE}
