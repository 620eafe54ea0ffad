"""The view of texts through a pretrained sentence encoder."""

from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.documents import text_of
from semisup_core.errors import SemisupError
from semisup_core.progress import Progress, silent
from semisup_core.records import record
from semisup_core.space.encoders.catalogue import (
    NAMED,
    ONNX,
    WEIGHTS,
    extra_for,
    find_file,
    install_line,
    is_installed,
    lasting_name,
    megabytes_to_download,
    stay_private,
)
from semisup_core.space.encoders.runners import OnnxRunner, TransformersRunner
from semisup_core.space.views import Texts


@record("encoder")
class Encoder:
    """A unit vector for the start of each text."""

    name: str
    """A key of `NAMED`, a Hugging Face name or a folder."""
    extra: str = ONNX
    """Which library runs it. The two may pool differently, so a model keeps to one."""

    @classmethod
    def named(cls, name: str) -> "Encoder":
        return cls(lasting_name(name), extra_for(name))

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
        strings = [*map(text_of, strings)]
        missing = [string for string in dict.fromkeys(strings) if string not in vectors]
        if missing:
            size = progress is not silent and megabytes_to_download(self.name, self.extra)
            progress(f"Downloading the encoder ({size:,} MB)" if size else "Loading the encoder", 0)
            model = _load(self.name, self.extra)
            done = 0
            for batch, encoded in model.encode(missing):
                vectors.update(zip(batch, encoded, strict=True))
                done += len(batch)
                progress("Reading your texts with the encoder", done / len(missing))
        if not strings:
            return self.encode([""])[:0]
        return np.array([vectors[string] for string in strings], dtype=np.float32)


@lru_cache(maxsize=1)
def _load(name: str, extra: str) -> OnnxRunner | TransformersRunner:
    if not is_installed(extra):
        raise SemisupError(
            f"The encoder {name!r} needs libraries that aren't installed. {install_line(extra)}"
        )
    stay_private()
    runner: OnnxRunner | TransformersRunner
    try:
        if extra == ONNX:
            files = find_file(name, "tokenizer.json"), find_file(name, WEIGHTS[ONNX])
            if name not in NAMED and files[1].stat().st_size < 10**7:
                with suppress(SemisupError):  # So small a file may keep its weights in another.
                    find_file(name, f"{WEIGHTS[ONNX]}_data")
            runner = OnnxRunner(*files)
        else:
            find_file(name, "modules.json")  # It names the cause if the hub can't be reached.
            runner = TransformersRunner(*NAMED[name][:2] if name in NAMED else (name, None))
        next(runner.encode(["a first try"]))
    except SemisupError:
        raise
    except Exception as error:  # The libraries' errors share no narrower base.
        raise SemisupError(
            f"The encoder {name!r} could not be run ({error}). Choose another, such as minilm."
        ) from error
    return runner
