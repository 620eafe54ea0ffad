import time

import numpy as np
import pytest

from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.queue import DEPTH, Mode, Queue
from semisup_core.project.commands import Commands
from semisup_core.runtime.live import Live


def queue_of(workspace, texts, labels=None):
    Commands(workspace).add(table_of("tickets", texts, labels or [None] * len(texts)), "labeled")
    workspace.space(workspace.state().corpus)
    return Queue(Live(workspace))


def ids(offer):
    return [card.id for card in offer.documents + offer.checks]


def test_documents_are_offered_before_the_space_is_built(workspace, tickets, monkeypatch):
    monkeypatch.setattr("semisup_core.runtime.worker.Worker.run", lambda *_: None)
    Commands(workspace).add(table_of("tickets", tickets(400)[0]), "unlabeled")
    offer = Queue(Live(workspace)).offer("tab", Mode.MIXED)
    assert (len(offer.documents), len(offer.checks)) == (DEPTH, DEPTH // 4)
    assert len(set(ids(offer))) == len(ids(offer))


def test_the_queue_follows_the_model_but_checks_get_no_suggestion(workspace, tickets):
    texts, labels = tickets(300)
    queue = queue_of(workspace, texts, labels[:15] + [None] * 285)
    while not (offer := queue.offer("tab", Mode.MIXED)).documents[0].likeliest:
        time.sleep(0.05)
    truth = dict(zip(texts, labels, strict=True))
    name = workspace.state().classes.name
    assert np.mean([name(card.likeliest[0]) == truth[card.text] for card in offer.documents]) > 0.9
    assert offer.checks and not any(card.likeliest for card in offer.checks)


def test_a_model_from_another_screen_suggests_for_the_very_first_document(workspace, tickets):
    texts, labels = tickets(300)
    queue_of(workspace, texts, labels[:15] + [None] * 285)
    live = Live(workspace)
    while (status := live.fit("auto")).value is None:
        assert status.error is None
        time.sleep(0.05)
    assert all(card.likeliest for card in Queue(live).offer("tab", Mode.TEACH).documents)


@pytest.mark.parametrize("mode", [Mode.MIXED, Mode.CHECKS, Mode.TEACH])
def test_tabs_are_offered_different_documents(workspace, tickets, mode):
    queue = queue_of(workspace, tickets(500)[0])
    first, second = (ids(queue.offer(tab, mode)) for tab in "ab")
    assert first and second and set(first).isdisjoint(second)


def test_a_closed_tab_does_not_keep_the_last_documents(workspace):
    queue = queue_of(workspace, ["one", "two", "three"])
    shown = queue.offer("closed", Mode.TEACH).documents[0]
    queue.offer("closed", Mode.TEACH, [shown.text_key])
    for _ in range(3):
        (last, *_) = ids(queue.offer("new", Mode.TEACH))
        Commands(workspace).label([last], "a")
    assert (last, len(workspace.state().labeled)) == (shown.id, 3)


def test_documents_sent_to_the_queue_come_first_even_with_a_bulk_label(workspace, tickets):
    queue = queue_of(workspace, tickets(200)[0])
    Commands(workspace).label_in_bulk(plan_bulk(workspace.state(), [7, 8]), "billing")
    Commands(workspace).send_to_queue([8, 150])
    offered = ids(queue.offer("tab", Mode.TEACH))
    assert offered[:2] == [8, 150] and 7 not in offered


def test_teaching_ends_with_the_checks_that_were_drawn_and_not_answered(workspace):
    queue = queue_of(workspace, ["one", "two"])
    (check,) = Commands(workspace).draw_checks(1)
    assert ids(queue.offer("tab", Mode.TEACH)) == [3 - check]
    Commands(workspace).label([3 - check], "a")
    assert [card.id for card in queue.offer("tab", Mode.TEACH).checks] == [check]
