import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project, load_model
from semisup_core.cli import semisup
from semisup_core.reporting.diffs import diff_of_versions
from semisup_core.reporting.exports import earlier_exports, versions_kept


@pytest.fixture
def project(workspace, tickets, tmp_path):
    texts, labels = tickets(150)
    project = Project(workspace)
    project.add(texts)
    project.label_many({1: "billing", 2: "delivery", 3: "login", 6: "billing", 9: "billing"})
    project.export(tmp_path / "old.semisup", method="baseline")
    project.label_many(dict(enumerate(labels[:15], 1)))
    project.export(tmp_path / "new.semisup", method="baseline")
    return project


def test_each_model_is_kept_and_named_when_its_file_is_removed(project, commands, tmp_path, caplog):
    workspace = commands.workspace
    project.add(["a later text"])
    project.export(tmp_path / "last.onnx")
    commands.name_version(2, " March ")
    kept = versions_kept(workspace)
    assert [(one.title, one.figures["1"]["labels"]) for one in kept] == [
        ("Version 3", 15),
        ("Version 2: March", 15),
        ("Version 1", 5),
    ]
    assert [*kept.values()][2].read_bytes() == (tmp_path / "old.semisup").read_bytes()
    assert earlier_exports(workspace) == []
    project.remove_file(2)
    assert '"Version 3".' in caplog.text and "March" not in caplog.text


def test_the_card_says_which_files_the_checks_cover(project, tickets):
    labels = tickets(150)[1]
    project.label_many({at: labels[at - 1] for at in project.suggest_checks(30)})
    pd.DataFrame({"text": tickets(200, 1)[0]}).to_csv(
        path := project.path / "april.csv", index=False
    )
    project.add(path)
    card = " ".join(project.train("baseline").card.split())
    assert 'drawn from "unlabeled texts from Python", and not from "april.csv".' in card


def test_the_rows_that_are_asked_for_settle_it_and_an_undo_unsettles_it(
    project, commands, tickets, tmp_path
):
    workspace, (texts, labels) = commands.workspace, tickets(150)
    new, old = versions_kept(workspace)
    was, now = (load_model(tmp_path / f"{name}.semisup").predict(texts) for name in ("old", "new"))
    changed = {*(np.flatnonzero(was != now) + 1)} - {*range(16)}

    def compared():
        return diff_of_versions(workspace, workspace.state(), old, new)

    first = compared()
    assert first.diff.changed.sum() == len(changed) and first.diff.difference is None
    assert len(first.to_ask) == 20 and {*first.to_ask} < changed
    commands.send_to_queue(first.to_ask)
    step = commands.label_each({at: labels[at - 1] for at in first.to_ask})
    project.rename_class("login", "access")
    found, right = compared().diff, np.array(labels) == [was, now]
    assert found.fixed.sum() == right[1, np.array(first.to_ask) - 1].sum()
    gain = found.difference
    assert 0 < gain.low < np.diff(right[:, 15:].mean(axis=1))[0] <= gain.high + 1e-9
    commands.undo(step)
    assert compared().diff.difference is None


@pytest.mark.parametrize("place", [0, 1, 3])
def test_a_model_of_a_headerless_table_takes_it_without_its_labels(tmp_path, place):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)).round(3) + [[0], [6]] * 20)
    rows.to_csv(tmp_path / "new.csv", header=False, index=False)
    labeled = rows.copy()
    labeled.insert(place, "label", ["low", "high"] * 20)
    labeled.to_csv(tmp_path / "old.csv", header=False, index=False)
    project = Project.create(tmp_path / "p")
    project.add(tmp_path / "old.csv", "labeled")
    (model := project.train()).save(tmp_path / "m.semisup")
    for name in ("old.csv", "new.csv"):
        files = tmp_path / "m.semisup", tmp_path / name, f"--out={tmp_path / 'out.csv'}"
        assert CliRunner().invoke(semisup, ["predict", *map(str, files)]).exit_code == 0
        assert pd.read_csv(tmp_path / "out.csv")["predicted_label"].equals(labeled["label"])
    assert model.predict(rows).tolist() == labeled["label"].tolist()
    assert len(project.add(tmp_path / "new.csv")) == 40
