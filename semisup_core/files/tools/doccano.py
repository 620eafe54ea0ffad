"""doccano's exports: a file for each member, or in old versions label ids under `annotations`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from semisup_core.files.cells import as_typed
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.votes import Answer, Answers
from semisup_core.files.table import Entry, Findings, Records, objects_in


def read(
    name: str, records: Records, sample: Sequence[Entry], findings: Findings
) -> Records | None:
    """Return the records with their annotator, if they are doccano's."""
    columns = {*records.columns}
    given = [one for entry in sample for one in objects_in(entry.get("annotations"))]
    if given and all({"label", "user"} <= {*one} and "start_offset" not in one for one in given):
        findings.note("This export of doccano's has the classes' numbers, and not their names.")
        question = added_name("label", columns)
        records = records.by_tool("doccano", ["id", "annotations", "annotation_approver"])
        return replace(records.answering(question, _old_answers), questions={question: ()})
    if not columns >= {"label", "Comments"}:
        return None
    if not (records.in_folder or isinstance(sample[0].get("Comments"), list)):
        # Anyone's sheet may have these headings, so its columns stay the user's.
        return records.by_tool("doccano", [])
    member = PurePosixPath(name).stem
    return replace(
        records.by_tool("doccano", ["id"]),
        questions={"label": ()},
        annotator=lambda entry: "" if member == "all" else member,
        task_column="id" if "id" in columns else None,
    )


def _old_answers(entry: Entry) -> Answers:
    chosen: dict[str, list[object]] = {}
    for one in objects_in(entry.get("annotations")):
        chosen.setdefault(as_typed(one.get("user")), []).append(one.get("label"))
    return Answers(Answer(user, labels) for user, labels in chosen.items())
