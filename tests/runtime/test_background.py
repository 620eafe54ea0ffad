import time
from threading import Event

from semisup_core.errors import SemisupError
from semisup_core.runtime import background
from semisup_core.runtime.background import Lane


def settled(ask):
    while (status := ask()).behind:
        time.sleep(0.01)
    return status


def test_only_the_newest_request_counts_and_the_old_result_shows_meanwhile():
    lane, ran, started, release = Lane(), [], Event(), Event()

    def ask(version):
        def compute():
            ran.append(version)
            if version == 2:
                started.set()
                release.wait()
            return version

        return lane.latest("fit", version, compute)

    assert settled(lambda: ask(1)).value == 1
    ask(2)
    started.wait()
    meanwhile = [ask(version) for version in (3, 4, 5)]
    release.set()
    assert {(status.value, status.behind) for status in meanwhile} == {(1, True)}
    assert settled(lambda: ask(5)).value == 5
    assert ran == [1, 2, 5]


def test_a_failure_is_reported_and_the_lane_goes_on():
    lane = Lane()
    assert isinstance(settled(lambda: lane.latest("a", 1, lambda: 1 / 0)).error, SemisupError)
    assert settled(lambda: lane.latest("a", 2, lambda: "mended")).value == "mended"


def test_work_that_nobody_watches_waits(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(background.time, "monotonic", lambda: clock[0])
    lane, ran, release = Lane(), [], Event()
    lane.latest("slow", 1, release.wait)
    lane.latest("left", 1, lambda: ran.append("left"))
    clock[0] += 2 * background.WATCHED_SECONDS
    lane.latest("watched", 1, lambda: ran.append("watched"))
    release.set()
    settled(lambda: lane.latest("watched", 1, None))
    assert ran == ["watched"]
    settled(lambda: lane.latest("left", 1, None))
    assert ran == ["watched", "left"]
