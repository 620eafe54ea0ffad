"""What the app's screens read of an open project, beyond what `Live` itself offers."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.groups import Groups, groups_by, side_columns
from semisup_core.assessment.reliability import Automation, deployed
from semisup_core.assessment.shares.by_group import GroupShares
from semisup_core.assessment.shares.overall import Shares
from semisup_core.assessment.shares.tables import ShareTables
from semisup_core.codebook.proposals import blind, parts_of, themes_in
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.explanation.explaining import Pair
from semisup_core.explanation.mule_cases import Cases, find_cases
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.table import Layout, Table
from semisup_core.files.writers.formats import Cell, Format
from semisup_core.importing.planning import Loss, loss_from_removing, preview_import
from semisup_core.importing.suitability import language_advice
from semisup_core.labeling.changes import Change, recent_changes
from semisup_core.labeling.filters import Filter
from semisup_core.labeling.finding.references import References, references_of
from semisup_core.labeling.finding.screening import Screening
from semisup_core.labeling.finishing import Completion
from semisup_core.labeling.target import TARGETS, audit_of
from semisup_core.map.colouring import Colouring, by_column, uploaded_columns
from semisup_core.map.layouts import LayoutJob, layout_job
from semisup_core.models.fit import Fit
from semisup_core.project.commands import Commands
from semisup_core.project.exporting import export_model, write_shares
from semisup_core.project.library import write_backup
from semisup_core.project.simulating.play import SimulatedAnnotator, sample_annotator
from semisup_core.reporting.diffs import VersionDiff, diff_of_versions
from semisup_core.reporting.exports import (
    TableOptions,
    earlier_exports,
    still_holding,
    usual_shape,
    variables_of,
    versions_kept,
    write_labeled_table,
)
from semisup_core.reporting.packaging import Edition, card_of
from semisup_core.reporting.results import Breakdown
from semisup_core.reporting.review import Review, review_of
from semisup_core.reporting.roll_up import roll_up, write_roll_up
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.space.space import Space
from semisup_core.store.corpus import Corpus
from semisup_core.store.imported import Report
from semisup_core.store.state import State
from semisup_core.store.versions import Version
from semisup_core.themes.proposing import Theme

T = TypeVar("T")
_NUMBER = re.compile(r"-?[\d.,]*\d(e-?\d+)?")


class _Reader:
    def __init__(self, project: Live) -> None:
        self._project, self._workspace = project, project.workspace


class SideColumns(_Reader):
    """The user's columns beside the text, which several screens group and filter by."""

    def names(self) -> list[str]:
        return side_columns(self._workspace)

    def titled(self, column: str) -> str:
        return Layout(variables=variables_of(self._workspace.imports())).titled(column)

    def numeric(self) -> list[str]:
        """Return those that hold numbers, and so may be weights."""

        def found() -> list[str]:
            rows = [cells for _, cells in islice(self._workspace.store.originals(), 100)]
            filled = {
                name: [*filter(None, (row.get(name) for row in rows))] for name in self.names()
            }
            return [name for name, cells in filled.items() if cells and _NUMBER.fullmatch(cells[0])]

        return self._project.state().corpus.memo.get("numeric columns", found)

    def groups(self, column: str, per: str | None = None) -> Groups:
        return groups_by(self._workspace, self._project.state().corpus, column, per)

    def passing(self, within: Filter, corpus: Corpus) -> Bools:
        return within.rows(self._workspace, corpus)


class DataScreen(_Reader):
    def preview(self, table: Table, role: str) -> Report:
        return preview_import(self._workspace, table, role)

    def loss_from_removing(self, import_id: int) -> Loss:
        return loss_from_removing(self._workspace, import_id)

    def still_holding(self, import_id: int) -> str:
        return still_holding(self._workspace, import_id)

    def language_advice(self) -> str | None:
        return language_advice(self._workspace)


class CodebookScreen(_Reader):
    def themes(self, grain: float) -> Status[list[Theme]]:
        """Return `grain` times as many themes as stand out."""

        def find(state: State, space: Space) -> list[Theme]:
            usual = themes_in(self._workspace, state, space, None)
            n = min(max(round(grain * len(usual)), 2), state.corpus.n_rows)
            return usual if grain == 1 else themes_in(self._workspace, state, space, n)

        # Those of a stopgap space would be replaced while the user was naming them.
        if (space := self._project.space()).behind:
            return Status(step=space.step)
        return replace(self._project.derive("themes", find, settings=grain), step="Finding themes")

    def themes_within(self, class_id: int, n: int | None) -> list[Theme]:
        state = self._project.state()
        return blind(state, themes_in(self._workspace, state, self._space(), n, class_id))

    def parts_of(self, theme: Theme, n: int | None, taken: Sequence[str]) -> list[Theme]:
        state = self._project.state()
        chosen = np.isin(np.arange(state.corpus.n_rows), theme.rows)
        names = (node.name for node in state.classes.nodes.values())
        return blind(state, parts_of(state, self._space(), chosen, n, (*taken, *names)))

    def _space(self) -> Space:
        if (space := self._project.space().value) is None:
            raise SemisupError("Your texts are still being read. Try again in a moment.")
        return space


