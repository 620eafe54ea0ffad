"""The model file: a fitted method, its class names and its card, with every word hashed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from hashlib import file_digest
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple, Self
from zipfile import ZipFile

import numpy as np

from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.files.archive import DAMAGE, read_manifest, read_root, write_archive
from semisup_core.files.table import ReadOptions
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Predictor
from semisup_core.models.familiarity import Familiarity
from semisup_core.models.lineage import Lineage
from semisup_core.models.risk_control import NO_EVIDENCE, Evidence
from semisup_core.models.shareable import Distilled
from semisup_core.records import KINDS, record_class
from semisup_core.space.tables.symbols import Kmers, Levels
from semisup_core.space.text.patterns import Patterns
from semisup_core.space.text.terms import Terms
from semisup_core.space.text.weighting import Tfidf
from semisup_core.space.text.words import hashed
from semisup_core.space.views import Texts

ONNX_SUFFIX = ".onnx"
FORMAT = "semisup-model"
FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 4 * 2**30
_KIND = re.compile(r"[a-z][a-z\d_-]*")
_PLAIN = (
    *("multi_label", "method", "classes", "card", "text_columns", "precision"),
    *("question", "has_own_column", "only_if", "unheaded"),
)

VOCABULARIES = {
    Terms: "stems",
    Patterns: "patterns",
    Tfidf: "words",
    Levels: "levels",
    Kmers: "kmers",
}
"""The field in which each kind of view keeps pieces of the corpus."""


class ModelParts(NamedTuple):
    method: str
    classes: list[str]
    predictor: Predictor
    card: str
    text_columns: tuple[tuple[str, ...], ...] = ()
    """Each set of columns from which the training files' texts were taken, the commonest first."""
    multi_label: bool = False
    familiarity: Familiarity | None = None
    evidence: Evidence = NO_EVIDENCE
    precision: float | None = None
    inputs: Inputs = Inputs()
    question: str = "label"
    has_own_column: bool = False
    """Whether it reads its `text_columns` alone, and never a row's usual text."""
    only_if: tuple[str, ...] = ()
    """An earlier question's name, and the class that it must give for this one to be asked."""
    others: "tuple[ModelParts, ...]" = ()
    """The models of the project's other questions, in order."""
    lineage: Lineage = Lineage()
    unheaded: tuple[tuple[str, ...], ...] = ()
    """For each training file without a header, the names of its columns other than the labels."""

    @property
    def gates(self) -> "list[ModelParts]":
        """The models of the questions that decide whether this one is asked, the earliest first."""
        by_name, found = {one.question: one for one in self.others}, [self]
        while found[0].only_if and (earlier := by_name.pop(found[0].only_if[0], None)):
            found.insert(0, earlier)
        return found[:-1]

    @property
    def in_turn(self) -> "list[ModelParts]":
        """This model and the others, each after those that decide whether it is asked."""
        return [*{one.question: one for one in (*self.gates, self, *self.others)}.values()]

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Return the options that read a file as the training files were read."""
        return replace(
            options,
            inputs=self.inputs,
            usual_text_columns=self.text_columns,
            unheaded=self.unheaded,
        )


def write_model(path: Path, model: ModelParts) -> None:
    salt, every = token_hex(8), (model, *model.others)
    own, *others = (header_of(one, salt) for one in every)
    header = {"format": FORMAT, "version": FORMAT_VERSION, **own, "others": others}
    parts = (part for one in every for part in (one.predictor, one.familiarity, one.evidence))
    write_archive(path, header, with_hashed_words((*parts,), salt), compress=True)


def header_of(model: ModelParts, salt: str) -> dict[str, Any]:
    gaps = HashedGaps.of(model.inputs.gaps, salt)
    return {name: getattr(model, name) for name in _PLAIN} | {
        "inputs": model.inputs._replace(gaps=gaps)._asdict(),
        "gaps_salt": gaps.salt,
        "lineage": model.lineage._asdict(),
    }


def read_model(path: Path) -> ModelParts:
    with _opened(path) as (zipped, manifest):
        if unknown := next(_unknown_parts(manifest), None):
            raise _newer(path, f"it has {unknown}, which this one doesn't know")
        root = read_root(zipped, manifest)
        # Format 1 holds the predictor alone.
        root = root if isinstance(root, tuple) else (root, None, NO_EVIDENCE)
        headers = enumerate([manifest, *manifest.get("others", ())])
        first, *others = (parts_of(header, *root[3 * at : 3 * at + 3]) for at, header in headers)
        return first._replace(others=(*others,))


def parts_of(
    header: dict[str, Any],
    predictor: Predictor,
    familiarity: Familiarity | None,
    evidence: Evidence,
) -> ModelParts:
    # Parts that don't fit together fail here, and not halfway through someone's file.
    answer = predictor.predict_proba(probe := Texts(["text"]))
    if answer.shape != (1, len(header["classes"])) or not np.isfinite(answer).all():
        raise ValueError("the classes do not match the classifier")
    if familiarity:
        familiarity.of(probe, predictor)
    if (precision := header.get("precision")) is not None:
        evidence.cut(precision)
    stored = header.get("inputs", {}).items()
    inputs = Inputs(**{key: tuple(v) if isinstance(v, list) else v for key, v in stored})  # type: ignore[arg-type]
    return ModelParts(
        header["method"],
        header["classes"],
        predictor,
        header["card"],
        tuple(tuple(map(str, some)) for some in header.get("text_columns", ())),
        bool(header.get("multi_label")),
        familiarity,
        evidence,
        precision,
        inputs._replace(gaps=HashedGaps(inputs.gaps, header.get("gaps_salt", ""))),
        str(header.get("question", "label")),
        bool(header.get("has_own_column")),
        tuple(map(str, header.get("only_if", ()))),
        lineage=Lineage(**header.get("lineage", {})),
        unheaded=tuple(tuple(map(str, some)) for some in header.get("unheaded", ())),
    )


def version_of(path: Path) -> str:
    """Return the start of a model file's SHA-256, by which a server names it."""
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()[:12]


