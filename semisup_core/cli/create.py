"""`semisup create`"""

from pathlib import Path

import click

from semisup_core.cli.add import add_files, file_options
from semisup_core.cli.corpora import SPACE_OPTIONS
from semisup_core.cli.reading import with_flags
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions


@click.command()
@click.argument("project", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@with_flags(SPACE_OPTIONS[1:])
@file_options
def create(
    project: Path,
    encoder: str | None,
    language: str | None,
    options: ReadOptions,
    **files: tuple[Path, ...],
) -> None:
    """Make a project in a folder, with any files that are given."""
    from semisup_core.project.commands import Commands
    from semisup_core.runtime.workspace import Workspace
    from semisup_core.store.database import FILE_NAME

    was_there = project.exists()
    lines: list[str] = []
    workspace = Workspace.create(project, language=language or "english", encoder=encoder)
    try:
        if options.asks_multi_label:
            Commands(workspace).allow_several_classes()
        add_files(workspace, files, options, lines.append, switch=True)
    except SemisupError:
        # So that the same command can be run again, once it is mended.
        (project / FILE_NAME).unlink()
        if not was_there and not any(project.iterdir()):
            project.rmdir()
        raise
    click.echo("\n".join([f"Made the project {project}.", *lines]))
