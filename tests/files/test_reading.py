import json
import random
from pathlib import Path

import pytest

from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "rows" in EXPECTED[name]])
def test_reads_as_expected(name):
    rows = read_table(INPUTS / name).rows
    assert [[row.text, row.label] for row in rows] == EXPECTED[name]["rows"]
    if "ids" in EXPECTED[name]:
        assert [row.id for row in rows] == EXPECTED[name]["ids"]


def test_an_unclosed_quote_is_refused_by_its_line():
    with pytest.raises(SemisupError, match="line 3"):
        read_table(INPUTS / "unclosed-quote.csv")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("german-excel.csv", "Windows-1252"),
        ("survey-export.csv", "Skipped 1 title row"),
        ("survey-export.csv", 'Merged "billing" into the class "Billing"'),
        ("survey-export.csv", 'the text from "What went wrong?"'),
        ("repeated-ids.csv", 'repeated: "a_1"'),
        ("integer-labels.jsonl", "1 row unlabeled: its label is -1"),
        ("sentiment-scale.csv", "--minus-one unlabeled"),
        ("doccano.zip", "1 row unlabeled: more than one class"),
        ("prodigy.jsonl", "1 row unlabeled: rejected"),
    ],
)
def test_what_was_assumed_is_noted(name, said):
    assert said in " ".join(read_table(INPUTS / name).notes)


def test_minus_one_can_be_overruled_both_ways():
    kept = read_table(INPUTS / "integer-labels.jsonl", ReadOptions(minus_one_unlabeled=False))
    dropped = read_table(INPUTS / "sentiment-scale.csv", ReadOptions(minus_one_unlabeled=True))
    assert [row.label for row in kept.rows] == ["0", "1", "-1"]
    assert [row.label for row in dropped.rows] == [None, "0", "1"]


def test_cells_stay_as_typed_while_text_and_label_are_tidied(read):
    table = read("a.csv", 'id,text,label,extra\n007," Two\r\nlines ", NA ,1.50\n8,,x,\n')
    (row,) = table.rows
    assert (row.id, row.text, row.label) == ("007", "Two\nlines", "NA")
    assert row.cells == {"id": "007", "text": " Two\r\nlines ", "label": " NA ", "extra": "1.50"}
    assert table.left_out == {"rows with no text": 1}


def test_spellings_of_a_class_merge_into_the_commonest(pairs):
    labels = ["CAFÉ  bar", "Café bar", "cafe\u0301\xa0bar", "Café bar", "cafe bar", "C", "C#"]
    rows = pairs("a.csv", "text,label\n" + "".join(f"a text,{label}\n" for label in labels))
    assert [label for _, label in rows] == [*["Café bar"] * 4, "cafe bar", "C", "C#"]


def test_a_class_key_is_its_own_key():
    rng = random.Random(0)
    for _ in range(2000):
        key = class_key("".join(chr(rng.randrange(0x2200)) for _ in range(4)))
        assert class_key(key) == key


MAIL = "Ref,Subject,Body,Team\nA1,Refund,I was charged twice,pay\nA2,,The link is dead,web\n"


def test_columns_can_be_chosen_by_name_or_number_and_joined(read):
    rows = read("a.csv", MAIL, text_columns=("subject", "3"), label_column="TEAM").rows
    assert [(row.id, row.text, row.label) for row in rows] == [
        ("A1", "Refund\nI was charged twice", "pay"),
        ("A2", "The link is dead", "web"),
    ]


def test_there_can_be_no_label_and_no_id(read):
    row = read("a.csv", "id,text,label\n1,Late,x\n", label_column="", id_column="").rows[0]
    assert (row.id, row.label, row.cells["label"]) == (None, None, "x")


def test_a_missing_column_is_named_beside_those_there_are(read):
    with pytest.raises(SemisupError, match=r'no column "topic".*"Subject", "Body"'):
        read("a.csv", MAIL, label_column="topic")


@pytest.mark.parametrize(
    "header", ["predicted_label", "Prediction", "topic.suggestion", "model class", "Status"]
)
def test_guesses_and_bookkeeping_are_not_labels(pairs, header):
    rows = pairs("a.csv", f"text,{header}\nOne text,a\nTwo texts,b\nThree texts,a\n")
    assert [label for _, label in rows] == [None] * 3


