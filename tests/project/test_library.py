import io
import sqlite3
import zipfile
from contextlib import closing

import pytest

from semisup_core import Project
from semisup_core.errors import SemisupError
from semisup_core.project.library import Library, restore_backup, write_backup
from semisup_core.reporting.exports import versions_kept


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "projects")


@pytest.fixture
def backup(library, tmp_path):
    workspace = library.open(library.create("Tickets", language="german")).workspace
    project = Project(workspace)
    ids = project.add(["Rechnung zu hoch", "Paket zu spät"])
    project.label(ids[1], "Versand")
    write_backup(workspace, tmp_path / "backup.zip")
    return (tmp_path / "backup.zip").read_bytes()


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def database_of(backup):
    return zipfile.ZipFile(io.BytesIO(backup)).read("tickets/project.sqlite")


def test_a_backup_opens_as_a_new_project_beside_the_old(library, backup):
    assert restore_backup(library, "b.zip", io.BytesIO(backup)) == "tickets-2"
    old, new = library.open("tickets"), library.open("tickets-2")
    project = Project(new.workspace)
    assert {project.text(id_): name for id_, name in project.labels().items()} == {
        "Paket zu spät": "Versand"
    }
    assert new.workspace.store.settings().language == "german"
    assert new.uid != old.uid


def test_a_backups_paths_do_not_choose_where_it_goes(library, backup):
    restore_backup(
        library, "b.zip", io.BytesIO(zipped("../../x/project.sqlite", database_of(backup)))
    )
    assert sorted(library.names()) == ["tickets", "x"]


def test_what_is_no_backup_is_refused_and_leaves_nothing(library, backup):
    cut_short = zipped("project.sqlite", database_of(backup)[:5000])
    for data in (
        b"text",
        backup[:-40],
        zipped("a.csv", "a"),
        zipped("project.sqlite", ""),
        cut_short,
    ):
        with pytest.raises(SemisupError, match=r"b\.zip is damaged or is not a Semisup backup"):
            restore_backup(library, "b.zip", io.BytesIO(data))
    assert [path.name for path in library.folder.iterdir()] == ["tickets"]


def test_a_backup_from_a_newer_version_says_so(library, backup, tmp_path):
    (path := tmp_path / "newer.sqlite").write_bytes(database_of(backup))
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(SemisupError, match="newer Semisup"):
        restore_backup(library, "b.zip", io.BytesIO(zipped("project.sqlite", path.read_bytes())))


def test_a_backup_holds_the_model_versions(library, tmp_path, tickets):
    project = Project(library.open(library.create("Tickets")).workspace)
    project.add(tickets(12)[0], "labeled", tickets(12)[1])
    project.export(model := tmp_path / "a.semisup", method="naive-bayes")
    project.export(backup := tmp_path / "backup.zip")
    name = restore_backup(library, "b.zip", io.BytesIO(backup.read_bytes()))
    (kept,) = versions_kept(library.open(name).workspace).values()
    assert kept.read_bytes() == model.read_bytes()
