"""A several-class project from its file to its exports, on the hotel sample."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from semisup_core import Project, load_model
from semisup_core.assessment.shares.overall import class_shares
from semisup_core.cli import semisup
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.suggest import second_looks
from semisup_core.locations import APP_FOLDER
from semisup_core.methods.table import METHODS
from semisup_core.project.commands import Commands
from semisup_core.project.samples import fill_with_sample
from semisup_core.project.simulating import play
from semisup_core.reporting.exports import TableOptions, write_labeled_table
from semisup_core.reporting.report import write_report
from semisup_core.reporting.results import Breakdown
from semisup_core.runtime.workspace import Workspace

FILES = APP_FOLDER / "sample_data" / "hotel"


def read(name):
    table = pd.read_csv(FILES / name)
    return table["text"].tolist(), [[] if c == "(none)" else c.split("|") for c in table["topics"]]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workspace = Workspace.create(tmp_path_factory.mktemp("hotel"), sample="hotel")
    fill_with_sample(workspace, "hotel")
    workspace.space(workspace.state().corpus)
    return workspace.folder


@pytest.fixture
def workspace(built, tmp_path):
    return Workspace(shutil.copytree(built, tmp_path / "hotel"))


def run(*arguments):
    result = CliRunner().invoke(semisup, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def all_answers(workspace):
    state = workspace.state()
    return [state.answer_names(at) for at in np.flatnonzero(state.corpus.is_example)]


def test_the_estimate_is_scikit_learns_micro_f1_of_the_saved_model(workspace, tmp_path):
    project = Project(workspace)
    project.train().save(tmp_path / "model")
    model, (texts, truth) = load_model(tmp_path / "model"), read("test.csv")
    encode = MultiLabelBinarizer(classes=model.classes_).fit_transform
    expected = f1_score(encode(truth), encode(model.predict(texts)), average="micro")
    assert project.estimate().accuracy == pytest.approx(expected) and expected > 0.6
    assert f"Micro-F1 {expected:.1%}" in " ".join(model.card.split())


def test_compare_and_explain_run_on_the_command_line(workspace, monkeypatch):
    quick = {name: METHODS[name] for name in ("auto", "baseline", "em")}
    monkeypatch.setattr("semisup_core.assessment.comparing.standings.METHODS", quick)
    printed = json.loads(run("compare", f"--project={workspace.folder}", "--json").stdout)
    auto = printed["methods"][0]
    assert auto["micro_f1"]["value"] == Project(workspace).estimate().accuracy
    assert auto["classes"]["food"]["n"] == sum("food" in one for one in read("test.csv")[1])

    flags = [
        read("labeled.csv")[0][read("labeled.csv")[1].index(["staff"])],
        f"--project={workspace.folder}",
        "--json",
    ]
    explained = json.loads(run("explain", *flags).stdout)
    assert (explained["label"], explained["labels"]) == ("staff", ["staff"])
    assert json.loads(run("explain", *flags, "--class=noise").stdout)["label"] == "Not noise"


@pytest.mark.parametrize("shape", LabelShape)
def test_an_export_comes_back_as_it_went_and_fills_a_new_project(workspace, tmp_path, shape):
    commands = Commands(workspace)
    ids = Project(workspace).suggest(3)
    commands.label(ids[:1], [])
    commands.label_in_bulk(plan_bulk(workspace.state(), ids[1:]), "noise")
    write_labeled_table(
        workspace, workspace.fit("auto"), tmp_path / "out.csv", options=TableOptions(shape)
    )
    before, table = all_answers(workspace), read_table(tmp_path / "out.csv")
    report = commands.add(table, "labeled")[1]
    assert (report.added, report.changed, all_answers(workspace)) == (0, 0, before)

    fresh = Workspace.create(tmp_path / "fresh")
    Commands(fresh).add(table, "labeled", switch=True)
    assert all_answers(fresh) == before


def test_a_file_added_again_corrects_only_the_sets_that_it_changed(commands, workspace):
    def add(csv):
        table = read_table(Upload("a.csv", csv.encode()), ReadOptions(label_separator=";"))
        return commands.add(table, "labeled")

    csv = "id,text,label\n1,cold soup,food\n2,loud and dear,noise;price\n"
    ids, _ = add(csv)
    commands.label(ids[:1], ["food", "staff"])
    assert add(csv.replace("noise;price", "noise"))[1].changed == 1
    assert [Project(workspace).labels()[one] for one in ids] == [["food", "staff"], ["noise"]]


def test_a_late_class_brings_its_likely_older_documents_back(tmp_path):
    project, (texts, truth) = Project.create(tmp_path, multi_label=True), read("answers.csv")
    ids = project.add(texts)
    for document_id, names in zip(ids[:160], truth, strict=False):
        project.label(document_id, [n for n in names if n != "food" or document_id > 100])
    workspace = Workspace(tmp_path)
    rows = second_looks(workspace.state(), workspace.fit("auto"), 15)
    assert len(rows) == 15 and rows.max() < 110
    assert np.mean(["food" in truth[row] for row in rows]) > 0.8


def test_played_to_its_end_the_shares_and_pairs_are_the_files_own(workspace, tmp_path):
    annotator, state = play.sample_annotator(workspace), workspace.state()
    annotator.play(annotator.plan(state, workspace.space(state.corpus), 320, 80))
    truth = read("labeled.csv")[1] + read("answers.csv")[1]
    fit = workspace.fit("auto")
    shares = class_shares(fit)
    counted = {one.name: np.mean([one.name in names for names in truth]) for one in shares.classes}
    assert {one.name: one.share for one in shares.classes} == pytest.approx(counted)
    top = shares.pairs[0]
    assert (
        top.n_rows == top.n_labeled == sum({top.first, top.second} <= {*names} for names in truth)
    )
    write_report(workspace, fit, tmp_path / "report.html", Breakdown())
    assert "Classes that occur together" in (tmp_path / "report.html").read_text("utf-8")


def test_probabilities_are_true_as_often_as_they_say(workspace):
    model, (texts, truth) = Project(workspace).train(), read("answers.csv")
    has = np.array([np.isin(model.classes_, names) for names in truth])
    probabilities = model.predict_proba(texts)
    for low, high in [(0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 1)]:
        inside = (low <= probabilities) & (probabilities < high)
        assert has[inside].mean() == pytest.approx(probabilities[inside].mean(), abs=0.13)
    given = [np.isin(model.classes_, names) for names in model.predict(texts)]
    np.testing.assert_array_equal(given, probabilities >= model.thresholds_)
    table = Project(workspace).table().dropna(subset="confidence")
    table = table[table["labels"].isna()]
    right = [
        sorted(truth[texts.index(t)]) == sorted(p)
        for t, p in table[["text", "predicted_label"]].values
    ]
    assert np.mean(right) == pytest.approx(table["confidence"].mean(), abs=0.1)
