"""SetFit as a rival, and whether `auto` would gain from an encoder that is tuned as SetFit's is."""

from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from benchmarks.accuracy.task import Score, Task
from benchmarks.datasets import draw_labels
from semisup_core.arrays import Floats

BODY = "sentence-transformers/all-MiniLM-L6-v2"
MOST_STEPS = 100


def setfit(task: Task) -> Iterator[Score]:
    """One draw of five labels a class. Seconds are divided by 100, since tables are in %."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    rows = draw_labels(task.classes, 5, seed=0)
    labeled = {"text": task.pool["text"].iloc[rows].tolist(), "label": task.classes[rows].tolist()}
    model = SetFitModel.from_pretrained(BODY)
    model.model_body.max_seq_length = 128
    steps = min(-(-40 * len(rows) // 16), MOST_STEPS)  # Its usual 20 pairs of each kind a text.
    start = process_time()
    with TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder, num_iterations=20, max_steps=steps, save_strategy="no", report_to="none"
        )
        Trainer(model, settings, Dataset.from_dict(labeled)).train()
    yield Score("CPU seconds for a fit", "SetFit", "given 5", (process_time() - start) / 100)

    parts = {
        part: model.model_body.encode(
            getattr(task, part)["text"].tolist(), normalize_embeddings=True
        )
        for part in ("pool", "test")
    }
    yield Score(
        "Tuning", "SetFit", "given 5", task.accuracy(model.model_head.predict(parts["test"]))
    )

    class Tuned(Task):
        def vectors(self, part: str) -> Floats:
            return np.asarray(parts[part])

    frozen = replace(task, encoder="minilm")
    tuned = Tuned(task.name, task.pool, task.test, task.background, encoder="minilm")
    for name, each in {"auto, minilm": frozen, "auto, SetFit's minilm": tuned}.items():
        yield Score("Tuning", name, "given 5", task.accuracy(each.predict("auto", rows)))
    start = process_time()
    frozen.predict("auto", rows)
    yield Score("CPU seconds for a fit", "auto", "given 5", (process_time() - start) / 100)
