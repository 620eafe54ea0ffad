"""A real server and a real browser, for the browser tests, the benchmarks and the screenshots."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Locator, Page, Playwright
from playwright.sync_api import TimeoutError as Timeout

LOOPBACK = "127.0.0.1"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Server:
    """`semisup app` on a free port, which it keeps across restarts."""

    def __init__(self, projects: Path) -> None:
        self.projects = projects
        self.log = projects.with_name(f"{projects.name}.log")
        with socket.create_server((LOOPBACK, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.port}"

    def command(self) -> list[str]:
        flags = [f"--projects={self.projects}", f"--port={self.port}", "--no-browser"]
        return [sys.executable, "-m", "semisup_core", "app", *flags]

    def start(self) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self.port)) == 0:
                    return
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self) -> None:
        """As `kill -9` does."""
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()


def find_chromium(playwright: Playwright) -> str | None:
    # The shell is first: the whole browser draws a toolbar for each page, which doubles its cost.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(
        filter(None, map(shutil.which, [*names, playwright.chromium.executable_path])), None
    )


def launch_chromium(playwright: Playwright) -> Browser:
    evenly_spaced = "--font-render-hinting=none"
    return playwright.chromium.launch(
        executable_path=find_chromium(playwright), args=[*QUIET, evenly_spaced]
    )


def choose(page: Page, title: str, option: str) -> None:
    """Pick from a select box. Its list closes if the page is still moving, so it is tried again."""
    box = page.get_by_role("combobox", name=title)
    offered = re.compile(f"^(Add: )?{re.escape(option)}$")  # A new option is offered so.
    for _ in range(6):
        box.click()
        box.fill(option)
        with suppress(Timeout):
            # One event: the list could close between a mouse's press and its release.
            return page.get_by_role("option", name=offered).dispatch_event("click", timeout=10_000)
        box.press("Escape")
    raise AssertionError(f"{title} never offered {option}.")


def pick_class(within: Page | Locator, typed: str) -> None:
    """Type into a class picker, and take its first match."""
    box = within.get_by_role("combobox", name="Find or create a class").first
    box.click()
    box.press_sequentially(typed)
    box.press("Enter")


class TeamServer(Server):
    """`semisup app --team`."""

    def __init__(self, projects: Path, *flags: str) -> None:
        super().__init__(projects)
        self.flags = flags

    def command(self) -> list[str]:
        return [*super().command(), "--team", *self.flags]

    def start(self) -> None:
        n_links = len(self._links()) if self.log.exists() else 0
        super().start()
        while len(self._links()) == n_links and self.process.poll() is None:
            time.sleep(0.05)
        self.owners_link = self._links()[-1]

    def _links(self) -> list[str]:
        return re.findall(r"\S+/join/\S+", self.log.read_text())
