"""Processes of our own that work beside the app, and end with it."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from platformdirs import user_cache_path

from semisup_core.locations import APP_FOLDER


def numba_cache() -> Path:
    """Without a lasting cache, numba compiles UMAP anew for minutes on every start."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("semisup", False) / "numba")


def start_module(module: str, *arguments: str) -> "subprocess.Popen[str]":
    """Run a module, whose standard input closes when it is cancelled or the app dies."""
    # `streamlit run app.py` needs no installed package, and then nor must its workers.
    paths = filter(None, (str(APP_FOLDER), os.environ.get("PYTHONPATH")))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ
        | {"NUMBA_CACHE_DIR": str(numba_cache()), "PYTHONPATH": os.pathsep.join(paths)},
    )


def exit_when_abandoned(first: Callable[[], None] = lambda: None) -> None:
    """In a process from `start_module`, call `first` and exit once standard input closes."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        first()
        os._exit(1)

    Thread(target=watch, daemon=True).start()
