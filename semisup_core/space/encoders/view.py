"""The view of texts through a pretrained sentence encoder."""

from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from semisup_core.arrays import Floats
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
from semisup_core.space.encoders.runners import OnnxRunner, TransformersRunner
from semisup_core.space.views import Texts


@record
class Encoder:
    """A unit vector for the start of each text."""

    name: str
    """A key of `NAMED`, a Hugging Face name or a folder."""
    extra: str = ONNX
    """Which library runs it. The two may pool differently, so a model keeps to one."""
    revision: str = ""
    """The commit on the hub, or the hash of a folder's weights. Older model files have none."""
    pooling: str = "mean"
    """How an ONNX model's token vectors become one."""

    @classmethod
    def named(cls, name: str) -> "Encoder":
        """Return the encoder as it is now, pinned so that it never changes under a model."""
        name, extra = lasting_name(name), extra_for(name)
        if name in NAMED or not is_installed(extra):
            return cls(name, extra)
        revision = revision_of(name, extra)
        return cls(name, extra, revision, pooling_of(name, revision) if extra == ONNX else "mean")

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
        strings = [*map(text_of, documents)]
        missing = [string for string in dict.fromkeys(strings) if string not in vectors]
        if missing:
            size = progress is not silent and megabytes_to_download(self.name, self.extra)
            progress(f"Downloading the encoder ({size:,} MB)" if size else "Loading the encoder", 0)
            model = _load(self.name, self.extra, self.revision, self.pooling)
            done = 0
            for batch, encoded in model.encode(missing):
                vectors.update(zip(batch, encoded, strict=True))
                done += len(batch)
                progress("Reading your texts with the encoder", done / len(missing))
        if not strings:
            return self.encode([""])[:0]
        return np.array([vectors[string] for string in strings], dtype=np.float32)


@lru_cache(maxsize=1)
def _load(name: str, extra: str, revision: str, pooling: str) -> OnnxRunner | TransformersRunner:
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
    runner: OnnxRunner | TransformersRunner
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
