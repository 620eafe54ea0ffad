import io

import pytest
from openpyxl import Workbook
from openpyxl.styles import PatternFill

from semisup_core.errors import SemisupError


def workbook(*rows, merged=(), coloured=0, **cells):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    for column in range(1, coloured + 1):
        book.active.cell(1, column).fill = PatternFill("solid", "FFCC00")
    for place, value in cells.items():
        book.active[place] = value
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_merged_cell_labels_every_row_that_it_spans(pairs):
    rows = [["Tickets"], ["text", "label"], ["Late", "post"], ["Wet"], ["Too dear"]]
    content = workbook(*rows, merged=["A1:B1", "B3:B4"])
    assert pairs("a.xlsx", content) == [("Late", "post"), ("Wet", "post"), ("Too dear", None)]


def test_an_error_cell_is_empty_and_named(read):
    table = read("a.xlsx", workbook(["text", "label"], ["Late", "#N/A"], ["#NAME?", "a"]))
    assert [(row.text, row.label) for row in table.rows] == [("Late", None)]
    assert '"B2", "A3"' in table.notes[0]


def test_a_formula_with_no_saved_value_is_named(read):
    table = read("a.xlsx", workbook(["text", "label"], ["Late", "=LOWER(A2)"]))
    assert 'no saved value as empty: "B2"' in table.notes[0]
    with pytest.raises(SemisupError, match="no saved value"):
        read("a.xlsx", workbook(["text", "label"], ["=B2", "a"]))


def test_a_far_side_note_gets_a_column_and_a_coloured_band_none(read):
    rows = [["text", "label"], *[["Late", "a"]] * 1200]
    assert read("a.xlsx", workbook(*rows, coloured=9)).columns == ("text", "label")
    table = read("a.xlsx", workbook(*rows, C1100="ask about this"))
    assert table.rows[1098].cells["column 3"] == "ask about this"


@pytest.mark.parametrize(
    ("upper", "lower", "merged", "columns"),
    [
        (
            ["StartDate", "EndDate", "Q1", "Q2"],
            ["Beginn", "Ende", "Wo", "Warum"],
            [],
            ("Beginn", "Ende", "Wo", "Warum"),
        ),
        (
            ["Began", "Ended", "Q1", "Q2"],
            [None, None, "Where?", "Why?"],
            [],
            ("Began", "Ended", "Where?", "Why?"),
        ),
        (
            ["Began", "Ended", "Where?", "Why?"],
            [None, None, "Response", "Open-Ended Response"],
            [],
            ("Began", "Ended", "Where?", "Why?"),
        ),
        (
            ["Began", "Ended", "Visit"],
            [None, None, "Place", "Reason"],
            ["A1:A2", "B1:B2", "C1:D1"],
            ("Began", "Ended", "Visit - Place", "Visit - Reason"),
        ),
    ],
)
def test_two_header_rows_are_one_header(read, upper, lower, merged, columns):
    rows = [["2026-03-01", "2026-03-02", "Shop", text] for text in ("It was late", "It was wet")]
    table = read("a.xlsx", workbook(upper, lower, *rows, merged=merged))
    assert table.columns == columns
    assert [row.text for row in table.rows] == ["It was late", "It was wet"]


def test_a_first_answer_is_no_second_header(read):
    rows = [["StartDate", "EndDate", "Q1"], *[["2026-03-01", "2026-03-02", "Why so late?"]] * 2]
    assert len(read("a.xlsx", workbook(*rows)).rows) == 2


def test_two_rows_of_one_class_are_no_header(read):
    rows = [["It was late", "post"], ["It was wet", "post", "Call them"], ["Much too dear", "pay"]]
    assert len(read("a.xlsx", workbook(*rows, ["It was lost", "post"])).rows) == 4
