"""A shareable model that answers by running its own ONNX graph."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.errors import SemisupError
from semisup_core.methods.training import Predictor, Training, at_most, thresholds_of
from semisup_core.models.portable.graph import FLOAT, Graph, as_model, session_of, tensor
from semisup_core.models.portable.vocabulary import AT_ONCE, Vocabulary, fit_vocabulary
from semisup_core.models.shareable import MAX_TEXTS, imitating_weights
from semisup_core.space.views import Texts


@dataclass(frozen=True, eq=False)
class Portable:
    vocabulary: Vocabulary
    weights: Floats
    intercept: Floats
    multi_label: bool
    thresholds: Floats | None

    def predict_proba(self, texts: Texts) -> Floats:
        probabilities: Floats = self._session.run(None, {"text": np.array(texts.prose, object)})[0]
        return probabilities.astype(float)

    def in_graph(self, graph: Graph, texts: str) -> Any:
        """Add the model to a graph, and return its probabilities."""
        inner, step = Graph(graph), max(np.abs(self.weights).max(), 1e-9) / 127
        tfidf, columns = self.vocabulary.in_graph(inner, some := inner.name())
        weights = inner.Gather(np.round(self.weights / step).astype(np.int8), columns)
        sums = inner.MatMul(tfidf, inner.Cast(weights, to=FLOAT))
        scores = inner.Add(inner.Mul(sums, step), self.intercept)
        found = inner.Sigmoid(scores) if self.multi_label else inner.Softmax(scores)
        body = inner.closed(some, {found: tensor(inner.name(), FLOAT, None)})
        # One more text, since a sequence may not be empty.
        batches = graph.SplitToSequence(graph.Concat(texts, [""], axis=0), AT_ONCE)
        rows = graph.ConcatFromSequence(graph.SequenceMap(batches, body=body), axis=0)
        return graph.Slice(rows, [0], [-1])

    @cached_property
    def _session(self) -> Any:
        graph = Graph()
        outputs = {self.in_graph(graph, "text"): tensor("probabilities", FLOAT, None)}
        return session_of(as_model(graph.closed("text", outputs)))


def teach_portable(
    teacher: Predictor, training: Training, rows: Ints, min_documents: int
) -> Portable:
    """Return the model that comes closest to the teacher's probabilities for `rows`."""
    space = training.space
    if space.columns:
        raise SemisupError(
            "An ONNX model takes only texts, and this project learns from columns of numbers, "
            "categories or sequences. Export a .semisup model."
        )

    def fitted() -> Vocabulary:
        # Without the background, of which several passages may be one document.
        texts = space.texts.take(at_most(np.arange(space.n_examples), MAX_TEXTS)).prose
        language = space.terms.language
        return fit_vocabulary(texts, language, min_documents, training.n_classes)

    vocabulary = space.memo.get(("vocabulary", min_documents, training.n_classes), fitted)
    texts = space.texts.take(at_most(rows, MAX_TEXTS))
    matrix = vocabulary.matrix(texts.prose)
    targets = teacher.predict_proba(texts)
    weights, intercept = imitating_weights([matrix], targets, training.multi_label)
    return Portable(vocabulary, weights, intercept[0], training.multi_label, thresholds_of(teacher))
