import numpy as np

from semisup_core.labeling import suggest as module
from semisup_core.labeling.suggest import suggest
from semisup_core.space.space import build_space

NONE = np.arange(0)


def test_from_no_labels_it_turns_up_a_rare_class_that_chance_would_miss(tickets):
    texts = tickets(600)[0]
    rng = np.random.default_rng(0)
    rare = [
        " ".join(rng.choice(["fire", "smoke", "alarm", "burn", "flame", "heat"], 5))
        for _ in range(15)
    ]
    space = build_space([*texts, *rare], [])
    for seed in range(3):
        chosen = suggest(space, np.arange(615), NONE, None, 12, seed)
        assert {row % 3 for row in chosen[:3]} == {0, 1, 2}
        assert chosen.max() >= 600


def test_it_goes_where_the_model_is_unsure(training):
    probabilities = np.tile([0.98, 0.01, 0.01], (90, 1))
    probabilities[2::3] = 1 / 3
    chosen = suggest(training.space, np.arange(90), training.labeled, probabilities, 5)
    assert (chosen % 3).tolist() == [2] * 5


def test_near_copies_of_one_text_are_offered_once(tickets):
    copies = [f"Where is my parcel, it is late{'!' * n}" for n in range(1, 61)]
    space = build_space([*copies, *tickets(30)[0]], [])
    assert np.sum(suggest(space, np.arange(90), NONE, None, 15) < 60) == 1


def test_it_offers_each_open_candidate_once_also_beyond_one_sample(training, monkeypatch):
    monkeypatch.setattr(module, "SAMPLE", 7)
    chosen = suggest(training.space, np.arange(40), training.labeled, None, 100)
    assert sorted(chosen) == list(range(12, 40))


def test_each_choice_is_the_one_that_raises_the_coverage_most(training):
    space, rng = training.space, np.random.default_rng(0)
    probabilities = rng.dirichlet(np.ones(3), 90)
    second, first = np.sort(probabilities)[12:, -2:].T
    points = space.texts[space.features.position]
    resemblance = np.exp((points @ points[12:].T - 1) / module.RADIUS)

    def coverage(rows):
        return resemblance[rows].max(axis=0) @ (1 - (first - second))

    rows = list(range(12))
    for choice in suggest(space, np.arange(90), training.labeled, probabilities, 6):
        assert choice == max(range(12, 90), key=lambda row: coverage([*rows, row]))
        rows.append(choice)
