"""Shapley values by weighted least squares (Lundberg and Lee's Kernel SHAP, NeurIPS 2017)."""

from collections.abc import Callable

import numpy as np
from scipy.special import comb

from semisup_core.arrays import Bools, Floats


def is_exact(n_players: int, budget: int) -> bool:
    return n_players < budget.bit_length()


def shapley_values(payoff: Callable[[Bools], Floats], n_players: int, budget: int) -> Floats:
    """Return each player's part in the payoff of all players over that of none.

    `payoff` scores a batch of coalitions, one a row, and is asked about at most `budget` of them.
    The parts are exact if that covers every coalition. Sampled or not, they add up exactly.
    """
    if n_players == 0:
        return np.zeros(0)
    if is_exact(n_players, budget):
        coalitions, weights = _every_coalition(n_players)
    else:
        coalitions, weights = _sampled_coalitions(n_players, budget - 2)
    ends = np.repeat([[False], [True]], n_players, axis=1)
    scores = np.asarray(payoff(np.concatenate([ends, coalitions])), np.float64)
    even_part = (scores[1] - scores[0]) / n_players

    # Fit only departures from an even split. Centred rows keep those summing to zero.
    sizes = coalitions.sum(axis=1)
    centred = coalitions - sizes[:, None] / n_players
    surplus = scores[2:] - scores[0] - sizes * even_part
    root = np.sqrt(weights)
    departures = np.linalg.lstsq(centred * root[:, None], surplus * root, rcond=1e-9)[0]
    parts: Floats = even_part + departures
    return parts


def _every_coalition(n_players: int) -> tuple[Bools, Floats]:
    """Return every coalition but the empty and the full one, with the Shapley kernel's weights."""
    coalitions = (np.arange(1, 2**n_players - 1)[:, None] >> np.arange(n_players)) & 1 == 1
    sizes = coalitions.sum(axis=1)
    return coalitions, 1 / (comb(n_players, sizes) * sizes * (n_players - sizes))


def _sampled_coalitions(n_players: int, budget: int) -> tuple[Bools, Floats]:
    """Return coalitions drawn as often as the kernel weighs them, each with its complement."""
    rng = np.random.default_rng(0)
    sizes = np.arange(2, n_players - 1)
    mass = 1 / (sizes * (n_players - sizes))
    n_drawn = budget // 2 - n_players
    # Lone players weigh most and are few, so each is taken once rather than left to chance.
    alone = np.eye(n_players, dtype=bool)
    drawn_sizes = rng.choice(sizes, n_drawn, p=mass / mass.sum())
    drawn = rng.random((n_drawn, n_players)).argsort(axis=1) < drawn_sizes[:, None]
    halves = np.concatenate([alone, drawn])
    weights = np.repeat(
        [1 / (n_players * (n_players - 1)), mass.sum() / (2 * n_drawn)], [n_players, n_drawn]
    )
    return np.concatenate([halves, ~halves]), np.tile(weights, 2)
