"""Checks stay a uniform sample of one in five, whatever tabs come and go."""

import numpy as np
import pytest

from semisup_core.inputs import table_of
from semisup_core.labeling import queue as module
from semisup_core.labeling.queue import Mode, Queue
from semisup_core.runtime.live import Live


class Tab:
    """Takes cards as the desk does: every fifth is a check, from an offer that may be stale."""

    def __init__(self, name, queue, commands, press):
        self.name, self.queue, self.commands, self.press = name, queue, commands, press
        self.n_answered, self.documents, self.checks = 0, [], []

    def refill(self):
        offer = self.queue.offer(self.name, Mode.MIXED)
        self.documents, self.checks = offer.documents, offer.checks

    def answer(self):
        is_due = self.n_answered % 5 == 4
        cards = (self.checks or self.documents) if is_due else (self.documents or self.checks)
        if not cards:
            return None
        card = cards.pop(0)
        if is_check := card.purpose == "check":
            self.commands.show_check(card.id)
        self.n_answered += 1
        return self.press(card.id, "a", check=is_check)


@pytest.fixture
def start(commands, press, monkeypatch):
    """Adds `n` texts, labels the first `n_labeled`, and returns what opens a tab."""
    monkeypatch.setattr("semisup_core.runtime.worker.Worker.run", lambda *_: None)

    def start(n, n_labeled):
        ids, _ = commands.add(table_of("texts", [f"text {at}" for at in range(n)]), "unlabeled")
        commands.label(ids[:n_labeled], "a")
        queue = Queue(Live(commands.workspace))
        return lambda name: Tab(name, queue, commands, press)

    return start


def test_a_tab_opened_just_after_another_closed_takes_few_labels_from_training(start, workspace):
    open_tab = start(500, 400)
    for name, n in [("closed", 10), ("new", 5)]:
        tab = open_tab(name)
        for _ in range(n):
            tab.refill()
            tab.answer()
    # Three checks, each with the four or so labeled texts before it.
    assert 3 <= workspace.state().labels.held_out.sum() <= 45


@pytest.mark.parametrize("seed", range(16))
def test_no_order_of_tabs_holds_out_over_a_fifth(start, commands, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(module, "LEASE_SECONDS", rng.choice([0, 90]))
    n = int(rng.choice([3, 12, 48, 110]))
    open_tab = start(n, int(n * rng.choice([0, 0.5, 0.8])))
    tabs, steps = [open_tab(name) for name in "abc"], []
    for turn in range(3 * n):
        at, chance = rng.integers(3), rng.random()
        if chance < 0.1:
            tabs[at] = open_tab(f"tab {turn}")
        elif chance < 0.15 and steps:
            commands.undo(steps.pop())
        if chance < 0.6:
            tabs[at].refill()
        steps += filter(None, [tabs[at].answer()])
        state = commands.workspace.state()
        assert not state.labels.asked[state.corpus.check_order[n // 5 :]].any()
    while tabs[0].refill() or tabs[0].answer():
        pass
    assert commands.workspace.state().labels.present.all()


def test_texts_labeled_earlier_are_among_the_checks_in_their_due_share(commands, press):
    """Checks are answered in any order. Leaving out the earlier labels would give 0, not 0.75."""
    ids, _ = commands.add(table_of("texts", [f"text {at}" for at in range(2000)]), "unlabeled")
    commands.label(ids[:1500], "early")
    for document_id in np.random.default_rng(0).permutation(ids[1500:])[:120].tolist():
        press(document_id, "late", check=True)
    answered = commands.workspace.state().checks.answered
    assert np.mean(answered < 1500) == pytest.approx(0.75, abs=0.06)
