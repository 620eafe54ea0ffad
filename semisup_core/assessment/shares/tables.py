"""The shares that a screen, a command or an export asks for, and the texts behind each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.assessment.groups import all_columns, groups_by
from semisup_core.assessment.shares.by_group import GroupShares, group_shares
from semisup_core.assessment.shares.by_question import groups_of, question_shares
from semisup_core.assessment.shares.overall import Shares, class_shares
from semisup_core.assessment.shares.weights import Weighting, weighting_by
from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import among
from semisup_core.models.fit import Fit
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.questions import question_named
from semisup_core.wording import listed


@dataclass(frozen=True, eq=False)
class ShareTables:
    """One question's shares. Given no `weight`, they go by the project's own, if it has one."""

    workspace: Workspace
    fit: Fit
    weight: str | None = None
    sampling: bool | None = None

    def overall(self) -> Shares:
        return class_shares(self.fit, self._weighting)

    def by(self, name: str, per: str | None = None, day_first: bool | None = None) -> GroupShares:
        """Return the cross-table by a question or, if none has that name, by a column."""
        if per is None and (other := self._question(name)):
            return question_shares(self.fit, other, self._weighting)
        groups = groups_by(self.workspace, self.fit.state.corpus, name, per, day_first)
        return group_shares(self.fit, groups, self._weighting)

    def rows(
        self, by: str | None, per: str | None, day_first: bool | None
    ) -> tuple[list[dict[str, Any]], str]:
        """Return shares as plain rows, for Python and the command, and their caption."""
        if by is None:
            if per:
                raise SemisupError(
                    f"Shares per {per} need a column of dates. Name it with by (--by)."
                )
            shares = self.overall()
            rows = [
                {"label": one.name, "share": one.share, "low": one.low, "high": one.high}
                | {"rows": shares.n_rows}
                for one in shares.classes
            ]
            return rows, shares.caption
        found = self.by(by, per, day_first)
        rows = [
            {"group": one.group, "label": one.name, "share": one.share, "low": one.low}
            | {"high": one.high, "rows": one.n_rows, "differs": one.differs}
            for one in found.entries
        ]
        return rows, f"{found.overall.method} {found.caption}"

    def texts_in(self, class_id: int, by: str | None, group: str | None, per: str | None) -> Ints:
        """Return a position for each text of a cell, the read ones first and then the surest."""
        fit, corpus, labels = self.fit, self.fit.state.corpus, self.fit.state.labels
        inside = fit.final_has(class_id) & fit.is_asked & corpus.is_example & ~labels.unanswered
        if by and per is None and (other := self._question(by)):
            at = other.state.corpus.positions_of(corpus.ids)
            inside &= dict(groups_of(other, at))[group or ""].final
        elif by:
            groups = groups_by(self.workspace, corpus, by, per)
            inside &= np.isin(groups.codes, np.flatnonzero(np.array(groups.names) == group))
        positions = np.flatnonzero(inside)
        sureness = fit.scores.confidences[corpus.rows[positions]]
        return fit.state.without_copies(
            positions[np.lexsort((-sureness, ~labels.protected[positions]))]
        )

    @property
    def _weighting(self) -> Weighting:
        settings = self.workspace.settings()
        column = settings.weight if self.weight is None else self.weight
        sampling = bool(settings.sampling) if self.sampling is None else self.sampling
        return weighting_by(self.workspace, self.fit.state.corpus, column, sampling=sampling)

    def _question(self, name: str) -> Fit | None:
        found = question_named(self.fit.state.questions, str(name))
        is_own = found == self.fit.state.question
        if is_own and not among(name, all_columns(self.workspace)):
            raise SemisupError(
                f"These are the shares of the question {listed([name])} itself. Give them by "
                "another question or by a column, or leave `by` (--by) out."
            )
        if found is None or is_own:
            return None
        other = self.workspace.for_question(found.id)
        return other.fit(self.fit.method.name) if other in self.workspace.in_use() else None
