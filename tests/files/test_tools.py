import json

import pandas as pd
import pytest


def annotation(*choices, cancelled=False, question="topic"):
    result = {"from_name": question, "type": "choices", "value": {"choices": list(choices)}}
    return {"was_cancelled": cancelled, "result": [result]}


def labels(table):
    return [row.label for row in table.rows]


def test_label_studio_takes_only_an_answer_that_all_share(read):
    answers = [
        [annotation("a"), annotation("a")],
        [annotation("a"), annotation("b")],
        [annotation("a", "b")],
        [annotation("a", cancelled=True), annotation("b")],
        [annotation("a", cancelled=True)],
    ]
    tasks = [
        {
            "id": 90 + n,
            "data": {"id": f"0{n}", "text": "Late", "label": "old"},
            "annotations": given,
        }
        for n, given in enumerate(answers)
    ]
    table = read("a.json", json.dumps(tasks))
    assert labels(table) == ["a", None, None, "b", None]
    assert (table.rows[0].id, table.rows[0].cells["label"]) == ("00", "old")


def test_any_of_label_studios_questions_can_be_the_label(read):
    given = [annotation("post"), annotation("angry", question="mood")]
    content = json.dumps([{"data": {"text": "Late"}, "annotations": given}])
    assert labels(read("a.json", content)) == ["post"]
    assert labels(read("a.json", content, label_column="mood")) == ["angry"]


@pytest.mark.parametrize("flat", ["csv", "json"])
def test_label_studios_flat_exports(read, flat):
    several = {"choices": ["a", "b"]}
    frame = pd.DataFrame(
        {
            "annotation_id": [1, 2, 3],
            "annotator": [1, 2, 1],
            "created_at": "2026-03-01T10:00:00Z",
            "id": [1, 1, 2],
            "lead_time": [1.5, 2.25, 3.0],
            "queue": ["a", "a", json.dumps(several) if flat == "csv" else several],
            "text": ["Charged twice", "Charged twice", "Late"],
        }
    )
    content = frame.to_csv(index=False) if flat == "csv" else frame.to_json(orient="records")
    assert labels(read(f"a.{flat}", content)) == ["a", None]


def test_doccanos_joined_classes_are_told_from_c_sharp(read):
    names = ["C#", "Java", "C##Java", "Java#C#", "issue#7"]
    content = "id,text,label\n" + "".join(f"{n},Some code,{x}\n" for n, x in enumerate(names))
    assert labels(read("a.csv", content)) == ["C#", "Java", None, None, "issue#7"]


@pytest.mark.parametrize("flat", ["csv", "jsonl"])
def test_prodigy_takes_only_what_was_accepted(read, flat):
    answers = ["accept", "reject", "ignore"]
    frame = pd.DataFrame({"text": "Late", "label": ["a", "b", "a"], "answer": answers})
    content = frame.to_csv() if flat == "csv" else frame.to_json(orient="records", lines=True)
    assert labels(read(f"a.{flat}", content)) == ["a", None, None]


def test_a_prodigy_choice_needs_exactly_one_option(read):
    task = {"text": "Late", "label": "TOPIC", "options": [{"id": 0}, {"id": 1}], "answer": "accept"}
    lines = [json.dumps(task | {"accept": chosen}) for chosen in ([0], [], [0, 1])]
    assert labels(read("a.jsonl", "\n".join(lines))) == ["0", None, None]


def test_a_column_of_answers_alone_is_not_prodigy(read):
    assert labels(read("a.csv", "text,answer,label\nWhy so late,Snow,post\n")) == ["post"]


@pytest.mark.parametrize("flat", ["csv", "jsonl", "parquet"])
def test_argilla_takes_only_submitted_responses(read, flat):
    frame = pd.DataFrame(
        {
            "text": "Late",
            "status": "completed",
            "label.responses": [["a", "b"], ["a", "b"], ["a"], None],
            "label.responses.status": [
                ["draft", "submitted"],
                ["submitted"] * 2,
                ["discarded"],
                None,
            ],
            "label.suggestion": "a",
        }
    )
    content = {
        "csv": frame.to_csv(index=False),
        "jsonl": frame.to_json(orient="records", lines=True),
        "parquet": frame.to_parquet(),
    }[flat]
    assert labels(read(f"a.{flat}", content)) == ["b", None, None, None]


def test_argillas_nested_export(pairs):
    record = {
        "id": "1",
        "fields": {"text": "It is late"},
        "suggestions": {"topic": {"value": "guess"}},
        "responses": {"topic": [{"value": "post", "user_id": "u1"}]},
    }
    assert pairs("a.json", json.dumps([record])) == [("It is late", "post")]


def test_fasttext_labels_stand_anywhere_and_may_be_missing(pairs):
    content = "__label__a Late\nWet __label__b\n__label__a __label__b Both\nNone given\n"
    assert pairs("train", content) == [
        ("Late", "a"),
        ("Wet", "b"),
        ("Both", None),
        ("None given", None),
    ]
