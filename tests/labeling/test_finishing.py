"""The guarantee on the whole table, judged by the true labels."""

import json
from math import comb

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project, SemisupError
from semisup_core.assessment.statistics import audit
from semisup_core.cli import semisup
from semisup_core.labeling.target import Target, audit_of
from semisup_core.models.cross_fitting import cross_fitted
from semisup_core.project.commands import Commands

N = 300


@pytest.fixture
def pile(tickets):
    """One text in six is half of another class, and one in thirty has a label that misleads."""
    texts, labels = tickets(N)
    texts = [f"{t} {texts[at + 1]}" if at % 6 == 0 else t for at, t in enumerate(texts)]
    return texts, [labels[at - 1] if at % 30 == 7 else one for at, one in enumerate(labels)]


@pytest.fixture
def project(tmp_path, pile):
    project = Project.create(tmp_path / "tickets")
    project.add(pile[0])
    return project


def finish(project, truth, target=0.9, n=25, **level):
    served = []
    while batch := project.suggest(n, finish=target, **level):
        assert not project.progress(target, **level).reached
        project.label_many({id_: truth[id_ - 1] for id_ in batch})
        served += batch
    assert project.progress(target, **level).reached
    return served


def test_the_bound_is_that_of_counting_samples():
    def chance(n_wrong):  # Of two errors or fewer, in 30 of 200 rows.
        return sum(comb(n_wrong, k) * comb(200 - n_wrong, 30 - k) for k in range(3)) / comb(200, 30)

    bound = audit.most_errors(2, 30, 200)
    assert chance(bound) > audit.PLANNED_RISK >= chance(bound + 1)
    assert audit.most_errors(4, 200, 200) == audit.most_errors_ever(4, 200, 200) == 4


@pytest.mark.parametrize(("n_rows", "n_allowed"), [(300, 15), (4000, 200), (4000, 40)])
def test_one_error_too_many_seldom_passes_however_often_one_looks(n_rows, n_allowed):
    """The last errors to be left are fixed. Those that the checks meet are mended."""
    size, n_passing = audit.planned_sample(n_rows, n_allowed)
    assert audit.most_errors(n_passing, size, n_rows) - n_passing <= n_allowed
    assert audit.most_errors(n_passing + 1, size, n_rows) - n_passing - 1 > n_allowed
    rng = np.random.default_rng(0)
    is_checked = rng.permuted(np.tile(np.arange(n_rows) < size, (2000, 1)), axis=1)
    n_met = is_checked.cumsum(axis=1)
    n_left = np.arange(1, n_rows + 1) - n_met
    fails = ((n_met <= n_passing) & (n_left > n_allowed)).any(axis=1)
    assert 0.05 < fails.mean() <= 1 - audit.CONFIDENCE


def test_a_table_is_finished_without_reading_it_all(project, pile):
    served = finish(project, pile[1])
    table, progress = project.table(), project.progress(0.9)
    assert len(served) == len(set(served)) == progress.n_read < N / 2
    assert (table["final_label"] == pile[1]).mean() >= progress.low >= 0.9
    assert progress.low <= progress.accuracy and progress.n_to_read == 0
    assert table["final_label"].equals(table["label"].fillna(table["predicted_label"]))
    assert sorted(table.index[table["was_read"] == "yes"]) == sorted(served)
    assert not project.progress(0.999).reached

    project.export(project.path / "r.html")
    report = (project.path / "r.html").read_text("utf-8")
    assert f"{len(served)} were read and labeled one by one" in report
    assert report.index("of the table is right") < report.index("Class shares")


@pytest.mark.parametrize("change", ["file", "class", "typed class", "bulk", "deletion", "undo"])
def test_a_change_that_the_checks_have_not_seen_reopens_it(project, pile, tickets, change):
    served = finish(project, pile[1], n=40)
    unread = sorted({*range(1, N + 1)} - {*served})
    if change == "file":
        project.add(tickets(100, seed=1)[0])
    elif change == "class":
        project.describe("refunds", "refund")
    elif change == "typed class":
        project.label(unread[0], "refunds")
    elif change == "bulk":
        project.label_in_bulk(unread[:90], "login")
    elif change == "deletion":
        project.delete_class("login")
    else:
        project.label_many(dict.fromkeys(served[:50]))
    assert not project.progress(0.9).reached and project.suggest(5, finish=0.9)
    if change == "bulk":
        finish(project, pile[1], n=40)
        assert (project.table()["final_label"] == pile[1]).mean() >= 0.9


def test_a_rename_leaves_it_finished(project, pile):
    finish(project, pile[1], n=40)
    project.rename_class("login", "accounts")
    assert project.progress(0.9).reached


