import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from semisup_core import Project, SemisupError
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.finding import ranking
from semisup_core.labeling.queue import AHEAD, Mode, Queue
from semisup_core.project.commands import Commands
from semisup_core.runtime.live import Live

N, RARE = 240, 12


@pytest.fixture
def texts(tickets):
    """The first `RARE` are about one fee."""
    texts, _ = tickets(N)
    return [f"{text} overdraft fee" if at < RARE else text for at, text in enumerate(texts)]


@pytest.fixture
def project(tmp_path, texts):
    project = Project.create(tmp_path / "p")
    project.add(texts)
    project.describe("fee", "overdraft")
    return project


def answer(project, ids):
    state = project._workspace.state()
    answers = [[], ["fee"]] if state.multi_label else ["other", "fee"]
    texts = dict(zip(state.corpus.ids.tolist(), state.corpus.texts, strict=True))
    project.label_many({id_: answers["overdraft" in texts[id_]] for id_ in ids})


def read_until_told(project, **options):
    while not project.recall("fee", **options).reached:
        ids = project.suggest(20, find="fee")
        assert ids
        answer(project, ids)
    return project.recall("fee", **options)


def test_the_ranker_is_a_weighted_ridge():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 8)).astype("f") / 3, np.arange(30) < 4
    weights = np.where(y, ranking.RELEVANT_WEIGHT * 26 / 4, 1)
    ridge = Ridge(ranking.PENALTY, fit_intercept=False)
    ridge.fit(np.c_[X, np.ones(30)], 2 * y - 1, weights / weights.mean())
    duals = ranking._ridge_duals([X], np.ones(1, "f"), y)
    assert X.T @ duals == pytest.approx(ridge.coef_[:-1], abs=0.01)


@pytest.mark.parametrize("several", [False, True])
def test_words_alone_find_them_all_and_reading_stops_early(project, several):
    if several:
        project.allow_several_classes()
    assert sorted(project.suggest(RARE, find="fee")) == list(range(1, RARE + 1))
    recall = read_until_told(project, target=0.8)
    assert recall.n_found == RARE and recall.n_read < 0.8 * N == 0.8 * recall.n_total
    assert not project.recall("fee", 0.95).reached
    assert Project.open(project.path).recall("fee", 0.8) == recall


def test_one_example_is_enough_and_a_name_is_no_keyword(project):
    project.describe("parcel")
    project.describe("zzz")
    assert project.suggest(20, find="parcel") == project.suggest(20, find="zzz")
    project.label(1, "parcel")
    assert sum(id_ <= RARE for id_ in project.suggest(20, find="parcel")) >= 8


@pytest.mark.parametrize("way", ["search", "lasso", "import", "checks", "picking"])
def test_other_labels_are_no_evidence(project, texts, way):
    answer(project, project.suggest(3, find="fee"))
    others = list(range(RARE + 1, N + 1))
    if way == "search":
        answer(project, others)
    elif way == "lasso":
        shown = plan_bulk(project._workspace.state(), tuple(others))
        Commands(project._workspace).label_in_bulk(shown, "other")
        assert project.recall("fee").n_read == 3
    elif way == "import":
        project.suggest(N, find="fee")
        project.add(texts[RARE:], "labeled", ["other"] * len(others))
    elif way == "checks":
        answer(project, [id_ for id_ in project.suggest_checks(N) if id_ > RARE])
    else:
        answer(project, [id_ for id_ in project.suggest(N, find="fee") if id_ > RARE])
    assert not project.recall("fee").reached
    assert read_until_told(project).n_found == RARE


def test_what_was_skipped_stands_in_the_way_and_comes_back(project):
    Commands(project._workspace).skip([1, 2])
    while 1 not in (ids := project.suggest(40, find="fee")):
        answer(project, ids)
    recall = project.recall("fee")
    assert (recall.reached, recall.n_undecided) == (False, 2)
    assert "decide on 2" in str(recall)
    assert "read about 7 more" in str(replace(recall, n_to_read=7))
    assert read_until_told(project).n_found == RARE


@pytest.mark.parametrize("several", [False, True])
def test_maybe_is_no_exclusion(project, several):
    if several:
        project.allow_several_classes()
    project.label_many(dict.fromkeys([1, 2], ["Maybe"] if several else "Maybe"))
    while 1 not in (ids := project.suggest(40, find="fee")):
        assert ids
        answer(project, ids)
    recall = project.recall("fee")
    assert (recall.reached, recall.n_undecided, recall.n_found) == (False, 2, RARE - 2)
    assert read_until_told(project).n_found == RARE


def test_a_new_file_is_not_covered_by_earlier_reading(project):
    read_until_told(project, target=0.8)
    project.add([f"overdraft fee again {n}" for n in range(4)])
    assert not project.recall("fee", 0.8).reached
    assert read_until_told(project, target=0.8).n_found == RARE + 4


def test_bad_requests_name_their_cause(project):
    with pytest.raises(SemisupError, match="no class 'fees'"):
        project.suggest(find="fees")
    with pytest.raises(SemisupError, match="95 is no share"):
        project.recall("fee", 95)


def test_an_idle_tab_keeps_none_of_the_likeliest(project, monkeypatch):
    Commands(project._workspace).find("fee", "overdraft")
    project.suggest(1, find="fee")  # Builds the space.
    queue = Queue(Live(project._workspace))

    def offered(tab):
        return [card.id for card in queue.offer(tab, Mode.FIND).documents]

    while not (first := offered("a")[:AHEAD]) or max(first) > RARE:
        time.sleep(0.05)
    assert set(first).isdisjoint(offered("b"))
    start = time.monotonic()
    for seconds in (60, 120):  # Both tabs still poll, and neither moves on.
        clock = SimpleNamespace(monotonic=lambda now=start + seconds: now)
        monkeypatch.setattr("semisup_core.labeling.queue.time", clock)
        offered("a")
        last = offered("b")
    assert last[:AHEAD] == first
