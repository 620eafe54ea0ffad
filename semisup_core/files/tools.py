"""Other labeling tools' exports. Only a person's accepted answer becomes a label."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from semisup_core.files.cells import as_typed
from semisup_core.files.headings import added_name
from semisup_core.files.labels import class_key
from semisup_core.files.table import Findings, Records

Entry = dict[str, Any]

_LABEL_STUDIO_BOOKKEEPING = {"annotation_id", "annotator"}
_PRODIGY_ANSWERS = {"accept", "reject", "ignore"}
_ARGILLA_RESPONSES = re.compile(r"(.+)\.responses|responses\.([^.]+)")


def is_label_studio_task(item: Any) -> bool:
    return (
        isinstance(item, dict)
        and isinstance(item.get("data"), dict)
        and (len(item) == 1 or not item.keys().isdisjoint({"annotations", "predictions"}))
    )


def from_label_studio(task: Entry, findings: Findings) -> tuple[Entry, list[str]]:
    """The user's columns and one more for each question, with the names of the latter."""
    entry = dict(task["data"])
    annotations = _objects(task.get("annotations"))
    answers: dict[str, list[Any]] = {}
    for annotation in annotations:
        for result in [] if annotation.get("was_cancelled") else _objects(annotation.get("result")):
            match result.get("value"):
                case {"choices": list(chosen)} | {"taxonomy": [[*_, _] as chosen]} if chosen:
                    question = added_name(
                        as_typed(result.get("from_name")) or "label", task["data"]
                    )
                    is_path = "taxonomy" in result["value"]
                    answers.setdefault(question, []).append(chosen[-1:] if is_path else chosen)
    if not answers and any(annotation.get("was_cancelled") for annotation in annotations):
        findings.unlabeled["skipped in Label Studio"] += 1
    elif not answers and task.get("predictions"):
        findings.unlabeled["a model's guess is not a label"] += 1
    for question, given in answers.items():
        entry[question] = _agreed(given, findings)
    return entry, list(answers)


def with_tool_answers(records: Records, sample: Sequence[Entry], findings: Findings) -> Records:
    """If a tool wrote these records, say which, and add a column of the answers that count."""
    columns = records.columns
    questions = {
        found[1] or found[2]: column
        for column in columns
        if (found := _ARGILLA_RESPONSES.fullmatch(column))
    }
    answers = {as_typed(entry.get("answer")) for entry in sample} - {""}

    readers: dict[str, Callable[[Entry], Any]]
    if questions:
        tool = "Argilla"
        readers = {
            added_name(question, columns): _argilla_reader(
                column, findings if not at else Findings()
            )
            for at, (question, column) in enumerate(questions.items())
        }
    elif answers and answers <= _PRODIGY_ANSWERS and {"label", "accept", "_task_hash"} & {*columns}:
        tool = "Prodigy"
        readers = {added_name("accepted", columns): lambda entry: _from_prodigy(entry, findings)}
    elif {*columns} >= _LABEL_STUDIO_BOOKKEEPING:
        return _by_tool(records, "Label Studio")
    elif {*columns} >= {"label", "Comments"}:
        return _by_tool(records, "doccano")
    else:
        return records

    def entries() -> Iterator[Entry]:
        for entry in records.entries:
            yield entry | {column: read(entry) for column, read in readers.items()}

    layout = replace(_by_tool(records, tool).layout, label_column=next(iter(readers)))
    return Records((*columns, *readers), entries(), layout, records.verbatim)


def _by_tool(records: Records, tool: str) -> Records:
    return replace(
        records, layout=replace(records.layout, format=f"{tool} {records.layout.format}")
    )


def _from_prodigy(entry: Entry, findings: Findings) -> Any:
    answer = entry.get("answer")
    if answer == "accept":
        chosen = choices_in(entry.get("accept"))
        return _agreed([chosen], findings) if chosen or entry.get("options") else entry.get("label")
    reason = {"reject": "rejected", "ignore": "skipped"}.get(as_typed(answer), "not answered")
    findings.unlabeled[f"{reason} in Prodigy"] += 1
    return None


def _argilla_reader(column: str, findings: Findings) -> Callable[[Entry], Any]:
    def read(entry: Entry) -> Any:
        responses = choices_in(entry.get(column))
        statuses = choices_in(entry.get(f"{column}.status")) or ["submitted"] * len(responses)
        given = []
        for response, status in zip(responses, statuses, strict=False):
            if isinstance(response, dict):
                status = response.get("status", status)
                response = response.get("value")
            if status == "submitted":
                given.append(choices_in(response))
        if responses and not given:
            findings.unlabeled["a draft or discarded in Argilla"] += 1
        return _agreed(given, findings)

    return read


def _agreed(answers: list[list[Any]], findings: Findings) -> Any:
    """The class, or list of classes, that everyone who answered gave."""
    distinct = {frozenset(class_key(as_typed(name)) for name in answer) for answer in answers}
    if len(distinct) > 1:
        findings.unlabeled["its annotators disagree"] += 1
    if len(distinct) != 1 or not answers[0]:
        return None
    return answers[0] if len(answers[0]) > 1 else answers[0][0]


def choices_in(value: Any) -> list[Any]:
    """The classes that a cell names: none, one, or a list, which in CSV is written out."""
    if isinstance(value, str) and value.startswith(('{"choices"', '["', "['", "[]")):
        # JSON, or a list as Python or NumPy prints it.
        if re.fullmatch(r"\[('[^']*',? ?)*\]", value):
            return re.findall("'([^']*)'", value)
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return [value]
    if isinstance(value, dict):
        value = value.get("choices")
    return [one for one in (value if isinstance(value, list) else [value]) if as_typed(one).strip()]


def doccano_parts(label: str, known: set[str], from_doccano: bool) -> list[str]:
    """Split classes that doccano's CSV joined with '#'. A name such as C# stays whole."""
    parts = re.split("#(?=[^#])", label)
    joined = all(parts) and (from_doccano or known.issuperset(parts))
    return parts if joined else [label]


def _objects(value: Any) -> list[Entry]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
