"""`semisup app`"""

import os
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Timer
from typing import Any
from urllib.parse import urlsplit

import click

from semisup_core.cli import note
from semisup_core.errors import SemisupError
from semisup_core.locations import (
    APP_FOLDER,
    DEMO_VARIABLE,
    JOIN_PATH,
    PROJECTS_VARIABLE,
    TEAM_VARIABLE,
    is_demo,
    projects_folder,
)

LOOPBACK = ("127.0.0.1", "localhost", "::1")
DEMO_NOTE = "This is the demo. It shows none of your projects, and keeps nothing."


@click.command()
@click.option(
    "--projects",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds your projects.  [default: in your user data folder]",
)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free]")
@click.option("--no-browser", is_flag=True, help="Don't open a browser.")
@click.option("--team", is_flag=True, help="Let in only those with a personal link.")
@click.option("--demo", is_flag=True, help="Give each visitor private, temporary samples.")
@click.option(
    "--host", default=LOOPBACK[0], metavar="ADDRESS", help="With --team or --demo, where to listen."
)
@click.option("--url", metavar="PUBLIC_URL", help="With those, the address that links begin with.")
def app(
    projects: Path | None,
    port: int | None,
    no_browser: bool,
    team: bool,
    demo: bool,
    host: str,
    url: str | None,
) -> None:
    """Open the app in your browser. Without --team or --demo, only this machine can reach it."""
    demo = demo or is_demo()
    if team and demo:
        raise SemisupError("A demo is open to anyone, and a team is not. Choose one of the two.")
    if not (team or demo) and (host not in LOOPBACK or url):
        raise SemisupError(
            "Anyone who could reach that address would see and change your projects. Add --team, "
            "which lets in only those who have a personal link, or --demo, which shows none."
        )
    url = url and _checked(url)
    import streamlit as st

    from semisup_core.serving.app_server import RECEPTION, lifespan, show_app

    os.environ[PROJECTS_VARIABLE] = str((projects or projects_folder()).resolve())
    os.environ.pop(TEAM_VARIABLE, None)
    os.environ[DEMO_VARIABLE] = str(int(demo))
    click.echo(DEMO_NOTE if demo else f"Your projects are in {projects_folder()}")
    # These outrank any Streamlit settings that the user keeps for other apps.
    config: dict[str, object] = {"server.address": host, "browser.gatherUsageStats": False}
    config |= {"server.port": port} if port else {}
    config |= {"server.headless": True} if no_browser else {}
    config |= {"server.corsAllowedOrigins": [url]} if url else {}
    parts, path = _team_parts(config, host, url) if team else ({"middleware": [RECEPTION]}, "/")

    @asynccontextmanager
    async def announcing(app: object) -> AsyncIterator[None]:
        address = url or f"http://{_name_in_links(host)}:{st.get_option('server.port')}"
        if team:
            os.environ[TEAM_VARIABLE] = address
            click.echo(f"The owner's link, which is for you alone: {address}{path}")
        async with lifespan(app):
            if not st.get_option("server.headless"):
                Timer(0.5, webbrowser.open, [address + path]).start()  # Once it is listening.
            yield

    # Streamlit finds `.streamlit/` and `pages` beside the file that was launched.
    sys.argv = [str(APP_FOLDER / "app.py")]
    # Given a script, it would take `pages/` for its own, and call a link to a screen not found.
    st.App(show_app, lifespan=announcing, **parts).run(config=config)


def _team_parts(
    config: dict[str, object], host: str, url: str | None
) -> tuple[dict[str, Any], str]:
    """Add a team's settings to `config`. Return its gate and routes, and the owner's path."""
    from starlette.middleware import Middleware

    from semisup_core.project.library import library_at
    from semisup_core.serving.team_server import Gate, desk_routes
    from semisup_core.store.team import Team

    secure = bool(url and url.startswith("https:"))
    if host not in LOOPBACK and not secure:
        note("Without TLS, others on the network can read your texts and links. See docs/teams.md.")
    # The gate's cookie does what the list of hosts does for one person.
    config |= {
        "server.allowedHosts": ["*"],
        "server.baseUrlPath": "",
        "logger.hideWelcomeMessage": True,
    }
    # A save gives up the interpreter at each call to SQLite, and must not wait 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    team = Team(projects_folder())
    routes = desk_routes(library_at(projects_folder()))
    return {
        "routes": routes,
        "middleware": [Middleware(Gate, team, secure)],
    }, JOIN_PATH + team.start()


def _name_in_links(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def _checked(url: str) -> str:
    parts = urlsplit(url)
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.path.strip("/")
        or parts.query
    ):
        raise SemisupError(f"--url is {url!r}. Give one without a path, like https://example.org.")
    return f"{parts.scheme}://{parts.netloc}"
