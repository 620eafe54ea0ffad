"""The classes, derived from the log."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.files.labels import class_key
from semisup_core.store.log import NONE, Kind, Log


@dataclass(frozen=True)
class Class:
    id: int
    name: str
    keywords: str | None = None
    """None until the user has defined the class, and not merely used its name as a label."""

    @property
    def hint(self) -> str:
        return f"{self.name} {self.keywords or ''}".strip()


@dataclass(frozen=True, eq=False)
class Classes:
    by_id: dict[int, Class]
    """The classes that exist now, oldest first."""
    heirs: Ints
    """For every id ever given, the class that it now stands for. The last entry serves `NONE`."""
    former_names: dict[str, int]
    """The names of merged classes, so that a label which arrives late still finds its class."""

    def __len__(self) -> int:
        return len(self.by_id)

    @property
    def next_id(self) -> int:
        return len(self.heirs) - 1

    @cached_property
    def ids_by_key(self) -> dict[str, int]:
        return {class_key(entry.name): entry.id for entry in self.by_id.values()}

    def id_of(self, name: str) -> int:
        return self.ids_by_key.get(class_key(name), NONE)

    def name(self, class_id: int) -> str:
        return self.by_id[class_id].name


def derive_classes(log: Log) -> Classes:
    defined, merged_into = _replay(log)
    heirs = np.full(np.count_nonzero(log["kind"] == Kind.CREATE_CLASS) + 1, NONE)
    by_id: dict[int, Class] = {}
    owners: dict[str, int] = {}
    for entry in defined.values():
        if entry.id not in merged_into:
            # An undo can bring back a name that another class has taken since. They are then one.
            heirs[entry.id] = owners.setdefault(class_key(entry.name), entry.id)
            if heirs[entry.id] == entry.id:
                by_id[entry.id] = entry
    # Newest first, so that a class's target already knows its own heir.
    for class_id, target in reversed(merged_into.items()):
        heirs[class_id] = heirs[target]
    former_names = {
        class_key(defined[class_id].name): int(heirs[class_id])
        for class_id in merged_into
        if class_id in defined and heirs[class_id] != NONE
    }
    return Classes(by_id, heirs, former_names)


def _replay(log: Log) -> tuple[dict[int, Class], dict[int, int]]:
    """Each class as last edited, and where the merged ones went (`NONE` if deleted)."""
    used = {
        *np.unique(log["class_id"][log.where(Kind.LABEL)]).tolist(),
        *log["target"][log.where(Kind.MERGE_CLASS)].tolist(),
    }
    defined: dict[int, Class] = {}
    merged_into: dict[int, int] = {}
    for index in np.flatnonzero(log["kind"] >= Kind.CREATE_CLASS).tolist():
        event = log.events[index]
        kind, class_id = event["kind"], int(event["class_id"])
        words = log.words.get(int(event["id"]), "")
        if kind == Kind.CREATE_CLASS:
            # Undoing the label that made a class must not take other labels with it.
            if log.live[index] or class_id in used:
                defined[class_id] = Class(class_id, words)
        elif not log.live[index] or class_id not in defined:
            continue
        elif kind == Kind.RENAME_CLASS:
            defined[class_id] = replace(defined[class_id], name=words)
        elif kind == Kind.DESCRIBE_CLASS:
            defined[class_id] = replace(defined[class_id], keywords=words)
        else:
            merged_into[class_id] = int(event["target"])
    return defined, merged_into
