import pytest

from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.project.delivery import deliver_to_projects
from semisup_core.project.library import Library


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path)
    for name in ("first", "second"):
        table = table_of("texts", ["one", "two", "three", "four"], ["a", "b", None, None])
        Commands(library.open(library.create(name)).workspace).add(table, "labeled")
    return library


def action(library, uid, position, label, project="first", **more):
    live = library.open(project)
    corpus = live.workspace.state().corpus
    return {
        "uid": uid,
        "project": project,
        "project_uid": live.uid,
        "kind": "label",
        "document": int(corpus.ids[position]),
        "text_key": str(corpus.text_keys[position]),
        "label": label,
        **more,
    }


def labels(library, project="first"):
    state = library.open(project).workspace.state()
    return [state.label_name(position) for position in (2, 3)]


def test_an_action_sent_again_does_not_overrule_a_later_one(library):
    early, late = action(library, "1", 2, 0), action(library, "2", 2, 1)
    deliver_to_projects(library, [early, late, early])
    assert deliver_to_projects(library, [early]).done == ["1"]
    assert labels(library) == ["b", None]


def test_a_late_label_follows_a_merge_but_a_typed_name_is_what_was_typed(library):
    late = [action(library, "1", 2, 0), action(library, "2", 3, "A")]
    Commands(library.open("first").workspace).merge_class(0, 1)
    deliver_to_projects(library, late)
    assert labels(library) == ["b", "A"]


def test_an_undo_leaves_the_text_open_though_another_screen_has_relabeled_it(library):
    deliver_to_projects(library, [action(library, "1", 2, 0)])
    Commands(library.open("first").workspace).label([3], "b")
    deliver_to_projects(library, [action(library, "2", 2, None, kind="undo", target="1")])
    assert labels(library) == [None, None]


def test_each_action_reaches_its_own_project_or_stays_in_the_outbox(library):
    stranger = action(library, "3", 3, 0) | {"project_uid": "of a deleted namesake"}
    batch = [action(library, "1", 2, 0), action(library, "2", 3, "new", "second"), stranger]
    receipt = deliver_to_projects(library, batch)
    assert (receipt.done, receipt.elsewhere) == (["1", "2"], ["3"])
    assert (labels(library), labels(library, "second")) == (["a", None], [None, "new"])


def test_a_new_class_and_an_undo_in_one_batch(library):
    undo = action(library, "2", 2, None, kind="undo", target="1")
    deliver_to_projects(library, [action(library, "1", 2, "c"), undo, action(library, "3", 3, "C")])
    assert labels(library) == [None, "C"]


def test_a_label_for_a_deleted_class_is_refused_and_does_not_hold_up_the_rest(library):
    Commands(library.open("first").workspace).delete_class(1)
    receipt = deliver_to_projects(library, [action(library, "1", 2, 1), action(library, "2", 3, 0)])
    assert receipt.done == ["1", "2"]
    assert receipt.refused == {"1": "That class has been deleted or split. Choose another."}
    assert labels(library) == [None, "a"]


def test_how_each_label_was_given_is_recorded(library):
    first, second = library.open("first").workspace.state().corpus.check_order
    batch = [
        action(library, "1", first, 0, check=True),
        action(library, "2", second, 0, accepted=True),
    ]
    deliver_to_projects(library, batch)
    state = library.open("first").workspace.state()
    assert [state.labels.how(first), state.labels.how(second)] == ["check", "accepted"]
    assert state.checks.answered.tolist() == [first]
