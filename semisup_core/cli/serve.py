"""`semisup serve`"""

import socket
from pathlib import Path

import click

from semisup_core.cli import note
from semisup_core.cli.app import LOOPBACK
from semisup_core.cli.predict import precision_option
from semisup_core.errors import SemisupError
from semisup_core.locations import SERVING_PORT

MOST_CONNECTIONS = 200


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
    """Answer JSON over HTTP with a saved model."""
    if host not in LOOPBACK and not token:
        raise SemisupError(
            "Anyone who could reach that address could use the model. Add --token, or set the "
            "variable SEMISUP_TOKEN."
        )
    if token and not (token.isascii() and token.isprintable() and " " not in token):
        raise SemisupError("A token must be ASCII with no spaces, to fit in an HTTP header.")

    import uvicorn

    from semisup_core.models.model import load_model
    from semisup_core.serving.model_server import model_app

    app = model_app(load_model(model), precision, token)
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
