""""""

from dataclasses import astuple

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from semisup_core.arrays import NO, UNKNOWN, YES
from semisup_core.assessment.comparing.comparison import dealt_evenly, doubling_counts
from semisup_core.assessment.statistics.f1 import Confusion, Tally
from semisup_core.assessment.statistics.intervals import Verdict


def noisy(rng, n, n_classes):
    truth = rng.integers(n_classes, size=n)
    return 3 * truth, 3 * np.where(rng.random(n) < 0.6, truth, rng.integers(n_classes, size=n))


@pytest.mark.parametrize(("n", "n_classes"), [(1, 1), (1, 5), (3, 2), (30, 20), (200, 4)])
def test_scores_match_scikit_learn(n, n_classes):
    truth, predicted = noisy(np.random.default_rng(n), n, n_classes)
    confusion = Confusion.of(truth, predicted)
    f1 = confusion.macro_f1()
    assert f1.value == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert 0 <= f1.low <= f1.value <= f1.high <= 1
    assert f1.low < f1.high
    expected = precision_recall_fscore_support(truth, predicted, zero_division=np.nan)[:2]
    for name, values in zip(("precision", "recall"), expected, strict=True):
        rates = [getattr(entry, name) for entry in confusion.by_class()]
        np.testing.assert_allclose([rate.value if rate else np.nan for rate in rates], values)


@pytest.mark.parametrize(("n", "n_classes"), [(100, 10), (30, 77), (100, 77)])
def test_macro_f1s_interval_holds_the_populations_value(n, n_classes):
    rng = np.random.default_rng(0)
    true = f1_score(*noisy(rng, 100_000, n_classes), average="macro")
    intervals = [Confusion.of(*noisy(rng, n, n_classes)).macro_f1() for _ in range(400)]
    assert 0.92 <= np.mean([each.low <= true <= each.high for each in intervals]) < 0.995


def test_cells_and_the_most_confused_classes():
    pairs = [(0, 0)] * 9 + [(2, 4)] * 3 + [(6, 8)] * 2 + [(0, 8)]
    truth, predicted = np.array(pairs).T
    confusion = Confusion.of(truth, predicted)
    assert confusion.cells() == [(2, 4), (6, 8), (0, 8), (0, 0)]
    assert confusion.most_confused(4) == [2, 4, 6, 8]
    assert confusion.most_confused(3, around=8) == [8, 6, 0]
    expected = confusion_matrix(truth, predicted, labels=[8, 6, 0])
    np.testing.assert_array_equal(confusion.among([8, 6, 0]).counts, expected)


def test_doubling_counts_end_at_the_present():
    assert [doubling_counts(n) for n in (4, 40, 85)] == [[4], [10, 20, 40], [10, 20, 40, 80, 85]]


def test_sorted_labels_are_dealt_in_proportion():
    classes = np.repeat([0, 1, 2], [60, 30, 10])
    order = dealt_evenly(classes, np.random.default_rng(0).permutation(100))
    assert sorted(order) == list(range(100))
    assert np.bincount(classes[order[:10]]).tolist() == [6, 3, 1]


def tally(truth, predicted):
    truth = np.array(truth, np.int8)
    return Tally.of(np.arange(truth.shape[1]), truth, np.array(predicted, bool))


def noisy_sets(rng, n):
    """True classes and two classifiers' answers. A hard document has many errors in both."""
    truth = rng.random((n, 20)) < np.geomspace(0.4, 0.02, 20)
    errors = rng.choice([0.01, 0.2], (n, 1), p=[0.8, 0.2])
    return truth, *(truth ^ (rng.random(truth.shape) < rate * errors) for rate in (1, 1.5))


def test_f1_matches_scikit_learn():
    truth, predicted, rival = noisy_sets(np.random.default_rng(0), 300)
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
    true = np.array(figures(*noisy_sets(rng, 50_000)))[:, :1]
    values, lows, highs = np.transpose([figures(*noisy_sets(rng, n)) for _ in range(500)])
    assert np.mean((lows <= true) & (true <= highs), axis=1).min() >= 0.92
    assert (np.mean(highs - lows, axis=1) < 1.5 * 4 * values.std(axis=1)).all()


@pytest.mark.parametrize(("truth", "predicted"), [(YES, 1), (YES, 0), (NO, 0), (UNKNOWN, 1)])
def test_one_document_proves_nothing(truth, predicted):
    found = tally([[truth]], [[predicted]])
    for f1 in (found.headline(), found.macro_f1()):
        assert 0 <= f1.low <= f1.value <= f1.high <= 1
        assert f1.high - f1.low > 0.5
    assert found.lead_over(tally([[truth]], [[1 - predicted]])).verdict == Verdict.UNCLEAR
