from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from semisup_core.assessment.comparing.questions import (
    ComparisonQuestion,
    whether_it_helped,
    whether_it_is_noise,
)
from semisup_core.assessment.statistics.estimate import Basis, Outcome, checks_needed
from semisup_core.assessment.statistics.f1 import Confusion
from semisup_core.assessment.statistics.intervals import (
    Difference,
    jeffreys,
    paired_difference,
    wilson,
)


def marks(n_right, n):
    return np.arange(n) < n_right


def estimate_of(right, design_effect=1):
    truth, predicted = np.ones(len(right), int), right.astype(int)
    detail = replace(Confusion.of(truth, predicted), design_effect=design_effect)
    return Outcome(Basis.TEST, truth, predicted, detail).estimate


@pytest.mark.parametrize(("n_right", "n"), [(0, 1), (1, 1), (0, 30), (24, 30), (300, 300)])
def test_an_estimate_has_wilsons_interval(n_right, n):
    estimate = estimate_of(marks(n_right, n))
    expected = binomtest(n_right, n).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))
    assert 0 <= estimate.low <= estimate.accuracy == n_right / n <= estimate.high <= 1


@pytest.mark.parametrize("n", [30, 100, 300])
def test_jeffreys_covers_every_rare_rate(n):
    seen = np.arange(n + 1)
    low, high = jeffreys(seen / n, np.full(n + 1, n))
    rates = np.linspace(0.01, 3, 300)[:, None] / n
    assert (binom.pmf(seen, n, rates) * ((low <= rates) & (rates <= high))).sum(1).min() >= 0.92


def test_checks_needed_reach_the_width_and_no_fewer_would():
    def half_width(n):
        low, high = wilson(0.5, n)
        return (high - low) / 2

    assert half_width(checks_needed(None)) <= 0.05 < half_width(checks_needed(None) - 1)
    assert checks_needed(estimate_of(marks(50, 100))) == checks_needed(None) - 100
    # Where two count as one, it takes twice the 380.3 trials.
    assert checks_needed(estimate_of(marks(50, 100), design_effect=2)) == 761 - 100
    assert checks_needed(estimate_of(marks(240, 300))) == 0
    assert checks_needed(estimate_of(marks(5, 5))) > 200


def test_a_paired_difference_worked_by_hand():
    # 12 wins and 2 losses in 98 become 13 and 3 in 100: 0.1 ± 1.96 * sqrt((0.16 - 0.01) / 100).
    right = marks(72, 98)
    rival = np.roll(marks(62, 98), 12)
    lead = paired_difference(right, rival)
    assert (lead.gain, lead.low, lead.high) == pytest.approx((10 / 98, 0.0241, 0.1759), abs=1e-4)
    assert paired_difference(rival, right) == Difference(-lead.gain, -lead.high, -lead.low)


def test_equal_methods_are_seldom_told_apart():
    pairs = np.random.default_rng(0).random((1000, 2, 100)) < 0.8
    verdicts = [paired_difference(*pair).verdict for pair in pairs]
    assert 0.01 < np.isin(verdicts, ["better", "worse"]).mean() < 0.07


@pytest.mark.parametrize(
    ("low", "high", "helped", "noise", "words"),
    [
        (0.01, 0.09, "Yes", "No", "added 5.0 points (1.0 to 9.0)"),
        (0.002, 0.012, "A little", "No", "added 0.7 points"),
        (-0.09, -0.01, "No", "No", "cost 5.0 points (1.0 to 9.0)"),
        (-0.01, 0.01, "No", "Yes", "1.0 points at most"),
        (-0.03, 0.09, "Can't tell yet", "Can't tell yet", "-3.0 to +9.0"),
    ],
)
def test_plain_words(low, high, helped, noise, words):
    difference = Difference((low + high) / 2, low, high)
    finding = whether_it_helped(ComparisonQuestion.BACKGROUND, "It", difference)
    assert finding.answer == helped
    assert words in finding.reason
    assert whether_it_is_noise("Auto", {"EM": difference}).answer == noise
