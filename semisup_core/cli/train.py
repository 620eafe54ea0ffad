"""`semisup train`"""

from pathlib import Path

import click

from semisup_core.cli import note
from semisup_core.cli.corpora import Corpora, corpora_options, method_option
from semisup_core.cli.predict import precision_option
from semisup_core.limits import MIN_DOCUMENTS


@click.command()
@corpora_options
@method_option
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The model file."
)
@precision_option
@click.option("--shareable", is_flag=True, help="Save a small model that keeps your texts private.")
@click.option(
    "--min-documents",
    type=click.IntRange(min=2),
    metavar="N",
    help=f"The texts that a shareable model's words must be in.  [default: {MIN_DOCUMENTS}]",
)
def train(
    corpora: Corpora,
    method: str,
    out: Path,
    precision: float | None,
    shareable: bool,
    min_documents: int | None,
) -> None:
    """Train a classifier and save it as one file."""
    from semisup_core.reporting.model_card import cost_of_sharing
    from semisup_core.reporting.packaging import model_of

    min_documents = min_documents or (MIN_DOCUMENTS if shareable else None)
    with corpora.opened() as workspace:
        fit = workspace.fit(method)
        model_of(workspace, fit, precision or None, min_documents).save(out)
        if min_documents:
            note(cost_of_sharing(fit, min_documents))
    click.echo(
        f"Saved {out}: {method}, {len(fit.classes):,} classes, "
        f"{len(fit.training.labeled):,} labeled texts."
    )
