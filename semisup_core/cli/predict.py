"""`semisup predict`"""

from pathlib import Path

import click
from tqdm import tqdm

from semisup_core.cli import note
from semisup_core.cli.reading import reading_options
from semisup_core.files.table import ReadOptions
from semisup_core.wording import counted


@click.command()
@click.argument("model", type=Path)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The results: .csv, .raw.csv (with formulas not escaped), .csv.gz, .tsv, .xlsx, .jsonl, "
    ".json, .parquet or .label-studio.json.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Classify on this Dask cluster.")
@reading_options
def predict(
    model: Path, files: tuple[Path, ...], out: Path, scheduler: str | None, options: ReadOptions
) -> None:
    """Classify the rows of files of any length with a saved model."""
    from semisup_core.models.predicting import predict_files

    with tqdm(desc="Classifying", unit=" rows", unit_scale=True, disable=None, leave=False) as bar:
        n_rows, notes = predict_files(
            model, files, out, options, scheduler=scheduler, advance=bar.update
        )
    for remark in notes:
        note(remark)
    click.echo(f"Saved {out}: {counted(n_rows, 'row')}.")
