"""Whatever is exported with several classes a row reads back the same, with no flags."""

import json
import random

import pytest

from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions
from semisup_core.files.writers.formats import FORMATS, format_of, write_rows

NAMES = ["bill", "a|b", "R&D, legal", "C#", "(none)", "[]", '["x"]', "=1+1", "-1", "1.0", "007"]
NAMES += ["NA", "#N/A", 'it\'s: "so"', "tag (2)", "请求", "a.b", "text", "1", "0", "[old]"]
OWN_COLUMNS = [[], ["label"], ["labels"], ["Labels", "Labels (2)"], ["labels: bill", "confidence"]]


def export(path, shape, classes, answers, own=()):
    """Writes (yes, unknown) pairs as a labeled table, and returns the columns that it added."""
    shape, columns = shape.suited_to(format_of(path)), ["text", *own]
    most = max(len(yes or ()) for yes, _ in answers)
    added = [
        *shape.columns("label", classes, most, columns),
        added_name("label_source", columns),
        *shape.columns("predicted_label", classes, 1, columns),
        added_name("confidence", columns),
    ]
    rows = (
        [
            f"Message number {n}",
            *["mine"] * len(own),
            *shape.cells(classes, most, yes, unknown),
            None if yes is None else "partial" if unknown else "typed",
            *shape.cells(classes, 1, classes[:1]),
            0.75,
        ]
        for n, (yes, unknown) in enumerate(answers)
    )
    write_rows(path, [*columns, *added], rows)
    return added


@pytest.mark.parametrize("shape", LabelShape)
@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.suffix)
def test_answers_survive_every_shape_and_format(tmp_path, kind, shape):
    for own in OWN_COLUMNS:
        rng = random.Random(f"{kind.suffix} {shape} {own}")
        classes = rng.sample(NAMES, rng.randint(1, 8))
        answers = [(None, []), ([], [])]
        for _ in range(12):
            yes = [name for name in classes if rng.random() < 0.3]
            answers.append((yes, [c for c in classes[1:] if c not in yes and rng.random() < 0.1]))
        added = export(path := tmp_path / f"out{kind.suffix}", shape, classes, answers, own)

        table = read_table(path)
        assert table.layout.multi_label
        assert [row.labels for row in table.rows] == [y if y is None else (*y,) for y, _ in answers]
        assert [row.partial for row in table.rows] == [bool(unknown) for _, unknown in answers]
        if shape.suited_to(kind) is LabelShape.indicators:
            assert table.classes == tuple(classes)
            assert [set(row.unknown) for row in table.rows] == [set(u) for _, u in answers]
        if not kind.needs_text:
            assert list(table.layout.tool_columns) == added
        theirs = set(table.columns) - set(table.layout.tool_columns)
        assert theirs == {"text", *own}


def test_json_holds_real_lists_and_csv_guards_formulas(tmp_path):
    answers = [(["=a", "b"], []), ([], []), (None, [])]
    export(lines := tmp_path / "a.jsonl", LabelShape.separated, ["=a", "b"], answers)
    found = [json.loads(line)["labels"] for line in lines.read_text().splitlines()]
    assert found == [["=a", "b"], [], None]
    export(table := tmp_path / "a.csv", LabelShape.separated, ["=a", "b"], answers)
    found = [line.split(",")[1] for line in table.read_text().splitlines()]
    assert found == ["labels", "'=a|b", "(none)", ""]


def test_a_later_answer_in_label_studio_replaces_a_partial_one(tmp_path):
    path = tmp_path / "a.label-studio.json"
    export(path, LabelShape.list, ["a", "b"], [(["a"], ["b"]), (["a", "b"], [])])
    tasks = json.loads(path.read_text())
    result = [{"from_name": "label", "value": {"choices": ["b"]}}]
    tasks[0]["annotations"].append({"id": 9, "completed_by": 2, "lead_time": 3, "result": result})
    tasks[1]["annotations"].append({"id": 10, "completed_by": 2, "lead_time": 3, "result": []})
    path.write_text(json.dumps(tasks))
    found = [(row.labels, row.partial) for row in read_table(path).rows]
    assert found == [(("b",), False), ((), False)]


@pytest.mark.parametrize("shape", LabelShape)
def test_a_one_class_project_takes_only_the_rows_with_one_class(tmp_path, shape):
    export(path := tmp_path / "a.csv", shape, ["a", "b"], [(["a", "b"], []), (["b"], []), ([], [])])
    table = read_table(path, ReadOptions(multi_label=False))
    assert [(row.label, row.labels) for row in table.rows] == [
        (None, None),
        ("b", None),
        (None, None),
    ]
    assert table.looks_multi_label
    assert not table.layout.multi_label


def test_a_column_of_the_users_called_labels_does_not_make_an_export_multi_label(read):
    table = read(
        "a.csv", "text,labels,label,label_source,predicted_label,confidence\nT,x,a|b,typed,a,1"
    )
    assert not table.layout.multi_label
    assert table.rows[0].label == "a|b"
