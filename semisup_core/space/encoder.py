"""A pretrained sentence encoder, run on onnxruntime. Its libraries are an optional extra."""

import os
from collections.abc import Iterator, MutableMapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from semisup_core.arrays import Floats, Ints
from semisup_core.downloads import why_download_failed
from semisup_core.errors import SemisupError
from semisup_core.progress import Progress, silent
from semisup_core.records import record
from semisup_core.space.views import Texts

HUB_NAMES = {"minilm": "Xenova/all-MiniLM-L6-v2"}
LIBRARIES = ("huggingface_hub", "onnxruntime", "tokenizers")
MAX_TOKENS = 128
MAX_CHARACTERS = 20 * MAX_TOKENS  # Spares the tokenizer the rest of a long document.
BATCH_TOKENS = 1024
TEXTS_PER_SORT = 10_000


def encoder_installed() -> bool:
    return all(find_spec(library) for library in LIBRARIES)


@record("encoder")
class Encoder:
    """The mean of a transformer's token vectors over the start of each text, at unit length."""

    name: str
    """`minilm`, a Hugging Face name or a folder, with `tokenizer.json` and `onnx/model.onnx`."""

    def compute(self, texts: Texts) -> Floats:
        return self.encode(texts.strings)

    def encode(
        self,
        strings: Sequence[str],
        vectors: MutableMapping[str, Floats] | None = None,
        progress: Progress = silent,
    ) -> Floats:
        """Return a vector for each string. Those in `vectors` are reused, and the rest added."""
        vectors = {} if vectors is None else vectors
        missing = [string for string in dict.fromkeys(strings) if string not in vectors]
        if missing:
            progress("Loading the encoder", 0)
            model = _load(self.name)
            done = 0
            for batch, encoded in model.encode(missing):
                vectors.update(zip(batch, encoded, strict=True))
                done += len(batch)
                progress("Reading your texts with the encoder", done / len(missing))
        if not strings:
            return self.encode([""])[:0]
        return np.array([vectors[string] for string in strings], dtype=np.float32)


class _Model:
    def __init__(self, tokenizer_file: Path, model_file: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(tokenizer_file)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(MAX_TOKENS)
        self.tokenizer = tokenizer.compile()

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
        token_vectors = self.session.run(None, wanted)[0]
        pooled: Floats = normalize(token_vectors.mean(axis=1))
        return pooled


@lru_cache(maxsize=1)
def _load(name: str) -> _Model:
    if not encoder_installed():
        raise SemisupError(
            f"The encoder {name!r} needs libraries that aren't installed. "
            'In the Semisup folder, run: pip install ".[encoder]"'
        )
    # Both libraries report on their use unless told not to before they are imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    files = _find(name, "tokenizer.json"), _find(name, "onnx/model.onnx")
    try:
        model = _Model(*files)
        next(model.encode(["a first try"]))
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise SemisupError(
            f"The encoder {name!r} could not be run ({error}). "
            "Choose a sentence encoder in ONNX form, such as minilm."
        ) from error
    return model


def _find(name: str, file: str) -> Path:
    """Return a model's file: from its folder, else from earlier downloads, else from the hub."""
    if name not in HUB_NAMES and Path(name).is_dir():
        for path in (Path(name, file), Path(name, Path(file).name)):
            if path.is_file():
                return path
        raise SemisupError(
            f"The encoder's folder {name} has no {file}. "
            "Choose a folder that holds tokenizer.json and onnx/model.onnx."
        )

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    repository = HUB_NAMES.get(name, name)
    try:
        downloaded = try_to_load_from_cache(repository, file)
        return Path(
            downloaded if isinstance(downloaded, str) else hf_hub_download(repository, file)
        )
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        raise SemisupError(
            f"The encoder {name!r} is not a folder here, and its {file} could not be downloaded "
            f"from Hugging Face. {_why_not_downloaded(error)} A folder that holds the model can "
            "be given instead."
        ) from error


def _why_not_downloaded(error: Exception) -> str:
    from huggingface_hub import errors, is_offline_mode

    if isinstance(error, errors.GatedRepoError):
        return "The model is gated. Accept its terms on its page, and run: hf auth login."
    # The hub answers 401 for a name that it doesn't know, so as not to reveal private models.
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "There is no public model of that name. Check its spelling."
    if is_offline_mode():
        return "Downloads are switched off by the variable HF_HUB_OFFLINE."
    return why_download_failed(error)
