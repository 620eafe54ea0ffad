import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import beta, fisher_exact

from semisup_core.assessment.statistics.group_shares import (
    Rows,
    draw_counts,
    leads_over_the_rest,
    raked,
)


def rows(groups, chances):
    return Rows(groups, chances, np.ones(len(groups)))


def test_with_a_model_that_knows_nothing_the_interval_is_that_of_the_checks():
    unread, checked = (rows(np.zeros(n, int), np.full(n, 0.5)) for n in (100_000, 400))
    draws = draw_counts(unread, checked, np.arange(400) < 120, 1).draws / 100_000
    ends = [0.025, 0.975]
    assert np.quantile(draws, ends) == pytest.approx(beta.ppf(ends, 120, 280), abs=0.006)


def test_the_intervals_hold_where_the_model_errs_in_one_group_alone():
    rng, held = np.random.default_rng(0), []
    for _ in range(30):
        groups, chances = rng.integers(4, size=3200), rng.beta(0.6, 0.6, 3200).clip(0.01, 0.99)
        truth = rng.random(3200) < expit(logit(chances) + 2 * (groups == 0))
        unread, checked = rows(groups[200:], chances[200:]), rows(groups[:200], chances[:200])
        counts = draw_counts(unread, checked, truth[:200], 4)
        low, high = counts.lows, counts.highs
        true = np.bincount(groups[200:], truth[200:])
        held.append((low <= true) & (true <= high))
    assert np.mean(held) >= 0.9 and np.mean(held, axis=0)[0] >= 0.8


@pytest.mark.parametrize("n", [21, 90])
def test_the_intervals_hold_where_the_group_tells_more_than_the_text(n):
    rng, held = np.random.default_rng(0), []
    for _ in range(25):
        groups, chances = rng.integers(3, size=2000), rng.beta(3, 6, 2000)
        truth = rng.random(2000) < expit(logit(chances) + np.array([2.5, -1.5, -1.5])[groups])
        counts = draw_counts(
            rows(groups[n:], chances[n:]), rows(groups[:n], chances[:n]), truth[:n], 3
        )
        true = np.bincount(groups[n:], truth[n:])
        held.append((counts.lows <= true) & (true <= counts.highs))
    assert np.mean(held, axis=0).min() >= 0.9


def test_raking_meets_both_totals_and_keeps_the_odds_ratio():
    table = raked(np.array([[1.0, 2], [3, 4]]), np.array([10.0, 30]), np.array([25.0, 15]))
    assert [*table.sum(axis=1), *table.sum(axis=0)] == pytest.approx([10, 30, 25, 15])
    assert table[0, 0] * table[1, 1] / table[0, 1] / table[1, 0] == pytest.approx(4 / 6)


def test_known_counts_in_a_small_group_get_fishers_test():
    leads, p_values = leads_over_the_rest(np.array([[1.0, 10]]), np.array([2.0, 1000]))
    assert leads == pytest.approx([0.49, -0.49])
    assert p_values[0] == pytest.approx(2 * fisher_exact([[1, 1], [10, 990]], "greater").pvalue)
