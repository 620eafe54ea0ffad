"""Records: the immutable, fitted objects that caches and model files are made of.

A file names each record's kind and holds its fields, so reading one runs no code from the file.
Kinds and field names are therefore part of the model format: a released one never changes, and a
new field needs a default.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

KINDS = {
    "layout": "semisup_core.map.layouts:Embedding",
    "calibration": "semisup_core.methods.auto.calibration:Calibration",
    "auto-part": "semisup_core.methods.auto.model:Part",
    "auto": "semisup_core.methods.auto.model:Auto",
    "multi-auto": "semisup_core.methods.auto.multi:MultiAuto",
    "scaled-counts": "semisup_core.methods.em:ScaledCounts",
    "linear": "semisup_core.methods.linear:Linear",
    "one-against-rest": "semisup_core.methods.training:OneAgainstRest",
    "noisy-or": "semisup_core.methods.neighbors:NoisyOr",
    "directions": "semisup_core.methods.sulu:Directions",
    "familiarity": "semisup_core.models.familiarity:Familiarity",
    "evidence": "semisup_core.models.risk_control:Evidence",
    "distilled": "semisup_core.models.shareable:Distilled",
    "column-features": "semisup_core.space.features:ColumnFeatures",
    "columns": "semisup_core.space.tables.columns:Columns",
    "joined": "semisup_core.space.tables.columns:Joined",
    "encoder": "semisup_core.space.encoders.view:Encoder",
    "features": "semisup_core.space.features:Features",
    "distances": "semisup_core.space.tables.numbers:Distances",
    "kernel": "semisup_core.space.tables.numbers:Kernel",
    "diffusion": "semisup_core.space.tables.numbers:Diffusion",
    "weighted": "semisup_core.space.text.weighting:Weighted",
    "projection": "semisup_core.space.lsi:Projection",
    "position": "semisup_core.space.neighbours:Position",
    "landmarks": "semisup_core.space.neighbours:Landmarks",
    "neighbours": "semisup_core.space.neighbours:Neighbours",
    "smoothed": "semisup_core.space.neighbours:Smoothed",
    "numbers": "semisup_core.space.tables.numbers:Numbers",
    "patterns": "semisup_core.space.text.patterns:Patterns",
    "region": "semisup_core.map.regions:Region",
    "levels": "semisup_core.space.tables.symbols:Levels",
    "k-mers": "semisup_core.space.tables.symbols:Kmers",
    "terms": "semisup_core.space.text.terms:Terms",
    "tfidf": "semisup_core.space.text.weighting:Tfidf",
    "tone": "semisup_core.space.text.tone:Tone",
    "long-tone": "semisup_core.space.long_tone:LongTone",
    "topics": "semisup_core.space.topics:Topics",
    "meaning": "semisup_core.space.topics:Meaning",
}
"""The only classes that a file can have built. Each is imported when a file first names it."""


@dataclass_transform(frozen_default=True, eq_default=False)
def record(cls: type[T]) -> type[T]:
    """Make a class a frozen dataclass, which can be stored once it is listed in `KINDS`.

    A field holds None, a bool, number or string, a numeric array, a sparse matrix, another
    record, or a tuple of these. Records compare by identity.
    """
    return dataclass(frozen=True, eq=False)(cls)


def record_class(kind: str) -> type[Any]:
    cls: type[Any] = resolve_name(KINDS[kind])
    return cls


def record_kind(cls: type[Any]) -> str:
    return {home: kind for kind, home in KINDS.items()}[f"{cls.__module__}:{cls.__name__}"]
