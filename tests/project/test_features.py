"""Rows that aren't text: numbers, categories, vectors and sequences, alone or beside a text."""

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from semisup_core import Project, load_model
from semisup_core.documents import FeatureRow, Inputs, as_row
from semisup_core.errors import SemisupError
from semisup_core.files.columns.feature_columns import giveaways
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.methods import em
from semisup_core.methods.table import METHODS
from semisup_core.models.model import documents_in
from semisup_core.models.predicting import FileRun
from semisup_core.serving.model_server import model_app
from semisup_core.store.encoding import MARK, decode, encode

N = 150
RNG = np.random.default_rng(0)
KIND = np.arange(N) % 3
TRUTH = np.array(["a", "b", "c"])[KIND]
ROWS = pd.DataFrame(
    {
        "size": 1e6 * (KIND + RNG.normal(0, 0.2, N)),
        "tiny": np.where(RNG.random(N) < 0.1, np.nan, 1e-6 * RNG.normal(KIND == 1, 0.2)),
        "constant": 7,
        "colour": np.array(["red", "green", "blue"])[KIND],
        "shape": RNG.choice(["round", "flat"], N),
        "vector": [*(np.eye(3)[KIND] + RNG.normal(0, 0.2, (N, 3)))],
        "dna": ["".join(RNG.choice([*"ACGT"], 8)) + "ACG"[k] * 12 for k in KIND],
        "comment": [" ".join(RNG.choice(["late", "parcel", "good", "thanks"], 5)) for _ in KIND],
    }
)
KINDS = {
    "numbers": (["size", "tiny", "constant"], {}),
    "categories": (["colour", "shape"], {"feature_columns": "*"}),
    "vectors": (["vector"], {}),
    "sequence": (["dna"], {}),
    "beside a text": ([*ROWS], {"feature_columns": ["s*", "tiny"], "sequence_column": "dna"}),
}


def project_of(folder, kind, labels=TRUTH, **settings):
    columns, reading = KINDS[kind]
    project, rows = Project.create(folder / "project", **settings), ROWS[columns].rename_axis("id")
    project.add(rows[:30], "labeled", labels[:30], **reading)
    project.add(rows[30:])
    return project, rows


def read(text, **options):
    return read_table(Upload("rows.csv", text.encode()), ReadOptions(**options))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_learned_and_a_saved_model_gives_the_projects_answers(tmp_path, kind):
    project, rows = project_of(tmp_path, kind)
    for method in METHODS if kind in ("numbers", "beside a text") else ("auto", "em"):
        project.train(method).save(tmp_path / "model.semisup")
        model, table = load_model(tmp_path / "model.semisup"), project.table(method)
        assert [*table.columns[1 : 1 + rows.shape[1]]] == [*rows] and MARK not in table.to_csv()
        assert [*model.predict(rows[rows.columns[::-1]])] == [*table["predicted_label"]]
        assert np.allclose(model.predict_proba(rows).max(axis=1), table["confidence"], atol=1e-4)
        assert np.mean(model.predict(rows) == TRUTH) > (0.9 if method in ("auto", "em") else 0.5)
    assert np.mean(model.familiarity(rows) < 0.05) < 0.15
    assert len(project.suggest(2)) <= 2


def test_several_classes_and_finding_work_on_numbers(tmp_path):
    sets = [[name, "large"] if name != "a" else [name] for name in TRUTH]
    project, rows = project_of(tmp_path, "numbers", sets, multi_label=True)
    for method in ("auto", "em"):
        answers = project.train(method).predict(rows)
        assert np.mean([said == own for said, own in zip(answers, sets, strict=True)]) > 0.85
    assert {TRUTH[found - 1] for found in project.suggest(5, find="c")} == {"c"}


