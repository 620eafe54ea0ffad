import socket
from types import SimpleNamespace
from urllib.error import URLError

import pytest

from semisup_core.errors import SemisupError
from semisup_core.map.layouts import layout_job
from semisup_core.project.library import Library
from semisup_core.project.samples import SAMPLES, answer_key
from semisup_core.store.corpus import Role


@pytest.fixture
def library(tmp_path):
    yield Library(tmp_path)
    SAMPLES["newsgroups"].load.cache_clear()
    answer_key.cache_clear()


def test_the_veterinary_sample_is_as_described(veterinary):
    state = veterinary.state()
    corpus = state.corpus
    assert len(corpus) - corpus.count(Role.BACKGROUND) >= 700 and len(state.classes) == 7
    assert len(corpus.passages) >= 300
    assert all(40 <= len(passage.split()) <= 100 for passage in corpus.passages)
    assert not any("mule" in title.lower() for title in corpus.examples)
    assert set(corpus.text_keys[corpus.roles == Role.UNLABELED]) == set(answer_key("veterinary"))


def test_newsgroups_are_split_with_a_key_to_the_unlabeled_posts(library, monkeypatch):
    def fetch(subset, **_):
        posts = [f"{subset} post {number}" for number in range(30)] + [" "]
        return SimpleNamespace(data=posts, target=[0, 1] * 15 + [0], target_names=["cars", "space"])

    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", fetch)
    corpus = library.open(library.create_sample("newsgroups")).workspace.state().corpus
    assert [corpus.count(role) for role in Role] == [10, 20, 0, 30]
    unlabeled = corpus.text_keys[corpus.roles == Role.UNLABELED]
    assert [answer_key("newsgroups")[key] for key in unlabeled] == ["cars", "space"] * 10


def test_without_a_network_newsgroups_say_so_and_leave_no_project(library, monkeypatch):
    def fetch(**_):
        raise URLError("no network") from socket.gaierror(socket.EAI_AGAIN, "no name server")

    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", fetch)
    with pytest.raises(SemisupError, match="Connect to the internet"):
        library.create_sample("newsgroups")
    assert list(library.folder.iterdir()) == []


@pytest.mark.parametrize("title", ["../up", "CON", "Q3: tickets/mail", "客服", "???", "x" * 300])
def test_any_title_makes_a_project_inside_the_library(library, title):
    names = [library.create(title), library.create(title)]
    assert sorted(library.names()) == sorted(set(names)) and len(set(names)) == 2
    assert library.open(names[1]).workspace.store.settings().name == title


@pytest.mark.parametrize("sample", [key for key in SAMPLES if not SAMPLES[key].needs_download])
def test_a_sample_comes_with_its_finished_map(library, sample):
    """If it fails, run sample_data/make_layouts.py."""
    for question in library.open(library.create_sample(sample)).workspace.in_use():
        corpus = question.state().corpus
        layout = question.results.cached(layout_job(question), corpus)
        assert layout and not layout.provisional
        assert len(layout.places) == corpus.n_rows + len(corpus.passages)
