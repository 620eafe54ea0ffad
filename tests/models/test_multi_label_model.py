"""A model that gives a text any number of classes."""

import json
from zipfile import ZipFile

import numpy as np
import pyarrow.parquet as pq
import pytest

from semisup_core import load_model
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.models import model_file
from semisup_core.models.model import Model
from semisup_core.models.predicting import FileRun
from semisup_core.models.scores import Scores
from semisup_core.records import KINDS, record

TEXTS = ["bill and bug", "a bug", "hello", " "]
ANSWERS = [["bill", "bug"], ["bug"], [], None]


@record
class Keywords:
    words: tuple[str, ...]

    def predict_proba(self, texts):
        return np.array(
            [[0.9 if w in text else 0.2 for w in self.words] for text in texts.documents]
        )


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, "test-keywords", f"{__name__}:Keywords")
    predictor = Keywords(("bill", "bug"))
    parts = model_file.ModelParts("baseline", ["bill", "bug"], predictor, "", multi_label=True)
    Model(parts).save(path := tmp_path / "model.semisup")
    return path


def predicted(model, name):
    lines = "\n".join(json.dumps({"text": text}) for text in TEXTS)
    FileRun(model).classify(
        [Upload("new.jsonl", lines.encode())], model.with_name(name), ReadOptions()
    )
    return model.with_name(name)


def test_a_class_applies_from_one_half_and_the_least_sure_sets_the_confidence():
    scores = Scores(
        np.array([[0.5, 0.9], [0.3, 0.1]]), np.array(["a", "b"], dtype=object), multi_label=True
    )
    assert scores.names().tolist() == [["a", "b"], []]
    assert scores.confidences.tolist() == [0.5, 0.7]
    assert scores.ranked(0, 1) == [("b", 0.9)]


def test_a_saved_model_predicts_a_list_for_each_text(saved):
    with ZipFile(saved) as zipped:
        assert json.loads(zipped.read("manifest.json"))["version"] == 3
    model = load_model(saved)
    assert model.multi_label
    assert model.predict(TEXTS).tolist() == ANSWERS
    assert model.predict(["bug", "bug"]).shape == (2,)
    assert model.predict([]).shape == (0,)


def test_predictions_are_lists_where_the_format_has_them(saved):
    lines = predicted(saved, "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["predicted_label"] for line in lines] == ANSWERS
    assert pq.read_table(predicted(saved, "out.parquet"))["predicted_label"].to_pylist() == ANSWERS
    tasks = json.loads(predicted(saved, "out.label-studio.json").read_text())
    assert tasks[0]["predictions"][0]["result"][0]["value"]["choices"] == ["bill", "bug"]


def test_predictions_share_a_cell_in_csv_and_are_not_read_back_as_labels(saved):
    out = predicted(saved, "out.csv")
    assert out.read_text().splitlines() == [
        "text,predicted_label,confidence",
        "bill and bug,bill|bug,0.9",
        "a bug,bug,0.8",
        "hello,(none),0.8",
        " ,,",
    ]
    assert {row.labels for row in read_table(out, ReadOptions(multi_label=True)).rows} == {None}