def test_a_column_that_is_absent_or_no_number_is_named(tmp_path):
    project, rows = project_of(tmp_path, "numbers")
    model = project.train()
    with pytest.raises(SemisupError, match='lacks the column "tiny"'):
        model.predict(rows.drop(columns="tiny"))
    with pytest.raises(SemisupError, match='"size" has "big"'):
        model.predict(rows.assign(size="big"))
    for refused in (lambda: model.predict(["a text"]), lambda: project.add(["a text"])):
        with pytest.raises(SemisupError, match='"size"'):
            refused()
    with pytest.raises(SemisupError, match="only words"):
        project.train(shareable=True)

    model.save(path := project.path / "served.semisup")
    client = TestClient(model_app(path), "http://localhost")
    reply = client.post("/predict", json={"rows": [{"size": 2e6, "tiny": None, "constant": 7}]})
    assert reply.json()["predictions"][0]["label"] == "c"
    assert "constant" in client.post("/predict", json={"rows": [{"size": 1}]}).json()["detail"]


def test_exports_come_back_whole_and_predict_needs_no_flags(tmp_path):
    project, rows = project_of(tmp_path, "numbers")
    project.export(tmp_path / "table.xlsx")
    project.add(tmp_path / "table.xlsx", "labeled", id_column="")
    assert len(project.table()) == N

    project.export(tmp_path / "model.semisup")
    rows.to_csv(tmp_path / "new.csv", sep=";", decimal=",", index=False)
    run = FileRun(tmp_path / "model.semisup")
    run.classify([tmp_path / "new.csv"], tmp_path / "out.csv", ReadOptions())
    predicted = pd.read_csv(tmp_path / "out.csv")["predicted_label"]
    assert [*predicted] == [*project.table()["predicted_label"]]


def test_numbers_are_read_as_people_write_them():
    german = read("a;b;label\n1.234,5;0,25;x\n-2;NA;y\n3.000;12 %;x\n")
    english = read('a,b,label\n"1,234.5",.25,x\n-2.0,,y\n"$3,000",12,x\n')
    assert [row.text for row in german.rows] == [row.text for row in english.rows]
    assert as_row(german.rows[0].text).cells == {"a": 1234.5, "b": 0.25}


def test_a_text_gets_features_only_when_asked_and_a_giveaway_is_warned_of():
    file = ROWS[["comment", "size", "colour", "shape"]].assign(label=TRUTH).to_csv(index=False)
    assert read(file).layout.feature_columns == ()
    (warning,) = giveaways(read(file, feature_columns=("colour", "shape")))
    assert "colour" in warning and "shape" not in warning


def test_a_text_cannot_pass_for_a_row_with_cells(tmp_path):
    project = Project.create(tmp_path / "project")
    (document,) = project.add([forged := f'hello{MARK}[{{"a":1.0}},{{}}]'])
    assert project.text(document) == forged.replace(MARK, "\ufffd")


def test_a_row_is_stored_as_every_format_has_stored_it():
    row = FeatureRow("hi", ("a", "b", "c", "d"), (1.5, "red", (1.0, 2.0), None), (("dna", "AC"),))
    stored = 'hi\ufdd0[{"a":1.5,"b":"red","c":[1.0,2.0],"d":null},{"dna":"AC"}]'
    assert (encode(row), decode(stored)) == (stored, row)


def test_numbers_and_their_spellings_are_the_same_row():
    inputs = Inputs(("a", "b", "c", "d"), has_text=False)
    numbers = {"a": 1.5, "b": 3, "c": float("nan"), "d": np.float32(-0.0)}
    spelled = {"a": "1,5", "b": " 3", "c": "NA", "d": "0"}
    expected = [FeatureRow("", inputs.columns, (1.5, 3.0, None, 0.0))]
    assert documents_in(numbers, inputs, ()) == documents_in(spelled, inputs, ()) == expected


def test_the_gaussian_classes_are_linear_discriminant_analysis(monkeypatch):
    monkeypatch.setattr(em, "SHRINKAGE", 0)
    numbers = np.stack(ROWS["vector"])
    slopes, intercepts = em.gaussian_classes(numbers, np.eye(3)[KIND])
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(numbers, KIND)
    assert np.allclose(slopes.T, theirs.coef_)
    assert np.allclose(intercepts + np.log(1 / 3), theirs.intercept_)
