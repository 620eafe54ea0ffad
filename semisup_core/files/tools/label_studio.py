"""Label Studio's tasks, out and in: JSON, and the flat JSON-MIN and CSV."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from semisup_core.files.cells import as_serial, as_typed
from semisup_core.files.columns import headings
from semisup_core.files.labels.cells import choices_in
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.files.labels.votes import SEMISUP, Answer, Answers
from semisup_core.files.table import Entry, Records, objects_in

_BOOKKEEPING = ("annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")
_TEMPLATE_QUESTIONS = {"label", "sentiment", "choice", "taxonomy"}
_SHELTER = "_data_"
"""What Label Studio's CSV puts before a column of data that has a question's name."""


def tasks_of(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[Entry]:
    """Yield a task for each row, to show with <Text name="text"> and <Choices name="label">."""
    is_labeled = headings.is_our_labeled_table(columns)
    label = _exported(columns) if is_labeled else None
    text = headings.last_added("text", columns)
    predicted, confidence = (headings.last_added(name, columns) for name in headings.PREDICTED)
    # A flat export would write over columns of these names.
    taken = {"id", "label", "text", *_BOOKKEEPING}
    names = ["text" if c == text else _SHELTER + c if c in taken else c for c in columns]
    if label == "labels":  # Beside the answers' "label", that would pass for the user's column.
        names[columns.index(label)] = "semisup_labels"

    def choice(answer: str | list[str]) -> list[Entry]:
        value = {"choices": answer if isinstance(answer, list) else [answer]}
        return [{"from_name": "label", "to_name": "text", "type": "choices", "value": value}]

    for row in rows:
        cells: dict[Any, Any] = dict(zip(columns, row, strict=True))
        guess = {"model_version": "semisup", "score": cells.get(confidence)}
        answered = {column for column, cell in cells.items() if cell not in (None, "")}
        shown = {"id": cells["id"]} if "id" in cells else {}
        given = [{"result": choice(cells[label])}] if label in answered else []
        guessed = [guess | {"result": choice(cells[predicted])}] if predicted in answered else []
        data = shown | dict(zip(names, row, strict=True))
        yield {"data": data, "annotations": given, "predictions": guessed}


def _exported(columns: Sequence[str]) -> str | None:
    """The column that holds our label, if these are the columns of a table of ours."""
    return next(iter(headings.added_labels(columns)), None)


def is_task(item: Any) -> bool:
    """Return whether a JSON value is one of Label Studio's tasks."""
    if not (isinstance(item, dict) and isinstance(item.get("data"), dict)):
        return False
    return len(item) == 1 or bool({"annotations", "completions", "predictions"} & item.keys())


def questions_in(tasks: Iterable[Any]) -> dict[str, tuple[int, ...]]:
    """Return the questions of some tasks, each with how often a person, and anyone, answered."""
    by_people: Counter[str] = Counter()
    by_anyone: Counter[str] = Counter()
    for task in filter(is_task, tasks):
        for column, cell in entry_of(task).items():
            if isinstance(cell, Answers):
                by_anyone[column] += 1
                by_people[column] += any(answer.annotator != SEMISUP for answer in cell)
    return {question: (by_people[question], n) for question, n in by_anyone.items()}


def exported_label(columns: Sequence[str], questions: Collection[str]) -> list[str]:
    """Return the column that took our old label along in the tasks' data, if there is one."""
    data = [column for column in columns if column not in questions]
    label = _exported(data)
    return [label] if label and headings.is_our_labeled_table(data) else []


def entry_of(task: Entry, questions: Iterable[str] = ()) -> Entry:
    """Return a task's data, and its answers under each question's name."""
    entry = _renamed_entry(task["data"], _unsheltered(task["data"]))
    exported = _exported(list(entry))
    # Answers to an export of ours are no column of the user's, so they get a name of ours.
    taken = [*entry, "label"] if exported else entry
    annotations = objects_in(task.get("annotations") or task.get("completions"))
    kept = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
    answers: dict[str, list[Answer]] = {}
    blank: list[Answer] = []
    for annotation in sorted(kept, key=lambda one: as_serial(one.get("id"))):
        who = annotation.get("completed_by")
        who = as_typed(who.get("email") or who.get("id") if isinstance(who, dict) else who)
        if annotation.get("result") == []:  # Submitted with no box ticked.
            blank.append(Answer(who, none_applies=True))
        for result in objects_in(annotation.get("result")):
            value = result.get("value")
            if isinstance(value, dict) and {"choices", "taxonomy"} & {*value}:
                question = headings.added_name(as_typed(result.get("from_name")) or "label", taken)
                chosen = choices_in(value)
                is_ours = _is_ours(entry, exported, chosen, annotation.get("lead_time"))
                answer = Answer(SEMISUP if is_ours else who, chosen, none_applies=not chosen)
                answers.setdefault(question, []).append(answer)
    excuses = {
        "skipped in Label Studio": len(kept) < len(annotations),
        "only a draft in Label Studio": task.get("drafts"),
        "a model's guess is not a label": task.get("predictions"),
    }
    unanswered = Answers([*blank, *(Answer("", excuse=why) for why in excuses if excuses[why])])
    given = {question: Answers([*blank, *some]) for question, some in answers.items()}
    return dict.fromkeys(questions, unanswered) | entry | given


