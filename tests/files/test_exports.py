"""Files as survey tools, databases of references and statistics programs write them."""

import csv
import json
import pickle
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from semisup_core import limits
from semisup_core.documents import as_row
from semisup_core.errors import SemisupError
from semisup_core.files.columns.dates import read_dates
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions
from semisup_core.files.writers.ris import SCREENERS_NOTE, write_ris

EXPORTS = Path(__file__).parent / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text())
SEVERAL = ReadOptions(multi_label=True)
LONG = [f"The parcel with the number {n} is late" for n in range(12)]


@pytest.mark.parametrize("name", EXPECTED)
def test_reads_as_expected(name):
    table, expected = read_table(EXPORTS / name), EXPECTED[name]
    labels = [row.label for row in table.rows if row.label]
    found = {
        "rows": sum(bool(as_row(row.text).text) for row in table.rows),
        "labeled": len(labels),
        "classes": len(set(labels)),
    }
    assert all(found[key] == expected[key] for key in found.keys() & expected)
    assert expected.get("noted", "") in " ".join(table.notes)
    assert expected.get("named") in (None, *labels)


@pytest.mark.parametrize("types", ["c\tc\td", "continuous\tcontinuous\ta b"])
def test_oranges_header_names_the_class(read, types):
    table = read("a.tab", f"length\twidth\tkind\n{types}\n\t\tclass\n1.5\t2\ta\n2.5\t3\tb\n")
    assert [row.label for row in table.rows] == ["a", "b"]


def test_workers_are_known_under_headings_in_lower_case(read):
    table = read("a.csv", (EXPORTS / "mturk.csv").read_text().lower())
    assert (len(table.rows), table.layout.id_column) == (18, "hitid")


@pytest.mark.parametrize("ids", [("Requester id", "Ticket ID"), ("Pubmed Id", "UT")])
def test_the_rows_own_id_goes_before_one_that_it_refers_to(read, ids):
    frame = pd.DataFrame({"text": LONG} | {name: range(12) for name in ids})
    assert read("a.csv", frame.to_csv(index=False)).layout.id_column == ids[1]


@pytest.mark.parametrize("who", ["Participant id", "PROLIFIC_PID", "worker_id"])
def test_people_who_were_given_the_same_texts_vote(read, who):
    rows = [f"r{k}{n},{k},{text},{k < 'c'}" for k in "abc" for n, text in enumerate(LONG)]
    table = read("a.csv", "\n".join([f"id,{who},text,answer", *rows]))
    assert [(row.text, row.label) for row in table.rows] == [(text, "True") for text in LONG]


@pytest.mark.parametrize("has_ids", [False, True])
def test_workers_who_each_wrote_a_short_answer_stay_apart(read, has_ids):
    frame = pd.DataFrame({"text": ["Great", "Fine", "Bad"] * 8, "WorkerId": range(24), "label": 1})
    assert len(read("a.csv", frame.to_csv(index=has_ids, index_label="id")).rows) == 24


def test_the_only_other_column_of_a_labeled_file_is_its_label(read):
    content = pd.DataFrame({"text": LONG, "gender": [*"fm"] * 6}).to_csv(index=False)
    assert read("a.csv", content, is_labeled=True).rows[0].label == "f"


def test_a_category_may_have_a_long_name(read):
    schools = ["Some college but no degree", "Left before the last year"]
    frame = pd.DataFrame({"school": schools * 15, "job": [*"abc"] * 10, "label": [*"uvwxy"] * 6})
    assert read("a.csv", frame.to_csv(index=False)).layout.feature_columns == ("school", "job")


def test_a_web_page_under_excels_ending_is_refused(read):
    with pytest.raises(SemisupError, match="web page"):
        read("a.xls", pd.DataFrame({"text": LONG}).to_html())


