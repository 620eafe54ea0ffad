"""Yes, no and unknown, in projects where a document can have several classes."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semisup_core import Project, SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.palette import COLOURS, NO_CLASS
from semisup_core.project.commands import Commands
from semisup_core.reporting.exports import write_labeled_table
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.events import Toggle

SIGNS = {1: "+", 0: "-", -1: "?"}


def ticks(commands):
    """A word for each document, with a sign for each class in order of name."""
    state = commands.workspace.state()
    table = state.answers.of(state.corpus.positions_of(state.corpus.ids), state.classes.ids_by_name)
    return ["".join(SIGNS[tick] for tick in row) for row in table.tolist()]


def mark(commands, ids, name, applies=True):
    plan = plan_bulk(commands.workspace.state(), ids, overwrite=True)
    return commands.label_in_bulk(plan, name, applies=applies)


@pytest.fixture
def several(commands):
    commands.allow_several_classes()
    commands.add(table_of("texts", ["one", "two", "three", "four"]), "unlabeled")
    return commands


def test_the_public_calls_take_and_give_lists(tmp_path):
    project = Project.create(tmp_path, multi_label=True)
    ids = project.add(["one", "two", "three", "four"], "labeled", [["b", "a"], [], None, "b"])
    assert project.labels() == {ids[0]: ["a", "b"], ids[1]: [], ids[3]: ["b"]}
    project.label(ids[0], None)
    project.label(ids[2], ["c", "A"])
    project.label(ids[3], [])
    assert Project.open(tmp_path).labels() == {ids[1]: [], ids[2]: ["a", "c"], ids[3]: []}


def test_a_one_class_project_refuses_sets_until_it_is_switched_and_loses_nothing(commands):
    commands.add(table_of("texts", ["one", "two", "three"], ["a", None, None]), "labeled")
    commands.label([2], "b")
    sets = table_of("sets", ["four"], [["a", "c"]], multi_label=True)
    with pytest.raises(SemisupError, match="several classes"):
        commands.add(sets, "labeled")
    commands.add(sets, "labeled", switch=True)
    assert ticks(commands) == ["+-?", "-+?", "???", "+-+"]


def test_a_late_class_is_unknown_for_older_answers_and_for_a_tab_that_had_not_seen_it(
    several, press
):
    several.label([1], ["a"])
    several.label([2], ["b"])
    press(3, [], n_seen=1)
    several.label([4], [])
    assert ticks(several) == ["+?", "-+", "-?", "--"]


def test_a_mark_speaks_of_one_class_until_a_whole_answer_or_a_clearing(several, workspace):
    several.label([1], ["a", "b"])
    mark(several, [1, 2], "a", applies=False)
    adding = mark(several, [2, 3, 4], "b")
    assert ticks(several) == ["-+", "-+", "?+", "?+"]
    assert (workspace.state().how(2), workspace.state().open_rows.tolist()) == (
        "partial",
        [1, 2, 3],
    )
    several.label([3], ["a"])
    several.label([4], None)
    assert ticks(several) == ["-+", "-+", "+-", "??"]
    several.undo(adding)
    assert Project(workspace).labels() == {1: ["b"], 3: ["a"]}


def test_ticking_one_class_leaves_unknown_what_was(several):
    several.label([1], ["a"])
    several.add_class("b")
    several.correct(1, Toggle("c", True))
    several.correct(2, Toggle("a", False))
    assert ticks(several)[:2] == ["+?+", "-??"]


def test_a_file_of_other_classes_and_an_old_export_leave_the_rest_alone(several, workspace):
    def add(csv):
        table = read_table(Upload("a.csv", csv.encode()), ReadOptions(multi_label=True))
        several.add(table, "labeled")

    add("text,a,b\none,1,0\ntwo,0,1\nthree,1,1\n")
    add("text,c,d\none,0,1\ntwo,1,0\nthree,1,1\n")
    assert ticks(several)[:2] == ["+--+", "-++-"]
    mark(several, [1], "b")
    path = several.export("labels", ".csv", partial(write_labeled_table, workspace, None))
    mark(several, [1], "c")
    add(path.read_text("utf-8"))
    assert ticks(several)[:2] == ["++++", "-++-"]


def test_one_class_against_none_is_enough_to_learn(tmp_path, tickets):
    project, (texts, labels) = Project.create(tmp_path, multi_label=True), tickets(60)
    project.add(texts, "labeled", [[label] * (label == "login") for label in labels])
    assert project.train().predict(["password reset locked", "parcel late"]).tolist() == [
        ["login"],
        [],
    ]


def test_a_mark_never_answers_for_a_check(several):
    (check,) = several.draw_checks(1)
    several.label([check], ["a"])
    mark(several, [check], "a", applies=False)
    assert ticks(several)[check - 1] == "+"


def test_a_merged_class_applies_where_either_did(several):
    several.label([1], [])
    several.label([2], ["a"])
    several.label([3], ["b"])
    several.label([4], [])
    merging = several.merge_class(1, into=0)
    assert ticks(several) == ["?", "+", "+", "-"]
    several.undo(merging)
    several.delete_class(0)
    assert ticks(several) == ["?", "?", "+", "-"]


def test_one_class_is_a_project_of_its_own(several, workspace):
    several.label([1], ["a"])
    several.label([2], ["b"])
    mark(several, [3], "b")
    question = workspace.state().about(1)
    assert [question.label_name(at) for at in range(4)] == [None, "b", "b", None]
    assert [workspace.state().about(0).label_name(at) for at in (0, 1)] == ["a", "Not a"]
    assert question.labels.in_bulk.tolist() == [False, False, True, False]
    assert [entry.colour for entry in question.classes.by_name] == [COLOURS[1], NO_CLASS]


NAMES = st.sampled_from("abc")
MOVES = st.tuples(st.integers(1, 3), st.none() | st.sets(NAMES) | st.tuples(NAMES, st.booleans()))


@settings(max_examples=25)
@given(st.lists(MOVES, max_size=10))
def test_answers_and_marks_match_a_plain_replay(moves):
    with TemporaryDirectory() as folder:
        commands = Commands(Workspace.create(Path(folder)))
        commands.allow_several_classes()
        texts = ["one", "two", "one"]
        commands.add(table_of("texts", texts), "unlabeled")
        names, known = set(), {"one": {}, "two": {}}
        for document_id, move in moves:
            text = texts[document_id - 1]
            if isinstance(move, tuple):
                mark(commands, [document_id], *move)
                names.add(move[0])
                known[text][move[0]] = "-+"[move[1]]
            else:
                commands.label([document_id], None if move is None else sorted(move))
                names |= move or set()
                known[text] = {} if move is None else {name: "-+"[name in move] for name in names}
        expected = ["".join(known[text].get(name, "?") for name in sorted(names)) for text in texts]
        assert ticks(commands) == expected
