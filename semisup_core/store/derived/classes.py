"""The classes, derived from the log."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.palette import NO_CLASS, class_colour
from semisup_core.store.events import CLASS_EDITS, NONE, SET, Kind, PinKey
from semisup_core.store.log import Log

KEYS = tuple("1234567890")
LABELING = (Kind.LABEL, Kind.REPEAT_LABEL, Kind.TICK, Kind.MARK)


@dataclass(frozen=True)
class Class:
    id: int
    name: str
    keywords: str | None = None
    """None until the user has defined the class, and not merely used its name as a label."""
    is_rest: bool = False
    """Whether it only stands for all that another class does not apply to."""

    @property
    def colour(self) -> str:
        return NO_CLASS if self.is_rest else class_colour(self.id)

    @property
    def hint(self) -> str:
        return f"{self.name} {self.keywords or ''}".strip()


@dataclass(frozen=True, eq=False)
class Classes:
    by_id: dict[int, Class]
    """The classes that exist now, oldest first."""
    current: Ints
    """For every id ever given, the class that it is now. The last two serve `SET` and `NONE`."""
    ever_named: dict[str, list[int]]
    """For the key of every name ever used, the ids that had it, oldest first."""
    pins: dict[int, int]
    """The digit key that each class was last held to, the newest pin first."""

    def __len__(self) -> int:
        return len(self.by_id)

    @property
    def next_id(self) -> int:
        return len(self.current) - 2

    @cached_property
    def by_name(self) -> list[Class]:
        return sorted(self.by_id.values(), key=lambda entry: entry.name.casefold())

    @cached_property
    def ids_by_name(self) -> Ints:
        return np.array([entry.id for entry in self.by_name], np.int64)

    @cached_property
    def keys(self) -> dict[int, int]:
        """The digit key of up to ten classes, from 0. A class without a pin takes the lowest.

        A class that is named by a digit has that digit, whatever class had it before.
        """
        holders = {KEYS.index(one.name): one.id for one in self.by_id.values() if one.name in KEYS}
        for class_id, key in self.pins.items():
            if class_id in self.by_id and class_id not in holders.values():
                holders.setdefault(key, class_id)
        keys = {class_id: key for key, class_id in holders.items()}
        keyless = [class_id for class_id in self.by_id if class_id not in keys]
        free = [key for key in range(len(KEYS)) if key not in holders]
        return keys | dict(zip(keyless, free, strict=False))

    def pin_events(self) -> list[PinKey]:
        """Return the events that keep every class on its key, should another one go."""
        return [
            PinKey(class_id, key)
            for class_id, key in self.keys.items()
            if self.pins.get(class_id) != key
        ]

    def id_of(self, name: str) -> int:
        """Return the id of the class that has this name now, or `NONE`."""
        return self._ids_by_key.get(class_key(name), NONE)

    def id_in_file(self, name: str) -> int:
        """Return the class that a file means by a name, which may predate a rename or a merge."""
        if (class_id := self.id_of(name)) != NONE:
            return class_id
        return int(self.current[self.ever_named.get(class_key(name), [NONE])[-1]])

    def name(self, class_id: int) -> str:
        return self.by_id[class_id].name

    @cached_property
    def _ids_by_key(self) -> dict[str, int]:
        return {class_key(entry.name): entry.id for entry in self.by_id.values()}


def derive_classes(log: Log) -> Classes:
    defined, merged_into, ever_named = _replay(log)
    current = np.full(np.count_nonzero(log["kind"] == Kind.CREATE_CLASS) + 2, NONE)
    current[SET] = SET
    by_id: dict[int, Class] = {}
    owners: dict[str, int] = {}
    for entry in defined.values():
        if entry.id not in merged_into:
            # An undo can bring back a name that another class has taken since. They are then one.
            current[entry.id] = owners.setdefault(class_key(entry.name), entry.id)
            if current[entry.id] == entry.id:
                by_id[entry.id] = entry
    # Newest first, so that the target of a merge is already resolved.
    for class_id, target in reversed(merged_into.items()):
        current[class_id] = current[target]
    pins: dict[int, int] = {}
    for at in np.flatnonzero(log["kind"] == Kind.PIN_KEY)[::-1]:
        pins.setdefault(int(log["class_id"][at]), int(log["digit"][at]))
    return Classes(by_id, current, ever_named, pins)


def _replay(log: Log) -> tuple[dict[int, Class], dict[int, int], dict[str, list[int]]]:
    """Return each class as last edited, where merged ones went (`NONE` if deleted), and names."""
    used = {
        *np.unique(log["class_id"][log.where(*LABELING)]).tolist(),
        *log["into"][log.where(Kind.MERGE_CLASS)].tolist(),
    }
    defined: dict[int, Class] = {}
    merged_into: dict[int, int] = {}
    ever_named: defaultdict[str, list[int]] = defaultdict(list)
    for index in np.flatnonzero(np.isin(log["kind"], (Kind.CREATE_CLASS, *CLASS_EDITS))).tolist():
        event = log.events[index]
        kind, class_id = event["kind"], int(event["class_id"])
        words = log.words.get(int(event["id"]), "")
        # Undoing the label that made a class must not take other labels with it.
        if kind == Kind.CREATE_CLASS and (log.live[index] or class_id in used):
            defined[class_id] = Class(class_id, words)
        elif not log.live[index] or class_id not in defined:
            continue
        elif kind == Kind.RENAME_CLASS:
            defined[class_id] = replace(defined[class_id], name=words)
        elif kind == Kind.DESCRIBE_CLASS:
            defined[class_id] = replace(defined[class_id], keywords=words)
        else:
            merged_into[class_id] = int(log["into"][index])
        if kind in (Kind.CREATE_CLASS, Kind.RENAME_CLASS):
            # A file's "1.0" is read as "1", and a project may have the class by its old spelling.
            for key in {class_key(words), class_key(plain_number(words))}:
                ever_named[key].append(class_id)
    return defined, merged_into, dict(ever_named)
