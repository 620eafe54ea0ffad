"""The questions that a project asks of its corpus."""

import json
import sqlite3
from dataclasses import dataclass

from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.store.events import Kind, Source

FIRST_QUESTION = 1
MAX_QUESTIONS = 20


@dataclass(frozen=True)
class Question:
    id: int = FIRST_QUESTION
    name: str = "label"
    text_column: str | None = None
    """The column that it reads, in place of the corpus's text."""
    codebook: int | None = None
    """The question whose classes it has, in place of its own."""
    after_question: int | None = None
    after_class: int | None = None
    """It is asked only of the documents to which that other question gives this class."""


def read_questions(connection: sqlite3.Connection) -> tuple[Question, ...]:
    (found,) = connection.execute(
        "SELECT json_group_array(json_array("
        "id, name, text_column, codebook, after_question, after_class)) FROM questions"
    ).fetchone()
    return tuple(Question(*values) for values in sorted(json.loads(found)))


def question_named(questions: tuple[Question, ...], name: str) -> Question | None:
    return next((one for one in questions if class_key(one.name) == class_key(name)), None)


def write_question(connection: sqlite3.Connection, question: Question) -> None:
    """Add a question, or rename one. Nothing else of it ever changes."""
    others = tuple(one for one in read_questions(connection) if one.id != question.id)
    if not class_key(question.name):
        raise SemisupError("A question needs a name. Type one.")
    if question_named(others, question.name):
        raise SemisupError(f"There is already a question called {question.name!r}. Choose another.")
    if len(others) >= MAX_QUESTIONS:
        raise SemisupError(f"A project can ask at most {MAX_QUESTIONS} questions. Make another.")
    connection.execute(
        "INSERT INTO questions (id, name, text_column, codebook, after_question, after_class) "
        "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name",
        (*vars(question).values(),),
    )


def labeled_by_files(connection: sqlite3.Connection, question: int) -> list[int]:
    """Return the ids of the documents whose first label for a question came from a file."""
    found = connection.execute(
        "SELECT document, source, min(id) FROM events WHERE question = ? AND kind = ? "
        "GROUP BY document",
        (question, Kind.LABEL),
    )
    return [id_ for id_, source, _ in found if source == Source.IMPORTED]
