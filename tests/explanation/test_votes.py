import numpy as np
import pytest

from semisup_core.explanation.votes import vote_on
from semisup_core.methods.table import METHODS
from semisup_core.space.views import Texts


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
