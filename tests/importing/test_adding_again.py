from functools import partial

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload
from semisup_core.importing.planning import Loss, loss_from_removing, preview_import
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.project.commands import Commands
from semisup_core.reporting.exports import write_labeled_table
from semisup_core.runtime.workspace import Workspace

JANUARY = "text,label\nlate parcel,delivery\nmany thanks,\nmany thanks,\nwrong bill,billing\n"
WITH_IDS = "id,text,label\n1,late parcel,delivery\n2,wrong bill,billing\n3,locked out,\n"


@pytest.fixture
def add(commands):
    """Adds a CSV, after checking that its preview says what then happens."""

    def add(csv, role="labeled", name="file.csv"):
        table = read_table(Upload(name, csv.encode()))
        foreseen = preview_import(commands.workspace, table, role)
        ids, report = commands.add(table, role)
        assert report == foreseen
        return ids, report

    return add


def contents(workspace):
    state = workspace.state()
    return [(text, state.label_name(at)) for at, text in enumerate(state.corpus.texts)]


def news(report):
    return report.added, report.changed, report.repeated


def exported(workspace, path):
    made = Commands(workspace).export(
        "labels", path.name, partial(write_labeled_table, workspace, None)
    )
    return pd.read_csv(made, dtype=str, keep_default_na=False)


def test_every_row_is_kept_and_the_same_file_twice_adds_nothing(add, workspace):
    ids, report = add(JANUARY)
    assert (report.read, report.added, report.labeled, report.copies) == (4, 4, 2, 2)
    again, report = add(JANUARY)
    assert (again, news(report), len(workspace.imports())) == (ids, (0, 0, 4), 1)


def test_a_growing_file_that_lacks_an_old_row_adds_only_its_new_ones(add, commands, workspace):
    ids, _ = add(JANUARY)
    commands.label(ids[:1], "complaint")
    grown = JANUARY.replace("wrong bill,billing\n", "many thanks,\nlocked out,login\n")
    _, report = add(grown)
    assert news(report) == (2, 0, 3)
    assert contents(workspace)[0] == ("late parcel", "complaint")
    assert "and stay so: 1." in " ".join(report.notes)


@pytest.mark.parametrize("csv", [JANUARY, WITH_IDS])
def test_a_corrected_label_replaces_the_old_one_even_a_typed_one(add, commands, workspace, csv):
    ids, _ = add(csv)
    commands.label(ids[:1], "complaint")
    again, report = add(csv.replace("parcel,delivery", "parcel,billing"))
    assert (again, news(report), report.conflicts) == (ids, (0, 1, len(ids) - 1), 0)
    assert contents(workspace)[0] == ("late parcel", "billing")
    commands.remove(workspace.imports()[1].id)
    assert contents(workspace)[0] == ("late parcel", "complaint")


def test_a_blank_label_clears_nothing(add, workspace):
    add(WITH_IDS)
    assert news(add(WITH_IDS.replace(",delivery", ","))[1]) == (0, 0, 3)
    assert contents(workspace)[0] == ("late parcel", "delivery")


@pytest.mark.parametrize("edit", ["rename", "merge", "delete"])
def test_a_file_added_again_does_not_bring_back_an_old_class(add, commands, workspace, edit):
    add(WITH_IDS)
    {
        "rename": lambda: commands.edit_class(0, "shipping", ""),
        "merge": lambda: commands.merge_class(0, 1),
        "delete": lambda: commands.delete_class(0),
    }[edit]()
    before = contents(workspace)
    assert news(add(WITH_IDS, name="again.csv")[1]) == (0, 0, 3)
    assert contents(workspace) == before


def test_a_class_stored_as_1_0_takes_a_files_1(add, commands, workspace):
    commands.add(table_of("first", ["late parcel"], ["1.0"]), "labeled")
    add("text,label\nlost box,1.0\nwrong bill,2.0\n")
    assert [label for _, label in contents(workspace)] == ["1.0", "1.0", "2"]


def test_rows_that_differ_in_another_column_are_other_rows(add):
    add("day,text\n2026-01-01,all fine now\n", "unlabeled")
    assert add("day,text\n2026-02-01,all fine now\n", "unlabeled")[1].added == 1


def test_ids_tell_rows_apart_and_together(add, workspace):
    add("id,text\n1,late parcel\n2,many thanks\n", "unlabeled")
    _, report = add("id,text,label\n2,many thanks,praise\n3,many thanks,\n")
    assert (news(report), report.labeled) == ((1, 1, 0), 1)
    assert contents(workspace)[1:] == [("many thanks", "praise")] * 2


