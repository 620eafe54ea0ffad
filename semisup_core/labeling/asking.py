"""Asking a language model for guesses, through an OpenAI-compatible endpoint."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.documents import shown
from semisup_core.errors import SemisupError
from semisup_core.files.labels import class_key
from semisup_core.models.fit import teaching_positions
from semisup_core.store.corpus import Role
from semisup_core.store.state import State
from semisup_core.wording import counted

KEY_VARIABLE = "SEMISUP_API_KEY"
EXAMPLES_PER_CLASS, MOST_EXAMPLES = 2, 12
EXAMPLE_CHARACTERS, TEXT_CHARACTERS = 500, 2_000
AT_ONCE, RETRIES, WAIT_SECONDS = 4, 6, 120
_THINKING = re.compile(r"<think>.*?</think>", re.S)
_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?(/\S*)?")
_WRAPPING = " \t\r\n\"'`*.“”"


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


@dataclass(frozen=True, eq=False)
class Request:
    """What would be sent. All numbers are positions in the corpus."""

    state: State
    examples: Ints
    waiting: Ints

    @classmethod
    def of(cls, state: State, limit: int | None = None) -> "Request":
        """Return the texts with no guess yet, those that show how good the guesses are first."""
        if state.multi_label or len(state.classes) < 2:
            raise SemisupError(
                "Guesses need a project with one class for each text, and at least two classes."
            )
        corpus, labels, examples = state.corpus, state.labels, _examples(state)
        rows = corpus.positions_of_rows(corpus.shuffled_rows)
        first = labels.present[rows] | labels.held_out[rows]
        order = np.r_[rows[first], np.flatnonzero(corpus.roles == Role.TEST), rows[~first]]
        keys = corpus.text_keys[order]
        is_due = ~state.guesses.asked(keys) & ~np.isin(keys, corpus.text_keys[examples])
        due = order[is_due][np.sort(np.unique(keys[is_due], return_index=True)[1])]
        return cls(state, examples, due[:limit])

    def in_words(self, endpoint: Endpoint) -> str:
        return (
            f"{counted(len(self.waiting), 'text')} will be sent to {endpoint.host}, each with the "
            f"class descriptions and {counted(len(self.examples), 'labeled example')}."
        )

    def answers(self, endpoint: Endpoint) -> Iterator[dict[int, str]]:
        """Yield a few guesses at a time, by text key. One that is no class is empty."""
        import openai

        names = {class_key(entry.name): entry.name for entry in self.state.classes.by_name}
        corpus, preamble = self.state.corpus, self._preamble()

        def ask(position: int) -> str:
            text = {"role": "user", "content": shown(corpus.texts[position])[:TEXT_CHARACTERS]}
            messages: Any = [*preamble, text]
            reply = client.chat.completions.create(model=endpoint.model, messages=messages)
            said = _THINKING.sub("", reply.choices[0].message.content or "").strip()
            return names.get(class_key(said)) or names.get(class_key(said.strip(_WRAPPING)), "")

        unsent: Any = openai.Omit()
        client = openai.OpenAI(
            base_url=endpoint.url,
            # Never OPENAI_API_KEY, which must not reach whatever endpoint happens to be named.
            api_key=endpoint.key or os.environ.get(KEY_VARIABLE) or "none",
            max_retries=RETRIES,  # It waits for as long as a rate limit's reply asks.
            timeout=WAIT_SECONDS,
            # These come from OPENAI_ variables too.
            default_headers=dict.fromkeys(_ACCOUNT_HEADERS, unsent),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not endpoint.is_local,  # A proxy would take the texts off this machine.
            ),
        )
        with client, ThreadPoolExecutor(AT_ONCE) as threads:
            for start in range(0, len(self.waiting), AT_ONCE):
                batch = self.waiting[start : start + AT_ONCE].tolist()
                asked = {int(corpus.text_keys[at]): threads.submit(ask, at) for at in batch}
                errors = {key: error for key, task in asked.items() if (error := task.exception())}
                yield {key: task.result() for key, task in asked.items() if key not in errors}
                for error in errors.values():
                    raise SemisupError(
                        f"{_why(error, endpoint)} The guesses so far are kept, and asking again "
                        "goes on from there."
                    ) from None

    def _preamble(self) -> list[dict[str, str]]:
        state = self.state
        classes = "\n".join(
            f"- {entry.name}" + f": {entry.keywords}" * bool(entry.keywords)
            for entry in state.classes.by_name
        )
        task = "Classify each text into one of these classes. Reply with the class name alone."
        messages = [{"role": "system", "content": f"{task}\n\n{classes}"}]
        for position in self.examples.tolist():
            messages += [
                {
                    "role": "user",
                    "content": shown(state.corpus.texts[position])[:EXAMPLE_CHARACTERS],
                },
                {"role": "assistant", "content": state.label_name(position) or ""},
            ]
        return messages


def _examples(state: State) -> Ints:
    """Return each class's first labels in turn. Checks are not among those that teach."""
    positions = teaching_positions(state)
    positions = positions[state.labels.protected[positions]]
    classes = state.labels.classes[positions]
    own = [positions[classes == each][:EXAMPLES_PER_CLASS] for each in np.unique(classes)]
    dealt = [at for turn in zip_longest(*own) for at in turn if at is not None]
    return np.array(dealt[:MOST_EXAMPLES], np.int64)


def _why(error: BaseException, endpoint: Endpoint) -> str:
    """Return the cause without the endpoint's own words, which may repeat the key."""
    import openai

    match error:
        case openai.APIConnectionError():
            return f"{endpoint.host} could not be reached. Check that it is running."
        case openai.AuthenticationError() | openai.PermissionDeniedError():
            return f"{endpoint.host} refused the key. Give it in the variable {KEY_VARIABLE}."
        case openai.NotFoundError():
            return f"{endpoint.host} has no such model or path. Most addresses end with /v1."
        case openai.RateLimitError():
            return f"{endpoint.host} keeps saying that its rate limit or your quota is reached."
        case openai.APIStatusError():
            return f"{endpoint.host} answered with HTTP {error.status_code}."
    return f"{endpoint.host} did not answer as an OpenAI-compatible endpoint does."
