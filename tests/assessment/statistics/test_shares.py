import numpy as np
import pytest

from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.assessment.statistics.shares import Guesses, corrected_shares

N_ROWS = 3_000


def corpus(rng, shares):
    """True classes, and the guesses of a model that favours a few classes when in doubt."""
    truth = rng.choice(len(shares), N_ROWS, p=shares / shares.sum())
    pull, margins = rng.lognormal(size=len(shares)), rng.random(N_ROWS)
    wrong = rng.choice(len(shares), N_ROWS, p=pull / pull.sum())
    return truth, Guesses(np.where(rng.random(N_ROWS) < 0.2 + margins, truth, wrong), margins)


@pytest.mark.parametrize("n_checks", [30, 100, 300])
@pytest.mark.parametrize("shares", [np.ones(2), 0.55 ** np.arange(10), np.ones(77)], ids=len)
def test_intervals_cover_and_are_narrower_than_wilsons(shares, n_checks):
    rng = np.random.default_rng(0)
    truth, guesses = corpus(rng, shares)
    held, widths = [], []
    for _ in range(300):
        checks, unread = np.split(rng.permutation(N_ROWS), [n_checks])
        true, seen = (
            np.bincount(truth[at], minlength=len(shares)) / len(at) for at in (unread, checks)
        )
        found, low, high = corrected_shares(
            guesses[unread], guesses[checks], truth[checks], len(shares)
        )
        assert found.sum() == pytest.approx(1)
        assert ((low >= 0) & (low <= found) & (found <= high) & (high <= 1)).all()
        held.append((low <= true) & (true <= high))
        widths.append([high - low, -np.subtract(*wilson(seen, n_checks))])
    assert np.mean(held) >= 0.92
    assert np.mean(held, axis=0)[-3:].mean() >= 0.92
    ours, wilsons = np.mean(widths, axis=(0, 2))
    assert ours < wilsons


def test_a_lean_that_the_checks_show_is_corrected():
    # Of the 80% predicted as class 0, three in eight are not: it has 50%.
    def guesses(n):
        return Guesses(np.repeat([0, 1], [8 * n, 2 * n]), np.ones(10 * n))

    truth = np.repeat([0, 1], 500)
    found, low, high = corrected_shares(guesses(10_000), guesses(100), truth, 2)
    assert found == pytest.approx([0.5, 0.5], abs=0.002)
    assert high[0] - low[0] == pytest.approx(2 * 2.054 * 0.8 * (15 / 64 / 800) ** 0.5, rel=0.05)


def test_mistakes_of_a_kind_that_the_queue_has_taken_are_not_counted_again():
    # Every doubtful check is wrong, but no doubtful row is left unread.
    checked = Guesses(np.tile([0, 1], 100), np.repeat([0.1, 0.9], [80, 120]))
    truth = np.where(checked.margins < 0.5, 1, checked.classes)
    unread = Guesses(np.tile([0, 1], 1000), np.full(2000, 0.9))
    found, low, high = corrected_shares(unread, checked, truth, 2)
    assert found == pytest.approx([0.5, 0.5], abs=0.01)
    assert 0.45 < low[0] < high[0] < 0.55


def test_the_intervals_hold_where_the_unread_rows_are_a_few_texts_with_many_copies():
    rng, held = np.random.default_rng(0), []
    unread, checked = (Guesses(np.zeros(n, int), np.ones(n)) for n in (2000, 300))
    for _ in range(200):
        true = np.mean(rng.random(40) < 0.3)  # Forty texts, of fifty copies each.
        truth = (rng.random(300) < 0.3).astype(int)
        _, lows, highs = corrected_shares(unread, checked, truth, 2, copies=50)
        held.append(lows[1] <= true <= highs[1])
    assert np.mean(held) >= 0.93
