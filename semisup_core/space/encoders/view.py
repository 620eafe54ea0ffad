"""The view of texts through a pretrained sentence encoder, and the two libraries that run one."""

import os
import re
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from sklearn.preprocessing import normalize

from semisup_core.arrays import Floats, Ints
from semisup_core.documents import Document, text_of
from semisup_core.progress import Progress, silent
from semisup_core.records import record
from semisup_core.space.encoders.catalogue import (
    NAMED,
    ONNX,
    WEIGHTS,
    EncoderError,
    extra_for,
    find_file,
    install_line,
    is_folder,
    is_installed,
    lasting_name,
    megabytes_to_download,
    pooling_of,
    revision_of,
    stay_private,
)
from semisup_core.space.text.boilerplate import without_boilerplate
from semisup_core.space.text.passages import is_long, passages_of
from semisup_core.space.views import Texts

MAX_TOKENS = 128
MAX_CHARACTERS = 20 * MAX_TOKENS  # Spares the tokenizer the rest of a long document.
START_WEIGHT = 6
"""The passages that a text's first `MAX_TOKENS` count for. They often say what it is."""
PASSAGES_PER_SORT = 2_000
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

    def fits(self, text: str) -> bool:
        return not self.tokenizer.encode(text).overflowing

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

    def fits(self, text: str) -> bool:
        tokens = self.model.tokenizer.encode((self.prompt or "") + text)
        return bool(len(tokens) <= self.model.max_seq_length)

    def encode(self, strings: list[str]) -> Iterator[tuple[list[str], Floats]]:
        by_length = sorted(strings, key=len)
        for start in range(0, len(strings), TEXTS_PER_REPORT):
            batch = by_length[start : start + TEXTS_PER_REPORT]
            starts = [text[:MAX_CHARACTERS] for text in batch]
            yield batch, normalize(self.model.encode(starts, prompt=self.prompt).astype(np.float32))


Runner: TypeAlias = OnnxRunner | TransformersRunner


@record
class Encoder:
    """A unit vector for each text. A long one gets the mean of its passages' vectors."""

    name: str
    """A key of `NAMED`, a Hugging Face name or a folder."""
    extra: str = ONNX
    """Which library runs it. The two may pool differently, so a model keeps to one."""
    revision: str = ""
    """The commit on the hub, or the hash of a folder's weights. Older model files have none."""
    pooling: str = "mean"
    """How an ONNX model's token vectors become one."""
    reads_on: bool = False
    """False in older model files, which read only the start of a long text."""
    boilerplate: tuple[int, ...] = ()
    """What is left out of long texts, as `find_boilerplate` gives it."""

    @classmethod
    def named(cls, name: str) -> "Encoder":
        """Return the encoder as it is now, pinned so that it never changes under a model."""
        name, extra = lasting_name(name), extra_for(name)
        if name in NAMED or not is_installed(extra):
            return cls(name, extra, reads_on=True)
        revision = revision_of(name, extra)
        pooling = pooling_of(name, revision) if extra == ONNX else "mean"
        return cls(name, extra, revision, pooling, reads_on=True)

    def compute(self, texts: Texts) -> Floats:
        return self.encode(texts.documents)

    def encode(
        self,
        documents: Sequence[Document],
        vectors: MutableMapping[str, Floats] | None = None,
        progress: Progress = silent,
    ) -> Floats:
        """Return each document's vector. Those in `vectors`, by text, are reused or added."""
        vectors = {} if vectors is None else vectors
        strings = [without_boilerplate(text_of(one), self.boilerplate) for one in documents]
        missing = [string for string in dict.fromkeys(strings) if string not in vectors]
        if missing:
            size = progress is not silent and megabytes_to_download(self.name, self.extra)
            progress(f"Downloading the encoder ({size:,} MB)" if size else "Loading the encoder", 0)
            model = _load(self.name, self.extra, self.revision, self.pooling)
            done, total = 0, sum(map(len, missing)) or 1
            read = _encode_whole(model, missing) if self.reads_on else model.encode(missing)
            for batch, encoded in read:
                vectors.update(zip(batch, encoded, strict=True))
                done += sum(map(len, batch))
                progress("Reading your texts with the encoder", done / total)
        if not strings:
            return self.encode([""])[:0]
        return np.array([vectors[string] for string in strings], dtype=np.float32)


def _encode_whole(runner: Runner, strings: list[str]) -> Iterator[tuple[list[str], Floats]]:
    """Yield batches of strings and their vectors, with few passages in memory at a time."""

    def fits(text: str) -> bool:
        is_tiny = text.isascii() and len(text) < MAX_TOKENS - 8  # It spares the tokenizer.
        may_fit = len(text) <= MAX_CHARACTERS and not is_long(text)
        return is_tiny or not text.strip() or (may_fit and runner.fits(text))

    long = dict.fromkeys(text for text in strings if not fits(text))
    yield from runner.encode([text for text in strings if text not in long])
    waiting: dict[str, list[str]] = {}
    for number, text in enumerate(long, 1):
        waiting[text] = [text] * START_WEIGHT + passages_of(text)
        if number == len(long) or sum(map(len, waiting.values())) >= PASSAGES_PER_SORT:
            vectors: dict[str, Floats] = {}
            for batch, encoded in runner.encode([*dict.fromkeys(chain(*waiting.values()))]):
                vectors.update(zip(batch, encoded, strict=True))
            means = [np.mean([vectors[one] for one in own], axis=0) for own in waiting.values()]
            yield [*waiting], normalize(np.array(means))
            waiting = {}


@lru_cache(maxsize=1)
def _load(name: str, extra: str, revision: str, pooling: str) -> Runner:
    if not is_installed(extra):
        raise EncoderError(
            f"The encoder {name!r} needs libraries that aren't installed. {install_line(extra)}"
        )
    if revision and is_folder(name) and revision != revision_of(name, extra):
        raise EncoderError(
            f"The encoder in {name} has changed since this was trained. Put the old one back, or "
            "train again: in a project, delete the folder called cache."
        )
    stay_private()
    runner: Runner
    try:
        if extra == ONNX:
            tokenizer = find_file(name, "tokenizer.json", revision)
            weights = find_file(name, WEIGHTS[ONNX], revision)
            if name not in NAMED and weights.stat().st_size < 10**7:
                with suppress(EncoderError):  # So small a file may keep its weights in another.
                    find_file(name, f"{WEIGHTS[ONNX]}_data", revision)
            runner = OnnxRunner(tokenizer, weights, pooling)
        else:
            find_file(name, "modules.json", revision)  # It says why if the hub can't be reached.
            commit = None if is_folder(name) else revision or None
            runner = TransformersRunner(*NAMED[name][:2] if name in NAMED else (name, commit))
        next(runner.encode(["a first try"]))
    except EncoderError:
        raise
    except Exception as error:  # The libraries' errors share no narrower base.
        raise EncoderError(
            f"The encoder {name!r} could not be run ({error}). Choose another, such as minilm."
        ) from error
    return runner
