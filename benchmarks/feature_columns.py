"""Accuracy on numbers and sequences with few random labels, beside scikit-learn's methods."""

import logging
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.semi_supervised import LabelSpreading

from benchmarks.datasets import data_parser, load
from semisup_core import Project

LABELS = {"ecg500": 20, "satimage": 60, "splice": 60}
SPLICE_POOL = 2_000
DRAWS = 20
METHODS = ("auto", "em", "sulu", "network", "baseline", "lsi-bg")
RIVALS = ("Logistic regression", "Random forest", "Label spreading")


def parts(data: Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    if name != "splice":
        return load(data, name, "pool"), load(data, name, "test")
    rows = load(data, name, "all")
    return rows[:SPLICE_POOL], rows[SPLICE_POOL:]


def encoded(pool: pd.DataFrame, test: pd.DataFrame) -> list[np.ndarray]:
    """Standard scores, or one-hot bases."""
    if "text" in pool:
        tables = [[[*letters] for letters in part["text"]] for part in (pool, test)]
        encoder = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    else:
        tables, encoder = [part.drop(columns="label") for part in (pool, test)], StandardScaler()
    return [*map(encoder.fit(tables[0]).transform, tables)]


def trials(pool: pd.DataFrame, test: pd.DataFrame, n_labels: int) -> Iterator[dict[str, float]]:
    (X, X_test), truth = encoded(pool, test), test["label"].to_numpy(str)
    names, y = np.unique(pool["label"].to_numpy(str), return_inverse=True)
    with TemporaryDirectory() as folder:
        project = Project.create(folder)
        ids = np.array(project.add(pool.drop(columns="label")))
        for seed in range(DRAWS):
            drawn = np.random.default_rng(seed).choice(len(pool), n_labels, replace=False)
            project.label_many(dict(zip(ids[drawn].tolist(), names[y[drawn]], strict=True)))
            answers = {method: project.train(method).predict(test) for method in METHODS}
            project.label_many(dict.fromkeys(ids[drawn].tolist()))
            partly = np.where(np.isin(np.arange(len(y)), drawn), y, -1)
            rivals = (
                LogisticRegression(max_iter=1000).fit(X[drawn], y[drawn]),
                RandomForestClassifier(random_state=seed).fit(X[drawn], y[drawn]),
                LabelSpreading("knn", n_neighbors=10, alpha=0.8).fit(X, partly),
            )
            answers |= {n: names[m.predict(X_test)] for n, m in zip(RIVALS, rivals, strict=True)}
            yield {name: 100 * np.mean(said == truth) for name, said in answers.items()}


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")  # Label spreading leaves some rows without any class.
    runs = {name: pd.DataFrame(trials(*parts(data, name), n)) for name, n in LABELS.items()}
    table = pd.DataFrame({name: run.mean() for name, run in runs.items()})
    table.loc["auto's lead"] = table.loc["auto"] - table.loc[[*RIVALS]].max()
    for name, run in runs.items():
        gains = run["sulu"] - run["network"]
        print(f"{name}: SULU gains {gains.mean():.1f}, with a standard error of {gains.sem():.1f}")
    print(table.assign(mean=table.mean(axis=1)).round(1).to_string())


if __name__ == "__main__":
    main()
