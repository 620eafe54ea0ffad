"""What Label Studio 1.23 gave back for our export of six model-written tickets.

Through its API, 102 was corrected in place, 104 got its first label, and 105 a second annotation.
"""

import json
from pathlib import Path

import pytest

from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.project.commands import Commands
from semisup_core.reporting.exports import write_labeled_table

FOLDER = Path(__file__).parent / "label-studio"


def without_guesses(path):
    tasks = json.loads(path.read_text("utf-8"))
    return [(task["data"] | {"confidence": 0}, task["annotations"]) for task in tasks]


def test_our_export_is_still_the_one_that_was_sent(workspace, tmp_path):
    Commands(workspace).add(read_table(FOLDER / "tickets.csv"), "labeled")
    write_labeled_table(workspace, workspace.fit("naive-bayes"), tmp_path / "a.label-studio.json")
    sent = without_guesses(FOLDER / "sent.label-studio.json")
    for data, given in sent:  # Two columns have been added since.
        data["final_label"] = data["_data_label"] or data["predicted_label"]
        data["was_read"] = "yes" if given else "no"
    assert without_guesses(tmp_path / "a.label-studio.json") == sent


@pytest.mark.parametrize("name", ["back.json", "back-min.json", "back.csv"])
def test_corrections_win_and_the_users_ids_and_columns_come_back(name):
    original, table = read_table(FOLDER / "tickets.csv"), read_table(FOLDER / name)
    assert [(row.id, row.label, bool(row.votes)) for row in table.rows] == [
        ("101", "billing", False),
        ("102", "delivery", True),
        ("103", "login", False),
        ("104", "delivery", True),
        ("105", "billing", True),
        ("106", None, False),
    ]
    assert {*table.columns} - {*table.layout.tool_columns} == {*original.columns, "text"}
    for row, before in zip(table.rows, original.rows, strict=True):
        assert row.text == before.text
        assert before.cells.items() <= row.cells.items()


def test_a_users_other_column_called_text_makes_way_and_comes_back(workspace, tmp_path):
    upload = Upload("a.csv", b"Subject,text\nCard,Charged twice\n")
    Commands(workspace).add(read_table(upload, ReadOptions(text_columns=("Subject",))), "unlabeled")
    write_labeled_table(workspace, None, path := tmp_path / "a.label-studio.json")
    assert json.loads(path.read_text())[0]["data"]["text"] == "Card"
    (row,) = read_table(path).rows
    assert (row.text, row.cells["text"]) == ("Card", "Charged twice")
