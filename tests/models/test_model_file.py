""""""

import io
import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from semisup_core import Project, SemisupError, load_model
from semisup_core.methods.table import METHODS
from semisup_core.space.text.words import hashed

CARD = "4929718365021478"
PRIVATE = f"refund Mr Zbigniewski at 77 Quixwold Road, zbig@quixwold.example, card {CARD}"
PIECES = ["zbig", "niew", "quix", "xwol", "jyvaskyl"]


@pytest.fixture
def saved(tmp_path, tickets):
    project = Project.create(tmp_path / "project")
    texts, labels = tickets(30)
    project.add(texts, "labeled", labels)
    project.train("em").save(tmp_path / "model.semisup")
    return tmp_path / "model.semisup"


def rewrite(path, change):
    with ZipFile(path) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    with ZipFile(path, "w") as zipped:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            zipped.writestr(name, content)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest, _: manifest.update(version=manifest["version"] + 1),
        lambda manifest, _: manifest.update(method="not yet invented"),
        lambda manifest, _: manifest["inputs"].update(images=[]),
        lambda manifest, _: manifest["objects"][-1].update(kind="new-view"),
        lambda manifest, _: manifest["objects"][-1]["fields"].update(new_field=1),
    ],
)
def test_a_newer_model_asks_for_an_upgrade(saved, change):
    rewrite(saved, change)
    with pytest.raises(SemisupError, match="newer Semisup"):
        load_model(saved)


def test_a_pickled_array_is_refused(saved):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{"any": "object"}]), allow_pickle=True)
    rewrite(saved, lambda _, members: members.update(dict.fromkeys(members, pickled.getvalue())))
    with pytest.raises(SemisupError, match="damaged") as refusal:
        load_model(saved)
    assert "allow_pickle" in str(refusal.value.__cause__)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest, _: manifest["classes"].pop(),
        lambda manifest, _: manifest["objects"][-1].update(kind="os.system"),
        lambda manifest, _: manifest.update(root=None),
        lambda manifest, _: manifest.clear(),
    ],
)
def test_parts_that_do_not_fit_are_refused(saved, change):
    rewrite(saved, change)
    with pytest.raises(SemisupError, match="damaged"):
        load_model(saved)


def test_any_cut_or_flipped_byte_is_refused_or_harmless(saved):
    whole = saved.read_bytes()
    texts = ["refund my invoice", "late parcel"]
    expected = load_model(saved).predict_proba(texts)
    refused = 0
    for at in np.random.default_rng(0).integers(len(whole), size=100):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            saved.write_bytes(damaged)
            try:
                np.testing.assert_array_equal(load_model(saved).predict_proba(texts), expected)
            except SemisupError:
                refused += 1
    assert refused > 150


def saved_and_read(project, method, path):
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
        loaded, model = saved_and_read(project, method.name, tmp_path / "m"), project.train(name)
        loaded.save(tmp_path / "again")
        for other in (loaded, load_model(tmp_path / "again")):
            np.testing.assert_allclose(other.predict_proba(new), model.predict_proba(new))
            np.testing.assert_allclose(other.familiarity(new), model.familiarity(new))


def test_neither_a_category_nor_a_remark_among_numbers_is_readable(tmp_path):
    rows = pd.DataFrame({"owner": ["Zbigniewski", CARD, *"ab" * 9], "age": [*map(str, range(20))]})
    rows.loc[3, "age"] = "ask Quixwold"
    project = Project.create(tmp_path / "p")
    project.add(rows.assign(label=[*"xy" * 10]), "labeled", feature_columns=[*rows])
    loaded = saved_and_read(project, "auto", tmp_path / "m")
    np.testing.assert_allclose(loaded.predict_proba(rows), project.train().predict_proba(rows))
    with pytest.raises(SemisupError, match="needs a number"):
        loaded.predict(rows.assign(age="ask another"))
