"""The desk's own routes. With many members, a script run for each key press would be too slow."""

from collections.abc import Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from semisup_core.errors import SemisupError
from semisup_core.labeling.filters import Filter
from semisup_core.labeling.queue import Mode
from semisup_core.project.delivery import receipt_for
from semisup_core.project.desk import desk_reply
from semisup_core.project.library import Library
from semisup_core.store.members import NotAllowedError

MAX_BYTES = 5 * 2**20

Answering = Callable[[Library, dict[str, Any]], dict[str, Any]]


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
    )
