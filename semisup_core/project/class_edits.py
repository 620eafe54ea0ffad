"""The events that change a codebook, each checked against the classes as they are."""

import json
from collections.abc import Sequence
from dataclasses import replace

from semisup_core.codebook.outline import entry_of, is_catch_all
from semisup_core.errors import SemisupError
from semisup_core.files.codebooks import NUMERIC_CODE, Entry
from semisup_core.files.labels.names import class_key
from semisup_core.limits import MAX_LEVELS
from semisup_core.store.derived.classes import Class
from semisup_core.store.editor import Editor, tidy
from semisup_core.store.events import NONE, ClassEdit, Event, Exemplar, Kind, Move
from semisup_core.store.state import State
from semisup_core.themes.proposing import Theme

DETAILS = ("code", "definition", "leave_out", "examples")


def describing(editor: Editor, entries: Sequence[Entry], *, hinting: bool = True) -> list[Event]:
    """Return the events that make or change these entries.

    With `hinting`, a class's name guides the model from now on, as its keywords do.
    """
    nodes = dict(editor.state.classes.nodes)
    for name in (name for entry in entries for name in (entry.parent or None, entry.name)):
        if name is not None:
            nodes.setdefault(id_ := editor.node_id(name), Class(id_, tidy(name)))
    before = dict(nodes)
    for entry in entries:
        changes = {part: getattr(entry, part) for part in (*DETAILS, "keywords")}
        changes = {part: words.strip() for part, words in changes.items() if words is not None}
        if entry.parent is not None:
            changes["parent"] = editor.node_id(entry.parent or None)
        id_ = editor.node_id(entry.name)
        nodes[id_] = replace(nodes[id_], **changes)
    _check(nodes)
    parents = {node.parent for node in nodes.values()}
    events: list[Event] = []
    for id_ in dict.fromkeys(editor.node_id(entry.name) for entry in entries):
        old, new = before[id_], nodes[id_]
        if (new.keywords or "") != (old.keywords or "") or (
            hinting and old.keywords is None and id_ not in parents
        ):
            events.append(ClassEdit(Kind.DESCRIBE_CLASS, id_, new.keywords or ""))
        if new.parent != old.parent:
            events.append(Move(id_, new.parent, Kind.PLACE_CLASS))
        if details := {p: getattr(new, p) for p in DETAILS if getattr(new, p) != getattr(old, p)}:
            events.append(ClassEdit(Kind.DETAIL_CLASS, id_, json.dumps(details)))
    # A class that becomes a parent gives up its digit, and the others keep theirs.
    return [*editor.state.classes.pin_events(), *events] if parents - {NONE} and events else events


def rewriting(editor: Editor, class_id: int, entry: Entry) -> list[Event]:
    (old,) = _existing(editor.state, class_id)
    check_free(editor.state, entry.name, unless=class_id)
    if entry.parent and class_key(entry.parent) == class_key(entry.name):
        raise SemisupError(f"{entry.name!r} can't be under itself. Choose another parent.")
    name = tidy(entry.name)
    renaming = [ClassEdit(Kind.RENAME_CLASS, class_id, name)] if name != old.name else []
    return [*renaming, *describing(editor, [replace(entry, name=old.name)], hinting=False)]


def merging(state: State, class_id: int, into: int) -> list[Event]:
    """Return the events of a merge. Of two parents, one gets the other's children."""
    if class_id == into:
        raise SemisupError("A class cannot be merged into itself. Choose another.")
    old, new = _existing(state, class_id, into)
    if (class_id in state.classes.headings) != (into in state.classes.headings):
        raise SemisupError(
            f"Only one of {old.name!r} and {new.name!r} is a parent, so they can't be merged. "
            "Choose that one as the other's parent instead."
        )
    nodes = state.classes.nodes.values()
    _check(
        {n.id: replace(n, parent=into) if n.parent == class_id and n != new else n for n in nodes}
    )
    return [*state.classes.pin_events(), Move(class_id, into)]


def deleting(state: State, class_id: int) -> list[Event]:
    (old,) = _existing(state, class_id)
    children = [node.id for node in state.classes.nodes.values() if node.parent == class_id]
    moves = [Move(child, old.parent, Kind.PLACE_CLASS) for child in children]
    return [*state.classes.pin_events(), ClassEdit(Kind.DELETE_CLASS, class_id), *moves]


def accepting(editor: Editor, themes: Sequence[Theme], splitting: int | None) -> list[Event]:
    """Return the events that give each theme's exemplars to the class of its name."""
    classes, events = editor.state.classes, list[Event]()
    entries: dict[str, Entry] = {}
    if splitting is not None:
        (old,) = _existing(editor.state, splitting)
        if splitting not in classes.by_id or not themes:
            raise SemisupError(f"{old.name!r} can't be split. Give a class, and its parts.")
        heir = editor.create(old.name)
        children = [node.id for node in classes.nodes.values() if node.parent == splitting]
        events += [*classes.pin_events(), Move(splitting, heir, Kind.SPLIT_CLASS)]
        events += [Move(child, heir, Kind.PLACE_CLASS) for child in children]
        entries[class_key(old.name)] = entry = entry_of(classes, old)
        # A catch-all stays beside its parts, as does a class that is as deep as any can be.
        stays = is_catch_all(old.name) or len(classes.path(splitting)) == MAX_LEVELS
        parent = entry.parent if stays else old.name
        themes = [replace(theme, parent=parent) for theme in themes]
    for theme in themes:
        if classes.node_of(theme.name) == NONE:  # A class that is there already stays as it is.
            is_own = class_key(theme.parent or "") == class_key(theme.name)
            entry = Entry(theme.name, None if is_own else theme.parent, definition=theme.definition)
            entries.setdefault(class_key(theme.name), entry)
    events += describing(editor, [*entries.values()], hinting=False)
    for theme in themes:
        class_id, keys = editor.class_id(theme.name), theme.exemplar_keys.tolist()
        pinned = theme.pinned if entries.pop(class_key(theme.name), None) else {}
        events += [Exemplar(class_id, key, pinned.get(key)) for key in keys]
    return events


def check_free(state: State, name: str, unless: int = NONE) -> None:
    if state.classes.node_of(name) not in (NONE, unless):
        raise SemisupError(
            f"There is already a class called {name!r}. Choose another name, or merge the two."
        )


def _existing(state: State, *ids: int) -> list[Class]:
    if not state.classes.nodes.keys() >= set(ids):
        raise SemisupError("That class has been merged or deleted. Choose another.")
    return [state.classes.nodes[id_] for id_ in ids]


def _check(nodes: dict[int, Class]) -> None:
    """Refuse a circle, a branch that is too long, and a code that is no number or not unique."""
    holders: dict[str, str] = {}
    for node in nodes.values():
        path = [node]
        while path[0].parent != NONE and len(path) <= MAX_LEVELS:
            path.insert(0, nodes[path[0].parent])
        if node in path[:-1]:
            raise SemisupError(f"{node.name!r} can't be under itself. Choose another parent.")
        if len(path) > MAX_LEVELS:
            raise SemisupError(
                f"A tree has at most {MAX_LEVELS} levels, and {' > '.join(n.name for n in path)} "
                "would have more. Choose a higher parent."
            )
        if node.code and not NUMERIC_CODE.fullmatch(node.code):
            raise SemisupError(f"The code {node.code!r} is no number. Give one like 12 or 1.2.")
        if node.code and class_key(holders.setdefault(node.code, node.name)) != class_key(
            node.name
        ):
            raise SemisupError(
                f"{holders[node.code]!r} and {node.name!r} both have the code {node.code}. "
                "Give one of them another."
            )
