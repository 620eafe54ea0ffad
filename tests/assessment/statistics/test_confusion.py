import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from semisup_core.assessment.statistics.confusion import Confusion
from semisup_core.assessment.statistics.curves import dealt_evenly, doubling_counts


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
