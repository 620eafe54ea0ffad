from dataclasses import replace

import pytest
from sklearn.metrics.pairwise import cosine_similarity

from semisup_core.explanation.vocabulary import Vocabulary


def test_words_are_marked_by_who_has_seen_them(training_of, tickets, monkeypatch):
    monkeypatch.setattr("semisup_core.space.space.SMALL_CORPUS", 0)
    # In a corpus of this size, "Sicilian" is too rare to be a term. A labeled text still has it.
    examples = ["Sicilian donkeys", "cattle", *tickets(120)[0]]
    vocabulary = Vocabulary(training_of(examples, [0, 1], ["mule or donkey", "a mule", "hinny"]))
    text = "The sicilian DONKEY, a hinny and Mules"
    assert [(seen.word, seen.seen_in) for seen in vocabulary.origins(text)] == [
        ("sicilian", "labeled"),
        ("DONKEY", "labeled"),
        ("hinny", "nowhere"),
        ("Mules", "background"),
    ]
    assert vocabulary.background_first(text) == ["mules", "sicilian", "donkey", "hinny"]


def test_the_nearest_words_are_of_the_same_topic_and_have_their_cosines(training):
    space = training.space
    lsi = replace(space.lsi, term_vectors=space.lsi.term_vectors[:, :3])
    nearest = Vocabulary(training).nearest(lsi, space.texts, "Refunds")
    billing = {"invoice", "charge", "payment", "card", "price", "receipt", "tax"}
    assert {near.word for near in nearest[:7]} == billing
    columns = [space.terms.stems.index(stem) for stem in ("refund", nearest[0].stem)]
    cosine = cosine_similarity(lsi.term_vectors[columns])[0, 1]
    assert nearest[0].similarity == pytest.approx(cosine, abs=1e-5)


@pytest.mark.parametrize("word", ["zzz", "", "?"])
def test_nothing_is_near_an_unknown_word(word, training):
    assert Vocabulary(training).nearest(training.space.lsi, training.space.texts, word) == []
