"""Use an installed Semisup from the current folder: its commands, a sample and the app."""

import csv
import os
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

from streamlit.testing.v1 import AppTest

from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE
from semisup_core.project.library import Library

SEMISUP = str(Path(sys.executable).with_name("semisup"))


def semisup(*arguments: str) -> str:
    done = subprocess.run([SEMISUP, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def use_commands(extras: bool) -> None:
    said = semisup("train", "--sample=veterinary", "--encoder=minilm", "--out=model.semisup")
    assert ("without the encoder" in said) != extras, said
    Path("new.txt").write_text("Caring for a newborn foal and mare\n", "utf-8")
    semisup("predict", "model.semisup", "new.txt", "--out=predicted.csv")
    with Path("predicted.csv").open(encoding="utf-8-sig") as predicted:
        assert next(csv.DictReader(predicted))["predicted_label"] == "horse"


def serve() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([SEMISUP, "app", f"--port={port}", "--no-browser"]) as server:
        try:
            for _ in range(240):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.5)
            connection = HTTPConnection("127.0.0.1", port)
            connection.request("GET", "/_stcore/health")
            assert connection.getresponse().status == 200
        finally:
            server.kill()


def visit_every_screen(projects: Path) -> None:
    library = Library(projects)
    name = library.create_sample("veterinary")
    library.set_last_opened(name)
    library.open(name).workspace.fit("auto")
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=120).run()
    screens = sorted(APP_FOLDER.glob("pages/*/page.py"))
    screens.remove(APP_FOLDER / "pages/team/page.py")  # One person alone doesn't have it.
    for screen in screens:
        app.switch_page(screen.relative_to(APP_FOLDER).as_posix()).run()
        assert not app.exception and not app.error, (screen, app.exception, app.error)


if __name__ == "__main__":
    assert APP_FOLDER.is_relative_to(sys.prefix), APP_FOLDER
    assert (APP_FOLDER / ".streamlit" / "config.toml").is_file()
    os.environ[PROJECTS_VARIABLE] = str(Path("projects").resolve())
    use_commands(extras="--extras" in sys.argv)
    serve()
    visit_every_screen(Path("projects").resolve())
    print("The installed Semisup works.")
