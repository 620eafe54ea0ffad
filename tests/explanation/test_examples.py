""""""

import numpy as np
import pytest

from semisup_core.explanation.contributions import word_contributions
from semisup_core.explanation.examples import by_retraining, influential_examples, vote_on
from semisup_core.methods.table import METHODS
from semisup_core.space.views import Texts

FARM = [
    "donkey sanctuary",
    "saddle shop",
    "pony club",
    "british cattle",
    "dairy herd",
    "milk yield",
]


def examples_for(method, training, text):
    predictor = METHODS[method].fit(training)
    contributions = word_contributions(predictor, training.space.terms, text)
    return contributions, influential_examples(predictor, training, text, contributions)


@pytest.mark.parametrize("method", METHODS)
def test_examples_speak_for_their_own_class(method, training):
    contributions, found = examples_for(method, training, "refund invoice charge parcel")
    assert found.examples[0].column == contributions.answer
    for example in found.examples:
        assert example.column == (
            contributions.answer if example.part > 0 else contributions.runner_up
        )
        assert example.text == training.space.texts.documents[training.labeled[example.index]]


@pytest.mark.parametrize("method", ["auto", "naive-bayes"])
def test_the_example_with_the_texts_words_matters_most(method, training_of):
    _, found = examples_for(method, training_of(FARM, [0, 0, 0, 1, 1, 1]), "donkey sanctuary open")
    assert found.examples[0].text == "donkey sanctuary"


def test_retraining_measures_what_is_lost_without_a_label(training_of):
    training = training_of(FARM, [0, 0, 0, 1, 1, 1])
    fit, text = METHODS["naive-bayes"].fit, "donkey"
    contributions, shortlist = examples_for("naive-bayes", training, text)
    weighed = by_retraining(fit, training, text, contributions, shortlist)

    unlabeled_last = training_of([*FARM[1:], FARM[0]], [0, 0, 1, 1, 1])
    lead_without = np.subtract(*fit(unlabeled_last).predict_proba(Texts([text]))[0])
    assert (shortlist.measure, weighed.measure) == ("likeness", "retraining")
    assert weighed.examples[0].text == "donkey sanctuary"
    assert weighed.examples[0].part == pytest.approx(contributions.lead - lead_without, abs=1e-5)


def test_retraining_spares_a_classs_only_label(training_of):
    training = training_of(FARM, [0, 1])
    contributions, shortlist = examples_for("baseline", training, "donkey")
    assert shortlist.examples
    assert not by_retraining(
        METHODS["baseline"].fit, training, "donkey", contributions, shortlist
    ).examples


@pytest.mark.parametrize("method", ["lsi", "lsi-bg"])
def test_the_shares_of_a_class_add_up_to_its_probability(method, training, tickets):
    predictor = METHODS[method].fit(training)
    for text in [*tickets(6, seed=1)[0], training.space.texts.documents[0]]:
        vote = vote_on(predictor, training, text)
        probabilities = predictor.predict_proba(Texts([text]))[0]
        shares = dict(vote.tally)
        assert [shares.get(column, 0) for column in range(3)] == pytest.approx(
            probabilities, abs=1e-4
        )
        noisy_or = [
            1 - np.prod([1 - near.similarity for near in vote.neighbours if near.column == column])
            for column in range(3)
        ]
        assert vote.answer == np.argmax(noisy_or)


def test_nobody_votes_on_unknown_words(training):
    assert vote_on(METHODS["lsi-bg"].fit(training), training, "zzz").neighbours == []
