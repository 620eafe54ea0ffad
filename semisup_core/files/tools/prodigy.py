"""Prodigy's exports: a line for each task that someone answered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from semisup_core.files.cells import as_typed
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.cells import choices_in
from semisup_core.files.labels.votes import Answer, Answers
from semisup_core.files.table import Entry, Records

_OWN = {"answer", "accept", "options", "label", "config", "spans", "tokens", "flagged"}


def read(records: Records, sample: Sequence[Entry]) -> Records | None:
    """Return the records with a column of the accepted answers, if they are Prodigy's."""
    columns = records.columns
    verdicts = {as_typed(entry.get("answer")) for entry in sample} - {""}
    if not verdicts or verdicts - {"accept", "reject", "ignore"}:
        return None
    if not {"label", "accept", "_task_hash"} & {*columns}:
        return None
    question = added_name("accepted", columns)
    own = [c for c in columns if c.startswith("_") or c.partition(".")[0] in _OWN]
    records = records.by_tool("Prodigy", own).answering(question, lambda e: Answers([_answer(e)]))
    task = "_input_hash" if "_input_hash" in columns else None
    return replace(records, questions={question: ()}, task_column=task)


def _answer(entry: Entry) -> Answer:
    who = as_typed(entry.get("_annotator_id") or entry.get("_session_id"))
    verdict, chosen = entry.get("answer"), choices_in(entry.get("accept"))
    options = [option for option in choices_in(entry.get("options")) if isinstance(option, dict)]
    about = "" if chosen or options else as_typed(entry.get("label")).strip()
    if verdict == "accept":
        names = [about] if about else [_name(one, options) for one in chosen]
        return Answer(who, names, about, none_applies=bool(options) and not chosen)
    if verdict == "reject":
        return Answer(who, about=about, excuse="rejected in Prodigy")
    return Answer(who, excuse=f"{'skipped' if verdict == 'ignore' else 'not answered'} in Prodigy")


def _name(chosen: Any, options: list[Entry]) -> Any:
    """An option's id, unless that is only a number and the option has a text."""
    texts = {as_typed(option.get("id")): option.get("text") for option in options}
    id_ = as_typed(chosen)
    return (id_.removeprefix("-").isdigit() and texts.get(id_)) or chosen
