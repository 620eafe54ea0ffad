from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook
from pptx import Presentation

from semisup_core import Project
from semisup_core.cli import semisup
from semisup_core.errors import SemisupError
from semisup_core.project.commands import Commands
from semisup_core.project.samples import answer_key, fill_with_sample
from semisup_core.project.simulating.play import sample_annotator

HOSTILE = '=1+1 <b>&{0}%s "x"'


@pytest.fixture
def project(workspace, tickets):
    texts, labels = tickets(90)
    texts[0] += " fish &amp; chips\x0b"
    labels = [HOSTILE if label == "billing" else label for label in labels]
    regions = ["North", "=A1"] * 45
    days = pd.date_range("2025-01-01", periods=90, freq="7D")
    project = Project(workspace)
    project.add(pd.DataFrame({"text": texts, "a/b": regions, "w": [1, 2, 5] * 30, "day": days}))
    project.label_many({at: labels[at - 1] for at in [1, 2, 3, *project.suggest_checks(30)]})
    Commands(workspace).quote(1, workspace.state().classes.id_of(HOSTILE))
    return project


def test_the_slides_have_the_shares_on_one_scale_with_error_bars_and_quotes(project, tmp_path):
    flags = ["--by=a/b", "--by=day", "--weight=w", f"--out={tmp_path / 'deck.pptx'}"]
    assert CliRunner().invoke(semisup, ["export", str(project.path), *flags]).exit_code == 0
    shapes = [shape for one in Presentation(tmp_path / "deck.pptx").slides for shape in one.shapes]
    overall, by_region, by_month = (shape.chart for shape in shapes if shape.has_chart)

    shares = project.shares(weight="w")
    assert [*overall.plots[0].categories] == shares["label"].tolist()
    assert overall.series[0].values == pytest.approx(shares["share"].tolist())
    bars = [
        [*map(float, overall.series[0]._element.xpath(f".//c:{end}//c:v/text()"))]
        for end in ("plus", "minus")
    ]
    assert np.allclose(bars, [shares["high"] - shares["share"], shares["share"] - shares["low"]])
    cells = project.shares("a/b", weight="w").groupby("label")["share"]
    for series in by_region.series:
        assert series.values == pytest.approx(cells.get_group(series.name).tolist())
    assert len({chart.value_axis.maximum_scale for chart in (overall, by_region, by_month)}) == 1

    data = load_workbook(BytesIO(by_region.part.chart_workbook.xlsx_part.blob))["Sheet1"]
    assert HOSTILE in [cell.value for cell in data[1]]
    assert "f" not in {cell.data_type for row in data for cell in row}
    assert any("fish & chips”" in shape.text for shape in shapes if shape.has_text_frame)


def test_the_workbook_has_the_cross_tables_and_comes_back_as_the_table(project, tmp_path):
    project.describe("login", definition="+Passwords")
    project.export(path := tmp_path / "book.xlsx", by="a/b", weight="w")
    book = load_workbook(path)
    assert book.sheetnames == ["Results", "Codebook", "Shares", "By a b"]
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert "+Passwords" in pd.read_excel(path, "Codebook", engine="calamine")["definition"].tolist()
    found = pd.read_excel(path, "By a b", index_col=0, nrows=3, engine="calamine")
    for cell in project.shares("a/b", weight="w").itertuples():
        assert found[cell.group][cell.label] == pytest.approx(cell.share)

    again = Project.create(tmp_path / "again")
    again.add(path, "labeled")
    assert again.labels() == project.labels()


def test_bad_weights_stop_the_shares_and_not_the_table(project, commands, tmp_path):
    with pytest.raises(SemisupError, match="is no number"):
        project.export(path := tmp_path / "book.xlsx", weight="a/b")
    assert not path.exists()
    commands.change_settings(weight="a/b")
    project.export(path)
    assert "is no number" in load_workbook(path)["Shares"]["A1"].value


def test_the_survey_sample_has_three_questions_that_play_can_answer(commands, workspace):
    fill_with_sample(workspace, "survey")
    commands.change_settings(sample="survey")
    questions = workspace.in_use()
    assert [one.state().multi_label for one in questions] == [False, False, True]
    assert all(sample_annotator(one).key is answer_key("survey") for one in questions)
    assert all(len(one.state().classes) == 5 for one in questions)
