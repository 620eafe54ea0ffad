"""Whether a project's language and encoder suit its texts."""

from semisup_core.documents import text_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.text.languages import language_of

ENGLISH_ONLY = ("minilm", "best")


def language_advice(workspace: Workspace) -> str | None:
    """Return what to change if the texts aren't English, and the settings take them to be."""
    corpus, settings = workspace.state().corpus, workspace.settings()
    if settings.language != "english":
        found = settings.language
    else:
        found = corpus.memo.get(
            "language", lambda: language_of([*map(text_of, corpus.examples)]) or "english"
        )
    if found == "english":
        return None
    name = "another language" if found == "other" else found.title()
    if settings.language == "english":
        encoder = (
            " The encoder multilingual suits them." if settings.encoder != "multilingual" else ""
        )
        return f"These texts seem to be in {name}, and the language is set to English.{encoder}"
    if settings.encoder in ENGLISH_ONLY:
        return f"The encoder {settings.encoder} knows English. For {name}, choose multilingual."
    return None
