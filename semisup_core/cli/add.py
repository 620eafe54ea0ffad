"""`semisup add`"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from semisup_core.cli import note
from semisup_core.cli.corpora import FILE
from semisup_core.cli.reading import reading_options, with_flags
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions
from semisup_core.wording import counted

if TYPE_CHECKING:
    from semisup_core.runtime.workspace import Workspace

ROLES = {
    "labeled": "Texts with their classes.",
    "unlabeled": "Texts to label and classify.",
    "background": "Related text of any form.",
    "test": "Labeled texts that only measure accuracy.",
}


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each role, and the reading flags."""
    flags = [click.option(f"--{r}", type=FILE, multiple=True, help=ROLES[r]) for r in ROLES]
    return with_flags(flags)(reading_options(command))


@click.command()
@click.argument("project", metavar="DIR", type=FILE)
@file_options
def add(project: Path, options: ReadOptions, **files: tuple[Path, ...]) -> None:
    """Add files to a project. Rows that it has already are not added twice."""
    from semisup_core.runtime.workspace import Workspace

    if not any(files.values()):
        raise SemisupError("Name a file with --labeled, --unlabeled, --background or --test.")
    add_files(Workspace(project), files, options, click.echo)


def add_files(
    workspace: "Workspace",
    files: Mapping[str, Sequence[Path]],
    options: ReadOptions,
    say: Callable[[str], None],
    *,
    switch: bool = False,
) -> None:
    """Add files by role. All are read first, so that none is added if one can't be read."""
    from semisup_core.importing.inputs import reading_for
    from semisup_core.project.adding import read_for
    from semisup_core.project.commands import Commands

    kind = workspace.state().kind
    options, tables = reading_for(workspace.imports(), options), []
    for role, path in [(r, file) for r in ROLES for file in files[r]]:
        tables.append((role, table := read_for(role, path, options, kind)))
        if role != "background":
            options = replace(options, inputs=table.layout.inputs)
    for role, table in tables:
        _, report = Commands(workspace).add(table, role, switch=switch or options.asks_multi_label)
        for remark in report.notes:
            note(f"{table.name}: {remark}")
        say(f"{table.name}: added {report.added:,} of {counted(report.read, f'{role} row')}.")
