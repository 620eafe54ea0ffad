import time
from threading import Event, Thread

import pytest

from semisup_core.errors import SemisupError
from semisup_core.project import demo as module
from semisup_core.project.commands import Commands
from semisup_core.project.demo import Demo
from semisup_core.runtime.turns import Turns

MINUTE = 60


@pytest.fixture
def demo():
    return Demo()


def test_each_visitor_has_their_own_copy_and_reaches_no_other(demo):
    first, second = demo.visit("first"), demo.visit("../../second")
    workspaces = [one.open(one.create_sample("veterinary")).workspace for one in (first, second)]
    Commands(workspaces[0]).label([100], "cat")
    assert [len(one.state().labeled) for one in workspaces] == [86, 85]
    assert second.folder.parent == demo.folder
    assert demo.visit("third").names() == []
    with pytest.raises(SemisupError, match="no project called"):
        second.open(f"../{first.folder.name}/veterinary")
    # Its space came with it, so no worker is needed.
    assert workspaces[1].results.cached(workspaces[1].space_job(), workspaces[1].state().corpus)


def test_a_full_demo_refuses_until_an_idle_visitor_has_gone(demo, monkeypatch):
    monkeypatch.setattr(module, "MAX_VISITORS", 2)
    demo.visit("only looking")
    for secret in ("first", "second"):
        demo.visit(secret).create("tickets")
    with pytest.raises(SemisupError, match="the demo is full"):
        demo.visit("third").create("tickets")
    demo.visit("first").create("another")

    demo.sweep(time.time() + 31 * MINUTE)
    assert [*demo.folder.iterdir()] == []
    assert demo.visit("third").create("tickets") == "tickets"


def test_a_visitor_who_has_gone_leaves_the_memory_and_finds_their_work_again(demo):
    visit = demo.visit("first")
    visit.create("tickets")
    demo.sweep(time.time() + MINUTE)
    assert demo.visit("first") is visit
    demo.sweep(time.time() + 29 * MINUTE)
    assert demo.visit("first") is not visit
    assert demo.visit("first").names() == ["tickets"]


@pytest.mark.parametrize(
    ("limit", "value", "said"),
    [("MAX_PROJECTS", 1, "1 projects"), ("MAX_STORED_MEGABYTES", 0, "MB")],
)
def test_a_visitor_has_only_so_much_room(demo, monkeypatch, limit, value, said):
    monkeypatch.setattr(module, limit, value)
    demo.visit("first").create("one")
    with pytest.raises(SemisupError, match=f"{said} for each visitor"):
        demo.visit("first").create("two")
    assert demo.visit("first").names() == ["one"]


def test_jobs_past_the_limit_wait_and_those_past_the_queue_are_refused():
    turns, ran = Turns(), Event()
    turns.most_running = turns.most_waiting = 1

    def second():
        with turns.taken():
            ran.set()

    with turns.taken():
        Thread(target=second).start()
        while not turns._n_waiting:
            assert not ran.wait(0.01)
        with pytest.raises(SemisupError, match="try again"), turns.taken():
            pass
        assert not ran.is_set()
    assert ran.wait(60)
