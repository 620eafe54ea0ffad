"""Several questions on one corpus, as far as the store goes."""

import shutil
from pathlib import Path

import pytest

from semisup_core import Project
from semisup_core.errors import SemisupError
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.members import Member
from semisup_core.store.questions import Question

FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "format-2" / "projects"


@pytest.fixture
def second(workspace, commands, tickets):
    commands.add(table_of("tickets", tickets(30)[0]), "unlabeled")
    return Commands(workspace.for_question(commands.add_question(Question(name="mood"))))


def test_each_question_has_its_own_classes_kind_labels_and_guesses(commands, second):
    second.allow_several_classes()
    commands.label([1], "billing")
    uid = second.label([1, 2], ["angry", "polite"])
    commands.guess({int(commands.workspace.state().corpus.text_keys[3]): "billing"})
    first, other = Project(commands.workspace), Project(second.workspace)
    assert first.labels() == {1: "billing"}
    assert other.labels() == {1: ["angry", "polite"], 2: ["angry", "polite"]}
    assert [len(each.workspace.state().guesses) for each in (commands, second)] == [1, 0]
    second.undo(uid)
    assert (first.labels(), other.labels()) == ({1: "billing"}, {})


def test_questions_share_the_corpus_its_space_the_checks_and_the_notes(commands, second):
    checks = commands.draw_checks(3)
    commands.label(checks, "billing")
    commands.note(1, "See the invoice")
    assert second.draw_checks(3) == checks
    assert Project(second.workspace).table()["note"][1] == "See the invoice"
    one, other = (each.workspace for each in (commands, second))
    assert one.state().corpus is other.state().corpus
    assert one.space(one.state().corpus) is other.space(other.state().corpus)


def test_an_annotator_cannot_undo_a_step_by_way_of_another_question(commands, second):
    uid = commands.label([1], "billing")
    member = Member("kim", False, frozenset({commands.workspace.store.uid}))
    with pytest.raises(SemisupError, match="someone else's"):
        Commands(second.workspace, member).undo(uid)


def test_an_older_project_is_its_first_question_and_leaves_its_notes_to_all(tmp_path):
    workspace = Workspace(shutil.copytree(FORMAT_2 / "team", tmp_path / "team"))
    other = Project(workspace).question("mood")
    assert (len(Project(workspace).labels()), other.labels()) == (2, {})
    assert other.table()["note"].dropna().to_dict() == {3: "Could be either"}
