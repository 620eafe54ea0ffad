"""The public Python surface."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.methods.table import METHODS
from semisup_core.runtime.workspace import Workspace


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "tickets")


def test_from_no_labels_to_a_saved_model(project, tickets, tmp_path):
    texts, labels = tickets(200)
    truth = dict(zip(project.add(texts), labels, strict=True))
    project.add(["A refund reverses a charge on the card.", "The courier has it."], "background")
    taught = project.suggest(12)
    for document_id in taught:
        project.label(document_id, truth[document_id])
    checks = project.suggest_checks(40)
    for document_id in checks:
        project.label(document_id, truth[document_id])
    assert Project.open(project.path).labels() == {id_: truth[id_] for id_ in taught + checks}

    project.train().save(tmp_path / "tickets.semisup")
    model = load_model(tmp_path / "tickets.semisup")
    assert model.predict(["I was charged twice, please refund"]).tolist() == ["billing"]
    state = Workspace(project.path).state()
    answered = state.corpus.ids[state.checks.answered].tolist()
    right = model.predict([project.text(id_) for id_ in answered]) == [truth[i] for i in answered]
    estimate = project.estimate()
    assert (estimate.accuracy, estimate.n) == (right.mean(), len(answered))
    assert 0.8 < estimate.low <= estimate.accuracy <= estimate.high


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_repeats_the_apps_predictions(veterinary, method, tmp_path):
    Project(veterinary).train(method).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    texts = veterinary.state().corpus.examples
    shown = Workspace(veterinary.folder).fit(method).scores.probabilities
    np.testing.assert_allclose(model.predict_proba(texts), shown, atol=1e-5)
    alone = [model.predict_proba([text])[0] for text in texts[::25]]
    np.testing.assert_allclose(alone, shown[::25], atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [["late parcel", "wrong bill"], ["a", ""]])
def test_tiny_corpora_give_probabilities(project, method, texts):
    project.add(texts, "labeled", ["x", "y"])
    probabilities = project.train(method).predict_proba([*texts, "", "zzz unheard"])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    first, second, empty, unheard = probabilities[:, 0].round(4)
    assert first >= 0.5 >= second
    # With no known word, a text is like the labeled empty one if there is one, and else a toss-up.
    assert [empty, unheard] == pytest.approx([second if "" in texts else 0.5] * 2, abs=0.05)


def test_loading_a_model_needs_neither_streamlit_nor_umap(veterinary, tmp_path):
    Project(veterinary).train().save(tmp_path / "model")
    script = (
        "import sys; from semisup_core import load_model;"
        "print(*load_model('model').predict(['foal and mare']));"
        "print(*{'streamlit', 'umap'} & {*sys.modules})"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == "horse"


def test_keywords_predict_a_class_that_has_no_labels(project, tickets):
    project.add(tickets(120)[0])
    project.describe("money", "invoice refund")
    project.describe("shipping", "parcel courier")
    assert project.train().predict(["tax receipt", "depot driver"]).tolist() == [
        "money",
        "shipping",
    ]


def test_pandas_columns_with_numbers_and_gaps_are_labels(project):
    table = pd.DataFrame({"text": ["one", "two", "three"], "label": [1, None, 2]}, index=[5, 3, 9])
    ids = project.add(table["text"], "labeled", table["label"])
    project.label(np.int64(ids[1]), np.int64(2))
    assert project.labels() == dict(zip(ids, "122", strict=True))
    project.label(ids[0], None)
    assert ids[0] not in project.labels()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda project: project.add("one text"), "list or column"),
        (lambda project: project.add(["one", None]), "Text 1 is None"),
        (lambda project: project.add(["\ud800"]), "broken character"),
        (lambda project: project.add(["one"], "labelled"), "no role 'labelled'"),
        (lambda project: project.add(["one"], "labeled"), "need labels"),
        (lambda project: project.add(["one"], labels=["a"]), "take none"),
        (lambda project: project.add(["one"], "labeled", ["a", "b"]), "1 texts but 2 labels"),
        (lambda project: project.label(99, "a"), "no document 99"),
        (lambda project: project.label(1, " "), "no class name"),
        (lambda project: project.train(), "only 'a' has any"),
        (lambda project: project.train("best"), "no method 'best'"),
        (lambda project: Project.create(project.path), "already a project"),
        (lambda project: Project.create(project.path / "x", language="klingon"), "klingon"),
        (lambda project: Project.open(project.path / "x"), "not a Semisup project"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(project, mistake, message):
    project.add(["late parcel", "wrong bill"], "labeled", ["a", None])
    with pytest.raises(SemisupError, match=message):
        mistake(project)
    assert project.labels() == {1: "a"}
    assert len(Workspace(project.path).state().corpus) == 2


def test_an_empty_project_suggests_nothing(project):
    assert (project.suggest(5), project.suggest_checks(5), project.labels()) == ([], [], {})


def test_an_encoder_that_fails_is_done_without(tmp_path, tickets):
    project = Project.create(tmp_path / "project", encoder=str(tmp_path))
    texts, labels = tickets(30)
    project.add(texts, "labeled", labels)
    with pytest.warns(UserWarning, match="without the encoder"):
        assert project.train().predict(["refund my invoice"]).tolist() == ["billing"]


def test_classes_are_renamed_merged_and_deleted(project):
    a, b, c = project.add(["one fee", "two fees", "a parcel"], "labeled", ["fee", "bill", "post"])
    project.rename_class("fee", "Fees")
    assert project.labels() == {a: "Fees", b: "bill", c: "post"}
    project.rename_class("Fees", "bill")
    project.delete_class("post")
    assert project.labels() == {a: "bill", b: "bill"}
    with pytest.raises(SemisupError, match="no class 'post'"):
        project.rename_class("post", "mail")
