"""`semisup guess`"""

from pathlib import Path

import click
from tqdm import tqdm

from semisup_core.cli.corpora import FILE
from semisup_core.wording import counted


@click.command()
@click.argument("project", metavar="DIR", type=FILE)
@click.option("--url", required=True, help="An OpenAI-compatible endpoint.")
@click.option("--model", required=True, metavar="NAME", help="The model that it is to use.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="The most texts to send.")
@click.option("--yes", is_flag=True, help="Agree to send the texts without being asked.")
def guess(project: Path, url: str, model: str, limit: int | None, yes: bool) -> None:
    """Ask a language model for guesses. A key is read from the variable SEMISUP_API_KEY."""
    from semisup_core.labeling.guessing.asking import Request
    from semisup_core.labeling.guessing.endpoint import Endpoint
    from semisup_core.project.commands import Commands
    from semisup_core.project.guessing import fill_guesses
    from semisup_core.runtime.workspace import Workspace

    workspace, endpoint = Workspace(project), Endpoint(url, model)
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
