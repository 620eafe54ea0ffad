import numpy as np
import pytest
from scipy.integrate import quad

from semisup_core import SemisupError
from semisup_core.models.risk_control import NO_EVIDENCE, RISK, RISK_OF_A_SHARE, Evidence


def evidence(right, grows=True):
    confidences = np.linspace(1, 0.5, len(right))
    return Evidence.of(confidences, np.array(right, bool), "checks", grows=grows)


@pytest.mark.parametrize(("precision", "needed"), [(0.9, 22), (0.95, 45), (0.99, 230)])
def test_the_least_test_file_is_one_whose_run_of_luck_is_rarer_than_the_risk(precision, needed):
    assert precision**needed <= RISK < precision ** (needed - 1)
    assert evidence([1] * (needed - 1), grows=False).cut(precision).n_more == 1
    for n in range(needed, 8 * needed, 7):
        assert evidence([1] * n, grows=False).cut(precision).confidence == 0


@pytest.mark.parametrize(("precision", "needed"), [(0.9, 39), (0.95, 80), (0.99, 406)])
def test_the_fewest_checks_are_those_that_win_a_fair_bet_against_the_risk(precision, needed):
    def winnings(n):
        return quad(lambda true: (true / precision) ** n, precision, 1)[0] / (1 - precision)

    assert winnings(needed - 1) < 1 / RISK_OF_A_SHARE <= winnings(needed)
    assert NO_EVIDENCE.cut(precision).n_more == needed
    for n in range(needed, 8 * needed, 7):
        assert evidence([1] * n).cut(precision).confidence == 0


def test_the_promise_holds_for_someone_who_stops_at_the_first_cut():
    rng, failures = np.random.default_rng(0), []
    for _ in range(400):
        confidences, right = rng.random(400), rng.random(400) < 0.899
        looks = (Evidence.of(confidences[:n], right[:n], "") for n in range(22, 400, 12))
        failures.append(any(look._lowest_passing(0.9) is not None for look in looks))
    assert np.mean(failures) <= RISK


def test_the_cut_falls_where_the_mistakes_begin():
    cut = evidence([1] * 120 + [0] * 60, grows=False).cut(0.9)
    assert cut.passes(np.linspace(1, 0.5, 180)).sum() == 126
    # 6 mistakes in 126 has a chance of 3% at a rate of 10%, and the next step's 15 in 135 of 72%.
    assert "answers 126 and gets 120 right" in cut.in_words


def test_more_checks_are_asked_for_only_if_they_could_help():
    pattern = [1] * 19 + [0]
    n_more = evidence(pattern * 2).cut(0.9).n_more
    assert n_more > 0 and evidence(pattern * (4 + n_more // 5)).cut(0.9).confidence is not None
    hopeless = evidence([1, 0] * 50).cut(0.9)
    assert (hopeless.confidence, hopeless.n_more) == (None, 0)
    assert not hopeless.passes(np.ones(3)).any()


@pytest.mark.parametrize(("floor", "slope"), [(0.899, 0), (0.6, 0.4), (0.95, -0.1)])
def test_the_promise_fails_no_more_often_than_the_risk(floor, slope):
    rng, failures = np.random.default_rng(0), []
    for _ in range(600):
        confidences = rng.random(200)
        cut = Evidence.of(confidences, rng.random(200) < floor + slope * confidences, "").cut(0.9)
        failures.append(
            cut.confidence is not None and floor + slope * (1 + cut.confidence) / 2 < 0.9
        )
    assert np.mean(failures) <= RISK + 0.02


def test_tied_confidences_are_answered_all_or_none():
    tied = Evidence.of(np.ones(100), np.arange(100) < 70, "")
    assert tied.cut(0.9).confidence is None


@pytest.mark.parametrize("precision", [95, 1, -0.1, "0.9", float("nan"), True])
def test_a_precision_that_is_no_share_is_refused(precision):
    with pytest.raises(SemisupError, match="between 0 and 1"):
        NO_EVIDENCE.cut(precision)
