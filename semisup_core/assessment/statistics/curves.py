"""Where a learning curve has its points, and which labels each point learns from."""

import numpy as np

from semisup_core.arrays import Ints

FIRST_COUNT = 10


def doubling_counts(n_labels: int) -> list[int]:
    """10, 20, 40 and so on below `n_labels`, and then `n_labels` itself."""
    doubled = (FIRST_COUNT * 2**power for power in range(n_labels.bit_length()))
    return [*(count for count in doubled if count < n_labels), n_labels]


def dealt_evenly(classes: Ints, shuffle_keys: Ints) -> Ints:
    """An order in which every beginning has the classes in about their true proportions."""
    by_class = np.lexsort((shuffle_keys, classes))
    _, starts, sizes = np.unique(classes[by_class], return_index=True, return_counts=True)
    ranks = np.arange(len(classes)) - np.repeat(starts, sizes)
    return by_class[np.lexsort((shuffle_keys[by_class], (ranks + 0.5) / np.repeat(sizes, sizes)))]
