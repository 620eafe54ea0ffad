import numpy as np
import pytest

from semisup_core.explanation.contributions import MOST_TRIALS, word_contributions
from semisup_core.methods.table import METHODS
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.text.terms import fit_terms
from semisup_core.space.views import Texts


class ByHand:
    """The first class's lead is the sum of the given parts of the words that a text has."""

    def __init__(self, parts, start=0.0):
        self.parts, self.start, self.n_asked = parts, start, 0

    def leads(self, texts):
        return np.array(
            [sum(self.parts.get(word, 0) for word in {*text.split()}) for text in texts.documents]
        )

    def predict_proba(self, texts):
        self.n_asked += len(texts)
        leads = self.start + self.leads(texts)
        return np.column_stack([1 + leads, 1 - leads]) / 2


class Neighing(Encoder):
    def compute(self, texts):
        return np.array([[float("pony" in text)] for text in texts.documents])


class WithEncoder(ByHand):
    encoder = Neighing("by hand")

    def leads(self, texts):
        return super().leads(texts) + 0.5 * texts[self.encoder][:, 0]


def explain(predictor, text):
    return word_contributions(predictor, fit_terms([text], drop_stop_words=False)[0], text)


def parts_of(contributions):
    return {contribution.word: contribution.part for contribution in contributions.words}


def total(contributions):
    return (
        contributions.start
        + sum(contribution.part for contribution in contributions.words)
        + contributions.rest
    )


def test_a_case_worked_by_hand():
    contributions = explain(ByHand({"mule": 0.6, "british": -0.2}, start=0.1), "british mule fair")
    assert (
        contributions.answer,
        contributions.runner_up,
        contributions.exact,
        contributions.encoder,
    ) == (0, 1, True, None)
    assert (contributions.start, contributions.lead) == pytest.approx((0.1, 0.5))
    assert parts_of(contributions) == pytest.approx({"mule": 0.6, "fair": 0, "british": -0.2})
    shown, others = contributions.strongest(1)
    assert ([contribution.word for contribution in shown], others) == (
        ["mule"],
        pytest.approx(-0.2),
    )


def test_a_words_forms_are_one_word_spelled_as_in_the_text():
    (contribution,) = explain(ByHand({"mule": 0.3}), "Mules mule").words
    assert (contribution.word, contribution.spans) == ("Mules", ((0, 5), (6, 10)))


def test_the_encoders_part_is_told_apart():
    contributions = explain(WithEncoder({"saddle": 0.2}), "pony saddle")
    assert contributions.encoder == pytest.approx(0.5)
    assert parts_of(contributions) == pytest.approx({"pony": 0.5, "saddle": 0.2})


@pytest.mark.parametrize(("kind", "most_asked"), [(ByHand, 2 * MOST_TRIALS), (WithEncoder, 600)])
def test_the_few_words_that_matter_are_found_in_a_long_text(kind, most_asked):
    parts = {"w7": 0.3, "w150": -0.1, "w399": 0.2}
    predictor = kind(parts)
    contributions = explain(predictor, " ".join(f"w{number}" for number in range(400)))
    assert parts_of(contributions) == pytest.approx(parts)
    assert predictor.n_asked < most_asked


def test_characters_are_the_words_of_a_script_without_spaces(training_of):
    training = training_of(["足球比赛", "足球联赛", "股票市场", "股票价格"], [0, 0, 1, 1])
    contributions = word_contributions(
        METHODS["naive-bayes"].fit(training), training.space.terms, "足球价"
    )
    assert [contribution.word for contribution in contributions.words if contribution.part > 0] in (
        ["足", "球"],
        ["球", "足"],
    )
    assert total(contributions) == pytest.approx(contributions.lead)


@pytest.mark.parametrize("method", METHODS)
def test_parts_add_up_to_the_lead_of_every_method(method, training, tickets):
    predictor = METHODS[method].fit(training)
    long = " ".join(tickets(12, seed=2)[0])
    for text in ("Refund, my PARCEL is late!", long, "zzz qqq", "?!"):
        contributions = word_contributions(predictor, training.space.terms, text)
        second, first = np.sort(predictor.predict_proba(Texts([text]))[0])[-2:]
        assert total(contributions) == pytest.approx(first - second, abs=1e-5)
        assert contributions.exact == (text != long)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("n_words", "n_removed"), [(6, 2), (16, 4)])
def test_removing_the_top_words_costs_more_than_removing_random_ones(
    method, n_words, n_removed, training
):
    predictor, terms = METHODS[method].fit(training), training.space.terms
    rng = np.random.default_rng(0)
    vocabulary = [word for word in terms.spellings if word.isalpha()]
    after_top, after_random = [], []
    for _ in range(5):
        words = rng.choice(vocabulary, n_words, replace=False).tolist()
        contributions = word_contributions(predictor, terms, " ".join(words))
        removals = [[contribution.word for contribution in contributions.words[:n_removed]]]
        removals += [rng.choice(words, n_removed, replace=False) for _ in range(20)]
        texts = [" ".join(word for word in words if word not in gone) for gone in removals]
        scores = predictor.predict_proba(Texts(texts))
        leads = scores[:, contributions.answer] - scores[:, contributions.runner_up]
        after_top.append(leads[0])
        after_random.append(leads[1:].mean())
    assert np.all(np.less(after_top, after_random))
