"""The `semisup` command. Each command's module imports the heavy parts only when it runs."""

import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from semisup_core.errors import SemisupError

COMMANDS = (
    "app",
    "train",
    "predict",
    "serve",
    "compare",
    "explain",
    "inspect",
    "simulate",
    "agreement",
    "guess",
    "create",
    "add",
    "shares",
    "export",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, run `app`."""
        if not args or args[0].partition("=")[0] in (
            "--projects",
            "--port",
            "--no-browser",
            "--team",
            "--host",
            "--url",
        ):
            args = ["app", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(str(message))
                return super().invoke(ctx)
        except SemisupError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="semisup")
def semisup() -> None:
    """Get the best text classifier out of the fewest labels. With no command, open the app."""


def note(message: str) -> None:
    click.echo(f"Note: {message}", err=True)


def main() -> None:
    # A console's code page may lack characters that the user's texts have.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Leave as on Ctrl+C, so that unfinished files and temporary projects are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    semisup()
