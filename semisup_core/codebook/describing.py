"""Having a language model write the names and definitions of themes."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from semisup_core.errors import SemisupError
from semisup_core.labeling.guessing import AT_ONCE, EXAMPLE_CHARACTERS, Endpoint
from semisup_core.themes.naming import distinct
from semisup_core.themes.proposing import EXAMPLES, Theme
from semisup_core.wording import counted

TASK = """These texts make up one class of a codebook. In the texts' language, write a name of at
most five words that tells it from its neighbours, and a definition of one sentence. Reply so:
Name: ...
Definition: ..."""
_REPLY = re.compile(r"^\W*Name\W*: *(.{1,80})\s+^\W*Definition\W*: *(.+)", re.M | re.I)


def in_words(themes: Sequence[Theme], endpoint: Endpoint) -> str:
    return (
        f"Up to {EXAMPLES} typical texts of each of {counted(len(themes), 'theme')} will be sent "
        f"to {endpoint.host}."
    )


def described(themes: Sequence[Theme], endpoint: Endpoint) -> list[Theme]:
    """Return the themes as the model describes them. One without a usable reply stays as it is."""
    import openai

    def ask(theme: Theme) -> Theme:
        others = [each.name for each in themes if each.parent == theme.parent and each is not theme]
        texts = "\n".join(f"- {text[:EXAMPLE_CHARACTERS]}" for text in theme.examples)
        prompt = f"{TASK}\n\nNeighbours: {'; '.join(others)}\n\nTexts:\n{texts}"
        reply = client.chat.completions.create(
            model=endpoint.model, messages=[{"role": "user", "content": prompt}]
        )
        answer = (reply.choices[0].message.content or "").rpartition("</think>")[2]
        if not (found := _REPLY.search(answer)):
            return theme
        name, definition = (part.strip(' *"“”\r') for part in found.groups())
        return replace(theme, name=name or theme.name, definition=definition)

    try:
        with endpoint.client() as client, ThreadPoolExecutor(AT_ONCE) as threads:
            found = [*threads.map(ask, themes)]
    except (openai.OpenAIError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise SemisupError(endpoint.why(error)) from None
    if themes and found == [*themes]:
        raise SemisupError(f"{endpoint.host} gave no name and definition. Try another model.")
    names = distinct((each.name for each in found), filter(None, (each.parent for each in found)))
    return [replace(theme, name=name) for theme, name in zip(found, names, strict=True)]
