import pytest

from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload

RIS = """\
TY  - JOUR
TI  - Hoof care in donkeys
AB  - We trimmed hooves
every six weeks.
KW  - donkey
KW  - hoof
N1  - ASReview_relevant
ZZ  - kept
ER  -

TY  - JOUR
T1  - Feeding kittens
N2  - Milk, then meat.
ER  -
"""
PUBMED = """\
PMID- 11
TI  - Hoof care in
      donkeys
AB  - We trimmed hooves every six weeks.
OT  - donkey
OT  - hoof

PMID- 12
TI  - Feeding kittens
AB  - Milk, then meat.
"""
WEB_OF_SCIENCE = """\
FN Web of Science
VR 1.0
PT J
TI Hoof care in
   donkeys
AB We trimmed hooves every six weeks.
UT WOS:1
ER

PT J
TI Feeding kittens
AB Milk, then meat.
UT WOS:2
ER

EF
"""
TABLE = """\
Title,Abstract
Hoof care in donkeys,We trimmed hooves every six weeks.
Feeding kittens,"Milk, then meat."
"""
TEXTS = [
    "Hoof care in donkeys\nWe trimmed hooves every six weeks.",
    "Feeding kittens\nMilk, then meat.",
]


@pytest.mark.parametrize("content", [RIS, PUBMED, WEB_OF_SCIENCE, TABLE], ids=range(4))
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_title_and_its_abstract_make_a_text(read, content, line_end):
    table = read("a.txt", "\ufeff" + content.replace("\n", line_end))
    assert [row.text for row in table.rows] == TEXTS


def test_the_other_fields_are_kept_and_a_decision_is_the_label(read):
    first, second = read("a.ris", RIS).rows
    assert (first.cells["keywords"], first.cells["ZZ"]) == ("donkey; hoof", "kept")
    assert (first.label, second.label) == ("relevant", None)
    assert read("a.nbib", PUBMED).rows[0].cells["keywords"] == "donkey; hoof"


def test_several_text_files_of_references_are_not_a_text_each():
    contents = enumerate([PUBMED, WEB_OF_SCIENCE])
    table = read_table([Upload(f"{n}.txt", content.encode()) for n, content in contents])
    assert [row.id for row in table.rows] == ["11", "12", "WOS:1", "WOS:2"]


def test_a_last_reference_without_its_end_is_kept_and_noted(read):
    table = read("a.ris", RIS.removesuffix("ER  -\n"))
    assert [row.text for row in table.rows] == TEXTS
    assert "cut short" in table.notes[0]


def test_a_tag_is_found_after_a_word_processor_changed_its_dash(read):
    table = read("a.txt", RIS.replace("  - ", "\xa0\xa0– "))
    assert [row.text for row in table.rows] == TEXTS
