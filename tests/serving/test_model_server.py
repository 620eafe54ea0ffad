import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from unittest.mock import AsyncMock, Mock

import anyio
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from click.testing import CliRunner
from starlette.testclient import TestClient

from benchmarks.driving import Server
from semisup_core import Project, load_model
from semisup_core.cli import semisup
from semisup_core.serving import model_server
from semisup_core.serving.model_server import model_app


@pytest.fixture
def model(tmp_path, tickets):
    texts, labels = tickets(60)
    project = Project.create(tmp_path / "p")
    project.add(texts, "labeled", labels[:9] + [None] * 51)
    project.train().save(path := tmp_path / "m.semisup")
    return path


def client_of(model, **options):
    return TestClient(model_app(model, **options), base_url="http://127.0.0.1")


def version_of(path):
    return sha256(path.read_bytes()).hexdigest()[:12]


def test_sixteen_clients_lose_no_request_while_the_model_is_replaced(model, tickets, tmp_path):
    project, successor = Project.open(tmp_path / "p"), tmp_path / "next.semisup"
    project.rename_class("billing", "money")
    project.train().save(successor)
    models = {version_of(path): load_model(path) for path in (model, successor)}
    server = Server(tmp_path / "server")
    flags = ["serve", model, f"--port={server.port}"]
    server.command = lambda: [sys.executable, "-m", "semisup_core", *flags]

    def ask(number):
        if number == 32:
            successor.replace(model)
        texts = tickets(20, number)[0]
        return texts, http.post(f"{server.url}/predict", json={"texts": texts}).json()

    with server, httpx2.Client(trust_env=False, timeout=60) as http, ThreadPoolExecutor(16) as pool:
        replies = [*pool.map(ask, range(80)), ask(80)]
    assert replies[-1][1]["version"] == [*models][1]
    assert {reply["version"] for _, reply in replies} == {*models}
    for texts, reply in replies:
        loaded = models[reply["version"]]
        assert [each["label"] for each in reply["predictions"]] == loaded.predict(texts).tolist()
        confidences = [each["confidence"] for each in reply["predictions"]]
        assert confidences == pytest.approx(loaded.predict_proba(texts).max(axis=1), abs=1e-5)


def test_a_bad_file_leaves_the_old_model_in_place(model, tmp_path, caplog):
    client, old = client_of(model), version_of(model)
    Project.open(tmp_path / "p").train("baseline").save(successor := tmp_path / "next.semisup")
    ask = lambda: client.post("/predict", json={"texts": ["invoice"]}).json()["version"]  # noqa: E731
    model.write_bytes(successor.read_bytes()[:500])
    assert [ask(), ask()] == [old, old] and caplog.text.count("is damaged") == 1
    model.unlink()
    assert ask() == old
    model.write_bytes(successor.read_bytes())
    assert ask() == version_of(successor)


def test_odd_texts_are_answered_and_an_empty_one_says_why_not(model):
    body = b'{"texts": ["invoice \\u0000 refund", " "], "probabilities": true}'
    client, headers = client_of(model), {"Content-Type": "application/json"}
    first, second = client.post("/predict", content=body, headers=headers).json()["predictions"]
    assert first["label"] == "billing" and sum(first["probabilities"].values()) == pytest.approx(1)
    assert second == {"label": None, "confidence": None, "reason": "no text"}
    assert client.post("/predict", json={"texts": []}).json()["predictions"] == []
    assert client.get("/health").json() == {"status": "ok"}
    assert "/predict" in client.get("/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "Not JSON"),
        (b'{"text": "a"}', 422, "texts"),
        (b'{"texts": "a"}', 422, "valid list"),
        (b'{"texts": ["a", 1]}', 422, "texts.1"),
        (b'{"texts": [], "\\ud800": 1}', 422, "Send"),
        (b'{"texts": ["a"], "precision": NaN}', 422, "precision"),
        (b'{"texts": ["a"], "precision": 0.9}', 422, "39 more random checks"),
        (b'{"texts": [' + b'"a",' * 1000 + b'"a"]}', 413, "1,000"),
        (b'{"texts": ["' + b"a" * 2**21 + b'"]}', 413, "arge"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_told_its_cause(model, body, status, cause):
    headers = {"Content-Type": "application/json"}
    reply = client_of(model).post("/predict", content=body, headers=headers)
    assert reply.status_code == status and cause in reply.text


def test_a_token_is_needed_once_there_is_one(model):
    client, query = client_of(model, token="secret"), {"texts": ["invoice"]}
    statuses = [
        client.post("/predict", json=query, headers={"Authorization": given}).status_code
        for given in ("", "Bearer wrong", "Basic secret", "Bearer secret")
    ]
    assert statuses == [401, 401, 401, 200] and client.get("/health").status_code == 200
    assert client_of(model).get("/health", headers={"Host": "example.org"}).status_code == 400


def test_it_does_not_start_unguarded_or_on_a_taken_port(model):
    path = str(model)
    assert "Add --token" in CliRunner().invoke(semisup, ["serve", path, "--host=0.0.0.0"]).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = CliRunner().invoke(semisup, ["serve", path, f"--port={taken.getsockname()[1]}"])
    assert "Choose another --port" in said.stderr


@pytest.mark.parametrize("token", [None, "secret"])
@pytest.mark.parametrize("has_left", [False, True])
def test_a_request_whose_client_has_left_is_not_computed(model, monkeypatch, token, has_left):
    computed = Mock(wraps=model_server.classify)
    monkeypatch.setattr(model_server, "classify", computed)
    messages = [{"type": "http.request", "body": b'{"texts": ["invoice"]}'}]
    headers = {"host": "[::1]:80", "content-type": "application/json"}
    headers["authorization"] = "Bearer secret"
    scope = {"type": "http", "method": "POST", "path": "/predict", "query_string": b""}
    scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]

    async def receive():
        if not (messages or has_left):
            await anyio.sleep_forever()
        return messages.pop() if messages else {"type": "http.disconnect"}

    with start_blocking_portal() as portal:  # A browser test may hold this thread's event loop.
        portal.call(model_app(model, token=token), scope, receive, AsyncMock())
    assert computed.call_count == (0 if has_left else 1)
