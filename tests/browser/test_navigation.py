"""Leaving a screen while it polls, under the app's own Streamlit settings."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.driving import Server
from semisup_core.locations import APP_FOLDER

APP = f"""
import sys
import time
from itertools import count

import streamlit as st

sys.path.append({str(APP_FOLDER)!r})
from pages.common.waiting import follow
from semisup_core.runtime.background import Status


def busy():
    answers = count()

    def ask():
        if answer := next(answers):
            st.write("Asking")
            time.sleep(3)
        return Status(answer)

    follow(ask)


def calm():
    st.write("Arrived")


st.navigation([st.Page(busy), st.Page(calm)], position="top").run()
"""


@pytest.fixture
def server(browser, tmp_path):
    shutil.copytree(APP_FOLDER / ".streamlit", tmp_path / ".streamlit")
    (script := tmp_path / "app.py").write_text(APP, encoding="utf-8")

    class TwoScreens(Server):
        def command(self):
            flags = [f"--server.port={self.port}", "--server.headless=true"]
            return [sys.executable, "-m", "streamlit", "run", str(script), *flags]

    with TwoScreens(tmp_path / "projects") as server:
        yield server


def test_a_poll_that_finds_news_does_not_undo_a_click_on_another_screen(page):
    page.goto("/")
    expect(page.get_by_text("Asking")).to_be_visible()
    page.get_by_role("link", name="calm").click()
    expect(page.get_by_text("Arrived")).to_be_visible()
