from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload

LONG = """\
item,text,coder,label
1,It is late,A,post
1,It is late,B,Post
1,It is late,C,pay
2,It is late,A,post
2,It is late,B,pay
3,Too dear,A,
"""


def test_a_row_for_each_annotator_is_one_document_and_a_tie_has_no_label(read):
    table = read("a.csv", LONG)
    assert [(row.id, row.label, row.votes) for row in table.rows] == [
        ("1", "post", (("A", "post"), ("B", "post"), ("C", "pay"))),
        ("2", None, (("A", "post"), ("B", "pay"))),
        ("3", None, ()),
    ]
    assert table.rows[1].cells["label"] == "post; pay"
    assert "1 row unlabeled: its annotators disagree" in table.notes[-1]


def test_without_ids_an_annotators_second_copy_is_a_second_document(pairs):
    content = "text,rater,label\nThanks,A,x\nThanks,A,y\nThanks,B,x\nThanks,B,y\n"
    assert pairs("a.csv", content) == [("Thanks", "x"), ("Thanks", "y")]


def test_rows_with_their_own_ids_stay_apart(pairs):
    content = "id,text,annotator,label\n1,Thanks,A,x\n2,Thanks,B,y\n"
    assert pairs("a.csv", content) == [("Thanks", "x"), ("Thanks", "y")]


def files(**contents):
    uploads = [Upload(f"{name}.csv", f"text,label\n{c}".encode()) for name, c in contents.items()]
    return [(row.text, row.label, row.votes) for row in read_table(uploads).rows]


def test_files_with_the_same_documents_are_an_annotators_each():
    assert files(first="Late,x\nWet,y\n", second="Wet,x\nLate,\n") == [
        ("Late", "x", (("first", "x"),)),
        ("Wet", None, (("first", "y"), ("second", "x"))),
    ]


def test_files_that_only_overlap_are_not():
    assert len(files(march="Late,x\nWet,y\n", april="Late,x\nLost,y\n")) == 4
