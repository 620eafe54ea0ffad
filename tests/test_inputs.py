from itertools import repeat

import numpy as np
import pytest

from semisup_core import Project, SemisupError


@pytest.fixture
def project(workspace):
    return Project(workspace)


def test_a_text_past_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr("semisup_core.limits.MAX_TEXT_CHARACTERS", 4)
    with pytest.raises(SemisupError, match="Text 1 is over the limit"):
        project.add(["Late", "Later"])


def test_texts_past_the_row_limit_are_refused_without_reading_them_all(project):
    with pytest.raises(SemisupError, match="at most 500,000"):
        project.add(repeat("Late"))


@pytest.mark.parametrize("several", [["a", "b"], ("a",), {"a"}, np.array(["a", "b"])])
def test_a_list_is_no_class_name(project, several):
    (document_id,) = project.add(["Late"])
    with pytest.raises(SemisupError, match="has one class"):
        project.label(document_id, several)
    with pytest.raises(SemisupError, match="has one class"):
        project.add(["Wet"], "labeled", [several])
    assert project.labels() == {}
