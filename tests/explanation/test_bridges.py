from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from semisup_core.explanation.bridges import CooccurrenceIndex, TermVectors, decompose_similarities
from semisup_core.explanation.vocabulary import Vocabulary
from semisup_core.space.views import Texts

EXAMPLES = ["the Donkeys of Sicily", "the dairy cattle", "the parrot cage", "the cattle feed"]
BACKGROUND = [
    "A mule is the foal of a donkey and a mare.",
    "The mule and the donkey carry packs.",
    "Dairy cattle feed on the grass.",
    "The cattle give milk in the dairy.",
    "A parrot talks in the cage.",
    "The parrot has a perch in a cage.",
]


def decomposition_of(training, text, neighbour):
    is_uninformative = Vocabulary(training).is_uninformative
    return decompose_similarities(
        training,
        replace(training.space.lsi, term_vectors=training.space.lsi.term_vectors[:, :4]),
        is_uninformative,
        text,
        [neighbour],
    )[0]


def cooccurrence_of(training, one, other):
    columns = np.array([word.column for word in training.space.terms.find(f"{one} {other}")])
    return CooccurrenceIndex(training, columns, Vocabulary(training).is_uninformative).between(
        *columns.tolist()
    )


def marked(passage):
    return [passage.text[mark.start : mark.end] for mark in passage.marks]


@pytest.fixture
def farm(training_of):
    return training_of(EXAMPLES, [0, 1, 2, 1], BACKGROUND)


def test_the_parts_of_word_pairs_add_up_to_the_cosine(training, tickets):
    lsi, texts = training.space.lsi, [*tickets(8, seed=1)[0], "zzz"]
    cosines = cosine_similarity(Texts(texts)[lsi])
    is_uninformative = Vocabulary(training).is_uninformative
    for text, expected in zip(texts, cosines, strict=True):
        query = TermVectors.of(lsi, text)
        every_pair = [query.parts_with(TermVectors.of(lsi, other)).sum() for other in texts]
        decompositions = decompose_similarities(training, lsi, is_uninformative, text, texts)
        shown = [
            sum(link.part for link in decomposition.links)
            + decomposition.common
            + decomposition.rest
            for decomposition in decompositions
        ]
        assert every_pair == pytest.approx(expected, abs=1e-5)
        assert shown == pytest.approx(expected, abs=1e-5)


def test_a_bridge_has_the_texts_spellings_and_the_passages_where_they_meet(farm):
    decomposition = decomposition_of(farm, "the MULE", EXAMPLES[0])
    link = decomposition.bridges[0]
    assert (link.query.word, link.neighbour.word) == ("MULE", "Donkeys")
    assert link.neighbour.stem == "donkei"
    assert (decomposition.shared_words, decomposition.shared_stop_words) == ([], ["the"])
    assert "the" not in [link.query.word for link in decomposition.links]
    assert (link.cooccurrence.n_texts, link.cooccurrence.by_chance) == (
        2,
        pytest.approx(2 * 3 / 10),
    )
    assert {passage.text for passage in link.cooccurrence.passages} == set(BACKGROUND[:2])
    assert [marked(passage) for passage in link.cooccurrence.passages] == [["mule", "donkey"]] * 2


def test_stop_words_and_shared_words_are_no_bridges(farm):
    decomposition = decomposition_of(farm, "a mule and the donkey", EXAMPLES[0])
    assert decomposition.shared_words == ["donkey"]
    assert {(link.query.word, link.neighbour.word) for link in decomposition.bridges} <= {
        ("mule", "Sicily")
    }
    assert [link.neighbour.word for link in decomposition.links if not link.cooccurrence] == [
        "Donkeys"
    ]


def test_passages_are_background_first_and_say_where_they_are_from(training_of):
    examples = ["mule donkey show", "cattle", "donkey or mule", "parrot", "cage", "milk"]
    cooccurrence = cooccurrence_of(
        training_of(examples, [0, 1], ["mule and donkey"]), "mule", "donkey"
    )
    sources = [passage.source for passage in cooccurrence.passages]
    assert (sources[0], sorted(sources[1:])) == ("background", ["labeled", "unlabeled"])


def test_an_excerpt_keeps_both_words_however_far_apart(training_of):
    filler = "and so it went on " * 40
    long = f"{filler}the mule\nkicked {filler}the donkeys {filler}"
    (passage,) = cooccurrence_of(training_of(EXAMPLES, [0, 1], [long]), "mule", "donkey").passages
    assert marked(passage) == ["mule", "donkeys"]
    assert (passage.text.count("…"), passage.whole) == (3, long)
    assert len(passage.text) < 250


def test_words_that_never_meet_are_joined_by_a_third(training_of):
    background = ["a hinny foal", "the hinny and her foal", "a colt is a foal", "colt or foal"]
    cooccurrence = cooccurrence_of(
        training_of(EXAMPLES, [0, 1], background + BACKGROUND), "hinny", "colt"
    )
    assert (cooccurrence.n_texts, cooccurrence.via, cooccurrence.is_thin) == (0, "foal", True)
    assert [marked(passage) for passage in cooccurrence.passages] == [
        ["hinny", "foal"],
        ["colt", "foal"],
    ]


def test_unrelated_words_get_no_passages(farm):
    cooccurrence = cooccurrence_of(farm, "mule", "parrot")
    assert (cooccurrence.via, cooccurrence.passages, cooccurrence.is_thin) == (None, [], True)


@pytest.mark.parametrize(("n_texts", "is_thin"), [(1, True), (5, False)])
def test_a_link_is_thin_until_its_cooccurrences_are_beyond_coincidence(
    n_texts, is_thin, training_of
):
    background = [f"mule donkey {n}" for n in range(n_texts)] + [f"cow {n}" for n in range(50)]
    cooccurrence = cooccurrence_of(training_of(EXAMPLES, [0, 1], background), "mule", "donkey")
    assert (cooccurrence.n_texts, cooccurrence.is_thin) == (n_texts, is_thin)
