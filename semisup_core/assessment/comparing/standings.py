"""The whole comparison: at once for the command, and piece by piece for the screen."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from semisup_core.assessment.comparing.comparison import (
    RIVALS,
    Comparison,
    Score,
    caveats,
    contenders,
)
from semisup_core.assessment.comparing.questions import ComparisonQuestion, Finding, answer
from semisup_core.assessment.holdout import Holdout, best_holdout, holdout_of, holdout_on
from semisup_core.assessment.statistics.estimate import Basis, Estimate
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.files.table import Table
from semisup_core.importing.planning import needs_several_classes
from semisup_core.importing.suitability import check_test_labels, taught_names
from semisup_core.methods.table import METHODS
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.state import State

T = TypeVar("T")

ALWAYS_LIVE = ("auto", *RIVALS)


@dataclass(frozen=True)
class Standings:
    holdout: Holdout
    scores: list[Score]
    findings: list[Finding]
    """About `auto`."""
    notes: list[str]


def compare_all(workspace: Workspace, test: Table | None = None) -> Standings:
    """Every method on a test table, or on the best that the project has. Adds nothing to it."""
    state = workspace.state()
    if test:
        if needs_several_classes(state, test, "test"):
            raise SemisupError(f"{test.name} gives a row several classes, and the labels give one.")
        check_test_labels(test, taught_names(state))
    holdout = holdout_of(test, state) if test else best_holdout(state) or holdout_on(None, state)
    space = workspace.space(state.corpus)
    comparison = Comparison(state, space, holdout)
    scores, notes = [], caveats(holdout, state)
    for done, method in enumerate(contenders(state).values()):
        workspace.progress(f"Trying {method.title}", done / len(METHODS))
        try:
            scores.append(comparison.score(method.name))
        except TooFewLabelsError as error:
            if not scores:
                raise
            notes.append(f"{method.title} is left out. {error}")
    bare = workspace.space(state.corpus, with_background=False) if state.corpus.passages else space
    findings = []
    for done, question in enumerate(ComparisonQuestion):
        workspace.progress(question, done / len(ComparisonQuestion))
        findings.append(answer(question, comparison, "auto", bare))
    return Standings(holdout, scores, findings, notes)


@dataclass(frozen=True)
class LiveStandings:
    """Asking for a piece is what starts it, so only what is on screen is worked out.

    Each piece is of one moment's labels and documents, but a slow one may be of an older moment.
    """

    project: Live
    basis: Basis | None

    def score(self, method: str) -> Status[Score]:
        return self._derive(
            ("score", method), lambda now: now.score(method), quick=method in ALWAYS_LIVE
        )

    def curve(self, method: str) -> Status[dict[int, Estimate]]:
        return self._derive(("curve", method), lambda now: now.curve(method))

    def finding(self, question: ComparisonQuestion, method: str) -> Status[Finding]:
        bare = None
        needs_bare = question in (ComparisonQuestion.UNLABELED, ComparisonQuestion.BACKGROUND)
        if needs_bare and self.project.workspace.state().corpus.passages:
            # While an encoder is on its way, only one of the two spaces may have it.
            for status in (self.project.space(), self.project.space(with_background=False)):
                if status.behind or status.value is None:
                    return replace(cast(Status[Finding], status), value=None)
                bare = status.value
        return self._derive(
            (question, method),
            lambda now: answer(question, now, method, bare or now.space),
            settings=bare,
        )

    def _derive(
        self,
        name: Hashable,
        compute: Callable[[Comparison], T],
        *,
        quick: bool = False,
        settings: Hashable = (),
    ) -> Status[T]:
        def compare(state: State, space: Space) -> T:
            holdout = holdout_on(self.basis, state)
            return compute(Comparison(state, space, holdout, self.project.workspace))

        return self.project.derive((name, self.basis), compare, settings=settings, quick=quick)
