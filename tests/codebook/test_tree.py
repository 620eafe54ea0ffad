from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score

from semisup_core import Project, SemisupError
from semisup_core.cli import semisup
from semisup_core.codebook.outline import overview
from semisup_core.labeling.changes import recent_changes
from semisup_core.models.cross_fitting import cross_fitted

PARENTS = {"billing": "Orders", "delivery": "Orders", "login": "login"}


@pytest.fixture(params=[False, True], ids=["one", "several"])
def project(request, tmp_path, tickets):
    project = Project.create(tmp_path / "p", multi_label=request.param)
    texts, labels = tickets(150)
    ids = project.add(pd.DataFrame({"text": texts, "region": ["north", "south"] * 75}))
    project.truth = dict(zip(ids, labels, strict=True))
    return project


def read(project, ids, names=None):
    project.label_many(
        {id_: (names or {}).get(project.truth[id_], project.truth[id_]) for id_ in ids}
    )


def undo(project):
    (change,), _ = recent_changes(project._workspace, of_classes=True, n=1)
    project._commands.undo(change.uid)
    return change.description


def tree(project):
    return dict(project.codebook().fillna("")[["name", "parent"]].to_numpy())


def predicted(project):
    return project.table()["predicted_label"].explode()


def test_a_parents_figures_are_those_of_its_children_together(project):
    read(project, range(1, 13))
    checks = project.suggest_checks(40)
    read(project, checks[:30])
    read(project, checks[30:], {"billing": "delivery", "login": "billing"})
    flat = project.shares()
    assert project.shares(level=1).equals(flat)
    for name in ("billing", "delivery"):
        project.describe(name, parent="Orders")
    assert project.shares().equals(flat)
    assert project.codebook().set_index("name")["labeled"]["Orders"] == sum(
        "login" not in label for label in project.labels().values()
    )

    assert set(project.shares(level=1)["label"]) == {"Orders", "login"}
    for by in (None, "region") if not project.multi_label else ():
        keys = ["group", "label"] if by else ["label"]
        summed = project.shares(by).replace({"label": PARENTS}).groupby(keys)["share"].sum()
        top = project.shares(by, level=1).set_index(keys).sort_index()
        assert np.allclose(top["share"], summed) and top["share"].between(top.low, top.high).all()
    if not project.multi_label:
        table, fit = project.table().loc[project.checks()], project._workspace.fit("auto")
        predicted = map(fit.state.classes.name, cross_fitted(fit, table.index - 1).answers)
        right = table["label"].map(PARENTS) == [PARENTS[name] for name in predicted]
        assert project.estimate(level=1).accuracy == pytest.approx(right.mean())
    assert project.estimate(level=1).accuracy > project.estimate().accuracy
    with pytest.raises(SemisupError, match="no level"):
        project.shares(level=0)


def test_agreement_at_a_level_is_that_of_the_parents(project):
    read(project, ids := range(1, 31))
    theirs = np.random.default_rng(0).choice([*PARENTS], 30).tolist()
    Project.open(project.path, "Ann").label_many(dict(zip(ids, theirs, strict=True)))
    for name in ("billing", "delivery"):
        project.describe(name, parent="Orders")
    pair = [PARENTS[project.truth[id_]] for id_ in ids], [*map(PARENTS.get, theirs)]
    assert project.agreement(level=1).pairs[0].kappa == pytest.approx(cohen_kappa_score(*pair))


def test_describing_changes_only_what_is_given_and_refuses_a_broken_tree(tmp_path):
    project = Project.create(tmp_path)
    project.describe("lost", "stolen", definition="Gone.\nOr stolen.", parent="Cards", code=11)
    project.describe("lost", examples=["It is\ngone"], leave_out="A lost phone")
    project.describe("Cards", parent="Products")
    before = project.codebook()
    lost = ["lost", "Cards", "11", "stolen", "Gone.\nOr stolen.", "A lost phone", "It is gone", 0]
    assert before["name"].tolist()[:2] == ["Products", "Cards"] and [*before.iloc[2]] == lost
    for name, change, why in (
        ("Products", {"parent": "All"}, "at most 3 levels"),
        ("Products", {"parent": "lost"}, "under itself"),
        ("new", {"code": 11}, "both have the code"),
        ("new", {"code": "A"}, "no number"),
    ):
        with pytest.raises(SemisupError, match=why):
            project.describe(name, **change)
    with pytest.raises(SemisupError, match="is a parent"):
        project.label(project.add(["a text"])[0], "cards")
    assert project.codebook().equals(before)
    project.delete_class("Cards")
    assert tree(project) == {"Products": "", "lost": "Products"}
    project.describe("lost", parent="")
    assert tree(project) == {"lost": ""}


def test_a_class_that_gets_a_child_keeps_its_labels(project):
    read(project, range(1, 7))
    before = project.labels()
    project.describe("tax", parent="billing")
    assert project.labels() == before


def test_an_undo_that_closes_a_circle_leaves_a_tree(tmp_path):
    project = Project.create(tmp_path)
    project.describe("a", parent="b")
    project.describe("b", "")
    project.describe("c", parent="b")
    project.describe("a", parent="")
    (moved,), _ = recent_changes(project._workspace, of_classes=True, n=1)
    project.describe("b", parent="a")
    project._commands.undo(moved.uid)
    assert [*tree(project).values()].count("") == 1 and "c" in tree(project)


