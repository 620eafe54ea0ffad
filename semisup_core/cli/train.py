"""`semisup train`"""

from pathlib import Path

import click

from semisup_core.cli.corpora import Corpora, corpora_options, method_option


@click.command()
@corpora_options
@method_option
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The model file."
)
def train(corpora: Corpora, method: str, out: Path) -> None:
    """Train a classifier and save it as one file."""
    from semisup_core.reporting.exports import model_of

    with corpora.opened() as workspace:
        fit = workspace.fit(method)
        model_of(workspace, fit).save(out)
    click.echo(
        f"Saved {out}: {method}, {len(fit.classes):,} classes, "
        f"{len(fit.training.labeled):,} labeled texts."
    )
