"""The methods as the app fits them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from semisup_core import EMNaiveBayes
from semisup_core.labeling.history import suspects
from semisup_core.labeling.suggest import suggest
from semisup_core.methods import neighbors
from semisup_core.methods.sulu import synthetic_examples
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Training
from semisup_core.space.space import build_space
from semisup_core.space.views import Texts

VETERINARY = Path(__file__).parents[2] / "sample_data" / "veterinary"

each_method = pytest.mark.parametrize("method", METHODS)


def training_on(examples, labels, background=(), labeled=None):
    """The first examples have these labels, unless `labeled` names other rows."""
    labeled = np.arange(len(labels)) if labeled is None else np.array(labeled)
    names, classes = np.unique(labels, return_inverse=True)
    return Training(
        space=build_space(examples, background),
        labeled=labeled,
        classes=classes,
        bulk=np.zeros(len(labeled), bool),
        n_classes=len(names),
        unlabeled=np.setdiff1d(np.arange(len(examples)), labeled),
        background=len(examples) + np.arange(len(background)),
    )


@each_method
def test_a_text_gets_one_answer_in_the_corpus_in_a_batch_and_alone(tickets, method):
    texts, labels = tickets(150)
    training = training_on(texts, labels[:45], tickets(20, seed=1)[0])
    predictor = METHODS[method].fit(training)
    in_corpus = predictor.predict_proba(training.space.texts)[:150]
    alone = [predictor.predict_proba(Texts([text]))[0] for text in texts[::10]]
    np.testing.assert_allclose(
        predictor.predict_proba(Texts(texts[::-1]))[::-1], in_corpus, 0, 1e-6
    )
    np.testing.assert_allclose(alone, in_corpus[::10], atol=1e-6)
    assert np.mean(np.unique(labels)[in_corpus.argmax(axis=1)] == labels) > 0.9
    assert predictor.predict_proba(Texts([])).shape == (0, 3)


@each_method
def test_two_texts_are_enough(method):
    predictor = METHODS[method].fit(training_on(["red apple", "blue sea"], ["fruit", "water"]))
    known, other, unknown = predictor.predict_proba(Texts(["apple", "the sea", "zebra"]))
    assert known[0] > 0.5 and other[1] > 0.5
    np.testing.assert_allclose(unknown, 0.5, atol=0.1)


@each_method
@pytest.mark.parametrize(
    ("texts", "labeled"),
    [(["?", "!", "some words"], [0, 1]), (["one text"], [0, 0])],
    ids=["no labeled words", "conflicting labels"],
)
def test_labels_that_say_nothing_give_probabilities(method, texts, labeled):
    predictor = METHODS[method].fit(training_on(texts, ["a", "b"], labeled=labeled))
    probabilities = predictor.predict_proba(Texts(["one text", ""]))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities.max() < 0.8


def without_strings(training):
    texts = training.space.texts
    space = replace(training.space, texts=Texts([None] * len(texts), texts.known))
    return replace(training, space=space)


# Plain LSI is defined as a space built afresh from the labeled rows, which reads them.
@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"lsi"}))
def test_a_method_needs_only_the_views(training, method):
    expected, found = (
        METHODS[method].fit(one).predict_proba(one.space.texts)
        for one in (training, without_strings(training))
    )
    np.testing.assert_array_equal(found, expected)


def test_the_queue_and_the_review_list_need_only_the_views(training):
    blind = without_strings(replace(training, classes=np.r_[1, training.classes[1:]]))
    assert suspects(blind).indices[0] == 0
    assert len(set(suggest(blind.space, blind.unlabeled, blind.labeled, None, 5))) == 5


@pytest.mark.parametrize("labeled", [[0, 1, 3, 4], [0, 1, 2, 3, 4]], ids=["two", "three"])
def test_the_baseline_is_scikit_learns(tickets, labeled):
    texts, labels = tickets(120)
    given = [labels[row] for row in labeled]
    rows = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
    expected = LogisticRegression(C=10).fit(rows[labeled], given).predict_proba(rows)
    predictor = METHODS["baseline"].fit(training_on(texts, given, labeled=labeled))
    np.testing.assert_allclose(predictor.predict_proba(Texts(texts)), expected, atol=1e-3)


def test_em_is_the_estimator_on_unlabeled_and_background_text(tickets):
    texts, labels = tickets(40)
    texts[::2] = [f"about the {text}" for text in texts[::2]]
    training = training_on(texts[:20], labels[:3], texts[20:])
    terms = training.space.terms
    is_stop_word = np.isin(terms.spellings, list(ENGLISH_STOP_WORDS))
    assert is_stop_word.any()
    counts = training.space.texts[terms].toarray() / (1 + is_stop_word)
    expected = EMNaiveBayes().fit(counts, [0, 1, 2] + [-1] * 37).predict_proba(counts)
    found = METHODS["em"].fit(training).predict_proba(Texts(texts))
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("method", ["em", "naive-bayes"])
def test_two_words_of_the_subject_outweigh_three_of_the_phrasing(method):
    training = training_on(["how do i bake fresh bread", "where can we change car tyres"], [0, 1])
    queries = Texts(["how do i car tyres", "where can we fresh bread", "how do i"])
    assert METHODS[method].fit(training).predict_proba(queries).argmax(axis=1).tolist() == [1, 0, 0]


def test_plain_lsi_is_blind_to_the_other_texts(tickets):
    texts, labels = tickets(150)
    alone, among_others = (
        METHODS["lsi"].fit(training_on(corpus, labels[:9])).predict_proba(Texts(texts))
        for corpus in (texts[:9], texts)
    )
    np.testing.assert_allclose(alone, among_others)


def test_capped_voters_keep_a_rare_class_and_their_positions(tickets, monkeypatch):
    monkeypatch.setattr(neighbors, "MAX_VOTERS", 60)
    texts, labels = tickets(300)
    predictor = METHODS["lsi-bg"].fit(
        training_on([*texts, "zebra zoo card", "zoo"], [*labels, "zoo"])
    )
    assert len(predictor.vectors) == 61
    assert predictor.neighbours(Texts(["zebra zoo card"]))[0] == (300, pytest.approx(1))


def test_synthetic_examples_are_rows_of_the_corpus(tickets):
    texts, labels = tickets(90)
    examples = synthetic_examples(training_on(texts, labels[60:63], labeled=[60, 61, 62]), 5, 1.0)
    assert [example.seed for example in examples] == [60, 61, 62]
    for example in examples:
        assert len(example.members) > 1
        assert {labels[row] for row in example.members} == {labels[example.seed]}


def test_british_mule_is_a_horse_only_with_the_background():
    labeled, unlabeled, background = (
        pd.read_csv(VETERINARY / f"{part}.csv") for part in ("labeled", "unlabeled", "background")
    )
    examples = [*labeled["text"], *unlabeled["text"]]
    training = training_on(examples, labeled["label"], background["text"].tolist())

    def answer(method):
        probabilities = METHODS[method].fit(training).predict_proba(Texts(["british mule"]))
        return np.unique(labeled["label"])[probabilities.argmax()]

    assert answer("lsi") != "horse"
    assert answer("lsi-bg") == "horse"
