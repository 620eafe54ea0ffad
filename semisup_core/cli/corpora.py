"""The flags that say what to learn from: files, a project or a sample."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from semisup_core.cli import note, progress_bar
from semisup_core.cli.reading import reading_options, with_flags
from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions, Table
from semisup_core.methods.table import METHODS

if TYPE_CHECKING:
    from semisup_core.runtime.workspace import Workspace

FILE = click.Path(exists=True, path_type=Path)

method_option = click.option(
    "--method", type=click.Choice(list(METHODS)), default="auto", show_default=True
)
question_option = click.option(
    "--question", metavar="NAME", help="Which of a project's questions.  [default: the first]"
)
SPACE_OPTIONS = (
    click.option("--background", type=FILE, multiple=True, help="Related text of any form."),
    click.option(
        "--encoder", metavar="NAME", help="minilm, best, multilingual, or a model's name or folder."
    ),
    click.option("--language", metavar="NAME", help="The texts' language.  [default: english]"),
)
_OPTIONS = (
    click.option("--labeled", type=FILE, multiple=True, help="Texts with their classes."),
    click.option("--unlabeled", type=FILE, multiple=True, help="Texts of the same kind."),
    *SPACE_OPTIONS,
    click.option("--project", type=FILE, help="A project's folder, in place of files."),
    question_option,
    click.option("--sample", metavar="NAME", help="Such as veterinary, hotel or heartbeats."),
)


@dataclass(frozen=True)
class Corpora:
    options: ReadOptions
    background: tuple[Path, ...]
    encoder: str | None
    language: str | None
    labeled: tuple[Path, ...] = ()
    unlabeled: tuple[Path, ...] = ()
    project: Path | None = None
    question: str | None = None
    sample: str | None = None

    @contextmanager
    def opened(self) -> Iterator["Workspace"]:
        """The project, or a temporary one made of the files or the sample."""
        from semisup_core.importing.suitability import reading_for
        from semisup_core.project.adding import read_for
        from semisup_core.project.commands import Commands
        from semisup_core.project.samples import fill_with_sample
        from semisup_core.runtime.workspace import Workspace

        with progress_bar() as progress, TemporaryDirectory(prefix="semisup-") as folder:
            if self.project:
                yield Workspace(self.project, progress).named(self.question)
                return
            workspace = Workspace.create(
                Path(folder),
                name=self.sample or (self.labeled[0].name if self.labeled else None),
                language=self.language or "english",
                encoder=self.encoder,
                sample=self.sample,
                progress=progress,
            )
            if self.sample:
                fill_with_sample(workspace, self.sample)
            for role in ("labeled", "unlabeled", "background"):
                for path in getattr(self, role):
                    progress(f"Reading {path.name}", 0)
                    options = reading_for(workspace.imports(), self.options)
                    table = read_for(role, path, options, workspace.state().kind)
                    _, report = Commands(workspace).add(table, role, switch=True)
                    _note_all(path.name, report.notes)
            _advise(workspace)
            yield workspace

    def read(
        self, path: Path, role: str, multi_label: bool = False, inputs: Inputs | None = None
    ) -> Table:
        """A file that stays outside the project. Of a test file, the rows that can be scored."""
        from semisup_core.importing.suitability import answered
        from semisup_core.project.adding import read_for
        from semisup_core.store.question import kind_for

        table = read_for(role, path, replace(self.options, inputs=inputs), kind_for(multi_label))
        table = answered(table) if role == "test" else table
        _note_all(table.name, table.notes)
        return table


def corpora_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags to a command, which gets them as one argument, `corpora`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        corpora = Corpora(**{field.name: arguments.pop(field.name) for field in fields(Corpora)})
        _check(corpora)
        command(corpora=corpora, **arguments)

    return with_flags(_OPTIONS)(reading_options(gathered))


def _check(corpora: Corpora) -> None:
    files = corpora.labeled or corpora.unlabeled or corpora.background
    sources = sum(map(bool, (files, corpora.project, corpora.sample)))
    if sources != 1 or (files and not corpora.labeled):
        raise SemisupError(
            "Say what to learn from with one of --labeled FILE, --project DIR or --sample NAME."
        )
    if corpora.question and not corpora.project:
        raise SemisupError("--question names a question of a project. Add --project DIR.")
    if corpora.project and (corpora.encoder or corpora.language):
        raise SemisupError(
            "A project has its own encoder and language. Change them on the Data screen."
        )


def _advise(workspace: "Workspace") -> None:
    from semisup_core.importing.suitability import language_advice
    from semisup_core.space.encoders.catalogue import extra_for, megabytes_to_download

    if advice := language_advice(workspace):
        note(f"{advice} The flags are --language and --encoder.")
    encoder = workspace.settings().encoder
    if encoder and (size := megabytes_to_download(encoder, extra_for(encoder))):
        note(f"The encoder {encoder} is a download of {size:,} MB, once.")


def _note_all(name: str, remarks: Iterable[str]) -> None:
    for remark in remarks:
        note(f"{name}: {remark}")
