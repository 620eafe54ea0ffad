"""A team's server: the gate before every route and socket, and the desk's own routes.

With many members, a script run for each key press would be too slow.
"""

from collections.abc import Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semisup_core.errors import SemisupError
from semisup_core.labeling.filters import Filter
from semisup_core.labeling.queue import Mode
from semisup_core.locations import JOIN_PATH
from semisup_core.project.delivery import receipt_for
from semisup_core.project.desk import desk_reply
from semisup_core.project.library import Library
from semisup_core.store.members import Member, NotAllowedError
from semisup_core.store.questions import FIRST_QUESTION
from semisup_core.store.team import Team

COOKIE_SECONDS = 400 * 24 * 3600
OWNERS_ONLY = ("/media", "/_stcore/upload_file", "/_stcore/metrics", "/_stcore/script-health-check")
"""Downloads, uploads and the server's own figures."""
NOT_JOINED = "This browser is not a member of the team. Ask its owner for your personal link."
POLICY_VIOLATION = 1008
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}

MAX_BYTES = 5 * 2**20

Answering = Callable[[Library, dict[str, Any]], dict[str, Any]]


class Gate:
    """Lets only members through, and tells the routes who they are in `scope["member"]`."""

    def __init__(self, app: ASGIApp, team: Team, secure: bool) -> None:
        self._app, self._team, self._secure = app, team, secure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        is_http, path = scope["type"] == "http", scope["path"]
        if is_http and path.startswith(JOIN_PATH):
            response = await run_in_threadpool(self._join, path.removeprefix(JOIN_PATH))
            return await response(scope, receive, send)
        secret = HTTPConnection(scope).cookies.get(self._team.cookie)
        member = self._team.member(secret)
        if refusal := _refusal(member, path):
            if is_http:
                return await PlainTextResponse(refusal, 403, _PRIVATE)(scope, receive, send)
            return await send({"type": "websocket.close", "code": POLICY_VIOLATION})

        async def receive_from_member() -> Message:
            """An open socket outlives a revocation, so each of its messages is checked."""
            message = await receive()
            if message["type"] == "websocket.receive" and self._team.member(secret) is None:
                await send({"type": "websocket.close", "code": POLICY_VIOLATION})
                return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
            return message

        return await self._app({**scope, "member": member}, receive_from_member, send)

    def _join(self, link_secret: str) -> Response:
        if (secret := self._team.join(link_secret)) is None:
            return PlainTextResponse(f"This link is not valid. {NOT_JOINED}", 403, _PRIVATE)
        response = RedirectResponse("/", 303, _PRIVATE)
        response.set_cookie(
            self._team.cookie, secret, COOKIE_SECONDS, secure=self._secure, httponly=True
        )
        return response


def _refusal(member: Member | None, path: str) -> str | None:
    if member is None:
        return NOT_JOINED
    is_for_owners = ("/" + path.lstrip("/")).startswith(OWNERS_ONLY)
    return (
        "Only an owner of the team can do that." if is_for_owners and not member.is_owner else None
    )


def desk_routes(library: Library) -> list[Route]:
    def route(path: str, answer: Answering) -> Route:
        # One at a time: threads that compete for the interpreter only slow each other.
        turn = CapacityLimiter(1)

        async def respond(request: Request) -> Response:
            # A page of another site can't send JSON without asking first, and is never told yes.
            is_json = request.headers.get("content-type") == "application/json"
            if not is_json or not 0 < int(request.headers.get("content-length", 0)) <= MAX_BYTES:
                return PlainTextResponse(f"Send JSON, of at most {MAX_BYTES:,} bytes.", 400)
            own = library.seen_by(request.scope["member"])
            try:
                return JSONResponse(
                    await to_thread.run_sync(answer, own, await request.json(), limiter=turn)
                )
            except SemisupError as error:
                return PlainTextResponse(
                    str(error), 403 if isinstance(error, NotAllowedError) else 409
                )
            except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
                return PlainTextResponse("That is no message of the desk.", 400)

        return Route(path, respond, methods=["POST"])

    return [route("/desk/outbox", receipt_for), route("/desk/refill", _refill)]


def _refill(library: Library, message: dict[str, Any]) -> dict[str, Any]:
    """Return documents, unless someone else has joined in the page's browser since."""
    if (
        message["by"] != library.member.name
        or library.open(message["project"]).uid != message["project_uid"]
    ):
        raise NotAllowedError("This page is of another member or project. Reload it.")
    return desk_reply(
        library,
        message["project"],
        Mode(message["mode"]),
        message,
        Filter.of(message.get("within")),
        int(message.get("question", FIRST_QUESTION)),
    )
