"""Lay out the samples' maps, so that nobody waits for UMAP: `python sample_data/make_layouts.py`.

Run it after a change to a sample's texts or to `RECIPE`. A test says when that is due.
"""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from semisup_core.map.layouts import layout_job
from semisup_core.project.samples import SAMPLES, fill_with_sample, shipped_cache
from semisup_core.runtime.processes import numba_cache
from semisup_core.runtime.workspace import Workspace


def lay_out(sample: str, folder: Path) -> None:
    shutil.rmtree(shipped := shipped_cache(sample), ignore_errors=True)
    fill_with_sample(workspace := Workspace.create(folder, sample=sample), sample)
    for question in workspace.in_use():
        state, jobs = question.state(), [layout_job(question)]
        if question.space(state.corpus).has_words and not state.multi_label:
            jobs.append(layout_job(question, len(state.log)))  # For the view "Two spaces".
        for job in jobs:
            question.results.get(job, state.corpus)
            path = question.results.path(job, state.corpus)
            target = shipped / path.relative_to(workspace.results.cache.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


if __name__ == "__main__":
    os.environ["NUMBA_CACHE_DIR"] = str(numba_cache())
    for name, sample in SAMPLES.items():
        if not sample.needs_download:
            with TemporaryDirectory() as scratch:
                lay_out(name, Path(scratch))
