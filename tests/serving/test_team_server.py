"""Every route of a real team server, asked by a stranger, a revoked member and an annotator."""

import json
import re
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import LOOPBACK, TeamServer
from semisup_core.cli import semisup
from semisup_core.project.library import Library
from semisup_core.store.members import OWNER
from semisup_core.store.team import Team

FOR_OWNERS = ["/media/x.csv", "//media/x.csv", "/_stcore/upload_file/x/x", "/_stcore/metrics"]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("team") / "projects")
    uids = {name: library.open(library.create(name)).uid for name in ("theirs", "other")}
    with TeamServer(library.folder) as server:
        team = Team(library.folder)

        def cookie(name):
            return f"{team.cookie}={team.join(team.invite(OWNER, name, [uids['theirs']]))}"

        yield SimpleNamespace(server=server, team=team, uids=uids, cookie=cookie)


@pytest.fixture(scope="module")
def paths():
    """A path for each route that Streamlit declares, so that one it adds later is tried too."""
    import inspect

    from streamlit.web.server.starlette import starlette_routes

    declared = re.findall(r"^_?(?:BASE_)?ROUTE_\w+", inspect.getsource(starlette_routes), re.M)
    found = ["/" + re.sub(r"\{.*?\}", "x", getattr(starlette_routes, name)) for name in declared]
    assert any("upload_file" in path for path in found)
    return [
        *found,
        "/",
        "/label",
        "/favicon.png",
        "/static/js/x.js",
        "/desk/outbox",
        "/desk/refill",
        "/join",
        "/join/x",
        "/join/../_stcore/health",
    ]


def ask(served, method, path, cookie="", body=None, kind="application/json"):
    connection = HTTPConnection(LOOPBACK, served.server.port)
    connection.request(
        method, path, body and json.dumps(body), {"Cookie": cookie, "Content-Type": kind}
    )
    return connection.getresponse()


def socket(served, cookie):
    address = f"ws://{LOOPBACK}:{served.server.port}/_stcore/stream"
    return connect(
        address, additional_headers={"Cookie": cookie}, subprotocols=["streamlit"], proxy=None
    )


def test_a_stranger_and_a_revoked_member_get_nothing(served, paths):
    revoked = served.cookie("revoked")
    with socket(served, revoked) as open_page:
        served.team.revoke(OWNER, "revoked")
        open_page.send(b"")
        with pytest.raises(ConnectionClosed, match="1008"):
            open_page.recv(30)
    for cookie in ("", f"{served.team.cookie}=guess", revoked):
        for method in ("GET", "POST", "PUT", "DELETE", "OPTIONS"):
            assert {ask(served, method, path, cookie).status for path in paths} == {403}
        with pytest.raises(InvalidStatus, match="403"):
            socket(served, cookie)


def test_an_annotator_gets_the_desk_of_their_project_and_no_more(served):
    cookie = served.cookie("x")
    assert ask(served, "GET", "/", cookie).status == 200
    assert {ask(served, m, path, cookie).status for path in FOR_OWNERS for m in ("GET", "PUT")} == {
        403
    }

    def refill(name, **more):
        message = {"project": name, "project_uid": served.uids[name], "by": "x", "mode": "mixed"}
        return ask(served, "POST", "/desk/refill", cookie, message | more).status

    assert [
        refill("theirs"),
        refill("other"),
        refill("theirs", mode="disputes"),
        refill("theirs", by="user"),
    ] == [200, 403, 403, 403]
    assert refill("theirs", mode=[]) == 400
    assert ask(served, "POST", "/desk/outbox", cookie, {"actions": []}, "text/plain").status == 400


def test_a_link_is_swapped_for_a_cookie_that_scripts_cannot_read_and_is_not_logged(served):
    link = served.team.invite(OWNER, "y", [])
    joined = ask(served, "GET", f"/join/{link}")
    cookie, *attributes = joined.getheader("Set-Cookie").split("; ")
    assert joined.status == 303 and {"HttpOnly", "SameSite=lax"} <= set(attributes)
    assert ask(served, "GET", "/", cookie).status == 200
    logged = served.server.log.read_text()
    assert link not in cookie + logged and cookie.split("=")[1] not in logged
    assert "Traceback" not in logged


def test_listening_beyond_loopback_needs_a_team():
    result = CliRunner().invoke(semisup, ["app", "--host=192.0.2.1"])
    assert result.exit_code == 1 and "Add --team" in result.stderr
