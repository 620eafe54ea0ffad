"""Filling in a project's guesses: from a list, or from an endpoint, at once or on a thread."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from threading import Event, Thread

from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import added_name
from semisup_core.files.table import Table
from semisup_core.inputs import as_class_name
from semisup_core.labeling.guessing import Endpoint, Request
from semisup_core.project.commands import Commands


def with_guesses(table: Table, guesses: Iterable[object] | None) -> Table:
    """Return the table with a column of guesses, of which there is one for each row given."""
    if guesses is None:
        return table
    is_list = isinstance(guesses, Iterable) and not isinstance(guesses, str | Mapping)
    names = [as_class_name(guess) or "" for guess in (guesses if is_list else ())]
    if not is_list or len(names) != len(table.rows) + len(table.textless):
        raise SemisupError("Pass one guess for each text, with None where there is none.")
    # It is none of the user's columns, so new guesses don't make the same texts new documents.
    column = added_name("guess", [*table.columns, "guess"])
    kept = (name for at, name in enumerate(names) if at not in table.textless)
    rows = [replace(row, cells={**row.cells, column: next(kept)}) for row in table.rows]
    tool_columns = (*table.layout.tool_columns, column)
    layout = replace(table.layout, guess_column=column, tool_columns=tool_columns)
    return replace(table, rows=rows, columns=(*table.columns, column), layout=layout)


def fill_guesses(commands: Commands, request: Request, endpoint: Endpoint) -> Iterator[list[str]]:
    """Store the answers as they come, so that a stop loses none, and yield each few."""
    commands.member.require_owner()
    for guesses in request.answers(endpoint):
        commands.guess(guesses)
        yield list(guesses.values())


class Guessing:
    def __init__(self, commands: Commands, request: Request, endpoint: Endpoint) -> None:
        self.n_texts, self.n_done, self.error = len(request.waiting), 0, ""
        self._stopped = Event()
        self._thread = Thread(target=self._run, args=(commands, request, endpoint), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self, commands: Commands, request: Request, endpoint: Endpoint) -> None:
        try:
            for names in fill_guesses(commands, request, endpoint):
                self.n_done += len(names)
                if self._stopped.is_set():
                    break
        except SemisupError as error:
            self.error = str(error)


RUNNING: dict[str, Guessing] = {}
"""By project uid, so that a reloaded tab can still stop what it started."""
