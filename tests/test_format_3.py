"""Files saved in format 3 open whole. They are never regenerated."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project, load_model
from semisup_core.cli import semisup
from semisup_core.labeling.target import Target, target_of
from semisup_core.reporting.exports import versions_kept
from semisup_core.runtime.workspace import Workspace

FORMAT_3 = Path(__file__).parent / "fixtures" / "format-3"
ANSWERS = json.loads((FORMAT_3 / "answers.json").read_text("utf-8"))
NEW = pd.read_csv(FORMAT_3 / "new.csv", keep_default_na=False)
CHECKS = {12: "trout", 13: "horse", 23: "cat", 30: "trout", 42: "trout", 43: "horse"}


@pytest.fixture
def project(tmp_path):
    return Project.open(shutil.copytree(FORMAT_3 / "project", tmp_path / "project"))


def test_a_project_keeps_its_labels_checks_and_a_teams_dispute(project):
    typed = dict(enumerate(["horse", "cat", "trout"] * 3, 1))
    del typed[2]
    assert project.labels() == typed | CHECKS
    assert project.checks() == [*CHECKS]
    assert project.votes()[2] == {"user": "cat", "kim": "trout"}


def test_each_question_keeps_its_kind_column_classes_and_condition(project):
    assert project.questions() == ["label", "mood", "needs", "wish", "ill"]
    assert project.question("mood").labels() == dict(enumerate(["glad", "sad"] * 4, 1))
    needs = {1: ["feed", "vet"], 5: ["vet"], 6: ["feed"], 9: ["vet"]}
    assert project.question("needs").labels() == {id_: needs.get(id_, []) for id_ in range(1, 11)}
    wish, ill = project.question("wish"), project.question("ill")
    assert (wish.text(3), wish.labels()[3]) == ("a bigger home 2", "room")
    assert ill.labels() == {2: "cat", 4: "horse", 6: "trout"}
    assert ill.codebook()["name"].tolist() == project.codebook()["name"].tolist()
    assert ill.table()["final_label"].notna().tolist()[:8] == [False, True] * 4


def test_the_codebook_keeps_its_parents_and_definitions(project):
    codebook = project.codebook().set_index("name")
    assert codebook["parent"].dropna().to_dict() == {"cat": "mammal", "horse": "mammal"}
    details = codebook.loc["horse", ["code", "keywords", "definition", "leave_out", "examples"]]
    assert details.tolist() == ["11", "hoof", "Any horse, pony or mule.", "Sea horses.", "a mule"]


def test_a_project_keeps_its_weights_target_and_model_version(project):
    # Each class has 16 rows, which weigh 1, 1.5 and 2.
    shares = project.shares().set_index("label")["share"].to_dict()
    assert shares == pytest.approx({"horse": 2 / 9, "cat": 3 / 9, "trout": 4 / 9})
    workspace = Workspace(project.path)
    assert workspace.settings().sampling
    assert target_of(workspace.state()) == Target(0.9, level=1)
    assert [version.title for version in versions_kept(workspace)] == ["Version 1: First wave"]


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_gives_the_answers_that_it_gave_when_saved(name):
    model, answers, texts = load_model(FORMAT_3 / name), ANSWERS[name], NEW["text"]
    assert list(model.classes_) == answers["classes"]
    labels = {question: found.tolist() for question, found in model.predict_all(NEW).items()}
    assert labels == answers["labels"]
    np.testing.assert_allclose(model.predict_proba(texts), answers["probabilities"], atol=1e-4)
    np.testing.assert_allclose(model.familiarity(texts), answers["familiarity"], atol=1e-3)


def test_an_onnx_model_is_still_read_and_compared_with_its_source():
    source = next((FORMAT_3 / "project" / "exports").glob("*.semisup"))
    files = source, FORMAT_3 / "portable.onnx", FORMAT_3 / "new.csv"
    result = CliRunner().invoke(semisup, ["diff", *map(str, files), "--json"])
    assert result.exit_code == 0, result.stderr
    assert json.loads(result.stdout).items() >= {"rows": 3, "changed": 0}.items()
