"""The charts of shares by group, on Compare and in the report."""

import re

import numpy as np
import pandas as pd
import pytest

from pages.results.figures import groups_figure, periods_figure
from semisup_core import Project
from semisup_core.assessment.groups import groups_by
from semisup_core.assessment.shares.by_group import group_shares


@pytest.fixture
def project(tmp_path, tickets):
    """Every row is labeled. Billing is all of the north, and months 3 to 9 have no rows."""
    texts, labels = tickets(120)
    north = (np.array(labels) == "billing") & (np.arange(120) < 90)
    months = np.array(["01", "02", "10", "11"]).repeat(30)
    rows = {"text": texts, "label": labels, "region": np.where(north, "north", "south")}
    project = Project.create(tmp_path / "p")
    project.add(pd.DataFrame(rows).assign(opened=[f"2025-{m}-15" for m in months]), "labeled")
    return project


def shares_by(project, column):
    fit = project._workspace.fit("baseline")
    return group_shares(fit, groups_by(project._workspace, fit.state.corpus, column))


def test_each_mark_is_on_the_line_of_its_own_class(project):
    traces = groups_figure(shares_by(project, "region").entries).data
    for points, marks in zip(traces[::2], traces[1::2], strict=True):
        assert marks.y == points.y and marks.textposition == "middle right"


def test_months_without_rows_take_their_room_and_break_the_line(project):
    found = shares_by(project, "opened")
    figure = periods_figure(found.entries, found)
    line = figure.data[2]
    assert np.round(line.x).tolist() == [0, 1, 2, 9, 10] and line.y[2] is None
    assert figure.layout.xaxis.ticktext == tuple(f"2025-{month:02}" for month in range(1, 12))


def test_the_reports_bars_are_on_one_scale(project, tmp_path, monkeypatch):
    monkeypatch.setattr("semisup_core.reporting.report.map_fragment", lambda *_: "")
    project.export(tmp_path / "r.html", by="region", method="baseline")
    page = (tmp_path / "r.html").read_text("utf-8").split("Class shares by")[1]
    bars = re.findall(r'<b>([\d.]+)%</b>.*?<div style="width: ([\d.]+)%', page, re.S)[:6]
    assert len(bars) == 6 and all(share == width for share, width in bars)


def test_groups_are_not_told_that_none_has_moved(tmp_path, tickets):
    texts, labels = tickets(300)
    project = Project.create(tmp_path / "q")
    ids = project.add(pd.DataFrame({"text": texts, "side": ["a", "b"] * 150}), text_column="text")
    truth = dict(zip(ids, labels, strict=True))
    project.label_many({id_: truth[id_] for id_ in [*ids[:30], *project.suggest_checks(40)]})
    assert "none has moved" in project.shares().attrs["caption"]
    assert "moved" not in project.shares(by="side").attrs["caption"]
