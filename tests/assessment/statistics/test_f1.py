from dataclasses import astuple

import numpy as np
import pytest
from sklearn.metrics import f1_score

from semisup_core.arrays import NO, UNKNOWN, YES
from semisup_core.assessment.statistics.differences import Verdict
from semisup_core.assessment.statistics.f1 import Tally


def tally(truth, predicted):
    truth = np.array(truth, np.int8)
    return Tally.of(np.arange(truth.shape[1]), truth, np.array(predicted, bool))


def noisy(rng, n):
    """True classes and two classifiers' answers. A hard document has many errors in both."""
    truth = rng.random((n, 20)) < np.geomspace(0.4, 0.02, 20)
    errors = rng.choice([0.01, 0.2], (n, 1), p=[0.8, 0.2])
    return truth, *(truth ^ (rng.random(truth.shape) < rate * errors) for rate in (1, 1.5))


def test_f1_matches_scikit_learn():
    truth, predicted, rival = noisy(np.random.default_rng(0), 300)
    found, micro = tally(truth, predicted), f1_score(truth, predicted, average="micro")
    assert found.headline().value == pytest.approx(micro)
    assert found.macro_f1().value == pytest.approx(f1_score(truth, predicted, average="macro"))
    lead = found.lead_over(tally(truth, rival))
    assert lead.gain == pytest.approx(micro - f1_score(truth, rival, average="micro"))


def test_what_is_unknown_is_not_counted():
    found = tally([[YES, UNKNOWN, NO], [YES, YES, NO]], [[1, 1, 0], [0, 1, 0]])
    assert found.headline().value == pytest.approx(4 / 5)
    assert found.macro_f1().value == pytest.approx((2 / 3 + 1) / 2)


@pytest.mark.parametrize("n", [30, 200])
def test_the_intervals_hold_and_are_not_far_wider_than_the_estimates_vary(n):
    def figures(truth, *answers):
        one, other = (tally(truth, each) for each in answers)
        return [*map(astuple, (one.headline(), one.macro_f1(), one.lead_over(other)))]

    rng = np.random.default_rng(0)
    true = np.array(figures(*noisy(rng, 50_000)))[:, :1]
    values, lows, highs = np.transpose([figures(*noisy(rng, n)) for _ in range(500)])
    assert np.mean((lows <= true) & (true <= highs), axis=1).min() >= 0.92
    assert (np.mean(highs - lows, axis=1) < 1.5 * 4 * values.std(axis=1)).all()


@pytest.mark.parametrize(("truth", "predicted"), [(YES, 1), (YES, 0), (NO, 0), (UNKNOWN, 1)])
def test_one_document_proves_nothing(truth, predicted):
    found = tally([[truth]], [[predicted]])
    for f1 in (found.headline(), found.macro_f1()):
        assert 0 <= f1.low <= f1.value <= f1.high <= 1
        assert f1.high - f1.low > 0.5
    assert found.lead_over(tally([[truth]], [[1 - predicted]])).verdict == Verdict.UNCLEAR
