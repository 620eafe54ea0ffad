from dataclasses import replace

import numpy as np
import pytest

from semisup_core import Project
from semisup_core.assessment.comparing.comparison import Comparison
from semisup_core.assessment.comparing.questions import ComparisonQuestion, answer
from semisup_core.assessment.holdout import holdout_of, holdout_on
from semisup_core.assessment.shares.overall import class_shares
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.assessment.trials import best_estimate
from semisup_core.errors import SemisupError
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.methods.table import METHODS, Method
from semisup_core.project.commands import Commands
from semisup_core.project.samples import answer_key
from semisup_core.project.simulating import play
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.events import Source

FAST = "naive-bayes"


def add(workspace, role, texts, labels=None):
    return Commands(workspace).add(table_of(role, texts, labels), role)[0]


def check(workspace, n, truth):
    ids = Commands(workspace).draw_checks(n)
    for document_id in ids:
        Commands(workspace).label([document_id], truth[document_id])


def compare(workspace, basis):
    state = workspace.state()
    return Comparison(state, workspace.space(state.corpus), holdout_on(basis, state))


@pytest.fixture
def truth(workspace, tickets):
    """Fills the workspace with 45 labels, sorted by class, and 150 unlabeled texts."""
    add(
        workspace,
        "labeled",
        *zip(*sorted(zip(*tickets(45), strict=True), key=lambda x: x[1]), strict=True),
    )
    texts, labels = tickets(150, seed=1)
    return dict(zip(add(workspace, "unlabeled", texts), labels, strict=True))


def test_the_figure_moves_from_folds_to_test_to_checks(workspace, truth, tickets):
    assert best_estimate(workspace.fit(FAST)).rests_on == "45 imported labels, cross-validated"
    with pytest.raises(SemisupError, match="random checks"):
        Project(workspace).estimate(FAST)
    texts, labels = tickets(20, seed=2)
    add(workspace, "test", texts, ["never taught"] * 5 + labels[5:])
    assert Project(workspace).estimate(FAST).accuracy == 15 / 20
    check(workspace, 19, truth)
    assert Project(workspace).estimate(FAST).n == 20
    assert best_estimate(workspace.fit(FAST)).basis == Basis.TEST
    check(workspace, 1, truth)
    assert best_estimate(workspace.fit(FAST)).rests_on == "20 random checks"


def test_folds_never_learn_their_own_labels(workspace, tickets):
    add(workspace, "labeled", tickets(120)[0], np.random.default_rng(0).choice(["a", "b"], 120))
    assert best_estimate(workspace.fit("baseline")).accuracy < 0.65


def test_a_curve_is_refitted_whenever_any_input_has_changed(workspace, truth, monkeypatch):
    check(workspace, 10, truth)
    assert list(compare(workspace, Basis.CHECKS).curve(FAST)) == [10, 20, 40, 55]
    sizes = []
    fit = Method.fit
    monkeypatch.setattr(
        Method, "fit", lambda self, given: sizes.append(len(given.labeled)) or fit(self, given)
    )
    curve = compare(workspace, Basis.CHECKS).curve(FAST)
    assert sizes[0] == 55 and len(sizes) == 3 and sum(sizes[1:]) == 2 * 45 + 10  # Two folds.
    assert curve[10].accuracy > 0.8  # The file's first ten labels are all of one class.

    Commands(workspace).add(table_of("more", ["one more text"]), "unlabeled")
    compare(workspace, Basis.CHECKS).curve(FAST)
    assert sizes[3:7] == [10, 20, 40, 55]


def test_after_play_the_curves_are_those_of_a_fresh_start(veterinary):
    key = play.sample_annotator(veterinary).key
    corpus = veterinary.state().corpus
    truth = {int(corpus.ids[at]): key[corpus.text_keys[at]] for at in corpus.check_order}
    before = compare(veterinary, Basis.TEST).curve("em")
    check(veterinary, 200, truth)
    after = compare(veterinary, Basis.TEST).curve("em")
    assert after == compare(Workspace(veterinary.folder), Basis.TEST).curve("em") != before


def test_a_project_started_with_lassos_has_a_curve_and_an_answer(workspace, tickets):
    texts, labels = tickets(150)
    ids = np.array(add(workspace, "unlabeled", texts))
    for name, n in [("billing", 50), ("delivery", 10), ("login", 10)]:
        lassoed = ids[np.array(labels) == name][:n].tolist()
        Commands(workspace).label_in_bulk(plan_bulk(workspace.state(), lassoed), name)
    add(workspace, "test", *tickets(30, seed=1))
    comparison = compare(workspace, Basis.TEST)
    assert list(comparison.curve(FAST)) == [10, 20, 40, 70]
    finding = answer(ComparisonQuestion.PAYING, comparison, FAST, comparison.space)
    assert finding.reason.startswith("Going from 20 labels to 70")


