"""The encoder: a tiny ONNX model whose vectors can be worked out by hand, and the real one."""

import shutil

import numpy as np
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.space import encoder as module
from semisup_core.space.encoder import Encoder


def animals(path, encoder):
    project = Project.create(path, encoder=encoder)
    project.add(["horse", "cat"], "labeled", ["A", "B"])
    project.add(["old horse", "old cat", "horse food", "cat food"])
    return project


def test_a_vector_is_the_mean_of_its_tokens_at_unit_length(encoder_folder):
    texts = ["horse cat", "mule", "cat " * module.MAX_TOKENS + "horse " * 50, "horse cat"]
    expected = [[0.6, 0.8, 0], [1, 0, 0], [0, 1, 0], [0.6, 0.8, 0]]
    np.testing.assert_allclose(Encoder(str(encoder_folder)).encode(texts), expected, atol=1e-6)


def test_a_text_with_no_token_gets_a_vector_too(encoder_folder):
    encoder = Encoder(str(encoder_folder))
    assert encoder.encode(["", "cat", " "]).tolist() == [[0, 0, 1], [0, 1, 0], [0, 0, 1]]
    assert encoder.encode([]).shape == (0, 3)


def test_known_vectors_are_reused_and_new_ones_kept(encoder_folder):
    vectors, reports = {"cat": np.array([9, 9, 9])}, []
    found = Encoder(str(encoder_folder)).encode(
        ["cat", "mule"], vectors, lambda _, done: reports.append(done)
    )
    assert found.tolist() == [[9, 9, 9], [1, 0, 0]]
    assert list(vectors) == ["cat", "mule"]
    assert reports == [0, 1]


def test_a_model_knows_words_that_only_its_encoder_has_seen(encoder_folder, tmp_path):
    animals(tmp_path / "project", str(encoder_folder)).train().save(tmp_path / "animals.semisup")
    model = load_model(tmp_path / "animals.semisup")
    assert list(model.predict(["mule", "kitten"])) == ["A", "B"]

    shutil.rmtree(encoder_folder / "onnx")
    module._load.cache_clear()
    with pytest.raises(SemisupError, match=r"has no onnx/model\.onnx"):
        model.predict(["pony"])


def test_a_failed_download_is_a_warning_and_the_model_does_without(tmp_path, monkeypatch):
    def no_network(*_):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", no_network)
    with pytest.warns(UserWarning, match="could not be downloaded.*goes on without the encoder"):
        model = animals(tmp_path / "project", "example/absent").train()
    expected = animals(tmp_path / "plain", None).train().predict_proba(["old horse"])
    np.testing.assert_array_equal(model.predict_proba(["old horse"]), expected)


def test_a_damaged_model_is_named_as_the_cause(encoder_folder):
    (encoder_folder / "onnx" / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(SemisupError, match="could not be run"):
        Encoder(str(encoder_folder)).encode(["cat"])


def test_the_default_encoder_knows_meanings_that_the_corpus_lacks(tmp_path):
    try:
        Encoder("minilm").encode(["a text"])
    except SemisupError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip(str(error))
    model = animals(tmp_path / "project", "minilm").train()
    found = model.predict(["a stallion gallops", "my kitten purrs", "saddle", "meow"])
    assert found.tolist() == ["A", "B", "A", "B"]
