"""The classes and their tree, derived from the log."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.limits import MAX_LEVELS
from semisup_core.palette import HUES, NO_CLASS, class_colour, shade
from semisup_core.store.events import CLASS_EDITS, NONE, SET, Kind, PinKey
from semisup_core.store.log import Log

KEYS = tuple("1234567890")
LABELING = (Kind.LABEL, Kind.REPEAT_LABEL, Kind.TICK, Kind.MARK)


@dataclass(frozen=True)
class Class:
    """A class, or a parent of some."""

    id: int
    name: str
    keywords: str | None = None
    """None until the user has defined the class, and not merely used its name as a label."""
    is_rest: bool = False
    """Whether it only stands for all that another class does not apply to."""
    parent: int = NONE
    code: str = ""
    definition: str = ""
    leave_out: str = ""
    examples: str = ""
    """Pinned texts, one on each line."""
    family_colour: str = ""
    has_exemplars: bool = False

    @property
    def is_guided(self) -> bool:
        """Whether a model has something to learn the class from, even without a label."""
        return self.has_exemplars or self.keywords is not None

    @property
    def colour(self) -> str:
        return NO_CLASS if self.is_rest else self.family_colour or class_colour(self.id)

    @property
    def full_definition(self) -> str:
        """All that says what belongs in the class, for whoever is to label."""
        lines = [self.definition, self.leave_out and f"Leave out: {self.leave_out}"]
        lines += [f"“{example}”" for example in self.examples.splitlines() if example]
        return "\n".join(filter(None, [*lines, self.keywords]))

    def hint(self, *, has_labels: bool) -> str:
        """Return the words that guide a model. A definition stands in if there is nothing else."""
        opening = "" if has_labels else self.definition.partition("\n")[0]
        return f"{self.name} {self.keywords or opening}".strip()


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
    nodes: dict[int, Class]
    """The classes and their parents. A parent is a class too only if it was given as a label."""
    headings: list[int]
    """The parents that are no classes."""
    splits: dict[int, tuple[int, int]]
    """For each id that a split has ended, that event's index and the successor's id."""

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
        return class_id if (class_id := self.node_of(name)) in self.by_id else NONE

    def node_of(self, name: str) -> int:
        """Return the id of the class or the parent that has this name now, or `NONE`."""
        return self._ids_by_key.get(class_key(name), NONE)

    def id_in_file(self, name: str) -> int:
        """Return the class that a file means by a name, which may predate a rename or a merge."""
        if (class_id := self.node_of(name)) != NONE:
            return class_id
        return int(self.current[self.ever_named.get(class_key(name), [NONE])[-1]])

    def name(self, class_id: int) -> str:
        return (self.by_id.get(class_id) or self.nodes[class_id]).name

    def path(self, class_id: int) -> list[int]:
        """Return a node's ancestors from the top, and then itself."""
        node = self.nodes.get(class_id)
        return [*self.path(node.parent), class_id] if node and node.parent != NONE else [class_id]

    def under(self, class_id: int) -> list[int]:
        """Return the classes that a node stands for: itself, or those below it."""
        return [each for each in self.by_id if class_id in self.path(each)]

    @cached_property
    def depth(self) -> int:
        """The number of levels, which is 1 without a tree."""
        return max(map(len, map(self.path, self.by_id)), default=1)

    @cached_property
    def in_tree_order(self) -> list[Class]:
        """The nodes by name, each parent just before its children."""
        return sorted(
            self.nodes.values(),
            key=lambda node: [self.name(each).casefold() for each in self.path(node.id)],
        )

    def ancestors(self, level: int) -> Ints:
        """Return, like `current`, each id's ancestor at a level from 1, or else the id itself."""
        return np.array([self.path(each)[:level][-1] for each in self.current.tolist()])

    def at_level(self, level: int) -> "Classes":
        """Return the classes as if each were merged into its ancestor at a level."""
        current = self.ancestors(level)
        by_id = {each: self.nodes[each] for each in sorted({*current[[*self.by_id]].tolist()})}
        return replace(self, by_id=by_id, current=current)

    @cached_property
    def _ids_by_key(self) -> dict[str, int]:
        return {class_key(entry.name): entry.id for entry in (self.nodes | self.by_id).values()}


