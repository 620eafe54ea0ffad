import numpy as np
import pytest

from semisup_core.inputs import table_of
from semisup_core.map.blends import blends_of, centroid_words, with_centroids, with_walk
from semisup_core.map.colouring import by_label
from semisup_core.map.layouts import Embedding
from semisup_core.map.scene import Scene
from semisup_core.methods.sulu import synthetic_examples
from semisup_core.project.commands import Commands


@pytest.fixture
def scene(workspace, tickets):
    texts, labels = tickets(45)
    Commands(workspace).add(table_of("tickets", texts, labels[:12] + [None] * 33), "labeled")
    state = workspace.state()
    layout = Embedding(np.random.default_rng(0).normal(size=(45, 2)), (), 0, False)
    return Scene(state, workspace.space(state.corpus), layout, by_label(state))


def marks_of(scene):
    return {mark.name or mark.style: mark for mark in scene.marks}


def test_the_centroids_are_the_estimators_own_at_the_mean_of_their_members(scene, workspace):
    own = synthetic_examples(workspace.fit("sulu").training, 8, 0.5, seed=3)
    blends = blends_of(scene.state, scene.space, 8, 0.5, 3)
    assert 0 < len(own) < len(blends.walks) == 12

    link, centroids = with_centroids(scene, blends).marks
    places = scene.layout.places
    assert centroids.rows.tolist() == [example.seed for example in own]
    assert np.allclose(centroids.places, [places[[*each.members]].mean(axis=0) for each in own])
    assert np.array_equal(link.places[::2], places[centroids.rows])
    assert np.array_equal(link.places[1::2], centroids.places)


def test_the_rate_changes_which_texts_are_blended_and_not_their_walks(scene):
    none, every = (blends_of(scene.state, scene.space, 8, rate, 0) for rate in (0, 1))
    assert (len(none.made), len(every.made)) == (0, 12)
    assert none.walks == every.walks == blends_of(scene.state, scene.space, 8, 0.5, 0).walks
    assert with_centroids(scene, none).parts()[0]["marks"][1]["x"] == []


def test_a_walk_shows_its_stopper_only_after_its_last_member(scene):
    blends = blends_of(scene.state, scene.space, 40, 1, 0)
    walk = next(walk for walk in blends.walks.values() if walk.rule == "border")
    n = len(walk.members)
    before, after = (marks_of(with_walk(scene, blends, walk.seed, step)) for step in (n - 1, n))

    assert before["Joined"].rows.tolist() == after["Joined"].rows.tolist() == [*walk.members[1:]]
    assert "Stopped here" not in before
    assert after["Stopped here"].rows.tolist() == [walk.stopped_by]
    assert after["Nearer label"].rows.tolist() == [walk.rival]


def test_a_centroids_words_are_those_of_its_members(scene):
    billing = {"invoice", "charge", "refund", "payment", "card", "price", "receipt", "tax"}
    words = centroid_words(scene.space, np.arange(0, 45, 3), 5)
    assert len(words) == 5
    assert set(words) <= billing
