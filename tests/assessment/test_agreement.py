import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from semisup_core import Project, SemisupError
from semisup_core.assessment.statistics.agreement import (
    Ratings,
    cohen_kappas,
    krippendorff_alpha,
    value_counts,
)
from semisup_core.cli import semisup
from semisup_core.files.reading import read_table
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.project.commands import Commands
from semisup_core.reporting.exports import write_votes
from semisup_core.reporting.report import write_report
from semisup_core.reporting.results import Breakdown

# The worked example of Krippendorff's "Computing Krippendorff's Alpha-Reliability" (2011).
CODERS = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
VOTES = [(at, who, v) for who, row in CODERS.items() for at, v in enumerate(row) if v != "."]


def run(*arguments):
    result = CliRunner().invoke(semisup, ["agreement", *map(str, arguments)])
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_krippendorffs_example_from_python_from_its_export_and_from_that_imported(
    tmp_path, commands
):
    ids = Project.create(tmp_path / "coded").add([f"unit number {at}" for at in range(12)])
    for at, who, value in VOTES:
        Project.open(tmp_path / "coded", annotator=who).label(ids[at], value)
    project = Project.open(tmp_path / "coded")
    found = project.agreement()
    assert (found.alpha, found.n) == (pytest.approx(0.743421, abs=1e-6), 11)
    assert found.low < found.alpha < found.high
    assert project.votes()[ids[1]] == {"A": "2", "B": "2", "C": "3", "D": "2"}
    assert project.labels().keys() == set(ids) - {ids[5]}

    write_votes(project._workspace.state(), tmp_path / "votes.csv")
    assert json.loads(run(tmp_path / "votes.csv", "--json"))["alpha"] == pytest.approx(found.alpha)
    for n_changed in (0, 0):
        assert commands.add(read_table(tmp_path / "votes.csv"), "labeled")[1].changed == n_changed
    imported = Project(commands.workspace)
    assert (imported.votes(), imported.labels()) == (project.votes(), project.labels())


def test_a_file_without_texts_and_with_other_headings(tmp_path):
    rows = "".join(f"{at},{who},{value}\n" for at, who, value in VOTES)
    (tmp_path / "a.csv").write_text(f"unit,judge,label\n{rows}")
    flags = ["--id-column=unit", "--annotator-column=judge"]
    assert "alpha is 0.74" in run(tmp_path / "a.csv", *flags)


def test_two_coders_table(tmp_path):
    pairs = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    rows = [
        f"text {at} here,{who},{v}\n"
        for at, pair in enumerate(pairs)
        for who, v in zip("AB", pair, strict=True)
    ]
    (tmp_path / "a.csv").write_text("text,coder,label\n" + "".join(rows))
    found = json.loads(run(tmp_path / "a.csv", "--json"))
    assert found["pairs"] == [
        {"first": "A", "second": "B", "n": 50, "observed": 0.7, "kappa": pytest.approx(0.4)}
    ]
    assert (found["observed"], found["mix_ups"]) == (0.7, [{"first": "n", "second": "y", "n": 15}])


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=2, max_size=12))
def test_kappa_is_scikit_learns(pairs):
    values, n = np.array(pairs).T.ravel(), len(pairs)
    (found,) = cohen_kappas(
        [Ratings(np.tile(np.arange(n), 2), np.repeat([0, 1], n), values)], "ab", n
    )
    assert found.kappa == (
        None if len(set(values)) == 1 else pytest.approx(cohen_kappa_score(*np.array(pairs).T))
    )


def test_alphas_interval_holds_the_truth():
    """Two coders each give the true one of three classes, or else a random one: alpha is 0.8²."""
    rng, n, held = np.random.default_rng(0), 60, []
    for _ in range(400):
        truth = np.tile(rng.integers(3, size=n), 2)
        values = np.where(rng.random(2 * n) < 0.8, truth, rng.integers(3, size=2 * n))
        alpha = krippendorff_alpha(
            [value_counts(Ratings(np.tile(np.arange(n), 2), values, values), n, 3)]
        )
        held.append(alpha.low <= 0.64 <= alpha.high)
    assert 0.92 <= np.mean(held) <= 0.98


