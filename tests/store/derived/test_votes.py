from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from semisup_core import Project
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.members import Member


def by(workspace, name):
    return Commands(workspace, Member(name))


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("wxyz"), st.sampled_from([None, *"abc"])), max_size=8))
def test_the_label_is_the_majority_of_each_annotators_newest_vote(votes):
    with TemporaryDirectory() as folder:
        workspace = Workspace.create(Path(folder))
        Commands(workspace).add(table_of("texts", ["one", "one"]), "unlabeled")
        for at, (annotator, label) in enumerate(votes):
            by(workspace, annotator).label([1 + at % 2], label)
        standing = {annotator: label for annotator, label in dict(votes).items() if label}
        top = Counter(standing.values()).most_common(2)
        is_tied = len(top) == 2 and top[0][1] == top[1][1]
        state = workspace.state()
        assert state.labels.disputed.tolist() == [is_tied] * 2
        assert state.label_name(1) == (top[0][0] if top and not is_tied else None)
        assert Project(workspace).votes().get(1, {}) == standing


def test_a_ruling_wins_leaves_the_votes_and_can_be_undone(commands, workspace):
    commands.add(table_of("texts", ["one"], ["a"]), "labeled")
    by(workspace, "x").label([1], "b")
    project = Project(workspace)
    assert (project.labels(), project.suggest(1)) == ({}, [])
    ruling = commands.correct(1, "c")
    by(workspace, "y").label([1], "b")
    assert (project.labels(), workspace.state().how(0)) == ({1: "c"}, "ruling")
    assert project.votes() == {1: {"user": "a", "x": "b", "y": "b"}}
    commands.undo(ruling)
    assert project.labels() == {1: "b"}


def test_a_bulk_label_yields_to_any_vote_and_makes_no_dispute(commands, workspace):
    commands.add(table_of("texts", ["one"]), "unlabeled")
    commands.label_in_bulk(plan_bulk(workspace.state(), [1]), "a")
    by(workspace, "x").label([1], "b")
    assert Project(workspace).labels() == {1: "b"}
    assert plan_bulk(workspace.state(), [1], overwrite=True).n_kept == 1