@pytest.mark.parametrize(
    "cell", ["set()", "frozenset()", "character(0)", "array([], dtype=object)"]
)
def test_an_empty_collection_says_that_none_applies(read, cell):
    assert read("a.csv", f'text,label\nLate,"{cell}"', multi_label=True).rows[0].labels == ()


def test_a_choice_with_a_comma_is_one_class(read):
    cells = ["Fees, bills, Login", "Login", "Fees, bills", "Login, Post", "Post"]
    content = pd.DataFrame({"text": LONG[:5], "label": cells}).to_csv(index=False)
    assert read("a.csv", content, multi_label=True).rows[0].labels == ("Fees, bills", "Login")


def test_categories_are_asked_about_and_short_answers_stay_a_text(read):
    rows = "".join(f"{'ab'[n % 2]},{['Great', 'Fine', 'Bad'][n % 3]}\n" for n in range(30))
    assert read("a.csv", f"sky,play\n{rows}", header=True).could_be_label == ("sky", "play")
    assert read("a.csv", f"Wave,How was it?\n{rows}").layout.text_columns == ("How was it?",)


def test_rs_row_names_have_no_heading(read):
    rows = "".join(f'"{n + 1}"\t{n}.5\t{n % 3}.1\t"{"uv"[n % 2]}"\n' for n in range(12))
    table = read("a.txt", f'"a"\t"b"\t"label"\n{rows}')
    assert (table.layout.feature_columns, table.rows[0].label) == (("a", "b"), "u")


@pytest.mark.parametrize(
    "time", ["9:10:11 nachm. MEZ", "午後 9:10:11 GMT+9", "10:00 Europe/Berlin"]
)
def test_whatever_follows_a_day_is_ignored(time):
    assert read_dates("x", [f"2025/03/14 {time}", f"14/03/2025 {time}"]) == [date(2025, 3, 14)] * 2


@pytest.mark.parametrize("heading", ["Wave", "airline"])
def test_a_column_that_is_not_headed_as_a_label_is_asked_about(read, heading):
    content = f"text,{heading}\n" + "".join(f"{text},{len(text) % 2}a\n" for text in LONG)
    table = read("a.csv", content)
    assert (table.could_be_label, {row.label for row in table.rows}) == ((heading,), {None})
    assert "--label-column" in table.notes[0]
    assert {row.label for row in read("a.csv", content, is_labeled=True).rows} == {"0a", "1a"}


@pytest.mark.parametrize(
    "name", ["taguette", "redcap", "sharepoint", "smcheck", "zendesk", "forms"]
)
def test_each_tools_several_classes_are_offered_and_read(name):
    assert read_table(EXPORTS / f"{name}.csv").looks_multi_label
    rows = read_table(EXPORTS / f"{name}.csv", SEVERAL).rows
    money = "Money (fees, refunds, invoices)"
    first = (money, "Urgent") if name == "forms" else ("billing", "urgent")
    assert (len(rows), rows[0].labels) == (18, first)
    assert sum(len(row.labels) for row in rows) == 28


@pytest.mark.parametrize(
    "cell",
    [
        *["('a', 'b c')", "{'a', 'b c'}", 'c("a", "b c")', "[np.str_('a'), np.str_('b c')]"],
        *["(np.str_('a'), np.str_('b c'))", "1;#a;#2;#b c", ";#a;#b c;#"],
        *["frozenset({'a', 'b c'})", "array(['a', 'b c'], dtype='<U3')", '{a,"b c"}'],
    ],
)
def test_a_collection_however_it_is_printed(read, cell):
    content = pd.DataFrame({"text": ["Late"], "label": [cell]}).to_csv(index=False)
    assert read("a.csv", content, multi_label=True).rows[0].labels == ("a", "b c")


def test_numpys_scalar_is_its_value(pairs):
    assert pairs("a.csv", "text,label\nLate,np.str_('food')\n") == [("Late", "food")]


