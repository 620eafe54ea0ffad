"""A project from pandas: DataFrames in and out, groups, filters and notes."""

import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project, SemisupError, load_model
from semisup_core.cli import semisup
from semisup_core.runtime.workspace import Workspace


@pytest.fixture
def frame(tickets):
    """150 tickets. Billing is mostly the North's, and the shop says nothing of the class."""
    texts, labels = tickets(150)
    number = np.arange(150)
    return pd.DataFrame(
        {
            "ticket": 1000 + number,
            "body": texts,
            "topic": labels,
            "region": np.where((number % 3 == 0) ^ (number % 10 == 1), "North", "South"),
            "shop": number // 3 % 2,
            "opened": pd.Timestamp("2025-01-01 09:30") + pd.to_timedelta(number // 2, "D"),
        }
    )


@pytest.fixture
def project(tmp_path, frame):
    """The tickets with 12 labels and 30 checks. A ticket's id is its number plus one."""
    project = Project.create(tmp_path / "tickets")
    ids = project.add(frame.drop(columns="topic"), text_column="body", id_column="ticket")
    truth = dict(zip(ids, frame["topic"], strict=True))
    project.label_many({id_: truth[id_] for id_ in ids[:12]})
    project.label_many({id_: truth[id_] for id_ in project.suggest_checks(30)})
    return project


def run(*words):
    return CliRunner().invoke(semisup, [*map(str, words)], catch_exceptions=False)


def test_overlapping_months_count_once(tmp_path, frame):
    project = Project.create(tmp_path / "p")
    first = project.add(frame[:100], text_column="body", id_column="ticket")
    later = (
        frame[80:]
        .set_index("ticket")
        .assign(body=lambda rows: rows["body"].mask(rows.index == 1120))
    )
    second = project.add(later, text_column="body", id_column="ticket")
    assert second[:20] == first[80:] and len(second) == 70 and second[40] is None
    assert project.text(second[41]) == frame["body"][121]
    assert project.table()["ticket"].tolist() == frame["ticket"].tolist()
    assert project.files()["added"].tolist() == [100, 49]
    project.remove_file(project.files().index[1])
    assert len(project.table()) == 100


def test_the_table_is_the_frame_with_the_models_answers(project, frame):
    table = project.table()
    own = ["ticket", "body", "region", "shop"]
    pd.testing.assert_frame_equal(table[own].reset_index(drop=True), frame[own])
    assert table["label"].dropna().to_dict() == project.labels()
    assert [*table["predicted_label"]] == [*project.train().predict(frame["body"])]
    assert sorted(table.index[table["label_source"] == "check"]) == sorted(project.checks())
    assert len(project.checks()) >= 30


def test_an_edited_table_comes_back_as_corrections(project):
    table, before = project.table(), project.labels()
    project.label(2, "login")  # Later than the table, whose old label must not undo it.
    table.loc[1, "label"] = "delivery"
    assert project.add(table, role="labeled") == [*table.index]
    assert project.labels() == before | {1: "delivery", 2: "login"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text_column": "nothing"}, 'no column "nothing"'),
        ({"label_column": "topic"}, "takes no labels"),
        ({"colour": "red"}, "no option colour="),
        ({"role": "labeled", "labels": ["a"]}, "150 rows but 1 labels"),
    ],
)
def test_a_mistake_adds_nothing(tmp_path, frame, options, message):
    project = Project.create(tmp_path / "p")
    with pytest.raises(SemisupError, match=message):
        project.add(frame, **options)
    assert project.files().empty


def test_many_labels_are_all_or_none_and_bulk_labels_spare_read_ones(project):
    before = project.labels()
    with pytest.raises(SemisupError, match="no document 999"):
        project.label_many({1: "new", 999: "new"})
    with pytest.raises(SemisupError, match="no document 999"):
        project.label_in_bulk([20, 999], "new")
    assert project.labels() == before
    found = project.search("invoice", where={"region": "north"})
    assert project.label_in_bulk(found, "money") == len({*found} - {*before}) > 0
    assert project.labels() == dict.fromkeys(found, "money") | before


@pytest.mark.parametrize(("by", "per"), [("region", None), ("opened", "month")])
def test_with_every_label_the_shares_are_a_cross_table(tmp_path, frame, by, per):
    project = Project.create(tmp_path / "p")
    project.add(frame, "labeled", frame["topic"], text_column="body")
    groups = frame[by].dt.strftime("%Y-%m") if per else frame[by]
    expected = pd.crosstab(groups, frame["topic"], normalize="index").stack().to_dict()
    shares = project.shares(by, per).set_index(["group", "label"])
    for column in ("share", "low", "high"):
        assert shares[column].to_dict() == pytest.approx(expected)


