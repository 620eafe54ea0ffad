"""The tour's moving pictures. The server sends every frame, and the browser plays them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader

from pages.common.components import component
from semisup_core.arrays import Floats
from semisup_core.documents import text_of
from semisup_core.labeling.filters import matching_passages
from semisup_core.map.blends import centroid_words
from semisup_core.methods.table import METHODS
from semisup_core.project.tour import Tour

_HERE = Path(__file__).parent
_film = component("film", _HERE / "film.js", _HERE / "film.css")
_templates = Environment(
    loader=FileSystemLoader(_HERE / "films"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
CENTROID_WORDS = 6


@dataclass(frozen=True)
class Frame:
    """The part of the map that is in sight."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, places: Floats, margin: float) -> "Frame":
        low, high = places.min(axis=0), places.max(axis=0)
        return cls(low - margin * (high - low), high + margin * (high - low))

    def __call__(self, place: Floats) -> tuple[str, str]:
        """Return how far a place lies from the left and from the top."""
        x, y = (place - self.low) / (self.high - self.low)
        return f"{x:.1%}", f"{1 - y:.1%}"


def show_journey(tour: Tour, text: str, stops: slice = slice(None)) -> None:
    journey, training = tour.journey(text)[stops], tour.training
    classes, places = tour.pair.without.classes, tour.places[training.labeled]
    origins = tour.pair.vocabulary.origins(text)
    new_words = [text[one.start : one.end] for one in origins if one.seen_in == "background"]
    _show(
        "journey",
        tour,
        text=text,
        stops=journey,
        at=Frame.around(tour.places[training.labeled], 0.09),
        centres=[np.median(places[training.classes == at], axis=0) for at in range(len(classes))],
        new_word=new_words[0] if new_words else None,
        mentions={*matching_passages(tour.space, new_words[0]).tolist()} if new_words else (),
    )


def show_walk(tour: Tour) -> None:
    walk = tour.walk()
    members = np.array(walk.members)
    parts = [members[: n + 1] for n in range(len(members))]
    _show(
        "walk",
        tour,
        walk=walk,
        at=Frame.around(tour.places[np.r_[members, walk.stopped_by]], 0.2),
        centroids=[tour.places[part].mean(axis=0) for part in parts],
        words=[centroid_words(tour.space, part, CENTROID_WORDS) for part in parts],
        class_of=tour.blends.class_of,
    )


def show_race(tour: Tour) -> None:
    heats = {
        n: {name: curve[n].accuracy for name, curve in tour.curves.items()}
        for n in tour.curves["auto"]
    }
    ranks = [sorted(heat, key=heat.__getitem__, reverse=True) for heat in heats.values()]
    _show("race", tour, heats=heats, ranks=ranks, methods=METHODS)


def _show(name: str, tour: Tour, **values: object) -> None:
    training, classes = tour.training, tour.pair.without.classes
    html = _templates.get_template(f"{name}.html").render(
        places=tour.places,
        texts=[*map(text_of, tour.space.texts.documents)],
        n_titles=tour.space.n_examples,
        classes=classes,
        labels={
            row: classes[at] for row, at in zip(training.labeled, training.classes, strict=True)
        },
        **values,
    )
    _film(key="film", data={"html": html})
