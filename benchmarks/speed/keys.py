"""From a key press to the next document on screen, and the server's memory over a long sitting."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.datasets import draw_labels, load
from benchmarks.driving import Server, launch_chromium
from benchmarks.speed.table import Row
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.project.library import Library

PRESSES = 200
PAUSE_MS = 250
SITTING = 2_000

# Both sides are timed alike: from the key's own timestamp to the frame that shows another text.
STOPWATCH = """(shown) => {
  window.waits = [];
  let before = shown.deref().textContent;
  let pressed = null;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const look = () => {
    const text = shown.deref()?.textContent;
    if (pressed !== null && text && text !== before) {
      waits.push(performance.now() - pressed);
      [pressed, before] = [null, text];
    }
    requestAnimationFrame(look);
  };
  look();
}"""
WATCH = """(selector) => {
  const roots = [document, ...[...document.querySelectorAll("*")].map((e) => e.shadowRoot)];
  const root = roots.find((candidate) => candidate?.querySelector(selector));
  return { deref: () => root.querySelector(selector) };
}"""


class ButtonServer(Server):
    """Streamlit's own shortcut buttons, at its default settings."""

    def command(self) -> list[str]:
        script = Path(__file__).with_name("buttons_app.py")
        flags = [f"--server.port={self.port}", "--server.headless=true"]
        flags += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        return [sys.executable, "-m", "streamlit", "run", str(script), *flags]


def rows(data: Path) -> list[Row]:
    with _browser() as (page, folder):
        with ButtonServer(folder) as server:
            page.goto(server.url)
            buttons = _slow_press(page, '[data-testid="stText"]')
        with _desk(page, folder, data):
            desk = _slow_press(page, "#card:not(.empty) #text")
    work = "Key press to next document while training, 95th percentile"
    return [Row(work, desk, "`st.button(shortcut=)` in a fragment", buttons, "5× faster")]


def memory(data: Path) -> str:
    """The server's resident memory as labels are typed, as a table."""
    readings = {}
    with _browser() as (page, folder), _desk(page, folder, data) as server:
        for typed in range(1, SITTING + 1):
            page.wait_for_selector("#card:not(.empty)")
            page.keyboard.press(str(typed % 3 + 1))
            page.wait_for_timeout(50)
            if typed % 250 == 0:
                readings[typed] = psutil.Process(server.process.pid).memory_info().rss / 2**20
    return "\n".join(
        [
            "| Labels typed | " + " | ".join(f"{typed:,}" for typed in readings) + " |",
            "|---" * (len(readings) + 1) + "|",
            "| Server, MB | " + " | ".join(f"{size:.0f}" for size in readings.values()) + " |",
        ]
    )


def _slow_press(page: Page, selector: str) -> float:
    """The 95th percentile of the wait, in seconds."""
    page.wait_for_selector(selector)
    page.wait_for_timeout(2000)
    page.evaluate(STOPWATCH, page.evaluate_handle(WATCH, selector))
    for pressed in range(1, PRESSES + 1):
        page.keyboard.press(str(pressed % 3 + 1))
        page.wait_for_function(f"waits.length >= {pressed}", polling=50)
        page.wait_for_timeout(PAUSE_MS)
    return float(np.percentile(page.evaluate("waits"), 95)) / 1000


@contextmanager
def _browser() -> Iterator[tuple[Page, Path]]:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.set_default_timeout(120_000)
        yield page, Path(scratch, "projects")


@contextmanager
def _desk(page: Page, folder: Path, data: Path) -> Iterator[Server]:
    """The Label screen on 10,000 rows, where every label sets off a refit."""
    pool = load(data, "stackoverflow", "pool")
    given = pool["label"].where(pool.index.isin(draw_labels(pool["label"], 5, seed=0)))
    library = Library(folder)
    workspace = library.open(library.create("benchmark")).workspace
    Commands(workspace).add(table_of("pool", pool["text"], given), "labeled")
    workspace.space(workspace.state().corpus)
    with Server(folder) as server:
        page.goto(f"{server.url}/label?project=benchmark")
        page.wait_for_selector("#score:has-text('Accuracy')")
        yield server
