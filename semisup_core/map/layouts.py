"""The map's layouts, as cached jobs."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import cast

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.map.regions import Region, find_regions
from semisup_core.map.umap_layout import map_vectors, quick_places, umap_places
from semisup_core.methods.neighbors import fit_lsi
from semisup_core.methods.table import method_named
from semisup_core.models.fit import teaching_positions, training_for
from semisup_core.records import record
from semisup_core.runtime.background import Status
from semisup_core.runtime.jobs import Job, Results
from semisup_core.runtime.live import Live
from semisup_core.runtime.space_job import SpaceJob
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.corpus import Corpus
from semisup_core.store.state import State

NO_KNOWN_WORD = "(no known word)"


@record
class Embedding:
    places: Floats
    """For each row of the space: the examples, and then the background."""
    regions: tuple[Region, ...]
    n_unknown: int
    """Examples with no word that the space knows. They lie apart, on an island."""
    provisional: bool

    @cached_property
    def key(self) -> str:
        return blake2b(self.places.tobytes(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class LayoutJob(Job[Embedding]):
    language: str
    provisional: bool = False
    labeled_after: int | None = None
    """Lay out the space of the labeled texts alone, as they were after this many events."""
    class_id: int | None = None
    """In a several-class project, the class whose labeled texts those are."""
    question: int | None = None
    """The question whose labels those are."""

    def run(self, results: Results, corpus: Corpus) -> Embedding:
        space = SpaceJob(self.language).for_layout(results, corpus)
        vectors = self._vectors(results, corpus, space)
        if self.provisional:
            places = quick_places(vectors, space.n_examples)
        else:
            places = umap_places(vectors, space.n_examples, progress=results.progress)
        results.progress("Naming the map's regions", 0.0)
        known = vectors[: space.n_examples].any(axis=1)
        regions = find_regions(space, places, np.flatnonzero(known))
        if not known.all():
            x, y = places[: space.n_examples][~known].mean(axis=0).tolist()
            regions = (Region(x, y, (NO_KNOWN_WORD,), 0), *regions)
        return Embedding(places, regions, int((~known).sum()), self.provisional)

    def _vectors(self, results: Results, corpus: Corpus, space: Space) -> Floats:
        if self.labeled_after is None:
            return map_vectors(space.texts, space.lsi)
        then = replace(results.store.state(self.question).until(self.labeled_after), corpus=corpus)
        then = then if self.class_id is None else then.about(self.class_id)
        training, _ = training_for(method_named("lsi"), then, space)
        projection = fit_lsi(training).projection
        return map_vectors(space.texts.take(np.arange(space.n_examples)), projection)


def layout_job(
    workspace: Workspace, labeled_after: int | None = None, class_id: int | None = None
) -> LayoutJob:
    question = None if labeled_after is None else workspace.question
    return LayoutJob(workspace.settings().language, False, labeled_after, class_id, question)


def layout_at_hand(workspace: Workspace, job: LayoutJob, corpus: Corpus) -> Embedding:
    """The job's layout if it is cached, and otherwise the provisional one. Never runs UMAP."""
    results = workspace.results
    return results.cached(job, corpus) or results.get(replace(job, provisional=True), corpus)


def newest_layout(project: Live, job: LayoutJob) -> Status[Embedding]:
    """The best layout so far. Once there is a provisional one, the worker starts on UMAP's."""
    if project.space().value and (space := project.job(SpaceJob(job.language))).value is None:
        return cast(Status[Embedding], space)  # A rough space is not worth laying out.
    at_hand = project.derive(
        ("layout", job),
        lambda state, _: layout_at_hand(project.workspace, job, state.corpus),
        quick=True,
    )
    if at_hand.value is None:
        return at_hand if project.space().value is None else replace(at_hand, step="Laying out")
    if not at_hand.value.provisional:
        return Status(at_hand.value, behind=False)
    final = project.job(job)
    return Status(final.value or at_hand.value, behind=final.behind)


def snapshot_is_stale(state: State, n_events: int) -> bool:
    """Whether other texts are labeled now than were after that many events."""
    then = state.until(n_events)
    old, new = (np.unique(state.corpus.rows[teaching_positions(each)]) for each in (then, state))
    return not np.array_equal(old, new)
