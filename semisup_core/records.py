"""Records: the immutable, fitted objects that caches and model files are made of.

A file names each record's kind and holds its fields, so reading one runs no code from the file.
Kinds and field names are therefore part of the model format: a released one never changes, and a
new field needs a default.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

KINDS: dict[str, type[Any]] = {}


@dataclass_transform(frozen_default=True, eq_default=False)
def record(kind: str) -> Callable[[type[T]], type[T]]:
    """Make a class a frozen dataclass that can be stored under the name `kind`.

    A field holds None, a bool, number or string, a numeric array, a sparse matrix, another
    record, or a tuple of these. Records compare by identity.
    """

    def register(cls: type[T]) -> type[T]:
        KINDS[kind] = dataclass(frozen=True, eq=False)(cls)
        return cls

    return register