def test_shares_by_group_add_up_and_mark_only_real_differences(project):
    shares, overall = project.shares(by="region"), project.shares().set_index("label")
    assert shares.groupby("group")["share"].sum().tolist() == pytest.approx([1, 1])
    weighted = (shares["share"] * shares["rows"] / 150).groupby(shares["label"]).sum()
    assert weighted.to_dict() == pytest.approx(overall["share"].to_dict(), abs=1e-4)
    north = shares.set_index(["group", "label"]).loc["North", "billing"]
    assert north["differs"] == "higher" and north["low"] <= 45 / 55 <= north["high"]
    assert project.shares(by="shop")["differs"].isna().all()


def test_several_classes_from_lists_have_shares_by_group(tmp_path, frame):
    project = Project.create(tmp_path / "p", multi_label=True)
    sets = [
        [topic, *["urgent"] * shop]
        for topic, shop in zip(frame["topic"], frame["shop"], strict=True)
    ]
    ids = project.add(
        frame.drop(columns="topic"), "labeled", sets[:30] + [None] * 120, text_column="body"
    )
    project.label_many({id_: sets[ids.index(id_)] for id_ in project.suggest_checks(60)})
    urgent = project.shares(by="shop").query("label == 'urgent'")
    assert urgent["differs"].tolist() == ["lower", "higher"]
    assert project.table()["semisup_labels"][4] == ["billing", "urgent"]


def test_a_filter_narrows_suggestions_and_searches(project, frame):
    february = set(frame.index[frame["opened"].dt.month == 2] + 1)
    in_shop = set(frame.index[frame["shop"] == 1] + 1)
    where = {"opened": "2025-02", "Shop": [1]}
    assert set(project.search(where=where)) == february & in_shop
    assert set(project.suggest(150, where=where)) == (february & in_shop) - {*project.labels()}
    with pytest.raises(SemisupError, match=r'No row has "West".*"South", "North"'):
        project.suggest(where={"region": "West"})


def test_notes_are_found_and_exported(project):
    assert "note" not in project.table()
    project.note(5, "first thought")
    project.note(5, "Ask the Zebra team")
    project.note(6, "gone")
    project.note(6, None)
    assert project.table()["note"].dropna().to_dict() == {5: "Ask the Zebra team"}
    assert (project.search("zebra"), project.search("thought")) == ([5], [])
    Project.open(project.path, annotator="kim").note(5, "Did")
    assert project.table()["note"][5] == "Owner: Ask the Zebra team\nkim: Did"


def test_the_commands_go_from_files_to_what_python_gives(tmp_path, frame):
    frame["opened"] = ["03/04/2025", "04/05/2025"] * 75
    frame["region"] = frame["region"].replace("North", "<b>North")
    frame[:60].to_csv(first := tmp_path / "first.csv", index=False)
    frame[50:].drop(columns="topic").to_csv(second := tmp_path / "second.csv", index=False)
    folder, flags = tmp_path / "made", ["--id-column", "ticket"]
    assert run("create", folder, "--labeled", first, "--text-column", "none").exit_code == 1
    assert not folder.exists()
    assert run("create", folder, "--labeled", first, *flags).exit_code == 0
    assert "added 90 of 100" in run("add", folder, "--unlabeled", second, *flags).stdout

    project = Project.open(folder)
    assert "3 April 2025 or 4 March 2025" in run("shares", folder, "--by", "opened").stderr
    printed = json.loads(run("shares", folder, "--by", "opened", "--day-first", "--json").stdout)
    expected = project.shares(by="opened", day_first=True)
    assert [row["share"] for row in printed["shares"]] == [*expected["share"]]
    assert [*expected["group"].unique()] == ["2025-04-03", "2025-05-04"]

    for name in ("table.csv", "model.semisup", "backup.zip"):
        assert run("export", folder, "--out", tmp_path / name).exit_code == 0
    written = pd.read_csv(tmp_path / "table.csv")
    pd.testing.assert_frame_equal(written, project.table().reset_index(drop=True))
    assert [*load_model(tmp_path / "model.semisup").predict(frame["body"])] == [
        *written["predicted_label"]
    ]
    ZipFile(tmp_path / "backup.zip").extractall(tmp_path / "restored")
    assert len(Workspace(tmp_path / "restored" / "made").state().corpus) == 150
    run("export", folder, "--out", report := tmp_path / "report.html", "--by", "region")
    assert "<bdi>&lt;b&gt;North</bdi>" in report.read_text("utf-8")
    assert "doesn't say what to write" in run("export", folder, "--out", "table.pdf").stderr
