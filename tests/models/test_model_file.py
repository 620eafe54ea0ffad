import io
import json
from zipfile import ZipFile

import numpy as np
import pytest

from semisup_core import Project, SemisupError, load_model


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