@pytest.mark.parametrize("has_ids", [False, True])
def test_a_row_for_each_class_is_one_row(read, has_ids):
    given = [(text, tag) for text in LONG for tag in "ab"[: len(text) % 2 + 1]] + [("Ok", "a")] * 2
    content = pd.DataFrame(given, columns=["text", "tag"]).to_csv(index=has_ids, index_label="id")
    expected = [tuple("ab"[: len(text) % 2 + 1]) for text in LONG] + [("a",)] * 2
    assert [row.labels for row in read("a.csv", content, multi_label=True).rows] == expected


def test_short_answers_that_coders_shared_out_stay_apart(read):
    texts = [*LONG, "Great", "Great", "Fine", "Fine"]
    rows = [f"{n},{text},{'AB'[n % 2]},x" for n, text in enumerate(texts)]
    assert len(read("a.csv", "\n".join(["id,text,coder,label", *rows])).rows) == len(texts)


@pytest.mark.parametrize(
    "heading", ["", "Unnamed: 0", "X", "...1", "__index_level_0__", "rownames"]
)
@pytest.mark.parametrize("options", [{}, {"feature_columns": ("*",)}])
def test_a_row_number_is_no_feature(read, heading, options):
    frame = pd.read_csv(EXPORTS / "pandas-index.csv", index_col=0).sample(50, random_state=0)
    table = read("a.csv", frame.to_csv(index_label=heading), **options)
    assert table.layout.feature_columns == ("length", "width")


@pytest.mark.parametrize(
    ("cells", "options", "amounts"),
    [
        (["1.039;7", "834;8"], {}, [1039, 834]),
        (["1.039;7,5", "1.200.300;8"], {}, [1039, 1200300]),
        (["1.039;7.5", "834;8"], {}, [1.039, 834]),
        (["1,039;7.5", "834;8"], {}, [1039, 834]),
        (["1.039;7", "834;8"], {"decimal_comma": False}, [1.039, 834]),
    ],
)
def test_the_other_numbers_say_what_a_point_means(read, cells, options, amounts):
    rows = read("a.csv", "\n".join(["amount;size", *cells]), separator=";", **options).rows
    assert [as_row(row.text).cells["amount"] for row in rows] == amounts


@pytest.mark.parametrize(("mark", "amount"), [("\t", 1039), (",", 1.039)])
def test_a_point_beside_hundreds_is_never_read_in_silence(read, mark, amount):
    table = read("a.csv", "amount;size\n1.039;7\n834;8".replace(";", mark))
    assert as_row(table.rows[0].text).cells["amount"] == amount
    assert "--decimal-mark" in " ".join(table.notes)


BIBTEX = r"""% Exported
@string{j = "Vet"}
@article{a, title = {Hoof care in {D}onkeys}, journal = j, author = {Doe, A. and Roe, B.},
  abstract = {In 50% of the caf\'{e}s
     \& inns.}}
@book{a, Title = "Feeding kittens"}
"""
ENDNOTE = """%0 Journal Article
%A Doe, A.
%A Roe, B.
%T Hoof care in Donkeys
%X In 50% of the cafés
& inns.

%0 Book
%T Feeding kittens
"""
REFWORKS = """RT Journal Article
A1 Doe, A.
A1 Roe, B.
T1 Hoof care in Donkeys
AB In 50% of the cafés & inns.

RT Book
T1 Feeding kittens
"""


@pytest.mark.parametrize("content", [BIBTEX, ENDNOTE, REFWORKS], ids=range(3))
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_reference_is_read(read, content, line_end):
    rows = read("a.txt", content.replace("\n", line_end)).rows
    texts = ["Hoof care in Donkeys\nIn 50% of the cafés & inns.", "Feeding kittens"]
    assert [row.text for row in rows] == texts
    assert "Doe, A.; Roe, B." in rows[0].cells.values()


def test_a_broken_bibtex_entry_is_refused_by_its_line(read):
    with pytest.raises(SemisupError, match="line 7"):
        read("a.bib", BIBTEX + "@article{b, title = {Open\n@article{c, title = {Shut}}\n")


