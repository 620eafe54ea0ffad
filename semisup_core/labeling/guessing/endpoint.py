"""An OpenAI-compatible endpoint, and what is sent to it beside the messages."""

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from semisup_core.errors import SemisupError

if TYPE_CHECKING:
    from openai import OpenAI

KEY_VARIABLE = "SEMISUP_API_KEY"
RETRIES, WAIT_SECONDS = 6, 120
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?([/?]\S*)?")


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not _ADDRESS.fullmatch(self.url):
            raise SemisupError("Give the endpoint's address, like http://localhost:11434/v1.")
        if not self.model.strip():
            raise SemisupError("Name the model that the endpoint is to use.")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        return bool(re.fullmatch(r"(?i)(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", self.host))

    def client(self) -> "OpenAI":
        """Return a client that sends nothing from the OPENAI_ variables, which are for OpenAI."""
        import openai

        address = urlsplit(self.url)
        path = address.path.rstrip("/").removesuffix("/chat/completions")
        query = dict(parse_qsl(address.query))
        key = self.key or os.environ.get(KEY_VARIABLE) or "none"
        headers = {
            "Host": self.host,
            "User-Agent": "Semisup",
            "Accept": "application/json",
            "Content-Type": "application/json",
            "Authorization": f"Bearer {key}",
        } | ({"api-key": key} if "api-version" in query else {})  # Azure's own header.

        def replace_headers(request: Any) -> None:
            request.headers.clear()
            request.headers.update(headers | {"Content-Length": str(len(request.content))})

        return openai.OpenAI(
            base_url=f"{address.scheme}://{self.host}{path}",
            default_query=query,
            api_key=key,
            max_retries=RETRIES,  # It waits for as long as a rate limit's reply asks.
            timeout=WAIT_SECONDS,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not self.is_local,  # A proxy would take the texts off this machine.
                event_hooks={"request": [replace_headers]},
            ),
        )

    def why(self, error: BaseException) -> str:
        """Return an error's cause without the endpoint's own words, which may repeat the key."""
        import openai

        match error:
            case openai.APIConnectionError():
                return f"{self.host} could not be reached. Check that it is running."
            case openai.AuthenticationError() | openai.PermissionDeniedError():
                return f"{self.host} refused the key. Give it in the variable {KEY_VARIABLE}."
            case openai.NotFoundError():
                return f"{self.host} has no such model or path. Most addresses end with /v1."
            case openai.RateLimitError():
                return f"{self.host} keeps saying that its rate limit or your quota is reached."
            case openai.APIStatusError():
                return f"{self.host} answered with HTTP {error.status_code}."
        return f"{self.host} did not answer as an OpenAI-compatible endpoint does."
