import numpy as np

from semisup_core.inputs import table_of
from semisup_core.models.fit import teaching_positions
from semisup_core.project.commands import Commands
from semisup_core.store.log import Kind, Source


def add(workspace, n, prefix="text"):
    Commands(workspace).add(
        table_of("texts", [f"{prefix} {number}" for number in range(n)]), "unlabeled"
    )
    corpus = workspace.state().corpus
    return corpus.ids[np.argsort(corpus.check_keys)].tolist()


def draw(workspace, n):
    return Commands(workspace).draw_checks(n).tolist()


def label(workspace, ids, source=Source.TYPED):
    Commands(workspace).label(ids, "a", source)


def answered(workspace):
    state = workspace.state()
    return state.corpus.ids[state.checks.answered].tolist()


def test_checks_come_in_key_order_and_again_until_answered(workspace):
    order = add(workspace, 20)
    assert draw(workspace, 3) == order[:3]
    label(workspace, order[:2])
    assert draw(workspace, 3) == order[2:5]
    assert answered(workspace) == order[:2]


def test_a_typed_label_stands_but_a_bulk_or_accepted_one_is_asked_again(workspace):
    order = add(workspace, 20)
    for document, source in zip(order, (Source.TYPED, Source.BULK, Source.ACCEPTED), strict=False):
        label(workspace, [document], source)
    label(workspace, order[-1:])
    assert draw(workspace, 2) == order[1:3]
    assert answered(workspace) == order[:1]
    state = workspace.state()
    assert state.corpus.ids[teaching_positions(state)].tolist() == order[-1:]


def test_drawing_from_a_fully_labeled_corpus_takes_nothing_from_training(workspace):
    label(workspace, add(workspace, 10))
    assert draw(workspace, 5) == []
    assert len(teaching_positions(workspace.state())) == 10


def test_copies_of_a_check_stay_out_of_training(workspace):
    Commands(workspace).add(
        table_of("texts", ["same", "same", "other"], ["a", None, "b"]), "labeled"
    )
    Commands(workspace).add(table_of("more", ["new"]), "unlabeled")
    Commands(workspace).draw_checks_through(1)
    assert teaching_positions(workspace.state()).tolist() == [2]


def test_skipped_checks_are_counted_and_not_asked_again(workspace):
    order = add(workspace, 10)
    Commands(workspace).mark(Commands(workspace).draw_checks(2).tolist(), Kind.SKIP)
    assert workspace.state().checks.n_skipped == 2
    assert draw(workspace, 1) == order[2:3]


def test_the_sample_covers_a_new_file_once_its_checks_have_caught_up(workspace):
    add(workspace, 200)
    first = draw(workspace, 60)
    label(workspace, first)
    order = add(workspace, 200, "newer")
    assert (answered(workspace), workspace.state().checks.n_not_covered) == (first, 200)

    label(workspace, draw(workspace, 150))
    assert workspace.state().checks.n_not_covered == 0
    assert answered(workspace) == order[:210]