def test_a_reworded_row_keeps_its_id_and_its_typed_label(add, commands, workspace):
    ids, _ = add(WITH_IDS)
    commands.label(ids[2:], "login")
    again, report = add(WITH_IDS.replace("locked out", "locked out again"))
    assert (again, news(report)) == (ids, (0, 1, 2))
    assert contents(workspace)[2] == ("locked out again", "login")


def test_row_numbers_that_start_again_in_each_file_are_no_ids(add, workspace):
    add(WITH_IDS)
    _, report = add("id,text,label\n1,lost box,delivery\n2,late parcel,delivery\n3,no code,\n")
    assert news(report) == (2, 0, 1)
    assert "ids stand for other texts" in " ".join(report.notes)
    assert contents(workspace)[:2] == [("late parcel", "delivery"), ("wrong bill", "billing")]


@pytest.mark.parametrize("later", ["abcdfg", "abcdxy", "abcxdefg"])
def test_row_numbers_never_carry_a_label_to_another_text(add, commands, workspace, later):
    def csv(letters):
        return ",text\n" + "".join(
            f"{at},{letter * 3} {letter}\n" for at, letter in enumerate(letters)
        )

    ids, _ = add(csv("abcdefg"), "unlabeled")
    for document_id, letter in zip(ids, "abcdefg", strict=True):
        commands.label([document_id], letter)
    add(csv(later), "unlabeled")
    expected = [(f"{x * 3} {x}", x if x < "x" else None) for x in dict.fromkeys("abcdefg" + later)]
    assert contents(workspace) == expected


def test_rows_that_a_spreadsheet_has_rewritten_get_a_warning(add):
    add("day,text\n2026-03-01,late parcel\n2026-03-02,wrong bill\n", "unlabeled")
    _, report = add("day,text\n3/1/2026,late parcel\n3/2/2026,wrong bill\n", "unlabeled")
    assert 'text of 2 of the new rows, but they differ in "day"' in " ".join(report.notes)


def test_an_export_corrected_to_an_earlier_label_and_its_first_file_again(
    add, commands, workspace, tmp_path
):
    add(WITH_IDS)
    commands.label([3], "billing")
    commands.label([3], "login")
    table = exported(workspace, tmp_path / "out.csv")
    table["semisup_label"] = "billing"
    table.loc[1, "label"] = "login"
    report = add(table.to_csv(index=False), name="out.csv")[1]
    assert '"label" has been changed in 1 row' in " ".join(report.notes)
    add(WITH_IDS)
    assert [label for _, label in contents(workspace)] == ["billing"] * 3


def test_labels_that_conflict_within_a_file_stay_as_given(add, workspace):
    csv = "text,label\nlate parcel,delivery\nlate parcel,billing\n"
    assert add(csv)[1].conflicts == 2
    assert news(add("text,label\nlate parcel,billing\nlate parcel,delivery\n")[1]) == (0, 0, 2)
    assert contents(workspace) == [("late parcel", "delivery"), ("late parcel", "billing")]


@pytest.mark.parametrize("csv", [JANUARY + "locked out,\n", WITH_IDS + "4,many thanks,\n"])
def test_our_export_comes_back_with_its_corrections_and_no_more(
    add, commands, workspace, tmp_path, csv
):
    ids, _ = add(csv)
    commands.label(ids[:1], "complaint")
    commands.label_in_bulk(plan_bulk(workspace.state(), ids[-1:]), "login")
    table = exported(workspace, tmp_path / "out.csv")
    commands.label_in_bulk(plan_bulk(workspace.state(), ids[-1:]), "billing")
    before = contents(workspace)
    assert news(add(table.to_csv(index=False), name="out.csv")[1]) == (0, 0, len(ids))
    assert contents(workspace) == before

    table.loc[0, "semisup_label"] = "delivery"  # Back to what the first file said.
    assert news(add(table.to_csv(index=False), name="out.csv")[1]) == (0, 1, len(ids) - 1)
    assert contents(workspace) == [("late parcel", "delivery"), *before[1:]]
    assert workspace.state().labels.how(len(ids) - 1) == "bulk"
    assert list(exported(workspace, tmp_path / "again.csv")) == list(table)


