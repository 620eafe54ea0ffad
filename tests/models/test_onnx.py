import json
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from click.testing import CliRunner
from onnxruntime import InferenceSession
from scipy.special import softmax

from semisup_core import Project, SemisupError, load_model
from semisup_core.cli import semisup
from semisup_core.models.portable.teaching import Portable
from semisup_core.models.portable.vocabulary import fit_vocabulary
from semisup_core.reporting.packaging import onnx_lines
from semisup_core.space.views import Texts
from tests.pages.test_scripts import NODE

NODE_MODULES = Path(__file__).parents[2] / "node_modules"


@pytest.fixture
def project(workspace, tickets):
    texts, labels = tickets(120)
    project = Project(workspace)
    project.add([f"{texts[0]} Rumpelstiltskin", *texts[1:]], "labeled", labels[:9] + [None] * 111)
    return project


def exported(project, **options):
    project.export(path := project.path.parent / "model.onnx", **options)
    session = InferenceSession(path)
    names = [output.name for output in session.get_outputs()]

    def run(texts):
        found = session.run(None, {"text": np.array(texts, object)})
        return {name: one.tolist() for name, one in zip(names, found, strict=True)}

    return run, session.get_modelmeta().custom_metadata_map, path


@pytest.mark.parametrize("language", ["english", "german"])
def test_the_graph_computes_the_matrix_that_the_model_was_taught(tickets, language):
    texts = [*tickets(59)[0], "", "?", "Card card CARD, card!", "退款 a\0b é", "parcel " * 500]
    vocabulary = fit_vocabulary(texts, language, 2, 3)
    weights = np.random.default_rng(0).integers(-127, 128, (len(vocabulary.idf), 3)) / 50
    weights[0] = 127 / 50  # So that rounding to bytes loses nothing.
    model = Portable(vocabulary, weights, np.arange(3.0), False, None)
    expected = softmax(vocabulary.matrix(texts) @ weights + np.arange(3), axis=1)
    assert np.allclose(model.predict_proba(Texts(texts)), expected, atol=1e-5)


def test_the_card_has_the_accuracy_that_the_file_gets(project, tickets):
    texts, labels = tickets(60, seed=1)
    labels[:7] = ["login"] * 7
    project.add(texts, "test", labels)
    run, metadata, path = exported(project)
    found = run(texts)
    assert [*found] == ["label", "probabilities"]
    classes = np.array(json.loads(metadata["classes"]))
    assert found["label"] == classes[np.argmax(found["probabilities"], axis=1)].tolist()
    accuracy = np.mean(np.array(found["label"]) == labels)
    assert 0.85 < accuracy < 1 and f"Accuracy  {accuracy:.1%}" in metadata["card"]
    assert '"test texts from Python"' in metadata["card"]
    assert metadata["card"] in CliRunner().invoke(semisup, ["inspect", str(path)]).stdout

    assert run(["", " \n", "INVOICE"])["label"] == ["", "", "billing"] and run([])["label"] == []
    onnx.checker.check_model(path)
    assert b"Normalizer" not in path.read_bytes() and b"umpelstil" not in path.read_bytes()
    with pytest.raises(SemisupError, match="for onnxruntime"):
        load_model(path)


def test_it_keeps_to_the_cut_for_a_precision(project, tickets):
    texts, labels = tickets(150, seed=1)
    project.add([*texts, *(f"hello {n}" for n in range(60))], "test", labels + labels[:60])
    run, metadata, _ = exported(project, precision=0.9)
    found = run([*texts, "hello"])
    is_sure = np.max(found["probabilities"], axis=1) > float(metadata["cut"])
    assert [*map(bool, found["label"])] == is_sure.tolist()
    assert is_sure.mean() > 0.8 and not is_sure[-1]


@pytest.mark.parametrize(
    ("words", "asked"),
    [
        (("退款 发票 价格", "快递 包裹 地址"), ("我要退款", "包裹没到")),
        (("ราคา เงิน จ่าย", "พัสดุ ส่งของ กล่อง"), ("ขอเงิน", "กล่องหาย")),
        (
            ("prélèvement; coût; été;", "dépôt; délai; égaré;"),
            ("PRELEVEMENT", unicodedata.normalize("NFD", "Dépôt")),
        ),
    ],
    ids=["Chinese", "Thai", "accents"],
)
def test_it_reads_accents_and_scripts_without_spaces(workspace, words, asked):
    rng, project = np.random.default_rng(0), Project(workspace)
    texts = ["".join(rng.choice(words[n % 2].split(), 4)) + f" {n}" for n in range(40)]
    project.add(texts, "labeled", ["money", "parcel"] * 20)
    assert exported(project)[0](asked)["label"] == ["money", "parcel"]


def test_it_answers_the_questions_about_its_text_with_one_class_or_several(workspace, tickets):
    texts, labels = tickets(120)
    tags = [[tag for tag in ("refund", "tax") if tag in text] for text in texts]
    project = Project(workspace)
    ids = project.add(pd.DataFrame({"text": texts, "label": labels, "why": texts[::-1]}), "labeled")
    project.question("tags", True, only_if=("label", "billing")).label_many(
        dict(zip(ids[::3], tags[::3], strict=True))
    )
    project.question("other", text_column="why").label_many({1: "a", 2: "b"})
    run, metadata, _ = exported(project)
    found = run(["refund tax refund tax", "tax card price", "invoice card price payment", "parcel"])
    assert [*found] == ["label", "probabilities", "tags_label", "tags_probabilities"]
    assert found["tags_label"] == ["refund|tax", "tax", "(none)", ""]
    assert len(json.loads(metadata["tags_thresholds"])) == 2 and 'For "other"' in metadata["card"]


def test_a_table_of_numbers_is_refused_by_name(workspace, tmp_path):
    project = Project(workspace)
    project.add(pd.DataFrame({"x": np.arange(20) / 3, "y": 1.5, "label": [*"ab"] * 10}), "labeled")
    with pytest.raises(SemisupError, match="columns of numbers"):
        project.export(tmp_path / "model.onnx")


@pytest.mark.parametrize("language", ["Python", "JavaScript"])
def test_the_lines_on_the_export_screen_run(project, tmp_path, language):
    exported(project)
    lines = (
        onnx_lines("model.onnx")[language].replace("a new text", "Parcel").replace("another", "tax")
    )
    command = [sys.executable, "-I", "-c", lines]
    if language == "JavaScript":
        if not (NODE_MODULES / "onnxruntime-web").exists():
            pytest.skip("It needs: npm install --no-save onnxruntime-web")
        (tmp_path / "node_modules").symlink_to(NODE_MODULES)
        command = [NODE, "--input-type=module", "-e", lines]
    done = subprocess.run(
        command, cwd=tmp_path, env={"LC_ALL": "C"}, capture_output=True, text=True
    )
    assert done.stdout.replace(",", " ").replace("'", " ").split() == [
        "[",
        "delivery",
        "billing",
        "]",
    ], done.stderr
