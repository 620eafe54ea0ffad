from datetime import date

import pandas as pd
import pyreadstat
import pytest

from semisup_core import Project
from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.writers.formats import write_rows

CODES = {10: "billing", 20: "delivery", 30: "login", 99: "No answer"}


@pytest.fixture
def survey(tickets):
    texts, labels = tickets(30)
    codes = {name: code for code, name in CODES.items()}
    return pd.DataFrame(
        {
            "q1": [*texts[:-1], "NA"],
            "label": [codes[name] for name in labels[:12]] + [99] * 18,
            "sure": [1, 2, 5] * 10,
            "day": [date(2025, 3, 1 + number) for number in range(30)],
        }
    )


def save(survey, path):
    about = {
        "column_labels": {"q1": "Why did you write?"},
        "variable_value_labels": {"label": CODES, "sure": {1: "Not at all", 5: "Très"}},
    }
    if path.suffix == ".sav":
        pyreadstat.write_sav(survey, path, missing_ranges={"label": [99], "q1": ["NA"]}, **about)
    else:
        survey = survey.replace({"label": {99: "a"}, "q1": {"NA": ""}})
        pyreadstat.write_dta(survey, path, missing_user_values={"label": ["a"]}, **about)
    return path


@pytest.mark.parametrize("name", ["survey.sav", "survey.dta"])
def test_codes_come_in_as_their_labels_and_missing_codes_as_gaps(survey, tmp_path, name):
    table = read_table(save(survey, tmp_path / name))
    assert [row.text for row in table.rows] == survey["q1"][:-1].tolist()
    assert [row.label for row in table.rows] == ["billing", "delivery", "login"] * 4 + [None] * 17
    assert [row.cells["sure"] for row in table.rows[:3]] == ["Not at all", "2", "Très"]
    assert table.rows[0].cells["day"] == "2025-03-01"
    assert table.layout.titled("q1") == "q1: Why did you write?"

    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:300])
    with pytest.raises(SemisupError, match="damaged"):
        read_table(tmp_path / name)


def test_a_file_goes_back_with_its_codes_and_several_classes_as_zeros_and_ones(survey, tmp_path):
    project = Project.create(tmp_path / "project")
    ids = project.add(save(survey, tmp_path / "in.sav"), "labeled")
    project.describe("login", code=7)
    project.label(ids[12], "late")
    project.question("tags", multi_label=True).label_many({1: ["a b"], 2: ["a b", "c"], 3: []})
    project.export(out := tmp_path / "out.sav", method="baseline")

    found, meta = pyreadstat.read_sav(out)
    assert meta.column_names_to_labels["q1"] == "Why did you write?"
    assert found[["sure", "day"]].to_numpy().tolist() == survey[["sure", "day"]].to_numpy().tolist()
    assert meta.variable_value_labels["sure"] == {1: "Not at all", 5: "Très"}
    codes = {10: "billing", 20: "delivery", 7: "login", 4: "late"}
    assert meta.variable_value_labels["final_label"] == codes
    assert found["semisup_label"][:13].tolist() == [10, 20, 7] * 4 + [4]
    ticks = found[["tags_labels_a_b", "tags_labels_c"]].fillna(-1)
    assert ticks[:4].to_numpy().tolist() == [[1, 0], [1, 1], [0, 0], [-1, -1]]

    again = Project.create(tmp_path / "again")
    again.add(out, "labeled")
    assert again.labels() == project.labels()


def test_any_heading_and_any_text_reads_back(tmp_path):
    columns = ["text", "Why so?", "why-so", "1st", "by", "Größe", "满意吗？", "x" * 80, "Q1", "Q11"]
    rows = [
        [f"=1+1 é\n😀 {'long ' * 90}{n}", "007", "1.5", "", "a", "-3", "是", "b", "ü" * 300, "c"]
        for n in range(3)
    ]
    write_rows(path := tmp_path / "odd.sav", columns, rows)
    assert [row.cells for row in read_table(path).rows] == [
        dict(zip(columns, row, strict=True)) for row in rows
    ]
    with pytest.raises(SemisupError, match="32,767 bytes"):
        write_rows(path, ["text"], [["é" * 20_000]])
