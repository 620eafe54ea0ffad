import numpy as np
import pytest

from semisup_core.errors import SemisupError
from semisup_core.inputs import table_of
from semisup_core.limits import MAX_CLASSES
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.log import Kind, Source


def add(workspace, texts, labels=None, role=None):
    role = role or ("unlabeled" if labels is None else "labeled")
    return Commands(workspace).add(table_of("texts", texts, labels), role)[0]


def edit(workspace, change, *arguments, **options):
    return getattr(editor, change)(*arguments, **options)


def names(workspace):
    state = workspace.state()
    return [state.label_name(position) for position in range(len(state.corpus))]


def classes(workspace):
    return {entry.name: entry.id for entry in workspace.state().classes.by_id.values()}


def test_a_label_covers_copies_and_is_there_on_reopening(workspace):
    ids = add(workspace, ["late parcel", "wrong bill", "late  parcel "])
    edit(workspace, "label", [ids[2]], "delivery")
    assert names(Workspace(workspace.folder)) == ["delivery", None, "delivery"]


def test_conflicting_imported_labels_stay_until_one_is_typed(workspace):
    ids = add(workspace, ["same", "same", "same"], ["a", "b", None])
    assert names(workspace) == ["a", "b", "b"]
    edit(workspace, "label", [ids[0]], "c")
    assert names(workspace) == ["c", "c", "c"]


def test_test_labels_neither_cover_nor_are_covered(workspace):
    (test_id,) = add(workspace, ["same"], ["a"], role="test")
    (pool_id,) = add(workspace, ["same"])
    assert names(workspace) == ["a", None]
    edit(workspace, "label", [pool_id], "b")
    assert names(workspace) == ["a", "b"]
    with pytest.raises(SemisupError, match="test text"):
        edit(workspace, "label", [test_id], "b")


def test_undo_brings_back_the_label_before_and_removes_a_mistyped_class(workspace):
    ids = add(workspace, ["one"], ["billing"])
    edit(workspace, "undo", edit(workspace, "label", ids, "bilingg"))
    assert names(workspace) == ["billing"]
    assert list(classes(workspace)) == ["billing"]


def test_undoing_the_label_that_made_a_class_keeps_its_other_labels(workspace):
    ids = add(workspace, ["one", "two"])
    first = edit(workspace, "label", ids[:1], "new")
    edit(workspace, "label", ids[1:], " NEW")
    edit(workspace, "undo", first)
    assert names(workspace) == [None, "new"]


def test_each_class_edit_can_be_undone(workspace):
    add(workspace, ["one", "two", "three"], ["a", "b", "c"])
    a, b, c = classes(workspace).values()
    steps = [
        (edit(workspace, "edit_class", a, "A1", "words"), names(workspace)),
        (edit(workspace, "merge_class", b, a), names(workspace)),
        (edit(workspace, "merge_class", a, c), names(workspace)),
        (edit(workspace, "delete_class", c), names(workspace)),
    ]
    seen = [["a", "b", "c"], ["A1", "b", "c"], ["A1", "A1", "c"], ["c"] * 3, [None] * 3]
    assert [after for _, after in steps] == seen[1:]
    for (uid, _), before in zip(steps[::-1], seen[-2::-1], strict=True):
        edit(workspace, "undo", uid)
        assert names(workspace) == before


def test_a_name_that_an_undo_brings_back_twice_is_one_class(workspace):
    ids = add(workspace, ["one", "two"], ["a", None])
    deleting = edit(workspace, "delete_class", classes(workspace)["a"])
    edit(workspace, "label", ids[1:], "a")
    edit(workspace, "undo", deleting)
    assert names(workspace) == ["a", "a"]
    assert len(workspace.state().classes) == 1


@pytest.mark.parametrize("name", ["B ", "", "  "])
def test_a_taken_or_empty_name_is_refused(workspace, name):
    add(workspace, ["one", "two"], ["a", "b"])
    with pytest.raises(SemisupError, match=r"already a class|needs a name"):
        edit(workspace, "edit_class", classes(workspace)["a"], name, "")


def test_too_many_classes_change_nothing(workspace):
    texts = [f"text {number}" for number in range(MAX_CLASSES + 1)]
    with pytest.raises(SemisupError, match="1,000 classes"):
        add(workspace, texts, texts)
    assert (len(workspace.state().corpus), len(workspace.state().log)) == (0, 0)


def test_bulk_labels_spare_other_labels_unless_told_and_undo_as_one(workspace):
    ids = add(workspace, ["one", "two", "three"], ["a", None, None])
    uid, n = edit(workspace, "label_in_bulk", ids, "b")
    assert (n, names(workspace)) == (2, ["a", "b", "b"])
    assert workspace.state().labels.how(1) == "bulk"
    edit(workspace, "undo", uid)
    assert names(workspace) == ["a", None, None]
    edit(workspace, "label_in_bulk", ids, "b", overwrite=True)
    assert names(workspace) == ["b", "b", "b"]


def test_a_skip_closes_a_document_until_it_is_labeled_or_cleared(workspace):
    ids = add(workspace, ["one", "two"])
    edit(workspace, "mark", ids[:1], Kind.SKIP)
    assert workspace.state().open_rows.tolist() == [1]
    edit(workspace, "label", ids[:1], None)
    assert workspace.state().open_rows.tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(5))
def test_random_labels_and_undos_match_a_plain_replay(workspace, seed):
    rng = np.random.default_rng(seed)
    texts = [f"text {number}" for number in rng.integers(6, size=10)]
    ids = add(workspace, texts)
    done = {}
    for _ in range(40):
        if done and rng.random() < 0.3:
            uid = list(done)[rng.integers(len(done))]
            edit(workspace, "undo", uid)
            del done[uid]
        else:
            at, label = rng.integers(10), ["a", "b", "c", None][rng.integers(4)]
            done[edit(workspace, "label", [ids[at]], label, Source.TYPED)] = texts[at], label
        assert names(workspace) == [dict(done.values()).get(text) for text in texts]
