"""The two libraries that run an encoder. Each yields batches of texts with their unit vectors."""

import os
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from semisup_core.arrays import Floats, Ints

MAX_TOKENS = 128
MAX_CHARACTERS = 20 * MAX_TOKENS  # Spares the tokenizer the rest of a long document.
BATCH_TOKENS = 1024
TEXTS_PER_SORT = 10_000
TEXTS_PER_REPORT = 128
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda vectors: vectors.mean(axis=1),
    "cls": lambda vectors: vectors[:, 0],
    "max": lambda vectors: vectors.max(axis=1),
    "lasttoken": lambda vectors: vectors[:, -1],
}
_E5 = re.compile(r"(^|[/-])e5-(small|base|large)(?!.*instruct)")
"""These models need "query: " before a text, and their files don't say so."""


class OnnxRunner:
    """The first output's token vectors, pooled unless the model has done that itself."""

    def __init__(self, tokenizer_file: Path, model_file: Path, pooling: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        if pooling not in POOLINGS:
            raise ValueError(f"its pooling, {pooling}, is not one of {', '.join(POOLINGS)}")
        self.pooling = POOLINGS[pooling]
        self.tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # onnxruntime ignores the variable by which every other numerical library is held back.
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        self.session = onnxruntime.InferenceSession(
            model_file, options, providers=["CPUExecutionProvider"]
        )

    def encode(self, strings: list[str]) -> Iterator[tuple[list[str], Floats]]:
        """Yield batches of strings and their vectors. A batch has one length, so needs no pads."""
        for start in range(0, len(strings), TEXTS_PER_SORT):
            chunk = strings[start : start + TEXTS_PER_SORT]
            encodings = self.tokenizer.encode_batch([text[:MAX_CHARACTERS] for text in chunk])
            # Some tokenizers add no markers, and so make no token of a blank text.
            ids = [encoding.ids or [0] for encoding in encodings]
            lengths = np.array([len(tokens) for tokens in ids])
            for length in np.unique(lengths):
                rows = np.flatnonzero(lengths == length)
                for batch in np.array_split(rows, -(-len(rows) * length // BATCH_TOKENS)):
                    tokens = np.array([ids[row] for row in batch], dtype=np.int64)
                    yield [chunk[row] for row in batch], self.pool(tokens)

    def pool(self, tokens: Ints) -> Floats:
        given: dict[str, Any] = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        wanted = {port.name: given[port.name] for port in self.session.get_inputs()}
        vectors = self.session.run(None, wanted)[0]
        pooled: Floats = normalize(vectors if vectors.ndim == 2 else self.pooling(vectors))
        return pooled


class TransformersRunner:
    """sentence-transformers, with the model's own pooling and prompt, on a GPU if there is one."""

    def __init__(self, name: str, revision: str | None) -> None:
        import_module("transformers").logging.disable_progress_bar()
        load = import_module("sentence_transformers").SentenceTransformer
        # Safetensors only, since the other kind of weights file is a pickle.
        options = {"revision": revision, "model_kwargs": {"use_safetensors": True}}
        try:
            self.model = load(name, local_files_only=True, **options)
        except OSError:
            self.model = load(name, **options)
        self.model.max_seq_length = min(self.model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        kinds = (self.model.default_prompt_name, "classification", "Classification", "query")
        usual = "query: " if _E5.search(name) else None
        self.prompt = next(filter(None, map(self.model.prompts.get, kinds)), usual)

    def encode(self, strings: list[str]) -> Iterator[tuple[list[str], Floats]]:
        by_length = sorted(strings, key=len)
        for start in range(0, len(strings), TEXTS_PER_REPORT):
            batch = by_length[start : start + TEXTS_PER_REPORT]
            starts = [text[:MAX_CHARACTERS] for text in batch]
            yield batch, normalize(self.model.encode(starts, prompt=self.prompt).astype(np.float32))
