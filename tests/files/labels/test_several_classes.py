"""Files that give a row several classes."""

import json

import pytest

from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload

ANSWERS = [("bill", "bug"), ("bug",), (), None, ("bill",), ("bug", "ship"), ("ship",)]


def csv(header, cells):
    return "\n".join([f"text,{header}", *(f"Message number {n},{c}" for n, c in enumerate(cells))])


def jsonl(*rows):
    return "\n".join(json.dumps({"text": f"Message {n}"} | row) for n, row in enumerate(rows))


def column(*cells):
    return csv("label", (f'"{cell}"' for cell in cells))


def spelled(spell, none):
    return column(*("" if a is None else spell(a) if a else none for a in ANSWERS))


REPEATED = ["bill,bug", "bug,", "(none),", ",", ",bill", "bug,ship", "ship,"]
INDICATORS = ["1,1,0", "0,1,0", "0,0,0", ",,", "1,0,0", "0,1,1", "0,0,1"]
FILES = {
    "JSON lists": ("a.jsonl", jsonl(*({"tags": answer} for answer in ANSWERS)), "list"),
    "Python's lists": ("a.csv", spelled(lambda a: str(list(a)), "[]"), "list"),
    "bare lists": ("a.csv", spelled(lambda a: f"[{', '.join(a)}]", "[]"), "list"),
    "bars": ("a.csv", spelled("|".join, "(none)"), "separated"),
    "semicolons": ("a.csv", spelled("; ".join, "(None)"), "separated"),
    "commas": ("a.csv", spelled(", ".join, "(none)"), "separated"),
    "line breaks": ("a.csv", spelled("\r\n".join, "(none)"), "separated"),
    "one heading twice": ("a.csv", csv("Labels,Labels", REPEATED), "repeated"),
    "numbered headings": ("a.csv", csv("Code 1,Code 2", REPEATED), "repeated"),
    "0/1": ("a.csv", csv("bill,bug,ship", INDICATORS), "indicators"),
    "prefixed": ("a.csv", csv("tag_bill,tag_bug,tag_ship", INDICATORS), "indicators"),
    "true and false": (
        "a.csv",
        csv("bill,bug,ship", (c.replace("1", "TRUE").replace("0", "FALSE") for c in INDICATORS)),
        "indicators",
    ),
}


@pytest.fixture
def sets(read):
    return lambda *file, **options: [
        row.labels for row in read(*file, multi_label=True, **options).rows
    ]


@pytest.mark.parametrize(("name", "content", "shape"), FILES.values(), ids=FILES)
def test_every_shape_gives_the_same_answers(read, name, content, shape):
    table = read(name, content, multi_label=True)
    assert [row.labels for row in table.rows] == ANSWERS
    assert not any(row.label or row.unknown or row.partial for row in table.rows)
    assert table.layout.multi_label
    assert table.layout.label_shape == shape


@pytest.mark.parametrize(("name", "content", "shape"), FILES.values(), ids=FILES)
def test_several_classes_are_offered_and_not_assumed(read, name, content, shape):
    table = read(name, content)
    assert table.looks_multi_label
    assert any("--multi-label" in note for note in table.notes)
    assert not table.layout.multi_label
    assert {row.labels for row in table.rows} == {None}


@pytest.mark.parametrize(
    "names",
    [
        ["R&D, legal", "sales", "R&D, legal"],
        ["R&D, legal", "R&D", "legal"],
        ["C#", "F#", "C# basics", "C"],
        ["Bills, refund", "Bills, other", "Tech, other"],
    ],
)
def test_a_mark_inside_a_name_is_not_taken_for_a_separator(read, sets, names):
    assert not read("a.csv", column(*names)).looks_multi_label
    assert sets("a.csv", column(*names)) == [(name,) for name in names]


def test_a_name_with_a_comma_stays_whole_among_cells_that_commas_separate(read):
    cells = ["bill, bug", "bug, ship", "bill", "bug", "ship", "R&D, legal", "bill, R&D, legal"]
    table = read("a.csv", column(*cells), multi_label=True)
    assert [row.labels for row in table.rows[-2:]] == [("R&D, legal",), ("bill", "R&D, legal")]
    assert "Split the labels at each comma (--label-separator)." in table.notes
    assert any('Kept "R&D, legal" whole' in note for note in table.notes)


def test_a_named_separator_is_obeyed(read, sets):
    assert read("a.csv", column("R&D, legal"), label_separator=",").rows[0].labels == (
        "R&D",
        "legal",
    )
    assert sets("a.csv", column("C##Java", "C#"), label_separator="#") == [("C#", "Java"), ("C#",)]
    assert sets("a.csv", column("a|b", "a"), label_separator="") == [("a|b",), ("a",)]


def test_a_separator_is_found_far_down_the_file(sets):
    assert sets("a.csv", column(*["bug"] * 1200, "bug;bill"))[-1] == ("bug", "bill")


def test_spellings_are_merged_within_and_between_rows(sets):
    found = sets("a.csv", column("Bug|bug|1.0", "bug|1", "bug"))
    assert found == [("bug", "1"), ("bug", "1"), ("bug",)]


