"""Themes against the true classes, with BERTopic beside them if it is installed."""

import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.datasets import data_parser, load
from semisup_core import Project
from semisup_core.arrays import Floats, Ints

PILE = 4_000
SETS = ("banking77", "stackoverflow", "ag_news")
OUTLIER = -1

Sorter = Callable[[int | None], Ints]


def accuracy(truth: Ints, themes: Ints) -> float:
    """Under the best one-to-one match of themes with classes. A row in no theme is wrong."""
    counts = contingency_matrix(truth[themes != OUTLIER], themes[themes != OUTLIER])
    return counts[linear_sum_assignment(-counts)].sum() / len(truth)


def ours(project: Project, ids: list[int], within: str | None = None) -> Sorter:
    def sort(n: int | None) -> Ints:
        themes = project.themes(n, within)
        theme_of = {id_: at for at, theme in enumerate(themes) for id_ in theme.ids}
        return np.array([theme_of[id_] for id_ in ids])

    return sort


def bertopic(texts: list[str], vectors: Floats) -> Sorter:
    """Its defaults or, told the number, reduced to that with its outliers assigned."""
    from bertopic import BERTopic

    def sort(n: int | None) -> Ints:
        model = BERTopic(nr_topics=n and n + 1)
        model.umap_model.random_state = 0
        topics, _ = model.fit_transform(texts, vectors)
        if n and OUTLIER in topics:
            topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
        return np.array(topics)

    BERTopic().fit(texts[:500], vectors[:500])  # Compiling UMAP is not part of its time.
    return sort


def measure(sort: Sorter, truth: Ints) -> dict[str, float]:
    told, start = sort(len(set(truth))), time.process_time()
    found = sort(None)
    return {
        "CPU seconds": time.process_time() - start,
        "accuracy, told": 100 * accuracy(truth, told),
        "NMI, not told": 100 * normalized_mutual_info_score(truth, found),
        "themes": len(set(found) - {OUTLIER}),
    }


def splits(project: Project, ids: list[int], truth: Ints) -> Iterator[float]:
    """Label three classes as one, for ten draws of the three, and split that class."""
    for seed in range(10):
        is_lumped = np.isin(truth, np.random.default_rng(seed).choice(max(truth) + 1, 3, False))
        project.label_many(pd.Series(np.where(is_lumped, "lump", truth), ids))
        lumped = np.array(ids)[is_lumped].tolist()
        yield 100 * accuracy(truth[is_lumped], ours(project, lumped, "lump")(3))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    options, figures = parser.parse_args(), {}
    for name in options.sets:
        pile = load(options.data, name, "pool").drop_duplicates("text")[:PILE]
        texts, truth = pile["text"].tolist(), pd.factorize(pile["label"])[0]
        for encoder in (None, "minilm"):
            with TemporaryDirectory() as folder:
                project = Project.create(Path(folder, "project"), encoder)
                ids, workspace = project.add(texts), project._workspace
                space = workspace.space(workspace.state().corpus)
                figures[encoder or "no download", name] = measure(ours(project, ids), truth)
                if name == "stackoverflow":
                    found = [*splits(project, ids, truth)]
                    print(f"Split, {encoder}: mean {np.mean(found):.1f}, least {min(found):.1f}")
        if find_spec("bertopic"):
            vectors = space.texts[space.features.meaning.encoder]
            figures["BERTopic", name] = measure(bertopic(texts, vectors), truth)
    table = pd.DataFrame(figures).T.sort_index()
    print(table.round(1).to_string(), table.groupby(level=0).mean().round(1).to_string(), sep="\n")


if __name__ == "__main__":
    main()
