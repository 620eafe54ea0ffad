"""The encoders that have a short name, and where any encoder's files come from."""

import json
import os
from contextlib import suppress
from functools import lru_cache
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from semisup_core.errors import SemisupError, why_download_failed

ONNX, TRANSFORMERS = "encoder", "transformers"
"""The extras that install each way of running a model."""
_LIBRARIES = {
    ONNX: ("huggingface_hub", "onnxruntime", "tokenizers"),
    TRANSFORMERS: ("sentence_transformers",),
}
WEIGHTS = {ONNX: "onnx/model.onnx", TRANSFORMERS: "model.safetensors"}
_POOLINGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}


class EncoderError(SemisupError):
    """The encoder can't be fetched or run."""


class Named(NamedTuple):
    repository: str
    revision: str
    extra: str
    megabytes: int
    summary: str


NAMED = {
    "minilm": Named(
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        ONNX,
        90,
        "Quick, for English",
    ),
    "best": Named(
        "intfloat/e5-base-v2",
        "f52bf8ec8c7124536f0efb74aca902b2995e5bcd",
        TRANSFORMERS,
        440,
        "More accurate for English, above all on tone, and slower",
    ),
    "multilingual": Named(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        TRANSFORMERS,
        480,
        "For about fifty languages",
    ),
}


def is_installed(extra: str) -> bool:
    return all(find_spec(library) for library in _LIBRARIES[extra])


def install_line(extra: str) -> str:
    return f'In the Semisup folder, run: pip install ".[{extra}]"'


def is_folder(name: str) -> bool:
    return name not in NAMED and Path(name).is_dir()


def lasting_name(name: str) -> str:
    """Return a name that means the same from any working folder."""
    return str(Path(name).resolve()) if name and is_folder(name) else name


def extra_for(name: str) -> str:
    """Return how to run a model: by sentence-transformers if it is theirs, and they are here."""
    if name in NAMED:
        return NAMED[name].extra
    if is_installed(TRANSFORMERS):
        with suppress(SemisupError):
            find_file(name, "modules.json")
            return TRANSFORMERS
    return ONNX


def revision_of(name: str, extra: str) -> str:
    """Return what pins a model: its commit on the hub, or the hash of a folder's weights."""
    if name in NAMED:
        return NAMED[name].revision
    if not is_folder(name):  # The hub's cache has a folder for each commit.
        return find_file(name, "tokenizer.json" if extra == ONNX else "modules.json").parent.name
    weights = find_file(name, WEIGHTS[extra]) if extra == ONNX else Path(name, WEIGHTS[extra])
    return _digest(weights, weights.stat().st_mtime_ns) if weights.is_file() else ""


@lru_cache(maxsize=4)
def _digest(path: Path, modified: int) -> str:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()


def pooling_of(name: str, revision: str) -> str:
    """Return how a model's sentence-transformers settings pool its tokens, by default "mean"."""
    try:
        path = find_file(name, "1_Pooling/config.json", revision)
    except EncoderError:
        return "mean"
    try:
        settings = json.loads(path.read_bytes())
        older = (key for key, is_on in settings.items() if is_on is True and "mode_" in key)
        modes = settings.get("pooling_mode") or [key.partition("mode_")[2] for key in older]
    except (AttributeError, ValueError) as error:
        raise EncoderError(f"The encoder's {path} is damaged. Fetch it again.") from error
    mode = modes if isinstance(modes, str) else "+".join(modes) or "mean"
    return _POOLINGS.get(mode, mode)


def megabytes_to_download(name: str, extra: str) -> int | None:
    """Return the size of a model's weights: 0 if they are here, and None if it is not known."""
    if is_folder(name):
        return 0
    if not is_installed(extra):
        return NAMED[name].megabytes if name in NAMED else None
    stay_private()
    import huggingface_hub as hub

    repository, revision = NAMED[name][:2] if name in NAMED else (name, None)
    with suppress(Exception):  # Fetching the file fails too, and says why.
        if isinstance(hub.try_to_load_from_cache(repository, WEIGHTS[extra], None, revision), str):
            return 0
        if name in NAMED:
            return NAMED[name].megabytes
        size = hub.get_hf_file_metadata(hub.hf_hub_url(repository, WEIGHTS[extra])).size
        return size and max(round(size / 1e6), 1)
    return None


def find_file(name: str, file: str, revision: str = "") -> Path:
    """Return a model's file: from its folder, else from earlier downloads, else from the hub."""
    other_kind = f"A sentence-transformers model needs more libraries. {install_line(TRANSFORMERS)}"
    remedy = other_kind if file == WEIGHTS[ONNX] and not is_installed(TRANSFORMERS) else ""
    if is_folder(name):
        # Only the weights may lie at the top instead, where config.json is another file.
        for path in (Path(name, file), Path(name, file.removeprefix("onnx/"))):
            if path.is_file():
                return path
        raise EncoderError(
            f"The encoder's folder {name} has no {file}. Choose a folder that holds "
            f"tokenizer.json and onnx/model.onnx, or a sentence-transformers model. "
            f"{remedy}".strip()
        )
    stay_private()
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    repository, commit = NAMED[name][:2] if name in NAMED else (name, revision or None)
    try:
        if isinstance(downloaded := try_to_load_from_cache(repository, file, None, commit), str):
            return Path(downloaded)
        return Path(hf_hub_download(repository, file, revision=commit))
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        if name in NAMED:
            why = _why_not_downloaded(error)
            raise EncoderError(
                f"The encoder {name} could not be downloaded from Hugging Face. {why}"
            ) from error
        if not isinstance(error, errors.RemoteEntryNotFoundError):
            remedy = ""
        raise EncoderError(
            f"The encoder {name!r} is not a folder here, and its {file} could not be downloaded "
            f"from Hugging Face. {_why_not_downloaded(error)} A folder that holds the model can "
            f"be given instead. {remedy}".strip()
        ) from error


def stay_private() -> None:
    """The libraries report on their use unless told not to before they are imported."""
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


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
