"""SULU's synthetic examples, or blends, as the map shows them."""

from dataclasses import dataclass, replace

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.map.regions import readable_terms
from semisup_core.map.scene import Mark, Scene, links
from semisup_core.methods.sulu import Directions, synthetic_examples
from semisup_core.methods.synthesis import SyntheticExample
from semisup_core.methods.table import method_named
from semisup_core.models.fit import training_for
from semisup_core.space.space import Space
from semisup_core.store.derived.classes import Class
from semisup_core.store.state import State

HOW_DRAWN = "Centroids: computed in the LSI space, drawn at the mean of their members' places"


@dataclass(frozen=True, eq=False)
class Blends:
    """One pass of SULU over the labeled texts of `state`."""

    state: State
    walks: dict[int, SyntheticExample]
    """By row, the blend that each labeled text has in this pass or would have."""
    made: frozenset[int]
    """The labeled texts that this pass does replace."""

    def class_of(self, row: int) -> Class:
        return self.state.classes.by_id[int(self.state.by_row.classes[row])]


def blends_of(state: State, space: Space, size: int, rate: float, seed: int) -> Blends:
    training, _ = training_for(method_named("sulu"), state, space)
    # Under one seed the rate changes which texts are replaced, and not what replaces them.
    walks = {walk.seed: walk for walk in synthetic_examples(training, size, 1.0, seed)}
    made = {walk.seed: walk for walk in synthetic_examples(training, size, rate, seed)}
    return Blends(state, walks | made, frozenset(made))


def centroid_words(space: Space, members: Ints, n: int) -> list[str]:
    """The words that weigh most in the members' centroid, when it is mapped back to terms."""
    centroid = space.texts.take(members)[Directions(space.lsi)].mean(axis=0)
    weights = np.where(readable_terms(space), space.lsi.term_vectors @ centroid, 0)
    best = np.argsort(-weights, kind="stable")[:n]
    return [space.terms.spellings[column] for column in best[weights[best] > 0].tolist()]


def with_centroids(scene: Scene, blends: Blends) -> Scene:
    """Every centroid of the pass, with a line to its seed. Texts that are in no blend fade."""
    places, seeds = scene.layout.places, np.array(sorted(blends.made), int)
    members = [list(blends.walks[seed].members) for seed in seeds.tolist()]
    centroids = np.array([places[rows].mean(axis=0) for rows in members]).reshape(-1, 2)
    colours = [blends.class_of(seed).colour for seed in seeds.tolist()]
    marks = [
        Mark("link", links(places[seeds], centroids)),
        Mark("centroid", centroids, colours, "Centroid, with a line to its seed", seeds),
    ]
    lit = np.concatenate([list(blends.walks), *members])
    return replace(scene, marks=marks, lit=lit, note=HOW_DRAWN)


def with_walk(scene: Scene, blends: Blends, seed: int, step: int) -> Scene:
    """A neighbourhood once `step` neighbours have joined. One step further shows what ended it."""
    places, walk = scene.layout.places, blends.walks[seed]
    members = np.array(walk.members[: step + 1])
    trail = _running_means(places[members])
    colour = [blends.class_of(seed).colour]
    marks = [
        Mark("spoke", links(trail[-1:], places[members])),
        Mark("trail", links(trail[:-1], trail[1:]), colour),
        Mark("neighbour", places[members[1:]], colour, "Joined", members[1:]),
        Mark("opened", places[members[:1]], colour, "Seed", members[:1]),
        Mark("moving-centroid", trail[-1:], colour, "Centroid", members[:1]),
    ]
    enders = np.array([] if walk.rival is None else [walk.stopped_by, walk.rival], int)
    if step >= len(walk.members) and walk.rival is not None:
        rival = [blends.class_of(walk.rival).colour]
        if walk.rule == "border":
            marks.append(Mark("outline", places[enders], rival))
            marks.append(Mark("neighbour", places[enders[1:]], rival, "Nearer label", enders[1:]))
        marks.append(Mark("stop", places[enders[:1]], rival, "Stopped here", enders[:1]))
    frame = f"{seed} {walk.members}", places[[*walk.members, *enders]]
    lit = np.array(list(blends.walks))
    return replace(scene, marks=marks, lit=lit, frame=frame, words=False, note=HOW_DRAWN)


def _running_means(places: Floats) -> Floats:
    means: Floats = places.cumsum(axis=0) / np.arange(1, len(places) + 1)[:, None]
    return means
