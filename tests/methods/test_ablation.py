"""A removal that no longer reaches its part would report that the part earns nothing."""

import numpy as np
import pytest

from benchmarks.ablation import WHOLE, removals
from semisup_core.methods.auto import fit_auto


@pytest.mark.parametrize("part", sorted(removals(with_encoder=True).keys() - {WHOLE}))
def test_each_removal_changes_the_model_and_is_then_undone(
    training_of, tickets, encoder_folder, part
):
    texts = [f"{text} {('horse', 'cat')[at % 2]}" for at, text in enumerate(tickets(90)[0])]
    training = training_of(texts, [0, 1, 2] * 4 + [0], encoder=str(encoder_folder))

    def scores():
        return fit_auto(training).scores(training.space.texts)

    whole = scores()
    with removals(with_encoder=True)[part]:
        assert np.abs(scores() - whole).max() > 1e-3
    np.testing.assert_array_equal(scores(), whole)
