"""The codebook as a list of entries, and the pairs of classes that are hard to tell apart."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from semisup_core.assessment.agreement import NoOverlapError, agreement_in
from semisup_core.files.codebooks import COLUMNS, Entry
from semisup_core.files.labels.names import class_key
from semisup_core.models.fit import Fit
from semisup_core.space.features import at_random
from semisup_core.store.derived.classes import Class, Classes
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.wording import counted

CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "sonstiges", "autre", "autres", "otro"}
CATCH_ALLS |= {"otros", "outro", "outros", "altro", "overig", "другое", "其他", "その他"}
MOST_PAIRS, SAMPLE = 5, 20_000
FEWEST_TORN, LEAST_TORN_SHARE = 10, 0.15
"""How many of two classes' texts the model must be torn over."""
FEWEST_MIX_UPS = 3


def is_catch_all(name: str) -> bool:
    return class_key(name).rpartition("/")[2] in CATCH_ALLS


def entry_of(classes: Classes, node: Class) -> Entry:
    parent = None if node.parent == NONE else classes.name(node.parent)
    details = node.definition, node.leave_out, node.examples
    return Entry(node.name, parent, node.code, node.keywords, *details)


def entries_of(classes: Classes) -> list[Entry]:
    return [entry_of(classes, node) for node in classes.in_tree_order]


def labeled_counts(state: State) -> dict[int, int]:
    """Return how many documents are labeled as each class, or as any class under each parent."""
    positions, counts = np.flatnonzero(state.corpus.is_example), dict[int, int]()
    for level in range(state.classes.depth, 0, -1):
        counts |= state.at_level(level).class_sizes(positions)
    return counts


def codebook_frame(state: State) -> pd.DataFrame:
    counts = labeled_counts(state)
    rows = [
        [
            *(part or None for part in asdict(entry_of(state.classes, node)).values()),
            counts[node.id],
        ]
        for node in state.classes.in_tree_order
    ]
    return pd.DataFrame(rows, columns=[*COLUMNS, "labeled"])


@dataclass(frozen=True)
class Confusion:
    first: Class
    second: Class
    evidence: str


def confusions(fit: Fit) -> list[Confusion]:
    """Return the pairs that annotators mix up most, and those that the model is torn between."""
    classes, found = fit.state.classes, []
    with suppress(NoOverlapError):
        for pair in agreement_in(fit.state).mix_ups[:MOST_PAIRS]:
            if pair.n >= FEWEST_MIX_UPS:
                first, second = (classes.by_id[classes.id_of(n)] for n in (pair.first, pair.second))
                evidence = f"People disagreed on {counted(pair.n, 'text')}"
                found.append(Confusion(first, second, evidence))
    if len(fit.classes) < 2:
        return found
    chances = fit.scores.centred[at_random(fit.state.corpus.n_rows, SAMPLE)]
    best = np.argsort(-chances, axis=1)[:, :2]
    top, next_ = np.take_along_axis(chances, best, axis=1).T
    sizes = np.bincount(best[:, 0], minlength=len(fit.classes))
    torn = Counter(
        map(tuple, np.sort(best[(next_ > top / 2) & (top > 0.2) & (top < 0.7)]).tolist())
    )
    shares = {pair: n / sizes[[*pair]].sum() for pair, n in torn.items() if n >= FEWEST_TORN}
    for a, b in sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_PAIRS]:
        if shares[a, b] >= LEAST_TORN_SHARE:
            evidence = f"The model is torn over {shares[a, b]:.0%} of their texts"
            found.append(Confusion(fit.classes[a], fit.classes[b], evidence))
    return found
