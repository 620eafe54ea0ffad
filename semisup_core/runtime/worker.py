"""Running a job in a process of its own, so that the app stays quick meanwhile.

The worker leaves its result in the cache and reports on standard output, one JSON list a line.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from threading import Event, Lock
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.progress import Progress
from semisup_core.runtime.jobs import Job
from semisup_core.runtime.processes import exit_when_abandoned, start_module
from semisup_core.runtime.workspace import Workspace

GRACE_SECONDS = 2


class Worker:
    def __init__(self, workspace: Workspace, job: Job[Any]) -> None:
        kind, place = type(job), [str(workspace.folder), str(workspace.question)]
        self._arguments = [*place, kind.__module__, kind.__name__, json.dumps(asdict(job))]
        self._lock = Lock()
        self._process: subprocess.Popen[str] | None = None
        self.cancelled = False

    def run(self, progress: Progress) -> None:
        """Block until the job has ended. A failure is raised here."""
        with self._lock:
            if self.cancelled:
                return
            self._process = process = start_module(__name__, *self._arguments)
        failure = None
        with process:
            for line in process.stdout or ():
                message, done = json.loads(line)
                if done is None:
                    failure = message
                else:
                    progress(message, done)
            process.wait()
        if process.returncode and not self.cancelled:
            raise SemisupError(
                failure
                or f"The background work stopped unexpectedly (exit code {process.returncode}), "
                "perhaps for lack of memory. Your labels are safe. Try again."
            )

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            if self._process and self._process.stdin:
                self._process.stdin.close()


def main(folder: str, question: str, module: str, kind: str, fields: str) -> int:
    # Whatever libraries print goes to standard error, and cannot garble the reports.
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    abandoned = Event()

    def wind_up() -> None:
        abandoned.set()
        time.sleep(GRACE_SECONDS)  # Time to reach the next report and keep what is done.

    def report(message: str, done: float | None) -> None:
        if abandoned.is_set():
            raise SystemExit(1)
        with suppress(OSError):
            print(json.dumps([message, done]), file=reports)

    exit_when_abandoned(wind_up)
    try:
        workspace = Workspace(Path(folder), report).for_question(int(question))
        job = getattr(import_module(module), kind)(**json.loads(fields))
        workspace.results.get(job, workspace.state().corpus)
    except SemisupError as error:
        report(str(error), None)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
