"""Kills, full disks and damage. None may lose a label or leave a half-written file in place."""

import shutil
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")

PRELUDE = """
import os, sys, psutil
from semisup_core import Project, SemisupError
project = Project.open(sys.argv[1])

def die_in(owner, name, call=1):
    "Be killed just after the given call of a function."
    real, calls = getattr(owner, name), []
    def fatal(*arguments, **options):
        result = real(*arguments, **options)
        calls.append(1)
        if len(calls) == call:
            psutil.Process().kill()
        return result
    setattr(owner, name, fatal)
"""


@pytest.fixture
def project(tmp_path, tickets):
    project = Project.create(tmp_path / "project")
    texts, labels = tickets(120)
    for document_id, label in zip(project.add(texts), labels[:12], strict=False):
        project.label(document_id, label)
    before = project.labels()
    yield project
    if project.path.exists():
        assert before.items() <= Project.open(project.path).labels().items()


def start(project, script, *arguments):
    command = [sys.executable, "-c", PRELUDE + script, str(project.path), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def run(project, script, *arguments):
    with start(project, script, *arguments) as process:
        return process.stdout.read(), process.wait()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def settled_space(live):
    return wait_for(lambda: not (status := live.space()).behind and status)


def workers_of(project):
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if {"semisup_core.runtime.worker", str(project.path)} <= set(process.info["cmdline"] or ())
    ]


def predicts(project):
    return project.train("em").predict(["refund my invoice"]).tolist() == ["billing"]


def test_a_kill_during_import_leaves_none_of_it(project):
    script = """
from semisup_core.project import commands
die_in(commands, "import_table")
project.add([f"text {n}" for n in range(20000)], "labeled", ["new"] * 20000)
"""
    assert run(project, script)[1] != 0
    state = Workspace(project.path).state()
    assert (len(state.corpus), len(state.classes)) == (120, 3)


def test_a_kill_while_the_space_is_written_leaves_no_part_of_it(project):
    script = "import numpy; die_in(numpy.lib.format, 'write_array', 2); project.train()"
    assert run(project, script)[1] != 0
    assert not list(project.path.glob("cache/*.zip"))
    assert predicts(project)
    assert not list(project.path.glob("cache/.*"))


def test_a_kill_during_export_leaves_the_earlier_file(project, tmp_path):
    project.train("em").save(tmp_path / "model")
    script = """
model = project.train("baseline")
import numpy; die_in(numpy.lib.format, "write_array")
model.save(sys.argv[2])
"""
    assert run(project, script, tmp_path / "model")[1] != 0
    assert load_model(tmp_path / "model").method == "em"


def test_a_worker_that_dies_is_reported_and_can_be_started_again(project):
    live = Live(Workspace(project.path))
    live.space()
    wait_for(lambda: workers_of(project))[0].kill()
    assert "stopped unexpectedly" in str(settled_space(live).error)
    live.retry(live.workspace.space_job())
    assert settled_space(live).value.n_examples == 120


def test_cancelling_ends_the_worker(project):
    live = Live(Workspace(project.path))
    live.space()
    wait_for(lambda: workers_of(project))
    live.cancel(live.workspace.space_job())
    assert "cancelled" in str(settled_space(live).error)
    assert not workers_of(project)


def test_the_worker_ends_with_a_killed_server(project):
    workspace = Workspace(project.path)
    entry = workspace.results.path(workspace.space_job(), workspace.state().corpus)
    script = """
from semisup_core.runtime.live import Live
Live(project._workspace).space()
import time; time.sleep(600)
"""
    # Holding the entry's lock keeps the worker from ever finishing by itself.
    with workspace.results.cache.building(entry), start(project, script) as server:
        try:
            (worker,) = wait_for(lambda: workers_of(project))
        finally:
            server.kill()
        wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert not entry.exists()


def test_two_programs_label_one_project_at_once(project):
    script = """
for document_id in range(int(sys.argv[2]), 121, 2):
    project.label(document_id, f"class {document_id % 5}")
"""
    with start(project, script, 21) as odd, start(project, script, 22) as even:
        assert (odd.wait(), even.wait()) == (0, 0)
    labels = project.labels()
    assert all(labels[number] == f"class {number % 5}" for number in range(21, 121))
    assert len(Workspace(project.path).state().classes) == 3 + 5


def test_a_command_runs_on_a_project_that_the_app_has_open(project, tmp_path):
    live = Live(Workspace(project.path))
    live.space()
    flags = [f"--project={project.path}", f"--out={tmp_path / 'model'}"]
    subprocess.run([sys.executable, "-m", "semisup_core", "train", *flags], check=True)
    shown = wait_for(lambda: live.fit("auto").value)
    saved = load_model(tmp_path / "model").predict_proba(shown.state.corpus.examples)
    np.testing.assert_allclose(saved, shown.scores.probabilities, atol=1e-5)


@posix_only
def test_a_full_disk_gives_messages_and_leaves_everything_whole(project, tmp_path):
    script = """
import resource
model = project.train("em")
project._workspace.results.cache.clear()
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
for attempt in (
    lambda: project.label(50, "billing"),
    lambda: project.add(["one more"]),
    lambda: model.save(sys.argv[2]),
    lambda: Project.open(sys.argv[1]).train(),
):
    try:
        attempt()
    except SemisupError as error:
        print(error)
"""
    printed, _ = run(project, script, tmp_path / "model")
    assert ["space" in line for line in printed.splitlines()] == [True] * 4
    assert [path.name for path in tmp_path.iterdir()] == ["project"]
    assert not list(project.path.glob("cache/*.zip*"))
    project.label(50, "billing")
    assert len(project.labels()) == 13


@pytest.mark.parametrize("damage", ["deleted", "cut", "flipped"])
def test_a_deleted_or_damaged_cache_is_rebuilt(project, damage):
    expected = project.train().predict_proba(["refund my invoice"])
    for path in project.path.glob("cache/*.zip"):
        content = path.read_bytes()
        half = len(content) // 2
        rest = b"" if damage == "cut" else bytes(64) + content[half + 64 :]
        path.write_bytes(content[:half] + rest)
    if damage == "deleted":
        shutil.rmtree(project.path / "cache")
    again = Project.open(project.path).train().predict_proba(["refund my invoice"])
    np.testing.assert_allclose(again, expected, atol=1e-5)


def test_reopening_rebuilds_nothing(project, monkeypatch):
    project.train()
    project.add(["a test text"], "test", ["billing"])
    monkeypatch.setattr("semisup_core.runtime.space_job.build_space", None)
    assert predicts(Project.open(project.path))


def test_a_project_deleted_just_as_it_is_read_is_not_made_anew(tmp_path, monkeypatch):
    project = Project.create(tmp_path / "odd ?#% näme")
    (file := project.path / "project.sqlite").unlink()
    monkeypatch.setattr(type(file), "is_file", lambda _: True)
    with pytest.raises(SemisupError):
        project.labels()
    assert not file.exists()
