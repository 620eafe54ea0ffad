import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semisup_core.assessment.statistics import stopping
from semisup_core.assessment.statistics.stopping import fewest_missed, lift, p_value, reads_to_go


def stops_short(order):
    """Whether any look before 95% is found passes. The likeliest is the one before each find."""
    finds = np.flatnonzero(order)
    return any(
        p_value(order[:at], len(order) - at, fewest_missed(n_found, 0.95)) < 0.05
        for n_found, at in enumerate(finds)
        if n_found < 0.95 * len(finds)
    )


def test_a_run_without_a_find_is_worked_by_hand():
    # Each of 3 misses stays in the unread quarter, and the earlier stops sum to 1 / (1 - 1/4).
    assert p_value(np.zeros(300, bool), 100, 3) == pytest.approx(2 * 0.25**3 / 0.75)


@pytest.mark.parametrize(("n_relevant", "n_records"), [(39, 800), (99, 2000), (299, 5000)])
def test_random_order_stops_short_in_under_one_run_in_twenty(n_relevant, n_records):
    rng = np.random.default_rng(0)
    orders = (rng.permutation(n_records) < n_relevant for _ in range(30_000 // n_relevant))
    assert np.mean([*map(stops_short, orders)]) <= 0.05


def test_the_last_finds_may_come_at_any_pace_that_the_lift_allows():
    rng, failures = np.random.default_rng(0), []
    for _ in range(200):
        rates = np.r_[np.full(80, 30), np.full(19, stopping.MOST_LIFT), np.ones(1901)]
        failures.append(stops_short(np.argsort(rng.exponential(1 / rates)) < 99))
    assert np.mean(failures) <= 0.05


def test_only_a_ranking_that_has_beaten_chance_is_credited():
    assert lift(np.arange(1000) % 20 == 0, 1000, 50) == 1
    assert lift(np.arange(1900) % 20 == 0, 100, 5) == 1
    assert lift(np.arange(1000) < 50, 1000, 3) == stopping.MOST_LIFT


@given(st.lists(st.booleans(), min_size=1, max_size=30), st.integers(12, 60))
def test_the_reads_to_go_are_the_fewest_that_pass(run, n_unread):
    n_missed = fewest_missed(sum(run), 0.75)
    more = reads_to_go(np.array(run), n_unread, n_missed)
    after = [p_value(np.array(run + [False] * n), n_unread - n, n_missed) for n in range(more + 1)]
    assert after[-1] < 0.05 <= min(after[:-1], default=1)