def is_onnx(path: Path) -> bool:
    return path.suffix.lower() == ONNX_SUFFIX


def read_card(path: Path) -> str:
    """Return a model's card, without loading the classifier or its encoder."""
    with _opened(path) as (_, manifest):
        return str(manifest["card"])


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    if not path.is_file():
        raise SemisupError(f"There is no model file at {path}. Check the path.")
    if is_onnx(path):
        raise SemisupError(f"{path} is for onnxruntime. Here, use a .semisup model.")
    try:
        with ZipFile(path) as zipped:
            if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
                raise SemisupError(
                    f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB, the limit for a "
                    "model. Export the model again."
                )
            manifest = read_manifest(zipped)
            _check_version(path, manifest)
            yield zipped, manifest
    except SemisupError:
        raise
    except DAMAGE as error:
        raise SemisupError(
            f"{path} is damaged or is not a Semisup model. Export the model again."
        ) from error


def _check_version(path: Path, manifest: dict[str, Any]) -> None:
    if manifest["format"] != FORMAT:
        raise ValueError("another format")
    if manifest["version"] > FORMAT_VERSION:
        raise _newer(
            path, f"model format {manifest['version']}; this one reads up to {FORMAT_VERSION}"
        )


def _unknown_parts(manifest: dict[str, Any]) -> Iterator[str]:
    """Yield what a later version may add within one format. The zip's checksum rules out damage."""
    if manifest["method"] not in METHODS:
        yield f"the method {manifest['method']!r}"
    names = manifest.get("inputs", {}).keys() - Inputs._fields
    for entry in manifest["objects"]:
        if (kind := entry["kind"]) in KINDS:
            names |= entry["fields"].keys() - {field.name for field in fields(record_class(kind))}
        elif "fields" in entry and _KIND.fullmatch(kind):
            yield f"a part of the kind {kind!r}"
    yield from (f"the field {name!r}" for name in sorted(names))


def _newer(path: Path, sign: str) -> SemisupError:
    return SemisupError(f"{path} was saved by a newer Semisup ({sign}). Upgrade Semisup to use it.")


class HashedGaps(tuple[str, ...]):
    """The hashes of `Inputs.gaps`, which `in` searches for a plain cell."""

    salt: str

    def __new__(cls, hashes: Iterable[str], salt: str = "") -> Self:
        gaps = super().__new__(cls, hashes)
        gaps.salt = salt
        return gaps

    @classmethod
    def of(cls, gaps: tuple[str, ...], salt: str) -> "HashedGaps":
        return gaps if isinstance(gaps, cls) and gaps.salt else cls(hashed(gaps, salt), salt)

    def __contains__(self, cell: object) -> bool:
        return super().__contains__(hashed([str(cell)], self.salt)[0])


def with_hashed_words(parts: tuple[Any, ...], salt: str) -> Any:
    """Return records that give the same answers. What they shared, their copies share."""
    if isinstance(parts[0], Distilled):  # It has no rare word, and its owner can check that.
        return parts
    copies: dict[int, Any] = {}

    def copied(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(copied, value))
        if not is_dataclass(value) or isinstance(value, type):
            return value
        if id(value) not in copies:
            copies[id(value)] = replace(value, **changes(value))
        return copies[id(value)]

    def changes(record: Any) -> dict[str, Any]:
        if (name := VOCABULARIES.get(type(record))) is None:
            return {field.name: copied(getattr(record, field.name)) for field in fields(record)}
        if record.salt:
            return {}
        unspelled = {"spellings": ()} if isinstance(record, Terms) else {}
        return {name: tuple(hashed(getattr(record, name), salt)), "salt": salt, **unspelled}

    return copied(parts)
