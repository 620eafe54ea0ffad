"""Projects and backups in awkward places."""

import sqlite3
from pathlib import Path

import pytest

from semisup_core import Project, SemisupError
from semisup_core.store.database import stored_setting


def test_a_backup_that_does_not_fit_names_its_own_place(tmp_path, monkeypatch, tickets):
    (project := Project.create(tmp_path / "p")).add(tickets(200)[0])
    connect = sqlite3.connect

    def with_little_room(path, *arguments, **options):
        connection = connect(path, *arguments, **options)
        if "backup.zip" in str(path):
            connection.execute("PRAGMA max_page_count = 2")
        return connection

    monkeypatch.setattr(sqlite3, "connect", with_little_room)
    with pytest.raises(SemisupError, match=r"Could not write \S*backup\.zip: .* full"):
        project.export(tmp_path / "backup.zip")


def test_a_setting_is_read_from_a_folder_whose_address_has_a_host(tmp_path, monkeypatch):
    Project.create(tmp_path / "on a share")
    # As Windows spells the address of a network folder.
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path}")
    assert stored_setting(tmp_path / "on a share", "name") == "on a share"
