"""Documents that are labeled by paragraph: figures keep each one's together, and results add up."""

import random

import numpy as np
import pandas as pd
import pytest

from semisup_core import Project, SemisupError
from semisup_core.assessment.holdout import folds_of
from semisup_core.assessment.statistics.estimate import design_effect
from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.models.cross_fitting import splits
from semisup_core.models.fit import teaching_positions
from semisup_core.store.wholes import UNCUT, number_wholes


def write(folder, names, seed=0):
    """Only its speaker's own words tell a paragraph's class, so nothing carries to a new file."""
    rng = random.Random(seed)
    for name in names:
        own = ["".join(rng.choices("bdgklmnprst", k=7)) for _ in range(6)]
        lines = [" ".join([*rng.sample(own, 4), f"turn {n}"]) for n in range(8)]
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join([*lines, "Thank you for your time."]))
    return folder


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "project")
    project.add(write(tmp_path / "talks", [f"{n}.txt" for n in range(20)]), text_per="paragraph")
    return project


def test_checks_are_scored_by_fits_that_know_nothing_of_their_document(project):
    table = project.table()
    truth = table["file"].map(lambda name: "AB"[int(name[:-4]) % 2])
    for id_ in table.index[table["paragraph"] == "1"]:
        project.label(id_, truth[id_])
    for check in project.suggest_checks(60):
        project.label(check, truth[check])
    state = project._workspace.state()
    corpus, files = state.corpus, table["file"].to_numpy()
    for rest, holds in splits(state, teaching_positions(state)):
        assert not {*files[rest]} & {*corpus.by_row(files)[holds]}
    estimate = project.estimate()
    assert (project.table()["predicted_label"] == truth).mean() > 0.9
    assert estimate.accuracy < 0.7
    low, high = wilson(estimate.accuracy, estimate.n)
    assert estimate.high - estimate.low > 1.2 * (high - low)


def test_imported_labels_and_test_files_keep_documents_together(tmp_path):
    project = Project.create(tmp_path / "project")
    names = [f"{'AB'[n % 2]}/{n}.txt" for n in range(8)]
    project.add(write(tmp_path / "train", names), "labeled", text_per="paragraph")
    table = project.table()
    files = table["file"].to_numpy()
    parts = folds_of(project._workspace.state()).splits()
    assert len(parts) == 5 and not any({*files[rest]} & {*files[held]} for rest, held in parts)

    # Other documents under the same names count, and more of a document that taught does not.
    project.add(write(tmp_path / "test", names[:2], seed=1), "test")
    more = pd.DataFrame({"id": ["A/2.txt ¶ 10"], "text": ["One more turn"], "label": ["A"]})
    project.add(more, "test")
    assert project.estimate().n == 2 * 9


def test_an_id_that_comes_again_with_another_text_is_of_another_document():
    ids = ["a ¶ 1", "a ¶ 2", None, "b ¶ 1", "a ¶ 2", "a ¶ 3", "a ¶ 1", "a ¶ 2"]
    assert number_wholes(ids, [1, 2, 3, 4, 2, 5, 6, 7]).tolist() == [0, 0, UNCUT, 1, 0, 0, 2, 2]


def test_intervals_hold_where_a_documents_passages_go_wrong_together():
    rng, documents, n_held = np.random.default_rng(0), np.repeat(np.arange(15), 10), np.zeros(2)
    for _ in range(400):
        right = rng.random(150) < rng.beta(1.5, 0.5, 15)[documents]
        low, high = wilson(right.mean(), 150 / np.array([1, design_effect(right, documents)]))
        n_held += (low <= 0.75) & (high >= 0.75)
    assert n_held[0] / 400 < 0.8 and n_held[1] / 400 > 0.93


def test_results_roll_up_to_the_document(project, tmp_path):
    for id_ in range(1, 10):
        project.label(id_, "A" if id_ < 4 else "B")
    project.export(tmp_path / "documents.csv", documents=True)
    found, table = pd.read_csv(tmp_path / "documents.csv"), project.table()
    assert found.iloc[0].tolist() == ["0.txt", 9, 9, "B", 3, 6]
    counts = pd.crosstab(table["file"], table["final_label"]).loc[found["document"]]
    assert found[["A", "B"]].to_numpy().tolist() == counts.to_numpy().tolist()

    (plain := Project.create(tmp_path / "plain")).add(["A text"])
    with pytest.raises(SemisupError, match="not paragraphs"):
        plain.export(tmp_path / "none.csv", documents=True)
