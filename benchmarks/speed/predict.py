"""Prediction beside a TF-IDF pipeline, and the model server's memory under many clients."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.confidence import project_of
from benchmarks.datasets import draw_labels, load
from benchmarks.driving import Server
from benchmarks.speed.table import Row, timed_in_turn
from semisup_core import Model

N_TEXTS = 20_000
CLIENTS, ROUNDS, REQUESTS, TEXTS_PER_REQUEST = 16, 5, 400, 20


def rows(data: Path) -> list[Row]:
    pool, texts = load(data, "stackoverflow", "pool"), _texts(data)
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2).fit(pool["text"])
    given = pool.iloc[draw_labels(pool["label"], 10, seed=0)]
    regression = LogisticRegression(C=10).fit(vectorizer.transform(given["text"]), given["label"])
    pipeline, model = make_pipeline(vectorizer, regression), _model(data)
    ours, peer = timed_in_turn(lambda: model.predict(texts), lambda: pipeline.predict(texts))
    work = f"Predicting {N_TEXTS:,} stackoverflow titles"
    return [Row(work, ours, "TF-IDF of 1- and 2-grams, regression", peer, "2.5× as long (0.4)")]


def serving(data: Path) -> str:
    model, texts, sizes = _model(data), _texts(data), []
    expected = model.predict(texts).tolist()
    with TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.semisup"))
        server = Server(Path(folder, "server"))
        flags = ["serve", str(path), f"--port={server.port}"]
        server.command = lambda: [sys.executable, "-m", "semisup_core", *flags]

        def ask(number: int) -> None:
            start = number * TEXTS_PER_REQUEST % N_TEXTS
            some = slice(start, start + TEXTS_PER_REQUEST)
            reply = http.post(f"{server.url}/predict", json={"texts": texts[some]}).json()
            assert [each["label"] for each in reply["predictions"]] == expected[some]

        with server, httpx2.Client(trust_env=False) as http, ThreadPoolExecutor(CLIENTS) as clients:
            for done in range(0, ROUNDS * REQUESTS, REQUESTS):
                list(clients.map(ask, range(done, done + REQUESTS)))
                sizes.append(psutil.Process(server.process.pid).memory_info().rss // 10**6)
    return f"The server's MB after each {REQUESTS} requests from {CLIENTS} clients: {sizes}"


def _texts(data: Path) -> list[str]:
    """The set has 14,000 titles, so some come twice."""
    titles = [
        text for part in ("test", "pool") for text in load(data, "stackoverflow", part)["text"]
    ]
    return (2 * titles)[:N_TEXTS]


def _model(data: Path) -> Model:
    pool = load(data, "stackoverflow", "pool")
    with TemporaryDirectory() as folder:
        return project_of(folder, pool, draw_labels(pool["label"], 10, seed=0)).train()
