"""Saying "not sure", familiarity, and the shareable model, through the public surface."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import accuracy_score, f1_score

from semisup_core import Project, SemisupError, load_model
from semisup_core.assessment.novelty import novelty_in
from semisup_core.cli import semisup
from semisup_core.files.reading import read_table
from semisup_core.reporting.exports import TableOptions, write_labeled_table
from semisup_core.reporting.packaging import _records_in

SECRET = "Zebulon phoned 5550199 about xylophone hunter2"
WEATHER = ["storm", "rain", "thunder", "flood", "wind", "hail"]


def about_weather(n):
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(WEATHER, 4, replace=False)) + f" w{at}" for at in range(n)]


@pytest.fixture
def project(tmp_path, tickets):
    texts, labels = tickets(300)
    project = Project.create(tmp_path / "p")
    project.add([*texts[:12], SECRET], "labeled", [*labels[:12], "login"])
    rest = [*texts[12:], f"{SECRET} again"]
    key = dict(zip(project.add(rest), [*labels[12:], "login"], strict=True))
    for document_id in project.suggest_checks(40):
        project.label(document_id, key[document_id])
    return project


def run(*arguments):
    return CliRunner().invoke(semisup, list(map(str, arguments)), catch_exceptions=False)


def test_the_cut_travels_in_the_file_and_blanks_have_a_reason(project, tickets, tmp_path):
    project.train(precision=0.8).save(path := tmp_path / "m.semisup")
    model, texts = load_model(path), ["invoice charge refund payment", about_weather(1)[0], " "]
    assert model.precision == 0.8 and "At least 80% of the answers" in model.card
    assert model.predict(texts).tolist() == ["billing", None, None]
    assert model.predict(texts, precision=0)[1] is not None
    with pytest.raises(SemisupError, match="At least 40 more random checks"):
        model.predict(texts, precision=0.95)

    pd.DataFrame({"id": [1, 2, 3], "text": texts}).to_csv(tmp_path / "in.csv", index=False)
    flags = "--out", tmp_path / "out.csv", "--probabilities", "--familiarity"
    assert (
        "Left 1 row blank: 1 unfamiliar" in run("predict", path, tmp_path / "in.csv", *flags).stdout
    )
    table = pd.read_csv(tmp_path / "out.csv")
    assert table["reason"].fillna("").tolist() == ["", "unfamiliar", "no text"]
    columns = [f"probability_{name}" for name in model.classes_]
    np.testing.assert_allclose(table[columns][:2], model.predict_proba(texts[:2]), atol=1e-3)
    np.testing.assert_allclose(table["familiarity"][:2], model.familiarity(texts[:2]), atol=1e-3)


def test_a_precision_that_the_checks_cannot_vouch_for_is_not_exported(project):
    with pytest.raises(SemisupError, match="more checks than there are rows"):
        project.train(precision=0.99)


@pytest.mark.parametrize("method", ["auto", "baseline", "lsi-bg"])
def test_a_new_topic_is_unfamiliar_and_the_usual_ones_are_not(project, tickets, method):
    model = project.train(method)
    usual = model.familiarity(tickets(200, seed=1)[0])
    assert np.mean(usual < 0.05) < 0.15 and 0.25 < np.median(usual) < 0.75
    assert model.familiarity([*about_weather(20), "", "???"]).max() < 0.05


def test_next_months_file_shows_its_new_topic(project, tickets, tmp_path):
    project.train().save(tmp_path / "m.semisup")
    texts = [*tickets(90, seed=2)[0], *about_weather(30)]
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "in.csv", index=False)
    notes = run("predict", tmp_path / "m.semisup", tmp_path / "in.csv", "--out", tmp_path / "o.csv")
    assert "Of 120 texts, 3" in notes.stderr and any(word in notes.stderr for word in WEATHER)

    assert novelty_in(project._workspace.fit("auto")) is None
    project.add(texts)
    found = novelty_in(fit := project._workspace.fit("auto"))
    assert found.n_texts == 120 and 30 <= found.n_unfamiliar <= 50
    assert set(found.groups[0].name.lower().split()) <= {*WEATHER, "and"}
    assert {fit.state.corpus.examples[row] for row in found.groups[0].members} <= set(texts[90:])


def test_predict_scores_a_labeled_file_as_scikit_learn_does(project, tickets, tmp_path):
    (model := project.train()).save(path := tmp_path / "m.semisup")
    texts, labels = tickets(60, seed=3)
    labels[:9] = ["login"] * 9
    table, out = pd.DataFrame({"text": texts, "label": labels}), tmp_path / "o.csv"
    table.assign(label=table["label"].str.upper()).to_csv(tmp_path / "in.csv", index=False)
    said, predicted = run("predict", path, tmp_path / "in.csv", "--out", out), model.predict(texts)
    assert f"Accuracy {accuracy_score(labels, predicted):.1%}" in said.stdout
    assert f"Macro-F1 {f1_score(labels, predicted, average='macro'):.1%}" in said.stdout
    table.assign(label=["north", "south"] * 30).to_csv(tmp_path / "in.csv", index=False)
    assert "Accuracy" not in run("predict", path, tmp_path / "in.csv", "--out", out).stdout


def test_predict_scores_several_classes(tmp_path):
    run("train", "--sample", "hotel", "--shareable", "--out", path := tmp_path / "m.semisup")
    test = "sample_data/hotel/test.csv"
    said = run("predict", path, test, "--out", tmp_path / "o.csv").stdout
    table, model = pd.read_csv(test), load_model(path)
    truth = [[name in cell.split("|") for name in model.classes_] for cell in table.iloc[:, -1]]
    micro = f1_score(
        truth, model.predict_proba(table["text"]) >= model.thresholds_, average="micro"
    )
    assert micro > 0.5 and f"Micro-F1 {micro:.1%}" in said


def contents(path):
    with zipfile.ZipFile(path) as zipped:
        return b"".join(map(zipped.read, zipped.namelist())).lower(), json.loads(
            zipped.read("manifest.json")
        )


@pytest.mark.parametrize("method", ["auto", "lsi"])
def test_the_shareable_file_has_no_rare_word_and_no_rows(project, tickets, tmp_path, method):
    full = project.train(method)
    project.train(method, shareable=True).save(tmp_path / "small")
    rare = [word.encode() for word in ("zebulon", "5550199", "xylophon", "hunter2")]
    stored, manifest = contents(tmp_path / "small")
    assert b"refund" in stored and not any(word in stored for word in rare)
    kinds = {entry["kind"] for entry in manifest["objects"]}
    assert kinds.isdisjoint({"neighbours", "landmarks", "noisy-or", "topics"})
    small, texts = load_model(tmp_path / "small"), tickets(100, seed=4)[0]
    assert np.mean(small.predict(texts) == full.predict(texts)) > 0.9
    assert "at least 5 different texts" in " ".join(small.card.split())
    assert small.familiarity(about_weather(5)).max() < 0.05


@pytest.mark.parametrize("method", ["auto", "lsi-bg"])
def test_nothing_is_stored_in_the_order_of_the_corpus(project, method):
    model = project.train(method)
    fields = [*map(vars, _records_in(model._parts.predictor, set()))]
    lists = [each[name] for each in fields for name in ("patterns", "stems") if name in each]
    assert lists and all([*words] == sorted(words) for words in lists)
    if method == "lsi-bg":
        voters = model._parts.predictor
        assert not len(voters.positions) and (np.diff(voters.vectors[:, -1]) >= 0).all()


def test_a_table_with_probabilities_comes_back_as_the_users_own(project, tmp_path):
    fit = project._workspace.fit("auto")
    write_labeled_table(
        project._workspace, fit, tmp_path / "t.csv", options=TableOptions(probabilities=True)
    )
    table = pd.read_csv(tmp_path / "t.csv").filter(like="probability_")
    np.testing.assert_allclose(table, fit.scores.probabilities, atol=1e-3)
    layout = read_table(tmp_path / "t.csv").layout
    assert set(table) <= set(layout.tool_columns) and layout.text_columns == ("text",)
