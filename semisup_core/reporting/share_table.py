"""Class shares as plain rows, for Python and the command."""

from typing import Any

from semisup_core.assessment.groups import groups_by
from semisup_core.assessment.shares.by_group import group_shares
from semisup_core.assessment.shares.overall import class_shares
from semisup_core.errors import SemisupError
from semisup_core.runtime.workspace import Workspace


def share_table(
    workspace: Workspace, method: str, by: str | None, per: str | None, day_first: bool | None
) -> tuple[list[dict[str, Any]], str]:
    """Return class shares as plain rows, for Python and the command, and their caption."""
    if by is None:
        if per:
            raise SemisupError(f"Shares per {per} need a column of dates. Name it with by (--by).")
        shares = class_shares(workspace.fit(method))
        rows = [
            {"label": one.name, "share": one.share, "low": one.low, "high": one.high}
            | {"rows": shares.n_rows}
            for one in shares.classes
        ]
        return rows, shares.caption
    state = workspace.state()
    groups = groups_by(workspace, state.corpus, by, per, day_first)
    found = group_shares(workspace.fit(method, state), groups)
    rows = [
        {"group": one.group, "label": one.name, "share": one.share, "low": one.low}
        | {"high": one.high, "rows": one.n_rows, "differs": one.differs}
        for one in found.entries
    ]
    return rows, f"{found.overall.method} {found.caption}"
