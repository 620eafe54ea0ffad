"""A several-class question as that of one class against the rest.

Whatever shows or explains one class for each document thus serves several classes too.
"""

from dataclasses import replace

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.answers import Answers
from semisup_core.store.derived.classes import Class, Classes
from semisup_core.store.derived.labels import Labels
from semisup_core.store.derived.votes import documents_of_events, largest_in_slot, pick
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.log import Log


def classes_against_rest(classes: Classes, class_id: int) -> Classes:
    """Return two classes: the rest, which has the next free id, and the one with `class_id`."""
    own = classes.by_id.get(class_id)
    rest = Class(classes.next_id, f"Not {own.name if own else '?'}", is_rest=True)
    # Any other id can only be the rest of an older moment, when there were fewer classes.
    current = np.append(np.full(classes.next_id + 1, rest.id), classes.current[-2:])
    current[:-2][class_id : class_id + 1] = class_id if own else NONE
    return replace(classes, by_id={one.id: one for one in (rest, own) if one}, current=current)


def labels_against_rest(
    corpus: Corpus, log: Log, classes: Classes, labels: Labels, answers: Answers, class_id: int
) -> Labels:
    """Return the labels in those two classes. One that a lasso gave or took is a bulk label."""
    ticks = np.full(len(corpus), UNKNOWN)
    if class_id in classes.by_id:
        ticks[answers.positions] = answers.ticks[:-1, class_id]
    marks = log.where(Kind.MARK)
    marks = marks[classes.current[log["class_id"][marks]] == class_id]
    newest = largest_in_slot(*documents_of_events(corpus, log, marks), len(corpus))
    is_lassoed = (pick(log["source"], newest) == Source.BULK) & (newest > labels.since)
    is_read = labels.present & (~is_lassoed | (labels.held_out & labels.independent))
    return replace(
        labels,
        classes=np.select([ticks == YES, ticks == NO], [class_id, classes.next_id], NONE),
        sources=np.select([ticks == UNKNOWN, is_read], [NONE, labels.sources], Source.BULK),
    )
