"""Taking each action of a browser's outbox to the project that it was meant for."""

from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.project.library import Library, MissingProjectError
from semisup_core.project.outbox import Action
from semisup_core.store.members import OWNER
from semisup_core.store.questions import FIRST_QUESTION


@dataclass
class Receipt:
    done: list[str] = field(default_factory=list)
    """Actions that need not be sent again: they are on disk, or were refused."""
    elsewhere: list[str] = field(default_factory=list)
    """Actions for another library's project, or of another member. The browser keeps them."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why each refused action was refused."""
    problems: list[str] = field(default_factory=list)
    """Why other actions could not be saved yet."""


def deliver_to_projects(library: Library, actions: list[Action]) -> Receipt:
    receipt = Receipt()
    own = []
    for action in actions:
        # A browser may still hold the labels of whoever used it before.
        if action.get("by", OWNER.name) == library.member.name:
            own.append(action)
        else:
            receipt.elsewhere.append(action["uid"])

    def place(action: Action) -> tuple[str, str, int]:
        return action["project"], action["project_uid"], action.get("question", FIRST_QUESTION)

    stuck = set()
    for (name, uid, question), run in groupby(own, place):
        if uid in stuck:  # An undo must not overtake what it undoes.
            continue
        batch = [*run]
        uids = [action["uid"] for action in batch]
        try:
            if (project := library.open(name)).uid != uid:
                raise MissingProjectError
            receipt.refused |= library.commands(project.for_question(question)).deliver(batch)
        except MissingProjectError:
            receipt.elsewhere += uids
        except SemisupError as error:
            receipt.problems.append(str(error))
            stuck.add(uid)
        else:
            receipt.done += uids
    return receipt


def receipt_for(library: Library, message: dict[str, Any]) -> dict[str, Any]:
    """Save the actions of an outbox's message, and return which of them are now on disk."""
    receipt = deliver_to_projects(library, message.get("actions", []))
    return {"id": message.get("id"), "by": library.member.name, **asdict(receipt)}