def derive_classes(log: Log) -> Classes:
    labeled = np.unique(log["class_id"][log.where(*LABELING)])
    defined, merged_into, ever_named = _replay(log, labeled)
    current = np.full(np.count_nonzero(log["kind"] == Kind.CREATE_CLASS) + 2, NONE)
    current[SET] = SET
    nodes: dict[int, Class] = {}
    owners: dict[str, int] = {}
    for entry in defined.values():
        if entry.id not in merged_into:
            # An undo can bring back a name that another class has taken since. They are then one.
            current[entry.id] = owners.setdefault(class_key(entry.name), entry.id)
            if current[entry.id] == entry.id:
                nodes[entry.id] = entry
    splits: dict[int, tuple[int, int]] = {}
    # Newest first, so that the target of a merge is already resolved.
    for class_id, (index, target) in reversed(merged_into.items()):
        if log["kind"][index] == Kind.SPLIT_CLASS:
            splits[class_id] = index, splits.get(target, (index, int(current[target])))[1]
            continue
        current[class_id] = current[target]
        splits |= {class_id: splits[target]} if target in splits else {}

    by_id = nodes
    if len(placings := log.where(Kind.PLACE_CLASS)):
        taught = {*current[np.r_[labeled, log["class_id"][log.where(Kind.EXEMPLAR)]]].tolist()}
        nodes, by_id = _tree(nodes, current, {*log["into"][placings].tolist()} - taught, taught)
        current[:-2][~np.isin(current[:-2], [*nodes])] = NONE
    pins: dict[int, int] = {}
    for at in np.flatnonzero(log["kind"] == Kind.PIN_KEY)[::-1]:
        pins.setdefault(int(log["class_id"][at]), int(log["digit"][at]))
    return Classes(by_id, current, ever_named, pins, nodes, [*nodes.keys() - by_id.keys()], splits)


def _tree(
    nodes: dict[int, Class], current: Ints, headings: set[int], taught: set[int]
) -> tuple[dict[int, Class], dict[int, Class]]:
    """Return the nodes with their parents as they are now, and those of them that are classes.

    One of the `headings` that was never described as a class goes with its last child.
    """
    paths: dict[int, list[int]] = {}

    def path(id_: int) -> list[int]:
        if id_ not in paths:
            paths[id_] = [id_]  # An undo or a merge may close a circle, or make a branch too long.
            above = path(parent) if (parent := int(current[nodes[id_].parent])) != NONE else []
            paths[id_] = [id_] if id_ in above else [*above[: MAX_LEVELS - 1], id_]
        return paths[id_]

    parents = {parent for id_ in nodes for parent in path(id_)[:-1]}
    bare = {id_ for id_ in headings & nodes.keys() if nodes[id_].keywords is None}
    classes = [id_ for id_ in nodes if id_ in taught or id_ not in parents | bare]
    kept = sorted({each for id_ in classes for each in paths[id_]})

    families = sorted({paths[id_][0] for id_ in kept if len(paths[id_]) > 1})
    alone = {class_colour(id_) for id_ in kept if paths[id_][0] not in families}
    hues = dict(zip(families, cycle(sorted(HUES, key=alone.__contains__)), strict=False))
    members: Counter[int] = Counter()
    for id_ in kept:
        root, parent = paths[id_][0], [NONE, *paths[id_]][-2]
        colour = hues.get(id_, "") if parent == NONE else shade(hues[root], members[root])
        members[root] += parent != NONE
        nodes[id_] = replace(nodes[id_], parent=parent, family_colour=colour)
    return {id_: nodes[id_] for id_ in kept}, {id_: nodes[id_] for id_ in classes}


def _replay(
    log: Log, labeled: Ints
) -> tuple[dict[int, Class], dict[int, tuple[int, int]], dict[str, list[int]]]:
    """Return each class as last edited, when and into what the others ended, and the names."""
    used = {*labeled.tolist(), *log["class_id"][log.where(Kind.EXEMPLAR)].tolist()}
    used |= {*log["into"][log.where(Kind.MERGE_CLASS, Kind.PLACE_CLASS)].tolist()}
    defined: dict[int, Class] = {}
    merged_into: dict[int, tuple[int, int]] = {}
    ever_named: defaultdict[str, list[int]] = defaultdict(list)
    columns = [log[name] for name in ("id", "kind", "class_id", "into")]
    for index in np.flatnonzero(np.isin(log["kind"], (Kind.CREATE_CLASS, *CLASS_EDITS))).tolist():
        id_, kind, class_id, into = (int(column[index]) for column in columns)
        words = log.words.get(id_, "")
        # Undoing the label that made a class must not take other labels with it.
        if kind == Kind.CREATE_CLASS and (log.live[index] or class_id in used):
            defined[class_id] = Class(class_id, words)
        elif not log.live[index] or class_id not in defined:
            continue
        elif kind in (Kind.MERGE_CLASS, Kind.DELETE_CLASS, Kind.SPLIT_CLASS):
            merged_into[class_id] = index, into
        else:
            defined[class_id] = _edited(defined[class_id], kind, words, into)
        if kind in (Kind.CREATE_CLASS, Kind.RENAME_CLASS):
            # A file's "1.0" is read as "1", and a project may have the class by its old spelling.
            for key in {class_key(words), class_key(plain_number(words))}:
                ever_named[key].append(class_id)
    return defined, merged_into, dict(ever_named)


def _edited(entry: Class, kind: int, words: str, into: int) -> Class:
    match kind:
        case Kind.RENAME_CLASS:
            return replace(entry, name=words)
        case Kind.DESCRIBE_CLASS:
            return replace(entry, keywords=words)
        case Kind.DETAIL_CLASS:
            return replace(entry, **json.loads(words))
        case Kind.PLACE_CLASS:
            return replace(entry, parent=into)
    if words or not entry.has_exemplars:
        return replace(entry, examples=f"{entry.examples}\n{words}".strip(), has_exemplars=True)
    return entry