def test_labels_that_the_text_does_not_tell_must_nearly_all_be_read(project):
    truth = np.random.default_rng(0).choice(["a", "b", "c"], N).tolist()
    for _ in range(4):
        project.label_many({id_: truth[id_ - 1] for id_ in project.suggest(20, finish=0.95)})
    assert "nearly all" in str(project.progress(0.95))
    assert len(finish(project, truth, 0.95, n=60)) + 80 >= 0.9 * N


def test_every_copy_counts(project, pile):
    """Half of the rows are one text, whose label misleads."""
    project.add([pile[0][7]] * N)
    truth = pile[1] + [pile[1][7]] * N
    finish(project, truth, n=40)
    assert project.table()["was_read"].iloc[-1] == "yes"
    assert (project.table()["final_label"] == truth).mean() >= 0.9


def test_with_several_classes_the_whole_answer_must_be_right(project, pile):
    project.allow_several_classes()
    truth = [sorted({one, pile[1][at + (at % 6 == 0)]}) for at, one in enumerate(pile[1])]
    finish(project, truth, n=40)
    assert (
        np.mean([a == b for a, b in zip(project.table()["final_label"], truth, strict=True)]) >= 0.9
    )


def test_a_level_of_the_tree_forgives_mistakes_among_siblings(project, pile):
    rng = np.random.default_rng(0)
    truth = [f"{label} {rng.integers(2)}" for label in pile[1]]
    for name in sorted({*truth}):
        project.describe(name, parent=name.split()[0].title() + " family")
    # Half of the unread leaves are wrong, so those would need four rows in five read.
    assert len(finish(project, truth, level=1)) < 0.75 * N
    parents = project.table()["final_label"].str.split().str[0]
    assert (parents == pile[1]).mean() >= 0.9 and not project.progress(0.9).reached


def test_rows_that_were_offered_and_never_read_take_no_check_out_of_the_sample(project, pile):
    def n_audited():
        workspace = project._workspace
        state = workspace.state()
        return audit_of(workspace, state, workspace.space(state.corpus))._is_judged.sum()

    project.label_many({id_: pile[1][id_ - 1] for id_ in project.suggest_checks(100)})
    offered = project.suggest(200, finish=0.995)
    offered = [id_ for id_ in offered if id_ in project._workspace.state().open_rows + 1]
    assert n_audited() == 100
    uid = Commands(project._workspace).label_each({id_: pile[1][id_ - 1] for id_ in offered})
    assert n_audited() < 100
    Commands(project._workspace).undo(uid)
    assert n_audited() == 100


@pytest.mark.parametrize("method", ["auto", "baseline"])
def test_a_check_teaches_the_model_and_never_the_fit_that_scores_it(project, pile, method):
    checks = project.suggest_checks(40)
    project.label_many({id_: pile[1][id_ - 1] for id_ in checks})
    row, seen = np.array([checks[0] - 1]), []
    for label in ("billing", "login"):
        project.label(checks[0], label)
        fit = project._workspace.fit(method)
        seen.append((fit.scores.probabilities[row], cross_fitted(fit, row).probabilities))
    assert seen[0][0][0, 0] > seen[1][0][0, 0]
    np.testing.assert_allclose(seen[0][1], seen[1][1], atol=1e-6)


def test_checks_that_are_learned_by_heart_measure_no_better_than_chance(project):
    labels = np.random.default_rng(0).choice(["a", "b"], 150)
    project.label_many(dict(zip(project.suggest_checks(150), labels, strict=True)))
    assert project.estimate().low < 0.5
    with pytest.raises(SemisupError, match="can't be promised"):
        project.train(precision=0.7)
    with pytest.raises(SemisupError, match="can't be promised"):
        project.train(precision=0.7, shareable=True)


@pytest.mark.parametrize("target", [0, 95, True, "0.9", float("nan")])
def test_a_target_must_be_a_share(target):
    with pytest.raises(SemisupError, match="is no share"):
        Target(target)


def test_the_command_shows_what_a_job_would_take(tmp_path, pile):
    pd.DataFrame({"text": pile[0], "label": pile[1]}).to_csv(tmp_path / "all.csv", index=False)
    printed = CliRunner().invoke(
        semisup, f"simulate {tmp_path}/all.csv --finish 0.9 --json".split()
    )
    found = json.loads(printed.stdout)
    assert found["reached"] and found["n_read"] < 2 * N / 3 and found["true_accuracy"] >= 0.9


def test_a_correction_in_either_column_comes_back_as_a_label(project, pile, tmp_path):
    project.label_many({id_: pile[1][id_ - 1] for id_ in range(1, 7)})
    project.export(path := tmp_path / "out.csv")
    table, before = pd.read_csv(path), project.labels()
    table.loc[[0, 20], "final_label"] = table.loc[[1, 21], "label"] = "other"
    table.to_csv(path, index=False)
    project.add(path, "labeled")
    assert project.labels() == before | dict.fromkeys([1, 2, 21, 22], "other")
