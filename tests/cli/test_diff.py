import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project, load_model
from semisup_core.cli import semisup


def run(*arguments):
    return CliRunner().invoke(semisup, [*map(str, arguments)], catch_exceptions=False)


def diff(*arguments):
    return json.loads(run("diff", *arguments, "--json").stdout)


@pytest.fixture
def project(workspace, tickets, tmp_path, monkeypatch):
    """`old` was taught that "login" is "billing" more often than not, and `new` better."""
    monkeypatch.chdir(tmp_path)
    texts, labels = tickets(90)
    project = Project(workspace)
    project.add(texts)
    project.label_many({1: "billing", 2: "delivery", 3: "login", 6: "billing", 9: "billing"})
    project.export("old.semisup", method="baseline")
    project.label_many(dict(enumerate(labels[:15], 1)))
    project.export("new.semisup", method="baseline")
    fresh, answers = tickets(150, seed=1)
    table = {"text": texts[:20] + fresh, "label": labels[:20] + ["billing"] * 9 + answers[9:]}
    pd.DataFrame(table).to_csv("rows.csv", index=False)
    return project


def test_the_counts_are_those_of_the_rows_that_neither_learned_from(project):
    rows = pd.read_csv("rows.csv")
    old, new = (load_model(f"{name}.semisup").predict(rows["text"]) for name in ("old", "new"))
    was, now = ((answers == rows["label"])[15:] for answers in (old, new))
    found = diff("old.semisup", "new.semisup", "rows.csv", "--out=changes.csv")
    expected = (old != new).sum(), (now & ~was).sum(), (was & ~now).sum(), 155
    assert tuple(map(found.get, ("changed", "fixed", "broken", "judged"))) == expected
    assert min(expected) > 0 and found["gain"] == pytest.approx(now.mean() - was.mean())
    assert 0 < found["low"] < found["gain"] < found["high"]
    login = next(one for one in found["classes"] if one["name"] == "login")
    assert login["fixed"] == (now & ~was)[rows["label"] == "login"].sum()
    changes = pd.read_csv("changes.csv")
    assert {*changes["text"][changes["change"] == "broken"]} == {*rows["text"][15:][was & ~now]}

    assert run("diff", "old.semisup", "new.semisup", "rows.csv", "--fail-if-worse").exit_code == 0
    assert run("diff", "new.semisup", "old.semisup", "rows.csv", "--fail-if-worse").exit_code == 3
    assert run("diff", "new.semisup", "old.semisup", "rows.csv").exit_code == 0


def test_without_labels_it_asks_for_the_rows_that_changed(project):
    rows = pd.read_csv("rows.csv")
    rows[["text"]].to_csv("plain.csv", index=False)
    said = run(
        "diff", "old.semisup", "new.semisup", "plain.csv", "--out=ask.csv", "--fail-if-worse"
    )
    assert said.exit_code == 1 and "Label the first 50 in ask.csv" in said.stderr
    asked = pd.read_csv("ask.csv")
    asked.assign(label=asked["text"].map(rows.set_index("text")["label"])).to_csv(
        "ask.csv", index=False
    )
    some, whole = (diff("old.semisup", "new.semisup", name) for name in ("ask.csv", "rows.csv"))
    assert [some[key] for key in ("fixed", "broken", "verdict")] == [
        whole["fixed"],
        whole["broken"],
        "better",
    ]


@pytest.mark.parametrize("suffix", [".semisup", ".onnx"])
def test_renamed_and_merged_classes_are_matched(project, suffix):
    project.export(f"a{suffix}")
    project.rename_class("billing", "money")
    project.rename_class("login", "delivery")
    project.export(f"b{suffix}")
    for pair in ("ab", "ba"):
        found = diff(*(name + suffix for name in pair), "rows.csv")
        assert found["changed"] < 10 and len(found["classes"]) == 2


def test_a_rename_between_two_projects_is_matched_and_a_lost_class_is_not(project, tickets):
    texts, labels = tickets(30, seed=2)
    tables = {"base": {}, "renamed": {"login": "access"}, "lost": {"login": "billing"}}
    for name, change in tables.items():
        pd.DataFrame({"text": texts, "label": labels}).replace(change).to_csv("t.csv", index=False)
        run("train", "--labeled=t.csv", "--method=baseline", f"--out={name}.semisup")
    assert diff("base.semisup", "renamed.semisup", "rows.csv")["changed"] == 0
    assert diff("base.semisup", "lost.semisup", "rows.csv")["verdict"] == "worse"


def test_with_several_classes_a_row_is_fixed_only_if_all_of_it_is_right(project):
    project.allow_several_classes()
    project.export("several.semisup")
    rows = pd.read_csv("rows.csv")[15:]
    was = load_model("old.semisup").predict(rows["text"]) == rows["label"]
    lists = load_model("several.semisup").predict(rows["text"])
    now = np.array([one == [label] for one, label in zip(lists, rows["label"], strict=True)])
    found = diff("old.semisup", "several.semisup", "rows.csv")
    assert (found["fixed"], found["broken"]) == ((now & ~was).sum(), (was & ~now).sum())
