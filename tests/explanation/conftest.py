import numpy as np
import pytest

from semisup_core.methods.training import Training
from semisup_core.space.space import build_space


@pytest.fixture
def training_of():
    """Makes a `Training` whose first texts are labeled with the given class numbers."""

    def make(examples, classes, background=(), **options):
        space = build_space(examples, background, **options)
        n = len(classes)
        return Training(
            space,
            labeled=np.arange(n),
            classes=np.array(classes),
            bulk=np.zeros(n, bool),
            n_classes=max(classes) + 1,
            unlabeled=np.arange(n, len(examples)),
            background=np.arange(len(examples), len(space.texts)),
        )

    return make


@pytest.fixture
def training(training_of, tickets):
    """Twelve labeled tickets of three classes, and 78 unlabeled."""
    return training_of(tickets(90)[0], [0, 1, 2] * 4)