def test_rayyans_screeners_vote_and_maybe_excludes_nothing(read):
    said = ['"A"=>"Included", "B"=>"Included"', '"A"=>"Excluded", "B"=>"Maybe"', '"A":"Excluded"']
    ris = "".join(f"TY  - JOUR\nTI  - T\nN1  - RAYYAN-INCLUSION: {{{s}}}\nER  -\n" for s in said)
    assert [row.label for row in read("a.ris", ris).rows] == ["Included", None, "Excluded"]


def test_ris_goes_out_as_it_came_with_the_screeners_note(tmp_path):
    cells = read_table(EXPORTS / "references" / "r1.ris").rows[0].cells | {
        SCREENERS_NOTE: "Too small;\nn = 4"
    }
    write_ris(tmp_path / "out.ris", [(cells, False)])
    came = (EXPORTS / "references" / "r1.ris").read_text().partition("N1  - ASReview")[0]
    added = "N1  - Screener's note: Too small; n = 4\nKW  - Semisup: excluded\n"
    assert (
        tmp_path / "out.ris"
    ).read_text() == f"{came}{added}N1  - ASReview_irrelevant\nER  - \n\n"


def test_dates_as_programs_write_them():
    rows = [*csv.DictReader((EXPORTS / "dt.csv").read_text().splitlines())]
    days = [date(2025, 1, 3) + timedelta(5 * n) for n in range(len(rows))]
    for column in [*rows[0]][2:]:
        expected = [d.replace(day=1) for d in days] if column in ("date_mon", "date_ym") else days
        assert read_dates(column, [row[column] for row in rows]) == expected, column


@pytest.mark.parametrize(
    "cell", ["1 day 12 hours ago", "3 months ago", "10 hours 12", "Q1 2024", "Jan 25"]
)
def test_what_names_no_month_of_a_year_is_no_date(cell):
    assert read_dates("date", [cell]) is None


@pytest.mark.parametrize("name", ["tickets.xls", "tickets.ods"])
def test_older_and_open_workbooks(read, name):
    assert [(row.id, row.text, row.label) for row in read_table(EXPORTS / name).rows] == [
        ("1", "The café was shut", "shop"),
        ("2", "The parcel is late", "post"),
        ("3", "The box was wet", "post"),
    ]
    with pytest.raises(SemisupError, match=name):
        read(name, (EXPORTS / name).read_bytes()[:700])


@pytest.mark.parametrize(
    "content",
    [
        np.arange(900, dtype="<i2").tobytes(),
        np.arange(300.0).tobytes(),
        pickle.dumps([*range(900)]),
    ],
    ids=range(3),
)
def test_a_file_that_is_not_text_is_refused_by_name(read, content):
    with pytest.raises(SemisupError, match=r"data\.bin is not text"):
        read("data.bin", content)


@pytest.mark.parametrize("suffix", ["csv", "txt", "jsonl", "parquet"])
def test_one_row_too_many_is_refused_before_any_is_built(read, monkeypatch, suffix):
    frame = pd.DataFrame({"text": LONG, "label": "a\nb"})
    content = {
        "csv": "Title\n" + frame.to_csv(index=False),
        "txt": "\n\n".join(LONG),
        "jsonl": frame.to_json(orient="records", lines=True),
        "parquet": frame.to_parquet(),
    }[suffix]
    monkeypatch.setattr(limits, "MAX_DOCUMENTS", len(LONG))
    assert len(read(f"a.{suffix}", content).rows) == len(LONG)
    monkeypatch.setattr(limits, "MAX_DOCUMENTS", len(LONG) - 1)
    monkeypatch.delattr("semisup_core.files.reading.Row")
    with pytest.raises(SemisupError, match="over the limit of 11 rows"):
        read(f"a.{suffix}", content)
