"""Long texts: accuracy, a shared opening, and how often the deciding passage is a marked one."""

import numpy as np
import pandas as pd

from benchmarks.accuracy.task import Task
from benchmarks.datasets import data_parser, draw_labels, load
from semisup_core.methods.table import METHODS
from semisup_core.models.passages import deciding_passages
from semisup_core.space.space import build_space
from semisup_core.space.views import Texts

SEEDS = range(3)
OPENING_WORDS = 300


def accuracies(pool, test, method, encoder, budgets=(5, 20)) -> str:
    task = Task("", pool, test, [], None)
    task.__dict__["space"] = build_space(pool["text"].tolist(), [], encoder=encoder)
    task.__dict__["test_texts"] = Texts(test["text"].tolist())
    draws = [[draw_labels(pool["label"], k, seed) for seed in SEEDS] for k in budgets]
    scores = [[task.accuracy(task.predict(method, rows)) for rows in some] for some in draws]
    return " / ".join(f"{100 * np.mean(some):.1f}" for some in scores)


def marked_passages(pool: pd.DataFrame, test: pd.DataFrame) -> str:
    """Over the texts that the model gets right, with 50 labels a class and no encoder."""
    task = Task("", pool, test[test["marked"] != ""][:300], [], None)
    hits, n_words = [], []
    for seed in SEEDS:
        model = METHODS["auto"].fit(task.training(draw_labels(pool["label"], 50, seed)))
        is_right = model.predict_proba(task.test_texts).argmax(axis=1) == task.answers
        right = task.test[is_right]
        spans = deciding_passages(model, right["text"].tolist(), task.answers[is_right])
        marks = ([[*map(int, one.split("-"))] for one in cell.split()] for cell in right["marked"])
        pairs = zip(spans, marks, strict=True)
        hits.append(
            np.mean([any(a < end and start < b for a, b in m) for (start, end), m in pairs])
        )
        n_words += [len(t[a:b].split()) for t, (a, b) in zip(right["text"], spans, strict=True)]
    each = ", ".join(f"{share:.1%}" for share in hits)
    return f"{np.mean(hits):.1%} marked ({each}), {np.mean(n_words):.0f} words"


def main() -> None:
    data = data_parser(__doc__).parse_args().data

    def parts(name, n_pool=None, n_test=None):
        return load(data, name, "pool")[:n_pool], load(data, name, "test")[:n_test]

    print("The deciding passage:", marked_passages(*parts("long_reviews")), flush=True)
    for name in ("long_reviews", "webkb"):
        for method, encoder in [("baseline", None), ("auto", None), ("auto", "minilm")]:
            figures = accuracies(*parts(name, 600, 400), method, encoder)
            print(f"{name}, {method}, {encoder or 'no encoder'}: {figures}", flush=True)

    news = parts("ag_news", 400, 400)
    review = next(words for words in parts("long_reviews")[0]["text"].str.split() if words[500:])
    opening = " ".join(review[:OPENING_WORDS])
    opened = [part.assign(text=opening + " " + part["text"]) for part in news]
    for title, texts in [("as it is", news), ("after one opening", opened)]:
        print(f"ag_news, {title}: {accuracies(*texts, 'auto', 'minilm', [5])}", flush=True)


if __name__ == "__main__":
    main()
