import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from semisup_core import load_model
from semisup_core.cli import COMMANDS, semisup
from semisup_core.locations import APP_FOLDER, PROJECTS_VARIABLE

SAMPLE = APP_FOLDER / "sample_data" / "veterinary"


def run(*arguments):
    return CliRunner().invoke(semisup, [str(argument) for argument in arguments])


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "semisup_core", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in COMMANDS)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"numpy", "scipy", "pandas", "sklearn", "streamlit", "pyarrow"})


@pytest.mark.parametrize("arguments", [[], ["--port", "8599", "--no-browser"], ["app"]])
def test_the_app_starts_on_loopback_without_statistics(arguments, monkeypatch, tmp_path):
    launched = {}
    monkeypatch.setattr("streamlit.App.run", lambda _, config: launched.update(config))
    monkeypatch.setattr(sys, "argv", sys.argv)
    monkeypatch.setitem(os.environ, PROJECTS_VARIABLE, str(tmp_path))
    assert run(*arguments).exit_code == 0
    assert launched["server.address"] == "127.0.0.1"
    assert launched["browser.gatherUsageStats"] is False


def test_files_a_sample_and_a_project_train_the_same_model(veterinary, tmp_path):
    files = [f"--{role}={SAMPLE / role}.csv" for role in ("labeled", "unlabeled", "background")]
    answers = []
    for corpora in (files, ["--sample=veterinary"], [f"--project={veterinary.folder}"]):
        result = run("train", *corpora, "--method=lsi-bg", "--out", tmp_path / "model")
        assert "7 classes, 85 labeled texts" in result.stdout
        answers.append(load_model(tmp_path / "model").predict_proba(["british mule"])[0])
    assert answers[1] == pytest.approx(answers[0]) and answers[2] == pytest.approx(answers[0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "one of --labeled"),
        (["--unlabeled=one.csv"], "one of --labeled"),
        (["--labeled=one.csv", "--sample=veterinary"], "one of --labeled"),
        (["--labeled=missing.csv"], "missing.csv"),
        (["--labeled=empty.csv"], "empty.csv"),
        (["--labeled=one.csv"], "at least two classes"),
        (["--labeled=one.csv", "--language=klingon"], "klingon"),
        (["--sample=recipes"], "no sample 'recipes'"),
        (["--project=."], "not a Semisup project"),
        (["--sample=veterinary", "--out=nowhere/model"], "nowhere"),
    ],
)
def test_a_failure_is_a_message_that_names_the_cause(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.csv").touch()
    (tmp_path / "one.csv").write_text("text,label\nlate parcel,a\nlate again,a\n")
    result = run("train", "--out=model", *arguments)
    assert isinstance(result.exception, SystemExit) and result.exit_code != 0
    assert cause in result.stderr and not result.stdout
    assert not (tmp_path / "model").exists()
