"""The benchmark data, laid out as `DATA/<set>/<part>.csv.gz`, and how labels are drawn from it."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from semisup_core.arrays import Ints


def load(data: Path, name: str, part: str) -> pd.DataFrame:
    """One file: its `text` and, unless it is background, its `label`."""
    path = data / name / f"{part}.csv.gz"
    if not path.is_file():
        raise SystemExit(f"{path} is missing. docs/benchmarks/data.md describes the data folder.")
    return pd.read_csv(path, keep_default_na=False, dtype={"text": str, "label": str})


def background_of(data: Path, name: str) -> list[str]:
    """A set's background texts, if it has any."""
    if not (data / name / "background.csv.gz").is_file():
        return []
    return load(data, name, "background")["text"].tolist()


def draw_labels(labels: Any, per_class: int, seed: int) -> Ints:
    """The rows whose labels are given: as many of each class, the classes in sorted order."""
    labels = np.asarray(labels)
    rng = np.random.default_rng(seed)
    classes = [np.flatnonzero(labels == name) for name in np.unique(labels)]
    return np.concatenate([rng.choice(rows, per_class, replace=False) for rows in classes])


def data_parser(description: str | None) -> argparse.ArgumentParser:
    """The command line that every benchmark shares."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    return parser
