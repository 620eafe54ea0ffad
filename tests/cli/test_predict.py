import csv
import json
import socket
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest
from click.testing import CliRunner

from semisup_core import Project, load_model
from semisup_core.cli import semisup
from semisup_core.files.reading import read_table
from semisup_core.models import predicting


@pytest.fixture
def folder(tmp_path, tickets, monkeypatch):
    """The working folder, with a model and 300 new texts in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(predicting, "BATCH_ROWS", 40)
    project = Project.create("project")
    texts, labels = tickets(30)
    project.add(texts, "labeled", labels)
    project.train("naive-bayes").save("model")
    (tmp_path / "new.csv").write_text("\n".join(["text", *tickets(300, seed=1)[0]]))
    return tmp_path


def predict(*arguments):
    return CliRunner().invoke(semisup, ["predict", "model", *arguments])


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream))


def test_answers_are_the_models_in_order_across_batches(folder, tickets):
    assert predict("new.csv", "--out", "out.csv").stdout == "Saved out.csv: 300 rows.\n"
    header, *rows = rows_of(folder / "out.csv")
    texts, labels, confidences = zip(*rows, strict=True)
    model = load_model("model")
    assert header == ["text", "predicted_label", "confidence"]
    assert list(texts) == tickets(300, seed=1)[0]
    assert list(labels) == list(model.predict(texts))
    expected = model.predict_proba(texts).max(axis=1)
    np.testing.assert_allclose(np.array(confidences, float), expected, atol=1e-6)


def test_several_files_keep_all_their_columns_and_rows(folder):
    (folder / "a.csv").write_text("id;text;confidence\n007;=invoice refund;high\n008;;low\n")
    (folder / "b.jsonl").write_text('{"body": "parcel late courier", "id": 9}\n')
    result = predict("a.csv", "b.jsonl", "--out", "out.csv")
    header, *rows = rows_of(folder / "out.csv")
    assert header == ["id", "text", "confidence", "body", "predicted_label", "semisup_confidence"]
    assert [row[:-1] for row in rows] == [
        ["007", "'=invoice refund", "high", "", "billing"],
        ["008", "", "low", "", ""],
        ["9", "", "", "parcel late courier", "delivery"],
    ]
    assert "1 row with no text" in result.stderr
    assert [row.label for row in read_table(folder / "out.csv").rows] == [None]


def test_a_fault_late_in_a_file_leaves_the_old_results(folder):
    (folder / "out.jsonl").write_text("old")
    (folder / "bad.csv").write_text("text,id\n" + "invoice,1\n" * 3000 + "one,cell,more\n")
    result = predict("bad.csv", "--out", "out.jsonl")
    assert (result.exit_code, (folder / "out.jsonl").read_text()) == (1, "old")
    assert "line 3,002" in result.stderr


def test_the_limits_of_a_project_do_not_apply(folder, monkeypatch):
    monkeypatch.setattr("semisup_core.limits.MAX_DOCUMENTS", 10)
    monkeypatch.setattr("semisup_core.limits.MAX_UNPACKED_BYTES", 10)
    predict("new.csv", "--out", "out.json")
    assert len(json.loads((folder / "out.json").read_text())) == 300


def test_memory_does_not_grow_with_the_rows(folder, monkeypatch):
    monkeypatch.setattr(predicting, "BATCH_ROWS", 1000)
    monkeypatch.setattr("semisup_core.files.sources.ENCODING_SAMPLE", 1000)
    monkeypatch.setattr("semisup_core.files.formats.choosing.SAMPLE_CHARACTERS", 1000)

    def peak(n_rows):
        (folder / "long.csv").write_text("text,id\n" + "invoice refund,1\n" * n_rows)
        tracemalloc.start()
        assert predict("long.csv", "--out", "out.csv").exit_code == 0
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(3000) * 1.3 > peak(9000)


def test_a_cluster_of_two_processes_gives_the_same_file(folder):
    distributed = pytest.importorskip("distributed")
    predict("new.csv", "new.csv", "--out", "here.csv")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        flags = ["--out", "there.csv", "--scheduler", cluster.scheduler_address]
        result = predict("new.csv", "new.csv", *flags)
        with cluster.get_client() as client:
            executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert result.exit_code == 0, result.output
    assert (folder / "there.csv").read_bytes() == (folder / "here.csv").read_bytes()
    assert [count > 0 for count in executed.values()] == [True, True]


def test_a_scheduler_that_does_not_answer_is_named(folder, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(predicting, "CLUSTER_WAIT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = predict("new.csv", "--out", "out.csv", "--scheduler", address)
    assert result.exit_code == 1
    assert f"cluster at {address}" in result.stderr
    assert not (folder / "out.csv").exists()


def test_a_model_remembers_its_text_columns(folder, tickets):
    texts, labels = tickets(30)
    rows = [
        f"{t[:20]},{t[20:]},Thank you for your patience,{x}"
        for t, x in zip(texts, labels, strict=True)
    ]
    (folder / "a.csv").write_text("\n".join(["Subject,Rest,text,label", *rows]))
    columns = ["--text-column", "Subject", "--text-column", "Rest"]
    train = ["train", "--labeled", "a.csv", "--method", "naive-bayes", "--out", "model"]
    CliRunner().invoke(semisup, [*train, *columns])
    predict("a.csv", "--out", "told.csv", *columns)
    predict("a.csv", "--out", "remembered.csv")
    assert rows_of(folder / "remembered.csv") == rows_of(folder / "told.csv")
    assert '"Subject" and "Rest"' in load_model("model").card
    assert 'learned from "Subject", "Rest"' in predict("new.csv", "--out", "out.csv").stderr


def test_an_empty_text_has_no_class_in_python_either(folder):
    model = load_model("model")
    assert model.predict(["", "invoice refund", " \n"]).tolist() == [None, "billing", None]
    assert model.predict([]).tolist() == []


def test_the_guard_against_formulas_is_announced_and_can_be_left_off(folder):
    (folder / "a.csv").write_text("text\n@shop parcel late\n")
    assert "This changed 1 cell" in predict("a.csv", "--out", "out.csv").stderr
    assert predict("a.csv", "--out", "out.raw.csv").stderr == ""
    assert rows_of(folder / "out.raw.csv")[1][0] == "@shop parcel late"


def test_tasks_for_label_studio_always_have_a_text(folder):
    (folder / "a.csv").write_text("Comment\nparcel late\n")
    predict("a.csv", "--out", "out.label-studio.json")
    (task,) = json.loads((folder / "out.label-studio.json").read_text())
    assert task["data"]["text"] == "parcel late"


def test_inspect_shows_a_models_card(folder):
    assert (
        CliRunner().invoke(semisup, ["inspect", "model"]).stdout == load_model("model").card + "\n"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch.")
@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_an_unfinished_file_goes_on_sigterm_or_else_with_the_next_run(folder, stop):
    (folder / "long.csv").write_text("text\n" + "invoice refund parcel\n" * 2_000_000)
    command = [sys.executable, "-m", "semisup_core", "predict", "model", "long.csv"]
    with subprocess.Popen([*command, "--out", "first.csv"]) as process:
        while not list(folder.glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.05)
        predict("new.csv", "--out", "first.csv")
        assert list(folder.glob(".*.part")), "a running command keeps its file"
        getattr(process, stop)()
    assert bool(list(folder.glob(".*"))) == (stop == "kill")
    predict("new.csv", "--out", "second.csv")
    assert not list(folder.glob(".*"))


def test_a_file_that_names_its_annotator_is_scored_like_any_other(folder, tickets):
    rows = [f"{text},{label}" for text, label in zip(*tickets(30, seed=2), strict=True)]
    (folder / "plain.csv").write_text("\n".join(["text,label", *rows]))
    (folder / "signed.csv").write_text(
        "\n".join(["annotator,text,label", *(f"kim,{r}" for r in rows)])
    )
    plain, signed = (
        predict(name, "--out", "out.csv").stdout for name in ("plain.csv", "signed.csv")
    )
    assert "Accuracy" in plain
    assert signed == plain