def test_rows_without_a_text_come_back_in_their_places(add, workspace, tmp_path):
    csv = "id,text,site\n1,late parcel,a\n2,,b\n3,wrong bill,c\n4,,d\n"
    for name in ("first.csv", "again.csv"):
        add(csv, "unlabeled", name)
    assert exported(workspace, tmp_path / "out.csv")["site"].tolist() == list("abcd")
    assert news(add(csv.replace("2,,", "2,locked out,"), "unlabeled")[1]) == (1, 0, 2)
    texts = exported(workspace, tmp_path / "out.csv")["text"].tolist()
    assert texts == ["late parcel", "locked out", "wrong bill", ""]


def test_removing_a_file_leaves_what_a_later_one_holds(add, commands, workspace):
    ids, _ = add(WITH_IDS + "4,no code,\n", name="january.csv")
    commands.label([ids[0], *ids[2:]], "login")
    add(WITH_IDS + "5,lost box,delivery\n", name="both.csv")
    january = workspace.imports()[0].id
    assert loss_from_removing(workspace, january) == Loss(n_rows=1, n_kept=3, n_own_labels=1)
    commands.remove(january)
    assert [label for _, label in contents(workspace)] == ["login", "billing", "login", "delivery"]


@pytest.mark.parametrize("roles", [("unlabeled", "labeled"), ("labeled", "unlabeled")])
def test_a_file_added_in_two_roles_outlives_the_first(add, commands, workspace, roles):
    for role in roles:
        add(WITH_IDS, role)
    commands.remove(workspace.imports()[0].id)
    labels = ["delivery", "billing", None] if roles[1] == "labeled" else [None] * 3
    assert [label for _, label in contents(workspace)] == labels
    assert len(workspace.state().corpus.check_order) == 3


def test_test_rows_in_training_are_reported_in_either_order(add):
    add(JANUARY)
    _, report = add("text,label\nlate parcel,delivery\nlocked out,login\n", "test")
    assert report.in_test_and_training == 1
    assert add("text\nlocked out\n", "unlabeled")[1].in_test_and_training == 1


def test_a_test_file_needs_labels_and_a_class_of_the_project(add):
    with pytest.raises(SemisupError, match="needs a label"):
        add(JANUARY, "test")
    add(JANUARY)
    with pytest.raises(SemisupError, match='"0", "1", and none of them is among "billing"'):
        add("text,label\nlost box,0\nhigh price,1\n", "test")


def test_a_project_past_its_limit_is_left_as_it_was(add, workspace, monkeypatch):
    monkeypatch.setattr("semisup_core.limits.MAX_DOCUMENTS", 4)
    add("text\nlocked out\n")
    with pytest.raises(SemisupError, match="at most 4 documents"):
        add(JANUARY)
    assert (contents(workspace), len(workspace.state().classes)) == ([("locked out", None)], 0)


def test_a_removed_file_leaves_no_text_behind_and_typed_labels_return(add, commands, workspace):
    secret = "text,label\nzanzibar secret,private\nzanzibar matter,\n"
    add(JANUARY)
    ids, _ = add(secret)
    commands.label(ids[1:], "billing")
    workspace.space(workspace.state().corpus)

    commands.remove(workspace.imports()[1].id)
    files = [path for path in workspace.folder.rglob("*") if path.is_file()]
    assert not any(b"zanzibar" in path.read_bytes() for path in files)
    assert [entry.name for entry in workspace.state().classes.by_name] == ["billing", "delivery"]

    again, _ = add(secret)
    assert set(again).isdisjoint(ids)
    assert contents(workspace)[-1] == ("zanzibar matter", "billing")


FILES = st.dictionaries(st.sampled_from("uvwxyz"), st.sampled_from([None, "a", "b"]), min_size=1)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(FILES, min_size=2, max_size=4), st.integers(0, 3))
def test_after_a_removal_the_newest_file_that_is_left_labels_each_row(tmp_path_factory, files, at):
    commands = Commands(Workspace.create(tmp_path_factory.mktemp("project")))
    for number, rows in enumerate(files):
        commands.add(table_of(f"file {number}", list(rows), rows.values()), "labeled")
    commands.remove(commands.workspace.imports()[at % len(files)].id)
    del files[at % len(files)]
    expected = {text: None for rows in files for text in rows}
    expected |= {text: label for rows in files for text, label in rows.items() if label}
    assert sorted(contents(commands.workspace)) == sorted(expected.items())
