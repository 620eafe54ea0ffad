"""A team's members and their secrets, in one file beside the projects and in no backup."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from semisup_core.errors import SemisupError
from semisup_core.files.atomic import cannot_write
from semisup_core.files.labels.names import class_key
from semisup_core.store.log import OWNER_NAME
from semisup_core.store.members import OWNER, Member

FILE_NAME = "team.sqlite"
LONGEST_NAME = 60
_SCHEMA = """
CREATE TABLE IF NOT EXISTS members (name TEXT PRIMARY KEY, is_owner INTEGER, projects TEXT);
CREATE TABLE IF NOT EXISTS secrets (hash TEXT PRIMARY KEY, name TEXT, is_link INTEGER);
"""


class Team:
    """A link's secret is swapped for a browser's own. Only hashes of either are kept."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        # Cookies are shared by all ports of a host, so two teams need two names.
        self.cookie = f"semisup-{_hashed(str(folder.resolve()))[:8]}"

    def start(self) -> str:
        """Make the team if there is none, and return the secret of a new link for its owner."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
        except OSError as error:
            raise cannot_write(self._path, error) from error
        with self._connected() as connection:
            connection.executescript(_SCHEMA)
            connection.execute("REPLACE INTO members VALUES (?, 1, '[]')", (OWNER_NAME,))
            connection.execute("DELETE FROM secrets WHERE name = ? AND is_link", (OWNER_NAME,))
            return _new_secret(connection, OWNER_NAME, is_link=True)

    def join(self, link_secret: str) -> str | None:
        """Return a browser's secret in exchange for a link's, or None if the link is not valid."""
        if (member := self._holder(link_secret, is_link=True)) is None:
            return None
        with self._connected() as connection:
            return _new_secret(connection, member.name, is_link=False)

    def member(self, browser_secret: str | None) -> Member | None:
        """Return whose browser it is now, or None if it hasn't joined or has been revoked."""
        return self._holder(browser_secret, is_link=False) if browser_secret else None

    def members(self, by: Member) -> list[Member]:
        by.require_owner()
        with self._connected() as connection:
            return [_member(*found) for found in connection.execute("SELECT * FROM members")]

    def invite(
        self, by: Member, name: str, projects: Iterable[str], *, is_owner: bool = False
    ) -> str:
        """Add a member, and return the secret of their link."""
        name, taken = " ".join(name.split()), [member.name for member in self.members(by)]
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise SemisupError(f"A member needs a name of up to {LONGEST_NAME} characters.")
        if class_key(name) in map(class_key, [*taken, "owner"]):
            raise SemisupError(f"The name {name!r} is taken. Choose another.")
        with self._connected() as connection:
            values = name, is_owner, json.dumps([*projects])
            connection.execute("INSERT INTO members VALUES (?, ?, ?)", values)
            return _new_secret(connection, name, is_link=True)

    def renew(self, by: Member, name: str) -> str:
        """Sign a member out everywhere, and return the secret of a new link for them."""
        with self._changing(by, name) as connection:
            connection.execute("DELETE FROM secrets WHERE name = ?", (name,))
            return _new_secret(connection, name, is_link=True)

    def sign_out_elsewhere(self, browser_secret: str) -> None:
        """End a member's link and all their browsers, but for the one that asks."""
        with self._connected() as connection:
            connection.execute(
                "DELETE FROM secrets WHERE hash != :own "
                "AND name = (SELECT name FROM secrets WHERE hash = :own AND NOT is_link)",
                {"own": _hashed(browser_secret)},
            )

    def revoke(self, by: Member, name: str) -> None:
        """Remove a member. Their votes stay in the projects, under their name."""
        with self._changing(by, name) as connection:
            connection.execute("DELETE FROM secrets WHERE name = ?", (name,))
            connection.execute("DELETE FROM members WHERE name = ?", (name,))

    def assign(self, by: Member, name: str, project_uid: str, *, added: bool) -> None:
        """Add a member to a project, or take them off it."""
        (held,) = [one.projects for one in self.members(by) if one.name == name] or [frozenset()]
        projects = json.dumps([*(held | {project_uid} if added else held - {project_uid})])
        with self._changing(by, name) as connection:
            connection.execute("UPDATE members SET projects = ? WHERE name = ?", (projects, name))

    def _holder(self, secret: str, *, is_link: bool) -> Member | None:
        query = (
            "SELECT members.* FROM members JOIN secrets USING (name) WHERE hash = ? AND is_link = ?"
        )
        with self._connected() as connection:
            found = connection.execute(query, (_hashed(secret), is_link)).fetchone()
        return _member(*found) if found else None

    @contextmanager
    def _changing(self, by: Member, name: str) -> Iterator[sqlite3.Connection]:
        if name not in [member.name for member in self.members(by) if member != OWNER]:
            raise SemisupError(f"There is no member {name!r} who can be changed.")
        with self._connected() as connection:
            yield connection

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, 30)) as connection, connection:
            yield connection


def _member(name: str, is_owner: int, projects: str) -> Member:
    return Member(name, bool(is_owner), frozenset(json.loads(projects)))


def _new_secret(connection: sqlite3.Connection, name: str, *, is_link: bool) -> str:
    secret = secrets.token_urlsafe(24)
    connection.execute("INSERT INTO secrets VALUES (?, ?, ?)", (_hashed(secret), name, is_link))
    return secret


def _hashed(secret: str) -> str:
    """A secret is 192 random bits, so a quick hash without salt is enough."""
    return sha256(secret.encode(errors="replace")).hexdigest()
