"""`semisup predict`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from semisup_core.cli import note
from semisup_core.cli.inspect import printable
from semisup_core.cli.reading import reading_options
from semisup_core.files.table import ReadOptions, Row
from semisup_core.wording import counted

if TYPE_CHECKING:
    from semisup_core.models.model import Predictions

precision_option = click.option(
    "--precision",
    type=click.FloatRange(0, 1, max_open=True),
    metavar="P",
    help="Answer only where this share of the answers is right, such as 0.95.",
)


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
@precision_option
@click.option("--probabilities", is_flag=True, help="Add each class's probability.")
@click.option("--familiarity", is_flag=True, help="Add how like the labeled texts each row is.")
@click.option("--scheduler", metavar="ADDRESS", help="Classify on this Dask cluster.")
@reading_options
def predict(
    model: Path,
    files: tuple[Path, ...],
    out: Path,
    precision: float | None,
    probabilities: bool,
    familiarity: bool,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Classify the rows of files of any length with a saved model."""
    from semisup_core.assessment.monitoring import Monitor
    from semisup_core.models.predicting import FileRun

    run = FileRun(model, precision, probabilities, familiarity, scheduler)
    monitor = Monitor(run.kind, run.language)
    with tqdm(desc="Classifying", unit=" rows", unit_scale=True, disable=None, leave=False) as bar:

        def observe(rows: list[Row], answers: "Predictions") -> None:
            monitor.observe(rows, answers)
            bar.update(len(rows))

        n_rows, notes = run.classify(files, out, options, observe)
    for remark in [*notes, *monitor.news()]:
        note(printable(remark))
    click.echo(f"Saved {out}: {counted(n_rows, 'row')}.")
    for line in monitor.results():
        click.echo(line)
