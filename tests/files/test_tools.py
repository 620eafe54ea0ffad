import json

import pandas as pd
import pytest

from semisup_core import Project


def annotation(*choices, cancelled=False, question="topic"):
    result = {"from_name": question, "type": "choices", "value": {"choices": list(choices)}}
    return {"was_cancelled": cancelled, "result": [result]}


def labels(table):
    return [row.label for row in table.rows]


def test_label_studio_takes_only_one_class_that_most_chose(read):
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


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


def flat_export(**columns):
    n_rows = len(next(iter(columns.values())))
    texts = [f"The parcel number {n} is late" for n in range(n_rows)]
    bookkeeping = {"annotation_id": range(n_rows), "annotator": 1, "id": range(n_rows)}
    frame = pd.DataFrame(bookkeeping | {"text": texts} | columns)
    return frame.sort_index(axis=1).to_csv(index=False)


def test_label_studios_label_is_the_question_most_often_answered(read):
    given = [[annotation("odd", question="flag"), annotation("a", question="team")]]
    given += [[annotation("b", question="team")]]
    table = read(
        "a.json", json.dumps([{"data": {"text": "Late"}, "annotations": a} for a in given])
    )
    assert labels(table) == ["a", "b"]
    assert 'could also be "flag"' in " ".join(table.notes)


def test_between_two_equal_questions_none_is_taken(read):
    given = [annotation("high", question="urgency"), annotation("post", question="team")]
    table = read("a.json", json.dumps([{"data": {"text": "Late"}, "annotations": given}]))
    assert labels(table) == [None]
    assert 'could be "urgency", "team"' in table.notes[0]


def test_a_column_that_is_filled_without_an_annotation_was_uploaded(read):
    content = flat_export(label=["a", "b", "a"], team=["x", "x", ""], annotation_id=[1, 2, ""])
    assert labels(read("a.csv", content)) == ["x", "x", None]


def test_an_answer_beats_an_uploaded_column_with_a_likelier_name(read):
    table = read("a.csv", flat_export(category=["web", "app"] * 3, team=["x", "y", "z"] * 2))
    assert labels(table) == ["x", "y", "z"] * 2
    assert 'could also be "category"' in table.notes[0]


def test_a_class_in_a_taxonomy_is_its_whole_path(read):
    paths = [[["Pay", "Other"]], [["Post", "Other"]], [["Pay"], ["Post"]]]
    values = [{"taxonomy": chosen} for chosen in paths]
    tasks = [
        {"data": {"text": "Late"}, "annotations": [{"result": [{"value": v}]}]} for v in values
    ]
    expected = ["Pay/Other", "Post/Other", None]
    assert labels(read("a.json", json.dumps(tasks))) == expected
    assert labels(read("a.csv", flat_export(tree=[json.dumps([v]) for v in values]))) == expected


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_taxonomy_comes_into_a_project_as_a_tree(tmp_path, multi_label):
    paths = [["Pay", "Card", "Lost"], ["Pay", "N/A"], ["Post"], ["Post", "Late"], ["N/A"]]
    results = ([{"value": {"taxonomy": [path]}}] for path in paths)
    tasks = [
        {"data": {"text": f"Text {n}"}, "annotations": [{"result": r}]}
        for n, r in enumerate(results)
    ]
    (tmp_path / "a.json").write_text(json.dumps(tasks))
    project = Project.create(tmp_path / "p", multi_label=multi_label)
    project.add(tmp_path / "a.json", "labeled")
    assert project.codebook().fillna("")[["name", "parent", "labeled"]].to_numpy().tolist() == [
        ["N/A", "", 1],
        ["Pay", "", 2],
        ["Pay/Card", "Pay", 1],
        ["Pay/Card/Lost", "Pay/Card", 1],
        ["Pay/N/A", "Pay", 1],
        ["Post", "", 2],
        ["Post/Late", "Post", 1],
    ]


def test_old_completions_count_and_drafts_do_not(read):
    tasks = [
        {"data": {"text": "Late"}, "completions": [annotation("a") | {"completed_by": {"id": 4}}]},
        {"data": {"text": "Wet"}, "annotations": [], "drafts": [annotation("b")]},
    ]
    table = read("a.json", json.dumps(tasks))
    assert [(row.label, row.votes) for row in table.rows] == [("a", (("4", "a"),)), (None, ())]
    assert "only a draft" in table.notes[-1]


