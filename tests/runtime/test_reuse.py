"""A rough space while the real one builds, and a further file folded into the one there is."""

import gc
import time
import weakref

import numpy as np
import pytest

from semisup_core.assessment.trials import best_estimate
from semisup_core.inputs import table_of
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.runtime import background, live, space_job
from semisup_core.runtime.workspace import Workspace
from semisup_core.space import space as space_module
from semisup_core.space.views import Texts


@pytest.fixture
def built(commands, tickets, monkeypatch):
    for module in (space_module, space_job):
        monkeypatch.setattr(module, "WORTH_REUSING", 100)
    texts, labels = tickets(200)
    commands.add(table_of("first", texts, labels[:9] + [None] * 191), "labeled")
    commands.add(table_of("notes", ["a courier may lose a parcel"]), "background")
    return commands.workspace.fit("auto")


def test_more_of_the_same_is_folded_in_as_a_saved_model_would_read_it(built, commands, tickets):
    commands.add(table_of("second", texts := tickets(40, seed=1)[0]), "unlabeled")
    for workspace in (commands.workspace, Workspace(commands.workspace.folder)):
        space = (fit := workspace.fit("auto")).training.space
        assert (space.n_fitted, space.n_examples, space.texts.documents[200:240]) == (
            200,
            240,
            texts,
        )
        afresh = fit.predictor.predict_proba(Texts(space.texts.documents))
        np.testing.assert_allclose(fit.predictor.predict_proba(space.texts), afresh, atol=1e-5)


@pytest.mark.parametrize(("n", "word"), [(40, "earthquake"), (60, "")])
def test_a_new_topic_or_a_large_file_gets_a_new_space(built, commands, tickets, n, word):
    commands.add(table_of("b", [f"{text} {word}" for text in tickets(n, 1)[0]]), "unlabeled")
    assert commands.workspace.fit("auto").training.space.n_fitted == 200 + n


def test_a_rough_space_already_tells_the_topics(training_of, tickets):
    training = training_of(tickets(90)[0], [0, 1, 2] * 4, rough=True)
    answers = fit_auto(training).predict_proba(training.space.texts).argmax(axis=1)
    assert np.mean(answers == np.arange(90) % 3) > 0.95


def test_the_rough_space_serves_only_while_the_real_one_is_on_its_way(
    commands, tickets, monkeypatch
):
    monkeypatch.setattr(live, "WORTH_A_STOPGAP", 50)
    monkeypatch.setattr(background, "WATCHED_SECONDS", 0.2)
    texts, labels = tickets(60)
    commands.add(table_of("first", texts, labels[:30] + [None] * 30), "labeled")
    workspace, project = commands.workspace, live.Live(commands.workspace)
    path = workspace.results.path(workspace.space_job(), workspace.state().corpus)

    def wait_until(is_ready):
        while not is_ready(status := project.space()):
            assert status.error is None
            time.sleep(0.05)
        return status

    with workspace.results.cache.building(path):  # As if another program were at it.
        rough = wait_until(lambda status: status.value)
        while not project.derive("left", lambda *at: best_estimate(workspace.fit("em", *at))).value:
            time.sleep(0.05)
        time.sleep(0.3)  # The screen that asked is left.
    assert rough.behind and rough.value.features.neighbours is None
    assert wait_until(lambda status: not status.behind).value.features.neighbours
    assert len([*path.parent.glob("*.zip")]) == 1
    held, rough = weakref.ref(rough.value), None
    gc.collect()
    assert held() is None
