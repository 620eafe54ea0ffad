"""The commands that make a model and run it: `train`, `predict` and `serve`."""

import socket
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from semisup_core.cli import note, printable
from semisup_core.cli.app import LOOPBACK
from semisup_core.cli.corpora import Corpora, corpora_options, method_option
from semisup_core.cli.reading import reading_options
from semisup_core.errors import SemisupError
from semisup_core.files.table import ReadOptions, Row
from semisup_core.limits import MIN_DOCUMENTS
from semisup_core.locations import SERVING_PORT
from semisup_core.wording import counted

if TYPE_CHECKING:
    from semisup_core.models.model import Predictions

precision_option = click.option(
    "--precision",
    type=click.FloatRange(0, 1, max_open=True),
    metavar="P",
    help="Answer only where this share of the answers is right, such as 0.95.",
)

MOST_CONNECTIONS = 200


@click.command()
@click.argument("model", type=Path)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The results: .csv, .raw.csv (with formulas not escaped), .csv.gz, .tsv, .xlsx, .sav, "
    ".jsonl, .json, .parquet or .label-studio.json.",
)
@precision_option
@click.option("--probabilities", is_flag=True, help="Add each class's probability.")
@click.option("--familiarity", is_flag=True, help="Add how like the labeled texts each row is.")
@click.option("--passages", is_flag=True, help="Add the passage that decides, and its page.")
@click.option("--scheduler", metavar="ADDRESS", help="Classify on this Dask cluster.")
@reading_options
def predict(
    model: Path, files: tuple[Path, ...], out: Path, options: ReadOptions, **wanted: Any
) -> None:
    """Classify the rows of files of any length with a saved model."""
    from semisup_core.assessment.monitoring import Monitor
    from semisup_core.models.predicting import FileRun

    run = FileRun(model, **wanted)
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


@click.command()
@corpora_options
@method_option
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model: .semisup or .onnx.",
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
    from semisup_core.models.model_file import is_onnx
    from semisup_core.project.commands import Commands
    from semisup_core.project.exporting import export_model
    from semisup_core.reporting.packaging import Edition, cost_of_sharing

    min_documents = min_documents or (MIN_DOCUMENTS if shareable or is_onnx(out) else None)
    edition = Edition(precision or None, min_documents, is_onnx(out))
    with corpora.opened() as workspace:
        fit = workspace.leading.fit(method)
        export_model(Commands(workspace), fit, out, edition)
        if min_documents:
            note(cost_of_sharing(fit, edition))
    click.echo(
        f"Saved {out}: {method}, {len(fit.classes):,} classes, "
        f"{len(fit.training.labeled):,} labeled texts."
    )


@click.command()
@click.argument("model", type=Path)
@click.option("--port", type=click.IntRange(1, 65535), default=SERVING_PORT, show_default=True)
@click.option(
    "--host", default=LOOPBACK[0], metavar="ADDRESS", help="With --token, where to listen."
)
@click.option(
    "--token", envvar="SEMISUP_TOKEN", show_envvar=True, help="A secret that requests must send."
)
@precision_option
def serve(model: Path, port: int, host: str, token: str | None, precision: float | None) -> None:
    """Answer JSON over HTTP with a saved model, and take it up anew when its file is replaced."""
    if host not in LOOPBACK and not token:
        raise SemisupError(
            "Anyone who could reach that address could use the model. Add --token, or set the "
            "variable SEMISUP_TOKEN."
        )
    if token and not (token.isascii() and token.isprintable() and " " not in token):
        raise SemisupError("A token must be ASCII with no spaces, to fit in an HTTP header.")

    import uvicorn

    from semisup_core.serving.model_server import model_app

    app = model_app(model, precision, token)
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SemisupError(
            f"Could not listen on {name}:{port}: {error.strerror}. Choose another --port or --host."
        ) from error
    # Its connections inherit this. Without it, each small reply would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if host not in LOOPBACK:
        note("Without TLS, others on the network can read the texts and the token.")
    click.echo(f"Serving {model} at http://{name}:{port}/predict. Ctrl+C stops it.")
    config = uvicorn.Config(app, log_level="warning", limit_concurrency=MOST_CONNECTIONS)
    uvicorn.Server(config).run([listener])
