"""What each class's rows typically look like."""

from functools import lru_cache

from semisup_core.figures import Beside, centroid
from semisup_core.store.state import State

MOST_ROWS = 30


def typical_of(state: State, class_id: int | None) -> tuple[Beside, ...]:
    """Return the mean of a class's first labeled rows, if it has any with features."""
    if class_id is None or class_id not in state.classes.by_id or not state.corpus.has_features:
        return ()
    own = state.about(class_id)
    labels, taught = own.labels, own.labeled[~own.labels.held_out[own.labeled]]
    positions = taught[labels.classes[taught] == class_id][:MOST_ROWS].tolist()
    if not positions:
        return ()
    mean = _centroid(tuple(state.corpus.texts[position] for position in positions))
    return (
        Beside(
            f"typical {state.classes.name(class_id)}", state.classes.by_id[class_id].colour, mean
        ),
    )


_centroid = lru_cache(maxsize=64)(centroid)