def test_the_shares_say_why_they_use_fewer_checks_than_the_accuracy(workspace, truth):
    order = workspace.state().corpus.check_order
    for document_id in workspace.state().corpus.ids[order[:5]].tolist():
        Commands(workspace).label([document_id], truth[document_id])
    check(workspace, 30, truth)
    assert "30 of the 35 random checks" in class_shares(workspace.fit(FAST)).caption


def test_skipped_and_uncovered_checks_are_said(workspace, truth, tickets):
    Commands(workspace).skip(Commands(workspace).draw_checks(2))
    check(workspace, 40, truth)
    add(workspace, "unlabeled", tickets(300, seed=3)[0])
    notes = " ".join(compare(workspace, Basis.CHECKS).score(FAST).caveats)
    assert "2 checks skipped" in notes
    assert "300 rows from newer files" in notes
    shares = class_shares(workspace.fit(FAST))
    assert (shares.n_rows, shares.n_left_out) == (195, 300)


def test_unlabeled_text_and_background_get_their_due(workspace):
    def texts(pattern, n):
        return [f"{pattern.format(kind)} n{number}" for kind in "xy" for number in range(n)]

    # Test texts share no word with the labeled ones, and only the unlabeled link the two.
    add(workspace, "labeled", texts("{0}seen {0}known", 3), list("xxxyyy"))
    add(workspace, "unlabeled", texts("{0}seen {0}new", 20))
    add(workspace, "test", texts("{0}new", 150), ["x"] * 150 + ["y"] * 150)

    def ask(question, method):
        comparison = compare(workspace, Basis.TEST)
        bare = workspace.space(comparison.state.corpus, with_background=False)
        return answer(question, comparison, method, bare)

    assert ask(ComparisonQuestion.UNLABELED, "em").difference.gain == 0.5
    assert ask(ComparisonQuestion.UNLABELED, "lsi").answer == "No"
    assert ask(ComparisonQuestion.NOISE, "em").reason.startswith("EM beats Baseline by 50.0 points")
    assert ask(ComparisonQuestion.PAYING, "em").answer == "Can't tell yet"
    assert ask(ComparisonQuestion.BACKGROUND, "em").answer == "There is none"
    add(workspace, "background", ["weather tides moon", "tides moon harbour"])
    assert ask(ComparisonQuestion.BACKGROUND, "em").answer == "No"


def test_an_outside_test_file_matches_classes_by_name(workspace, truth):
    answers = holdout_of(
        table_of("t", list("abcd"), ["LOGIN", "new", "New", "other"]), workspace.state()
    )
    assert [answers.names[each] for each in answers.truth] == ["login", "new", "new", "other"]


def test_shares_count_rows_and_a_common_text_does_not_sway_the_rest(workspace, truth):
    truth |= dict.fromkeys(add(workspace, "unlabeled", ["no comment"] * 205), "blank")
    before = class_shares(workspace.fit(FAST))
    assert (before.n_rows, before.corrected) == (400, False)
    check(workspace, 60, truth)
    shares = class_shares(workspace.fit(FAST))
    assert {entry.name: entry.share for entry in shares.classes} == pytest.approx(
        {"blank": 205 / 400, "billing": 65 / 400, "delivery": 65 / 400, "login": 65 / 400}, abs=0.01
    )
    check(workspace, 400, truth)
    assert {(each.low, each.high) for each in class_shares(workspace.fit(FAST)).classes} == {
        (205 / 400, 205 / 400),
        (65 / 400, 65 / 400),
    }


def test_play_labels_by_the_key_and_undo_keeps_the_users_checks(veterinary, monkeypatch):
    monkeypatch.setitem(METHODS, "auto", replace(METHODS[FAST], name="auto"))
    corpus = veterinary.state().corpus
    key = {
        int(corpus.ids[at]): answer_key("veterinary")[corpus.text_keys[at]]
        for at in corpus.check_order
    }
    n_imported = len(veterinary.state().labeled)
    annotator = play.sample_annotator(veterinary)
    for _ in range(2):
        turn = play.plan_turn(annotator, veterinary.state(), veterinary.space(corpus))
        assert len(turn.answers) == 5 * len(turn.checks) > 0
        annotator.play(turn)
        annotator.play(turn)  # A second tab's tick is dropped.
    state = veterinary.state()
    simulated = np.flatnonzero(state.labels.sources == Source.SIMULATED)
    assert len(simulated) == play.n_simulated(state) == 20
    assert all(state.label_name(at) == key[corpus.ids[at]] for at in simulated)

    check(veterinary, 3, key)
    Commands(veterinary).undo_simulated()
    state = veterinary.state()
    assert (len(state.labeled), len(state.checks.answered)) == (n_imported + 3, 3)
    assert play.sample_annotator(veterinary)
    add(veterinary, "unlabeled", ["a text of my own"])
    assert not play.sample_annotator(veterinary)
