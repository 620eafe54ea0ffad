import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from semisup_core.explanation.bridges import Spread, trace_routes
from semisup_core.explanation.meetings import Meetings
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


def route_to(training, text, neighbour):
    is_filler = Vocabulary(training).is_filler
    return trace_routes(training, training.space.lsi.leading(4), is_filler, text, [neighbour])[0]


def meeting_of(training, one, other):
    columns = np.array([word.column for word in training.space.terms.find(f"{one} {other}")])
    return Meetings(training, columns, Vocabulary(training).is_filler).between(*columns.tolist())


def marked(passage):
    return [passage.text[mark.start : mark.end] for mark in passage.marks]


@pytest.fixture
def farm(training_of):
    return training_of(EXAMPLES, [0, 1, 2, 1], BACKGROUND)


def test_the_parts_of_word_pairs_add_up_to_the_cosine(training, tickets):
    lsi, texts = training.space.lsi, [*tickets(8, seed=1)[0], "zzz"]
    cosines = cosine_similarity(Texts(texts)[lsi])
    is_filler = Vocabulary(training).is_filler
    for text, expected in zip(texts, cosines, strict=True):
        query = Spread.of(lsi, text)
        every_pair = [query.parts_with(Spread.of(lsi, other)).sum() for other in texts]
        routes = trace_routes(training, lsi, is_filler, text, texts)
        shown = [
            sum(link.part for link in route.links) + route.common + route.rest for route in routes
        ]
        assert every_pair == pytest.approx(expected, abs=1e-5)
        assert shown == pytest.approx(expected, abs=1e-5)


def test_a_bridge_has_the_texts_spellings_and_the_passages_where_they_meet(farm):
    route = route_to(farm, "the MULE", EXAMPLES[0])
    link = route.bridges[0]
    assert (link.query.word, link.neighbour.word) == ("MULE", "Donkeys")
    assert link.neighbour.stem == "donkei"
    assert (route.shared_words, route.shared_stop_words) == ([], ["the"])
    assert "the" not in [link.query.word for link in route.links]
    assert (link.meeting.n_texts, link.meeting.by_chance) == (2, pytest.approx(2 * 3 / 10))
    assert {passage.text for passage in link.meeting.passages} == set(BACKGROUND[:2])
    assert [marked(passage) for passage in link.meeting.passages] == [["mule", "donkey"]] * 2


def test_stop_words_and_shared_words_are_no_bridges(farm):
    route = route_to(farm, "a mule and the donkey", EXAMPLES[0])
    assert route.shared_words == ["donkey"]
    assert {(link.query.word, link.neighbour.word) for link in route.bridges} <= {
        ("mule", "Sicily")
    }
    assert [link.neighbour.word for link in route.links if not link.meeting] == ["Donkeys"]


def test_passages_are_background_first_and_say_where_they_are_from(training_of):
    examples = ["mule donkey show", "cattle", "donkey or mule", "parrot", "cage", "milk"]
    meeting = meeting_of(training_of(examples, [0, 1], ["mule and donkey"]), "mule", "donkey")
    sources = [passage.source for passage in meeting.passages]
    assert (sources[0], sorted(sources[1:])) == ("background", ["labeled", "unlabeled"])


def test_an_excerpt_keeps_both_words_however_far_apart(training_of):
    filler = "and so it went on " * 40
    long = f"{filler}the mule\nkicked {filler}the donkeys {filler}"
    (passage,) = meeting_of(training_of(EXAMPLES, [0, 1], [long]), "mule", "donkey").passages
    assert marked(passage) == ["mule", "donkeys"]
    assert (passage.text.count("…"), passage.whole) == (3, long)
    assert len(passage.text) < 250


def test_words_that_never_meet_are_joined_by_a_third(training_of):
    background = ["a hinny foal", "the hinny and her foal", "a colt is a foal", "colt or foal"]
    meeting = meeting_of(training_of(EXAMPLES, [0, 1], background + BACKGROUND), "hinny", "colt")
    assert (meeting.n_texts, meeting.via, meeting.is_thin) == (0, "foal", True)
    assert [marked(passage) for passage in meeting.passages] == [
        ["hinny", "foal"],
        ["colt", "foal"],
    ]


def test_unrelated_words_get_no_passages(farm):
    meeting = meeting_of(farm, "mule", "parrot")
    assert (meeting.via, meeting.passages, meeting.is_thin) == (None, [], True)


@pytest.mark.parametrize(("n_meetings", "is_thin"), [(1, True), (5, False)])
def test_a_link_is_thin_until_its_meetings_are_beyond_coincidence(n_meetings, is_thin, training_of):
    background = [f"mule donkey {n}" for n in range(n_meetings)] + [f"cow {n}" for n in range(50)]
    meeting = meeting_of(training_of(EXAMPLES, [0, 1], background), "mule", "donkey")
    assert (meeting.n_texts, meeting.is_thin) == (n_meetings, is_thin)
