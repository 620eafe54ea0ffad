import sqlite3
from contextlib import closing

import pytest

from semisup_core.errors import SemisupError
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.limits import MAX_CLASSES
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.members import Member


def add(commands, texts, labels=None, role=None):
    role = role or ("unlabeled" if labels is None else "labeled")
    return commands.add(table_of("texts", texts, labels), role)[0]


def names(commands):
    state = commands.workspace.state()
    return [state.label_name(position) for position in range(len(state.corpus))]


def classes(commands):
    return {entry.name: entry.id for entry in commands.workspace.state().classes.by_id.values()}


def keys(commands):
    found = commands.workspace.state().classes
    return {found.name(class_id): key for class_id, key in found.keys.items()}


def test_a_label_covers_copies_and_is_there_on_reopening(commands):
    ids = add(commands, ["late parcel", "wrong bill", "late  parcel "])
    commands.label([ids[2]], "delivery")
    assert names(Commands(Workspace(commands.workspace.folder))) == ["delivery", None, "delivery"]


def test_conflicting_imported_labels_stay_until_one_is_typed(commands):
    ids = add(commands, ["same", "same", "same"], ["a", "b", None])
    assert names(commands) == ["a", "b", None]
    commands.label([ids[0]], "c")
    assert names(commands) == ["c", "c", "c"]


def test_test_labels_neither_cover_nor_are_covered(commands):
    (test_id,) = add(commands, ["same"], ["a"], role="test")
    (pool_id,) = add(commands, ["same"])
    assert names(commands) == ["a", None]
    commands.label([pool_id], "b")
    assert names(commands) == ["a", "b"]
    with pytest.raises(SemisupError, match="test text"):
        commands.label([test_id], "b")


def test_the_majority_of_annotators_stands_and_a_tie_gives_no_label(commands):
    ids = add(commands, ["one"])
    seen = []
    for annotator, label in [("x", "a"), ("y", "b"), ("z", "b"), ("z", "a"), ("x", None)]:
        Commands(commands.workspace, Member(annotator)).label(ids, label)
        seen += names(commands)
    assert seen == ["a", None, "b", "a", None]


def test_undo_brings_back_the_label_before_and_removes_a_mistyped_class(commands):
    ids = add(commands, ["one"], ["billing"])
    commands.undo(commands.label(ids, "bilingg"))
    assert (names(commands), list(classes(commands))) == (["billing"], ["billing"])


def test_undoing_the_label_that_made_a_class_keeps_its_other_labels(commands):
    ids = add(commands, ["one", "two"])
    first = commands.label(ids[:1], "new")
    commands.label(ids[1:], " NEW")
    commands.undo(first)
    assert names(commands) == [None, "new"]


def test_each_class_edit_can_be_undone(commands):
    add(commands, ["one", "two", "three"], ["a", "b", "c"])
    a, b, c = classes(commands).values()
    steps = [
        (commands.edit_class(a, "A1", "words"), names(commands)),
        (commands.merge_class(b, a), names(commands)),
        (commands.merge_class(a, c), names(commands)),
        (commands.delete_class(c), names(commands)),
    ]
    seen = [["a", "b", "c"], ["A1", "b", "c"], ["A1", "A1", "c"], ["c"] * 3, [None] * 3]
    assert [after for _, after in steps] == seen[1:]
    for (uid, _), before in zip(steps[::-1], seen[-2::-1], strict=True):
        commands.undo(uid)
        assert names(commands) == before


def test_a_typed_name_makes_a_new_class_though_a_merged_one_had_it(commands):
    ids = add(commands, ["one", "two", "three"], ["Business", "World", None])
    commands.merge_class(0, into=1)
    add(commands, ["four"], ["Business"])
    commands.label(ids[2:], "Business")
    assert names(commands) == ["World", "World", "Business", "World"]


