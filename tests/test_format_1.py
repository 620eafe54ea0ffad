"""Files saved in format 1 open whole. They are never regenerated."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from semisup_core import Project, load_model
from semisup_core.reporting.exports import write_labeled_table
from semisup_core.runtime.workspace import Workspace

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
ANSWERS = json.loads((FORMAT_1 / "answers.json").read_text("utf-8"))


@pytest.fixture
def saved(tmp_path):
    """A project whose log has every kind of event: a merge, a rename, an undo and the rest."""
    return Workspace(shutil.copytree(FORMAT_1 / "project", tmp_path / "project"))


def test_a_project_keeps_its_rows_and_how_each_was_labeled(saved, tmp_path):
    write_labeled_table(saved, None, tmp_path / "table.parquet")
    table = pd.read_parquet(tmp_path / "table.parquet").set_index("id")
    assert list(table.index) == [f"{number:03}" for number in range(1, 17)]
    assert table.loc["009", ["text", "site"]].tolist() == ["Le chat et le vétérinaire 🐈", "home"]
    labeled = table[table["semisup_label"].fillna("") != ""]
    assert dict(labeled["semisup_label"] + " " + labeled["label_source"]) == {
        "001": "horse imported",
        "002": "horse imported",
        "003": "cat imported",
        "004": "cat imported",
        "005": "Birds imported",
        "006": "horse typed",
        "007": "cat accepted",
        "008": "Birds simulated",
        "010": "horse bulk",
        "011": "horse bulk",
        "012": "cat check",
    }


def test_a_project_keeps_its_classes_marks_and_files(saved):
    state = saved.state()
    classes = {entry.name: entry.keywords for entry in state.classes.by_id.values()}
    assert classes == {"horse": None, "cat": None, "Birds": "budgie feather"}
    labels = state.labels
    marks = labels.skipped, labels.asked, labels.unsure, labels.queued >= 0
    assert [np.flatnonzero(mark).tolist() for mark in marks] == [[8], [11], [14], [15]]
    assert [entry.name for entry in saved.store.imports()] == ["titles.csv", "notes", "test"]
    assert saved.store.settings().name == "Pet titles"


def test_work_on_a_project_goes_on(saved):
    project = Project.open(saved.folder)
    (new,) = project.add(["Feeding a new kitten"])
    assert project.labels()[new] == "cat"
    assert project.train().predict(["donkey hooves", "parrot"]).tolist() == ["horse", "Birds"]


@pytest.mark.parametrize("name", ANSWERS["models"])
def test_a_model_gives_the_answers_that_it_gave_when_saved(name, encoder_folder, monkeypatch):
    monkeypatch.chdir(encoder_folder.parent)  # One model names its encoder as a folder there.
    model, answers = load_model(FORMAT_1 / f"{name}.semisup"), ANSWERS["models"][name]
    assert list(model.classes_) == answers["classes"]
    found = model.predict_proba(ANSWERS["texts"])
    np.testing.assert_allclose(found, answers["probabilities"], atol=1e-4)


@pytest.mark.parametrize("name", sorted(ANSWERS["models"].keys() - {"auto-encoder"}))
def test_a_model_from_before_emoji_were_words_still_passes_over_them(name):
    texts = ["🎉" + text.replace(" ", " 👍🏽 ") for text in ANSWERS["texts"]]
    found = load_model(FORMAT_1 / f"{name}.semisup").predict_proba(texts)
    np.testing.assert_allclose(found, ANSWERS["models"][name]["probabilities"], atol=1e-4)
