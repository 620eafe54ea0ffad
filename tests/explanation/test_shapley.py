from itertools import permutations

import numpy as np
import pytest

from semisup_core.explanation.shapley import is_exact, shapley_values


def by_definition(payoff, n_players):
    """Each player's mean gain over every order of joining."""
    gains = []
    for order in permutations(range(n_players)):
        joined = np.tri(n_players + 1, n_players, -1, bool)[:, np.argsort(order)]
        gains.append(np.diff(payoff(joined))[np.argsort(order)])
    return np.mean(gains, axis=0)


def test_the_glove_game_has_its_known_values():
    def pairs(coalitions):
        return coalitions[:, 0] & (coalitions[:, 1] | coalitions[:, 2])

    assert shapley_values(pairs, 3, 8) == pytest.approx([2 / 3, 1 / 6, 1 / 6])


@pytest.mark.parametrize("n_players", range(1, 7))
def test_any_small_game_gets_the_values_of_the_definition(n_players):
    table = np.random.default_rng(n_players).normal(size=2**n_players)

    def payoff(coalitions):
        return table[coalitions @ 2 ** np.arange(n_players)]

    expected = by_definition(payoff, n_players)
    assert shapley_values(payoff, n_players, 2**n_players) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_sampled_values_add_up_keep_to_the_budget_and_come_close(seed):
    weights = np.random.default_rng(seed).normal(size=14)
    asked = []

    def payoff(coalitions):
        asked.append(len(coalitions))
        return np.tanh(coalitions @ weights / 2 + 0.3)

    sampled = shapley_values(payoff, 14, 1000)
    assert not is_exact(14, 1000)
    assert sum(asked) <= 1000
    assert sampled.sum() == pytest.approx(np.tanh(weights.sum() / 2 + 0.3) - np.tanh(0.3))
    assert sampled == pytest.approx(shapley_values(payoff, 14, 2**14), abs=0.04)


def test_sampling_finds_an_additive_game_exactly():
    weights = np.random.default_rng(0).normal(size=50)
    assert shapley_values(lambda kept: 3 + kept @ weights, 50, 400) == pytest.approx(weights)
