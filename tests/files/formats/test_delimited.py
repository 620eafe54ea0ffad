import csv
import gzip
import io

import pytest

from semisup_core.errors import SemisupError

ROWS = [
    ("Die Rechnung für März ist zu hoch, bitte prüfen", "Zahlung"),
    ('Der "neue" Zugang; er schlägt fehl\nschon wieder', "Zugang"),
    ("Das Paket wurde beschädigt geliefert", None),
    ("Die Gebühr wurde zweimal abgebucht", "Zahlung"),
]


def table(header=("text", "label"), rows=ROWS, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows] if header else rows)
    return buffer.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("header", [("text", "label"), None])
def test_separators_and_line_ends(pairs, separator, line_end, header):
    content = table(header, delimiter=separator, lineterminator="\n").replace("\n", line_end)
    assert pairs("a.csv", content) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman"])
def test_encodings(pairs, encoding):
    assert pairs("a.csv", table().encode(encoding)) == ROWS


def test_the_encoding_and_separator_can_be_named(pairs):
    content = "text~label\nЦена, увы~да\n".encode("koi8-r")
    assert pairs("a.csv", content, encoding="koi8-r", separator="~") == [("Цена, увы", "да")]
    with pytest.raises(SemisupError, match="not utf-8 text"):
        pairs("a.csv", content, encoding="utf-8")
    with pytest.raises(SemisupError, match="no encoding called"):
        pairs("a.csv", content, encoding="hex")


@pytest.mark.parametrize(
    "above",
    [
        "Customer survey\n\n",
        "Customer survey,\n,\n",
        "# exported 2026-03-01\n# by the help desk\n",
        "Exported,2026-03-01\nRows,4\n\n",
        "sep=,\n",
    ],
)
def test_rows_above_the_header(pairs, above):
    assert pairs("a.csv", above + table()) == ROWS


@pytest.mark.parametrize(
    "header",
    [(" TEXT ", "Label"), ("文本", "标签"), ("Viesti", "Luokka"), ("Was ist los?", "Team")],
)
def test_headers_in_any_case_or_language(pairs, header):
    assert pairs("a.csv", table(header), is_labeled=True) == ROWS


def test_a_class_that_sounds_like_a_heading_is_no_header(pairs):
    rows = [("Why so late", "question"), ("All was well", "review"), ("Who pays", "question")]
    assert pairs("a.csv", table(None, rows)) == rows


def test_an_unlabeled_first_row_is_no_title(pairs):
    rows = [ROWS[2], *ROWS]
    assert pairs("a.csv", table(None, rows)) == rows


def test_the_header_can_be_overruled(pairs):
    assert pairs("a.csv", table(), header=False)[0] == ("text", "label")
    assert (
        pairs("a.csv", table(None), header=True, text_columns=("1",), label_column="2") == ROWS[1:]
    )


def test_without_a_header_the_id_label_and_text_are_told_by_their_values(read):
    rows = read("a.tsv", "01\tspam\tWin a prize today\n02\tham\tSee you at noon then\n").rows
    assert [(row.id, row.label, row.text) for row in rows] == [
        ("01", "spam", "Win a prize today"),
        ("02", "ham", "See you at noon then"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.csv", 'text,label\n"Late" is too kind,x\n', '"Late" is too kind'),
        ("a.csv", 'text,label\nA 5" screen,x\n', 'A 5" screen'),
        ("a.csv", 'text,label\n"He said \\"no\\", twice",x\n', 'He said "no", twice'),
        ("a.csv", 'text,label\n"C:\\temp\\",x\n', "C:\\temp\\"),
        ("a.csv", 'label, text\nx, "Late, and wet"\n', "Late, and wet"),
        ("a.csv", 'text,label\n"Late, and wet" ,x\n', "Late, and wet"),
        ("a.tsv", 'text\tlabel\n"Never again\tx\n', '"Never again'),
        ("a.csv", "text,label\n'=not ours,x\n", "'=not ours"),
        ("pasted.txt", "```csv\ntext,label\nLate,x\n```\n", "Late"),
    ],
)
def test_quotes_as_people_and_programs_write_them(pairs, name, content, text):
    assert pairs(name, content) == [(text, "x")]


def test_an_unclosed_quote_does_not_swallow_rows_up_to_the_next_quote(read):
    with pytest.raises(SemisupError, match="line 2"):
        read("a.csv", 'text,label\n"Late,a\nWet,b\n"Lost, again",c\n')


def test_a_row_with_too_many_cells_is_refused_by_its_line(read):
    with pytest.raises(SemisupError, match="line 4 has 3 cells"):
        read("a.csv", 'text,label\n"Two\nlines",a\nLate, and wet,b\n')


def test_short_rows_trailing_separators_and_repeated_headers(pairs):
    content = "text,label\nLate\nWet,a,,\n\ufefftext,label\nLost,b\n"
    assert pairs("a.csv", content) == [("Late", None), ("Wet", "a"), ("Lost", "b")]


@pytest.mark.parametrize("header", ["text\n", "Comment\n", ""])
def test_one_column_keeps_its_commas(pairs, header):
    texts = ["Late again, and wet", "No reply, no parcel", "Fine"]
    assert pairs("a.csv", header + "\n".join(texts)) == [(text, None) for text in texts]


def test_repeated_and_missing_headings_keep_their_cells(read):
    (row,) = read("a.csv", ",text,note,note\n0,Late,a,b\n").rows
    assert row.cells == {"column 1": "0", "text": "Late", "note": "a", "note (2)": "b"}


def test_a_spaced_table_under_a_title_is_not_prose(pairs):
    content = "Survey, spring\nRef, What went wrong?, Category\n7, Late, post\n8, Too dear, pay\n"
    assert pairs("a.csv", content) == [("Late", "post"), ("Too dear", "pay")]


def test_gzip_is_told_by_content(pairs):
    assert pairs("a.csv", gzip.compress(table().encode())) == ROWS
    with pytest.raises(SemisupError, match="cut short"):
        pairs("a.csv.gz", gzip.compress(table().encode())[:-12])


def test_a_qualtrics_export_is_read_under_its_questions(read):
    codes = ['{"ImportId":"_recordId"}', '{"ImportId":"QID1"}']
    rows = [["Response ID", "What went wrong?"], codes, ["R_1", "I was charged twice"]]
    (row,) = read("a.csv", table(["ResponseId", "Q1"], rows)).rows
    assert row.cells == {"Response ID": "R_1", "What went wrong?": "I was charged twice"}


def test_a_login_page_saved_as_csv_is_refused(read):
    with pytest.raises(SemisupError, match="web page"):
        read("a.csv", "<!DOCTYPE html>\n<title>Sign in</title>\n")
