import pickle
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import semisup_core
from semisup_core import AutoClassifier, Project


def test_it_gives_a_projects_answers(tickets, tmp_path):
    (texts, labels), new = tickets(60), tickets(20, seed=1)[0]
    project = Project.create(tmp_path / "p")
    project.add(texts, "labeled", labels[:9] + [None] * 51)
    fitted = clone(AutoClassifier()).fit(texts, labels[:9] + [-1] * 51)
    again = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_allclose(
        again.predict_proba(new), project.train().predict_proba(new), atol=1e-5
    )
    assert fitted.predict([]).shape == (0,)


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_an_empty_cell_is_no_class(tickets, dtype):
    texts, labels = tickets(30)
    column = pd.Series(labels[:9] + [None] * 21, dtype=dtype)
    fitted = AutoClassifier().fit(texts, column)
    assert fitted.classes_.tolist() == sorted(set(labels))
    assert fitted.score(texts, column) == 1


def test_it_cross_validates_in_a_pipeline(tickets):
    texts, labels = tickets(60)
    table, codes = pd.DataFrame({"id": range(60), "text": texts}), pd.factorize(np.array(labels))[0]
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["text"])), AutoClassifier())
    assert cross_val_score(pipeline, table, codes, cv=3, error_score="raise").min() > 0.9


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [("one text", [0], "list"), (["a b", None], [0, 1], "missing"), (["a", "b"], [0, -1], "two")],
)
def test_bad_input_is_refused(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        AutoClassifier().fit(X, y)
    with pytest.raises(NotFittedError):
        AutoClassifier().predict(["a"])


def test_the_package_knows_its_version():
    assert semisup_core.__version__ == version("semisup")
