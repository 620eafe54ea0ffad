"""Rayyan's exports, which keep each screener's decision in a reference's notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from semisup_core.files.cells import as_typed
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.votes import Answer, Answers
from semisup_core.files.table import Entry, Records

_INCLUSION = re.compile(r"RAYYAN-INCLUSION:\s*\{?([^}|]*)")
_DECISION = re.compile(r'"([^"]+)"\s*(?:=>|:)\s*"(\w+)"')


def read(records: Records, sample: Sequence[Entry]) -> Records | None:
    """Return the records with a column of the decisions, if they are Rayyan's."""
    notes = next((column for column in records.columns if column.lower() in ("notes", "note")), "")
    marks = (f"{entry.get(notes)} {entry.get('key')}".lower() for entry in sample)
    if not notes or records.layout.label_column or not any("rayyan-" in mark for mark in marks):
        return None
    question, records = added_name("decision", records.columns), records.by_tool("Rayyan", [])
    records = records.answering(question, lambda entry: _answers(entry.get(notes)))
    return replace(records, layout=replace(records.layout, label_column=question))


def _answers(notes: object) -> Answers:
    found = _INCLUSION.search(as_typed(notes))
    decisions = dict(_DECISION.findall(found[1])) if found else {}
    if "Maybe" in decisions.values() and "Included" not in decisions.values():
        return Answers([Answer("", excuse="a screener said Maybe in Rayyan")])
    given = [Answer(who, [said]) for who, said in decisions.items() if said != "Maybe"]
    return Answers(given or [Answer("")])
