"""`semisup app`"""

import os
from pathlib import Path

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
    from streamlit.runtime.pages_manager import PagesManager
    from streamlit.web.cli import main as streamlit

    os.environ[PROJECTS_VARIABLE] = str((projects or projects_folder()).resolve())
    click.echo(f"Your projects are in {projects_folder()}")
    # A flag outranks any Streamlit settings that the user keeps for other apps.
    flags = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    if port:
        flags.append(f"--server.port={port}")
    if no_browser:
        flags.append("--server.headless=true")
    # Otherwise a fresh server takes `pages/` for its own, and calls a link to a screen not found.
    PagesManager.uses_pages_directory = False
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")
