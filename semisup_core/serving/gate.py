"""The gate before every route and socket of a team's server."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semisup_core.locations import JOIN_PATH
from semisup_core.store.members import Member
from semisup_core.store.team import Team

COOKIE_SECONDS = 400 * 24 * 3600
OWNERS_ONLY = ("/media", "/_stcore/upload_file", "/_stcore/metrics", "/_stcore/script-health-check")
"""Downloads, uploads and the server's own figures."""
NOT_JOINED = "This browser is not a member of the team. Ask its owner for your personal link."
POLICY_VIOLATION = 1008
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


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
