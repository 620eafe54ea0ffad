"""What may count as evidence, through the public surface."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from semisup_core import Project, SemisupError
from semisup_core.assessment.holdout import holdout_of
from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.inputs import table_of
from semisup_core.locations import APP_FOLDER
from semisup_core.models.cross_fitting import cross_fitted, scores_for_figures

HOTEL = pd.read_csv(APP_FOLDER / "sample_data" / "hotel" / "answers.csv")


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "p")


@pytest.fixture
def hotel(project):
    """Returns the true classes by id. The labels and the checks know nothing of "room"."""
    project.allow_several_classes()
    classes = [[] if cell == "(none)" else cell.split("|") for cell in HOTEL["topics"]]
    truth = dict(zip(project.add(HOTEL["text"]), classes, strict=True))
    for name in sorted({name for names in classes for name in names} - {"room"}):
        project.describe(name)
    for ids in (lambda: list(truth)[:120], lambda: project.suggest_checks(110)):
        project.label_many({id_: sorted({*truth[id_]} - {"room"}) for id_ in ids()})
    unread = sorted(truth.keys() - project.labels().keys())
    project.label_many({id_: truth[id_] for id_ in [i for i in unread if "room" in truth[i]][:2]})
    return truth


def test_checks_older_than_a_class_vouch_for_no_whole_answer(project, hotel):
    with pytest.raises(SemisupError, match="checks that are older than the newest class"):
        project.train(precision=0.9)


def test_a_figure_names_the_class_that_it_lacks_until_newer_checks_know_it(project, hotel):
    def micro_f1(ids, names):
        fit = project._workspace.fit("auto")
        scores = cross_fitted(fit, fit.state.corpus.rows[np.array(ids) - 1])
        given = [[*map(fit.state.classes.name, one)] for one in scores.names()]
        sides = ([hotel[id_] for id_ in ids], given)
        return f1_score(*([np.isin(names, x) for x in side] for side in sides), average="micro")

    names, older = project.train().classes_, project.checks()
    estimate = project.estimate()
    assert estimate.rests_on == f"{len(older)} random checks, without 1 newer class"
    assert estimate.accuracy == pytest.approx(micro_f1(older, names[names != "room"]))
    project.label_many({id_: hotel[id_] for id_ in project.suggest_checks(40)})
    state = project._workspace.state()
    whole = [i for i in project.checks() if not state.answer_names(i - 1)[1]]
    assert project.estimate().rests_on == f"{len(whole)} random checks" and len(whole) < 45
    assert project.estimate().accuracy == pytest.approx(micro_f1(whole, names))


def test_a_merge_with_a_late_class_does_not_count_just_the_checks_that_had_it(project, hotel):
    project.label_many({id_: hotel[id_] for id_ in project.suggest_checks(60)})
    n_whole = project.estimate().n
    project.rename_class("food", "room")
    assert project.estimate().n == n_whole
    share = project.shares().set_index("label").loc["room"]
    assert share.low < np.mean([bool({"food", "room"} & {*c}) for c in hotel.values()]) < share.high


def test_a_lasso_over_older_answers_is_not_counted_as_read(project, hotel):
    state = project._workspace.state()
    older = sorted({*list(hotel)[:120]} - {*project.checks()})
    assert project.label_in_bulk(list(hotel), "room")
    now = project._workspace.state().about(state.classes.id_of("room"))
    assert not now.labels.protected[now.corpus.positions_of(np.array(older))].any()


def test_test_texts_that_are_labeled_texts_too_are_no_evidence(project, tickets):
    texts, labels = tickets(200)
    labels = np.random.default_rng(0).permutation(labels).tolist()
    project.add(texts, "labeled", labels)
    project.add(texts, "test", labels)
    with pytest.raises(SemisupError, match="can't be promised on 0 checks"):
        project.train(precision=0.95)
    with pytest.raises(SemisupError, match="all labeled texts too"):
        project.estimate()
    others, answers = tickets(12, seed=1)
    project.add(others, "test", answers)
    assert project.estimate().n == 12
    outside = table_of("test", [*texts, *others], [*labels, *answers])
    assert holdout_of(outside, project._workspace.state()).documents == others


def test_a_few_checks_do_not_displace_a_larger_test_file(project, tickets):
    texts, labels = tickets(300)
    project.add(texts[:12], "labeled", labels[:12])
    truth = dict(zip(project.add(texts[12:]), labels[12:], strict=True))
    project.add(tickets(90, seed=1)[0], "test", labels[:90])
    for n, rests_on in [(30, "90 test documents"), (60, "90 random checks")]:
        project.label_many({id_: truth[id_] for id_ in project.suggest_checks(n)})
        assert project.estimate().rests_on == rests_on
        assert rests_on in project.train(precision=0.8).card.replace("\n" + " " * 10, " ")
    project.add(tickets(300, seed=2)[0])
    assert project.estimate().rests_on == "90 random checks of the earlier files"


@pytest.mark.parametrize("skips", [True, False])
def test_passing_over_the_checks_that_the_model_gets_wrong_buys_no_guarantee(
    project, tickets, skips
):
    texts, labels = tickets(300)
    project.add(texts[:12], "labeled", labels[:12])
    truth = dict(zip(project.add(texts[12:]), labels[12:], strict=True))
    checks = project.suggest_checks(150)
    project.label_many({id_: truth[id_] for at, id_ in enumerate(checks) if at % 3})
    if skips:
        project._commands.skip(checks[::3])
    with pytest.raises(SemisupError, match="50 more have no answer, and count as wrong"):
        project.train(precision=0.9)
    project.label_many({id_: truth[id_] for id_ in checks[::3]})
    project.suggest_checks(20)  # Those that are still to come stand in nobody's way.
    assert "no answer" not in project.train(precision=0.9).card


def test_checks_that_are_copies_of_a_few_texts_are_worth_no_more_than_those(project, tickets):
    texts, labels = tickets(30)
    labels[::5] = labels[1::5]
    ids = project.add(texts * 20)
    project.label_many({id_: labels[ids.index(id_) % 30] for id_ in project.suggest_checks(25)})
    estimate = project.estimate()
    n_texts = len({texts[ids.index(id_) % 30] for id_ in project.labels()})
    low, high = wilson(estimate.accuracy, n_texts)
    assert estimate.n > 1.4 * n_texts and estimate.high - estimate.low > 0.95 * (high - low)


def test_checks_that_teach_each_other_count_as_fewer(project, tickets):
    texts, labels = tickets(200)
    project.add(texts[:20], "labeled", labels[:20])
    truth = dict(zip(project.add(texts[20:]), labels[20:], strict=True))
    project.label_many({id_: truth[id_] for id_ in project.suggest_checks(60)})

    # They are three quarters of the labels, so 1.75 of them count as one.
    estimate = project.estimate()
    assert estimate.n == 60
    assert (estimate.low, estimate.high) == pytest.approx(wilson(estimate.accuracy, 60 / 1.75))


def test_shares_score_a_bulk_row_by_a_fit_that_lacks_its_label(project, tickets):
    texts, labels = tickets(200)
    truth = dict(zip(project.add(texts), labels, strict=True))
    project.label_many({id_: truth[id_] for id_ in project.suggest_checks(40)})
    lassoed = sorted(truth.keys() - project.labels().keys())[:60]
    project.label_in_bulk(lassoed, "billing")

    fit = project._workspace.fit("auto")
    rows = fit.state.corpus.rows[np.array(lassoed) - 1]
    scored = scores_for_figures(fit).probabilities[rows]
    assert scored == pytest.approx(cross_fitted(fit, rows).probabilities, abs=1e-6)
    assert scored != pytest.approx(fit.scores.probabilities[rows], abs=1e-3)
