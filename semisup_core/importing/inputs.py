"""What a project learns from, which its first file settles for all the others."""

from collections.abc import Sequence
from dataclasses import replace

from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions, Table
from semisup_core.importing.remembering import Memory
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Import


def project_inputs(imports: Sequence[Import]) -> Inputs | None:
    """Return what the project's rows hold, or None while it has none."""
    return next((old.layout.inputs for old in imports if old.role != "background"), None)


def reading_for(imports: Sequence[Import], options: ReadOptions) -> ReadOptions:
    """Return the options that read a further file as the project's earlier ones were read."""
    inputs = project_inputs(imports) or options.inputs
    return replace(options, inputs=inputs, recall=Memory.of(imports))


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
