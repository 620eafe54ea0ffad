"""What a model file gives away of the texts."""

import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.methods.table import METHODS
from semisup_core.space.hashing import hashed

CARD = "4929718365021478"
PRIVATE = f"refund Mr Zbigniewski at 77 Quixwold Road, zbig@quixwold.example, card {CARD}"
PIECES = ["zbig", "niew", "quix", "xwol", "jyvaskyl"]


def saved(project, method, path):
    """Return the model as it is loaded, and all that is in its file."""
    project.train(method).save(path)
    with ZipFile(path) as zipped:
        manifest = json.loads(zipped.read("manifest.json"))
        content = b"".join(map(zipped.read, zipped.namelist())).decode("latin-1").lower()
    for entry in manifest["objects"]:  # Not even a right guess finds the number.
        if salt := entry.get("fields", {}).get("salt"):
            assert hashed([CARD], salt)[0] not in content
    assert CARD not in content
    assert [piece for piece in PIECES if piece in content] == []
    return load_model(path)


@pytest.mark.parametrize("multi_label", [False, True])
def test_no_method_saves_a_readable_word_and_each_answers_as_before(tmp_path, tickets, multi_label):
    texts, labels = tickets(15)
    texts[0] = PRIVATE
    project = Project.create(tmp_path / "p", multi_label=multi_label)
    project.add(texts, "labeled", labels[:9] + [None] * 6)
    project.add(["The depot in Jyvaskyla sends each parcel"], "background")
    new = [*texts, "Zbigniewski", "Jyvaskyla", "unheard of"]
    for name, method in METHODS.items():
        if multi_label and name not in ("auto", "baseline", "lsi"):
            continue
        loaded, model = saved(project, method.name, tmp_path / "m"), project.train(name)
        loaded.save(tmp_path / "again")
        for other in (loaded, load_model(tmp_path / "again")):
            np.testing.assert_allclose(other.predict_proba(new), model.predict_proba(new))
            np.testing.assert_allclose(other.familiarity(new), model.familiarity(new))


def test_neither_a_category_nor_a_remark_among_numbers_is_readable(tmp_path):
    rows = pd.DataFrame({"owner": ["Zbigniewski", CARD, *"ab" * 9], "age": [*map(str, range(20))]})
    rows.loc[3, "age"] = "ask Quixwold"
    project = Project.create(tmp_path / "p")
    project.add(rows.assign(label=[*"xy" * 10]), "labeled", feature_columns=[*rows])
    loaded = saved(project, "auto", tmp_path / "m")
    np.testing.assert_allclose(loaded.predict_proba(rows), project.train().predict_proba(rows))
    with pytest.raises(SemisupError, match="needs a number"):
        loaded.predict(rows.assign(age="ask another"))