@pytest.mark.parametrize(
    "content", ["", "\n \n", "text,label\n", "text,label\n,a\n", "id,label\n1,a\n2,b\n"]
)
def test_a_file_without_texts_is_refused(read, content):
    with pytest.raises(SemisupError, match=r"is empty|looks like text"):
        read("a.csv", content)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, name):
    whole = (INPUTS / name).read_bytes()
    rng = random.Random(name)
    for _ in range(12):
        data = bytearray(whole)
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 1, 9, 9999])] = rng.choice([b"", b'"', b"\n", b"7", b"\xff"])
        try:
            assert all(row.text.strip() for row in read(name, bytes(data)).rows)
        except SemisupError as error:
            assert "." in str(error)


def test_rows_without_a_text_keep_their_place(read):
    table = read("a.csv", "id,text\n1,\n2,Late\n3, \n4,Wet\n")
    assert [row.id for row in table.rows] == ["2", "4"]
    assert {place: row.id for place, row in table.textless.items()} == {0: "1", 2: "3"}


def labeled(*labels):
    return "text,label\n" + "".join(f"A text,{label}\n" for label in labels)


def test_a_whole_number_is_one_class_in_any_file_and_other_codes_stay(pairs):
    found = pairs("a.csv", labeled("1.0", "1", "1.1", "1.10", "01", "10.0"))
    assert [label for _, label in found] == ["1", "1", "1.1", "1.10", "01", "10"]
    assert pairs("test.csv", labeled("1.0")) == pairs("train.csv", labeled("1"))


def test_na_is_a_class_until_it_is_said_to_be_missing(read, pairs):
    assert "--missing-label NA" in read("a.csv", labeled("a", "NA")).notes[0]
    found = pairs("a.csv", labeled("NA", "na", "#N/A"), missing_labels=("NA",))
    assert [label for _, label in found] == [None, "na", None]


def test_classes_that_differ_by_a_full_stop_stay_two_with_a_note(read):
    table = read("a.csv", labeled("Late", "late."))
    assert [row.label for row in table.rows] == ["Late", "late."]
    assert '"Late" and "late." differ only by a full stop' in table.notes[0]


def test_repeated_label_columns_are_a_rows_classes(read):
    table = read("a.csv", "text,Labels,Labels\nLate,a,b\nWet,a,\nLost,,b\n")
    assert [row.label for row in table.rows] == [None, "a", "b"]
    assert '"Labels", "Labels (2)"' in " ".join(table.notes)


@pytest.mark.parametrize(
    ("header", "others"), [("Copyright", ""), ("Holder,Writers,Pages of it", ",Writer {0},p. {0}")]
)
def test_a_column_that_merely_repeats_is_offered_and_not_taken(read, header, others):
    rows = (f"A study of parcel {n},Press {'AB'[n % 2]}{others.format(n)}" for n in range(40))
    table = read("a.csv", "\n".join([f"text,{header}", *rows]))
    assert table.layout.label_column is None
    assert f'It could be "{header.split(",")[0]}"' in table.notes[0]


def test_in_a_table_of_one_column_an_empty_line_is_a_row(read):
    assert list(read("a.csv", 'text\nLate\n""\nWet\n\nLost\n\n').textless) == [1, 3]


@pytest.mark.parametrize(
    ("header", "added"),
    [
        ("label,label_source,predicted_label,confidence", 4),
        ("label,note,predicted_label,confidence", 2),
        ("label,predicted_label,confidence,note", 0),
    ],
)
def test_the_columns_that_we_added_are_not_the_users(read, header, added):
    layout = read("a.csv", f"text,{header}\nIt is late,a,b,c,d\n").layout
    assert layout.tool_columns == tuple(header.split(",")[4 - added :])


def test_a_decimal_comma_is_read_where_semicolons_part_the_cells(pairs):
    assert pairs("a.csv", "text;label\nLate;1,0\n") == [("Late", "1")]
    assert pairs("a.csv", 'text,label\nLate,"1,0"\n') == [("Late", "1,0")]


def test_a_closing_row_of_totals_is_noted(read):
    assert 'last row, "Total"' in read("a.csv", labeled("1", "2") + "Total,3\n").notes[0]
