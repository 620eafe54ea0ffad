"""`make run` on machines that lack some wheels, with a script in place of pip."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


@pytest.fixture
def make_run(tmp_path):
    """Runs `make run` with a pip that fails on any command that matches a shell pattern."""

    def run(failing):
        for name in ("Makefile", "pyproject.toml", "requirements.txt"):
            shutil.copy(ROOT / name, tmp_path)
        programs = tmp_path / ".venv" / "bin"
        programs.mkdir(parents=True)
        (programs.parent / "pyvenv.cfg").touch()
        scripts = {
            "python": f'case "$*" in {failing}) exit 1;; esac; echo "installed $*"',
            "semisup": "echo started",
        }
        for name, script in scripts.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        done = subprocess.run(["make", "-s", "run"], cwd=tmp_path, capture_output=True, text=True)
        return done.stdout

    return run


def test_the_app_starts_without_the_encoder_and_says_how_to_add_it(make_run):
    said = make_run("*encoder*")
    assert "make encoder" in said
    assert said.endswith("started\n")


def test_other_versions_stand_in_where_the_tested_ones_have_no_wheels(make_run):
    said = make_run("*constraints.txt*")
    assert said.endswith(".[encoder]\nstarted\n")


def test_the_app_does_not_start_if_it_could_not_be_installed(make_run):
    assert make_run("*") == ""
