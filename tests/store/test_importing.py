import pytest

from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload
from semisup_core.project.commands import Commands


def add(workspace, csv, role="labeled"):
    return Commands(workspace).add(read_table(Upload("file.csv", csv.encode())), role)


def contents(workspace):
    state = workspace.state()
    return [(text, state.label_name(at)) for at, text in enumerate(state.corpus.texts)]


JANUARY = "text,label\nlate parcel,delivery\nmany thanks,\nmany thanks,\nwrong bill,billing\n"


def test_every_row_is_kept_and_the_same_file_twice_adds_nothing(workspace):
    ids, report = add(workspace, JANUARY)
    assert (report.read, report.added, report.labeled, report.copies) == (4, 4, 2, 2)
    again, report = add(workspace, JANUARY)
    assert (again, report.added, report.repeated) == (ids, 0, 4)
    assert len(workspace.store.imports()) == 1


def test_a_growing_export_adds_only_its_new_rows_and_keeps_typed_labels(workspace):
    ids, _ = add(workspace, JANUARY)
    Commands(workspace).label(ids[:1], "complaint")
    _, report = add(workspace, JANUARY + "many thanks,\nlocked out,login\n")
    assert (report.added, report.repeated, report.conflicts) == (2, 4, 1)
    assert contents(workspace)[0] == ("late parcel", "complaint")


def test_the_same_words_in_another_month_are_other_rows(workspace):
    add(workspace, JANUARY)
    assert add(workspace, "text,label\nmany thanks,\nlocked out,login\n")[1].added == 2
    add(workspace, "day,text\n2026-01-01,all fine now\n", "unlabeled")
    assert add(workspace, "day,text\n2026-02-01,all fine now\n", "unlabeled")[1].added == 1


def test_ids_tell_repeats_in_overlapping_files(workspace):
    add(workspace, "id,text\n1,late parcel\n2,many thanks\n", "unlabeled")
    _, report = add(workspace, "id,text,label\n2,many thanks,praise\n3,many thanks,\n")
    assert (report.added, report.repeated, report.labeled) == (1, 1, 1)
    assert contents(workspace)[1:] == [("many thanks", "praise")] * 2


def test_a_conflicting_label_is_kept_as_given_and_reported(workspace):
    add(workspace, "text,label\nlate parcel,delivery\n")
    for _ in range(2):
        _, report = add(workspace, "text,label\nlate parcel,billing\n")
    assert report.conflicts == 1
    assert contents(workspace) == [("late parcel", "delivery"), ("late parcel", "billing")]


def test_test_rows_in_training_are_reported_in_either_order(workspace):
    add(workspace, JANUARY)
    _, report = add(workspace, "text,label\nlate parcel,delivery\nlocked out,login\n", "test")
    assert report.in_test_and_training == 1
    assert add(workspace, "text\nlocked out\n", "unlabeled")[1].in_test_and_training == 1


def test_a_test_file_needs_its_labels(workspace):
    with pytest.raises(SemisupError, match="needs a label"):
        add(workspace, JANUARY, "test")


def test_a_project_past_its_limit_is_left_as_it_was(workspace, monkeypatch):
    monkeypatch.setattr("semisup_core.store.importing.MAX_DOCUMENTS", 3)
    with pytest.raises(SemisupError, match="at most 3 documents"):
        add(workspace, JANUARY)
    assert (contents(workspace), len(workspace.state().classes)) == ([], 0)


def test_a_removed_import_leaves_no_text_behind_and_typed_labels_return_with_it(workspace):
    secret = "text,label\nzanzibar secret,private\nzanzibar matter,\n"
    add(workspace, JANUARY)
    ids, _ = add(workspace, secret)
    Commands(workspace).label(ids[1:], "billing")
    workspace.space(workspace.state().corpus)

    Commands(workspace).remove(workspace.store.imports()[1].id)
    files = [path for path in workspace.folder.rglob("*") if path.is_file()]
    assert not any(b"zanzibar" in path.read_bytes() for path in files)
    assert set(workspace.state().classes.ids_by_key) == {"delivery", "billing"}

    again, _ = add(workspace, secret)
    assert set(again).isdisjoint(ids)
    assert contents(workspace)[-1] == ("zanzibar matter", "billing")
