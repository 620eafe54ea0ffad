"""Classifying batches of texts on a Dask cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from semisup_core.documents import Document
from semisup_core.errors import SemisupError
from semisup_core.models.model import Model, Predictions, classify, load_model
from semisup_core.models.risk_control import Cut

Classifier: TypeAlias = Callable[[Iterable[list[Document]]], Iterator[Predictions]]

CLUSTER_WAIT_SECONDS = 20


@contextmanager
def cluster(address: str, model_file: Path, cut: Cut | None) -> Iterator[Classifier]:
    """Workers get the model and the texts from here, so they need no shared disk."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise SemisupError(
            '--scheduler needs Dask. In the Semisup folder, run: pip install ".[cluster]"'
        ) from error

    def answers_of(task: Any) -> Predictions:
        with _naming_cluster_failures(address):
            answers: Predictions = task.result()
        return answers

    def classifier(batches: Iterable[list[Document]]) -> Iterator[Predictions]:
        running: deque[Any] = deque()
        for texts in batches:
            with _naming_cluster_failures(address):
                # A task takes its texts along, so another worker can redo it if the first dies.
                running.append(
                    client.submit(partial(_answers_on_worker, texts, cut), model, pure=False)
                )
            if len(running) > in_flight:
                yield answers_of(running.popleft())
        yield from map(answers_of, running)

    with _naming_cluster_failures(address):
        client = distributed.Client(address, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False)
    with client:
        with _naming_cluster_failures(address):
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
            # A task and not scattered data, so the scheduler can send it again if a worker dies.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                model = client.submit(partial(bytes, model_file.read_bytes()), pure=False)
            in_flight = 2 * sum(client.nthreads().values())
        yield classifier


@contextmanager
def _naming_cluster_failures(address: str) -> Iterator[None]:
    try:
        yield
    except SemisupError:
        raise
    except Exception as error:  # Dask raises here whatever went wrong on any of its machines.
        raise SemisupError(
            f"The Dask cluster at {address} could not do the work ({error}). Check the address, "
            "and that it has workers with this version of Semisup installed."
        ) from error


def _answers_on_worker(texts: list[Document], cut: Cut | None, model_file: bytes) -> Predictions:
    return classify(_model_in(model_file), texts, cut, with_familiarity=True)


@lru_cache(maxsize=1)
def _model_in(model_file: bytes) -> Model:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.semisup")
        path.write_bytes(model_file)
        return load_model(path)
