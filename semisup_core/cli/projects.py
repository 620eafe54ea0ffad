"""The commands that work on a project's folder."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from semisup_core.cli import aligned, note, progress_bar
from semisup_core.cli.corpora import FILE, SPACE_OPTIONS, method_option, question_option
from semisup_core.cli.models import precision_option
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

level_option = click.option(
    "--level", type=int, metavar="N", help="Go by the parents at this level of the tree, from 1."
)
day_first_option = click.option(
    "--day-first/--month-first", default=None, help="How to read a date such as 03/04/2025."
)
WEIGHT_OPTIONS = [
    click.option("--weight", metavar="COLUMN", help="Weigh the rows by it."),
    click.option(
        "--sampling", is_flag=True, default=None, help="Cover the sampling of respondents."
    ),
]


def on_project(command: Callable[..., str]) -> Callable[..., None]:
    """Give a command the `workspace` that DIR and --question name, and print what it returns."""

    @wraps(command)
    def opened(project: Path, question: str | None, **flags: Any) -> None:
        from semisup_core.runtime.workspace import Workspace

        with progress_bar() as progress:
            printed = command(Workspace(project, progress).named(question), **flags)
        click.echo(printed)

    return click.argument("project", metavar="DIR", type=FILE)(question_option(opened))


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command a flag for each role, and the reading flags."""
    flags = [click.option(f"--{r}", type=FILE, multiple=True, help=ROLES[r]) for r in ROLES]
    return with_flags(flags)(reading_options(command))


@click.command()
@on_project
@file_options
def add(workspace: "Workspace", options: ReadOptions, **files: tuple[Path, ...]) -> str:
    """Add files to a project. Rows that it has already are not added twice."""
    if not any(files.values()):
        raise SemisupError("Name a file with --labeled, --unlabeled, --background or --test.")
    return "\n".join(_add_files(workspace, files, options, switch=options.asks_multi_label))


def _add_files(
    workspace: "Workspace",
    files: Mapping[str, Sequence[Path]],
    options: ReadOptions,
    *,
    switch: bool,
) -> Iterator[str]:
    """Add files by role. All are read first, so that none is added if one can't be read."""
    from semisup_core.importing.suitability import reading_for
    from semisup_core.project.adding import read_for
    from semisup_core.project.commands import Commands

    kind = workspace.state().kind
    options, tables = reading_for(workspace.imports(), options), []
    for role, path in [(r, file) for r in ROLES for file in files[r]]:
        tables.append((role, table := read_for(role, path, options, kind)))
        if role != "background":
            options = replace(options, inputs=table.layout.inputs)
    for role, table in tables:
        _, report = Commands(workspace).add(table, role, switch=switch)
        for remark in report.notes:
            note(f"{table.name}: {remark}")
        yield f"{table.name}: added {report.added:,} of {counted(report.read, f'{role} row')}."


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
    workspace = Workspace.create(project, language=language or "english", encoder=encoder)
    try:
        if options.asks_multi_label:
            Commands(workspace).allow_several_classes()
        lines = [*_add_files(workspace, files, options, switch=True)]
    except SemisupError:
        # So that the same command can be run again, once it is mended.
        (project / FILE_NAME).unlink()
        if not was_there and not any(project.iterdir()):
            project.rmdir()
        raise
    click.echo("\n".join([f"Made the project {project}.", *lines]))


@click.command()
@on_project
@click.option("--by", metavar="NAME", help="A column or a question to give the shares by.")
@click.option("--per", metavar="PERIOD", help="day, week, month, quarter or year.")
@day_first_option
@level_option
@method_option
@with_flags(WEIGHT_OPTIONS)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def shares(
    workspace: "Workspace",
    weight: str | None,
    sampling: bool | None,
    by: str | None,
    per: str | None,
    day_first: bool | None,
    level: int | None,
    method: str,
    as_json: bool,
) -> str:
    """Print each class's share of a project's rows, with its 95% interval."""
    from semisup_core.assessment.shares.tables import ShareTables

    tables = ShareTables(workspace, workspace.fit(method).at_level(level), weight, sampling)
    rows, caption = tables.rows(by, per, day_first)
    if as_json:
        return json.dumps({"shares": rows, "caption": caption}, indent=2)
    cells = [[*map(_shown, row.values())] for row in rows]
    return "\n".join([*aligned([[*rows[0]], *cells]), "", caption])