def test_a_blank_among_zeros_and_ones_is_unknown(read):
    table = read(
        "a.csv", csv("bill,bug,rare", ["1e0,,0.0", "0,1,0", "0,NA,#N/A"]), multi_label=True
    )
    found = [(row.labels, row.unknown) for row in table.rows]
    assert found == [(("bill",), ("bug",)), (("bug",), ()), ((), ("bug", "rare"))]
    assert table.classes == ("bill", "bug", "rare")


def test_a_blank_among_ticks_is_no(read):
    table = read("a.csv", csv("bill,bug", ["x,", "X,x", ","]), multi_label=True)
    found = [(row.labels, row.unknown) for row in table.rows]
    assert found == [(("bill",), ()), (("bill", "bug"), ()), (None, ())]


def test_flags_beside_a_label_column_are_classes_only_when_named(read):
    content = csv("label,paid,vip", ["bug,1,0", "bill,0,1"])
    assert not read("a.csv", content).looks_multi_label
    assert read("a.csv", content, multi_label=True).rows[0].labels == ("bug",)
    assert read("a.csv", content, label_columns=("paid", "vip")).rows[0].labels == ("paid",)


def test_what_cannot_be_read_as_classes_is_named(sets):
    with pytest.raises(SemisupError, match='column "bug" holds "2"'):
        sets("a.csv", csv("bill,bug", ["1,0", "0,1", "1,1", "0,2"]))
    with pytest.raises(SemisupError, match="lists of 0 and 1"):
        sets("a.jsonl", jsonl({"labels": [0, 1, 0]}, {"labels": [1, 1, 0]}))


def test_a_file_says_nothing_about_the_classes_of_another():
    files = [("a.csv", csv("bill,bug", ["1,0"] * 2)), ("b.csv", csv("bug,ship", ["1,1"] * 3))]
    uploads = [Upload(name, content.encode()) for name, content in files]
    rows = read_table(uploads, ReadOptions(multi_label=True)).rows
    assert [row.unknown for row in rows] == [("ship",)] * 2 + [("bill",)] * 3


def test_an_empty_list_is_no_label_in_doccano_or_when_told(sets):
    assert sets("a.jsonl", jsonl({"label": [], "Comments": []})) == [None]
    assert sets("a.jsonl", jsonl({"label": []}), missing_labels=("[]",)) == [None]


def test_the_number_minus_one_is_no_label(sets):
    assert sets("a.jsonl", jsonl({"label": -1}, {"label": [-1]}, {"label": 0})) == [
        None,
        None,
        ("0",),
    ]


def test_each_class_has_its_own_majority(read):
    votes = ["Late,kim,a|b", "Late,lee,a|c", "Late,max,a|b", "Wet,kim,a|b", "Wet,lee,a"]
    votes += ["Torn,kim,(none)", "Torn,lee,(none)", "Torn,max,c"]
    table = read("a.csv", "\n".join(["text,coder,labels", *votes]), multi_label=True)
    found = [(row.labels, row.unknown) for row in table.rows]
    assert found == [(("a", "b"), ()), (("a",), ("b",)), ((), ())]
    assert any("1 row the annotators are tied" in note and '"b"' in note for note in table.notes)


def test_label_studio_gives_choices_and_an_empty_annotation_gives_none(sets):
    result = [{"from_name": "topic", "value": {"choices": ["a", "b, c"]}}]
    annotations = [[{"result": result}], [{"result": []}], [], [{"result": [], "was_cancelled": 1}]]
    tasks = [{"data": {"text": f"T {n}"}, "annotations": a} for n, a in enumerate(annotations)]
    assert sets("a.json", json.dumps(tasks)) == [("a", "b, c"), (), None, None]


def test_prodigy_gives_choices(sets):
    task = {"options": [{"id": "a"}, {"id": "b"}], "answer": "accept"}
    lines = [task | {"accept": ["a", "b"]}, task | {"accept": []}, task | {"answer": "ignore"}]
    assert sets("a.jsonl", jsonl(*lines)) == [("a", "b"), (), None]


def test_a_yes_or_no_task_speaks_of_its_own_class_only(read):
    tasks = [(1, "a", "accept"), (1, "b", "reject"), (2, "b", "accept"), (3, "a", "reject")]
    lines = ({"text": f"T {n}", "_input_hash": n, "label": c, "answer": a} for n, c, a in tasks)
    table = read("a.jsonl", jsonl(*lines), multi_label=True)
    found = [(row.labels, row.unknown) for row in table.rows]
    assert found == [(("a",), ()), (("b",), ("a",)), ((), ("b",))]
    assert all(row.partial for row in table.rows)
    assert table.classes == ("a", "b")


def test_argilla_and_fasttext_give_several(sets):
    responses = [[["a", "b"]], [[]], None]
    assert sets("a.jsonl", jsonl(*({"q.responses": r} for r in responses))) == [
        ("a", "b"),
        (),
        None,
    ]
    assert sets("a.txt", "__label__a __label__b Late\n__label__a Wet") == [("a", "b"), ("a",)]
