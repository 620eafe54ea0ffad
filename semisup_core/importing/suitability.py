"""Whether a file suits a project: its columns, its test labels and its language.

A project's first file settles what it learns from, for all the others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from semisup_core.documents import Inputs, text_of
from semisup_core.errors import SemisupError
from semisup_core.files.cells import NONE_APPLIES
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import ReadOptions, Table
from semisup_core.importing.remembering import Memory
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.encoders import catalogue
from semisup_core.space.text.languages import language_of
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Import
from semisup_core.store.state import State
from semisup_core.store.store import Settings
from semisup_core.wording import listed

ENGLISH_ONLY = ("minilm", "best")


def project_inputs(imports: Sequence[Import]) -> Inputs | None:
    """Return what the project's rows hold, or None while it has none."""
    return next((old.layout.inputs for old in imports if old.role != "background"), None)


def reading_for(imports: Sequence[Import], options: ReadOptions) -> ReadOptions:
    """Return the options that read a further file as the project's earlier ones were read."""
    inputs = project_inputs(imports) or options.inputs
    return replace(options, inputs=inputs, recall=Memory.of(imports), unheaded=unheaded(imports))


def unheaded(imports: Sequence[Import]) -> tuple[tuple[str, ...], ...]:
    """Return the columns of each labeled file that has no header, less those of its labels."""
    found = (
        tuple(column for column in one.columns if column not in one.layout.label_columns)
        for one in imports
        if one.layout.header is False and one.layout.label_columns
    )
    return tuple(dict.fromkeys(found))


def check_inputs(imports: Sequence[Import], table: Table, role: Role) -> None:
    own, given = project_inputs(imports), table.layout.inputs
    if role == Role.BACKGROUND:
        if given.names or (own and not own.has_text):
            raise SemisupError(
                "Background is text, and helps only rows that have a text. Add rows of numbers or "
                "sequences as unlabeled."
            )
    elif own and (set(own.names), own.has_text) != (set(given.names), given.has_text):
        raise SemisupError(
            f"The project's rows have {own.in_words}, and those of {table.name} have "
            f"{given.in_words}. Add a table with the same columns, or start another project."
        )
    elif not given.has_text and any(old.role == "background" for old in imports):
        raise SemisupError(f"{table.name} has no text. Remove the project's background first.")


def taught_names(state: State) -> dict[str, str]:
    """Return the classes that a model can learn, under the key of every name that they have had."""
    classes = state.classes
    taught = {class_id for class_id, n in state.class_sizes(state.labeled).items() if n}
    taught |= {entry.id for entry in classes.by_id.values() if entry.is_guided}
    meant = {key: classes.id_in_file(key) for key in classes.ever_named}
    return {key: classes.name(class_id) for key, class_id in meant.items() if class_id in taught}


def check_test_labels(table: Table, taught: Mapping[str, str]) -> None:
    """Refuse a test file that lacks labels, or shares no class with `taught`, by class key."""
    table = answered(table)
    names = list(dict.fromkeys(name for row in table.rows for name in row.names or ()))
    if not names or any(row.names is None for row in table.rows):
        raise SemisupError(
            f"Every row of a test file needs a label, and {'some' if names else 'all'} of "
            f"{table.name} have none. Check its label column, or remove those rows."
        )
    known = sorted(set(taught.values()))
    if len(known) > 1 and taught.keys().isdisjoint(map(class_key, names)):
        raise SemisupError(
            f"The test file {table.name} has the classes {listed(names, 4)}, and none of them is "
            f"among {listed(known, 4)}. Check its label column, or give its classes those names."
        )


def answered(table: Table) -> Table:
    """Return the rows of a test file that can be scored. A blank set of classes is unknown."""
    rows = [row for row in table.rows if row.names is not None]
    if not table.layout.multi_label or len(rows) == len(table.rows):
        return table
    note = (
        f"Rows with a blank label, which are not scored: {len(table.rows) - len(rows):,}. "
        f"Write {NONE_APPLIES} where no class applies."
    )
    return replace(table, rows=rows, notes=[*table.notes, note])


def encoder_for(language: str) -> str:
    return "minilm" if language == "english" else "multilingual"


def usual_encoder(language: str) -> str | None:
    """Return the encoder that suits a language, if what runs it is installed."""
    name = encoder_for(language)
    return name if catalogue.is_installed(catalogue.NAMED[name].extra) else None


def suited_settings(settings: Settings, first: Table) -> Settings:
    """Return the settings for a project's first file, unless a language has been chosen."""
    if not first.layout.inputs.has_text:
        return replace(settings, encoder=None)
    if settings.language != "english":
        return settings
    found = language_of([text_of(row.text) for row in first.rows[:: len(first.rows) // 500 + 1]])
    if found in (None, "english"):
        return settings
    encoder = usual_encoder(found) if settings.encoder in ENGLISH_ONLY else settings.encoder
    # Codes and jargon pass for a rare language, and those keep their English stemming.
    return replace(settings, language="english" if found == "other" else found, encoder=encoder)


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
