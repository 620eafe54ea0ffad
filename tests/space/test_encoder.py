"""The encoder: a tiny ONNX model whose vectors can be worked out by hand, and the real one."""

import json
import os
import shutil

import numpy as np
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.importing.suitability import language_advice
from semisup_core.space.encoders import catalogue
from semisup_core.space.encoders import view as module
from semisup_core.space.encoders.view import MAX_TOKENS, Encoder


def animals(path, encoder):
    project = Project.create(path, encoder=encoder)
    project.add(["horse", "cat"], "labeled", ["A", "B"])
    project.add(["old horse", "old cat", "horse food", "cat food"])
    return project


def test_a_vector_is_the_mean_of_its_tokens_at_unit_length(encoder_folder):
    texts = ["horse cat", "mule", "cat " * MAX_TOKENS + "horse " * 50, "horse cat"]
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
    def no_network(*_, **__):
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
        catalogue.find_file("minilm", catalogue.WEIGHTS[catalogue.ONNX])
    except catalogue.EncoderError as error:
        give_up = pytest.fail if os.environ.get("SEMISUP_REQUIRE_ENCODER") else pytest.skip
        give_up(str(error))
    model = animals(tmp_path / "project", "minilm").train()
    found = model.predict(["a stallion gallops", "my kitten purrs", "saddle", "meow"])
    assert found.tolist() == ["A", "B", "A", "B"]


def test_a_folder_is_found_again_from_anywhere(encoder_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(encoder_folder.parent)
    animals(tmp_path / "project", "encoder").train().save(tmp_path / "animals.semisup")
    monkeypatch.chdir(tmp_path / "project")
    module._load.cache_clear()
    assert list(load_model(tmp_path / "animals.semisup").predict(["mule"])) == ["A"]


def test_a_missing_extra_is_named_with_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: name != "sentence_transformers")
    module._load.cache_clear()
    with pytest.warns(UserWarning, match=r'pip install "\.\[transformers\]"'):
        animals(tmp_path / "project", "best").train()


@pytest.mark.parametrize("prompts", [{}, {"classification": "cat "}])
def test_a_sentence_transformers_folder_keeps_its_pooling_and_prompt(tmp_path, prompts):
    library = pytest.importorskip("sentence_transformers")
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "horse"]
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(tmp_path)
    BertModel(BertConfig(vocab_size=7, hidden_size=12, num_hidden_layers=1)).save_pretrained(
        tmp_path
    )
    parts = [Transformer(str(tmp_path)), Pooling(12, pooling_mode="cls")]
    theirs = library.SentenceTransformer(modules=parts, prompts=prompts)
    theirs.save(folder := str(tmp_path / "saved"))
    texts = ["horse horse cat", "horse"]
    prompted = [prompts.get("classification", "") + text for text in texts]
    expected = theirs.encode(prompted, normalize_embeddings=True)
    np.testing.assert_allclose(Encoder.named(folder).encode(texts), expected, atol=1e-5)


def test_texts_that_are_not_english_get_advice(tmp_path, veterinary):
    assert language_advice(veterinary) is None
    texts = [
        f"el paquete número {n} no ha llegado y quiero que me devuelvan el dinero"
        for n in range(30)
    ]
    advice = []
    for at, settings in enumerate(
        [{}, {"language": "es"}, {"language": "es", "encoder": "minilm"}]
    ):
        (project := Project.create(tmp_path / str(at), **settings)).add(texts)
        advice.append(language_advice(project._workspace))
    assert "Spanish" in advice[0] and advice[1] is None and "choose multilingual" in advice[2]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [1, 0, 0]),
        ({"pooling_mode": "lasttoken", "include_prompt": True}, [0, 1, 0]),
        ({"pooling_mode_max_tokens": True}, [0.6, 0.8, 0]),
    ],
)
def test_an_onnx_model_is_pooled_as_its_settings_say(encoder_folder, settings, expected):
    (encoder_folder / "1_Pooling").mkdir()
    (encoder_folder / "1_Pooling" / "config.json").write_text(json.dumps(settings))
    found = Encoder.named(str(encoder_folder)).encode(["horse horse cat"])
    np.testing.assert_allclose(found, [expected], atol=1e-6)


def test_a_model_refuses_a_folder_whose_weights_have_changed(encoder_folder, tmp_path):
    animals(tmp_path / "project", str(encoder_folder)).train().save(tmp_path / "m")
    weights = encoder_folder / "onnx" / "model.onnx"
    weights.write_bytes(weights.read_bytes().replace(np.float32(3).tobytes(), bytes(4)))
    module._load.cache_clear()
    with pytest.raises(SemisupError, match="has changed since"):
        load_model(tmp_path / "m")


def test_a_model_keeps_to_the_commit_that_it_was_trained_with(
    encoder_folder, tmp_path, monkeypatch
):
    def download(repository, file, revision=None):
        return (tmp_path / (revision or newest) / file).resolve(strict=True)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    shutil.copytree(encoder_folder, tmp_path / (newest := "first"))
    animals(tmp_path / "project", "example/animals").train().save(tmp_path / "m")
    newest = "second"
    module._load.cache_clear()
    assert list(load_model(tmp_path / "m").predict(["mule", "kitten"])) == ["A", "B"]


@pytest.mark.filterwarnings("error")
def test_an_error_that_is_not_the_encoders_leaves_it_on(encoder_folder, tmp_path):
    project = Project.create(tmp_path / "project", encoder=str(encoder_folder))
    project.add(["!!!", "???"])
    with pytest.raises(SemisupError, match="no words"):
        project.suggest()
    project.add(["horse", "cat", "old horse", "old cat"], "labeled", ["A", "B", None, None])
    assert list(project.train().predict(["mule", "kitten"])) == ["A", "B"]
