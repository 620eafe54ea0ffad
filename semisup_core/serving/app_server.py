"""What runs beside the app's screens: UMAP's compilation, and the demo's cookie and upkeep."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from semisup_core import limits
from semisup_core.locations import VISITOR_COOKIE, is_demo
from semisup_core.map.compiling import compiling_ahead
from semisup_core.runtime.turns import LANES, WORKERS

SWEEP_SECONDS = 30
_sweeps_missed: dict[str, int] = {}
"""For each of the demo's sessions, how many sweeps in a row have found its tab gone."""


def show_app() -> None:
    if is_demo() and (context := get_script_run_ctx()):
        _sweeps_missed[context.session_id] = 0
    import_module("pages.frame").show_app()  # Its components need a server that is running.


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Whether this is the demo is known only now, since Streamlit's secrets may say so."""
    scratch = tempfile.TemporaryDirectory(prefix="semisup-", ignore_cleanup_errors=True)
    with compiling_ahead(), scratch:
        # A server that is told to stop runs no finalizers, so all temporary folders go in this one.
        tempfile.tempdir = scratch.name
        if is_demo():
            async with _running_demo():
                yield
        else:
            yield


@asynccontextmanager
async def _running_demo() -> AsyncIterator[None]:
    from semisup_core.project.demo import the_demo
    from semisup_core.project.tour import the_tour

    limits.lower_for_demo()
    config.set_option("server.maxUploadSize", limits.MAX_UPLOAD_BYTES // limits.MEGABYTE)
    config.set_option("server.allowedHosts", ["*"])  # Nothing here is the owner's.
    WORKERS.most_running = LANES.most_running = limits.DEMO_JOBS_RUNNING
    WORKERS.most_waiting = limits.DEMO_JOBS_WAITING
    the_tour()

    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            _close_left_sessions()
            await asyncio.to_thread(the_demo().sweep, time.time())

    sweeping = asyncio.create_task(sweep())
    try:
        yield
    finally:
        sweeping.cancel()


def _close_left_sessions() -> None:
    """Streamlit would keep them, and the projects that they drew, until another visitor left."""
    runtime = Runtime.instance()
    for session, missed in [*_sweeps_missed.items()]:
        _sweeps_missed[session] = 0 if runtime.is_active_session(session) else missed + 1
        if _sweeps_missed[session] > 2:  # A minute is left for a tab to reconnect.
            runtime.close_session(session)
            del _sweeps_missed[session]


class _Reception:
    """Gives each of the demo's browsers a secret, by which it finds its own projects again."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_demo():
            return await self._app(scope, receive, send)
        if "/_stcore/metrics" in scope["path"]:
            return await PlainTextResponse("The demo shows no figures.", 404)(scope, receive, send)
        request = HTTPConnection(scope)
        if VISITOR_COOKIE in request.cookies or "html" not in request.headers.get("accept", ""):
            return await self._app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{VISITOR_COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly"
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", f"{cookie}; SameSite=Lax")
                headers["Cache-Control"] = "no-store"  # A proxy must not hand it to the next.
            await send(message)

        return await self._app(scope, receive, send_with_cookie)


RECEPTION = Middleware(_Reception)
