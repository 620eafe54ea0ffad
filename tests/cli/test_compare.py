import json

import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project
from semisup_core.cli import semisup
from semisup_core.methods.table import METHODS


@pytest.fixture
def project(tmp_path, tickets):
    project = Project.create(tmp_path / "project")
    texts, labels = tickets(39)
    project.add(texts, "labeled", labels[:9] + [None] * 30)
    return project


def compare(*arguments):
    return CliRunner().invoke(semisup, ["compare", *map(str, arguments)])


def test_a_test_file_is_scored_and_the_project_left_alone(project, tickets, tmp_path):
    texts, labels = tickets(30, seed=1)
    labels[:3] = ["unheard of"] * 3
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "test.csv", index=False)
    stored = {path: path.read_bytes() for path in project.path.iterdir() if path.is_file()}

    arguments = ("--project", project.path, "--test", tmp_path / "test.csv")
    found = json.loads(compare(*arguments, "--json").stdout)
    assert stored == {path: path.read_bytes() for path in stored}
    assert (found["measured_on"], found["n"], found["n_labels"]) == ("test", 30, 9)
    accuracy = {row["method"]: row["accuracy"] for row in found["methods"]}
    assert list(accuracy) == list(METHODS)
    assert accuracy["em"] == (project.train("em").predict(texts) == labels).mean()
    lead = found["methods"][0]["against"]["em"]["gain"]
    assert lead == pytest.approx(accuracy["auto"] - accuracy["em"])
    assert "all wrong: 3" in found["notes"][0]
    assert "Did my background help? There is none." in compare(*arguments).stdout


def test_with_nothing_to_score_on_it_says_what_to_give(project, tmp_path):
    result = compare("--project", project.path)
    assert result.exit_code == 1
    assert "add a test file" in result.stderr
    (tmp_path / "bare.txt").write_text("one line\nanother line\n")
    result = compare("--project", project.path, "--test", tmp_path / "bare.txt")
    assert "needs a label" in result.stderr
