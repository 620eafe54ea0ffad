"""`semisup app`"""

import os
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Timer

import click

from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE, projects_folder


@click.command()
@click.option(
    "--projects",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds your projects.  [default: in your user data folder]",
)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free]")
@click.option("--no-browser", is_flag=True, help="Don't open a browser.")
def app(projects: Path | None, port: int | None, no_browser: bool) -> None:
    """Open the app in your browser. Only this machine can reach it."""
    import streamlit as st

    os.environ[PROJECTS_VARIABLE] = str((projects or projects_folder()).resolve())
    click.echo(f"Your projects are in {projects_folder()}")
    # These outrank any Streamlit settings that the user keeps for other apps.
    config: dict[str, object] = {"server.address": "127.0.0.1", "browser.gatherUsageStats": False}
    if port:
        config["server.port"] = port
    if no_browser:
        config["server.headless"] = True
    # Streamlit finds `.streamlit/` and `pages` beside the file that was launched.
    sys.argv = [str(APP_FOLDER / "app.py")]
    # Given a script, it would take `pages/` for its own, and call a link to a screen not found.
    st.App(_show, lifespan=_opening_a_browser).run(config=config)


@asynccontextmanager
async def _opening_a_browser(_: object) -> AsyncIterator[None]:
    import streamlit as st

    if not st.get_option("server.headless"):
        address = f"http://127.0.0.1:{st.get_option('server.port')}"
        Timer(0.5, webbrowser.open, [address]).start()  # Once the server is listening.
    yield


def _show() -> None:
    import_module("pages.frame").show_app()
