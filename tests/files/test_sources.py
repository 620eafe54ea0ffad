import gzip
import json
import re
from pathlib import Path

import pytest

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.project.library import write_backup

MAIL = {
    "mail/README.txt": b"About this mail",
    "mail/späť/10.txt": b"Late,\r\nand wet\r\n",
    "mail/späť/2.txt": "Café order".encode("utf-16"),
    "mail/login/51060": b"No link",
    "mail/login/scan.pdf": b"%PDF-1.7",
    "mail/login/photo.jpg": b"\xff\xd8\xff\xe0\x00\x10JFIF\x00",
    "mail/.git/HEAD": b"ref",
}


def test_a_folder_and_its_zip_read_alike(tmp_path, read, zipped):
    for name, content in MAIL.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for table in (read_table(tmp_path / "mail"), read("a.zip", zipped(MAIL))):
        assert [(row.text, row.label) for row in table.rows] == [
            ("About this mail", None),
            ("No link", "login"),
            ("Café order", "späť"),
            ("Late,\nand wet", "späť"),
        ]
        assert re.match(r'Left out ".*login/photo.jpg". It is not text', table.notes[-2])
        assert re.match(r'Left out ".*login/scan.pdf". It is damaged', table.notes[-1])


def test_a_lone_folder_is_no_class(pairs, zipped):
    content = zipped({"mail/1.txt": "Late", "mail/2.txt": "Wet"})
    assert pairs("a.zip", content) == [("Late", None), ("Wet", None)]


def test_several_text_files_are_a_text_each_unless_told_otherwise():
    files = [Upload("a.txt", b"One\nTwo\n\nThree"), Upload("b.txt", b"Four")]

    def texts(per):
        return [row.text for row in read_table(files, ReadOptions(text_per=per)).rows]

    assert texts(None) == ["One\nTwo\n\nThree", "Four"]
    assert texts("paragraph") == ["One\nTwo", "Three", "Four"]
    assert texts("line") == ["One", "Two", "Three", "Four"]


def test_several_tables_are_joined_by_their_own_columns():
    table = read_table(
        [Upload("a.txt", b"text\tlabel\nLate\tPost\n"), Upload("b.csv", b"class;body\npost;Wet\n")]
    )
    assert [(row.text, row.label) for row in table.rows] == [("Late", "Post"), ("Wet", "Post")]
    assert table.columns == ("text", "label", "class", "body")


@pytest.mark.parametrize(
    ("name", "content"), [("a.rtf", b"{\\rtf1"), ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1")]
)
def test_other_formats_are_refused_with_those_to_use(read, name, content):
    with pytest.raises(SemisupError, match="Save it as CSV"):
        read(name, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SemisupError, match=r"no file .*gone\.csv"):
        read_table(tmp_path / "gone.csv")


TABLE = "text,label,a\n" + "".join(f"Text number {n},class {n},\n" for n in range(10))


@pytest.mark.parametrize(
    ("limit", "at", "name", "content"),
    [
        ("MAX_DOCUMENTS", 10, "a.csv", TABLE),
        ("MAX_CLASSES", 10, "a.csv", TABLE),
        ("MAX_COLUMNS", 3, "a.csv", TABLE),
        ("MAX_UPLOAD_BYTES", len(TABLE), "a.csv", TABLE),
        ("MAX_UNPACKED_BYTES", len(TABLE), "a.csv.gz", gzip.compress(TABLE.encode())),
        ("MAX_TEXT_CHARACTERS", 9, "a.txt", "A 9-char."),
        ("MAX_JSON_DEPTH", 4, "a.json", json.dumps([{"text": "Late", "a": {"b": {"c": 1}}}])),
    ],
)
def test_input_is_taken_up_to_a_limit_and_refused_past_it(
    read, monkeypatch, limit, at, name, content
):
    monkeypatch.setattr(limits, limit, at)
    assert read(name, content).rows
    monkeypatch.setattr(limits, limit, at - 1)
    with pytest.raises(SemisupError, match="the limit of"):
        read(name, content)


def test_a_zip_is_refused_by_its_unpacked_size(read, zipped, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(SemisupError, match="limit of 1 MB unpacked"):
        read("a.zip", zipped({"a.txt": "a" * 2 * limits.MEGABYTE}))


def test_json_nested_past_pythons_stack_is_refused(read):
    with pytest.raises(SemisupError, match="limit of 50 levels"):
        read("a.json", "[" * 200_000)


def test_a_backup_and_a_model_are_recognised(read, workspace, tmp_path):
    write_backup(workspace, tmp_path / "backup.zip")
    with pytest.raises(SemisupError, match="Restore a backup under New project"):
        read_table(tmp_path / "backup.zip")
    model = Path(__file__).parents[1] / "fixtures" / "format-1" / "em.semisup"
    with pytest.raises(SemisupError, match=r"is a Semisup model.*semisup predict"):
        read("renamed.zip", model.read_bytes())


def test_a_file_that_is_left_out_is_named_once(read, zipped):
    files = {"a.csv": "text,label\nLate,post\n", "b.npy": bytes(range(256)) * 4}
    assert " ".join(read("a.zip", zipped(files)).notes).count("b.npy") == 1
