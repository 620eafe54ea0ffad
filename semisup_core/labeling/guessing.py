"""Asking a language model for guesses, through an OpenAI-compatible endpoint."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.documents import Cell, Document, as_row, spelled
from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.models.fit import teaching_positions
from semisup_core.store.corpus import Role
from semisup_core.store.state import State
from semisup_core.wording import counted

if TYPE_CHECKING:
    from openai import OpenAI

KEY_VARIABLE = "SEMISUP_API_KEY"
RETRIES, WAIT_SECONDS = 6, 120
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?([/?]\S*)?")

EXAMPLES_PER_CLASS, MOST_EXAMPLES = 2, 12
EXAMPLE_CHARACTERS, TEXT_CHARACTERS, CELL_CHARACTERS = 500, 2_000, 4_000
AT_ONCE = 4
MOST_FAILURES = 20
"""Replies in a row without a class, after which the fault is taken to lie with the set-up."""
REFUSALS = (400, 413, 422)
"""The statuses with which an endpoint turns down one text, as a content filter does."""
FILTERED = "Its content filter refused the texts or the examples."

_WRAPPING = " \t\r\"'`*#.“”[]{}"
_LEAD_IN = re.compile(
    r"""(?i)^\W*(the |final |predicted |correct )*(class|label|category|answer|classification)"""
    r"""( name)?["'*]*( is\b:?|\s*:)"""
)
_BEFORE_A_REASON = re.compile(r"(?i)[.,;:!][\"'`*”]*\s| [-–(]|—| (because|since|as) ")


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


class _Reply(NamedTuple):
    name: str
    failure: str
    """Why there is no name, if there is none."""


@dataclass(frozen=True, eq=False)
class Request:
    """What would be sent. All numbers are positions in the corpus."""

    state: State
    examples: Ints
    waiting: Ints
    is_repeat: bool = False
    """Whether every text has been asked about, and these are the ones that got no class."""

    @classmethod
    def of(cls, state: State, limit: int | None = None) -> "Request":
        """Return the texts not yet asked about, those that show how good the guesses are first."""
        if not state.kind.takes_guesses or len(state.classes) < 2:
            raise SemisupError(
                "Guesses need a project with one class for each text, and at least two classes."
            )
        corpus, labels, examples = state.corpus, state.labels, _examples(state)
        rows = corpus.positions_of_rows(corpus.shuffled_rows)
        first = labels.present[rows] | labels.held_out[rows]
        order = np.r_[rows[first], np.flatnonzero(corpus.roles == Role.TEST), rows[~first]]
        keys = corpus.text_keys[order]
        order = order[np.sort(np.unique(keys, return_index=True)[1])]
        order = order[~np.isin(corpus.text_keys[order], corpus.text_keys[examples])]
        keys = corpus.text_keys[order]
        if len(due := order[~state.guesses.asked(keys)]):
            return cls(state, examples, due[:limit])
        return cls(state, examples, order[state.guesses.unanswered(keys)][:limit], is_repeat=True)

    def in_words(self, endpoint: Endpoint) -> str:
        texts = counted(len(self.waiting), "text")
        sent = "that got no class will be sent again" if self.is_repeat else "will be sent"
        return (
            f"{texts} {sent} to {endpoint.host}, each with the class descriptions and "
            f"{counted(len(self.examples), 'labeled example')}."
        )

    def answers(self, endpoint: Endpoint) -> Iterator[dict[int, str]]:
        """Yield a few guesses at a time, by text key. One that is no class is empty."""
        keys = self.state.corpus.text_keys
        failures: list[str] = []
        with endpoint.client() as client, ThreadPoolExecutor(AT_ONCE) as threads:
            ask = partial(self._ask, client, endpoint.model)
            for start in range(0, len(self.waiting), AT_ONCE):
                batch = self.waiting[start : start + AT_ONCE].tolist()
                asked = {int(keys[at]): threads.submit(ask, at) for at in batch}
                errors = {key: error for key, task in asked.items() if (error := task.exception())}
                replies = {key: task.result() for key, task in asked.items() if key not in errors}
                yield {key: reply.name for key, reply in replies.items()}
                for error in errors.values():
                    raise _stopped(endpoint.why(error)) from None
                for reply in replies.values():
                    failures = [] if reply.name else [*failures, reply.failure]
                if len(failures) >= MOST_FAILURES:
                    raise _stopped(
                        f"{endpoint.host} gave no class for {len(failures)} texts in a row. "
                        f"{max(failures, key=failures.count)}"
                    )

    def _ask(self, client: Any, model: str, position: int) -> _Reply:
        import openai

        text = _written(self.state.corpus.texts[position], TEXT_CHARACTERS)
        messages = [*self._preamble, {"role": "user", "content": text}]
        try:
            choice = client.chat.completions.create(model=model, messages=messages).choices[0]
        except openai.APIStatusError as error:
            if error.status_code not in REFUSALS:
                raise
            refused = f"It answered with HTTP {error.status_code}. Check the model's name."
            return _Reply("", FILTERED if error.code == "content_filter" else refused)
        if choice.finish_reason == "content_filter":
            return _Reply("", FILTERED)
        is_cut_off = choice.finish_reason == "length"
        names = [entry.name for entry in self.state.classes.by_name]
        return _Reply(
            class_in(choice.message.content or "", names, is_cut_off=is_cut_off),
            "Its replies were cut off. Allow it longer ones."
            if is_cut_off
            else "Its replies named no class. Describe the classes, or try another model.",
        )

    @cached_property
    def _preamble(self) -> list[dict[str, str]]:
        state = self.state
        classes = "\n".join(
            f"- {entry.name}: {' '.join(entry.full_definition.split())}".removesuffix(": ")
            for entry in state.classes.by_name
        )
        task = "Classify each text into one of these classes. Reply with the class name alone."
        messages = [{"role": "system", "content": f"{task}\n\n{classes}"}]
        for position in self.examples.tolist():
            text = _written(state.corpus.texts[position], EXAMPLE_CHARACTERS)
            messages += [
                {"role": "user", "content": text},
                {"role": "assistant", "content": state.label_name(position) or ""},
            ]
        return messages


