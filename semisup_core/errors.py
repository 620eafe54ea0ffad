"""The exceptions that users are meant to read, and the words for why a download failed."""

import errno
import socket
from urllib.error import URLError


class SemisupError(ValueError):
    """A failure that the user can mend. Its message names the cause and the remedy."""


class TooFewLabelsError(SemisupError):
    """There is nothing to learn yet. Screens show this as a next step, not as a failure."""


def why_download_failed(error: BaseException) -> str:
    """Return the cause and the remedy as sentences, for an error of urllib or of httpx."""
    status = getattr(getattr(error, "response", None), "status_code", getattr(error, "code", None))
    # Of urllib's failures to connect, only a proxy's refusal of a tunnel is a bare `OSError`.
    reason = error.reason if isinstance(error, URLError) else None
    is_tunnel = type(reason) is OSError and reason.errno is None
    if status == 407 or type(error).__name__ == "ProxyError" or is_tunnel:
        return "Your proxy refused the download. Check its settings, or ask for it to be allowed."
    if isinstance(status, int):
        if status == 429 or status >= 500:
            return f"The server is busy or out of order (HTTP {status}). Try again later."
        if status == 404:
            return "The server has no such file (HTTP 404)."
        return f"The server, or a proxy on the way, refused the download (HTTP {status})."
    no_route = getattr(error, "errno", None) in (errno.ENETUNREACH, errno.EHOSTUNREACH)
    if no_route or isinstance(error, ConnectionError | TimeoutError | socket.gaierror):
        return "The server could not be reached. Connect to the internet and try again."
    cause = error.__cause__ or error.__context__
    return why_download_failed(cause) if cause else f"It failed with: {error}."
