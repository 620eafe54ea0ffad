"""Argilla's exports, of versions 1 and 2. Only a submitted response counts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from semisup_core.files.cells import as_typed
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.cells import choices_in
from semisup_core.files.labels.votes import Answer, Answers
from semisup_core.files.table import Entry, Records, objects_in

_RESPONSES = re.compile(r"(.+)\.responses|responses\.([^.]+)")
_OWN = re.compile(
    r"(.+\.)?(responses|suggestions?|vectors)(\..+)?|.+-suggestion.*"
    r"|status|_server_id|inserted_at|updated_at|annotation_agent|prediction(_agent)?"
)


def read(records: Records, sample: Sequence[Entry]) -> Records | None:
    """Return the records with a column of answers for each question, if they are Argilla's."""
    columns = records.columns
    sources: dict[str, str] = {}
    for column in columns:
        if found := _RESPONSES.fullmatch(column):
            sources[added_name(found[1] or found[2], columns)] = column
        elif _is_first_version(column, columns, sample):
            sources[column] = column
    if not sources:
        return None

    def answered(entry: Entry) -> Entry:
        return entry | {question: _answers(entry, column) for question, column in sources.items()}

    sample = list(map(answered, sample))
    return replace(
        records.by_tool("Argilla", filter(_OWN.fullmatch, columns)),
        columns=tuple(dict.fromkeys([*columns, *sources])),
        entries=map(answered, records.entries),
        questions={name: (sum(bool(str(entry[name])) for entry in sample),) for name in sources},
    )


def _is_first_version(column: str, columns: Sequence[str], sample: Sequence[Entry]) -> bool:
    """Whether a column lists responses under a question's name, or is a record's annotation."""
    if f"{column}-suggestion" in columns or (
        column == "annotation" and "annotation_agent" in columns
    ):
        return True
    responses = (one for entry in sample for one in objects_in(entry.get(column)))
    return {"value", "status", "user_id"} <= next(responses, {}).keys()


def _answers(entry: Entry, column: str) -> Answers:
    users, statuses = (choices_in(entry.get(f"{column}.{part}")) for part in ("users", "status"))
    # Some exports drop a response's status. It is then sure only if its record is done.
    done = as_typed(entry.get("status")).lower() in ("", "completed", "validated")
    answers = []
    for place, response in enumerate(choices_in(entry.get(column))):
        given: dict[str, Any] = {
            "user_id": users[place] if place < len(users) else entry.get("annotation_agent"),
            "status": statuses[place] if place < len(statuses) else None,
        } | (response if isinstance(response, dict) else {"value": response})
        who, status = as_typed(given["user_id"]), given["status"]
        if status == "submitted" or (done and not status):
            value = given.get("value")
            answers.append(Answer(who, choices_in(value), none_applies=value == []))
        else:
            excuse = "a draft or discarded" if status else "still pending, and maybe a draft,"
            answers.append(Answer(who, excuse=f"{excuse} in Argilla"))
    if column == "annotation" and len(answers) > 1:  # One person's several classes.
        answers = [replace(answers[0], classes=[name for a in answers for name in a.classes])]
    return Answers(answers)