def _written(document: Document, n_characters: int) -> str:
    """Return the start of a document's text, and a line for each cell or series of numbers."""

    def numbers(series: list[Any]) -> str:
        return " ".join("–" if value is None else f"{value:.5g}" for value in series)

    row = as_row(document)
    cells: dict[str, Cell] = {**row.singles(), **row.sequences}
    cells |= {name: numbers(series) for name, series in row.series().items()}
    lines = "\n".join(f"{name}: {spelled(cell)}" for name, cell in cells.items())
    return "\n".join(filter(None, [row.text[:n_characters], lines[:CELL_CHARACTERS]]))


def _stopped(cause: str) -> SemisupError:
    return SemisupError(
        f"{cause} The guesses so far are kept, and asking again goes on from there."
    )


def _examples(state: State) -> Ints:
    """Return each class's first labels in turn. Checks are not among those that teach."""
    positions = teaching_positions(state)
    positions = positions[state.labels.protected[positions]]
    classes = state.labels.classes[positions]
    own = [positions[classes == each][:EXAMPLES_PER_CLASS] for each in np.unique(classes)]
    dealt = [at for turn in zip_longest(*own) for at in turn if at is not None]
    return np.array(dealt[:MOST_EXAMPLES], np.int64)


def class_in(reply: str, names: Sequence[str], *, is_cut_off: bool = False) -> str:
    """Return the class that a reply's first or last line gives, or "" if it gives none or two."""
    said = reply.rpartition("</think>")[2].partition("<think>")[0]
    by_key = {class_key(name): name for name in names}
    lines = [line for line in said.splitlines() if line.strip(_WRAPPING) and "```" not in line[:3]]
    if is_cut_off:  # Its last word may be half of a longer name.
        found = {_leading(line, by_key, is_whole=len(lines) > 1) for line in lines[:1]}
    else:
        found = {_leading(line, by_key) for line in lines[:1] + lines[-1:]}
    found.discard("")
    return found.pop() if len(found) == 1 else ""


def _leading(line: str, by_key: dict[str, str], *, is_whole: bool = True) -> str:
    """Return the class that a line begins with, if nothing but a reason follows it."""

    def named(words: str) -> str:
        return by_key.get(class_key(words)) or by_key.get(class_key(words.strip(_WRAPPING)), "")

    for start in (line, _LEAD_IN.sub("", line)):
        if is_whole and (name := named(start)):
            return name
        for mark in reversed([*_BEFORE_A_REASON.finditer(start)]):  # A name may hold a comma.
            if name := named(start[: mark.start()]):
                following = _BEFORE_A_REASON.split(start[mark.end() :])[0]
                return "" if named(following) not in ("", name) else name
    return ""