def read_flat(records: Records, sample: Sequence[Entry]) -> Records | None:
    """Return the records with their annotators, if they are a flat export of Label Studio's."""
    # A spreadsheet's user may have tidied the headings.
    spelled = {"_".join(headings.words_of(column)): column for column in records.columns}
    if not {"annotation_id", "annotator"} <= {*spelled}:
        return None
    usual = {spelled[c]: c for c in (*_BOOKKEEPING, "id") if c in {*spelled} - {*records.columns}}
    records, sample = _renamed(records, usual), [_renamed_entry(entry, usual) for entry in sample]
    names = _unsheltered(records.columns)
    data = [names[c] for c in names if c.startswith((_SHELTER, "semisup_"))]
    is_multi_label = headings.is_our_multi_label_table(list(names.values()))
    exported = headings.last_added("labels" if is_multi_label else "label", data)
    if is_multi_label and names.get("label") == "label":
        names["label"] = "semisup_label"

    def annotator(entry: Entry) -> str:
        chosen = choices_in(entry.get(names.get("label", "")))
        if chosen and _is_ours(entry, exported, chosen, entry.get(names.get("lead_time", ""))):
            return SEMISUP
        return as_typed(entry.get(names["annotator"]))

    own = [names[column] for column in _BOOKKEEPING if column in names]
    # JSON-MIN's id is always the task's. In CSV the user's takes its place, if they had one.
    ids = [plain_number(as_typed(entry.get("id"))) for entry in sample]
    if "id" in names and sum(id_ == str(as_serial(id_)) for id_ in ids) > len(ids) / 2:
        own.append(names["id"])
    if exported and headings.is_our_labeled_table(list(names.values())):
        own.append(exported)
    ours = headings.added_columns(list(names.values()))
    is_json = records.layout.format.startswith("JSON")
    questions = {
        names[column]: evidence
        for column in records.columns
        if column not in (*_BOOKKEEPING, "id") and names[column] not in data
        if column == "label" or column not in ours
        if (evidence := _evidence(column, sample, names[column] != column, is_json))
    }
    return replace(
        _renamed(records, names).by_tool("Label Studio", own),
        questions=questions,
        annotator=annotator,
        task_column=names.get("id"),
        order_column=names["annotation_id"],
    )


def _renamed(records: Records, names: dict[str, str]) -> Records:
    columns = tuple(names.get(column, column) for column in records.columns)
    entries = (_renamed_entry(entry, names) for entry in records.entries)
    return replace(records, columns=columns, entries=entries)


def _renamed_entry(entry: Entry, names: dict[str, str]) -> Entry:
    return {names.get(column, column): value for column, value in entry.items()}


def _unsheltered(columns: Collection[str]) -> dict[str, str]:
    """The name for each column, with the user's own back under theirs and the tool's set aside."""
    names = {column: column.removeprefix(_SHELTER) or column for column in columns}
    for column in columns:
        if _SHELTER + column in columns:
            names[column] = headings.added_name(column, names.values())
    return names


def _is_ours(entry: Entry, exported: str | None, chosen: list[Any], lead_time: Any) -> bool:
    """Whether an annotation is the label that we exported, on which nobody has spent time since."""
    if lead_time or not entry.get(headings.last_added("label_source", list(entry)) or ""):
        return False
    keys = [class_key(as_typed(name)) for name in chosen]
    sent = entry.get(exported or "")
    spellings = ([class_key(as_typed(one)) for one in some] for some in ([sent], choices_in(sent)))
    return exported is None or keys in spellings


def _evidence(
    column: str, sample: Sequence[Entry], is_sheltered: bool, is_json: bool
) -> tuple[int, ...] | None:
    """How surely a flat export's column holds answers, or None if it is uploaded data."""
    of_task: dict[str, set[str]] = {}
    cells: list[str] = []
    is_sure, is_last = is_sheltered, 0
    for entry in sample:
        if not (cell := class_key(as_typed(entry.get(column))).removesuffix(".")):
            continue
        # JSON-MIN has the data, then the id, then the answers, then the annotator.
        at = {name: place for place, name in enumerate(entry)}
        annotator_at = at.get("annotator", -1) if is_json else -1
        if not as_typed(entry.get("annotation_id")) or at[column] < at.get("id", -1) < annotator_at:
            return None
        is_last += at.get("id", annotator_at) < at[column] == annotator_at - 1
        seen = of_task.setdefault(as_typed(entry.get("id", len(cells))), set())
        seen.add(cell)
        is_sure |= len(seen) > 1 or cell.startswith(('{"choices"', '[{"taxonomy"'))
        cells.append(cell)
    if not cells:
        return None
    n_annotated = sum(bool(as_typed(entry.get("annotation_id"))) for entry in sample)
    is_usual = len(cells) > n_annotated / 2
    n_classes = len({*cells}) if len({*cells}) <= 0.7 * len(cells) else 0
    return is_usual, is_sure * len(cells), is_last, column in _TEMPLATE_QUESTIONS, n_classes
