import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.map import colouring, layouts, scene
from semisup_core.map.layouts import layout_at_hand, layout_job, snapshot_is_stale
from semisup_core.map.scene import Scene, drawn_rows, lassoed_rows, map_fragment, predicted_counts
from semisup_core.palette import NO_CLASS
from semisup_core.project.commands import Commands
from semisup_core.runtime.space_job import SpaceJob
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.events import NONE


@pytest.fixture
def filled(workspace, tickets):
    """Rows 0 to 5 are labeled, 6 to 35 are not, and there are 4 background passages."""
    texts, labels = tickets(40)
    Commands(workspace).add(table_of("labeled", texts[:6], labels[:6]), "labeled")
    Commands(workspace).add(table_of("unlabeled", texts[6:36]), "unlabeled")
    Commands(workspace).add(table_of("background", texts[36:]), "background")
    return workspace


def type_label(workspace, rows, name):
    Commands(workspace).label(workspace.state().corpus.ids_of_rows(rows), name)


def names_of(chosen):
    return [chosen.groups[code].name for code in chosen.codes]


def scene_of(workspace, **look):
    state = workspace.state()
    layout = layout_at_hand(workspace, layout_job(workspace), state.corpus)
    return Scene(state, workspace.space(state.corpus), layout, colouring.by_label(state), **look)


def test_the_provisional_layout_serves_until_the_final_one_is_cached(filled, monkeypatch):
    job, corpus = layout_job(filled), filled.state().corpus
    provisional = layout_at_hand(filled, job, corpus)
    assert provisional.provisional
    assert provisional.places.shape == (40, 2)

    monkeypatch.setattr(layouts, "umap_places", lambda *_, progress: -provisional.places)
    filled.results.get(job, corpus)
    type_label(filled, [10], "login")
    reopened = type(filled)(filled.folder)
    final = layout_at_hand(reopened, job, reopened.state().corpus)
    assert not final.provisional
    assert np.array_equal(final.places, -provisional.places)
    assert final.key != provisional.key


def test_drawing_a_map_does_not_import_umap():
    code = "import sys, semisup_core.map.scene; sys.exit('umap' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_snapshot_knows_only_the_words_that_were_labeled_by_then(workspace):
    Commands(workspace).add(table_of("a", ["donkey hoof", "cat fur"], ["horse", "cat"]), "labeled")
    Commands(workspace).add(table_of("b", ["mule", "donkey", "mule hoof"]), "unlabeled")
    n_events, corpus = len(workspace.state().log), workspace.state().corpus
    type_label(workspace, [0], "equine")
    assert not snapshot_is_stale(workspace.state(), n_events)
    type_label(workspace, [4], "equine")
    assert snapshot_is_stale(workspace.state(), n_events)

    def n_unknown(after):
        return layout_at_hand(workspace, layout_job(workspace, after), corpus).n_unknown

    assert n_unknown(n_events) == 1
    assert n_unknown(len(workspace.state().log)) == 0


def test_a_lasso_takes_the_places_inside_a_concave_outline():
    places = np.array([[0.5, 2], [1.5, 2], [2.5, 2], [1.5, 0.5], [4, 1]])
    letter_u = np.array([[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]])
    assert lassoed_rows(places, letter_u).tolist() == [0, 2, 3]
    assert lassoed_rows(places, letter_u[::-1]).tolist() == [0, 2, 3]
    assert lassoed_rows(places, letter_u + 10).tolist() == []


def test_a_round_lasso_agrees_with_the_distance_from_its_centre():
    places = np.random.default_rng(0).uniform(-1, 1, (2000, 2))
    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    circle = 0.7 * np.column_stack([np.cos(angles), np.sin(angles)])
    rows = lassoed_rows(places, circle)
    assert np.array_equal(rows, np.flatnonzero(np.hypot(*places.T) < 0.7))


def test_queueing_leaves_out_labeled_texts_and_checks(filled):
    Commands(filled).show_check(9)
    Commands(filled).send_to_queue(range(6, 11))
    assert np.flatnonzero(filled.state().labels.queued != NONE).tolist() == [6, 7, 9]


def test_a_check_shows_no_prediction_until_it_is_answered(filled):
    Commands(filled).show_check(9)
    Commands(filled).show_check(10)
    type_label(filled, [9], "billing")
    Commands(filled).label_in_bulk(plan_bulk(filled.state(), [9]), "billing")
    state, fit = filled.state(), filled.fit("auto")

    for by in (colouring.by_prediction, colouring.by_confidence):
        hidden = np.array(names_of(by(state, fit))) == "Check, not yet answered"
        assert np.flatnonzero(hidden).tolist() == [8]
    assert sum(n for _, n in predicted_counts(state, fit, np.array([8, 9, 10]))) == 2


def test_an_older_fit_is_coloured_by_the_classes_of_now(filled):
    fit = filled.fit("auto")
    Commands(filled).merge_class(0, into=2)
    Commands(filled).delete_class(1)
    found = names_of(colouring.by_prediction(filled.state(), fit))
    assert found[:3] == ["login", "No prediction yet", "login"]


