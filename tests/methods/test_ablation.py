"""A removal that no longer reaches its part would report that the part earns nothing."""

import numpy as np
import pytest

from benchmarks.ablation import WHOLE, removals
from semisup_core.methods.auto.fit import fit_auto


@pytest.mark.parametrize("part", sorted(removals(with_encoder=True).keys() - {WHOLE}))
def test_each_removal_changes_the_model(training_of, tickets, encoder_folder, part):
    texts = [f"{text} {('horse', 'cat')[at % 2]}" for at, text in enumerate(tickets(90)[0])]
    if "long_tone" in part:
        texts = [f"{text} was {('great', 'awful')[at % 2]}. " * 30 for at, text in enumerate(texts)]
    training = training_of(texts, [0, 1, 2] * 4 + [0], encoder=str(encoder_folder))

    whole, without = (
        fit_auto(training, removals(with_encoder=True)[name]).scores(training.space.texts)
        for name in (WHOLE, part)
    )
    assert np.abs(without - whole).max() > 1e-3
