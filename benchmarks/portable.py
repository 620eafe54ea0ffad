"""The ONNX file beside the full model: its accuracy, its size and its speed.

Run as: python -m benchmarks.portable DATA [--encoder minilm] [--cache FOLDER]
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd
from onnxruntime import InferenceSession, SessionOptions
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.accuracy.task import SETS, Task
from benchmarks.datasets import data_parser, draw_labels
from semisup_core.limits import MIN_DOCUMENTS
from semisup_core.methods.table import METHODS
from semisup_core.models.model_file import ModelParts
from semisup_core.models.portable.file import write_onnx
from semisup_core.models.portable.teaching import teach_portable

N_TIMED = 20_000


def measured(task: Task, per_class: int, path: Path) -> dict[str, float]:
    rows = draw_labels(task.pool["label"], per_class, seed=0)
    full = METHODS["auto"].fit(training := task.training(rows))
    small = teach_portable(full, training, np.arange(len(task.space.texts)), MIN_DOCUMENTS)
    write_onnx(path, ModelParts("auto", task.names, small, ""))
    labels = session_for(path).run(["label"], {"text": task.test["text"].tolist()})[0]
    return {
        "full": 100 * task.accuracy(full.predict_proba(task.test_texts).argmax(axis=1)),
        "ONNX": 100 * np.mean(labels == task.test["label"]),
        "MB": path.stat().st_size / 1e6,
    }


def time_against_tfidf(task: Task, path: Path) -> float:
    """Return the ratio of CPU times on one thread, each the least of three."""
    texts, session = (2 * [*task.test["text"], *task.pool["text"]])[:N_TIMED], session_for(path)
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2).fit(
        task.pool["text"]
    )
    given = task.pool.iloc[draw_labels(task.pool["label"], 10, seed=0)]
    regression = LogisticRegression(C=10).fit(vectorizer.transform(given["text"]), given["label"])
    runs = (
        lambda texts: session.run(None, {"text": texts}),
        make_pipeline(vectorizer, regression).predict,
    )
    ours, peer = (
        min(repeat(partial(run, texts), timer=process_time, repeat=3, number=1)) for run in runs
    )
    return ours / peer


def session_for(path: Path) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(path, options)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--given", nargs="+", type=int, default=[5, 20], help="labels per class")
    parser.add_argument("--encoder")
    parser.add_argument("--cache", type=Path, help="a folder for the encoder's vectors")
    flags, found = parser.parse_args(), {}
    with TemporaryDirectory() as folder:
        for name in flags.sets:
            task = replace(Task.load(flags.data, name, flags.cache), encoder=flags.encoder)
            for per_class in flags.given:
                found[per_class, name] = measured(task, per_class, path := Path(folder, "m.onnx"))
            if name in ("stackoverflow", "spanish_intents"):
                print(
                    f"On {name} it takes {time_against_tfidf(task, path):.2f} times TF-IDF's time."
                )
    table = pd.DataFrame(found).T.sort_index(level=0, sort_remaining=False)
    print(table.round(2), table.groupby(level=0).mean().round(2), sep="\n")


if __name__ == "__main__":
    main()
