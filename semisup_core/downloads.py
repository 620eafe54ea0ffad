"""Saying why a download failed. Only a failure to connect is blamed on the network."""

import errno
import socket
import ssl
from collections.abc import Iterator

_UNREACHABLE = (errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH)
_UNWRITABLE = (errno.EACCES, errno.ENOSPC, errno.EROFS, errno.EDQUOT)


def why_download_failed(error: BaseException) -> str:
    """Return the cause and the remedy as sentences, for an error of urllib or of httpx."""
    causes = list(_causes(error))
    return next(
        filter(None, map(_diagnosis, causes)),
        f"It failed with: {causes[-1]}. Try again; a proxy or a sign-in page may be in the way.",
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _diagnosis(error: BaseException) -> str | None:
    status = getattr(getattr(error, "response", None), "status_code", getattr(error, "code", None))
    if status == 407 or type(error).__name__ == "ProxyError" or "Tunnel connection" in str(error):
        return "Your proxy refused the download. Check its settings, or ask for it to be allowed."
    if isinstance(status, int):
        return _refusal(status)
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            "The server's certificate is not trusted. If a proxy inspects your traffic, name its "
            "certificate in the variable SSL_CERT_FILE."
        )
    number = getattr(error, "errno", None)
    if number in _UNWRITABLE and not isinstance(error, ssl.SSLError | socket.gaierror):
        return f"The file could not be saved ({error}). Check the folder and the free space."
    if number in _UNREACHABLE or isinstance(
        error, ConnectionError | TimeoutError | socket.gaierror
    ):
        return "The server could not be reached. Connect to the internet and try again."
    return None


def _refusal(status: int) -> str:
    if status == 429 or status >= 500:
        return f"The server is busy or out of order (HTTP {status}). Try again later."
    if status in (404, 410):
        return f"The server has no such file (HTTP {status})."
    return f"The server, or a proxy on the way, refused the download (HTTP {status})."
