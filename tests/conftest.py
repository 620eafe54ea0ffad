import numpy as np
import pytest

from semisup_core.project.samples import fill_with_sample
from semisup_core.project.workspace import Workspace

TOPICS = {
    "billing": "invoice charge refund payment card price receipt tax",
    "delivery": "parcel courier late box address tracking driver depot",
    "login": "password reset account locked email code username session",
}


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
def workspace(tmp_path):
    return Workspace.create(tmp_path / "project")


@pytest.fixture
def veterinary(tmp_path):
    """A workspace that holds the veterinary sample."""
    workspace = Workspace.create(tmp_path / "veterinary", sample="veterinary")
    fill_with_sample(workspace, "veterinary")
    return workspace
