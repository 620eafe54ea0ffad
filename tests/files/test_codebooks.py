from xml.etree import ElementTree as ET

import pytest

from semisup_core import SemisupError
from semisup_core.files.codebooks import Entry, read_codebook, write_codebook
from semisup_core.files.table import Upload

ENTRIES = [
    Entry("Cards", code="1", definition="All about <cards> & more"),
    Entry("=lost", "Cards", "1.10", "stolen", "Gone.\n\nOr über-stolen.", "A phone", "One\nTwo"),
    Entry("late", "Cards", "1.1"),
    Entry("2"),
]


def read(text, name="codes.csv"):
    return read_codebook(Upload(name, text.encode()))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.qdc"])
def test_a_codebook_comes_back_as_it_left(tmp_path, name):
    write_codebook(tmp_path / name, ENTRIES)
    assert read_codebook(tmp_path / name).entries == ENTRIES


def test_a_qdc_file_nests_its_codes_as_the_standard_says(tmp_path):
    write_codebook(tmp_path / "a.qdc", ENTRIES)
    names = {"": "urn:QDA-XML:codebook:1.0"}
    codes = ET.parse(tmp_path / "a.qdc").findall("Codes/Code/Code", names)
    assert [code.get("name") for code in codes] == ["=lost", "late"]
    assert all(code.keys() == ["guid", "name", "isCodable"] for code in codes)


def test_a_codebook_is_read_under_the_headings_that_people_use():
    found = read("Theme;Code;Description;Owner\nPay;Other;Else;Ann\nPost;Other;;\nPost;Late;;\n")
    assert found.entries == [
        Entry("Pay"),
        Entry("Pay/Other", "Pay", definition="Else"),
        Entry("Post"),
        Entry("Post/Other", "Post"),
        Entry("Late", "Post"),
    ]
    assert found.notes == ['Left out the columns "Owner".']
    assert read("Code,Label\n1,Late\n").entries == [Entry("Late", code="1")]
    deep = read("name,parent\nlost,Cards\nCards,Products\n").entries
    assert {*deep} == {Entry("lost", "Cards"), Entry("Cards", "Products"), Entry("Products")}


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("a.csv", "text,when\nhello,now\n", 'headed "name"'),
        ("a.csv", "name,definition\na,One\na,Two\n", "twice"),
        ("a.csv", "", "names no class"),
        ("a.qdc", "name\na\n", "no REFI-QDA codebook"),
        (
            "a.qdc",
            "<C><Codes>" + '<Code name="a">' * 4 + "</Code>" * 4 + "</Codes></C>",
            "levels deep",
        ),
    ],
)
def test_a_file_that_is_no_codebook_is_refused_with_the_cause(name, text, why):
    with pytest.raises(SemisupError, match=why):
        read(text, name)