def test_several_classes_pool_each_classs_question(tmp_path):
    """By hand: a has 1 of 4 units split and b none. Alpha = 1 - (2 + 0) / (30/7 + 32/7)."""
    project = Project.create(tmp_path, multi_label=True)
    ids = project.add(["one", "two", "three", "four"])
    project.describe("a")
    project.describe("b")
    for who, answers in {"x": ["ab", "a", "b", ""], "y": ["ab", "", "b", ""]}.items():
        for document_id, answer in zip(ids, answers, strict=True):
            Project.open(tmp_path, annotator=who).label(document_id, list(answer))
    found = project.agreement()
    assert (found.alpha, found.observed) == (pytest.approx(1 - 14 / 62), 0.75)
    assert project.labels() == {ids[0]: ["a", "b"], ids[2]: ["b"], ids[3]: []}
    assert project.votes()[ids[1]] == {"x": ["a"], "y": []}


def test_without_overlap_or_variety_there_is_a_message_and_no_nan(workspace):
    ids = Project(workspace).add(["one", "two"])
    Project(workspace, "x").label(ids[0], "a")
    with pytest.raises(SemisupError, match="two people"):
        Project(workspace).agreement()
    Commands(workspace).label(ids[:1], "a")
    found = Project(workspace).agreement()
    assert (found.alpha, found.pairs[0].kappa, found.observed) == (None, None, 1)


def test_the_report_has_the_agreement_once_there_is_one(workspace, tickets, tmp_path):
    """The two agree on 9 of the 12 documents that both labeled."""

    def report():
        write_report(workspace, workspace.fit("baseline"), tmp_path / "report.html", Breakdown())
        return (tmp_path / "report.html").read_text("utf-8")

    texts, labels = tickets(12)
    ids = Project(workspace).add(texts, "labeled", labels)
    assert "Agreement between" not in report()
    for at, (document_id, label) in enumerate(zip(ids, labels, strict=True)):
        Project(workspace, "<x>").label(document_id, labels[at + 1] if at < 3 else label)
    page = report()
    assert "<td>12</td><td>75" in page
    assert "&lt;x&gt;" in page


def test_a_later_answer_under_the_same_id_stands(tmp_path):
    rows = "1,A,x\n1,B,y\n2,A,y\n2,B,y\n1,B,x\n"
    (tmp_path / "a.csv").write_text(f"item,coder,label\n{rows}")
    found = json.loads(run(tmp_path / "a.csv", "--id-column=item", "--json"))
    assert (found["n"], found["alpha"]) == (2, 1)


def test_a_second_coders_file_may_hold_a_part_of_the_firsts(tmp_path):
    (tmp_path / "A.csv").write_text("text,label\none,x\ntwo,x\nthree,y\nfour,y\nfive,y\n")
    (tmp_path / "B.csv").write_text("text,label\nfour,y\nthree,y\ntwo,y\none,x\n")
    found = json.loads(run(tmp_path / "A.csv", tmp_path / "B.csv", "--json"))
    assert found["pairs"] == [{"first": "A", "second": "B", "n": 4, "observed": 0.75, "kappa": 0.5}]


def test_coders_files_that_are_added_one_by_one_keep_their_names(commands, tmp_path):
    for who, second in [("A", "x"), ("B", "y")]:
        (tmp_path / "a.csv").write_text(f"text,coder,label\none,{who},x\ntwo,{who},{second}\n")
        commands.add(read_table(tmp_path / "a.csv"), "labeled")
    votes = Project(commands.workspace).votes()
    assert [*votes.values()] == [{"A": "x", "B": "x"}, {"A": "x", "B": "y"}]


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_exported_votes_agree_as_the_project_does(tmp_path, multi_label):
    project = Project.create(tmp_path / "coded", multi_label=multi_label)
    ids = project.add(["one", "two", "three", "three", "four"])
    project.describe("x")
    project.describe("y")
    workspace = project._workspace
    plan = plan_bulk(workspace.state(), ids[4:])
    Commands(workspace).label_in_bulk(plan, "x")
    for who, labels in {"A": "xxyyy", "B": "xyyy"}.items():
        for document_id, label in zip(ids, labels, strict=False):
            Project(workspace, who).label(document_id, [label] if multi_label else label)
    write_votes(workspace.state(), tmp_path / "votes.csv")
    found = json.loads(run(tmp_path / "votes.csv", "--json", *["--multi-label"] * multi_label))
    assert (found["n"], found["observed"]) == (3, pytest.approx(2 / 3))
    assert found["alpha"] == pytest.approx(project.agreement().alpha)
