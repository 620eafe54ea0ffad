import json

import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project
from semisup_core.cli import semisup


@pytest.fixture
def files(tmp_path, tickets):
    for name, n, seed in (("pool", 90, 0), ("test", 60, 1)):
        texts, labels = tickets(n, seed)
        pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / f"{name}.csv", index=False)
    return tmp_path / "pool.csv", tmp_path / "test.csv"


def simulate(pool, test, *flags):
    return CliRunner().invoke(semisup, ["simulate", str(pool), "--test", str(test), *flags])


def milestones(*arguments):
    return json.loads(simulate(*arguments, "--json").stdout)["milestones"]


def test_it_reports_at_growing_budgets_up_to_twenty_labels_a_class(files):
    reported = milestones(*files)
    assert [each["n_labels"] for each in reported] == [3, 6, 15, 30, 60]
    assert reported[-1]["n_classes_found"] == 3
    assert reported[-1]["estimates"]["auto"]["accuracy"] > 0.9
    assert "Classes found" in simulate(*files, "--budget=4").stdout


def test_it_gets_what_a_person_would_get_from_the_same_suggestions(files, tmp_path):
    pool, test = (pd.read_csv(path) for path in files)
    project = Project.create(tmp_path / "by-hand")
    answers = dict(zip(project.add(pool["text"]), pool["label"], strict=True))
    for _ in range(2):
        for document_id in project.suggest(3):
            project.label(document_id, answers[document_id])

    estimates = milestones(*files, "--budget=6")[-1]["estimates"]
    for method, estimate in estimates.items():
        right = project.train(method).predict(test["text"]) == test["label"]
        assert estimate["accuracy"] == pytest.approx(right.mean())


def test_rows_without_a_label_are_learned_from_and_never_asked_for(files):
    pool = pd.read_csv(files[0])
    pool.loc[10:, "label"] = ""
    pool.to_csv(files[0], index=False)
    assert milestones(*files)[-1]["n_labels"] == 10


def test_one_label_gives_no_accuracy_yet(files):
    assert milestones(*files, "--budget=1") == [
        {"n_labels": 1, "n_classes_found": 1, "estimates": {}}
    ]


def test_a_file_of_one_class_is_refused(files):
    pd.read_csv(files[0]).assign(label="billing").to_csv(files[0], index=False)
    result = simulate(*files)
    assert result.exit_code == 1 and "at least two classes" in result.stderr