class LabelScreen(_Reader):
    def changes(self, annotator: str, n: int, *, of_classes: bool) -> tuple[list[Change], int]:
        return recent_changes(self._workspace, of_classes=of_classes, n=n, annotator=annotator)

    def screening(self, state: State, class_id: int) -> Screening:
        return Screening.of(self._workspace, state, class_id)

    def sample_annotator(self) -> SimulatedAnnotator | None:
        return sample_annotator(self._workspace)


class ResultsScreen(_Reader):
    def completions(self, level: int | None) -> Status[dict[float, Completion]]:
        """Return how the table stands against each target that is on offer."""

        def measured(state: State, space: Space) -> dict[float, Completion]:
            audit = audit_of(self._workspace, state, space, level)
            return {target: audit.completion(target) for target in TARGETS}

        return self._project.derive(("completions", level), measured)

    def shares(self, level: int | None) -> Status[Shares]:
        return self._counted("shares", level, ShareTables.overall)

    def group_shares(self, by: str, per: str | None, level: int | None) -> Status[GroupShares]:
        return self._counted(("shares", by, per), level, lambda tables: tables.by(by, per))

    def texts_in(
        self, fit: Fit, class_id: int, by: str | None, group: str, per: str | None
    ) -> Ints:
        return ShareTables(self._workspace, fit).texts_in(class_id, by, group, per)

    def _counted(
        self, name: Hashable, level: int | None, count: Callable[[ShareTables], T]
    ) -> Status[T]:
        def counted(state: State, space: Space) -> T:
            fit = self._workspace.fit("auto", state, space).at_level(level)
            return count(ShareTables(self._workspace, fit))

        others = (one.state() for one in self._workspace.others())
        return self._project.derive(
            (name, level), counted, settings=(self._project.settings(), *others)
        )

    def roll_up(self, level: int | None) -> Status[tuple[list[str], list[list[Cell]]]]:
        return self._project.from_fit(
            ("roll-up", level), lambda fit: roll_up(fit.state, fit, level)
        )

    def automation(self, precision: float) -> Status[Automation]:
        name = "automation", precision
        return self._project.from_fit(name, lambda fit: deployed(fit).automation(precision))


class MapScreen(_Reader):
    def layout_job(self, labeled_after: int | None = None) -> LayoutJob:
        """Return the job for the map of all texts, or of those labeled after so many events."""
        class_id = None if labeled_after is None else self._project.state().asked_class
        return layout_job(self._workspace, labeled_after, class_id)

    def column_colourings(self, corpus: Corpus) -> dict[str, Callable[[], Colouring]]:
        return {
            column: partial(by_column, self._workspace, corpus, column)
            for column in uploaded_columns(self._workspace)
        }


class ExplainScreen(_Reader):
    def pair(self) -> Status[Pair]:
        return self._project.derive("pair", partial(Pair.fit, self._workspace), quick=True)

    def cases(self) -> Status[Cases]:
        return self._project.derive("cases", lambda *at: find_cases(Pair.fit(self._workspace, *at)))


class ExportScreen(_Reader):
    """The fit on screen may be a few labels behind, so each file is written from a newer one."""

    def label_shapes(self, kind: Format) -> list[LabelShape]:
        """Return the ways in which a format can hold several classes, the project's own first."""
        shapes = (usual_shape(self._workspace), *LabelShape)
        return list(dict.fromkeys(shape.suited_to(kind) for shape in shapes))

    def write_table(self, path: Path, fit: Fit | None, kind: Format, options: TableOptions) -> None:
        newest = None
        with suppress(TooFewLabelsError):
            newest = fit and self._newest(fit)
        write_labeled_table(self._workspace, newest, path, kind, options)

    def write_roll_up(self, path: Path, fit: Fit | None, level: int | None) -> None:
        write_roll_up(self._workspace.state(), fit and self._newest(fit), level, path)

    def write_model(self, path: Path, commands: Commands, fit: Fit, edition: Edition) -> None:
        export_model(commands, self._newest(fit), path, edition)

    def write_shares(self, path: Path, fit: Fit, wanted: Breakdown) -> None:
        write_shares(self._workspace, self._newest(fit), path, wanted)

    def write_backup(self, path: Path) -> None:
        write_backup(self._workspace, path)

    def card(self, fit: Fit, edition: Edition) -> str:
        return card_of(self._workspace, fit, edition)

    def review(self, state: State, class_id: int | None = None) -> Review | None:
        return review_of(self._workspace, state, class_id)

    def references(self, corpus: Corpus) -> References:
        return references_of(self._workspace, corpus)

    def versions(self) -> dict[Version, Path]:
        return versions_kept(self._workspace)

    def diff(self, state: State, old: Version, new: Version) -> VersionDiff:
        return diff_of_versions(self._workspace, state, old, new)

    def earlier(self) -> list[Path]:
        return earlier_exports(self._workspace)

    def _newest(self, fit: Fit) -> Fit:
        state = self._workspace.state()
        space = fit.training.space if fit.state.corpus is state.corpus else None
        return self._workspace.fit(fit.method.name, state, space)
