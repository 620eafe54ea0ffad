"""Texts of emoji can be learned from, and texts with no words at all never lead to NaN."""

from dataclasses import replace

import numpy as np
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.methods.linear import fit_baseline
from semisup_core.methods.table import METHODS
from semisup_core.models.model import Model
from semisup_core.models.model_file import ModelParts
from semisup_core.space.views import Texts


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_from_emoji_alone(tmp_path, method):
    project = Project.create(tmp_path / "project")
    texts = ["🎉❤️", "💔😭", "❤️👏🏾", "😭🙄", "👏🎉", "🙄💔"]
    project.add(texts, "labeled", ["glad", "sad"] * 3)
    project.train(method).save(tmp_path / "moods.semisup")
    found = load_model(tmp_path / "moods.semisup").predict(["so🙄", "👏🏻", "😭😭", "❤"])
    assert found.tolist() == ["sad", "glad", "sad", "glad"]


@pytest.mark.parametrize("background", [[], ["some real words"]])
def test_a_corpus_with_no_words_is_refused(tmp_path, background):
    project = Project.create(tmp_path / "project")
    project.add(["?!", "...", "--", "(*)"], "labeled", ["a", "b"] * 2)
    if background:
        project.add(background, "background")
    with pytest.raises(SemisupError, match="no words to learn from"):
        project.train()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(10))
def test_a_corpus_with_hardly_any_words_gives_probabilities(training_of, seed):
    rng = np.random.default_rng(seed)
    texts = {" ".join(rng.choice(["😀", "the", "!", "..."], 2)) for _ in range(seed + 1)}
    training = training_of([*sorted(texts), "😀"], [0, 1])
    for method in METHODS.values():
        probabilities = method.fit(training).predict_proba(Texts([*texts, "", "new"]))
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_a_saved_model_that_answers_nan_is_refused(training, tmp_path):
    broken = replace(fit_baseline(training), intercepts=np.full(3, np.nan))
    Model(ModelParts("baseline", ["a", "b", "c"], broken, "")).save(tmp_path / "nan.semisup")
    with pytest.raises(SemisupError, match="Export the model again"):
        load_model(tmp_path / "nan.semisup")