def test_an_annotators_later_answer_stands_even_when_it_is_listed_first(read):
    content = flat_export(label=["new", "old"], annotation_id=[9, 2], id=1, text="It is late")
    assert labels(read("a.csv", content)) == ["new"]


def test_a_task_number_is_not_the_id_unless_it_is_chosen(read):
    numbered, coded = flat_export(label=["a"]), flat_export(label=["a"], id=["T-7"])
    assert read("a.csv", numbered).rows[0].id is None
    assert "id" in read("a.csv", numbered).layout.tool_columns
    assert read("a.csv", numbered, id_column="id").rows[0].id == "0"
    assert read("a.csv", coded).rows[0].id == "T-7"


def test_doccanos_file_for_each_member(read, zipped):
    def member(*given):
        rows = enumerate(zip(["Late", "Wet"], given, strict=True))
        return lines(*({"id": n, "text": t, "label": x, "Comments": []} for n, (t, x) in rows))

    files = {
        "a.jsonl": member([], []),
        "b.jsonl": member(["x"], ["y"]),
        "c.jsonl": member(["y"], []),
    }
    assert [(row.id, row.label, row.votes) for row in read("a.zip", zipped(files)).rows] == [
        (None, None, (("b", "x"), ("c", "y"))),
        (None, "y", (("b", "y"),)),
    ]


def test_an_old_doccano_export_has_numbers_for_classes(read):
    table = read(
        "a.jsonl", lines({"id": 1, "text": "Late", "annotations": [{"label": 3, "user": 1}]})
    )
    assert labels(table) == ["3"]
    assert "not their names" in table.notes[0]


def test_doccanos_fasttext_has_quotes_and_comments(pairs):
    content = '"__label__a Late, and ""wet"" "\n__label__b Lost __comment__not sure\n'
    assert pairs("all.txt", content) == [('Late, and "wet"', "a"), ("Lost", "b")]


def test_a_fasttext_class_that_may_be_cut_at_a_space_is_noted(read):
    table = read("all.txt", "__label__late post Not here\n__label__late post Still waiting\n")
    assert 'of "late" starts with "post"' in table.notes[0]


def test_in_prodigy_no_to_the_only_class_is_the_other_class(read):
    tasks = [{"text": "Late", "label": "POST", "answer": a} for a in ("accept", "reject", "ignore")]
    assert labels(read("a.jsonl", lines(*tasks))) == ["POST", "not POST", None]


def test_prodigys_lines_about_one_text_are_one_document(read):
    said = [(1, "p", "a", "reject"), (1, "p", "b", "accept"), (2, "p", "a", "accept")]
    said += [(2, "q", "a", "reject")]
    keys = ("_input_hash", "_annotator_id", "label", "answer")
    content = lines(*({"text": "Late"} | dict(zip(keys, one, strict=True)) for one in said))
    assert labels(read("a.jsonl", content)) == ["b", None]


def test_a_prodigy_option_with_a_number_is_named_by_its_text(read):
    options = [{"id": 0, "text": "Post"}, {"id": "PAY", "text": "About money"}]
    tasks = [
        {"text": "Late", "options": options, "answer": "accept", "accept": [a]} for a in (0, "PAY")
    ]
    assert labels(read("a.jsonl", lines(*tasks))) == ["Post", "PAY"]


@pytest.mark.parametrize("flat", ["csv", "jsonl"])
def test_argilla_1_lists_responses_under_the_question(read, flat):
    given = [[{"user_id": "u", "value": "a", "status": s}] for s in ("submitted", "draft")]
    frame = pd.DataFrame({"text": "Late", "team": given, "team-suggestion": "b"})
    content = frame.to_csv() if flat == "csv" else frame.to_json(orient="records", lines=True)
    assert labels(read(f"a.{flat}", content)) == ["a", None]


def test_a_pending_argilla_record_may_hold_a_draft(read):
    record = {"fields": {"text": "It is late"}, "responses": {"team": [{"value": "a"}]}}
    table = read("a.json", json.dumps([record | {"status": s} for s in ("completed", "pending")]))
    assert labels(table) == ["a", None]
    assert "pending" in table.notes[-1]


def test_a_flat_export_is_known_after_a_spreadsheet_changed_it(read):
    content = flat_export(team=["a", "b"], id=1.0, text="It is late", annotator=[1, 2])
    (row,) = read("a.csv", content.replace("annotation_id", "Annotation ID")).rows
    assert (row.id, row.votes) == (None, (("1", "a"), ("2", "b")))
