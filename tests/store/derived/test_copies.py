"""Copies of a text whose imported labels conflict."""

import numpy as np
import pytest

from semisup_core import Project
from semisup_core.models.fit import teaching_positions


def project_of(folder, tickets, given, seed, multi_label=False):
    texts, labels = tickets(30)
    labels = [[label] for label in labels] if multi_label else labels
    rows = [*zip(texts, labels, strict=True), *(("no comment", label) for label in given)]
    rows = [rows[at] for at in np.random.default_rng(seed).permutation(len(rows))] if seed else rows
    project = Project.create(folder / "p", multi_label=multi_label)
    project.add([text for text, _ in rows], "labeled", [label for _, label in rows])
    return project


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("several", [False, True])
def test_blank_copies_take_the_majority_in_any_order(tmp_path, tickets, seed, several):
    given = [["login"] if several else "login"] * 9 + [["billing"] if several else "billing"]
    project = project_of(tmp_path, tickets, [*given, *[None] * 100], seed, several)
    shares = project.shares().set_index("label")["share"]
    assert shares.to_dict() == pytest.approx(
        {"login": 119 / 140, "billing": 11 / 140, "delivery": 10 / 140}
    )
    assert project.train().predict(["no comment"]).tolist() == [given[0]]


@pytest.mark.parametrize("seed", range(4))
def test_one_label_of_a_text_teaches_and_stands_for_it(tmp_path, tickets, seed):
    state = project_of(tmp_path, tickets, ["billing", "login", "login"], seed)._workspace.state()
    row = state.corpus.examples.index("no comment")
    taught = [at for at in teaching_positions(state) if state.corpus.rows[at] == row]
    assert [*map(state.label_name, taught)] == [state.row_label_name(row)] == ["login"]


@pytest.mark.parametrize("seed", range(4))
def test_a_tie_labels_no_blank_copy_and_is_asked(tmp_path, tickets, seed):
    project = project_of(tmp_path, tickets, ["login", "billing", None, None], seed)
    assert len(project.labels()) == 32
    assert [*map(project.text, project.suggest(5))] == ["no comment"]
