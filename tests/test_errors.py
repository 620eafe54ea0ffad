"""A failed download names its real cause. The real clients talk to a server on the loopback."""

import errno
import socket
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.request import build_opener

import huggingface_hub
import pytest

from semisup_core.errors import SemisupError
from semisup_core.project.samples import SAMPLES
from semisup_core.space.encoders.view import Encoder


class Refusing(BaseHTTPRequestHandler):
    def do_GET(self):
        status, code = self.server.answer
        self.send_response(status)
        if code:
            self.send_header("X-Error-Code", code)
        self.end_headers()

    do_HEAD = do_CONNECT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        server.address = f"127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.fixture
def encoder_failure(monkeypatch, tmp_path):
    def attempt(url, name="example/model"):
        download = partial(huggingface_hub.hf_hub_download, endpoint=url, cache_dir=tmp_path)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
        with pytest.raises(SemisupError) as raised:
            Encoder(name).encode(["a text"])
        return str(raised.value)

    monkeypatch.setattr("time.sleep", lambda _: None)  # The client waits between its retries.
    huggingface_hub.close_session()  # A session keeps the proxy that it began with.
    yield attempt
    huggingface_hub.close_session()


@pytest.fixture
def newsgroups_failure(monkeypatch):
    def attempt(url):
        monkeypatch.setattr(
            "sklearn.datasets.fetch_20newsgroups", lambda **_: build_opener().open(url)
        )
        with pytest.raises(SemisupError) as raised:
            SAMPLES["newsgroups"].load()
        return str(raised.value)

    return attempt


@pytest.fixture(params=["encoder_failure", "newsgroups_failure"])
def failure(request):
    """Downloads from an address, and returns the message that the user gets."""
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (403, "refused the download (HTTP 403)"),
        (404, "no such file (HTTP 404)"),
        (407, "Your proxy refused"),
        (503, "Try again later"),
    ],
)
def test_a_refusal_is_not_blamed_on_the_connection(server, failure, status, cause):
    server.answer = status, None
    message = failure(f"http://{server.address}")
    assert cause in message
    assert "internet" not in message


def test_a_proxy_that_will_not_connect_is_named(server, failure, monkeypatch):
    server.answer = 403, None
    monkeypatch.setenv("https_proxy", f"http://{server.address}")
    assert "Your proxy refused" in failure(f"https://{server.address}")


def test_a_server_that_cannot_be_reached_is_blamed_on_the_connection(server, failure):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        message = failure(f"http://127.0.0.1:{not_listening.getsockname()[1]}")
    assert "Connect to the internet" in message


def test_any_other_cause_is_quoted(monkeypatch):
    def fetch(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", fetch)
    with pytest.raises(SemisupError, match="No space left on device"):
        SAMPLES["newsgroups"].load()


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [
        ("example/model", (401, "GatedRepo"), "is gated"),
        ("example/model", (401, "RepoNotFound"), "no public model of that name"),
        ("example/model", (404, "EntryNotFound"), "no such file"),
        ("a/mistyped/folder", None, "no public model of that name"),
    ],
)
def test_the_hubs_own_reasons_are_passed_on(server, encoder_failure, name, answer, cause):
    server.answer = answer
    assert cause in encoder_failure(f"http://{server.address}", name)