def test_roles_tell_how_each_text_got_its_label(filled):
    type_label(filled, [6], "login")
    Commands(filled).label_in_bulk(plan_bulk(filled.state(), [8]), "login")
    Commands(filled).send_to_queue([9])
    assert names_of(colouring.by_role(filled.state()))[5:10] == [
        *("Labeled in a file", "Labeled one by one", "Labeled in bulk", "Queued", "Unlabeled")
    ]


def test_an_uploaded_column_is_grouped_by_value_or_by_range(workspace):
    lines = [f"text {n},{'ab'[n % 2] if n else ''},{n + 1},v{n}" for n in range(100)]
    upload = Upload("a.csv", "\n".join(["text,team,age,note", *lines]).encode())
    options = ReadOptions(text_columns=("text",), label_column="", id_column="")
    Commands(workspace).add(read_table(upload, options), "unlabeled")
    corpus = workspace.state().corpus
    team, age, note = (
        names_of(colouring.by_column(workspace, corpus, column))
        for column in colouring.uploaded_columns(workspace)
    )
    assert team[:3] == ["Empty", "b", "a"]
    assert age == [f"{n // 20 * 20 + 1} to {n // 20 * 20 + 20}" for n in range(100)]
    assert note.count("Other values") == 80


def test_a_column_of_times_is_coloured_by_period_from_first_to_last(workspace):
    lines = [f"text {n},2024-{12 - n % 12:02}-{1 + n // 12:02} 09:{n % 60:02}" for n in range(96)]
    upload = Upload("a.csv", "\n".join(["text,sent", *lines, "late,unknown"]).encode())
    options = ReadOptions(text_columns=("text",), label_column="", id_column="")
    Commands(workspace).add(read_table(upload, options), "unlabeled")
    corpus = workspace.state().corpus
    found = colouring.by_column(workspace, corpus, "sent")
    assert names_of(found) == [*(f"2024-{12 - n % 12:02}" for n in range(96)), "(no date)"]
    colours = [group.colour for group in found.groups]
    assert (colours[0], *colours[-2:]) == (colouring.SCALE[0], colouring.SCALE[-1], NO_CLASS)
    assert len(set(colours)) == len(colours)


def test_a_sample_keeps_every_typed_label_and_otherwise_stays_put(filled, monkeypatch):
    monkeypatch.setattr(scene, "MAX_POINTS", 14)
    before = drawn_rows(filled.state())
    assert len(before) == 14
    assert set(range(6)) <= set(before)

    left_out = np.setdiff1d(np.arange(36), before)
    Commands(filled).label_in_bulk(plan_bulk(filled.state(), left_out + 1), "login")
    assert np.array_equal(drawn_rows(filled.state()), before)

    type_label(filled, left_out[:1], "login")
    assert np.setdiff1d(drawn_rows(filled.state()), before).tolist() == [left_out[0]]
    type_label(filled, left_out, "login")
    assert np.array_equal(drawn_rows(filled.state()), left_out)


def test_labels_change_the_look_of_a_scene_and_not_its_parcels(filled):
    before, parcels = scene_of(filled).parts()
    type_label(filled, [20], "login")
    after, same_parcels = scene_of(filled, lit=np.array([3, 20])).parts()

    assert list(parcels) == list(same_parcels)
    assert before["groups"][before["codes"][20]]["name"] == "No label"
    assert after["groups"][after["codes"][20]]["name"] == "login"
    assert (after["labeled"], after["lit"]) == ([0, 1, 2, 3, 4, 5, 20], [3, 20])


def test_the_background_is_a_layer_of_its_own(filled):
    look, parcels = scene_of(filled, background=True).parts()
    assert [look["groups"][code]["name"] for code in look["codes"][36:]] == ["Background"] * 4
    assert parcels[look["documents"]]()["texts"][36:] == filled.state().corpus.passages
    assert len(scene_of(filled).parts()[0]["codes"]) == 36


def test_texts_cannot_break_out_of_the_standalone_map(workspace):
    text = "</script><img src=x> <!-- & {{ 1 }}"
    Commands(workspace).add(table_of("a", [text, "plain"], ["<b>bold</b>", "b"]), "labeled")
    html = map_fragment(workspace)
    assert "<img src=x" not in html
    assert "<b>bold" not in html
    shown = json.loads(re.search(r"^chart\.show\((.*)\);$", html, re.MULTILINE)[1])
    assert shown["documents"]["texts"] == [text, "plain"]


def test_a_worker_reads_only_the_matrices_that_a_map_needs(filled):
    corpus, job = filled.state().corpus, SpaceJob("english")
    whole, layout = filled.space(corpus), replace(layout_job(filled), provisional=True)
    workers = Workspace(filled.folder).results
    light = job.for_layout(workers, corpus)
    assert set(light.texts.known) == {light.terms, light.weighted}
    assert job.for_layout(filled.results, corpus) is whole
    assert layout.run(workers, corpus).key == layout.run(filled.results, corpus).key