def _shown(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:6.1%}" if isinstance(value, float) else f"{value:,}"
    return " ".join((value or "").split())


@click.command()
@on_project
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The report (.html), slides (.pptx), a workbook (.xlsx), the model (.semisup, .onnx), a "
    "backup (.zip), a review's decisions (.ris), the codebook (.qdc), or the labeled table in any "
    "format that `predict` writes.",
)
@method_option
@click.option("--by", metavar="NAME", multiple=True, help="Add shares by a column or a question.")
@with_flags(WEIGHT_OPTIONS)
@day_first_option
@click.option("--shape", metavar="NAME", help="How a table holds several classes for a row.")
@click.option("--probabilities", is_flag=True, help="Add every class's probability to the table.")
@click.option("--passages", is_flag=True, help="Add the passage that decides, and its page.")
@click.option("--documents", is_flag=True, help="Count the labels of each document's paragraphs.")
@click.option("--votes", is_flag=True, help="Write each annotator's labels in place of the table.")
@click.option("--codebook", is_flag=True, help="Write the codebook in place of the table.")
@level_option
@precision_option
def export(workspace: "Workspace", out: Path, **choices: Any) -> str:
    """Write a project's labeled table, report, slides, model, codebook, votes or backup."""
    from semisup_core.project.commands import Commands
    from semisup_core.project.exporting import export_to

    return f"Saved the {export_to(Commands(workspace), out, **choices)} as {out}."


@click.command()
@on_project
@click.option("--add", "source", type=FILE, help="First import this CSV, Excel or .qdc codebook.")
def codebook(workspace: "Workspace", source: Path | None) -> str:
    """Print a project's classes as a tree."""
    from semisup_core.codebook.outline import labeled_counts
    from semisup_core.files.codebooks import read_codebook
    from semisup_core.project.commands import Commands

    if source:
        found = read_codebook(source)
        Commands(workspace).describe_classes(found.entries)
        for remark in found.notes:
            note(remark)
    classes, counts = (state := workspace.state()).classes, labeled_counts(state)
    cells = [
        ["  " * (len(classes.path(n.id)) - 1) + _shown(n.name), n.code, _shown(counts[n.id])]
        for n in classes.in_tree_order
    ]
    return "\n".join(aligned([["class", "code", "labeled"], *cells]))


@click.command()
@click.argument("project", metavar="DIR", type=FILE)
@question_option
@click.option("--url", required=True, help="An OpenAI-compatible endpoint.")
@click.option("--model", required=True, metavar="NAME", help="The model that it is to use.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="The most texts to send.")
@click.option("--yes", is_flag=True, help="Agree to send the texts without being asked.")
def guess(
    project: Path, question: str | None, url: str, model: str, limit: int | None, yes: bool
) -> None:
    """Ask a language model for guesses. A key is read from the variable SEMISUP_API_KEY."""
    from semisup_core.labeling.guessing import Endpoint, Request
    from semisup_core.project.commands import Commands
    from semisup_core.project.guessing import fill_guesses
    from semisup_core.runtime.workspace import Workspace

    workspace, endpoint = Workspace(project).named(question), Endpoint(url, model)
    request, names = Request.of(workspace.state(), limit), []
    if request.is_repeat:
        click.echo("Every text has been asked about already.")
    if not len(request.waiting):
        return
    click.echo(request.in_words(endpoint), err=True)
    if not yes:
        click.confirm("Send them?", abort=True, err=True)
    with tqdm(total=len(request.waiting), desc="Asking", disable=None, leave=False) as bar:
        for more in fill_guesses(Commands(workspace), request, endpoint):
            names += more
            bar.update(len(more))
    unusable = f" Another {names.count(''):,} were refused or got no class." if "" in names else ""
    click.echo(f"Stored {counted(len(names) - names.count(''), 'guess')}.{unusable}")
