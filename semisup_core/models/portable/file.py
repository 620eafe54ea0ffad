"""The ONNX file: a graph from texts to each question's answers, with the card in its metadata."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx

from semisup_core.arrays import Floats
from semisup_core.errors import SemisupError
from semisup_core.files.atomic import replacing
from semisup_core.files.cells import LABEL_SEPARATOR, NONE_APPLIES
from semisup_core.models.model_file import ModelParts, header_of, parts_of
from semisup_core.models.portable.graph import FLOAT, STRING, Graph, as_model, session_of, tensor
from semisup_core.models.portable.teaching import Portable
from semisup_core.models.risk_control import NO_EVIDENCE
from semisup_core.models.scores import Scores
from semisup_core.space.views import Texts


def write_onnx(path: Path, model: ModelParts) -> None:
    """Write a model whose predictors are `Portable`. Further questions' names get a prefix."""
    graph, outputs = Graph(), {}
    metadata: dict[str, str] = {}
    given: dict[str, tuple[list[str], str]] = {}
    has_text = graph.Not(graph.RegexFullMatch("text", pattern=r"[\s\pZ]*"))
    for parts in model.in_turn:
        own, prefix = cast(Portable, parts.predictor), _prefix(parts, model)
        probabilities, is_answered = own.in_graph(graph, "text"), graph.Unsqueeze(has_text, [1])
        scores = Scores(
            np.empty((0, len(parts.classes))), np.array([]), own.thresholds, own.multi_label
        )
        applies, confidence = _decided(graph, probabilities, scores)
        facts: dict[str, Any] = {"classes": parts.classes, "thresholds": scores.cuts}
        if parts.precision:
            cut = parts.evidence.cut(parts.precision).confidence
            is_answered = graph.And(is_answered, graph.Greater(confidence, cut))
            facts |= {"precision": parts.precision, "cut": cut}
        if parts.only_if and parts.only_if[0] in given:
            classes, earlier = given[parts.only_if[0]]
            is_class = np.array(classes) == parts.only_if[1]
            is_answered = graph.And(is_answered, graph.ReduceMax(graph.And(earlier, is_class), [1]))
        given[parts.question] = parts.classes, graph.And(applies, is_answered)
        label = graph.Where(is_answered, _named(graph, applies, parts), [""])
        outputs[graph.Squeeze(label, [1])] = tensor(f"{prefix}label", STRING)
        outputs[probabilities] = tensor(f"{prefix}probabilities", FLOAT, len(parts.classes))
        metadata[f"{prefix}card"] = parts.card
        for name, fact in facts.items():
            if fact is not None:
                metadata[f"{prefix}{name}"] = json.dumps(np.asarray(fact).tolist())
    headers = [
        header_of(parts._replace(card="", precision=None), "") | {"prefix": _prefix(parts, model)}
        for parts in (model, *model.others)
    ]
    whole = as_model(graph.closed("text", outputs))
    onnx.helper.set_model_props(whole, metadata | {"semisup": json.dumps(headers)})
    with replacing(path) as temporary:
        temporary.write_bytes(whole.SerializeToString())


def _prefix(parts: ModelParts, first: ModelParts) -> str:
    return "" if parts is first else f"{parts.question}_"


def _decided(graph: Graph, probabilities: str, like: Scores[Any]) -> tuple[str, str]:
    """Return whether each class is given, and the confidence as a column, as `Scores` has them."""
    if not like.multi_label:
        columns = np.arange(like.probabilities.shape[1])
        best = graph.ArgMax(probabilities, axis=1)
        return graph.Equal(best, columns), graph.ReduceMax(probabilities, [1])
    applies = graph.GreaterOrEqual(probabilities, like.cuts)
    sureness = graph.Where(applies, probabilities, graph.Sub(1.0, probabilities))
    return applies, (graph.ReduceMin if like.thresholds is None else graph.ReduceProd)(
        sureness, [1]
    )


def _named(graph: Graph, applies: str, parts: ModelParts) -> Any:
    """Return each answer as a column of cells, spelled as in a table."""
    ones = graph.Cast(applies, to=FLOAT)
    if not parts.multi_label:
        return graph.Gather(parts.classes, graph.ArgMax(ones, axis=1))
    is_later = graph.Greater(graph.CumSum(ones, 1), 1.0)
    names = graph.Where(is_later, [LABEL_SEPARATOR + name for name in parts.classes], parts.classes)
    pieces = graph.Where(applies, names, [""])
    cells = graph.Where(graph.ReduceMax(applies, [1]), [""], [NONE_APPLIES])
    for column in range(len(parts.classes)):
        cells = graph.StringConcat(cells, graph.Gather(pieces, [column], axis=1))
    return cells


@dataclass(frozen=True, eq=False)
class _Output:
    """One question of a saved file, as a predictor."""

    session: Any
    name: str
    thresholds: Floats | None

    def predict_proba(self, texts: Texts) -> Floats:
        found: Floats = self.session.run([self.name], {"text": np.array(texts.prose, object)})[0]
        return found


def read_onnx(path: Path) -> ModelParts:
    """Return a saved file's models, which answer every text, whatever their cut."""
    try:
        whole = onnx.load_model_from_string(path.read_bytes())
        metadata = {entry.key: entry.value for entry in whole.metadata_props}
        headers, session, found = json.loads(metadata["semisup"]), session_of(whole), []
        for header in headers:
            prefix = header["prefix"]
            cuts = metadata.get(f"{prefix}thresholds")
            output = _Output(
                session, f"{prefix}probabilities", np.array(json.loads(cuts)) if cuts else None
            )
            found.append(
                parts_of(header | {"card": metadata[f"{prefix}card"]}, output, None, NO_EVIDENCE)
            )
        return found[0]._replace(others=(*found[1:],))
    except SemisupError:
        raise
    except FileNotFoundError as error:
        raise SemisupError(f"There is no model file at {path}. Check the path.") from error
    except Exception as error:  # Protobuf's and onnxruntime's errors have no narrower base.
        raise SemisupError(
            f"{path} is damaged or is not a Semisup model. Export the model again."
        ) from error