def test_accepted_themes_predict_and_are_no_labels(project):
    themes = project.themes(3)
    project.accept([replace(theme, parent="All") for theme in themes])
    assert project.labels() == project.votes() == {}
    assert np.mean([predicted(project)[t.ids].eq(t.name).mean() for t in themes]) > 0.9
    assert len(project.suggest(5)) == 5 and project.codebook()["examples"].count() == 3
    assert undo(project) == "Accepted 3 classes" and tree(project) == {}


def test_a_few_labels_overrule_a_theme(project):
    project.accept(themes := project.themes(3))
    project.label_many(dict.fromkeys(themes[0].ids[:16:4], "mine"))
    assert predicted(project)[themes[0].ids].eq("mine").mean() > 0.8
    assert themes[0].name not in set(predicted(project))


def test_a_split_asks_again_about_just_its_own_labels_and_checks(project):
    lumped = {"billing": "orders", "delivery": "orders"}
    read(project, range(1, 13), lumped)
    read(project, checks := project.suggest_checks(30), lumped)
    before, checked = project.labels(), project.checks()
    project.accept(parts := project.themes(2, within="orders"), split="orders")

    for part in parts:
        assert pd.Series(map(project.truth.get, part.ids)).value_counts(normalize=True).max() > 0.8
    assert tree(project) == {"login": "", "orders": ""} | {part.name: "orders" for part in parts}
    state, is_open = project._workspace.state(), {i for i in before if project.truth[i] != "login"}
    assert {*state.corpus.ids[state.labels.queued >= 0]} == is_open
    assert {*project.suggest(len(is_open - {*checked}))} == is_open - {*checked}
    assert {*project.checks()} == {*checked} - is_open
    assert {*project.suggest_checks(len(is_open & {*checked}))} == is_open & {*checked}
    assert len(state.checks.answered) < 5  # The rest would be a sample without that class.
    kept = {id_: label for id_, label in project.labels().items() if label}
    assert kept == {id_: before[id_] for id_ in before.keys() - is_open}
    assert not any(state.answer_names(state.corpus.example_position(id_))[1] for id_ in kept)

    assert undo(project) == "Split “orders”" and project.labels() == before
    project.accept(parts, split="orders")
    read(project, is_open, {project.truth[part.ids[0]]: part.name for part in parts})
    assert project.estimate().n >= len(checks) and project.estimate().accuracy > 0.85


def test_other_stays_beside_its_parts(project):
    read(project, range(1, 13), {"billing": "Other", "delivery": "Other"})
    project.accept(part := project.themes(2, within="other")[0], split="Other")
    assert tree(project) == {"Other": "", "login": "", part.name: ""}


def test_a_removed_file_takes_the_examples_that_themes_pinned(project):
    project.accept(project.themes(3))
    project.remove_file(project.files().index[0])
    assert project.codebook()["examples"].count() == 0


def test_a_definition_guides_only_a_class_that_has_nothing_else(project):
    project.describe(
        "A", definition="An invoice, a refund or a charge.\nNever a parcel or courier."
    )
    project.describe("B", "parcel courier", definition="password reset account")
    project.describe("C", "password account")
    found = predicted(project).dropna().map({"A": "billing", "B": "delivery", "C": "login"})
    assert found.eq(found.index.map(project.truth)).mean() > 0.85


def test_the_pair_that_people_mix_up_is_pointed_out(project):
    read(project, range(1, 31))
    Project.open(project.path, "Ann").label_many(dict.fromkeys([1, 4, 7, 10], "delivery"))
    first, *_ = overview(project._workspace.fit("auto")).confusions
    assert {first.first.name, first.second.name} == {"billing", "delivery"}
    assert first.evidence == "People disagreed on 4 texts"


def test_the_pair_that_the_model_mixes_up_is_pointed_out(project):
    read(project, range(1, 61))
    assert overview(project._workspace.fit("auto")).confusions == []
    read(project, range(1, 61, 6), {"billing": "twin"})
    (pair,) = overview(project._workspace.fit("auto")).confusions
    assert (pair.first.name, pair.second.name) == ("billing", "twin")


def test_what_is_exported_at_a_level_has_the_parents_and_changes_nothing_on_return(
    project, tmp_path
):
    read(project, range(1, 31))
    (tmp_path / "in.csv").write_text("name,parent\nbilling,Orders\ndelivery,Orders\n")

    def run(command, *words):
        said = CliRunner().invoke(semisup, [command, str(project.path), *map(str, words)])
        assert said.exit_code == 0, said.output
        return said.stdout

    assert "Orders 20 billing 10" in " ".join(run("codebook", "--add", tmp_path / "in.csv").split())
    assert "Orders" in run("shares", "--level", 1)
    leaves, top = (project.table(level=at).filter(like="final").squeeze() for at in (None, 1))
    pairs = leaves.explode().dropna().map(PARENTS).items()
    assert {*top.explode().dropna().items()} == {*pairs}
    assert project.search(predicted="login") == [
        *predicted(project).index[predicted(project) == "login"]
    ]

    before = project.labels(), tree(project)
    run("export", "--level", 1, "--out", tmp_path / "top.csv")
    project.add(tmp_path / "top.csv", "labeled")
    assert (project.labels(), tree(project)) == before
    assert project._workspace.state().classes.id_of("Orders") == -1

    project.export(tmp_path / "report.html", level=1)
    assert "<bdi>Orders</bdi>" in (tmp_path / "report.html").read_text()
    run("export", "--out", tmp_path / "book.qdc")
    (other := Project.create(tmp_path / "other")).add_codebook(tmp_path / "book.qdc")
    assert tree(other) == tree(project)
