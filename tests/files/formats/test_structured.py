import datetime
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from semisup_core.errors import SemisupError

FRAME = pd.DataFrame({"text": ["Charged twice", "No link", "Late"], "label": [1, None, -1]})
ROWS = [("Charged twice", "1"), ("No link", None), ("Late", None)]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
@pytest.mark.parametrize("indent", [0, 2])
def test_json_in_each_of_pandas_shapes(pairs, orient, indent):
    assert pairs("a.json", FRAME.to_json(orient=orient, indent=indent)) == ROWS


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize("lines", [True, False])
def test_json_and_json_lines_under_each_others_name(pairs, name, lines):
    assert pairs(name, FRAME.to_json(orient="records", lines=lines)) == ROWS


@pytest.mark.parametrize(
    ("document", "rows"),
    [
        (["Late", "Wet"], [("Late", None), ("Wet", None)]),
        ({"post": ["Late"], "pay": ["Too dear"]}, [("Late", "post"), ("Too dear", "pay")]),
        ({"text": ["Late"], "label": ["post"]}, [("Late", "post")]),
        ([["text", "label"], ["Late", "post"]], [("Late", "post")]),
        ({"text": "Late", "label": True}, [("Late", "true")]),
        ([{"ticket": {"body": "It is late"}, "class": ["post"]}], [("It is late", "post")]),
        ([{"text": "Cut \ud83d"}], [("Cut \ufffd", None)]),
    ],
)
def test_other_json_shapes(pairs, document, rows):
    assert pairs("a.json", json.dumps(document)) == rows


def test_a_label_that_first_appears_late_is_found(pairs):
    lines = ['{"text": "a text"}'] * 1500 + ['{"text": "last", "label": "x"}']
    assert pairs("a.jsonl", "\n".join(lines))[-1] == ("last", "x")


def test_broken_json_is_refused_by_its_line(read):
    with pytest.raises(SemisupError, match="line 3"):
        read("a.jsonl", '{"text": "a"}\n\n{"text": "b\n')


def test_parquet_keeps_whole_numbers_and_flattens_structs(read):
    buffer = io.BytesIO()
    extra = {"id": [2**60 + 1, None, 3], "meta": [{"day": datetime.date(2026, 3, 1)}] * 3}
    pq.write_table(pa.table({**FRAME.to_dict("list"), **extra}), buffer)
    rows = read("a.parquet", buffer.getvalue()).rows
    assert [(row.text, row.label) for row in rows] == ROWS
    assert (rows[0].id, rows[0].cells["meta.day"]) == (str(2**60 + 1), "2026-03-01")
    with pytest.raises(SemisupError, match="damaged"):
        read("a.parquet", buffer.getvalue()[:-20])


@pytest.fixture
def workbook():
    book = Workbook()
    book.active.title = "Cover"
    book.active.append(["Tickets of the first quarter"])
    march, april = book.create_sheet("March"), book.create_sheet("April")
    for row in [
        ["id", "text", "label", "day"],
        [7, "Charged twice", -1, datetime.date(2026, 3, 1)],
    ]:
        march.append(row)
    march["A2"].number_format = "000"
    for row in [["text", "label"], ["Late", 2.0]]:
        april.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def test_a_workbook_is_read_past_its_cover_with_cells_as_shown(read, workbook):
    table = read("a.xlsx", workbook)
    assert table.rows[0].cells == {
        "id": "007",
        "text": "Charged twice",
        "label": "-1",
        "day": "2026-03-01",
    }
    assert table.rows[0].label == "-1"
    assert table.layout.sheets == ("Cover", "March", "April")
    assert 'Read the sheet "March", not "Cover", "April"' in table.notes[0]


def test_a_sheet_can_be_chosen(pairs, workbook):
    assert pairs("a.xlsx", workbook, sheet="april") == [("Late", "2")]
    assert pairs("a.xlsx", workbook, sheet="3") == [("Late", "2")]
    with pytest.raises(SemisupError, match=r'no sheet "May".*"March"'):
        pairs("a.xlsx", workbook, sheet="May")
