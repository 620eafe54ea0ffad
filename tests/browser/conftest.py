import os
import shutil
from contextlib import suppress
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.driving import QUIET, Server, find_chromium
from semisup_core.inputs import table_of
from semisup_core.map import layouts
from semisup_core.project.commands import Commands
from semisup_core.project.library import Library
from tests.browser.screens import CENTRES

PATIENCE_MS = int(os.environ.get("SEMISUP_PATIENCE_MS", 60_000))
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            give_up = pytest.fail if os.environ.get("SEMISUP_REQUIRE_BROWSER") else pytest.skip
            give_up("No Chromium found. Get one with: python -m playwright install chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def shared_server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served") / "projects") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """Running, and with no project. A test may kill it."""
    if shared_server.process.poll() is not None:
        shared_server.start()
    n_logged = len(shared_server.log.read_text())
    yield shared_server
    logged = shared_server.log.read_text()[n_logged:]
    with suppress(psutil.NoSuchProcess):
        for worker in psutil.Process(shared_server.process.pid).children():
            worker.kill()
    shutil.rmtree(shared_server.projects, ignore_errors=True)
    assert "Traceback" not in logged, logged


@pytest.fixture
def library(server):
    """The server's projects, for setting them up and for seeing what is on disk."""
    return Library(server.projects)


@pytest.fixture
def context(browser, server):
    """One browser profile. A script error or a request to any other host fails the test."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 850})
    context.set_default_timeout(PATIENCE_MS)
    faults = []
    local = (server.url, "data:", "blob:", "file:")
    context.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    context.on("weberror", lambda thrown: faults.append(thrown.error.message))
    yield context
    context.close()
    assert faults == []


@pytest.fixture
def page(context):
    return context.new_page()


@pytest.fixture
def sample(library, built_veterinary):
    """The name of the veterinary sample, whose space is built already."""
    shutil.copytree(built_veterinary, library.folder / "veterinary")
    # The server outlives each test, and must not take this copy for the last one.
    Commands(library.open("veterinary").workspace).change_settings(uid=uuid4().hex)
    return "veterinary"


@pytest.fixture
def project(library, tickets, monkeypatch):
    """90 texts in three known places on the map, of which the first 6 are labeled."""
    texts, labels = tickets(90)
    places = np.array([CENTRES[label] for label in labels], np.float32)
    places += np.random.default_rng(0).uniform(-0.2, 0.2, places.shape)
    places[0] = -1.2, -0.2
    workspace = library.open(library.create("tickets")).workspace
    Commands(workspace).add(table_of("tickets", texts, labels[:6] + [None] * 84), "labeled")
    monkeypatch.setattr(layouts, "umap_places", lambda *_, progress: places)
    workspace.results.get(layouts.layout_job(workspace), workspace.state().corpus)
    imported = dict(enumerate(labels[:6], 1))
    return SimpleNamespace(
        workspace=workspace, texts=texts, labels=labels, places=places, imported=imported
    )
