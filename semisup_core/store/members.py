"""Who is at work, and what they may do."""

from dataclasses import dataclass

from semisup_core.errors import SemisupError
from semisup_core.store.log import OWNER_NAME


class NotAllowedError(SemisupError):
    """The member's role doesn't allow it, or they are no member."""


@dataclass(frozen=True)
class Member:
    name: str = OWNER_NAME
    is_owner: bool = True
    projects: frozenset[str] = frozenset()
    """The uids of the projects that an annotator has been added to."""

    def may_open(self, project_uid: str) -> bool:
        return self.is_owner or project_uid in self.projects

    def require_owner(self) -> None:
        if not self.is_owner:
            raise NotAllowedError("Only an owner of the team can do that.")


OWNER = Member()
