"""A saved model behind HTTP."""

import logging
from pathlib import Path
from secrets import compare_digest
from threading import Lock
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from semisup_core import __version__
from semisup_core.errors import SemisupError
from semisup_core.limits import MAX_REQUEST_BYTES, MAX_REQUEST_TEXTS
from semisup_core.models.model import (
    UNSCORED,
    Model,
    Predictions,
    classify,
    cut_of,
    documents_for,
    every_answer,
)
from semisup_core.models.model_file import ModelParts, read_model, version_of

log = logging.getLogger("semisup")

AT_ONCE = 2
"""Requests that are worked on together. The rest wait, so memory stays level."""
OPEN_ROUTES = ("/health", "/openapi.json")


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: Annotated[list[str], Field(max_length=MAX_REQUEST_TEXTS)] | None = None
    rows: Annotated[list[dict[str, Any]], Field(max_length=MAX_REQUEST_TEXTS)] | None = None
    """In place of `texts`: each row's cells, by column."""
    precision: Annotated[float | None, Field(ge=0, lt=1)] = None
    """Answer only where so many answers are right. 0 answers every text."""
    probabilities: bool = False


class Prediction(BaseModel):
    label: str | list[str] | None
    confidence: float | None
    familiarity: float | None = None
    reason: str | None = None
    probabilities: dict[str, float] | None = None
    questions: "dict[str, Prediction] | None" = None
    """The answers to the project's other questions, by name."""


class Reply(BaseModel):
    predictions: list[Prediction]
    version: str
    """The start of the SHA-256 of the model file that answered."""


class Problem(BaseModel):
    detail: str


class Served:
    """The model in a file, which may be replaced while requests are being answered."""

    def __init__(self, path: Path, precision: float | None) -> None:
        self._path, self._precision, self._loading = path, precision, Lock()
        self._seen, self._parts = self._stamp(), self._read()
        self._current = Model(self._parts), version_of(path)

    def newest(self) -> tuple[Model, str]:
        """Return the model and its version. One request loads a new file, and the rest go on."""
        if self._stamp() != self._seen and self._loading.acquire(blocking=False):
            try:
                self._swap()
            except (SemisupError, OSError) as error:
                log.warning("Kept version %s. %s", self._current[1], error)
            finally:
                self._loading.release()
        return self._current

    def _swap(self) -> None:
        self._seen = self._stamp()
        parts, version = self._read(), version_of(self._path)
        if not {*parts.inputs.names} <= {*self._parts.inputs.names}:
            raise SemisupError(f"The new model needs {parts.inputs.in_words}. Restart to use it.")
        if self._stamp() == self._seen:  # Or else the two may be of different files.
            self._parts, self._current = parts, (Model(parts), version)
            log.warning("Now serving version %s.", version)

    def _read(self) -> ModelParts:
        parts = read_model(self._path)
        cut_of(Model(parts), self._precision)  # One that can't be kept fails now, not in a request.
        return parts

    def _stamp(self) -> tuple[int, ...]:
        try:
            found = self._path.stat()
        except OSError:
            return ()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def model_app(path: Path, precision: float | None = None, token: str | None = None) -> FastAPI:
    """Return the application. Without a `token`, it answers only to this machine's own names."""
    app = FastAPI(
        title="Semisup model",
        version=__version__,
        description=f"At most {MAX_REQUEST_TEXTS:,} texts and {MAX_REQUEST_BYTES:,} bytes at once.",
        # Their pages would load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_REQUEST_BYTES,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers={RequestValidationError: _invalid, SemisupError: _refused},
    )
    turn, served = CapacityLimiter(AT_ONCE), Served(path, precision)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post(
        "/predict",
        response_model_exclude_unset=True,
        responses={status: {"model": Problem} for status in (401, 413, 422)},
        dependencies=[Security(HTTPBearer())] if token else [],
    )
    async def predict(query: Query, request: Request) -> Reply:
        async with turn:
            if await request.is_disconnected():  # Its client gave up while it waited.
                return Reply(predictions=[], version="")
            return await to_thread.run_sync(_answer, served, query, precision)

    if token:
        app.add_middleware(_guarded, token)
    else:
        # Otherwise a web page could reach it through a name of its own that points here.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost", "[::1]"])
    return app


def _answer(served: Served, query: Query, usual_precision: float | None) -> Reply:
    model, version = served.newest()
    cut = cut_of(model, usual_precision if query.precision is None else query.precision)
    if (query.texts is None) == (query.rows is None):
        raise SemisupError('Send either {"texts": ["…"]} or {"rows": [{"column": …}]}.')
    documents = documents_for(model, given := query.texts or query.rows or [])
    answers = classify(model, documents, cut, with_familiarity=True)
    answers, others = every_answer(model, given, documents, answers)
    predictions = []
    for at, reason in enumerate(answers.reasons.tolist()):
        is_scored = reason not in UNSCORED
        more: dict[str, Any] = {"reason": reason} if reason else {}
        if is_scored and answers.familiarity is not None:
            more["familiarity"] = answers.familiarity[at]
        if is_scored and query.probabilities:
            more["probabilities"] = dict(
                zip(model.classes_, answers.probabilities[at], strict=True)
            )
        if others:
            more["questions"] = {name: _brief(other, at) for name, other in others.items()}
        confidence = answers.confidences[at] if is_scored else None
        predictions.append(Prediction(label=answers.names[at], confidence=confidence, **more))
    return Reply(predictions=predictions, version=version)


def _brief(answers: Predictions, at: int) -> Prediction:
    if reason := answers.reasons[at]:
        return Prediction(label=None, confidence=None, reason=reason)
    return Prediction(label=answers.names[at], confidence=answers.confidences[at])


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    """Return the application behind a check of the token, which comes before the body is read."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in OPEN_ROUTES:
            return await app(scope, receive, send)
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and compare_digest(given.encode(), token.encode()):
            return await app(scope, receive, send)
        detail = "Send the server's token in the header Authorization: Bearer TOKEN."
        refusal = JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        return await refusal(scope, receive, send)

    return guard


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own reply would repeat the whole request."""
    first = error.errors()[0]
    place = ascii(".".join(map(str, first["loc"][1:]))[:80] or "body").strip("'")
    problem = "Not JSON" if first["type"] == "json_invalid" else f"{place}: {first['msg']}"
    remedy = f'Send application/json like {{"texts": ["…"]}}, with up to {MAX_REQUEST_TEXTS:,}.'
    status = 413 if first["type"] == "too_long" else 422
    return JSONResponse({"detail": f"{problem}. {remedy}"}, status)


async def _refused(request: Request, error: SemisupError) -> Response:
    return JSONResponse({"detail": str(error)}, 422)
