"""The `semisup` command, and what it prints with. A command imports the heavy parts as it runs."""

import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

import click
from tqdm import tqdm

from semisup_core.errors import SemisupError
from semisup_core.progress import Progress

COMMANDS = {
    "app": "app",
    **dict.fromkeys(("train", "predict", "serve"), "models"),
    "diff": "diff",
    "compare": "measuring",
    "explain": "explain",
    "inspect": "reading",
    **dict.fromkeys(("simulate", "agreement"), "measuring"),
    **dict.fromkeys(("guess", "create", "add", "codebook", "shares", "export"), "projects"),
}
"""Each command's module, in the order that --help lists them."""
APP_FLAGS = ("--projects", "--port", "--no-browser", "--team", "--host", "--url")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = resolve_name(f"{__name__}.{COMMANDS[cmd_name]}:{cmd_name}")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, run `app`."""
        if not args or args[0].partition("=")[0] in APP_FLAGS:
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


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row, with the columns padded to line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar on standard error, which is shown only on a terminal and leaves nothing behind."""
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, disable=None, leave=False, bar_format=layout) as bar:

        def show(step: str, done: float) -> None:
            bar.n = done
            bar.set_description_str(step)

        yield show


def printable(line: str) -> str:
    """Keep a file's control characters from steering the terminal."""
    return line.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
