"""What `auto` promises, on corpora made up so that the right behaviour is known."""

from dataclasses import replace

import numpy as np
import pytest

from semisup_core.assessment.comparing.standings import compare_all
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.table import METHODS
from semisup_core.project.samples import fill_with_sample
from semisup_core.space.views import Texts


def corpus(classes, seed=0, on_topic=0.5):
    """Texts of ten words, drawn from the class's own sixty or from everyone's."""
    rng = np.random.default_rng(seed)
    letters = np.random.default_rng(0).choice(list("bcdfghklmnprtvz"), (5, 60, 7))
    words = np.apply_along_axis("".join, 2, letters)
    owners = np.where(rng.random((len(classes), 10)) < on_topic, np.c_[classes], 4)
    return [" ".join(row) for row in words[owners, rng.integers(60, size=owners.shape)]]


def predicted(model, texts):
    return model.predict_proba(Texts(texts)).argmax(axis=1)


def test_unlabeled_text_teaches_words_that_no_label_has(training_of):
    classes = np.arange(400) % 4
    training = training_of(corpus(classes), classes[:4].tolist())
    new = corpus(classes, seed=1)
    assert np.mean(predicted(METHODS["baseline"].fit(training), new) == classes) < 0.7
    assert np.mean(predicted(fit_auto(training), new) == classes) > 0.9


def test_it_backs_off_where_the_classes_cut_across_the_topics(training_of):
    topics, moods = np.arange(600) % 4, np.arange(600) // 4 % 2

    def reviews(seed):
        pairs = zip(corpus(topics, seed, on_topic=0.9), moods, strict=True)
        return [f"{text} {('awful', 'lovely')[mood]}" for text, mood in pairs]

    training = training_of(reviews(0), moods[:120].tolist())
    assert np.mean(predicted(METHODS["em"].fit(training), reviews(1)) == moods) < 0.6
    assert np.mean(predicted(fit_auto(training), reviews(1)) == moods) > 0.85


def test_unlabeled_text_takes_no_rare_word_away_from_the_labels(training_of):
    classes = np.arange(400) % 4
    texts = corpus(classes)
    texts[0] += " okapi calf"
    model = fit_auto(training_of(texts, classes[:8].tolist()))
    phrases = next(part for part in model.parts if part.name == "phrases")
    assert (Texts(["okapi"])[phrases.view] @ phrases.weights)[0, 0] > 0
    assert "okapi calf" not in phrases.view.patterns  # Such pairs would spell a text out.


def test_titles_that_teach_little_do_no_clear_harm(workspace):
    fill_with_sample(workspace, "veterinary")
    unlabeled, background, *_ = compare_all(workspace).findings
    assert unlabeled.difference.high > 0 and background.difference.low > 0.25


@pytest.mark.parametrize("sample", ["heartbeats", "dna"])
def test_it_keeps_up_with_em_where_the_classes_are_a_mixture(workspace, sample):
    fill_with_sample(workspace, sample)
    assert compare_all(workspace).scores[0].against["em"].gain > -0.03


def test_as_many_labels_of_each_class_do_not_make_it_expect_even_classes(training_of):
    classes = np.r_[np.arange(30) % 3, np.repeat([0, 1, 2], [480, 90, 30])]
    training = training_of(corpus(classes), classes[:30].tolist())
    found = predicted(fit_auto(training), corpus(classes[30:], seed=1))
    np.testing.assert_allclose(np.bincount(found) / 600, [0.8, 0.15, 0.05], atol=0.03)


def test_background_of_mostly_one_subject_does_not_tilt_the_classes(training_of):
    classes = np.arange(60) % 2
    pages = corpus(np.repeat([0, 1], [2_700, 300]), seed=2)
    background = [" ".join(pages[start : start + 6]) for start in range(0, len(pages), 6)]
    test, shares = corpus(np.arange(1_000) % 2, seed=1, on_topic=0.3), []
    for seed in (0, 3, 4):  # With ten labels, one draw can lean by a tenth on its own.
        examples = corpus(classes, seed=seed, on_topic=0.3)
        training = training_of(examples, classes[:10].tolist(), background)
        shares.append(np.mean(predicted(fit_auto(training), test)))
    assert np.mean(shares) == pytest.approx(0.5, abs=0.1)


def test_a_large_lasso_does_not_make_its_class_swallow_the_others(training_of):
    classes = np.r_[np.arange(12) % 4, np.repeat([0, 1], [90, 10]), np.arange(800) % 4]
    given = np.r_[classes[:12], np.zeros(100, int)]
    training = training_of(corpus(classes, on_topic=0.3), given.tolist())
    model = fit_auto(replace(training, bulk=np.arange(112) >= 12))
    found = predicted(model, corpus(np.arange(1_000) % 4, seed=1, on_topic=0.3))
    assert np.mean(found == 0) == pytest.approx(0.25, abs=0.05)


def test_a_wrong_label_does_less_harm_in_bulk(training):
    wrong = replace(training, classes=np.r_[1, training.classes[1:]])
    in_bulk = replace(wrong, bulk=np.arange(12) == 0)
    typed, bulk = (
        fit_auto(one).predict_proba(training.space.texts)[0, 1] for one in (wrong, in_bulk)
    )
    assert bulk < typed / 2


def test_hints_stand_in_for_labels(training, tickets):
    hints = ("billing: refund", "delivery: parcel", "login: password")
    nothing = np.arange(0)
    unlabeled = replace(
        training, labeled=nothing, classes=nothing, bulk=nothing.astype(bool), hints=hints
    )
    assert predicted(fit_auto(unlabeled), tickets(30, seed=1)[0]).tolist() == [0, 1, 2] * 10


def test_names_that_only_number_the_classes_change_nothing(training):
    numbered = replace(training, hints=("ticket_0", "ticket_1", "ticket_2"))
    with_them, without = (
        fit_auto(one).predict_proba(training.space.texts) for one in (numbered, training)
    )
    np.testing.assert_array_equal(with_them, without)


def test_a_text_with_nothing_known_in_it_gets_even_chances(training):
    probabilities = fit_auto(training).predict_proba(Texts(["", "жираф", "zzzq qqqz"]))
    np.testing.assert_allclose(probabilities, 1 / 3)


@pytest.mark.parametrize("on_topic", [0.0, 0.2, 0.6], ids=["hopeless", "hard", "easy"])
def test_confidence_matches_accuracy(training_of, on_topic):
    classes = np.arange(800) % 4
    training = training_of(corpus(classes, on_topic=on_topic), classes[:120].tolist())
    probabilities = fit_auto(training).predict_proba(Texts(corpus(classes, 1, on_topic)))
    accuracy = np.mean(probabilities.argmax(axis=1) == classes)
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.1)


def test_the_labels_influences_add_up_to_what_they_taught(training, tickets):
    model, texts = fit_auto(training), Texts(tickets(5, seed=1)[0])
    taught = sum(texts[part.view] @ part.weights for part in model.parts if part.share)
    for column in range(3):
        np.testing.assert_allclose(
            model.influence(training, texts, column).sum(axis=1),
            taught[:, column] + model.ridge_intercept[column],
            atol=1e-3,
        )
