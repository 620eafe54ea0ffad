"""Building ONNX graphs, and running them."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto, helper
from onnx.numpy_helper import from_array

from semisup_core.errors import SemisupError

STRING, FLOAT = TensorProto.STRING, TensorProto.FLOAT
OPSETS = {"": 20, "ai.onnx.ml": 2, "com.microsoft": 1}
_DOMAINS = {"LabelEncoder": "ai.onnx.ml", "Tokenizer": "com.microsoft"}


class Graph:
    """`graph.Add(x, 1)` adds that operator and returns its output's name.

    An input that is no name becomes a constant.
    """

    def __init__(self, outer: "Graph | None" = None) -> None:
        self._numbers: Iterator[int] = outer._numbers if outer else count()
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        def add(*inputs: Any, n_outputs: int = 1, **attributes: Any) -> Any:
            names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
            outputs = [self.name() for _ in range(n_outputs)]
            domain = _DOMAINS.get(operator)
            self._nodes.append(
                helper.make_node(operator, names, outputs, domain=domain, **attributes)
            )
            return outputs if outputs[1:] else outputs[0]

        return add

    def name(self) -> str:
        return f"_{next(self._numbers)}"

    def closed(self, text: str, outputs: Mapping[str, ValueInfoProto]) -> GraphProto:
        """Return the graph from a 1-D tensor of texts to some of its values, by their names."""
        named = [helper.make_node("Identity", [at], [one.name]) for at, one in outputs.items()]
        inputs = [tensor(text, STRING)]
        return helper.make_graph(
            [*self._nodes, *named], "semisup", inputs, [*outputs.values()], self._constants
        )

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        kind = {"f": np.float32, "U": object}.get(array.dtype.kind, array.dtype)
        self._constants.append(from_array(array.astype(kind), name := self.name()))
        return name


def tensor(name: str, kind: int, *shape: int | None) -> ValueInfoProto:
    """Return the description of a tensor with a row for each text."""
    return helper.make_tensor_value_info(name, kind, [None, *shape])


def as_model(graph: GraphProto) -> ModelProto:
    opsets = [helper.make_opsetid(*each) for each in OPSETS.items()]
    return helper.make_model(graph, ir_version=9, opset_imports=opsets, producer_name="Semisup")


def session_of(model: ModelProto) -> Any:
    try:
        import onnxruntime
    except ImportError as error:
        raise SemisupError(
            'An ONNX model needs onnxruntime. In the Semisup folder, run: pip install ".[encoder]"'
        ) from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"]
    )
