from itertools import repeat

import numpy as np
import pytest

from semisup_core import Project, SemisupError
from semisup_core.inputs import as_class_names, table_of


@pytest.fixture
def project(workspace):
    return Project(workspace)


def test_a_text_past_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr("semisup_core.limits.MAX_TEXT_CHARACTERS", 4)
    with pytest.raises(SemisupError, match="Text 1 is over the limit"):
        project.add(["Late", "Later"])


def test_texts_past_the_row_limit_are_refused_without_reading_them_all(project):
    with pytest.raises(SemisupError, match="at most 1,000,000"):
        project.add(repeat("Late"))


@pytest.mark.parametrize("several", [["a", "b"], ("a",), {"a"}, np.array(["a", "b"])])
def test_a_list_is_no_class_name(project, several):
    (document_id,) = project.add(["Late"])
    with pytest.raises(SemisupError, match="has one class"):
        project.label(document_id, several)
    with pytest.raises(SemisupError, match="has one class"):
        project.add(["Wet"], "labeled", [several])
    assert project.labels() == {}


def test_several_classes_come_as_any_collection_of_names():
    labels = [["b", "a", "B"], ("a",), {"b", "a"}, np.array([1.0, 2.0]), "a", [], None, np.nan, ""]
    table = table_of("texts", ["Late"] * len(labels), labels, multi_label=True)
    expected = [("b", "a"), ("a",), ("a", "b"), ("1", "2"), ("a",), (), None, None, None]
    assert [row.labels for row in table.rows] == expected
    assert table.layout.multi_label


@pytest.mark.parametrize("label", [[["a"]], ["a", None], [""], {"a": False}])
def test_what_is_no_list_of_names_is_refused(label):
    with pytest.raises(SemisupError, match="not a list of class names"):
        as_class_names(label)


def test_a_list_where_one_class_is_expected_names_the_remedy():
    with pytest.raises(SemisupError, match="multi_label=True"):
        table_of("texts", ["Late"], [["a", "b"]])
