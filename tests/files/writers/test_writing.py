import csv
import json
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.names import class_key
from semisup_core.files.reading import read_table
from semisup_core.files.writers.formats import CSV_FOR_SPREADSHEETS, FORMATS, write_rows

COLUMNS = ["text", "label", "label_source", "predicted_label", "confidence"]
FORMULAS = ["=SUM(1,2)", "+1+1", "-1+1", "@A1", " =1", "\t=1", "'=1", "#N/A"]

AWKWARD = [*"=+-@'\",;|\t\r\n\\#\0 ", "_x000D_", "_x005F_", "x005F_", "text", "-1", '["a"]', "```"]
TEXTS = st.lists(st.text() | st.sampled_from(AWKWARD), min_size=1, max_size=5).map("".join)
NAMES = TEXTS.map(str.strip).filter(class_key)
ROWS = st.lists(
    st.tuples(TEXTS.filter(str.strip), st.none() | NAMES),
    min_size=1,
    max_size=6,
    unique_by=lambda row: row[1] and class_key(row[1]),
)


EXACT = [kind for kind in (*FORMATS, CSV_FOR_SPREADSHEETS) if kind.suffix != ".raw.csv"]


@pytest.mark.parametrize("kind", EXACT, ids=lambda kind: kind.suffix)
@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(rows=ROWS)
def test_any_text_and_label_come_back_and_no_prediction_does(tmp_path_factory, kind, rows):
    path = tmp_path_factory.getbasetemp() / f"out{kind.suffix}"
    if kind.suffix == ".sav":  # SPSS pads each text with spaces, and ends it at a NUL.
        rows = [(t.replace("\0", "0").rstrip(), n and n.replace("\0", "0")) for t, n in rows]
    write_rows(path, COLUMNS, [[*row, "typed", "a guess", 0.5] for row in rows], kind)
    assert [(row.text, row.label) for row in read_table(path).rows] == rows


def test_no_cell_of_a_csv_starts_a_formula_and_numbers_stay_numbers(tmp_path):
    write_rows(tmp_path / "a.csv", ["=head"], [[cell] for cell in [*FORMULAS, "-1", "-2.5"]])
    with (tmp_path / "a.csv").open(newline="") as stream:
        *escaped, error, minus_one, amount = [cell for (cell,) in csv.reader(stream)]
    assert escaped == ["'" + cell for cell in ["=head", *FORMULAS[:-1]]]
    assert (error, minus_one, amount) == ("#N/A", "-1", "-2.5")


def test_a_workbook_holds_texts_as_texts(tmp_path):
    write_rows(tmp_path / "a.xlsx", ["text", "confidence"], [[t, 0.5] for t in [*FORMULAS, "007"]])
    _, *rows = load_workbook(tmp_path / "a.xlsx").active.rows
    assert [(text.value, text.data_type) for text, _ in rows] == [
        (t, "s") for t in [*FORMULAS, "007"]
    ]
    assert rows[0][1].value == 0.5


def test_a_text_too_long_for_excel_is_refused_and_the_old_file_stays(tmp_path):
    (tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(SemisupError, match="row 3 has more"):
        write_rows(tmp_path / "a.xlsx", ["text"], [["short"], ["a" * 40_000]])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_pandas_reads_our_parquet(tmp_path):
    write_rows(tmp_path / "a.parquet", ["id", "confidence"], [["007", 0.25]])
    assert pd.read_parquet(tmp_path / "a.parquet").to_dict("records") == [
        {"id": "007", "confidence": 0.25}
    ]


def test_label_studio_gets_labels_as_annotations_and_guesses_as_predictions(tmp_path):
    path = tmp_path / "a.label-studio.json"
    write_rows(
        path, COLUMNS, [["Late", "post", "typed", "pay", 0.5], ["Wet", None, None, "pay", 0.9]]
    )
    labeled, guessed = json.loads(path.read_text())
    assert labeled["annotations"][0]["result"] == [
        {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": ["post"]}}
    ]
    assert (guessed["annotations"], guessed["predictions"][0]["score"]) == ([], 0.9)


def test_an_added_column_takes_a_name_that_is_free():
    assert added_name("label", ["text"]) == "label"
    assert added_name("label", ["Label "]) == "semisup_label"
    assert added_name("label", ["label", "semisup_label"]) == "semisup_label_2"


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(SemisupError, match=r"\.csv, "):
        write_rows(tmp_path / "a.doc", ["text"], [])


def test_a_raw_csv_has_every_cell_as_it_is(tmp_path):
    rows = [[cell] for cell in FORMULAS]
    assert write_rows(tmp_path / "a.csv", ["text"], rows) == 7
    assert write_rows(tmp_path / "a.raw.csv", ["text"], rows) == 0
    assert list(pd.read_csv(tmp_path / "a.raw.csv", na_filter=False)["text"]) == FORMULAS


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12", "-3", "none"], [12, -3, "none"]),
        (["1.50", "2.25"], [1.5, 2.25]),
        (
            ["2026-03-01", "2026-03-01 09:30:00"],
            [datetime(2026, 3, 1), datetime(2026, 3, 1, 9, 30)],
        ),
        (["TRUE"], [True]),
        (["007", "123"], None),
        (["567900433542488064", "5"], None),
        (["1.1", "1.10"], None),
        (["2026-02-30"], None),
        (["Late", "Wet", "42"], None),
    ],
)
def test_a_workbook_types_numbers_and_dates_but_not_codes(tmp_path, cells, values):
    write_rows(path := tmp_path / "a.xlsx", ["text", "x"], [["Late", cell] for cell in cells])
    assert [cell.value for cell in load_workbook(path).active["B"][1:]] == (values or cells)
    assert [row.cells["x"] for row in read_table(path).rows] == cells


def test_a_result_outlives_an_output_that_another_program_has_locked(tmp_path, monkeypatch):
    (out := tmp_path / "out.csv").write_text("old")
    real = type(out).replace

    def replace(source, target):
        if target == out:
            raise PermissionError(13, "Access is denied")
        return real(source, target)

    monkeypatch.setattr(type(out), "replace", replace)
    for number in (2, 3):
        with pytest.raises(SemisupError, match=rf"saved as .*\({number}\) out.csv"):
            write_rows(out, ["text"], [[f"run {number}"]])
    found = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert found == {"out.csv": "old", **{f"({n}) out.csv": f"text\nrun {n}\n" for n in (2, 3)}}