def test_classes_keep_their_keys_when_others_go_and_come(commands):
    ids = add(commands, list("wxyz"))
    first, *_ = (commands.label([one], name) for one, name in zip(ids, "abcd", strict=True))
    deleting = commands.delete_class(classes(commands)["b"])
    commands.undo(first)
    assert keys(commands) == {"c": 2, "d": 3}
    commands.add_class("e")
    commands.add_class("f")
    commands.undo(deleting)
    assert keys(commands) == {"e": 0, "f": 1, "c": 2, "d": 3, "b": 4}


def test_a_name_that_an_undo_brings_back_twice_is_one_class(commands):
    ids = add(commands, ["one", "two"], ["a", None])
    deleting = commands.delete_class(classes(commands)["a"])
    commands.label(ids[1:], "a")
    commands.undo(deleting)
    assert (names(commands), len(classes(commands))) == (["a", "a"], 1)


@pytest.mark.parametrize("name", ["B ", "", "  "])
def test_a_taken_or_empty_name_is_refused(commands, name):
    add(commands, ["one", "two"], ["a", "b"])
    with pytest.raises(SemisupError, match=r"already a class|needs a name"):
        commands.edit_class(classes(commands)["a"], name, "")


def test_too_many_classes_change_nothing(commands, workspace):
    texts = [f"text {number}" for number in range(MAX_CLASSES + 1)]
    with pytest.raises(SemisupError, match="1,000 classes"):
        add(commands, texts, texts)
    assert (len(workspace.state().corpus), len(workspace.state().log)) == (0, 0)


def test_a_bulk_plan_counts_copies_and_what_it_replaces(commands, workspace):
    ids = add(commands, ["one", "two", "two", "two", "three"], ["a", None, None, None, None])
    commands.label_in_bulk(plan_bulk(workspace.state(), ids[4:]), "c")
    selected = [ids[0], ids[1], ids[4]]
    plan = plan_bulk(workspace.state(), selected)
    assert (plan.n_documents, plan.n_replaced, plan.n_kept) == (4, 1, 1)
    uid = commands.label_in_bulk(plan, "b")
    assert (names(commands), workspace.state().labels.how(1)) == (list("abbbb"), "bulk")
    commands.undo(uid)
    assert names(commands) == ["a", None, None, None, "c"]
    commands.label_in_bulk(plan_bulk(workspace.state(), selected, overwrite=True), "b")
    assert names(commands) == list("bbbbb")


def test_a_bulk_label_is_refused_if_it_would_do_other_than_was_shown(commands, workspace):
    ids = add(commands, ["one", "two"])
    shown = plan_bulk(workspace.state(), ids)
    commands.label(ids[:1], "a")
    with pytest.raises(SemisupError, match="just changed"):
        commands.label_in_bulk(shown, "b")
    assert names(commands) == ["a", None]


def test_a_request_that_arrives_twice_is_one_step(commands, workspace):
    ids = add(commands, ["one", "two"])
    plan = plan_bulk(workspace.state(), ids[1:])
    for _ in range(2):
        commands.label(ids[:1], "a", "click")
        commands.label_in_bulk(plan, "b", "another click")
    assert commands.label_in_bulk(plan_bulk(workspace.state(), ids[1:]), "b") is None
    commands.undo("click")
    commands.undo("another click")
    assert names(commands) == [None, None]


def test_a_skip_closes_a_document_until_it_is_labeled_or_cleared(commands, workspace):
    ids = add(commands, ["one", "two"])
    commands.skip(ids[:1])
    assert workspace.state().open_rows.tolist() == [1]
    commands.label(ids[:1], None)
    assert workspace.state().open_rows.tolist() == [0, 1]


@pytest.mark.parametrize("change", ["kind = 99", "source = 99"])
def test_an_event_of_an_unknown_kind_is_refused(commands, workspace, change):
    add(commands, ["one"], ["a"])
    with closing(sqlite3.connect(workspace.folder / "project.sqlite")) as connection, connection:
        connection.execute(f"UPDATE events SET {change} WHERE id = 2")
    with pytest.raises(SemisupError, match="kind of event"):
        Workspace(workspace.folder).state()
