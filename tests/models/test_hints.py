import numpy as np
import pytest

from semisup_core import Project, SemisupError, load_model


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize("name", ["C", "7"])
def test_a_class_with_no_label_and_no_telling_word_waits_for_one(tmp_path, tickets, name, several):
    texts, labels = tickets(60)
    project = Project.create(tmp_path / "p", multi_label=several)
    project.add(texts, "labeled", [[x] if several else x for x in labels[:12]] + [None] * 48)
    before = project.train().predict(texts).tolist()
    project.describe(name)
    project.train().save(tmp_path / "m.semisup")
    model = load_model(tmp_path / "m.semisup")
    assert np.isfinite(model.predict_proba(texts)).all()
    assert model.predict(texts).tolist() == before
    project.describe(name, "ticket")
    assert len(project.train().classes_) == 4


def test_names_that_differ_by_a_letter_are_too_few_labels(tmp_path, tickets):
    project = Project.create(tmp_path / "p")
    project.add(tickets(30)[0])
    for name in ("topic A", "topic B", "C"):
        project.describe(name)
    with pytest.raises(SemisupError, match="at least two classes"):
        project.train()
