"""Taking each action of a browser's outbox to the project that it was meant for."""

from collections import defaultdict
from dataclasses import dataclass, field

from semisup_core.errors import SemisupError
from semisup_core.project.commands import Commands
from semisup_core.project.library import Library
from semisup_core.project.outbox import Action


@dataclass
class Receipt:
    done: list[str] = field(default_factory=list)
    """Actions that need not be sent again: they are on disk, or were refused."""
    elsewhere: list[str] = field(default_factory=list)
    """Actions for a project that is not in this library. The browser keeps them."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why each refused action was refused."""
    problems: list[str] = field(default_factory=list)
    """Why other actions could not be saved yet."""


def deliver_to_projects(library: Library, actions: list[Action]) -> Receipt:
    by_project: defaultdict[tuple[str, str], list[Action]] = defaultdict(list)
    for action in actions:
        by_project[action["project"], action["project_uid"]].append(action)

    receipt = Receipt()
    for (name, uid), batch in by_project.items():
        uids = [action["uid"] for action in batch]
        try:
            if name not in library.names() or (project := library.open(name)).uid != uid:
                receipt.elsewhere += uids
                continue
            receipt.refused |= Commands(project.workspace).deliver(batch)
        except SemisupError as error:
            receipt.problems.append(str(error))
        else:
            receipt.done += uids
    return receipt
