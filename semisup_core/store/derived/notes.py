"""Notes on documents. Like a vote, a note names its text, so it covers the copies."""

from collections import defaultdict

from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.store.events import Kind
from semisup_core.store.log import shown_name
from semisup_core.store.state import State

MOST_CHARACTERS = 2000


def as_note(note: object) -> str:
    """Return a note as it is stored. An empty one withdraws the last."""
    if len(words := as_typed(note).strip()) > MOST_CHARACTERS:
        raise SemisupError(f"A note can have at most {MOST_CHARACTERS:,} characters. Shorten it.")
    return words


def notes_by_row(
    state: State, annotator: str | None = None, *, signed: bool = False
) -> dict[int, str]:
    """Return one annotator's newest notes, or everyone's, `signed` anyway if there are several."""
    log = state.log
    events = log.events[log.where(Kind.NOTE)]
    rows = state.corpus.rows_of_keys(events["text_key"]).tolist()
    newest = {
        (row, log.annotators[number]): log.words[event]
        for row, number, event in zip(rows, events["annotator"], events["id"].tolist(), strict=True)
    }
    standing = {
        (row, who): note
        for (row, who), note in newest.items()
        if row >= 0 and note and annotator in (None, who)
    }
    is_signed = signed or len({who for _, who in standing}) > 1
    notes: defaultdict[int, list[str]] = defaultdict(list)
    for (row, who), note in standing.items():
        notes[row].append(f"{shown_name(who)}: {note}" if is_signed else note)
    return {row: "\n".join(lines) for row, lines in notes.items()}
