import numpy as np

from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.models.cross_fitting import splits
from semisup_core.models.fit import teaching_positions


def add(commands, n, prefix="text"):
    """Returns the ids of all documents in the order of their keys."""
    commands.add(table_of("texts", [f"{prefix} {number}" for number in range(n)]), "unlabeled")
    corpus = commands.workspace.state().corpus
    return corpus.ids[np.argsort(corpus.check_keys)].tolist()


def answered(commands):
    state = commands.workspace.state()
    return state.corpus.ids[state.checks.answered].tolist()


def taught(commands):
    state = commands.workspace.state()
    return state.corpus.ids[teaching_positions(state)].tolist()


def test_checks_come_in_key_order_and_again_until_answered(commands):
    order = add(commands, 20)
    assert commands.draw_checks(3) == order[:3]
    commands.label(order[:2], "a")
    assert commands.draw_checks(3) == order[2:5]
    assert answered(commands) == order[:2]


def test_a_typed_label_stands_but_a_bulk_or_accepted_one_is_asked_again(commands, press):
    order = add(commands, 20)
    commands.label([order[0], order[-1]], "a")
    commands.label_in_bulk(plan_bulk(commands.workspace.state(), order[1:2]), "a")
    press(order[2], "a", kind="change", predicted=0)
    assert commands.draw_checks(2) == order[1:3]
    assert answered(commands) == order[:1]


def test_a_check_is_never_answered_in_sight_of_its_prediction(commands):
    add(commands, 5)
    (check,) = commands.draw_checks(1)
    change = {"uid": "1", "kind": "change", "document": check, "label": "a", "predicted": 0}
    assert "is a check" in commands.deliver([change])["1"]


def test_drawing_from_a_fully_labeled_corpus_takes_nothing_from_training(commands):
    commands.label(add(commands, 10), "a")
    assert commands.draw_checks(5) == []
    assert len(taught(commands)) == 10


def test_copies_of_a_check_are_left_out_of_its_fold(commands):
    commands.add(table_of("texts", ["same", "same", "other"], ["a", None, "b"]), "labeled")
    commands.add(table_of("more", ["new"]), "unlabeled")
    commands.label([2], None)
    commands.draw_checks(2)
    commands.label([2], "a")
    state = commands.workspace.state()
    assert sorted(taught(commands)) == [1, 3]
    (rest,) = (rest for rest, holds in splits(state, teaching_positions(state)) if holds[0])
    assert state.corpus.ids[rest].tolist() == [3]


def test_skipped_checks_are_counted_and_not_asked_again(commands):
    order = add(commands, 10)
    commands.skip(commands.draw_checks(2))
    assert commands.workspace.state().checks.n_skipped == 2
    assert commands.draw_checks(1) == order[2:3]


def test_the_sample_covers_a_new_file_once_its_checks_have_caught_up(commands):
    add(commands, 200)
    first = commands.draw_checks(60)
    commands.label(first, "a")
    order = add(commands, 200, "newer")
    assert (answered(commands), commands.workspace.state().checks.n_not_covered) == (first, 200)

    commands.label(commands.draw_checks(150), "a")
    assert commands.workspace.state().checks.n_not_covered == 0
    assert answered(commands) == order[:210]


def test_a_check_from_the_far_end_brings_only_the_labels_just_before_it(commands, press):
    order = add(commands, 12)
    commands.label(order[:3] + order[4:7] + order[8:10], "a")
    uid = press(order[10], "a", check=True)
    assert answered(commands) == order[8:11]
    commands.undo(uid)
    assert (answered(commands), len(taught(commands))) == ([], 8)
