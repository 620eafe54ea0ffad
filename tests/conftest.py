import json
import shutil
import sys
from itertools import count
from random import Random
from uuid import uuid4

import numpy as np
import onnx
import pytest
from hypothesis import settings
from onnx.numpy_helper import from_array
from onnx.parser import parse_model

from semisup_core.map.compiling import compiled_marker
from semisup_core.methods.training import Training
from semisup_core.project.commands import Commands
from semisup_core.project.samples import fill_with_sample
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import build_space

TOPICS = {
    "billing": "invoice charge refund payment card price receipt tax",
    "delivery": "parcel courier late box address tracking driver depot",
    "login": "password reset account locked email code username session",
}
TOKEN_VECTORS = {
    "[UNK]": [0, 0, 1],
    **dict.fromkeys(["horse", "mule", "pony"], (3, 0, 0)),
    **dict.fromkeys(["cat", "kitten", "tabby"], (0, 4, 0)),
}


settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def seed_check_keys(monkeypatch):
    seeds = count()
    monkeypatch.setattr("semisup_core.importing.storing.Random", lambda: Random(next(seeds)))


@pytest.fixture(autouse=True, scope="session")
def nothing_compiled_ahead(tmp_path_factory):
    """Each server would begin minutes of work. A folder for each process has its own lock."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path_factory.mktemp("numba")))
        compiled_marker().touch()
        yield


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a spawned process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def seeded_check_keys(monkeypatch):
    seed_check_keys(monkeypatch)


@pytest.fixture(autouse=True)
def quick_commits(monkeypatch):
    """Only a power cut could tell that a commit did not wait for the disk."""
    monkeypatch.setattr("semisup_core.store.database.SYNCHRONOUS", "OFF")


@pytest.fixture
def tickets():
    """Makes `n` distinct texts and their classes, each mostly of its own topic's words."""

    def make(n, seed=0):
        rng = np.random.default_rng(seed)
        labels = [list(TOPICS)[number % len(TOPICS)] for number in range(n)]
        everything = " ".join(TOPICS.values()).split()
        texts = [
            " ".join([*rng.choice(TOPICS[label].split(), 4), rng.choice(everything)])
            + f" ticket {seed}x{number}"
            for number, label in enumerate(labels)
        ]
        return texts, labels

    return make


@pytest.fixture
def training_of():
    """Makes a `Training` whose first texts are labeled with the given class numbers."""

    def make(examples, classes, background=(), **options):
        space = build_space(examples, background, **options)
        n = len(classes)
        return Training(
            space,
            labeled=np.arange(n),
            classes=np.array(classes),
            bulk=np.zeros(n, bool),
            n_classes=max(classes) + 1,
            unlabeled=np.arange(n, len(examples)),
            background=np.arange(len(examples), len(space.texts)),
        )

    return make


@pytest.fixture
def training(training_of, tickets):
    """Twelve labeled tickets of three classes, and 78 unlabeled."""
    return training_of(tickets(90)[0], [0, 1, 2] * 4)


@pytest.fixture
def workspace(tmp_path):
    return Workspace.create(tmp_path / "project")


@pytest.fixture
def commands(workspace):
    return Commands(workspace)


@pytest.fixture
def press(commands):
    """Labels a document as a key at the desk does, and returns the step's uid."""

    def press(document_id, label, **more):
        corpus = commands.workspace.state().corpus
        key = str(corpus.text_keys[corpus.example_position(document_id)])
        action = {"uid": uuid4().hex, "kind": "label", "document": document_id, "text_key": key}
        assert commands.deliver([{**action, "label": label, **more}]) == {}
        return action["uid"]

    return press


@pytest.fixture(scope="session")
def built_veterinary(tmp_path_factory):
    """The folder of the veterinary sample, with its space in the cache. Tests work on copies."""
    folder = tmp_path_factory.mktemp("built") / "veterinary"
    with pytest.MonkeyPatch.context() as monkeypatch:
        seed_check_keys(monkeypatch)
        fill_with_sample(workspace := Workspace.create(folder, sample="veterinary"), "veterinary")
    workspace.space(workspace.state().corpus)
    return folder


@pytest.fixture
def veterinary(built_veterinary, tmp_path):
    """A workspace that holds the veterinary sample."""
    return Workspace(shutil.copytree(built_veterinary, tmp_path / "veterinary"))


@pytest.fixture
def encoder_folder(tmp_path):
    """An ONNX model that looks each token up in `TOKEN_VECTORS`."""
    folder = tmp_path / "encoder"
    (folder / "onnx").mkdir(parents=True)
    model = parse_model("""
        <ir_version: 9, opset_import: ["": 17]>
        lookup (int64[batch, length] input_ids) => (float[batch, length, 3] vectors) {
            vectors = Gather(table, input_ids)
        }
    """)
    table = np.array(list(TOKEN_VECTORS.values()), np.float32)
    model.graph.initializer.append(from_array(table, "table"))
    onnx.save(model, folder / "onnx" / "model.onnx")
    vocabulary = {word: number for number, word in enumerate(TOKEN_VECTORS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
