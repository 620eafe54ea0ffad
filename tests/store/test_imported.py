import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from semisup_core import Project

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "project"


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_removed_file_leaves_no_note_in_the_project_or_a_new_backup(tmp_path):
    project = Project.create(tmp_path / "p")
    (kept,), (gone,) = project.add(["late parcel"]), project.add(["a private matter"])
    project.note(kept, "ask the depot")
    for note in ("zanzibar, first", "zanzibar, second"):
        project.note(gone, note)
    other = Project.open(project.path)
    other.labels()
    project.remove_file(2)
    project.export(tmp_path / "backup.zip")
    assert b"zanzibar" not in ZipFile(tmp_path / "backup.zip").read("p/project.sqlite")
    assert b"zanzibar" not in bytes_in(project.path)
    project.add(["a private matter"])
    assert other.table()["note"].fillna("").tolist() == ["ask the depot", ""]


def test_the_copy_from_an_upgrade_and_free_pages_go_with_a_file_that_they_hold(tmp_path):
    folder = Path(shutil.copytree(FORMAT_1, tmp_path / "old"))
    with closing(sqlite3.connect(folder / "project.sqlite", isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("CREATE TABLE freed AS SELECT ? AS text", ["zanzibar " * 100_000])
        connection.execute("DROP TABLE freed")
    project = Project.open(folder)
    first = project.files().index[0]
    project.add(["a later text"])
    project.remove_file(project.files().index[-1])
    assert (folder / "project.format-1.sqlite").exists()
    project.remove_file(first)
    assert not (folder / "project.format-1.sqlite").exists()
    assert b"zanzibar" not in bytes_in(folder)
