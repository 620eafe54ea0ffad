"""Tables with notes, guesses and probabilities, out and back in."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project
from semisup_core.cli import semisup


@pytest.fixture
def project(tmp_path, tickets):
    texts, labels = tickets(75)
    project = Project.create(tmp_path / "p")
    ids = project.add(texts, guesses=labels[1:] + labels[:1])
    project.label_many({id_: labels[id_ - 1] for id_ in ids[:9]})
    project.note(1, "first")
    return project


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet", "label-studio.json"])
def test_a_table_comes_back_as_it_was(project, tmp_path, ending):
    project.note(2, "=two\nlines")
    Project.open(project.path, "kim").note(2, "mine")
    project.export(path := tmp_path / f"table.{ending}", probabilities=True)
    project.note(1, "newer")
    before = project.table()
    project.add(path, "labeled")
    pd.testing.assert_frame_equal(project.table(), before)
    other = Project.create(tmp_path / "other")
    other.add(path, "labeled")
    assert other.labels() == project.labels()


def test_notes_and_guesses_that_were_edited_outside_count(project):
    table = project.table()
    table.loc[[1, 3], ["note", "guess"]] = [["changed", "login"], ["new", "login"]]
    project.add(table, "labeled")
    pd.testing.assert_frame_equal(project.table()[["note", "guess"]], table[["note", "guess"]])
    assert project.search("changed") == [1]


def test_the_users_own_column_of_notes_stays_theirs(tmp_path):
    project = Project.create(tmp_path / "p")
    project.add(pd.DataFrame({"text": ["a late parcel", "a high fee"], "note": ["own", "too"]}))
    project.note(1, "ours")
    before = project.table()
    project.add(before, "labeled")
    pd.testing.assert_frame_equal(project.table(), before)


def test_parquet_holds_probabilities_and_familiarity_as_numbers(project, tmp_path, tickets):
    texts, labels = tickets(75)
    project.label_many({id_: labels[id_ - 1] for id_ in project.suggest_checks(30)})
    model, source, out = project.train(), tmp_path / "new.csv", tmp_path / "out.parquet"
    model.save(saved := tmp_path / "m.semisup")
    pd.DataFrame({"text": [*texts[:3], "zebra"], "familiarity": "theirs"}).to_csv(source)
    flags = ["--precision=0.8", "--probabilities", "--familiarity"]
    done = CliRunner().invoke(semisup, ["predict", str(saved), str(source), f"--out={out}", *flags])
    assert done.exit_code == 0
    found = pd.read_parquet(out)
    expected = np.c_[model.familiarity(found["text"]), model.predict_proba(found["text"])]
    np.testing.assert_allclose(found.iloc[:, -expected.shape[1] :], expected, atol=1e-5)
    assert found["reason"].iloc[-1] == "unfamiliar"
