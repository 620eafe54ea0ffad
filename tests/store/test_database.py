import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from semisup_core import Project, SemisupError
from semisup_core.store import schema
from semisup_core.store.database import FILE_NAME

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "project"


@pytest.fixture
def project(tmp_path, tickets):
    project = Project.create(tmp_path / "project")
    texts, labels = tickets(30)
    project.add(texts, "labeled", labels)
    return project


@pytest.fixture
def older(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "older")


def execute(folder, statement, name=FILE_NAME):
    with closing(sqlite3.connect(folder / name)) as connection, connection:
        return connection.execute(statement).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]


def test_a_newer_project_is_refused_untouched_even_by_a_program_that_has_it_open(project):
    execute(project.path, f"PRAGMA user_version = {schema.FORMAT_VERSION + 1}")
    content = (project.path / FILE_NAME).read_bytes()
    for attempt in (lambda: Project.open(project.path), lambda: project.label(1, "new")):
        with pytest.raises(SemisupError, match="newer Semisup"):
            attempt()
    assert (project.path / FILE_NAME).read_bytes() == content


def test_what_a_later_version_stored_beside_ours_is_passed_over(project):
    execute(project.path, "INSERT INTO settings VALUES ('colour', 'red')")
    execute(project.path, "UPDATE imports SET layout = json_set(layout, '$.later', 1)")
    execute(project.path, "UPDATE imports SET report = json_set(report, '$.later', 1)")
    assert Project.open(project.path).add(["one more"]) == [31]


@pytest.mark.parametrize("n_bytes", [10, 1000, 5000])
def test_a_file_that_lost_its_end_is_named_as_damaged(project, n_bytes):
    path = project.path / FILE_NAME
    path.write_bytes(path.read_bytes()[:-n_bytes])
    with pytest.raises(SemisupError, match="damaged"):
        Project.open(project.path).labels()


def test_a_file_that_is_no_database_is_named_as_damaged(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(SemisupError, match="damaged"):
        Project.open(tmp_path)


def test_an_old_sqlite_is_named(project, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(SemisupError, match=r"needs SQLite 3\.35"):
        Project.open(project.path)


def test_a_project_that_took_the_place_of_a_deleted_one_is_not_written_to(project):
    shutil.rmtree(project.path)
    other = Project.create(project.path)
    with pytest.raises(SemisupError, match="deleted"):
        project.add(["meant for the first"])
    assert other.suggest() == []


def test_a_read_only_project_trains_and_is_left_as_it_is(older, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions don't bind root.
    monkeypatch.setattr("semisup_core.runtime.workspace.user_cache_path", lambda *_: tmp_path / "c")
    project = Project.open(older)
    assert project.train().predict(["donkey hooves"]).tolist() == ["horse"]
    with pytest.raises(SemisupError, match="read-only"):
        project.label(1, "cat")
    assert [path.name for path in older.iterdir()] == [FILE_NAME]
    assert (older / FILE_NAME).read_bytes() == (FORMAT_1 / FILE_NAME).read_bytes()


def test_the_labels_of_a_format_1_project_are_the_owners_votes(older):
    project = Project.open(older)
    assert project.labels()
    assert project.votes() == {id_: {"user": label} for id_, label in project.labels().items()}


def test_a_file_deleted_in_the_middle_of_a_read_is_named_as_deleted(project, monkeypatch):
    connect = sqlite3.connect

    def connect_and_delete(path, *arguments, **options):
        connection = connect(path, *arguments, **options)
        (project.path / "project.sqlite").unlink()
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_and_delete)
    with pytest.raises(SemisupError, match="moved or deleted"):
        project.labels()


def test_migrating_leaves_a_copy_and_gives_no_id_twice(older):
    execute(older, "UPDATE sqlite_sequence SET seq = 500 WHERE name = 'documents'")
    before = dump(older / FILE_NAME)
    assert Project.open(older).add(["a new text"]) == [501]
    assert dump(older / "project.format-1.sqlite") == before


KILLED_AT_A_STATEMENT = """
import os, sqlite3, sys
from itertools import count
from pathlib import Path
from semisup_core.store.database import Database

statements, connect = count(), sqlite3.connect
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda _: next(statements) == fatal and os._exit(9))
    return connection
sqlite3.connect = traced
for fatal, folder in enumerate(sys.argv[1:]):
    if not (child := os.fork()):
        Database(Path(folder))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="forks")
def test_a_migration_that_is_killed_before_any_statement_is_done_again(older, tmp_path):
    folders = [shutil.copytree(older, tmp_path / str(number)) for number in range(55)]
    command = [sys.executable, "-c", KILLED_AT_A_STATEMENT, *map(str, folders)]
    codes = subprocess.run(command, capture_output=True, check=True).stdout.split()
    assert codes.count(b"9") > len(schema.MIGRATIONS[1]) and codes[-1] == b"0"
    before, labels = dump(older / FILE_NAME), Project.open(older).labels()
    for folder, code in zip(folders, codes, strict=True):
        assert code == b"0" or dump(folder / FILE_NAME) == before
        assert Project.open(folder).labels() == labels
        assert dump(folder / "project.format-1.sqlite") == before


def test_a_commit_waits_for_the_disk(workspace, monkeypatch):
    monkeypatch.undo()  # Of `quick_commits`.
    with workspace.store.database.writing() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,)
