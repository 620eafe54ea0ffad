"""The codebook as a list of entries, and the pairs of classes that are hard to tell apart."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from semisup_core.arrays import YES
from semisup_core.assessment.agreement import NoOverlapError, agreement_in
from semisup_core.files.codebooks import COLUMNS, Entry
from semisup_core.files.labels.names import class_key
from semisup_core.labeling.history import suspects
from semisup_core.models.fit import Fit
from semisup_core.store.derived.classes import Class, Classes
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.wording import counted

CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "sonstiges", "autre", "autres", "otro"}
CATCH_ALLS |= {"otros", "outro", "outros", "altro", "overig", "другое", "其他", "その他"}
MOST_PAIRS, MOST_LABELS = 5, 2_000
FEWEST_MIX_UPS, LEAST_SHARE = 3, 0.15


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


@dataclass(frozen=True)
class Overview:
    sizes: dict[int, int]
    """How many documents are predicted as each class, or as any class under each parent."""
    confusions: list[Confusion]


def overview(fit: Fit) -> Overview:
    corpus, sizes = fit.state.corpus, dict[int, int]()
    n_copies = np.bincount(corpus.rows[corpus.is_example])
    for each in map(fit.at_level, range(fit.state.classes.depth, 0, -1)):
        for column, class_id in enumerate(each.class_ids.tolist()):
            sizes[class_id] = int(n_copies[each.scores.applies(column)].sum())
    return Overview(sizes, [*_mixed_up_by_people(fit.state), *_mixed_up_by_model(fit)])


def _mixed_up_by_people(state: State) -> Iterator[Confusion]:
    classes = state.classes
    with suppress(NoOverlapError):
        for pair in agreement_in(state).mix_ups[:MOST_PAIRS]:
            if pair.n >= FEWEST_MIX_UPS:
                first, second = (classes.by_id[classes.id_of(n)] for n in (pair.first, pair.second))
                yield Confusion(first, second, f"People disagreed on {counted(pair.n, 'text')}")


def _mixed_up_by_model(fit: Fit) -> Iterator[Confusion]:
    """Yield the pairs that cross-validation confuses most, on read texts that have one class."""
    training, has = fit.training, fit.training.ticks == YES
    alone = np.flatnonzero((has.sum(axis=1) == 1) & ~training.bulk)[-MOST_LABELS:]
    if len({*(given := has[alone].argmax(axis=1))}) < 2:
        return
    labeled, bulk = training.labeled[alone], training.bulk[alone]
    wrong = suspects(replace(training, labeled=labeled, classes=given, bulk=bulk, hints=()))
    pairs = np.sort(np.column_stack([given[wrong.indices], wrong.likelier])).tolist()
    found = [(n, int(np.isin(given, p).sum()), p) for p, n in Counter(map(tuple, pairs)).items()]
    found = [(n, of, pair) for n, of, pair in found if n >= max(FEWEST_MIX_UPS, LEAST_SHARE * of)]
    for n, of, (a, b) in sorted(found, key=lambda each: -each[0] / each[1])[:MOST_PAIRS]:
        evidence = f"The model takes one for the other on {n:,} of their {of:,} labels"
        yield Confusion(fit.classes[a], fit.classes[b], evidence)
