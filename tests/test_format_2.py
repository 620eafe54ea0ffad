"""Files saved in format 2 open whole. They are never regenerated."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project, load_model
from semisup_core.cli import semisup
from semisup_core.labeling.finding.goal import goal_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.members import OWNER
from semisup_core.store.team import Team

FORMAT_2 = Path(__file__).parent / "fixtures" / "format-2"
ANSWERS = json.loads((FORMAT_2 / "answers.json").read_text("utf-8"))
NEW = pd.read_csv(FORMAT_2 / "new.csv")


def model_file(name):
    (path,) = FORMAT_2.rglob(f"{name}.semisup")
    return path


@pytest.fixture
def projects(tmp_path):
    return shutil.copytree(FORMAT_2 / "projects", tmp_path / "projects")


def test_a_teams_project_keeps_votes_rulings_notes_guesses_and_settings(projects):
    project = Project.open(projects / "team")
    assert project.votes() == {
        1: {"kim": "horse", "ola": "horse"},
        2: {"kim": "cat", "ola": "horse"},
        3: {"kim": "horse", "ola": "cat"},
    }
    assert project.labels() == {1: "horse", 2: "cat"}
    assert project.table()["note"].dropna().to_dict() == {3: "Could be either"}
    workspace = Workspace(project.path)
    state, settings = workspace.state(), workspace.settings()
    assert state.guesses.spelled(state.corpus.text_keys) == [
        "horse",
        "cat",
        "cat",
        "",
        "cat",
        "horse",
    ]
    assert settings.on_card == ["seen"]
    assert settings.date_orders == {"seen": True}
    assert [member.name for member in Team(projects).members(OWNER)] == [OWNER.name, "kim"]


def test_a_project_with_several_classes_keeps_its_sets_and_what_is_unknown(projects):
    project = Project.open(projects / "several")
    sets = {1: ["cat", "horse"], 2: ["horse"], 3: [], 4: ["cat", "food"], 5: ["food"]}
    assert {id_: sorted(names) for id_, names in project.labels().items()} == sets
    project.export(out := projects / "table.csv", shape="indicators")
    assert pd.read_csv(out)["labels: food"].fillna(-1).tolist() == [-1, -1, -1, 1, 1]


def test_a_review_keeps_its_goal_and_goes_on_past_a_duplicate(projects):
    project = Project.open(projects / "review")
    assert goal_of(Workspace(project.path).state()).target == 0.9
    recall = project.recall("included", target=0.9)
    assert (recall.n_found, recall.n_read, recall.n_total) == (2, 3, 4)
    assert project.suggest(5, find="included") == [2]


def test_a_project_of_columns_keeps_its_cells_and_still_learns_from_them(projects):
    project = Project.open(projects / "columns")
    table = project.table()
    assert table["weight"].tolist() == [8.4, 4.6, 7.9, 3.8, 4.8, 5.5]
    assert project.labels() == {1: "horse", 2: "cat", 3: "horse", 4: "cat"}
    rows = table.loc[[1, 4], ["text", "weight", "home", "dna"]].assign(text="unheard")
    assert project.train().predict(rows).tolist() == ["horse", "cat"]


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_gives_the_answers_that_it_gave_when_saved(name, encoder_folder, monkeypatch):
    monkeypatch.chdir(encoder_folder.parent)  # One model names its encoder as a folder there.
    model, answers = load_model(model_file(name)), ANSWERS[name]
    rows = NEW if model_file(name).parent.name == "features" else NEW["text"]
    assert list(model.classes_) == answers["classes"]
    assert model.predict(rows).tolist() == answers["labels"]
    np.testing.assert_allclose(model.predict_proba(rows), answers["probabilities"], atol=1e-4)
    np.testing.assert_allclose(model.familiarity(rows), answers["familiarity"], atol=1e-3)


def test_a_cluster_gives_the_same_file_for_every_kind_of_model(tmp_path):
    distributed = pytest.importorskip("distributed")

    def written(name, *flags):
        files = model_file(name), FORMAT_2 / "new.csv", "--out", tmp_path / "out.csv"
        result = CliRunner().invoke(semisup, ["predict", *map(str, files), "--familiarity", *flags])
        assert result.exit_code == 0, result.output
        return files[-1].read_bytes()

    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, dashboard_address=None, **loopback) as cluster:
        for name in ANSWERS.keys() - {"auto-encoder"}:
            assert written(name, "--scheduler", cluster.scheduler_address) == written(name), name
